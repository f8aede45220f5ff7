"""Runs large jobs under a cap, and again at a tenth of their size: `python benchmarks/stress.py [JOB...]`.

Ten times the work may take at most twelve times as long. The exit status is 1 if a job takes longer.
"""

import argparse
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from timing import Cost, fastest, measure

MOST_GROWTH = 12
MOST_SECONDS = 120
MOST_MEGABYTES = 1500
PCTDIFF = [sys.executable, "-m", "pctdiff"]
HEADER = ["ID", "First", "Second"]


def write(path: Path, rows: Iterable[list[object]], *, own_styles: bool = False) -> None:
    import xlsxwriter  # only in the process that makes the input

    with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
        sheet = book.add_worksheet("Data")
        for number, row in enumerate(rows):
            style = book.add_format({"font_color": f"#{number:04X}00"}) if own_styles else None
            sheet.write_row(number, 0, row, style)


def blocks(folder: Path, size: int) -> None:
    headers = [HEADER, ["ID", "Second", "First"]]
    body = [[f"S{number}", 90 + number, 100] for number in range(5)]
    rows = []
    for block in range(size):
        rows += [headers[block % 2], *body, []]
    write(folder / "in.xlsx", rows)


def pairs(folder: Path, size: int) -> None:
    rows = [["ID", *(f"Item {item} {year}" for year in (2023, 2024) for item in range(size))]]
    for row in range(500):
        rows.append([f"S{row}", *(100 + (row * column) % 23 for column in range(2 * size))])
    write(folder / "in.xlsx", rows)


def groups(folder: Path, size: int) -> None:
    rows = [["ID", "Month", "Second"]]
    for month in range(1, 5):
        rows += [[f"G{group}", f"2024-0{month}", group % 97 + month] for group in range(size)]
    write(folder / "in.xlsx", rows)


def limits(folder: Path, size: int) -> None:
    write(folder / "limits.xlsx", [["ID", "Limit"], *([f"S{key}", key % 30] for key in range(size))])
    write(folder / "in.xlsx", [HEADER, *([f"S{row % size}", 90, 100] for row in range(5 * size))])


def files(folder: Path, size: int) -> None:
    write(folder / "one.xlsx", [HEADER, *([f"S{row}", 90, 90 + row] for row in range(20))])
    (folder / "in").mkdir()
    for number in range(size):
        shutil.copyfile(folder / "one.xlsx", folder / "in" / f"{number}.xlsx")


def failing(folder: Path, size: int) -> None:
    write(folder / "in.xlsx", [HEADER, *([f"S{row}", row, 2 * row] for row in range(1, size + 1))])


def too_long(folder: Path, size: int) -> None:
    with (folder / "in.csv").open("w") as file:
        file.write("ID,First,Second\n")
        file.writelines(f"S{row},{row},{row + 1}\n" for row in range(size))


def styles(folder: Path, size: int) -> None:
    write(folder / "in.xlsx", [HEADER, *([f"S{row}", 90, 100] for row in range(size))], own_styles=True)


def wide(folder: Path, size: int) -> None:
    rows = [[*HEADER, *(f"c{column}" for column in range(size))]]
    for row in range(20):
        rows.append([f"S{row}", 10, 11, *range(row, row + size)])
    write(folder / "in.xlsx", rows)


def repeated_headers(folder: Path, size: int) -> None:
    rows = []
    for page in range(size):
        rows += [HEADER, *([f"S{page}", first, 12] for first in (10, 11, 12))]
    write(folder / "plain.xlsx", rows)
    first_run = shlex.split(f"annotate plain.xlsx {PAIR} --limit 20 --summary -o in.xlsx")
    subprocess.run([*PCTDIFF, *first_run], cwd=folder, check=True, capture_output=True)


class Job(NamedTuple):
    title: str
    make: Callable[[Path, int], None]  # writes the input of a size into a folder
    size: int
    command: str
    status: int  # any other would mean that the work was not done


