"""Each option of `match` has its effect, or is refused, or is named in a warning."""

import pytest

from pctdiff import WorkbookError
from support.books import make, run_json
from support.matched import BY_PARENT, DUPLICATES, READING, Match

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


LAB = {**BY_PARENT, **DUPLICATES}


def test_pairs_with_an_empty_result_that_were_skipped_are_counted(tmp_path):
    match = Match(tmp_path, READING / "skip.csv", where="Type=FD", missing="skip", **LAB)
    (warning,) = match.warnings
    assert warning.cause.startswith("Pairs not compared, as a result is empty: 1 (")
    assert match.column("Note") == [None, "One value is missing"]


def test_skipped_pairs_are_counted_for_each_value(tmp_path):
    tables = "Key,X,Y|j,1,1|k,n/a,2|l,3,ND|m,4,4", "Key,X,Y|j,,1|k,2,2|l,3,ND|n,5,5"
    match = Match(tmp_path, *tables, key="Key", value=["X", "Y"], limit=5, missing="skip")
    assert [warning.cause for warning in match.warnings] == [
        "Pairs not compared, as a result is empty: 2 (X (a) against X (b), rows 2, 3)."
    ]


def test_a_parent_that_fails_a_filter_of_yes_or_no_is_named(tmp_path):
    (warning,) = Match(tmp_path, READING / "wherep.csv", where="Reportable=Yes", **LAB).warned(
        "filtered-parent"
    )
    assert warning.cause.endswith("Used as a parent, though not meeting Reportable=Yes: row 2.")


FAMILIES = (
    "Sample,Parent,Analyte,Result,Type,Status,Is duplicate|W1,,Lead,5,N,Draft,No|W1-D,W1,Lead,5,FD,Final,Yes"
    "|W2,,Lead,7,N,Final,No|W2-D,W2,Lead,7,FD,Final,Yes|TB,,Lead,1,TB,Final,No"
)


@pytest.mark.parametrize("family", [{}, {"parent": None, "suffix": "-D"}])
@pytest.mark.parametrize(
    ("where", "is_named"),
    [
        ("Status=Final", True),
        ("Status!=Draft", True),
        (["Type=FD", "Status=Final"], True),
        ("Type=FD", False),
        ("Type!=N", False),
        ("Is duplicate=Yes", False),
        ("Sample=W1-D", False),
        ("Analyte=Lead", False),
    ],
)
def test_a_parent_that_fails_a_filter_is_named_if_other_parents_meet_it(tmp_path, where, is_named, family):
    match = Match(tmp_path, FAMILIES, where=where, **LAB | family)
    assert [warning.cause[-6:] for warning in match.warnings] == (["row 2."] if is_named else [])


def test_each_filter_counts_in_the_files_that_have_its_column(tmp_path):
    first = "Key,Value,Site,State|j,1,N,ok|k,2,S,ok|l,3,N,ok"
    second = "Key,Value,State|j,1,ok|j,9,void|k,2,ok|l,3,ok"
    match = Match(tmp_path, first, second, where=["Site=N", "State=ok"], **TYPED)
    assert (match.pairs, match.left, match.sheet.rows.filtered) == ([(1, 1), (3, 3)], [], 3)
    with pytest.raises(WorkbookError, match="Colour"):
        Match(tmp_path, first, second, where=["Site=N", "Colour=red"], **TYPED)


def test_repeated_keys_that_are_set_aside_name_repeats(tmp_path):
    (warning,) = Match(tmp_path, "Key,Value|j,1|k,2|k,3", "Key,Value|j,1|k,5", **TYPED).warnings
    assert (warning.code, "--repeats" in warning, "once: 3." in warning) == ("repeats", True, True)
    with pytest.raises(WorkbookError, match="--repeats"):
        Match(tmp_path, "Key,Value|k,2|k,3", "Key,Value|k,5", **TYPED)


PLAIN = "Key,Value,Unit,Other|j,1,kg,kg|k,2,kg,kg"


def books(folder):
    return [make(folder / name, [["Key", "Value"], ["j", 1], ["k", 2]]) for name in ("a.xlsx", "b.xlsx")]


@pytest.mark.parametrize(
    ("options", "flag"),
    [
        ({"sheet": ["Data", "Data", "March"]}, '--sheet "March"'),
        ({"encoding": "cp1252"}, "--encoding"),
        ({"decimal": ","}, "--decimal"),
        ({"group": "Key"}, "--group"),
        ({"fraction": True, "add": "change"}, "--fraction"),
        ({"if_undefined": "-", "add": "change"}, "--if-undefined"),
        ({"write": "functions", "add": "larger"}, "--write"),
        ({"limit": None, "abs_limit": 1, "limit_on": "pctchange"}, "--limit-on"),
    ],
)
def test_an_option_with_nothing_to_act_on_is_named(tmp_path, options, flag):
    (warning,) = Match(tmp_path, *books(tmp_path), **TYPED | options).warnings
    assert flag in warning


@pytest.mark.parametrize(
    ("tables", "options", "words"),
    [
        ([PLAIN, PLAIN], TYPED | {"sheet": "March"}, "--sheet"),
        ([PLAIN, PLAIN], TYPED | {"unit": "Unit=Unit=Other"}, "more columns than there are files"),
        ([FAMILIES], LAB | {"parent": None, "suffix": ["-D", "-REP"]}, '--suffix "-REP"'),
        (["Key,Type,Value|j,A,1|j,B,1"], TYPED | {"by": ["Type=A,B", "Type=A,C"]}, '--by names "C"'),
    ],
)
def test_a_value_of_an_option_that_fits_nothing_is_named(tmp_path, tables, options, words):
    (warning,) = Match(tmp_path, *tables, **options).warnings
    assert words in warning


@pytest.mark.parametrize("line", ["all_sheets = true", 'across = "B:D"', "in_place = false\njobs = 2"])
def test_a_recipes_option_for_another_command_is_named(tmp_path, line):
    recipe = tmp_path / "recipe.toml"
    recipe.write_text(f"version = 1\n{line}\n")
    match = Match(tmp_path, *books(tmp_path), recipe=recipe, **TYPED)
    (warning,) = match.warnings
    assert "match does not take it" in warning
    assert match.header[3:6] == Match(tmp_path, *books(tmp_path), **TYPED).header[3:6]


@pytest.mark.parametrize("line", ['lag = "1y"', 'among = "B:D"'])
def test_a_recipes_other_way_to_compare_is_refused(tmp_path, line):
    recipe = tmp_path / "recipe.toml"
    recipe.write_text(f"version = 1\n{line}\n")
    with pytest.raises(WorkbookError, match="cannot compare that way"):
        Match(tmp_path, *books(tmp_path), recipe=recipe, **TYPED)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"repeats": "sum"},
        {"repeats": "order", "missing": "skip", "nondetect": "half"},
        {"sheet": "Data", "decimal": ".", "encoding": "utf-8", "header_row": 1, "range": "A1:B3"},
        {"sheet": ["Data", "b"], "group": "Key", "summary": True, "fraction": True, "if_undefined": "-"},
    ],
)
def test_a_clean_run_gets_no_warning(tmp_path, options):
    match = Match(tmp_path, books(tmp_path)[0], "Key,Value|j,1|k,2", **TYPED | options)
    assert (match.pairs, match.warnings) == ([(1, 1), (2, 2)], [])
