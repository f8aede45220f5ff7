"""Gives a tour of the functions, which this workbook carries as LAMBDAs, and a list that uses them."""

from collections.abc import Sequence
from dataclasses import replace

from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.worksheet import Worksheet

from pctdiff.functions import formulas, lambdas
from pctdiff.functions.catalog import FUNCTIONS, Function
from pctdiff.xlsx.drawn import Chart
from tools.template_builder import checks, inputs, look, pair
from tools.template_builder.listing import Column, Listing, Setting, notes, ranking
from tools.template_builder.summary import Summary

_INPUTS = "BCD"
_RESULT = 5
_LAST_COLUMN = 9
_FIRST_HEADER_ROW = 5
_ACCEPTS = {
    "value": inputs.ANY_NUMBER,
    "offset": inputs.ANY_NUMBER,
    "limit": inputs.PERCENT_LIMIT,
    "base": inputs.one_of(formulas.BASES),
    "fallback": inputs.SHORT_TEXT,
}

_Values = Sequence[float | str | None]
# The function, its inputs, what follows the call, and the lesson.
_LESSONS: tuple[tuple[str, _Values, str, str], ...] = (
    ("PCTDIFF", (90, 110), "%", "For a cell in percent format, put % after the call."),
    ("PCTDIFF", (90, None), "", "A missing value is not read as zero: the result stays blank."),
    ("PCTCHANGE", (0, 5), "", "There is no percent of zero, so this #N/A is the right answer."),
    ("PCTCHANGE", (0, 5, "new"), "", "Give if_undefined to show something else there."),
    ("PCTCHANGE", (-40, -30), "", "A rise is positive, also from a negative start."),
    ("PCTWITHIN", (11.2, 14.4, 25), "", "These differ by exactly 25%, and a result on its limit passes."),
)
_SPILLED_PAIRS = ((48, 52), (3.6, 3.2))
_SPILLED_FORMATS = {"pct_diff": look.PERCENT, "larger": look.NUMBER}
_SAMPLES = (
    ("Parcel weight (kg)", 48, 52),
    ("Ticket price", 90, 110),
    ("Room length (m)", 6.42, 6.38),
    ("Daily visitors", 2200, 1800),
    ("Tank level (L)", 755, 731),
    ("Battery life (h)", 9.5, 10.5),
)


def _signature(function: Function) -> str:
    names = (f"[{argument.name}]" if argument.optional else argument.name for argument in function.arguments)
    return f"{function.name}({', '.join(names)})"


def _write_header(sheet: Worksheet, row: int, title: str, about: str) -> None:
    look.put_headers(sheet, row, title, ["First", "Second", "Third", "Result"])
    look.put_across(sheet, row, _RESULT + 1, _LAST_COLUMN, about, look.HEADER)
    look.set_heights(sheet, {row - 1: 10, row: 22})


def _write_inputs(sheet: Worksheet, row: int, function: Function, values: _Values) -> None:
    look.put(sheet, row, 1, None, look.RESULT)
    look.put(sheet, row, 1 + len(_INPUTS), None, look.RESULT)
    for number, (argument, value) in enumerate(zip(function.arguments, values, strict=False), 2):
        cell = look.put(sheet, row, number, value, look.INPUT, look.NUMBER)
        _ACCEPTS[argument.role].apply(sheet, cell.coordinate)
    look.set_heights(sheet, {row: 20})


def _write_call(sheet: Worksheet, row: int, formula: str, area: str, shown: look.Format) -> None:
    """Writes the formula as text, and beside it the formula at work."""
    text = look.put(sheet, row, 1, formula, look.CODE)
    text.data_type = "s"
    text.quotePrefix = True
    look.put(sheet, row, _RESULT, ArrayFormula(area, formula), look.ANSWER, shown)


def _write_example(
    sheet: Worksheet, row: int, function: Function, values: _Values, suffix: str, about: str | CellRichText
) -> None:
    _write_inputs(sheet, row, function, values)
    operands = ",".join(f"{letter}{row}" for letter in _INPUTS[: len(values)])
    shown = look.FRACTION if suffix else look.DIFFERENCE
    _write_call(sheet, row, f"={function.name}({operands}){suffix}", f"E{row}", shown)
    look.put_across(sheet, row, _RESULT + 1, _LAST_COLUMN, about, look.PROSE)
    look.set_heights(sheet, {row: 20 if isinstance(about, str) else 36})


