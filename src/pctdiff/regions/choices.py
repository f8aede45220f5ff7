"""Spells out ranges and patterns of columns into the comparisons that they stand for."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TypeAlias

from pctdiff.errors import WorkbookError, bad_option, ignoring, refusal
from pctdiff.options.settings import Settings
from pctdiff.regions import headers
from pctdiff.regions.companions import is_companion
from pctdiff.regions.contents import Kind, contents_of
from pctdiff.regions.headers import normalise_name
from pctdiff.regions.top_rows import WHOLE_COLUMN, TopRows, listed, whole_column
from pctdiff.values.quantities import Nondetect, parse
from pctdiff.xlsx.references import letters

# A name for each column, by the text that a * stands for, or else by its place in a range.
Names: TypeAlias = dict[int | str, str]

MOST_AMONG = 50
_MOST_COLONS = 4
_COMPANION_KINDS = (Kind.UNITS, Kind.SIDES, Kind.QUALIFIERS, Kind.CODES)


def comparisons(top: TopRows, settings: Settings, ours: Collection[int]) -> list[Settings]:
    """Returns settings that each name single columns. `ours` are the columns of earlier runs."""
    if settings.among:
        names = [name for spec in settings.among for name in named(top, spec, ours).values()]
        if not 1 < len(names) <= MOST_AMONG:
            fault = f"takes up to {MOST_AMONG} columns, not {len(names)}."
            raise bad_option("among", fault, "Repeat it, or give a range.")
        return [replace(settings, among=tuple(names))]

    if settings.across:
        pairs = list(pairwise(named(top, settings.across, ours).values()))
        if not pairs:
            raise bad_option("across", "takes a range of two or more columns, such as Jan:Dec.")
    elif settings.lag:
        pairs = [("", name) for name in named(top, settings.b, ours).values()]
    else:
        pairs = _paired(named(top, settings.a, ours), named(top, settings.b, ours), settings)
    is_many = settings.is_one_of_many or len(pairs) > 1
    return [replace(settings, a=a, b=b, across=None, is_one_of_many=is_many) for a, b in pairs]


def named(top: TopRows, spec: str, ours: Collection[int] = ()) -> Names:
    """Returns the columns of a pattern, of a range or of a single name. A header wins over the other two."""
    may_be_several = ("*" in spec or ":" in spec) and not WHOLE_COLUMN.fullmatch(spec.strip())
    if not may_be_several or top.is_header(spec):
        return {0: spec}
    if "*" in spec:
        return _matching(top, spec, ours)
    # A header may hold a colon too, so each is tried as the one between the range's ends.
    *earlier, last = [colon.start() for colon in re.finditer(":", spec)][:_MOST_COLONS]
    for colon in earlier:
        with ignoring("no-column"):
            return _between(top, spec[:colon], spec[colon + 1 :], ours)
    return _between(top, spec[:last], spec[last + 1 :], ours)


def spelling(top: TopRows, header: int | None, column: int, typed: str = "") -> str:
    """Returns what names this column and no other: `typed` if it does, or its header, or its letter.

    A typed letter stays a letter, since the column may have no header, or another one in each block.
    """
    other = top.names(header).get(column, "")
    if top.is_letter(typed, header):
        other = whole_column(column) if WHOLE_COLUMN.fullmatch(typed) else letters(column)
    for spec in (typed, other):
        if spec and top.means_only(spec, header, column):
            return spec
    return whole_column(column)


def left_over(top: TopRows, settings: Settings, ours: Collection[int]) -> str:
    """Returns, for a message, the headers that fit one of two patterns and have no partner."""
    if "*" not in (settings.a or "") or "*" not in (settings.b or ""):
        return ""
    first = named(top, settings.a, ours)
    second = named(top, settings.b, ours)
    alone = []
    for pattern, own, others in ((settings.a, first, second), (settings.b, second, first)):
        if pattern.strip() != "*":  # which fits every header
            alone += [name for stem, name in own.items() if stem not in others]
    return listed(alone)


def _paired(first: Names, second: Names, settings: Settings) -> list[tuple[str, str]]:
    """Pairs two patterns by what their * stands for, one column with each of several, or ranges in order."""
    are_patterns = all(isinstance(key, str) for key in (*first, *second))
    if are_patterns:
        pairs = [(name, second[stem]) for stem, name in first.items() if stem in second]
        if not pairs:
            cause = f'no header is there both as "{settings.a}" and as "{settings.b}".'
            raise refusal("no-column", cause, "`pctdiff inspect` lists the headers.")
        return pairs
    if len(first) == 1 or len(second) == 1:
        pairs = [(a, b) for a in first.values() for b in second.values()]
        with_another = [(a, b) for a, b in pairs if normalise_name(a) != normalise_name(b)]
        return with_another or pairs
    if len(first) != len(second):
        raise bad_option("a b", f"stand for {len(first)} and {len(second)} columns.", "Give as many of each.")
    return list(zip(first.values(), second.values(), strict=True))


def _between(top: TopRows, first: str, last: str, ours: Collection[int]) -> Names:
    """Returns a range's columns, without those inside it that are ours, empty, units or qualifiers."""
    ends = top.find([first.strip().lstrip("$"), last.strip().lstrip("$")])
    start, end = ends.columns
    header = ends.likely_header
    names = top.names(header) if header else {column: "" for row in top.rows.values() for column in row}

    step = 1 if start < end else -1
    columns = [start]
    for column in range(start + step, end, step):
        if column not in names or column in ours or is_companion(names[column]):
            continue
        if not _holds_companions(top, header, column):
            columns.append(column)
    if end != start:
        columns.append(end)
    return {place: spelling(top, header, column) for place, column in enumerate(columns)}


def _matching(top: TopRows, pattern: str, ours: Collection[int]) -> Names:
    """Returns the columns that fit a pattern, without those that are ours, units or qualifiers."""
    before, _, after = pattern.partition("*")
    form = re.compile(f"{re.escape(normalise_name(before))} ?(.*?) ?{re.escape(normalise_name(after))}")
    header = top.header
    shown = headers.stacked_labels(headers.as_shown(top.rows, header), header) if header else {}
    names: Names = {}
    for column in top.names(header):
        if column in ours:
            continue
        stem = _stem(form, top.stacked_labels(header)[column]) or _stem(form, shown[column])
        if not stem or is_companion(stem) or _holds_companions(top, header, column):
            continue
        if stem in names:
            cause = f'two columns fit "{pattern}" with "{stem}".'
            raise refusal("several-columns", cause, "Give ranges of letters, such as B:D.")
        names[stem] = spelling(top, header, column)
    if not names:
        raise WorkbookError(top.missing(pattern, header))
    return names


def _holds_companions(top: TopRows, header: int | None, column: int) -> bool:
    """Returns whether a column holds units, qualifiers or the sides of a ledger, whatever its header."""
    numbers = [number for number in top.rows if number > (header or 0)]
    cells = Counter(headers.value_at(top.rows, number, column) for number in numbers)
    # "Not detected" may be the result itself, unless it stands only beside some rows.
    if all(isinstance(cell, str) and isinstance(parse(cell), Nondetect) for cell in cells):
        return False
    return contents_of(cells, top.labels(header).get(column, "")).kind in _COMPANION_KINDS


def _stem(form: re.Pattern[str], stacked: Sequence[str]) -> str | None:
    """Returns what the * stands for in a header. 2023 above Sales is "2023 Sales" and "Sales 2023"."""
    for name in [stacked[0], *headers.spellings(stacked), " ".join(stacked[:2])]:
        fit = form.fullmatch(normalise_name(name))
        if fit and fit[1]:
            return fit[1]
    return None
