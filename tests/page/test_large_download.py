"""The page's Python has no threads, in which the command line packs a large sheet."""

import zipfile
from pathlib import Path

import pytest

from support.books import column
from support.excel_limits import breaches


@pytest.mark.browser
def test_a_large_sheet_is_packed_without_a_thread(visitor):
    rows = "".join(f"S{number},{number},{number + 2}\n" for number in range(1, 8001))
    Path("long.csv").write_text("ID,First,Second\n" + rows)
    visitor.open("long.csv")
    visitor.choose_job("Duplicates")
    path = visitor.download()
    assert zipfile.ZipFile(path).getinfo("xl/worksheets/sheet1.xml").file_size > 1_000_000
    assert column(path, "D") == [2] * 8000
    assert breaches(path.read_bytes()) == []
