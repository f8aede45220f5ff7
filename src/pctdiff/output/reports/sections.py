"""Tells in which section of a statement each row stands, as "Other" may under Revenue and under Expenses."""

from collections import Counter

from pctdiff.comparing.findings import is_variance
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.regions.sections import Outline

SECTION = "Section"
_LONGEST_STATEMENT = 5000  # rows; a longer table is a ledger, and finding its outline would take a while


class Sections:
    """A comparison that is no variance, or has fewer than two headings, has no sections."""

    def __init__(self, plan: ComparisonPlan) -> None:
        self.headings: dict[int, str] = {}  # by the positions of their rows
        self.namesakes: set[int] = set()  # the positions of the lines whose label is another's too
        if not is_variance(plan) or plan.settings.lag or len(plan.target.span) > _LONGEST_STATEMENT:
            return
        outline = Outline(plan.target, plan.columns)
        if len(outline.section_headings) < 2:
            return
        for heading in outline.section_headings:  # an inner one comes later, and so wins
            self.headings |= dict.fromkeys(outline.section(heading), heading.text.rstrip(":"))
        labels = {line: tuple(outline.labels(line).values()) for line in outline.lines}
        uses = Counter(labels.values())
        self.namesakes = {line for line, label in labels.items() if uses[label] > 1}
