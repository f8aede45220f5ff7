"""What the user is told of a comparison: its counts, its warnings and, in a dry run, its first rows."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, combinations, islice

from pctdiff.comparing.evaluation import MOST_FINDINGS
from pctdiff.comparing.limits import Constant
from pctdiff.comparing.readings import shown
from pctdiff.comparing.statistics import CellList
from pctdiff.errors import Message, flag, message
from pctdiff.output.columns.annotation import Annotation
from pctdiff.output.columns.titles import full_rule, pair_suffix, rule, rule_in
from pctdiff.output.ownership.markers import Stored
from pctdiff.output.reports.digest import cell_of
from pctdiff.regions.region import Region, RowKind
from pctdiff.report import Finding, SheetReport
from pctdiff.rules.measures import CHECK
from pctdiff.xlsx import formats
from pctdiff.xlsx.references import letters

_PREVIEW_ROWS = 8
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
    annotation: Annotation, general: Sequence[Message], earlier: Mapping[str, Stored]
) -> SheetReport:
    """`earlier` are the settings that the sheet remembers."""
    plan, statistics = annotation.plan, annotation.evaluation.statistics
    a, *_, b = operands = tuple(map(letters, plan.columns))
    own = chain(
        _of_the_rule(annotation, earlier),
        _assumptions(annotation),
        _of_the_sheet(annotation),
        _of_the_rows(annotation),
    )
    return SheetReport(
        plan.target.scan.sheet.name,
        plan.target.header,
        a,
        b,
        {new.key: letters(new.column) for new in annotation.columns},
        statistics.rows,
        statistics.check if plan.limits else None,
        tuple(dict.fromkeys([*general, *own])),
        _preview(annotation) if plan.settings.dry_run else (),
        tuple(
            Finding(cell_of(plan, row), row.verdict, row.reason)
            for row in islice(annotation.evaluation.flagged, MOST_FINDINGS)
        ),
        operands,
        plan.title,
    )


def _of_the_rule(annotation: Annotation, earlier: Mapping[str, Stored]) -> Iterator[Message]:
    plan = annotation.plan
    for column in (new.earlier for new in annotation.columns if new.key == CHECK and new.earlier):
        was, now = (
            earlier[column.marker.settings].rule if column.marker.settings in earlier else "",
            full_rule(plan),
        )
        if not was:  # the first release kept its rule only in the header
            was, now = rule_in(column.header).replace(pair_suffix(plan), ""), rule(plan)
        if was and was != now:
            yield message("rule-changed", f"The rule was: {was}. It is now: {now}.")
    if rows := annotation.evaluation.statistics.noted.get("basis"):
        cause = (
            f"The limit is on the percent difference, and the percent change shown in {rows.rows} "
            "would give the other verdict."
        )
        yield message("basis", cause, "For a budget or a period, add --preset variance.")
    for key, limit in plan.limits.items():
        if key == "limit" or not isinstance(limit, Constant) or limit.is_percentage or limit.cell:
            continue
        if isinstance(size := limit.value, float) and size >= _MOST_POINTS and plan.percent_shares == {True}:
            cause = f"The data are percentages, so a limit of {size:g} means {size * 100:g} points."
            yield message("points", cause, f"For {size:g} points, write {flag(key)} {size:g}%.")


def _assumptions(annotation: Annotation) -> Iterator[Message]:
    plan, sources = annotation.plan, {operand.region.source for operand in annotation.plan.operands}
    for operand in plan.operands:
        if said := operand.decimal_style.assumption:
            yield said.at(operand.region.source.name) if len(sources) > 1 else said
    if not plan.operands[0].decimal_style.is_decided:
        yield from filter(None, (limit.decimal_style.assumption for limit in plan.limits.values()))


def _of_the_sheet(annotation: Annotation) -> Iterator[Message]:
    plan, region, added = annotation.plan, annotation.plan.target, annotation.added
    if added and any(map(added.meets, region.scan.obstacles.floating)):
        cause = f"A chart or picture floats over the new columns ({added})."
        yield message("covered", cause, "Drag it aside.")
    if region.scan.obstacles.protected:
        yield message("protected", "The sheet is protected, and stays so: the new cells are locked.")
    yield from (*region.warnings, *plan.warnings)
    for first, second in combinations(filter(None, (_shown_units(region, c) for c in plan.columns)), 2):
        if first.isdisjoint(second):
            cause = f"The columns are formatted as {min(first)} and as {min(second)}. Nothing was converted."
            yield message("formats-differ", cause)


def _shown_units(region: Region, column: int) -> set[str]:
    styles = set(region.scan.columns[column].styles[region.body.start : region.body.stop])
    codes = map(region.source.book.number_format, styles)
    return {formats.shown_unit(code) for code in codes if not formats.is_date(code)} - {""}


def _of_the_rows(annotation: Annotation) -> Iterator[Message]:
    plan, statistics = annotation.plan, annotation.evaluation.statistics
    for cell in statistics.unreadable:
        file, sheet, address = cell.operand.place(cell.position)
        said = message("unreadable", f"{address} holds {shown(cell.operand[cell.position])}: {cell.reason}.")
        yield said if cell.operand.region is plan.target else said.at(f'sheet "{sheet}"').at(file)
    if more := statistics.unreadable_count - len(statistics.unreadable):
        yield message("unreadable", f"{more:,} more cells are unreadable.")
    if statistics.rows.uncached:
        cause = f"In {statistics.rows.uncached:,} of the rows, a formula has no stored result to compare."
        way_out = "Open the workbook in a spreadsheet and save it, then run again for full counts."
        yield message("uncached", cause, way_out)
    yield from _of_kept_cells(annotation)
    share = "half of it" if plan.settings.nondetect == "half" else "it"
    for code, (cause, way_out) in _NOTED.items():
        if code in statistics.noted:
            yield message(code, cause.format(rows=statistics.noted[code].rows, share=share), way_out)


def _of_kept_cells(annotation: Annotation) -> Iterator[Message]:
    typed_over, foreign = list[str](), list[str]()
    numbers = annotation.plan.target.scan.row_numbers
    for new in annotation.columns:
        for position in new.kept:
            cells = typed_over if new.earlier and new.earlier.can_be_forced(position) else foreign
            cells.append(f"{letters(new.column)}{numbers[position]}")
    if typed_over:
        cause = f"Kept what was typed over in {CellList.of(typed_over)}."
        yield message("typed-over", cause, "Add --force to replace it.")
    if foreign:
        cause = f"Kept {CellList.of(foreign)}, where pctdiff cannot show that it ever wrote."
        yield message("not-ours", cause, "Clear what should be filled, and run again.")


def _preview(annotation: Annotation) -> tuple[tuple[str, ...], ...]:
    plan, region = annotation.plan, annotation.plan.target
    named = [(column, operand.label) for column, operand in zip(plan.columns, plan.operands, strict=True)]
    named += [(new.column, new.title) for new in annotation.columns]
    table = [("Row", *(f"{letters(column)}: {name}" for column, name in named))]
    for position in region.positions(RowKind.DATA)[:_PREVIEW_ROWS]:
        cells = [operand[position] for operand in plan.operands]
        cells += [annotation.evaluation.value(new.key, position) for new in annotation.columns]
        texts = (cell[:40] if isinstance(cell, str) else shown(cell) for cell in cells)
        table.append((str(region.scan.row_numbers[position]), *texts))
    return tuple(table)