def _write_spill(sheet: Worksheet, top: int, function: Function) -> None:
    headers = ["First", "Second", None, "Abs diff", "Average", "Pct diff", "Larger"]
    look.put_headers(sheet, top, "One formula, a whole table", headers)
    look.put(sheet, top, _LAST_COLUMN, _signature(function), look.HEADER)
    look.set_heights(sheet, {top - 1: 10, top: 22})
    pairs = (function.example, *_SPILLED_PAIRS)
    first, last = top + 1, top + len(pairs)
    for row, values in enumerate(pairs, first):
        _write_inputs(sheet, row, function, values)
        for number, field in enumerate(function.fields, _RESULT):
            look.put(sheet, row, number, None, look.ANSWER, _SPILLED_FORMATS.get(field, look.DIFFERENCE))
    formula = f"={function.name}(B{first}:B{last},C{first}:C{last})"
    _write_call(sheet, first, formula, f"E{first}:H{last}", look.DIFFERENCE)
    look.put(sheet, first, _LAST_COLUMN, function.help, look.PROSE)
    sheet.merge_cells(f"I{first}:I{last}")


def _write_tour(book: Workbook) -> None:
    instructions = "Change the yellow cells. The functions live in this file, and work on any sheet you add."
    sheet = look.new_sheet(book, "Tour", "The pctdiff functions", instructions, landscape=True)
    needs = "Needs Excel 365 or 2024. In older versions and in LibreOffice the results turn into errors."
    look.put(sheet, 3, 1, needs, look.NOTICE)
    look.set_heights(sheet, {3: 20})
    look.set_widths(sheet, [33, 10, 11, 10, 13, 12, 12, 12, 52])
    single = [function for function in FUNCTIONS.values() if not function.fields]
    _write_header(sheet, _FIRST_HEADER_ROW, "Formula", "What it gives")
    for row, function in enumerate(single, _FIRST_HEADER_ROW + 1):
        about = look.with_lead(_signature(function), function.help)
        _write_example(sheet, row, function, function.example, "", about)

    spill_header = _FIRST_HEADER_ROW + len(single) + 2
    _write_spill(sheet, spill_header, FUNCTIONS["PCTCOMPARE"])

    lessons_header = spill_header + len(_SPILLED_PAIRS) + 3
    _write_header(sheet, lessons_header, "Good to know", "Why")
    for row, (name, values, suffix, lesson) in enumerate(_LESSONS, lessons_header + 1):
        _write_example(sheet, row, FUNCTIONS[name], values, suffix, lesson)
    look.freeze(sheet, 3, "B6")


def _pairs() -> Listing:
    has_limit = checks.usable("{top_b}")
    judged = f'IF({has_limit},IF(PCTWITHIN({{a}},{{b}},{{top_b}}),"PASS","FAIL"),"REVIEW")'
    note = f'IF({{check}}="REVIEW",{checks.NO_LIMIT},"")'
    percent, change = pair.measure('PCTDIFF({a},{b},"n/a")'), pair.measure('PCTCHANGE({a},{b},"n/a")')
    results = (
        Column("gap", "Abs diff", 17, look.DIFFERENCE, pair.measure("ABSDIFF({a},{b})")),
        Column("pct", "Pct diff\n(% of mean)", 17, look.PERCENT, percent, checks.PASS_RATE),
        Column("change", "Pct change\n(% of first)", 17, look.SIGNED, change, checks.PASSED),
    )
    limit = Setting("Limit (% of mean)", 10, inputs.PERCENT_LIMIT)
    columns = [
        Column("name", "Pair", 28, look.NAME, inputs.SHORT_TEXT, checks.ROWS),
        Column("a", "First", 16, look.NUMBER, inputs.ANY_NUMBER),
        Column("b", "Second", 18, look.NUMBER, inputs.ANY_NUMBER, limit),
        *(replace(column, dynamic=True) for column in results),
        Column("check", "Check", 17, look.VERDICT, pair.verdict(judged), checks.FAILED, dynamic=True),
        notes(pair.note(note), 24, checks.TO_REVIEW),
        *ranking('IF(ISNUMBER({pct}),ROUND({pct},9),IF({check}="FAIL",1E+300,""))'),
    ]
    instructions = "Set the limit, and type a pair a row in the yellow cells. Click a result to see its call."
    return Listing("Pairs", "Pairs against a limit", instructions, columns, _SAMPLES)


def fill(book: Workbook) -> Chart:
    for name, function in FUNCTIONS.items():
        comment, definition = lambdas.comment(function), lambdas.definition(function)
        book.defined_names.add(DefinedName(name, comment=comment, attr_text=definition))
    _write_tour(book)
    pairs = _pairs()
    pairs.add_to(book)
    keys = ("a", "b", "gap", "pct", "check")
    title = "The ten largest percent differences (% of mean)"
    plots = checks.plots("{pct}")
    return Summary(pairs, "Pair", "{name}", keys, title, plots).add_to(book)
