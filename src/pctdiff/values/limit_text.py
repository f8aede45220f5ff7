"""Reads a limit as people write it: 20, 20% or ≤20."""

_AT_MOST = "<≤=± "


def without_signs(text: str, *, is_percent: bool) -> str:
    """Returns the limit's number alone. A percent limit of 20% is 20, so there the % goes too."""
    number = text.lstrip(_AT_MOST).strip()
    return number.removesuffix("%") if is_percent else number
