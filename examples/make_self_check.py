"""Makes the self-check workbooks from tests/data/cases.tsv: `python examples/make_self_check.py`.

Needs the `test` extra. No formula is stored with a result, so every verdict is the reader's own.
"""

import sys
from datetime import datetime
from io import BytesIO
from itertools import groupby
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range, xl_rowcol_to_cell

from pctdiff.functions import lambdas
from pctdiff.functions.catalog import FUNCTIONS
from pctdiff.run.files import replacing
from pctdiff.values.cells import CellError

EXAMPLES = Path(__file__).parent
sys.path.insert(0, str(EXAMPLES.parent / "tests"))

from support.cases import CASES, table  # noqa: E402

NO_RESULT = ""
# On a sheet of cases, counted from 0.
TOP, ALONE_VERDICT, RANGE_VERDICT, INPUTS = 2, 1, 2, 3

LOOKS = {
    "title": {"font_size": 18, "bold": True, "font_color": "#1F3A5F"},
    "heading": {"bold": True, "font_color": "white", "bg_color": "#1F3A5F"},
    "heading right": {"bold": True, "font_color": "white", "bg_color": "#1F3A5F", "align": "right"},
    "right": {"align": "right"},
    "verdict": {"font_size": 20, "bold": True, "bg_color": "#EEF2F6", "align": "center", "valign": "vcenter"},
    "hint": {"bold": True, "font_color": "#B3261E"},
    "remark": {"font_color": "#5B6673"},
    "time": {"font_color": "#5B6673", "num_format": "yyyy-mm-dd hh:mm"},
    "green": {"font_color": "white", "bg_color": "#1E7B45"},
    "red": {"font_color": "white", "bg_color": "#B3261E"},
}


class Route(NamedTuple):
    file: str
    holds_lambdas: bool
    subject: str
    if_no_answer: str


class Tally(NamedTuple):
    cases: int
    verdicts: list[str]  # the ranges that say "ok": for calls alone, and in a range
    first_result: str


# Two files, because a defined name would answer in the add-in's place.
ROUTES = (
    Route(
        "self-check-lambdas.xlsx",
        True,
        "Checks the LAMBDA functions that this workbook holds. Nothing needs to be installed.",
        "This program does not run these LAMBDAs. They need Excel for Microsoft 365 or Excel 2024.",
    ),
    Route(
        "self-check-addin.xlsx",
        False,
        "Checks the pctdiff add-in for Excel on Windows. This workbook holds no functions of its own.",
        "The add-in does not answer. Run: pctdiff addin status",
    ),
)


def make(folder):
    for route in ROUTES:
        draft = BytesIO()
        with Workbook(draft, {"in_memory": True}) as book:
            book.set_properties({"title": "pctdiff self-check", "created": datetime(2026, 1, 1)})
            looks = {name: book.add_format(look) for name, look in LOOKS.items()}
            front = book.add_worksheet("Verdict")
            tallies = {}
            for name, function in FUNCTIONS.items():
                tallies[name] = write_cases(book.add_worksheet(f"{name} cases"), function, looks)
                if route.holds_lambdas:
                    book.define_name(name, "=" + lambdas.definition(function))
            write_verdict(front, route, tallies, looks)
        save(draft, folder / route.file)


def save(draft, target):
    # forceFullCalc outlasts a save, so a copy that someone passes on calculates afresh too.
    on_load = b'fullCalcOnLoad="1"'
    with ZipFile(draft) as source, replacing(target, overwrite=True) as file, ZipFile(file, "w") as archive:
        for entry in source.infolist():
            archive.writestr(entry, source.read(entry).replace(on_load, on_load + b' forceFullCalc="1"'))


def write_cases(sheet, function, looks):
    notes = (row[-1] for row in table("cases.tsv"))
    cases = [pair for pair in zip(CASES, notes, strict=True) if pair[0].function == function.name]
    cases.sort(key=lambda pair: len(pair[0].arguments))
    results = function.fields or ("result",)
    width, bottom = len(results), TOP + len(cases) - 1
    expected, alone, ranged = (INPUTS + len(function.arguments) + width * block for block in range(3))

    blocks = {1: "Verdict", INPUTS: "Arguments", expected: "Expected", alone: "Alone", ranged: "In a range"}
    titles = ["Case", "Alone", "In a range", *(x.name for x in function.arguments), *results * 3]
    for column, title in enumerate(titles):
        sheet.write_column(
            0, column, [blocks.get(column), title], looks["heading right" if column else "heading"]
        )
    sheet.set_column(0, 0, 42)
    sheet.set_column(1, len(titles) - 1, 16, looks["right"])
    sheet.freeze_panes(TOP, INPUTS)
    fit_to_page(sheet)

    for row, (case, note) in enumerate(cases, TOP):
        sheet.write_string(row, 0, note)
        write_cells(sheet, row, INPUTS, case.arguments)
        write_cells(sheet, row, expected, case.expected)
        write_call(sheet, case, row, row, alone)
        for column, got in ((ALONE_VERDICT, alone), (RANGE_VERDICT, ranged)):
            tests = ",".join(matches(row, got + x, expected + x) for x in range(width))
            sheet.write_formula(row, column, f'=IF(AND({tests}),"ok","WRONG")', None, NO_RESULT)
    for _, group in groupby(enumerate(cases, TOP), key=lambda entry: len(entry[1][0].arguments)):
        rows = [row for row, _ in group]
        write_call(sheet, cases[rows[0] - TOP][0], rows[0], rows[-1], ranged)
    colour(sheet, xl_range(TOP, ALONE_VERDICT, bottom, RANGE_VERDICT), 'B3="WRONG"', looks["red"])

    verdicts = [f"'{sheet.name}'!{xl_range(TOP, x, bottom, x)}" for x in (ALONE_VERDICT, RANGE_VERDICT)]
    return Tally(len(cases), verdicts, f"'{sheet.name}'!{xl_rowcol_to_cell(TOP, alone)}")


