"""From a recipe and the options that override it to checked comparisons, for every front end."""

from collections.abc import Callable
from typing import Any

from pctdiff.jobs.limit_tables import table_in_file
from pctdiff.options import recipe
from pctdiff.options.combinations import check_columns, check_rule
from pctdiff.options.limit_table import LimitTable
from pctdiff.options.settings import Comparisons, Settings
from pctdiff.run import streams
from pctdiff.sources.source import open_source


def prepare(
    command: str,
    stored: dict[str, Any],
    given: dict[str, Any],
    file_count: int = 1,
    locate: Callable[[Any], Any] = lambda file: file,
) -> Comparisons:
    """Returns the checked settings of each comparison of `annotate` or `match`.

    `stored` is what the recipe says, and `given` overrides it. `locate` returns the path or the file object
    to read for a file of limits that either names.
    """
    load_limits(stored, given, locate)
    if command == "match":
        comparisons = recipe.for_match(stored, {**given, "has_several_files": file_count > 2})
    else:
        comparisons = recipe.for_annotate(stored, given)
    for comparison in comparisons:
        if command == "annotate":
            check_columns(comparison)
        check_rule(comparison)
    return comparisons


def limit_files(stored: dict[str, Any], given: dict[str, Any]) -> list[Any]:
    """Returns every file of limits that is named, also a recipe's that an option overrides."""
    values = [_limits_of(table) for table in (given, *recipe.tables_of(stored))]
    return [value for value in values if _is_file(value)]


def load_limits(
    stored: dict[str, Any], given: dict[str, Any], locate: Callable[[Any], Any] = lambda file: file
) -> None:
    """Puts its table in the place of each file of limits that is in use.

    A sheet's name stays, for each workbook has its own.
    """
    tables = [given] if "limits" in given else recipe.tables_of(stored)
    for table in tables:
        limits = _limits_of(table)
        if _is_file(limits):
            table["limits"] = _read_limits(locate(limits))


def _limits_of(table: dict[str, Any]) -> Any:
    """Returns the checked value of `limits` in a table of options, or None."""
    if "limits" not in table:
        return None
    return Settings.read({"limits": table["limits"]}).limits


def _is_file(limits: Any) -> bool:
    """Returns whether a value of `limits` is a file, and not a sheet's name or a recipe's own table."""
    if isinstance(limits, str):
        return limits.lower().endswith(recipe.TABLE_SUFFIXES)
    return not isinstance(limits, LimitTable | None)


def _read_limits(file: Any) -> LimitTable:
    with streams.opened(file) as opened:
        source, _ = open_source(opened.file, opened.name)
        return table_in_file(source)
