"""Reports on a comparison: its counts, its warnings and, in a dry run, its first rows."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, islice

from pctdiff.comparing.cautions import cautions
from pctdiff.comparing.evaluation import MOST_FINDINGS
from pctdiff.comparing.limits import Constant
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.comparing.readings import shown
from pctdiff.errors import Message, flag, message
from pctdiff.measures.verdicts import CHECK
from pctdiff.output.columns.annotation import Annotation
from pctdiff.output.columns.titles import (
    full_rule,
    is_rule_left_out,
    pair_suffix,
    rule,
    rule_in,
    rule_wordings,
)
from pctdiff.output.ownership.stored_runs import StoredRun
from pctdiff.output.reports.entries import cell_of
from pctdiff.output.reports.reading import reading_of
from pctdiff.output.reports.users_cells import cell_warnings
from pctdiff.pass_rule.rule import LIMITS
from pctdiff.regions.region import Region, RowKind
from pctdiff.report import Finding, SheetReport
from pctdiff.values.uniform import distinct
from pctdiff.xlsx import formats
from pctdiff.xlsx.references import letters

_PREVIEW_ROWS = 8
_PREVIEW_LENGTH = 40  # characters of a cell
_MOST_POINTS = 0.5  # as a fraction: a limit of 50 points is hardly ever meant
_NOTED = {
    "opposite-signs": (
        "Opposite signs make the percent difference exceed 200 in {rows}.",
        "The absolute difference says more there.",
    ),
    "residue": (
        "The denominator in {rows} is so small that it is probably rounding residue of a zero.",
        "Round the inputs if so.",
    ),
    "zero": (
        "A zero stands among positive values in {rows}.",
        "Clear it if it means that there is no value.",
    ),
    "substituted": ("A result under a detection limit was replaced by {share} in {rows}.", ""),
    "totals": ("Taken for totals, and so neither counted nor judged: {rows}.", ""),
}


def sheet_report(
    annotation: Annotation, general: Sequence[Message], earlier: Mapping[str, StoredRun]
) -> SheetReport:
    """Returns the report, with the `general` warnings first. `earlier` are the sheet's stored runs."""
    plan = annotation.plan
    evaluation = annotation.evaluation
    operands = tuple(letters(column) for column in plan.columns)
    if plan.settings.shape.has_order:  # the amount of a spike stands between them, and is not compared
        operands = operands[0], operands[-1]
    warnings = [
        *general,
        *_rule_change(annotation, earlier),
        *_limit_warnings(annotation),
        *cautions(evaluation),
        *_decimal_assumptions(plan),
        *_sheet_warnings(annotation),
        *_unreadable_cells(annotation),
        *cell_warnings(annotation),
        *_noted_rows(annotation),
    ]
    flagged = islice(evaluation.flagged, MOST_FINDINGS)
    return SheetReport(
        sheet=plan.target.scan.sheet.name,
        header_row=plan.target.header,
        a=operands[0],
        b=operands[-1],
        columns={new.key: letters(new.column) for new in annotation.columns},
        rows=evaluation.statistics.rows,
        check=evaluation.statistics.check if plan.limits else None,
        warnings=tuple(dict.fromkeys(warnings)),
        preview=_preview(annotation) if plan.settings.dry_run else (),
        findings=tuple(Finding(cell_of(plan, row), row.verdict, row.reason) for row in flagged),
        operands=operands,
        title=plan.title,
        read=reading_of(plan, states_rule=is_rule_left_out(plan, annotation.titles.get(CHECK, ""))),
    )


def _rule_change(annotation: Annotation, earlier: Mapping[str, StoredRun]) -> Iterator[Message]:
    """Yields a warning if the verdicts of an earlier run were by another rule."""
    plan = annotation.plan
    verdicts = next((new.earlier for new in annotation.columns if new.key == CHECK), None)
    if verdicts is None:
        return
    run = earlier.get(verdicts.marker.settings)
    if run and run.rule:
        was = run.rule
        now = full_rule(plan)
    else:  # only the header has it
        was = rule_in(verdicts.header).replace(pair_suffix(plan), "")
        now = was if was in rule_wordings(plan) else rule(plan)
    if was and was != now:
        yield message("rule-changed", f"The rule was: {was}. It is now: {now}.")


