"""Named runs of the command line, each with the files that it starts from."""

import shutil
from functools import partial
from typing import NamedTuple

from released import inputs

from support import ROOT
from support.books import CLEAN, edit, make
from support.layouts import BODY, HEADER, LAYOUTS

PAIR = "annotate q.xlsx -a First -b Second"
MEASURES = "absdiff,pctdiff,pctchange,pcterror,average,change,larger"
BASES = ",".join(f"reldiff:{base}" for base in ("mean", "meanabs", "max", "min", "first", "second"))
SEVERAL_MEASURES = "count,average,lowest,highest,lowest_of,spread,rsd"
WRITE_MODES = ("formulas", "functions", "values")


class Scenario(NamedTuple):
    files: dict  # for each name, a function that writes the file at a path
    steps: tuple  # command lines, and functions that edit the files of a folder


def book(rows=CLEAN, **how):
    return partial(make, rows=rows, **how)


def text(content):
    return lambda path: path.write_bytes(content.encode())


def examples(*names):
    return {name: partial(shutil.copyfile, ROOT / "examples" / name) for name in names}


def on(rows, *steps, **how):
    """Returns a scenario that starts from one workbook, q.xlsx."""
    return Scenario({"q.xlsx": book(rows, **how)}, steps)


def given(files, *steps):
    return Scenario(files, steps)


def with_sheet(title, rows):
    def add(workbook, _):
        sheet = workbook.add_worksheet(title)
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)

    return add


def with_table(area, **options):
    return lambda _, sheet: sheet.add_table(area, options)


def _pair():
    for write in WRITE_MODES:
        mode = f"{PAIR} --write {write}"
        yield write, on(inputs.MIXED, mode)
        yield f"{write}-all-measures", on(inputs.MIXED, f"{mode} --limit 25 --add {MEASURES},{BASES}")
        yield f"{write}-fraction", on(inputs.MIXED, f"{mode} --limit 25 --fraction --if-undefined none")
    for preset in ("duplicates", "variance", "accuracy", "quotes"):
        yield f"preset-{preset}", on(inputs.MIXED, f"{PAIR} --limit 25 --preset {preset}")
    for way in ("rise", "fall"):
        yield f"fail-on-{way}", on(inputs.MIXED, f"{PAIR} --add pctchange --limit 20 --fail-on {way}")
    for how in ("skip", "zero"):
        yield f"missing-{how}", on(inputs.MIXED, f"{PAIR} --add pctdiff --limit 25 --missing {how}")
    for how in ("limit", "half"):
        yield f"nondetect-{how}", on(inputs.MIXED, f"{PAIR} --add pctdiff --limit 25 --nondetect {how}")
    yield "only-a-note", on(inputs.MIXED, f"{PAIR} --add pctdiff,note")
    yield "dry-run", on(inputs.MIXED, f"{PAIR} --limit 25 --dry-run")
    yield "kinds-of-cell", on(inputs.KINDS, f"{PAIR} --add pctdiff")
    yield "kinds-of-cell-judged", on(inputs.KINDS, f"{PAIR} --add pctdiff --limit 20")
    yield "where", on(inputs.ANALYTES, f"{PAIR} --limit 25 --where Matrix=Water --where Analyte!=Iron")
    yield "range", on(inputs.MIXED, f"{PAIR} --range A1:C3")


