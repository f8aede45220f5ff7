"""A worksheet inside a package."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property
from typing import Protocol

from pctdiff.xlsx import markup, page_setup, sheet_settings, size_caps, tables
from pctdiff.xlsx.cell_xml import CellWriter, WriterFor
from pctdiff.xlsx.markup import Element
from pctdiff.xlsx.model import Edit, Mark, Name, Obstacles, Page, Patch, Patches, RowBatch, Table, TableColumn
from pctdiff.xlsx.references import Area, grow_named_areas, parse_areas
from pctdiff.xlsx.rows import SheetRows
from pctdiff.xlsx.shared_formulas import Sharing
from pctdiff.xlsx.shared_parts import SharedParts

_PRINT_AREA = "_xlnm.Print_Area"
_PRINT_TITLES = "_xlnm.Print_Titles"
_FILTER_AREA = "_xlnm._FilterDatabase"
_GENEROUS_CELL_BYTES = 300
_NEARLY_HUGE = 1536 * size_caps.MB  # a part of over 2 GB needs ZIP64


class RowStore(Protocol):
    """A store has a sheet's rows, in a part of the package or in memory."""

    size: int
    array_areas: set[Area]

    @property
    def extent(self) -> Area | None: ...

    @property
    def frame(self) -> Element:
        """Gives the sheet without its rows."""

    @property
    def opening(self) -> Element:
        """Gives at least what stands before the rows, without reading them."""

    def read(self, only: Collection[int] | None = None) -> Iterator[RowBatch]: ...

    def rewrite(self, patches: Patches, writer_for: WriterFor) -> Iterator[bytes]: ...


