"""Finds the totals of a statement that has no formulas, by their arithmetic.

    Product       700    640
    Services      300    280
    Turnover     1000    920    a total, once the next one builds on it
    Materials     900    970
    EBITDA        100    -50    a total: Turnover − Materials

A row may be a total if in each column it adds and subtracts the rows right above it, where an earlier total
stands for its own rows. Round numbers do so by chance, and a lab's "Total Xylenes" is a result of its own.
So each such row gets the odds against chance, which a label or a total among its terms multiplies.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from math import prod
from typing import NamedTuple

from pctdiff.regions.headers import is_quantity, label
from pctdiff.regions.signed_sums import Sum, odds_against_chance, shortest_sum
from pctdiff.regions.totals import names_analyte, says_total, subject_of
from pctdiff.xlsx.model import Value

# No label makes a total, and none is needed. These only let rounder numbers do.
_RESULT = (
    r"(?i)\b(?:profit|loss|margin|ebi?t\w*|earnings|surplus|deficit|result|contribution|net"
    r"|operating income|income before)\b"
)
_PROFIT = r"(?i)(?:gross|net|operating) (?:profit|loss|income|margin|result)(?:\W+loss\W*)?|ebit(?:da)?"
_MONEY = r"income|revenue|sales|cost|expens|asset|liabilit|price|amount"
_LEAST_SUM_OF_MONEY = 1000  # where the label does not say what it is the total of

_CERTAIN = 1e6  # more than three digits in each of two columns, which a lab's results seldom have
_FOR_A_LABEL = _CERTAIN / 2
_FOR_A_TOTAL_AMONG_TERMS = 1e4
_ROWS_OF_A_PAGE = 20

_MOST_ROWS = 2000  # a longer table is a list, and no statement
_MOST_TERMS = 60
_LABEL_COLUMNS = 8  # an export may indent by columns
_MOST_LABELS = 2
_LARGEST = 1e15


def may_be_statement(rows: range) -> bool:
    """Returns whether a table at these positions is short enough for its arithmetic to be looked at."""
    return rows.stop <= _MOST_ROWS


def label_columns(used: Collection[int], compared: Collection[int]) -> list[int]:
    """Returns the columns in which a statement's labels may stand, of those that are in use."""
    last_compared = max(compared)
    on_the_left = sorted(column for column in used if column < last_compared and column not in compared)
    return on_the_left[:_LABEL_COLUMNS]


class _Row(NamedTuple):
    """This is a line, a total, or a row that will be a total if another builds on it."""

    position: int
    amounts: Sequence[float]
    terms: Sequence["_Row"] = ()  # the rows that it stands for
    odds: float = 1.0

    @property
    def is_total(self) -> bool:
        return self.odds >= _CERTAIN


def totals_by_arithmetic(
    label_cells: Sequence[Sequence[Value]],
    body: range,
    known: Collection[int],
    numbers_at: Callable[[int], Sequence[float] | None],
) -> set[int]:
    """Returns the totals among these rows, with those that are `known`.

    `label_cells` has each of the label columns' cells in these rows.
    """
    totals = set(known)
    above: list[_Row] = []  # the rows that no later one stands for
    for offset, position in enumerate(body):
        amounts = numbers_at(position)
        if not amounts or not 0 < max(map(abs, amounts)) < _LARGEST:
            continue
        texts = _labels_among([cells[offset] for cells in label_cells])
        if above and above[-1].terms and is_ratio(amounts, texts):
            continue
        line = _Row(position, amounts)
        if position in known:
            above = _with_total(line, above)
        elif 0 < len(texts) <= _MOST_LABELS and not any(map(names_analyte, texts)):
            above = _with_row(line, texts, above)
        else:
            above.append(line)
        if above[-1].is_total:
            totals.update(_with_sums_under(above[-1]))
    return totals


def _labels_among(cells: Sequence[Value]) -> list[str]:
    texts = [label(cell) for cell in cells if isinstance(cell, str) and not is_quantity(cell)]
    return [text for text in texts if text]


