"""Makes docs/functions.md from the catalog: `python docs/make_reference.py`."""

from pathlib import Path

from pctdiff import core
from pctdiff.functions import formulas, lambdas, worksheet
from pctdiff.functions.catalog import FUNCTIONS
from pctdiff.pass_rule.rounding import SLACK
from pctdiff.run.files import replacing

PAGE = Path(__file__).with_name("functions.md")

INTRODUCTION = """\
<!-- Made by docs/make_reference.py. Change that file or the catalog, then run it. -->
# Function reference

[Worksheet functions](worksheet-functions.md) shows how to get these into your spreadsheet.
"""

RULES = f"""\
## Percentages

A result of 20 means 20%, and a limit is given the same way. To fill a cell that has a percent
format, write `=PCTDIFF(A2,B2)%`, which gives 0.2.

## Undefined results

A result is undefined when its denominator is exactly zero: `PCTDIFF(5,-5)`, `PCTDIFF(0,0)`,
`PCTCHANGE(0,8)`, `PCTRECOVERY(5,0)`. The cell then shows `#N/A`, or `if_undefined` if you gave it.
`if_undefined` never hides bad input. A result beyond about 1.8E+308 is `#NUM!`.

## Cell rules

The two values are read first, from the top of this table down.

| One of the two values is | Result |
|---|---|
| An error | That error. Of two errors, the first argument's. |
| Empty, or text of nothing but spaces | Empty text. It is not taken for zero. |
| TRUE, FALSE, or text that is no number | `#VALUE!` |
| A number held as text, such as `"12"` or `" 1.5e3 "` | Calculated as that number |

Then come the other arguments.

| Argument | Holds | Result |
|---|---|---|
| `unspiked`, `base` or a limit | An error | That error |
| `unspiked` | Nothing | As if left out: it is 0, as for a control sample |
| `unspiked` | TRUE, FALSE or text that is no number, such as `ND` | `#VALUE!` |
| `base` | An unknown name (letter case is ignored) | `#VALUE!` |
| `limit_pct` | Nothing | Empty text |
| `abs_limit`, `below` | Nothing | As if left out |
| A limit | A negative number, TRUE, FALSE or other text | `#VALUE!` |
| `if_undefined` | An empty cell | Empty text, where the result is undefined |

LibreOffice [departs from these rules](libreoffice.md#how-calc-differs) in a few places.

## Ranges

Any argument can be a range. The result has the range's shape, and a single value is used for
every element: `=PCTERROR(9.81,B2:B20)`. Ranges of different shapes give one `#VALUE!`.
`PCTCOMPARE` gives a row of four cells for each pair, and reads a block row by row.

## Bases of RELDIFF

| `base` | Divides by | `RELDIFF(-4,5,base)` |
|---|---|---|
{{bases}}

## Limit tests

`PCTWITHIN` has two tests:

- Percent: |a − b| ≤ `limit_pct` / 100 × |(a + b) / 2| + slack
- Absolute: |a − b| ≤ `abs_limit` + slack

The slack is {SLACK} × (|a| + |b|). It absorbs binary rounding, so that 11.2 and 14.4, which are
exactly 25% apart, pass a limit of 25. `PCTDIFF(11.2,14.4)<=25` carries no such promise.

| `abs_limit` | `below` | TRUE when |
|---|---|---|
| – | – | The percent test holds. |
| given | – | One of the two tests holds. |
| – | given | The percent test holds, or \\|a\\| and \\|b\\| are both under `below`. |
| given | given | With \\|a\\| or \\|b\\| under `below`, the absolute test holds; else the percent test. |
"""

PASTING = """\
## Definitions to paste

With Excel for Microsoft 365 or Excel 2024 and no Python, add any of these by hand. None needs another.

1. Choose Formulas > Name Manager > New.
2. Enter the function's name as **Name**, and leave the scope at Workbook.
3. Paste its definition into **Refers to**.

If your Excel separates arguments with semicolons, replace every comma first. If it translates function
names, start from [functions.xlsx](../workbook_templates/functions.xlsx), which holds all eight.

The text `"pctdiff:…"` marks a definition as one that `pctdiff embed` may update. If you adapt a
definition, change that text too.
"""

DIVISORS = {
    "mean": "|(a + b) / 2|",
    "meanabs": "(|a| + |b|) / 2",
    "max": "The larger of |a| and |b|",
    "min": "The smaller of |a| and |b|",
    "first": "|a|",
    "second": "|b|",
}


def reference():
    overview = [row(f"[`{name}`](#{name.lower()})", function.help) for name, function in FUNCTIONS.items()]
    bases = [row(f'`"{base}"`', DIVISORS[base], shown(core.rel_diff(-4, 5, base))) for base in core.BASES]
    sections = [
        INTRODUCTION,
        "\n".join(["| Function | Gives |", "|---|---|", *overview, ""]),
        *map(entry, FUNCTIONS.values()),
        RULES.format(bases="\n".join(bases)),
        PASTING,
        *(f"### {name} definition\n\n```\n{lambdas.pasteable(x)}\n```\n" for name, x in FUNCTIONS.items()),
    ]
    return "\n".join(sections)


def entry(function):
    names = ", ".join(f"[{x.name}]" if x.optional else x.name for x in function.arguments)
    example = ",".join(formulas.text(x) if isinstance(x, str) else shown(x) for x in function.example)
    (result,) = worksheet.call(function, *function.example)
    lines = [
        f"## {function.name}\n",
        f"`{function.name}({names})`\n",
        f"{function.help}\n",
        f"> {function.definition}\n",
        "| Argument | Meaning |\n|---|---|",
        *(row(f"`{argument.name}`", argument.help) for argument in function.arguments),
        f"\n`={function.name}({example})` gives {', '.join(map(shown, result))}."
        f" In Python: `pctdiff.{function.core.__name__}`.\n",
    ]
    return "\n".join(lines)


def row(*cells):
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def shown(cell):
    if isinstance(cell, bool):
        return str(cell).upper()
    return cell if isinstance(cell, str) else f"{cell:g}"


if __name__ == "__main__":
    with replacing(PAGE, overwrite=True) as file:
        file.write(reference().encode())
