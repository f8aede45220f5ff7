"""Judges measured values against accepted ones, with a tolerance."""

from openpyxl import Workbook

from pctdiff.pass_rule.amounts import PERCENT_ERROR
from pctdiff.xlsx import palette
from pctdiff.xlsx.drawn import Chart
from tools.template_builder import checks, inputs, look, pair
from tools.template_builder.listing import Column, Listing, Setting, notes, working
from tools.template_builder.pair import A, B, first_of
from tools.template_builder.summary import Charted, Summary

_SAMPLES = (
    ("Balance, 100 g", 100, 100.04, 0.1, None),
    ("Pipette, 1000 µL", 1000, 987, 1, None),
    ("Pipette, 200 µL", 200, 201.1, None, None),
    ("Ice bath, 0 °C", 0, 0.3, None, 0.5),
    ("Freezer, −20 °C", -20, -19.2, None, 1),
    ("Pressure, 250 kPa", 250, 255, None, None),
    ("Caliper, 25 mm", 25, 25.04, 0.1, 0.05),
    ("Voltmeter, 12 V", 12, 11.96, 0.5, None),
    ("Flow, 40 L/min", 40, 41.3, None, None),
    ("Torque, 60 N·m", 60, 59.4, 4, None),
    ("Timer, 600 s", 600, None, None, None),
)


def _columns() -> list[Column]:
    own = "{own_pct}:{own_abs}"
    # The percent that applies: 0 beside an amount alone, and "" where there is no usable tolerance.
    percent = first_of(
        (checks.any_bad(own), '""'),
        (f"COUNT({own})", "N({own_pct})"),
        (checks.usable("{top_own_pct}"), "{top_own_pct}"),
    )
    limits = {"limit": "{limit_pct}", "abs_limit": "{own_abs}"}
    allowed = f'IF(COUNT({A},{B},{{limit_pct}})<3,"",{checks.allowed(PERCENT_ERROR, limits)})'
    note = first_of(
        ('{check}="REVIEW"', checks.NO_LIMIT),
        ('{check}="FAIL"', f'IF(AND({A}=0,{{own_abs}}=""),"Zero needs a ± tolerance","")'),
        (f'OR({{own_pct}}="",{checks.within_percent(PERCENT_ERROR, "{own_pct}")})', '""'),
        otherwise=checks.WITHIN_ABSOLUTE,
    )
    share = checks.share("ABS({change})")
    default = Setting("Default (%)", 2, inputs.PERCENT_LIMIT)
    return [
        Column("item", "Measurement", 22, look.NAME, inputs.SHORT_TEXT, checks.ROWS),
        Column("a", "Accepted", 14, look.NUMBER, inputs.ANY_NUMBER),
        Column("b", "Measured", 14, look.NUMBER, inputs.ANY_NUMBER),
        Column("own_pct", "Tolerance\n(%)", 14, look.NUMBER, inputs.PERCENT_LIMIT, default),
        Column("own_abs", "Tolerance\n(± units)", 14, look.NUMBER, inputs.NOT_NEGATIVE),
        Column("change", "Error", 12, look.DIFFERENCE, pair.CHANGE),
        Column("pct", "Pct error\n(% of accepted)", 19, look.PERCENT, pair.PCT_ERROR),
        Column("allowed", "Allowed\nerror (±)", 14, look.NUMBER, allowed, checks.PASS_RATE),
        Column("share", "Error (% of\ntolerance)", 15, look.PERCENT, share, checks.PASSED),
        Column("check", "Check", 12, look.VERDICT, checks.VERDICT, checks.FAILED),
        notes(pair.note(note), 25, checks.TO_REVIEW),
        working("limit_pct", "Percent limit", percent),
        *checks.RANKING,
    ]


def fill(book: Workbook) -> Chart:
    instructions = (
        "Type accepted and measured values in the yellow cells. "
        "A row with no tolerance uses the default; with both, meeting either passes."
    )
    measurements = Listing("Measurements", "Measurement error", instructions, _columns(), _SAMPLES)
    measurements.add_to(book)
    keys = ("a", "b", "change", "share", "check")
    title = "The ten largest errors against their tolerances (% of tolerance)"
    plots = checks.plots("{share}", Charted("Tolerance", palette.INK, level=100))
    return Summary(measurements, "Measurement", "{item}", keys, title, plots).add_to(book)
