"""A digest is what a summary or a report says of one comparison. It can leave a process, unlike a sheet."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from pctdiff.comparing.findings import Flagged, ranked_by
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.readings import shown
from pctdiff.errors import Message
from pctdiff.measures.verdicts import CHECK
from pctdiff.output.columns.annotation import Annotation
from pctdiff.output.columns.titles import full_rule, measure_title
from pctdiff.pass_rule.absolute import ABSOLUTE
from pctdiff.regions import headers
from pctdiff.regions.keys import key_text
from pctdiff.regions.region import RowKind
from pctdiff.report import CheckCounts, FileReport, RowCounts, SheetReport
from pctdiff.xlsx import formats
from pctdiff.xlsx.model import DateSerial, Value
from pctdiff.xlsx.references import letters

_LONGEST_TEXT = 100
MOST_COUNTED_GROUPS = 50_000  # a column of serial numbers would make a group of each row


class Shown(NamedTuple):
    value: Value
    number_format: str = formats.GENERAL


class Entry(NamedTuple):
    """This is a row, as a reader is shown it."""

    cell: str
    labels: Mapping[str, str]  # by their headers
    values: Sequence[Shown]
    measure: Value = None
    limit: float | None = None
    verdict: str | None = None
    reason: str = ""


class Unpaired(NamedTuple):
    """This is a row that `match` left over. Its entry has the cell of its value in its own file."""

    file: str | None
    sheet: str
    entry: Entry
    group: str
    listed_at: tuple[str, str]  # the sheet and the cell in the result


class Digest(NamedTuple):
    sheet: str
    operands: Sequence[str]
    title: str
    rule: str  # empty where nothing is judged
    measure: Shown  # the header and the format of the one that rows are ranked by
    definitions: Sequence[str]
    legend: str  # which columns the a and b of the definitions are, if they have those
    rows: RowCounts
    check: CheckCounts | None
    failures: Sequence[Entry]
    doubts: Sequence[Entry]
    worst: Sequence[Entry]
    median: float | None
    largest: float | None
    group_title: str
    groups: Mapping[tuple[str | None, Value], int]  # rows, by group and verdict. None: those past the most
    is_neutral: bool
    limit_title: str
    read: str  # what was guessed of the sheet, as a sentence
    warnings: Sequence[Message]
    first_results: Sequence[Mapping[str, Value]]  # the added cells of the preview's rows, by their keys
    unpaired: Sequence[Unpaired] = ()  # they go with a run's first comparison

    @property
    def unpaired_to_review(self) -> list[Unpaired]:
        return [row for row in self.unpaired if row.entry.verdict]

    @property
    def doubt_count(self) -> int:
        return self.check.review if self.check else self.rows.unreadable


class FileOutcome(NamedTuple):
    """This is what became of one file, with all that a report needs."""

    report: FileReport
    digests: Sequence[Digest] = ()

    @property
    def unpaired(self) -> list[Unpaired]:
        return [row for digest in self.digests for row in digest.unpaired]


def digest_of(annotation: Annotation, report: SheetReport) -> Digest:
    plan, evaluation = annotation.plan, annotation.evaluation
    shape = plan.settings.shape
    measure = ranked_by(plan)
    label_columns = sorted({*plan.resolved.labels, *plan.resolved.groups})
    names = {column: plan.target.names.get(column) or "Name" for column in label_columns}
    grouped_by = plan.resolved.groups or plan.resolved.labels[:1]

    def entries(rows: Sequence[Flagged]) -> list[Entry]:
        return [_entry(plan, row, names) for row in rows]

    return Digest(
        sheet=plan.target.scan.sheet.name,
        operands=shape.names_of_values(plan.labels),
        title=plan.title,
        rule=full_rule(plan),
        measure=Shown(measure_title(plan, measure), measure.number_format or formats.GENERAL),
        definitions=[
            f"{measure_title(plan, added)} = {added.definition}" for added in plan.settings.measures
        ],
        legend=f"a is {plan.labels[0]}, b is {plan.labels[1]}" if shape.has_order else "",
        rows=evaluation.statistics.rows,
        check=evaluation.statistics.check if plan.rule else None,
        failures=entries(evaluation.failures),
        doubts=entries(evaluation.doubts),
        worst=entries(evaluation.worst),
        median=evaluation.median,
        largest=evaluation.largest,
        group_title=", ".join(names[column] for column in grouped_by),
        groups=_groups(annotation, grouped_by) if plan.settings.report else {},
        is_neutral=plan.settings.is_neutral,
        limit_title=(plan.rule.main if plan.rule else ABSOLUTE).title,
        read=str(report.read or ""),
        warnings=report.warnings,
        first_results=_first_results(annotation, report),
    )


def limit_title(digests: Iterable[Digest]) -> str:
    titles = {digest.limit_title for digest in digests if digest.check}
    return titles.pop() if len(titles) == 1 else "Limit"


def cell_of(plan: ComparisonPlan, row: Flagged) -> str:
    return f"{letters(plan.columns[row.operand])}{plan.target.scan.row_numbers[row.position]}"


def _entry(plan: ComparisonPlan, row: Flagged, names: Mapping[int, str]) -> Entry:
    labels = {name: _text(plan, column, row.position) for column, name in names.items()}
    values = [_shown(plan, index, row.position) for index in range(len(plan.operands))]
    if not plan.settings.shape.has_order:
        values = _lowest_and_highest(values, row)
    return Entry(cell_of(plan, row), labels, values, row.measure, row.limit, row.verdict, row.reason)


def _text(plan: ComparisonPlan, column: int, position: int) -> str:
    scan = plan.target.scan
    cell = scan.columns[column][position]
    if isinstance(cell, DateSerial):
        cell = cell.from_1900(scan.sheet.counts_from_1904)
    return headers.label(cell)[:_LONGEST_TEXT]


def _lowest_and_highest(cells: Sequence[Shown], row: Flagged) -> list[Shown]:
    """Returns those two of a row's values, or else the one at fault."""
    if row.ends:
        return [next((cell for cell in cells if cell.value == end), Shown(end)) for end in row.ends]
    numbers = [(cell.value, index) for index, cell in enumerate(cells) if isinstance(cell.value, float)]
    at_fault = cells[row.operand]
    if not numbers or (at_fault.value and not isinstance(at_fault.value, float)):
        return [at_fault, Shown(None)]
    return [cells[min(numbers)[1]], cells[max(numbers)[1]]]


