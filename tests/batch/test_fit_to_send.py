"""What the summary and the report say of a statement, and of a lab's duplicates and spikes."""

import re
import shutil
import subprocess
from datetime import date
from importlib.metadata import version

import pytest
from lxml import etree

import pctdiff
from support import cli, findings, require
from support.books import load, make, rows
from support.cases import DATA
from support.libreoffice import recalculate
from support.ownership import codes, delete_hidden_names

MONEY = "$#,##0;($#,##0)"
STATEMENT = [
    ["Account", "Budget", "Actual"],
    ["Revenue"],
    ["Sales", (12_000_000_000, MONEY), (11_400_000_000, MONEY)],
    ["Other", 0, 18_000],
    ["Total Revenue", (12_000_000_000, MONEY), (11_400_018_000, MONEY)],
    ["Expenses"],
    ["Wages", 500_000, 400_000],
    ["Other", 1_000, 1_900],
    ["Total Expenses", 501_000, 401_900],
]
VARIANCE = {"a": "Budget", "b": "Actual", "preset": "variance", "limit": 10}
LAB = """Date,Sample,Parent,Analyte,Result,Unit,Qualifier,Spike,LCL,UCL
2026-03-04,W1,,Zinc,80,ug/L,J,,,
2026-03-04,W1MS,W1,Zinc,120,ug/L,,50,90,110
2026-03-04,W1,,Phenol,10,mg/L,,,,
2026-03-04,W1MS,W1,Phenol,17.5,mg/L,,50,20,120
2026-03-09,W2,,Zinc,20,ug/L,,,,
2026-03-09,W2MS,W2,Zinc,71,ug/L,,50,90,110
2026-03-09,W2,,Phenol,10,mg/L,,,,
2026-03-09,W2MS,W2,Phenol,25,mg/L,,50,20,120
"""
BY_PARENT = {"id": "Sample", "parent": "Parent", "key": "Analyte", "value": "Result"}
SPIKES = {"added": "Spike", "preset": "recovery", "low": "LCL", "high": "UCL"}


def annotated(folder, table, **options):
    """Returns the paths of a table's result with its summary, and of its report."""
    result, report = folder / "q.xlsx", folder / "report.xlsx"
    pctdiff.annotate(make(result, table), in_place=True, summary=True, report=report, **options)
    return result, report


def matched(folder, **options):
    (folder / "lab.csv").write_text(LAB)
    result, report = folder / "pairs.xlsx", folder / "report.xlsx"
    pctdiff.match(folder / "lab.csv", **BY_PARENT, output=result, summary=True, report=report, **options)
    return result, report


def section(path, heading, sheet="Summary"):
    """Returns the rows of the table under a heading, without its header."""
    lines = rows(path, sheet)
    start = next(index for index, line in enumerate(lines) if str(line[0]).startswith(heading))
    table = []
    for line in lines[start + 2 :]:
        if line[1] is None:
            break
        table.append(line)
    return table


def listed_findings(report):
    header, *lines = rows(report, "Findings")
    return [dict(zip(header, line, strict=True)) for line in lines]


def bars(path):
    (chart,) = load(path, "Summary")._charts
    return [float(point.v) for point in chart.series[0].val.numRef.numCache.pt]


@pytest.mark.parametrize("totals", ["skip", "judge"])
def test_a_variance_ranks_by_amount_and_lists_its_totals(tmp_path, totals):
    result, report = annotated(tmp_path, STATEMENT, **VARIANCE, costs="Expenses", totals=totals)
    assert [(row[0], row[4], row[7]) for row in section(result, "Largest changes")] == [
        ("Sales", -600_000_000, "Adverse"),
        ("Wages", -100_000, "Favourable"),
        ("Other (Revenue)", 18_000, "Favourable"),
        ("Other (Expenses)", 900, "Adverse"),
    ]
    assert bars(result) == [-600_000_000, -100_000, 18_000, 900]
    verdicts = ["PASS", "FAIL"] if totals == "judge" else [None, None]
    assert [(row[0], row[4], row[6], row[7]) for row in section(result, "Totals: 2")] == [
        ("Total Revenue", -599_982_000, verdicts[0], "Adverse"),
        ("Total Expenses", -99_100, verdicts[1], "Favourable"),
    ]
    assert [row[2] for row in section(report, "Totals", "Overview")] == ["Total Revenue", "Total Expenses"]
    assert not findings(result) and not findings(report)


