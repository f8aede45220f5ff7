"""Copies each package that pctdiff saves, with its input, into a folder that the test run looks through.

A child process loads this too, so it imports next to nothing and checks nothing itself.
"""

import os

FOLDER_VARIABLE = "PCTDIFF_SAVED_WORKBOOKS"


def keep(written, given=b""):
    """Leaves NAME.given and then NAME.written, whole or not at all: the process may be killed."""
    if not (folder := os.environ.get(FOLDER_VARIABLE)):
        return
    stem = f"{folder}/{os.urandom(8).hex()}"
    for suffix, content in ((".given", given), (".partial", written)):
        with open(stem + suffix, "wb") as file:  # noqa: PTH123
            file.write(content)
    os.rename(stem + ".partial", stem + ".written")  # noqa: PTH104


def watch(package_class):
    """Wraps `Package`, through which pctdiff saves every workbook."""
    start, save = package_class.__init__, package_class.save

    def start_and_remember(package, file, **options):
        package.watched_input = file
        start(package, file, **options)

    def save_and_keep(package, file, *arguments):
        save(package, file, *arguments)
        keep(content_of(file), content_of(package.watched_input))

    package_class.__init__ = start_and_remember
    package_class.save = save_and_keep


def content_of(file):
    if hasattr(file, "getvalue"):
        return file.getvalue()
    if file.readable():
        file.seek(0)
        return file.read()
    file.flush()
    with open(file.name, "rb") as again:  # noqa: PTH123
        return again.read()
