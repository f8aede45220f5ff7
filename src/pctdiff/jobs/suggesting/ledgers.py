"""Suggests `match` for a ledger, whose rows are added up by account, and for two sheets of one list."""

from collections.abc import Sequence
from typing import NamedTuple

from pctdiff.jobs.suggesting import hints
from pctdiff.jobs.suggesting.columns import ALIKE, Column, gap
from pctdiff.jobs.suggesting.paired_rows import plan_and_actual, types_option
from pctdiff.jobs.suggesting.row_keys import rows_by_key
from pctdiff.jobs.suggesting.table import Table
from pctdiff.jobs.suggestions import Options, Suggestion, one_or_many
from pctdiff.regions.contents import Kind
from pctdiff.values.dates import period_in

_MOST_LABELS = 12
_SUMMED: Options = {"repeats": "sum", "preset": "variance"}
_NEEDS_A_PARTNER = (
    "This looks like a ledger, which is compared with another file. Put the budget or the earlier ledger in "
    "place of the first file's name; if its column is headed otherwise, give --value as THEIRS=THIS."
)


class Ledger(NamedTuple):
    """A ledger has a column of accounts, in which some stand more than once, and columns of amounts."""

    account: Column
    amounts: list[Column]


def ledger_in(table: Table) -> Ledger | None:
    """Returns the columns of a table of postings, if it is one."""
    labels = table.labels[:_MOST_LABELS]
    repeating = [
        label for label in labels if len(label.spellings) < len(label.filled) and not label.holds_dates
    ]
    sides = [label for label in labels if label.kind is Kind.SIDES]
    amounts = [value for value in table.values if value.says(hints.AMOUNT) and not value.says(hints.PLAN)]
    accounts = [label for label in repeating if label.says(hints.ACCOUNT) and not label.says({"type"})]

    has_postings = bool(sides) or (bool(amounts) and any(label.holds_dates for label in labels))
    if not accounts and has_postings:
        others = [
            label for label in repeating if label not in sides and not label.says(hints.MEMO | hints.PERIOD)
        ]
        accounts = [label for label in others if len(label.spellings) > 1 and not plan_and_actual(label)]
    if not amounts and len(table.values) == 1:
        amounts = table.values
    if not accounts or not amounts or table.is_of_a_lab:
        return None
    # A net amount says all that the debit and the credit beside it do.
    net = [amount for amount in amounts if not amount.says(hints.SIDE)]
    return Ledger(accounts[0], net[:1] or amounts[:2])


def holds_balances(table: Table, ledger: Ledger) -> bool:
    """Returns whether the accounts share their dates, as monthly figures do and postings do not."""
    accounts = len(ledger.account.spellings)
    for label in table.labels[:_MOST_LABELS]:
        if label.holds_dates or label.says(hints.PERIOD):
            rows = set(zip(ledger.account.keys, label.keys, strict=True))
            return 3 * len(rows) >= 2 * accounts * len(label.spellings)
    return False


def within_a_ledger(table: Table, ledger: Ledger) -> Suggestion | None:
    """Returns the suggestion to compare each account's sums in two scenarios, or the last two periods."""
    for column in table.labels[:_MOST_LABELS]:
        keys = plan_and_actual(column) or _last_two_periods(column)
        if column is ledger.account or not keys:
            continue
        rows = rows_by_key(column, range(len(column.cells)))
        first, second = ([ledger.account.keys[offset] for offset in rows[key]] for key in keys)
        has_repeats = len(set(first)) < len(first) or len(set(second)) < len(second)
        by = types_option(table, column, keys)
        if by and has_repeats and (set(first) & set(second)) - {""}:
            options: Options = {"by": by} | _columns_of(table, ledger)
            if len(column.spellings) > len(keys):
                options["where"] = by
            return Suggestion("match", options | _SUMMED)
    return None


def lone_ledger(table: Table, ledger: Ledger) -> Suggestion:
    """Returns the suggestion to compare a ledger with a file that is not known, for which it stands in."""
    return Suggestion("match", _columns_of(table, ledger) | _SUMMED, _NEEDS_A_PARTNER, files=2)


def with_another_sheet(table: Table, others: Sequence[Table]) -> Suggestion | None:
    """Returns the suggestion to compare a ledger with its budget, or a list with the sheet before."""
    ledger = ledger_in(table)
    if ledger:
        suggestions = (_against_budget(other, table, ledger) for other in others if other is not table)
        return next(filter(None, suggestions), None)
    if table in others[1:]:
        return _against_earlier_list(others[others.index(table) - 1], table)
    return None


