"""Surveys what each column of a table holds: first by its top rows, and once it is scanned by all of them."""

from collections import Counter, defaultdict
from collections.abc import Collection
from weakref import WeakKeyDictionary

from pctdiff.regions.contents import Contents, Kind, contents_of, holds_numbers, words_of
from pctdiff.regions.owners import Table
from pctdiff.regions.region import Region, RowKind
from pctdiff.regions.series import runs
from pctdiff.regions.top_rows import ColumnMatch, TopRows
from pctdiff.xlsx.model import Value

_FEWEST_CELLS = 3  # fewer in the top rows may be strays, such as a second header
_DATA = (int(RowKind.DATA), int(RowKind.FILTERED))

# Hundreds of comparisons may ask about one table.
_by_top_rows: WeakKeyDictionary[TopRows, dict[int | None, Table]] = WeakKeyDictionary()
_by_region: WeakKeyDictionary[Region, Table] = WeakKeyDictionary()


def surveyed(match: ColumnMatch, values: Collection[int], region: Region | None = None) -> Table:
    """Returns the table in which columns were found. Its `values` count as numbers, whatever they hold."""
    tables = _by_top_rows.setdefault(match.top, {})
    if match.likely_header not in tables:
        tables[match.likely_header] = _of_top_rows(match.top, match.likely_header)
    table = tables[match.likely_header]
    if region:
        if region not in _by_region:
            _by_region[region] = _of_all_rows(table, region)
        table = _by_region[region]
    if table.numbers.issuperset(values):
        return table
    return Table(table.headers, {**table.contents, **dict.fromkeys(values, Contents(Kind.NUMBERS))})


def open_columns(match: ColumnMatch) -> set[int]:
    """Returns the columns that the top rows do not settle. Scanning them at once spares a pass."""
    return {column for column, contents in surveyed(match, ()).contents.items() if contents.is_open}


def _of_top_rows(top: TopRows, header: int | None) -> Table:
    labels = top.labels(header)
    cells = defaultdict(Counter[Value], {column: Counter[Value]() for column in labels})
    rows = [row for number, row in top.rows.items() if number > (header or 0)]
    columns = top.area.columns
    for row in rows:
        for column, cell in row.items():
            if column in columns:
                cells[column][cell.value] += 1
    for own in cells.values():
        own[None] += len(rows) - own.total()
    known_words = {
        word
        for column, own in cells.items()
        if holds_numbers(own)
        for word in words_of(labels.get(column, ""))
    }
    contents = {
        column: contents_of(own, labels.get(column, ""), known_words) for column, own in cells.items()
    }
    for column, own in cells.items():
        if own.total() - own[None] - own[""] < min(_FEWEST_CELLS, len(rows) / 2):
            contents[column] = contents[column]._replace(is_open=True)
    return Table(labels, contents)


def _of_all_rows(table: Table, region: Region) -> Table:
    """Returns the table with its open columns judged by all its data rows, and without our own."""
    contents = {column: own for column, own in table.contents.items() if column not in region.extent.ours}
    in_use = region.extent.data_columns
    unsettled = [column for column in in_use if column not in contents or contents[column].is_open]
    region.scan.require(unsettled)
    known_words = {word for column in table.numbers for word in words_of(table.headers.get(column, ""))}
    for column in unsettled:
        contents[column] = contents_of(
            _data_cells(region, column), table.headers.get(column, ""), known_words
        )
    return Table(table.headers, contents)


def _data_cells(region: Region, column: int) -> Counter[Value]:
    """Returns a column's cells in the data rows, filtered or not. All its numbers stand as 0."""
    series = region.scan.columns[column]
    cells = Counter[Value]()
    for run in runs(region.span):
        kinds = region.kinds_in(run.start, run.stop)
        others = series.non_numeric_in(run.start, run.stop)
        own = Counter(cell for offset, cell in others.items() if kinds[offset] in _DATA)
        own[0.0] = sum(map(kinds.count, _DATA)) - own.total()
        cells += own
    return cells
