"""Makes the digest of a comparison."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from pctdiff.comparing.evaluation import Evaluation
from pctdiff.comparing.findings import ranked_by
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.ranking import Ranking, Signed
from pctdiff.measures.of_pair import CHANGE
from pctdiff.measures.verdicts import CHECK
from pctdiff.output.columns.annotation import Annotation
from pctdiff.output.columns.titles import full_rule, measure_title
from pctdiff.output.reports import figures
from pctdiff.output.reports.digest import Digest, Mean, Shown
from pctdiff.output.reports.entries import Entries
from pctdiff.output.reports.reading import RULE_CLAUSE
from pctdiff.output.reports.sections import SECTION
from pctdiff.pass_rule.absolute import ABSOLUTE
from pctdiff.regions.keys import key_text
from pctdiff.regions.region import RowKind
from pctdiff.report import SheetRead, SheetReport
from pctdiff.xlsx import formats
from pctdiff.xlsx.model import Value

MOST_COUNTED_GROUPS = 50_000  # a column of serial numbers would make a group of each row
_MOST_CANCELLED = 1e8  # a difference so much smaller than the largest value is from another row


def digest_of(annotation: Annotation, report: SheetReport) -> Digest:
    plan, evaluation = annotation.plan, annotation.evaluation
    shape, ranking = plan.settings.shape, evaluation.ranking
    measure = ranked_by(plan)
    entries = Entries(evaluation)
    group_title, group_at = _grouping(plan, entries)
    defined = [*plan.settings.measures, measure] if plan.rule else plan.settings.measures
    return Digest(
        sheet=plan.target.scan.sheet.name,
        operands=shape.names_of_values([plan.labels[0], plan.labels[-1]]),
        title=plan.title,
        rule=full_rule(plan),
        measure=Shown(measure_title(plan, measure), measure.number_format or formats.GENERAL),
        definitions={measure_title(plan, added): added.definition for added in defined},
        legend=_legend(plan) if shape.has_order else "",
        rows=evaluation.statistics.rows,
        check=evaluation.statistics.check if plan.rule else None,
        failures=[entries.of(row) for row in evaluation.failures],
        doubts=[entries.of(row) for row in evaluation.doubts],
        focus=ranking.focus,
        worst=[entries.of(row)._replace(badness=badness) for badness, row in ranking.worst],
        totals=[entries.of(row) for row in ranking.totals],
        total_count=len(plan.target.totals) if ranking.totals else 0,
        means=list(_means(evaluation)),
        median=_size(ranking.median, plan, ranking),
        largest=_size(ranking.largest, plan, ranking),
        group_title=group_title,
        groups=_groups(annotation, group_at) if plan.settings.report and not plan.settings.dry_run else {},
        is_neutral=plan.settings.is_neutral,
        limit_title=(plan.rule.main if plan.rule else ABSOLUTE).title,
        read=_guesses(report.read) if report.read else "",
        warnings=report.warnings,
        first_results=_first_results(annotation, report),
    )


def _legend(plan: ComparisonPlan) -> str:
    a, *added, b = plan.labels
    return ", ".join([f"a is {a}", f"b is {b}", *(f"added is {name}" for name in added)])


def _guesses(read: SheetRead) -> str:
    """Returns the reading as a sentence, without the rule, which a digest has apart."""
    return str(
        replace(read, guesses=tuple(text for text in read.guesses if not text.startswith(RULE_CLAUSE)))
    )


def _size(size: float | None, plan: ComparisonPlan, ranking: Ranking) -> float | None:
    return size if size is None or ranked_by(plan).is_percent else _amount(size, ranking)


def _amount(amount: float, ranking: Ranking) -> float:
    """Returns a difference without the noise that it has from large values."""
    return figures.without_noise(amount, among=min(ranking.largest_value, abs(amount) * _MOST_CANCELLED))


def _means(evaluation: Evaluation) -> Iterator[Mean]:
    plan, ranking = evaluation.plan, evaluation.ranking
    changes, results = ranking.changes, ranking.results
    if changes.rows and _has_one_unit(plan):
        amounts = [_amount(amount, ranking) for amount in _figures_of(changes)]
        code = figures.telling_format(max(map(abs, amounts)))
        yield Mean(measure_title(plan, CHANGE), changes.rows, *(Shown(amount, code) for amount in amounts))
    if results.rows:
        percentages = (Shown(percentage, "0.00") for percentage in _figures_of(results))
        yield Mean(measure_title(plan, ranked_by(plan)), results.rows, *percentages)


def _figures_of(signed: Signed) -> tuple[float, float, float]:
    """Returns the mean, the lowest and the highest. Results that cancel out have a mean of just 0."""
    size = max(abs(signed.lowest), abs(signed.highest))
    return figures.without_noise(signed.mean, among=size), signed.lowest, signed.highest


def _has_one_unit(plan: ComparisonPlan) -> bool:
    """Returns whether all rows are in the same unit, so that their changes can be averaged."""
    columns = [own.unit for own in plan.resolved.companions if own.unit]
    stated = set(map(key_text, plan.target.texts(columns))) - {""}
    return len(plan.units) <= 1 and len(stated) <= 1 and len(plan.percent_shares) <= 1


def _grouping(plan: ComparisonPlan, entries: Entries) -> tuple[str, Callable[[int], str]]:
    """Returns what a report counts the rows by, and a function from a row's position to its group."""
    headings = entries.sections.headings
    if headings and not plan.resolved.groups:
        return SECTION, lambda position: headings.get(position, "(in no section)")
    columns = plan.resolved.groups or plan.resolved.labels[:1]
    return ", ".join(entries.names[column] for column in columns), partial(entries.texts.joined, columns)


def _groups(annotation: Annotation, group_at: Callable[[int], str]) -> Counter[tuple[str | None, Value]]:
    """Returns the count of rows by their group and verdict."""
    plan = annotation.plan
    counts = Counter[tuple[str | None, Value]]()
    first_spellings: dict[str, str] = {}  # Lead, lead and LEAD are one group, as they are one series
    for position in plan.target.each_position(RowKind.DATA):
        name = group_at(position)
        key = key_text(name)
        if len(first_spellings) < MOST_COUNTED_GROUPS:
            first_spellings.setdefault(key, name)
        verdict = annotation.evaluation.value(CHECK, position) if plan.rule else ""
        counts[first_spellings.get(key), verdict] += 1
    return counts


def _first_results(annotation: Annotation, report: SheetReport) -> list[dict[str, Value]]:
    """Returns the added cells of the rows that a dry run previews."""
    if not report.preview:
        return []
    positions = annotation.plan.target.positions(RowKind.DATA)[: len(report.preview) - 1]
    keys = [new.key for new in annotation.columns]
    return [{key: annotation.evaluation.value(key, position) for key in keys} for position in positions]
