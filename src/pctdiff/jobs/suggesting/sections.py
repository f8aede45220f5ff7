"""Divides the rows of a statement, such as a profit and loss account, into its outermost parts."""

from collections.abc import Sequence
from typing import NamedTuple

from pctdiff.regions import headers
from pctdiff.regions.totals import heading_name, says_total, subject_of
from pctdiff.xlsx.model import Row


class Line(NamedTuple):
    label: str
    offset: int | None  # among the data rows; None for a heading


class Section(NamedTuple):
    """A section is a heading with the rows under it, or one row that stands under none."""

    name: str
    offsets: list[int]
    has_heading: bool = False


def is_data(row: Row) -> bool:
    """Returns whether a row is no heading or note, which has one cell and no number."""
    filled = [cell.value for cell in row.values() if not headers.looks_empty(cell.value)]
    return len(filled) > 1 or any(map(headers.is_quantity, filled))


def sections_in(rows: Sequence[Row]) -> list[Section]:
    """Returns the sections of the rows under a header. Totals that stand between them are in none."""
    lines = _lines(rows)
    totals = {subject_of(line.label): place for place, line in enumerate(lines) if says_total(line.label)}
    sections = []
    place = 0
    while place < len(lines):
        label, offset = lines[place]
        end = place
        if offset is None:
            own_total = totals.get(heading_name(label), place)
            end = own_total if own_total > place else _end_of_section(lines, place)
            offsets = [line.offset for line in lines[place : end + 1] if line.offset is not None]
            if offsets:
                sections.append(Section(label, offsets, has_heading=True))
        elif not says_total(label):
            sections.append(Section(label, [offset]))
        place = end + 1
    return sections


def _lines(rows: Sequence[Row]) -> list[Line]:
    lines = []
    offset = 0
    for row in rows:
        texts = (headers.label(cell.value) for cell in row.values() if headers.is_words(cell.value))
        label = next(texts, "")
        if is_data(row):
            lines.append(Line(label, offset))
            offset += 1
        elif label:
            lines.append(Line(label, None))
    return lines


def _end_of_section(lines: Sequence[Line], heading: int) -> int:
    """Returns the place of the first total under a heading, or of the last row before the next heading."""
    for place in range(heading + 1, len(lines)):
        if lines[place].offset is None:
            return place - 1
        if says_total(lines[place].label):
            return place
    return len(lines) - 1
