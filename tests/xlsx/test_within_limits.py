"""Inputs that would take the output past one of Excel's limits. The plugin checks each workbook as well."""

import re
import shlex
import subprocess
import zipfile

import openpyxl
import pytest

import pctdiff
from pctdiff.xlsx import formats, size_caps
from support import ROOT, cli, findings
from support.books import CLEAN, annotate, column, edit, load, make, pairs, rewrite, tree
from support.excel_limits import breaches
from support.libreoffice import soffice

FAULTS = ROOT / "tests" / "data" / "faults" / "files"
STYLES = "xl/styles.xml"
DOLLARS = formats.BUILT_IN[44]


def stored_format(path, reference, sheet="xl/worksheets/sheet1.xml"):
    """Returns the id of a cell's number format, and the code that the file gives it."""
    style = int(tree(path, sheet).find(f".//{{*}}c[@r='{reference}']").get("s", 0))
    styles = tree(path, STYLES)
    number = styles.findall("{*}cellXfs/{*}xf")[style].get("numFmtId")
    element = styles.find(f"{{*}}numFmts/{{*}}numFmt[@numFmtId='{number}']")
    return int(number), None if element is None else element.get("formatCode")


def count(path, listing):
    return len(tree(path, STYLES).find(f"{{*}}{listing}"))


TWO_PAIRS = "lt.xlsx -a B -b C -a D -b E --preset variance"
LONG_COMMANDS = {
    "a marker's literal": "d13.xlsx --among 'Day 1:Day 13' --unit Unit --qualifier Flag --limit 20",
    "a table column's name": f"{TWO_PAIRS} --limit F --abs-limit G --below 5*H",
    "a longer one": f"{TWO_PAIRS} --limit 1.25*F --abs-limit 2.125*G --below 5.125*H",
}


@pytest.mark.parametrize("name", LONG_COMMANDS)
def test_long_settings_and_headers(tmp_path, name):
    source, *options = shlex.split(LONG_COMMANDS[name])
    run = cli("annotate", FAULTS / source, *options, "-o", tmp_path / "out.xlsx")
    assert run.returncode in (0, 1), run.stderr
    assert breaches((tmp_path / "out.xlsx").read_bytes()) == []


def test_dollars_stay_dollars_in_a_matched_workbook(tmp_path):
    output = tmp_path / "out.xlsx"
    pctdiff.match(FAULTS / "usda.xlsx", FAULTS / "usdb.xlsx", key="SKU", value="Price", output=output)
    assert {stored_format(output, cell) for cell in ("B2", "C2", "D2")} == {(164, DOLLARS)}


