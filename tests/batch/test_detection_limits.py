"""A non-detect that states no limit of its own."""

import pytest

import pctdiff
from support.books import edit, rows
from support.cases import DATA
from support.matched import BY_PARENT, DUPLICATES, Match
from support.told import checked, text_file, told

ZERO_U = DATA / "faults" / "rules" / "zero-u.csv"
RULE = {**BY_PARENT, **DUPLICATES, "below": "5*RL", "abs_limit": "2*RL", "nondetect": "limit"}
PAIR = {"a": "First", "b": "Second", "add": "absdiff", "limit": 30}


def test_it_takes_that_of_its_own_row(tmp_path):
    result = Match(tmp_path, ZERO_U, detection_limit="RL", **RULE)
    assert result.column("Abs diff") == pytest.approx([7, None, 0.2, 2, 9])
    assert result.column("Check") == ["PASS"] * 5


def test_zero_and_a_negative_code_are_no_limits(tmp_path):
    assert Match(tmp_path, ZERO_U, **RULE).column("Check") == ["REVIEW", None, "REVIEW", "REVIEW", "PASS"]


@pytest.mark.parametrize(
    ("nondetect", "expected"), [("limit", [6, 8, 6, 6, None]), ("half", [8, 9, 8, 8, None])]
)
def test_a_limit_of_its_own_comes_first(tmp_path, nondetect, expected):
    lines = "First,Second,MDL | ND,10,4 | <2,10,4 | 0 U,10,4 | <0,10,<4 | ND,10,"
    cells = checked(text_file(tmp_path, lines), nondetect=nondetect, detection_limit="MDL", **PAIR)
    assert cells["absdiff"] == expected


def test_each_side_may_have_its_own_column_and_a_refresh_follows_them(tmp_path):
    path = text_file(tmp_path, "First,RL 1,Second,RL 2 | ND,1,ND,10 | 3,1,4,10")
    output = pctdiff.annotate(path, nondetect="limit", detection_limit="RL 1=RL 2", **PAIR).files[0].output

    def retype(sheet):
        sheet["D1"], sheet["D2"] = "MDL", 5

    assert rows(output)[1][4] == 9
    edit(output, retype)
    pctdiff.refresh(output)
    assert rows(output)[1][4] == 4


def test_it_is_named_where_non_detects_are_not_compared(tmp_path):
    (warning,) = told(
        text_file(tmp_path, "First,Second,MDL | ND,10,4 | 9,10,4"), detection_limit="MDL", **PAIR
    )
    assert "--nondetect limit" in warning
