"""One plan, two writers: a live worksheet must end up as the patched file does."""

import openpyxl
import pytest

import pctdiff
from pctdiff import WorkbookError
from pctdiff.values.cells import CellError
from support.books import CLEAN, annotate, differences, load, make


def furnish(book, sheet):
    sheet.write("C2", "Second", book.add_format({"bold": True, "bottom": 2}))
    sheet.set_column("C:H", 9)
    sheet.print_area("A1:C9")


def as_table(book, sheet):
    sheet.add_table("A2:C9", {"columns": [{"header": name} for name in CLEAN[0]]})


def described(sheet):
    looks = {
        cell.coordinate: (
            cell.number_format,
            cell.font.b,
            cell.alignment.horizontal,
            cell.border.bottom.style,
            cell.data_type,
        )
        for row in sheet.iter_rows()
        for cell in row
        if cell.value is not None
    }
    tables = [
        (t.ref, t.autoFilter.ref, [(c.name, c.calculatedColumnFormula) for c in t.tableColumns])
        for t in sheet.tables.values()
    ]
    widths = {c: x.width for x in sheet.column_dimensions.values() for c in range(x.min, x.max + 1)}
    names = {
        name: (x.attr_text, x.hidden)
        for scope in (sheet, sheet.parent)
        for name, x in scope.defined_names.items()
    }
    rules = [(str(x.sqref), [rule.formula for rule in x.rules]) for x in sheet.conditional_formatting]
    return looks, tables, widths, names, rules, sheet.print_area, sheet.auto_filter.ref


@pytest.mark.parametrize("then", [furnish, as_table, lambda book, sheet: sheet.autofilter("A2:C9")])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"write": "values", "if_undefined": "=x", "fraction": True},
        {"write": "functions"},
        {"limit": 9, "summary": True},
    ],
)
def test_the_two_writers_agree(tmp_path, then, options):
    extra = [["S4", "1,800 rpm", "2,200 rpm"], ["S5", None, (3, "0.0")], ["S6", True, 1], ["S7", "ND", 2]]
    source = make(tmp_path / "q.xlsx", [["Title"], *CLEAN, *extra], then=then)
    patched, from_file = annotate(source, **options)
    live = openpyxl.load_workbook(source)
    for _ in range(2):  # the second time is a refresh
        assert annotate(live["Data"], **options) == (None, from_file)
    live.save(tmp_path / "live.xlsx")
    for title in live.sheetnames:
        one, other = (load(path, title, stored=False) for path in (patched, tmp_path / "live.xlsx"))
        assert differences(one, other) == {}
        assert described(one) == described(other)


def test_a_sheet_made_in_python(tmp_path):
    sheet = openpyxl.Workbook().active
    for row in [*CLEAN, ["S4", "=1+1", 3], ["S5", CellError("#N/A").code, 3]]:
        sheet.append(row)
    sheet.add_table(openpyxl.worksheet.table.Table(displayName="Pairs", ref="A1:C6"))
    _, report = annotate(sheet, write="values")
    assert (report.rows.uncached, [cell.value for cell in sheet["D"]]) == (
        1,
        ["Abs diff", 20, 4, 10, None, "#N/A"],
    )
    sheet.parent.save(tmp_path / "q.xlsx")
    assert load(tmp_path / "q.xlsx").tables["Pairs"].column_names == [cell.value for cell in sheet[1]]


def test_a_refusal_leaves_the_sheet_as_it_was(tmp_path):
    sheet = load(make(tmp_path / "q.xlsx"))
    with pytest.raises(WorkbookError):
        annotate(sheet, limit="Nothing")
    assert [list(row) for row in sheet.values] == CLEAN


def test_a_read_only_sheet_is_refused(tmp_path):
    book = openpyxl.load_workbook(make(tmp_path / "q.xlsx"), read_only=True)
    with pytest.raises(WorkbookError, match="read-only"):
        pctdiff.annotate(book.active, a="First", b="Second")
    book.close()
