"""Finds each row's partner further back in its own column."""

from array import array
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from pctdiff.comparing.operands import Indexed
from pctdiff.comparing.series_groups import grouped_rows, lone_groups, newest_first
from pctdiff.errors import Message, WorkbookError, refusal
from pctdiff.regions.date_cells import as_date, read_column, series_of, without_strays
from pctdiff.regions.region import Region, RowKind
from pctdiff.regions.resolved import ResolvedColumns
from pctdiff.regions.series import Series, runs
from pctdiff.values.dates import Lag
from pctdiff.values.period_forms import Grain
from pctdiff.values.periods import Calendar, Dated, DoubtError, can_step

TWICE, NO_DATE, NO_GROUP = "A date stands twice", "No usable date", "No group"
_USUAL_LAGS = {
    Grain.YEAR: "1y",
    Grain.HALF: "6m or 1y",
    Grain.QUARTER: "1q or 1y",
    Grain.MONTH: "1m or 1y",
    Grain.WEEK: "1w, 13w or 1y",
}


class Withheld(NamedTuple):
    """This is a row that is compared with none. A doubt about these cells may be the cause."""

    reason: str = ""  # why it needs review; empty also for a doubtful row that has no value
    column: int = 0
    positions: tuple[int, ...] = ()


@dataclass(frozen=True)
class Earlier(Indexed):
    """In this row map, a row with no partner has its own position."""

    positions: Sequence[int]
    respelt: frozenset[int] = frozenset()  # the rows whose group is spelt unlike their partner's
    _taken: dict[Series, Series] = field(default_factory=dict)

    def take(self, series: Series) -> Series:
        if series not in self._taken:
            self._taken[series] = self._take(series)
        return self._taken[series]

    def _take(self, series: Series) -> Series:
        cells = series.values(0, len(self.positions))
        taken = Series()
        for run in runs(range(len(self.positions))):
            pairs = zip(run, self.positions[run.start : run.stop], strict=True)
            partners = Indexed([None if partner == own else partner for own, partner in pairs])
            taken.extend(partners.pick(cells, None), partners.pick(series.styles, 0))
        return taken


class Partners(NamedTuple):
    row_map: Earlier
    withheld: Mapping[int, Withheld]
    warnings: Sequence[Message]


def earlier_rows(resolved: ResolvedColumns, region: Region) -> Partners:
    """Returns each row's partner. That is a data row: never a total, a note, a header or a filtered row."""
    lag = Lag.parse(resolved.settings.lag or "")
    assert lag
    groups, ungrouped = grouped_rows(region, resolved.groups)
    # Taking a row with no group for one of the group above would be a guess.
    doubts = {position: Withheld(NO_GROUP, resolved.groups[0], (position,)) for position in ungrouped}
    partners = array("I", range(region.span.stop))
    for position, partner in _pairs(resolved, region, groups, lag):
        if isinstance(partner, Withheld):
            doubts[position] = partner
        else:
            partners[position] = partner

    withheld = {position: Withheld() for position in region.span if partners[position] == position}
    if len(withheld) == len(region.span) and not doubts:
        raise _nothing_paired(lag, is_grouped=bool(resolved.groups))
    cells = region.scan.columns[resolved.values[-1]]
    for position, doubt in doubts.items():
        withheld[position] = doubt._replace(reason="") if cells[position] is None else doubt
    # With a date, each formula names its own group, however that is spelt.
    row_map = Earlier(partners, _respelt(region, () if resolved.date else resolved.groups, partners))
    return Partners(row_map, withheld, lone_groups(region, groups) + newest_first(region, resolved))


def _respelt(region: Region, columns: Sequence[int], partners: Sequence[int]) -> frozenset[int]:
    """Returns the rows whose group is spelt unlike their partner's, as by a stray space or a merge."""
    positions: set[int] = set()
    for column in columns:
        cells = region.scan.columns[column].values(0, region.span.stop)
        positions.update(own for own in region.span if cells[own] != cells[partners[own]])
    return frozenset(positions)


