"""A message as the page shows it: options go by their labels, and no way out needs a terminal."""

from pctdiff.errors import Message, OptionMention, Parts, parts_of
from pctdiff.page.bridge.options import OFFERED, label
from pctdiff.run.streams import NO_MEMORY

# These take the place of a way out that speaks of an option or a command.
_WAYS_OUT = {
    "basis": "For a budget or a period, choose “Budget or period change”.",
    "costs": "Check what is ticked under “Costs”. Where costs are negative, choose “No rows”.",
    "dates": "Click two columns of amounts.",
    "decimal-mark": "If that is wrong, set “Decimal mark” under More options.",
    "doubtful-column": "Settle it under “Units” or “Qualifiers”, at the sheet.",
    "encoding": "If letters look wrong, set “Encoding” under More options.",
    "filtered-parent": "“Only these rows” picks just the duplicates. Remove a row that is not to be used.",
    "header-row": "Check the header row.",
    "newest-first": "To go forwards, press “Swap”.",
    "no-columns": "Click the columns in the sheet.",
    "not-compared": "To take them in, press “Compare other columns”.",
    "no-data": "Check the sheet, the header row and the columns.",
    "nothing-paired": "Check the column to match on in each list.",
    "other-header": "Check the header row.",
    "points": "For points, type the limit with a percent sign.",
    "several-columns": "Click the one that you mean.",
    "several-sheets": "Choose the sheet, or tick “All sheets”.",
    "skipped": "To see them, set “Missing values” to “Mark for review”.",
    "typed-over": "Clear those cells to have them filled again.",
}
_WAYS_OUT_BY_SUBJECT: dict[tuple[str, ...], str] = {
    ("fail_on",): "It takes the job “Budget or period change” with a limit, and for “adverse” its costs.",
}
# These always do, since the engine's own way out is to run a command.
_IN_PLACE_OF_A_COMMAND = {"no-settings": "Choose the job and the limit again."}
_TOO_LARGE = "it is too large for this browser. Split the data, or use pctdiff's command line."


def worded(message: Message) -> str:
    """Returns a message in the page's words."""
    parts = parts_of(message)
    if parts.fault == NO_MEMORY:
        return ": ".join([*parts.places, _TOO_LARGE])
    cause = parts.cause(" and ".join(_quoted(option) for option in parts.subject))
    way_out = _IN_PLACE_OF_A_COMMAND.get(message.code) or _way_out(message.code, parts)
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
