"""Makes small workbooks, and reads results back with readers other than our own."""

import io
import json
import zipfile
from pathlib import Path
from unittest import mock

import openpyxl
import xlsxwriter
from lxml import etree

import pctdiff
from pctdiff.values.cells import CellError
from support import cli
from support.cases import same

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
CLEAN = [["ID", "First", "Second"], ["S1", 90, 110], ["S2", 48, 52], ["S3", 5, -5]]


def make(path, rows=CLEAN, at=(0, 0), then=None, title="Data"):
    """A cell is a value, or a (value, number format) tuple. `then(book, sheet)` may add more."""
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet(title)
        for row, cells in enumerate(rows, at[0]):
            for column, cell in enumerate(cells, at[1]):
                value, code = cell if isinstance(cell, tuple) else (cell, None)
                style = book.add_format({"num_format": code}) if code else None
                if isinstance(value, CellError):
                    sheet.write_formula(row, column, f"={value}", style, value.code)
                elif isinstance(value, str):
                    sheet.write_string(row, column, value, style)
                else:
                    sheet.write(row, column, value, style)
        if then:
            then(book, sheet)
    return path


def pairs(path, rows):
    return make(path, [CLEAN[0], *([f"S{n}", *row] for n, row in enumerate(rows, 1))])


def annotate(path, **options):
    """The output's path and the first sheet's report."""
    (file,) = pctdiff.annotate(path, **{"a": "First", "b": "Second", **options}).files
    return file.output, file.sheets[0]


def run_json(*arguments, status=0):
    run = cli(*arguments, "--json")
    assert run.returncode == status, run.stderr
    return json.loads(run.stdout)


def load(path, sheet=None, stored=True):
    book = openpyxl.load_workbook(path, data_only=stored)
    return book[sheet] if sheet else book.worksheets[0]


def column(path, letter, sheet=None, stored=True):
    """From row 2 down. An empty result reads as None."""
    return [cell.value for cell in load(path, sheet, stored)[letter][1:]]


def rows(path, sheet=None, stored=True):
    return [list(row) for row in load(path, sheet, stored).values]


def differences(one, other):
    """Where two sheets' values differ, to twelve digits."""

    def plain(value):
        return None if value == "" else float(value) if type(value) is int else value

    cells = {cell.coordinate for sheet in (one, other) for row in sheet.iter_rows() for cell in row}
    values = {at: (plain(one[at].value), plain(other[at].value)) for at in sorted(cells)}
    return {at: pair for at, pair in values.items() if not same(*pair)}


def parts(path):
    with zipfile.ZipFile(path) as package:
        return {name: package.read(name) for name in package.namelist()}


def tree(path, part="xl/worksheets/sheet1.xml"):
    return etree.fromstring(parts(path)[part])


def rewrite(path, changes):
    """Replaces parts. A function gets the old bytes, and None removes the part."""
    content = parts(path)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as package:
        for name, new in (content | changes).items():
            if new is not None:
                package.writestr(name, new(content[name]) if callable(new) else new)
    return path


def edit(path, change):
    """Changes the first sheet as another program would: by loading and saving it."""
    book = openpyxl.load_workbook(path)
    change(book.worksheets[0])
    book.save(path)
    return path


def times_read(path, **options):
    """Annotates a file. Returns its sheets' reports, and how many times its size was read from it."""
    sizes, open_path = [], Path.open

    class CountingFile(io.BufferedReader):
        def read(self, size=-1):
            data = super().read(size)
            sizes.append(len(data))
            return data

    def open_and_count(opened, mode="r", *arguments, **keywords):
        if (opened, mode) == (path, "rb"):
            return CountingFile(io.FileIO(path))
        return open_path(opened, mode, *arguments, **keywords)

    with mock.patch.object(Path, "open", open_and_count):
        (file,) = pctdiff.annotate(path, **options).files
    assert sizes, "the file was read in another way than is counted here"
    return file.sheets, sum(sizes) / path.stat().st_size
