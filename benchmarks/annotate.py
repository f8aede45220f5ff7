"""Times pctdiff beside its peers, as whole processes: `python benchmarks/annotate.py [WORK...]`.

A WORK is the start of a line's name. `--rows 1000000` shows how each grows. Needs the `bench` extra.
"""

import argparse
import compileall
import importlib.util
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path

from timing import in_turns

HERE = Path(__file__).parent
PAIR = ["-a", "First", "-b", "Second"]
EDITORS = ("openpyxl", "excelize", "wolfxl", "xlsxedit")
READER = "calamine"
SMALL = 200  # rows

ADD_SMALL_SHEET = """
import openpyxl, sys
book = openpyxl.load_workbook(sys.argv[1])
sheet = book.create_sheet("Small")
for row in [["Old", "New"], [90, 110], [48, 52]]:
    sheet.append(row)
book.save(sys.argv[2])
"""
SAVE_AS_CSV = """
import csv, sys, python_calamine
rows = python_calamine.CalamineWorkbook.from_path(sys.argv[1]).get_sheet_by_index(0).iter_rows()
with open(sys.argv[2], "w", newline="") as file:
    csv.writer(file).writerows([f"{x:.15g}" if type(x) is float else x for x in row] for row in rows)
"""


class Workloads:
    """Each is a command, and the workbook that the reader is timed on beside it. Inputs are made once."""

    def __init__(self, folder: Path, rows: int) -> None:
        self.folder = folder
        self.rows = rows
        annotate = self.annotate
        book = self.book
        self.all: dict[str, Callable[[], tuple[list[object], Path]]] = {
            "default": lambda: annotate(book(), *PAIR),
            "--limit Limit --summary": lambda: annotate(book(), *PAIR, "--limit", "Limit", "--summary"),
            "second run on the result": lambda: annotate(self.result(), *PAIR),
            "formula inputs": lambda: annotate(book("formulas"), *PAIR),
            "numbers as text": lambda: annotate(book("text-numbers"), *PAIR),
            "typed units": lambda: annotate(book("typed-units"), *PAIR),
            "gaps, with --limit 20": lambda: annotate(book("gaps"), *PAIR, "--limit", 20),
            "unique strings": lambda: annotate(book("unique-strings"), *PAIR),
            "--lag 1 --group": lambda: annotate(book(), "-b", "Second", "--lag", 1, "--group", "Site"),
            "CSV": lambda: (annotate(self.derived("csv", SAVE_AS_CSV), *PAIR)[0], book()),
            "match": lambda: (
                self.ours("match", book(), book(), "--key", "ID", "--value", "First=Second"),
                book(),
            ),
            "small sheet beside a big one": lambda: annotate(
                self.derived("beside.xlsx", ADD_SMALL_SHEET), "-a", "Old", "-b", "New"
            ),
            "1 small workbook": lambda: annotate(book(rows=SMALL), *PAIR),
            "200 small workbooks": lambda: (
                self.ours("annotate", self.many(), *PAIR, output="results"),
                book(rows=SMALL),
            ),
            **{name: partial(self.editing, name) for name in EDITORS},
        }

    def ours(self, *arguments: object, output: str = "out.xlsx") -> list[object]:
        return [sys.executable, "-m", "pctdiff", *arguments, "-o", self.folder / output, "--force"]

    def annotate(self, path: Path, *flags: object) -> tuple[list[object], Path]:
        return self.ours("annotate", path, *flags), path

    def peer(self, name: str, path: Path) -> list[object]:
        rows = SMALL if path == self.book(rows=SMALL) else self.rows
        return [sys.executable, HERE / "peers.py", name, path, self.folder / "out.xlsx", rows]

    def editing(self, name: str) -> tuple[list[object], Path]:
        return self.peer(name, self.book()), self.book()

    def book(self, shape: str = "", rows: int | None = None) -> Path:
        path = self.folder / f"{shape or 'plain'}-{rows or self.rows}.xlsx"
        if not path.exists():
            flags = [f"--{shape}"] if shape else []
            run([sys.executable, HERE / "make_big.py", path, rows or self.rows, *flags])
        return path

    def derived(self, ending: str, program: str) -> Path:
        """Returns the file that a program makes of the plain workbook."""
        path = self.folder / f"plain-{self.rows}.{ending}"
        if not path.exists():
            run([sys.executable, "-c", program, self.book(), path])
        return path

    def result(self) -> Path:
        run(self.ours("annotate", self.book(), *PAIR, output="result.xlsx"))
        return self.folder / "result.xlsx"

    def many(self) -> Path:
        folder = self.folder / "many"
        folder.mkdir(exist_ok=True)
        for number in range(200):
            shutil.copyfile(self.book(rows=SMALL), folder / f"{number}.xlsx")
        return folder


def run(command: list[object]) -> None:
    subprocess.run(list(map(str, command)), check=True, capture_output=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", nargs="*")
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir(), "pctdiff-benchmark"))
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--patience", type=float, default=60, help="seconds before a process is stopped")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    package = importlib.util.find_spec("pctdiff")
    compileall.compile_dir(Path(package.origin).parent, quiet=1)  # as an install does
    loads = Workloads(options.folder, options.rows)
    names = [name for name in loads.all if name.lstrip("-").startswith(tuple(options.work) or "")]
    libraries = ["python-calamine", *(editor for editor in EDITORS if editor in names)]
    print(", ".join(f"{library} {version(library)}" for library in libraries))
    print(f"\n| Work | Time | Processor | Peak memory | {READER} | ÷ {READER} |\n|---|---|---|---|---|---|")
    for name in names:
        command, read = loads.all[name]()
        rounds = 1 if name in EDITORS else options.rounds
        own, reading = in_turns([command, loads.peer(READER, read)], rounds, options.patience)
        print(
            f"| {name} | {own} | {reading.seconds:.2f} s | {own.seconds / reading.seconds:.2f} |", flush=True
        )
    if "default" in names:
        ratio = loads.result().stat().st_size / loads.book().stat().st_size
        print(f"\nThe default output is {ratio:.2f} times its input.")


if __name__ == "__main__":
    main()
