"""Makes the example workbooks: `python examples/make_examples.py`. Every figure in them is invented."""

import datetime
import sys
from collections.abc import Sequence
from pathlib import Path

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

DUPLICATES = [
    ("W-101", "Nitrate", 4.8, 5.2, 20),
    ("W-102", "Chloride", 112, 109, 10),
    ("W-103", "Sulfate", 90, 110, 20),
    ("W-104", "Lead", 0.012, 0.019, 25),
    ("W-105", "Zinc", "<0.005", 0.007, 25),
    ("W-106", "Boron", 0.268, 0.267, 25),
    ("W-107", "Total nitrogen", 11.2, 14.4, 25),
    ("W-108", "Calcium", 61.5, None, 10),
    ("W-109", "Copper", "ND", "ND", 25),
    ("W-110", "Iron", 0, 0.04, 25),
    ("W-111", "Sodium", "1,240.0", 1195, 10),
    ("W-112", "Fluoride", 0.7, "spilt", 15),
]
PERIODS = [
    ("Hardware", 182_000, 204_500),
    ("Services", 96_400, 91_200),
    ("Licences", 0, 18_000),
    ("Currency result", -4_000, -3_000),
]
ANALYTES = [  # with a usual result and the reporting limit, in water
    ("Arsenic", "ug/L", 14, 1),
    ("Copper", "ug/L", 46, 2),
    ("Lead", "ug/L", 3.1, 1),
    ("Zinc", "ug/L", 180, 10),
]
# For each batch, its samples: the matrix, and for each analyte what the two results are times the usual one.
BATCHES = {
    "batch-1": {
        ("MW-1", "Water"): [(1, 1.06), (1.2, 1.55), (0.6, 0.9), (1, 0.97)],
        ("MW-2", "Water"): [("U", "U"), (0.8, 0.83), (2.4, 2.5), (1.3, 1.21)],
        ("SB-4", "Soil"): [(0.7, 0.92), (1.1, 1), (9, 14), (0.6, 0.66)],
    },
    "batch-2": {
        ("MW-3", "Water"): [(1.5, 1.42), (0.5, 0.52), ("U", 0.5), (0.9, 1.17)],
        ("SB-7", "Soil"): [(0.9, 1), (2, "R"), (7, 11.5), (1.4, 1.1)],
    },
    "batch-3": {
        ("MW-1", "Water"): [(1.1, 1.04), (1.3, 1.25), (0.8, 0.7), (1, None)],
        ("MW-5", "Water"): [(2, 2.1), (0.9, 1.24), (3, 3.2), (0.7, 0.74)],
    },
}
FORECAST = {
    "UK": {"Product": (420, 435, 450, 480), "Service": (150, 150, 155, 160), "Other": (12, 12, 12, 12)},
    "US": {"Product": (260, 275, 290, 310), "Service": (60, 62, 64, 66), "Other": (8, 8, 9, 9)},
}
REVISED_FORECAST = {
    "UK": {
        "Product": (420, 435, 472, 515),
        "Licences": (0, 0, 18, 25),
        "Service": (150, 150, 155, 160),
        "Other": (12, 12, 12, 12),
    },
    "US": {"Product": (260, 275, 290, 268), "Service": (60, 62, 64, 66), "Other": (8, 8, 11, 9)},
}
BUDGET = {
    "Income": [("Product sales", 420_000, 463_700), ("Services", 150_000, 135_600), ("Grants", None, 12_000)],
    "Costs": [
        ("Salaries", 310_000, 318_400),
        ("Rent", 48_000, 48_000),
        ("Travel", 18_000, 23_950),
        ("Software", 22_000, 17_300),
        ("Postage", 900, 1_250),
    ],
}
FONT = {"font_name": "Calibri", "bottom": 1, "bottom_color": "#D0D7E2"}
HEADER = FONT | {"bold": True, "font_color": "white", "bg_color": "#1F3864"}


def start(book: Workbook, name: str, title: str, headers: Sequence[object], words: int) -> Worksheet:
    """The first `words` columns hold words, and the rest numbers."""
    book.set_properties({"created": datetime.datetime(2026, 1, 1)})  # so that the file is reproducible
    sheet = book.add_worksheet(name)
    sheet.write("A1", title, book.add_format({"bold": True, "font_size": 14, "font_color": "#1F3864"}))
    for column, header in enumerate(headers):
        sheet.write(
            2, column, header, book.add_format(HEADER | {"align": "left" if column < words else "right"})
        )
    sheet.set_column(0, words - 1, 15)
    sheet.set_column(words, len(headers) - 1, 10)
    sheet.freeze_panes(3, 0)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    return sheet


def duplicates(path: Path) -> None:
    with Workbook(path) as book:
        headers = ["Sample", "Analyte", "First", "Second", "Limit"]
        sheet = start(book, "Results", "Field duplicates in mg/L (invented data)", headers, 2)
        left, right = book.add_format(FONT), book.add_format(FONT | {"align": "right"})
        for row, cells in enumerate(DUPLICATES, 3):
            sheet.write_row(row, 0, cells[:2], left)
            sheet.write_row(row, 2, cells[2:], right)
        sheet.autofilter(2, 0, 2 + len(DUPLICATES), 4)
        sheet.write(4 + len(DUPLICATES), 0, "Note: ND means not detected.", book.add_format({"italic": True}))


