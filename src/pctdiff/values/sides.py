"""Reads the side of a ledger's entry: debit or credit."""

DEBIT, CREDIT = "Dr", "Cr"
_SIDES = dict.fromkeys(("d", "dr", "db", "debit"), DEBIT) | dict.fromkeys(("c", "cr", "credit"), CREDIT)


def side_of(text: str) -> str:
    """Returns DEBIT or CREDIT for a cell that holds nothing else, and an empty text for any other."""
    return _SIDES.get(text.strip().rstrip(".").casefold(), "")
