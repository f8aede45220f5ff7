"""Repeated columns, ranges, patterns and --across."""

import pytest

import pctdiff
from pctdiff import WorkbookError
from support import cli, findings
from support.books import differences, edit, load, make, rows, times_read
from support.libreoffice import recalculate

MONTHS = [
    ["Line", "Jan", "Feb", "Mar", None, "Apr"],
    ["Rent", 100, 110, 121, None, 242],
    ["Fees", 10, 10, 5, None, 5],
]
YEARS = [["ID", "Sales 2023", "Cost 2023", "Tax 2023", "Cost 2024", "Sales 2024"], ["N", 100, 50, 1, 60, 130]]


def compared(source, **options):
    (file,) = pctdiff.annotate(source, **{"add": "pctchange", "force": True, **options}).files
    return [sheet.a + sheet.b for sheet in file.sheets]


@pytest.mark.parametrize(
    ("table", "options", "pairs"),
    [
        (MONTHS, {"a": "Jan", "b": ["Feb", "Apr"]}, ["BC", "BF"]),
        (MONTHS, {"a": ["Jan", "Mar"], "b": ["Feb", "Apr"]}, ["BC", "DF"]),
        (MONTHS, {"a": "Jan", "b": "feb:apr"}, ["BC", "BD", "BF"]),
        (MONTHS, {"a": "B:C", "b": "D:F"}, ["BD", "CF"]),
        (MONTHS, {"across": "Jan:Apr"}, ["BC", "CD", "DF"]),
        (MONTHS, {"across": "D:B"}, ["DC", "CB"]),
        (MONTHS, {"b": "Jan:Feb", "lag": 1}, ["BB", "CC"]),
        (YEARS, {"a": "* 2023", "b": "*2024"}, ["BF", "CE"]),
        ([["ID", "Pb", "Pb dup", "Zn", "Zn dup"], ["S", 1, 2, 3, 4]], {"a": "*", "b": "* dup"}, ["BC", "DE"]),
        ([["ID", "B:D", "5*", "Other"], ["S", 1, 2, 3]], {"a": "B:D", "b": "5*"}, ["BC"]),
        (
            [["ID", "R1", "Unit", "R2", "Qualifier", "R3"], ["S", 1, "g", 2, "J", 3]],
            {"across": "R1:R3"},
            ["BD", "DF"],
        ),
        (
            [[None, 2023, None, 2024], ["ID", "Sales", "Cost", "Sales", "Cost"], ["N", 1, 2, 3, 4]],
            {"a": "* 2023", "b": "* 2024"},
            ["BD", "CE"],
        ),
    ],
)
def test_which_pairs_are_meant_also_in_a_second_run(tmp_path, table, options, pairs):
    book = make(tmp_path / "q.xlsx", table)
    assert compared(book, in_place=True, **options) == pairs
    first = rows(book, stored=False)
    assert compared(book, in_place=True, **options) == pairs
    pctdiff.refresh(book)
    assert rows(book, stored=False) == first


def test_headers_name_their_pair_and_a_lone_header_is_reported(tmp_path):
    (file,) = pctdiff.annotate(
        make(tmp_path / "q.xlsx", YEARS), a="* 2023", b="* 2024", add="change,absdiff"
    ).files
    assert [row[6:] for row in rows(file.output)] == [
        [
            "Change, Sales 2024 − Sales 2023",
            "Abs diff, Sales 2023 vs Sales 2024",
            "Change, Cost 2024 − Cost 2023",
            "Abs diff, Cost 2023 vs Cost 2024",
        ],
        [30, 30, 10, 10],
    ]
    assert file.sheets[0].warnings == ('Not compared, for want of a partner: "Tax 2023".',)


def test_the_sheet_is_read_as_often_as_for_one_pair(tmp_path):
    book = make(tmp_path / "q.xlsx", MONTHS)
    _, for_one = times_read(book, a="Jan", b="Feb", dry_run=True)
    reports, for_three = times_read(book, across="Jan:Apr", dry_run=True)
    assert (len(reports), for_three) == (3, for_one)


