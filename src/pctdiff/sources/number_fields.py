"""Reads numbers in a text file: what a column says of its decimal mark, and then their values.

Plain numbers are many, so one pattern takes a whole run of them at once. All else goes to `quantities.parse`.
A witness is a field that stands for all of its kind:

| Field            | Needs as its decimal mark |
|------------------|---------------------------|
| 2.5 and 1,234.5  | a point                   |
| 2,5 and 1.234,5  | a comma                   |
| 1.250 and 1,250  | either                    |
"""

import re
from collections.abc import Iterable, Sequence

from pctdiff.values import quantities
from pctdiff.values.decimal_style import DecimalStyle
from pctdiff.values.quantities import Quantity
from pctdiff.values.units import BARE, DURATION
from pctdiff.xlsx.digits import floats
from pctdiff.xlsx.model import Value

AMOUNT = re.compile(r"\s*-?[0-9][0-9.,]*(?:[eE][+-][0-9]+)?\s*")
_IDENTIFIER = re.compile(r"\s*(?:0[0-9]|\+|[0-9]{16}|[0-9]+[eE][0-9]+\s*$)")
_LIKE_A_NUMBER = re.compile(r"\s*[-+0-9]")

_POINT = "."
_COMMA = ","
_EITHER = "either"
_GROUPING_MARK = {_POINT: _COMMA, _COMMA: _POINT}  # by the decimal mark

# The parts of plain numbers. They match no identifier, and no negative zero.
_SIGN = r"(?:-(?=[0.,]*+[1-9]))?+"
_EXPONENT = r"(?:[eE][+-][0-9]{1,2})?+"
_WHOLE = r"(?:0|[1-9][0-9]{0,14}+)"
_FRACTION = r"[0-9]{1,30}+"
_FIRST_GROUP = r"[1-9][0-9]{0,2}+"
_AMBIGUOUS = rf"{_FIRST_GROUP}[.,][0-9]{{3}}(?![0-9])"


class _PlainFields:
    """Matches fields that are empty, or plain numbers in one of some forms."""

    def __init__(self, *forms: str) -> None:
        number = rf" ?{_SIGN}(?:{'|'.join(forms)}){_EXPONENT}"
        self.matches = re.compile(rf"(?:{number})?").fullmatch
        self._lines = re.compile(rf"(?:{number}\n|\n)*+")

    def as_lines(self, fields: Sequence[str]) -> str | None:
        """Returns the fields as lines of one text if all of them match, and else None."""
        text = "\n".join(fields) + "\n"
        return text if self._lines.fullmatch(text) and text.count("\n") == len(fields) else None


class NumberSurvey:
    """Keeps a column's first witness of each kind.

    In a column that is not compared only bare amounts count, and an identifier keeps all of it text.
    """

    def __init__(self, is_compared: bool) -> None:
        self._is_compared = is_compared
        self.witnesses: dict[str, str] = {}  # by the mark that they need
        self.has_identifier = False
        self.has_amount = False
        self.has_comma = False

    def add(self, fields: Sequence[str]) -> None:
        """Takes note of the column's next fields."""
        if self.has_identifier:
            return
        lines = self._nothing_new().as_lines(fields)
        if lines:
            self.has_amount |= len(lines) > len(fields)
            self.has_comma |= _COMMA in lines
            return
        distinct = list(dict.fromkeys(fields))
        self._find_witnesses(distinct if self._is_compared else self._amounts_among(distinct))

    def _amounts_among(self, fields: Sequence[str]) -> list[str]:
        """Returns the bare amounts, or none if there is an identifier, and notes what it saw."""
        candidates = list(filter(_LIKE_A_NUMBER.match, fields))
        if any(_IDENTIFIER.match(field) for field in candidates):
            self.has_identifier = True
            return []
        amounts = list(filter(AMOUNT.fullmatch, candidates))
        self.has_amount |= bool(amounts)
        self.has_comma |= _COMMA in "".join(amounts)
        return amounts

    def _find_witnesses(self, fields: Sequence[str]) -> None:
        nothing_new = self._nothing_new()
        for field in fields:
            if nothing_new.matches(field):
                continue
            mark = _needed_mark(field)
            if mark and mark not in self.witnesses:
                self.witnesses[mark] = field
                nothing_new = self._nothing_new()

    def _nothing_new(self) -> _PlainFields:
        """Returns what matches the plain numbers of the kinds that already have a witness."""
        return _needing_only(*sorted(self.witnesses))