def _limits():
    def limited(options, **how):
        return on(inputs.LIMITED, f"{PAIR} --add pctdiff {options}", **how)

    def with_settings(workbook, sheet):
        with_sheet("Settings", [["Tolerance", 15], ["Floor", 0.05]])(workbook, sheet)
        workbook.define_name("Tolerance", "=Settings!$B$1")

    yield "numbers", limited("--limit 15 --abs-limit 0.05 --below 0.1")
    yield "amount-alone", limited("--abs-limit 1")
    yield "amount-or-percent", limited("--limit 15 --abs-limit 1")
    yield "level-without-amount", limited("--limit 15 --below 0.1")
    yield "column", limited("--limit Limit")
    yield "amount-column", limited("--abs-limit Abs")
    yield "level-column", limited("--limit Limit --below RL")
    for write in WRITE_MODES:
        yield f"columns-{write}", limited(f"--limit Limit --abs-limit Abs --below RL --write {write}")
    yield "multiples", limited("--limit 2*Limit --abs-limit 2*RL --below 5*RL")
    yield "columns-fail-on-fall", limited("--limit Limit --abs-limit Abs --below RL --fail-on fall")
    yield "on-error", limited("--limit Limit --limit-on pcterror --fraction")
    yield "name-and-cell", limited("--limit Tolerance --abs-limit Settings!B2", then=with_settings)
    yield "cell-of-the-sheet", limited("--limit $D$2 --below 2*$F$6")

    table = f"{PAIR} --add pctdiff --limits"
    data = {"q.xlsx": book(inputs.ANALYTES)}
    on_a_sheet = with_sheet("Rules", inputs.LIMIT_TABLE)
    yield "table-on-a-sheet", on(inputs.ANALYTES, f"{table} Rules", then=on_a_sheet)
    yield "table-in-a-csv", given(data | examples("limits.csv"), f"{table} limits.csv --limit 15")
    for write in WRITE_MODES:
        files = data | {"rules.xlsx": book(inputs.LIMIT_TABLE)}
        yield f"table-in-a-workbook-{write}", given(files, f"{table} rules.xlsx --write {write}")
    recipe = data | {"r.toml": text(inputs.TWO_PAIRS)}
    yield "table-in-a-recipe", given(recipe, "annotate q.xlsx --recipe r.toml --summary")


def _units():
    lab = f"{PAIR} --add absdiff,pctdiff --unit 'Unit=Unit 2' --qualifier 'Qualifier=Qualifier 2'"
    for write in WRITE_MODES:
        yield f"columns-{write}", on(inputs.LAB, f"{lab} --limit 25 --write {write}")
    yield "columns-without-a-limit", on(inputs.LAB, lab)
    yield "columns-nondetect-half", on(inputs.LAB, f"{lab} --limit 25 --nondetect half")
    yield "columns-found", on(inputs.LAB, f"{PAIR} --add pctdiff --limit 25")
    yield "columns-ignored", on(inputs.LAB, f"{PAIR} --add pctdiff --limit 25 --unit none --qualifier none")
    typed = [["48 kg", "52 kg"], ["1 kg", "900 g"], ["5 U", "6 J-"], ["5 R", 5], ["10 Cr", "10 Dr"]]
    yield "typed", on([HEADER[1:], *typed], f"{PAIR} --limit 10")
    yield "headers", on([["Old (kg)", "New (g)"], [1, 1000]], "annotate q.xlsx -a A -b B --limit 10")
    yield "formats", on([HEADER[1:], [(9, '"$"0'), (10, '0" €"')]], f"{PAIR} --limit 10")
    percentages = [HEADER[1:], [(0.12, "0%"), (0.15, "0%")], [(0.5, "0%"), (0.51, "0%")]]
    yield "percentages", on(percentages, f"{PAIR} --abs-limit 2")


def _many():
    yield "repeated", on(inputs.MONTHS, "annotate q.xlsx -a Jan -b Feb -b Mar --limit 10")
    yield "pattern", on(inputs.YEARS, "annotate q.xlsx -a '* 2023' -b '* 2024' --preset variance --limit 15")
    yield "ranges", on(inputs.YEARS, "annotate q.xlsx -a B:C -b D:E --add pctchange")
    for write in WRITE_MODES:
        across = f"annotate q.xlsx --across Jan:Mar --preset variance --limit 10 --write {write}"
        yield f"across-{write}", on(inputs.MONTHS, across)
    yield "all-sheets", on(CLEAN, f"{PAIR} --all-sheets --limit 10", then=with_sheet("More", CLEAN[:2]))


def _among():
    among = "annotate q.xlsx --among Acme:Crane"
    yield "plain", on(inputs.QUOTES, among)
    for write in WRITE_MODES:
        yield write, on(inputs.QUOTES, f"{among} --add {SEVERAL_MEASURES} --limit 15 --write {write}")
    yield "rsd", on(inputs.QUOTES, f"{among} --preset duplicates --limit 5 --abs-limit 0.6 --fraction")
    yield "limits", on(inputs.QUOTES, f"{among} --add spread --limit Limit --abs-limit 0.5 --below 1")
    yield "nondetect-half", on(inputs.QUOTES, f"{among} --add spread --limit 15 --nondetect half")
    yield "missing-skip", on(inputs.QUOTES, f"{among} --add spread --limit 15 --missing skip")


