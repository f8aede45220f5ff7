"""Each function is declared here once: its name, arguments, help, core function and formula."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from pctdiff import core
from pctdiff.functions import formulas

CATEGORY = "pctdiff"


class Argument(NamedTuple):
    name: str
    help: str
    # The role picks the cell rules that apply.
    role: Literal["value", "offset", "base", "limit", "fallback"] = "value"
    optional: bool = False


class InBulk(NamedTuple):
    """These two steps give what a core function does, and are quicker for a range."""

    checked: Callable[..., tuple[Any, ...]]  # takes one row's arguments, and refuses them as the core does
    results: Callable[[list[Any]], list[Any]]  # takes all that were checked


class Function(NamedTuple):
    """This is a worksheet function, with all that the add-ins and the docs need of it."""

    name: str
    help: str
    definition: str
    arguments: tuple[Argument, ...]
    core: Callable[..., Any]
    # From one formula per argument to one formula per result column, before `formulas.guarded`.
    formula: Callable[..., tuple[str, ...]]
    example: tuple[float | str, ...]
    # For a function that returns a record: the fields that fill its row.
    fields: tuple[str, ...] = ()
    in_bulk: InBulk | None = None


def _percent(ratio: Callable[[str, str], formulas.Ratio]) -> Callable[[str, str, str], tuple[str]]:
    return lambda a, b, if_undefined: (ratio(a, b).in_range((a, b), if_undefined, "*100"),)


def _pct_recovery(measured: str, added: str, unspiked: str, if_undefined: str) -> tuple[str]:
    operands = (measured, added, formulas.zero_if_blank(unspiked))
    return (formulas.pct_recovery(*operands).in_range(operands, if_undefined, "*100"),)


def _rel_diff(a: str, b: str, base: str, if_undefined: str) -> tuple[str]:
    return (formulas.rel_diff(a, b, base).in_range((a, b), if_undefined, ""),)


def _pct_within(a: str, b: str, limit_pct: str, abs_limit: str, below: str) -> tuple[str]:
    limits = (limit_pct, abs_limit, below)
    blank = "+".join([f"0*{a}+0*{b}", formulas.is_blank(limit_pct), *(f"0*LEN({x})" for x in limits[1:])])
    bad = "+".join(map(formulas.is_bad_limit, limits))
    # The zero terms let unreadable values, then errors in the other limits, win over a blank limit.
    return (f'IF({blank},"",IF({bad},#VALUE!,{formulas.passes(a, b, *limits)}))',)


def _compare(a: str, b: str) -> tuple[str, ...]:
    percent = formulas.pct_diff(a, b).in_range((a, b), "NA()", "*100")
    return formulas.abs_diff(a, b), formulas.average(a, b), percent, formulas.larger(a, b)


def _value(name: str, what: str) -> Argument:
    return Argument(name, f"{what}, or a range.")


_PAIR = (_value("a", "The first value"), _value("b", "The second value"))
_BASE = Argument("base", 'One of "mean", "meanabs", "max", "min", "first" and "second".', "base")
_FALLBACK = Argument(
    "if_undefined", "What to show when the denominator is zero. Default #N/A.", "fallback", True
)
_BELOW_HELP = "A level. Under it only abs_limit applies; with no abs_limit, two values under it pass."

_ENTRIES = (
    Function(
        "PCTDIFF",
        "Percent difference of two values with no baseline. The order does not matter; 20 means 20%.",
        "|a − b| / |(a + b) / 2| × 100",
        (*_PAIR, _FALLBACK),
        core.pct_diff,
        _percent(formulas.pct_diff),
        (90, 110),
    ),
    Function(
        "ABSDIFF",
        "Absolute difference of two values, in their own unit. Never negative.",
        "|a − b|",
        _PAIR,
        core.abs_diff,
        lambda *operands: (formulas.abs_diff(*operands),),
        (48, 52),
    ),
    Function(
        "PCTCHANGE",
        "Percent change from an old value to a new one. A rise is positive, also from a negative start.",
        "(new − old) / |old| × 100",
        (_value("old", "The starting value"), _value("new", "The later value"), _FALLBACK),
        core.pct_change,
        _percent(formulas.pct_change),
        (80, 100),
    ),
    Function(
        "PCTERROR",
        "Percent error of a measured value against the accepted one. Never negative.",
        "|measured − accepted| / |accepted| × 100",
        (_value("accepted", "The reference value"), _value("measured", "The value to judge"), _FALLBACK),
        core.pct_error,
        _percent(formulas.pct_error),
        (50, 49),
    ),
    Function(
        "PCTRECOVERY",
        "Percent recovery of a spike, or of a control sample's true value. 100 means that all was found.",
        "(measured − unspiked) / added × 100",
        (
            _value("measured", "The result of the spiked or control sample"),
            _value("added", "The amount added, or the true value, in the result's unit"),
            Argument("unspiked", "The result without the spike. Left out or empty, it is 0.", "offset", True),
            _FALLBACK,
        ),
        core.pct_recovery,
        _pct_recovery,
        (108, 50, 80),
    ),
    Function(
        "RELDIFF",
        "Relative difference as a plain ratio, over the base that you name.",
        "|a − b| / base",
        (*_PAIR, _BASE, _FALLBACK),
        core.rel_diff,
        _rel_diff,
        (80, 100, "max"),
    ),
    Function(
        "PCTWITHIN",
        "TRUE if two values agree within the limits. A result exactly on its limit passes.",
        "|a − b| ≤ limit_pct / 100 × |(a + b) / 2|",
        (
            *_PAIR,
            Argument("limit_pct", "The largest percent difference that passes: 20 for 20%.", "limit"),
            Argument("abs_limit", "An absolute difference that also passes.", "limit", True),
            Argument("below", _BELOW_HELP, "limit", True),
        ),
        core.pct_within,
        _pct_within,
        (48, 52, 10),
        in_bulk=InBulk(core.pair_with_limits, core.each_within),
    ),
    Function(
        "PCTCOMPARE",
        "A row for each pair: absolute difference, average, percent difference, and which is larger.",
        '|a − b|, (a + b) / 2, PCTDIFF(a, b), and "first", "second" or "equal"',
        _PAIR,
        core.compare,
        _compare,
        (90, 110),
        ("abs_diff", "average", "pct_diff", "larger"),
    ),
)

FUNCTIONS: dict[str, Function] = {function.name: function for function in _ENTRIES}
