"""Types into each template, recalculates it, and compares what it then shows with the core.

LibreOffice recalculates the plain templates, and IronCalc the one with LAMBDAs.
"""

from functools import cache
from itertools import product
from statistics import fmean, median

import ironcalc
import openpyxl
import pytest
from openpyxl.formula.translate import Translator
from openpyxl.utils import range_boundaries

from pctdiff import core
from pctdiff.functions import worksheet
from pctdiff.functions.catalog import FUNCTIONS
from pctdiff.functions.cell_formulas import MISSING, NO_LIMIT, NOT_A_NUMBER
from pctdiff.pass_rule.absolute import WITHIN_ABSOLUTE
from pctdiff.pass_rule.level import BOTH_LOW
from pctdiff.templates.bundled import TEMPLATES
from pctdiff.values.cells import NA, CellError
from support import ROOT, spikes
from support.judging import passes
from support.libreoffice import recalculate

# LibreOffice saves a print area of whole columns as $A:$K, which openpyxl does not read.
pytestmark = pytest.mark.filterwarnings("ignore:Print area cannot be set")

FOLDER = ROOT / "workbook_templates"
PLAIN = [name for name in TEMPLATES if name != "functions"]
LABELS, FIGURES, HEADERS, FIRST_ROW = 4, 5, 7, 8

PAIRS = [
    *[(90, 110), (110, 90), (7, 7), (1800, 2200), (100.04, 100), (1e-9, 1.2e-9), (2.5e9, 2.6e9)],
    *[(0, 0), (0, 5), (5, 0), (0, 0.3), (-40, -30), (-30, -40), (-5, 5), (-2, 7)],
    # On a limit used below, and just past it.
    *[(11.2, 14.4), (11.2, 14.4001), (1.1, 1.6), (1.1, 1.6001), (1.12, 1.4), (1.12, 1.4001), (2, 1.45)],
    *[(None, None), (None, 5), (5, None), (" ", 5), (" ", " ")],
    *[("12", " 15 "), ("9", 10), ("ND", 5), (0, "<0.5"), (NA, 5)],
    (3, 900),
]
LIMITS = {
    "Percent": (25, None, None),
    "Either": (25, 0.5, None),
    "Switch": (25, 0.5, 2),
    "Exempt": (25, None, 2),
    "Absolute": (None, 0.5, None),
    "Absolute, level": (None, 0.5, 2),
    "Exact": (0, None, None),
    "Perc*": (1, None, None),
    "<2 µm": (25, None, None),
}
UNSOUND = {
    "Empty": ((None, None, 2), "No limit given"),
    "Negative": ((-25, None, None), "Negative or text limit"),
    "Words": ((25, "low", None), "Negative or text limit"),
    "Digits": (("25", None, None), "Negative or text limit"),
    "Twice": ((25, None, None), "In Limits twice"),
    "twice": ((99, None, None), "In Limits twice"),
}
ANALYTES = [*LIMITS, " percent ", "Empty", "Negative", "Words", "Digits", "Twice", "P*"]
TOLERANCES = [(None, None), (25, None), (None, 0.5), (25, 0.5), (0, None), (-1, None), (25, "low")]
DEFAULT_TOLERANCE = 10
QUANTITIES = [12, 2.5, "3", 0, None, -1, "some"]
# The sign of a welcome change, and the sign in the net result.
TYPES = {"Income": (1, 1), " cost": (-1, -1), "Higher is better": (1, 0), "Lower is better": (-1, 0)}


def named(rows):
    """The rows by row number, each with a name."""
    return {number: (f"R{number}", *row) for number, row in enumerate(rows, FIRST_ROW)}


ROWS = {
    "calculator": named(PAIRS),
    "functions": named(PAIRS),
    "lab-duplicates": named((x, *pair) for x, pair in product(reversed(ANALYTES), PAIRS)),
    "spike-recovery": named(spikes.ROWS),
    "supplier-quotes": named((x, *pair) for x, pair in product(reversed(QUANTITIES), PAIRS)),
    "period-change": named((x, *pair) for x, pair in product([None, "Other", *TYPES], PAIRS)),
    "measurement-error": named((*pair, *x) for x, pair in product(reversed(TOLERANCES), PAIRS)),
}
LISTS = {
    "calculator": "Pairs",
    "functions": "Pairs",
    "lab-duplicates": "Results",
    "spike-recovery": "Results",
    "supplier-quotes": "Quotes",
    "period-change": "Lines",
    "measurement-error": "Measurements",
}


