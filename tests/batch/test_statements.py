"""A statement without formulas has the totals that its arithmetic shows, and no other table has any."""

import random

import pytest

import pctdiff
from support import seeds
from support.books import rows
from support.judging import Sheet, annotated, recalculation_differences

TOTAL, LINE = True, False
STATEMENTS = {
    "three rows": [["Revenue", 1000, 920, LINE], ["Costs", 900, 970, LINE], ["EBITDA", 100, -50, TOTAL]],
    "costs below zero": [
        ["Revenue", 1000, 920, LINE],
        ["Costs", -900, -970, LINE],
        ["Net income", 100, -50, TOTAL],
    ],
    "no headings": [
        ["Product", 700, 640, LINE],
        ["Services", 300, 280, LINE],
        ["Turnover", 1000, 920, TOTAL],
        ["Materials", 400, 410, LINE],
        ["Gross Profit", 600, 510, TOTAL],
        ["Gross margin %", 60, 55.4, LINE],
        ["Wages", 300, 330, LINE],
        ["Rent", 100, 100, LINE],
        ["Travel", 50, 35, LINE],
        ["Total overheads", 450, 465, TOTAL],
        ["EBITDA", 150, 45, TOTAL],
        ["Depreciation", 20, 25, LINE],
        ["NOPBT", 130, 20, TOTAL],
        ["Interest income", 5, 7, LINE],
        ["Interest expense", 12, 11, LINE],
        ["Tax", 30, 4, LINE],
        ["Net income", 93, 12, TOTAL],
        ["Headcount", 12, 14, LINE],
    ],
    "an accounting export": [
        ["Income", None, None, LINE],
        ["Sales", "$5,000.00", "$5,400.00", LINE],
        ["Total Income", "$5,000.00", "$5,400.00", TOTAL],
        ["Gross Profit", "$5,000.00", "$5,400.00", TOTAL],
        ["Expenses", None, None, LINE],
        ["Rent", "$1,000.00", "$1,000.00", LINE],
        ["Wages", "$3,000.00", "$4,500.00", LINE],
        ["Total Expenses", "$4,000.00", "$5,500.00", TOTAL],
        ["Net Operating Income", "$1,000.00", "($100.00)", TOTAL],
        ["Net Income", "$1,000.00", "($100.00)", TOTAL],
    ],
    "income before costs": [
        *([f"Shop {n}", 1000 + 37 * n * n, 990 + 41 * n, LINE] for n in range(4)),
        *([f"Cost {n}", 310 + 13 * n, 305 + 29 * n * n, LINE] for n in range(4)),
        ["Surplus", 3200, 2580, TOTAL],
    ],
    "rounded thousands": [
        ["Sales", 1204, 1318, LINE],
        ["Costs", 803, 851, LINE],
        ["Profit", 402, 467, TOTAL],
    ],
    "labels in another language": [
        ["Umsatz", 125340.5, 131200.25, LINE],
        ["Material", 48210.1, 55320.8, LINE],
        ["Rohertrag", 77130.4, 75879.45, TOTAL],
    ],
    "a label that does not add up": [
        ["Revenue", 1000, 920, LINE],
        ["Costs", 900, 970, LINE],
        ["Net sales", 100, 120, LINE],
    ],
    "round amounts": [["Rent", 1500, 1500, LINE], ["Car", 500, 400, LINE], ["Food", 1000, 1100, LINE]],
    "a sum by chance among lines": [
        ["Rent", 1500, 1530, LINE],
        ["Car", 550, 410, LINE],
        ["Food", 950, 1120, LINE],
        ["Total costs", 3000, 3060, TOTAL],
    ],
    "a lab's sums and differences": [
        ["o-Xylene", 110, 121, LINE],
        ["m,p-Xylene", 423, 398, LINE],
        ["Total Xylenes", 533, 519, LINE],
        ["Chromium", 5.21, 5.43, LINE],
        ["Chromium VI", 2.17, 2.01, LINE],
        ["Chromium III", 3.04, 3.42, LINE],
        ["Dissolved solids", 14823, 15102, LINE],
        ["Suspended solids", 3517, 2288, LINE],
        ["Total solids", 18340, 17390, LINE],
    ],
    "a ledger that agrees": [
        ["Invoice 17", 12345.67, 12345.67, LINE],
        ["Invoice 18", 23456.78, 23456.78, LINE],
        ["Payment", 35802.45, 35802.45, LINE],
    ],
}


