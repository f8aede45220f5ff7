"""A group that is spelt in several ways is one group."""

import pctdiff
from support.books import load, make


def test_one_series_is_one_group_in_the_report(tmp_path):
    table = [["Analyte", "Result"], ["Lead", 10], ["lead", 10], ["LEAD ", 10], ["Zinc", 5], ["zinc", 5]]
    report = tmp_path / "report.xlsx"
    source = make(tmp_path / "q.xlsx", table)
    pctdiff.annotate(source, b="Result", lag=1, group="Analyte", limit=10, report=report)
    groups = load(report, "Groups")
    names = [cell.value for cell in groups["A"] if str(cell.value).strip().lower() in ("lead", "zinc")]
    assert names == ["Lead", "Zinc"]
