"""How the result looks, on the screen and on paper."""

import re

import pytest

import pctdiff
from support.books import CLEAN, annotate, load, make, pairs
from support.libreoffice import pdf_text, recalculate

LONG = ["ID", "Result of the first laboratory", "Result of the second laboratory"]


def test_columns_are_narrow_under_wrapped_headers(tmp_path):
    output, report = annotate(
        make(tmp_path / "q.xlsx", [LONG, *CLEAN[1:]]), a="B", b="C", limit=20, abs_limit=1, below=5
    )
    sheet = load(output)
    assert max(sheet.column_dimensions[x].width for key, x in report.columns.items() if key != "note") <= 16
    assert all(sheet[f"{letter}1"].alignment.wrap_text for letter in report.columns.values())
    assert sheet.row_dimensions[1].height >= 45


@pytest.mark.parametrize(("colour", "is_kept"), [("#0000FF", False), ("#0070C0", False), ("#444444", True)])
def test_the_blue_of_inputs_is_not_inherited(tmp_path, colour, is_kept):
    def inputs(book, sheet):
        sheet.write_row("B2", [90, 110], book.add_format({"font_color": colour, "italic": True}))

    font = load(annotate(make(tmp_path / "q.xlsx", then=inputs))[0])["D2"].font
    assert (font.i, bool(font.color and font.color.rgb == f"FF{colour[1:]}")) == (True, is_kept)


@pytest.mark.engine
def test_everything_prints_one_page_wide(tmp_path):
    plain, _ = annotate(
        make(tmp_path / "plain.xlsx", then=lambda _, sheet: sheet.set_column("A:C", 25)), limit=10
    )
    source, report = pairs(tmp_path / "long.xlsx", [(100, 200)] * 70), tmp_path / "report.xlsx"
    pctdiff.annotate(source, a="B", b="C", limit=10, summary=True, report=report, in_place=True)
    printed = recalculate([plain, source, report], tmp_path / "pdf", to="pdf")
    texts = [pdf_text(path) for path in printed]
    assert texts[0].count("\f") == 1
    assert len(re.findall(r"S\d+ .*(?:PASS|FAIL)", texts[0])) == 3
    assert [len(re.findall(r"S\d+ .* FAIL +66.7% is beyond", text)) for text in texts[1:]] == [70, 70]
    assert all("Reason" in page for page in texts[2].split("\f") if "is beyond" in page)
