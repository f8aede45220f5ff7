"""How new cells look: like the second value beside them, with a number format that fits."""

from functools import cache, cached_property

from pctdiff.comparing.evaluation import Evaluation
from pctdiff.comparing.inputs import Inputs
from pctdiff.measures.effect import EFFECT, FAVOURABLE
from pctdiff.measures.of_several import LOWEST_OF
from pctdiff.measures.verdicts import CHECK, NOTE
from pctdiff.output.columns.noise import format_without_noise
from pctdiff.values.uniform import distinct, for_each_row
from pctdiff.values.units import DURATION, Unit
from pctdiff.xlsx import formats, lettering
from pctdiff.xlsx.model import CellStyle

# Widths are in characters.
_NARROWEST = 10
_WIDEST = 16
_WIDEST_NUMBER = 40
_NARROWEST_NOTE = 25
_WIDEST_NOTE = 52
_FILTER_BUTTON = 2
_NUMBER_MARGIN = 4  # for a sign, a decimal point and a gap
_UNIT_MARGIN = 4  # for the decimals of a number that is typed with its unit
_DURATION_WIDTH = 9
_LARGEST_WITHOUT_EXPONENT = 1e11  # in the General format

_HEADER_LINES = 2  # a column grows wider before its header takes more
_LINE_HEIGHT = 1.36  # in font sizes
_MOST_UNIT_FORMATS = 40  # a workbook holds only some 200 number formats
_SAMPLED_ROWS = 1000
_MOST_DECIMALS = 9


