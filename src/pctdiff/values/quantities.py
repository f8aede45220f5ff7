"""Numbers as people type them. Text becomes a number here and nowhere else in batch mode or `calc`."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from math import isfinite
from typing import NamedTuple, TypeAlias, cast

from pctdiff.errors import Message, message
from pctdiff.values.qualifiers import AFTER_A_NUMBER, Meaning, meaning
from pctdiff.values.units import BARE, CURRENCY, DURATION, Unit, same_currency


class Quantity(NamedTuple):
    """A number as read with each decimal mark; None where its form rules that mark out."""

    with_point: float | None
    with_comma: float | None
    unit: Unit = BARE
    decimals: int = 0
    qualifier: str = ""


@dataclass(frozen=True)
class Nondetect:
    limit: Quantity | None


@dataclass(frozen=True)
class Unreadable:
    reason: str


Parsed: TypeAlias = Quantity | Nondetect | Unreadable | None  # None is a missing value

WORDS = Unreadable("not a number")
DATE = Unreadable("a date or a time, not a quantity")

_MISSING = {"", "-", "--", "n/a", "na", "n.a.", "n.a", "null", "none"}
_SAME_AS = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},  # full-width forms
    **dict.fromkeys(map(ord, "−‐‑‒–—"), ord("-")),
    **dict.fromkeys(map(ord, "’ʼ"), ord("'")),
    **dict.fromkeys(map(ord, "\u200b\u200e\u200f\ufeff"), None),
}
_FORM = re.compile(
    rf"""(?P<outer>[+-])?\ ?(?P<open>\()?\ ?(?P<before>{CURRENCY}\ ?)?(?P<inner>[+(-])?\ ?
    (?P<digits>[0-9]++(?:[.,' ][0-9]++)*+\.?|[.,][0-9]++)(?P<exponent>[eE][+-]?[0-9]{{1,4}})?
    (?P<after>.*)""",
    re.VERBOSE,
)
_CURRENCY_AFTER = re.compile(CURRENCY)
_USUAL = re.compile(r"-?(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]{1,99})\.(?:[0-9]{1,2}|[0-9]{4,99})")
_DIGITS_BY_KIND = str.maketrans("23456789", "1" * 8)  # all that matters to that pattern
_NUMBER = {
    mark: re.compile(
        rf"(?:[0-9]*|[1-9][0-9]{{0,2}}([{other}' ])(?:[0-9]{{3}}\1)*[0-9]{{3}}"
        rf"|[1-9][0-9]?([{other}])(?:[0-9]{{2}}\2)+[0-9]{{3}})(?:[{mark}][0-9]*)?"  # lakh and crore
    )
    for mark, other in (".,", ",.")
}
# Digits belong in a unit only as a power (m2, s-1), in a formula (NO3) or as a divisor (CFU/100 mL).
_UNIT = re.compile(
    r"(?=[^\W\d]|[°%‰/\"])(?![²³¹⁰-⁹¼-¾⅐-⅞])"
    r"(?:[^\W\d]|[°%‰/·*.()\" ⁻-](?![0-9])"
    r"|(?<=[^\W\d])(?:\^-?|-)?[1-4](?![0-9a-z])|(?:/|per\ )10*(?![0-9]))+"
)
_REMARK = re.compile(r"\b(?:or|and|to|not?|than|less|more|max|approx|est|about|see)\b|(?: \S+){4}", re.I)
_MULTIPLIER = re.compile(
    rf"(?:(?i:thousands?|millions?|billions?|trillions?|lakhs?|crores?|mio|mrd|tsd|bn|mn|mln)|k)\b"
    rf"|[kKM](?={CURRENCY})|[万亿億千]"
)
_CALENDAR = re.compile(
    r"[ -]?(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|am|a\.m|p\.m|(?-i:PM)|q[1-4])\b"
    r"|(?:nd|rd|th)$|[-/.]\d+[-/.]\d|:\d\d",
    re.IGNORECASE,
)
_NOT_DETECTED = (
    r"n[./]? ?d\.?|n\.n\.|b\.?d\.?l\.?|bql|blq|blo[dq]|bmdl|lod|loq|mdl|u|uj|non-? ?detect(?:ed)?"
    r"|(?:not|none) detected|undetected|below (?:the )?(?:detection|reporting|lod|loq|mdl|rl|dl)[a-z ]*"
)
_NONDETECT = re.compile(
    rf"(?:(?:{_NOT_DETECTED})(?![a-z0-9-]) ?\(? ?(?:<=?|≤)?|<=?|≤|less than) ?(?P<rest>.*?)\)?", re.IGNORECASE
)
_QUALIFIED = re.compile(rf"(?P<rest>.*?[0-9].*?)(?:(?<=[0-9])(?!B$)|\ )\(?(?P<codes>{AFTER_A_NUMBER})\)?")
_CODES_BEFORE_UNIT = re.compile(rf"(?<=[0-9]) ({AFTER_A_NUMBER}) ([mµμunp]?g/\w+|pp[mbt])$")
_ACCOUNTING_ZERO = re.compile(rf"(?P<before>{CURRENCY} ?)-|-(?P<after> ?{CURRENCY})")
_DURATION = re.compile(r"(-?)(?:(\d{1,5}):([0-5]\d):([0-5]\d(?:[.,]\d+)?)|()(\d{1,4}):([0-5]\d[.,]\d+))")
_SECONDS_A_DAY = 86_400
_LONGEST = 120


@lru_cache(maxsize=1 << 16)
def parse(text: str) -> Parsed:
    if _USUAL.fullmatch(text):
        return Quantity(float(text.replace(",", "")), None, BARE, len(text) - text.index(".") - 1)
    if len(text) - text.count(" ") > _LONGEST:
        return WORDS
    text = _tidy(text)
    if text.lower() in _MISSING:
        return None
    text = _CODES_BEFORE_UNIT.sub(r" \2 \1", text)
    if found := _NONDETECT.fullmatch(text):
        coded = _QUALIFIED.fullmatch(found["rest"])
        if coded and meaning(coded["codes"]) is Meaning.REJECTED:
            return Unreadable(Meaning.REJECTED.value)
        limit = _quantity(coded["rest"] if coded else found["rest"])
        if isinstance(limit, Quantity):
            return Nondetect(limit)
        if not found["rest"] or text[0] in "<≤" or "<" in text:
            return Nondetect(None)
    if found := _ACCOUNTING_ZERO.fullmatch(text):
        return _quantity(text.replace("-", "0"))
    if found := _DURATION.fullmatch(text):
        hours, minutes, seconds = (
            float(x.replace(",", ".") or 0) for x in found.groups()[1:] if x is not None
        )
        days = (hours * 3600 + minutes * 60 + seconds) / _SECONDS_A_DAY * (-1 if found[1] else 1)
        return Quantity(days, days, DURATION)
    if text[0] in ">≥":
        return Unreadable(Meaning.OVER_RANGE.value)
    found = _QUALIFIED.fullmatch(text)
    quantity = _quantity(found["rest"]) if found else None
    if found and isinstance(quantity, Quantity) and not quantity.unit.currency:  # $5 B is five billion
        return qualified(quantity._replace(qualifier=found["codes"]), found["codes"])
    return _quantity(text)


def are_usual(cells: Sequence[object]) -> list[bool]:
    """Which are text such as 1,234.50: a bare number that only the decimal point explains."""
    with suppress(TypeError):  # unless all are text
        forms = "\0".join(cast(Sequence[str], cells)).translate(_DIGITS_BY_KIND).split("\0")
        if len(forms) == len(cells):
            known = {form: bool(_USUAL.fullmatch(form)) for form in set(forms)}
            return list(map(known.__getitem__, forms))
    return [type(cell) is str and bool(_USUAL.fullmatch(cell)) for cell in cells]


class DecimalStyle:
    """Which decimal mark some texts use: as given, or as most of those that can tell say."""

    def __init__(
        self, texts: Iterable[str], given: str | None = None, default: str = ".", settled: str | None = None
    ) -> None:
        """A `given` mark binds every number; one `settled` earlier binds those that could go either way."""
        self._given = given
        given = given or settled
        self.units: set[Unit] = set()  # gathered on the way
        self._ambiguous: str | None = None
        points = commas = 0
        for text in texts:
            found = parse(text)
            if (quantity := found if type(found) is Quantity else quantity_in(found)) is None:
                continue
            with_point, with_comma, unit, *_ = quantity
            if unit is not BARE:
                self.units.add(unit)
            if unit is DURATION:
                continue
            if with_comma is None:
                points += 1
            elif with_point is None:
                commas += 1
            elif with_point != with_comma and self._ambiguous is None:
                self._ambiguous = text
        self._mixed = bool(points and commas and not given)
        self.is_decided = bool(given) or bool(points) != bool(commas)
        self.mark = given or ("." if points > commas else "," if commas > points else default)

    def value(self, quantity: Quantity) -> float | None:
        """None where the number contradicts a mark that the user gave."""
        own, other = quantity[:2] if self.mark == "." else quantity[1::-1]
        return own if own is not None or self._given else other

    @property
    def assumption(self) -> Message | None:
        """What the user should be told, if anything had to be assumed."""
        said = "Both . and , serve as the decimal mark; each number was read by its form. " * self._mixed
        quantity = quantity_in(parse(self._ambiguous or ""))
        if quantity and not self.is_decided:
            value = self.value(quantity)
            said += f'"{self._ambiguous}" could have either decimal mark; it was read as {value:.15g}. '
        way_out = f"If that is wrong, add --decimal '{',' if self.mark == '.' else '.'}'."
        return message("decimal-mark", said.strip(), way_out) if said else None


def quantity_in(parsed: Parsed) -> Quantity | None:
    return parsed if isinstance(parsed, Quantity) else parsed.limit if isinstance(parsed, Nondetect) else None


def qualified(quantity: Quantity | None, codes: str) -> Parsed:
    """A result, or a missing one, as its lab qualifiers leave it."""
    found = meaning(codes)
    if found is Meaning.NONDETECT:
        return Nondetect(quantity)
    return quantity if found is Meaning.USABLE else Unreadable(found.value)


def _tidy(text: str) -> str:
    if not text.isascii():
        text = re.sub(r"\d", lambda digit: str(int(digit[0])), text.translate(_SAME_AS))
    return " ".join(text.split())


def _quantity(text: str) -> Quantity | Unreadable:
    form = _FORM.fullmatch(text.removeprefix("'"))
    if not form:
        return WORDS
    digits, after = form["digits"], form["after"]
    signs = [sign for sign in form.group("outer", "open", "inner") if sign]
    if "(" in signs:
        if ")" not in after:
            return WORDS
        after = "".join(after.rpartition(")")[::2] if after.endswith(")") else after.partition(")")[::2])
    if (digits[-1] + after).startswith(".-") or after.startswith(",-"):
        after = after.removeprefix(",")[1:]  # 12.- is a whole amount, not a negative one
    elif after.rstrip().endswith("-") or after.startswith("- "):
        signs.append("-")
        after = after[1:] if after.startswith("- ") else after.rstrip("- ") if after.count("-") == 1 else "?"
    if _CALENDAR.match(after) or re.fullmatch(r"\d\d?\.\d\d?\.\d{4}", digits):
        return DATE
    unit = _unit(form["before"] or "", after.rstrip())
    if isinstance(unit, Unreadable):
        return unit
    power = int((form["exponent"] or "e0")[1:]) - 2 * (unit.name == "%")
    sign = "-" if signs and signs != ["+"] else ""
    values = [_number(sign, digits, mark, power) for mark in ".,"]
    if len(signs) > 1 or values == [None, None]:
        return Unreadable("not a number in any usual form")
    decimals = re.search(r"[.,]([0-9]{1,2}|[0-9]{4,})$", digits)
    return Quantity(values[0], values[1], unit, len(decimals[1]) if decimals else 0)


def _number(sign: str, digits: str, mark: str, power: int) -> float | None:
    if not _NUMBER[mark].fullmatch(digits):
        return None
    whole, _, fraction = digits.partition(mark)
    value = float(f"{sign}{re.sub('[^0-9]', '', whole)}.{fraction}0e{power}")
    return value + 0.0 if isfinite(value) else None


@lru_cache(maxsize=1024)
def _unit(before: str, after: str) -> Unit | Unreadable:
    currency, name = before.strip(), after.strip()
    if not currency and (found := _CURRENCY_AFTER.match(name)):
        currency, name = found[0], name[found.end() :].strip()
    # A letter that is a unit after a space (300 K, 0.5 M) multiplies when it is attached or follows money.
    letter = re.match(r"(?i:[kmbt]|mm)\b", name) if currency else re.match(r"(?:[KMB]|MM)\b", after)
    if letter or _MULTIPLIER.match(name):
        return Unreadable("a multiplier is not a unit; type the whole number")
    if name and (not _UNIT.fullmatch(name) or _REMARK.search(name)):
        many = any(character.isdigit() for character in name)
        return Unreadable(
            "a range, a fraction or more than one number" if many else "a number with other text"
        )
    if not currency and not name:
        return BARE
    name = unicodedata.normalize("NFKC", name)
    return Unit(same_currency(currency), name, before, after)
