"""Calls to put to a spreadsheet engine: the cases as ranges, and seeded mixtures of every kind of cell."""

import random
from collections import defaultdict
from typing import NamedTuple

from openpyxl.utils import get_column_letter

from pctdiff import core
from pctdiff.functions import worksheet
from pctdiff.functions.catalog import FUNCTIONS
from pctdiff.values.cells import CellError
from support.cases import CASES, same

ERRORS = [CellError(code) for code in ("#DIV/0!", "#N/A", "#REF!", "#NUM!")]
_ODD = [None, None, "", "  ", "abc", "12", "1.5e3", "-5", True, False, *ERRORS]
_CELLS = {
    "value": [0.0, 0.0, 1.0, 5.0, -5.0, 0.01, 0.25, 11.2, 14.4, 90.0, 110.0, -40.0, 1e-9, 6e150] * 3
    + [" 7 ", *_ODD],
    "offset": [0.0, 0.01, 5.0, -5.0, 80.0, None] * 3 + _ODD,
    "limit": [0.0, 0.05, 0.25, 1.0, 20.0, 25.0, 200.0, -1.0, None] * 3 + _ODD,
    "base": [*core.BASES, "MAX"] * 3 + ["median", " max", 1.0, *_ODD],
    "fallback": [0.0, -1.0, "n/a", *_ODD],
}


class Call(NamedTuple):
    function: str
    arguments: list  # each a list of rows, or worksheet.OMITTED
    expected: list  # the result's rows

    def __str__(self):
        sizes = [f"{len(x)}x{len(x[0])}" if isinstance(x, list) else "" for x in self.arguments]
        return f"{self.function}({','.join(sizes)})"


def call_of(name, *arguments):
    """A call that expects what the core gives. A lone cell stands for a range of one."""
    grids = [x if isinstance(x, list | worksheet.Omitted) else [[x]] for x in arguments]
    return Call(name, grids, worksheet.call(FUNCTIONS[name], *grids))


def single(case):
    return Call(case.function, [[[cell]] for cell in case.arguments], [case.expected])


def cases_as_ranges(cases=CASES):
    """A call on columns for each function and number of arguments."""
    groups = defaultdict(list)
    for case in cases:
        groups[case.function, len(case.arguments)].append(case)
    calls = []
    for (name, count), group in groups.items():
        rows = group * 2 if len(group) == 1 else group
        columns = [[[case.arguments[index]] for case in rows] for index in range(count)]
        calls.append(Call(name, columns, [case.expected for case in rows]))
    return calls


def mixtures(name, count, seed, keep=lambda cell: True):
    """Calls on single cells, rows, columns and blocks, some with arguments left out or shapes that differ."""
    chance = random.Random(seed)
    shapes = [(1, 1), (1, 1), (6, 1), (1, 6), (3, 2), (2, 3)]
    for _ in range(count):
        shape, arguments = chance.choice(shapes), []
        for argument in FUNCTIONS[name].arguments:
            height, width = chance.choices([shape, (1, 1), chance.choice(shapes)], [14, 5, 1])[0]
            cells = [cell for cell in _CELLS[argument.role] if keep(cell)]
            omitted = argument.optional and chance.random() < 0.3
            arguments.append(
                worksheet.OMITTED if omitted else [chance.choices(cells, k=width) for _ in range(height)]
            )
        while arguments[-1] is worksheet.OMITTED:
            arguments.pop()
        yield call_of(name, *arguments)


def lay_out(call, top):
    """Puts the arguments side by side from row `top`: the cells by (row, column), and the references."""
    cells, references, left = {}, [], 1
    for grid in call.arguments:
        if grid is worksheet.OMITTED:
            references.append("")
            continue
        for down, row in enumerate(grid):
            cells |= {(top + down, left + across): cell for across, cell in enumerate(row)}
        first = f"{get_column_letter(left)}{top}"
        last = f"{get_column_letter(left + len(grid[0]) - 1)}{top + len(grid) - 1}"
        references.append(first if first == last else f"{first}:{last}")
        left += len(grid[0])
    return cells, references


def depth(call):
    """How many rows a call's arguments and result take."""
    return max(len(grid) for grid in [*call.arguments, call.expected] if grid is not worksheet.OMITTED)


def agrees(got, expected):
    return [len(row) for row in got] == [len(row) for row in expected] and all(
        same(*pair) for rows in zip(got, expected, strict=True) for pair in zip(*rows, strict=True)
    )


def disagreements(calls, results):
    return [(*call, got) for call, got in zip(calls, results, strict=True) if not agrees(got, call.expected)]
