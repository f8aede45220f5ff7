"""Suggests `match` for a ledger, whose rows are added up by account."""

from typing import NamedTuple

from pctdiff.jobs.suggesting import hints
from pctdiff.jobs.suggesting.columns import Column
from pctdiff.jobs.suggesting.paired_rows import plan_and_actual, types_option
from pctdiff.jobs.suggesting.row_keys import rows_by_key
from pctdiff.jobs.suggesting.table import Table
from pctdiff.jobs.suggestions import Options, Suggestion, one_or_many
from pctdiff.regions.contents import Kind
from pctdiff.values.dates import period_in

_MOST_LABELS = 12
SUMMED: Options = {"repeats": "sum", "preset": "variance"}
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
            return Suggestion("match", options | SUMMED)
    return None


def lone_ledger(table: Table, ledger: Ledger) -> Suggestion:
    """Returns the suggestion to compare a ledger with a file that is not known, for which it stands in."""
    return Suggestion("match", _columns_of(table, ledger) | SUMMED, _NEEDS_A_PARTNER, files=2)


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
