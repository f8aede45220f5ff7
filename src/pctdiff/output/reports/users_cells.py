"""Tells the user what became of their cells, and of the columns of earlier runs."""

from collections.abc import Iterator, Sequence

from pctdiff.comparing.statistics import CellList
from pctdiff.errors import Message, message
from pctdiff.output.columns.annotation import Annotation, NewColumn
from pctdiff.output.ownership.candidates import CellKind
from pctdiff.regions.headers import label
from pctdiff.regions.scan import SheetScan
from pctdiff.xlsx.model import DateSerial
from pctdiff.xlsx.references import letters


def fetch_replaced_formulas(annotations: Sequence[Annotation]) -> None:
    """Reads, in one pass over their sheet, the rows in which --force replaces a formula of the user's."""
    positions = [
        position
        for annotation in annotations
        for new in annotation.columns
        for position in _replaced(new)
        if new.earlier and new.earlier.kind_at(position) == CellKind.OTHER_FORMULA
    ]
    annotations[0].plan.target.scan.fetch(positions)


def column_warnings(annotations: Sequence[Annotation]) -> Iterator[Message]:
    """Yields what was made of unmarked columns that look like ours, in all blocks of a comparison."""
    recognised = sorted({column for annotation in annotations for column in annotation.recognised})
    doubtful = sorted({column for annotation in annotations for column in annotation.doubtful})
    if recognised:
        cause = f"Renewed {_columns(recognised)}: an earlier run's hidden names are gone, but its headers"
        yield message("recognised", f"{cause} and contents were found there.")
    if doubtful:
        cause = f"Left {_columns(doubtful)} alone: the header is pctdiff's, but the contents may be yours."
        yield message("look-alike", f"{cause} New columns were added.", "Delete what you do not need.")


def cell_warnings(annotation: Annotation) -> Iterator[Message]:
    """Yields the user's cells that were kept, and each that --force replaced with what it held."""
    scan = annotation.plan.target.scan
    typed_over: list[str] = []
    foreign: list[str] = []
    for new in annotation.columns:
        for position in _replaced(new):
            cause = f"Replaced {_address(scan, new, position)}, which held {_content(scan, new, position)}."
            yield message("replaced", cause)
        kept = [position for position in new.users_cells.typed_over if position in new.kept]
        typed_over += [_address(scan, new, position) for position in kept]
        foreign += [_address(scan, new, position) for position in new.users_cells.foreign]
    if typed_over:
        cause = f"Kept what was typed over in {CellList.of(typed_over)}."
        yield message("typed-over", cause, "Add --force to replace it.")
    if foreign:
        cause = f"Kept {CellList.of(foreign)}, where pctdiff cannot show that it ever wrote."
        yield message("not-ours", cause, "Clear what should be filled, and run again.")


def _replaced(new: NewColumn) -> list[int]:
    return [position for position in new.users_cells.typed_over if position not in new.kept]


def _address(scan: SheetScan, new: NewColumn, position: int) -> str:
    return f"{letters(new.column)}{scan.row_numbers[position]}"


def _content(scan: SheetScan, new: NewColumn, position: int) -> str:
    """Returns a cell of the user's in full, so that it could be typed in again."""
    assert new.earlier
    if new.earlier.kind_at(position) == CellKind.OTHER_FORMULA:
        formula = scan.row(position)[new.column].formula
        assert formula
        return f"={formula.text}"
    value = new.earlier.value_at(position)
    if isinstance(value, str):
        return f'"{value}"'
    if isinstance(value, DateSerial):
        value = value.from_1900(scan.sheet.counts_from_1904)
    return label(value) or str(value).upper()


def _columns(columns: Sequence[int]) -> str:
    noun = "column" if len(columns) == 1 else "columns"
    return f"{noun} {', '.join(letters(column) for column in columns)}"
