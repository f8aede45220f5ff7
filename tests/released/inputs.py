"""The scenarios' invented inputs. A cell is a value, or a value with its number format."""

import datetime

from pctdiff.values.cells import CellError
from support.books import CLEAN

MIXED = [
    *CLEAN,
    ["blank", None, 2],
    ["not detected", "ND", 1],
    ["under a limit", "<0.5", 0.3],
    ["both under", "<0.5", "<0.4"],
    ["word", "spilt", 1],
    ["typed", "1,000.5", (1001, "0.0")],
    ["from zero", 0, 4],
    ["zeros", 0, 0],
    ["fall", 110, 80],
    ["on the limit", 11.2, 14.4],
    ["small", 0.01, 0.03],
    ["negative", -4000, -3000],
    ["dash", 7, "-"],
    ["no answer", "n/a", 7],
    ["empty", None, None],
    ["error", CellError("#N/A"), 3],
]
_KINDS = [
    "",
    " ",
    "\xa0",
    "12",
    " 1.5e3 ",
    "TRUE",
    True,
    "1/2",
    "$9",
    "4 kg",
    '5"',
    "7\n",
    "(3)",
    "12%",
    ">9",
]
_KINDS += ["2:00:00", (0.12, "0%"), (datetime.date(2024, 3, 1), "yyyy-mm-dd"), CellError("#REF!"), 1e308]
KINDS = [
    *CLEAN,
    *([f"first {n}", kind, 10] for n, kind in enumerate(_KINDS, 1)),
    *([f"both {n}", kind, kind] for n, kind in enumerate(_KINDS, 1)),
]
LIMITED = [
    ["ID", "First", "Second", "Limit", "Abs", "RL"],
    ["passes", 90, 110, 25, 1, 1],
    ["fails", 90, 110, 10, 1, 1],
    ["falls", 110, 90, 10, 1, 1],
    ["by amount", 90, 110, 10, 20, 1],
    ["both low", 0.01, 0.03, 10, 0.05, 0.1],
    ["low and apart", 0.01, 0.09, 200, 0.05, 0.1],
    ["one low", 0.09, 0.6, 10, 0.05, 0.1],
    ["percent format", 90, 110, (0.25, "0%"), None, None],
    ["typed", 90, 110, "25%", "2", "1"],
    ["none", 90, 110, None, None, None],
    ["only amount", 90, 110, None, 30, None],
    ["word", 90, 110, "x", 1, 1],
    ["negative", 90, 110, -1, 1, 1],
    ["bad amount", 90, 110, 25, "x", 1],
    ["bad level", 90, 110, 25, 1, CellError("#N/A")],
    ["zeros", 0, 0, 0, 0, 0],
    ["blank", None, 1, 10, 1, 1],
    ["margin", (0.12, "0%"), (0.15, "0%"), 10, 1, 1],
]
ANALYTES = [
    ["Analyte", "Matrix", "First", "Second", "Third"],
    ["Lead", "Water", 0.012, 0.019, 0.013],
    [" zinc ", "Water", 90, 110, 91],
    ["Zinc", "Soil", 80, 110, 91],
    ["Iron", "Water", 80, 110, 140],
    ["Iron", "Air", 90, 110, 91],
    [None, "Soil", 48, 52, 50],
]
LIMIT_TABLE = [
    ["Analyte", "Matrix", "Limit", "Abs limit", "Below"],
    [None, "Water", 20],
    [None, "Soil", 35],
    ["Lead", "Water", 25, 0.01, 0.05],
    ["Zinc", None, 5],
]
TWO_PAIRS = """version = 1
add = ["pctdiff"]
if-undefined = "none"
pairs = [{ a = "First", b = "Second" }, { a = "First", b = "Third", limit = 1 }]
[limits]
by = "Analyte"
values = { Lead = "10%", Zinc = { limit = 5, abs_limit = 25, below = 100 } }
"""
LAB = [
    ["Analyte", "First", "Unit", "Qualifier", "Second", "Unit 2", "Qualifier 2"],
    ["Lead", 90, "ug/L", None, 110, "µg/L", None],
    ["Zinc", 5, "mg/L", None, 5000, "ug/L", None],
    ["Iron", 0.5, "mg/L", "U", 0.7, "mg/L", None],
    ["Tin", 0.5, "mg/L", "U", 0.5, "mg/L", "UJ"],
    ["Copper", 4, "mg/L", "J", 6, "mg/L", "J+"],
    ["Nickel", 2, "mg/L", None, 2, "mg/L", "R"],
    ["Boron", 2400, None, ">", 2000, "mg/L", None],
    ["Cobalt", "3 J", "mg/L", None, "3.1 mg/L", None, None],
]
MONTHS = [
    ["Line", "Jan", "Feb", "Mar"],
    ["Rent", 100, 100, 125],
    ["Fuel", 40, 30, None],
    ["Fees", 0, 5, "tbd"],
    ["Total", 140, 135, 125],
]
YEARS = [["Line", "Q1 2023", "Q2 2023", "Q1 2024", "Q2 2024"], ["A", 10, 20, 11, 30], ["B", 5, 0, 4, 1]]
QUOTES = [
    ["Part", "Acme", "Bolt", "Crane", "Limit"],
    ["close", 100, 104, 98, 10],
    ["apart", 10, 14, 12, 50],
    ["tie", 5, 5, 6, 10],
    ["blank", 20, None, 21, 10],
    ["alone", None, 7, None, 10],
    ["zero", 3.3, 3.4, 0, 10],
    ["word", 1, "call", 2, 10],
    ["typed", "$9", "$9.50", 9, None],
    ["not detected", "<1", 1, 1.1, 10],
    ["no mean", -1, 0, 1, 10],
    ["small", 0.01, 0.02, 0.03, 10],
]
SERIES = [
    ["Day", "Site", "Level"],
    *(
        [(datetime.date(2024, month, 1), "yyyy-mm-dd"), site, level]
        for month, site, level in [
            (1, "N", 100),
            (1, "S", 50),
            (3, "N", 130),
            (2, "N", 104),
            (2, "S", None),
            (3, "S", 0),
            (4, "S", 5),
            (6, "N", "lost"),
            (6, "N", 120),
            (7, "N", 121),
        ]
    ),
    [None, "S", 7],
]
OLD_PRICES = [
    ["Prices"],
    ["SKU", "Item", "Jan"],
    [1001, "Bolt", (90, '"$"0')],
    ["007", "Nut", 5],
    [" ab  1", "Pin", 48],
    ["X", "Cap", 1],
    ["x", "Cap", 2],
    [None, "Rod", 3],
    ["Y", "Clip", "TBD"],
]
NEW_PRICES = "sku;Item;Feb\nAB 1;Pin;52,0\n1001;Bolt;110\n7;Nut;6\nX;Cap;1\nY;Clip;4\n"
LONG = [
    ["Sample", "Parent", "Type", "Analyte", "Result", "Unit", "Qualifier", "RL"],
    ["S1", None, "Primary", "Pb", 90, "ug/L", None, 1],
    ["S1", None, "Primary", "Zn", 4, "ug/L", "J", 1],
    ["S1", None, "Primary", "Cu", 1, "ug/L", "U", 1],
    ["S1", None, "Primary", "Fe", 2, "mg/L", None, 1],
    ["S1-DUP", "S1", "Duplicate", "Zn", 6, "ug/L", None, 2],
    ["S1-DUP", "s1", "DUPLICATE", "Pb", 130, "ug/L", None, 1],
    ["S1-DUP", "S1", "Duplicate", "Cu", 3, "ug/L", None, 1],
    ["S1-DUP", "S1", "Duplicate", "Fe", 2000, "ug/L", None, 1],
    ["S9-DUP", "S9", "Split", "Pb", 95, "ug/L", None, 1],
]