def _lag():
    lag = "annotate q.xlsx -b Level --preset variance"
    yield "rows", on(inputs.SERIES, f"{lag} --lag 1")
    yield "groups", on(inputs.SERIES, f"{lag} --lag 2 --group Site --limit 10 --missing zero")
    for write in WRITE_MODES:
        dated = f"{lag} --lag 1m --date Day --group Site --limit 10 --write {write}"
        yield f"dates-{write}", on(inputs.SERIES, dated)
    yearly = "annotate sales.csv -b Sales --lag 1y --date Month --group Region --limit 10 --fail-on fall"
    yield "text-dates", given(examples("sales.csv"), yearly)


def _match():
    lists = {"a.xlsx": book(inputs.OLD_PRICES), "b.csv": text(inputs.NEW_PRICES)}
    prices = "match a.xlsx b.csv --key SKU --value Jan=Feb --add pctdiff --limit 15 -o o.xlsx"
    for write in WRITE_MODES:
        yield f"two-files-{write}", given(lists, f"{prices} --write {write}")
    for how in ("sum", "order"):
        yield f"repeats-{how}", given(lists, f"{prices} --repeats {how}")
    for how in ("skip", "zero"):
        yield f"missing-{how}", given(lists, f"{prices} --missing {how}")
    yield "summary-and-report", given(lists, f"{prices} --summary --report r.xlsx")

    suppliers = examples("supplier-a.csv", "supplier-b.csv", "supplier-c.csv")
    quotes = f"match {' '.join(suppliers)} --key Part --value Price=Quote=Price --limit 15 -o o.xlsx"
    yield "three-files", given(suppliers, quotes)
    sites = {
        "a.csv": text("Site,Day,pH,Iron\nN,2024-03-01,7,1\nS,2024-03-01,8,2\n"),
        "b.csv": text("Site,Day,pH,Iron\nS,2024-03-01,9,4\nN,2024-03-01,7,2\n"),
    }
    several = "match a.csv b.csv --key Site --key Day --value pH --value Iron --add change -o o.xlsx"
    yield "several-keys-and-values", given(sites, several)
    sheets = "match q.xlsx q.xlsx --sheet Data --sheet Feb --key ID --value First -o o.xlsx"
    yield "two-sheets", on(CLEAN, sheets, then=with_sheet("Feb", [["ID", "First"], ["S2", 50]]))

    lab = "match q.xlsx --key Analyte --value Result --preset duplicates --limit 30 -o o.xlsx"
    yield "by-type", on(inputs.LONG, f"{lab} --by Type=Primary,Duplicate")
    yield "by-three-types", on(inputs.LONG, f"{lab} --by Type=Primary,Duplicate,Split")
    yield "by-parent", on(inputs.LONG, f"{lab} --id Sample --parent Parent --below 5*RL --abs-limit 2*RL")
    yield "by-suffix", on(inputs.LONG, f"{lab} --id Sample --suffix=-DUP --nondetect half")


def _reports():
    yield "summary", on(inputs.MIXED, f"{PAIR} --add pctdiff --summary")
    for write in WRITE_MODES:
        yield (
            f"summary-{write}",
            on(inputs.MIXED, f"{PAIR} --add pctdiff --limit 25 --summary --write {write}"),
        )
    yield "summary-across", on(inputs.MONTHS, "annotate q.xlsx --across Jan:Mar --limit 10 --summary")
    yield "summary-among", on(inputs.QUOTES, "annotate q.xlsx --among Acme:Crane --limit 15 --summary")
    yield "summary-lag", on(inputs.SERIES, "annotate q.xlsx -b Level --lag 1 --limit 10 --summary")
    yield "report", on(inputs.LIMITED, f"{PAIR} --limit Limit --abs-limit Abs --below RL --report r.xlsx")
    yield "report-among", on(inputs.QUOTES, "annotate q.xlsx --among Acme:Crane --limit 15 --report r.xlsx")
    month = examples("limits.csv", *(f"march/batch-{number}.xlsx" for number in (1, 2, 3)))
    rule = "--preset duplicates --limits limits.csv --below 5*RL --abs-limit RL --group Analyte"
    folder = f"annotate march -a Result -b Duplicate {rule} -o checked --report r.xlsx --jobs 1"
    yield "report-of-a-folder", given(month, folder)


