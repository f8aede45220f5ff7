"""Three or more values of a row."""

from itertools import product
from random import Random

import pandas
import pytest

import pctdiff
from pctdiff.measures.of_several import SEVERAL_MEASURES
from pctdiff.values.cells import CellError
from support import findings
from support.books import column, differences, load, make, rows
from support.libreoffice import recalculate

HEADER = ["Part", "Acme", "Bolt & Co", "Crane"]
KINDS = [
    9,
    10.5,
    0,
    -9,
    None,
    "n/a",
    "11",
    "1,200.5",
    "$9",
    "4 kg",
    "ND",
    "<0.5",
    "x",
    True,
    CellError("#N/A"),
]


def among(source, **options):
    (file,) = pctdiff.annotate(source, **{"among": "B:D", "force": True, **options}).files
    return file.output, file.sheets[0]


def quotes(path, table):
    return make(path, [HEADER, *([f"P{number}", *row] for number, row in enumerate(table))])


@pytest.mark.parametrize("seed", range(4))
def test_the_measures_agree_with_pandas(tmp_path, seed):
    random = Random(seed)
    frame = pandas.DataFrame(
        [[random.choice([None, *[random.randint(1, 40) / 8] * 5]) for _ in range(5)] for _ in range(60)],
        columns=list("VWXYZ"),
    )
    frame = frame[frame.count(axis=1) > 1]
    table = [[None if pandas.isna(x) else x for x in row] for row in frame.values]
    source = make(tmp_path / "q.xlsx", [[f"Lab {x}" for x in frame], *table])
    output, report = among(source, among="Lab V:Lab Z", add=list(SEVERAL_MEASURES), limit=60, limit_on="rsd")
    low, high, mean = frame.min(axis=1), frame.max(axis=1), frame.mean(axis=1)
    rsd = frame.std(axis=1) / mean * 100
    expected = {
        "count": frame.count(axis=1),
        "average": mean,
        "lowest": low,
        "highest": high,
        "spread": (high - low) / mean * 100,
        "rsd": rsd,
    }
    for key, series in expected.items():
        assert column(output, report.columns[key]) == pytest.approx(list(series))
    cheapest = [", ".join(f"Lab {x}" for x in frame if row[x] == row.min()) for _, row in frame.iterrows()]
    assert column(output, report.columns["lowest_of"]) == cheapest
    assert column(output, report.columns["check"]) == ["PASS" if x <= 60 + 1e-9 else "FAIL" for x in rsd]


def test_blanks_zeros_and_the_limit(tmp_path):
    table = [
        (0.9, 1.0, 1.1),
        (90, None, 110),
        (90, "-", 111),
        (5, None, None),
        (0, 5, 5),
        (5, "tbc", 5),
        (None, None, None),
        (5, "$5", "€5"),
    ]
    output, report = among(quotes(tmp_path / "q.xlsx", table), limit=20)
    assert rows(output)[0][4:] == [
        "Lowest",
        "Lowest of",
        "Average",
        "Spread (% of average)",
        "Check (spread ≤ 20%)",
        "Note",
    ]
    assert [row[-2:] for row in rows(output)[1:]] == [
        ["PASS", None],
        ["PASS", "Blanks are left out"],
        ["FAIL", "Blanks are left out"],
        ["REVIEW", "Only one value"],
        ["REVIEW", "A zero among positive values"],
        ["REVIEW", "Not a number"],
        [None, None],
        ["REVIEW", "Different units ($ and €)"],
    ]
    assert rows(output)[2][7] == pctdiff.pct_diff(90, 110)
    assert rows(output, stored=False)[1][4] == '=IF(COUNT(B2:D2)<MAX(2,COUNTA(B2:D2)),"",MIN(B2:D2))'
    assert (report.operands, "zero" in [x.code for x in report.warnings]) == (("B", "C", "D"), True)
    assert not findings(output)


def test_units_and_qualifiers_beside_each_value(tmp_path):
    header = ["ID", "R1", "Unit", "Qualifier", "R2", "Unit", "Qualifier", "R3", "Unit", "Qualifier"]
    table = [
        ["S", 5, "g", None, 5, unit, flag, 5, "g", "J"]
        for unit, flag in [("g", None), ("mg", None), ("g", "U"), ("g", "R")]
    ]
    output, _ = among(
        make(tmp_path / "q.xlsx", [header, *table]), among="R1:R3", preset="duplicates", limit=5
    )
    assert [row[-1] for row in rows(output)[1:]] == [
        None,
        "Different units (g and mg)",
        "One value is not detected",
        "Rejected by the lab",
    ]


