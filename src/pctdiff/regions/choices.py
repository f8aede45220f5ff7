"""From ranges and patterns of columns to the comparisons that they stand for."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise

from pctdiff.errors import WorkbookError, bad_option, ignoring, refusal
from pctdiff.options.settings import Settings
from pctdiff.regions import headers
from pctdiff.regions.companions import is_companion
from pctdiff.regions.headers import normalise_name
from pctdiff.regions.top_rows import WHOLE_COLUMN, TopRows, listed
from pctdiff.xlsx.references import letters

MOST_AMONG = 50
_MOST_COLONS = 4


def comparisons(top: TopRows, settings: Settings, ours: Collection[int]) -> list[Settings]:
    """Each names single columns. `ours` are those of earlier runs."""
    if settings.among:
        names = [name for spec in settings.among for name in named(top, spec, ours).values()]
        if not 1 < len(names) <= MOST_AMONG:
            raise bad_option(
                "among", f"takes up to {MOST_AMONG} columns, not {len(names)}.", "Repeat it, or give a range."
            )
        return [replace(settings, among=tuple(names))]
    if settings.across:
        if not (pairs := list(pairwise(named(top, settings.across, ours).values()))):
            raise bad_option("across", "takes a range of two or more columns, such as Jan:Dec.")
    elif settings.lag:
        pairs = [("", name) for name in named(top, settings.b, ours).values()]
    else:
        pairs = _paired(named(top, settings.a, ours), named(top, settings.b, ours), settings)
    is_many = settings.is_one_of_many or len(pairs) > 1
    return [replace(settings, a=a, b=b, across=None, is_one_of_many=is_many) for a, b in pairs]


def named(top: TopRows, spec: str, ours: Collection[int] = ()) -> dict[int | str, str]:
    """A name for each column, by the text that a * stands for or else by its place. A header wins."""
    if not ("*" in spec or ":" in spec) or WHOLE_COLUMN.fullmatch(spec.strip()):
        return {0: spec}
    if top.is_header(spec):
        return {0: spec}
    if "*" in spec:
        return _matching(top, spec, ours)
    colons = [found.start() for found in re.finditer(":", spec)][:_MOST_COLONS]
    for colon in colons[:-1]:
        with ignoring("no-column"):
            return _between(top, spec[:colon], spec[colon + 1 :], ours)
    return _between(top, spec[: colons[-1]], spec[colons[-1] + 1 :], ours)


def spelling(top: TopRows, header: int | None, column: int, typed: str = "") -> str:
    """What names this column and no other: `typed` if it does, or its header, or its letter."""
    for spec in (typed, top.names(header).get(column, "")):
        if spec and top.means_only(spec, header, column):
            return spec
    return f"{letters(column)}:{letters(column)}"


def _paired(
    first: dict[int | str, str], second: dict[int | str, str], settings: Settings
) -> list[tuple[str, str]]:
    if all(isinstance(key, str) for key in (*first, *second)):
        if pairs := [(name, second[key]) for key, name in first.items() if key in second]:
            return pairs
        cause = f'no header is there both as "{settings.a}" and as "{settings.b}".'
        raise refusal("no-column", cause, "`pctdiff inspect` lists the headers.")
    if 1 in (len(first), len(second)):
        pairs = [(a, b) for a in first.values() for b in second.values()]
        return [(a, b) for a, b in pairs if normalise_name(a) != normalise_name(b)] or pairs
    if len(first) != len(second):
        raise bad_option("a b", f"stand for {len(first)} and {len(second)} columns.", "Give as many of each.")
    return list(zip(first.values(), second.values(), strict=True))


def _between(top: TopRows, first: str, last: str, ours: Collection[int]) -> dict[int | str, str]:
    """Without the columns inside it that are ours, or empty, or that hold units or qualifiers."""
    found = top.find([first.strip().lstrip("$"), last.strip().lstrip("$")])
    (start, end), header = found.columns, found.header or top.header
    names = top.names(header) if header else {c: "" for row in top.rows.values() for c in row}
    inner = range(start, end, 1 if start < end else -1)[1:]
    kept = [c for c in inner if c in names and c not in ours and not is_companion(names[c])]
    return {index: spelling(top, header, c) for index, c in enumerate(dict.fromkeys([start, *kept, end]))}


def _matching(top: TopRows, pattern: str, ours: Collection[int]) -> dict[int | str, str]:
    before, _, after = pattern.partition("*")
    parts = (re.escape(normalise_name(part)) for part in (before, after))
    form, header = re.compile("{} ?(.*?) ?{}".format(*parts)), top.header
    stacked = headers.stacked_labels(top.rows, header) if header else {}
    found: dict[int | str, str] = {}
    for column in (column for column in top.names(header) if column not in ours):
        texts = map(normalise_name, [stacked[column][0], *_both_ways(stacked[column])])
        if (fit := next((x for x in map(form.fullmatch, texts) if x and x[1]), None)) and not is_companion(
            fit[1]
        ):
            if fit[1] in found:
                cause = f'two columns fit "{pattern}" with "{fit[1]}".'
                raise refusal("several-columns", cause, "Give ranges of letters, such as B:D.")
            found[fit[1]] = spelling(top, header, column)
    if not found:
        raise WorkbookError(top.missing(pattern, header))
    return found


def _both_ways(stacked: Sequence[str]) -> list[str]:
    """Under a header of two rows, 2023 above Sales is "2023 Sales" and "Sales 2023"."""
    return [*headers.spellings(stacked), " ".join(stacked[:2])]


def left_over(top: TopRows, settings: Settings, ours: Collection[int]) -> str:
    """The headers that fit one of two patterns and have no partner, listed."""
    if not ("*" in (settings.a or "") and "*" in (settings.b or "")):
        return ""
    first, second = named(top, settings.a, ours), named(top, settings.b, ours)
    alone = [(settings.a, name) for key, name in first.items() if key not in second]
    alone += [(settings.b, name) for key, name in second.items() if key not in first]
    return listed([name for pattern, name in alone if pattern.strip() != "*"])
