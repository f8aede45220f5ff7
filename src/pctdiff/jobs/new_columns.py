"""Lets `refresh` take in columns that were not compared before, and names those that it leaves out."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pctdiff.errors import Message, ignoring, message
from pctdiff.jobs.earlier_output import EarlierOutput
from pctdiff.measures.shapes import SEVERAL
from pctdiff.options import recipe
from pctdiff.options.combinations import check_columns
from pctdiff.options.settings import Settings
from pctdiff.regions.choices import comparisons, spelling
from pctdiff.regions.newcomers import is_a_chain, uncompared
from pctdiff.regions.resolved import limit_columns
from pctdiff.regions.sheets import Requests, Sheets
from pctdiff.regions.top_rows import ColumnMatch, TopRows, listed
from pctdiff.sources.source import Source
from pctdiff.xlsx.model import Sheet

_NO_COLUMN = ""  # among those left aside, it marks a pair that was asked for as a range


def with_named_columns(
    source: Source, sheet: Sheet, kept: Sequence[Settings], asked: Sequence[Settings]
) -> list[Settings]:
    """Returns the comparisons that a sheet has, and after them those of `asked` that it does not have yet."""
    sheets = Sheets(source, [sheet])

    def requests_of(settings: Settings) -> Requests:
        def look(sheet: Sheet, top: TopRows) -> Requests:
            singles = comparisons(top, settings, EarlierOutput(source, sheet, top).columns)
            return [(single, top.find(single.columns, len(single.columns))) for single in singles]

        return sheets.find(settings.columns, settings, look)[sheet]

    requests: Requests = []
    for settings in kept:
        with ignoring("no-column"):  # it has lost a column, and the options name another in its place
            requests += requests_of(settings)
    for settings in asked:
        check_columns(settings)
        requests += requests_of(settings)
    distinct: dict[object, Settings] = {}
    for settings, match in requests:
        distinct.setdefault((match.columns, match.top.area, settings.where, settings.lag), settings)
    return list(distinct.values())


def asked_anew(remembered: Sequence[Mapping[str, Any]], changes: Mapping[str, Any]) -> list[Settings]:
    """Returns the comparisons that the changes name, each with the other options of the last of its shape."""
    if changes.keys().isdisjoint(recipe.NAMING_OPTIONS):  # another lag, for each series
        return [settings for options in remembered for settings in recipe.for_annotate(options, changes)]
    models = [options for options in remembered if bool(options.get("among")) == ("among" in changes)]
    if not models:  # two values and three have different measures
        models = [_without(options, "add", "limit_on", "is_one_of_many") for options in remembered]
        models = [own if own.get("preset") in SEVERAL.presets else _without(own, "preset") for own in models]
    by_table = {(options.get("range"), tuple(options.get("where", ()))): options for options in models}
    return [settings for options in by_table.values() for settings in recipe.for_annotate(options, changes)]


def _without(options: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in options.items() if key not in keys}


def as_a_range(settings: Settings, match: ColumnMatch) -> tuple[Settings, ColumnMatch]:
    """Returns the request of a range with only two columns so far, which a refresh can tell from a pair's."""
    return replace(settings, left_aside=(_NO_COLUMN,)), match


def with_columns_left_aside(requests: Requests, ours: frozenset[int]) -> Requests:
    """Returns the requests with a record of the like columns that the user chose not to compare."""
    aside = tuple(_uncompared(requests, ours).values())
    recorded = []
    for settings, match in requests:
        own = (_NO_COLUMN,) if _NO_COLUMN in settings.left_aside else ()
        recorded.append((replace(settings, left_aside=own + aside), match))
        aside = ()  # the first request holds it for all
    return recorded


def newcomer_warnings(sheet: Sheet, requests: Requests, ours: frozenset[int]) -> list[Message]:
    """Returns a warning that names the like columns that have come since the user chose, or else none."""
    known = {name for settings, _ in requests for name in settings.left_aside}
    new = {column: name for column, name in _uncompared(requests, ours).items() if name not in known}
    if not new:
        return []
    cause = f'Not compared on "{sheet.name}", though like the columns that are: {listed(list(new.values()))}.'
    return [message("not-compared", cause, _way_out(requests, list(new)))]


def _is_of_many(settings: Settings) -> bool:
    return settings.is_one_of_many or bool(settings.among) or _NO_COLUMN in settings.left_aside


def _of_many(requests: Requests) -> Requests:
    """Returns the requests that came from a range, a pattern or a list, in the first table that has such."""
    many = [(settings, match) for settings, match in requests if _is_of_many(settings)]
    return [(settings, match) for settings, match in many if match.top.area == many[0][1].top.area]


def _uncompared(requests: Requests, ours: frozenset[int]) -> dict[int, str]:
    many = _of_many(requests)
    if not many:
        return {}
    used = set(ours)
    for settings, match in requests:
        used.update(match.columns)
        used.update(limit.column for limit in limit_columns(match, settings).values())
    return uncompared([match for _, match in many], used)


def _way_out(requests: Requests, new: Sequence[int]) -> str:
    """Returns the options that would take the new columns in."""
    many = _of_many(requests)
    settings, match = many[0]
    matches = [match for _, match in many]
    columns = [*new, *(column for match in matches for column in match.columns)]
    ends = [spelling(match.top, match.likely_header, column) for column in (min(columns), max(columns))]
    if match.columns[0] > match.columns[-1]:
        ends.reverse()
    area = ":".join(end.partition(":")[0] for end in ends)
    if settings.among:
        return f'For all, refresh with --among "{area}".'
    if is_a_chain(matches):
        return f'For all, refresh with --across "{area}".'
    return "To compare more, refresh with -b." if settings.lag else "To compare more, refresh with -a and -b."