def test_a_summary_a_report_and_a_live_worksheet(tmp_path):
    source = quotes(tmp_path / "q.xlsx", [(10, 30, 20), (5, 5, 5)])
    output, _ = among(source, limit=20, summary=True, report=tmp_path / "r.xlsx")
    assert rows(tmp_path / "r.xlsx", "Findings")[1][3:8] == ["P0", 10, 30, 100, 20]
    assert rows(output, "Summary")[4][:4] == ["Data: Acme, Bolt & Co, Crane", 2, 1, 1]
    pctdiff.annotate(sheet := load(source), among=HEADER[1:], write="values", fraction=True)
    assert [cell.value for cell in sheet[2][4:]] == [10, "Acme", 20, 1]


def test_three_files_need_not_all_hold_every_part(tmp_path):
    lists = {"acme": "P1,10\nP2,7\nP4,1", "bolt": "P3,4\nP1,9", "crane": "P2,8\nP3,4\nP1,11"}
    for name, text in lists.items():
        (tmp_path / f"{name}.csv").write_text(f"Part,{'Quote' if name == 'bolt' else 'Price'}\n{text}")
    files = [tmp_path / f"{name}.csv" for name in lists]
    report = pctdiff.match(*files, key="Part", value="Price=Quote=Price", output=tmp_path / "out.xlsx")
    assert [row[:6] for row in rows(tmp_path / "out.xlsx")[1:]] == [
        ["P1", 10, 9, 11, 9, "bolt"],
        ["P2", 7, None, 8, 7, "acme"],
        ["P3", None, 4, 4, 4, "bolt, crane"],
    ]
    assert (report.pairs, report.unmatched) == (3, 1)


def test_three_types_of_one_table(tmp_path):
    table = [["Sample", "Run", "Result"], *(["S1", run, x] for run, x in (("b", 10), ("A", 9), ("C", 11)))]
    source = make(tmp_path / "q.xlsx", table)
    pctdiff.match(
        source,
        key="Sample",
        by="Run=A,B,C",
        value="Result",
        add="rsd",
        limit=10,
        limit_on="rsd",
        output=tmp_path / "out.xlsx",
    )
    assert rows(tmp_path / "out.xlsx")[1] == ["S1", 9, 10, 11, 10, "PASS", None]


@pytest.mark.engine
def test_libreoffice_agrees_and_a_second_run_knows_the_columns(tmp_path):
    source = quotes(
        tmp_path / "q.xlsx", [*list(product(KINDS, repeat=3))[::4], (0.1, 0.2, -0.3), (0.9, 1, 1.1)]
    )
    runs = [
        {"add": list(SEVERAL_MEASURES)},
        {"limit": 20, "abs_limit": 2, "below": 10, "nondetect": "half"},
        {
            "among": ["D", "B", "C"],
            "add": "lowest_of,rsd",
            "limit": 10,
            "limit_on": "rsd",
            "missing": "skip",
            "fraction": True,
        },
        {"add": "spread", "abs_limit": "B", "write": "functions"},
    ]
    ours = [
        among(source, output=tmp_path / f"{number}.xlsx", **options)[0] for number, options in enumerate(runs)
    ]
    for path, theirs in zip(ours, recalculate(ours, tmp_path / "engine"), strict=True):
        assert {at: x for at, x in differences(load(path), load(theirs)).items() if at[0] > "D"} == {}
        codes = {warning.code for warning in pctdiff.refresh(theirs).files[0].sheets[0].warnings}
        assert (codes & {"typed-over", "not-ours"}, load(theirs).max_column) == (set(), load(path).max_column)


@pytest.mark.parametrize("row", [[10.25, 11.5, 12.75], ["10.25", "11.5", "12.75"]])
def test_an_average_shows_one_more_decimal_than_its_values(tmp_path, row):
    output, _ = among(quotes(tmp_path / "q.xlsx", [row]), add=["average"])
    assert load(output)["E2"].number_format == "0.000"
