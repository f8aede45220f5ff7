"""Judges the recovery of spikes and control samples, each by its analyte's limits."""

from dataclasses import replace

from openpyxl import Workbook

from pctdiff.functions import cell_formulas, formulas
from pctdiff.measures.recovery import SPIKE_RECOVERY
from pctdiff.pass_rule.amounts import Cells
from pctdiff.pass_rule.interface import LimitTerm
from pctdiff.pass_rule.rule import Rule
from pctdiff.xlsx import palette
from pctdiff.xlsx.drawn import Chart
from tools.template_builder import analytes, checks, inputs, look, pair
from tools.template_builder.listing import Column, Listing, notes, ranking, working
from tools.template_builder.pair import A, B, first_of
from tools.template_builder.summary import Charted, Summary

_RESULT_SAMPLES = (
    ("W-101 MS", "Lead", 1.2, 20, 20.4),
    ("W-101 MSD", "Lead", 1.2, 20, 21.9),
    ("W-101 MS", "Zinc", 80, 50, 108),
    ("W-101 MSD", "Zinc", 80, 50, 112),
    ("W-102 MS", "Nitrate", 4.8, 2, 6.6),
    ("W-102 MS", "Copper", "<1", 25, 23.6),
    ("W-102 MS", "Chloride", 142, 20, 171),
    ("W-103 MS", "Phenol", "ND", 50, 31),
    ("W-103 MS", "Copper", 7.5, 25, 33.8),
    ("Control 1", "Lead", 0, 20, 19.3),
    ("Control 1", "Nitrate", 0, 5, 5.7),
    ("Control 1", "Chloride", 0, 50, 50.9),
)
_LIMIT_SAMPLES = (
    ("Lead", 75, 125),
    ("Zinc", 75, 125),
    ("Copper", 75, 125),
    ("Nitrate", 90, 110),
    ("Chloride", 80, 120),
    ("Phenol", 20, 120),
)

_CELLS = Cells(A, B, added="{added}")
_TYPED = "{unspiked},{added},{b}"
_NONDETECTS = ("ND", "N.D.", "BDL", "U", "not detected")
_ASKS = "This is not a number. Keep it, and the spike is marked REVIEW."
_RESULT = replace(inputs.ANY_NUMBER, message=_ASKS, strict=False)
_UNSPIKED = inputs.Accepts(
    "textLength",
    "0",
    "40",
    "Type a number without its unit, or a non-detect such as ND or <0.5.",
    prompt="ND or <0.5 counts as 0. For a control sample, type 0.",
)


def _limit_columns() -> list[Column]:
    fault = analytes.fault(
        "{low}:{high}",
        ("COUNT({low},{high})=0", '"No limit given"'),
        ("AND(COUNT({low},{high})=2,{low}>{high})", '"Low limit over high limit"'),
    )
    rule = first_of(
        ('{key}=""', '""'),
        ('{fault}<>""', '"REVIEW: "&{fault}'),
        ('{low}=""', '{high}&"% or less"'),
        ('{high}=""', '{low}&"% or more"'),
        otherwise='{low}&"% to "&{high}&"%"',
    )
    # Only a spike that was judged says something of the method's bias.
    mean = 'IF({key}="","",IFERROR(AVERAGEIFS({results_judged},{results_key},{key}),""))'
    return [
        analytes.IN_LIMITS,
        Column("low", "Low limit\n(%)", 15, look.NUMBER, inputs.PERCENT_LIMIT),
        Column("high", "High limit\n(%)", 15, look.NUMBER, inputs.PERCENT_LIMIT),
        Column("rule", "A recovery passes at", 36, look.WORDS, rule),
        *analytes.tallies("Spikes"),
        Column("mean", "Mean\nrecovery (%)", 17, look.PERCENT, mean),
        analytes.KEY,
        fault,
    ]


def _unspiked_as_counted() -> str:
    """Returns a formula for the unspiked result as a number. Of texts, only a non-detect has one."""
    text = "TRIM({unspiked})"
    tests = [f'LEFT({text})="<"', f'RIGHT({text},2)=" U"', *(f'{text}="{word}"' for word in _NONDETECTS)]
    return f'IF(ISNUMBER({{unspiked}}),{{unspiked}},IFERROR(IF(OR({",".join(tests)}),0,""),""))'


