"""A worksheet inside a package."""

from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property, reduce
from typing import Protocol

from pctdiff.xlsx import markup, page_setup, sheet_settings, size_caps, tables
from pctdiff.xlsx.cell_xml import CellWriter, WriterFor
from pctdiff.xlsx.markup import Element
from pctdiff.xlsx.model import Edit, Obstacles, Page, Patches, RowBatch, Table
from pctdiff.xlsx.references import Area, grow_named_areas
from pctdiff.xlsx.rows import SheetRows
from pctdiff.xlsx.shared_formulas import Sharing
from pctdiff.xlsx.shared_parts import SharedParts

_GENEROUS_CELL_BYTES = 300


class RowStore(Protocol):
    """A sheet's rows, in a part of the package or in memory."""

    size: int
    array_areas: set[Area]

    @property
    def extent(self) -> Area | None: ...

    @property
    def frame(self) -> Element:
        """The sheet without its rows."""

    def read(self, only: Collection[int] | None = None) -> Iterator[RowBatch]: ...

    def rewrite(self, patches: Patches, writer_for: WriterFor) -> Iterator[bytes]: ...


class FileSheet:
    def __init__(self, book: SharedParts, name: str, part: str, rows: RowStore) -> None:
        self.name, self.part, self.size = name, part, rows.size
        self.counts_from_1904 = book.counts_from_1904
        self._book, self._package, self._rows = book, book.package, rows

    @cached_property
    def tables(self) -> list[Table]:
        return [tables.describe(self._package.tree(part)) for part in self._related("table")]

    def batches(self, only: Collection[int] | None = None) -> Iterator[RowBatch]:
        return self._rows.read(only)

    def obstacles(self) -> Obstacles:
        root = self._rows.frame
        pivots = map(self._package.tree, self._related("pivotTable"))
        references = [place.get("ref") for pivot in pivots for place in markup.find_all(pivot, "location")]
        references += [element.text for element in root.iterfind(".//{*}sparkline/{*}sqref")]
        return Obstacles(
            merged=_areas(merge.get("ref") for merge in markup.find_all(root, "mergeCells", "mergeCell")),
            reserved=[*self._rows.array_areas, *_areas(references)],
            floating=[area for part in self._related("drawing") for area in self._anchors(part)],
            protected=any(markup.is_set(x, "sheet") for x in markup.find_all(root, "sheetProtection")),
        )

    def page(self) -> Page:
        areas = (
            x.formula for x in self._book.names() if x.sheet == self.name and x.name == "_xlnm.Print_Area"
        )
        return page_setup.describe(self._rows.frame, next(areas, ""))

    def apply(self, edit: Edit) -> None:
        root, book = self._rows.frame, self._book
        sheet_settings.widen(root, edit)
        for area in edit.added:
            sheet_settings.grow_filter(root, area)
        for name in book.names():
            if name.sheet == self.name and name.name in ("_xlnm.Print_Area", "_xlnm._FilterDatabase"):
                book.define(name._replace(formula=reduce(grow_named_areas, edit.added, name.formula)))
        if self._rows.extent:
            sheet_settings.set_dimension(root, [self._rows.extent, *edit.added])
        sheet_settings.highlight(root, edit.highlights, book.styles.differential)
        parts = dict(zip((t.name for t in self.tables), self._related("table"), strict=True))
        for table_column in edit.table_columns:
            tables.put_column(self._package.edit(parts[table_column.table]), table_column)
        if edit.fit:
            page_setup.fit_to_width(root, edit.fit)
        if edit.replaces_cells:
            book.drop_calculation_chain()
        if edit.needs_calculation:
            book.calculate_on_load()
        self.stream(edit)

    def stream(self, edit: Edit) -> None:
        """Has the rows written, with the edit's cells, when the package is saved."""
        book, rows = self._book, self._rows
        new_cells = (rows.extent.bottom if rows.extent else 0) * len(edit.widths)
        huge = self.size + new_cells * _GENEROUS_CELL_BYTES > 1536 * size_caps.MB
        writer_for = cache(lambda prefix: CellWriter(prefix, book.styles.derive, book.new_strings))
        share = Sharing(rows.shared_numbers if isinstance(rows, SheetRows) else ()).share
        written = rows.rewrite(lambda start, stop: list(map(share, edit.patches(start, stop))), writer_for)
        if edit.heights:
            written = page_setup.with_heights(written, edit.heights, rows.frame)
        chunks = sheet_settings.around(lambda: rows.frame, written)
        self._package.stream(self.part, chunks, may_be_huge=huge)

    def _related(self, kind: str) -> list[str]:
        return self._package.related(self.part, kind)

    def _anchors(self, drawing: str) -> Iterator[Area]:
        for anchor in markup.descendants(self._package.tree(drawing), "twoCellAnchor", "oneCellAnchor"):
            rows = [markup.integer(x.text) + 1 for x in anchor.iterfind("*/{*}row")]
            columns = [markup.integer(x.text) + 1 for x in anchor.iterfind("*/{*}col")]
            if rows and columns:
                yield Area(rows[0], columns[0], rows[-1], columns[-1])


def _areas(references: Iterable[str | None]) -> list[Area]:
    return [area for area in map(Area.parse, references) if area]
