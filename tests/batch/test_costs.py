"""Which rows are costs, and so whether a change is favourable or adverse."""

import pytest

import pctdiff
from pctdiff import WorkbookError
from support.books import edit, make, rows
from support.judging import Calculated, Sheet
from support.matched import Match
from support.told import checked, fault, text_file, told

VARIANCE = {"preset": "variance", "limit": 10}
FLUX = {"a": "Prior", "b": "Current", **VARIANCE}
BUDGET = {"a": "Budget", "b": "Actual", **VARIANCE}
# Every amount rises, so that a row is adverse just if it is a cost.
STATEMENT = """Line,Budget,Actual
Income,,
Sales,1000,1200
Fees,100,130
Total Income,1100,1330
Cost of Goods Sold,,
Materials,300,350
Freight,20,25
Total Cost of Goods Sold,320,375
Gross Profit,780,955
Expenses,,
Staff,,
Wages,200,240
Pension,20,27
Total Staff,220,267
Rent,100,110
Total Expenses,320,377
Operating Profit,460,578
Other Income,,
Interest,5,9
Total Other Income,5,9
Net Profit,465,587"""
GOODS = ["Materials", "Freight", "Total Cost of Goods Sold"]
STAFF = ["Wages", "Pension", "Total Staff"]
EXPENSES = [*STAFF, "Rent", "Total Expenses"]


def statement(folder, suffix=".csv"):
    if suffix == ".csv":
        return text_file(folder, STATEMENT)
    lines = [line.split(",") for line in STATEMENT.splitlines()]
    cells = [[int(cell) if cell.isdigit() else cell or None for cell in line] for line in lines]
    return make(folder / "data.xlsx", cells)


def adverse(path, **options):
    """Returns the labels of the rows whose effect is adverse."""
    file = pctdiff.annotate(path, overwrite=True, **BUDGET, **options).files[0]
    return [row[0] for row in rows(file.output) if "Adverse" in row]


@pytest.mark.parametrize("costs", ["Expenses", "Staff", "Cost of Goods Sold"])
@pytest.mark.parametrize("nothing", [" ", "   ", "\N{NO-BREAK SPACE}", Calculated('=" "', " ")])
def test_a_heading_is_one_though_the_cells_beside_it_only_look_empty(tmp_path, nothing, costs):
    clean = statement(tmp_path, ".xlsx")
    table = [[nothing if cell is None else cell for cell in row] for row in rows(clean)]
    padded = Sheet(*([*row, None] for row in table), costs=costs, **BUDGET).annotate(tmp_path / "padded.xlsx")
    assert [row[0] for row in rows(padded.output) if "Adverse" in row] == adverse(clean, costs=costs)


def test_so_it_is_in_text_with_a_space_after_each_comma(tmp_path):
    expected = adverse(statement(tmp_path), costs="Expenses")
    assert adverse(text_file(tmp_path, STATEMENT.replace(",", ", ")), costs="Expenses") == expected


@pytest.mark.parametrize("write", ["formulas", "functions", "values"])
def test_only_an_adverse_change_fails(tmp_path, write):
    path = fault(tmp_path, "rules/flux.csv")
    cells = checked(path, costs="Type=Expense", fail_on="adverse", write=write, **FLUX)
    assert cells["effect"] == ["Adverse", "Favourable", "Adverse", "Adverse", "Favourable", "Adverse"]
    assert cells["check"] == ["PASS", "PASS", "FAIL", "FAIL", "PASS", "FAIL"]
    assert cells["note"][1] == "Only an adverse change fails"


def test_where_costs_are_negative_there_are_none(tmp_path):
    path = fault(tmp_path, "rules/neg.csv")
    cells = checked(path, costs="none", fail_on="adverse", **BUDGET)
    assert cells["effect"] == [None, "Adverse", "Favourable"]
    assert cells["check"] == ["PASS", "FAIL", "PASS"]
    (warning,) = told(path, costs=["Wages", "Rent"], **BUDGET)
    assert "--costs none" in warning


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize(
    ("costs", "expected"),
    [
        ("Expenses", GOODS + EXPENSES),
        ("expenses ", GOODS + EXPENSES),
        ("Cost of Goods Sold", GOODS),
        ("Staff", STAFF),
        ("Rent", ["Rent"]),
        (["Staff", "Freight"], ["Freight", *STAFF]),
        ("Wages,Pension", STAFF),
        ("none", []),
    ],
)
def test_a_heading_names_its_section_with_its_total_and_no_profit(tmp_path, suffix, costs, expected):
    assert adverse(statement(tmp_path, suffix), costs=costs) == expected


def test_expenses_take_in_any_section_that_a_profit_takes_off(tmp_path):
    path = text_file(tmp_path, STATEMENT.replace("Cost of Goods Sold", "Production"))
    assert adverse(path, costs="Expenses") == ["Materials", "Freight", "Total Production", *EXPENSES]


def test_expenses_take_in_lines_that_stand_in_no_section(tmp_path):
    lines = """Line,Budget,Actual | Revenue,1012,1234 | Purchases,403,451 | Gross profit,609,783
    Expenses,, | Wages,207,243 | Rent,101,112 | Total Expenses,308,355 | Operating profit,301,428
    Margin %,29.7,34.7 | Interest received,11,17 | Tax,62,89 | Net profit,250,356"""
    expected = ["Purchases", "Wages", "Rent", "Total Expenses", "Tax"]
    assert adverse(text_file(tmp_path, lines), costs="Expenses") == expected