def _limit_warnings(annotation: Annotation) -> Iterator[Message]:
    """Yields a warning for each limit that may not mean what the user takes it to."""
    plan = annotation.plan
    if rows := annotation.evaluation.statistics.noted.get("basis"):
        cause = (
            f"The limit is on the percent difference, and the percent change shown in {rows.rows} "
            "would give the other verdict."
        )
        yield message("basis", cause, "For a budget or a period, add --preset variance.")
    for key, limit in plan.limits.items():
        if LIMITS[key].is_percent or not isinstance(limit, Constant) or limit.is_percentage or limit.cell:
            continue
        size = limit.value
        if isinstance(size, float) and size >= _MOST_POINTS and plan.percent_shares == {True}:
            cause = f"The data are percentages, so a limit of {size:g} means {size * 100:g} points."
            yield message("points", cause, f"For {size:g} points, write {flag(key)} {size:g}%.")


def _decimal_assumptions(plan: ComparisonPlan) -> Iterator[Message]:
    """Yields what was assumed of the decimal mark in the values, and in the limits if that left it open."""
    has_several_files = len({operand.region.source for operand in plan.operands}) > 1
    for operand in plan.operands:
        if assumption := operand.decimal_style.assumption:
            yield assumption.at(operand.region.source.name) if has_several_files else assumption
    if not plan.operands[0].decimal_style.is_decided:
        for limit in plan.limits.values():
            if limit.decimal_style.assumption:
                yield limit.decimal_style.assumption


def _sheet_warnings(annotation: Annotation) -> Iterator[Message]:
    """Yields the warnings about the sheet and its columns as a whole."""
    plan = annotation.plan
    region = plan.target
    added = annotation.added
    if added and any(added.meets(area) for area in region.scan.obstacles.floating):
        cause = f"A chart or picture floats over the new columns ({added})."
        yield message("covered", cause, "Drag it aside.")
    if region.scan.obstacles.protected:
        yield message("protected", "The sheet is protected, and stays so: the new cells are locked.")
    yield from region.warnings
    yield from plan.warnings
    units = [_shown_units(region, column) for column in plan.columns]
    for first, second in combinations(units, 2):
        if first and second and first.isdisjoint(second):
            cause = f"The columns are formatted as {min(first)} and as {min(second)}. Nothing was converted."
            yield message("formats-differ", cause)


def _shown_units(region: Region, column: int) -> set[str]:
    """Returns the currencies and units that a column's number formats show."""
    styles = distinct(region.scan.columns[column].styles[region.body.start : region.body.stop])
    codes = [region.source.book.number_format(style) for style in styles]
    return {formats.shown_unit(code) for code in codes if not formats.is_date(code)} - {""}


def _unreadable_cells(annotation: Annotation) -> Iterator[Message]:
    """Yields the first cells that could not be read, and counts the rest and those with no stored result."""
    statistics = annotation.evaluation.statistics
    for cell in statistics.unreadable:
        file, sheet, address = cell.operand.place(cell.position)
        warning = message(
            "unreadable", f"{address} holds {shown(cell.operand[cell.position])}: {cell.reason}."
        )
        if cell.operand.region is not annotation.plan.target:
            warning = warning.at(f'sheet "{sheet}"').at(file)
        yield warning
    if more := statistics.unreadable_count - len(statistics.unreadable):
        yield message("unreadable", f"{more:,} more cells are unreadable.")
    if statistics.rows.uncached:
        cause = f"In {statistics.rows.uncached:,} of the rows, a formula has no stored result to compare."
        way_out = "Open the workbook in a spreadsheet and save it, then run again for full counts."
        yield message("uncached", cause, way_out)


def _noted_rows(annotation: Annotation) -> Iterator[Message]:
    """Yields a warning for each kind of row that has a result, but one to be careful with."""
    noted = annotation.evaluation.statistics.noted
    share = "half of it" if annotation.plan.settings.nondetect == "half" else "it"
    for code, (cause, way_out) in _NOTED.items():
        if code in noted:
            yield message(code, cause.format(rows=noted[code].rows, share=share), way_out)


def _preview(annotation: Annotation) -> tuple[tuple[str, ...], ...]:
    """Returns a header and the first rows, with their values and their new cells as text."""
    plan = annotation.plan
    region = plan.target
    named = [(column, operand.label) for column, operand in zip(plan.columns, plan.operands, strict=True)]
    named += [(new.column, new.title) for new in annotation.columns]
    table = [("Row", *(f"{letters(column)}: {name}" for column, name in named))]
    for position in region.positions(RowKind.DATA)[:_PREVIEW_ROWS]:
        cells = [operand[position] for operand in plan.operands]
        cells += [annotation.evaluation.value(new.key, position) for new in annotation.columns]
        texts = [cell[:_PREVIEW_LENGTH] if isinstance(cell, str) else shown(cell) for cell in cells]
        table.append((str(region.scan.row_numbers[position]), *texts))
    return tuple(table)
