"""Gives the rows of delimited text. One pass checks them and notes their places, to read them again."""

import csv
import io
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, repeat, zip_longest
from typing import NamedTuple

from pctdiff.errors import WorkbookError, refusal
from pctdiff.sources.padding import Padding
from pctdiff.sources.text import Text
from pctdiff.xlsx import size_caps

PIECE_LENGTH = 1 << 16
# Each column of a run has a cost, so wide rows get runs of several pieces.
_COLUMNS_A_PIECE = 64
_MOST_PIECES = 8


class Run(NamedTuple):
    """Says where some whole rows are. An even run has no quote, and its rows are as wide and end alike."""

    rows: range  # counted from 0
    characters: range
    width: int  # of the widest row
    line_end: str = ""  # only of an even run, which str.split reads much faster than the csv module


class _Parsed(NamedTuple):
    """Holds the rows of a piece, as far as the csv module could read them."""

    rows: list[list[str]]
    lines_before: list[int]  # for each row, and for the one after the last
    is_broken: bool


class TextRows:
    """This table of texts is read from its file a run of rows at a time. Rows count from 0."""

    def __init__(self, text: Text, start: int, delimiter: str) -> None:
        self.delimiter = delimiter
        self.height = 0
        self.width = 0
        self.runs: list[Run] = []
        self._text = text
        self._padding = Padding(text.pieces(start, overlap=2), delimiter)
        self._line_count = 0
        self._find_runs(start)
        # Callers go through one column after another, for the same rows.
        self.columns = lru_cache(maxsize=1)(self._columns)

    def row(self, index: int) -> list[str]:
        """Returns the fields of one row, or none if it is past the last."""
        run = next(self.runs_over(index, index + 1), None)
        return self.rows(run)[index - run.rows.start] if run else []

    def rows(self, run: Run) -> list[list[str]]:
        """Returns the fields of each row of a run. A line of nothing but spaces is an empty row."""
        text = self._padding.removed_from(self._text.read(run.characters.start, run.characters.stop))
        rows = csv.reader(_lines(text), delimiter=self.delimiter)
        return [[] if len(row) == 1 and row[0].isspace() else row for row in rows]

    def runs_over(self, start: int, stop: int) -> Iterator[Run]:
        """Yields the runs that hold any of the rows from `start` up to `stop`."""
        if start >= stop:
            return
        first = bisect_right(self.runs, start, key=lambda run: run.rows.stop)
        last = bisect_left(self.runs, stop, key=lambda run: run.rows.start)
        yield from self.runs[first:last]

    def _columns(self, start: int, stop: int) -> list[list[str]]:
        """Returns the fields of some rows by column. A field that a row lacks is empty."""
        columns: list[list[str]] = [[] for _ in range(self.width)]
        for run in self.runs_over(start, stop):
            wanted = slice(max(start - run.rows.start, 0), stop - run.rows.start)
            lacking = [""] * len(run.rows)
            run_columns = self._run_columns(run)
            for index, column in enumerate(columns):
                fields = run_columns[index] if index < len(run_columns) else lacking
                column.extend(fields[wanted])
        return columns

    def _run_columns(self, run: Run) -> Sequence[Sequence[str]]:
        if not run.line_end:
            return list(zip_longest(*self.rows(run), fillvalue=""))
        text = self._text.read(run.characters.start, run.characters.stop - len(run.line_end))
        fields = self.delimiter.join(text.split(run.line_end)).split(self.delimiter)
        return [fields[column :: run.width] for column in range(run.width)]

    def _find_runs(self, start: int) -> None:
        while start < self._text.stop:
            run = self._run_from(start)
            self.runs.append(run)
            self.height = run.rows.stop
            self.width = max(self.width, run.width)
            _check_fit(self.height, size_caps.ROWS, "rows")
            _check_fit(self.width, size_caps.COLUMNS, "columns")
            start = run.characters.stop

    def _run_from(self, start: int) -> Run:
        """Returns the next run, from a piece that is doubled until it holds a whole row."""
        length = PIECE_LENGTH * min(1 + self.width // _COLUMNS_A_PIECE, _MOST_PIECES)
        while True:
            piece = self._text.read(start, start + length)
            if start + length >= self._text.stop:
                run = self._parsed_run(start, piece, is_last=True)
            else:
                run = self._even_run(start, piece) or self._parsed_run(start, piece, is_last=False)
            if run:
                return run
            length *= 2

    def _even_run(self, start: int, piece: str) -> Run | None:
        """Returns the piece's whole lines as an even run, or None if they are not even."""
        if '"' in piece:
            return None
        line_end = "\r\n" if "\r" in piece else "\n"
        *lines, rest = piece.split(line_end)
        length = len(piece) - len(rest)
        delimiter_counts = set(map(str.count, lines, repeat(self.delimiter)))
        if len(delimiter_counts) != 1 or 0 in delimiter_counts:
            return None
        if max(map(len, lines)) > size_caps.CELL_LENGTH:
            return None
        if line_end == "\r\n" and any(piece.count(half, 0, length) != len(lines) for half in line_end):
            return None  # some line ends in only one of the two
        self._line_count += len(lines)
        width = delimiter_counts.pop() + 1
        return Run(self._next_rows(len(lines)), range(start, start + length), width, line_end)

    def _parsed_run(self, start: int, piece: str, is_last: bool) -> Run | None:
        """Returns the piece's rows as a run, or None if it has no row that is certainly whole."""
        text = self._padding.removed_from(piece if is_last else self._trimmed(piece))
        parsed = self._parse(text, strict=True)
        has_odd_quote = parsed.is_broken
        if has_odd_quote:
            parsed = self._parse(text, strict=False)
        _check_fit(max(map(len, parsed.rows), default=0), size_caps.COLUMNS, "columns")
        # A piece may end anywhere, so its last row is left to the next.
        rows = parsed.rows if is_last else parsed.rows[:-1]
        if not rows:
            return None
        if has_odd_quote:
            self._check_quotes(text, rows, parsed.lines_before)
        self._check_lengths(rows)
        line_count = parsed.lines_before[len(rows)]
        self._line_count += line_count
        length = sum(map(len, islice(_lines(piece), line_count)))
        return Run(self._next_rows(len(rows)), range(start, start + length), max(map(len, rows)))

    def _next_rows(self, count: int) -> range:
        return range(self.height, self.height + count)

    def _trimmed(self, piece: str) -> str:
        """Returns the piece up to its last line end, and short of a padded quote that is still open."""
        whole_lines = piece[: piece.rfind("\n") + 1]
        return self._padding.up_to_open_quote(whole_lines or piece)

    def _parse(self, text: str, strict: bool) -> _Parsed:
        reader = csv.reader(_lines(text), delimiter=self.delimiter, strict=strict)
        rows = []
        lines_before = [0]
        try:
            for row in reader:
                rows.append(row)
                lines_before.append(reader.line_num)
        except csv.Error as error:
            if "field limit" in str(error):
                raise _too_long(f"a field in line {self._line_count + lines_before[-1] + 1}") from None
            return _Parsed(rows, lines_before, is_broken=True)
        return _Parsed(rows, lines_before, is_broken=False)

    def _check_quotes(self, text: str, rows: list[list[str]], lines_before: list[int]) -> None:
        """Refuses a stray quote that swallows lines. Any other is harmless."""
        lines = _lines(text).readlines()
        for row, start, stop in zip(rows, lines_before, lines_before[1:], strict=False):
            has_line_ends = any("\n" in field or "\r" in field for field in row)
            if has_line_ends and self._parse("".join(lines[start:stop]), strict=True).is_broken:
                cause = f"line {self._line_count + start + 1} opens a quote that is not closed properly."
                raise refusal("bad-csv", cause, "Close or remove the quote.")

    def _check_lengths(self, rows: list[list[str]]) -> None:
        for number, row in enumerate(rows, self.height + 1):
            if len("".join(row)) <= size_caps.CELL_LENGTH:
                continue
            for column, field in enumerate(row, 1):
                if len(field) > size_caps.CELL_LENGTH:
                    raise _too_long(f"row {number}, column {column}")


def _lines(text: str) -> io.StringIO:
    """Returns the text as lines, each with its own line end."""
    return io.StringIO(text, newline="")


def _check_fit(count: int, most: int, what: str) -> None:
    if count > most:
        cause = f"it has more than the {most:,} {what} that fit on a sheet."
        raise refusal("too-large", cause, "Split the data first.")


def _too_long(place: str) -> WorkbookError:
    cause = f"{place} holds more than the {size_caps.CELL_LENGTH:,} characters that fit in a cell."
    return refusal("too-large", cause, "Shorten it, or look for an unclosed quote.")
