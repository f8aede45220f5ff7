"""Finds the header row among titles, and says what each column is called."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import chain, combinations, pairwise, takewhile, zip_longest
from typing import NamedTuple, TypeAlias, cast

from pctdiff.functions import formulas
from pctdiff.values import cells, quantities, units
from pctdiff.xlsx import size_caps
from pctdiff.xlsx.model import EMPTY, UNCACHED, DateSerial, Row, Sheet, Table, Value
from pctdiff.xlsx.references import Area

Rows: TypeAlias = Mapping[int, Row]

TOP_ROWS, MOST_HEADER_ROWS = 100, 4
_LAST_DATE = 2_958_465
_REMARK = re.compile(
    r"\b(?:tb[acd]|pending|lost|broken|spil+(?:t|ed)|missing|not?|none|dry|error|failed|rejected|void|see|"
    r"cancell?ed|insufficient|tntc|n[rst]|await\w+|re-?run|leaked|damaged|unknown)\b|\?",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?:19|20)\d\d(?![\d.,])")
_UNIT_SIGNS = re.compile(r"[/%°$€£]")
_UNITS_ROW_STARTS = ("", "-", "unit", "units")
_BRACKETED = re.compile(r"[(\[].*[)\]]")


def read_top(sheet: Sheet, around: int | None, area: Area) -> dict[int, Row]:
    """The first rows of an area that hold something, and those near one row further down."""
    rows: dict[int, Row] = {}
    near = range(around - 30, around + 10) if around else range(0)
    for batch in sheet.batches():
        for position, number in enumerate(batch.row_numbers):
            if number > area.bottom or (len(rows) >= TOP_ROWS and number >= near.stop):
                return rows
            is_wanted = number >= area.top and (len(rows) < TOP_ROWS or number in near)
            if is_wanted and any(column in area.columns for column in batch.filled[position]):
                row = with_usual_dates(sheet, batch.row(position))
                rows[number] = {column: cell for column, cell in row.items() if column in area.columns}
    return rows


def with_usual_dates(sheet: Sheet, row: Row) -> Row:
    """Counted from 1900, as `label` takes them."""
    dates = {c: x for c, x in row.items() if sheet.counts_from_1904 and isinstance(x.value, DateSerial)}
    return row | {c: x._replace(value=cast(DateSerial, x.value).from_1900(True)) for c, x in dates.items()}


def value_at(rows: Rows, number: int | None, column: int) -> Value:
    return rows.get(number or 0, {}).get(column, EMPTY).value


def label(value: Value) -> str:
    """A header cell as one line of text."""
    if isinstance(value, str):
        return " ".join(value.replace("\ufeff", "").replace("\u200b", "").split())
    if isinstance(value, DateSerial) and 0 <= value.serial < _LAST_DATE + 1:
        moment = datetime(1899, 12, 30) + timedelta(seconds=round(value.serial * 86_400))
        return moment.isoformat(" ").removesuffix(" 00:00:00")
    return formulas.number(value) if isinstance(value, float) else ""


@lru_cache(maxsize=size_caps.COLUMNS)
def normalise_name(text: str) -> str:
    return unicodedata.normalize("NFKC", label(text)).casefold()


def as_number(value: Value) -> float | None:
    return cells.as_number(value) if isinstance(value, float | str) else None


def labels(rows: Rows, number: int | None) -> dict[int, str]:
    return {column: text for column, cell in rows.get(number or 0, {}).items() if (text := label(cell.value))}


def stacked_labels(rows: Rows, number: int) -> dict[int, list[str]]:
    """For a header of several rows: each column's own label, then those above it or above its group."""
    own, above = labels(rows, number), _group_labels(rows, number)
    stacked, groups = {}, [""] * len(above)
    for column in sorted({*own, *chain(*above)}):
        groups = [row.get(column, group) for row, group in zip(above, groups, strict=True)]
        stacked[column] = [own.get(column, ""), *groups]
    return stacked


def _group_labels(rows: Rows, header: int) -> list[dict[int, str]]:
    """Those of the header's upper rows, the nearest first."""
    nearest, *higher = (labels(rows, header - up) for up in range(1, MOST_HEADER_ROWS))
    return [nearest, *takewhile(lambda row: nearest and len(row) > 1, higher)]


def spellings(stacked: Sequence[str]) -> list[str]:
    """The ways to name a column by its own label and some above it, the shortest first."""
    chosen = (picked for size in range(1, len(stacked)) for picked in combinations(stacked[1:], size))
    return [" ".join(filter(None, [*reversed(picked), stacked[0]])) for picked in chosen]


