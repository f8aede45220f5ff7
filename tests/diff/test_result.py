"""The command, its result workbook, and its refusals."""

import io
import json
import subprocess
import sys

import openpyxl
import pytest

import pctdiff
from pctdiff.diffing import changes_sheet, doubts, reading, result
from support import ROOT, cli, findings
from support.books import make, parts
from support.compared import changes, compare, save

OLD = [["Line", "Jan", "Feb"], ["Rent", 80, 5], ["Post", 0, ("=B2/4", 20)], ["Fuel", 1, 2]]
NEW = [["Line", "Jan", "Feb"], ["Tax", 7, 8], ["Rent", 100, 5], ["Post", 3, 20]]


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return save(tmp_path / "old.xlsx", OLD), save(tmp_path / "new.xlsx", NEW)


def listed(path):
    """Returns the cells under the filter of the first sheet, with its header."""
    sheet = openpyxl.load_workbook(path).worksheets[0]
    return sheet[sheet.auto_filter.ref]


def marked(sheet):
    return sorted(str(area) for rules in sheet.conditional_formatting for area in rules.sqref.ranges)


def test_the_json_and_the_exit_status(files):
    done = cli("diff", "old.xlsx", "new.xlsx", "--json")
    report = json.loads(done.stdout)
    assert done.returncode == 1
    assert list(report) == ["old", "new", "output", "warnings", "counts", "changes", "read"]
    assert (report["old"], report["new"], report["output"]) == ("old.xlsx", "new.xlsx", "new.diff.xlsx")
    counts = {"number": 2, "formula": 1, "row-added": 1, "row-removed": 1}
    assert {kind: count for kind, count in report["counts"].items() if count} == counts
    assert report["changes"][3] == {
        **{"kind": "number", "sheet": "Data", "cell": "B3", "old_cell": "B2", "old": 80, "new": 100},
        **{"pct_change": 25, "old_formula": None, "new_formula": None},
        **{"row_label": "Rent", "column_header": "Jan"},
    }
    same = cli("diff", "old.xlsx", "old.xlsx")
    assert (same.returncode, same.stderr) == (0, "Wrote old.diff.xlsx\nNo change.\n")


def test_the_list_has_each_change_with_a_link(files):
    rows = listed(pctdiff.diff(*files).output)
    assert [[cell.value for cell in row[:10]] for row in rows[1:]] == [
        ["Data", "C4", "Post", "Feb", 20, 20, 0, 0, "Formula typed over", "=B2/4"],
        ["Data", "was A4", "Fuel", None, "Fuel", None, None, None, "Row removed", None],
        ["Data", "A2", "Tax", None, None, "Tax", None, None, "Row added", None],
        ["Data", "B3", "Rent", "Jan", 80, 100, 20, 25, "Number", None],
        ["Data", "B4", "Post", "Jan", 0, 3, 3, None, "Number", None],
    ]
    assert rows[1][9].data_type == "s"
    links = [row[1].hyperlink and row[1].hyperlink.location for row in rows[1:]]
    assert links == ["'Data'!C4", None, "'Data'!A2", "'Data'!B3", "'Data'!B4"]


def test_the_result_is_the_new_version_with_marks_and_opens_on_the_changes(files):
    before = [path.read_bytes() for path in files]
    output = pctdiff.diff(*files).output
    book = openpyxl.load_workbook(output)
    assert book.sheetnames == ["Changes", "Data"] and book.active.title == "Changes"
    assert not book["Data"].sheet_view.tabSelected
    assert len(book["Changes"]._charts) == 1
    assert list(book["Data"].values) == [tuple(row) for row in NEW]
    assert marked(book["Data"]) == ["A2:C2", "B3:B4", "C4"]
    looks = [rule.dxf for rules in book["Data"].conditional_formatting for rule in rules.rules]
    assert len({(look.border.left.style, look.font.i) for look in looks}) == 3  # so also without colour
    assert [path.read_bytes() for path in files] == before


@pytest.mark.slow
def test_the_result_is_valid(files):
    assert findings(pctdiff.diff(*files, add="pctchange").output) <= findings(files[1])


def test_names_keep_their_sheets_and_other_sheets_their_bytes(tmp_path):
    def more(book, sheet):
        book.add_worksheet("Changes").write("A1", "The user's own")
        book.define_name("Changes!Rate", "=Changes!$A$1")
        sheet.print_area("A1:C3")

    old, new = make(tmp_path / "old.xlsx", OLD[:2], then=more), make(tmp_path / "new.xlsx", NEW, then=more)
    output = pctdiff.diff(old, new).output
    book = openpyxl.load_workbook(output)
    assert book.sheetnames == ["Changes (2)", "Data", "Changes"]
    assert list(book["Changes"].defined_names) == ["Rate"] and book["Data"].print_area == "'Data'!$A$1:$C$3"
    assert parts(output)["xl/worksheets/sheet2.xml"] == parts(new)["xl/worksheets/sheet2.xml"]