def witnesses_of(surveys: Iterable[NumberSurvey], runs: Iterable[Iterable[str]]) -> list[str]:
    """Returns a few fields from which `DecimalStyle` decides as it would from all the distinct ones.

    `runs` gives the fields of the surveyed columns. It is read only where both marks occur.
    """
    by_mark: dict[str, str] = {}
    for survey in surveys:
        by_mark = survey.witnesses | by_mark
    witnesses = list(by_mark.values())
    if _POINT in by_mark and _COMMA in by_mark:
        winner = _mark_with_most_votes(runs)
        if winner:
            witnesses.append(by_mark[winner])  # it then stands twice, and outvotes the other
    return witnesses


def numbers_in(fields: Sequence[str], style: DecimalStyle, is_compared: bool) -> list[Value]:
    """Returns the fields as numbers. One that is no bare number stays text, and an empty one is None."""
    plain = _readable_with(style.mark)
    lines = plain.as_lines(fields)
    if lines:
        lines = _as_python_spells(lines, style.mark)
        if all(fields):
            return [*floats(lines.rstrip().replace("\n", ",").encode())]
        return [float(field) if field else None for field in lines.splitlines()]
    values: dict[str, Value] = {"": None}
    for field in set(fields) - {""}:
        if plain.matches(field):
            values[field] = float(_as_python_spells(field, style.mark))
        elif is_compared or AMOUNT.fullmatch(field):
            values[field] = _bare_number_or_text(field, style)
        else:
            values[field] = field
    return [values[field] for field in fields]


def _as_python_spells(numbers: str, mark: str) -> str:
    """Returns plain numbers without their grouping, and with a point for their decimal mark."""
    return numbers.replace(_GROUPING_MARK[mark], "").replace(mark, _POINT)


def _bare_number_or_text(field: str, style: DecimalStyle) -> Value:
    parsed = quantities.parse(field)
    if not isinstance(parsed, Quantity) or parsed.unit != BARE or parsed.qualifier:
        return field
    number = style.value(parsed)
    return field if number is None else number


def _needed_mark(field: str) -> str | None:
    """Returns the kind of witness that a field is, or None if the decimal mark does not matter to it."""
    quantity = quantities.quantity_in(quantities.parse(field))
    if quantity is None or quantity.unit is DURATION or quantity.with_point == quantity.with_comma:
        return None
    if quantity.with_comma is None:
        return _POINT
    return _COMMA if quantity.with_point is None else _EITHER


def _mark_with_most_votes(runs: Iterable[Iterable[str]]) -> str | None:
    """Returns the mark that more distinct fields need, or None in a tie."""
    voters: dict[str, set[str]] = {_POINT: set(), _COMMA: set()}
    for fields in runs:
        for field in fields:
            mark = _needed_mark(field)
            if mark in voters:
                voters[mark].add(field)
    if len(voters[_POINT]) == len(voters[_COMMA]):
        return None
    return max(voters, key=lambda mark: len(voters[mark]))


def _needing_only(*marks: str) -> _PlainFields:
    """Returns what matches whole numbers, and the plain numbers that need one of these marks."""
    return _PlainFields(*(_form_needing(mark) for mark in marks), _WHOLE)


def _readable_with(mark: str) -> _PlainFields:
    """Returns what matches the plain numbers that can be read with this decimal mark."""
    optional_fraction = rf"(?:[{mark}]{_FRACTION})?+"
    return _PlainFields(_WHOLE + optional_fraction, _grouped_whole(mark) + optional_fraction)


def _form_needing(mark: str) -> str:
    if mark == _EITHER:
        return _AMBIGUOUS
    fraction = rf"[{mark}]{_FRACTION}"
    return rf"(?!{_AMBIGUOUS}){_WHOLE}{fraction}|{_grouped_whole(mark)}{fraction}"


def _grouped_whole(mark: str) -> str:
    return rf"{_FIRST_GROUP}(?:[{_GROUPING_MARK[mark]}][0-9]{{3}}){{1,4}}+"
