import gc

pytest_plugins = ["support.selection", "support.programs", "support.watching.plugin"]


def pytest_collection_finish():
    # What is loaded by now stays, and each full collection of garbage would walk it again.
    gc.freeze()
    gc.set_threshold(50_000)  # openpyxl makes several objects for each cell
