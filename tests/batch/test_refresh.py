import datetime
import re
import shutil

import pytest

from pctdiff import WorkbookError
from pctdiff.xlsx.package import RELATIONSHIPS
from support import findings
from support.books import CLEAN, MAIN, annotate, column, edit, load, make, parts, rewrite, rows
from support.cases import DATA

SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def book(tmp_path):
    return make(tmp_path / "q.xlsx")


def again(path, **options):
    return annotate(path, in_place=True, **options)[1]


def put(path, **cells):
    edit(path, lambda sheet: [sheet.__setitem__(at, value) for at, value in cells.items()])


@pytest.mark.parametrize("write", ["formulas", "functions", "values"])
def test_a_second_run_changes_nothing(book, write):
    first = again(book, write=write, limit=5)
    before = parts(book)
    assert again(book, write=write, limit=5) == first
    assert parts(book) == before


def test_our_columns_do_not_join_the_data_to_a_note_beyond_them(tmp_path):
    book = make(tmp_path / "q.xlsx", [*CLEAN, ["S4"], [*[None] * 6, "a", "note"]])
    assert again(book) == again(book)


@pytest.mark.parametrize("write", ["formulas", "values"])
def test_changed_and_added_rows_are_refreshed(book, write):
    again(book, write=write)
    put(book, B2=10, A5="S4", B5=1, C5=3)
    assert again(book, write=write).warnings == ()
    assert column(book, "D") == [100, 4, 10, 2]


@pytest.mark.parametrize(
    ("write", "typed", "named"),
    [
        ("formulas", 7, "7"),
        ("formulas", "=B3-C3", "=B3-C3"),
        ("formulas", datetime.datetime(2024, 3, 1), "2024-03-01"),
        ("values", False, "FALSE"),
        ("values", 7, "7"),
        ("values", "checked " * 9, f'"{"checked " * 9}"'),
    ],
)
def test_a_cell_typed_over_is_kept_unless_forced(book, write, typed, named):
    again(book, write=write)
    put(book, E3=typed, B2=10)
    assert "typed over in E3." in again(book, write=write).warnings[0]
    assert load(book, stored=False)["E3"].value == typed
    assert column(book, "E")[0] == pytest.approx(500 / 3)
    assert "typed over in E3." in again(book, write=write).warnings[0]
    assert again(book, write=write, force=True).warnings == (f"Replaced E3, which held {named}.",)
    assert column(book, "E")[1] == 8


def test_an_edited_formula_counts_as_typed_over(book):
    again(book)
    put(book, E2=load(book, stored=False)["E2"].value.replace("*100", "*1000"))
    assert "typed over in E2." in again(book).warnings[0]


def test_a_renamed_header_and_a_users_own_total_stay(book):
    again(book)
    put(book, E1="RPD", E6="=AVERAGE(E2:E4)")
    assert again(book).columns["pctdiff"] == "E"
    assert [load(book, stored=False)[at].value for at in ("E1", "E6")] == ["RPD", "=AVERAGE(E2:E4)"]


def test_other_measures_stay_and_another_pair_appends(tmp_path):
    book = make(tmp_path / "q.xlsx", [[*CLEAN[0], "Third"], *([*row, 1] for row in CLEAN[1:])])
    again(book)
    assert again(book, add="pctdiff,average").columns == {"pctdiff": "F", "average": "H"}
    assert again(book, b="Third", add="pctdiff").columns == {"pctdiff": "I"}
    assert len(set(rows(book)[0])) == 9


def test_columns_are_followed_when_others_are_inserted(book):
    again(book)

    def shift(content):
        """What a spreadsheet does to every reference when a column is inserted before A."""
        return re.sub(rb"(?<![A-Z])([A-F])(?=\d|:\$|,)", lambda m: bytes([m[1][0] + 1]), content)

    rewrite(
        book,
        {SHEET: shift, "xl/workbook.xml": lambda xml: re.sub(rb"CHOOSE[^<]*", lambda m: shift(m[0]), xml)},
    )
    report = again(book)
    assert (report.a, report.columns, report.warnings) == (
        "C",
        {"absdiff": "E", "pctdiff": "F", "pctchange": "G"},
        (),
    )


