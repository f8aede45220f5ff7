"""A pair is a cost if one of its rows is, by the sections and the columns of that row's own file."""

from collections.abc import Sequence
from dataclasses import replace

from pctdiff.matching.matched_table import MatchedTable, Sides
from pctdiff.options.settings import Comparisons, Settings
from pctdiff.regions.costs import Costs
from pctdiff.regions.resolved import cost_filters
from pctdiff.regions.top_rows import ColumnMatch, TopRows
from pctdiff.xlsx.model import Value

_HEADER, _YES, _NO = "Is a cost", "Yes", "No"


class CostRows:
    """The sheet of pairs has no sections, so it gets a column that says which rows are costs."""

    def __init__(self, sides: Sides, values: Comparisons) -> None:
        self.of_files: list[Costs] = []
        self.columns: dict[str, list[Value]] = {}  # by header; the first cell is the header's
        self._headers: dict[tuple[str, ...], str] = {}  # by the specs, which a recipe's pairs may vary
        for settings in values:
            if settings.costs and settings.costs not in self._headers:
                self._add(sides, settings)

    def on_pairs(self, settings: Settings) -> Settings:
        """Returns settings whose costs name that column."""
        if not settings.costs:
            return settings
        return replace(settings, costs=(f"{self._headers[settings.costs]}={_YES}",))

    def _add(self, sides: Sides, settings: Settings) -> None:
        each = [_costs_in(table, settings) for table, _ in sides]
        self.of_files += each
        header = f"{_HEADER} {len(self._headers) + 1}" if self._headers else _HEADER
        self._headers[settings.costs] = header
        pairs = zip(*(rows.positions for _, rows in sides), strict=True)
        self.columns[header] = [_YES if _is_cost(pair, each) else _NO for pair in pairs]


def _costs_in(table: MatchedTable, settings: Settings) -> Costs:
    region = table.region
    values = tuple(table.values)
    match = ColumnMatch(TopRows(dict(region.top_rows)), region.header, values, value_count=len(values))
    return Costs(region, values, settings.costs, cost_filters(match, settings))


def _is_cost(pair: Sequence[int | None], each: Sequence[Costs]) -> bool:
    return any(position in costs for position, costs in zip(pair, each, strict=True))
