"""Makes the report's sheet of findings. What they all have in common goes into its headers."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from math import ceil
from typing import NamedTuple

from pctdiff.comparing.ranking import Focus
from pctdiff.output.reports.digest import Digest, Entry, Shown, limit_title
from pctdiff.output.reports.drawing import width_of_figure
from pctdiff.output.reports.sections import SECTION
from pctdiff.output.reports.summary_tables import shown_result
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
    cells: Sequence[Shown]
    is_numeric: bool = False

    @property
    def is_filled(self) -> bool:
        return any(cell.value not in (None, "") for cell in self.cells)


def findings_sheet(findings: Sequence[Finding]) -> NewSheet:
    layout = _Layout(findings)
    naming = list(layout.naming_columns())
    columns = [*naming, *layout.value_columns(), *layout.result_columns()]
    widths = _widths(columns)
    return NewSheet(
        "Findings",
        [[header, *(None if value == "" else value for value, _ in cells)] for header, cells, _ in columns],
        [[formats.GENERAL, *(code for _, code in column.cells)] for column in columns],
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
        self._digests = list({id(finding.digest): finding.digest for finding in findings}.values())

    def naming_columns(self) -> Iterator[_Column]:
        yield self._column("File", lambda finding: finding.file)
        yield self._column("Sheet", lambda finding: finding.sheet)
        yield self._column("Cell", lambda finding: finding.entry.cell)
        yield from _if_filled(self._column(SECTION, lambda finding: finding.entry.section))
        entries = [finding.entry for finding in self._findings]
        names = list(dict.fromkeys(name for entry in entries for name in entry.labels))
        if len(names) > _MOST_LABEL_COLUMNS:
            yield self._column("Name", lambda finding: ", ".join(filter(None, finding.entry.labels.values())))
            return
        for name in names:
            yield _Column(name, [Shown(entry.labels.get(name)) for entry in entries])

    def value_columns(self) -> Iterator[_Column]:
        """Yields the two values, and those of their qualifiers, units and spikes that some finding has."""
        names: Sequence[str] = ["First", "Second"]
        if len({digest.title for digest in self._digests}) == 1:
            names = self._digests[0].operands
        else:
            yield self._column("Comparison", lambda finding: finding.digest.title)
        entries = [finding.entry for finding in self._findings]
        for side, (name, place) in enumerate(zip(names, ("first", "second"), strict=True)):
            yield _Column(name, [entry.values[side] for entry in entries], is_numeric=True)
            yield from _if_filled(
                _Column(f"Qualifier, {place}", [Shown(entry.qualifiers[side]) for entry in entries])
            )
        yield from _if_filled(_Column("Spike", [entry.added for entry in entries], is_numeric=True))
        yield from _if_filled(self._column("Unit", lambda finding: _unit(finding.entry)))

    def result_columns(self) -> Iterator[_Column]:
        """Yields the results, the limits that some finding has, and the verdict with its reason."""
        yield from _if_filled(self._column("Change", _change, is_numeric=True))
        measures = {str(digest.measure.value) for digest in self._digests}
        if len(measures) != 1:
            yield self._column("Measure", lambda finding: finding.digest.measure.value)
        yield self._column(measures.pop() if len(measures) == 1 else "Result", _result, is_numeric=True)
        limit = self._column(limit_title(self._digests), lambda finding: finding.entry.limit, is_numeric=True)
        bounds = _if_filled(
            self._column("Low (%)", lambda finding: finding.entry.bounds.low, is_numeric=True),
            self._column("High (%)", lambda finding: finding.entry.bounds.high, is_numeric=True),
        )
        if limit.is_filled or not bounds:
            yield limit
        yield from bounds
        yield from _if_filled(self._column("Effect", lambda finding: finding.entry.effect))
        yield self._column(VERDICT, lambda finding: finding.entry.verdict, is_numeric=True)
        yield self._column("Reason", lambda finding: finding.entry.reason)

    def _column(
        self, header: str, cell_of: Callable[[Finding], Value | Shown], *, is_numeric: bool = False
    ) -> _Column:
        cells = map(cell_of, self._findings)
        return _Column(
            header, [cell if isinstance(cell, Shown) else Shown(cell) for cell in cells], is_numeric
        )


def _if_filled(*columns: _Column) -> list[_Column]:
    return [column for column in columns if column.is_filled]


def _unit(entry: Entry) -> str:
    return " against ".join(dict.fromkeys(filter(None, entry.units)))


def _change(finding: Finding) -> Shown:
    return finding.entry.change if finding.digest.focus is Focus.AMOUNT else Shown(None)


def _result(finding: Finding) -> Shown:
    return shown_result(finding.digest, finding.entry)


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
    """Returns a width that takes the first cells on one line, and the header on a few."""
    header = [*map(lettering.width, column.header.split()), lettering.width(column.header) / _HEADER_LINES]
    widths = [max(header) * lettering.BOLD + _CELL_MARGINS]
    largest = heapq.nlargest(1, column.cells, key=_size)
    for cell in (*column.cells[:_MEASURED_ROWS], *largest):
        if column.is_numeric:
            widths.append(width_of_figure(cell))
        else:
            widths.append(lettering.width(str(cell.value or "")) + _CELL_MARGINS)
    return min(ceil(max(widths)), _WIDEST_TEXT)


def _size(cell: Shown) -> float:
    return abs(cell.value) if type(cell.value) is float else 0.0


def _heights(columns: Sequence[_Column], widths: Sequence[int]) -> dict[int, int]:
    """Returns the heights of the rows in which some text wraps. The header is row 0."""
    line_counts: dict[int, int] = {}
    for column, width in zip(columns, widths, strict=True):
        room = width - _CELL_MARGINS
        line_counts[0] = max(line_counts.get(0, 1), lettering.lines(column.header, room / lettering.BOLD))
        for row, (text, _) in enumerate(column.cells, 1):
            if isinstance(text, str) and 2 * len(text) > room and lettering.width(text) > room:
                line_counts[row] = max(line_counts.get(row, 1), lettering.lines(text, room))
    return {row: _LINE_HEIGHT * count for row, count in line_counts.items()}