# Pairs whose difference or average has a binary residue, each with both as a person works them out.
NEAR_PAIRS = {
    (1800.00, 1800.10): [0.1, 1800.05],
    (123456789.01, 123456789.02): [0.01, 123456789.015],
    (-1800.00, 1800.10): [3600.1, 0.05],
    (1.8e-9, 1.8001e-9): [1e-13, 1.80005e-9],
    (1.8e20, 1.8001e20): [1e16, 1.80005e20],
}

# Small lists whose totals can be worked out by hand, by template and case.
CASES = {
    ("calculator", "near"): [("Near", *pair) for pair in NEAR_PAIRS],
    ("supplier-quotes", "zero"): [
        ("Desk", 2, 100, 90),
        ("Lamp", 10, 0, 30),
        ("Pen", 5, 2, 3),
        ("Ink", 1, 8, -8),
    ],
    ("period-change", "one-sided"): [
        ("Sales", "Income", 1000, 1100),
        ("Courses", "Income", None, 400),
        ("Hire", "Income", 70, 0),
        ("Rent", "Cost", 300, 300),
        ("Fair", "Cost", 50, None),
        ("Audit", "Cost", 0, 25),
        ("Orders", "Higher is better", None, 9),
    ],
    ("period-change", "left-out"): [
        ("Sales", "Income", 1000, 1100),
        ("Rent", "Cost", 300, "tbc"),
        ("Fees", None, 10, 20),
        ("Orders", "Higher is better", 5, "tbc"),
    ],
}


def cleared(name):
    """The template after following its own advice on clearing the samples."""
    book = openpyxl.load_workbook(FOLDER / f"{name}.xlsx")
    for key, defined in book.defined_names.items():
        if key.endswith("_inputs"):
            ((sheet, area),) = defined.destinations
            left, top, right, bottom = range_boundaries(area)
            for row in book[sheet].iter_rows(top, min(bottom, book[sheet].max_row), left, right):
                for cell in row:
                    cell.value = None
    return book


def table_formulas(sheet, row):
    """What the sheet's table gives a new row, by column."""
    return {
        column: Translator(f"={x.calculatedColumnFormula.attr_text}", f"A{FIRST_ROW}").translate_formula(
            f"A{row}"
        )
        for table in sheet.tables.values()
        for column, x in enumerate(table.tableColumns, 1)
        if x.calculatedColumnFormula
    }


def type_rows(sheet, rows):
    for number, row in rows.items():
        for column, formula in table_formulas(sheet, number).items():
            sheet.cell(number, column).value = formula
        for column, value in enumerate(row, 1):
            sheet.cell(number, column).value = str(value) if isinstance(value, CellError) else value


def type_settings(name, book):
    sheet = book[LISTS[name]]
    if name == "lab-duplicates":
        limits = LIMITS | {analyte: limits for analyte, (limits, _) in UNSOUND.items()}
        type_rows(
            book["Limits"], {n: row[1:] for n, row in named((k, "g", *x) for k, x in limits.items()).items()}
        )
    elif name == "spike-recovery":
        limits = spikes.LIMITS | {analyte: limits for analyte, (limits, _) in spikes.UNSOUND.items()}
        type_rows(book["Limits"], dict(enumerate(((x, *bounds) for x, bounds in limits.items()), FIRST_ROW)))
    elif name == "measurement-error":
        sheet["D5"] = DEFAULT_TOLERANCE
    elif name == "calculator":
        for index, (a, b) in enumerate(PAIRS):
            copy = book.copy_worksheet(book["Calculator"])
            copy.title = f"Try{index}"
            type_rows(copy, {4: ("First value", a), 5: ("Second value", b)})
    else:
        sheet["C7"], sheet["D7"] = "North", "South"


@cache
def template(name):
    return openpyxl.load_workbook(FOLDER / f"{name}.xlsx")


def as_seen(sheet, cells):
    """Drops empty cells. A list also loses its working columns, which are those that do not print."""
    cells = {at: value for at, value in cells.items() if value not in (None, "")}
    if sheet is None:
        return cells
    _, _, last_printed, _ = range_boundaries(sheet.print_area.partition("!")[2])
    return {(row, column): value for (row, column), value in cells.items() if column <= last_printed}


