"""The committed workbooks, as files."""

import re
from functools import cache
from io import BytesIO
from zipfile import ZipFile

import openpyxl
import pytest
from lxml import etree
from openpyxl.formula import Tokenizer
from openpyxl.formula.translate import Translator
from openpyxl.utils import get_column_letter

from pctdiff.functions import lambdas
from pctdiff.functions.catalog import FUNCTIONS
from pctdiff.templates.bundled import TEMPLATES
from support import ROOT, findings
from tools.template_builder.build import build

every_template = pytest.mark.parametrize("name", TEMPLATES)
INPUT_FILL = "FFFFFBE6"
# All of these are in Excel 2007.
OLD_FUNCTIONS = """ABS AND AVERAGEIFS COLUMNS COUNT COUNTA COUNTIF COUNTIFS FIND IF IFERROR INDEX INT ISBLANK
    ISNUMBER ISTEXT LEFT LOG10 LOWER MATCH MAX MEDIAN MIN N OR RANK RIGHT ROUND ROW SIGN SMALL SUBSTITUTE SUM
    SUMPRODUCT TRIM"""
# The longest formula allowed under a header that starts so.
LONGEST = {"Abs diff": 45, "Gap": 45, "Pct": 80, "Change": 80, "Check": 160, "Effect": 160, "Cheaper": 160}


def path(name):
    return ROOT / "workbook_templates" / f"{name}.xlsx"


def parts(file):
    with ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@cache
def load(name, *, values=False):
    return openpyxl.load_workbook(path(name), data_only=values)


def cells(book):
    return (cell for sheet in book for row in sheet.iter_rows() for cell in row)


def formula(cell):
    return getattr(cell.value, "text", cell.value) if cell.data_type == "f" else None


@pytest.mark.slow
@every_template
def test_a_rebuild_gives_the_committed_file(name):
    # Part by part, because the compressed bytes depend on the zlib at hand.
    built, committed = parts(BytesIO(build(name))), parts(path(name))
    changed = [part for part in built | committed if built.get(part) != committed.get(part)]
    assert not changed, "run: python -m tools.template_builder.build workbook_templates"


@every_template
def test_the_validator_finds_nothing(name):
    assert findings(path(name)) == set()


@every_template
def test_nothing_can_raise_a_warning_bar(name):
    content = parts(path(name))
    assert not [part for part in content if re.search("vba|external|connections|activeX", part, re.I)]
    assert not [part for part, xml in content.items() if b'TargetMode="External"' in xml]


@every_template
def test_only_the_functions_template_needs_a_new_excel(name):
    book = load(name)
    # With its row numbers gone, each column's formula is tokenised once.
    shapes = {re.sub(r"(?<=[A-Z])\d+\b(?!\()", "1", text) for text in map(formula, cells(book)) if text}
    called = {x.value[:-1] for text in shapes for x in Tokenizer(text).items if x.value.endswith("(")}
    lambda_names = {key: x.attr_text for key, x in book.defined_names.items() if "LAMBDA" in x.attr_text}
    expected = {key: lambdas.definition(x) for key, x in FUNCTIONS.items()} if name == "functions" else {}
    assert called - {"", *OLD_FUNCTIONS.split()} == set(expected)
    assert lambda_names == expected


def test_every_call_of_a_lambda_is_marked_as_a_dynamic_array():
    content = parts(path("functions"))
    calls = [
        element
        for part, xml in content.items()
        if part.startswith("xl/worksheets/sheet")
        for element in etree.fromstring(xml).iter("{*}f")
        if any(f"{name}(" in element.text for name in FUNCTIONS)
    ]
    assert {(call.get("t"), call.getparent().get("cm")) for call in calls} == {("array", "1")}
    assert b'fDynamic="1"' in content["xl/metadata.xml"]
    assert b"metadata.xml" in content["xl/_rels/workbook.xml.rels"]


@every_template
def test_the_only_stored_error_is_the_tours_lesson(name):
    errors = [cell for cell in cells(load(name, values=True)) if cell.data_type == "e"]
    assert [cell.value for cell in errors] == (["#N/A"] if name == "functions" else [])
    assert all(cell.value in cell.offset(column=1).value for cell in errors)


@every_template
def test_a_percent_format_shows_only_fractions(name):
    shown = [x.value for x in cells(load(name, values=True)) if "%" in x.number_format and x.value]
    assert [value for value in shown if not 0 <= value <= 1] == []


