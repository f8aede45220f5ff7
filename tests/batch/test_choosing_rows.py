"""--missing, --where and --range."""

import pytest

from pctdiff import RowCounts, WorkbookError
from support.books import CLEAN, annotate, make
from support.judging import (
    FAIL,
    HEADER,
    NOTHING,
    PASS,
    REVIEW,
    Sheet,
    annotated,
    in_each_format,
    recalculation_differences,
)

TOP = ["Site", "First", "Second", HEADER]
# Two cells, and their verdict with --missing review, skip and zero.
GAPS = [
    (5, None, REVIEW, NOTHING, FAIL),
    (None, 5, REVIEW, NOTHING, FAIL),
    (0, None, REVIEW, NOTHING, PASS),
    (5, "-", REVIEW, NOTHING, FAIL),
    ("5 kg", " ", REVIEW, NOTHING, FAIL),
    ("5 Cr", None, REVIEW, NOTHING, FAIL),
    (5, "n/a", REVIEW, NOTHING, REVIEW),
    (None, None, NOTHING, NOTHING, NOTHING),
    ("-", "-", NOTHING, NOTHING, NOTHING),
    (5, "lost", REVIEW, REVIEW, REVIEW),
    (None, "lost", REVIEW, REVIEW, REVIEW),
    (5, "<1", REVIEW, REVIEW, REVIEW),
    (5, 5, PASS, PASS, PASS),
]


def sites(*verdicts, **options):
    rows = [
        ["North", 1, "Water", 5, 5],
        ["south ", 1, "Soil", 5, 9],
        ["East, upper", 2, "Water", 5, "x"],
        [None, 2.5, "Soil", 5, 5],
    ]
    judged = ([*row, verdict] for row, verdict in zip(rows, verdicts, strict=True))
    return Sheet(["Site", "Round", "Matrix", "First", "Second", HEADER], *judged, **options)


SHEETS = {
    f"missing {how}": Sheet(TOP, *(["x", *row[:2], row[index]] for row in GAPS), missing=how)
    for index, how in enumerate(["review", "skip", "zero"], 2)
}
SHEETS |= {
    "where one": sites(NOTHING, FAIL, NOTHING, NOTHING, where="Site=South"),
    "where several": sites(PASS, FAIL, NOTHING, NOTHING, where="Site=north, South"),
    "where not": sites(NOTHING, FAIL, REVIEW, PASS, where="Site!=North"),
    "where with spaces": sites(NOTHING, FAIL, REVIEW, PASS, where="Site != North"),
    "where a comma": sites(NOTHING, NOTHING, REVIEW, NOTHING, where="Site=East, upper"),
    "where empty": sites(NOTHING, NOTHING, NOTHING, PASS, where="Site="),
    "where not empty": sites(PASS, FAIL, REVIEW, NOTHING, where="Site!="),
    "where a number": sites(NOTHING, NOTHING, REVIEW, PASS, where="Round=2,2.5"),
    "where a letter": sites(PASS, NOTHING, REVIEW, NOTHING, where="C=Water"),
    "where both": sites(PASS, NOTHING, NOTHING, NOTHING, where=["Matrix=Water", "Round=1"]),
    "a range with its header": sites(PASS, FAIL, NOTHING, NOTHING, range="A1:E3"),
    "a range of whole columns": sites(PASS, FAIL, REVIEW, PASS, range="D:E"),
    "the lower of two tables": Sheet(
        [*TOP[:-1], NOTHING],
        ["a", 1, 9, NOTHING],
        [NOTHING],
        TOP,
        ["b", 5, 5, PASS],
        ["c", 1, 9, NOTHING],
        range="A4:C5",
    ),
    "the right of two tables": Sheet(
        [*TOP[:-1], None, *TOP], ["a", 1, 9, None, "b", 5, 5, PASS], range="E1:G2"
    ),
    "a range of values alone": Sheet(
        [*TOP[:-1], NOTHING],
        ["a", 1, 9, NOTHING],
        ["b", 5, 5, PASS],
        ["c", 1, 9, FAIL],
        range="B3:C4",
        a="B",
        b="C",
    ),
}


@pytest.mark.parametrize(("name", "suffix"), in_each_format(SHEETS))
def test_each_row_gets_its_verdict(tmp_path, name, suffix):
    found, expected = SHEETS[name].judged(tmp_path / f"q{suffix}")
    assert found == expected


@pytest.mark.engine
def test_libreoffice_calculates_what_is_stored(tmp_path):
    assert recalculation_differences(annotated(SHEETS, tmp_path), tmp_path) == {}


def test_the_other_rows_count_as_filtered(tmp_path):
    (report,) = SHEETS["where one"].annotate(tmp_path / "q.xlsx").sheets
    assert (report.rows, report.warnings) == (RowCounts(computed=1, filtered=3), ())


@pytest.mark.parametrize("area", ["Lower", "upper", "Data!$A$7:$C$9"])
def test_a_range_may_be_a_table_or_a_name(tmp_path, area):
    def name(book, sheet):
        sheet.add_table("A7:C9", {"name": "Lower", "columns": [{"header": text} for text in CLEAN[0]]})
        book.define_name("Upper", "=Data!$A$1:$C$3")

    _, report = annotate(make(tmp_path / "q.xlsx", [*CLEAN, [], [], *CLEAN], then=name), range=area)
    assert (report.header_row, report.rows) == (1 if area == "upper" else 7, RowCounts(computed=2))


def test_a_filter_is_not_blamed_where_there_are_no_rows(tmp_path):
    with pytest.raises(WorkbookError, match="hold no data"):
        annotate(make(tmp_path / "q.xlsx", CLEAN[:1]), where="ID=S1")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"where": "ID=S9"}, 'no row is left by ID=S9. The rows have "S1", "S2", "S3"'),
        ({"where": "Idd=S1"}, 'Did you mean "ID"'),
        ({"where": "S1"}, "where"),
        ({"range": "Nowhere"}, "takes an area"),
        ({"range": "A1:B4"}, 'no column "Second"'),
        ({"range": "K50:M60"}, 'no column "First"'),
    ],
)
def test_a_choice_that_leaves_nothing_is_refused(tmp_path, options, words):
    with pytest.raises(WorkbookError, match=words):
        annotate(make(tmp_path / "q.xlsx"), **options)