def inspected(name):
    """The template without what Excel's Document Inspector removes: all that is hidden."""
    book = openpyxl.load_workbook(FOLDER / f"{name}.xlsx")
    for sheet in list(book):
        columns = [x for x in sheet.column_dimensions.values() if x.hidden]
        for cell in (cell for row in sheet.iter_rows() for cell in row):
            if sheet.row_dimensions[cell.row].hidden or any(x.min <= cell.column <= x.max for x in columns):
                cell.value = None
        if sheet.sheet_state != "visible":
            book.remove(sheet)
    for key in [key for key, defined in book.defined_names.items() if defined.hidden]:
        del book.defined_names[key]
    return book


def stored(path):
    """Every sheet as {(row, column): value}, without its empty cells."""
    book = openpyxl.load_workbook(path, data_only=True, read_only=True)
    filled = {
        sheet.title: {(x.row, x.column): x.value for row in sheet for x in row if x.value not in (None, "")}
        for sheet in book
    }
    book.close()
    return filled


def read(name, sheets):
    lists = {sheet.title: sheet for sheet in template(name) if sheet.tables}
    return {x: as_seen(lists.get(x), cells) for x, cells in sheets.items()}


def read_model(name, model):
    places = list(product(range(1, 60), range(1, 25)))
    sheets = enumerate(model.get_worksheets_properties())
    return read(
        name, {x["name"]: {at: model.get_cell_value(index, *at) for at in places} for index, x in sheets}
    )


def type_into_model(model, sheet, rows, first_column=1):
    for number, row in rows.items():
        for column, value in enumerate(row, first_column):
            if value is None:
                model.clear_cell_contents(sheet, number, column)
            elif isinstance(value, str):
                model.update_cell_with_text(sheet, number, column, value)
            else:
                model.set_user_input(sheet, number, column, str(value))
    model.evaluate()


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    """Each plain template as it comes, cleared, and typed into, by template and state."""
    folder = tmp_path_factory.mktemp("templates")
    sources = {(name, "new"): FOLDER / f"{name}.xlsx" for name in PLAIN}

    def save(book, name, state):
        sources[name, state] = folder / f"{name}-{state}.xlsx"
        book.save(sources[name, state])

    for name in PLAIN:
        save(inspected(name), name, "inspected")
        book = cleared(name)
        save(book, name, "cleared")
        type_rows(book[LISTS[name]], ROWS[name])
        type_settings(name, book)
        save(book, name, "typed")
    for (name, state), rows in CASES.items():
        book = cleared(name)
        type_rows(book[LISTS[name]], dict(enumerate(rows, FIRST_ROW)))
        if name == "calculator":
            _, book["Calculator"]["B4"], book["Calculator"]["B5"] = rows[0]
        save(book, name, state)
    return dict(zip(sources, map(stored, recalculate(sources.values(), folder / "done")), strict=True))


@pytest.fixture(scope="module")
def recalculated(everything):
    """The same, as the user sees it."""
    return {
        name if state == "new" else f"{name}-{state}": read(name, sheets)
        for (name, state), sheets in everything.items()
    }


def close(expected):
    """Equal to the same value, list or dict, give or take rounding in its numbers."""
    if isinstance(expected, dict):
        return {key: close(value) for key, value in expected.items()}
    if isinstance(expected, list):
        return [close(value) for value in expected]
    return pytest.approx(expected, rel=1e-9, abs=0) if type(expected) is float else expected


def line(sheet, row, first, count):
    return [sheet.get((row, column)) for column in range(first, first + count)]


def figures(sheet):
    return {label: sheet.get((FIGURES, column)) for (row, column), label in sheet.items() if row == LABELS}


def numbers(a, b):
    """Digits kept as text are no number here, as for COUNT."""
    return (float(a), float(b)) if {type(a), type(b)} <= {int, float} else None


def unjudged(a, b):
    """The verdict and the note for a row that does not hold two numbers."""
    typed = [value for value in (a, b) if value is not None]
    if not typed:
        return [None, None]
    return ["REVIEW", MISSING if all(type(x) in (int, float) for x in typed) else NOT_A_NUMBER]


