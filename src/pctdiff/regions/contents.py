"""Tells what a column is by what it holds. Its header only breaks a tie.

Holds only                                     Is
<  >  ND  UJ  among lab codes, or U beside J   QUALIFIERS
Not Detected, Below Reporting Limit            QUALIFIERS
U  R  B  and other lab codes                   CODES, which are qualifiers if they are sparse beside a value
Some of those among other codes, sparsely      ODD_CODES, which count only beside a value, and are in doubt
mg/L  kg  EUR                                  UNITS
Dr  Cr  Debit  Credit                          SIDES
Grades, compass points, F and U, sample types  OTHER
"""

import re
from collections import Counter
from collections.abc import Callable, Collection
from enum import Enum
from typing import NamedTuple

from pctdiff.regions import headers
from pctdiff.values import qualifiers
from pctdiff.values.qualifiers import Meaning
from pctdiff.values.quantities import parse, quantity_in
from pctdiff.values.sides import side_of
from pctdiff.xlsx.model import UNCACHED, Value


class Kind(Enum):
    EMPTY = "nothing"
    NUMBERS = "numbers"
    UNITS = "units"
    SIDES = "debit and credit"
    QUALIFIERS = "qualifiers"
    CODES = "lab codes"
    ODD_CODES = "codes"
    OTHER = "other text"


_HEADER_WORDS = {
    Kind.UNITS: re.compile(r"units?|uom|currency|ccy"),
    Kind.QUALIFIERS: re.compile(r"qual(?:ifier)?s?|flags?|q|(?:non)?detect(?:ed)?"),
}
_QUARTER = re.compile(r"\bQ[1-4]\b|[1-4]Q", re.IGNORECASE)
_SMALL_WORDS = {"of", "non"}
_NOTHING = (None, "", "-", "--", UNCACHED)
_NOT_DETECTED = {"ND", "N.D."}
_FAVOURABLE_OR_NOT = {"F", "U"}  # an accountant's flags
_SHORT_CODES = re.compile(r"(?:[A-Z][A-Z0-9]{0,2}[*+-]?|[*+^=<>≤≥]{1,2})(?:[ ,;]+[A-Z0-9*+-]{1,3})*")
# Sizes, grades and analytes are spelt as some units are: L, Mg, pH.
_MAY_BE_A_NAME = re.compile(r"[A-Za-z]|[A-Z][a-z]|(?i:ph)")
_MOSTLY = 0.8  # the rest may be footnotes, or a total's label
_FEWEST_RESULTS = 3


class Contents(NamedTuple):
    kind: Kind
    is_headed_so: bool = False  # its header names that kind too
    is_sparse: bool = False
    has_only_signs: bool = False  # such as < and >, which stand before their number
    is_open: bool = False  # more rows may show it to be of another kind
    is_empty: bool = False
    changes_results: bool = False  # it has a qualifier under which a number does not stand


