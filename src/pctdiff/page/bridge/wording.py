"""A message as the page shows it: the engine's cause, and a way out that names no flag."""

import re

from pctdiff import Message
from pctdiff.errors import flag
from pctdiff.options.settings import OPTIONS
from pctdiff.page.bridge.options import OF_THE_RUN, label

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
_FOR_A_TERMINAL = re.compile(r"(?<![\w-])--?[a-z]|`")
_KEYWORD = "|".join(OPTIONS)
# Keywords that start a sentence, but not the place in `sheet "Q1": `.
_SUBJECT = re.compile(rf'(?:^|(?<=: ))(?:{_KEYWORD})(?: and (?:{_KEYWORD}))*(?= [^"])')
_KEYS = {flag(key): key for key in OPTIONS if key not in OF_THE_RUN}
_FLAG = re.compile(rf"(?<![\w-])(?:{'|'.join(_KEYS)})(?![\w-])")
_NO_READER = re.compile(r"and python-calamine, .*")
_NO_MEMORY = "there is not enough memory for it."


def worded(message: Message) -> str:
    cause = _NO_READER.sub("which this page cannot read.", message.cause)
    if cause.endswith(_NO_MEMORY):
        too_large = cause.removesuffix(_NO_MEMORY) + "it is too large for this browser."
        return f"{too_large} Split the data, or use pctdiff's command line."
    # The text has flags where the cause has keywords, so they are the same only after the subject.
    subject = _SUBJECT.search(cause) if message.code in ("bad-option", "no-columns") else None
    way_out = message.partition(message.cause[subject.end() if subject else 0 :])[2].strip()
    if subject:
        labels = " and ".join(map(_quoted, subject[0].split(" and ")))
        cause = cause[: subject.start()] + labels + cause[subject.end() :]
    if _FOR_A_TERMINAL.search(way_out):
        way_out = _WAYS_OUT.get(message.code) or _with_labels(way_out)
    return f"{cause} {way_out}" if way_out else re.sub("[,:]$", ".", cause)


def _with_labels(way_out: str) -> str:
    """Nothing, if it needs more than the page's options."""
    way_out = way_out.replace("--preset variance", "choose “Budget or period change”")
    way_out = _FLAG.sub(lambda found: _quoted(_KEYS[found[0]]), way_out)
    return "" if _FOR_A_TERMINAL.search(way_out) else way_out


def _quoted(key: str) -> str:
    return f"“{label(key)}”"