BRITISH = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Setup/L10N">
<prop oor:name="ooSetupSystemLocale" oor:op="fuse"><value>en-GB</value></prop></item>
</oor:items>"""


@pytest.mark.engine
def test_a_british_libreoffice_shows_those_dollars(tmp_path):
    matched = tmp_path / "matched.xlsx"
    pctdiff.match(FAULTS / "usda.xlsx", FAULTS / "usdb.xlsx", key="SKU", value="Price", output=matched)
    settings = tmp_path / "profile" / "user" / "registrymodifications.xcu"
    settings.parent.mkdir(parents=True)
    settings.write_text(BRITISH)
    command = [soffice(), f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--headless"]
    command += ["--convert-to", "csv:Text - txt - csv (StarCalc):44,34,76", "--outdir", tmp_path]
    subprocess.run([*command, matched, priced(tmp_path / "built-in.xlsx", 44, 44)], check=True, timeout=300)
    assert "£" in (tmp_path / "built-in.csv").read_text(encoding="utf-8")
    shown = (tmp_path / "matched.csv").read_text(encoding="utf-8")
    assert ("$" in shown, "£" in shown) == (True, False)


def priced(path, first, second):
    return pairs(path, [[(90, first), (110, second)], [(48, first), (52, second)]])


@pytest.mark.parametrize("number", sorted(formats.LOCALE_BOUND_IDS))
def test_a_format_that_follows_the_locale_is_spelt_out_in_other_workbooks(tmp_path, number):
    source = priced(tmp_path / "q.xlsx", number, number)
    assert stored_format(source, "B2") == (number, None)
    pctdiff.match(source, source, key="ID", value="First=Second", output=tmp_path / "matched.xlsx")
    assert stored_format(tmp_path / "matched.xlsx", "B2") == (164, formats.BUILT_IN[number])
    annotate(source, limit=5, report=tmp_path / "report.xlsx")
    assert breaches((tmp_path / "report.xlsx").read_bytes()) == []


@pytest.mark.parametrize(("given", "expected"), [(44, (44, None)), (DOLLARS, (164, DOLLARS))])
def test_a_result_follows_the_locale_only_if_its_input_does(tmp_path, given, expected):
    output, _ = annotate(priced(tmp_path / "q.xlsx", given, "General"), summary=True)
    assert stored_format(output, "D2") == expected


def test_matching_more_number_formats_than_fit(tmp_path):
    rows = [[(n, f'0.00" x{n}"'), (0.5, f'0.0%" y{n}"'), (45000, f'yyyy-mm-dd" z{n}"')] for n in range(150)]
    source = make(tmp_path / "q.xlsx", [[*CLEAN[0], "Day"], *([f"S{n}", *row] for n, row in enumerate(rows))])
    output = tmp_path / "out.xlsx"
    pctdiff.match(source, source, key=["ID", "Day"], value=["First", "Second"], output=output)
    assert count(output, "numFmts") == size_caps.NUMBER_FORMATS
    codes = {cell.number_format for cell in load(output)[151]}
    assert {"mm-dd-yy", "0.00%"} <= codes
    assert load(output)["B151"].is_date


def test_a_side_that_only_a_format_shows_is_read_though_the_format_finds_no_room(tmp_path):
    def ledger(name, side):
        rows = [[f"S{n}", (100, "0." + "0" * (n % 15 + 1) + "_)" * (n // 15 + 1))] for n in range(210)]
        return make(tmp_path / name, [["ID", "Amount"], *rows, ["Last", (100, f'0.00" {side}"')]])

    output = tmp_path / "out.xlsx"
    pctdiff.match(ledger("a.xlsx", "Dr"), ledger("b.xlsx", "Cr"), key="ID", value="Amount", output=output)
    assert count(output, "numFmts") == size_caps.NUMBER_FORMATS
    assert column(output, "D")[-2:] == [0, "#VALUE!"]  # a debit is not compared with a credit


@pytest.mark.parametrize("is_live", [False, True])
def test_a_workbook_that_is_full_of_number_formats_gets_no_more(tmp_path, is_live):
    def fill(book, sheet):
        for n in range(size_caps.NUMBER_FORMATS):
            sheet.write(20 + n, 20, None, book.add_format({"num_format": f'0" x{n}"'}))

    source = make(tmp_path / "q.xlsx", [CLEAN[0], ["S1", "1,800 rpm", "2,200 rpm"]], then=fill)
    output = annotated(source, is_live, write="values")
    assert (count(output, "numFmts"), column(output, "D")[0]) == (size_caps.NUMBER_FORMATS, 400)


def annotated(source, is_live, **options):
    if not is_live:
        return annotate(source, **options)[0]
    book = openpyxl.load_workbook(source)
    annotate(book.active, **options)
    book.save(output := source.with_name("live.xlsx"))
    return output


@pytest.mark.slow
def test_each_of_3000_rows_keeps_its_look(tmp_path):
    output, report = annotate(FAULTS / "styles3000.xlsx", limit=20, output=tmp_path / "out.xlsx")
    assert report.rows.computed == 3000
    styles = tree(output, STYLES)
    fonts = [xf.get("fontId") for xf in styles.find("{*}cellXfs")]
    last_row = tree(output).find("{*}sheetData")[-1]
    assert [fonts[int(cell.get("s"))] for cell in last_row] == ["3000"] * len(last_row)


def with_styles(path, total, rows=5):
    """Returns a workbook of `total` cell formats, in which each row has a bold one of its own."""
    make(path, [CLEAN[0], *([f"S{n}", (90, f"0.{'0' * n}"), (110, f"0.{'0' * n}")] for n in range(rows))])
    spare = b"".join(
        b'<xf numFmtId="10" fontId="0" fillId="0" borderId="0" xfId="0">'
        b'<alignment indent="%d" textRotation="%d" wrapText="%d"/></xf>'
        % (n % 250, n // 250 % 180, n // 45_000)
        for n in range(total - count(path, "cellXfs"))
    )

    def change(xml):
        xml = re.sub(rb'<fonts count="1">(.*)</fonts>', rb'<fonts count="2">\1<font><b/></font></fonts>', xml)
        xml = re.sub(rb'(numFmtId="[1-9][0-9]*") fontId="0"', rb'\1 fontId="1"', xml)
        return re.sub(rb'<cellXfs count="\d+"', b"<cellXfs", xml).replace(
            b"</cellXfs>", spare + b"</cellXfs>"
        )

    return rewrite(path, {STYLES: change})


@pytest.mark.parametrize("is_live", [False, True])
@pytest.mark.parametrize(("room", "is_bold"), [(2900, True), (100, False)])
def test_near_the_cap_results_are_plain_and_keep_their_format(tmp_path, monkeypatch, is_live, room, is_bold):
    monkeypatch.setattr(size_caps, "CELL_FORMATS", 3000)
    output = annotated(with_styles(tmp_path / "q.xlsx", 3000 - room), is_live, fraction=True)
    cells = load(output)[5][3:5]
    assert [(cell.number_format, cell.font.b) for cell in cells] == [("0.000", is_bold), ("0.00%", is_bold)]


@pytest.mark.parametrize("is_live", [False, True])
def test_at_the_cap_a_result_takes_a_style_that_has_its_format(tmp_path, monkeypatch, is_live):
    monkeypatch.setattr(size_caps, "CELL_FORMATS", 100)
    source = with_styles(tmp_path / "q.xlsx", 100)
    if is_live:
        edit(source, lambda sheet: None)  # openpyxl adds a few styles of its own when it first saves
    output = annotated(source, is_live, fraction=True)
    assert count(output, "cellXfs") <= count(source, "cellXfs")
    assert [cell.number_format for cell in load(output)[5][3:5]] == ["0.000", "0.00%"]


@pytest.mark.slow
def test_a_summary_at_the_real_cap(tmp_path):
    source = with_styles(tmp_path / "q.xlsx", 65_420)
    output, report = annotate(source, limit=20, summary=True)
    assert report.rows.computed == 5
    assert 65_420 < count(output, "cellXfs") <= 65_430
    assert "xl/charts/chart1.xml" in zipfile.ZipFile(output).namelist()


def test_a_number_format_too_long_to_carry(tmp_path):
    source = priced(tmp_path / "q.xlsx", '0.00"' + "x" * 260 + '"', "0.00")
    pctdiff.match(source, source, key="ID", value="First", output=tmp_path / "out.xlsx")
    assert load(tmp_path / "out.xlsx")["C2"].number_format == "#,##0.00"
    assert not findings(tmp_path / "out.xlsx")


def test_a_text_that_is_too_long_as_excel_counts_is_refused(tmp_path):
    (tmp_path / "q.csv").write_text(f"ID,First,Second\n{'😀' * 16_384},1,2\n", encoding="utf-8")
    run = cli("annotate", tmp_path / "q.csv", "-a", "First", "-b", "Second")
    assert (run.returncode, "32,767 characters" in run.stderr, "q.csv" in run.stderr) == (2, True, True)
    assert [path.name for path in tmp_path.iterdir()] == ["q.csv"]
