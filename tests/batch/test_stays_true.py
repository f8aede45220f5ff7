"""What is shown stays true: after an edit or a sort, a cell is what a refresh gives, or says to refresh."""

import shutil
from random import Random

import pytest
from openpyxl.utils import get_column_letter

import pctdiff
from support import libreoffice, seeds
from support.books import differences, load, make
from support.cases import DATA, same
from support.live_sheets import ROWS, SHAPES, drawn_sheet
from support.trade_sheets import TRADES, trade_sheet

pytestmark = pytest.mark.engine
FILES = DATA / "faults" / "files"


def calc(path, steps):
    """Returns the path of a copy that LibreOffice has edited and recalculated."""
    return libreoffice.edit(path, steps, f"{path}.edited.xlsx")


def run(sheet, source, output):
    """Returns the reports of a first run, and a function that takes a fresh look at its edited copy."""
    if sheet.shape != "match":
        file = pctdiff.annotate(source, output=output, sheet="Data", **sheet.options).files[0]
        return file.sheets, lambda edited: pctdiff.refresh(edited, output=output, overwrite=True)
    return match(sheet, source, output)


def match(sheet, source, output):
    """The result of match cannot be refreshed, so annotate looks at it again."""
    cells = list(load(source).values)
    halves = []
    for name, is_own in (("one", lambda x: "Second" not in x), ("two", lambda x: "Second" in x or x == "ID")):
        rows = [[cell for header, cell in zip(cells[0], row, strict=True) if is_own(header)] for row in cells]
        halves.append(make(source.with_name(f"{name}.xlsx"), rows))
    file = pctdiff.match(*halves, output=output, **sheet.options).files[0]
    options = {key: value for key, value in sheet.options.items() if key not in ("key", "value")}
    for kind in ("Qualifier", "Unit"):
        options[kind.lower()] = f"First {kind}=Second {kind}" if f"First {kind}" in cells[0] else None
    options |= {"a": "First", "b": "Second", "sheet": "Pairs", "output": output, "overwrite": True}
    return file.sheets, lambda edited: pctdiff.annotate(edited, **options)


def cells_of(sheet, report, keys):
    return [
        [sheet[f"{report.columns[key]}{row}"].value or None for key in keys] for row in range(2, ROWS + 2)
    ]


@pytest.mark.parametrize("seed", seeds(96))
def test_after_edits_and_a_sort_each_verdict_is_a_refreshs_or_says_to_refresh(tmp_path, seed):
    random = Random(seed)
    check_edited(tmp_path, random, drawn_sheet(random, SHAPES[seed % len(SHAPES)]))


@pytest.mark.parametrize("seed", seeds(40))
def test_so_it_is_under_the_rules_of_labs_and_finance_teams(tmp_path, seed):
    random = Random(seed)
    check_edited(tmp_path, random, trade_sheet(random, TRADES[seed % len(TRADES)]))


def check_edited(tmp_path, random, sheet):
    output = tmp_path / "out.xlsx"
    reports, look_again = run(sheet, sheet.write(tmp_path / "in.xlsx", random), output)
    stored = load(output)
    has_numbers = sheet.options["write"] == "formulas"  # LibreOffice has no LAMBDA
    if has_numbers:
        assert differences(stored, load(calc(output, []))) == {}

    edited = calc(output, sheet.edits(random, stored))
    again = look_again(edited).files[0].sheets
    assert [report.columns for report in again] == [report.columns for report in reports]
    live, fresh = load(edited), load(output)
    for report in reports:
        keys = [
            "check",
            "note",
            *(key for key in report.columns if has_numbers and key not in ("check", "note")),
        ]
        rows = zip(cells_of(live, report, keys), cells_of(fresh, report, keys), strict=True)
        for number, ((verdict, note, *results), (right, _, *right_results)) in enumerate(rows, 2):
            where = (
                f"{sheet.options}: {[cell.value for cell in live[1]]} {[cell.value for cell in live[number]]}"
            )
            if "refresh" in (note or ""):
                assert verdict in ("REVIEW", None), where
            else:
                assert verdict == right, where
                assert "Refresh" in results or all(map(_agree, results, right_results)), where


