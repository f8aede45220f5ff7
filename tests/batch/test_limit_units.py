"""A unit on a limit has its effect or is named, and so is a limit far larger than the values."""

import pytest

import pctdiff
from support.books import make
from support.told import fault, text_file, told, warnings_of

VARIANCE = {"a": "B", "b": "C", "preset": "variance", "limit": 10}
DUPLICATES = {"a": "B", "b": "C", "preset": "duplicates", "limit": 20}


def test_dollars_against_thousands_are_refused_with_both_units(tmp_path):
    with pytest.raises(pctdiff.WorkbookError, match=r"in \$, and the data in \$000\. .*: 50\."):
        told(fault(tmp_path, "reading/k.csv"), abs_limit="$50,000", **VARIANCE)


@pytest.mark.parametrize("unit", ["$k", "$m", "$ millions", "$'000", "k$", "in thousands"])
@pytest.mark.parametrize("option", ["abs_limit", "below"])
def test_other_scales_are_refused(tmp_path, unit, option):
    data = text_file(tmp_path, f"Line,Budget ({unit}),Actual ({unit}) | Sales,2000,1200")
    with pytest.raises(pctdiff.WorkbookError, match=r"\$50,000"):
        told(data, **{option: "$50,000"}, **VARIANCE)


@pytest.mark.parametrize(
    ("data", "limit", "named"),
    [
        ("ID,Old,New,Unit | a,10,14,mg/L | b,10,14,ug/L", "5 mg/L", ["mg/L", "ug/L"]),
        ("ID,Old,New | a,10,14", "5 mg/L", ["5 mg/L"]),
        ("ID,Old,New | a,100,140", "5%", ["percentage", "0.05"]),
        ("ID,Old ($000),New ($000),Allowed ($) | a,900,1400,5000", "Allowed ($)", ["$,", "$000"]),
        ("ID,Old (mg/L),New (mg/L),Allowed | a,10,14,5 ug/L", "Allowed", ["ug/L", "mg/L"]),
        ("ID,Old,New,Unit,Allowed (ug/L) | a,10,14,mg/L,5", "Allowed (ug/L)", ["ug/L", "mg/L"]),
    ],
)
def test_a_unit_without_effect_is_named(tmp_path, data, limit, named):
    (warning,) = told(text_file(tmp_path, data), "limit-unit", abs_limit=limit, **VARIANCE)
    assert all(text in warning for text in named)


@pytest.mark.parametrize(
    ("data", "limit"),
    [
        ("ID,Old,New,Unit | a,10,14,mg/L", "5 mg/l"),
        ("ID,Old ($),New ($) | a,10,14", "$5"),
        ("ID,Old ($000),New ($000) | a,10,14", 5),
        ("ID,Old ($000),New ($000),Allowed ($000) | a,10,14,5", "D"),
        ("ID,Old,New,Allowed (mg/L) | a,10,14,5", "D"),
        ("ID,Old,New,Allowed | a,10 kg,14 kg,5 kg | b,10 L,14 L,5 L", "D"),
        ("ID,Old,New | a,0.48,0.47", "2%"),
    ],
)
def test_a_unit_that_fits_raises_nothing(tmp_path, data, limit):
    assert told(text_file(tmp_path, data), abs_limit=limit, **VARIANCE) == []


def with_settings(folder, unit, rows):
    def add_sheet(book, _):
        sheet = book.add_worksheet("Rules")
        for number, (label, limit, code) in enumerate(rows):
            sheet.write(number, 0, label)
            sheet.write(number, 1, limit, book.add_format({"num_format": code}))

    return make(
        folder / "q.xlsx", [["Line", f"Old ({unit})", f"New ({unit})"], ["Sales", 900, 1400]], then=add_sheet
    )


@pytest.mark.parametrize(
    ("unit", "rows", "options", "count"),
    [
        ("$000", [("Allowed", 5000, "$#,##0")], {"abs_limit": "Rules!B1"}, 1),
        ("USD", [("Allowed (EUR)", 50, "0")], {"abs_limit": "Rules!B1"}, 1),
        ("USD", [("Allowed", 50, "$#,##0")], {"limit": "Rules!B1"}, 1),
        ("mg/L", [("Line", "Abs limit", "@"), ("Sales", 5, '0 "ug/L"')], {"limits": "Rules"}, 1),
        ("USD", [("Allowed", 50, "$#,##0")], {"abs_limit": "Rules!B1"}, 0),
        ("$000", [("Allowed ($000)", 50, "$#,##0")], {"abs_limit": "Rules!B1"}, 0),
        ("mg/L", [("Line", "Abs limit", "@"), ("Sales", 5, '0 "mg/L"')], {"limits": "Rules"}, 0),
    ],
)
def test_a_cell_or_a_table_shows_its_unit_in_a_format_or_a_label(tmp_path, unit, rows, options, count):
    warnings = told(with_settings(tmp_path, unit, rows), **VARIANCE | options)
    assert [warning.code for warning in warnings] == ["limit-unit"] * count


@pytest.mark.parametrize(
    ("name", "options", "rows"),
    [
        ("k.csv", {"abs_limit": 50000}, "rows 2, 3."),
        ("k.csv", {"abs_limit": 50000, "limit": None}, "rows 2, 3."),
        ("kpi.xlsx", {"abs_limit": 5000}, "rows 3, 4, 5."),
    ],
)
def test_rows_that_pass_only_by_a_far_larger_limit_are_named(tmp_path, name, options, rows):
    (warning,) = told(fault(tmp_path, f"reading/{name}"), **VARIANCE | options)
    assert warning.code == "swamped"
    assert rows in warning


@pytest.mark.parametrize(
    "options",
    [
        DUPLICATES | {"abs_limit": "2*RL"},
        DUPLICATES | {"abs_limit": "2*RL", "below": "5*RL"},
        DUPLICATES | {"abs_limit": 1, "below": 2.5},
        DUPLICATES | {"abs_limit": "RL", "preset": None, "add": "pctdiff"},
        DUPLICATES | {"abs_limit": 1, "limit": None},
    ],
)
def test_an_allowance_near_the_reporting_limit_is_normal(tmp_path, options):
    data = text_file(tmp_path, "Analyte,Result,Dup,RL | Lead,0.01,0.03,0.5 | Zinc,12,13,0.5 | Iron,40,41,0.5")
    assert told(data, **options) == []


def test_match_is_told_of_both(tmp_path):
    old = text_file(tmp_path, "Line,Amount,Unit | Staff,50,EUR", "old.csv")
    new = text_file(tmp_path, "Line,Amount,Unit | Staff,68,EUR", "new.csv")
    options = {"key": "Line", "value": "Amount", "preset": "variance", "limit": 10, "abs_limit": "$5000"}
    report = pctdiff.match(old, new, dry_run=True, **options)
    assert [warning.code for warning in warnings_of(report)] == ["limit-unit", "swamped"]