@pytest.mark.parametrize("totals", ["skip", "judge"])
def test_the_means_have_their_sign_and_leave_out_the_totals(tmp_path, totals):
    result, _ = annotated(tmp_path, STATEMENT, **VARIANCE, totals=totals)
    amounts, percentages = section(result, "Means")
    assert amounts[:5] == ["Change, Actual − Budget", 4, -150_020_275, -600_000_000, 18_000]
    assert percentages[1:5] == pytest.approx([3, (-5 - 20 + 90) / 3, -20, 90])


def test_changes_in_different_units_have_no_mean(tmp_path):
    table = [["Item", "Unit", "Budget", "Actual"], ["Flour", "kg", 10, 12], ["Milk", "L", 10, 7]]
    result, _ = annotated(tmp_path, table, **VARIANCE)
    assert [row[:3] for row in section(result, "Means")] == [["Pct change (% of Budget)", 2, -5]]


def test_a_report_on_a_statement_goes_by_its_sections(tmp_path):
    _, report = annotated(tmp_path, STATEMENT, **VARIANCE, costs="Expenses", fail_on="adverse")
    (finding,) = listed_findings(report)
    assert [finding[key] for key in ("Section", "Account", "Change", "Effect")] == [
        "Expenses",
        "Other",
        900,
        "Adverse",
    ]
    assert [row[:3] for row in rows(report, "Groups")[-2:]] == [["Expenses", 2, 1], ["Revenue", 2, 0]]


def test_the_reading_has_the_costs(tmp_path):
    (file,) = pctdiff.annotate(make(tmp_path / "q.xlsx", STATEMENT), **VARIANCE, costs="Expenses").files
    assert file.sheets[0].read.costs == (7, 8, 9)
    assert "costs in rows 7 to 9" in str(file.sheets[0].read)


@pytest.mark.parametrize("options", [{"preset": "variance"}, {"limit_on": "pctchange"}])
def test_changes_from_zero_are_charted_by_their_amounts(tmp_path, options):
    table = [STATEMENT[0], *([f"New {number}", 0, number] for number in range(1, 13)), ["Old", 100, 101]]
    result, _ = annotated(tmp_path, table, a="Budget", b="Actual", limit=10, **options)
    assert bars(result) == list(range(12, 2, -1))


def test_with_no_change_there_is_no_chart(tmp_path):
    result, _ = annotated(tmp_path, [STATEMENT[0], ["Rent", 5, 5], ["Fees", 7, 7]], **VARIANCE)
    assert not load(result, "Summary")._charts


@pytest.mark.parametrize("options", [VARIANCE, {"a": "Budget", "b": "Actual", "abs_limit": 1}])
def test_no_amount_has_noise(tmp_path, options):
    table = [
        STATEMENT[0],
        ["Sales", 7219113.35, 7267438.11],
        ["Fees", 0.1 + 0.2, 601012.13],
        ["Tax", 9000.1, 9000.2],
    ]
    result, report = annotated(tmp_path, table, **options)
    assert sorted(bars(result)) == [0.1, 48324.76, 601011.83]
    for sheet in (load(result, "Summary"), load(report, "Findings"), load(report, "Overview")):
        cells = [cell for row in sheet.iter_rows() for cell in row if cell.number_format == "General"]
        assert not [cell.value for cell in cells if re.search(r"\.\d{3}", str(cell.value))]


def test_the_highest_change_has_no_noise_and_typed_cents_are_shown(tmp_path):
    table = [STATEMENT[0], ["Sales", "$7,219,113.35", "$7,267,438.11"], ["Rent", 600, 500]]
    result, _ = annotated(tmp_path, table, **VARIANCE)
    assert section(result, "Means")[0][2:5] == [24112.38, -100, 48324.76]
    changes = [cell for cell in load(result, "Summary")["E"] if cell.value == 48324.76]
    assert {cell.number_format for cell in changes} == {"#,##0.00"}


def test_the_worst_recoveries_are_furthest_outside_their_bounds_and_then_from_100(tmp_path):
    result, _ = matched(tmp_path, **SPIKES)
    assert [row[:1] + row[2:] for row in section(result, "Worst rows")] == [
        ["W1MS, Zinc", "80 ug/L J", "120 ug/L", 80, "90 to 110", "FAIL", "Spike of 50"],
        ["W1MS, Phenol", "10 mg/L", "17.5 mg/L", 15, "20 to 120", "FAIL", "Spike of 50"],
        ["W2MS, Phenol", "10 mg/L", "25 mg/L", 30, "20 to 120", "PASS", "Spike of 50"],
        ["W2MS, Zinc", "20 ug/L", "71 ug/L", 102, "90 to 110", "PASS", "Spike of 50"],
    ]
    assert section(result, "Means")[0][:5] == ["Recovery (%)", 4, 56.75, 15, 102]