PAIR = "-a First -b Second"
LAG = "-b Second --lag 1m --date Month --group ID"
ANNOTATE = "annotate in.xlsx -o out.xlsx --overwrite"
REPORT = "--limit 10 --report report.xlsx"
BOTH = f"{REPORT} --summary"
JOBS = {
    "blocks": Job("2,000 blocks on a sheet", blocks, 2000, f"{ANNOTATE} {PAIR} {BOTH}", 1),
    "pairs": Job("200 pairs of 500 rows", pairs, 200, f"{ANNOTATE} -a '* 2023' -b '* 2024' {BOTH}", 1),
    "groups": Job("50,000 groups", groups, 50_000, f"{ANNOTATE} {LAG} {BOTH}", 1),
    "limits": Job(
        "10,000 limits for 50,000 rows", limits, 10_000, f"{ANNOTATE} {PAIR} --limits limits.xlsx", 1
    ),
    "files": Job(
        "A report over 2,000 files", files, 2000, f"annotate in -o out/ --overwrite {PAIR} {REPORT}", 1
    ),
    "failing": Job("A million failing rows", failing, 1_000_000, f"{ANNOTATE} {PAIR} {BOTH}", 1),
    "too-long": Job("A CSV of 12 million rows", too_long, 12_000_000, f"annotate in.csv {PAIR}", 2),
    "styles": Job("15,000 rows with a style each", styles, 15_000, f"{ANNOTATE} {PAIR} --limit 20", 0),
    "wide": Job("`inspect` on 15,000 columns", wide, 15_000, "inspect in.xlsx", 0),
    "headers": Job(
        "`refresh` with 50,000 repeated headers",
        repeated_headers,
        50_000,
        "refresh in.xlsx -o out.xlsx --overwrite",
        0,
    ),
}


def input_folder(root: Path, name: str, size: int) -> Path:
    """Returns the folder of a job's input. Another process makes it, so that this one stays small."""
    folder = root / f"{name}-{size}"
    if not folder.exists():
        root.mkdir(parents=True, exist_ok=True)
        draft = Path(tempfile.mkdtemp(dir=root))
        subprocess.run([sys.executable, __file__, name, "--folder", draft, "--make", str(size)], check=True)
        draft.rename(folder)
    return folder


def cost_of(name: str, folder: Path, rounds: int) -> Cost:
    """Returns the cost of the fastest run, and exits if any run did not end as it should."""
    job = JOBS[name]
    runs = []
    for _ in range(rounds):
        run = measure([*PCTDIFF, *shlex.split(job.command)], MOST_SECONDS, MOST_MEGABYTES, folder)
        if run.status != job.status:
            sys.exit(f"{name}: the run in {folder} ended with {run.status}, not {job.status}")
        runs.append(run)
    return fastest(runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"any of {', '.join(JOBS)}; all by default")
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir(), "pctdiff-stress"))
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--make", type=int, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := [name for name in options.jobs if name not in JOBS]:
        parser.error(f"there is no job {unknown[0]}; choose from {', '.join(JOBS)}")
    if options.make:
        JOBS[options.jobs[0]].make(options.folder, options.make)
        return

    print("| Job | Work | Time | Processor | Peak memory | ÷ a tenth of it |\n|---|---|---|---|---|---|")
    too_slow = []
    for name in options.jobs or JOBS:
        job = JOBS[name]
        tenth = cost_of(name, input_folder(options.folder, name, job.size // 10), options.rounds)
        whole = cost_of(name, input_folder(options.folder, name, job.size), options.rounds)
        growth = whole.seconds / tenth.seconds
        print(f"| `{name}` | {job.title} | {whole} | {growth:.1f} |", flush=True)
        if growth > MOST_GROWTH:
            too_slow.append(name)
    if too_slow:
        sys.exit(f"Ten times the work took over {MOST_GROWTH} times as long: {', '.join(too_slow)}")


if __name__ == "__main__":
    main()