def sheet(name, **options):
    return Sheet(["Line", "First", "Second", LINE], *STATEMENTS[name], **options)


def totals(file):
    return list(file.sheets[0].read.totals)


def expected(name):
    return [number for number, row in enumerate(STATEMENTS[name], 2) if row[-1]]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("name", STATEMENTS)
def test_the_arithmetic_shows_the_totals(tmp_path, name, suffix):
    assert totals(sheet(name).annotate(tmp_path / f"q{suffix}")) == expected(name)


def test_other_months_beside_the_label_hide_no_total(tmp_path):
    lines = [[label, a, b, a, a, b, mark] for label, a, b, mark in STATEMENTS["no headings"]]
    wide = Sheet(["Line", "Jan", "Feb", "Mar", "First", "Second", LINE], *lines)
    assert totals(wide.annotate(tmp_path / "q.csv")) == expected("no headings")


def test_among_duplicates_arithmetic_makes_no_total(tmp_path):
    assert totals(sheet("labels in another language", preset="duplicates").annotate(tmp_path / "q.csv")) == []


@pytest.mark.parametrize("seed", seeds(40))
def test_a_list_has_no_totals(tmp_path, seed):
    draw = random.Random(seed)
    step, largest, noise = draw.choice([(1, 9, 2), (50, 40, 3), (1, 9999, 3), (0.01, 999, 40), (1000, 90, 9)])
    firsts = [draw.randint(1, largest) for _ in range(300)]
    lines = [[f"Item {n}", a * step, (a + draw.randint(0, noise)) * step, LINE] for n, a in enumerate(firsts)]
    assert totals(Sheet(["Line", "First", "Second", LINE], *lines).annotate(tmp_path / "q.csv")) == []


@pytest.mark.parametrize("write", ["formulas", "values", "functions"])
def test_a_judged_total_has_a_verdict_until_a_refresh_says_otherwise(tmp_path, write):
    file = sheet("three rows", preset="variance", totals="judge", write=write).annotate(tmp_path / "q.xlsx")
    assert (totals(file), file.sheets[0].check.failed, file.sheets[0].warnings) == ([4], 1, ())
    for changes, verdict in (({}, "FAIL"), ({"totals": "skip"}, None), ({"totals": "judge"}, "FAIL")):
        pctdiff.refresh(file.output, **changes)
        assert [row[5] for row in rows(file.output)[1:]] == ["PASS", "PASS", verdict]


@pytest.mark.parametrize(("choice", "verdict"), [("skip", None), ("judge", "FAIL")])
def test_match_finds_and_judges_them_too(tmp_path, choice, verdict):
    (tmp_path / "a.csv").write_text("Line,Amount\nRevenue,1000\nCosts,900\nEBITDA,100\n")
    (tmp_path / "b.csv").write_text("Line,Amount\nRevenue,920\nCosts,970\nEBITDA,-50\n")
    options = {"key": "Line", "value": "Amount", "preset": "variance", "limit": 10, "totals": choice}
    file = pctdiff.match(tmp_path / "a.csv", tmp_path / "b.csv", output=tmp_path / "p.xlsx", **options).files[
        0
    ]
    assert [row[5] for row in rows(file.output)[1:]] == ["PASS", "PASS", verdict]
    assert totals(file) == [4]


@pytest.mark.engine
def test_libreoffice_calculates_what_is_stored(tmp_path):
    sheets = {
        f"{name} {choice}": sheet(name, totals=choice)
        for name in list(STATEMENTS)[:4]
        for choice in ("skip", "judge")
    }
    assert recalculation_differences(annotated(sheets, tmp_path), tmp_path) == {}
