"""Reads numbers as people type them: with signs, separators, units and lab qualifiers."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from math import copysign, isfinite
from typing import NamedTuple, TypeAlias, cast

from pctdiff.values.dates import MONTH_NAME, SECONDS_A_DAY
from pctdiff.values.qualifiers import AFTER_A_NUMBER, Meaning, meaning
from pctdiff.values.units import BARE, CURRENCY, DURATION, Unit, differ, same_currency


class Quantity(NamedTuple):
    """A quantity has a number for each decimal mark, or None where its form rules that mark out."""

    with_point: float | None
    with_comma: float | None
    unit: Unit = BARE
    decimals: int = 0
    qualifier: str = ""


@dataclass(frozen=True)
class Nondetect:
    """A non-detect is a result below detection, with the limit if the text gives one."""

    limit: Quantity | None


@dataclass(frozen=True)
class Unreadable:
    """This text must not be taken for a number."""

    reason: str


Parsed: TypeAlias = Quantity | Nondetect | Unreadable | None  # None is a missing value

WORDS = Unreadable("not a number")
DATE = Unreadable("a date or a time, not a quantity")

_MISSING = {"", "-", "--", "n/a", "na", "n.a.", "n.a", "null", "none"}
# A supplier's words for a line that it does not offer. "POA" and "Included" say otherwise.
_NO_BID = (
    r"(?i)(?:(?:no|not|non|did ?not|didn't|cannot|can't|won't|will not|unable to|declined? to)[ -]?"
    r"(?:bid|quot|offer|tender|pric|suppl|stock|carr|avail|respon|submi)[a-z]*"
    r"(?: (?:received|submitted|given))?"
    r"|declined?|withdrawn|regret(?:s|ted)?|unavailable|out of stock|discontinued|n/?b|n/q|dnb)\.?"
)
_SAME_AS = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},  # full-width forms
    **dict.fromkeys(map(ord, "−‐‑‒–—"), ord("-")),
    **dict.fromkeys(map(ord, "’ʼ"), ord("'")),
    **dict.fromkeys(map(ord, "\u200b\u200e\u200f\ufeff"), None),
}
_FORM = rf"""(?x)(?P<outer>[+-])?\ ?(?P<open>\()?\ ?(?P<before>{CURRENCY}\ ?)?(?P<inner>[+(-])?\ ?
    (?P<digits>[0-9]++(?:[.,' ][0-9]++)*+\.?|[.,][0-9]++)(?P<exponent>[eE][+-]?[0-9]{{1,4}})?
    (?P<after>.*)"""
_CURRENCY_AFTER = CURRENCY
# The commonest text: a bare number that only the decimal point explains.
_USUAL = r"-?(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]{1,99})\.(?:[0-9]{1,2}|[0-9]{4,99})"
_DIGITS_BY_KIND = str.maketrans("23456789", "1" * 8)  # they leave a text's form as it is
# A text's first number, where nothing after it can be more of that number.
_AROUND_A_NUMBER = re.compile(r"([^0-9]*+)(?<![.,])([0-9]++(?:[.,][0-9]++)*+)([^0-9]*| [^\W\d].*)")
# For each decimal mark, the ways to group the digits before it.
_NUMBER = {
    mark: (
        rf"(?:[0-9]*|[1-9][0-9]{{0,2}}([{other}' ])(?:[0-9]{{3}}\1)*[0-9]{{3}}"
        rf"|[1-9][0-9]?([{other}])(?:[0-9]{{2}}\2)+[0-9]{{3}})(?:[{mark}][0-9]*)?"  # lakh and crore
    )
    for mark, other in (".,", ",.")
}
# Digits belong in a unit only as a power (m2, s-1), in a formula (NO3) or as a divisor (CFU/100 mL).
_UNIT = (
    r"(?=[^\W\d]|[°%‰/\"])(?![²³¹⁰-⁹¼-¾⅐-⅞])"
    r"(?:[^\W\d]|[°%‰/·*.()\" ⁻-](?![0-9])"
    r"|(?<=[^\W\d])(?:\^-?|-)?[1-4](?![0-9a-z])|(?:/|per\ )10*(?![0-9]))+"
)
_REMARK = r"(?i)\b(?:or|and|to|not?|than|less|more|max|approx|est|about|see)\b|(?: \S+){4}"
_MULTIPLIER = (
    rf"(?:(?i:thousands?|millions?|billions?|trillions?|lakhs?|crores?|mio|mrd|tsd|bn|mn|mln)|k)\b"
    rf"|[kKM](?={CURRENCY})|[万亿億千]"
)
_CALENDAR = (
    rf"(?i)[ -]?(?:{MONTH_NAME}|am|a\.m|p\.m|(?-i:PM)|q[1-4])\b"
    r"|(?:nd|rd|th)$|[-/.]\d+[-/.]\d|:\d\d"
)
_NOT_DETECTED = (
    r"n[./]? ?d\.?|n\.n\.|b\.?d\.?l\.?|bql|blq|blo[dq]|bmdl|lod|loq|mdl|u|uj|non-? ?detect(?:ed)?"
    r"|(?:not|none) detected|undetected|below (?:the )?(?:detection|reporting|lod|loq|mdl|rl|dl)[a-z ]*"
)
_NONDETECT = rf"(?i)(?:(?:{_NOT_DETECTED})(?![a-z0-9-]) ?\(? ?(?:<=?|≤)?|<=?|≤|less than) ?(?P<rest>.*?)\)?"
# More letters of labs, such as H for a holding time that was passed. After a unit, P and I are elements.
# A, C, F, G, K, L, M, N, S, T, V, W and Y are codes of some labs too, but far more often units.
_LAB_LETTER = r"(?:H[1-9JT]?|Q[1-9J]?|[XZ]|(?<=[0-9] )[IP])[*+-]?"
_CODES = rf"(?:{AFTER_A_NUMBER}|{_LAB_LETTER}(?:[ ,;]+{_LAB_LETTER})*(?:[ ,;]+{AFTER_A_NUMBER})?)"
_QUALIFIED = rf"(?P<rest>.*?[0-9].*?)(?:(?<=[0-9])(?!B$)|\ )\(?(?P<codes>{_CODES})\)?"
_CODES_BEFORE_UNIT = rf"(?<=[0-9]) (?![IP] )({_CODES}) ([mµμunp]?g/\w+|pp[mbt])$"
_ACCOUNTING_ZERO = rf"(?P<before>{CURRENCY} ?)-|-(?P<after> ?{CURRENCY})"
_HOURS = r"(?P<sign>-?)(?P<hours>\d{1,5}):(?P<minutes>[0-5]\d):(?P<seconds>[0-5]\d(?:[.,]\d+)?)"
_MINUTES = r"(?P<sign>-?)(?P<minutes>\d{1,4}):(?P<seconds>[0-5]\d[.,]\d+)"
_DOTTED_DATE = r"\d\d?\.\d\d?\.\d{4}"
_DECIMALS = r"[.,]([0-9]{1,2}|[0-9]{4,})$"  # three digits may be a group of thousands
_LONGEST = 120


@lru_cache(maxsize=1 << 16)
def parse(text: str) -> Parsed:
    """Returns what a text says, whichever the decimal mark is."""
    if re.fullmatch(_USUAL, text):
        decimals = len(text) - text.index(".") - 1
        return Quantity(float(text.replace(",", "")), None, BARE, decimals)
    if len(text) - text.count(" ") > _LONGEST:
        return WORDS
    text = _tidy(text)
    return _like_its_form(text) or _read(text)


def _like_its_form(text: str) -> Quantity | None:
    """Reads $1,234.50 as $1,111.10 was read, or returns None. That halves a run on a column of such texts."""
    parts = _AROUND_A_NUMBER.fullmatch(text)
    if not parts:
        return None
    before, digits, after = parts.groups()
    form = _read(before + digits.translate(_DIGITS_BY_KIND) + after)
    if not isinstance(form, Quantity):
        return None
    power = "e-2" if form.unit.name == "%" else ""
    with_point, with_comma = form.with_point, form.with_comma
    if with_point:
        with_point = copysign(float(digits.replace(",", "") + power), with_point)
    if with_comma:
        with_comma = copysign(float(digits.replace(".", "").replace(",", ".") + power), with_comma)
    return Quantity(with_point, with_comma, form.unit, form.decimals, form.qualifier)


@lru_cache(maxsize=4096)
def _read(text: str) -> Parsed:
    """Returns what a tidy text says."""
    if text.lower() in _MISSING or re.fullmatch(_NO_BID, text):
        return None
    text = re.sub(_CODES_BEFORE_UNIT, r" \2 \1", text)
    if re.fullmatch(_ACCOUNTING_ZERO, text):
        return _quantity(text.replace("-", "0"))
    if text[0] in ">≥":
        return Unreadable(Meaning.OVER_RANGE.value)
    return _nondetect(text) or _duration(text) or _result(text)


def depends_on_case(text: str) -> bool:
    """Returns whether a text says something else in another letter case, as 5 mW and 9 R do."""
    return _depends_on_case(text.translate(_DIGITS_BY_KIND))


@lru_cache(maxsize=4096)  # a column has few forms, so this saves it a tenth
def _depends_on_case(text: str) -> bool:
    own = parse(text)
    return not all(_say_the_same(own, parse(other)) for other in (text.lower(), text.upper()))


def _say_the_same(a: Parsed, b: Parsed) -> bool:
    """Returns whether two spellings of one text were read alike. They have the same digits."""
    first, second = quantity_in(a), quantity_in(b)
    if not (first and second):
        return a == b
    has_same_codes = first.qualifier.upper() == second.qualifier.upper()
    return type(a) is type(b) and has_same_codes and not differ(first.unit, second.unit)


def are_usual(cells: Sequence[object]) -> list[bool]:
    """Returns for each cell whether it is text such as 1,234.50, which only the decimal point explains."""
    try:
        joined = "\0".join(cast(Sequence[str], cells))
    except TypeError:  # not all are text
        joined = None
    if joined is not None:
        # With their digits made alike, a column's texts have few forms, and each is matched once.
        forms = joined.translate(_DIGITS_BY_KIND).split("\0")
        if len(forms) == len(cells):
            is_usual = {form: bool(re.fullmatch(_USUAL, form)) for form in set(forms)}
            return [is_usual[form] for form in forms]
    return [type(cell) is str and bool(re.fullmatch(_USUAL, cell)) for cell in cells]


def as_typed(text: str, number: float) -> Decimal:
    """Returns the number that a text was read as, with every digit that was typed: 1800.10, not 1800.1.

    A duration comes back in seconds.
    """
    text = _tidy(text)
    clock = _clock(text)
    if clock:
        fraction = re.split("[.,]", clock["seconds"] + ".")[1]
        return Decimal(f"{number * SECONDS_A_DAY:.{len(fraction)}f}")
    form = re.fullmatch(_FORM, text.removeprefix("'"))
    if form:
        sign = "-" if number < 0 else ""
        quantity = quantity_in(parse(text))
        power = _power(form, quantity.unit if quantity else BARE)
        for mark in ".,":
            spelt = _plain_spelling(sign, form["digits"], mark, power)
            is_too_small = spelt and Decimal(spelt) and not number  # for a float, and so read as 0
            if spelt and float(spelt) == number and not is_too_small:
                return Decimal(spelt)
    return Decimal(f"{number:.15g}")


def quantity_in(parsed: Parsed) -> Quantity | None:
    """Returns the quantity itself, or a non-detect's limit."""
    if isinstance(parsed, Quantity):
        return parsed
    if isinstance(parsed, Nondetect):
        return parsed.limit
    return None


def qualified(quantity: Quantity | None, codes: str) -> Parsed:
    """Returns a result, or a missing one, as its lab qualifiers leave it."""
    verdict = meaning(codes)
    if verdict is Meaning.USABLE:
        return quantity
    if verdict is Meaning.NONDETECT:
        return Nondetect(quantity)
    return Unreadable(verdict.value)


def _tidy(text: str) -> str:
    """Returns the text with ASCII digits and signs, and single spaces."""
    if not text.isascii():
        text = re.sub(r"\d", lambda digit: str(int(digit[0])), text.translate(_SAME_AS))
    return " ".join(text.split())


def _nondetect(text: str) -> Nondetect | Unreadable | None:
    """Reads a text such as <0.5 or ND (0.5), and returns None for any other."""
    form = re.fullmatch(_NONDETECT, text)
    if not form:
        return None
    coded = re.fullmatch(_QUALIFIED, form["rest"])
    if coded and meaning(coded["codes"]) is Meaning.REJECTED:
        return Unreadable(Meaning.REJECTED.value)
    limit = _quantity(coded["rest"] if coded else form["rest"])
    if isinstance(limit, Quantity):
        return Nondetect(limit)
    if not form["rest"] or text.startswith("≤") or "<" in text:
        return Nondetect(None)
    return None


def _clock(text: str) -> re.Match[str] | None:
    return re.fullmatch(_HOURS, text) or re.fullmatch(_MINUTES, text)


def _duration(text: str) -> Quantity | None:
    """Reads a text such as 1:02:30 or 2:30.5 in days, as a spreadsheet counts time."""
    clock = _clock(text)
    if not clock:
        return None
    hours = float(clock.groupdict().get("hours", 0))
    seconds = hours * 3600 + float(clock["minutes"]) * 60 + float(clock["seconds"].replace(",", "."))
    days = -seconds / SECONDS_A_DAY if clock["sign"] else seconds / SECONDS_A_DAY
    return Quantity(days, days, DURATION)


def _result(text: str) -> Parsed:
    """Reads a quantity that may have lab qualifiers after it."""
    coded = re.fullmatch(_QUALIFIED, text)
    if coded:
        quantity = _quantity(coded["rest"])
        if isinstance(quantity, Quantity) and not quantity.unit.currency:  # $5 B is five billion
            return qualified(quantity._replace(qualifier=coded["codes"]), coded["codes"])
    return _quantity(text)


def _quantity(text: str) -> Quantity | Unreadable:
    """Reads a number with its sign and its unit."""
    form = re.fullmatch(_FORM, text.removeprefix("'"))
    if not form:
        return WORDS
    digits = form["digits"]
    after = form["after"]
    signs = [sign for sign in form.group("outer", "open", "inner") if sign]
    if "(" in signs:
        if ")" not in after:
            return WORDS
        after = after.removesuffix(")") if after.endswith(")") else after.replace(")", "", 1)
    after, has_trailing_minus = _without_trailing_dash(digits, after)
    if has_trailing_minus:
        signs.append("-")

    if re.match(_CALENDAR, after) or re.fullmatch(_DOTTED_DATE, digits):
        return DATE
    unit = _unit(form["before"] or "", after.rstrip())
    if isinstance(unit, Unreadable):
        return unit

    sign = "" if signs in ([], ["+"]) else "-"
    power = _power(form, unit)
    with_point = _number(sign, digits, ".", power)
    with_comma = _number(sign, digits, ",", power)
    if len(signs) > 1 or (with_point is None and with_comma is None):
        return Unreadable("not a number in any usual form")
    decimals = re.search(_DECIMALS, digits)
    return Quantity(with_point, with_comma, unit, len(decimals[1]) if decimals else 0)


def _without_trailing_dash(digits: str, after: str) -> tuple[str, bool]:
    """Returns what follows the digits without a dash, and whether that dash was a minus sign."""
    # 12.- and 12,- are whole amounts, not negative ones.
    if digits.endswith(".") and after.startswith("-"):
        return after[1:], False
    if after.startswith(",-"):
        return after[2:], False
    if after.startswith("- "):
        return after[1:], True
    if not after.rstrip().endswith("-"):
        return after, False
    if after.count("-") > 1:
        return "?", True  # which is no unit, so that the text is refused
    return after.rstrip("- "), True


def _power(form: re.Match[str], unit: Unit) -> int:
    """Returns the power of ten that an exponent and a percent sign give."""
    exponent = int(form["exponent"][1:]) if form["exponent"] else 0
    return exponent - 2 if unit.name == "%" else exponent


def _plain_spelling(sign: str, digits: str, mark: str, power: int) -> str | None:
    """Returns the number as Python spells it, or None if its separators rule that decimal mark out."""
    if not re.fullmatch(_NUMBER[mark], digits):
        return None
    whole, _, fraction = digits.partition(mark)
    return f"{sign}{re.sub('[^0-9]', '', whole)}.{fraction}e{power}"


def _number(sign: str, digits: str, mark: str, power: int) -> float | None:
    spelt = _plain_spelling(sign, digits, mark, power)
    if spelt is None:
        return None
    value = float(spelt) + 0.0  # which turns -0 into 0
    return value if isfinite(value) else None


def _unit(before: str, after: str) -> Unit | Unreadable:
    """Reads what stands before and after a number as a currency and a unit."""
    currency = before.strip()
    name = after.strip()
    trailing_currency = None if currency else re.match(_CURRENCY_AFTER, name)
    if trailing_currency:
        currency = trailing_currency[0]
        name = name[trailing_currency.end() :].strip()
    # A letter that is a unit after a space (300 K, 0.5 M) multiplies when it is attached or follows money.
    letter = re.match(r"(?i:[kmbt]|mm)\b", name) if currency else re.match(r"(?:[KMB]|MM)\b", after)
    if letter or re.match(_MULTIPLIER, name):
        return Unreadable("a multiplier is not a unit; type the whole number")
    if name and (not re.fullmatch(_UNIT, name) or re.search(_REMARK, name)):
        if any(character.isdigit() for character in name):
            return Unreadable("a range, a fraction or more than one number")
        return Unreadable("a number with other text")
    if not currency and not name:
        return BARE
    return Unit(same_currency(currency), unicodedata.normalize("NFKC", name), before, after)
