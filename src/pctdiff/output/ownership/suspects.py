"""Finds, before the scan, the columns that look like ours though no marker points to them.

Excel's Document Inspector removes hidden names, and a script that copies a sheet leaves them behind.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from pctdiff.measures.effect import ADVERSE, EFFECT
from pctdiff.measures.verdicts import CHECK, NOTE
from pctdiff.output.ownership.handwriting import has_our_guard
from pctdiff.output.ownership.title_forms import Title, parse_title
from pctdiff.pass_rule.rule import LIMITS
from pctdiff.regions.top_rows import TopRows

_ROWS_LOOKED_AT = 20  # under a header, for a formula
_COUNTS_PAIR = re.compile(r"IF\(COUNT\([^:]*?\)<2,")


class Suspect(NamedTuple):
    """A suspect is an unmarked column with a header or a formula of our kind."""

    column: int
    row: int  # the header's number, or 0 if the table has no header
    title: Title | None
    formula: str  # the first with our guard, if there is one
    formula_row: int

    @property
    def is_likely(self) -> bool:
        return bool(self.formula) or (self.title is not None and self.title.is_telling)


def find_suspects(top: TopRows, marked: Collection[int]) -> list[Suspect]:
    """Returns the suspects from left to right. A column of notes or limits is none on its own."""
    by_column: dict[int, Suspect] = {}
    for suspect in _titled(top):
        if suspect.column not in marked and not _is_another_effect(suspect):
            by_column.setdefault(suspect.column, suspect)
    suspects = sorted(by_column.values(), key=lambda suspect: suspect.column)
    if not marked and _lacks_its_note(by_column):
        return []
    has_measure = any(suspect.title and suspect.title.key not in (NOTE, *LIMITS) for suspect in suspects)
    return suspects if has_measure or any(suspect.formula for suspect in suspects) else []


def unheaded_suspects(top: TopRows, columns: range, marked: Collection[int]) -> list[Suspect]:
    """Returns the unmarked ones among these columns that hold something, but no header of ours."""
    untitled = top.columns_in(frozenset(top.rows)) - {suspect.column for suspect in _titled(top)}
    return [
        Suspect(column, 0, None, *_guarded_formula(top, min(top.rows) - 1, column))
        for column in columns
        if column in untitled and column not in marked
    ]


def likely_columns(suspects: Collection[Suspect]) -> frozenset[int]:
    """Returns the columns that are best not taken for data: likely suspects, and those that follow one."""
    likely: set[int] = set()
    for suspect in suspects:
        if suspect.is_likely or (suspect.title and suspect.column - 1 in likely):
            likely.add(suspect.column)
    return frozenset(likely)


def _is_another_effect(suspect: Suspect) -> bool:
    """Returns whether a column has the plain header of our effect, but a formula with other words."""
    is_effect = suspect.title is not None and suspect.title.key == EFFECT.key
    return is_effect and bool(suspect.formula) and f'"{ADVERSE}"' not in suspect.formula


def _lacks_its_note(suspects: Mapping[int, Suspect]) -> bool:
    """Returns whether the suspects are no run's, but like columns in a template or a sheet made after one.

    A run counts a pair's numbers only where it also writes a verdict, or a note right after its measures.
    """
    keys = {
        column: suspect.title.key for column, suspect in suspects.items() if suspect.title and suspect.formula
    }
    has_note = any(key == NOTE and column - 1 in keys for column, key in keys.items())
    counts_numbers = any(_COUNTS_PAIR.search(suspect.formula) for suspect in suspects.values())
    return counts_numbers and not has_note and CHECK not in keys.values()


def _titled(top: TopRows) -> Iterator[Suspect]:
    for number in sorted(top.rows):
        for column, title in _titles_in(top.labels(number)).items():
            if column > 1:  # ours stand right of the data
                yield Suspect(column, number, title, *_guarded_formula(top, number, column))


def _titles_in(labels: Mapping[int, str]) -> dict[int, Title]:
    titles = {column: parse_title(text) for column, text in labels.items() if text[0].isupper()}
    return {column: title for column, title in titles.items() if title}


def _guarded_formula(top: TopRows, header: int, column: int) -> tuple[str, int]:
    """Returns the column's first formula under a header that has our guard, and its row's number."""
    for number in range(header + 1, header + 1 + _ROWS_LOOKED_AT):
        cell = top.rows.get(number, {}).get(column)
        if cell and cell.formula and has_our_guard(cell.formula.text):
            return cell.formula.text, number
    return "", 0