def why_passed(pair, percent, absolute, below=None, *, of_first=False):
    """The note of a judged row."""
    passed = passes(*pair, percent, absolute, below, of_first)
    if not passed or percent is None or passes(*pair, percent, of_first=of_first):
        return None
    return BOTH_LOW if absolute is None else WITHIN_ABSOLUTE


def verdict(passed):
    return "PASS" if passed else "FAIL"


def assert_counts(book, sheet, verdicts):
    counts = [verdicts.count(word) for word in ("PASS", "FAIL", "REVIEW")]
    assert min(counts) > 0
    for shown in (figures(book[sheet]), figures(book["Summary"])):
        assert [shown[label] for label in ("Passed", "Failed", "To review")] == counts
        assert shown["Pass rate"] == close(counts[0] / sum(counts))


def assert_ranked(book, sizes, plotted):
    """The summary lists the ten largest of {row: size}, and plots `plotted[row]` for each."""
    expected = sorted(sizes, key=lambda row: (-round(sizes[row], 9), row))[:10]
    summary = book["Summary"]
    assert [summary[place, 7] for place in range(10, 20)] == expected
    for place, row in enumerate(expected, 10):
        assert summary[place, 1].startswith(f"R{row}")
        plots = zip(line(summary, 9, 8, 3), line(summary, place, 8, 3), strict=True)
        bars = [
            value for name, value in plots if value is not None and name not in ("Limit", "Tolerance", "100%")
        ]
        assert bars == close([plotted[row]] if row in plotted else [])


def measures(x, y):
    changes = [core.pct_change(x, y, "n/a"), core.pct_change(y, x, "n/a")]
    return [core.abs_diff(x, y), core.average(x, y), core.pct_diff(x, y, "n/a"), *changes, core.larger(x, y)]


@pytest.mark.parametrize("name", PLAIN)
def test_libreoffice_agrees_with_every_stored_value(everything, name):
    assert everything[name, "new"] == close(stored(FOLDER / f"{name}.xlsx"))


@pytest.mark.parametrize("name", PLAIN)
def test_every_result_outlasts_the_document_inspector(everything, name):
    assert everything[name, "inspected"] == everything[name, "new"]


@pytest.mark.parametrize("name", PLAIN)
def test_cleared_rows_stay_blank_and_the_sample_notice_goes(recalculated, name):
    sheet, summary = (recalculated[f"{name}-cleared"][x] for x in (LISTS[name], "Summary"))
    assert [at for at in sheet if at[0] >= FIRST_ROW] == []
    assert [at for at in summary if at[0] >= 10 and at[1] <= 7] == []
    assert set(figures(summary).values()) <= {0, "n/a"}
    assert "invented" in recalculated[name][LISTS[name]][3, 1]
    assert (3, 1) not in sheet


@pytest.mark.parametrize("name", PLAIN)
@pytest.mark.parametrize("state", ["cleared", "typed"])
def test_no_formula_gives_an_error(everything, name, state):
    values = [value for sheet in everything[name, state].values() for value in sheet.values()]
    typed = sum(row.count(NA) for row in ROWS[name].values()) + (name == "calculator")
    errors = [value for value in values if str(value).startswith(("#", "Err:"))]
    assert errors == ["#N/A"] * (typed if state == "typed" else 0)


def test_calculator(recalculated):
    for index, (a, b) in enumerate(PAIRS):
        sheet = recalculated["calculator-typed"][f"Try{index}"]
        shown = [sheet.get((row, 2)) for row in (8, 9, 10, 12, 13, 11)]
        if pair := numbers(a, b):
            assert shown == close(measures(*pair)), pair
        else:
            assert (shown, sheet.get((4, 3))) == ([None] * 6, unjudged(a, b)[1])


def test_calculator_shows_its_working(recalculated):
    def working(pair):
        return [recalculated["calculator-typed"][f"Try{PAIRS.index(pair)}"][row, 3] for row in range(8, 14)]

    assert working((-40, -30)) == [
        "|-40 − (-30)|",
        "(-40 + (-30)) / 2",
        "10 / |-35| × 100, the absolute difference as a percent of the average",
        "-40 < -30",
        "(-30 − (-40)) / |-40| × 100",
        "(-40 − (-30)) / |-30| × 100",
    ]
    assert working((100.04, 100))[2].startswith("0.04 / |100.02| × 100")
    assert "average is zero" in working((-5, 5))[2]


