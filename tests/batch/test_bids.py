"""Among quotes, "No bid" is a blank, and the total of a bid that lacks a line never wins."""

import random

import openpyxl
import pytest

import pctdiff
from support.books import edit, make, rows
from support.judging import Calculated, Sheet, recalculation_differences
from support.libreoffice import recalculate

HEADER = ["Item", "Alder", "Birch", "Cedar"]
LINES = [["Chairs", 4800, 4400, 4600], ["Desks", 3000, None, 2800], ["Lamps", 600, 550, 580]]
WITHOUT_BIRCH = "Incomplete, and so left out: Birch"
OPTIONS = {"a": None, "b": None, "among": "Alder:Cedar", "limit": 15}


def total(lines, first_row=2, label="Total"):
    last_row = first_row + len(lines) - 1
    columns = list(zip(*lines, strict=True))[1:]
    sums = [sum(cell for cell in column if isinstance(cell, int)) for column in columns]
    return [
        label,
        *(Calculated(f"=SUM({x}{first_row}:{x}{last_row})", n) for x, n in zip("BCD", sums, strict=True)),
    ]


def annotated(path, *body, **options):
    return Sheet(*([*row, None] for row in (HEADER, *body)), **OPTIONS | options).annotate(path)


def outcome(path, number=0):
    """A row's lowest value, whose that is, its verdict and its note. The last row's, unless told."""
    row = rows(path)[number - 1]
    return row[4] or None, row[5] or None, row[8] or None, row[9] or None


@pytest.mark.parametrize(
    "text",
    ["No bid", "NO QUOTE", "no-bid", "Not quoted", "Did not bid", "Declined", "N/B", "Unable to supply."],
)
def test_no_bid_is_a_blank(tmp_path, text):
    file = annotated(tmp_path / "q.xlsx", LINES[0], ["Desk", 300, text, 280])
    assert outcome(file.output) == (280, "Cedar", "PASS", "Blanks are left out")
    assert file.sheets[0].warnings == ()


@pytest.mark.parametrize("text", ["POA", "Included", "No charge", "Not sure"])
def test_other_words_are_for_review(tmp_path, text):
    file = annotated(tmp_path / "q.xlsx", LINES[0], ["Desk", 300, text, 280])
    assert outcome(file.output) == (None, None, "REVIEW", "Not a number")


def test_no_bid_is_never_zero(tmp_path):
    path = make(tmp_path / "q.xlsx", [HEADER, LINES[0], ["Desk", 300, "No bid"]])
    file = pctdiff.annotate(path, a="Alder", b="Birch", limit=15, missing="zero").files[0]
    assert rows(file.output)[-1][-2:] == ["REVIEW", "One value is missing"]


@pytest.mark.parametrize("write", ["formulas", "values"])
@pytest.mark.parametrize(("totals", "verdict"), [("skip", None), ("judge", "PASS")])
def test_an_incomplete_total_is_left_out_until_its_gap_is_filled(tmp_path, write, totals, verdict):
    file = annotated(tmp_path / "q.xlsx", *LINES, ["Total", 8400, 4950, 7980], write=write, totals=totals)
    assert outcome(file.output) == (7980, "Cedar", verdict, WITHOUT_BIRCH)
    assert any("Birch (no value in row 3)" in warning for warning in file.sheets[0].warnings)

    def fill(sheet):
        sheet["C3"], sheet["C5"] = 2900, 7850

    edit(file.output, fill)
    (sheet,) = pctdiff.refresh(file.output).files[0].sheets
    assert outcome(file.output) == (7850, "Birch", verdict, None)
    assert [warning.code for warning in sheet.warnings] == ["totals"] * (totals == "skip")


@pytest.mark.parametrize(
    ("line", "winner"),
    [
        (["Desks", 3000, "No bid", 2800], "Cedar"),
        (["Desks", 3000, "POA", 2800], "Cedar"),
        (["Delivery", 90, "Included", 60], "Birch"),
        (["Discount", -100, None, -50], "Birch"),
        (["Sofas", None, None, None], "Birch"),
        (["Desks", 3000, None, None], None),
    ],
)
def test_what_makes_a_bid_incomplete(tmp_path, line, winner):
    lines = [LINES[0], line, LINES[2]]
    assert outcome(annotated(tmp_path / "q.xlsx", *lines, total(lines)).output)[1] == winner


def test_a_gap_counts_in_its_own_subtotal_and_in_the_grand_total(tmp_path):
    other = [["Cables", 30, 20, 25], ["Plugs", 10, 9, 11]]
    body = [*LINES, total(LINES, label="Subtotal"), *other, total(other, 6, "Subtotal")]
    output = annotated(tmp_path / "q.xlsx", *body, ["Grand total", 8440, 4979, 8016]).output
    assert [outcome(output, number)[1] for number in (5, 8, 9)] == ["Cedar", "Birch", "Cedar"]


def test_a_sum_of_quantities_times_prices_is_a_total_under_any_label(tmp_path):
    lines = [[*line, 2] for line in LINES]
    prices = zip("BCD", (16800, 9900, 15960), strict=True)
    order = ["Whole order", *(Calculated(f"=SUMPRODUCT($E2:$E4,{x}2:{x}4)", n) for x, n in prices), None]
    sheet = Sheet(*([*row, None] for row in ([*HEADER, "Qty"], *lines, order)), **OPTIONS)
    assert rows(sheet.annotate(tmp_path / "q.xlsx").output)[-1][5:7] == [15960, "Cedar"]