@every_template
def test_the_cells_that_look_like_inputs_are_the_validated_ones(name):
    for sheet in load(name):
        areas = [area for rule in sheet.data_validations.dataValidation for area in rule.sqref]
        inputs = [cell for cell in cells([sheet]) if cell.fill.fgColor.rgb == INPUT_FILL]
        validated = [cell for cell in cells([sheet]) if any(cell.coordinate in area for area in areas)]
        assert inputs == validated
        # Under a list, the look is the column's.
        yellow = {x for x, column in sheet.column_dimensions.items() if column.fill.fgColor.rgb == INPUT_FILL}
        assert yellow == {get_column_letter(x.min_col) for x in areas if x.max_row > sheet.max_row}
        assert not any(map(formula, inputs))


@every_template
def test_nothing_is_hidden_for_the_document_inspector_to_delete(name):
    for part, xml in parts(path(name)).items():
        assert not re.findall(
            rb' hidden="(?:1|true)"| state="(?:hidden|veryHidden)"| (?:width|ht)="0"', xml
        ), part


def lists(name):
    return [sheet for sheet in load(name) if sheet.tables]


@every_template
def test_a_list_is_a_table_whose_columns_hold_their_formulas(name):
    assert lists(name)
    for sheet in lists(name):
        (table,) = sheet.tables.values()
        assert table.ref == table.autoFilter.ref == f"A7:{sheet.dimensions.partition(':')[2]}"
        for column, (header, *rows) in zip(table.tableColumns, sheet.iter_cols(min_row=7), strict=True):
            assert column.name == header.value
            given = column.calculatedColumnFormula
            first = given and Translator(f"={given.attr_text}", rows[0].coordinate)
            assert list(map(formula, rows)) == [first and first.translate_formula(x.coordinate) for x in rows]
        assert len({column.name.lower() for column in table.tableColumns}) == len(table.tableColumns)


@every_template
def test_measures_and_verdicts_are_short(name):
    sheet = lists(name)[0]
    limits = LONGEST | {"Abs diff": 110} if name == "calculator" else LONGEST  # which rounds its residue off
    room = [
        longest - len(formula(cell))
        for header, cell in sheet.iter_cols(min_row=7, max_row=8)
        for start, longest in limits.items()
        if header.value.startswith(start)
    ]
    assert len(room) >= 2
    assert min(room) >= 0


def test_the_formulas_read_as_the_batch_tools_do():
    sheet = load("lab-duplicates")["Results"]
    written = {header.value: cell.value for header, cell in sheet.iter_cols(min_row=7, max_row=8)}
    assert written["Abs diff"] == '=IF(COUNT(C8,D8)<2,"",ABS(C8-D8))'
    assert written["Check"] == (
        '=IF(COUNT(C8,D8,H8)<3,IF(COUNTA(C8,D8),"REVIEW",""),'
        'IF(ABS(C8-D8)<=H8+1E-15*(ABS(C8)+ABS(D8)),"PASS","FAIL"))'
    )
    assert list(written)[9:11] == ["Check", "Note"]


@every_template
def test_every_sheet_has_a_title_frozen_rows_and_one_page_width(name):
    for sheet in load(name):
        assert sheet["A1"].value and sheet["A2"].value
        assert sheet.freeze_panes
        assert sheet.sheet_properties.pageSetUpPr.fitToPage
        assert (sheet.page_setup.fitToWidth, sheet.page_setup.fitToHeight) == (1, 0)


@every_template
def test_the_chart_stores_what_its_cells_hold(name):
    summary = load(name, values=True)["Summary"]
    chart = etree.fromstring(parts(path(name))["xl/charts/chart1.xml"])
    references = list(chart.iter("{*}numRef", "{*}strRef"))
    assert len(references) >= 3
    for reference in references:
        first, _, last = reference.findtext("{*}f").removeprefix("Summary!").partition(":")
        values = [cell.value for (cell,) in summary[f"{first}:{last or first}"]]
        held = {index: value for index, value in enumerate(values) if value not in (None, "")}
        read = float if reference.tag.endswith("numRef") else str
        texts = {int(point.get("idx")): point.findtext("{*}v") for point in reference.iter("{*}pt")}
        assert held
        stored = {index: read(text) for index, text in texts.items() if text}
        assert stored == (pytest.approx(held) if read is float else held)
    assert chart.find(".//{*}plotVisOnly").get("val") == "0"  # the chart stays if a user hides its columns
