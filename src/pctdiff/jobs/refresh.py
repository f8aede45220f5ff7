"""Turns what a workbook remembers into the settings of another run, for `refresh`."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any, TypeAlias

from pctdiff.errors import Message, WorkbookError, flag, located, message, refusal
from pctdiff.jobs.idle_options import recipe_warnings
from pctdiff.jobs.new_columns import asked_anew, with_named_columns
from pctdiff.jobs.recovery import format_1_options, unmarked_options
from pctdiff.measures.of_several import is_measure
from pctdiff.measures.verdicts import CHECK, NOTE
from pctdiff.options import recipe
from pctdiff.options.combinations import check_columns, check_rule
from pctdiff.options.settings import Settings
from pctdiff.output.ownership import own_sheets, roles
from pctdiff.output.ownership.marked_runs import MarkedRun, marked_runs
from pctdiff.output.ownership.markers import Marker
from pctdiff.output.ownership.stored_runs import StoredRun
from pctdiff.pass_rule.rule import LIMITS
from pctdiff.regions import headers, places
from pctdiff.regions.choices import spelling
from pctdiff.regions.resolved import multiple
from pctdiff.regions.sheets import place
from pctdiff.regions.top_rows import WHOLE_SHEET, TopRows
from pctdiff.sources.source import Source
from pctdiff.xlsx.model import Sheet
from pctdiff.xlsx.references import Area, letters

_Options: TypeAlias = dict[str, Any]
_BySheet: TypeAlias = Mapping[Sheet, Sequence[_Options]]
_Comparison: TypeAlias = list[tuple[Marker, MarkedRun]]  # its columns from left to right
_AGAIN = "Run annotate on it, with all its options."


def remembered(source: Source, changes: Mapping[str, Any], untaken: Sequence[str] = ()) -> list[Settings]:
    """Returns the settings of each comparison. Any doubts about them join the source's warnings.

    `untaken` are the keys of the recipe that are not among the changes.
    """
    names = recipe.merged({}, {}, changes).sheet
    picked = [headers.normalise_name(name) for name in names]
    sheets = [source.book.active] if source.is_live else source.book.sheets
    if picked:
        sheets = [sheet for sheet in sheets if headers.normalise_name(sheet.name) in picked]
    data_sheets = own_sheets.data_sheets(source.book)
    has_summary = len(data_sheets) < len(source.book.sheets)

    def options_on(sheets: Sequence[Sheet], read: Callable[[Sheet], Sequence[_Options]]) -> _BySheet:
        by_sheet = {}
        for sheet in sheets:
            with located(place(source, sheet)):
                by_sheet[sheet] = [options | {"summary": has_summary} for options in read(sheet)]
        return {sheet: all_options for sheet, all_options in by_sheet.items() if all_options}

    stored = options_on(sheets, partial(_marked_options, source, changes))
    if not stored:  # beside marked sheets, an unmarked one is the user's copy
        stored = options_on(
            [sheet for sheet in sheets if sheet in data_sheets], partial(unmarked_options, source)
        )
    if not stored:
        subject = "these sheets have" if picked else "it has"
        raise refusal(
            "not-annotated", f"{subject} no columns that pctdiff added.", "Run annotate on it first."
        )
    refreshed = {headers.normalise_name(sheet.name) for sheet in stored}
    for name in names:
        if headers.normalise_name(name) not in refreshed:
            cause = f'There is no sheet "{name}" with columns that pctdiff added.'
            source.warnings.append(message("sheet-left-out", cause))
    source.warnings.extend(recipe_warnings("refresh", untaken))
    pairs = _changed(source, stored, changes)
    for pair in pairs:
        check_rule(pair)
    return pairs


def _changed(source: Source, stored: _BySheet, changes: Mapping[str, Any]) -> list[Settings]:
    """Returns the stored comparisons with the changes, and those that the changes name besides.

    Such columns must be on one of the sheets. The other sheets are refreshed as they are.
    """
    naming = changes.keys() & {*recipe.NAMING_OPTIONS, "lag"}
    pairs = []
    refusals = []
    for sheet, all_options in stored.items():
        given = {**changes, "sheet": sheet.name}
        with located(place(source, sheet)):
            kept = [_with_changes(options, given, naming) for options in all_options]
        if not naming:
            pairs += kept
            continue
        try:
            pairs += with_named_columns(source, sheet, kept, asked_anew(all_options, given))
        except WorkbookError as error:
            if error.message.code != "no-column":
                raise
            refusals.append(error.message)
            pairs += kept
    if len(refusals) == len(stored):
        raise WorkbookError(refusals[0])
    source.warnings.extend(refusals)
    if "date" in changes and not any(pair.lag for pair in pairs):
        check_columns(replace(pairs[0], date=changes["date"]))
    return pairs


def _with_changes(options: _Options, changes: Mapping[str, Any], naming: Collection[str]) -> Settings:
    """Returns a stored comparison with the changes, but for those that name columns or fit only a series."""
    unfit = {*naming} if options.get("lag") else {*naming, "date"}
    settings = recipe.merged(options, {}, {key: value for key, value in changes.items() if key not in unfit})
    return settings.with_effect() if "costs" in changes and "add" not in changes else settings


def _marked_options(source: Source, changes: Mapping[str, Any], sheet: Sheet) -> list[_Options]:
    """Returns the options of each comparison that has markers on the sheet."""
    top_at = cache(partial(TopRows.of, sheet))
    repeated: set[str] = set()
    all_options = []
    for comparison in _comparisons(_repeatable(marked_runs(source.book, sheet, top_at), source.warnings)):
        # The run that judged the rows leads. Others have only added measures.
        marker, run = next((column for column in comparison if column[0].key == CHECK), comparison[-1])
        markers = [marker for marker, _ in comparison]
        if marker.version == 1:
            _check_inputs_found(run, changes)
            all_options.append(format_1_options(source, sheet, markers))
        elif marker.settings not in repeated:  # further blocks are found from the first
            repeated.add(marker.settings)
            options = _current_options(source, sheet, run, changes, top_at)
            _add_measures(options, [marker.key for marker in markers if is_measure(marker.key)])
            all_options.append(options)
    return all_options


def _repeatable(runs: Sequence[MarkedRun], warnings: list[Message]) -> Sequence[MarkedRun]:
    """Returns the runs that still have their values, and warns of the others. With none, it returns all."""
    whole = [run for run in runs if not run.lost_operand]
    if not whole:
        return runs
    for run in runs:
        if run.lost_operand:
            cause = f'The results for "{run.lost_operand}" were not refreshed: that column cannot be found.'
            warnings.append(message("no-column", cause))
    return whole


def _comparisons(runs: Sequence[MarkedRun]) -> list[_Comparison]:
    """Returns the marked columns, grouped by what they compare and in which table, from the top left."""
    columns = [(marker, run) for run in runs for marker in run.markers]
    columns.sort(key=lambda column: (column[0].rows[0], column[0].column))
    comparisons: dict[object, _Comparison] = defaultdict(list)
    for marker, run in columns:
        lag = run.stored.options.get("lag") if run.stored else None
        comparisons[marker.operands, marker.rows[0], lag].append((marker, run))
    return list(comparisons.values())


def _current_options(
    source: Source, sheet: Sheet, run: MarkedRun, changes: Mapping[str, Any], top_at: Callable[[int], TopRows]
) -> _Options:
    """Returns a run's stored options, after what was moved or renamed since."""
    if run.stored is None:
        raise refusal("no-settings", "the settings of its last run are gone.", _AGAIN)
    if run.stored.command != "annotate":
        raise refusal("no-settings", "it was written by match, from other files.", "Run match again.")
    _check_inputs_found(run, changes)
    options = dict(run.stored.options)
    area = _follow_places(options, source, sheet, run, run.stored, changes)
    if "header_row" in options:
        options["header_row"] = run.header_row
    top = top_at(run.header_row) if area == WHOLE_SHEET else TopRows.of(sheet, run.header_row, area)
    # A marker has no room for some columns, and those go by the headers that they had.
    for role, header in run.headers.items():
        if role not in run.inputs:
            roles.rename_column(options, role, header)
    for role, column in run.inputs.items():
        given = roles.column_name(run.stored.options, role)
        if column and given:
            roles.rename_column(options, role, spelling(top, run.header_row, column, given))
    if roles.LEFT_ASIDE in run.headers:
        options["left_aside"] = run.headers[roles.LEFT_ASIDE].split("\n")
    source.warnings.extend(_namesake_warnings(run))
    return options