def test_calculator_shows_no_binary_residue(recalculated):
    book = recalculated["calculator-near"]
    assert [book["Calculator"][row, 2] for row in (8, 9)] == [0.1, 1800.05]
    assert book["Calculator"][10, 3].startswith("0.1 / |1800.05| × 100")
    for row, expected in enumerate(NEAR_PAIRS.values(), FIRST_ROW):
        assert line(book["Pairs"], row, 4, 2) == expected
    assert {book["Summary"][place, 4] for place in range(10, 15)} == {gap for gap, _ in NEAR_PAIRS.values()}


def test_calculator_has_the_worked_examples(recalculated):
    sheet = recalculated["calculator"]["Calculator"]
    for row, pair in enumerate([(90, 110), (48, 52), (1800, 2200), (3.2, 3.6)], 22):
        assert line(sheet, row, 2, 7) == close([*pair, *measures(*pair)[:5]])


def test_calculator_pairs(recalculated):
    book, percents = recalculated["calculator-typed"], {}
    for row, (_, a, b) in ROWS["calculator"].items():
        if pair := numbers(a, b):
            assert line(book["Pairs"], row, 4, 6) == close(measures(*pair)), pair
            if sum(pair):
                percents[row] = core.pct_diff(*pair)
        else:
            assert line(book["Pairs"], row, 4, 7) == [None] * 5 + unjudged(a, b)
    assert figures(book["Summary"])["Median pct diff"] == close(median(percents.values()))
    assert_ranked(book, percents, percents)


def assert_shares(book, sheet, rows):
    """The share of the limit agrees with the verdict beside it, and orders the summary."""
    shares, sizes = {}, {}
    for row in rows:
        share, check = line(book[sheet], row, 9, 2)
        if isinstance(share, int | float):
            assert check == verdict(round(share, 9) <= 100), rows[row]
            shares[row] = sizes[row] = share
        elif check == "FAIL":
            sizes[row] = 1e300
    assert_ranked(book, sizes, shares)


def test_lab_duplicates(recalculated):
    book, verdicts = recalculated["lab-duplicates-typed"], []
    limits = LIMITS | {" percent ": LIMITS["Percent"]}
    for row, (_, analyte, a, b) in ROWS["lab-duplicates"].items():
        gap, percent, applied, _, _, check, note = line(book["Results"], row, 5, 7)
        verdicts.append(check)
        if not (pair := numbers(a, b)):
            assert [gap, percent, check, note] == [None, None, *unjudged(a, b)]
            continue
        assert [gap, percent] == close([core.abs_diff(*pair), core.pct_diff(*pair, "n/a")])
        if analyte in limits:
            assert check == verdict(passes(*pair, *limits[analyte])), (analyte, pair)
            assert note == why_passed(pair, *limits[analyte]), (analyte, pair)
        else:
            fault = UNSOUND[analyte][1] if analyte in UNSOUND else "Not in Limits"
            assert [applied, check, note] == [fault, "REVIEW", NO_LIMIT]
    assert_counts(book, "Results", verdicts)
    assert_shares(book, "Results", ROWS["lab-duplicates"])


@pytest.mark.parametrize(
    ("analyte", "pair", "expected"),
    [
        ("Percent", (11.2, 14.4), ["25% of mean", 3.2, 100.0, "PASS", None]),
        ("Switch", (1.1, 1.6), ["0.5 g", 0.5, 100.0, "PASS", WITHIN_ABSOLUTE]),
        ("Switch", (90, 110), ["25% of mean", 25, 80, "PASS", None]),
        ("Either", (0, 5), ["25% of mean", 0.625, 800, "FAIL", None]),
        ("Exempt", (0, 0.3), ["Both under 2", 0.3, "n/a", "PASS", BOTH_LOW]),
    ],
)
def test_lab_duplicates_names_the_limit_it_applied(recalculated, analyte, pair, expected):
    (row,) = (n for n, typed in ROWS["lab-duplicates"].items() if typed[1:] == (analyte, *pair))
    assert line(recalculated["lab-duplicates-typed"]["Results"], row, 7, 5) == close(expected)


