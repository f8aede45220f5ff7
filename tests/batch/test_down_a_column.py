"""--lag, with --group and --date."""

import datetime
from random import Random

import pandas
import pytest

import pctdiff
from pctdiff import WorkbookError
from support import findings
from support.books import column, differences, edit, load, make, rows
from support.libreoffice import recalculate

ISO = "yyyy-mm-dd"
SPELLINGS = {
    "real": lambda day: (day, ISO),
    "iso": datetime.date.isoformat,
    "month": lambda day: f"{day:%Y-%m}",
    "day first": lambda day: f"{day:%d/%m/%Y}",
    "named": lambda day: f"{day:%b %Y}",
}


def lagged(source, **options):
    (file,) = pctdiff.annotate(
        source, **{"b": "Sales", "lag": 1, "add": "change", "force": True, **options}
    ).files
    return file.output, file.sheets[0]


def changes(source, **options):
    output, report = lagged(source, **options)
    return column(output, report.columns["change"])


def random_table(seed):
    """Month ends with gaps, for interleaved groups, in no order."""
    random, ends = Random(seed), pandas.date_range("2022-01-31", periods=30, freq="ME")
    found = [(day, site, kind, random.randint(1, 999) / 4) for day in ends for site in "NS" for kind in "xy"]
    return pandas.DataFrame(random.sample(found, 90), columns=["Month", "Site", "Kind", "Sales"])


def as_book(path, frame, spelling="real"):
    return make(
        path, [list(frame), *([SPELLINGS[spelling](day.date()), *rest] for day, *rest in frame.values)]
    )


def expected(series):
    return [None if pandas.isna(value) else pytest.approx(value) for value in series]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("lag", [1, 3])
@pytest.mark.parametrize("group", [[], ["Site"], ["Site", "Kind"]])
def test_rows_back_agree_with_pandas(tmp_path, seed, lag, group):
    frame = random_table(seed)
    earlier = (frame.groupby(group) if group else frame)["Sales"].shift(lag)
    assert changes(as_book(tmp_path / "q.xlsx", frame), lag=lag, group=group) == expected(
        frame.Sales - earlier
    )


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize(("lag", "months"), [(2, None), ("1m", 1), ("3m", 3), ("1y", 12)])
def test_dates_agree_with_pandas(tmp_path, spelling, lag, months):
    frame, group = random_table(len(spelling)), ["Site", "Kind"]
    if months:
        later = frame.assign(Month=frame.Month + pandas.offsets.MonthEnd(months))
        earlier = frame.merge(later, "left", ["Month", *group]).Sales_y
    else:
        earlier = frame.sort_values("Month").groupby(group).Sales.shift(lag).sort_index()
    source = as_book(tmp_path / "q.xlsx", frame, spelling)
    assert changes(source, lag=lag, group=group, date="Month") == expected(frame.Sales - earlier)


@pytest.mark.parametrize(
    ("dates", "lag", "found"),
    [
        ([2021, 2024, "2023", "FY2022"], "1y", [None, -2, -4, 7]),
        (["2024-03-01", "2024-03-08", "2024-03-16", "2024-03-15"], "7d", [None, 1, None, 6]),
        (["2023-01-28", "2023-02-28", "2023-03-28", "2023-04-30"], "1m", [None, 1, 2, None]),
        (["2024-02-29", "2025-02-28", "2023-02-28", "2025-03-01"], "1y", [-3, 1, None, None]),
        ([202401, 45323, "20240401", 202405], "1m", [None, 1, None, 4]),
        (["2024-Q4", "Q1 2025", "2025 Q3", "2025Q4"], "1q", [None, 1, None, 4]),
    ],
)
def test_a_missing_period_gives_nothing(tmp_path, dates, lag, found):
    source = make(tmp_path / "q.xlsx", [["When", "Sales"], *zip(dates, (1, 2, 4, 8), strict=True)])
    assert changes(source, lag=lag, date="When") == found


