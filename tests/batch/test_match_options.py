"""Each option of `match` has its effect, or is refused, or is named in a warning."""

import pytest

from pctdiff import WorkbookError
from support.books import run_json
from support.matched import DUPLICATES, READING, Match

SPIKES = {"key": "Analyte", "value": "Result", **DUPLICATES}
TYPED = {"key": "Key", "value": "Value", "limit": 20}


def test_each_by_makes_its_pairs(tmp_path):
    match = Match(tmp_path, READING / "spikes.csv", by=["Type=LCS,LCSD", "Type=MS,MSD"], **SPIKES)
    assert (match.pairs, match.column("Check")) == ([(108, 112), (22, 62)], ["PASS", "FAIL"])
    assert match.column("Type") == ["MS", "LCS"]
    assert "Result (LCSD/MSD)" in match.header
    assert match.left == [(2, "neither LCS nor LCSD nor MS nor MSD")]


def test_by_is_repeated_as_a_flag():
    flags = "--key Analyte --by Type=LCS,LCSD --by Type=MS,MSD --value Result --missing skip --dry-run"
    assert run_json("match", READING / "spikes.csv", *flags.split())["pairs"] == 2


@pytest.mark.parametrize(("by", "pairs"), [('"Type=MS,MSD"', 1), ('["Type=MS,MSD", "type=LCS,LCSD"]', 2)])
def test_by_in_a_recipe_is_a_text_or_a_list(tmp_path, by, pairs):
    recipe = tmp_path / "recipe.toml"
    recipe.write_text(f"version = 1\nby = {by}\n")
    assert Match(tmp_path, READING / "spikes.csv", recipe=recipe, **SPIKES).report.pairs == pairs


def test_a_type_may_be_in_two_kinds_of_pair(tmp_path):
    table = "Key,Type,Value|j,N,10|j,FD,11|j,LR,12|k,N,20|k,FD,21|l,N,30"
    match = Match(tmp_path, table, by=["Type=N,FD", "Type=N,LR", "Type=N,FD"], **TYPED)
    assert (match.pairs, match.left) == ([(10, 11), (10, 12), (20, 21)], [(7, "no partner")])


@pytest.mark.parametrize(
    ("second", "words"),
    [("Sample=S1,S2", "same column"), ("Type=N,MS,MSD", "as many values"), ("Type=MS", "two of its values")],
)
def test_each_by_must_fit_the_others(tmp_path, second, words):
    with pytest.raises(WorkbookError, match=words):
        Match(tmp_path, READING / "spikes.csv", by=["Type=LCS,LCSD", second], **SPIKES)