def column_name(rows: Rows, header: int | None, column: int) -> str:
    return column_names(rows, header).get(column, "")


def column_names(rows: Rows, header: int | None) -> dict[int, str]:
    """The shortest name that tells each column from the others, or nothing."""
    stacked = stacked_labels(rows, header) if header else {}
    above, below = labels(rows, (header or 0) - 1), labels(rows, header)
    # Where the upper row alone names every column, the lower one holds units.
    is_complete = len(set(above.values())) == len(above) and above.keys() > below.keys()
    has_units = is_complete and min(above) not in below
    uses = Counter(texts[0].casefold() for texts in stacked.values())
    shared = (texts for texts in stacked.values() if uses[texts[0].casefold()] > 1)
    spelt = Counter(spelling for texts in shared for spelling in set(spellings(texts)))

    def name(texts: list[str]) -> str:
        own, group, *_ = texts
        if not own or has_units or (group and (own == "-" or _BRACKETED.fullmatch(own))):
            return next(filter(None, texts[1:]), "")
        if uses[own.casefold()] == 1:
            return own
        return next((x for x in spellings(texts) if spelt[x] == 1), spellings(texts)[0])

    return {column: name(texts) for column, texts in stacked.items()}


class HeaderUnit(NamedTuple):
    unit: units.Unit = units.BARE
    row: int = 0
    column: int = 0


def unit_in_header(rows: Rows, header: int | None, column: int) -> HeaderUnit:
    """A title above the header may name a unit too, but for all columns alike."""
    if not header:
        return HeaderUnit()
    stack = [{column: label(value_at(rows, header, column))}, *_group_labels(rows, header)]
    if not any(texts.get(column) for texts in stack):
        return HeaderUnit()
    for up, texts in enumerate(stack):
        start = max((c for c in texts if c <= column), default=0)
        if (unit := units.in_header(texts.get(start, ""))) != units.BARE:
            return HeaderUnit(unit, header - up, start)
    return HeaderUnit()


def is_quantity(value: Value) -> bool:
    if isinstance(value, str):
        return isinstance(quantities.parse(value), quantities.Quantity | quantities.Nondetect)
    return type(value) is float or value is UNCACHED


def is_words(value: Value) -> bool:
    return type(value) is str and type(quantities.parse(value)) is quantities.Unreadable


def table_at(tables: Iterable[Table], number: int, columns: Sequence[int]) -> Table | None:
    return next((table for table in tables if any(table.area.holds(number, c) for c in columns)), None)


def header_above(rows: Rows, columns: Sequence[int], start: int, tables: Sequence[Table]) -> int | None:
    """The header of some columns whose values start at row `start`."""
    table = table_at(tables, start, columns)
    if table and table.has_header:
        return table.area.top
    above = sorted((number for number in rows if number < start), reverse=True)
    full = [n for n in above if all(could_head(value_at(rows, n, column)) for column in columns)]
    if _is_year_row(rows, start, columns, full[0] if full else None):
        return start
    for number, higher in zip_longest(full, full[1:]):
        if higher is None or not _looks_like_data(rows[number], rows[higher], columns):
            return number
    for number in above:
        values = [value_at(rows, number, column) for column in columns]
        if any(map(is_words, values)) and not any(map(is_quantity, values)) and len(labels(rows, number)) > 1:
            return number
    return None


def guess_header(rows: Rows, tables: Sequence[Table]) -> int | None:
    """The header row of a sheet, when no columns have been named."""
    counts = Counter(c for row in rows.values() for c, entry in row.items() if is_quantity(entry.value))
    columns = sorted(column for column, count in counts.most_common(20) if 2 * count >= max(counts.values()))
    votes: Counter[int | None] = Counter()
    for pair in pairwise(columns) if len(columns) > 1 else zip(columns):
        start = next((n for n in rows if all(is_quantity(value_at(rows, n, c)) for c in pair)), None)
        if start:
            votes[header_above(rows, pair, start, tables)] += 1
    if not votes:
        return max(rows, key=lambda number: len(labels(rows, number)), default=None)
    number = max(votes, key=lambda number: (number is not None, votes[number], number))
    return number and (
        number if table_at(tables, number, columns) else last_header_row(rows, number, columns, ())
    )