def _pairs(
    resolved: ResolvedColumns, region: Region, groups: Sequence[Sequence[int]], lag: Lag
) -> Iterator[tuple[int, int | Withheld]]:
    """Yields the position of each row that has a partner or a doubt, with that."""
    if not resolved.date:
        for rows in groups:
            yield from zip(rows[lag.steps :], rows, strict=False)
        return
    periods = _periods(region, resolved.date)
    distinct = {period for period in periods if period}
    _check_lag(lag, {period.grain for period in distinct}, region.title(resolved.date))
    calendar = Calendar(distinct)
    for rows in groups:
        # Years, quarters and months may stand in one column, and each is a series of its own.
        series: dict[Grain | None, list[tuple[int, Dated]]] = defaultdict(list)
        for position in rows:
            period = periods[position]
            if period:
                series[series_of(period)].append((position, period))
            else:
                yield position, Withheld(NO_DATE, resolved.date, (position,))
        for dated_rows in series.values():
            yield from _pairs_by_date(dated_rows, calendar, lag, resolved.date)


def _nothing_paired(lag: Lag, *, is_grouped: bool) -> WorkbookError:
    cause = f"no row has a partner {lag} before it"
    if is_grouped:
        return refusal("nothing-paired", f"{cause} in its group.", "Check --lag and --group.")
    return refusal("nothing-paired", f"{cause}.", "Check --lag.")


def _periods(region: Region, column: int) -> list[Dated | None]:
    """Returns the date or the period of each row, by its position."""
    cells = region.scan.columns[column].values(0, region.span.stop)
    distinct = {cells[position] for position in region.positions(RowKind.DATA)}
    as_dates = {cell: as_date(cell) for cell in distinct}
    try:
        known = without_strays(read_column(set(as_dates.values()), region.scan.sheet.counts_from_1904))
    except DoubtError as doubt:
        raise refusal("dates", f"{region.title(column)} {doubt.cause}", doubt.way_out) from None
    if not known:
        way_out = (
            "--date takes real dates, and text with its year: 2024-03-31, Mar-24, Q1 2024, 2024-W05, FY24 "
            "or 2023/24. Without it, rows count in their order."
        )
        raise refusal("dates", f"{region.title(column)} holds no dates.", way_out)
    return [known.get(as_dates.get(cell)) for cell in cells]


def _check_lag(lag: Lag, grains: Collection[Grain | None], title: str) -> None:
    """Refuses a lag that leads from no period to another, as one of a month does among years."""
    if any(can_step(lag, grain) for grain in grains):
        return
    shortest = max(filter(None, grains), key=lambda grain: grain.value)
    cause = f"{title} holds {shortest.plural}, so no row has a partner {lag} before it."
    raise refusal("nothing-paired", cause, f"Give --lag a time such as {_USUAL_LAGS[shortest]}.")


def _pairs_by_date(
    rows: Sequence[tuple[int, Dated]], calendar: Calendar, lag: Lag, column: int
) -> Iterator[tuple[int, int | Withheld]]:
    """Yields the partners and the doubts within one series."""
    by_moment = defaultdict(list)
    grains = {}
    for position, (moment, grain) in rows:
        # The calendar takes no notice of the time of day.
        start = datetime(moment.year, moment.month, moment.day) if lag.unit else moment
        by_moment[start].append(position)
        grains[start] = grain
    ordered = sorted(by_moment)
    for index, moment in enumerate(ordered):
        earlier = []
        if lag.unit:
            earlier = calendar.before(Dated(moment, grains[moment]), lag)
        elif index >= lag.steps:
            earlier = [ordered[index - lag.steps]]
        own = by_moment[moment]
        partners = next((by_moment[day] for day in earlier if day in by_moment), [])
        repeated = own if len(own) > 1 else partners
        if len(repeated) > 1:
            for position in own:
                yield position, Withheld(TWICE, column, tuple(repeated[:2]))
        elif partners:
            yield own[0], partners[0]
