"""The page reads .xls, .xlsb and .ods as the command line does."""

from pathlib import Path

import pytest

from pctdiff.values.cells import CellError
from support import cli
from support.books import column, make, rows
from support.libreoffice import recalculate
from support.old_formats import make_xlsb

# What make_xlsb holds too: a limit shown as 20%, a date, and an error.
TABLE = [
    ["ID", "First", "Second", "Limit", "Taken"],
    ["S1", 90, 100, (0.2, "0%"), (45000, "yyyy-mm-dd")],
    ["S2", CellError("#DIV/0!"), 5],
]


@pytest.mark.engine
@pytest.mark.parametrize("suffix", ["xls", "xlsb", "ods"])
def test_the_download_equals_the_command_lines(visitor, suffix):
    source = Path(f"old.{suffix}")
    if suffix == "xlsb":
        make_xlsb(source)
    else:
        recalculate([make(Path("old.xlsx"), TABLE)], Path.cwd(), suffix)
    visitor.open(source)
    visitor.choose_job("Duplicates")
    visitor.set("limit", "Limit")
    assert visitor.counts == "2 rows: 1 passed, 0 failed, 1 to review."
    download = visitor.download()
    assert download.name == "old.annotated.xlsx"
    assert column(download, "B") == [90, "#DIV/0!"]
    options = ["-a", "First", "-b", "Second", "--preset", "duplicates", "--limit", "Limit"]
    cli("annotate", source, *options, "-o", "cli.xlsx")
    assert rows(download) == rows("cli.xlsx")


def test_the_page_stays_under_15_mb(built):
    assert built.stat().st_size < 15_000_000