def _shown(plan: ComparisonPlan, index: int, position: int) -> Shown:
    operand = plan.operands[index]
    cell = operand[position]
    if isinstance(cell, DateSerial):
        return Shown(headers.label(cell.from_1900(operand.region.scan.sheet.counts_from_1904)))
    if isinstance(cell, float):
        code = operand.region.source.book.number_format(operand.cells.styles[position])
        return Shown(cell, formats.GENERAL if code == "@" else code)
    return Shown(headers.label(cell)[:_LONGEST_TEXT] if isinstance(cell, str) else shown(cell))


def _groups(annotation: Annotation, columns: Sequence[int]) -> Counter[tuple[str | None, Value]]:
    """Returns the count of rows by their group and verdict."""
    plan = annotation.plan
    counts = Counter[tuple[str | None, Value]]()
    first_spellings: dict[str, str] = {}  # Lead, lead and LEAD are one group, as they are one series
    for position in plan.target.each_position(RowKind.DATA):
        name = ", ".join(filter(None, (_text(plan, column, position) for column in columns)))
        key = key_text(name)
        if len(first_spellings) < MOST_COUNTED_GROUPS:
            first_spellings.setdefault(key, name)
        verdict = annotation.evaluation.value(CHECK, position) if plan.rule else ""
        counts[first_spellings.get(key), verdict] += 1
    return counts


def _first_results(annotation: Annotation, report: SheetReport) -> list[dict[str, Value]]:
    """Returns the added cells of the rows that a dry run previews."""
    if not report.preview:
        return []
    positions = annotation.plan.target.positions(RowKind.DATA)[: len(report.preview) - 1]
    keys = [new.key for new in annotation.columns]
    return [{key: annotation.evaluation.value(key, position) for key in keys} for position in positions]