def test_a_deleted_column_is_added_anew(book):
    again(book, add="pctdiff")
    edit(book, lambda sheet: sheet.delete_cols(4))
    rewrite(book, {"xl/workbook.xml": lambda xml: re.sub(rb"[$]D[$]1(:[$]D[$]4)?", b"#REF!", xml)})
    assert again(book, add="pctdiff").columns == {"pctdiff": "D"}
    assert [name for name in load(book).defined_names if "settings" not in name] == ["_pctdiff.v2.pctdiff.1"]


def test_a_cleared_column_is_filled_again_and_not_given_away(book):
    again(book, add="pctdiff")
    put(book, D1=None, D2=None, D3=None, D4=None)
    assert again(book, add="average,pctdiff").columns == {"average": "E", "pctdiff": "D"}
    assert rows(book)[1][3:] == [20, 100]


def test_a_column_put_to_another_use_is_left_alone(book):
    again(book, add="pctdiff")
    put(book, D1="Notes", D2="a", D3="b", D4="c")
    assert again(book, add="pctdiff", force=True).columns == {"pctdiff": "E"}
    assert column(book, "D") == ["a", "b", "c"]


def test_our_formulas_are_known_when_saved_as_shared_ones(book):
    again(book, add="absdiff")

    def share(xml):
        first, *rest = re.findall(rb"<f>(.*?)</f>", xml)
        for formula in rest:
            xml = xml.replace(b"<f>%s</f>" % formula, b'<f t="shared" si="0"/>')
        return xml.replace(b"<f>" + first, b'<f t="shared" ref="D2:D4" si="0">' + first)

    rewrite(book, {SHEET: share})
    assert again(book, add="absdiff", write="values").warnings == ()
    assert column(book, "D", stored=False) == [20, 4, 10]


def test_the_calculation_chain_goes_when_formulas_may_have(book):
    link = f'<Relationship Id="c" Type="{RELATIONSHIPS}/calcChain" '.encode()
    chain = f'<calcChain xmlns="{MAIN}"><c r="D2" i="1"/></calcChain>'
    end = b"</Relationships>"
    rewrite(
        book,
        {
            "xl/calcChain.xml": chain,
            "xl/_rels/workbook.xml.rels": lambda x: x.replace(end, link + b'Target="calcChain.xml"/>' + end),
        },
    )
    again(book)
    assert "xl/calcChain.xml" in parts(book)
    again(book, write="values")
    assert b"calcChain" not in b"".join([*parts(book).values(), *map(str.encode, parts(book))])
    assert not findings(book)


def test_a_workbook_from_a_newer_release_is_refused(book):
    again(book)
    rewrite(book, {"xl/workbook.xml": lambda xml: xml.replace(b"_pctdiff.v2", b"_pctdiff.v3")})
    with pytest.raises(WorkbookError, match="newer pctdiff"):
        again(book)


def test_a_workbook_stored_in_format_1_still_refreshes(tmp_path):
    """The file is never remade: it stands for what users have stored."""
    book = shutil.copy(DATA / "format-1.xlsx", tmp_path / "q.xlsx")
    put(book, B2=10)
    reports = [again(book, limit=20, summary=True), again(book, add="average", write="values")]
    reports.append(again(book, add="pcterror", write="functions"))
    assert ["".join(report.columns.values()) for report in reports] == ["DEFGJ", "H", "I"]
    assert [report.warnings for report in reports] == [()] * 3
    assert rows(book)[1][3:] == [100, pytest.approx(500 / 3), 1000, "FAIL", 60, 1000, None]
    assert load(book).parent.sheetnames == ["Data", "Summary"]
