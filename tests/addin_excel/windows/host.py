"""Stands in for Excel: pyopenvba's interpreter runs a built .xlam, and its Declares reach the real DLLs.

The interpreter has no public way to call a DLL, so this leans on its private modules.
"""

import ctypes
import os

from addin_excel.windows import com
from pyopenvba import ExcelFile
from pyopenvba.apps.excel import ExcelApplication, Range
from pyopenvba.interpreter._objects import VBAObject
from pyopenvba.interpreter._values import EMPTY, MISSING, VBAArray, VBAErrorValue, VBAInt, error

from pctdiff.addin.excel.launch import dll_name
from pctdiff.values.cells import CellError

NUMBERS = {"#NULL!": 2000, "#DIV/0!": 2007, "#VALUE!": 2015, "#REF!": 2023, "#NAME?": 2029}
NUMBERS |= {"#NUM!": 2036, "#N/A": 2042, "#SPILL!": 2045, "#CALC!": 2050}
CODES = {number: code for code, number in NUMBERS.items()}

# The interpreter cuts every range it reads to the used range. Excel does not, and the VBA must cope.
Range.bounded = lambda self: self.first


class Host:
    def __init__(self, addin):
        self.excel = ExcelApplication.open(addin, with_vba=False)
        with ExcelFile(addin) as book:
            for name, source in book.vba_modules().items():
                # The interpreter has no WithEvents, so tests call the handlers themselves.
                kind = "document" if "VB_Base" in source else "standard"
                self.excel.add_module(source.replace("WithEvents ", ""), name=name, kind=kind)
        self.excel.application._this_workbook = self.excel.workbook
        self.excel.add_workbook()
        self.sheet = self.excel.sheet().sheet
        self.starts = []  # the command of each attempt to start Python
        self.sent = []  # the arguments of each call to it
        self._interpreter = self.excel.interpreter
        self._call_vba_name = self._interpreter._call_name
        self._interpreter._call_name = self._call_name

    def call(self, name, *arguments):
        """What a formula would give: a cell, or rows of cells."""
        result = self._interpreter.run(name, [_argument(argument) for argument in arguments])
        if not isinstance(result, VBAArray):
            return _cell(result)
        height = 1 if result.dimensions == 1 else result.bounds[0][1] - result.bounds[0][0] + 1
        return [[_cell(item) for item in result.items[row::height]] for row in range(height)]

    def range(self, address, rows=None, sheet=None):
        block = (sheet or self.sheet).vba_get("Range", [address])
        for r, row in enumerate(rows or (), 1):
            for c, value in enumerate(row, 1):
                # The apostrophe keeps "12" as text.
                typed = "'" + value if isinstance(value, str) else _argument(value)
                block.vba_get("Cells", [r, c]).vba_set("Value2", typed)
        return block

    def server(self):
        return self._interpreter.module("Bridge").variables["server"].get().dispatch

    def close(self):
        """Ends Python and unloads the DLL, as the end of Excel's process would."""
        if self.starts:
            self._interpreter.run("Bridge.Disconnect")
            self.starts.clear()
        kernel = ctypes.WinDLL("kernel32")
        kernel.GetModuleHandleW.restype = ctypes.c_void_p
        while handle := kernel.GetModuleHandleW(dll_name(64)):
            kernel.FreeLibrary(ctypes.c_void_p(handle))

    def _call_name(self, callee, arguments, frame, **options):
        name = callee.name.lower()
        if name == "environ":
            return os.environ.get(self._interpreter.evaluate(arguments[0].value, frame), "")
        if name == "strptr":
            self._text = ctypes.create_unicode_buffer(self._interpreter.evaluate(arguments[0].value, frame))
            return ctypes.addressof(self._text)
        if frame and name in frame.module.declares:
            return self._call_dll(frame.module.declares[name], arguments, frame)
        return self._call_vba_name(callee, arguments, frame, **options)

    def _call_dll(self, declared, arguments, frame):
        """Passes each argument as the Declare says."""
        types = {"Long": ctypes.c_int32, "LongPtr": ctypes.c_ssize_t}
        function = ctypes.WinDLL(declared.library, winmode=0)[declared.alias or declared.name]
        function.restype = types[declared.returns]
        passed, results = [], []
        for parameter, argument in zip(declared.params, arguments, strict=True):
            if not parameter.by_val:
                assert parameter.declared == "Variant"
                variant = com.Variant()
                passed.append(ctypes.byref(variant))
                results.append(
                    (self._interpreter.lookup(argument.value.name, frame, want_slot=True), variant)
                )
                continue
            value = self._interpreter.evaluate(argument.value, frame)
            is_text = parameter.declared == "String"
            passed.append(value.encode("mbcs", "replace") if is_text else types[parameter.declared](value))
        if declared.name == "XLPyDLLActivateAuto" and passed[2].value == 1:
            self.starts.append(passed[1].decode("mbcs"))
        returned = function(*passed)
        for slot, variant in results:
            value = variant.get()
            slot.set(_Remote(value, self.sent) if isinstance(value, com.Dispatch) else _from_com(value))
        return VBAInt(returned, "LongLong")


class _Remote(VBAObject):
    def __init__(self, dispatch, sent):
        self.dispatch, self.sent = dispatch, sent

    def vba_get(self, name, args=(), named=None):
        arguments = [_to_com(argument) for argument in args]
        if name == "CallUDF":
            self.sent.append(arguments[2].items)
        try:
            return _from_com(self.dispatch.call(name, *arguments))
        except com.ComError as failure:
            raise error(440, str(failure)) from None


def _argument(value):
    """A cell, ... for an omitted argument, or an array constant: a list of rows, or one flat row."""
    if isinstance(value, list) and isinstance(value[0], list):
        items = [_argument(cell) for column in zip(*value, strict=True) for cell in column]
        return VBAArray([(1, len(value)), (1, len(value[0]))], items=items)
    if isinstance(value, list):
        return VBAArray([(1, len(value))], items=[_argument(cell) for cell in value])
    if isinstance(value, CellError):
        return VBAErrorValue(NUMBERS[value.code])
    return EMPTY if value is None else MISSING if value is ... else value


def _cell(value):
    return CellError(CODES[value.number]) if isinstance(value, VBAErrorValue) else value


def _to_com(value):
    if isinstance(value, VBAArray):
        return com.Array(value.bounds, [_to_com(item) for item in value.items])
    if isinstance(value, VBAErrorValue):
        return com.cverr(value.number)
    return None if value is EMPTY else com.OMITTED if value is MISSING else value


def _from_com(value):
    if isinstance(value, com.Array):
        return VBAArray(value.bounds, items=[_from_com(item) for item in value.items])
    return EMPTY if value is None else VBAInt(value, "Long") if type(value) is int else value
