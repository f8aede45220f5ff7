"""Sheets of every shape drawn at random, with options to check them by and edits that a user might make."""

import datetime
import re
from dataclasses import dataclass, field

from openpyxl.utils import get_column_letter

from pctdiff.values.cells import NA
from support.books import make

ROWS = 24
SHAPES = ["pair", "many", "across", "among", "lag", "lag in groups", "lag by date", "match"]
TEXTS = ["n/a", "-", "ND", "<5", "10 U", "11 J", "9 R", ">20", "spilt", "1,010.50", "12", "10 mg/L", "9 ug/L"]
TEXTS += ["12%", "10 Cr", "0:10:00", "11 mW", "10 MW"]
QUALIFIERS = ["J", "U", "UJ", "R", "B", "j", "<", ">"]
UNITS = ["ug/L", "MG/L", None]
ODD_LIMITS = [None, -5, "n/a", "15", "ten", 0]


def value(random):
    """Mostly numbers that are near enough for either verdict."""
    draw = random.random()
    if draw < 0.7:
        return random.randint(32, 52) / 4
    return random.choice([None, None, 0, -10, 2, 3, NA]) if draw < 0.85 else random.choice(TEXTS)


def qualifier(random):
    return random.choice(QUALIFIERS) if random.random() < 0.3 else None


def unit(random):
    return random.choice(UNITS) if random.random() < 0.2 else "mg/L"


def limit(usual):
    return lambda random: random.choice(ODD_LIMITS if random.random() < 0.2 else usual)


@dataclass
class LiveSheet:
    shape: str
    options: dict = field(default_factory=dict)
    editable: dict = field(default_factory=dict)  # by header, what draws a cell
    fixed: dict = field(default_factory=dict)  # by header, the cells
    rules: tuple = (("Site", "Limit", "Abs limit"), ("N", 10, None), ("S", 25, 1))  # a table of limits
    retyped_rules: tuple = (5, 30)  # what may be typed over its first limit

    def write(self, path, random):
        drawn = {header: [draw(random) for _ in range(ROWS)] for header, draw in self.editable.items()}
        columns = self.fixed | drawn

        def add_limits(book, _):
            sheet = book.add_worksheet("Rules")
            for number, row in enumerate(self.rules):
                sheet.write_row(number, 0, row)
            book.add_worksheet("Settings").write("B2", 15)

        return make(path, [list(columns), *zip(*columns.values(), strict=True)], then=add_limits)

    def edits(self, random, stored):
        """Steps for LibreOffice on the annotated sheet: some typing, and in most cases a sort."""
        title, headers = stored.title, [cell.value for cell in stored[1]]
        cells = {}
        for header, *column in stored.columns:
            if draw := self.editable.get(header.value.partition(" (")[0]):
                for cell in random.sample(column, 5):
                    cells[cell.coordinate] = _as_typed(draw(random))
                for cell in random.sample(column, 5):
                    cells[cell.coordinate] = _as_typed(_retyped(random, cell.value))
        steps = [[title, "put", cells]]
        if self.options.get("limit") == "Settings!B2":
            steps.append(["Settings", "put", {"B2": random.choice([5, 30])}])
        if "limits" in self.options:
            steps.append(["Rules", "put", {"B2": _as_typed(random.choice(self.retyped_rules))}])
        if random.random() < 0.6:
            area = f"A2:{get_column_letter(len(headers))}{ROWS + 1}"
            steps.append([title, "sort_rows", area, random.choice([2, random.randint(3, len(headers))])])
        return steps


def _retyped(random, cell):
    """The cell as it looks, but stored otherwise, as after "Convert to Number" or a paste."""
    if cell in (None, NA.code):
        return cell
    if isinstance(cell, str):
        is_number = re.fullmatch(r"[\d,.]+", cell)
        return float(cell.replace(",", "")) if is_number else random.choice([cell.swapcase(), f"{cell} "])
    return f"{cell:g}"


def _as_typed(cell):
    if cell in (NA, NA.code):
        return "=NA()"
    return f"'{cell}" if isinstance(cell, str) else "" if cell is None else cell


def drawn_sheet(random, shape):
    sheet = sheet_of_values(random, shape)
    _add_limits(random, sheet)
    _add_other_options(random, sheet)
    return sheet


def sheet_of_values(random, shape):
    """Returns a sheet with its values and their companions, and no limit yet."""
    sheet = LiveSheet(shape)
    order = list(range(ROWS))
    first, second = random.sample(order[ROWS // 3 :], 2)
    order[first], order[second] = order[second], order[first]
    sheet.fixed["ID"] = [f"S{number}" for number in range(ROWS)]
    sheet.fixed["Order"] = order  # to sort by it swaps two rows, and leaves the others where they are
    sheet.fixed["Site"] = ["NSE"[number % 3] for number in range(ROWS)]
    sheet.fixed["Month"] = [(datetime.date(2024, 1 + n // 3, 1), "yyyy-mm-dd") for n in range(ROWS)]
    names, sheet.options = _columns(shape)
    has_qualifiers, has_units = random.random() < 0.6, random.random() < 0.5
    for name in names:
        sheet.editable[name] = value
        if has_qualifiers:
            sheet.editable[f"{name} Qualifier"] = qualifier
        if has_units:
            sheet.editable[f"{name} Unit"] = unit
    return sheet


def _columns(shape):
    three = ["First", "Second", "Third"]
    series = {"b": "Sales", "lag": 1}
    return {
        "pair": (three[:2], {"a": "First", "b": "Second"}),
        "match": (three[:2], {"key": "ID", "value": "First=Second"}),
        "many": (three, {"a": "First", "b": ["Second", "Third"]}),
        "across": (three, {"across": "First:Third"}),
        "among": (three, {"among": three}),
        "lag": (["Sales"], series),
        "lag in groups": (["Sales"], series | {"group": "Site"}),
        "lag by date": (["Sales"], series | {"lag": "1m", "date": "Month", "group": "Site"}),
    }[shape]


def _add_limits(random, sheet):
    kinds = [{"limit": 15}, {"limit": "Most"}, {"limit": "2*Most"}, {"abs_limit": "Gap"}]
    if sheet.shape != "match":
        kinds += [{"limit": "Settings!B2"}, {"limits": "Rules"}]
    limits = random.choice(kinds)
    if "limit" in limits:
        limits |= random.choice([{}, {"abs_limit": 1}, {"abs_limit": "Gap"}])
        limits |= random.choice([{}, {}, {"below": 10}, {"below": "Low"}, {"below": "5*Gap"}])
    sheet.options |= limits
    for header, usual in (("Most", [5, 10, 20]), ("Gap", [0.5, 1, 2]), ("Low", [9, 10, 11])):
        if any(header in str(spec) for spec in limits.values()):
            sheet.editable[header] = limit(usual)


def _add_other_options(random, sheet):
    is_pair = sheet.shape != "among"
    rules = [{}, {"preset": "duplicates"}, {"preset": "quotes"}]
    if is_pair:
        rules += [{"preset": "accuracy"}, *({"preset": "variance", "fail_on": x} for x in ("rise", "fall"))]
    sheet.options |= random.choice(rules)
    sheet.options["missing"] = random.choice(["review", "skip", "zero"][: 3 if is_pair else 2])
    sheet.options["nondetect"] = random.choice(["skip", "limit", "half"])
    sheet.options["fraction"] = random.random() < 0.2
    sheet.options["write"] = "functions" if random.random() < 0.15 else "formulas"
