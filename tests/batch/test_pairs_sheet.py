"""The sheet of pairs has no empty columns, and short headers."""

import pytest

import pctdiff
from support.books import rows

PARENTS = {"id": "Sample", "parent": "Parent", "key": "Analyte", "value": "Result"}
LAB = """Sample,Parent,Analyte,Result,Qual,Remark,Limit,RL
S1,,Lead,10,,,,1
D1,S1,Lead,13,J,,30,2
B1,,Lead,0.1,,A blank,5,1
"""


def pairs(tmp_path, text, **options):
    (tmp_path / "lab.csv").write_text(text)
    pctdiff.match(tmp_path / "lab.csv", output=tmp_path / "p.xlsx", **options)
    header, *body = rows(tmp_path / "p.xlsx")
    return [dict(zip(header, row, strict=True)) for row in body]


def test_a_column_that_no_pair_has_filled_is_left_out(tmp_path):
    (pair,) = pairs(tmp_path, LAB, **PARENTS)
    assert None not in pair.values()
    assert pair["Qual (duplicate)"] == "J"


def test_an_option_finds_its_column_on_the_side_that_has_it(tmp_path):
    (pair,) = pairs(tmp_path, LAB, **PARENTS, limit="Limit")
    assert (pair["Limit"], pair["Check (pct diff ≤ Limit)"]) == (30, "PASS")


@pytest.mark.parametrize(
    "option", [{"abs_limit": "2*Limit"}, {"group": "Limit"}, {"detection_limit": "Limit"}]
)
def test_an_empty_column_that_an_option_names_is_no_error(tmp_path, option):
    (pair,) = pairs(tmp_path, LAB.replace(",30,", ",,"), **PARENTS, limit=5, nondetect="limit", **option)
    assert "FAIL" in pair.values()


def test_a_tables_multiple_is_of_the_larger_of_a_pairs_cells(tmp_path):
    (tmp_path / "limits.csv").write_text("Analyte,Limit,Abs limit\nLead,5,2*RL\n")
    (pair,) = pairs(tmp_path, LAB, **PARENTS, limits=tmp_path / "limits.csv")
    assert (pair["RL (larger)"], pair["Abs limit"]) == (2, 4)
    assert "PASS" in pair.values()


def test_each_of_many_values_is_named_once_in_a_header(tmp_path):
    wide = "Sample,Lead (ug/L),Zinc (ug/L)\nS1,10,20\nS1-DUP,11,22\n"
    (pair,) = pairs(tmp_path, wide, id="Sample", suffix="-DUP", value="B:C", preset="duplicates", limit=30)
    assert pair["Check (RPD ≤ 30%), Zinc (ug/L)"] == "PASS"
    assert max(map(len, pair)) <= 40
