"""How new cells look: like the second value beside them, with a number format that fits."""

from functools import cache, cached_property

from pctdiff.comparing.evaluation import Evaluation
from pctdiff.comparing.inputs import Inputs
from pctdiff.rules.measures import CHECK, NOTE
from pctdiff.rules.several_measures import LOWEST_OF
from pctdiff.values.units import DURATION, Unit
from pctdiff.xlsx import formats, lettering
from pctdiff.xlsx.model import CellStyle

_MOST_UNIT_FORMATS = 40  # a workbook holds only some 200 number formats
_NARROWEST, _WIDEST, _WIDEST_NUMBER, _NOTE_WIDTH, _WIDEST_NOTE = 10, 16, 40, 25, 52  # in characters
_HEADER_LINES = 2  # a column grows wider before its header takes more
_LINE_HEIGHT = 1.36  # in font sizes
_FILTER_BUTTON = 2
_SAMPLED_ROWS, _MOST_DECIMALS = 1000, 9
# Excel cannot show a negative time.
_ELAPSED, _SIGNED_ELAPSED = "[h]:mm:ss", '[h]:mm:ss;-0.0000" days"'


class CellStyles:
    def __init__(self, evaluation: Evaluation) -> None:
        self._evaluation, self._plan = evaluation, evaluation.plan
        target = self._plan.target
        self._span, self._book = slice(target.span.start, target.span.stop), target.source.book
        self._beside = [target.scan.columns[self._plan.columns[end]] for end in (0, -1)]
        self._style = cache(self._make)
        self._unit_formats: dict[tuple[Unit, int], str] = {}

    def by_row(self, key: str, inputs: Inputs) -> list[CellStyle]:
        code = self._code(key)
        a, b = (series.styles[inputs.rows.start : inputs.rows.stop] for series in self._beside)
        if a.count(a[0]) == b.count(b[0]) == len(a):
            styles = [self._style(key, a[0], b[0], code)] * len(a)
        else:
            styles = [self._style(key, first, second, code) for first, second in zip(a, b, strict=True)]
        for offset, unit in inputs.units.items() if code is None else ():
            decimals = max(reading.decimals for reading in inputs.readings[offset])
            styles[offset] = self._style(key, a[offset], b[offset], self._unit_format(unit, decimals))
        return styles

    def header(self, key: str, position: int) -> CellStyle:
        a, b = (series.styles[position] for series in self._beside)
        return CellStyle(b or a, formats.GENERAL, key != NOTE, as_text=key == NOTE, wraps=True)

    def width(self, key: str, header: str, position: int | None) -> int:
        """In characters. `position` is the header's, if one is written."""
        if key == NOTE:
            notes = set(self._evaluation.columns[NOTE].non_numeric_values)
            least = _WIDEST if self._plan.settings.is_one_of_many else _NOTE_WIDTH
            return min(
                max([least, *(len(note) + 1 for note in notes if isinstance(note, str))]), _WIDEST_NOTE
            )
        width = _NARROWEST
        while position is not None and width < _WIDEST and not self._fits(key, header, position, width):
            width += 1
        if key == LOWEST_OF:
            longest = max(lettering.width(operand.label) for operand in self._plan.operands)
            return min(max(width, round(longest) + 3), _WIDEST)
        return width if key == CHECK else max(width, self._number_width(key))

    def header_height(self, key: str, header: str, position: int, width: float) -> float:
        """In points."""
        size = self._book.font_size(self.header(key, position).base)
        return lettering.lines(header, self._room(key, position, width)) * size * _LINE_HEIGHT

    def _fits(self, key: str, header: str, position: int, width: int) -> bool:
        room = self._room(key, position, width) - 1  # clear of the header before it
        return (
            lettering.lines(header, room) <= _HEADER_LINES
            and max(map(lettering.width, header.split())) <= room
        )

    def _room(self, key: str, position: int, width: float) -> float:
        scale = self._book.font_size(self.header(key, position).base) / self._book.font_size(0)
        room = width - 1 - (_FILTER_BUTTON if self._plan.target.scan.sheet.tables else 0)
        return room / scale / lettering.BOLD

    def _number_width(self, key: str) -> int:
        """A number that does not fit would show as ####, so this alone may pass the usual width."""
        largest = max(map(abs, self._evaluation.columns[key].numbers))
        codes = {self._code(key) or self._book.number_format(style) for style in self._styles_beside}
        extras = [formats.decimals(code) + len(formats.shown_unit(code)) for code in codes]
        if self._code(key) is None:
            extras += [len(unit.before + unit.after) + 4 for unit in self._plan.units]
            extras += [9] if DURATION in self._plan.units or any(map(formats.is_duration, codes)) else []
        if largest >= 1e11 and codes == {formats.GENERAL}:
            return _WIDEST  # it shows with an exponent
        return min(len(f"{largest:,.0f}") + max(extras) + 4, _WIDEST_NUMBER)

    @cached_property
    def _styles_beside(self) -> set[int]:
        return set[int]().union(*(series.styles[self._span] for series in self._beside))

    def _code(self, key: str) -> str | None:
        """None where each row gets the number format of its own values."""
        settings = self._plan.settings
        if not (measure := settings.known_measures.get(key)):
            return formats.GENERAL
        if key == "average" and settings.is_several:
            return self._one_more_decimal
        return "0.00%" if settings.fraction and measure.is_percent else measure.number_format

    @cached_property
    def _one_more_decimal(self) -> str | None:
        """For a mean of plain numbers, which would else show ten digits."""
        styles = {
            style
            for series in self._beside
            for style in series.styles[self._plan.target.body.start : self._span.stop]
        }
        numbers = [x for series in self._beside for x in series.numbers[self._span][:_SAMPLED_ROWS]]
        decimals = max(
            len(f"{number:.{_MOST_DECIMALS}f}".rstrip("0").partition(".")[2]) for number in numbers
        )
        if (
            self._plan.units
            or decimals == _MOST_DECIMALS
            or {*map(self._book.number_format, styles)} != {formats.GENERAL}
        ):
            return None
        return "0." + "0" * (decimals + 1)

    def _make(self, key: str, a: int, b: int, code: str | None) -> CellStyle:
        if code is None:
            codes = map(self._book.number_format, (b, a))
            usable = [x for x in codes if x not in ("@", formats.GENERAL) and not formats.is_date(x)]
            code = max(usable, key=formats.decimals, default=formats.GENERAL)
        if formats.is_duration(code):
            decimals = formats.decimals(code)
            code = (_SIGNED_ELAPSED if key == "change" else _ELAPSED).replace(
                "ss", "ss.0" if decimals else "ss"
            )
        return CellStyle(
            b or a, code, key != NOTE, as_text=key == NOTE, wraps=key == LOWEST_OF, is_result=True
        )

    def _unit_format(self, unit: Unit, decimals: int) -> str | None:
        known = self._unit_formats
        if (unit, decimals) not in known and len(known) < _MOST_UNIT_FORMATS and str(unit).isprintable():
            digits = "#,##0." + "0" * min(decimals, 15) if unit.currency and decimals else formats.GENERAL
            code = _ELAPSED if unit == DURATION else formats.with_unit(unit.before, digits, unit.after)
            known[unit, decimals] = "0.00%" if unit.name == "%" else code
        return known.get((unit, decimals))