def _layouts():
    named = f"{PAIR} --add pctdiff --limit 10"
    lettered = "annotate q.xlsx -a B -b C --add pctdiff --limit 10"
    for name, (rows, how, _) in LAYOUTS.items():
        yield name.replace(" ", "-"), on(rows, named, f"{lettered} -o by-letter.xlsx", **how)
    unheaded = [*CLEAN[:3], ["North total", 138, 162], BODY[2], ["Grand total", 143, 157]]
    yield "total-of-no-heading", on(unheaded, named)
    years = ["Line", 2023, 2024]
    yield "years", on([["Sales"], years, *BODY[:2], years, BODY[2]], "annotate q.xlsx -a 2023 -b 2024")
    yield "no-header", on(BODY, lettered)
    yield "away-from-a1", on(CLEAN, named, at=(300, 4))
    yield "another-block", on([*CLEAN, [], ["ID", "Old", "New"], BODY[0]], named)

    columns = [{"header": name} for name in HEADER]
    for write in WRITE_MODES:
        table = with_table("A1:C5", columns=columns)
        yield f"table-{write}", on(CLEAN, f"{named} --write {write}", then=table)
    summed = [{"header": "Abs diff"}, {"header": "First", "total_function": "sum"}, {"header": "Second"}]
    yield "table-with-totals", on(CLEAN, PAIR, then=with_table("A1:C5", columns=summed, total_row=True))
    yield "table-with-no-header", on(BODY, lettered, then=with_table("A1:C3", header_row=False))


def _csv():
    lines = "ID|Größe|First|Second|Note\n007|1|1234.5|1300|=1+1\n12|2|0.25|0.75|+41 79\n"
    contents = {
        "comma": lines.replace("|", ","),
        "semicolon": lines.replace("|", ";").replace(".", ",").replace("\n", "\r\n"),
        "tab": lines.replace("|", "\t").replace(".", ",").replace("\n", "\r"),
        "bar-and-byte-order-mark": "\ufeff" + lines,
        "declared-delimiter": "sep=;\nResults, March\n\nFirst;Second\n1.234,5;1.300\n",
        "undecided-mark": "First;Second\n1,250;1,500\n",
        "units": "First\tSecond\n1.300 kg\t1.400 kg\n2,5\t3\n",
        "long-identifiers": "Code,Well,First,Second\n12345678901234567890,1E5,1,2\n",
        "dates-and-percentages": "Day,First,Second\n2024-03-01,12%,15%\n2024-03-02,1.5%,2%\n",
        "open-quote": 'First,Second\n1,2\n"3,4\n5,6\n',
        "too-many-fields": "First,Second\n1,2\n1,234.5,1300\n",
        "empty": "",
        "no-data": "First,Second\n",
    }
    for name, content in contents.items():
        yield name, given({"q.csv": text(content)}, "annotate q.csv -a First -b Second --add absdiff")


def _commands():
    def change_and_add(folder):
        """B2 becomes 10, and a row is added."""
        edit(folder / "q.xlsx", lambda sheet: (sheet.cell(2, 2, 10), sheet.append(["S4", 1, 3])))

    for write in WRITE_MODES:
        first = f"{PAIR} --limit 25 --summary --in-place --write {write}"
        yield f"refresh-{write}", on(CLEAN, first, change_and_add, "refresh q.xlsx")
    yield "refresh-with-another-rule", on(CLEAN, f"{PAIR} --in-place", "refresh q.xlsx --limit 10")
    yield "embed", on(CLEAN, "embed q.xlsx --in-place")
    shown = examples("duplicates.xlsx", "periods.xlsx", "budget.xlsx", "sales.csv", "triplicates.csv")
    yield "inspect", given(shown, *(f"inspect {name}" for name in shown))
    yield "inspect-annotated", on(CLEAN, f"{PAIR} --in-place --summary", "inspect q.xlsx")
    yield "calc", given({}, "calc $90 $110", "calc 0 5", "calc '5 kg' '5 g'")
    refused = [
        "annotate q.xlsx",
        "annotate q.xlsx -a Frist -b Second",
        "annotate q.xlsx -a First -b First",
        f"{PAIR} --limit Nowhere",
        f"{PAIR} --below 5",
        f"{PAIR} --add rsd",
        "match q.xlsx --key First --value Second --by ID=S1,S2",
        "match q.xlsx --key First --value Second -o o.xlsx",
        "match q.xlsx --key First --value Second --by ID=x -o o.xlsx",
        "match q.xlsx --key Idd --value Second --by ID=S1,S2 -o o.xlsx",
        "refresh q.xlsx",
    ]
    yield "refusals", on(CLEAN, *refused)


_GROUPS = (_pair, _limits, _units, _many, _among, _lag, _match, _reports, _layouts, _csv, _commands)
SCENARIOS = {f"{group.__name__[1:]}/{name}": scenario for group in _GROUPS for name, scenario in group()}