class CellStyles:
    """Gives the styles and sizes of one comparison's new columns. A `key` is a measure's, CHECK or NOTE."""

    def __init__(self, evaluation: Evaluation) -> None:
        self._evaluation = evaluation
        self._plan = evaluation.plan
        target = self._plan.target
        self._book = target.source.book
        self._span = slice(target.span.start, target.span.stop)
        # The first and the last of the compared columns.
        self._a = target.scan.columns[self._plan.columns[0]]
        self._b = target.scan.columns[self._plan.columns[-1]]
        self._style = cache(self._make_style)
        self._plain_format = cache(self._make_plain_format)
        self._unit_formats: dict[tuple[Unit, int, str], str] = {}

    def by_row(self, key: str, inputs: Inputs) -> list[CellStyle]:
        """Returns the style of the column's cell in each of the inputs' rows."""
        code = self._fixed_format(key)
        rows = slice(inputs.rows.start, inputs.rows.stop)
        a = self._a.styles[rows]
        b = self._b.styles[rows]
        styles = for_each_row(lambda first, second: self._style(key, first, second, code), a, b)
        if code is None:
            for offset, unit in inputs.units.items():
                decimals = max(reading.decimals for reading in inputs.readings[offset])
                styles[offset] = self._style(
                    key, a[offset], b[offset], self._unit_format(key, unit, decimals)
                )
        return styles

    def header(self, key: str, position: int) -> CellStyle:
        """Returns the style of the column's header, in the row at `position`."""
        base = self._b.styles[position] or self._a.styles[position]
        return CellStyle(base, formats.GENERAL, as_number=key != NOTE, as_text=key == NOTE, wraps=True)

    def width(self, key: str, header: str, position: int | None) -> int:
        """Returns the column's width in characters. `position` is the header's, if one is written."""
        if key == NOTE:
            return self._note_width()
        width = _NARROWEST if position is None else self._header_width(key, header, position)
        if key == LOWEST_OF:
            longest_label = max(lettering.width(operand.label) for operand in self._plan.operands)
            return min(max(width, round(longest_label) + 3), _WIDEST)
        if key == EFFECT.key:
            return max(width, len(FAVOURABLE) + 3)
        if key == CHECK:
            return width
        return max(width, self._number_width(key))

    def header_height(self, key: str, header: str, position: int, width: float) -> float:
        """Returns the height in points that the header needs in a column of that width."""
        font_size = self._book.font_size(self.header(key, position).base)
        return lettering.lines(header, self._header_room(key, position, width)) * font_size * _LINE_HEIGHT

    def _note_width(self) -> int:
        notes = set(self._evaluation.columns[NOTE].non_numeric_values)
        longest = max((len(note) for note in notes if isinstance(note, str)), default=0)
        narrowest = _WIDEST if self._plan.settings.is_one_of_many else _NARROWEST_NOTE
        return min(max(narrowest, longest + 1), _WIDEST_NOTE)

    def _header_width(self, key: str, header: str, position: int) -> int:
        """Returns the least width at which the header takes few lines and no word of it is broken."""
        longest_word = max(lettering.width(word) for word in header.split())
        for width in range(_NARROWEST, _WIDEST):
            room = self._header_room(key, position, width) - 1  # clear of the header before it
            if longest_word <= room and lettering.lines(header, room) <= _HEADER_LINES:
                return width
        return _WIDEST

    def _header_room(self, key: str, position: int, width: float) -> float:
        """Returns how much of a column's width the header's text has, measured in its own bold font."""
        scale = self._book.font_size(self.header(key, position).base) / self._book.font_size(0)
        button = _FILTER_BUTTON if self._plan.target.scan.sheet.tables else 0
        return (width - 1 - button) / scale / lettering.BOLD

    def _number_width(self, key: str) -> int:
        """Returns the width of the longest number. It may pass the usual width, or it would show as ####."""
        largest = max(map(abs, self._evaluation.columns[key].numbers))
        fixed = self._fixed_format(key)
        codes = {fixed} if fixed else self._formats_beside
        if largest >= _LARGEST_WITHOUT_EXPONENT and codes == {formats.GENERAL}:
            return _WIDEST
        extras = [formats.decimals(code) + len(formats.shown_unit(code)) for code in codes]
        if fixed is None:
            if formats.GENERAL in codes:
                extras.append(self._plain_format(key).partition(".")[2].count("0"))
            extras += [len(unit.before + unit.after) + _UNIT_MARGIN for unit in self._plan.units]
            if DURATION in self._plan.units or any(formats.is_duration(code) for code in codes):
                extras.append(_DURATION_WIDTH)
        return min(len(f"{largest:,.0f}") + max(extras) + _NUMBER_MARGIN, _WIDEST_NUMBER)

    @cached_property
    def _formats_beside(self) -> set[str]:
        return self._formats_in(self._span)

    def _formats_in(self, rows: slice) -> set[str]:
        """Returns the number formats that the compared values have in these rows."""
        styles = distinct(self._a.styles[rows]) + distinct(self._b.styles[rows])
        return {self._book.number_format(style) for style in styles}

    def _fixed_format(self, key: str) -> str | None:
        """Returns the whole column's number format, or None where each row takes that of its own values."""
        settings = self._plan.settings
        measure = settings.known_measures.get(key)
        if measure is None:
            return formats.GENERAL
        if measure.adds_a_decimal:
            return self._format_of_mean
        if settings.fraction and measure.is_percent:
            return "0.00%"
        return measure.number_format

    @cached_property
    def _format_of_mean(self) -> str | None:
        """Gives one decimal more than plain numbers have, as their mean would else show ten digits."""
        body = slice(self._plan.target.body.start, self._span.stop)
        if self._plan.units or self._formats_in(body) != {formats.GENERAL}:
            return None
        sample = [*self._a.numbers[self._span][:_SAMPLED_ROWS], *self._b.numbers[self._span][:_SAMPLED_ROWS]]
        decimals = max(_decimals_of(number) for number in sample)
        if decimals == _MOST_DECIMALS:
            return None
        return "0." + "0" * (decimals + 1)

    def _make_style(self, key: str, a: int, b: int, code: str | None) -> CellStyle:
        """Returns the style of a result beside values of the styles `a` and `b`."""
        if code is None:
            code = _finer_format(self._book.number_format(b), self._book.number_format(a))
            if code == formats.GENERAL:
                code = self._plain_format(key)
        if formats.is_duration(code):
            code = _elapsed_format(has_tenths=formats.decimals(code) > 0, is_signed=key == "change")
        is_note = key == NOTE
        return CellStyle(
            b or a, code, as_number=not is_note, as_text=is_note, wraps=key == LOWEST_OF, is_result=True
        )

    def _make_plain_format(self, key: str) -> str:
        """Returns the format of a column's results beside values that have none."""
        return format_without_noise(self._evaluation.columns[key].numbers, [self._a, self._b])

    def _unit_format(self, key: str, unit: Unit, decimals: int) -> str | None:
        """Returns the format that shows a unit which was typed as text, or None if there is to be none."""
        known = self._unit_formats
        form = unit, decimals, self._plain_format(key)
        if form not in known and len(known) < _MOST_UNIT_FORMATS and str(unit).isprintable():
            known[form] = _format_with_unit(*form)
        return known.get(form)


def _finer_format(*codes: str) -> str:
    """Returns the first with the most decimals, of those formats that are for a quantity."""
    usable = [code for code in codes if code not in ("@", formats.GENERAL) and not formats.is_date(code)]
    return max(usable, key=formats.decimals, default=formats.GENERAL)


def _elapsed_format(*, has_tenths: bool = False, is_signed: bool = False) -> str:
    code = "[h]:mm:ss.0" if has_tenths else "[h]:mm:ss"
    return code + ';-0.0000" days"' if is_signed else code  # Excel cannot show a negative time


def _format_with_unit(unit: Unit, decimals: int, plain: str) -> str:
    if unit.name == "%":
        return "0.00%"
    if unit == DURATION:
        return _elapsed_format()
    digits = "#,##0." + "0" * min(decimals, 15) if unit.currency and decimals else plain
    return formats.with_unit(unit.before, digits, unit.after)


def _decimals_of(number: float) -> int:
    return len(f"{number:.{_MOST_DECIMALS}f}".rstrip("0").partition(".")[2])
