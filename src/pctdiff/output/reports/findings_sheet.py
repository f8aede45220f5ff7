"""Makes the report's sheet of findings. What they all have in common goes into its headers."""

import heapq
from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

from pctdiff.comparing.ranking import Focus
from pctdiff.measures.effect import EFFECT
from pctdiff.output.reports.digest import Digest, Entry, Shown, limit_title
from pctdiff.output.reports.drawing import width_of_figure
from pctdiff.output.reports.sections import SECTION
from pctdiff.output.reports.summary_tables import shown_result
from pctdiff.pass_rule.bounds import HIGH, LOW
from pctdiff.xlsx import formats, lettering
from pctdiff.xlsx.memory import NewSheet
from pctdiff.xlsx.model import Value
from pctdiff.xlsx.new_rows import PAGE_WIDTH

VERDICT = "Verdict"
_MOST_LABEL_COLUMNS = 4
_MEASURED_ROWS = 2000
# These are widths in characters.
_WIDEST_TEXT = 48
_NARROWEST_WRAPPED = 18
_CELL_MARGINS = 2

_HEADER_LINES = 2
_LINE_HEIGHT = 15


class Finding(NamedTuple):
    file: str
    sheet: str
    digest: Digest
    entry: Entry


class _Column(NamedTuple):
    header: str
    values: Sequence[Value]
    codes: Sequence[str] = ()  # the number formats, unless all are General
    is_numeric: bool = False

    @classmethod
    def of_figures(cls, header: str, cells: Sequence[Shown]) -> "_Column":
        return cls(header, [cell.value for cell in cells], [cell.number_format for cell in cells], True)

    @property
    def is_filled(self) -> bool:
        return any(value not in (None, "") for value in self.values)

    def cell(self, row: int) -> Shown:
        return Shown(self.values[row], self.codes[row] if self.codes else formats.GENERAL)


def findings_sheet(findings: Sequence[Finding]) -> NewSheet:
    layout = _Layout(findings)
    naming = list(layout.naming_columns())
    columns = [*naming, *layout.value_columns(), *layout.result_columns()]
    widths = _widths(columns)
    return NewSheet(
        "Findings",
        [[column.header, *(None if value == "" else value for value in column.values)] for column in columns],
        [[formats.GENERAL, *column.codes] if column.codes else [] for column in columns],
        header_row=1,
        quantities=[place for place, column in enumerate(columns, 1) if column.is_numeric],
        has_filter=True,
        label_columns=len(naming),
        wrapped=dict(enumerate(widths, 1)),
        heights=_heights(columns, widths),
    )


class _Layout:
    def __init__(self, findings: Sequence[Finding]) -> None:
        self._findings = findings
        self._entries = [finding.entry for finding in findings]
        self._digests = list({id(finding.digest): finding.digest for finding in findings}.values())

    def naming_columns(self) -> Iterator[_Column]:
        entries = self._entries
        yield _Column("File", [finding.file for finding in self._findings])
        yield _Column("Sheet", [finding.sheet for finding in self._findings])
        yield _Column("Cell", [entry.cell for entry in entries])
        yield from _if_filled(_Column(SECTION, [entry.section for entry in entries]))
        names = list(dict.fromkeys(name for entry in entries for name in entry.labels))
        if len(names) > _MOST_LABEL_COLUMNS:
            yield _Column("Name", [", ".join(filter(None, entry.labels.values())) for entry in entries])
            return
        for name in names:
            yield _Column(name, [entry.labels.get(name) for entry in entries])

    def value_columns(self) -> Iterator[_Column]:
        """Yields the two values, and those of their qualifiers, spikes and units that some finding has."""
        entries = self._entries
        names: Sequence[str] = ["First", "Second"]
        if len({digest.title for digest in self._digests}) == 1:
            names = self._digests[0].operands
        else:
            yield _Column("Comparison", [finding.digest.title for finding in self._findings])
        for side, place in enumerate(("first", "second")):
            yield _Column.of_figures(names[side], [entry.values[side] for entry in entries])
            yield from _if_filled(
                _Column(f"Qualifier, {place}", [entry.qualifiers[side] for entry in entries])
            )
        yield from _if_filled(
            _Column.of_figures("Spike", [entry.added for entry in entries]),
            _Column("Unit", [_unit(entry) for entry in entries]),
        )

    def result_columns(self) -> Iterator[_Column]:
        """Yields the results, the limits that some finding has, and the verdict with its reason."""
        findings, entries = self._findings, self._entries
        if any(digest.focus is Focus.AMOUNT for digest in self._digests):
            yield _Column.of_figures("Change", [entry.change for entry in entries])
        measures = {str(digest.measure.value) for digest in self._digests}
        if len(measures) != 1:
            yield _Column("Measure", [finding.digest.measure.value for finding in findings])
        results = [shown_result(finding.digest, finding.entry) for finding in findings]
        yield _Column.of_figures(measures.pop() if len(measures) == 1 else "Result", results)
        yield from self._limit_columns()
        yield from _if_filled(_Column(EFFECT.header, [entry.effect for entry in entries]))
        yield _Column(VERDICT, [entry.verdict for entry in entries], is_numeric=True)
        yield _Column("Reason", [entry.reason for entry in entries])

    def _limit_columns(self) -> list[_Column]:
        entries = self._entries
        limit = _Column(limit_title(self._digests), [entry.limit for entry in entries], is_numeric=True)
        low = _Column(LOW.title, [entry.bounds.low for entry in entries], is_numeric=True)
        high = _Column(HIGH.title, [entry.bounds.high for entry in entries], is_numeric=True)
        return _if_filled(limit, low, high) or [limit]


