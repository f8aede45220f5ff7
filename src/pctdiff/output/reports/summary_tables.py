"""Sets out the rows that a summary lists. All its tables have the same eight columns:

Label  Cell  First  Second  Result  Limit   Check  Reason
Label  Cell  First  Second  Change  Result  Check  Reason     where the amount counts
"""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import NamedTuple

from pctdiff.comparing.findings import Bounds
from pctdiff.measures.effect import EFFECT
from pctdiff.measures.verdicts import REVIEW
from pctdiff.output.reports import figures
from pctdiff.output.reports.digest import Digest, Entry, Shown, limit_title
from pctdiff.output.reports.drawing import Drawing, colour, link
from pctdiff.xlsx import palette
from pctdiff.xlsx.model import Value

CHANGE = "Change"
PLOTTED_COLUMN = 5
_ADDRESS_COLUMN = 2
_VERDICT_COLUMN = 7
_LONGEST_LABEL = 120


class Listed(NamedTuple):
    """A listed row has its entry, and the digest of the comparison that it is from."""

    digest: Digest
    entry: Entry


class Table(NamedTuple):
    """A table lists rows of comparisons that are alike."""

    digests: Sequence[Digest]
    names_sheets: bool
    shows_amounts: bool

    @property
    def plotted_name(self) -> str:
        if not self.shows_amounts:
            return measure_name(self.digests)
        first, second = self._value_names
        return f"{second} − {first}"

    def plotted(self, entry: Entry) -> Value:
        """Returns what stands in PLOTTED_COLUMN."""
        return entry.change.value if self.shows_amounts else entry.measure

    def draw(self, page: Drawing, rows: Sequence[Listed], last_header: str) -> None:
        names = self._value_names
        is_judged = any(row.entry.verdict for row in rows)
        if self.shows_amounts:
            middle = [CHANGE, measure_name(self.digests)]
        else:
            middle = [measure_name(self.digests), self._limit_header(rows) if is_judged else ""]
        page.header(
            [
                _label_header(rows[0].entry),
                "Cell",
                *names,
                *middle,
                "Check" if is_judged else "",
                last_header,
            ]
        )
        for digest, entry in rows:
            says_enough = last_header == EFFECT.header and entry.verdict != REVIEW
            self._draw_entry(page, digest, entry._replace(reason="") if says_enough else entry)

    @property
    def _has_pairs(self) -> bool:
        return len({digest.title for digest in self.digests}) > 1

    @property
    def _value_names(self) -> Sequence[str]:
        return ["First", "Second"] if self._has_pairs else self.digests[0].operands

    def _limit_header(self, rows: Sequence[Listed]) -> str:
        return (
            "Limits (%)" if any(row.entry.bounds != Bounds() for row in rows) else limit_title(self.digests)
        )

    def _draw_entry(self, page: Drawing, digest: Digest, entry: Entry) -> None:
        measure = shown_result(digest, entry)
        middle = [entry.change, measure] if self.shows_amounts else [measure, _limit(entry)]
        values = shown_values(entry)
        cells = page.cells(
            [self._label(digest, entry), entry.cell, *values, *middle, entry.verdict, _note(entry)]
        )
        link(cells[_ADDRESS_COLUMN - 1], digest.sheet, entry.cell)
        if colours := palette.verdicts(digest.is_neutral).get(entry.verdict or ""):
            colour(cells[_VERDICT_COLUMN - 1], colours)

    def _label(self, digest: Digest, entry: Entry) -> str:
        """Returns what names a row, with its sheet and its comparison where there are several."""
        label = row_name(entry)
        if self.names_sheets:
            label = f"{digest.sheet}: {label}"
        if self._has_pairs:
            label = f"{label} ({digest.title})"
        return label


def row_name(entry: Entry) -> str:
    """Returns a row's labels as one text, without a parent's ID that its partner's repeats."""
    texts = list(entry.labels.values())
    if _has_two_ids(entry) and texts[1].startswith(texts[0]):
        del texts[0]
    name = ", ".join(filter(None, texts))[:_LONGEST_LABEL]
    if name and entry.has_namesake and entry.section:
        return f"{name} ({entry.section})"
    return name or f"Row {entry.cell.lstrip(ascii_uppercase)}"


def _label_header(entry: Entry) -> str:
    names = list(entry.labels)
    if _has_two_ids(entry):
        del names[1]
    return ", ".join(names) or "Row"


def _has_two_ids(entry: Entry) -> bool:
    """Returns whether a pair's labels begin with such as "Sample" and "Sample (duplicate)"."""
    names = list(entry.labels)
    return len(names) > 1 and names[1].startswith(f"{names[0]} (")


def measure_name(digests: Sequence[Digest]) -> str:
    """Returns what the measures of these comparisons are all called."""
    names = {str(digest.measure.value) for digest in digests}
    if len(names) > 1:
        names = {name.partition(" (")[0] for name in names}
    return names.pop() if len(names) == 1 else "Difference"


def shown_result(digest: Digest, entry: Entry) -> Shown:
    is_undefined = entry.measure is None and entry.change.value is not None
    return Shown("n/a" if is_undefined else entry.measure, digest.measure.number_format)


def shown_values(entry: Entry) -> list[Shown]:
    return list(map(_with_its_words, entry.values, entry.units, entry.qualifiers))


def _with_its_words(value: Shown, unit: str, qualifiers: str) -> Shown:
    """Returns a value with its unit and its qualifiers, as in "12 ug/L J". A bare number stays one."""
    if not (unit or qualifiers):
        return value
    text = figures.as_text(value)
    words = [word for word in (unit, qualifiers) if word not in text.split()]
    return value._replace(value=" ".join(filter(None, [text, *words])))


def _limit(entry: Entry) -> Shown:
    low, high = entry.bounds
    if low is None:
        return Shown(entry.limit if high is None else f"≤ {high:.10g}")
    return Shown(f"≥ {low:.10g}" if high is None else f"{low:.10g} to {high:.10g}")


def _note(entry: Entry) -> str:
    """Returns the reason, with what the row has no column for."""
    note = ": ".join(filter(None, (entry.effect, entry.reason)))
    if entry.added.value is None:
        return note
    added = figures.as_text(entry.added)
    return f"{note} (spike of {added})" if note else f"Spike of {added}"
