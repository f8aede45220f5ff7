"""These modules tell a reader of the results: the warnings, the summary and the report."""