def test_a_finding_has_its_ids_its_unit_its_qualifiers_and_its_spike(tmp_path):
    zinc, _ = listed_findings(matched(tmp_path, **SPIKES)[1])
    assert list(zinc.items())[3:-1] == [
        ("Sample", "W1"),
        ("Sample (spiked)", "W1MS"),
        ("Analyte", "Zinc"),
        ("Result (parent)", 80),
        ("Qualifier, first", "J"),
        ("Result (spiked)", 120),
        ("Spike", 50),
        ("Unit", "ug/L"),
        ("Recovery (%)", 80),
        ("Low (%)", 90),
        ("High (%)", 110),
        ("Verdict", "FAIL"),
    ]


def test_a_spike_is_no_third_value(tmp_path):
    table = [["ID", "Native", "Spike", "Found", "RL"], ["S1", 80, 50, 108, 1]]
    options = {"a": "Native", "b": "Found", "added": "Spike", "nondetect": "half", "detection_limit": "RL"}
    source = make(tmp_path / "q.xlsx", table)
    (sheet,) = pctdiff.annotate(source, **options, dry_run=True).files[0].sheets
    assert (sheet.operands, sheet.read.added_column) == (("B", "D"), "C")
    assert [(value.column, value.detection_limit_column) for value in sheet.read.values] == [
        ("B", "E"),
        ("D", "E"),
    ]
    run = cli("annotate", source, "-a", "Native", "-b", "Found", "--added", "Spike")
    assert "B against D" in run.stderr and 'the amount added in C ("Spike")' in run.stderr


def test_a_detection_flag_shows_only_where_no_code_says_the_same(tmp_path):
    table = [
        ["ID", "First", "First qualifier", "First detected", "Second"],
        ["S1", 1, "U", "N", 9],
        ["S2", 1, None, "N", 9],
        ["S3", 1, "J", "Y", 9],
    ]
    _, report = annotated(tmp_path, table, a="First", b="Second", limit=10)
    qualifiers = {finding["ID"]: finding["Qualifier, first"] for finding in listed_findings(report)}
    assert qualifiers == {"S1": "U", "S2": "ND", "S3": "J"}


@pytest.mark.parametrize(
    ("header", "cells", "identifier"),
    [
        ("Date,Text,Invoice No,First,Second", "2026-01-0{0},{1},1004{0},1,2", "Invoice No"),
        ("Date,Text,First,Second,Sample ID", "2026-01-0{0},{1},1,2,S{0}", "Sample ID"),
        ("Text,Date,Bottle,First,Second", "{1},2026-01-0{0},B-{0},1,2", "Bottle"),
    ],
)
def test_a_row_is_named_by_its_identifier_wherever_that_stands(tmp_path, header, cells, identifier):
    source, report = tmp_path / "q.csv", tmp_path / "report.xlsx"
    lines = [cells.format(*row) for row in enumerate(["river", "well", "tap"], 1)]
    source.write_text("\n".join([header, *lines]))
    pctdiff.annotate(source, a="First", b="Second", limit=10, report=report)
    assert len({finding[identifier] for finding in listed_findings(report)}) == 3


def test_the_report_is_dated_and_defined_and_can_be_signed(tmp_path):
    started = date.today()
    _, report = annotated(tmp_path, STATEMENT, **VARIANCE)
    texts = [row[0] for row in rows(report, "Overview") if row[0]]
    day, release = re.search(r"Run on (\S+) with pctdiff (\S+)\.$", texts[1]).groups()
    assert started <= date.fromisoformat(day) <= date.today() and release == version("pctdiff")
    assert any("(b − a) / |a| × 100; where a is Budget, b is Actual" in text for text in texts)
    assert re.fullmatch(r"Reviewed by _+ +Signature _+ +Date _+", texts[-1])


CONTROLS = [["ID", "Budget", "Spike", "Actual"], ["S1", 80, 50, 108], ["S2", 900, 5, 905], ["S3", 1, 50, 50]]
REDRAWN = {
    "statement": (STATEMENT, VARIANCE | {"costs": "Expenses", "fail_on": "adverse", "totals": "judge"}),
    "unjudged": (STATEMENT, VARIANCE | {"limit": None, "costs": "Expenses"}),
    "by amount": (STATEMENT, VARIANCE | {"fail_over": 5000}),
    "spikes": (CONTROLS, {"a": "Budget", "b": "Actual", "added": "Spike", "low": 75, "high": 125}),
    "one bound": (CONTROLS, {"a": "Budget", "b": "Actual", "preset": "recovery", "low": 110}),
}


