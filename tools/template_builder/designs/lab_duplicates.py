"""Judges duplicate results, each by its analyte's limits."""

from openpyxl import Workbook

from pctdiff.pass_rule.amounts import PERCENT_DIFFERENCE
from pctdiff.xlsx import palette
from pctdiff.xlsx.drawn import Chart
from tools.template_builder import analytes, checks, inputs, look, pair
from tools.template_builder.listing import Column, Listing, notes, working
from tools.template_builder.pair import A, B, first_of
from tools.template_builder.summary import Charted, Summary

_RESULT_SAMPLES = (
    ("W-101", "Nitrate", 4.8, 5.2),
    ("W-101", "Lead", 1.2, 1.9),
    ("W-101", "pH", 7.21, 7.28),
    ("W-102", "Nitrate", 11.2, 14.4),
    ("W-102", "Lead", 18.4, 24.9),
    ("W-102", "Chloride", 142, 151),
    ("W-103", "Copper", 36.5, 33.8),
    ("W-103", "Turbidity", 0.4, 0.7),
    ("W-103", "pH", 6.82, 7.09),
    ("W-104", "Chloride", 88, 90),
    ("W-104", "Copper", 7.5, 8.6),
    ("W-104", "Zinc", 52, 55),
    ("W-105", "Lead", "<0.5", 0.8),
    ("W-105", "Turbidity", 6.1, 6.6),
)
_LIMIT_SAMPLES = (
    ("Nitrate", "mg/L", 25, 0.1, 0.5),
    ("Lead", "µg/L", 20, 1, 5),
    ("Copper", "µg/L", 20, 2, None),
    ("Chloride", "mg/L", 10, None, None),
    ("Turbidity", "NTU", 15, None, 1),
    ("pH", "units", None, 0.2, None),
)

_PERCENT_WORDS = '{limit_pct}&"% of mean"'
_ABSOLUTE_WORDS = 'TRIM({abs_limit}&" "&{unit})'

_RESULT = inputs.Accepts(
    "decimal", "-1E+300", "1E+300", "This is not a number. Keep it, and the pair is marked REVIEW.", False
)


def _limit_columns() -> list[Column]:
    no_percent, no_absolute, no_level = '{limit_pct}=""', '{abs_limit}=""', '{below}=""'
    fault = analytes.fault("{limit_pct}:{below}", ("COUNT({limit_pct},{abs_limit})=0", '"No limit given"'))
    rule = first_of(
        ('{key}=""', '""'),
        ('{fault}<>""', '"REVIEW: "&{fault}'),
        (no_percent, _ABSOLUTE_WORDS),
        (f"AND({no_absolute},{no_level})", _PERCENT_WORDS),
        (no_absolute, f'{_PERCENT_WORDS}&", or both results under "&{{below}}'),
        (no_level, f'{_PERCENT_WORDS}&", or "&{_ABSOLUTE_WORDS}'),
        otherwise=f'{_ABSOLUTE_WORDS}&" under "&{{below}}&", else "&{_PERCENT_WORDS}',
    )
    return [
        analytes.IN_LIMITS,
        Column("unit", "Unit", 10, look.NAME, inputs.SHORT_TEXT),
        Column("limit_pct", "Percent limit\n(% of mean)", 17, look.NUMBER, inputs.PERCENT_LIMIT),
        Column("abs_limit", "Absolute\nlimit", 14, look.NUMBER, inputs.NOT_NEGATIVE),
        Column("below", "Applies\nbelow", 14, look.NUMBER, inputs.NOT_NEGATIVE),
        Column("rule", "A pair passes within", 40, look.WORDS, rule),
        *analytes.tallies("Pairs"),
        analytes.KEY,
        fault,
    ]


def _result_columns() -> list[Column]:
    limits = {"limit": "{limit_pct}", "abs_limit": "{abs_limit}", "below": "{below}"}
    allowed = f'IF({{limit_pct}}="",{{abs_limit}},{checks.allowed(PERCENT_DIFFERENCE, limits)})'
    exempt = f'AND({{abs_limit}}="",MAX(ABS({A}),ABS({B}))<N({{below}}))'
    applied = first_of(
        ('{fault}<>""', "{fault}"),
        ("{exempt}", '"Both under "&{below}'),
        ("{allowed}={abs_limit}", _ABSOLUTE_WORDS),
        otherwise=_PERCENT_WORDS,
    )
    share = f"IF({{exempt}}=TRUE,{pair.UNDEFINED},{checks.share('{gap}')})"
    note = first_of(
        ('{check}="REVIEW"', checks.NO_LIMIT),
        ('OR({check}="FAIL",{limit_pct}="")', '""'),
        (checks.within_percent(PERCENT_DIFFERENCE, "{limit_pct}"), '""'),
        ("{exempt}", checks.BOTH_LOW),
        otherwise=checks.WITHIN_ABSOLUTE,
    )
    return [
        Column("sample", "Sample", 14, look.NAME, inputs.SHORT_TEXT, checks.ROWS),
        analytes.in_results("pairs"),
        Column("a", "Result", 12, look.NUMBER, _RESULT),
        Column("b", "Duplicate", 14, look.NUMBER, _RESULT),
        Column("gap", "Abs diff", 13, look.DIFFERENCE, pair.GAP),
        Column("pct", "Pct diff\n(% of mean)", 16, look.PERCENT, pair.PCT_DIFF),
        Column("applied", "Limit applied", 17, look.NUMBER, pair.measure(applied)),
        Column("allowed", "Allowed\nabs diff", 13, look.NUMBER, pair.measure(allowed), checks.PASS_RATE),
        Column("share", "Difference\n(% of limit)", 15, look.PERCENT, share, checks.PASSED),
        Column("check", "Check", 12, look.VERDICT, checks.VERDICT, checks.FAILED),
        notes(pair.note(note), 29, checks.TO_REVIEW),
        *analytes.LOOKUP,
        working("unit", "Unit", f'IF({{fault}}="",{analytes.looked_up("unit")}&"","")'),
        working("limit_pct", "Percent limit", analytes.limit("limit_pct")),
        working("abs_limit", "Absolute limit", analytes.limit("abs_limit")),
        working("below", "Applies below", analytes.limit("below")),
        working("exempt", "Both under", pair.measure(exempt)),
        *checks.RANKING,
    ]


def fill(book: Workbook) -> Chart:
    result_columns, limit_columns = _result_columns(), _limit_columns()
    instructions = (
        "Set each analyte's limits on the Limits sheet, then type each pair of results in the yellow cells."
    )
    outside = analytes.seen_from_outside("Limits", limit_columns)
    results = Listing("Results", "Lab duplicates", instructions, result_columns, _RESULT_SAMPLES, outside)
    results.add_to(book)
    instructions = (
        "Give a percent limit (20 for 20%), an absolute limit or both. "
        "If either result is under Applies below, the absolute limit decides."
    )
    outside = analytes.seen_from_outside("Results", result_columns)
    Listing("Limits", "Limits by analyte", instructions, limit_columns, _LIMIT_SAMPLES, outside).add_to(book)
    keys = ("gap", "pct", "applied", "share", "check")
    title = "The ten largest differences against their limits (% of limit)"
    plots = checks.plots("{share}", Charted("Limit", palette.INK, level=100))
    return Summary(results, "Sample and analyte", '{sample}&" "&{analyte}', keys, title, plots).add_to(book)
