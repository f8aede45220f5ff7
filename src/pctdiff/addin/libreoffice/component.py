"""The UNO component that Calc calls. Runs inside LibreOffice, whose loader reads `g_ImplementationHelper`."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import uno
import unohelper

from pctdiff.addin.libreoffice.identity import INTERFACE, SERVICE
from pctdiff.addin.libreoffice.values import answer
from pctdiff.functions.catalog import FUNCTIONS, Function


def _create(context: Any) -> object:
    """Returns the service that has a method for each function."""
    calc = context.ServiceManager.createInstanceWithContext("com.sun.star.sheet.FunctionAccess", context)
    methods = {name.lower(): _method(function, calc) for name, function in FUNCTIONS.items()}
    return type("Functions", (unohelper.Base, uno.getClass(INTERFACE)), methods)()


def _method(function: Function, calc: Any) -> Callable[..., Any]:
    def method(_self: object, *passed: Any) -> Any:
        # Remembered for one call only: the locale can change while Calc runs.
        rows = answer(function, passed, lru_cache(maxsize=None)(lambda: _decimal_mark(calc)))
        return tuple(tuple(row) for row in rows)

    return method


def _decimal_mark(calc: Any) -> str:
    """Returns the decimal mark that Calc puts into a number when it passes one as text."""
    return str(calc.callFunction("CONCATENATE", (0.5,))).strip("05")


g_ImplementationHelper = unohelper.ImplementationHelper()
g_ImplementationHelper.addImplementation(_create, SERVICE, (SERVICE,))
