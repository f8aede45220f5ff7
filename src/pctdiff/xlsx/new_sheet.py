"""What a new sheet is to hold."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType

from pctdiff.xlsx.formats import GENERAL
from pctdiff.xlsx.model import Value


class Content(ABC):
    """Gives its cells a column of a few rows at a time. Rows count from 0 here, and columns from 1."""

    title: str
    height: int
    width: int
    header_row: int | None = None
    quantities: Collection[int] = ()  # columns to align as numbers, also where they hold text
    has_filter: bool = False
    label_columns: int = 1  # how many are repeated on each printed page, if one is too narrow for all
    wrapped: Mapping[int, int] = MappingProxyType({})  # the widths of the columns whose text wraps
    heights: Mapping[int, int] = MappingProxyType({})  # in points, of the rows that need more than a line
    breaks: Collection[int] = ()  # the rows at which it is best to begin reading

    @abstractmethod
    def values(self, column: int, start: int, stop: int) -> list[Value]: ...

    @abstractmethod
    def codes(self, column: int, start: int, stop: int) -> Sequence[str]:
        """Returns the cells' number formats."""

    def contents(self, column: int, start: int, stop: int) -> Sequence[object]:
        """Returns something true for each cell that has a value, and something false for the others."""
        return [value is not None for value in self.values(column, start, stop)]


@dataclass
class NewSheet(Content):
    """A new sheet is made of equally long lists. `formats` has a number format for each cell, or none."""

    title: str
    columns: list[list[Value]]
    formats: Sequence[Sequence[str]] | None = None
    header_row: int | None = None
    quantities: Collection[int] = ()
    has_filter: bool = False
    label_columns: int = 1
    wrapped: Mapping[int, int] = field(default_factory=dict)
    heights: Mapping[int, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.height = max(map(len, self.columns), default=0)
        self.width = len(self.columns)

    def values(self, column: int, start: int, stop: int) -> list[Value]:
        return self.columns[column - 1][start:stop]

    def codes(self, column: int, start: int, stop: int) -> Sequence[str]:
        if self.formats and column <= len(self.formats) and self.formats[column - 1]:
            return self.formats[column - 1][start:stop]
        return [GENERAL] * (stop - start)
