"""The command `pctdiff inspect`."""

from typing import Any

import pctdiff
from pctdiff.cli.options import File, Json, with_flags
from pctdiff.cli.terminal import show, show_json, show_table


@with_flags
def inspect(file: File, as_json: Json = False, **flags: Any) -> None:
    """List numeric columns, with a command to paste."""
    show_sheets(pctdiff.inspect(file, **flags), as_json)


def show_sheets(report: "pctdiff.InspectReport", as_json: bool) -> None:
    """Prints each sheet's numeric columns, and the commands that would compare them."""
    if as_json:
        show_json(report)
        return
    for view in report.sheets:
        header = f"header in row {view.header_row}" if view.header_row else "no header"
        columns = "numeric columns:" if view.numeric_columns else "no numeric columns"
        show(f'Sheet "{view.sheet}": {header}, {columns}')
        show_table(
            [
                [numeric.column, numeric.header or "", "  ".join(numeric.examples)]
                for numeric in view.numeric_columns
            ]
        )
        if view.command:
            show("Not sure what to compare. A guess:" if view.doubt else "To compare them, for example:")
            show(f"  {view.command}")
        if view.doubt:
            show(view.doubt)
        if view.other_commands:
            show("\n  ".join(["Or:", *view.other_commands]))
        show()