def test_the_closing_lines_and_the_summary_give_one_table(tmp_path):
    book = make(tmp_path / "q.xlsx", MONTHS)
    run = cli(
        "annotate",
        book,
        "-a",
        "Jan",
        "-b",
        "Feb",
        "-b",
        "Mar",
        "--preset",
        "variance",
        "--limit",
        15,
        "--summary",
        "--in-place",
    )
    assert [line.split() for line in run.stderr.splitlines()[2:4]] == [
        ["Data", "Jan", "against", "Feb", "G:J", "2", "2", "0"],
        ["Data", "Jan", "against", "Mar", "K:N", "2", "0", "2"],
    ]
    assert [row[:5] for row in rows(book, "Summary")[4:7]] == [
        ["Data: Jan against Feb", 2, 2, 0, 0],
        ["Data: Jan against Mar", 2, 0, 2, 0],
        ["All", 4, 2, 2, 0],
    ]
    assert len(load(book, "Summary")._charts) == 1


def test_months_that_are_still_empty_are_passed_over(tmp_path):
    book = make(tmp_path / "q.xlsx", [["Line", "Jan", "Feb", "Mar", "Apr"], ["Rent", 1, 2]])
    assert compared(book, across="Jan:Apr") == ["BC", "CD"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"across": "Jan:Dec"}, 'no column "Dec"'),
        ({"across": "Jan"}, "takes a range"),
        ({"a": "B:C", "b": "Feb:Apr"}, "stand for 2 and 3 columns"),
        ({"a": "J*", "b": "M*"}, "no header is there both"),
        ({"among": ["Jan", "B", "Mar"]}, "column B twice"),
    ],
)
def test_columns_that_make_no_pairs_are_refused(tmp_path, options, words):
    with pytest.raises(WorkbookError, match=words):
        pctdiff.annotate(make(tmp_path / "q.xlsx", MONTHS), **options)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"across": "B:D", "b": "C"}, "--across and -b cannot"),
        ({"among": "B:D", "lag": 1}, "--among and --lag cannot"),
        ({"a": "B", "b": "C", "lag": 1}, "--lag and -a cannot"),
        ({"b": "C", "lag": "1y"}, "Add --date"),
        ({"b": "C", "lag": "soon"}, "--lag takes"),
        ({"a": "B", "b": "C", "date": "A"}, "Add --lag"),
        ({"a": ["B", "C"], "b": ["D", "E", "F"]}, "not equally often"),
        ({"a": "B", "b": "C", "add": "rsd"}, "--add rsd is for three or more"),
        ({"among": "B:D", "limit": 1, "limit_on": "pctdiff"}, "--limit-on pctdiff is for two"),
        ({"among": "B:D", "preset": "variance"}, "--preset variance is for two"),
        ({"among": "B:D", "missing": "zero"}, "--missing zero is for two"),
    ],
)
def test_options_that_cannot_go_together_are_refused_before_any_work(options, words):
    with pytest.raises(WorkbookError, match=words):
        pctdiff.annotate("not-there.xlsx", **options)


@pytest.mark.engine
def test_libreoffice_agrees(tmp_path):
    (tmp_path / "r.toml").write_text(
        'version = 1\nlimit = 20\n[[pairs]]\nacross = "Jan:Mar"\n[[pairs]]\na = "Jan"\nb = ["Mar", "Apr"]'
    )
    (file,) = pctdiff.annotate(make(tmp_path / "q.xlsx", MONTHS), recipe=tmp_path / "r.toml").files
    assert [sheet.check.failed for sheet in file.sheets] == [0, 1, 1, 2]
    assert differences(load(file.output), load(recalculate([file.output], tmp_path / "engine")[0])) == {}


@pytest.mark.parametrize("write", ["formulas", "functions", "values"])
@pytest.mark.parametrize(
    "options", [{"across": "Jan:Mar"}, {"among": "Jan:Mar"}, {"a": "Jan", "b": ["Feb", "Mar"]}]
)
def test_a_table_grows_and_a_new_row_is_taken_up(tmp_path, options, write):
    table = [row[:4] for row in MONTHS]
    columns = {"columns": [{"header": name} for name in table[0]]}
    book = make(tmp_path / "q.xlsx", table, then=lambda _, sheet: sheet.add_table("A1:D3", columns))
    pctdiff.annotate(live := load(book), limit=20, write=write, **options)
    pctdiff.annotate(book, limit=20, write=write, in_place=True, **options)
    assert differences(live, load(book, stored=False)) == {}
    (grown,) = load(book).tables.values()
    assert (grown.column_names, findings(book)) == (rows(book)[0], set())
    assert {bool(x.calculatedColumnFormula) for x in grown.tableColumns[4:]} == {write != "values"}
    edit(book, lambda sheet: sheet.append(["Post", *table[1][1:]]))
    pctdiff.refresh(book)
    assert (rows(book)[3][1:], rows(book)[0]) == (rows(book)[1][1:], grown.column_names)
