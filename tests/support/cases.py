"""The rows of cases.tsv, as cells."""

import json
import math
from pathlib import Path
from typing import NamedTuple

from pctdiff.values.cells import CellError

DATA = Path(__file__).parents[1] / "data"


class Case(NamedTuple):
    function: str
    arguments: list
    expected: list  # the result's one row

    def __str__(self):
        return f"{self.function}({', '.join(map(repr, self.arguments))})"


def table(name):
    return [line.split("\t") for line in (DATA / name).read_text(encoding="utf-8").splitlines()[1:]]


def cell(value):
    if isinstance(value, str) and value.startswith("#"):
        return CellError(value)
    return float(value) if type(value) is int else value


def same(got, expected):
    if type(expected) is float:
        return type(got) in (int, float) and math.isclose(got, expected, rel_tol=1e-12)
    return type(got) is type(expected) and got == expected


def _case(function, arguments, expected, _note):
    result = json.loads(expected)
    row = result if isinstance(result, list) else [result]
    return Case(function, [cell(x) for x in json.loads(arguments)], [cell(x) for x in row])


CASES = [_case(*row) for row in table("cases.tsv")]