def test_an_average_leaves_nobody_out(tmp_path):
    means = (Calculated(f"=AVERAGE({x}2:{x}4)", n) for x, n in zip("BCD", (2800, 2475, 2660), strict=True))
    assert outcome(annotated(tmp_path / "q.xlsx", *LINES, ["Mean", *means]).output) == (
        2475,
        "Birch",
        None,
        None,
    )


@pytest.mark.parametrize("write", ["formulas", "values"])
@pytest.mark.parametrize("place", [0, 3, 4])
def test_a_refresh_knows_the_note_beside_an_average_or_a_total_on_top(tmp_path, write, place):
    body = [*LINES, ["Total", 8400, 4950, 7980]]
    body.insert(place, ["Average", 2800, 2475, 2660] if place else body.pop())
    file = annotated(tmp_path / "q.xlsx", *body, write=write)
    assert pctdiff.refresh(file.output).files[0].sheets == file.sheets


@pytest.mark.parametrize("write", ["formulas", "functions", "values"])
def test_of_two_quotes_an_incomplete_total_is_not_called_the_smaller(tmp_path, write):
    two = {"among": None, "a": "Alder", "preset": "quotes", "write": write}
    file = annotated(tmp_path / "q.xlsx", *LINES, total(LINES), b="Birch", **two)
    assert [cell for cell in rows(file.output)[-1][4:] if cell] == [WITHOUT_BIRCH]
    file = annotated(tmp_path / "complete.xlsx", *LINES, total(LINES), b="Cedar", **two)
    assert "first" in rows(file.output)[-1]


def test_a_comment_beside_a_total_is_kept(tmp_path):
    output = annotated(tmp_path / "q.xlsx", *LINES, ["Total", 8400, 4950, 7980]).output
    edit(output, lambda sheet: sheet.cell(5, 10, "Ask Birch"))
    pctdiff.refresh(output)
    assert outcome(output)[3] == "Ask Birch"


@pytest.mark.parametrize("lacking", ["Alder", "Birch"])
def test_in_match_a_line_may_be_absent_from_a_file(tmp_path, lacking):
    for name, chairs in zip(HEADER[1:], (4800, 4400, 4600), strict=True):
        lines = {"Chairs": chairs, "Lamps": 500} | ({} if name == lacking else {"Desks": 3000})
        lines["Total"] = sum(lines.values())
        (tmp_path / f"{name}.csv").write_text(
            "Item,Price\n" + "".join(f"{k},{v}\n" for k, v in lines.items())
        )
    files = [tmp_path / f"{name}.csv" for name in HEADER[1:]]
    pctdiff.match(*files, key="Item", value="Price", limit=15, output=tmp_path / "p.xlsx")
    (row,) = [row for row in rows(tmp_path / "p.xlsx") if row[0] == "Total"]
    assert lacking not in row[5]
    assert lacking in row[9]


def test_a_live_worksheet_gets_the_same(tmp_path):
    sheet = openpyxl.Workbook().active
    for row in (HEADER, *LINES, ["Total", 8400, 4950, 7980]):
        sheet.append(row)
    pctdiff.annotate(sheet, among="Alder:Cedar", limit=15, write="values")
    assert (sheet["F5"].value, sheet["J5"].value) == ("Cedar", WITHOUT_BIRCH)


def test_a_limit_on_the_unseen_spread_gets_a_warning(tmp_path):
    def codes(**options):
        file = annotated(tmp_path / "q.xlsx", ["Lead", 94, 100, 106], overwrite=True, **options)
        return [warning.code for warning in file.sheets[0].warnings]

    assert codes(add="rsd") == ["basis"]
    assert codes(add="rsd", limit_on="rsd") == codes(add="rsd,spread") == codes(preset="duplicates") == []


def test_a_limit_on_the_deviation_gives_it_as_the_reason(tmp_path):
    options = {"add": "rsd", "limit_on": "rsd", "limit": None, "abs_limit": 5}
    (finding,) = annotated(tmp_path / "q.xlsx", ["Lead", 94, 100, 106], **options).sheets[0].findings
    assert finding.reason == "The SD is 6, over the absolute limit of 5"


@pytest.mark.engine
def test_libreoffice_calculates_what_is_stored(tmp_path):
    outputs = []
    for seed in range(16):
        draw = random.Random(seed)
        cells = [*range(90, 140), *[None, "No bid", "Included", "n/a", "$120", 0] * (seed % 3)]
        lines = [LINES[0], *([f"Item {n}", *draw.choices(cells, k=3)] for n in range(3))]
        options = {"totals": draw.choice(["skip", "judge"]), "limit": draw.choice([None, 15, 15])}
        outputs.append(annotated(tmp_path / f"{seed}.xlsx", *lines, total(lines), **options).output)
    assert recalculation_differences(outputs, tmp_path) == {}


@pytest.mark.engine
def test_after_an_edit_a_total_is_right_or_says_to_refresh(tmp_path):
    complete = [LINES[0], ["Desks", 3000, 2900, 2800], LINES[2]]
    cases = [
        (LINES, "B2", 4000, (7600, "Alder", None, WITHOUT_BIRCH)),
        (LINES, "C3", 2900, (None, None, None, "Changed: refresh")),
        (complete, "D2", 4000, (7380, "Cedar", None, None)),
        (complete, "C3", "No bid", (None, None, None, "Changed: refresh")),
    ]
    paths = []
    for index, (lines, cell, value, _) in enumerate(cases):
        paths.append(annotated(tmp_path / f"{index}.xlsx", *lines, total(lines)).output)
        edit(paths[-1], lambda sheet, cell=cell, value=value: setattr(sheet[cell], "value", value))
    assert [outcome(path) for path in recalculate(paths, tmp_path / "after")] == [case[-1] for case in cases]