def write_cells(sheet, row, left, cells):
    for column, cell in enumerate(cells, left):
        if isinstance(cell, CellError) or cell == "":
            sheet.write_formula(row, column, f"={cell}" if cell else '=""', None, NO_RESULT)
        else:
            sheet.write(row, column, cell)


def write_call(sheet, like, top, bottom, left):
    """A call on these rows' arguments. An array of fixed size works in Excel with and without spilling."""
    ranges = (xl_range(top, INPUTS + x, bottom, INPUTS + x) for x in range(len(like.arguments)))
    text, right = f"={like.function}({','.join(ranges)})", left + len(like.expected) - 1
    if (top, left) == (bottom, right):
        sheet.write_formula(top, left, text, None, NO_RESULT)
    else:
        sheet.write_array_formula(top, left, bottom, right, text, None, NO_RESULT)


def matches(row, got_column, expected_column):
    """The same error, text or truth value, or the same number to 12 digits."""
    got, expected = xl_rowcol_to_cell(row, got_column), xl_rowcol_to_cell(row, expected_column)
    return (
        f"IF(TYPE({got})<>TYPE({expected}),FALSE,"
        f"IF(ISERROR({expected}),IFERROR(ERROR.TYPE({got})=ERROR.TYPE({expected}),FALSE),"
        f"IF(ISNUMBER({expected}),ABS({got}-{expected})<=ABS({expected})/10^12,EXACT({got},{expected}))))"
    )


def write_verdict(sheet, route, tallies, looks):
    sheet.hide_gridlines(2)
    sheet.set_column("A:D", 23)
    fit_to_page(sheet)
    sheet.write("A1", "pctdiff self-check", looks["title"])
    sheet.write("A2", route.subject)

    counts, total = f"C10:D{9 + len(tallies)}", 2 * len(CASES)
    passed, failed = f'"PASS: all {total} checks are right"', f'"FAIL: "&({total}-SUM({counts}))'
    verdict = f'=IF(SUM({counts})={total},{passed},{failed}&" of {total} checks are wrong")'
    sheet.set_row(3, 56)
    sheet.merge_range("A4:D4", "", looks["verdict"])
    sheet.write_formula("A4", verdict, looks["verdict"], NO_RESULT)
    colour(sheet, "A4:D4", 'LEFT($A$4,4)="PASS"', looks["green"])
    colour(sheet, "A4:D4", 'LEFT($A$4,4)="FAIL"', looks["red"])

    hint = f'=IF(ISNUMBER({tallies["PCTDIFF"].first_result}),"","{route.if_no_answer}")'
    sheet.write_formula("A5", hint, looks["hint"], NO_RESULT)
    sheet.write(
        "A6", "While the box is grey, nothing has been calculated: click Enable Editing.", looks["remark"]
    )
    sheet.write("A7", "Calculated at", looks["remark"])
    sheet.write_formula("B7", "=NOW()", looks["time"], NO_RESULT)

    sheet.write("A9", "Function", looks["heading"])
    sheet.write_row("B9", ["Cases", "Right alone", "Right in a range"], looks["heading right"])
    for row, (name, tally) in enumerate(tallies.items(), 9):
        sheet.write_row(row, 0, [name, tally.cases])
        for column, area in enumerate(tally.verdicts, 2):
            sheet.write_formula(row, column, f'=COUNTIF({area},"ok")', None, NO_RESULT)
    colour(sheet, counts, "C10<$B10", looks["red"])
    sheet.write(
        10 + len(tallies), 0, "Each function's sheet shows its cases, wrong ones in red.", looks["remark"]
    )


def colour(sheet, area, condition, look):
    sheet.conditional_format(area, {"type": "formula", "criteria": f"={condition}", "format": look})


def fit_to_page(sheet):
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)


if __name__ == "__main__":
    make(EXAMPLES)
