"""Runs each feature at ten times its usual size, under a cap: `python benchmarks/stress.py [WORK...]`.

Each is also run at a quarter of that size, so a ratio near 4 or under is time that grows with the job.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from timing import fastest, measure

PAIR = ["-a", "First", "-b", "Second"]
HEADER = ["ID", "First", "Second"]
SECONDS, MEGABYTES, ROUNDS = 120, 1500, 5


def write(path: Path, rows: Iterable[list[object]]) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
        sheet = book.add_worksheet("Data")
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)


def blocks(folder: Path, size: int) -> None:
    headers = [HEADER, [HEADER[0], *HEADER[:0:-1]]]
    body = [[f"S{n}", 90 + n, 100] for n in range(5)]
    write(folder / "in.xlsx", (row for n in range(size) for row in (headers[n % 2], *body, [])))


def pairs(folder: Path, size: int) -> None:
    header = ["ID", *(f"Item {n} {year}" for year in (2023, 2024) for n in range(size))]
    write(
        folder / "in.xlsx",
        [header, *([f"S{r}", *(100 + (r * c) % 23 for c in range(2 * size))] for r in range(500))],
    )


def groups(folder: Path, size: int) -> None:
    rows = ([f"G{n}", f"2024-0{month}", n % 97 + month] for month in range(1, 5) for n in range(size))
    write(folder / "in.xlsx", [["ID", "Month", "Second"], *rows])


def limits(folder: Path, size: int) -> None:
    write(folder / "limits.xlsx", [["ID", "Limit"], *([f"S{n}", n % 30] for n in range(size))])
    write(folder / "in.xlsx", [HEADER, *([f"S{n % size}", 90, 100] for n in range(5 * size))])


def files(folder: Path, size: int) -> None:
    write(folder / "one.xlsx", [HEADER, *([f"S{n}", 90, 90 + n] for n in range(20))])
    (folder / "in").mkdir()
    for number in range(size):
        (folder / "in" / f"{number}.xlsx").write_bytes((folder / "one.xlsx").read_bytes())


def failing(folder: Path, size: int) -> None:
    write(folder / "in.xlsx", (HEADER if n == 0 else [f"S{n}", n, 2 * n] for n in range(size + 1)))


def too_long(folder: Path, size: int) -> None:
    with (folder / "in.csv").open("w") as file:
        file.writelines(["ID,First,Second\n", *(f"S{n},{n},{n + 1}\n" for n in range(size))])


REPORTED = ["--limit", "10", "--report", "report.xlsx"]
CHECKED = [*REPORTED, "--summary"]
LAGGED = ["-b", "Second", "--lag", "1m", "--date", "Month", "--group", "ID"]
# Each line's name, then what makes its input, the size, and the arguments.
WORK = {
    "2,000 blocks on a sheet": (blocks, 2000, ["in.xlsx", *PAIR, *CHECKED]),
    "200 pairs of 500 rows": (pairs, 200, ["in.xlsx", "-a", "* 2023", "-b", "* 2024", *CHECKED]),
    "50,000 groups": (groups, 50_000, ["in.xlsx", *LAGGED, *CHECKED]),
    "10,000 limits for 50,000 rows": (limits, 10_000, ["in.xlsx", *PAIR, "--limits", "limits.xlsx"]),
    "a report over 2,000 files": (files, 2000, ["in", *PAIR, *REPORTED]),
    "a million failing rows": (failing, 1_000_000, ["in.xlsx", *PAIR, *CHECKED]),
    "a CSV longer than a sheet": (too_long, 4_800_000, ["in.csv", *PAIR]),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", nargs="*")
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir(), "pctdiff-stress"))
    parser.add_argument("--make", type=int, help=argparse.SUPPRESS)  # in a process of its own
    options = parser.parse_args()
    if options.make:
        WORK[options.work[0]][0](options.folder, options.make)
        return
    print("| Work | Time | Processor | Peak memory | Exit status | ÷ a quarter of it |\n" + "|---" * 6 + "|")
    for name in (name for name in WORK if name.startswith(tuple(options.work) or "")):
        (make, size, arguments), costs = WORK[name], []
        for part in (size // 4, size):
            if not (folder := options.folder / f"{make.__name__}-{part}").exists():
                folder.mkdir(parents=True)
                subprocess.run(
                    [sys.executable, __file__, name, "--folder", folder, "--make", str(part)], check=True
                )
            output = "out/" if arguments[0] == "in" else "out.xlsx"
            command = [sys.executable, "-m", "pctdiff", "annotate", *arguments, "-o", output, "--force"]
            runs = [measure(command, SECONDS, MEGABYTES, folder) for _ in range(ROUNDS)]
            if len(statuses := {run.status for run in runs}) > 1:  # the fastest would hide a stopped run
                sys.exit(f"{name}: runs of size {part} ended differently, with {sorted(statuses)}")
            costs.append(fastest(runs))
        print(
            f"| {name} | {costs[1]} | {costs[1].status} | {costs[1].seconds / costs[0].seconds:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
