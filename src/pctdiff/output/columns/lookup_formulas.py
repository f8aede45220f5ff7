"""Spells the formula that looks a row's limit up in a table of limits."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from pctdiff.comparing.looked_up import UNREADABLE, Lookup
from pctdiff.functions import formulas
from pctdiff.options.limit_table import NONE, LimitTable
from pctdiff.output.columns.limit_terms import column_term, constant_term, odd_terms
from pctdiff.output.columns.terms import reference
from pctdiff.pass_rule.interface import LimitTerm
from pctdiff.pass_rule.rule import LIMITS
from pctdiff.xlsx.references import letters, sheet_prefix

NEW_IN_TABLE = (
    "Refresh"  # shown for a text that was typed after the run, in the table or in a multiple's cell
)


def lookup_formula(limit: Lookup, columns: Mapping[str, int], odd: Mapping[str, LimitTerm] = {}) -> str:
    """Returns the formula of a looked-up limit's column.

    `columns` are the new ones, by their key. `odd` are a row's own terms for some of the table's multiples.
    """
    index = limit.index
    *closer, widest = (_search(limit, pattern) for pattern in index.patterns)
    search = widest
    for attempt in reversed(closer):
        search = f"IFERROR({attempt},{search})"
    scale = "*100" if limit.key in index.table.in_percent_format else ""
    entry = f'TRIM(IFERROR({search},""))'
    formula = f"IFERROR(VALUE({search}){scale},{_without_number(limit, entry, columns, odd)})"
    has_wildcards = not all(all(pattern) for pattern in index.patterns)
    if index.columns and (limit.default or limit.stand_ins or has_wildcards):
        # An error may be any line's key, so no other limit may stand in.
        keys = "&".join(map(reference, index.columns))
        return f'IF(ISERROR({keys}),"",{formula})'
    return formula


def odd_lookup_formulas(limit: Lookup, columns: Mapping[str, int], rows: range) -> dict[int, str]:
    """Returns, by offset, the formulas of the rows in which a multiple's cell holds no plain number."""
    terms: dict[int, dict[str, LimitTerm]] = defaultdict(dict)
    for text, multiple in limit.multiples.items():
        for offset, term in odd_terms(multiple, rows, {}, may_be_blank=True).items():
            terms[offset][text] = term
    return {offset: lookup_formula(limit, columns, odd) for offset, odd in terms.items()}


def _without_number(
    limit: Lookup, entry: str, columns: Mapping[str, int], odd: Mapping[str, LimitTerm]
) -> str:
    """Returns the limit of a row whose entry in the table is blank or a text."""
    table = limit.index.table
    unlisted = _unlisted(limit, columns)
    results = dict.fromkeys(["", *sorted(mark.strip(" ") for mark in table.marks)], unlisted)
    if NONE in table.words(limit.key):
        results[NONE] = formulas.text(limit.waived)
    for text, multiple in limit.multiples.items():
        results.setdefault(text.lower(), _multiple(limit.key, odd.get(text) or column_term(multiple)))
    if len(results) == 1:
        return f'IF({entry}="",{unlisted},"{NEW_IN_TABLE}")'
    choices = list(dict.fromkeys(results.values()))
    texts = ",".join(f'"{text}"' for text in results)
    numbers = ",".join(str(choices.index(result) + 1) for result in results.values())
    # MATCH would take the star of 2*RL for a wildcard.
    choice = f"SUMPRODUCT(({entry}={{{texts}}})*{{{numbers}}})"
    return f'CHOOSE(1+{choice},"{NEW_IN_TABLE}",{",".join(choices)})'


def _multiple(key: str, term: LimitTerm) -> str:
    """Returns a multiple of a row's cell, which is blank if that is."""
    cell = term.number
    limit = term.times(f"IF(ISNUMBER({cell}),{cell}*100,{cell})" if term.is_fraction else cell)
    if not LIMITS[key].is_bound:
        limit = f'IF({cell}<0,"{UNREADABLE}",{limit})'
    otherwise = f'IF(ISTEXT({cell}),"{NEW_IN_TABLE}","{UNREADABLE}")'
    return f'IF(ISNUMBER({cell}),{limit},IF(IFERROR({cell}="",0),"",{otherwise}))'


def _search(limit: Lookup, pattern: Sequence[bool]) -> str:
    """Returns a LOOKUP of the line that has just these of the row's keys. For others, the division fails."""
    index, table = limit.index, limit.index.table
    tests = []
    for (own_column, key), is_filled in zip(index.keys.items(), pattern, strict=True):
        own_key = formulas.text(key) if isinstance(key, str) else reference(key)
        wanted = f"TRIM({own_key})" if is_filled else '""'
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
    if not limit.stand_ins:
        return '""'
    has_others = f"COUNT({','.join(reference(columns[other.key]) for other in limit.stand_ins)})"
    if limit.level:
        has_others += f"*NOT(COUNT({reference(columns[limit.level.key])}))"
    shown = f'"{NONE}"' if limit.beside_stand_ins == NONE else "0"
    return f'IF({has_others},{shown},"")'
