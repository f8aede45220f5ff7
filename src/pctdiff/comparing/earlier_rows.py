"""Finds each row's partner further back in its own column."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain, compress, count, pairwise
from operator import eq
from typing import NamedTuple, TypeAlias, TypeVar

from pctdiff.comparing.operands import Indexed
from pctdiff.errors import Message, message, refusal
from pctdiff.regions.date_cells import as_date, read_dates
from pctdiff.regions.keys import key_text, key_texts
from pctdiff.regions.region import Region, RowKind
from pctdiff.regions.resolved import ResolvedColumns
from pctdiff.regions.scan import Series, runs
from pctdiff.values.dates import Lag

TWICE, NO_DATE, NO_GROUP = "A date stands twice", "No usable date", "No group"
_NAMED_ROWS = 10
_SHARE_OF_STEPS_BACK = 0.8
_NEAR = 16  # to unpack so many cells is quicker than to look one up
_Key = TypeVar("_Key", bound=Hashable)


class Withheld(NamedTuple):
    """A row that is compared with none. With a reason it needs review, because of these cells."""

    reason: str = ""
    column: int = 0
    positions: tuple[int, ...] = ()


@dataclass(frozen=True)
class Earlier(Indexed):
    """A row with no partner has its own position."""

    positions: Sequence[int]
    _taken: dict[Series, Series] = field(default_factory=dict)

    def take(self, series: Series) -> Series:
        if series not in self._taken:
            self._taken[series] = self._take(series)
        return self._taken[series]

    def _take(self, series: Series) -> Series:
        taken = Series()
        for run in runs(range(len(self.positions))):
            partners = list(self.positions[run.start : run.stop])
            low, high = min(partners), max(partners) + 1
            if high - low < _NEAR * len(run):
                near = series.values(low, high)
                values = [near[position - low] for position in partners]
            else:
                values = list(map(series.__getitem__, partners))
            styles = list(map(series.styles.__getitem__, partners))
            for offset in compress(count(), map(eq, partners, run)):
                values[offset], styles[offset] = None, 0
            taken.extend(values, styles)
        return taken


class Partners(NamedTuple):
    positions: Sequence[int]  # as `Earlier` takes them
    withheld: Mapping[int, Withheld]
    warnings: Sequence[Message]


_Found: TypeAlias = dict[int, int | Withheld]


def earlier_rows(resolved: ResolvedColumns, region: Region) -> Partners:
    """Only data rows are partners: never a total, a note, a header or a row that was filtered out."""
    lag, span = Lag.parse(resolved.settings.lag or ""), region.span
    assert lag
    groups, loose = _groups(region, resolved.groups)
    # Taking a row with no group for one of the group above would be a guess.
    doubts = {position: Withheld(NO_GROUP, resolved.groups[0], (position,)) for position in loose}
    moments, partners = _moments(region, resolved.date) if resolved.date else [], array("I", range(span.stop))
    for rows in groups:
        by_place = zip(rows[lag.steps :], rows, strict=False)
        for position, found in (
            _by_date(rows, moments, lag, resolved.date).items() if resolved.date else by_place
        ):
            if isinstance(found, int):
                partners[position] = found
            else:
                doubts[position] = found
    withheld = dict.fromkeys(compress(span, map(eq, partners[span.start :], span)), Withheld())
    if len(withheld) == len(span) and not doubts:
        cause = f"no row has a partner {lag} before it" + (" in its group." if resolved.groups else ".")
        raise refusal("nothing-paired", cause, "Check --lag" + (" and --group." if resolved.groups else "."))
    cells = region.scan.columns[resolved.values[-1]]
    withheld |= {position: why for position, why in doubts.items() if cells[position] is not None}
    warnings = _lone_rows(region, groups) + ([] if resolved.date else _newest_first(region, resolved))
    return Partners(partners, withheld, warnings)


def _lone_rows(region: Region, groups: Sequence[Sequence[int]]) -> list[Message]:
    """A misspelt group takes its row out of the series."""
    lone = [str(region.scan.row_numbers[rows[0]]) for rows in groups if len(rows) == 1]
    more = f" and {len(lone) - _NAMED_ROWS:,} more" if len(lone) > _NAMED_ROWS else ""
    cause = f"No other row has the group of row{'s' * (len(lone) > 1)} {', '.join(lone[:_NAMED_ROWS])}{more}."
    return [message("lone-group", cause, "Check its spelling.")] if lone else []


def _groups(region: Region, columns: Sequence[int]) -> tuple[list[Sequence[int]], Sequence[int]]:
    """The positions of each group's rows, and of those that have no group."""
    data, start = region.each_position(RowKind.DATA), region.span.start
    if not columns:
        return [array("I", data)], []
    texts = [_with_merged(region, column) for column in columns]
    keys: Sequence[Hashable] = texts[0] if len(texts) == 1 else _interned(zip(*texts, strict=True))
    groups: dict[Hashable, array[int]] = defaultdict(lambda: array("I"))
    for position in data:
        groups[keys[position - start]].append(position)
    loose = groups.pop("" if len(texts) == 1 else ("",) * len(texts), array("I"))
    return list(groups.values()), loose


