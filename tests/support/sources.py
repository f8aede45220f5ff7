"""Workbooks with every kind of cell and of limit, and the options to run them with."""

import datetime
import itertools

from pctdiff.values.cells import CellError
from support.books import make, pairs
from support.cases import CASES, table

KINDS = [
    3,
    0,
    -3,
    2.5,
    None,
    "",
    " ",
    "\xa0",
    "12",
    "0",
    " 1.5e3 ",
    "abc",
    "TRUE",
    True,
    "n/a",
    "ND",
    "<0.5",
    "1/2",
    "$9",
    "4 kg",
    "2.5" + " " * 9000,
    '5"',
    "7\n",
    "_x0041_1",
    CellError("#REF!"),
    CellError("#N/A"),
    (datetime.date(2024, 3, 1), "yyyy-mm-dd"),
]
LIMITS = [10, 0, 250, (0.25, "0%"), "25%", None, " ", "n/a", "x", -1, CellError("#N/A"), "2,5", 1e-3]
RECIPE = """version = 1
limit = 15
[limits]
by = "ID"
[limits.values]
s1 = 5
"S2" = { limit = 1, abs_limit = 4, below = 50 }
"3" = 30
'a "b" *' = { abs_limit = 1 }
"""


def sources(folder, measures):
    every_pair = [*itertools.product(KINDS, repeat=2), (1e308, 1.5e308)]
    every_pair += [case.arguments[:2] for case in CASES] + [row[:2] for row in table("typed-numbers.tsv")]
    kinds = pairs(folder / "kinds.xlsx", every_pair)
    values = [(90, 110), (11.2, 14.4), (0, 0), (0.01, 0.03), ("1,000.5", 1001), (None, 1), ("x", 1)]
    triples = list(itertools.product(LIMITS, repeat=3))[::5]
    table_rows = [[*pair, *limits] for pair in values for limits in triples]
    limits = make(folder / "limits.xlsx", [["First", "Second", "Limit", "Abs", "Level"], *table_rows])
    names = ["S1", " s2 ", 3, 'A  "b" *', "a", None, CellError("#N/A")]
    keyed = make(folder / "keyed.xlsx", [["ID", "First", "Second"], *([name, 48, 52] for name in names)])
    (folder / "r.toml").write_text(RECIPE)
    return {
        "measures": (kinds, {"add": list(measures), "costs": "all", "limit": 20, "summary": True}),
        "options": (
            kinds,
            {"fraction": True, "nondetect": "half", "if_undefined": '"<&>\n_x0041_', "abs_limit": 1},
        ),
        "change": (kinds, {"limit": 25, "limit_on": "pctchange", "below": 4, "decimal": ","}),
        "limit columns": (limits, {"limit": "Limit", "abs_limit": "Abs", "below": "Level"}),
        "limit and level": (limits, {"limit": "Limit", "below": "Level"}),
        "absolute column": (limits, {"abs_limit": "Abs"}),
        "plain": (kinds, {"add": list(measures), "costs": "all"}),
        "only a note": (kinds, {"add": "pctdiff,note", "missing": "skip"}),
        "zeros": (kinds, {"limit": 30, "missing": "zero", "preset": "variance", "fail_on": "rise"}),
        "multiples": (limits, {"limit": "2*Limit", "abs_limit": "Abs", "below": "5*Abs", "fail_on": "fall"}),
        "recipe": (keyed, {"recipe": folder / "r.toml"}),
    }
