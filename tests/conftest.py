import gc

pytest_plugins = ["support.selection", "support.programs", "support.watching.plugin"]


def pytest_collection_finish():
    # What is loaded by now stays, and each full collection of garbage would walk it again.
    gc.freeze()
