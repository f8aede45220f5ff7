"""The columns that name a row."""

from collections.abc import Collection

from pctdiff.regions import headers
from pctdiff.regions.top_rows import ColumnMatch

_FEWEST_LABELS, _MOST_LABELS = 2, 3


def label_columns(found: ColumnMatch, used: Collection[int]) -> tuple[int, ...]:
    """Two, or the fewest that tell the first rows apart, with or without a header. Here, Sample and Analyte:

    Sample  Lab    Analyte  First  Second
    MW-1    North  Lead     5      6
    MW-1    North  Zinc     7      7
    MW-2    North  Lead     4      5
    """
    top, values = found.top, found.values
    header = found.header or top.header or 0
    numbers = frozenset(n for n in top.rows if n > header and not top.rows[n].keys().isdisjoint(values))
    filled = sorted(top.columns_in(numbers).difference(used, values))
    texts: dict[int, list[str]] = {}
    for column in filled:
        are_words = 2 * len(top.rows_with_words(column) & numbers) > len(numbers)
        if are_words or column == filled[0] < min(values):
            cells = [headers.value_at(top.rows, number, column) for number in numbers]
            if any(cells):
                texts[column] = list(map(headers.label, cells))
    # Those on the right are more often remarks.
    candidates = [column for column in texts if column < min(values)] or list(texts)[:1]
    chosen: list[int] = []

    def distinct(*more: int) -> int:
        return len(set(zip(*(texts[column] for column in (*chosen, *more)), strict=True)))

    while (
        candidates
        and len(chosen) < _MOST_LABELS
        and distinct(best := max(candidates, key=distinct)) > distinct()
    ):
        chosen.append(best)
    others = [column for column in candidates if column not in chosen and len(set(texts[column])) > 1]
    return tuple(sorted(chosen + others[: max(_FEWEST_LABELS - len(chosen), 0)]))
