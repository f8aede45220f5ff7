"""Picks the columns that name a row to a reader."""

import re
from collections.abc import Collection, Mapping, Sequence

from pctdiff.regions import headers
from pctdiff.regions.contents import words_of
from pctdiff.regions.top_rows import ColumnMatch
from pctdiff.values import quantities
from pctdiff.xlsx.model import Value

_FEWEST_LABELS = 2
_MOST_LABELS = 3
_CODE = re.compile(r"\S*\d\S*")
# A header that ends so names an identifier, if the cells bear that out.
_IDENTIFYING = re.compile(r"(?:\b(?:id|no|nr|number|code|ref|sku|sample)|#)$")


def label_columns(match: ColumnMatch, used: Collection[int]) -> tuple[int, ...]:
    """Returns a row's identifier, with the fewest columns that tell the first rows apart, and two at least.

    Here they are Sample and Analyte, though Date and Analyte tell the rows apart as well:

    Date    Sample  Lab    Analyte  First  Second
    2 May   MW-1    North  Lead     5      6
    2 May   MW-1    North  Zinc     7      7
    9 May   MW-2    North  Lead     4      5
    """
    rows = _rows_with_values(match)
    top = match.top
    unused = sorted(top.columns_in(rows).difference(used, match.values))
    of_words = {column for column in unused if 2 * len(top.rows_with_words(column) & rows) > len(rows)}
    names = top.names(match.likely_header)
    # The other pairs of a wide sheet cannot name a row, and reading them for each pair takes long.
    relevant = [
        column
        for column in unused
        if column == unused[0] or column in of_words or _is_headed_as_identifier(names.get(column, ""))
    ]
    cells = {column: [headers.value_at(top.rows, number, column) for number in rows] for column in relevant}
    texts = {column: [headers.label(cell) for cell in own] for column, own in cells.items()}
    first_value = min(match.values)
    possible = [
        column
        for column, own in cells.items()
        if column in of_words or (column == unused[0] < first_value and any(own))
    ]
    # Those on the right are more often remarks.
    candidates = [column for column in possible if column < first_value] or possible[:1]

    chosen = _most_telling(texts, candidates, _identifier(match, cells, of_words.intersection(candidates)))
    for column in candidates:
        if len(chosen) < _FEWEST_LABELS and column not in chosen and len(set(texts[column])) > 1:
            chosen.append(column)
    return tuple(sorted(chosen))


def _rows_with_values(match: ColumnMatch) -> frozenset[int]:
    """Returns the numbers of the first rows under the header that hold a value."""
    header = match.likely_header or 0
    rows = match.top.rows.items()
    return frozenset(
        number for number, row in rows if number > header and not row.keys().isdisjoint(match.values)
    )


def _identifier(
    match: ColumnMatch, cells: Mapping[int, Sequence[Value]], likely: Collection[int]
) -> list[int]:
    """Returns the first column of codes that is headed as an identifier, or else the first `likely` one."""
    names = match.top.names(match.likely_header)
    of_codes = [column for column, own in cells.items() if _holds_codes(own)]
    headed_so = [column for column in of_codes if _is_headed_as_identifier(names.get(column, ""))]
    return (headed_so or [column for column in of_codes if column in likely])[:1]


def _is_headed_as_identifier(header: str) -> bool:
    return bool(_IDENTIFYING.search("#" if header.endswith("#") else " ".join(words_of(header))))


def _holds_codes(cells: Sequence[Value]) -> bool:
    """Returns whether most cells are such as MW-1 or 10041, and not all the same."""
    codes = [cell for cell in cells if _is_code(cell)]
    return 2 * len(codes) > len(cells) and (len(set(codes)) > 1 or len(cells) == 1)


def _is_code(cell: Value) -> bool:
    if isinstance(cell, str):
        text = cell.strip()
        is_worded = headers.is_words(text) and quantities.parse(text) != quantities.DATE
        return bool(_CODE.fullmatch(text)) and (text.isdecimal() or is_worded)
    return type(cell) is float and cell.is_integer()


def _most_telling(
    texts: Mapping[int, Sequence[str]], candidates: Sequence[int], given: Sequence[int]
) -> list[int]:
    """Returns the given columns, and others that were taken for as long as one more told more rows apart."""

    def rows_told_apart(columns: Sequence[int]) -> int:
        return len(set(zip(*(texts[column] for column in columns), strict=True)))

    chosen = list(given)
    while candidates and len(chosen) < _MOST_LABELS:
        best = max(candidates, key=lambda column: rows_told_apart([*chosen, column]))
        if rows_told_apart([*chosen, best]) <= rows_told_apart(chosen):
            break
        chosen.append(best)
    return chosen