def _interned(keys: Iterable[_Key]) -> list[_Key]:
    known: dict[_Key, _Key] = {}
    return [known.setdefault(key, key) for key in keys]


def _with_merged(region: Region, column: int) -> list[str]:
    scan, span = region.scan, region.span
    book, cells = region.source.book, scan.columns[column]
    texts = _interned(chain.from_iterable(key_texts(book, cells, run) for run in runs(span)))
    for area in (area for area in scan.obstacles.merged if area.left == column):
        first, stop = (
            scan.position(area.top) - span.start,
            min(scan.position(area.bottom + 1), span.stop) - span.start,
        )
        if 0 <= first < stop:
            texts[first:stop] = [texts[first]] * (stop - first)
    return texts


def _moments(region: Region, column: int) -> list[datetime | None]:
    """By position."""
    cells = region.scan.columns[column].values(0, region.span.stop)
    distinct = {
        cell: as_date(cell) for cell in {cells[position] for position in region.positions(RowKind.DATA)}
    }
    known, ambiguous = read_dates(set(distinct.values()), region.scan.sheet.counts_from_1904)
    if ambiguous:
        cause = f'"{ambiguous}" in {region.title(column)} may have its day first or its month.'
        raise refusal("dates", cause, "Make them real dates, or write them as 2024-03-31.")
    if not known:
        raise refusal(
            "dates",
            f"{region.title(column)} holds no dates.",
            "--date takes real dates, 2024-03-31, 2024-03 or years.",
        )
    return list(map(known.get, map(distinct.get, cells)))


def _by_date(rows: Sequence[int], moments: Sequence[datetime | None], lag: Lag, column: int) -> _Found:
    found, by_moment = _Found(), defaultdict(list)
    for position in rows:
        if (moment := moments[position]) is None:
            found[position] = Withheld(NO_DATE, column, (position,))
        else:
            by_moment[datetime(moment.year, moment.month, moment.day) if lag.unit else moment].append(
                position
            )
    ordered = sorted(by_moment)
    for index, moment in enumerate(ordered):
        earlier = (
            lag.before(moment) if lag.unit else [ordered[index - lag.steps]] if index >= lag.steps else []
        )
        own, partners = by_moment[moment], next((by_moment[x] for x in earlier if x in by_moment), [])
        if len(own) > 1 or len(partners) > 1:
            found |= dict.fromkeys(
                own, Withheld(TWICE, column, tuple((own if len(own) > 1 else partners)[:2]))
            )
        elif partners:
            found[own[0]] = partners[0]
    return found


def _newest_first(region: Region, resolved: ResolvedColumns) -> list[Message]:
    """Judged by the first rows."""
    rows = [row for number, row in sorted(region.top_rows.items()) if number > (region.header or 0)]
    for column in sorted({column for row in rows for column in row}.difference(resolved.values)):
        known, _ = read_dates({row[column].value for row in rows if column in row}, False)
        series = defaultdict(list)
        for row in rows:
            if column in row and row[column].value in known:
                group = tuple(key_text(row[c].value) if c in row else "" for c in resolved.groups)
                series[group].append(known[row[column].value])
        steps = [new < old for moments in series.values() for old, new in pairwise(moments) if new != old]
        if (
            2 * sum(map(len, series.values())) > len(rows)
            and steps
            and sum(steps) >= _SHARE_OF_STEPS_BACK * len(steps)
        ):
            title = region.title(column)
            cause = f"The dates in {title} run newest first, so each row is compared with a later one."
            return [message("newest-first", cause, "Name that column with --date.")]
    return []
