"""A table of limits may hold multiples of a column and none, and may be keyed by the data's headers."""

import pytest

import pctdiff
from pctdiff import WorkbookError
from support.books import rows
from support.cases import DATA
from support.matched import BY_PARENT, Match
from support.told import checked, fault, text_file, told

RULES = DATA / "faults" / "rules"
PH = {"a": "Result", "b": "Dup", "preset": "duplicates"}


def test_multiples_of_the_reporting_limit(tmp_path):
    limits = RULES / "rl-limits.csv"
    result = Match(tmp_path, RULES / "fd.csv", preset="duplicates", limits=limits, **BY_PARENT)
    assert result.column("Abs limit") == [1, 2]
    assert result.column("Check") == ["FAIL", "PASS"]
    assert not result.warnings


def test_a_multiple_takes_the_larger_of_a_pairs_limits(tmp_path):
    table = "Sample,Parent,Matrix,Analyte,Result,RL|W1,,Water,Lead,2,1|W1D,W1,Water,Lead,3.5,2"
    result = Match(tmp_path, table, preset="duplicates", limits=RULES / "rl-limits.csv", **BY_PARENT)
    assert (result.column("Abs limit"), result.column("Check")) == ([2], ["PASS"])


def test_a_multiple_of_a_blank_is_blank_and_of_a_word_is_no_limit(tmp_path):
    path = text_file(tmp_path, "Result,Dup,RL | 2,3,1 | 2,3, | 2,3,high | 2,3,1 mg/L")
    cells = checked(path, limits=text_file(tmp_path, "Limit,Abs limit | 10,2 x RL", "limits.csv"), **PH)
    assert cells["abs_limit"] == [2, None, "?", 2]
    assert cells["check"] == ["PASS", "FAIL", "REVIEW", "PASS"]


def test_a_multiple_of_no_column_is_refused_with_its_cell(tmp_path):
    limits = text_file(tmp_path, "Analyte,Limit,Abs limit | pH,20,2*MDL", "limits.csv")
    with pytest.raises(WorkbookError, match=r'C2 holds "2\*MDL", and there is no column "MDL"'):
        told(fault(tmp_path, "rules/ph.csv"), limits=limits, **PH)


def test_a_blank_that_the_flag_fills_is_named(tmp_path):
    (warning,) = told(fault(tmp_path, "rules/ph.csv"), limits=RULES / "ph-limits.csv", limit=30, **PH)
    assert '"pH"' in warning
    assert "type none" in warning


@pytest.mark.parametrize("none", ["none", "None", " NONE "])
def test_none_keeps_the_flag_from_a_line(tmp_path, none):
    limits = text_file(tmp_path, f"Analyte,Limit,Abs limit | pH,{none},0.2 | Lead,,{none}", "limits.csv")
    path = fault(tmp_path, "rules/ph.csv")
    cells = checked(path, limits=limits, limit=5, abs_limit=9, **PH)
    assert cells["limit"] == ["none", 5, "none"]
    assert cells["check"] == ["FAIL", "FAIL", "PASS"]


def test_a_line_with_no_limit_at_all_is_to_review(tmp_path):
    limits = text_file(tmp_path, "Analyte,Limit | pH,none", "limits.csv")
    cells = checked(fault(tmp_path, "rules/ph.csv"), limits=limits, limit=30, **PH)
    assert cells["check"] == ["REVIEW", "PASS", "REVIEW"]


def test_each_line_goes_by_the_kinds_of_limit_that_it_has(tmp_path):
    table = "Account,Limit,Low,High,Fail over | Sales,,-5,, | Wages,20,,,50000 | Postage,,,,1000 | ,40,,,"
    limits = text_file(tmp_path, table, "limits.csv")
    cells = checked(
        fault(tmp_path, "rules/flux.csv"), a="Prior", b="Current", preset="variance", limits=limits
    )
    assert cells["check"] == ["FAIL", "PASS", "FAIL", "FAIL", "FAIL", "PASS"]


def test_a_recipes_table_takes_them_too(tmp_path):
    lines = 'version = 1 | limit = 30 | [limits] | by = "Analyte" | [limits.values]'
    lines += ' | pH = { limit = "none", abs_limit = 0.2 } | Lead = { limit = 5, abs_limit = "2*RL" }'
    cells = checked(fault(tmp_path, "rules/ph.csv"), recipe=text_file(tmp_path, lines, "r.toml"), **PH)
    assert cells["check"] == ["FAIL", "PASS", "PASS"]


def test_a_refresh_reads_the_copy_of_the_table_as_it_was_given(tmp_path):
    limits = text_file(tmp_path, "Analyte,Limit,Abs limit | pH,none,0.2 | Lead,5,2*RL", "limits.csv")
    output = pctdiff.annotate(fault(tmp_path, "rules/ph.csv"), limits=limits, limit=30, **PH).files[0].output
    before = rows(output), rows(output, stored=False)
    assert not pctdiff.refresh(output).files[0].sheets[0].warnings
    assert (rows(output), rows(output, stored=False)) == before


def test_where_analytes_are_columns_their_headers_are_the_key(tmp_path):
    options = {"id": "Sample", "suffix": "-DUP", "value": "B:D", "missing": "skip"}
    result = Match(tmp_path, RULES / "wideexp.csv", limits=RULES / "wideexp-limits.csv", **options)
    checks = [sheet.check for sheet in result.report.files[0].sheets]
    assert [(check.passed, check.failed) for check in checks] == [(1, 0), (1, 0), (0, 1)]
    assert not result.warnings


def test_a_header_is_a_key_without_its_unit_too_and_beside_another_key(tmp_path):
    path = text_file(
        tmp_path, "Matrix,Lead (ug/L),Lead dup,Tin,Tin dup | Soil,10,13,10,13 | Water,10,13,10,13"
    )
    limits = text_file(tmp_path, "Analyte,Matrix,Limit | lead,Soil,50 | lead,Water,20", "limits.csv")
    assert checked(path, a="B", b="C", limits=limits)["check"] == ["PASS", "FAIL"]
    assert checked(path, a="D", b="E", limits=limits, overwrite=True)["check"] == ["REVIEW", "REVIEW"]
