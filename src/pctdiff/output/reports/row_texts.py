"""Reads the cells that name a row, and those that say more of its values, as a reader is shown them."""

from collections.abc import Iterable

from pctdiff.output.reports import figures
from pctdiff.regions import headers
from pctdiff.regions.companions import Companions
from pctdiff.regions.region import Region
from pctdiff.values.qualifiers import Meaning, meaning
from pctdiff.xlsx.model import DateSerial, Value

LONGEST_TEXT = 100
_ANSWERS = ("y", "yes", "true", "n", "no", "false")


class RowTexts:
    """Gives the texts of one table's rows."""

    def __init__(self, region: Region) -> None:
        self._region = region

    def text(self, column: int, position: int) -> str:
        """Returns a cell as one line of text."""
        cell = self._cell(column, position)
        if isinstance(cell, DateSerial):
            cell = cell.from_1900(self._region.scan.sheet.counts_from_1904)
        elif isinstance(cell, float):
            cell = figures.without_noise(cell)
        return headers.label(cell)[:LONGEST_TEXT]

    def joined(self, columns: Iterable[int], position: int, between: str = ", ") -> str:
        return between.join(filter(None, [self.text(column, position) for column in columns]))

    def unit(self, companions: Companions, position: int) -> str:
        """Returns what the cells beside a value say of its unit, and of its side of a ledger."""
        return self.joined(companions.unit_columns, position, " ")

    def qualifiers(self, companions: Companions, position: int) -> str:
        """Returns the qualifiers beside a value, each once. A no under "Detected" becomes ND."""
        codes = []
        is_flagged_undetected = False
        for column in companions.qualifiers:
            cell, header = self._cell(column, position), self._region.name(column)
            text = headers.label(str(cell))[:LONGEST_TEXT] if isinstance(cell, str | bool) else ""
            if text.lower() in _ANSWERS and "detect" in header.lower():
                is_flagged_undetected |= meaning(text, header) is Meaning.NONDETECT
            elif text:
                codes.append(text)
        if is_flagged_undetected and Meaning.NONDETECT not in map(meaning, codes):
            codes.append("ND")
        return " ".join(dict.fromkeys(codes))

    def _cell(self, column: int, position: int) -> Value:
        return self._region.scan.columns[column][position]
