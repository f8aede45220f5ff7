"""Accounting exports write their totals with brackets, and with a zero for an empty section."""

import pytest

from support.judging import FAIL, NOTHING, PASS, Calculated, Sheet

TOTALS = ["(0)-({}3)", "({}3)-(0)", "0-{}3", "({}3)", "(({0}2)+(0))-({0}3)", "{}3+0.00", "ROUND(0-{}3,2)"]
DATA = ["{}3", "-{}3", "(10)-({}3)", "({}3)+0.5", "{}3*0", "(0)-(D3)", "{}3+100", "(0)-(Other!{}3)"]


@pytest.mark.parametrize("formula", [*TOTALS, "ROUND({0}2+{0}3,0)", "ROUND({0}2+{0}3,5)", *DATA])
def test_a_formula_that_only_adds_its_own_column_is_a_total(tmp_path, formula):
    cells = [Calculated("=" + formula.format(letter), value) for letter, value in (("B", -10), ("C", -50))]
    sheet = Sheet(
        ["Account", "First", "Second", "header"],
        ["Sales", 100, 101, PASS],
        ["Interest", 10, 50, FAIL],
        ["Net other income", *cells, FAIL if formula in DATA else NOTHING],
        ["Rent", 20, 21, PASS],
    )
    got, expected = sheet.judged(tmp_path / "q.xlsx")
    assert got == expected
