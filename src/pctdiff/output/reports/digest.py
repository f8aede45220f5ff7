"""What a summary or a report says of one comparison. It holds no sheet, so it can leave a process."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, cast

from pctdiff.comparing.findings import Flagged, ranked_by
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.readings import shown
from pctdiff.errors import Message
from pctdiff.output.columns.annotation import Annotation
from pctdiff.output.columns.titles import full_rule, measure_title
from pctdiff.regions import headers
from pctdiff.regions.region import RowKind
from pctdiff.report import CheckCounts, FileReport, RowCounts, SheetReport
from pctdiff.rules.measures import CHECK
from pctdiff.xlsx import formats
from pctdiff.xlsx.model import DateSerial, Value
from pctdiff.xlsx.references import letters

_LONGEST_TEXT = 100
MOST_COUNTED_GROUPS = 50_000  # a column of serial numbers would make a group of each row


class Shown(NamedTuple):
    value: Value
    number_format: str = formats.GENERAL


class Entry(NamedTuple):
    """A row, as a reader is shown it."""

    cell: str
    labels: Mapping[str, str]  # by their headers
    values: Sequence[Shown]
    measure: Value = None
    limit: float | None = None
    verdict: str | None = None
    reason: str = ""


class Digest(NamedTuple):
    sheet: str
    operands: Sequence[str]
    title: str
    rule: str  # empty where nothing is judged
    measure: Shown  # the header and the format of the one that rows are ranked by
    definitions: Sequence[str]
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
    is_several: bool
    warnings: Sequence[Message]

    @property
    def doubt_count(self) -> int:
        return self.check.review if self.check else self.rows.unreadable


class Unpaired(NamedTuple):
    file: str | None
    sheet: str
    entry: Entry


class FileOutcome(NamedTuple):
    """Of one file, with what a report needs."""

    report: FileReport
    digests: Sequence[Digest] = ()
    unpaired: Sequence[Unpaired] = ()


def digest_of(annotation: Annotation, report: SheetReport) -> Digest:
    plan, evaluation = annotation.plan, annotation.evaluation
    measure, resolved = ranked_by(plan), plan.resolved
    names = {x: plan.target.names.get(x) or "Name" for x in sorted({*resolved.labels, *resolved.groups})}

    def entry(row: Flagged) -> Entry:
        labels = {name: _text(plan, column, row.position) for column, name in names.items()}
        values = _values(plan, row)
        return Entry(cell_of(plan, row), labels, values, row.measure, row.limit, row.verdict, row.reason)

    grouped_by = resolved.groups or resolved.labels[:1]
    return Digest(
        plan.target.scan.sheet.name,
        ["Lowest", "Highest"] if plan.settings.is_several else [operand.label for operand in plan.operands],
        plan.title,
        full_rule(plan),
        Shown(measure_title(plan, measure), measure.number_format or formats.GENERAL),
        [f"{measure_title(plan, x)} = {x.definition}" for x in plan.settings.measures],
        evaluation.statistics.rows,
        evaluation.statistics.check if plan.limits else None,
        list(map(entry, evaluation.failures)),
        list(map(entry, evaluation.doubts)),
        list(map(entry, evaluation.worst)),
        evaluation.median,
        evaluation.largest,
        ", ".join(names[column] for column in grouped_by),
        _groups(annotation, grouped_by) if plan.settings.report else {},
        plan.settings.is_neutral,
        "Limit (%)" if "limit" in plan.limits else "Abs limit",
        plan.settings.is_several,
        report.warnings,
    )


def limit_title(digests: Iterable[Digest]) -> str:
    titles = {digest.limit_title for digest in digests if digest.check}
    return titles.pop() if len(titles) == 1 else "Limit"


def cell_of(plan: ComparisonPlan, row: Flagged) -> str:
    return f"{letters(plan.columns[row.operand])}{plan.target.scan.row_numbers[row.position]}"


def _text(plan: ComparisonPlan, column: int, position: int) -> str:
    scan = plan.target.scan
    cell = scan.columns[column][position]
    cell = cell.from_1900(scan.sheet.counts_from_1904) if isinstance(cell, DateSerial) else cell
    return headers.label(cell)[:_LONGEST_TEXT]


def _values(plan: ComparisonPlan, row: Flagged) -> list[Shown]:
    """Of several, the lowest and the highest, or else the one at fault."""
    cells = [_shown(plan, index, row.position) for index in range(len(plan.operands))]
    if not plan.settings.is_several:
        return cells
    if row.ends:
        return [next((x for x in cells if x.value == end), Shown(end)) for end in row.ends]
    numbers = sorted((x for x in cells if type(x.value) is float), key=lambda x: cast(float, x.value))
    is_at_fault = type(cells[row.operand].value) is not float and cells[row.operand].value
    return [cells[row.operand], Shown(None)] if is_at_fault or not numbers else [numbers[0], numbers[-1]]


def _shown(plan: ComparisonPlan, index: int, position: int) -> Shown:
    operand = plan.operands[index]
    cell, code = operand[position], operand.region.source.book.number_format(operand.cells.styles[position])
    if isinstance(cell, DateSerial):
        return Shown(headers.label(cell.from_1900(operand.region.scan.sheet.counts_from_1904)))
    if type(cell) is float:
        return Shown(cell, formats.GENERAL if code == "@" else code)
    return Shown(headers.label(cell)[:_LONGEST_TEXT] if isinstance(cell, str) else shown(cell))


def _groups(annotation: Annotation, columns: Sequence[int]) -> Counter[tuple[str | None, Value]]:
    plan, evaluation = annotation.plan, annotation.evaluation
    counts, names = Counter[tuple[str | None, Value]](), set[str]()
    for position in plan.target.each_position(RowKind.DATA):
        name = ", ".join(filter(None, (_text(plan, column, position) for column in columns)))
        if len(names) < MOST_COUNTED_GROUPS:
            names.add(name)
        counts[name if name in names else None, evaluation.value(CHECK, position) if plan.limits else ""] += 1
    return counts
