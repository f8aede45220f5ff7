"""Writes the .xlam, and reads back what one holds."""

import re
import tempfile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl.utils.escape import unescape
from pyopenvba import ExcelFile  # type: ignore[import-untyped]

from pctdiff.addin.excel import vba
from pctdiff.addin.excel.launch import Launch
from pctdiff.run.files import replacing
from pctdiff.xlsx import markup

_SHEET = "xl/worksheets/sheet1.xml"
_PROPERTIES = "docProps/core.xml"
_MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_DUBLIN_CORE = "{http://purl.org/dc/elements/1.1/}"


def write(target: Path, launch: Launch) -> None:
    """Writes an add-in that starts that Python, replacing any file of that name."""
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder, "draft.xlam")
        with ExcelFile.create_new(draft) as book:
            project = book.vba_project()
            project.delete_module("Module1")
            for name, source in vba.modules().items():
                if name in book.module_names():
                    book.set_module(name, source)
                else:
                    project.add_module(name, source)
            book.save()
        with ZipFile(draft) as package:
            parts = {name: package.read(name) for name in package.namelist()}
    parts[_SHEET] = _with_launch(parts[_SHEET], launch)
    parts[_PROPERTIES] = _with_our_title(parts[_PROPERTIES])
    with replacing(target, overwrite=True) as file, ZipFile(file, "w", ZIP_DEFLATED) as package:
        for name, data in parts.items():
            package.writestr(name, data)


def read_launch(path: Path) -> Launch:
    """Returns the paths that an add-in holds in its cells."""
    with ZipFile(path) as package:
        sheet = markup.parse(package.read(_SHEET), _SHEET)
    cells = {cell.get("r"): unescape(cell.findtext(f"{_MAIN}v", "")) for cell in sheet.iter(f"{_MAIN}c")}
    return Launch(cells.get(vba.PYTHON_CELL, ""), cells.get(vba.DLL_FOLDER_CELL, ""))


def is_current(path: Path) -> bool:
    """Returns whether an add-in's VBA is what this version of pctdiff writes."""
    with ExcelFile(path) as book:
        stored = book.vba_modules()
    return all(stored.get(name, "").endswith(source) for name, source in vba.modules().items())


def _with_launch(part: bytes, launch: Launch) -> bytes:
    """Returns the add-in's sheet with the paths in its cells."""
    sheet = markup.parse(part, _SHEET)
    (data,) = sheet.iter(f"{_MAIN}sheetData")
    for cell_name, text in ((vba.PYTHON_CELL, launch.python), (vba.DLL_FOLDER_CELL, launch.dll_folder)):
        row = markup.append(data, "row", r=cell_name[1:])
        cell = markup.append(row, "c", r=cell_name, t="str")
        # Excel would read _x0041_ in a folder's name as the letter A.
        escaped = re.sub("_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", text)
        markup.append(cell, "v").text = escaped
    return markup.serialize(sheet)


def _with_our_title(part: bytes) -> bytes:
    """Returns the document's properties with our title in place of the blank file's author and dates."""
    properties = markup.parse(part, _PROPERTIES)
    title = properties.makeelement(f"{_DUBLIN_CORE}title", {})
    title.text = "pctdiff"
    properties[:] = [title]
    return markup.serialize(properties)