def test_lab_duplicates_gives_each_analyte_its_pass_rate(recalculated):
    judged = [numbers(*pair) for pair in PAIRS if pair != (None, None)]
    passed = sum(passes(*pair, *LIMITS["Either"]) for pair in judged if pair)
    sheet = recalculated["lab-duplicates-typed"]["Limits"]
    expected = ["25% of mean, or 0.5 g", len(judged), passed / len(judged)]
    assert line(sheet, FIRST_ROW + 1, 6, 3) == close(expected)
    assert figures(sheet) == {"Analytes with a limit": len(LIMITS)}


def test_spike_recovery(recalculated):
    book, verdicts, points_outside, recoveries = recalculated["spike-recovery-typed"], [], {}, {}
    for row, (_, analyte, *amounts) in ROWS["spike-recovery"].items():
        recovery, _, _, check, note = line(book["Results"], row, 6, 5)
        expected = spikes.judged(analyte, *amounts)
        assert [recovery, check, note] == close([expected.recovery, expected.check, expected.note]), amounts
        verdicts.append(check)
        if check in ("PASS", "FAIL"):
            points_outside[row], recoveries[row] = expected.points_outside, recovery
    assert_counts(book, "Results", verdicts)
    assert_ranked(book, points_outside, recoveries)


def test_spike_recovery_gives_each_analyte_its_pass_rate_and_mean(recalculated):
    expected = [spikes.judged("Both", *amounts) for amounts in spikes.AMOUNTS]
    checks = [spike.check for spike in expected if spike.check]
    mean = fmean(spike.recovery for spike in expected if spike.check in ("PASS", "FAIL"))
    sheet = recalculated["spike-recovery-typed"]["Limits"]
    shown = ["75% to 125%", len(checks), checks.count("PASS") / len(checks), mean]
    assert line(sheet, FIRST_ROW, 4, 4) == close(shown)
    assert figures(sheet) == {"Analytes with a limit": len(spikes.LIMITS)}


def test_measurement_error(recalculated):
    book, verdicts = recalculated["measurement-error-typed"], []
    for row, (_, a, b, *tolerance) in ROWS["measurement-error"].items():
        error, percent, _, _, check, note = line(book["Measurements"], row, 6, 6)
        verdicts.append(check)
        if not (pair := numbers(a, b)):
            assert [error, percent, check, note] == [None, None, *unjudged(a, b)]
            continue
        assert [error, percent] == close([core.change(*pair), core.pct_error(*pair, "n/a")])
        if tolerance in ([-1, None], [25, "low"]):
            assert [check, note] == ["REVIEW", NO_LIMIT]
        else:
            limits = [DEFAULT_TOLERANCE, None] if tolerance == [None, None] else tolerance
            assert check == verdict(passes(*pair, *limits, of_first=True)), (pair, tolerance)
            if check == "FAIL" and a == 0 and limits[1] is None:
                assert note == "Zero needs a ± tolerance"
            else:
                assert note == why_passed(pair, *limits, of_first=True), (pair, tolerance)
    assert_counts(book, "Measurements", verdicts)
    assert_shares(book, "Measurements", ROWS["measurement-error"])


def test_supplier_quotes(recalculated):
    book, savings, costs, to_review = recalculated["supplier-quotes-typed"], {}, [], 0
    for row, (_, quantity, a, b) in ROWS["supplier-quotes"].items():
        gap, percent, cheaper, saving, note = line(book["Quotes"], row, 5, 5)
        to_review += "REVIEW" in (cheaper, saving)
        if not (pair := numbers(a, b)):
            assert [gap, percent, saving, cheaper, note] == [None, None, None, *unjudged(a, b)]
            continue
        assert [gap, percent] == close([core.abs_diff(*pair), core.pct_diff(*pair, "n/a")])
        if min(pair) <= 0:
            assert [cheaper, saving, note] == ["REVIEW", None, "A quote is zero or negative"]
            continue
        assert cheaper == {"first": "South", "second": "North", "equal": "Same price"}[core.larger(*pair)]
        if quantity in (None, -1, "some", "3"):
            assert [saving, note] == ["REVIEW", "Needs a quantity, 0 or more"]
        else:
            assert saving == close(core.abs_diff(*pair) * float(quantity))
            savings[row] = saving
            costs.append([price * float(quantity) for price in (*pair, min(pair))])
    north, south, best = map(sum, zip(*costs, strict=True))
    assert figures(book["Summary"]) == close(
        {
            "Splitting the order saves": pytest.approx(min(north, south) - best, abs=1e-3),
            "All from North": north,
            "All from South": south,
            "Cheaper of each": best,
            "Total saving": sum(savings.values()),
            "To review": to_review,
        }
    )
    assert_ranked(book, savings, savings)