def words_of(header: str) -> tuple[str, ...]:
    """Returns a header's words and numbers in lower case: ResultUnit_2 has "result", "unit" and "2"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)
    return tuple(re.findall(r"[^\W\d_]+|\d+", spaced.casefold()))


def kind_in_header(header: str) -> Kind | None:
    """Returns UNITS or QUALIFIERS if a word of the header says so. The Q of a quarter does not."""
    if _QUARTER.search(header):
        return None
    for kind, pattern in _HEADER_WORDS.items():
        if any(pattern.fullmatch(word) for word in words_of(header)):
            return kind
    return None


def other_words(header: str) -> list[str]:
    """Returns the words of a header that do not name a kind, and so may say whose the column is."""
    patterns = _HEADER_WORDS.values()
    return [word for word in words_of(header) if not any(pattern.fullmatch(word) for pattern in patterns)]


def holds_numbers(cells: Counter[Value]) -> bool:
    """Returns whether most cells are results. A bare ND counts as one only among numbers."""
    filled = _filled(cells, "")
    numbers = sum(count for cell, count in filled.items() if _is_number(cell))
    not_detected = sum(count for cell, count in filled.items() if str(cell).upper() in _NOT_DETECTED)
    return numbers > 0 and 2 * (numbers + not_detected) > filled.total()


def _is_number(cell: Value) -> bool:
    return isinstance(cell, float) or (isinstance(cell, str) and quantity_in(parse(cell)) is not None)


def contents_of(cells: Counter[Value], header: str, known_words: Collection[str] = ()) -> Contents:
    """Returns what a column is. `cells` are those of its data rows, empty ones too.

    `known_words` are those of the headers of the table's numbers. A header with no other, such as "Dup Unit",
    is believed whatever text stands under it. "Business Unit" is not.
    """
    filled = _filled(cells, header)
    named = kind_in_header(header)
    foreign = [word for word in other_words(header) if len(word) > 1 and word not in _SMALL_WORDS]
    is_believed = all(word in known_words for word in foreign)
    if not filled:
        ends_in_kind = named and kind_in_header(words_of(header)[-1])
        if named and (is_believed or ends_in_kind):
            return Contents(named, True, is_sparse=True, is_open=named is Kind.QUALIFIERS, is_empty=True)
        return Contents(Kind.EMPTY, is_open=True, is_empty=True)
    if holds_numbers(filled):
        return Contents(Kind.NUMBERS)

    texts = Counter[str]()
    for cell, count in filled.items():
        texts[headers.label(cell)] += count
    is_sparse = filled.total() < cells.total()
    kind = _kind_of_texts(texts, header, is_sparse=is_sparse)
    if (
        named is Kind.QUALIFIERS
        and _may_be_qualifiers(texts, kind, header, is_believed or is_sparse, is_believed)
    ) or (
        named is Kind.UNITS
        and kind is not Kind.SIDES
        and (is_believed or any(map(qualifiers.is_unit, texts)))
    ):
        kind = named
    if kind not in (Kind.QUALIFIERS, Kind.CODES, Kind.ODD_CODES):
        are_codes = is_sparse and all(_SHORT_CODES.fullmatch(text) for text in texts)
        return Contents(kind, named is kind, is_sparse, is_open=kind is Kind.OTHER and are_codes)
    changes_results = any(qualifiers.meaning(text, header) is not Meaning.USABLE for text in texts)
    has_only_signs = all(map(qualifiers.is_sign, texts))
    return Contents(
        kind, named is kind, is_sparse, has_only_signs, is_open=True, changes_results=changes_results
    )


def _filled(cells: Counter[Value], header: str) -> Counter[Value]:
    """Returns the cells that hold something, and are not the header once more."""
    filled = Counter[Value]()
    for cell, count in cells.items():
        text = cell.strip() if isinstance(cell, str) else cell
        if text not in _NOTHING and text != header:
            filled[cell] = count
    return filled


def _mostly(texts: Counter[str], test: Callable[[str], object]) -> bool:
    """Returns whether the texts pass a test, but for a few, or for one that is a sentence."""
    others = [text for text in texts if not test(text)]
    is_one_footnote = len(others) == 1 < len(texts) and texts[others[0]] == 1 and others[0].count(" ") > 1
    return is_one_footnote or sum(texts[text] for text in others) <= (1 - _MOSTLY) * texts.total()


def _kind_of_texts(texts: Counter[str], header: str, *, is_sparse: bool) -> Kind:
    if _are_sides(texts, header):
        return Kind.SIDES
    if _mostly(texts, qualifiers.is_detection_phrase) and not set(map(str.upper, texts)) <= _NOT_DETECTED:
        return Kind.QUALIFIERS
    codes = Counter({text.upper(): count for text, count in texts.items()})
    if _mostly(codes, _SHORT_CODES.fullmatch):
        kind = _kind_of_codes(
            {code for code in codes if _SHORT_CODES.fullmatch(code)}, is_sparse, codes.total()
        )
        if kind is not Kind.OTHER:
            return kind
    known = [text for text in texts if qualifiers.is_unit(text)]
    is_mostly_known = 2 * len(known) >= len(texts) or 2 * sum(texts[text] for text in known) > texts.total()
    if is_mostly_known and not all(_MAY_BE_A_NAME.fullmatch(text) for text in known):
        return Kind.UNITS
    return Kind.OTHER


def _are_sides(texts: Counter[str], header: str) -> bool:
    """Returns whether all are debit or credit. The letters D and C must both be there, or in the header."""
    if not _mostly(texts, side_of) or any(len(text) == 1 and not side_of(text) for text in texts):
        return False
    is_spelt_out = any(len(text) > 1 and side_of(text) for text in texts)
    has_both = len({side_of(text) for text in (*texts, *words_of(header))} - {""}) == 2
    return is_spelt_out or has_both


def _kind_of_codes(codes: set[str], is_sparse: bool, count: int) -> Kind:
    if codes == _FAVOURABLE_OR_NOT:
        return Kind.OTHER
    if codes == {"ND"}:  # it may be an analyte that was never found
        return Kind.ODD_CODES if is_sparse or count < _FEWEST_RESULTS else Kind.OTHER
    lab_codes = {code for code in codes if qualifiers.is_codes(code) or qualifiers.is_sign(code)}
    first_letters = {code[0] for code in lab_codes}
    if any(code[0] in "<>≤≥" for code in codes) or first_letters >= {"U", "J"}:
        return Kind.QUALIFIERS
    is_unmistakable = any(map(qualifiers.is_unmistakable, lab_codes))
    if lab_codes == codes:
        return Kind.QUALIFIERS if is_unmistakable else Kind.CODES
    if not (is_sparse and lab_codes):
        return Kind.OTHER
    return Kind.CODES if is_unmistakable or "J" in first_letters else Kind.ODD_CODES


def _may_be_qualifiers(
    texts: Counter[str], kind: Kind, header: str, is_likely: bool, is_believed: bool
) -> bool:
    """Returns whether a column that is headed as qualifiers or flags could hold a lab's."""
    if set(texts) == _FAVOURABLE_OR_NOT:
        return False
    if is_believed or kind in (Kind.QUALIFIERS, Kind.CODES, Kind.ODD_CODES):
        return True
    # Many things have flags, but only results are qualified or detected.
    is_explicit = any(word.startswith(("qual", "detect", "nondetect")) for word in words_of(header))
    return is_explicit or (is_likely and _mostly(texts, _SHORT_CODES.fullmatch))
