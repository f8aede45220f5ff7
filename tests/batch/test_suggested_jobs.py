"""`inspect` suggests what a person would pick, and each command runs as it is printed."""

import csv
import io
import random
import shlex
import shutil
from pathlib import Path

import pytest

import pctdiff
from support import ROOT, cli
from support.books import make

FAULTS = ROOT / "tests" / "data" / "faults" / "reading"
DUPLICATES = "--preset duplicates"
VARIANCE = "--preset variance"
SUMMED = f"--repeats sum {VARIANCE}"
SURE, UNSURE = True, False


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def table(text):
    """Returns the rows of CSV text, with numbers as numbers."""

    def cell(field):
        try:
            return float(field)
        except ValueError:
            return field or None

    lines = [line.strip() for line in text.strip().splitlines()]
    return [[cell(field) for field in row] for row in csv.reader(io.StringIO("\n".join(lines)))]


def job(view):
    """Returns the words of a view's command without its files, having run each of its commands."""
    for command in (view.command, *view.other_commands):
        run = cli(*shlex.split(command)[1:], "--overwrite")
        assert run.returncode in (0, 1), run.stderr
    words = shlex.split(view.command)[1:]
    return [word for word in words if word != "-o" and not word.endswith((".csv", ".xlsx"))]


@pytest.mark.parametrize(
    ("name", "sheet", "expected"),
    [
        ("log.xlsx", 0, f"annotate --sheet Duplicates -a Result -b 'Dup result' {DUPLICATES}"),
        ("log.xlsx", 2, "annotate --sheet Cal -a True -b Found --preset accuracy --limit Tolerance"),
        (
            "equis.csv",
            0,
            "match --id sys_sample_code --parent parent_sample_code --key chemical_name "
            f"--value result_value --missing skip {DUPLICATES}",
        ),
        ("lab3.xlsx", 0, f"annotate -a Result -b 'Dup result' {DUPLICATES} --limit 'Max RPD'"),
        ("hidden.xlsx", 1, "annotate --sheet Data -a First -b Second"),
        ("q_nolead.xlsx", 0, "annotate --among Acme:Crane --preset quotes"),
        (
            "q_lead.xlsx",
            0,
            "annotate --among 'Acme price' --among 'Bolton price' --among 'Crane price' --preset quotes",
        ),
        ("trip.csv", 0, f"annotate --among 'Rep 1:Rep 3' {DUPLICATES}"),
        ("budget.xlsx", 0, f"annotate -a Budget -b Actual {VARIANCE}"),
    ],
)
def test_a_sample_gets_its_job_and_no_other(name, sheet, expected):
    shutil.copy(FAULTS / name, name)
    view = pctdiff.inspect(name).sheets[sheet]
    other_jobs = [command for command in view.other_commands if "--detection-limit" not in command]
    assert (job(view), other_jobs, view.doubt) == (shlex.split(expected), [], None)


