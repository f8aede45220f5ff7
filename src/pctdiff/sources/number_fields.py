"""Numbers in the fields of a text file: what a column says of its decimal mark, and their values.

Plain numbers are many, so patterns take a whole run of them at once. All else goes to `quantities.parse`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from pctdiff.values import quantities
from pctdiff.values.quantities import DecimalStyle, Parsed, Quantity
from pctdiff.values.units import BARE, DURATION
from pctdiff.xlsx.model import Value

AMOUNT = re.compile(r"\s*-?[0-9][0-9.,]*(?:[eE][+-][0-9]+)?\s*")
_IDENTIFIER = re.compile(r"\s*(?:0[0-9]|\+|[0-9]{16}|[0-9]+[eE][0-9]+\s*$)")
_LIKE_A_NUMBER = re.compile(r"\s*[-+0-9]")
_POINT, _COMMA, _EITHER = ".", ",", "either"
_OTHER = {_POINT: _COMMA, _COMMA: _POINT}

# None of these is an identifier, or a negative zero.
_SIGN, _EXPONENT = r"(?:-(?=[0.,]*+[1-9]))?+", r"(?:[eE][+-][0-9]{1,2})?+"
_WHOLE, _FRACTION, _LEADING = r"(?:0|[1-9][0-9]{0,14}+)", r"[0-9]{1,30}+", r"[1-9][0-9]{0,2}+"
_GROUPED = {mark: rf"{_LEADING}(?:[{other}][0-9]{{3}}){{1,4}}+" for mark, other in _OTHER.items()}
_AMBIGUOUS = rf"{_LEADING}[.,][0-9]{{3}}(?![0-9])"
_SAYING = {
    _EITHER: _AMBIGUOUS,
    **{x: rf"(?!{_AMBIGUOUS}){_WHOLE}[{x}]{_FRACTION}|{_GROUPED[x]}[{x}]{_FRACTION}" for x in _OTHER},
}
_SHARES = 64
# What is not compared is not read again, and must not fill the far larger cache of `quantities.parse`.
_parse_in_passing = lru_cache(maxsize=4096)(quantities.parse.__wrapped__)


class _Plain:
    """Fields that are empty, or numbers in some forms."""

    def __init__(self, *forms: str) -> None:
        number = rf" ?{_SIGN}(?:{'|'.join(forms)}){_EXPONENT}"
        self.matches = re.compile(rf"(?:{number})?").fullmatch
        self._lines = re.compile(rf"(?:{number}\n|\n)*+")

    def lines(self, fields: Sequence[str]) -> str | None:
        """The fields as lines, if all of them match."""
        text = "\n".join(fields) + "\n"
        return text if self._lines.fullmatch(text) and text.count("\n") == len(fields) else None


@cache
def _saying_only(*said: str) -> _Plain:
    return _Plain(*map(_SAYING.__getitem__, said), _WHOLE)


@cache
def _readable_with(mark: str) -> _Plain:
    return _Plain(rf"{_WHOLE}(?:[{mark}]{_FRACTION})?+", rf"{_GROUPED[mark]}(?:[{mark}]{_FRACTION})?+")


class NumberSurvey:
    """Keeps a column's first field that needs a point, its first that needs a comma, and its first in doubt.

    In a column that is not compared only bare amounts count, and an identifier keeps all of it text.
    """

    def __init__(self, is_compared: bool) -> None:
        self._is_compared = is_compared
        self.witnesses: dict[str, str] = {}
        self.has_identifier = self.has_amount = self.has_comma = False

    def add(self, fields: Sequence[str]) -> None:
        if self.has_identifier:
            return
        plain = _saying_only(*sorted(self.witnesses))
        if lines := plain.lines(fields):
            self.has_amount |= len(lines) > len(fields)
            self.has_comma |= _COMMA in lines
            return
        distinct = list(dict.fromkeys(fields))
        if not self._is_compared:
            distinct = list(filter(_LIKE_A_NUMBER.match, distinct))
            self.has_identifier = any(map(_IDENTIFIER.match, distinct))
            distinct = [] if self.has_identifier else list(filter(AMOUNT.fullmatch, distinct))
            self.has_amount |= bool(distinct)
            self.has_comma |= _COMMA in "".join(distinct)
        parse = quantities.parse if self._is_compared else _parse_in_passing
        for field in distinct:
            if not plain.matches(field) and (said := _says(parse(field))) and said not in self.witnesses:
                self.witnesses[said] = field
                plain = _saying_only(*sorted(self.witnesses))


def witnesses_of(surveys: Iterable[NumberSurvey], every: Iterable[Iterable[str]]) -> list[str]:
    """A few fields from which `DecimalStyle` decides as it would from all the distinct ones.

    `every` gives those of the surveyed columns, run by run. It is read only where both marks occur.
    """
    found: dict[str, str] = {}
    for survey in surveys:
        found = survey.witnesses | found
    if _POINT not in found or _COMMA not in found:
        return list(found.values())
    votes = _votes(every)
    return [*found.values(), *(found[mark] for mark, other in _OTHER.items() if votes[mark] > votes[other])]


def numbers_in(fields: Sequence[str], style: DecimalStyle, is_compared: bool) -> list[Value]:
    """A field that is no bare number stays as it is, and an empty one is None."""
    mark, plain = style.mark, _readable_with(style.mark)
    if lines := plain.lines(fields):
        if _OTHER[mark] in lines or mark == _COMMA:
            fields = lines[:-1].replace(_OTHER[mark], "").replace(mark, _POINT).split("\n")
        return list(map(float, fields)) if all(fields) else [float(x) if x else None for x in fields]
    known: dict[str, Value] = {"": None}
    for field in set(fields).difference(known):
        if plain.matches(field):
            known[field] = float(field.replace(_OTHER[mark], "").replace(mark, _POINT))
        elif is_compared:
            known[field] = _bare_number(quantities.parse(field), style, field)
        else:
            known[field] = (
                _bare_number(_parse_in_passing(field), style, field) if AMOUNT.fullmatch(field) else field
            )
    return list(map(known.__getitem__, fields))


def _bare_number(found: Parsed, style: DecimalStyle, field: str) -> Value:
    is_bare = isinstance(found, Quantity) and found.unit == BARE and not found.qualifier
    value = style.value(found) if isinstance(found, Quantity) and is_bare else None
    return field if value is None else value


def _says(found: Parsed) -> str | None:
    quantity = quantities.quantity_in(found)
    if quantity is None or quantity.unit is DURATION or quantity.with_point == quantity.with_comma:
        return None
    return _POINT if quantity.with_comma is None else _COMMA if quantity.with_point is None else _EITHER


def _votes(every: Iterable[Iterable[str]]) -> Counter[str]:
    """How many distinct fields need each mark. They wait packed, and are made distinct a share at a time."""
    shares: dict[tuple[str, int], bytearray] = defaultdict(bytearray)
    silent, point, comma = _saying_only(_EITHER), _saying_only(_POINT), _saying_only(_COMMA)
    for fields in every:
        for field in (x for x in set(fields) if not silent.matches(x)):
            said = _POINT if point.matches(field) else _COMMA if comma.matches(field) else None
            said = said or _says(_parse_in_passing(field))
            if said in (_POINT, _COMMA):
                shares[said, hash(field) % _SHARES] += field.encode(errors="surrogatepass") + b"\xff"
    votes = Counter[str]()
    for (said, _), packed in shares.items():
        votes[said] += len(set(bytes(packed[:-1]).split(b"\xff")))
    return votes
