"""The first release stored no settings. Its headers and formulas show most of them."""

import re
from collections.abc import Sequence
from typing import Any

from pctdiff.errors import refusal
from pctdiff.output.columns.titles import rule_in
from pctdiff.output.ownership.fingerprints import crc, fingerprint
from pctdiff.output.ownership.markers import Marker
from pctdiff.regions import headers
from pctdiff.regions.top_rows import TopRows
from pctdiff.rules.limit_table import LIMITS
from pctdiff.rules.measures import CHECK, MEASURES
from pctdiff.xlsx import formats
from pctdiff.xlsx.model import Book, Sheet
from pctdiff.xlsx.references import letters

_RULE = re.compile(
    r"abs diff ≤ (?P<alone>.+)|\|?pct (?P<limit_on>diff|change|error)\|? ≤ (?P<limit>.+?)"
    r"(?:; under (?P<level>.+), abs diff ≤ (?P<under>.+)"
    r"| or abs diff ≤ (?P<either>.+)| or both under (?P<both>.+))?"
)
_OPTION_OF = {
    "alone": "abs_limit",
    "under": "abs_limit",
    "either": "abs_limit",
    "level": "below",
    "both": "below",
}
_UNDEFINED = re.compile(r"""=0,"((?:[^"]|"")*)",|^PCT[A-Z]+\(.*,"((?:[^"]|"")*)"\)$""")


def recovered(book: Book, sheet: Sheet, group: Sequence[Marker]) -> dict[str, Any]:
    """The options of one comparison, from the markers of its columns."""
    rows = TopRows.of(sheet).rows
    options: dict[str, Any] = {
        x: f"{letters(c)}:{letters(c)}" for x, c in zip("ab", group[0].operands, strict=True)
    }
    options["add"] = [marker.key for marker in group if marker.key in MEASURES]
    options["write"] = "formulas" if any(marker.formulas for marker in group) else "values"
    texts = [x.value for row in rows.values() for x in row.values() if isinstance(x.value, str)]
    for marker in group:
        cells = [row[marker.column] for row in rows.values() if marker.column in row]
        written = [
            x.formula.text for x in cells if x.formula and fingerprint(x.formula.text) in marker.formulas
        ]
        if marker.key == CHECK or marker.key in LIMITS:
            options |= _limits(next((x for x in texts if crc(x) == marker.header), ""))
        elif (measure := MEASURES.get(marker.key)) and cells:
            if measure.function and any(f"{measure.function.name}(" in text for text in written):
                options["write"] = "functions"
            if measure.is_percent and formats.is_percent(book.number_format(cells[-1].style)):
                options["fraction"] = True
            if measure.base and (found := _UNDEFINED.search(min(written, key=len, default=""))):
                options["if_undefined"] = (found[1] or found[2] or "").replace('""', '"')
    return options


def _limits(header: str) -> dict[str, str]:
    found = _RULE.fullmatch(rule_in(headers.label(header)))
    if not found:
        cause = "the first release annotated it, with limits that cannot be read back from its columns."
        raise refusal("no-settings", cause, "Run annotate on it once, with all its options.")
    options = {_OPTION_OF.get(key, key): text for key, text in found.groupdict().items() if text}
    return options | ({"limit_on": f"pct{options['limit_on']}"} if "limit_on" in options else {})
