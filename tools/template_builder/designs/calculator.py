"""Compares two values by every measure, with the working, a guide and worked examples."""

from dataclasses import replace

from openpyxl import Workbook
from openpyxl.worksheet.worksheet import Worksheet

from pctdiff.xlsx import palette
from pctdiff.xlsx.drawn import Chart
from tools.template_builder import inputs, look, pair
from tools.template_builder.listing import Column, Figure, Listing, notes, ranking
from tools.template_builder.pair import A, B, first_of
from tools.template_builder.summary import Charted, Summary

_LAST_COLUMN = 8
_CELLS = {"a": "$B$4", "b": "$B$5", "gap": "$B$8", "average": "$B$9"}
_GUIDE = (
    ("Percent difference", "Neither value is the baseline: two quotes, two labs. The order does not matter."),
    (
        "Percent change",
        "One value came first: last year and this year. The order matters, and so does the sign.",
    ),
    (
        "Percent error",
        "One value is known to be right. Put it first, and read the percent change without its sign.",
    ),
    (
        "Absolute difference",
        "The unit matters, the values are near zero or differ in sign, or zero is arbitrary (°C).",
    ),
)
_EXAMPLES = (
    ("Two prices", 90, 110, '"$"#,##0'),
    ("Two weights", 48, 52, '0" kg"'),
    ("Two engine speeds", 1800, 2200, '#,##0" rpm"'),
    ("Two fuel prices, a litre", 3.2, 3.6, '"€"0.00'),
)
_SAMPLES = (
    ("Price of a chair ($)", 90, 110),
    ("Weight on two scales (kg)", 48, 52),
    ("Engine speed (rpm)", 1800, 2200),
    ("Fuel (€ a litre)", 3.2, 3.6),
    ("Route length (km)", 42.6, 40.1),
    ("Rainfall in two gauges (mm)", 31, 23),
    ("Two stock counts", 640, 640),
)
_MEASURES = (
    Column("gap", "Abs diff", 14, look.DIFFERENCE, pair.ROUNDED_GAP),
    Column("average", "Average", 14, look.DIFFERENCE, pair.ROUNDED_AVERAGE),
    Column("pct", "Pct diff\n(% of mean)", 16, look.PERCENT, pair.PCT_DIFF),
    Column("forth", "Pct change\n(% of first)", 16, look.SIGNED, pair.PCT_CHANGE),
    Column("back", "Change back\n(% of second)", 17, look.SIGNED, pair.PCT_CHANGE_BACK),
)


def _term(value: str) -> str:
    """Returns an input as it is shown after an operator, where a negative number needs brackets."""
    return f'IF({value}<0,"("&{value}&")",{value})'


def _change_working(old: str, new: str, which: str) -> str:
    working = f'"("&{new}&" − "&{_term(old)}&") / |"&{old}&"| × 100"'
    return f'IF({old}=0,"The {which} value is zero, and there is no percent of zero",{working})'


def _write_answers(sheet: Worksheet) -> None:
    for row, label, value in ((4, "First value", 90), (5, "Second value", 110)):
        look.put(sheet, row, 1, label, look.LABEL)
        look.put(sheet, row, 2, value, look.INPUT, look.NUMBER)
        look.set_heights(sheet, {row: 22})
    inputs.ANY_NUMBER.apply(sheet, "B4:B5")
    opposite = f'IF(SIGN({A})*SIGN({B})<0,"The signs differ, so the percent difference says little","")'
    look.put(sheet, 4, 3, f"={pair.note(opposite)}".format_map(_CELLS), look.NOTICE)

    quotient = '{gap}&" / |"&{average}&"| × 100"'
    sign = first_of((f"{A}>{B}", '" > "'), (f"{A}<{B}", '" < "'), otherwise='" = "')
    percent = (
        'IF({average}=0,"The average is zero, and there is no percent of zero",'
        f'{quotient}&", the absolute difference as a percent of the average")'
    )
    forth, back = _change_working(A, B, "first"), _change_working(B, A, "second")
    answers = (
        ("Absolute difference", pair.ROUNDED_GAP, look.DIFFERENCE, f'"|"&{A}&" − "&{_term(B)}&"|"'),
        ("Average", pair.ROUNDED_AVERAGE, look.DIFFERENCE, f'"("&{A}&" + "&{_term(B)}&") / 2"'),
        ("Percent difference (%)", pair.PCT_DIFF, look.PERCENT, percent),
        ("Which is larger", pair.measure(pair.LARGER), look.NUMBER, f"{A}&{sign}&{B}"),
        ("Percent change, first to second (%)", pair.PCT_CHANGE, look.SIGNED, forth),
        ("Percent change, second to first (%)", pair.PCT_CHANGE_BACK, look.SIGNED, back),
    )
    look.put_headers(sheet, 7, "Measure", ["Result"])
    look.put_across(sheet, 7, 3, _LAST_COLUMN, "Working", look.HEADER)
    look.set_heights(sheet, {3: 10, 6: 10, 7: 22})
    for row, (label, formula, shown, working) in enumerate(answers, 8):
        look.put(sheet, row, 1, label, look.RESULT)
        look.put(sheet, row, 2, f"={formula}".format_map(_CELLS), look.ANSWER, shown)
        steps = f"={pair.measure(working)}".format_map(_CELLS)
        look.put_across(sheet, row, 3, _LAST_COLUMN, steps, look.PROSE)
        look.set_heights(sheet, {row: 21})
    look.show_tenths_as_cents(sheet, "B8")


