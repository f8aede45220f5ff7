"""The declared options, as the page offers them."""

from typing import Any

from pctdiff.options.settings import OPTIONS, Settings

# The page has no paths and no processes, and settles these itself.
OF_THE_RUN = frozenset({"report", *(key for key, option in OPTIONS.items() if option.group == "The run")})
OFFERED = tuple(key for key, option in OPTIONS.items() if option.commands and key not in OF_THE_RUN)
# Only where the keyword alone would not tell a reader.
_LABELS = {
    "a": "First column",
    "b": "Second column",
    "abs_limit": "Absolute limit",
    "across": "Across columns",
    "add": "Columns to add",
    "added": "Amount added",
    "among": "Among columns",
    "below": "Low level",
    "by": "Types to pair",
    "costs": "Costs",
    "date": "Date column",
    "decimal": "Decimal mark",
    "fail_on": "What fails",
    "fail_over": "Fail over an amount",
    "high": "Highest that passes",
    "id": "Own ID",
    "if_undefined": "Text if undefined",
    "key": "Match on",
    "lag": "Compare with",
    "limits": "Table of limits",
    "low": "Lowest that passes",
    "missing": "Missing values",
    "nondetect": "Non-detects",
    "parent": "Parent ID",
    "preset": "Kind of values",
    "repeats": "A key that stands twice",
    "suffix": "Suffix of a duplicate",
    "summary": "Summary sheet",
    "where": "Only these rows",
    "write": "Write as",
}


def label(key: str) -> str:
    """Returns the name that an option has on the page."""
    return _LABELS.get(key) or key.replace("_", " ").capitalize()


def described() -> list[dict[str, Any]]:
    """Returns what the page needs to draw a field for each option that it offers."""
    return [_description(key) for key in OFFERED]


def _description(key: str) -> dict[str, Any]:
    option = OPTIONS[key]
    default = getattr(Settings, key)
    return {
        "key": key,
        "label": label(key),
        "help": option.help,
        "group": option.group,
        "commands": option.commands.split(),
        "control": _control(option.kind.typed_as, option.kind.choices),
        "choices": option.kind.choices,
        "usual": default if isinstance(default, str) else "",
        "form": option.metavar,
    }


def _control(typed_as: object, choices: tuple[str, ...]) -> str:
    controls: dict[object, str] = {bool: "switch", int: "number", list[str]: "lines"}
    return "choice" if choices else controls.get(typed_as, "text")
