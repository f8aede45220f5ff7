"""`pctdiff --help` begins with an example for each job, and each of them runs."""

import shlex
import shutil

import pytest

from support import ROOT, books, cli

BEFORE_OPTIONS = cli("--help").stdout.partition("Options:")[0]
EXAMPLES = [line.strip() for line in BEFORE_OPTIONS.splitlines() if line.strip().startswith("pctdiff ")]
COPIES = {"old.xlsx": "forecast-v1.xlsx", "new.xlsx": "forecast-v2.xlsx", "data.xlsx": "periods.xlsx"}


def test_each_job_has_an_example():
    assert {example.split()[1] for example in EXAMPLES} == {"calc", "annotate", "match", "diff", "inspect"}


@pytest.mark.parametrize("example", EXAMPLES)
def test_an_example_runs(tmp_path, example):
    for name in ("duplicates.xlsx", "budget.xlsx", "sales.csv", *COPIES):
        shutil.copy(ROOT / "examples" / COPIES.get(name, name), tmp_path / name)
    books.make(tmp_path / "lab.xlsx", [["ID", "Sample", "Spiked", "Spike"], ["S1", 80, 128, 50]])
    for name, price in (("a.csv", 5), ("b.csv", 6)):
        (tmp_path / name).write_text(f"Part,Price\nBolt,{price}\n")
    result = cli(*shlex.split(example)[1:], cwd=tmp_path)
    assert result.returncode in (0, 1), result.stderr
