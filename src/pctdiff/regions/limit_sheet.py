"""Reads a table of limits from a sheet."""

import re
from collections.abc import Iterator

from pctdiff.errors import WorkbookError, refusal
from pctdiff.regions import headers
from pctdiff.regions.top_rows import WHOLE_SHEET
from pctdiff.rules.limit_table import LIMITS, LimitTable
from pctdiff.values.cells import PLAIN_NUMBER, is_blank
from pctdiff.values.quantities import DecimalStyle, Quantity, parse
from pctdiff.values.units import BARE
from pctdiff.xlsx import formats
from pctdiff.xlsx.model import UNCACHED, Book, Row, Sheet, Value
from pctdiff.xlsx.references import letters

MOST_ROWS = 50_000
AT_MOST = "<≤=± "  # may stand before a limit
_HEADER = re.compile(
    r"(?:(?P<limit>(?:rpd |percent |pct |% ?)?limit)|(?P<abs_limit>abs(?:olute|\.)?[ _-]limit)"
    r"|(?P<below>below)) ?(?:%|\(%\))?"
)


def has_limits(sheet: Sheet) -> bool:
    return any(map(_limit_columns, headers.read_top(sheet, None, WHOLE_SHEET).values()))


def read_limits(book: Book, sheet: Sheet, *, is_in_result: bool) -> LimitTable:
    """If the table `stays` where it is, formulas must be able to read it as we do."""
    rows = _rows(sheet)
    header = next((row for _, row in rows if _limit_columns(row)), None)
    if header is None:
        raise _bad(
            "no column is headed Limit, Abs limit or Below.", "Give the table of limits such a header."
        )
    limits, cells = _limit_columns(header), dict(rows)
    names = {c: name for c, name in headers.labels({1: header}, 1).items() if c not in limits.values()}
    typed = (row[c].value for row in cells.values() for c in limits.values() if c in row)
    style = DecimalStyle(cell.lstrip(AT_MOST) for cell in typed if isinstance(cell, str))
    found = {n: {c: x.value for c, x in row.items() if c in names} for n, row in cells.items()}
    in_percent: dict[bool, str] = {}
    for number, row in cells.items():
        for key, column in limits.items():
            place, cell = f"{letters(column)}{number}", row[column].value if column in row else None
            if (limit := _limit(key, cell, style, place, is_in_result)) is None:
                continue
            is_percent = type(cell) is float and formats.is_percent(book.number_format(row[column].style))
            found[number][column] = limit * 100 if is_percent and key == "limit" else limit
            if key == "limit":
                in_percent.setdefault(is_percent, place)
    if is_in_result and len(in_percent) > 1:
        cause = f"{in_percent[True]} is in percent format and {in_percent[False]} is not."
        raise _bad(cause, "Give all the limits of the column one format.")
    if any(UNCACHED in row.values() for row in found.values()):
        raise _bad("a key is a formula with no stored result.", "Open the workbook and save it.")
    used = {key: c for key, c in limits.items() if is_in_result or any(c in row for row in found.values())}
    if not any(column in row for row in found.values() for column in used.values()):
        raise _bad("the table of limits has no limit in it.", "Add a row under its header.")
    rows_in_use = {number: row for number, row in found.items() if row}
    return LimitTable(names, used, rows_in_use, sheet.name if is_in_result else "", True in in_percent)


def _rows(sheet: Sheet) -> Iterator[tuple[int, Row]]:
    count = 0
    for batch in sheet.batches():
        for offset, number in enumerate(batch.row_numbers):
            row = batch.row(offset) if batch.filled[offset] else {}
            if row := {column: cell for column, cell in row.items() if not is_blank(cell.value)}:
                if (count := count + 1) > MOST_ROWS:
                    raise refusal(
                        "too-large", f"the table of limits has over {MOST_ROWS:,} rows.", "Split it."
                    )
                yield number, row


def _limit_columns(row: Row) -> dict[str, int]:
    matches = (
        (_HEADER.fullmatch(headers.normalise_name(x)), c) for c, x in headers.labels({1: row}, 1).items()
    )
    found = {match.lastgroup: column for match, column in reversed(list(matches)) if match}
    return {key: found[key] for key in LIMITS if key in found}


def _limit(key: str, cell: Value, style: DecimalStyle, place: str, is_in_result: bool) -> float | None:
    if cell is None or (isinstance(cell, str) and parse(cell) is None):
        return None
    number = cell if type(cell) is float else None
    if isinstance(cell, str) and (not is_in_result or (cell.isdigit() and PLAIN_NUMBER.fullmatch(cell))):
        bare = cell.lstrip(AT_MOST).strip()
        found = parse(bare.removesuffix("%") if key == "limit" else bare)
        is_plain = isinstance(found, Quantity) and (found.unit == BARE or found.unit.name == "%")
        number = style.value(found) if isinstance(found, Quantity) and is_plain else None
    if number is None or number < 0:
        content = f'"{cell[:40]}"' if isinstance(cell, str) else "no usable limit"
        raise _bad(f"{place} holds {content}.", "Type a plain number that is not negative, such as 20.")
    return number


def _bad(cause: str, way_out: str) -> WorkbookError:
    return refusal("bad-limits", cause, way_out)