def _agree(live, fresh):
    return same(*(float(x) if type(x) is int else x for x in (live, fresh)))


def verdicts_after(source, edits, **options):
    """Returns the verdicts that are stored, and those that LibreOffice gives after typing."""
    file = pctdiff.annotate(source, **options).files[0]
    sheets = load(file.output), load(calc(file.output, [[file.sheets[0].sheet, "put", edits]]))
    return [[cell.value for cell in sheet[file.sheets[0].columns["check"]][1:]] for sheet in sheets]


def copied(name, folder):
    return shutil.copyfile(FILES / name, folder / name)


PAIR = {"a": "First", "b": "Second", "limit": 20}


def test_a_qualifier_or_a_unit_typed_later(tmp_path):
    edits = {"F5": "R", "G6": "ug/L", "C7": "J", "F2": "", "G4": "mg/L"}
    stored, live = verdicts_after(copied("qualified.xlsx", tmp_path), edits, **PAIR)
    assert stored == ["REVIEW", "REVIEW", "REVIEW", "PASS", "PASS", "PASS"]
    assert live == ["FAIL", "REVIEW", "FAIL", "REVIEW", "REVIEW", "PASS"]


def test_a_qualifier_changed_to_another_non_detect(tmp_path):
    options = {"a": "Result", "b": "Dup result", "preset": "duplicates", "limit": 20}
    stored, live = verdicts_after(copied("late.csv", tmp_path), {"C3": "UJ"}, **options)
    assert stored == live == ["PASS", "REVIEW"]


def test_units_in_the_headers_count_beside_a_column_of_units(tmp_path):
    options = {"a": "Price (USD)", "b": "Price (EUR)", "limit": 20}
    stored, live = verdicts_after(copied("usd_eur.xlsx", tmp_path), {}, **options)
    assert stored == live == ["REVIEW"] * 3


def test_a_value_within_15_digits_of_the_level_is_not_under_it(tmp_path):
    options = PAIR | {"preset": "duplicates", "abs_limit": 0.1, "below": 0.5}
    stored, live = verdicts_after(copied("bl.csv", tmp_path), {}, **options)
    assert stored == live == ["PASS", "PASS"]


@pytest.mark.parametrize(
    ("options", "key", "expected"),
    [
        ({"a": "Acme", "b": "Bolt", "preset": "quotes"}, "larger", "equal"),
        ({"among": "Acme:Crane"}, "lowest_of", "Acme, Bolt"),
    ],
)
def test_values_that_agree_to_15_digits_are_equal(tmp_path, options, key, expected):
    file = pctdiff.annotate(copied("ulp.csv", tmp_path), **options).files[0]
    for path in (file.output, calc(file.output, [])):
        assert [cell.value for cell in load(path)[file.sheets[0].columns[key]][1:]] == [expected] * 3


@pytest.mark.parametrize(
    ("row", "edit"),
    [
        (["12", "U", 6, None], {"B2": 12}),  # "Convert to Number"
        (["10 mW", None, "11 mW", None], {"B2": "'10 MW"}),
        (["10 µg/L", None, "11 µg/L", None], {"B2": "'10 µg/L".upper()}),  # which has a Greek M
        (["10 U", None, 5, None], {"B2": "'10 u"}),
    ],
)
def test_an_edit_that_only_changes_a_values_type_or_letter_case_is_noticed(tmp_path, row, edit):
    header = ["ID", "First", "First Qualifier", "Second", "Second Qualifier"]
    source = make(tmp_path / "q.xlsx", [header, ["a", *row], ["b", 5, "J", 5, "J"]])
    stored, live = verdicts_after(source, edit, nondetect="half", **PAIR)
    assert (stored, live) == (["PASS", "PASS"], ["REVIEW", "PASS"])