SHEETS = {
    "a limit and an identifier with no telling header": (
        """Nr x,Stoff,Grenze,Erst,Zweit
        48213,Blei,1,1.9,2.1
        48377,Zink,5,37,33
        48402,Blei,1,1,1
        48519,Zink,5,5.2,6
        48530,Blei,1,14,15.5
        48544,Zink,5,80,71""",
        "annotate -a Erst -b Zweit",
        SURE,
    ),
    "a limit that most results equal": (
        """Analyte,Floor,Lab X,Lab Y
        Lead,1,1,1
        Zinc,5,5,5
        Lead,1,1,1.1
        Zinc,5,48,52
        Lead,1,7,6
        Zinc,5,5,5""",
        f"annotate -a 'Lab X' -b 'Lab Y' {DUPLICATES}",
        SURE,
    ),
    "a unit that looks like a limit": (
        """Patient no,Glucose (mg/dL),Repeat (mg/dL),Flag
        101,99,101,0
        102,104,103,1
        103,101,99,0""",
        f"annotate -a 'Glucose (mg/dL)' -b 'Repeat (mg/dL)' {DUPLICATES}",
        SURE,
    ),
    "the user's own RPD beside its limit": (
        """Analyte,LOQ,Duplicate,Original,RPD,RPD limit (%)
        Lead,0.5,22,20,9.5,20
        Zinc,2,19,24,23.3,25""",
        f"annotate -a Original -b Duplicate {DUPLICATES} --limit 'RPD limit (%)'",
        SURE,
    ),
    "a limit in the data's unit": (
        """Analyte,Limit,Result,Dup
        Lead,0.5,22,20
        Zinc,2,19,24""",
        f"annotate -a Result -b Dup {DUPLICATES}",
        SURE,
    ),
    "assays with their duplicates": (
        """HoleID,From,To,Au_ppm,Cu_pct,Au_dup_ppm,Cu_dup_pct
        H1,10.5,11.5,1.2,0.9,1.3,1.0
        H1,11.5,12.5,0.8,1.1,0.7,1.1
        H2,40.0,41.0,2.2,1.9,2.0,1.8""",
        f"annotate -a Au_ppm -a Cu_pct -b Au_dup_ppm -b Cu_dup_pct {DUPLICATES}",
        SURE,
    ),
    "a parent column with no telling header": (
        """Probe,Bezug,Labor,Stoff,Grenze,Gehalt
        P1,,L-01,Blei,1,4.1
        P1,,L-01,Zink,5,61
        P2,,L-02,Blei,1,9.3
        P2,,L-02,Zink,5,22
        X9,P1,L-03,Blei,1,4.4
        X9,P1,L-03,Zink,5,58""",
        f"match --id Probe --parent Bezug --key Stoff --value Gehalt --missing skip {DUPLICATES}",
        SURE,
    ),
    "numbers for samples, and two fractions": (
        """Sample,Duplicate of,Parameter,Fraction,Dilution,MDL,Conc
        1001,,Iron,Total,1,2,400
        1001,,Iron,Dissolved,1,2,40
        1002,1001,Iron,Total,5,10,420
        1002,1001,Iron,Dissolved,1,2,44""",
        f"match --id Sample --parent 'Duplicate of' --key Parameter --key Fraction --value Conc {DUPLICATES}",
        SURE,
    ),
    "spikes that have parents too": (
        """Sample ID,Parent ID,Type,Analyte,Result
        W1,,N,Lead,5
        W1-A,W1,FD,Lead,5.5
        W1-B,W1,MS,Lead,54
        W1-C,W1,MSD,Lead,56""",
        "match --id 'Sample ID' --parent 'Parent ID' --key Analyte --value Result --where Type=FD "
        f"--missing skip {DUPLICATES}",
        SURE,
    ),
    "two suffixes, and analytes across": (
        """Well,Copper,Nickel,Zinc
        MW-1,12,11,14
        MW-1 DUP,13,10,15
        MW-10,40,44,38
        MW-10-FD,42,45,36""",
        "match --id Well --suffix ' DUP' --suffix -FD --value Copper --value Nickel --value Zinc "
        + DUPLICATES,
        SURE,
    ),
    "a type that pairs rows": (
        """Lab no,Station,Date,QC,Analyte,Value,RL
        L1,R1,2024-03-01,Normal,Lead,4,1
        L2,R1,2024-03-01,Field Duplicate,Lead,4.2,1
        L3,R1,2024-04-01,Normal,Lead,9,1
        L4,R2,2024-03-01,Normal,Lead,7,1
        L5,R2,2024-03-01,Field Blank,Lead,<1,1""",
        "match --by 'QC=Normal,Field Duplicate' --key Station --key Date --key Analyte --value Value "
        f"--missing skip {DUPLICATES}",
        SURE,
    ),
    "quotes down a column": (
        """Part,Supplier,Lead time,Price
        Bolt,Acme,5,1.1
        Bolt,Birch,7,1.2
        Bolt,Crane,5,0.9
        Belt,Acme,14,48
        Belt,Birch,3,52
        Belt,Crane,9,47""",
        "match --by Supplier=Acme,Birch,Crane --key Part --value Price --preset quotes",
        SURE,
    ),
    "quotes with a dear one, and days under no telling header": (
        """Article,Count,Nord,N d,Ost,O d,Sued,S d,West,W d
        Desk,4,410,10,395,14,700,7,420,12
        Chair,16,120,5,135,5,210,21,118,6
        Lamp,9,35,3,32,5,60,2,36,4
        Shelf,2,250,8,260,9,430,7,244,10""",
        "annotate --among Nord --among Ost --among Sued --among West --preset quotes",
        SURE,
    ),
    "suppliers whose names sound like periods": (
        """Product,Old Mill,Birch,Acme
        Flour,41,39.5,45
        Sugar,12,13.5,11.8
        Yeast,3.5,3.2,4.1""",
        "annotate --among 'Old Mill:Acme' --preset quotes",
        SURE,
    ),
    "unit prices and line totals": (
        """Item,Qty,A unit price,A total price,B unit price,B total price,C unit price,C total price
        Desk,1,410,410,395,395,450,450
        Chair,2,120,240,135,270,118,236
        Lamp,1,35,35,32,32,41,41""",
        "annotate --among 'A unit price' --among 'B unit price' --among 'C unit price' --preset quotes",
        SURE,
    ),
    "two quotes and their lead times": (
        """Item,Acme price,Acme lead time,Bolt price,Bolt lead time
        Desk,410,10,295,10
        Chair,120,5,155,5""",
        "annotate -a 'Acme price' -b 'Bolt price' --preset quotes",
        SURE,
    ),
    "replicates with their mean": (
        """Specimen,Ann,Bo,Di,Reported
        S1,10.0,10.3,10.3,10.2
        S2,5.0,5.2,5.1,5.1
        S3,71,70,75,72""",
        f"annotate --among Ann:Di {DUPLICATES}",
        UNSURE,
    ),
    "a result, its duplicate and a third": (
        """Sample,Result,Duplicate,Triplicate,Max RSD
        S1,10,10.3,10.2,5
        S2,50,52,51,5""",
        f"annotate --among Result:Triplicate {DUPLICATES} --limit 'Max RSD'",
        SURE,
    ),
    "a budget among its neighbours": (
        """Account,Name,Actual,Forecast,Budget,Variance,Prior year
        4000,Sales,4100,4090,3900,200,4050
        5000,Wages,5200,5210,4800,400,5150
        6000,Rent,6000,6000,6100,-100,5990""",
        f"annotate -a Budget -b Actual {VARIANCE}",
        SURE,
    ),
    "a budget for each month": (
        """Line,Budget Jan,Budget Feb,Budget Mar,Actual Jan,Actual Feb,Actual Mar
        Rent,10,10,10,10,11,11
        Fees,50,55,60,48,57,66""",
        f"annotate -a 'Budget *' -b 'Actual *' {VARIANCE}",
        SURE,
    ),
    "a budget for each quarter, with the user's variances": (
        """Line,Q1 Budget,Q1 Actual,Q1 Var,Q2 Budget,Q2 Actual,Q2 Var
        Rent,100,110,10,100,120,20
        Fees,50,40,-10,50,55,5""",
        f"annotate -a '* Budget' -b '* Actual' {VARIANCE}",
        SURE,
    ),
    "replicates down a column": (
        """Sample,Rep,Result
        S1,1,10
        S1,2,10.4
        S1,3,10.1
        S2,1,20
        S2,2,21
        S2,3,20.5""",
        f"match --by Rep=1,2,3 --key Sample --value Result {DUPLICATES}",
        SURE,
    ),
    "a second lab's check": (
        """Sample,Primary lab,Umpire lab,Detection limit
        a,1.2,1.1,0.01
        b,0.3,0.5,0.01""",
        f"annotate -a 'Primary lab' -b 'Umpire lab' {DUPLICATES}",
        SURE,
    ),
    "postings a week apart": (
        """Date,Account,Description,Amount
        2024-01-05,6100,Flight,600
        2024-01-12,6200,Rent,2000
        2024-01-19,6100,Hotel,400
        2024-01-26,6200,Rates,300""",
        f"match --key Account --value Amount {SUMMED}",
        UNSURE,
    ),
    "each account's monthly figures": (
        """Account,Month,Amount
        Rent,2024-01,100
        Rent,2024-02,110
        Power,2024-01,10
        Power,2024-02,12""",
        f"annotate -b Amount --date Month --group Account --lag 1 {VARIANCE}",
        SURE,
    ),
    "weeks": (
        """Shop,Week 1,Week 2,Week 3
        North,10,11,12
        South,50,55,60""",
        f"annotate --across 'Week 1:Week 3' {VARIANCE}",
        SURE,
    ),
    "a ledger of three months": (
        """Entry,Period,Account,Memo,Amount
        1,2024-01,6100,Flight,600
        2,2024-02,6100,Hotel,400
        3,2024-02,6100,Taxi,40
        4,2024-02,6200,Rent,2000
        5,2024-03,6100,Train,90
        6,2024-03,6200,Rent,2000""",
        "match --by Period=2024-02,2024-03 --key Account --value Amount --where Period=2024-02,2024-03 "
        + SUMMED,
        SURE,
    ),
    "a ledger with its budget in it": (
        """Account,Scenario,Memo,Amount
        Travel,Actual,Flight,600
        Travel,Actual,Hotel,400
        Travel,Budget,,900
        Rent,Actual,March,2000
        Rent,Budget,,2000""",
        f"match --by Scenario=Budget,Actual --key Account --value Amount {SUMMED}",
        SURE,
    ),
    "a ledger alone": (
        """Date,Voucher,Category,Debit,Credit,Balance
        2024-03-01,7001,Travel,600,,600
        2024-03-04,7002,Travel,400,,1000
        2024-03-19,7003,Rent,2000,,3000
        2024-03-20,7004,Travel,,100,2900""",
        f"match --key Category --value Debit --value Credit --missing zero {SUMMED}",
        UNSURE,
    ),
    "columns that have nothing to do with each other": (
        """Country,Life expectancy,Income
        Aland,81.5,41000.5
        Borland,64.2,2300.2
        Corland,73.9,9100.9""",
        "annotate -a 'Life expectancy' -b Income",
        UNSURE,
    ),
}


