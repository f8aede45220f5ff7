"""Makes a new workbook, which is then read and edited like any other."""

import io
from collections.abc import Sequence

from pctdiff.errors import refusal
from pctdiff.xlsx import archive, markup, size_caps
from pctdiff.xlsx.model import Book, Name
from pctdiff.xlsx.new_rows import NewRows
from pctdiff.xlsx.new_sheet import Content
from pctdiff.xlsx.new_sheet import NewSheet as NewSheet
from pctdiff.xlsx.package import CONTENT_TYPES, RELATIONSHIPS
from pctdiff.xlsx.references import letters, quoted
from pctdiff.xlsx.sheet import FileSheet
from pctdiff.xlsx.styles import CONTENT_TYPE
from pctdiff.xlsx.theme import THEME
from pctdiff.xlsx.workbook import FileBook

_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_TYPE = "application/vnd.openxmlformats-officedocument"
_BLANK_PACKAGE = {
    CONTENT_TYPES: f'<Types xmlns="{_PACKAGE}/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="xml" ContentType="application/xml"/>'
    f'<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.spreadsheetml.sheet.main+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{_PACKAGE}/relationships">'
    f'<Relationship Id="rId1" Type="{RELATIONSHIPS}/officeDocument" Target="xl/workbook.xml"/>'
    "</Relationships>",
    "xl/workbook.xml": f'<workbook xmlns="{markup.MAIN}" xmlns:r="{RELATIONSHIPS}">'
    "<bookViews><workbookView/></bookViews><sheets/></workbook>",
}
_STYLES = f"""<styleSheet xmlns="{markup.MAIN}">
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill></fills>
<borders count="2"><border><left/><right/><top/><bottom/><diagonal/></border>
<border><left/><right/><top/><bottom style="thin"/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="2"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="0" fontId="1" fillId="0" borderId="1" xfId="0" applyFont="1" applyBorder="1"/></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>""".replace("\n", "")


def check_size(rows: int, columns: int) -> None:
    """Refuses a table that is larger than a sheet."""
    if rows > size_caps.ROWS or columns > size_caps.COLUMNS:
        cause = f"{rows:,} rows of {columns:,} columns do not fit on a sheet."
        raise refusal("too-large", cause, "Split the data first.")


def new_book(sheets: Sequence[Content]) -> FileBook:
    file = io.BytesIO()
    writer = archive.ZipWriter(file)
    for name, text in _BLANK_PACKAGE.items():
        writer.add(name, [markup.DECLARATION, text.encode()])
    writer.finish()
    book = FileBook(file)
    book.put_shared_part("styles", markup.parse(_STYLES.encode(), "styles"), CONTENT_TYPE)
    book.put_shared_part("theme", THEME.encode(), f"{_TYPE}.theme+xml", "theme/theme1.xml")
    for sheet in sheets:
        add_new_sheet(book, sheet)
    return book


def add_new_sheet(book: FileBook, sheet: Content) -> FileSheet:
    check_size(sheet.height, sheet.width)
    rows = NewRows(sheet, book)
    book.add_sheet(sheet.title, rows)
    if sheet.has_filter:
        area = f"{quoted(sheet.title)}!$A$1:${letters(rows.extent.right)}${rows.extent.bottom}"
        book.define(Name("_xlnm._FilterDatabase", area, sheet.title, hidden=True))
    if sheet.header_row:
        repeat_header(book, sheet.title, sheet.header_row, 0 if rows.fits_one_page else rows.label_columns)
    return book.sheets[-1]


def repeat_header(book: Book, title: str, row: int, columns: int = 0) -> None:
    """Has the row printed at the top of each page, and so many of the first columns at its left."""
    areas = [f"$A:${letters(columns)}"] if columns else []
    areas.append(f"${row}:${row}")
    book.define(Name("_xlnm.Print_Titles", ",".join(f"{quoted(title)}!{area}" for area in areas), title))
