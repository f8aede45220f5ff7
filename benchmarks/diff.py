"""Times `pctdiff diff` beside its peers, as whole processes: `python benchmarks/diff.py [--rows N]`.

calamine only reads both workbooks. daff cannot read one, so it is given the same rows as CSV files, and is
told no key, as pctdiff is not. Needs the `bench` extra.
"""

import argparse
import compileall
import csv
import datetime
import importlib.util
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import Cost, measure

HEADERS = ["ID", "Date", "Site", "Analyte", "Unit", "First", "Second", "Limit", "Batch", "Note"]
ANALYTES = ["Nitrate", "Chloride", "Sulfate", "Boron", "Calcium", "Sodium", "Lead", "Zinc"]
NOTES = ["ok", "re-run", "diluted", "field duplicate", "holding time exceeded"]
INSERTED_ROWS = 100
CHANGED_SHARE = 0.01  # of all cells
READ_BOTH = """
import sys, python_calamine
for path in sys.argv[1:]:
    python_calamine.CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
"""


def record(rng: random.Random, number: int) -> list[object]:
    day = datetime.date(2025, 1, 1) + datetime.timedelta(rng.randrange(365))
    amounts = [round(rng.uniform(1, 2000), 2) for _ in range(2)]
    place = [f"Site {rng.randrange(200)}", rng.choice(ANALYTES), "mg/L"]
    return [number, day, *place, *amounts, 20, number // 50, rng.choice(NOTES)]


def save(rows: list[list[object]], stem: Path) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(stem.with_suffix(".xlsx"), {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet("Data")
        for number, row in enumerate([HEADERS, *rows]):
            sheet.write_row(number, 0, row)
    with stem.with_suffix(".csv").open("w", newline="") as file:
        csv.writer(file).writerows([HEADERS, *rows])


def make_versions(folder: Path, size: int) -> None:
    """Writes old, new and shuffled, each as .xlsx and as .csv."""
    rng = random.Random(1)
    rows = [record(rng, number) for number in range(1, size + 1)]
    save(rows, folder / "old")
    amounts = [HEADERS.index("First"), HEADERS.index("Second")]
    for cell in rng.sample(range(2 * size), round(CHANGED_SHARE * size * len(HEADERS))):
        rows[cell // 2][amounts[cell % 2]] = round(rng.uniform(2001, 2100), 2)
    for number in range(size + 1, size + 1 + INSERTED_ROWS):
        rows.insert(rng.randrange(size), record(rng, number))
    save(rows, folder / "new")
    rng.shuffle(rows)
    save(rows, folder / "shuffled")


def least(costs: list[Cost]) -> Cost:
    """Returns the run that took least processor time, which other work on the machine disturbs least."""
    return min(costs, key=lambda cost: cost.processor_seconds)


def compare(folder: Path, new: str, rounds: int, patience: float) -> None:
    """Prints a line for each program."""
    books = ["old.xlsx", f"{new}.xlsx"]
    texts = ["old.csv", f"{new}.csv"]
    ours = [sys.executable, "-m", "pctdiff", "diff", "-o", "out.xlsx", "--overwrite"]
    commands: dict[str, list[object]] = {
        "calamine": [sys.executable, "-c", READ_BOTH, *books],
        "pctdiff": [*ours, *books],
        "pctdiff, CSV": [*ours, *texts],
    }
    runs: dict[str, list[Cost]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            runs[name].append(measure(command, patience, folder=folder))
    if importlib.util.find_spec("daff"):
        daff = [sys.executable, "-c", "import daff; daff.Coopy.main()", "--output", "out.csv", *texts]
        runs["daff, CSV"] = [measure([*daff], patience, folder=folder)]
    for name, costs in runs.items():
        cost = least(costs)
        if cost.status > 1:
            sys.exit(f"{name} failed")
        ratio = cost.processor_seconds / least(runs["calamine"]).processor_seconds
        print(f"| {new} | {name} | {cost} | {ratio:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--patience", type=float, default=300, help="seconds after which a run is stopped")
    parser.add_argument("--make", type=Path, metavar="FOLDER", help="only write the inputs there")
    options = parser.parse_args()
    if options.make:
        make_versions(options.make, options.rows)
        return
    package = importlib.util.find_spec("pctdiff")
    compileall.compile_dir(Path(package.origin).parent, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        # In a process of its own, since a child's peak memory starts from its parent's.
        subprocess.run([sys.executable, __file__, "--rows", str(options.rows), "--make", folder], check=True)
        print("| Second file | Program | Time | Processor time | Memory | Ratio |\n|---|---|---|---|---|---|")
        for new in ("new", "shuffled"):
            compare(Path(folder), new, options.rounds, options.patience)


if __name__ == "__main__":
    main()
