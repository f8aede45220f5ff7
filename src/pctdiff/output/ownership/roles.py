"""Finds and replaces the names of columns in stored options.

A role says which option names a column, and which of several it is:

    a, b, limit, date       the option's only column
    among2, group0, where1  one of a list
    unit0, qualifier1       one side of COL=COL2
"""

from collections.abc import Mapping
from typing import Any

from pctdiff.functions import formulas
from pctdiff.pass_rule.rule import LIMITS
from pctdiff.regions.resolved import multiple

LEFT_ASIDE = "aside"  # no role: the headers, one a line, of the like columns that were not asked for
_BY_SIDE = ("unit", "qualifier", "detection_limit")
_FILTERS = ("where", "costs")


def operand_roles(options: Mapping[str, Any], count: int) -> list[str]:
    """Returns the role of each operand. Down a column, the one that was named serves as both."""
    if options.get("among"):
        return [f"among{index}" for index in range(count)]
    if options.get("added"):
        return ["a", "added", "b"]
    return ["a" if options.get("a") else "b", "b"]


def option_of(role: str) -> str:
    """Returns the option that a role belongs to."""
    return role.rstrip("0123456789")


def column_name(options: Mapping[str, Any], role: str) -> str:
    """Returns the header or letter that was given for a role, or an empty text if none was."""
    option, index = _split(role)
    given = options.get(option) or ""
    if option in LIMITS:
        return multiple(str(given))[1]
    if index is None:
        return str(given)
    items = given.split("=") if option in _BY_SIDE else given
    if index >= len(items):
        return ""
    item = str(items[index])
    return item.partition("=")[0].removesuffix("!") if option in _FILTERS else item


def rename_column(options: dict[str, Any], role: str, name: str) -> None:
    """Puts another name for a role's column into the options, and leaves the rest of the option."""
    option, index = _split(role)
    old = column_name(options, role)
    if not old or old == name:
        return
    if option in LIMITS:
        options[option] = times(multiple(options[option])[0], name)
    elif index is None:
        options[option] = name
    elif option in _BY_SIDE:
        sides = options[option].split("=")
        sides[index] = name
        options[option] = "=".join(sides)
    else:
        items = list(options[option])
        items[index] = name + items[index].removeprefix(old)  # a filter goes on after the name
        options[option] = items


def times(factor: float, name: str) -> str:
    """Returns a multiple of a column or a cell, as a limit is typed."""
    return name if factor == 1 else f"{formulas.number(factor)}*{name}"


def _split(role: str) -> tuple[str, int | None]:
    option = option_of(role)
    digits = role.removeprefix(option)
    return option, int(digits) if digits else None
