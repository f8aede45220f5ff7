pytest_plugins = ["support.selection", "support.programs", "support.watching.plugin"]
