"""A workbook inside a package."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, BinaryIO

from pctdiff.xlsx import markup
from pctdiff.xlsx.decoding import Decoder
from pctdiff.xlsx.model import Edit
from pctdiff.xlsx.package import SHEET_PART, SHEET_TYPE
from pctdiff.xlsx.rows import SheetRows
from pctdiff.xlsx.shared_parts import SharedParts
from pctdiff.xlsx.sheet import FileSheet, RowStore

if TYPE_CHECKING:
    from pctdiff.xlsx.drawn import DrawnSheet, Dressing


class FileBook(SharedParts):
    def __init__(self, file: BinaryIO) -> None:
        super().__init__(file)
        self.on_read: Callable[[int], None] = lambda size: None
        self.sheets = list(self._worksheets())

    @property
    def active(self) -> FileSheet:
        """Gives the worksheet that was in front when the file was saved, or else the first."""
        views = markup.find_all(self._root, "bookViews", "workbookView")
        tab = markup.integer(views[0].get("activeTab")) if views else 0
        name = self.sheet_names[tab] if tab < len(self.sheet_names) else None
        return self._sheet_named(name) or self.sheets[0]

    def add_sheet(self, title: str, rows: RowStore) -> None:
        part = self.package.free_name(SHEET_PART)
        self.package.put(part, b"", SHEET_TYPE)  # its content is streamed
        self.list_sheet(title, part)
        sheet = FileSheet(self, title, part, rows)
        self.sheets.append(sheet)
        sheet.stream(Edit())

    def draw_sheet(self, title: str, drawn: DrawnSheet) -> None:
        from pctdiff.xlsx.drawn_parts import put_drawn

        old = self._sheet_named(title)
        put_drawn(self, title, drawn, old.part if old else None)

    def dressing(self, title: str) -> Dressing:
        from pctdiff.xlsx.drawn_dressing import read_dressing

        return read_dressing(self, next(sheet.part for sheet in self.sheets if sheet.name == title))

    def _sheet_named(self, name: str | None) -> FileSheet | None:
        return next((sheet for sheet in self.sheets if sheet.name == name), None)

    def _worksheets(self) -> Iterator[FileSheet]:
        """Yields the sheets that have cells, and a part to hold them."""
        links = self.package.links(self.package.main)
        parts = {link.id: link.part for link in links if link.kind == "worksheet"}
        for name, entry in zip(self.sheet_names, self._sheet_entries(), strict=True):
            for attribute, link_id in entry.items():
                if attribute.endswith("}id") and link_id in parts:
                    yield FileSheet(self, name, parts[link_id], self._rows(parts[link_id]))

    def _rows(self, part: str) -> SheetRows:
        def chunks() -> Iterator[bytes]:
            for chunk in self.package.chunks(part):
                self.on_read(len(chunk))
                yield chunk

        decoder = Decoder(self.strings.at, lambda style: self.styles.is_date(style))
        return SheetRows(chunks, part, decoder, self.package.size(part))