def _write_guide(sheet: Worksheet, top: int) -> None:
    look.put(sheet, top, 1, "Which measure", look.HEADER)
    look.put_across(sheet, top, 2, _LAST_COLUMN, "When it fits", look.HEADER)
    look.set_heights(sheet, {top: 22})
    for row, (measure, when) in enumerate(_GUIDE, top + 1):
        look.put(sheet, row, 1, measure, look.RESULT)
        look.put_across(sheet, row, 2, _LAST_COLUMN, when, look.PROSE)
        look.set_heights(sheet, {row: 20})


def _write_examples(sheet: Worksheet, top: int) -> None:
    look.put_headers(
        sheet, top, "Worked examples", ["First", "Second", *(column.header for column in _MEASURES)]
    )
    look.set_heights(sheet, {top: 34})
    for row, (label, first, second, code) in enumerate(_EXAMPLES, top + 1):
        unit = look.Format(code)
        cells = {"a": f"B{row}", "b": f"C{row}"}
        look.put(sheet, row, 1, label, look.RESULT)
        look.put(sheet, row, 2, first, look.RESULT, unit)
        look.put(sheet, row, 3, second, look.RESULT, unit)
        for number, column in enumerate(_MEASURES, 4):
            shown = unit if column.shown == look.DIFFERENCE else column.shown
            look.put(sheet, row, number, f"={column.content}".format_map(cells), look.RESULT, shown)
        look.set_heights(sheet, {row: 20})


def _pairs() -> Listing:
    def of_percents(label: str, function: str) -> Figure:
        formula = f'IF(COUNT({{all_pct}})=0,"n/a",{function}({{all_pct}}))'
        return Figure(f"{label} pct diff", formula, look.PERCENT)

    figures = {"pct": of_percents("Median", "MEDIAN"), "forth": of_percents("Largest", "MAX")}
    compared = Figure("Pairs compared", "COUNT({all_gap})")
    review = Figure("To review", 'COUNTIF({all_larger},"REVIEW")')
    columns = [
        Column("name", "Pair", 29, look.NAME, inputs.SHORT_TEXT, compared),
        Column("a", "First", 13, look.NUMBER, inputs.ANY_NUMBER),
        Column("b", "Second", 13, look.NUMBER, inputs.ANY_NUMBER),
        *(replace(column, top=figures.get(column.key)) for column in _MEASURES),
        Column("larger", "Larger", 12, look.VERDICT, pair.verdict(pair.LARGER)),
        notes(pair.note('IF({pct}="n/a","The average is zero","")'), 22, review),
        *ranking('IF(ISNUMBER({pct}),ROUND({pct},9),"")'),
    ]
    instructions = "Type or paste a pair a row in the yellow cells."
    return Listing("Pairs", "Many pairs", instructions, columns, _SAMPLES)


def fill(book: Workbook) -> Chart:
    instructions = "Type two numbers in the yellow cells. For a whole list, use the Pairs sheet."
    sheet = look.new_sheet(book, "Calculator", "Percent difference calculator", instructions, landscape=True)
    look.set_widths(sheet, [35, 16, 13, 13, 13, 16, 16, 17])
    _write_answers(sheet)
    _write_guide(sheet, 15)
    _write_examples(sheet, 21)
    look.freeze(sheet, 2, "B4")
    pairs = _pairs()
    pairs.add_to(book)
    keys = ("a", "b", "gap", "pct", "larger")
    title = "The ten largest percent differences (% of mean)"
    plots = [Charted("Pct diff", palette.NAVY, "{pct}")]
    return Summary(pairs, "Pair", "{name}", keys, title, plots).add_to(book)
