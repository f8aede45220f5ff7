"""What changed between two versions of a workbook. The fields are the keys of --json."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pctdiff.errors import Message

NUMBER = "number"
TEXT = "text"
FORMULA = "formula"
ROW_ADDED = "row-added"
ROW_REMOVED = "row-removed"
COLUMN_ADDED = "column-added"
COLUMN_REMOVED = "column-removed"
SHEET_ADDED = "sheet-added"
SHEET_REMOVED = "sheet-removed"
WITHIN = "within"  # numbers that changed by no more than the limits allow; they are only counted

# What is counted, with the words for one and for several.
COUNT_WORDS = {
    NUMBER: ("number changed", "numbers changed"),
    TEXT: ("other value changed", "other values changed"),
    FORMULA: ("formula changed", "formulas changed"),
    ROW_ADDED: ("row added", "rows added"),
    ROW_REMOVED: ("row removed", "rows removed"),
    COLUMN_ADDED: ("column added", "columns added"),
    COLUMN_REMOVED: ("column removed", "columns removed"),
    SHEET_ADDED: ("sheet added", "sheets added"),
    SHEET_REMOVED: ("sheet removed", "sheets removed"),
    WITHIN: ("number within the limits", "numbers within the limits"),
}
MOST_CHANGES = 1000


@dataclass(frozen=True)
class Change:
    """A change is one cell that differs, or one row, column or sheet that came or went."""

    kind: str
    sheet: str
    cell: str | None  # in the new version
    old_cell: str | None
    old: float | str | bool | None
    new: float | str | bool | None
    pct_change: float | None
    old_formula: str | None  # these two only for the kind "formula"
    new_formula: str | None
    row_label: str
    column_header: str


@dataclass(frozen=True)
class DiffReport:
    """Says what `diff` found. `changes` are the first 1,000, and the result workbook lists all."""

    old: str | None
    new: str | None
    output: str | None
    warnings: tuple[Message, ...]
    counts: Mapping[str, int]  # by kind, and "within"
    changes: tuple[Change, ...]
    read: tuple[str, ...] = field(default=())  # what was guessed in lining the versions up

    @property
    def total(self) -> int:
        """Gives the number of changes, without those that are within the limits."""
        return sum(count for kind, count in self.counts.items() if kind != WITHIN)


def kind_in_words(kind: str, old_formula: str | None, new_formula: str | None, new: object) -> str:
    """Returns what a list calls a change, which for a formula also says whether it came or went."""
    if kind == FORMULA and new_formula is None:
        return "Formula deleted" if new is None else "Formula typed over"
    if kind == FORMULA and old_formula is None:
        return "Formula added"
    return kind.replace("-", " ").capitalize()
