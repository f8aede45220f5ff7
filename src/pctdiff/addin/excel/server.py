"""What the add-in starts and calls: the functions of `pctdiff.addin.udfs`, with errors as integers.

No other result is an integer, so the VBA can make real errors of them and leave all text alone.
"""

import xlwings

from pctdiff.addin.excel.functions import xlwings_functions
from pctdiff.addin.excel.values import error_number

globals().update(xlwings_functions(write_error=error_number))


def serve(class_id: str) -> None:
    """Answers the add-in's calls until Excel lets go of the server."""
    xlwings.serve(class_id)  # type: ignore[call-arg]  # typed as its stand-in off Windows
