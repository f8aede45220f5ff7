"""Edits templates in LibreOffice, as the manual says to, and reads what is then printed."""

import os
import re

import pytest

from support import ROOT
from support.libreoffice import edit, pdf_text, recalculate

SAMPLES, ADDED, FIRST_FREE = 14, 60, 22
NEW_ROWS = range(FIRST_FREE, FIRST_FREE + ADDED)
TYPED = {
    f"{letter}{row}": value
    for row in NEW_ROWS
    for letter, value in zip("ABCD", (f"W-{row + 200}", "Chloride", 100, 105), strict=True)
}
TYPE = [["Results", "put", TYPED]]
COPY = [["Results", "copy", "E8:U8", f"E{row}"] for row in NEW_ROWS]
EDITS = {
    "typed": TYPE,
    "added": TYPE + COPY,
    "deleted": TYPE + COPY + [["Results", "delete_row", 8]] * (SAMPLES + ADDED - 3),
}


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    """The text of each page of lab-duplicates, after each edit."""
    source, folder = ROOT / "workbook_templates" / "lab-duplicates.xlsx", tmp_path_factory.mktemp("printed")
    edited = [edit(source, steps, folder / f"{name}.xlsx") for name, steps in EDITS.items()]
    files = recalculate(edited, folder, to="pdf")
    texts = {x.stem: pdf_text(x) for x in files}
    return {name: text.split("\f")[:-1] for name, text in texts.items()}


# CI has Calibri's stand-in. Where another font takes its place, the rows may fit two pages.
PAGES = {3} if os.environ.get("CI") else {2, 3}


@pytest.mark.parametrize(("edit", "rows", "pages"), [("added", SAMPLES + ADDED, PAGES), ("deleted", 3, {1})])
def test_the_filled_rows_print_and_no_others(printed, edit, rows, pages):
    *results, limits, summary = printed[edit]
    judged = [len(re.findall(r"W-\d+ .*(PASS|FAIL|REVIEW)", page)) for page in results]
    assert sum(judged) == rows
    assert len(judged) in pages
    assert min(judged) > 0
    assert all("Duplicate" in page for page in results)
    assert "Limits by analyte" in limits
    assert re.search(rf"To review\s+{rows} ", summary)
    assert "Warning" not in summary


def test_rows_with_no_formulas_print_under_a_warning(printed):
    *results, _, summary = printed["typed"]
    assert len(re.findall(r"W-\d+", "".join(results))) == SAMPLES + ADDED
    assert "rows with no formulas are not counted" in results[0]
    assert "rows with no formulas are not counted" in summary


@pytest.mark.parametrize(
    ("first", "second", "shown"),
    [(1800, 1800.1, "0.10"), (90, 110, "20"), (1.5, 1.625, "0.125"), (0.01, 0.0101, "0.0001")],
)
def test_the_calculator_prints_a_difference_as_a_person_writes_it(tmp_path, first, second, shown):
    steps = [["Calculator", "put", {"B4": first, "B5": second}]]
    pdf = edit(ROOT / "workbook_templates" / "calculator.xlsx", steps, tmp_path / "calculator.pdf")
    text = pdf_text(pdf)
    assert re.search(r"Absolute difference +(\S+)", text)[1] == shown