def test_totals_notes_and_headers_are_never_a_partner(tmp_path):
    header = ["Month", "Sales", "Staff", "Site"]
    table = [
        header,
        ["Jan", 1, 1, "N"],
        ["Feb", 2, 1, "N"],
        ["Subtotal", 3],
        ["* estimated"],
        header,
        ["Mar", 5, 1, "N"],
    ]
    output, report = lagged(make(tmp_path / "q.xlsx", table))
    assert column(output, "E") == [None, 1, None, None, None, 3]
    assert column(output, "E", stored=False)[-1].endswith(',IF(OR(B3="",B7=""),"",B7-B3))')
    assert report.rows == pctdiff.RowCounts(computed=2, no_earlier=1)


DOUBTFUL = [
    ["Month", "Site", "Sales", "Unit"],
    *(
        ["2024-01", "N", 1, "kg"],
        ["2024-02", "N", 2, "kg"],
        ["2024-02", "N", 3, "kg"],
        ["2024-03", "N", 4, "kg"],
    ),
    *(
        ["2024-04", "N", "4,1", "kg"],
        ["2024-05", "N", 4, "g"],
        ["soon", "N", 5, "g"],
        ["2024-06", None, 5, "g"],
    ),
    *(
        ["2024-06", "N", "ND", "g"],
        ["2024-07", "N", None, "g"],
        ["2024-08", "N", 9, "g"],
        ["2024-09", "N", 1, "g"],
    ),
]


def test_what_would_be_a_guess_is_review(tmp_path):
    output, _ = lagged(
        make(tmp_path / "q.xlsx", DOUBTFUL), date="Month", group="Site", preset="variance", limit=5
    )
    assert [row[-2:] for row in rows(output)[1:]] == [
        [None, "No earlier row"],
        *[["REVIEW", "A date stands twice"]] * 3,
        ["PASS", None],
        ["REVIEW", "Different units (kg and g)"],
        ["REVIEW", "No usable date"],
        ["REVIEW", "No group"],
        ["REVIEW", "One value is not detected"],
        [None, "Each value is missing or not detected"],
        ["REVIEW", "One value is missing"],
        ["FAIL", None],
    ]
    warnings = lagged(tmp_path / "q.xlsx", date="Month")[1].warnings
    assert 'A4 holds "2024-02": a date stands twice.' in warnings


def test_a_group_of_one_row_is_reported(tmp_path):
    source = make(tmp_path / "q.xlsx", [["Site", "Sales"], ["North", 1], ["North.", 2], ["north ", 4]])
    assert lagged(source, group="Site")[1].warnings == (
        "No other row has the group of row 3. Check its spelling.",
    )


def test_groups_of_one_row_are_no_misspellings_where_they_are_common(tmp_path):
    once = [[f"Well {number}", 1] for number in range(11)]
    source = make(tmp_path / "q.xlsx", [["Site", "Sales"], ["North", 1], ["North", 2], *once])
    assert lagged(source, group="Site")[1].warnings == ()


def test_a_merged_cell_names_the_group_of_all_its_rows(tmp_path):
    table = [["Site", "Sales"], [None, 1], [None, 2], ["S", 4], ["S", 8]]
    source = make(tmp_path / "q.xlsx", table, then=lambda _, sheet: sheet.merge_range("A2:A3", "N"))
    assert changes(source, group="Site") == [None, 1, None, 4]


@pytest.mark.parametrize(
    ("order", "options", "codes"), [(-1, {}, ["newest-first"]), (1, {}, []), (-1, {"date": "A"}, [])]
)
def test_newest_first_gets_a_warning(tmp_path, order, options, codes):
    table = [[(datetime.date(2024, month, 1), ISO), month] for month in range(1, 6)[::order]]
    _, report = lagged(make(tmp_path / "q.xlsx", [["Day", "Sales"], *table]), **options)
    assert [warning.code for warning in report.warnings] == codes


@pytest.mark.parametrize(
    ("dates", "words"),
    [
        (["01/02/2024", "01/03/2024"], "may have its day first or its month"),
        (["a", "b"], "holds no dates"),
        (["2024-01", "2024-05"], "no row has a partner"),
    ],
)
def test_dates_that_cannot_serve_are_refused(tmp_path, dates, words):
    with pytest.raises(WorkbookError, match=words):
        lagged(
            make(tmp_path / "q.xlsx", [["When", "Sales"], *zip(dates, (1, 2), strict=True)]),
            lag="1m",
            date="When",
        )


