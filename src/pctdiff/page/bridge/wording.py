"""A message as the page shows it: options go by their labels, and no way out needs a terminal."""

from pctdiff.errors import Message, OptionMention, Parts, parts_of
from pctdiff.page.bridge.options import OFFERED, label
from pctdiff.run.streams import NO_MEMORY

# These take the place of a way out that speaks of an option or a command.
_WAYS_OUT = {
    "basis": "For a budget or a period, choose “Budget or period change”.",
    "dates": "Click two columns of amounts.",
    "decimal-mark": "If that is wrong, set “Decimal mark” under More options.",
    "encoding": "If letters look wrong, set “Encoding” under More options.",
    "header-row": "Check the header row.",
    "no-columns": "Click the columns in the sheet.",
    "no-data": "Check the sheet, the header row and the columns.",
    "nothing-paired": "Check the column to match on in each list.",
    "other-header": "Check the header row.",
    "points": "For points, type the limit with a percent sign.",
    "several-columns": "Click the one that you mean.",
    "several-sheets": "Choose the sheet, or tick “All sheets”.",
    "typed-over": "Clear those cells to have them filled again.",
}
_WAYS_OUT_BY_SUBJECT: dict[tuple[str, ...], str] = {
    ("fail_on",): "Add “Limit” and choose “Budget or period change”.",
}
_TOO_LARGE = "it is too large for this browser. Split the data, or use pctdiff's command line."


def worded(message: Message) -> str:
    """Returns a message in the page's words."""
    parts = parts_of(message)
    if parts.fault == NO_MEMORY:
        return ": ".join([*parts.places, _TOO_LARGE])
    cause = parts.cause(" and ".join(_quoted(option) for option in parts.subject))
    way_out = _way_out(message.code, parts)
    if way_out:
        return f"{cause} {way_out}"
    if cause.endswith((",", ":")):  # its sentence went on in the way out
        return cause[:-1] + "."
    return cause


def _way_out(code: str, parts: Parts) -> str:
    """Returns the page's way out, or nothing if that needs more than the page offers."""
    if not all(isinstance(piece, str) for piece in parts.way_out):
        own_words = _WAYS_OUT.get(code) or _WAYS_OUT_BY_SUBJECT.get(parts.subject)
        if own_words:
            return own_words
    words = []
    for piece in parts.way_out:
        if isinstance(piece, str):
            words.append(piece)
        elif isinstance(piece, OptionMention) and piece.keyword in OFFERED:
            words.append(_quoted(piece.keyword))
        else:
            return ""
    return "".join(words)


def _quoted(option: str) -> str:
    return f"“{label(option)}”"