def test_a_measure_gets_a_sheet_in_the_same_layout(files):
    book = openpyxl.load_workbook(pctdiff.diff(*files, add="pctchange,change").output)
    assert book.sheetnames == ["Changes", "Data", "Data pctchange", "Data change"]
    percentages = [("Line", "Jan", "Feb"), ("Tax", "new", "new"), ("Rent", 25, 0), ("Post", "n/a", 0)]
    assert list(book["Data pctchange"].values)[:4] == percentages
    assert book["Data change"]["B4"].value == 3


def test_our_own_sheets_are_left_out_and_earlier_marks_go(files):
    output = pctdiff.diff(*files, add="change").output
    again = pctdiff.diff(files[1], output)
    assert again.changes == ()
    assert marked(openpyxl.load_workbook(again.output)["Data"]) == []
    summed_up = pctdiff.annotate(files[1], a="Jan", b="Feb", summary=True).files[0].output
    assert {change.kind for change in pctdiff.diff(files[1], summed_up).changes} == {"column-added"}


def test_text_from_the_files_stays_text(tmp_path):
    title, texts = 'It\'s <a> "b" & c', ["=1+1", "<b>&amp;", "_x0041_", "\x07"]
    old, new = (
        [["Line", "Note"], *([f"={n}", text] for n, text in enumerate(row))] for row in ("abcd", texts)
    )
    report = compare(tmp_path, {title: old}, {title: new})
    assert [change.new for change in report.changes] == texts
    rows = listed(report.output)[1:]
    assert {cell.data_type for row in rows for cell in row if cell.value is not None} == {"s"}
    assert rows[0][1].hyperlink.location == "'It''s <a> \"b\" & c'!B2"


def test_past_their_room_the_list_and_the_marks_stop_and_say_so(tmp_path, monkeypatch):
    monkeypatch.setattr(changes_sheet, "ROOM", 1001)
    monkeypatch.setattr(doubts, "ROOM", 1001)
    monkeypatch.setattr(result, "MOST_AREAS", 600)
    old, new = (
        [["Line", "Value"], *([f"L{n}", n + step * (n % 2)] for n in range(2200))] for step in (0, 0.5)
    )
    report = compare(tmp_path, old, new)
    assert (report.counts["number"], len(report.changes), len(listed(report.output))) == (1100, 1000, 1002)
    assert [warning.code for warning in report.warnings] == ["too-many-changes"] * 2
    book = openpyxl.load_workbook(report.output)
    assert "the list stops after 1,001" in book["Changes"]["A3"].value
    assert len(marked(book["Data"])) == 600


def test_two_sheets_of_one_file(tmp_path):
    rate = ("=Rates!A1", 2)
    sheets = {"Jan": [*OLD, ["Rate", rate]], "Feb": [*NEW, ["Rate", rate]], "Rates": [[2]]}
    path = save(tmp_path / "plan.xlsx", sheets)
    report = pctdiff.diff(path, path, sheet=["Jan", "Feb"])
    assert report.total == 5 and {change.sheet for change in report.changes} == {"Feb"}


def test_file_objects_need_no_disk(files):
    old, new = (io.BytesIO(path.read_bytes()) for path in files)
    output, shares = io.BytesIO(), []
    report = pctdiff.diff(old, new, output=output, progress=shares.append)
    assert changes(report) == changes(pctdiff.diff(*files, dry_run=True))
    assert len(listed(output)) == 6 and shares == sorted(shares) and shares[-1] == 1


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("old.xlsx gone.xlsx", "gone.xlsx: there is no such file"),
        ("broken.xlsx new.xlsx", "broken.xlsx: the workbook is damaged"),
        ("old.xlsx new.xlsx -o old.xlsx --overwrite", "old.xlsx is an input"),
        ("old.xlsx new.xlsx -o out.csv", "End the output's name in .xlsx"),
        ("old.xlsx new.xlsx -o broken.xlsx", "Add --overwrite"),
        ("old.xlsx new.xlsx --sheet Dta", 'neither version has a sheet "Dta". Did you mean "Data"?'),
        ("old.xlsx new.xlsx --key Lines", 'the column "Lines" in both versions. Did you mean "Line"?'),
        ("old.xlsx new.xlsx --limit Jan", '--limit takes a number when two versions are compared, not "Jan"'),
        ("old.xlsx new.xlsx --add rsd", '--add has no measure "rsd" for two versions'),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(files, tmp_path, arguments, words):
    (tmp_path / "broken.xlsx").write_bytes(files[0].read_bytes()[:900])
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    done = cli("diff", *arguments.split())
    assert done.returncode == 2 and words in done.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_sheet_that_spans_too_many_cells_is_refused(files, monkeypatch):
    monkeypatch.setattr(reading, "MOST_CELLS", 11)
    with pytest.raises(pctdiff.WorkbookError, match=r'old\.xlsx: the sheet "Data" spans over 11 cells'):
        pctdiff.diff(*files)


def test_other_commands_do_not_import_the_engine(tmp_path):
    script = "import pctdiff, sys; pctdiff.annotate(sys.argv[1], a='First', b='Second', dry_run=True)"
    script += "; print([name for name in sys.modules if 'diff' in name.removeprefix('pctdiff')])"
    command = [sys.executable, "-c", script, ROOT / "examples" / "duplicates.xlsx"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "['difflib']\n"
