"""The worst rows of a comparison, as the bars that the page draws."""

from typing import Any

from pctdiff.comparing.ranking import Focus
from pctdiff.output.reports.digest import Digest, Entry
from pctdiff.page.bridge.display import label_of, result_text
from pctdiff.xlsx.model import Value


def chart_of(digest: Digest) -> dict[str, Any]:
    """Returns the chart's title, a bar for each row, and a remark."""
    bars = [_bar(digest.focus, entry) for entry in digest.worst]
    remarks = []
    if digest.focus is Focus.SIZE and digest.median is not None:
        remarks.append(f"The median size is {result_text(digest.median)}.")
    if any(bar["marks"] for bar in bars):
        remarks.append("An upright line is a limit.")
    return {"title": _title(digest), "bars": bars, "remark": " ".join(remarks)}


def _title(digest: Digest) -> str:
    if digest.focus is Focus.AMOUNT:
        return "Largest changes by amount"
    if digest.focus is Focus.RECOVERY:
        return f"Furthest off: {digest.measure.value}"
    order = ", failures first" if digest.check and digest.check.failed else ""
    return f"Largest differences{order}: {digest.measure.value}"


def _bar(focus: Focus, entry: Entry) -> dict[str, Any]:
    figure = result_text(entry.measure) or "n/a"
    if focus is Focus.AMOUNT:
        length = _number(entry.change.value)
        figure = result_text(entry.change.value)
        marks = []
    elif focus is Focus.RECOVERY:
        length = _number(entry.measure)
        marks = list(entry.bounds)
    else:
        length = abs(_number(entry.measure))
        marks = [entry.limit]
    return {
        "label": label_of(entry) or entry.cell,
        "length": length,
        "marks": [mark for mark in marks if mark is not None],
        "figure": figure,
        "effect": entry.effect,
        "verdict": entry.verdict,
    }


def _number(value: Value) -> float:
    return value if isinstance(value, float) else 0.0