def _if_filled(*columns: _Column) -> list[_Column]:
    return [column for column in columns if column.is_filled]


def _unit(entry: Entry) -> str:
    first, second = entry.units
    return f"{first} against {second}" if first and second and first != second else first or second


def _widths(columns: Sequence[_Column]) -> list[int]:
    """Returns the widths. The longest texts wrap, if all columns then fit on one page."""
    widths = [_width(column) for column in columns]
    narrowed = list(widths)
    of_text = [place for place, column in enumerate(columns) if not column.is_numeric]
    while sum(narrowed) > PAGE_WIDTH:
        widest = max(of_text, key=narrowed.__getitem__)
        if narrowed[widest] <= _NARROWEST_WRAPPED:
            return widths
        narrowed[widest] -= 1
    return narrowed


def _width(column: _Column) -> int:
    """Returns a width that takes the cells on one line, and the header on a few."""
    header = [*map(lettering.width, column.header.split()), lettering.width(column.header) / _HEADER_LINES]
    widths = [max(header) * lettering.BOLD + _CELL_MARGINS]
    rows = range(len(column.values))
    if column.is_numeric:
        sizes = [abs(value) if type(value) is float else 0.0 for value in column.values]
        measured = [*rows[:_MEASURED_ROWS], *heapq.nlargest(1, rows, key=sizes.__getitem__)]
        widths += [width_of_figure(column.cell(row)) for row in measured]
    else:
        texts = {str(text) for text in set(column.values) if text}
        longest = heapq.nlargest(_MEASURED_ROWS, texts, key=lambda text: (len(text), text))
        widths += [lettering.width(text) + _CELL_MARGINS for text in longest]
    return min(ceil(max(widths)), _WIDEST_TEXT)


def _heights(columns: Sequence[_Column], widths: Sequence[int]) -> dict[int, int]:
    """Returns the heights of the rows in which some text wraps. The header is row 0."""
    line_counts: dict[int, int] = {}
    for column, width in zip(columns, widths, strict=True):
        room = width - _CELL_MARGINS
        line_counts[0] = max(line_counts.get(0, 1), lettering.lines(column.header, room / lettering.BOLD))
        texts = {text for text in set(column.values) if isinstance(text, str)}
        wrapping = {
            text for text in texts if (" " in text or len(text) > room) and lettering.width(text) > room
        }
        for row, text in enumerate(column.values, 1):
            if text in wrapping:
                line_counts[row] = max(line_counts.get(row, 1), lettering.lines(text, room))
    return {row: _LINE_HEIGHT * count for row, count in line_counts.items()}