def _check_inputs_found(run: MarkedRun, changes: Mapping[str, Any]) -> None:
    """Refuses a run if a script has moved columns, and one of its own cannot be found by its header."""
    for role, column in run.inputs.items():
        option = roles.option_of(role)
        if column is None and option not in changes:
            header = run.headers.get(role)
            raise _lost(f'the column "{header}"' if header else f"the column of {flag(option)}")


def _lost(what: str) -> WorkbookError:
    cause = f"a program has moved or deleted columns since the last run, and {what} cannot be found."
    return refusal("no-settings", cause, _AGAIN)


def _follow_places(
    options: _Options,
    source: Source,
    sheet: Sheet,
    run: MarkedRun,
    stored: StoredRun,
    changes: Mapping[str, Any],
) -> Area:
    """Puts into the options where their cells, areas and sheets are now, and returns the range's area."""
    area = WHOLE_SHEET
    for option, reference in stored.places.items():
        if option in changes:
            continue
        location = places.reference(source.book, reference)
        if not location or not location.sheet:
            raise refusal("no-settings", f"the place of its {option.replace('_', ' ')} was deleted.", _AGAIN)
        if option == "limits":
            options[option] = location.sheet.name
            continue
        if run.moves and location.sheet is sheet:
            moved = run.moves.area_of(location.area, run.header_row)
            if moved is None:
                raise _lost(f"the place of {flag(option)}")
            location = location._replace(area=moved)
        factor = multiple(str(options.get(option)))[0] if option in LIMITS else 1.0
        options[option] = roles.times(factor, location.seen_from(None))
        if option == "range":
            area = location.area
    return area


def _namesake_warnings(run: MarkedRun) -> Iterator[Message]:
    for role, namesake in run.namesakes.items():
        cause = (
            f"Column {letters(run.inputs[role] or 0)} is still used for {flag(roles.option_of(role))}, "
            f'though its header "{run.headers[role]}" now stands in column {letters(namesake)}.'
        )
        yield message("header-reused", cause, "To use that column, run annotate.")


def _add_measures(options: _Options, keys: Sequence[str]) -> None:
    """Asks for the measures that have a column now, and keeps the limit on the one that it judged."""
    asked = tuple(options["add"])
    options["add"] = list(dict.fromkeys(keys))
    if NOTE in asked or not keys:
        options["add"].append(NOTE)
    has_limit = any(key in options for key in (*LIMITS, "limits"))
    if has_limit and not any(options.get(key) for key in ("limit_on", "among", "preset")):
        rule = {key: options[key] for key in (*LIMITS, "fail_on", "added") if key in options}
        judged = replace(Settings(), add=asked, **rule).judged
        # Other runs may have added or replaced measures.
        if judged != replace(Settings(), add=tuple(keys), **rule).judged:
            options["limit_on"] = judged.key
