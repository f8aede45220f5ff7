"""Compares budget and actual, or before and after: the signed change, and whether it is welcome."""

from openpyxl import Workbook

from pctdiff.functions import formulas
from pctdiff.xlsx import palette
from pctdiff.xlsx.drawn import Chart
from tools.template_builder import inputs, look, pair
from tools.template_builder.listing import Column, Figure, Listing, notes, ranking, working
from tools.template_builder.pair import A, B, first_of
from tools.template_builder.summary import Charted, Summary

_SAMPLES = (
    ("Product sales", "Income", 120000, 131400),
    ("Service contracts", "Income", 45000, 41850),
    ("Training courses", "Income", 0, 3200),
    ("Currency gain or loss", "Income", -4000, -3000),
    ("Materials", "Cost", 52000, 57460),
    ("Wages", "Cost", 61000, 59170),
    ("Rent", "Cost", 9600, 9600),
    ("Marketing", "Cost", 8000, 10150),
    ("Travel", "Cost", 4500, 2970),
    ("Energy", "Cost", 3800, 4465),
    ("Software", "Cost", 2400, 2160),
    ("Trade fair", "Cost", 1900, None),
    ("Orders shipped", "Higher is better", 1800, 2200),
    ("Complaints", "Lower is better", 24, 31),
)

# For each type of line: the sign of a welcome change, and the line's sign in the net result.
_TYPES = {"Income": (1, 1), "Cost": (-1, -1), "Higher is better": (1, 0), "Lower is better": (-1, 0)}


def _by_type(position: int) -> str:
    """Returns a formula for one of the two signs of a line's type."""
    cases = (
        (f'LOWER(TRIM({{type}}))="{name.lower()}"', str(signs[position])) for name, signs in _TYPES.items()
    )
    return f'IFERROR({first_of(*cases)},"")'


def _headline() -> Figure:
    """Returns the change in net. Its label owns up to lines that lack a type or a readable amount."""
    left_out = "SUM({all_left_out})"
    label = f'="Change in net ("&IF({left_out},"lines left out: "&{left_out},"income less costs")&")"'
    return Figure(label, "SUM({all_net_b})-SUM({all_net_a})", look.SIGNED)


def _columns() -> list[Column]:
    # An income or a cost with one amount is in that side's total, so the net must take it in. The blank
    # may still be an oversight, so the line stays REVIEW until a 0 is typed.
    one_sided = f"IF(AND(N({{sign}})<>0,COUNTA({A},{B})=1),COUNT({A},{B}),0)"
    change = f'IF(COUNT({A},{B})+{{one_sided}}<2,"",{formulas.change(A, B)})'
    left_out = 'IF(OR({sign}="",AND({sign}<>0,{change}="")),SIGN(COUNTA({a},{b})),0)'
    effect = first_of(
        ('{welcome}=""', '"REVIEW"'),
        ("{change}=0", '"No change"'),
        ("{change}*{welcome}>0", '"Favourable"'),
        otherwise='"Unfavourable"',
    )
    remark = first_of(
        ('{welcome}=""', '"Choose a type"'),
        ("N({new_or_dropped})", f'IF({A}=0,"New line","Dropped line")'),
        (f"{A}=0", '"No percent of zero"'),
        (f"{A}<0", '"The base is negative"'),
    )
    unconfirmed = f'IF({A}="","New line?","Dropped line?")&" Blank counted as 0"'
    note = f"IF({{one_sided}},{unconfirmed},{pair.note(remark)})"

    def count(word: str, label: str = "") -> Figure:
        return Figure(label or word, f'COUNTIF({{all_effect}},"{word}")')

    def in_net(value: str) -> str:
        return f'IF({{change}}="","",N({{sign}})*{value})'

    old = Figure('="Net, "&{head_a}', "SUM({all_net_a})", look.MONEY)
    new = Figure('="Net, "&{head_b}', "SUM({all_net_b})", look.MONEY)
    part = Figure("Of which new or dropped", "SUM({all_new_or_dropped})", look.SIGNED)
    return [
        Column("line", "Line", 28, look.NAME, inputs.SHORT_TEXT, _headline()),
        Column("type", "Type", 22, look.WORDS, inputs.one_of(_TYPES), part),
        Column("a", "Budget", 18, look.MONEY, inputs.ANY_NUMBER, old, renamed=True),
        Column("b", "Actual", 18, look.MONEY, inputs.ANY_NUMBER, new, renamed=True),
        Column("change", "Change", 17, look.SIGNED, change),
        Column("pct", "Pct change\n(% of base)", 16, look.SIGNED, pair.PCT_CHANGE),
        Column("effect", "Effect", 16, look.VERDICT, pair.verdict(effect), count("Unfavourable")),
        notes(note, 30, count("REVIEW", "To review")),
        working("welcome", "Welcome sign", _by_type(0)),
        working("sign", "Sign in net", _by_type(1)),
        working("one_sided", "One amount only", one_sided),
        working("net_a", "Net, base", in_net(A)),
        working("net_b", "Net, compared", in_net(B)),
        working("new_or_dropped", "Net, new or dropped", in_net(f"IF(OR({A}=0,{B}=0),{{change}},0)")),
        working("left_out", "Left out of net", left_out),
        *ranking('IF(N({welcome})*N({change})=0,"",ROUND(ABS({change}),9))'),
    ]


def fill(book: Workbook) -> Chart:
    instructions = (
        "Type each line in the yellow cells, with costs as positive numbers. "
        "Its type decides what is favourable. Type over a header to rename a period."
    )
    lines = Listing("Lines", "Period change", instructions, _columns(), _SAMPLES)
    lines.add_to(book)
    keys = ("a", "b", "change", "pct", "effect")
    bars = (("Favourable", palette.TEAL), ("Unfavourable", palette.RED), ("REVIEW", palette.AMBER))
    plots = [Charted(word, colour, f'IF({{effect}}="{word}",{{change}},"")') for word, colour in bars]
    return Summary(lines, "Line", "{line}", keys, "The ten largest changes", plots).add_to(book)
