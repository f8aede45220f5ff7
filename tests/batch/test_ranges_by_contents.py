"""A range or a pattern leaves out a column of units or qualifiers by what it holds."""

import pytest

import pctdiff
from support.books import column, make


def counts(folder, header, between, among):
    table = [["ID", "Run 1", "Run 2", header, "Run 3"], *(["S", 10, 11, cell, 12] for cell in between)]
    (file,) = pctdiff.annotate(make(folder / "q.xlsx", table), among=among, add="count").files
    return column(file.output, file.sheets[0].columns["count"])


@pytest.mark.parametrize("between", [[None, None, "<"], ["mg/L"] * 3, [None, "J", "UJ"]])
@pytest.mark.parametrize(("header", "among"), [("Prefix", "B:E"), (None, "B:E"), ("Run 3 cd", "Run *")])
def test_it_is_no_value(tmp_path, between, header, among):
    assert counts(tmp_path, header, between, among)[:2] == [3, 3]


def test_a_run_that_detected_nothing_is_a_value(tmp_path):
    assert counts(tmp_path, "Run 2b", ["Not detected"] * 3, "B:E") == [None] * 3
