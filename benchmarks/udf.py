"""The cost of a call and of a long range through xlwings' server, beside a UDF that does nothing.

    python benchmarks/udf.py [--rows N]

Runs on Windows, or under Wine after .ci/wine. Only the COM call is timed, with its arguments ready:
there is no Excel and no VBA in the figures. The idle UDF takes the same arguments, unconverted, and
returns a ready result of the same shape.
"""

import argparse
import random
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

TARGETS = {"call": 1.3, "range": 2.0}
IDLE = """
import functools, xlwings as xw

@functools.cache
def ready(height, width):
    return [[1.5] * width for _ in range(height)]

def idle(width):
    @xw.func
    @xw.arg("arguments", "raw")
    @xw.ret("raw")
    def udf(*arguments):
        return ready(len(arguments[0]) if type(arguments[0]) is tuple else 1, width)
    return udf
"""


def seconds(invoke):
    start = time.perf_counter()
    result = invoke()
    elapsed = time.perf_counter() - start
    result.clear()
    return elapsed


def compare(server, function, pair, rounds):
    """Returns the best seconds of the idle UDF and of ours. They take turns, to share any noise."""
    from addin_excel.windows import com

    from pctdiff.addin.excel.launch import SERVER

    given = [*pair, *(value if isinstance(value, str) else float(value) for value in function.example[2:])]
    given += [com.OMITTED] * (len(function.arguments) - len(given))
    arguments = com.Array([(0, len(given) - 1)], given)
    idle = server.prepare("CallUDF", "idle_udfs", function.name, arguments)
    ours = server.prepare("CallUDF", SERVER, function.name, arguments)
    times = [(seconds(idle), seconds(ours)) for _ in range(rounds)]
    return map(min, zip(*times, strict=True))


def measure(rows, folder):
    from addin_excel.windows import com

    from pctdiff.functions.catalog import FUNCTIONS

    definitions = "".join(f"{name} = idle({len(f.fields) or 1})\n" for name, f in FUNCTIONS.items())
    Path(folder, "idle_udfs.py").write_text(IDLE + definitions)
    chance = random.Random(0)

    def columns(*odd):
        """Returns two columns of numbers, with one of the odd cells in every tenth place."""
        cells = [
            chance.choice(odd) if odd and chance.random() < 0.1 else chance.uniform(1, 1000)
            for _ in range(2 * rows)
        ]
        return [com.Array([(1, rows), (1, 1)], cells[start::2]) for start in (0, 1)]

    loads = [
        ("call", "call", [90.0, 110.0], 500),
        ("range", "numbers", columns(), 9),
        ("range", "untidy", columns(None, "12.5", "n/a", 0.0, com.cverr(2042)), 9),
    ]
    print(f"{'function':12}{'load':9}{'idle ms':>9}{'ours ms':>9}{'ratio':>7}{'target':>8}")
    with com.xlwings_server() as server:
        server.call("Exec", f"import sys; sys.path.append({folder!r})")
        for kind, label, pair, rounds in loads:
            for function in FUNCTIONS.values():
                idle, ours = compare(server, function, pair, rounds)
                ratio = ours / idle
                figures = f"{idle * 1000:9.2f}{ours * 1000:9.2f}{ratio:7.2f}{TARGETS[kind]:8}"
                verdict = "  MISSED" if ratio > TARGETS[kind] else ""
                print(f"{function.name:12}{label:9}{figures}{verdict}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--rows", type=int, default=100_000)
    rows = parser.parse_args().rows
    with tempfile.TemporaryDirectory() as folder:
        if sys.platform == "win32":
            return measure(rows, folder)
        from support import wine

        if not wine.is_ready():
            return "Wine with Windows Python is not set up: run .ci/wine"
        done = wine.run(wine.python_with_project(Path(folder)), "benchmarks/udf.py", "--rows", str(rows))
        print(done.stdout, end="")
        return done.stderr if done.returncode else None


if __name__ == "__main__":
    sys.exit(main())
