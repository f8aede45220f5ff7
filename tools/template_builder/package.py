"""Puts the parts that openpyxl writes into the form that Excel itself writes."""

from datetime import datetime
from io import BytesIO
from zipfile import ZipFile

from openpyxl import Workbook
from openpyxl.writer.excel import ExcelWriter

from pctdiff.xlsx import markup
from pctdiff.xlsx.markup import Element
from pctdiff.xlsx.package import RELATIONSHIPS, Package
from tools.template_builder import table

# Excel's order, which validators ask for and openpyxl does not keep.
_FONT_ORDER = (
    *("b", "i", "strike", "condense", "extend", "outline", "shadow", "u", "vertAlign"),
    *("sz", "color", "name", "rFont", "family", "charset", "scheme"),
)


def packaged(book: Workbook) -> Package:
    """Returns a workbook's parts, which are always the same for the same workbook."""
    book.properties.created = book.properties.modified = datetime(2026, 1, 1)
    file = BytesIO()
    draft = ZipFile(file, "w")
    ExcelWriter(book, draft).save()  # Workbook.save would stamp the time
    package = Package(file)
    for part in draft.namelist():
        package.edit(part)  # a part that is only copied would keep the draft's time stamp
    strings = _share_strings([package.edit(sheet.path) for sheet in book.worksheets])
    add_part(package, "sharedStrings.xml", "sharedStrings", strings)
    styles = package.edit("xl/styles.xml")
    for sheet in book.worksheets:
        for sheet_table in sheet.tables.values():
            table.store_looks(package.edit(sheet_table.path), package.edit(sheet.path), styles)
    fonts = markup.descendants(styles, "font")
    for font in [*fonts, *markup.descendants(strings, "rPr")]:
        font[:] = sorted(font, key=lambda child: _FONT_ORDER.index(markup.local_name(child)))
    return package


def add_part(package: Package, file_name: str, kind: str, root: Element) -> None:
    """Adds a part to the workbook. `kind` names both its content type and its relationship."""
    part = f"xl/{file_name}"
    package.put(part, root, f"application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml")
    package.link(package.main, f"{RELATIONSHIPS}/{kind}", part)


def saved(package: Package) -> bytes:
    """Returns the package as an .xlsx file."""
    file = BytesIO()
    package.save(file)
    return file.getvalue()


def _share_strings(sheets: list[Element]) -> Element:
    """Moves the cells' texts into a table of shared strings, and returns that."""
    strings = markup.parse(f'<sst xmlns="{markup.MAIN}"/>'.encode(), "strings")
    places: dict[bytes, int] = {}
    for sheet in sheets:
        for cell in markup.descendants(sheet, "c"):
            if not len(cell):
                # openpyxl marks an empty cell as a number, which IronCalc reads as zero.
                cell.attrib.pop("t", "")
            elif cell.get("t") == "inlineStr":
                (text,) = cell
                place = places.setdefault(markup.serialize(text), len(strings))
                if place == len(strings):
                    markup.append(strings, "si").extend(text)
                cell.remove(text)
                cell.set("t", "s")
                markup.append(cell, "v").text = str(place)
    return strings