def _why_unjudged() -> str:
    return first_of(
        (f"COUNTA({_TYPED})=0", '""'),
        (f"COUNTA({_TYPED})>COUNT({A},{{added}},{B})", formulas.text(cell_formulas.NOT_A_NUMBER)),
        (f"COUNT({{added}},{B})<2", formulas.text(cell_formulas.MISSING)),
        (f'{A}=""', '"No unspiked result: type 0 for a control"'),
        *((doubt.formula(_CELLS), formulas.text(doubt.reason)) for doubt in reversed(SPIKE_RECOVERY.doubts)),
        otherwise="{fault}",
    )


def _result_columns() -> list[Column]:
    has_numbers = f"COUNT({A},{{added}},{B})=3"
    ratio = formulas.pct_recovery(B, "{added}", A)._replace(is_zero="{added}<=0")
    recovery = f'IF({has_numbers},{ratio.in_cell(pair.UNDEFINED, "*100")},"")'
    bounds = {key: LimitTerm(f"{{{key}}}", is_live=True) for key in ("low", "high")}
    assert SPIKE_RECOVERY.percentage
    within = Rule(SPIKE_RECOVERY.percentage, bounds).formula(_CELLS, bounds)
    check = first_of(
        (f"COUNTA({_TYPED})=0", '""'), ('{judged}=""', '"REVIEW"'), ("{within}", '"PASS"'), otherwise='"FAIL"'
    )
    note = first_of(
        ('{check}="FAIL"', 'IF({pct}<N({low}),"Under the low limit","Over the high limit")'),
        ('AND({check}="PASS",ISTEXT({unspiked}))', '"The non-detect counts as 0"'),
        otherwise="{why}",
    )
    return [
        Column("sample", "Sample", 16, look.NAME, inputs.SHORT_TEXT, checks.ROWS),
        analytes.in_results("spikes"),
        Column("unspiked", "Unspiked\nresult", 14, look.NUMBER, _UNSPIKED),
        Column("added", "Spike\nadded", 12, look.NUMBER, inputs.NOT_NEGATIVE),
        Column("b", "Spiked\nresult", 12, look.NUMBER, _RESULT),
        Column("pct", "Pct recovery\n(% of spike)", 17, look.PERCENT, recovery),
        Column("low", "Low limit\n(%)", 14, look.NUMBER, _beside_a_spike("low"), checks.PASS_RATE),
        Column("high", "High limit\n(%)", 14, look.NUMBER, _beside_a_spike("high"), checks.PASSED),
        Column("check", "Check", 12, look.VERDICT, check, checks.FAILED),
        notes(note, 40, checks.TO_REVIEW),
        *analytes.LOOKUP,
        working("a", "Unspiked, counted", _unspiked_as_counted()),
        working("why", "Why not judged", _why_unjudged()),
        working("judged", "Judged recovery", 'IF({why}="",{pct},"")'),
        working("within", "Within limits", f'IF({{judged}}="","",{within})'),
        working("under", "Points under", "IF(COUNT({judged},{low})=2,ROUND({low}-{judged},9),)"),
        working("over", "Points over", "IF(COUNT({judged},{high})=2,ROUND({judged}-{high},9),)"),
        *ranking('IF({judged}="","",MAX({under},{over}))'),
    ]


def _beside_a_spike(key: str) -> str:
    return f'IF(COUNTA({_TYPED}),{analytes.limit(key)},"")'


def fill(book: Workbook) -> Chart:
    result_columns, limit_columns = _result_columns(), _limit_columns()
    instructions = (
        "Set each analyte's limits on the Limits sheet, then type each spike in the yellow cells, "
        "with its three amounts in one unit."
    )
    outside = analytes.seen_from_outside("Limits", limit_columns)
    results = Listing("Results", "Spike recovery", instructions, result_columns, _RESULT_SAMPLES, outside)
    results.add_to(book)
    instructions = "Give the lowest recovery that passes (75 for 75%), the highest, or both."
    outside = analytes.seen_from_outside("Results", result_columns)
    Listing("Limits", "Limits by analyte", instructions, limit_columns, _LIMIT_SAMPLES, outside).add_to(book)
    keys = ("added", "pct", "low", "high", "check")
    title = "The ten recoveries furthest outside their limits, or nearest to them (%)"
    plots = checks.plots("{pct}", Charted("100%", palette.INK, level=100))
    return Summary(results, "Sample and analyte", '{sample}&" "&{analyte}', keys, title, plots).add_to(book)