def test_a_text_files_dates_become_real_where_they_are_certain(tmp_path):
    lines = [
        "Month,Paid,Due,Year,Taken,Sales",
        "2024-01,13/01/2024,01/02/2024,2010-11,2024-01-05 08:30,1",
        "2024-02,01/02/2024,03/02/2024,2011-12,2024-02-05 09:00,3",
    ]
    (tmp_path / "q.csv").write_text("\n".join(lines))
    output, _ = lagged(tmp_path / "q.csv", lag="1m", date="Month")
    day = datetime.datetime(2024, 2, 1)
    assert rows(output)[2] == [day, day, "03/02/2024", "2011-12", datetime.datetime(2024, 2, 5, 9), 3, 2]
    assert [cell.number_format for cell in load(output)[3][:2]] == ["yyyy-mm", ISO]


@pytest.mark.parametrize("write", ["formulas", "functions", "values"])
def test_second_runs_keep_each_lag_in_its_own_columns(tmp_path, write):
    def table(book, sheet):
        sheet.add_table("A1:B5", {"columns": [{"header": "Year"}, {"header": "Sales"}]})

    book = make(
        tmp_path / "q.xlsx",
        [["Year", "Sales"], *zip(range(2021, 2025), (1, 2, 4, 8), strict=True)],
        then=table,
    )
    for lag in (1, 2, 1):
        lagged(book, lag=lag, add="pctchange", write=write, in_place=True, force=False)
    assert not findings(book)
    (grown,) = load(book).tables.values()
    assert grown.column_names[2:] == ["Pct change (% of previous)", "Pct change (% of 2 rows before)"]
    assert [x.calculatedColumnFormula for x in grown.tableColumns] == [None] * 4
    edit(book, lambda sheet: sheet.append([2025, 24]))
    assert [sheet.warnings for sheet in pctdiff.refresh(book).files[0].sheets] == [(), ()]
    assert [row[2:] for row in rows(book)[-2:]] == [[100, 300], [200, 500]]


def test_a_live_worksheet_a_recipe_and_a_report(tmp_path):
    (tmp_path / "r.toml").write_text(
        'version = 1\nb = "Sales"\nlag = "1m"\ndate = "Month"\ngroup = "Site"\nlimit = 5'
    )
    sheet = load(make(tmp_path / "q.xlsx", DOUBTFUL))
    pctdiff.annotate(sheet, recipe=tmp_path / "r.toml", add="change", report=tmp_path / "r.xlsx")
    assert sheet["E13"].value.endswith(',IF(COUNT(C12,C13)<2,"",C13-C12)))')
    assert rows(tmp_path / "r.xlsx", "Findings")[1][2:7] == ["C13", "2024-09", "N", 9, 1]


@pytest.mark.engine
def test_libreoffice_agrees_and_a_second_run_knows_the_columns(tmp_path):
    options = {"date": "Month", "group": "Site", "add": "change,pctchange"}
    doubtful, random = make(tmp_path / "q.xlsx", DOUBTFUL), as_book(tmp_path / "r.xlsx", random_table(7))
    runs = [
        (doubtful, {}),
        (doubtful, {"limit": 5, "abs_limit": 1}),
        (doubtful, {"limit": 5, "missing": "zero"}),
    ]
    runs += [(random, {"limit": 30, "lag": "1y", "group": ["Site", "Kind"], "fail_on": "fall"})]
    ours = [
        lagged(source, output=tmp_path / f"{n}.xlsx", **options | more)[0]
        for n, (source, more) in enumerate(runs)
    ]
    for path, theirs in zip(ours, recalculate(ours, tmp_path / "engine"), strict=True):
        assert differences(load(path), load(theirs)) == {}
        codes = {warning.code for warning in pctdiff.refresh(theirs).files[0].sheets[0].warnings}
        assert not codes & {"typed-over", "not-ours"}
        assert differences(load(path), load(theirs)) == {}
