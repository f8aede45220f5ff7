import dataclasses
import datetime

import pytest
from python_calamine import CalamineWorkbook

import pctdiff
from pctdiff import RowCounts, WorkbookError
from pctdiff.values.cells import CellError
from support import findings
from support.books import CLEAN, annotate, column, load, make, pairs, parts, rows, tree


def test_adds_three_live_columns_with_their_values(tmp_path):
    output, report = annotate(make(tmp_path / "q.xlsx"))
    assert output == str(tmp_path / "q.annotated.xlsx")
    assert CalamineWorkbook.from_path(output).get_sheet_by_index(0).to_python() == [
        ["ID", "First", "Second", "Abs diff", "Pct diff (% of mean)", "Pct change (% of First)"],
        ["S1", 90, 110, 20, 20, pytest.approx(200 / 9)],
        ["S2", 48, 52, 4, 8, pytest.approx(25 / 3)],
        ["S3", 5, -5, 10, "n/a", -200],
    ]
    guard = '=IF(OR(B3="",C3=""),"",'
    assert rows(output, stored=False)[2][3:] == [
        guard + "ABS(B3-C3))",
        guard + 'IF(B3+C3=0,"n/a",ABS(B3-C3)/ABS((B3+C3)/2)*100))',
        guard + 'IF(B3=0,"n/a",(C3-B3)/ABS(B3)*100))',
    ]
    assert (report.header_row, report.a, report.b, report.check) == (1, "B", "C", None)
    assert report.columns == {"absdiff": "D", "pctdiff": "E", "pctchange": "F"}
    assert report.rows == RowCounts(computed=2, undefined=1)
    assert not findings(output)
    with pytest.raises(dataclasses.FrozenInstanceError):
        report.sheet = "other"


def test_every_measure(tmp_path):
    output, _ = annotate(
        pairs(tmp_path / "q.xlsx", [(80, 100)]), add="pcterror, Average,change,larger,reldiff:max"
    )
    assert rows(output)[1][3:] == [25, 90, 20, "second", 0.2]


def test_twenty_is_never_shown_as_a_percentage(tmp_path):
    source = pairs(tmp_path / "q.xlsx", [((0.09, "0%"), (0.11, "0%"))])
    plain = load(annotate(source)[0])["E2"]
    fraction = load(annotate(source, fraction=True, force=True)[0])["E2"]
    assert (plain.value, plain.number_format) == (pytest.approx(20), "0.00")
    assert (fraction.value, fraction.number_format) == (pytest.approx(0.2), "0.00%")


def test_values_are_constants(tmp_path):
    output, _ = annotate(make(tmp_path / "q.xlsx"), write="values", if_undefined="=1+1")
    assert column(output, "E", stored=False) == [20, 8, "=1+1"]
    assert tree(output).find(".//{*}f") is None


def test_each_row_counts_once(tmp_path):
    cells = [
        (1, 2),
        (None, 2),
        (0, 0),
        ("abc", 2),
        (True, 2),
        (CellError("#REF!"), 2),
        ("ND", 2),
        (None, None),
        (3, 4),
    ]
    output, report = annotate(pairs(tmp_path / "q.xlsx", cells))
    assert report.rows == RowCounts(computed=2, blank=2, undefined=1, unreadable=3, nondetect=1)
    assert column(output, "D") == [1, None, 0, "#VALUE!", "#VALUE!", "#REF!", None, None, 1]
    assert 'B5 holds "abc": not a number.' in report.warnings


def test_a_formula_with_no_stored_result_is_counted_and_still_served(tmp_path):
    source = make(tmp_path / "q.xlsx", then=lambda book, sheet: sheet.write_formula("B2", "=45*2", None, ""))
    output, report = annotate(source)
    assert report.rows.uncached == 1
    assert load(output)["D2"].value is None
    assert "B2" in load(output, stored=False)["D2"].value
    assert "no stored result" in " ".join(report.warnings)


def test_new_cells_look_like_their_neighbours(tmp_path):
    def dress(book, sheet):
        sheet.write("C1", "Second", book.add_format({"bold": True, "bg_color": "#112233"}))
        sheet.write(
            "C2", 110, book.add_format({"num_format": '"$"0', "border": 1, "italic": True, "locked": False})
        )
        sheet.set_column("D:XFD", None, None, {"hidden": True})

    sheet = load(annotate(make(tmp_path / "q.xlsx", then=dress))[0])
    assert (sheet["E1"].font.b, sheet["E1"].fill.fgColor.rgb) == (True, "FF112233")
    assert (sheet["D2"].number_format, sheet["E2"].number_format) == ('"$"0', "0.00")
    assert (sheet["E2"].font.i, sheet["E2"].border.left.style, sheet["E2"].protection.locked) == (
        True,
        "thin",
        True,
    )
    assert [sheet.column_dimensions[letter].hidden for letter in "DEFG"] == [False, False, False, True]


def test_a_typed_unit_stays_with_the_absolute_difference(tmp_path):
    sheet = load(annotate(pairs(tmp_path / "q.xlsx", [("48 kg", "52 kg")]))[0])
    assert (sheet["D1"].value, sheet["D2"].value, sheet["D2"].number_format) == (
        "Abs diff (kg)",
        4,
        'General" kg"',
    )