def last_header_row(rows: Rows, header: int, columns: Sequence[int], merged: Iterable[Area]) -> int:
    """Takes in the rest of a merged header, its further rows, and a row of units below it."""
    last = max([header, *(area.bottom for area in merged for c in columns if area.holds(header, c))])
    while last - header < MOST_HEADER_ROWS - 1 and last + 1 in rows:
        is_units = _is_units_row(rows[last + 1], columns, labels(rows, header).keys() - set(columns))
        if not (is_units or _continues(rows, range(header, last + 2), columns)):
            break
        last += 1
    return last


def _continues(rows: Rows, numbers: range, columns: Sequence[int]) -> bool:
    """Whether the last of these rows is part of the header. Their first column has one title in all.

    Team  2023        2024
          Cost        Cost
          Q1    Q2    Q1    Q2
    Red   10    400   12    500
    """
    row, data = (
        rows[numbers[-1]],
        next((rows[n] for n in sorted(rows) if n > numbers[-1] and has_numbers(rows[n])), {}),
    )
    corner = min((column for column, cell in data.items() if cell.value is not None), default=min(columns))
    values = [value for column in columns if (value := row.get(column, EMPTY).value) is not None]
    if corner >= min(columns) or has_numbers(row) or any(map(is_remark, values)):
        return False
    titled = [number for number in numbers if label(value_at(rows, number, corner))]
    is_finer = len(labels(rows, numbers[-1])) > len(labels(rows, numbers[-2])) + 1
    return (
        bool(values)
        and all(map(could_head, values))
        and len(titled) < 2
        and (numbers[-1] not in titled or is_finer)
    )


def _is_units_row(row: Row, columns: Sequence[int], others: Collection[int]) -> bool:
    """In doubt it is data: a row such as "S1, TBD, TBD" must get its REVIEW."""
    texts = [label(row.get(column, EMPTY).value) for column in columns]
    if any(is_quantity(cell.value) for cell in row.values()):
        return False
    if all(map(_BRACKETED.fullmatch, texts)):
        return all(map(is_words, texts))
    if any(map(is_remark, texts)) and not texts[0].lower().startswith("no"):  # "No." and "no unit"
        return False
    if all(map(units.is_known, texts)):
        return True
    if len(set(texts)) > 1 or not (is_words(texts[0]) or texts[0] == "-") or texts[0][0].isdigit():
        return False
    if not others:
        return bool(_UNIT_SIGNS.search(texts[0]))
    return len(texts[0]) < 16 and label(row.get(min(others), EMPTY).value).lower() in _UNITS_ROW_STARTS


def is_remark(value: Value) -> bool:
    """What people write in place of a result."""
    return isinstance(value, str) and bool(_REMARK.search(value))


def could_head(value: Value) -> bool:
    return is_words(value) or isinstance(value, DateSerial) or year(value) is not None


def year(value: Value) -> int | None:
    found = _YEAR.match(label(value))
    return int(found[0]) if found else None


def has_numbers(row: Row) -> bool:
    return any(as_number(cell.value) is not None and year(cell.value) is None for cell in row.values())


def _looks_like_data(row: Row, higher: Row, columns: Sequence[int]) -> bool:
    """Whether a row with words in these columns is data all the same, under the header `higher`."""
    texts = [label(row[column].value) for column in columns]
    near_numbers = (t for t in texts if is_words(t) and quantities.parse(t) != quantities.WORDS)
    if has_numbers(row) or not all(map(year, near_numbers)):
        return True
    # A header would not say the same twice, and a row of units would not have an ID such as S1.
    first = min((column for column in higher if column < min(columns)), default=None)
    name = label(row.get(first or 0, EMPTY).value)
    is_named = name.lower() not in _UNITS_ROW_STARTS and bool(label(higher.get(first or 0, EMPTY).value))
    return is_named and (len(set(texts)) < len(texts) or any(map(str.isdigit, name)))


def _is_year_row(rows: Rows, number: int, columns: Sequence[int], words_above: int | None) -> bool:
    years = [found for column in columns if (found := year(value_at(rows, number, column)))]
    later = [value_at(rows, n, column) for n in rows if number < n <= number + 5 for column in columns]
    if len(years) < len(columns) or has_numbers(rows[number]) or not later or all(map(year, later)):
        return False
    if words_above != number - 1:
        return max(years) - min(years) <= (50 if words_above is None else 1)
    # Under a row of words, years are a second header row only if one of the two rows has gaps.
    return max(years) - min(years) <= 1 and labels(rows, number).keys() != labels(rows, number - 1).keys()