class FileSheet:
    def __init__(self, book: SharedParts, name: str, part: str, rows: RowStore) -> None:
        self.name = name
        self.part = part
        self.size = rows.size
        self.counts_from_1904 = book.counts_from_1904
        self._book = book
        self._package = book.package
        self._rows = rows
        self._is_streamed = False

    @cached_property
    def tables(self) -> list[Table]:
        return [tables.describe(self._package.tree(part)) for part in self._related("table")]

    def batches(self, only: Collection[int] | None = None) -> Iterator[RowBatch]:
        return self._rows.read(only)

    def number_format(self, style: int) -> str:
        return self._book.number_format(style)

    def obstacles(self) -> Obstacles:
        root = self._rows.frame
        sparklines = [element.text for element in root.iterfind(".//{*}sparkline/{*}sqref")]
        merged = [merge.get("ref") for merge in markup.find_all(root, "mergeCells", "mergeCell")]
        protections = markup.find_all(root, "sheetProtection")
        return Obstacles(
            merged=parse_areas(merged),
            reserved=[*self._rows.array_areas, *self._pivot_areas(), *parse_areas(sparklines)],
            floating=[area for part in self._related("drawing") for area in self._anchors(part)],
            protected=any(markup.is_set(protection, "sheet") for protection in protections),
        )

    @property
    def is_hidden(self) -> bool:
        return self.name in self._book.hidden_sheet_names

    def hidden_columns(self) -> set[int]:
        hidden = set[int]()
        for element in markup.find_all(self._rows.opening, "cols", "col"):
            if markup.is_set(element, "hidden") or element.get("width") == "0":
                last = min(markup.integer(element.get("max")), size_caps.COLUMNS)
                hidden.update(range(max(markup.integer(element.get("min")), 1), last + 1))
        return hidden

    def page(self) -> Page:
        print_areas = self._own_names(_PRINT_AREA)
        return page_setup.describe(self._rows.frame, print_areas[0].formula if print_areas else "")

    def apply(self, edit: Edit) -> None:
        root = self._rows.frame
        sheet_settings.widen(root, edit)
        self._grow_ranges(edit.added)
        sheet_settings.highlight(root, edit.highlights, self._book.styles.differential)
        self._put_table_columns(edit.table_columns)
        if edit.fit:
            page_setup.set_fit(root, edit.fit)
        if edit.print_titles:
            name = next(iter(self._own_names(_PRINT_TITLES)), Name(_PRINT_TITLES, "", self.name))
            formula = page_setup.with_titles(name.formula, self.name, edit.print_titles)
            self._book.define(name._replace(formula=formula))
        if edit.replaces_cells:
            self._book.drop_calculation_chain()
        if edit.needs_calculation:
            self._book.calculate_on_load()
        self.stream(edit)

    def mark(self, marks: Sequence[tuple[Mark, Area]]) -> None:
        """Lays marks over cells, in place of earlier ones. A sheet with neither keeps its bytes."""
        root = self._rows.frame
        if marks or sheet_settings.earlier_marks(root):
            sheet_settings.mark(root, marks, self._book.styles.of_mark)
            self._save_frame()

    def deselect(self) -> None:
        """Makes the sheet's tab no longer one of those that are selected."""
        views = markup.find_all(self._rows.opening, "sheetViews", "sheetView")
        if any(markup.is_set(view, "tabSelected") for view in views):
            for view in markup.find_all(self._rows.frame, "sheetViews", "sheetView"):
                view.attrib.pop("tabSelected", "")
            self._save_frame()

    def _save_frame(self) -> None:
        if not self._is_streamed:
            self.stream(Edit())

    def stream(self, edit: Edit) -> None:
        """Has the rows written, with the edit's cells, when the package is saved."""
        self._is_streamed = True
        rows = self._rows
        sharing = Sharing(rows.shared_numbers if isinstance(rows, SheetRows) else ())

        def patches(start: int, stop: int) -> list[Patch]:
            return [sharing.share(patch) for patch in edit.patches(start, stop)]

        @cache
        def writer_for(prefix: bytes) -> CellWriter:
            return CellWriter(prefix, self._book.styles.derive, self._book.new_strings)

        written = rows.rewrite(patches, writer_for)
        if edit.heights:
            written = page_setup.with_heights(written, edit.heights, rows.frame)
        chunks = sheet_settings.around(lambda: rows.frame, written)
        self._package.stream(self.part, chunks, may_be_huge=self._may_be_huge(edit))

    def _may_be_huge(self, edit: Edit) -> bool:
        height = self._rows.extent.bottom if self._rows.extent else 0
        return self.size + height * len(edit.widths) * _GENEROUS_CELL_BYTES > _NEARLY_HUGE

    def _grow_ranges(self, added: list[Area]) -> None:
        """Makes the filter, the print area and the sheet's stated extent take in the new cells."""
        for area in added:
            sheet_settings.grow_filter(self._rows.frame, area)
        for name in self._own_names(_PRINT_AREA, _FILTER_AREA):
            formula = name.formula
            for area in added:
                formula = grow_named_areas(formula, area)
            self._book.define(name._replace(formula=formula))
        if self._rows.extent:
            sheet_settings.set_dimension(self._rows.frame, [self._rows.extent, *added])

    def _put_table_columns(self, columns: list[TableColumn]) -> None:
        parts = {table.name: part for table, part in zip(self.tables, self._related("table"), strict=True)}
        for column in columns:
            tables.put_column(self._package.edit(parts[column.table]), column)

    def _own_names(self, *wanted: str) -> list[Name]:
        return [name for name in self._book.names() if name.sheet == self.name and name.name in wanted]

    def _related(self, kind: str) -> list[str]:
        return self._package.related(self.part, kind)

    def _pivot_areas(self) -> Iterator[Area]:
        for part in self._related("pivotTable"):
            locations = markup.find_all(self._package.tree(part), "location")
            yield from parse_areas(location.get("ref") for location in locations)

    def _anchors(self, drawing: str) -> Iterator[Area]:
        """Yields the cells under each chart or picture of a drawing, whose markers count from 0."""
        for anchor in markup.descendants(self._package.tree(drawing), "twoCellAnchor", "oneCellAnchor"):
            rows = [markup.integer(marker.text) + 1 for marker in anchor.iterfind("*/{*}row")]
            columns = [markup.integer(marker.text) + 1 for marker in anchor.iterfind("*/{*}col")]
            if rows and columns:
                yield Area(rows[0], columns[0], rows[-1], columns[-1])
