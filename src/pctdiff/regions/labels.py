"""Picks the columns that name a row to a reader."""

from collections.abc import Collection, Mapping, Sequence

from pctdiff.regions import headers
from pctdiff.regions.top_rows import ColumnMatch

_FEWEST_LABELS = 2
_MOST_LABELS = 3


def label_columns(match: ColumnMatch, used: Collection[int]) -> tuple[int, ...]:
    """Returns two columns, or the fewest that tell the first rows apart. Here they are Sample and Analyte:

    Sample  Lab    Analyte  First  Second
    MW-1    North  Lead     5      6
    MW-1    North  Zinc     7      7
    MW-2    North  Lead     4      5
    """
    texts = _possible_labels(match, used)
    # Those on the right are more often remarks.
    on_the_left = [column for column in texts if column < min(match.values)]
    candidates = on_the_left or list(texts)[:1]

    chosen = _most_telling(texts, candidates)
    for column in candidates:
        if len(chosen) < _FEWEST_LABELS and column not in chosen and len(set(texts[column])) > 1:
            chosen.append(column)
    return tuple(sorted(chosen))


def _possible_labels(match: ColumnMatch, used: Collection[int]) -> dict[int, list[str]]:
    """Returns the texts of the unused columns that hold mostly words, and of the first, whatever it holds."""
    top = match.top
    header = match.likely_header or 0
    numbers = frozenset(
        number
        for number, row in top.rows.items()
        if number > header and not row.keys().isdisjoint(match.values)
    )
    columns = sorted(top.columns_in(numbers).difference(used, match.values))
    texts = {}
    for column in columns:
        is_mostly_words = 2 * len(top.rows_with_words(column) & numbers) > len(numbers)
        leads_the_row = column == columns[0] and column < min(match.values)
        if is_mostly_words or leads_the_row:
            cells = [headers.value_at(top.rows, number, column) for number in numbers]
            if any(cells):
                texts[column] = [headers.label(cell) for cell in cells]
    return texts


def _most_telling(texts: Mapping[int, Sequence[str]], candidates: Sequence[int]) -> list[int]:
    """Returns columns that were taken one by one, for as long as one more told more rows apart."""

    def rows_told_apart(columns: Sequence[int]) -> int:
        return len(set(zip(*(texts[column] for column in columns), strict=True)))

    chosen: list[int] = []
    while candidates and len(chosen) < _MOST_LABELS:
        best = max(candidates, key=lambda column: rows_told_apart([*chosen, column]))
        if rows_told_apart([*chosen, best]) <= rows_told_apart(chosen):
            break
        chosen.append(best)
    return chosen
