"""Calls a catalog function the way a worksheet does: under the cell rules, on cells or ranges."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Enum
from itertools import chain, repeat
from typing import Any, TypeAlias, get_args

from pctdiff.core import UndefinedError
from pctdiff.functions.catalog import Function, InBulk
from pctdiff.values.cells import NA, NUM, VALUE, Cell, CellError, as_number, is_blank, read_pair


class Omitted(Enum):
    ARGUMENT = "omitted"


OMITTED = Omitted.ARGUMENT
Grid: TypeAlias = Sequence[Sequence[Cell]]
# What the core takes after the two values, and what to show if its result is undefined.
_Settings: TypeAlias = tuple[tuple[float | str | None, ...], Cell]
_CELL_TYPES = frozenset(get_args(Cell))


def call(function: Function, *arguments: Cell | Grid | Omitted) -> list[list[Cell]]:
    """Returns the rows of the result. A range is a sequence of rows. Trailing arguments may be left out."""
    flat: list[list[Any]] = []
    shapes = set()
    for argument in (*arguments, *[OMITTED] * (len(function.arguments) - len(arguments))):
        if isinstance(argument, Sequence) and not isinstance(argument, str):
            flat.append(list(chain.from_iterable(argument)))
            shapes.add((len(argument), len(argument[0])))
        else:
            flat.append([argument])
    shapes.discard((1, 1))
    if len(shapes) > 1:
        return [[VALUE]]
    height, width = shapes.pop() if shapes else (1, 1)
    first, second, *others = (cells * (height * width) if len(cells) == 1 else cells for cells in flat)
    settings: Iterable[_Settings | Cell]
    if all(len(cells) == 1 for cells in flat[2:]):
        settings = repeat(_settings(function, [cells[0] for cells in flat[2:]]), height * width)
    else:
        settings = (_settings(function, cells) for cells in zip(*others, strict=True))
    if function.in_bulk:
        results = _in_bulk(function.in_bulk, first, second, settings)
    else:
        results = _results(function.core, first, second, settings)
    if function.fields:
        return _records(function.fields, results)
    if width == 1:
        return [[result] for result in results]
    cells = list(results)
    return [cells[start : start + width] for start in range(0, len(cells), width)]


def _in_bulk(
    steps: InBulk, first: list[Any], second: list[Any], settings: Iterable[_Settings | Cell]
) -> Iterable[Any]:
    """Returns the results. A row that is not checked into a tuple has got its result from the cell rules."""
    rows = list(_results(steps.checked, first, second, settings))
    results = iter(steps.results([row for row in rows if type(row) is tuple]))
    return [next(results) if type(row) is tuple else row for row in rows]


def _results(
    core: Callable[..., Any], first: list[Any], second: list[Any], settings: Iterable[_Settings | Cell]
) -> Iterator[Any]:
    for a, b, setting in zip(first, second, settings, strict=True):
        # Two floats need no reading: the core itself refuses any that is not finite.
        if not (type(a) is float and type(b) is float and type(setting) is tuple):
            pair = read_pair(None if a is OMITTED else a, None if b is OMITTED else b)
            if not isinstance(pair, tuple):
                yield pair
                continue
            if not isinstance(setting, tuple):
                yield setting
                continue
            a, b = pair
        more, fallback = setting
        try:
            yield core(a, b, *more) if more else core(a, b)
        except UndefinedError:
            yield fallback
        except OverflowError:
            yield NUM
        except ValueError:
            yield VALUE


def _settings(function: Function, cells: Sequence[Cell | Omitted]) -> _Settings | Cell:
    """Returns the arguments after the two values, or else the result that the cell rules give."""
    others = [None if cell is OMITTED else cell for cell in cells]
    fallback: Cell = NA
    if function.arguments[-1].role == "fallback":
        given = others.pop()
        if cells[-1] is not OMITTED:
            fallback = "" if given is None else given
    for cell in others:
        if isinstance(cell, CellError):
            return cell
    more: list[float | str | None] = []
    for argument, cell in zip(function.arguments[2:], others, strict=False):
        if argument.role == "base":
            more.append(str(cell))
        elif is_blank(cell):
            if not argument.optional:
                return ""
            more.append(0.0 if argument.role == "offset" else None)
        elif (number := as_number(cell)) is None:
            return VALUE
        else:
            more.append(number)
    return tuple(more), fallback


def _records(fields: tuple[str, ...], results: Iterable[Any]) -> list[list[Cell]]:
    rows: list[list[Cell]] = []
    for result in results:
        if type(result) in _CELL_TYPES:
            rows.append([result] * len(fields))
        else:
            cells = (getattr(result, field) for field in fields)
            rows.append([NA if cell is None else cell for cell in cells])
    return rows
