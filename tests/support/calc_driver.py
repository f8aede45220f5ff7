"""Starts a headless Calc and answers requests, a JSON line each. Runs in the Python that has `uno`."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException
from com.sun.star.sheet.CellInsertMode import RIGHT
from com.sun.star.table import TableSortField

ERROR_FORMULAS = {"#DIV/0!": "=1/0", "#N/A": "=NA()", "#REF!": "=#REF!", "#NUM!": "=1E308*10"}
FILTERS = {"xlsx": "Calc MS Excel 2007 XML", "xls": "MS Excel 97", "ods": "calc8", "pdf": "calc_pdf_Export"}
TEXT_RESULT = 2
WIZARD = "com.sun.star.sheet.FunctionDescriptions"


def settings(**values):
    return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())


def put(cell, value):
    if isinstance(value, dict):
        cell.Formula = ERROR_FORMULAS[value["code"]]
    elif isinstance(value, bool):
        cell.Formula = f"={value}()".upper()
    elif value == "":
        cell.Formula = '=""'
    elif isinstance(value, str):
        cell.String = value
    elif value is not None:
        cell.Value = value


def read(cell):
    if cell.getError():
        return {"code": cell.String}
    return cell.String if cell.FormulaResultType2 == TEXT_RESULT else cell.Value


class Editor:
    """The steps of support.edits, on one sheet. Rows and columns count from 1."""

    def __init__(self, sheets, name):
        self.sheets, self.sheet = sheets, sheets[name]

    def put(self, cells):
        for address, value in cells.items():
            self.sheet.getCellRangeByName(address).setFormula(str(value))

    def insert_column(self, column):
        self.sheet.Columns.insertByIndex(column - 1, 1)

    def delete_column(self, column):
        self.sheet.Columns.removeByIndex(column - 1, 1)

    def insert_row(self, row):
        self.sheet.Rows.insertByIndex(row - 1, 1)

    def delete_row(self, row):
        self.sheet.Rows.removeByIndex(row - 1, 1)

    def shift_right(self, area):
        self.sheet.insertCells(self.sheet[area].RangeAddress, RIGHT)

    def move(self, area, to):
        self.sheet.moveRange(self.sheet[to][0, 0].CellAddress, self.sheet[area].RangeAddress)

    def copy(self, area, to):
        self.sheet.copyRange(self.sheet[to][0, 0].CellAddress, self.sheet[area].RangeAddress)

    def copy_values(self, area, to):
        self.sheet[to].DataArray = self.sheet[area].DataArray

    def sort_rows(self, area, column):
        self._sort(self.sheet[area], column - 1, across=False)

    def sort_columns(self, area, ranks):
        """The last row of the area is empty, and takes the ranks for a moment."""
        cells = self.sheet[area]
        last = cells.Rows.Count - 1
        keys = cells.getCellRangeByPosition(0, last, len(ranks) - 1, last)
        keys.setDataArray((tuple(map(float, ranks)),))
        self._sort(cells, last, across=True)
        keys.setDataArray((("",) * len(ranks),))

    def _sort(self, cells, key, across):
        fields = uno.Any(
            "[]com.sun.star.table.TableSortField", (TableSortField(Field=key, IsAscending=True),)
        )
        cells.sort(settings(IsSortColumns=across, ContainsHeader=False, SortFields=fields))

    def rename_sheet(self, name):
        self.sheet.Name = name

    def copy_sheet(self, name, position):
        self.sheets.copyByName(self.sheet.Name, name, position)


class Calc:
    def __init__(self, context):
        self.context = context
        self.create = lambda name: context.ServiceManager.createInstanceWithContext(name, context)
        self.desktop = self.create("com.sun.star.frame.Desktop")

    def _open(self, url):
        return self.desktop.loadComponentFromURL(url, "_blank", 0, settings(Hidden=True))

    def enter(self, cells, formulas, options=None, save=None):
        """Cells are [row, column, value]. Formulas are [row, column, text, array size or null]."""
        document = self._open("private:factory/scalc")
        for name, value in (options or {}).items():
            document.setPropertyValue(name, value)
        sheet, results = document.Sheets[0], []
        for row, column, value in cells:
            put(sheet[row - 1, column - 1], value)
        for row, column, text, size in formulas:
            height, width = size or (1, 1)
            area = sheet[row - 1 : row - 1 + height, column - 1 : column - 1 + width]
            if size:
                area.ArrayFormula = text
            else:
                area[0, 0].FormulaLocal = text
            results.append([[read(area[down, across]) for across in range(width)] for down in range(height)])
        if save:
            document.storeToURL(uno.systemPathToFileUrl(save[0]), settings(FilterName=save[1]))
        document.close(True)
        return results

    def recalculate(self, path, address):
        document = self._open(uno.systemPathToFileUrl(path))
        document.calculateAll()
        value = read(document.Sheets[0][address])
        document.close(True)
        return value

    def edit(self, path, steps, output, recalculate=False):
        document = self._open(uno.systemPathToFileUrl(path))
        for sheet, action, *details in steps:
            getattr(Editor(document.Sheets, sheet), action)(*details)
        if recalculate:
            document.calculateAll()
        kind = FILTERS[output.rpartition(".")[2]]
        document.storeToURL(uno.systemPathToFileUrl(output), settings(FilterName=kind))
        document.close(True)

    def wizard(self):
        """What the Function Wizard lists: each function's help, and its arguments."""
        document = self._open("private:factory/scalc")
        described = [{x.Name: x.Value for x in entry} for entry in self.create(WIZARD)]
        document.close(True)
        return {
            x["Name"]: [
                x["Description"],
                [[y.Name, y.Description, y.IsOptional] for y in x["Arguments"] or ()],
            ]
            for x in described
        }

    def disable(self, extension):
        manager = self.context.getValueByName("/singletons/com.sun.star.deployment.ExtensionManager")
        manager.disableExtension(manager.getDeployedExtension("user", extension, "", None), None, None)

    def set_locale(self, tag):
        access = self.create("com.sun.star.configuration.ConfigurationProvider").createInstanceWithArguments(
            "com.sun.star.configuration.ConfigurationUpdateAccess",
            settings(nodepath="/org.openoffice.Setup/L10N"),
        )
        access.setPropertyValue("ooSetupSystemLocale", tag)
        access.commitChanges()


def connect(office, address):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
    deadline = time.monotonic() + 120
    while office.poll() is None and time.monotonic() < deadline:
        with suppress(NoConnectException):
            return resolver.resolve(f"uno:{address};StarOffice.ComponentContext")
        time.sleep(0.2)
    raise SystemExit("LibreOffice did not start")


def main():
    address = f"pipe,name=pctdiff{os.urandom(8).hex()};urp"
    command = [sys.argv[1], "--headless", "--norestore", f"--accept={address}"]
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    office = subprocess.Popen(command, start_new_session=True, **quiet)
    try:
        calc = Calc(connect(office, address))
        for line in sys.stdin:
            action, details = json.loads(line)
            print(json.dumps(getattr(calc, action)(**details)), flush=True)
        with suppress(Exception):  # the connection may drop before the answer comes
            calc.desktop.terminate()
        office.wait(60)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(office.pid, signal.SIGKILL)


if __name__ == "__main__":
    main()
