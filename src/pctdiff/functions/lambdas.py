"""Spells the catalog's functions as LAMBDA definitions, which a workbook carries as defined names."""

import re

from pctdiff.functions import formulas
from pctdiff.functions.catalog import Argument, Function

# Workbooks store these two, so neither may ever change. The mark is text inside the formula,
# because LibreOffice drops a name's comment on saving and people who paste leave it out.
_SIGNATURE = "[pctdiff]"
_MARK = '"pctdiff:{}"'

_STEPS = ("heights", "widths", "sizes", "grid", "x", "y")
_NEWER_FUNCTION = re.compile(r"\b(?=(?:LAMBDA|LET|ISOMITTED|HSTACK|TOCOL|SEQUENCE)\()")
_IS_LOGICAL = re.compile(r"ISLOGICAL\(([\w.]+)\)")
_WRECKED = re.compile(r"=?(#[A-Z/0]+[!?]?)?")


def definition(function: Function) -> str:
    """Returns the definition as an .xlsx file spells it, without the leading =."""
    return _NEWER_FUNCTION.sub("_xlfn.", _lambda(function, prefix="_xlpm.", optional="_xlop.{}"))


def pasteable(function: Function) -> str:
    """Returns what is typed into "Refers to" in Excel's Name Manager, with the leading =."""
    return "=" + _lambda(function, prefix="", optional="[{}]")


def comment(function: Function) -> str:
    """Returns the help that Excel shows beside the name."""
    return f"{function.help} {_SIGNATURE}"


def is_ours(name: str, formula: str, comment: str | None) -> bool:
    """Returns whether a defined name came from some release of pctdiff, and so may be replaced."""
    if _MARK.format(name).casefold() in formula.casefold():
        return True
    # The comment alone proves little: it stays when someone types a formula of their own over ours.
    return (comment or "").rstrip().endswith(_SIGNATURE) and bool(_WRECKED.fullmatch(formula.strip()))


def _lambda(function: Function, prefix: str, optional: str) -> str:
    names = [prefix + argument.name for argument in function.arguments]
    parameters = ",".join(
        optional.format(argument.name) if argument.optional else name
        for argument, name in zip(function.arguments, names, strict=True)
    )
    heights, widths, sizes, grid, x, y = (prefix + name for name in _STEPS)
    steps = [
        (f"{prefix}origin", _MARK.format(function.name)),
        (heights, _measure("ROWS", names)),
        (widths, _measure("COLUMNS", names)),
        (sizes, f"{heights}*{widths}"),
        (x, f"--{names[0]}"),
        (y, f"--{names[1]}"),
    ]
    shapes_differ = f"SUM(({sizes}>1)*({sizes}<MAX({heights})*MAX({widths})))"
    # The grid gives the result its full shape even where a single cell decides every element.
    spread = f"SEQUENCE(MAX({heights}),MAX({widths}))"
    columns = [f"IF({grid},{column})" for column in _columns(function, names, x, y)]
    if function.fields:
        result = f"HSTACK({','.join(f'TOCOL({column})' for column in columns)})"
    else:
        (result,) = columns
        spread = f"IF(MAX({sizes})>1,{spread},1)"  # single cells give a value, not an array of one
    body = f"IF({shapes_differ},#VALUE!,LET({grid},{spread},{result}))"
    return f"LAMBDA({parameters},LET({','.join(map(','.join, steps))},{body}))"


def _measure(extent: str, names: list[str]) -> str:
    # An omitted argument, or an error that is not in a cell, has no extent of its own.
    return f"HSTACK({','.join(f'IFERROR({extent}({name}),1)' for name in names)})"


def _columns(function: Function, names: list[str], x: str, y: str) -> list[str]:
    bodies = function.formula(x, y, *map(_operand, function.arguments[2:], names[2:]))
    guarded = (formulas.guarded(names[0], names[1], body) for body in bodies)
    # Comparisons work element by element in every engine; IronCalc's ISLOGICAL does not.
    return [_IS_LOGICAL.sub(r"(\1=TRUE)+(\1=FALSE)", column) for column in guarded]


def _operand(argument: Argument, name: str) -> str:
    if argument.role == "fallback":
        return f'IF(ISOMITTED({name}),NA(),IF({name}="","",{name}))'
    return name
