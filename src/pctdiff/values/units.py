"""Says when two spellings are one unit, and which part of a header names one. Nothing is ever converted."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple


class Unit(NamedTuple):
    """A unit is a currency, a unit's name, or both, as in €/L."""

    currency: str = ""
    name: str = ""
    # As typed, with their spaces, to show a result the same way.
    before: str = ""
    after: str = ""

    def __str__(self) -> str:
        return self.currency + self.name


BARE = Unit()
DURATION = Unit(name="h:mm:ss")

_SYMBOL = "[$¢-¥֏৳฿₠-₿￥]"
_CODES = (
    "USD|EUR|GBP|CHF|JPY|CNY|RMB|CAD|AUD|NZD|INR|SEK|NOK|DKK|PLN|CZK|HUF|RON|BRL|MXN|ZAR|SGD|HKD|KRW|"
    "TRY|RUB|AED|SAR|ILS|THB|MYR|IDR|PHP|TWD"
)
CURRENCY = rf"(?:[A-Z]{{0,3}}{_SYMBOL}|(?:{_CODES}|kr\.?|S?Fr\.?|Rs\.?|zł|Kč)(?![^\W\d]))"
_SAME_CURRENCY = {"EUR": "€", "GBP": "£", "INR": "₹", "US$": "USD", "￥": "¥"}
_SAME_NAME = {"ea": "each", "pc": "pcs", "lbs": "lb", "percent": "%", "degc": "°c", "degf": "°f"}
# A capital M that means mega or molar. In MG/L and Mg/L it is only a program's capitals.
_MEGA = re.compile(
    r"\bM(?!g/(?i:l|kg))(?=(?:W|Wh|WH|Pa|PA|J|V|Hz|N|Ω|g|m|t|B|Bq|eV)\b)|^M(?=[Ll]?$)|(?<=\b[munp])M\b"
)
_LEDGER_SIDE = re.compile(r"(?:^|\W)(cr|dr)\.?$", re.IGNORECASE)

# Only a length is squared or cubed: W2 is a week, V2 a version and MW3 a well.
_PREFIXED = "[kMGcdmunp]?(?:g|L|l|m|mol|eq|Eq|Wh|W|Pa|J|Hz|V|Bq|Ci|B)|[kMcdmu]?m[23]|[kmun](?:s|S|M|A|N)"
_OTHERS = (
    "s|h|t|hrs?|hours?|min|minutes|sec|seconds|days?|lbs?|oz|ft[23]?|in|mi|gal|tons?|tonnes?|psi|m?bar|k?cal|"
    "pp[mbt]|NTU|FNU|(?i:cfu|mpn)|m?I?U|mcg|rpm|mph|km/h|°[CF]|%|‰|[MUN]G|[MKD][LG]"
)
_SCALE = rf"(?:in )?(?:{CURRENCY} ?)?(?:'?000'?s?|(?i:thousands|millions|billions))(?: ?{CURRENCY})?"
_MONEY = rf"(?:[kKmM] ?)?{CURRENCY}(?: ?(?:[kKmMbB]|MM|bn|mn))?"
_SIMPLE = rf"(?:{_MONEY}|{_PREFIXED}|{_OTHERS})"
_DIVISOR = r"(?:[ -][A-Z][A-Za-z0-9]{0,4})?(?: ?/ ?| per )(?:100 ?)?[^\W\d]+[23]?"  # as in mg N/L
_BASIS = r"[ -](?i:(?:dry|wet)(?: (?:wt\.?|weight))?|dw|ww|as \w+)"
_KNOWN = re.compile(rf"{_SCALE}|{_SIMPLE}(?:{_DIVISOR}){{0,2}}(?:{_BASIS})?")
_NO_UNIT = ("", "-", "--", "n/a", "na", "none")
_SURE_SHORT_UNITS = ("kg", "mg", "mL", "ml", "lb")
_BRACKETED = re.compile(r"[(\[]([^()\[\]]+)[)\]]")


def same_currency(typed: str) -> str:
    """Returns the one spelling of a currency that has several: € for EUR."""
    return _SAME_CURRENCY.get(typed, typed)


def stated(text: str) -> Unit:
    """Returns the unit in a cell or a header that holds nothing else."""
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    if text.lower() in _NO_UNIT:
        return BARE
    if re.fullmatch(_CODES, text.upper()):
        text = text.upper()
    currency = re.match(CURRENCY, text)
    if not currency:
        return Unit(name=text)
    return Unit(same_currency(currency[0]), text[currency.end() :].strip())


def is_known(text: str) -> bool:
    """Returns whether a text, with or without brackets, is one of the usual units, currencies or scales."""
    return bool(_KNOWN.fullmatch(_with_plain_micro(text.strip("()[] "))))


def in_header(text: str) -> Unit:
    """Returns the unit that a header names, or BARE.

    `Sample (ug/L)`, `Sample, ug/L` and `ug/L` name one. `Sales (2023)` and `Price (old)` do not.
    """
    for candidate in _possible_units(text):
        if is_known(candidate):
            return stated(candidate.strip("()[] "))
    return BARE


def _possible_units(header: str) -> list[str]:
    """Returns the parts of a header that may be its unit, the likeliest first."""
    candidates = []
    for bracketed in reversed(_BRACKETED.findall(header)):
        candidates += re.split("[,;]", bracketed)
    *other_words, last_word = re.split(r"[ ,_]", header)
    # The B of "Supplier B" is no unit.
    may_be_a_letter = len(last_word) <= 2 and last_word.isalpha() and last_word not in _SURE_SHORT_UNITS
    if not other_words or not may_be_a_letter:
        candidates.append(last_word)
    return candidates + [word for word in other_words if "/" in word]


def clash(a: Unit, b: Unit) -> bool:
    """Returns whether both say something, and not the same. A bare number takes its partner's unit."""
    if a.currency and b.currency and a.currency != b.currency:
        return True
    return bool(a.name and b.name) and _spelling(a.name) != _spelling(b.name)


def differ(a: Unit, b: Unit) -> bool:
    """Returns whether two units that are stated in full, in columns or headers, differ: $ is not $000."""
    if ledger_side(a) != ledger_side(b):
        return True
    if BARE in (a, b):
        return False
    return a.currency != b.currency or _spelling(a.name) != _spelling(b.name)


def shared_unit(a: Unit, b: Unit) -> Unit | None:
    """Returns the unit of two typed numbers, or None if they may not be compared."""
    if a == BARE:
        return b
    if b == BARE:
        return a
    if clash(a, b) or a.currency != b.currency:
        return None
    return a if a.name else b


def ledger_side(unit: Unit) -> str:
    """Returns Cr, Dr or nothing. Unlike a unit, a side is not taken over by a bare partner."""
    side = _LEDGER_SIDE.search(unit.name)
    return side[1].title() if side else ""


def _with_plain_micro(name: str) -> str:
    return unicodedata.normalize("NFKC", name).replace("μ", "u")


@lru_cache(maxsize=4096)
def _spelling(name: str) -> str:
    """Returns the form in which names are compared. Letter case is dropped, but for the M of mega."""
    plain = _with_plain_micro(name).replace(" per ", "/")
    plain = _MEGA.sub("\0", plain).casefold()
    plain = plain.replace(" ", "").replace("mcg", "ug").replace("^", "").rstrip(".")
    return _SAME_NAME.get(plain, plain)
