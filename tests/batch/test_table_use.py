"""Each column and row of a table of limits has its effect, or is named."""

import pytest

import pctdiff
from support.books import make
from support.told import fault, text_file, told, warnings_of

PAIR = {"a": "Result", "b": "Dup", "preset": "duplicates"}
STANDING = " | ".join(f"{name},Water,25" for name in ("Arsenic", "Boron", "Copper", "Iron", "Nickel", "Tin"))


def with_table(folder, table):
    return told(fault(folder, "reading/perm.csv"), limits=text_file(folder, table, "limits.csv"), **PAIR)


def test_a_key_under_another_header_is_named_with_the_datas(tmp_path):
    limits = fault(tmp_path, "reading/perm-limits3.csv")
    (warning,) = told(fault(tmp_path, "reading/perm.csv"), limits=limits, **PAIR)
    assert warning.code == "limits-column"
    assert '"Medium"' in warning
    assert 'head it "Matrix"' in warning


@pytest.mark.parametrize(
    ("table", "named"),
    [
        ("Analyte,Fraction,Limit | Lead,Dissolved,20 | ,Total,30", '"Fraction"'),
        ("Analyte,Limit,Abs limt | Lead,20,0.5 | ,30,", '"Abs limt"'),
        ("Analyte,Limit,Abs limit (mg/L) | Lead,20,0.5 | ,30,", '"Abs limit (mg/L)"'),
        ("Analyte,Limit,Limit | Lead,20,25 | ,30,35", '"Limit"'),
        ("Analyte,Limit,Notes | Lead,20,wet | Lead,20,dry | ,30,", '"Notes"'),
        ("Analyte,Limit,Source | Lead,20,Water | ,30,Soil", '"Source"'),
        ("Analyte,,Limit | Lead,Soil,20 | ,Water,30", "column B"),
        ("Analyte,Limit,Abs limit,Unit | Lead,20,5,ug/L | ,30,,", '"Unit"'),
    ],
)
def test_an_unused_column_is_named(tmp_path, table, named):
    (warning,) = with_table(tmp_path, table)
    assert named in warning


@pytest.mark.parametrize(
    "table",
    [
        "Analyte,Limit,Notes | Lead,20,agreed with the client | ,30,",
        "Analyte,Limit,Source,Reviewed | Lead,20,QAPP,2024-01-05 | ,30,EPA 6020,2024-02-01",
        "Analyte,Limit,Why | Lead,20,the permit asks for it | ,30,as in the plan of 2021",
        "Analyte,Limit,Unit | Lead,20,ug/L | ,30,mg/L",
        "Analyte,Limit,Spare | Lead,20, | ,30,",
        "Analyte,Matrix,Limit | ,Water,30 | ,Soil,35 | Lead,Water,20 | Lead,Soil,40",
        f"Analyte,Matrix,Limit | ,Water,30 | Lead,Water,20 | {STANDING}",
        "Analyte,Limit | Lead,20 | Zinc,20 | Nitrate as N,9 | Nitrite as N,9 | Tin,9",
    ],
)
def test_remarks_and_a_standing_tables_other_rows_raise_nothing(tmp_path, table):
    assert with_table(tmp_path, table) == []


def test_a_row_that_matches_nothing_is_named_with_the_data_that_fell_to_the_default(tmp_path):
    limits = fault(tmp_path, "reading/perm-limits.csv")
    (warning,) = told(fault(tmp_path, "reading/perm.csv"), limits=limits, **PAIR)
    assert warning.code == "limits-row"
    assert "Nitrate-N" in warning
    assert "Nitrate as N" in warning
    assert "Zinc" not in warning


@pytest.mark.parametrize(
    ("table", "named"),
    [
        (
            f"Analyte,Matrix,Limit | ,Water,30 | {STANDING} | Zink,Water,5 | Lead (total),Water,5",
            "Lead (total)",
        ),
        ("Analyte,Limit | ,30 | Pb,10 | Zinc,20", "Pb"),
        ("Analyte,Matrix,Limit | ,,30 | Lead,Aqueous,10", "Aqueous"),
        (f"Analyte,Matrix,Limit | Pb,Water,10 | {STANDING}", "Pb"),
    ],
)
def test_other_rows_that_match_nothing(tmp_path, table, named):
    (warning,) = with_table(tmp_path, table)
    assert named in warning


@pytest.mark.parametrize(("key", "count"), [("4030", 0), ("04020", 1), ("4020 Rent", 1)])
def test_another_number_is_no_misspelling(tmp_path, key, count):
    data = text_file(tmp_path, "Account,Result,Dup | 4010,10,11 | 4020,10,11")
    limits = text_file(tmp_path, f"Account,Limit | 4010,5 | {key},5", "limits.csv")
    assert len(told(data, "limits-row", limits=limits, limit=20, **PAIR)) == count


def test_the_reading_lists_all_that_was_unused(tmp_path):
    limits = text_file(tmp_path, "Analyte,Limit,Notes | Lead,20,agreed | Zinc,20, | Nitrate as N,9, | Tin,5,")
    report = pctdiff.annotate(fault(tmp_path, "reading/perm.csv"), limits=limits, dry_run=True, **PAIR)
    (sheet,) = report.files[0].sheets
    assert [item.what for item in sheet.read.passed_over] == ['the limits\' "Notes"', 'the limits for "Tin"']
    assert not sheet.warnings


def test_a_sheet_of_limits_and_match_are_told_of_too(tmp_path):
    def add_limits(book, _):
        sheet = book.add_worksheet("Limits")
        for number, row in enumerate([["Analyte", "Basis2", "Limit"], ["Leed", "Wet", 5], [None, None, 30]]):
            sheet.write_row(number, 0, row)

    rows = [["Analyte", "Type", "Result"], ["Lead", "N", 10], ["Lead", "FD", 11]]
    book = make(tmp_path / "long.xlsx", rows, then=add_limits)
    report = pctdiff.match(book, key="Analyte", by="Type=N,FD", value="Result", limits="Limits", dry_run=True)
    assert [warning.code for warning in warnings_of(report)] == ["limits-column", "limits-row"]
