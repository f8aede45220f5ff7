"""Joins a sheet of results to a sheet of limits by the analyte's name.

Each sheet names the other's columns as {limits_low} or {results_check}. Both have {analyte} and {fault}.
"""

from collections.abc import Sequence

from pctdiff.functions import formulas
from tools.template_builder import checks, inputs, listing, look
from tools.template_builder.listing import Column, Figure, whole_columns, working
from tools.template_builder.pair import first_of

# MATCH and COUNTIF read * ? ~ as wildcards, and a leading < or > as a comparison.
_PLAIN = 'SUBSTITUTE(SUBSTITUTE(SUBSTITUTE(LOWER(TRIM({analyte})),"~","¦t"),"*","¦s"),"?","¦q")'
KEY = working("key", "Analyte key", f'IFERROR(IF({formulas.is_blank("{analyte}")},"","¦"&{_PLAIN}),"")')

_READY = Figure("Analytes with a limit", 'COUNTIFS({all_key},"¦*",{all_fault},"")')
IN_LIMITS = Column("analyte", "Analyte", 24, look.NAME, inputs.SHORT_TEXT, _READY)


def in_results(rows: str) -> Column:
    """Returns the column in which an analyte is picked. `rows` is what the sheet calls its rows."""
    top, end = listing.HEADER_ROW, listing.LAST_ROW
    # Only the filled rows: a drop-down list with blanks in it opens at the first blank.
    choices = f"OFFSET(Limits!$A${top},1,0,MAX(1,COUNTA(Limits!$A${top}:$A${end})-1),1)"
    message = f"This analyte is not on the Limits sheet. Its {rows} are marked REVIEW until you add it."
    return Column("analyte", "Analyte", 17, look.NAME, inputs.Accepts("list", choices, None, message, False))


def looked_up(key: str) -> str:
    """Returns a formula for a cell of the analyte's row in Limits."""
    return f"INDEX({{limits_{key}}},{{found}})"


def limit(key: str) -> str:
    """Returns a formula for one of the analyte's limits, which is empty if it is blank or unsound."""
    return first_of(('{fault}<>""', '""'), (f"ISNUMBER({looked_up(key)})", looked_up(key)))


LOOKUP = (
    KEY,
    working("found", "Place in Limits", 'IF({key}="","",IFERROR(MATCH({key},{limits_key},0),""))'),
    working("fault", "Fault", f'IF({{found}}="","Not in Limits",{looked_up("fault")})'),
)


def fault(limits: str, *more: tuple[str, str]) -> Column:
    """Returns the column that says what is wrong with a row of Limits. `limits` is their range."""
    formula = first_of(
        ('{key}=""', '""'),
        ("COUNTIF({all_key},{key})>1", '"In Limits twice"'),
        (checks.any_bad(limits), '"Negative or text limit"'),
        *more,
    )
    return working("fault", "Fault", formula)


def tallies(header: str) -> tuple[Column, Column]:
    """Returns the columns of Limits that count an analyte's rows, under that header, and give their rate."""
    count = 'COUNTIFS({results_key},{key},{results_check},"%s")'
    rows = "+".join(count % word for word in ("PASS", "FAIL", "REVIEW"))
    return (
        Column("rows", header, 11, look.COUNT, f'IF({{key}}="","",{rows})'),
        Column("rate", "Pass rate", 14, look.FRACTION, f'IF(N({{rows}})=0,"",{count % "PASS"}/{{rows}})'),
    )


def seen_from_outside(sheet: str, columns: Sequence[Column]) -> dict[str, str]:
    """Returns the names by which the other sheet knows these columns."""
    names = whole_columns(columns, sheet)
    return {f"{sheet.lower()}_{column.key}": names[f"all_{column.key}"] for column in columns}
