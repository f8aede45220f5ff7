"""A text file as a sheet, and which of its fields become numbers. What might be an identifier stays text."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain

from pctdiff.errors import Message, message, refusal
from pctdiff.sources.date_fields import DateSurvey
from pctdiff.sources.number_fields import AMOUNT, NumberSurvey, numbers_in, witnesses_of
from pctdiff.sources.text_rows import TextRows
from pctdiff.values.quantities import DecimalStyle
from pctdiff.xlsx.formats import GENERAL
from pctdiff.xlsx.model import Value
from pctdiff.xlsx.new_sheet import Content

_SPLIT_NUMBER = re.compile(r"[0-9],[0-9]")
_SAMPLE_ROWS = 1000


class Fields(Content):
    """It starts as text, since its header and its columns of quantities decide what is a number.

    Call `start_below`, `survey`, `compare` for each set of columns, and `convert`. No row is kept.
    """

    def __init__(self, table: TextRows, title: str, warnings: list[Message]) -> None:
        self.title, self.height, self.width = title, table.height, table.width
        self.breaks = [run.rows.start for run in table.runs]
        self.decimal_styles: dict[int, DecimalStyle] = {}
        self.warnings = warnings
        self._table = table
        self._numbers: dict[int, NumberSurvey] = {}
        self._dates: dict[int, DateSurvey] = {}
        self._converters: dict[int, Callable[[Sequence[str]], list[Value]]] = {}
        self._formats: dict[int, str] = {}
        self._keys: Collection[int] = ()

    def values(self, column: int, start: int, stop: int) -> list[Value]:
        fields, above = self._table.columns(start, stop)[column - 1], max(self._top - start, 0)
        convert = self._converters.get(column, _as_text)
        return _as_text(fields[:above]) + convert(fields[above:]) if above else convert(fields)

    def codes(self, column: int, start: int, stop: int) -> Sequence[str]:
        above = len(range(start, min(stop, self._top)))
        return [GENERAL] * above + [self._formats.get(column, GENERAL)] * (stop - start - above)

    def holds(self, column: int, start: int, stop: int) -> Sequence[object]:
        return self._table.columns(start, stop)[column - 1]

    def start_below(self, header: int | None) -> None:
        """A row with too many fields has shifted, most often by an unquoted 1,234.5."""
        self.header_row, first = header, None
        for number, row in self._overlong_rows(header) if header else ():
            first = first or number
            if self._table.delimiter != ",":
                break
            if _SPLIT_NUMBER.search(",".join(row)):
                cause = f"row {number} has more fields than the header, so its values may have shifted."
                raise refusal("bad-csv", cause, "Put quotes around each field that holds a comma.")
        if first:
            cause = f"Row {first} has more fields than the header."
            self.warnings.append(message("bad-csv", cause, "Check that its values are in place."))

    def survey(
        self,
        compared: Collection[int],
        keys: Collection[int] = (),
        filtered: Collection[int] = (),
        periods: Collection[int] = (),
    ) -> None:
        """The one pass for all decisions. `keys` stay text, and `filtered` columns do not become dates."""
        others = [c for c in range(1, self.width + 1) if c not in compared and c not in keys]
        self._keys = keys
        self._numbers = {c: NumberSurvey(c in compared) for c in (*compared, *others) if c <= self.width}
        self._dates = {c: DateSurvey(c in periods) for c in others if c not in filtered}
        for columns in self._body():
            for column, numbers in self._numbers.items():
                numbers.add(columns[column - 1])
            for column, dates in self._dates.items():
                dates.add(columns[column - 1])

    def compare(
        self, columns: Collection[int], decimal: str | None, like: DecimalStyle | None = None
    ) -> DecimalStyle:
        """Columns of quantities that share a decimal mark. If they cannot tell it, they follow `like`."""
        present = [column for column in columns if column <= self.width]
        every = () if decimal else (run[column - 1] for run in self._body() for column in present)
        witnesses = witnesses_of((self._numbers[column] for column in present), every)
        style = DecimalStyle(witnesses, decimal)
        if not style.is_decided:
            settled = like.mark if like and like.is_decided else None
            style = DecimalStyle(witnesses, default=self._likely_mark, settled=settled)
        self.warnings += filter(None, [style.assumption])
        self.decimal_styles |= dict.fromkeys(columns, style)
        return style

    def convert(self) -> None:
        self.quantities = self.decimal_styles.keys()
        for column in self._numbers:
            is_compared, dates = column in self.decimal_styles, self._dates.get(column)
            if dates and dates.is_dates:
                self._converters[column], self._formats[column] = dates.values, dates.number_format
            elif column not in self._keys and (
                style := self.decimal_styles.get(column) or self._style(column)
            ):
                self._converters[column] = partial(numbers_in, style=style, is_compared=is_compared)

    @property
    def _top(self) -> int:
        return self.header_row or 0

    def _body(self) -> Iterator[list[list[str]]]:
        """The columns under the header, a run of rows at a time."""
        for run in self._table.runs_over(self._top, self.height):
            yield self._table.columns(max(run.rows.start, self._top), run.rows.stop)

    def _overlong_rows(self, header: int) -> Iterator[tuple[int, list[str]]]:
        table = self._table
        own = next(table.runs_over(header - 1, header), None)
        width = len(table.rows(own)[header - 1 - own.rows.start]) if own else 0
        for run in table.runs_over(header, self.height) if width else ():
            rows = enumerate(table.rows(run), run.rows.start + 1) if run.width > width else ()
            yield from ((number, row) for number, row in rows if number > header and any(row[width:]))

    @cached_property
    def _likely_mark(self) -> str:
        sample = chain.from_iterable(self._table.columns(self._top, self._top + _SAMPLE_ROWS))
        amounts = (field for field in filter(AMOUNT.fullmatch, sample) if not field.isdigit())
        return DecimalStyle(amounts, default="," if self._table.delimiter == ";" else ".").mark

    def _style(self, column: int) -> DecimalStyle | None:
        """Of a column that is not compared, if its amounts can be read without an assumption."""
        survey = self._numbers[column]
        if survey.has_identifier or not survey.has_amount:
            return None
        witnesses = witnesses_of([survey], self._amounts(column))
        style = DecimalStyle(witnesses)
        if witnesses and not style.is_decided:
            style = DecimalStyle(witnesses, default=self._likely_mark)
        is_plain = style.mark == "." and self._table.delimiter == "," and not survey.has_comma
        return style if is_plain or not style.assumption else None

    def _amounts(self, column: int) -> Iterator[Iterable[str]]:
        return (filter(AMOUNT.fullmatch, run[column - 1]) for run in self._body())


def _as_text(fields: Sequence[str]) -> list[Value]:
    """Equal texts become one object, since a scan may keep them all."""
    known: dict[str, Value] = {"": None}
    return list(map(known.setdefault, fields, fields))