def is_ratio(amounts: Sequence[float], texts: Collection[str]) -> bool:
    """Returns whether a row under a total is a percentage of it, and so in no sum."""
    return max(map(abs, amounts)) < 1 or any("%" in text for text in texts)


def names_profit(text: str) -> bool:
    """Returns whether a label is that of a profit and nothing else, as "Net Income" is."""
    return re.fullmatch(_PROFIT, text.strip()) is not None


def _with_total(total: _Row, above: list[_Row]) -> list[_Row]:
    """Returns the rows above with a known total in place of its terms, or else of the last lines."""
    for rows in _readings(above):
        if count := _sum_above(total, rows, is_lenient=True).terms:
            return [*rows[:-count], total._replace(terms=rows[-count:], odds=_CERTAIN)]
    while above and not above[-1].is_total:
        above.pop()
    return [*above, total._replace(odds=_CERTAIN)]


def _with_row(row: _Row, texts: Sequence[str], above: list[_Row]) -> list[_Row]:
    """Returns the rows above with one more, in place of its terms if it may be their total."""
    is_named = _names_total(texts, row.amounts)
    for rows in _readings(above):
        count, ways = _sum_above(row, rows, is_lenient=is_named)
        if not count:
            continue
        terms = rows[-count:]
        if odds := _odds(row, terms, texts, is_named) / ways:
            return [*rows[:-count], row._replace(terms=terms, odds=odds)]
    above.append(row)
    return above


def _readings(above: list[_Row]) -> Iterator[list[_Row]]:
    """Yields the rows above as they are, and then with those as lines that may add up by chance."""
    yield above
    if any(row.terms and not row.is_total for row in above[-_MOST_TERMS:]):
        yield list(_as_lines(above))


def _as_lines(rows: Sequence[_Row]) -> Iterator[_Row]:
    for row in rows:
        if row.is_total:
            yield row
        else:
            yield from _as_lines(row.terms)
            yield _Row(row.position, row.amounts)


def _with_sums_under(row: _Row) -> Iterator[int]:
    """Yields a total's position, and those of the sums that it is the first to build on."""
    yield row.position
    for term in row.terms:
        if term.terms and not term.is_total:
            yield from _with_sums_under(term)


def _names_total(texts: Sequence[str], amounts: Sequence[float]) -> bool:
    if any(re.search(_RESULT, text) for text in texts):
        return True
    if len(texts) > 1 or not says_total(texts[0]):  # beside another label, "Total" may be a lab's fraction
        return False
    subject = subject_of(texts[0])
    return not subject or bool(re.search(_MONEY, subject)) or max(map(abs, amounts)) >= _LEAST_SUM_OF_MONEY


def _sum_above(row: _Row, above: Sequence[_Row], *, is_lenient: bool) -> Sum:
    return shortest_sum(row.amounts, [term.amounts for term in above[-_MOST_TERMS:]], is_lenient=is_lenient)


def _odds(row: _Row, terms: Sequence[_Row], texts: Sequence[str], is_named: bool) -> float:
    """Returns the odds that a row which is made of these terms is their total, or 0 if it is none."""
    builds_on_total = any(term.is_total for term in terms)
    if len(terms) == 1:
        is_carried = is_named and (builds_on_total or any(map(says_total, texts)))
        return _CERTAIN if is_carried else 0.0
    if any(term.amounts == row.amounts for term in terms):  # the others cancel, as an entry and its reversal
        return 0.0
    by_column = odds_against_chance([term.amounts for term in terms])
    # In a ledger's one column, a payment is often the sum of the invoices before it.
    if not (is_named or builds_on_total or sum(odds > 1 for odds in by_column) > 1):
        return 1.0
    odds = prod(by_column) * prod(max(term.odds, 1.0) for term in terms if not term.is_total)
    if builds_on_total:
        odds *= _FOR_A_TOTAL_AMONG_TERMS
    # The longer a table, the more of its rows have the chance.
    return odds * _FOR_A_LABEL if is_named else odds / max(row.position / _ROWS_OF_A_PAGE, 1)