def test_other_parts_keep_their_bytes(tmp_path):
    def furnish(book, sheet):
        chart = book.add_chart({"type": "line"})
        chart.add_series({"values": "=Data!$B$2:$B$4"})
        sheet.insert_chart("E2", chart)
        sheet.write_comment("A1", "note")
        sheet.protect("secret")
        book.add_worksheet("Other").write("A1", "x")

    source = make(tmp_path / "q.xlsx", then=furnish)
    output, report = annotate(source)
    before, after = parts(source), parts(output)
    assert before.keys() == after.keys()
    assert {name for name in before if before[name] != after[name]} == {
        "xl/worksheets/sheet1.xml", "xl/styles.xml", "xl/workbook.xml",
    }  # fmt: skip
    assert load(output).protection.sheet
    assert [word for word in ("floats over", "protected") if word in " ".join(report.warnings)] == [
        "floats over",
        "protected",
    ]


def test_a_filter_and_a_print_area_grow(tmp_path):
    source = make(
        tmp_path / "q.xlsx",
        title="Bob's, (new)",
        then=lambda book, sheet: (sheet.autofilter("A1:C4"), sheet.print_area("A1:C4")),
    )
    output, _ = annotate(source)
    assert load(output).auto_filter.ref == load(output).dimensions == "A1:F4"
    names = tree(output, "xl/workbook.xml").iterfind(".//{*}definedName")
    assert [name.text for name in names if "_xlnm" in name.get("name")] == ["'Bob''s, (new)'!$A$1:$F$4"] * 2


def test_a_table_grows_and_its_totals_row_gets_nothing(tmp_path):
    def add_table(book, sheet):
        columns = [{"header": "Abs diff"}, {"header": "First", "total_function": "sum"}, {"header": "Second"}]
        sheet.add_table("A1:C5", {"columns": columns, "total_row": True})

    output, report = annotate(make(tmp_path / "q.xlsx", then=add_table))
    (table,) = load(output).tables.values()
    assert (table.ref, table.autoFilter.ref) == ("A1:F5", "A1:F4")
    assert table.column_names == rows(output)[0]
    assert table.column_names[3] == "Abs diff, First vs Second"
    assert (
        "=" + table.tableColumns[4].calculatedColumnFormula.attr_text
        == load(output, stored=False)["E2"].value
    )
    assert rows(output, stored=False)[4][3:] == [None] * 3
    assert report.rows == RowCounts(computed=2, undefined=1)
    assert not findings(output)


def test_a_table_with_no_header_gets_none(tmp_path):
    source = make(
        tmp_path / "q.xlsx", CLEAN[1:], then=lambda b, s: s.add_table("A1:C3", {"header_row": False})
    )
    output, report = annotate(source, a="B", b="C")
    (table,) = load(output).tables.values()
    assert (report.header_row, table.ref, table.autoFilter, load(output)["D1"].value) == (
        None,
        "A1:F3",
        None,
        20,
    )


@pytest.mark.parametrize(
    "obstacle",
    [
        lambda b, s: s.merge_range("D2:E3", "", b.add_format()),
        lambda b, s: s.add_sparkline("E3", {"range": "B3:C3"}),
    ],
)
def test_an_empty_cell_is_not_always_free(tmp_path, obstacle):
    assert annotate(make(tmp_path / "q.xlsx", then=obstacle))[1].columns["absdiff"] == "F"


def test_rounding_residue_and_opposite_signs_are_pointed_out(tmp_path):
    _, report = annotate(pairs(tmp_path / "q.xlsx", [(1, 2), (5.6e-17, 3), (-4, 5)]))
    residue, signs = (next(w for w in report.warnings if word in w) for word in ("residue", "Opposite"))
    assert "row 3 " in residue
    assert "row 4." in signs


def test_tiny_data_is_not_residue(tmp_path):
    assert annotate(pairs(tmp_path / "q.xlsx", [(1e-18, 2e-18), (3e-18, 2e-18)]))[1].warnings == ()


def test_a_date_column_is_refused_by_name_and_a_stray_date_is_unreadable(tmp_path):
    day = (datetime.date(2024, 3, 1), "yyyy-mm-dd")
    with pytest.raises(WorkbookError, match=r'q.xlsx: sheet "Data": column B \("First"\) holds dates'):
        annotate(pairs(tmp_path / "q.xlsx", [(day, 1), (day, 2)]))
    assert annotate(pairs(tmp_path / "r.xlsx", [(day, 1), (1, 2)]))[1].rows.unreadable == 1


def test_no_room_before_xfd(tmp_path):
    with pytest.raises(WorkbookError, match="XFD"):
        annotate(make(tmp_path / "q.xlsx", at=(0, 16380)))
    assert annotate(tmp_path / "q.xlsx", add="pctdiff")[1].columns == {"pctdiff": "XFD"}


def test_a_dry_run_writes_nothing(tmp_path):
    output, report = annotate(make(tmp_path / "q.xlsx"), dry_run=True)
    assert (output, report.rows.computed) == (None, 2)
    assert [path.name for path in tmp_path.iterdir()] == ["q.xlsx"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"add": "pctdif"}, 'Did you mean "pctdiff"'),
        ({"write": "formula"}, "--write takes"),
        ({"limit": -1}, "not negative"),
        ({"limit": "Limt"}, "a number, a column, one cell"),
        ({"below": 1}, "needs a limit"),
        ({"b": "first"}, "both column B"),
        ({"output": "x.xlsm"}, "End the output's name in .xlsx"),
        ({"output": "x.xlsx", "in_place": True}, "contradict"),
        ({"header_row": 0}, "whole number"),
        ({"b": None}, "-b takes one column"),
        ({"a": "X:X", "b": "Y:Y"}, "hold no data"),
    ],
)
def test_a_bad_call_is_refused(tmp_path, options, words):
    with pytest.raises(WorkbookError, match=words):
        annotate(make(tmp_path / "q.xlsx"), **options)


def test_the_public_names_exist():
    assert all(hasattr(pctdiff, name) for name in pctdiff.__all__)
