"""Two files get the key and the value that a person would match them on, or are taken for two versions."""

from contextlib import ExitStack

import pytest

import pctdiff
from pctdiff.jobs.inspect import inspect_sheets, suggestions_for_two
from pctdiff.run import streams
from pctdiff.sources.source import open_source

PRICES = "Part,Description,Price\nP-1,Bolt,10\nP-2,Nut,20\nP-3,Pin,5"
BUDGET = "Code,Name,Budget\n6100,Travel,900\n6200,Rent,2000"
LEDGER = "Account,Memo,Amount\n6100,Flight,600\n6100,Hotel,400\n6200,March,2000"
POSTINGS = "Account,Memo,Debit,Credit\n6100,Flight,600,\n6100,Refund,,40\n6200,March,2000,"
SECTIONS = "Line,FY27\nUK,\nProduct,100\nOther,5\nUS,\nProduct,200\nOther,90"
MODEL = "Line,Jan,Feb,Mar\nSales,100,110,120\nWages,50,50,55\nRent,10,10,10"
LAB = "Sample,Analyte,Result,RL\nW1,Lead,4,1\nW1,Zinc,61,5\nW2,Lead,9,1\nW2,Zinc,22,5"
SUMMED = {"repeats": "sum", "preset": "variance"}


@pytest.fixture
def suggest(tmp_path):
    def for_files(texts):
        """Returns the suggestions for two files by name, having run each that matches them."""
        paths = [tmp_path / name for name in texts]
        with ExitStack() as stack:
            inspections = []
            for path in paths:
                path.write_text(texts[path.name], encoding="utf-8")
                opened = stack.enter_context(streams.opened(path))
                source, _ = open_source(opened.file, opened.name, None)
                inspections += inspect_sheets(source)
            suggestions = suggestions_for_two(*inspections)
        for job in suggestions:
            if job.command == "match" and not job.doubt:
                pctdiff.match(*(paths[::-1] if job.is_swapped else paths), dry_run=True, **job.options)
        return suggestions

    return for_files


@pytest.mark.parametrize(
    ("first", "second", "options"),
    [
        (
            "Line,Part,Price,Qty\n1,P-1,10,5\n2,P-2,20,5\n3,P-3,30,5",
            "Line,Part,Price,Qty\n1,P-3,30,5\n2,P-1,10,5\n3,P-2,40,5",
            {"key": "Part", "value": "Price"},
        ),
        (PRICES, "Cost,SKU\n21,p-2\n11,P-1\n7,P-8", {"key": "Part=SKU", "value": "Price=Cost"}),
        ("SKU,Qty\nA1,4\nB2,9\nC3,2", "SKU,Qty\nC3,3\nA1,4\nB2,7", {"key": "SKU", "value": "Qty"}),
        ("ID,Score\n1,4.5\n2,9.5\n3,2.5", "ID,Score\n1,4.5\n2,8.5\n3,2", {"key": "ID", "value": "Score"}),
        (
            LAB,
            LAB.replace("61", "58"),
            {"key": ["Sample", "Analyte"], "value": "Result", "preset": "duplicates"},
        ),
        (BUDGET, LEDGER, {"key": "Code=Account", "value": "Budget=Amount", **SUMMED}),
        (POSTINGS, POSTINGS, {"key": "Account", "value": ["Debit", "Credit"], "missing": "zero", **SUMMED}),
    ],
)
def test_two_lists_are_matched(suggest, first, second, options):
    job, *_ = suggest({"one.csv": first, "other.csv": second})
    assert (job.command, job.options, job.doubt, job.is_swapped) == ("match", options, None, False)


@pytest.mark.parametrize(
    ("older", "newer"),
    [("price-jan", "price-feb"), ("list_2025", "list_2026"), ("old", "new"), ("list v9", "list v10")],
)
def test_the_files_names_tell_the_baseline(suggest, older, newer):
    for names, is_swapped in (((older, newer), False), ((newer, older), True)):
        job, *_ = suggest({f"{name}.csv": PRICES for name in names})
        assert (job.is_swapped, job.options["preset"]) == (is_swapped, "variance")


def test_a_budget_comes_before_its_ledger(suggest):
    (job,) = suggest({"one.csv": LEDGER, "other.csv": BUDGET})
    assert (job.is_swapped, job.options["value"]) == (True, "Budget=Amount")


@pytest.mark.parametrize(
    ("first", "second"),
    [(SECTIONS, SECTIONS.replace("UK,", "Ireland,\nProduct,30\nUK,")), (MODEL, MODEL.replace("110", "115"))],
)
def test_repeated_labels_or_few_changes_in_many_columns_are_two_versions(suggest, first, second):
    job, *_ = suggest({"one.csv": first, "other.csv": second})
    assert (job.command, job.doubt) == ("diff", None)


def test_long_lists_in_different_orders_go_by_their_headers(suggest):
    lines = [f"P-{number},{number + 0.5}" for number in range(400)]
    texts = ["\n".join(["Part,Price", *rows]) for rows in (lines, lines[::-1])]
    job, *_ = suggest({"one.csv": texts[0], "other.csv": texts[1]})
    assert job.options == {"key": "Part", "value": "Price"}
    assert "no key in common" in job.doubt


def test_files_with_nothing_in_common_get_no_job(suggest):
    assert suggest({"one.csv": PRICES, "other.csv": LAB}) == []
