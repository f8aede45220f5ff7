"""Python runs this on starting, since the plugin puts its folder on a child process's PYTHONPATH."""

import os
import sys
from importlib.machinery import PathFinder

import saved_workbooks


class WatchOnImport:
    """Waits for the process to import the module itself, so that it starts as it would without us."""

    @staticmethod
    def find_spec(name, path=None, target=None):
        if name != "pctdiff.xlsx.package":
            return None
        spec = PathFinder.find_spec(name, path)
        run = spec.loader.exec_module

        def run_and_watch(module):
            run(module)
            saved_workbooks.watch(module.Package)

        spec.loader.exec_module = run_and_watch
        return spec


sys.meta_path.insert(0, WatchOnImport)

# This file hides any other of its name, which must still run.
sys.path.remove(os.path.dirname(__file__))  # noqa: PTH120
if hidden := PathFinder.find_spec("sitecustomize"):
    exec(hidden.loader.get_code("sitecustomize"), {"__name__": "sitecustomize", "__file__": hidden.origin})
