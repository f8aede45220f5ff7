"""What a run did. The fields are the keys of --json."""

from dataclasses import astuple, dataclass, field
from typing import Self

from pctdiff.errors import Message


@dataclass(frozen=True)
class _Counts:
    """Counts that add up field by field."""

    def __add__(self, other: Self) -> Self:
        sums = [mine + theirs for mine, theirs in zip(astuple(self), astuple(other), strict=True)]
        return type(self)(*sums)


@dataclass(frozen=True)
class RowCounts(_Counts):
    """Says how many rows had each outcome. Each data row counts once."""

    computed: int = 0
    blank: int = 0
    undefined: int = 0
    unreadable: int = 0
    nondetect: int = 0
    uncached: int = 0
    filtered: int = 0
    no_earlier: int = 0


# The words that follow each of those counts, as in "3 not detected".
ROW_WORDS = {
    "computed": "computed",
    "blank": "with a value missing",
    "undefined": "undefined",
    "unreadable": "unreadable",
    "nondetect": "not detected",
    "uncached": "with no stored result",
    "filtered": "filtered out",
    "no_earlier": "with no earlier row",
}


@dataclass(frozen=True)
class CheckCounts(_Counts):
    """Says how many rows had each verdict."""

    passed: int = 0
    failed: int = 0
    review: int = 0


@dataclass(frozen=True)
class Finding:
    """A finding is a row that failed, needs review or, with no limit and so no verdict, is unreadable."""

    cell: str
    verdict: str | None
    reason: str


@dataclass(frozen=True)
class ValueRead:
    """This is a compared column, with those that say more of it. Columns are given as letters."""

    column: str
    header: str | None
    unit_in_header: str | None
    unit_column: str | None
    qualifier_columns: tuple[str, ...]
    side_column: str | None
    detection_limit_column: str | None = None


@dataclass(frozen=True)
class LimitRead:
    """This is where a limit was read. One that was given as a number has no place."""

    option: str
    column: str | None = None
    unit_columns: tuple[str, ...] = ()
    cell: str | None = None
    table: str | None = None  # the sheet of a table of limits
    keys: tuple[str, ...] = ()  # the headers by which that is looked up


@dataclass(frozen=True)
class PassedOver:
    """Names something on a sheet that a run left out, and says why."""

    what: str
    why: str


@dataclass(frozen=True)
class SheetRead:
    """This is how a sheet was read for one comparison."""

    header_row: int | None
    values: tuple[ValueRead, ...]
    limits: tuple[LimitRead, ...]
    totals: tuple[int, ...]  # the numbers of the first 1,000 rows that were taken for totals
    passed_over: tuple[PassedOver, ...]
    guesses: tuple[str, ...]  # in words, whatever of this was guessed; a warning names the totals
    added_column: str | None = None  # of the amount of a spike
    costs: tuple[int, ...] = ()  # the numbers of the first 1,000 rows that were taken for costs

    def __str__(self) -> str:
        """Returns the guesses as a sentence, or nothing where there were none."""
        return f"How it was read: {'; '.join(self.guesses)}." if self.guesses else ""


@dataclass(frozen=True)
class SheetReport:
    """Describes one comparison on one sheet. Columns are given as letters."""

    sheet: str
    header_row: int | None
    a: str
    b: str
    columns: dict[str, str]
    rows: RowCounts
    check: CheckCounts | None
    warnings: tuple[Message, ...]
    # In a dry run: a header, then the first rows, as text.
    preview: tuple[tuple[str, ...], ...] = field(default=(), metadata={"in_json": False})
    findings: tuple[Finding, ...] = ()  # the first 1,000
    operands: tuple[str, ...] = ()  # all the columns, of which a is the first and b the last
    title: str = ""
    read: SheetRead | None = None
    # With the verdicts and the filtered rows, these make up all rows. None where nothing is judged.
    no_verdict: int | None = field(init=False, default=None)

    def __post_init__(self) -> None:
        if self.check:
            rest = sum(astuple(self.rows)) - self.rows.filtered - sum(astuple(self.check))
            object.__setattr__(self, "no_verdict", rest)


@dataclass(frozen=True)
class FileReport:
    """Says what came of one file.

    `input` and `output` are None for what has no name, and `output` when nothing was written.
    """

    input: str | None
    output: str | None
    error: Message | None
    sheets: tuple[SheetReport, ...]


@dataclass(frozen=True)
class Report:
    """Says what came of each file of a run."""

    files: tuple[FileReport, ...]


@dataclass(frozen=True)
class MatchReport(Report):
    """Says what came of `match`, with the counts of pairs and of rows that have no single partner."""

    pairs: int
    unmatched: int
    unmatched_to_review: int = 0


@dataclass(frozen=True)
class EmbedReport:
    """Says what came of `embed`.

    `kept` names the functions left out because the workbook uses their name for something else.
    """

    input: str | None
    output: str | None
    added: tuple[str, ...]
    updated: tuple[str, ...]
    kept: tuple[str, ...]
    warnings: tuple[Message, ...]


@dataclass(frozen=True)
class NumericColumn:
    """Describes a column that could be compared, with its first values."""

    column: str
    header: str | None
    examples: tuple[str, ...]


@dataclass(frozen=True)
class SheetView:
    """Says what one sheet holds, with commands that would compare it."""

    sheet: str
    header_row: int | None
    numeric_columns: tuple[NumericColumn, ...]
    command: str | None
    other_commands: tuple[str, ...] = ()
    doubt: str | None = None  # why `command` may not be what is wanted; None where it is sure


@dataclass(frozen=True)
class InspectReport:
    """Says what each sheet of a file holds."""

    input: str | None
    sheets: tuple[SheetView, ...]