def periods(path: Path) -> None:
    with Workbook(path) as book:
        sheet = start(book, "Revenue", "Revenue by line (invented data)", ["Line", 2024, 2025], 1)
        money = FONT | {"num_format": '"$"#,##0'}
        for row, cells in enumerate(PERIODS, 3):
            sheet.write_row(row, 0, cells, book.add_format(money))
        bold, last = book.add_format(money | {"bold": True}), 3 + len(PERIODS)
        sheet.write(last, 0, "Total", bold)
        for column, letter in ((1, "B"), (2, "C")):
            total = sum(cells[column] for cells in PERIODS)
            sheet.write_formula(last, column, f"=SUM({letter}4:{letter}{last})", bold, total)


def batch(path: Path, name: str) -> None:
    with Workbook(path) as book:
        headers = [
            "Sample",
            "Matrix",
            "Analyte",
            "Unit",
            "RL",
            "Result",
            "Qualifier",
            "Duplicate",
            "Dup qualifier",
        ]
        sheet = start(
            book, "Results", f"Field duplicates, {name.replace('-', ' ')} (invented data)", headers, 4
        )
        sheet.set_column(0, 3, 9)
        sheet.set_column(8, 8, 13)
        left, right, row = book.add_format(FONT), book.add_format(FONT | {"align": "right"}), 3
        for (sample, matrix), shares in BATCHES[name].items():
            for (analyte, unit, usual, level), pair in zip(ANALYTES, shares, strict=True):
                cells: list[object] = [level]
                for share in pair:
                    result = level if isinstance(share, str) else share and float(f"{share * usual:.3g}")
                    is_estimate = result and result < 3 * level
                    cells += [result, share if isinstance(share, str) else "J" if is_estimate else None]
                sheet.write_row(
                    row, 0, [sample, matrix, analyte, unit if matrix == "Water" else "mg/kg"], left
                )
                sheet.write_row(row, 4, cells, right)
                row += 1


def budget(path: Path) -> None:
    with Workbook(path) as book:
        sheet = start(book, "Q1", "Budget against actuals (invented data)", ["Line", "Budget", "Actual"], 1)
        money = FONT | {"num_format": '"$"#,##0'}
        words, bold = book.add_format(FONT), book.add_format(money | {"bold": True})
        inputs = money | {"font_color": "#0000FF"}
        row = 3
        for heading, lines in BUDGET.items():
            sheet.write(row, 0, heading, book.add_format({"bold": True}))
            for offset, (name, *amounts) in enumerate(lines, 1):
                sheet.write(row + offset, 0, name, words)
                sheet.write_row(row + offset, 1, amounts, book.add_format(inputs))
            first, row = row + 2, row + len(lines) + 1
            sheet.write(row, 0, f"Total {heading.lower()}", bold)
            for column, letter in ((1, "B"), (2, "C")):
                total = sum(cells[column] or 0 for cells in lines)
                sheet.write_formula(row, column, f"=SUM({letter}{first}:{letter}{row})", bold, total)
            row += 1
        settings = book.add_worksheet("Settings")
        settings.set_column(0, 0, 24)
        for row, (name, value, code) in enumerate(
            [("Tolerance", 0.1, "0%"), ("Ignore up to", 1000, '"$"#,##0')]
        ):
            settings.write(row, 0, name)
            settings.write(row, 1, value, book.add_format({"num_format": code, "font_color": "#0000FF"}))
        book.define_name("Tolerance", "=Settings!$B$1")


def forecast(
    path: Path, regions: dict[str, dict[str, Sequence[int]]], typed_over: dict[str, int] | None = None
) -> None:
    """Writes revenue by region and quarter. `typed_over` are constants in the place of totals."""
    with Workbook(path) as book:
        book.set_properties({"created": datetime.datetime(2026, 1, 1)})
        sheet = book.add_worksheet("Revenue")
        sheet.hide_gridlines(2)
        sheet.set_column(0, 0, 18)
        plain = book.add_format({"num_format": "#,##0"})
        bold = book.add_format({"num_format": "#,##0", "bold": True})
        header = {"bold": True, "bottom": 1}
        sheet.write("A1", "Revenue forecast", book.add_format({"bold": True, "font_size": 14}))
        sheet.write("A3", "$000", book.add_format(header))
        sheet.write_row("B3", ["Q1", "Q2", "Q3", "Q4", "Year"], book.add_format(header | {"align": "right"}))
        row = 4
        for region, lines in regions.items():
            sheet.write(f"A{row}", region, bold)
            first = row + 1
            for row, (name, amounts) in enumerate(lines.items(), first):
                sheet.write_row(f"A{row}", [name, *amounts], plain)
                sheet.write_formula(f"F{row}", f"=SUM(B{row}:E{row})", plain, sum(amounts))
            row += 1
            sheet.write(f"A{row}", f"Total {region}", bold)
            totals = [sum(quarter) for quarter in zip(*lines.values(), strict=True)]
            for letter, total in zip("BCDEF", [*totals, sum(totals)], strict=True):
                sheet.write_formula(f"{letter}{row}", f"=SUM({letter}{first}:{letter}{row - 1})", bold, total)
            row += 1
        for address, number in (typed_over or {}).items():
            sheet.write_number(address, number, bold)


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent
    duplicates(folder / "duplicates.xlsx")
    periods(folder / "periods.xlsx")
    budget(folder / "budget.xlsx")
    (folder / "march").mkdir(exist_ok=True)
    forecast(folder / "forecast-v1.xlsx", FORECAST)
    forecast(folder / "forecast-v2.xlsx", REVISED_FORECAST, typed_over={"E14": 385})
    for name in BATCHES:
        batch(folder / "march" / f"{name}.xlsx", name)
