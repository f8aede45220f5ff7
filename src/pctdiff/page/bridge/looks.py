"""What the page starts from: the top of each sheet, its suggestions, and what a workbook remembers."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from typing import Any, BinaryIO

from pctdiff.errors import WorkbookError
from pctdiff.jobs.inspect import Inspection, inspect_sheet, inspect_sheets, suggestions_for_two
from pctdiff.jobs.refresh import remembered
from pctdiff.jobs.suggesting.two_tables import are_numbered_versions
from pctdiff.jobs.suggestions import Options, Suggestion
from pctdiff.options.recipe import as_recipe
from pctdiff.options.settings import Settings, sides
from pctdiff.page.bridge.grid import grid_of
from pctdiff.page.bridge.options import OFFERED
from pctdiff.page.bridge.wording import worded
from pctdiff.run import streams
from pctdiff.sources.source import Source, open_source


@dataclass(frozen=True)
class Reading:
    """A reading is what the user has said about how to read a file."""

    encoding: str | None = None
    header_row: int | None = None  # of every sheet
    header_rows: Mapping[str, int | None] = field(default_factory=dict)  # of single sheets, by their names
    sheet: str = ""

    def header_of(self, sheet: str) -> int | None:
        """Returns the header row that was given for a sheet, if any."""
        return self.header_rows.get(sheet, self.header_row)


def look(file: BinaryIO, reading: Reading) -> dict[str, Any]:
    """Returns all that the page needs to know of a file before it runs anything."""
    with streams.opened(file) as opened:
        source = _source(opened, reading)
        inspections = [_as_read(source, found, reading) for found in inspect_sheets(source)]
        by_sheet, remark = _remembered(source)
        sheets = [
            {
                **grid_of(source.book, inspection),
                "suggestions": [_described(suggestion) for suggestion in inspection.suggestions],
                "remembered": by_sheet.get(inspection.view.sheet, []),
            }
            for inspection in inspections
        ]
        return {
            "sheets": sheets,
            "isText": bool(source.fields),
            "hasSeveralSheets": len(source.book.sheets) > 1,
            "hasSummary": len(sheets) < len(source.book.sheets),
            "remark": remark,
        }


def relate(files: Sequence[BinaryIO], readings: Sequence[Reading]) -> list[dict[str, Any]]:
    """Returns the suggestions for a sheet of each file, taken together."""
    with ExitStack() as stack:
        inspections = []
        for file, reading in zip(files, readings, strict=True):
            source = _source(stack.enter_context(streams.held(file)), reading)
            sheet = next(sheet for sheet in source.book.sheets if sheet.name == reading.sheet)
            inspections.append(inspect_sheet(source, sheet, reading.header_of(sheet.name)))
        first, *others = inspections
        with_each = [suggestions_for_two(first, other) for other in others]
    if len(others) > 1:
        return [_described(suggestion) for suggestion in _for_many(with_each)]
    described = [_described(suggestion) for suggestion in with_each[0]]
    if files[0].name != files[1].name and are_numbered_versions(files[0].name, files[1].name):
        versions = [job | {"isEvident": True} for job in described if job["command"] == "diff"]
        return versions + [job for job in described if job["command"] != "diff"]
    return described


def _source(opened: streams.Input, reading: Reading) -> Source:
    encoding = Settings.read({"encoding": reading.encoding}).encoding if reading.encoding else None
    source, _ = open_source(opened.file, opened.name, encoding)
    return source


def _as_read(source: Source, found: Inspection, reading: Reading) -> Inspection:
    """Returns the inspection under the header that the user chose, where that is another."""
    header = reading.header_of(found.view.sheet)
    if header in (None, found.view.header_row):
        return found
    return inspect_sheet(source, found.table.sheet, header)


def _described(suggestion: Suggestion) -> dict[str, Any]:
    return {
        "command": suggestion.command,
        "options": suggestion.options,
        "doubt": suggestion.doubt and suggestion.doubt.replace("--key", "column to match on"),
        "isSwapped": suggestion.is_swapped,
    }


def _for_many(with_each: Sequence[Sequence[Suggestion]]) -> list[Suggestion]:
    """Returns one suggestion for three or more lists, if the first pairs with each by the same columns."""
    matches = [next((job for job in jobs if job.command == "match"), None) for jobs in with_each]
    found = [match for match in matches if match]
    if len(found) < len(matches):
        return []
    options: Options = {}
    for option in ("key", "value"):
        pairs = [_in_file_order(match, option) for match in found]
        own = [first for first, _ in pairs[0]]
        if any([first for first, _ in other] != own for other in pairs):
            return []
        options[option] = [
            "=".join([name, *(other[index][1] for other in pairs)]) for index, name in enumerate(own)
        ]
    doubt = next((match.doubt for match in found if match.doubt), None)
    return [replace(found[0], options=options, doubt=doubt, is_swapped=False)]


def _in_file_order(match: Suggestion, option: str) -> list[tuple[str, ...]]:
    """Returns an option's names for the first file and for the other."""
    given = match.options[option]
    pairs = [sides(spec) for spec in ([given] if isinstance(given, str) else given)]
    return [pair[::-1] for pair in pairs] if match.is_swapped else pairs


def _remembered(source: Source) -> tuple[dict[str, list[dict[str, Any]]], str | None]:
    """Returns the options of each earlier comparison by its sheet, or why they cannot be refreshed."""
    if source.fields:
        return {}, None
    try:
        comparisons = remembered(source, {})
    except WorkbookError as error:
        if error.message.code == "not-annotated":
            return {}, None
        return {}, f"The earlier results cannot be refreshed. {worded(error.message)}"
    by_sheet = defaultdict(list)
    for settings in comparisons:
        options = {key: value for key, value in as_recipe(settings).items() if key in OFFERED}
        limits = {"limits": settings.limits} if isinstance(settings.limits, str) else {}
        by_sheet[settings.sheet[0]].append(options | limits)
    return by_sheet, None