def test_with_no_headings_the_profits_must_explain_every_line(tmp_path):
    lines = """Line,Budget,Actual | Turnover,125400,131250 | Materials,61200,64100 | Gross profit,64200,67150
    Distribution,8100,8200 | Administration,30400,31900 | Grants,1500,1900 | Net profit,27200,28950"""
    lines = lines.replace("\n    ", " | ")
    expected = ["Materials", "Distribution", "Administration"]
    assert adverse(text_file(tmp_path, lines), costs="Expenses") == expected
    with pytest.raises(WorkbookError, match="names no row"):
        adverse(text_file(tmp_path, lines + " | Tax,5440,5790"), costs="Expenses")


def test_a_heading_may_have_its_sign_in_words(tmp_path):
    lines = """Line,Budget,Actual | Income,, | Sales,900,1200 | Total Income,900,1200
    Less Operating Expenses,, | Wages,200,240 | Rent,100,110 | Total Operating Expenses,300,350
    Net Profit,600,850"""
    expected = ["Wages", "Rent", "Total Operating Expenses"]
    assert adverse(text_file(tmp_path, lines), costs="Expenses") == expected


def test_a_profit_that_does_not_add_up_is_in_no_section(tmp_path):
    lines = "Line,Budget,Actual | Sales,90,120 | Expenses,, | Wages,20,24 | Rent,10,11 | Net Income,33,41"
    assert adverse(text_file(tmp_path, lines), costs="Expenses") == ["Wages", "Rent"]


def test_a_cost_of_sales_needs_no_totals_to_show_it(tmp_path):
    lines = "Line,Budget,Actual | Income,, | Sales,9,12 | Cost of sales,, | Flour,3,5 | Expenses,, | Rent,1,2"
    assert adverse(text_file(tmp_path, lines), costs="Expenses") == ["Flour", "Rent"]


def test_a_section_with_no_total_ends_at_the_next_heading(tmp_path):
    path = text_file(
        tmp_path, "Line,Budget,Actual | Overheads,, | Rent,1,2 | Heat,3,5 | Income,, | Sales,9,12"
    )
    assert adverse(path, costs="Overheads") == ["Rent", "Heat"]


def test_a_section_that_a_profit_takes_off_is_named_if_it_is_no_cost(tmp_path):
    (warning,) = told(statement(tmp_path), "costs", costs="Cost of Goods Sold", **BUDGET)
    assert '"Expenses"' in warning
    assert not told(statement(tmp_path), "costs", costs="Expenses", **BUDGET)


def test_a_row_with_no_type_is_named(tmp_path):
    path = text_file(tmp_path, "Line,Type,Budget,Actual | Rent,Expense,1,2 | Heat,,3,5 | Sales,Income,9,12")
    (warning,) = told(path, costs="Type=Expense", **BUDGET)
    assert "row 3" in warning


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"costs": "Expnses"}, 'The headings are "Income", "Cost of Goods Sold", "Expenses"'),
        ({"fail_on": "adverse"}, "Add --costs"),
        ({"add": "effect"}, "Add --costs"),
        ({"costs": ["none", "Rent"]}, "contradicts"),
    ],
)
def test_costs_that_say_nothing_are_refused(tmp_path, options, cause):
    with pytest.raises(WorkbookError, match=cause):
        told(statement(tmp_path), **BUDGET, **options)


@pytest.mark.parametrize(
    ("options", "named"),
    [({"costs": ["Expenses", "Travel"]}, '"Travel"'), ({"costs": "all", "add": "change"}, "effect")],
)
def test_costs_with_no_effect_are_named(tmp_path, options, named):
    (warning,) = told(statement(tmp_path), "no-effect", **BUDGET, **options)
    assert named in warning


def test_a_refresh_adds_the_effect_and_then_follows_a_renamed_column(tmp_path):
    output = pctdiff.annotate(fault(tmp_path, "rules/flux.csv"), **FLUX).files[0].output
    pctdiff.refresh(output, costs="Type=Expense", fail_on="adverse")

    def retype(sheet):
        sheet["B1"], sheet["B3"] = "Class", "Expense"

    edit(output, retype)
    (sheet,) = pctdiff.refresh(output).files[0].sheets
    assert sheet.check.failed == 4
    assert [row[-1] for row in rows(output)[:3]] == ["Effect", "Adverse", "Adverse"]


def test_a_second_run_knows_the_formulas_of_each_section_for_its_own(tmp_path):
    options = {"costs": "Expenses", "fail_on": "adverse", "totals": "judge", **BUDGET}
    output = pctdiff.annotate(statement(tmp_path), **options).files[0].output
    before = rows(output, stored=False)
    assert not pctdiff.refresh(output).files[0].sheets[0].warnings
    assert rows(output, stored=False) == before


def test_in_match_the_sections_are_those_of_each_file(tmp_path):
    budget = "Line,Amount|Income,|Sales,100|Expenses,|Rent,10|Heat,5"
    actual = "Line,Amount|Expenses,|Heat,7|Rent,9|Tools,2|Income,|Sales,120"
    options = {"key": "Line", "value": "Amount", "missing": "zero", "fail_on": "adverse", **VARIANCE}
    result = Match(tmp_path, budget, actual, costs="Expenses", **options)
    lines = zip(result.column("Line"), result.column("Effect"), strict=True)
    effects = {line: effect for line, effect in lines if effect}
    assert effects == {"Sales": "Favourable", "Rent": "Favourable", "Heat": "Adverse", "Tools": "Adverse"}


def test_in_match_one_file_may_have_the_column_of_types(tmp_path):
    budget = "Line,Type,Amount|Sales,Income,100|Rent,Expense,10"
    options = {"key": "Line", "value": "Amount", "costs": "Type=Expense", **VARIANCE}
    result = Match(tmp_path, budget, "Line,Amount|Rent,12|Sales,120", **options)
    assert result.column("Effect") == ["Favourable", "Adverse"]
    assert not result.warnings
