"""Draws the report's sheet of counts by group."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from pctdiff.measures.verdicts import FAIL, PASS, REVIEW
from pctdiff.output.reports.digest import Digest
from pctdiff.output.reports.drawing import Drawing, count
from pctdiff.regions.keys import key_text
from pctdiff.xlsx import palette
from pctdiff.xlsx.drawn import Chart, DrawnSheet, Plot
from pctdiff.xlsx.model import Value
from pctdiff.xlsx.references import Area

_MOST_GROUPS, _CHARTED_GROUPS, _CHART_ROWS = 1000, 15, 20


def groups_sheet(digests: Sequence[Digest]) -> DrawnSheet:
    ranked = _ranked_groups(digests)
    is_judged = any(digest.check for digest in digests)
    counted = {FAIL: "Failed", REVIEW: "To review", PASS: "Passed", "": "No verdict"} if is_judged else {}
    name = next((digest.group_title for digest in digests if digest.group_title), "Comparison")
    page = Drawing((34, 11, 11, 11, 11, 11), (1,), landscape=False)
    page.title(f"By {name}")
    page.remark("Those with the most findings come first.")
    anchor = Area(page.row + 2, 1, page.row + _CHART_ROWS, 6)
    page.row += _CHART_ROWS + 1 if ranked else 1
    page.header([name, "Rows", *counted.values()])
    charted = range(page.row + 1, page.row + 1 + min(len(ranked), _CHARTED_GROUPS))
    for group, verdicts in ranked:
        page.cells([group, count(verdicts.total()), *(count(verdicts[verdict]) for verdict in counted)])
    if ranked:
        title = f"Rows by {name}"
        if len(ranked) > _CHARTED_GROUPS:
            title += f", the first {_CHARTED_GROUPS}"
        page.sheet.chart = Chart(title, _plots(digests) if is_judged else [Plot(2)], charted, anchor)
    return page.sheet


def _ranked_groups(digests: Sequence[Digest]) -> list[tuple[str, Counter[Value]]]:
    """Returns the verdicts of the groups with the most findings, and then of all others together."""
    counts: dict[str, Counter[Value]] = defaultdict(Counter)
    uncounted = Counter[Value]()
    spellings: dict[str, str] = {}  # the first of each group's
    for digest in digests:
        nameless = "(blank)" if digest.group_title else digest.title
        unpaired = Counter((row.group, REVIEW) for row in digest.unpaired_to_review)
        for (group, verdict), number in (*digest.groups.items(), *unpaired.items()):
            name = group or nameless
            verdicts = uncounted if group is None else counts[spellings.setdefault(key_text(name), name)]
            verdicts[REVIEW if verdict is None else verdict] += number
    ranked = sorted(counts.items(), key=lambda item: _trouble(item[1]), reverse=True)
    others = [verdicts for _, verdicts in ranked[_MOST_GROUPS:]]
    if others or uncounted:
        name = "All others" if uncounted else f"{len(others):,} others"
        ranked[_MOST_GROUPS:] = [(name, sum(others, uncounted))]
    return ranked


def _trouble(verdicts: Counter[Value]) -> tuple[int, int, int]:
    return verdicts[FAIL] + verdicts[REVIEW], verdicts[FAIL], verdicts.total()


def _plots(digests: Sequence[Digest]) -> list[Plot]:
    failed = palette.NAVY if all(digest.is_neutral for digest in digests) else palette.RED
    return [Plot(3, failed), Plot(4, palette.GOLD), Plot(5, palette.PALE_TEAL)]