def test_a_zero_quote_does_not_win(recalculated):
    book = recalculated["supplier-quotes-zero"]
    cheaper = [book["Quotes"][row, 7] for row in range(FIRST_ROW, FIRST_ROW + 4)]
    assert cheaper == ["Supplier B", "REVIEW", "Supplier A", "REVIEW"]
    assert figures(book["Summary"]) == {
        "Splitting the order saves": 5,
        "All from Supplier A": 210,
        "All from Supplier B": 195,
        "Cheaper of each": 190,
        "Total saving": 25,
        "To review": 2,
    }
    assert [book["Summary"].get((place, 1)) for place in (10, 11, 12)] == ["Desk", "Pen", None]


def test_period_change(recalculated):
    book, changes, effects, old, new = recalculated["period-change-typed"], {}, [], 0, 0
    for row, (_, kind, a, b) in ROWS["period-change"].items():
        change, percent, effect, note = line(book["Lines"], row, 5, 4)
        effects.append(effect)
        if kind in ("Income", " cost") and unjudged(a, b)[1] == MISSING and None in (a, b):
            assert [change, percent, effect] == [(b or 0) - (a or 0), None, "REVIEW"]
            changes[row] = change
            continue
        if not (pair := numbers(a, b)):
            assert [change, percent, effect, note] == [None, None, *unjudged(a, b)]
            continue
        assert [change, percent] == close([core.change(*pair), core.pct_change(*pair, "n/a")])
        if kind not in TYPES:
            assert [effect, note] == ["REVIEW", "Choose a type"]
            continue
        welcome, sign = TYPES[kind]
        assert effect == ("Favourable" if change * welcome > 0 else "Unfavourable" if change else "No change")
        changes[row], old, new = change, old + sign * pair[0], new + sign * pair[1]
    shown = figures(book["Summary"])
    assert [shown["Unfavourable"], shown["To review"]] == [
        effects.count(x) for x in ("Unfavourable", "REVIEW")
    ]
    # Each pair is typed once as income and once as cost.
    assert [shown["Net, North"], shown["Net, South"]] == pytest.approx([old, new], abs=1e-4)
    assert line(book["Summary"], 9, 2, 2) == ["North", "South"]
    assert_ranked(book, {row: abs(change) for row, change in changes.items()}, changes)


def test_period_change_nets_income_against_costs(recalculated):
    sheet = recalculated["period-change"]["Lines"]
    lines = [line(sheet, row, 2, 3) for row in range(FIRST_ROW, 50)]
    old, new = (
        sum({"Income": 1, "Cost": -1}.get(x[0], 0) * (x[side] or 0) for x in lines) for side in (1, 2)
    )
    assert line(sheet, FIGURES, 3, 2) == [old, new] != [0, 0]
    assert sheet[FIGURES, 1] == new - old


def test_the_headline_takes_in_new_and_dropped_lines(recalculated):
    book = recalculated["period-change-one-sided"]
    assert figures(book["Summary"]) == {
        "Change in net (income less costs)": 455,
        "Of which new or dropped": 400 - 70 + 50 - 25,
        "Net, Budget": 1000 + 70 - 300 - 50,
        "Net, Actual": 1100 + 400 - 300 - 25,
        "Unfavourable": 2,
        "To review": 3,
    }
    assert [line(book["Lines"], row, 5, 4) for row in (9, 10, 12, 13, 14)] == [
        [400, None, "REVIEW", "New line? Blank counted as 0"],
        [-70, -100, "Unfavourable", "Dropped line"],
        [-50, None, "REVIEW", "Dropped line? Blank counted as 0"],
        [25, "n/a", "Unfavourable", "New line"],
        [None, None, "REVIEW", MISSING],
    ]
    assert line(book["Summary"], 10, 1, 1) == ["Courses"]


def test_the_headline_says_how_many_lines_it_leaves_out(recalculated):
    assert (
        figures(recalculated["period-change-left-out"]["Summary"])["Change in net (lines left out: 2)"] == 100
    )


def open_in_ironcalc(name):
    return ironcalc.load_from_xlsx(str(FOLDER / f"{name}.xlsx"))