@pytest.mark.parametrize("kind", SHEETS)
@pytest.mark.parametrize("name", ["q.xlsx", "my q.csv"])
def test_a_kind_of_sheet_gets_its_job(kind, name):
    text, expected, is_sure = SHEETS[kind]
    if name.endswith(".csv"):
        Path(name).write_text("\n".join(line.strip() for line in text.splitlines()), encoding="utf-8")
    else:
        make(name, table(text))
    (view,) = pctdiff.inspect(name).sheets
    assert (job(view), view.doubt is None) == (shlex.split(expected), is_sure)


@pytest.mark.parametrize(
    "text",
    [
        "Analyte,Result,Q,RL,MDL\nLead,4,U,1,0.5\nZinc,60,U,5,2",
        "Analyte,Result,,x\nLead,4,U,1\nZinc,60,,5\nLead,9,U,1\nZinc,31,,5",
        "Part no,Price,Lead time (days)\n1001,12,10\n1002,15,14",
        "x,Name,Weight\n1,Ann,3.5\n2,Bo,2.5\n3,Cy,4.5\n4,Di,3.5\n5,Ed,5.5",
        "Name,x,Weight\nAnn,70412,3.5\nBo,70988,2.5\nCy,70145,4.5",
    ],
)
def test_one_value_among_other_numbers_gets_no_command(text):
    (view,) = pctdiff.inspect(make("q.xlsx", table(text))).sheets
    assert view.command is None


