"""Nothing prints under 8 points. A sheet that is too wide goes over several pages, each with its labels."""

import subprocess

import openpyxl
import pytest
from lxml import etree

import pctdiff
from support.books import load, make
from support.libreoffice import recalculate

MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun"]
ROWS = [["Line", *MONTHS], *([name, *range(100, 160, 10)] for name in ("Wages", "Rent", "Travel"))]
ACROSS = {"across": "Jan:Jun", "preset": "variance", "limit": 5}


def annotated(path, **options):
    return pctdiff.annotate(path, **options or ACROSS).files[0]


def as_csv(path, rows=ROWS):
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    return path


def fitted(book, sheet):
    sheet.fit_to_pages(1, 0)


def setup(sheet):
    fitting = sheet.sheet_properties.pageSetUpPr
    scale = "fitted" if fitting and fitting.fitToPage else sheet.page_setup.scale
    return scale, sheet.print_title_cols, sheet.print_title_rows


@pytest.mark.parametrize("then", [None, fitted])
def test_a_wide_result_keeps_its_size_and_repeats_its_labels(tmp_path, then):
    output = annotated(make(tmp_path / "q.xlsx", ROWS, then=then)).output
    assert setup(load(output)) == (73, "$A:$A", "$1:$1")
    pctdiff.refresh(output)
    assert setup(load(output)) == (73, "$A:$A", "$1:$1")


def test_a_text_file_and_a_live_worksheet_get_the_same(tmp_path):
    sheet = openpyxl.Workbook().active
    for row in ROWS:
        sheet.append(row)
    pctdiff.annotate(sheet, **ACROSS)
    assert setup(sheet) == setup(load(annotated(as_csv(tmp_path / "q.csv")).output)) == (73, "$A:$A", "$1:$1")


def test_a_narrow_result_is_one_page_wide(tmp_path):
    file = annotated(make(tmp_path / "q.xlsx", ROWS), a="Jan", b="Feb", limit=5)
    assert setup(load(file.output)) == ("fitted", None, None)


def test_an_upright_page_is_turned_only_to_keep_it_whole(tmp_path):
    def printed(**options):
        path = make(tmp_path / "q.xlsx", ROWS, then=lambda book, sheet: sheet.set_portrait())
        sheet = load(annotated(path, overwrite=True, preset="variance", limit=5, **options).output)
        return sheet.page_setup.orientation, setup(sheet)[0]

    assert printed(a="Jan", b="Feb", add="change") == ("portrait", "fitted")
    assert printed(a="Jan", b="Feb") == ("landscape", "fitted")


def test_the_users_own_titles_stay(tmp_path):
    path = make(tmp_path / "q.xlsx", [["Costs"], *ROWS], then=lambda book, sheet: sheet.repeat_rows(0, 1))
    assert setup(load(annotated(path).output)) == (73, "$A:$A", "$1:$2")


def test_without_a_check_the_users_own_setup_stays(tmp_path):
    file = annotated(make(tmp_path / "q.xlsx", ROWS, then=fitted), across="Jan:Jun")
    assert setup(load(file.output)) == ("fitted", None, None)
    assert file.sheets[0].warnings == ()


@pytest.mark.engine
def test_in_print_no_letter_is_under_8_points_and_each_page_has_its_labels(tmp_path):
    outputs = []
    for last in MONTHS[1:]:
        options = ACROSS | {"across": f"Jan:{last}"}
        outputs.append(annotated(make(tmp_path / f"{last}.xlsx", ROWS), **options).output)
        outputs.append(annotated(as_csv(tmp_path / f"{last}-text.csv"), **options).output)
    files = as_csv(tmp_path / "old.csv"), as_csv(tmp_path / "new.csv")
    outputs.append(tmp_path / "pairs.xlsx")
    pctdiff.match(*files, key="Line", value="Jan:Jun", limit=5, output=outputs[-1])

    for printed in recalculate(outputs, tmp_path / "pdf", to="pdf"):
        text = subprocess.check_output(["pdftohtml", "-xml", "-zoom", "3", "-stdout", printed])
        pages = etree.fromstring(text)
        assert min(int(font.get("size")) for font in pages.iter("fontspec")) >= 3 * 8, printed.name
        with_results = [words for page in pages if "Check" in (words := "".join(page.itertext()))]
        assert with_results
        assert all("Wages" in words for words in with_results), printed.name