def _against_budget(budget: Table, table: Table, ledger: Ledger) -> Suggestion | None:
    key = _same_key(budget, ledger.account)
    if not key or len(ledger.amounts) > 1:
        return None
    planned = [value for value in budget.values if value.says(hints.PLAN)]
    values = planned or budget.values
    if len(values) != 1 or (not planned and ledger_in(budget) and _is_later(budget, table)):
        return None
    is_sure = planned or hints.words_in(budget.sheet.name) & hints.PLAN or _is_later(table, budget)
    doubt = None if is_sure else f'Sheet "{budget.sheet.name}" has the same accounts, but may be no budget.'
    options = _two_sheets(budget, table, (key, ledger.account), (values[0], ledger.amounts[0]))
    return Suggestion("match", options | _SUMMED, doubt, files=2)


def _against_earlier_list(before: Table, table: Table) -> Suggestion | None:
    own_key = next((label for label in table.labels[:_MOST_LABELS] if _names_each_row(label)), None)
    key = _same_key(before, own_key) if own_key else None
    if not own_key or not key or not _names_each_row(key) or not len(table.values) == len(before.values) == 1:
        return None
    old, new = before.values[0], table.values[0]
    old_numbers = {key.keys[offset]: number for offset, number in old.numbers.items()}
    shared = [offset for offset in new.numbers if own_key.keys[offset] in old_numbers]
    if gap((old_numbers[own_key.keys[offset]], new.numbers[offset]) for offset in shared) > ALIKE:
        return None

    if _is_later(before, table):
        options = _two_sheets(table, before, (own_key, key), (new, old))
    else:
        options = _two_sheets(before, table, (key, own_key), (old, new))
    if _is_later(before, table) or _is_later(table, before):
        return Suggestion("match", options | {"preset": "variance"}, files=2)
    doubt = f'Sheet "{before.sheet.name}" lists the same things, but nothing says which is the older.'
    return Suggestion("match", options, doubt, files=2)


def _two_sheets(
    first: Table, second: Table, keys: tuple[Column, Column], values: tuple[Column, Column]
) -> Options:
    def both(columns: tuple[Column, Column]) -> str:
        return "=".join(dict.fromkeys([first.spec(columns[0]), second.spec(columns[1])]))

    return {"sheet": [first.sheet.name, second.sheet.name], "key": both(keys), "value": both(values)}


def _same_key(table: Table, key: Column) -> Column | None:
    """Returns the column of another table that has the most of these keys, if that is half of either."""

    def shared(label: Column) -> int:
        return len(label.spellings.keys() & key.spellings.keys())

    best = max((label for label in table.labels[:_MOST_LABELS] if label.name), key=shared, default=None)
    if best and shared(best) and 2 * shared(best) >= min(len(best.spellings), len(key.spellings)):
        return best
    return None


def _names_each_row(label: Column) -> bool:
    """Returns whether nearly every row has a key of its own in a column, which is not its line number."""
    is_line_number = label.is_numeric and min(label.numbers.values(), default=0) == 1
    are_distinct = len(label.spellings) > 1 and 4 * len(label.spellings) >= 3 * len(label.cells)
    return bool(label.name) and are_distinct and not is_line_number


def _is_later(table: Table, other: Table) -> bool:
    """Returns whether a sheet's name is that of a later period than another's, or of the actuals."""
    period, other_period = period_in(table.sheet.name), period_in(other.sheet.name)
    if any(period) and any(other_period) and period != other_period:
        is_new_year = not period.year and {period.month, other_period.month} == {1, 12}
        return (period > other_period) != is_new_year
    is_late = hints.words_in(table.sheet.name) & (hints.ACTUAL | hints.LATER)
    return bool(is_late and hints.words_in(other.sheet.name) & (hints.PLAN | hints.EARLIER))


def _last_two_periods(column: Column) -> tuple[str, str] | None:
    """Returns the last two values of a column of months, quarters or years."""
    if len(column.spellings) < 2:
        return None
    periods = {key: period_in(text) for key, text in column.spellings.items()}
    if column.says(hints.PERIOD) and column.is_whole and len(column.numbers) == len(column.filled):
        by_number = {column.keys[offset]: number for offset, number in column.numbers.items()}
        *_, earlier, later = sorted(by_number, key=by_number.__getitem__)
        return earlier, later
    if column.says(hints.PERIOD) and all(map(any, periods.values())):
        *_, earlier, later = sorted(periods, key=periods.__getitem__)
        return earlier, later
    return None


def _columns_of(table: Table, ledger: Ledger) -> Options:
    """Returns the options that name a ledger's columns. A posting leaves its debit or its credit empty."""
    amounts = [table.spec(amount) for amount in ledger.amounts]
    options: Options = {"key": table.spec(ledger.account), "value": one_or_many(amounts)}
    if len(amounts) > 1:
        options["missing"] = "zero"
    return options
