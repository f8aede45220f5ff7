"""Presents a text file as a sheet, and decides which of its fields become numbers and dates."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain

from pctdiff.errors import Message, message, refusal
from pctdiff.sources.date_fields import DateSurvey
from pctdiff.sources.number_fields import AMOUNT, NumberSurvey, numbers_in, witnesses_of
from pctdiff.sources.text_rows import TextRows
from pctdiff.values.decimal_style import DecimalStyle
from pctdiff.xlsx.formats import GENERAL
from pctdiff.xlsx.model import Value
from pctdiff.xlsx.new_sheet import Content

_SPLIT_NUMBER = re.compile(r"[0-9],[0-9]")
_SAMPLE_ROWS = 1000


class Fields(Content):
    """This sheet starts as text, since its header and its compared columns decide what is a number.

    Call `start_below`, `survey`, `compare` for each set of columns, and `convert`. No row is kept.
    What might be an identifier stays text.
    """

    def __init__(self, table: TextRows, title: str, warnings: list[Message]) -> None:
        self.title = title
        self.height = table.height
        self.width = table.width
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
        """Returns some rows of a column. The header and all above it stay text."""
        fields = self._table.columns(start, stop)[column - 1]
        convert = self._converters.get(column, _as_text)
        rows_above = self._body_start - start
        if rows_above <= 0:
            return convert(fields)
        return _as_text(fields[:rows_above]) + convert(fields[rows_above:])

    def codes(self, column: int, start: int, stop: int) -> Sequence[str]:
        """Returns the number formats of some rows of a column."""
        rows_above = len(range(start, min(stop, self._body_start)))
        rows_below = stop - start - rows_above
        return [GENERAL] * rows_above + [self._formats.get(column, GENERAL)] * rows_below

    def contents(self, column: int, start: int, stop: int) -> Sequence[object]:
        """Returns the fields themselves, which are true where filled, and need no conversion."""
        return self._table.columns(start, stop)[column - 1]

    def start_below(self, header: int | None) -> None:
        """Sets the header's row, and checks that the rows below it are no wider."""
        self.header_row = header
        if header:
            self._check_widths(header)

    def survey(
        self,
        compared: Collection[int],
        keys: Collection[int] = (),
        filtered: Collection[int] = (),
        periods: Collection[int] = (),
    ) -> None:
        """Reads all rows once, for all decisions. `keys` stay text, and `filtered` never become dates."""
        self._keys = keys
        for column in range(1, self.width + 1):
            if column in compared:
                self._numbers[column] = NumberSurvey(is_compared=True)
            elif column not in keys:
                self._numbers[column] = NumberSurvey(is_compared=False)
                if column not in filtered:
                    self._dates[column] = DateSurvey(takes_months=column in periods)
        for columns in self._body():
            for column, numbers in self._numbers.items():
                numbers.add(columns[column - 1])
            for column, dates in self._dates.items():
                dates.add(columns[column - 1])

    def compare(
        self, columns: Collection[int], decimal: str | None, like: DecimalStyle | None = None
    ) -> DecimalStyle:
        """Decides and returns the decimal mark that some columns share. In doubt they follow `like`."""
        present = [column for column in columns if column <= self.width]
        runs = () if decimal else self._runs_of(present)
        witnesses = witnesses_of([self._numbers[column] for column in present], runs)
        style = DecimalStyle(witnesses, decimal)
        if not style.is_decided:
            settled = like.mark if like and like.is_decided else None
            style = DecimalStyle(witnesses, default=self._likely_mark, settled=settled)
        if style.assumption:
            self.warnings.append(style.assumption)
        for column in columns:
            self.decimal_styles[column] = style
        return style

    def convert(self) -> None:
        """Makes `values` give numbers and dates from now on, as was decided."""
        self.quantities = self.decimal_styles.keys()
        for column in self._numbers:
            dates = self._dates.get(column)
            if dates and dates.is_dates:
                self._converters[column] = dates.values
                self._formats[column] = dates.number_format
            elif column not in self._keys:
                is_compared = column in self.decimal_styles
                style = self.decimal_styles[column] if is_compared else self._certain_style(column)
                if style:
                    self._converters[column] = partial(numbers_in, style=style, is_compared=is_compared)

    @property
    def _body_start(self) -> int:
        return self.header_row or 0

    def _body(self) -> Iterator[list[list[str]]]:
        """Yields the columns under the header, a run of rows at a time."""
        for run in self._table.runs_over(self._body_start, self.height):
            yield self._table.columns(max(run.rows.start, self._body_start), run.rows.stop)

    def _runs_of(self, columns: Sequence[int]) -> Iterator[list[str]]:
        """Yields the fields of some columns under the header, a run of one column at a time."""
        for run in self._body():
            for column in columns:
                yield run[column - 1]

    def _check_widths(self, header: int) -> None:
        """Warns of a row with too many fields, and refuses one that an unquoted 1,234.5 may have shifted."""
        first_overlong = None
        for number, row in self._overlong_rows(header):
            first_overlong = first_overlong or number
            if self._table.delimiter != ",":
                break
            if _SPLIT_NUMBER.search(",".join(row)):
                cause = f"row {number} has more fields than the header, so its values may have shifted."
                raise refusal("bad-csv", cause, "Put quotes around each field that holds a comma.")
        if first_overlong:
            cause = f"Row {first_overlong} has more fields than the header."
            self.warnings.append(message("bad-csv", cause, "Check that its values are in place."))

    def _overlong_rows(self, header: int) -> Iterator[tuple[int, list[str]]]:
        """Yields the number and the fields of each row that has a value past the header's last field."""
        width = len(self._table.row(header - 1))
        if not width:
            return
        for run in self._table.runs_over(header, self.height):
            if run.width <= width:
                continue
            for number, row in enumerate(self._table.rows(run), run.rows.start + 1):
                if number > header and any(row[width:]):
                    yield number, row

    @cached_property
    def _likely_mark(self) -> str:
        """Returns the decimal mark that the first rows of all columns suggest, or else the delimiter."""
        columns = self._table.columns(self._body_start, self._body_start + _SAMPLE_ROWS)
        amounts = (field for field in chain(*columns) if AMOUNT.fullmatch(field) and not field.isdigit())
        return DecimalStyle(amounts, default="," if self._table.delimiter == ";" else ".").mark

    def _certain_style(self, column: int) -> DecimalStyle | None:
        """Returns the style of a column that is not compared, if its amounts can be read beyond doubt."""
        survey = self._numbers[column]
        if survey.has_identifier or not survey.has_amount:
            return None
        amounts = (filter(AMOUNT.fullmatch, fields) for fields in self._runs_of([column]))
        witnesses = witnesses_of([survey], amounts)
        style = DecimalStyle(witnesses)
        if witnesses and not style.is_decided:
            style = DecimalStyle(witnesses, default=self._likely_mark)
        is_plain = style.mark == "." and self._table.delimiter == "," and not survey.has_comma
        return style if is_plain or not style.assumption else None


def _as_text(fields: Sequence[str]) -> list[Value]:
    """Returns the fields, with None for an empty one. Equal texts become one object, as a scan keeps them."""
    known: dict[str, Value] = {"": None}
    return list(map(known.setdefault, fields, fields))