def test_units_that_differ_among_several_give_no_result_though_the_last_value_is_missing(tmp_path):
    header = ["ID", *(name + kind for name in ("First", "Second", "Third") for kind in ("", " Unit"))]
    rows = [["a", 9.5, "mg/L", 9, "ug/L", "n/a", "mg/L"], ["b", 9, "mg/L", 9, "mg/L", 9, "mg/L"]]
    source = make(tmp_path / "q.xlsx", [header, *rows])
    output = pctdiff.annotate(source, among=header[1::2], limit=20).files[0].output
    assert differences(load(output), load(calc(output, []))) == {}


@pytest.mark.parametrize(("was", "typed", "verdict"), [(0.05, 10, "PASS"), (10, 0.05, "REVIEW")])
def test_a_margin_among_amounts_notices_that_its_limit_is_now_of_another_kind(tmp_path, was, typed, verdict):
    rows = [["sales", 100, 104, 10], ["margin", (0.12, "0%"), (0.15, "0%"), was], ["rent", 50, 70, 10]]
    source = make(tmp_path / "q.xlsx", [["Line", "First", "Second", "Gap"], *rows])
    output = pctdiff.annotate(source, a="First", b="Second", add="change", abs_limit="Gap").files[0].output
    assert load(calc(output, []))["F3"].value == load(output)["F3"].value == verdict
    edited = load(calc(output, [["Data", "put", {"D3": typed}]]))
    assert [cell.value for cell in edited[3][5:]] == ["REVIEW", "Changed: refresh"]


def test_a_margin_whose_line_has_only_a_limit_in_amounts_keeps_its_note(tmp_path):
    rows = [["Line", "First", "Second"], ["sales", 100, 104], ["margin", (0.12, "0%"), (0.15, "0%")]]
    table = [["Line", "Limit", "Abs limit"], ["sales", 5], ["margin", "none", 9]]
    limits = make(tmp_path / "limits.xlsx", table)
    file = pctdiff.annotate(make(tmp_path / "q.xlsx", rows), a="First", b="Second", limits=limits).files[0]
    assert file.sheets[0].check.review == 1
    assert differences(load(file.output), load(calc(file.output, []))) == {}


@pytest.mark.parametrize("missing", ["review", "zero"])
def test_an_empty_cell_that_was_rejected_shows_what_is_stored_where_nothing_is_judged(tmp_path, missing):
    rows = [["ID", "First", "Second", "Qualifier"], ["a", None, 13, "R"], ["b", 10, 11, "J"]]
    source = make(tmp_path / "q.xlsx", rows)
    options = {"a": "First", "b": "Second", "qualifier": "Qualifier", "missing": missing}
    output = pctdiff.annotate(source, **options).files[0].output
    assert load(output)["E2"].value == "#VALUE!"
    assert differences(load(output), load(calc(output, []))) == {}


def test_a_number_in_text_says_to_refresh_once_its_unit_is_put_right(tmp_path):
    header = ["ID", "First", "First Unit", "Second", "Second Unit"]
    rows = [["a", 10, "mg/L", "1,010.50", "ug/L"], ["b", 10, "mg/L", 12, "ug/L"]]
    source = make(tmp_path / "q.xlsx", [header, *rows])
    output = pctdiff.annotate(source, a="First", b="Second", add="change").files[0].output
    edited = calc(output, [["Data", "put", {"E2": "mg/L", "E3": "mg/L"}]])
    assert [cell.value for cell in load(edited)["F"][1:]] == ["Changed: refresh", 2]


def test_a_limit_in_another_unit_passes_no_row_that_is_completed_later(tmp_path):
    rows = [["ID", "First", "Second", "Gap"], ["a", "10 mg/L", None, "5 ug/L"], ["b", 10, 11, 5]]
    source = make(tmp_path / "q.xlsx", rows)
    assert verdicts_after(source, {"C2": 12}, a="First", b="Second", abs_limit="Gap")[1] == ["REVIEW", "PASS"]