def test_rows_that_pair_only_by_an_empty_key_get_no_command():
    rows = table("Site,Type,Result\n,N,4.5\n,FD,4.6\nR1,N,7.5\nR2,N,8.5")
    assert pctdiff.inspect(make("q.xlsx", rows)).sheets[0].command is None


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("Rep 1,Rep 2,Rep 3,Rep 4", f"--among 'Rep 1' --among 'Rep 3' --among 'Rep 4' {DUPLICATES}"),
        ("Jan,Feb,Mar,Apr", f"-a Jan -a Mar -b Mar -b Apr {VARIANCE}"),
        ("Tin,Tin dup,Zinc,Zinc dup", f"-a Zinc -b 'Zinc dup' {DUPLICATES}"),
    ],
)
def test_no_range_or_pattern_takes_in_a_hidden_column(header, expected):
    def hide(book, sheet):
        sheet.set_column("C:C", None, None, {"hidden": True})

    rows = table(f"ID,{header}\nx,10,11,12,13\ny,50,52,51,55")
    (view,) = pctdiff.inspect(make("q.xlsx", rows, then=hide)).sheets
    assert job(view) == ["annotate", *shlex.split(expected)]
    assert [numeric.column for numeric in view.numeric_columns] == ["B", "D", "E"]


def test_a_hidden_sheet_is_in_doubt():
    assert pctdiff.inspect(FAULTS / "hidden.xlsx").sheets[0].doubt == "The sheet is hidden."