def type_list(name, model, rows):
    """Types rows into the template's list, with its table's formulas, and returns what the list shows."""
    sheet = template(name)[LISTS[name]]
    index = template(name).index(sheet)
    for number in rows:
        for column, formula in table_formulas(sheet, number).items():
            model.set_user_input(index, number, column, formula)
    type_into_model(model, index, rows)
    return read_model(name, model)[sheet.title]


def as_shown(cell):
    return str(cell) if isinstance(cell, CellError) else None if cell == "" else cell


def test_functions_pairs():
    model, verdicts = open_in_ironcalc("functions"), []
    type_into_model(model, 1, {FIGURES: [25]}, first_column=3)
    type_list("functions", model, ROWS["functions"])
    book = read_model("functions", model)
    for row, (_, a, b) in ROWS["functions"].items():
        if pair := numbers(a, b):
            expected = [core.abs_diff(*pair), core.pct_diff(*pair, "n/a"), core.pct_change(*pair, "n/a")]
            expected += [verdict(core.pct_within(*pair, 25)), None]
        else:
            expected = [None, None, None, *unjudged(a, b)]
        assert line(book["Pairs"], row, 4, 5) == close(expected), (a, b)
        verdicts.append(expected[3])
    assert_counts(book, "Pairs", verdicts)


@pytest.mark.parametrize("name", TEMPLATES)
def test_true_is_not_a_number(name):
    # In IronCalc, because LibreOffice keeps TRUE in a cell with a number format as the number 1.
    row = [True if x == 900 else x for x in ROWS[name][max(ROWS[name])]]
    sheet = type_list(name, open_in_ironcalc(name), {FIRST_ROW: row})
    assert {"REVIEW", NOT_A_NUMBER} <= set(line(sheet, FIRST_ROW, 1, 11))


@pytest.mark.parametrize("limit", [None, -1, "ten"])
@pytest.mark.parametrize(
    ("name", "sheet", "column", "check"), [("functions", 1, 3, 7), ("measurement-error", 0, 4, 10)]
)
def test_nothing_passes_without_a_sound_limit(name, sheet, column, check, limit):
    model = open_in_ironcalc(name)
    same = {30: ["Same", 7, 7]}
    assert line(type_list(name, model, same), 30, check, 2) == ["PASS", None]
    type_into_model(model, sheet, {FIGURES: [limit]}, first_column=column)
    assert line(type_list(name, model, same), 30, check, 2) == ["REVIEW", NO_LIMIT]


@pytest.mark.parametrize("pair", [(11.2, 14.4), (0, 0), (-40, -30), (None, 5), ("ND", 5)])
def test_the_tour_works_out_the_formula_that_it_shows(pair):
    model = open_in_ironcalc("functions")
    tour = read_model("functions", model)["Tour"]
    shown = {row: text for (row, column), text in tour.items() if column == 1 and text.startswith("=")}
    type_into_model(model, 0, dict.fromkeys(shown, pair), first_column=2)
    tour, seen = read_model("functions", model)["Tour"], set()
    for row, text in shown.items():
        if text.endswith("%"):
            continue
        name, operands = text[1:-1].split("(")
        seen.add(name)
        arguments = [
            [line(tour, at, left, 1) for at in range(top, bottom + 1)]
            for left, top, _, bottom in map(range_boundaries, operands.split(","))
        ]
        for at, expected in enumerate(worksheet.call(FUNCTIONS[name], *arguments), row):
            assert line(tour, at, 5, len(expected)) == close(list(map(as_shown, expected))), text
    assert seen == set(FUNCTIONS)


def test_rows_further_down_than_the_figures_look_raise_a_warning():
    model = open_in_ironcalc("measurement-error")
    type_into_model(model, 0, {20_001: ["Too far down", 1, 2]})
    assert "too long" in model.get_cell_value(0, 3, 1)
    assert "too long" in model.get_cell_value(1, 3, 1)


def test_a_row_that_lacks_a_working_formula_raises_the_warning():
    model = open_in_ironcalc("supplier-quotes")
    assert template("supplier-quotes")["Quotes"]["J7"].value == "Cost, first"
    type_into_model(model, 0, {FIRST_ROW: [None]}, first_column=10)
    assert "with no formulas" in model.get_cell_value(0, 3, 1)
