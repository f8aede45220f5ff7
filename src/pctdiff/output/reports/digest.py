"""A digest is what a summary or a report says of one comparison. It can leave a process, unlike a sheet."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from pctdiff.comparing.findings import Bounds
from pctdiff.comparing.ranking import Badness, Focus
from pctdiff.errors import Message
from pctdiff.pass_rule.bounds import HIGH, LOW
from pctdiff.report import CheckCounts, FileReport, RowCounts, SheetRead
from pctdiff.xlsx import formats
from pctdiff.xlsx.model import Value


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
    bounds: Bounds = Bounds()
    units: Sequence[str] = ("", "")  # of each value, where neither it nor its header shows one
    qualifiers: Sequence[str] = ("", "")
    change: Shown = Shown(None)  # the second value less the first
    effect: str = ""
    added: Shown = Shown(None)  # the amount of a spike
    section: str = ""  # its heading, in a statement
    has_namesake: bool = False  # so that only its section tells it from another row
    badness: Badness = ()  # only of the worst rows

    @property
    def amount(self) -> float:
        """Returns the change without its sign, which is 0 where there is none."""
        return abs(self.change.value) if isinstance(self.change.value, float) else 0.0


class Mean(NamedTuple):
    """This is the mean of one measure with its sign, and the results at either end."""

    measure: str
    rows: int
    mean: Shown
    lowest: Shown
    highest: Shown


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
    definitions: Mapping[str, str]  # by the measures' headers
    legend: str  # which columns the a and b of the definitions are, if they have those
    rows: RowCounts
    check: CheckCounts | None
    failures: Sequence[Entry]
    doubts: Sequence[Entry]
    focus: Focus
    worst: Sequence[Entry]
    totals: Sequence[Entry]  # the first of a variance's
    total_count: int
    means: Sequence[Mean]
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
    def name(self) -> str:
        return f"{self.sheet}: {self.title}"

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
    inputs_read: Sequence[SheetRead] = ()  # of `match`: each input's table, in its own rows and letters

    @property
    def unpaired(self) -> list[Unpaired]:
        return [row for digest in self.digests for row in digest.unpaired]


def limit_title(digests: Iterable[Digest]) -> str:
    """Returns what the main limits of some comparisons are all called. Bounds are shown apart."""
    titles = {digest.limit_title for digest in digests if digest.check} - {LOW.title, HIGH.title}
    return titles.pop() if len(titles) == 1 else "Limit"
