"""Compares two quotes for each item: the gap, who is cheaper, and the saving."""

from openpyxl import Workbook

from pctdiff.xlsx import palette
from pctdiff.xlsx.drawn import Chart
from tools.template_builder import checks, inputs, look, pair
from tools.template_builder.listing import Column, Figure, Listing, notes, ranking, working
from tools.template_builder.pair import A, B, first_of
from tools.template_builder.summary import Charted, Summary

_SAMPLES = (
    ("Office chair", 12, 90, 110),
    ("Standing desk", 6, 415, 389),
    ("Monitor, 27 inch", 12, 229, 214.5),
    ("Docking station", 12, 118, 131),
    ("Keyboard and mouse", 15, 34.9, 34.9),
    ("Desk lamp", 12, 27.5, 22.8),
    ("Copy paper, box", 40, 21.4, 23.15),
    ("Toner cartridge", 8, 74, 62.5),
    ("Network cable, 3 m", 60, 3.2, 3.6),
    ("Filing cabinet", 4, 142, 169),
    ("Whiteboard", 3, 86, 79),
    ("Monitor arm", 12, 0, 46),
    ("Headset", 10, 58, None),
)

_FIRST, _SECOND = "{head_a}", "{head_b}"
# A price of zero is mostly a supplier's way to say "no quote".
_NO_PRICE = f"MIN({A},{B})<=0"


def _columns() -> list[Column]:
    has_quantity = checks.usable("{quantity}")
    cheaper = first_of(
        (_NO_PRICE, '"REVIEW"'), (f"{A}<{B}", _FIRST), (f"{B}<{A}", _SECOND), otherwise='"Same price"'
    )
    saving = first_of((_NO_PRICE, '""'), (has_quantity, "{gap}*{quantity}"), otherwise='"REVIEW"')
    note = first_of(
        (_NO_PRICE, '"A quote is zero or negative"'),
        ('{saving}="REVIEW"', '"Needs a quantity, 0 or more"'),
    )

    def cost(price: str) -> str:
        return f'IF(ISNUMBER({{saving}}),{{quantity}}*{price},"")'

    first = Figure(f'="All from "&{_FIRST}', "SUM({all_cost_a})", look.MONEY)
    second = Figure(f'="All from "&{_SECOND}', "SUM({all_cost_b})", look.MONEY)
    best = Figure("Cheaper of each", "SUM({all_cost_best})", look.MONEY)
    one_supplier = f"MIN({first.formula},{second.formula})"
    split = Figure("Splitting the order saves", f"{one_supplier}-{best.formula}", look.MONEY)
    total = Figure("Total saving", "SUM({all_saving})", look.MONEY)
    review = 'COUNTIF({all_cheaper},"REVIEW")+COUNTIF({all_saving},"REVIEW")'
    return [
        Column("item", "Item", 28, look.NAME, inputs.SHORT_TEXT, split),
        Column("quantity", "Quantity", 13, look.NUMBER, inputs.NOT_NEGATIVE),
        Column("a", "Supplier A", 19, look.PRICE, inputs.ANY_NUMBER, first, renamed=True),
        Column("b", "Supplier B", 19, look.PRICE, inputs.ANY_NUMBER, second, renamed=True),
        Column("gap", "Gap\nper unit", 14, look.PRICE, pair.GAP),
        Column("pct", "Pct diff\n(% of mean)", 16, look.PERCENT, pair.PCT_DIFF),
        Column("cheaper", "Cheaper", 18, look.VERDICT, pair.verdict(cheaper), best),
        Column("saving", "Saving at\nthis quantity", 17, look.MONEY, pair.measure(saving), total),
        notes(pair.note(note), 26, Figure("To review", review)),
        working("cost_a", "Cost, first", cost(A)),
        working("cost_b", "Cost, second", cost(B)),
        working("cost_best", "Cost, cheaper", cost(f"MIN({A},{B})")),
        *ranking('IF(N({saving})>0,ROUND({saving},9),"")'),
    ]


def fill(book: Workbook) -> Chart:
    instructions = (
        "Type the suppliers' names over their headers, then quantities and unit prices in the yellow cells. "
        "Totals leave out rows marked REVIEW."
    )
    quotes = Listing("Quotes", "Supplier quotes", instructions, _columns(), _SAMPLES)
    quotes.add_to(book)
    keys = ("quantity", "a", "b", "cheaper", "saving")
    title = "The ten largest savings, and who offers them"
    plots = [
        Charted(f'={_FIRST}&" is cheaper"', palette.NAVY, f'IF({A}<{B},{{saving}},"")'),
        Charted(f'={_SECOND}&" is cheaper"', palette.SKY, f'IF({B}<{A},{{saving}},"")'),
    ]
    return Summary(quotes, "Item", "{item}", keys, title, plots).add_to(book)