@pytest.mark.parametrize(
    ("titles", "first", "second", "expected"),
    [
        (
            ("Plan", "GL"),
            "Code,Name,Budget\n6100,Travel,900\n6200,Rent,2000",
            "Account,Memo,Amount\n6100,Flight,600\n6100,Hotel,400\n6200,March,2000",
            f"--sheet Plan --sheet GL --key Code=Account --value Budget=Amount {SUMMED}",
        ),
        (
            ("Feb", "Jan"),
            "Line,Part,Price\n1,Nut,21\n2,Bolt,10\n3,Pin,5",
            "Line,Part,Price\n1,Bolt,10\n2,Nut,20\n3,Pin,6",
            f"--sheet Jan --sheet Feb --key Part --value Price {VARIANCE}",
        ),
    ],
)
def test_two_sheets_are_matched(titles, first, second, expected):
    def add_second(book, _):
        sheet = book.add_worksheet(titles[1])
        for number, row in enumerate(table(second)):
            sheet.write_row(number, 0, row)

    view = pctdiff.inspect(make("q.xlsx", table(first), then=add_second, title=titles[0])).sheets[1]
    assert (job(view), view.doubt) == (["match", *shlex.split(expected)], None)


def test_duplicates_far_down_an_export_are_found():
    rows = [["Sample", "Parent", "Analyte", "Result", "RL"]]
    for number in range(200):
        rows += [[f"S{number}", None, "Lead", 2.5 + number, 1], [f"S{number}", None, "Zinc", 9.5 + number, 5]]
    rows += [["QC1", "S7", "Lead", 9, 1], ["QC1", "S7", "Zinc", 17, 5]]
    (view,) = pctdiff.inspect(make("q.xlsx", rows)).sheets
    assert job(view)[:9] == shlex.split("match --id Sample --parent Parent --key Analyte --value Result")


@pytest.mark.parametrize("seed", range(20))
def test_the_results_are_found_under_any_headers_in_any_order(seed):
    chance = random.Random(seed)
    limits = {"Lead": 1, "Zinc": 5, "Iron": 20}
    kinds = ["number", "analyte", "limit", "method limit", "first", "second", "qualifier"]
    chance.shuffle(kinds)
    rows = [["Alpha", "Bravo", "Charlie", "Echo", "Foxtrot", "Golf", "Hotel"]]
    for index, analyte in enumerate([*limits] * 4):
        result = limits[analyte] * chance.choice([1, 1.5, 4, 12, 40]) * chance.uniform(1.2, 1.5)
        cells = {
            "number": 240100 + 7 * index,
            "analyte": analyte,
            "limit": limits[analyte],
            "method limit": limits[analyte] / 4,
            "first": round(result, 2),
            "second": round(result * chance.uniform(0.9, 1.1), 2),
            "qualifier": "U" if index % 5 == 0 else None,
        }
        rows.append([cells[kind] for kind in kinds])
    (view,) = pctdiff.inspect(make("q.xlsx", rows)).sheets
    a, b = (header for header, kind in zip(rows[0], kinds, strict=True) if kind in ("first", "second"))
    assert shlex.split(view.command)[3:7] == ["-a", a, "-b", b]


def test_doubt_is_printed_with_the_guess():
    text, _, _ = SHEETS["columns that have nothing to do with each other"]
    assert cli("inspect", make("q.xlsx", table(text))).stdout.splitlines()[3:6] == [
        "Not sure what to compare. A guess:",
        "  pctdiff annotate q.xlsx -a 'Life expectancy' -b Income",
        "Neither the headers nor the numbers show that two columns belong together.",
    ]