@pytest.mark.parametrize("keeps_names", [True, False])
@pytest.mark.parametrize("kind", REDRAWN)
def test_each_kind_of_summary_is_redrawn_in_place(tmp_path, kind, keeps_names):
    table, options = REDRAWN[kind]
    result, _ = annotated(tmp_path, table, **options)
    before = rows(result, "Summary")
    if not keeps_names:
        delete_hidden_names(result)
    (file,) = pctdiff.annotate(result, in_place=True, summary=True, **options).files
    assert "summary-changed" not in codes(file)
    assert (load(result).parent.sheetnames, rows(result, "Summary")) == (["Data", "Summary"], before)


@pytest.mark.engine
@pytest.mark.parametrize("kind", REDRAWN)
def test_each_kind_is_still_ours_once_libreoffice_has_saved_it(tmp_path, kind):
    table, options = REDRAWN[kind]
    (saved,) = recalculate([annotated(tmp_path, table, **options)[0]], tmp_path / "saved")
    pctdiff.refresh(saved)
    assert load(saved).parent.sheetnames == ["Data", "Summary"]


@pytest.mark.parametrize(("their_width", "expected"), [(30, 27), (41, 41)])
def test_a_released_summary_gets_the_narrower_columns_unless_the_user_set_one(
    tmp_path, their_width, expected
):
    path = shutil.copy(DATA / "format-2" / "summary.xlsx", tmp_path)
    summary = load(path, "Summary", stored=False)
    summary.column_dimensions["A"].width = their_width
    summary.parent.save(path)
    assert codes(pctdiff.refresh(path).files[0]) == []
    assert load(path, "Summary").column_dimensions["A"].width == expected


def wide_findings(folder):
    header = ["Sample ID", "Site", "Analyte", "First", "Second"]
    body = [
        [f"{'MW' * 15}-{row}", f"{'Weirmouth' * 4}{row // 2}", "Methylammonium" * 3, 1, 2] for row in range(4)
    ]
    many = [[*header, "Zone"], *([*row, "Whitewater" * 4] for row in body)]
    return annotated(folder, many, a="First", b="Second", limit=10, group=["Zone", "Analyte"])


def printed_texts(pdf):
    """Returns for each page its texts, each with its size in points."""
    xml = subprocess.check_output(["pdftohtml", "-xml", "-i", "-zoom", "3", "-stdout", pdf])
    root = etree.fromstring(xml)
    sizes = {font.get("id"): int(font.get("size")) / 3 for font in root.iter("fontspec")}
    return [
        [("".join(text.itertext()), sizes[text.get("font")]) for text in page.iter("text")] for page in root
    ]


@pytest.mark.engine
@pytest.mark.parametrize("kind", ["statement", "spikes", "wide"])
def test_nothing_prints_under_8_points_or_as_hashes(tmp_path, kind):
    require(shutil.which("pdftohtml"), "poppler (pdftohtml) is not installed")
    makers = {
        "statement": lambda: annotated(tmp_path, STATEMENT, **REDRAWN["statement"][1]),
        "spikes": lambda: matched(tmp_path, **SPIKES),
        "wide": lambda: wide_findings(tmp_path),
    }
    pages = [
        page for pdf in recalculate(makers[kind](), tmp_path / "pdf", to="pdf") for page in printed_texts(pdf)
    ]
    ours = [
        page
        for page in pages
        if any(re.match(r"(Summary|Overview|Findings|Groups), page", text) for text, _ in page)
    ]
    assert len(ours) >= 4
    assert min(size for page in ours for _, size in page) >= 8
    assert not [text for page in ours for text, _ in page if "###" in text]


def test_findings_too_wide_for_a_page_repeat_their_labels(tmp_path):
    pairs = {f"{'Long' * 9} {number}": number for number in range(2)}
    table = [["Sample ID", *pairs], *([f"{'MW' * 15}-{row}", 1, 2] for row in range(2))]
    many = [[*row, *(f"{'Whitewater' * 2}{place}" for place in range(3))] for row in table]
    first, second = pairs
    _, report = annotated(tmp_path, many, a=first, b=second, limit=10, group=many[0][-3:])
    sheet = load(report, "Findings")
    assert (sheet.page_setup.scale, sheet.print_title_rows) == (75, "$1:$1")
    assert sheet.print_title_cols >= "$A:$D"
