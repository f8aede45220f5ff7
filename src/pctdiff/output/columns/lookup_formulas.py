"""Spells the formula that looks a row's limit up in a table of limits."""

from collections.abc import Mapping, Sequence

from pctdiff.comparing.limits import Lookup
from pctdiff.options.limit_table import LimitTable
from pctdiff.output.columns.limit_terms import constant_term
from pctdiff.output.columns.terms import reference
from pctdiff.pass_rule.absolute import ABSOLUTE
from pctdiff.pass_rule.level import LEVEL
from pctdiff.pass_rule.rule import LIMITS
from pctdiff.xlsx.references import letters, sheet_prefix


def lookup_formula(limit: Lookup, columns: Mapping[str, int]) -> str:
    """Returns the formula of a looked-up limit's column. `columns` are the new ones, by their key."""
    index = limit.index
    *closer, widest = (_search(limit, pattern) for pattern in index.patterns)
    search = widest
    for attempt in reversed(closer):
        search = f"IFERROR({attempt},{search})"
    scale = "*100" if LIMITS[limit.key].is_percent and index.table.in_percent_format else ""
    formula = f"IFERROR(VALUE({search}){scale},{_unlisted(limit, columns)})"
    has_wildcards = not all(all(pattern) for pattern in index.patterns)
    if index.keys and (limit.default or limit.yields_to_absolute or has_wildcards):
        # An error may be any line's key, so no other limit may stand in.
        keys = "&".join(map(reference, index.keys.values()))
        return f'IF(ISERROR({keys}),"",{formula})'
    return formula


def _search(limit: Lookup, pattern: Sequence[bool]) -> str:
    """Returns a LOOKUP of the line that has just these of the row's keys. For others, the division fails."""
    index, table = limit.index, limit.index.table
    tests = []
    for (own_column, data_column), is_filled in zip(index.keys.items(), pattern, strict=True):
        wanted = f"TRIM({reference(data_column)})" if is_filled else '""'
        tests.append(f"TRIM({_cells(table, own_column)})={wanted}")
    if index.has_gaps or not tests:
        whole_line = "&".join(_cells(table, column) for column in (*index.keys, *table.limits.values()))
        tests.append(f'TRIM({whole_line})<>""')
    agrees = "*".join(f"({test})" for test in tests)
    if len(tests) > 1:
        agrees = f"({agrees})"
    return f'LOOKUP(2,1/{agrees},{_cells(table, table.limits[limit.key])}&"")'


def _cells(table: LimitTable, column: int) -> str:
    letter = letters(column)
    return f"{sheet_prefix(table.sheet)}${letter}${min(table.rows)}:${letter}${max(table.rows)}"


def _unlisted(limit: Lookup, columns: Mapping[str, int]) -> str:
    """Returns the limit of a row for which the table has none."""
    if limit.default:
        term = constant_term(limit.default, limit.region.scan.sheet)
        if not term.is_live:
            return term.number
        scale = "*100" if term.is_fraction and LIMITS[limit.key].is_percent else ""
        return f'IF(COUNT({term.number}),{term.times(term.number)}{scale},"")'
    if not limit.yields_to_absolute:
        return '""'
    has_only_absolute = f"COUNT({reference(columns[ABSOLUTE.key])})"
    if LEVEL.key in columns:
        has_only_absolute += f">COUNT({reference(columns[LEVEL.key])})"
    return f'IF({has_only_absolute},0,"")'