def test_an_error_in_place_of_a_missing_value_is_to_review(tmp_path):
    source = make(tmp_path / "q.xlsx", [["ID", "First", "Second"], ["a", 90, "n/a"], ["b", 90, 100]])
    stored, live = verdicts_after(source, {"C2": "=NA()"}, missing="skip", **PAIR)
    assert (stored, live) == ([None, "PASS"], ["REVIEW", "PASS"])


def test_a_cleared_cell_counts_as_zero_if_missing_ones_do(tmp_path):
    source = make(
        tmp_path / "q.xlsx", [["ID", "First", "Second"], ["a", 90, 100], ["b", 90, 100], ["c", 0, 1]]
    )
    edits = {"B2": "", "B3": "", "C3": "", "C4": ""}
    assert verdicts_after(source, edits, missing="zero", **PAIR)[1] == ["FAIL", None, "PASS"]


@pytest.mark.parametrize("options", [{}, {"group": "Site"}, {"group": "Site", "date": "Year"}])
@pytest.mark.parametrize("by", [2, 4, 6])
def test_a_sorted_series_without_a_note_has_its_own_numbers_or_says_to_refresh(tmp_path, options, by):
    sales = [100, 50, 130, 45, 90, 80, 95, 200]
    rows = [[f"r{n}", "NS"[n % 2], 2020 + n // 2, amount] for n, amount in enumerate(sales)]
    source = make(tmp_path / "q.xlsx", [["ID", "Site", "Year", "Sales"], *rows])
    output = pctdiff.annotate(source, b="Sales", lag=1, add="change,pctchange", **options).files[0].output
    before = {row[0]: row[4:] for row in load(output).values}
    area = f"A2:{get_column_letter(6)}{len(rows) + 1}"
    after = {row[0]: row[4:] for row in load(calc(output, [["Data", "sort_rows", area, by]])).values}
    changed = {name: cells for name, cells in after.items() if not all(map(_agree, cells, before[name]))}
    assert changed
    assert all("refresh" in cell for cells in changed.values() for cell in cells)


@pytest.mark.parametrize("third", ["North", "north", "North ", None])
@pytest.mark.parametrize("edit", [{"B3": "North"}, {"B4": "South"}, {"B5": "North"}, {"B6": "South"}])
def test_a_series_says_to_refresh_from_the_row_that_was_given_another_group(tmp_path, third, edit):
    sites = ["North", "South", third, "South", "North", "South", "North"]
    rows = [[f"r{n}", site, 100 + n**2] for n, site in enumerate(sites)]
    source = make(tmp_path / "q.xlsx", [["ID", "Site", "Sales"], *rows])
    output = pctdiff.annotate(source, b="Sales", lag=1, group="Site", add="change").files[0].output
    before, after = ([cell.value for cell in load(path)["D"]] for path in (output, calc(output, [])))
    assert after == before

    edited = calc(output, [["Data", "put", edit]])
    above = int(next(iter(edit))[1:]) - 1
    shown = [cell.value for cell in load(edited)["D"]]
    assert shown == before[:above] + ["Moved: refresh"] * (len(before) - above)


def test_a_series_follows_a_row_inserted_above_it_and_a_new_value(tmp_path):
    source = make(tmp_path / "q.xlsx", [["ID", "Sales"], ["a", 100], ["b", 110], ["c", 120]])
    output = pctdiff.annotate(source, b="Sales", lag=1, add="change").files[0].output
    edited = calc(
        output, [["Data", "insert_row", 1], ["Data", "insert_row", 4], ["Data", "put", {"B5": 150}]]
    )
    assert [cell.value for cell in load(edited)["C"][2:]] == [None, None, 50, -30]
