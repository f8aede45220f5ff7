"""Recoveries of control samples and of spikes."""

import openpyxl
import pytest

import pctdiff
from pctdiff import WorkbookError
from support.books import edit, load, rows
from support.cases import DATA
from support.matched import BY_PARENT, Match
from support.told import checked, fault, text_file, told

SPIKES = DATA / "faults" / "rules" / "spikes.csv"
BY_COLUMNS = {"preset": "recovery", "low": "LCL", "high": "UCL"}
SPIKE = {"a": "Native", "b": "Found", "added": "Spike", "low": 75, "high": 125}
HEADER = "Native,Found,Spike"


def test_a_spike_is_held_against_its_parent(tmp_path):
    result = Match(tmp_path, SPIKES, added="Spike", **BY_PARENT, **BY_COLUMNS)
    assert result.column("Recovery (%)") == pytest.approx([56, 64])
    assert result.column("Check") == ["FAIL", "FAIL"]
    assert result.sheet.findings[0].reason == "56.0% is under the low limit of 75%"


def test_the_spike_and_the_bounds_are_the_spiked_rows_own(tmp_path):
    table = "Sample,Parent,Analyte,Result,Spike,LCL,UCL|S1,,Zn,10,0,0,0|S1MS,S1,Zn,60,50,75,125"
    result = Match(tmp_path, table, added="Spike", **BY_PARENT, **BY_COLUMNS)
    assert (result.column("Recovery (%)"), result.column("Check")) == ([100], ["PASS"])


def test_a_control_sample_is_held_against_its_true_value(tmp_path):
    path = fault(tmp_path, "rules/spikes.csv")
    cells = checked(path, a="Spike", b="Result", where="Type=LCS,LCSD", **BY_COLUMNS)
    assert cells["recovery"][3:] == pytest.approx([44, 124])
    assert cells["check"] == [None, None, None, "PASS", "FAIL"]


def test_a_limit_judges_the_recovery_that_is_shown(tmp_path):
    path = text_file(tmp_path, "Added,Found | 10,20 | 10,13 | 0,5")
    cells = checked(path, a="Added", b="Found", add="recovery", limit=130)
    assert cells["recovery"] == [200, 130, "n/a"]
    assert cells["check"] == ["FAIL", "PASS", "REVIEW"]


@pytest.mark.parametrize("write", ["formulas", "functions", "values"])
@pytest.mark.parametrize("nondetect", ["skip", "half"])
def test_each_kind_of_spiked_row(tmp_path, write, nondetect):
    expected = {
        "10,47.5,50": (75, "PASS", None),
        "<5,50,50": (100, "PASS", None),
        "ND,30,50": (60, "FAIL", None),
        "200,250,50": (100, "PASS", None),
        "201,251,50": (100, "REVIEW", "Unspiked result is over 4 times the spike"),
        "10,60,0": ("n/a", "REVIEW", "Nothing was added"),
        "10,60,": (None, "REVIEW", "A value is missing"),
        ",60,50": (None, "REVIEW", "A value is missing"),
        "10,ND,50": (None, "REVIEW", "One value is not detected"),
        "10 ug/L,60 ug/L,50 mg/L": (None, "REVIEW", "Different units (ug/L and mg/L)"),
    }
    path = text_file(tmp_path, " | ".join([HEADER, *expected]))
    cells = checked(path, write=write, nondetect=nondetect, **SPIKE)
    assert list(zip(cells["recovery"], cells["check"], cells["note"], strict=True)) == list(expected.values())


def test_an_unspiked_result_under_a_qualifier_counts_as_zero(tmp_path):
    path = text_file(tmp_path, "Native,Native Q,Found,Found Q,Spike | 5,U,50,,50 | ,U,50,,50 | 5,J,50,,50")
    assert checked(path, **SPIKE)["recovery"] == [100, 100, 90]


def test_a_spike_in_another_unit_is_not_judged(tmp_path):
    lines = "Native,Found,Unit,Spike,Spike unit | 10,60,ug/L,50,ug/L | 10,60,ug/L,50,mg/L"
    assert checked(text_file(tmp_path, lines), **SPIKE)["check"] == ["PASS", "REVIEW"]


def test_the_worksheet_function_gets_its_arguments_in_its_own_order(tmp_path):
    output = pctdiff.annotate(text_file(tmp_path, f"{HEADER} | 80,108,50"), write="functions", **SPIKE)
    assert 'PCTRECOVERY(B2,C2,A2,"n/a")' in load(output.files[0].output, stored=False)["D2"].value


def test_one_table_of_limits_serves_duplicates_and_spikes(tmp_path):
    limits = text_file(tmp_path, "Analyte,Limit,Low,High | Zinc,20,75,125", "limits.csv")
    path = text_file(tmp_path, "Analyte,First,Second | Zinc,100,78 | Zinc,100,110")
    options = {"a": "First", "b": "Second", "limits": limits, "overwrite": True}
    assert checked(path, preset="duplicates", **options)["check"] == ["FAIL", "PASS"]
    assert checked(path, preset="recovery", **options)["check"] == ["PASS", "PASS"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"added": "Found"}, "one of the two values"),
        ({"added": "Spik"}, 'Did you mean "Spike"'),
        ({"preset": "duplicates", "low": None}, "recovery of one spike"),
    ],
)
def test_a_spike_that_makes_no_sense_is_refused(tmp_path, options, cause):
    with pytest.raises(WorkbookError, match=cause):
        told(text_file(tmp_path, f"{HEADER} | 80,108,50"), **SPIKE | options)


def annotated(folder):
    return pctdiff.annotate(text_file(folder, f"{HEADER} | 80,108,50 | ND,50,50"), **SPIKE).files[0].output


def test_a_refresh_follows_a_renamed_spike_and_keeps_its_columns(tmp_path):
    output = annotated(tmp_path)

    def retype(sheet):
        sheet["C1"], sheet["C2"] = "Added", 28

    edit(output, retype)
    pctdiff.refresh(output)
    assert [row[3:5] for row in rows(output)[1:]] == [[100, "PASS"], [100, "PASS"]]
    assert len(rows(output)[0]) == 6


def test_without_its_hidden_names_a_spike_is_not_guessed_at(tmp_path):
    output = annotated(tmp_path)
    book = openpyxl.load_workbook(output)
    book.active.defined_names.clear()
    book.save(output)
    with pytest.raises(WorkbookError, match="pctdiff annotate"):
        pctdiff.refresh(output)
    pctdiff.annotate(output, in_place=True, **SPIKE)
    assert len(rows(output)[0]) == 6
