"""Finds, before a sheet is scanned, the columns that earlier runs may have left on it."""

from collections.abc import Sequence

from pctdiff.output.columns.recognition import Unmarked
from pctdiff.output.ownership import markers
from pctdiff.output.ownership.candidates import Block, Candidates, Watch, places
from pctdiff.output.ownership.marked_runs import marked_runs
from pctdiff.output.ownership.suspects import Suspect, find_suspects, likely_columns, unheaded_suspects
from pctdiff.regions.resolved import ResolvedColumns
from pctdiff.regions.scan import Observer
from pctdiff.regions.top_rows import WHOLE_SHEET, TopRows
from pctdiff.sources.source import Source
from pctdiff.xlsx.model import Sheet

_MOST_UNHEADED = 20  # columns right of the values that are looked at in a table without a header


class EarlierOutput:
    """The earlier output of a sheet is the columns that markers point to, and unmarked ones like ours."""

    def __init__(self, source: Source, sheet: Sheet, top: TopRows) -> None:
        if top.area.columns != WHOLE_SHEET.columns and not source.fields:  # ours stand beside a range
            area = top.area._replace(left=1, right=WHOLE_SHEET.right)
            top = TopRows.of(sheet, max(top.header_rows, default=None), area)
        self._source = source
        self._sheet = sheet
        self._top = top
        self._runs = marked_runs(source.book, sheet, lambda row: top)
        self._markers = [marker for run in self._runs for marker in run.markers]
        self._watch = Watch(places(self._markers, top.rows))
        self._marked = {marker.column for marker in self._markers if marker.has_moved or not marker.is_stale}
        self._suspects: list[Suspect] = [] if source.fields else find_suspects(top, self._marked)
        self.columns = self._watch.ours | likely_columns(self._suspects)  # these are no part of the data

    def observers(self, comparisons: Sequence[ResolvedColumns]) -> Sequence[Observer]:
        """Returns what has to look at the scan for these comparisons.

        Columns that were given by letter may prove to have no header. Then any constants could be ours,
        and they are looked at only by a run that writes such.
        """
        may_lack_header = any(resolved.match.header is None for resolved in comparisons)
        if may_lack_header and self._top.rows and not self._source.fields:
            last_operand = max(max(resolved.values) for resolved in comparisons)
            writes_values = any(resolved.settings.write == "values" for resolved in comparisons)
            beyond = range(last_operand + 1, last_operand + 1 + _MOST_UNHEADED)
            suspects = unheaded_suspects(self._top, beyond, self._marked)
            self._suspects += [suspect for suspect in suspects if suspect.formula or writes_values]
        for suspect in self._suspects:
            self._watch.watch(suspect.column)
        return list(self._watch.columns.values())

    def candidates(self, blocks: Sequence[Block], lag: str | None) -> list[Candidates]:
        """Returns the marked columns that each block of one comparison may take over."""
        other_runs = set()
        for run in self._runs:
            has_other_lag = run.stored is not None and run.stored.options.get("lag") != lag
            if has_other_lag or run.lost_operand:  # another column has slid into the lost one's place
                other_runs.add(run.markers[0].settings)
        return self._watch.candidates(blocks, other_runs)

    def unmarked(self) -> Unmarked:
        """Returns the unmarked columns, once the scan has passed over them."""
        if not self._suspects:
            return Unmarked()
        return Unmarked(
            columns=[self._watch.columns[suspect.column] for suspect in self._suspects],
            deleted_keys=markers.broken_keys(self._source.book, self._sheet),
            stale_markers=[marker for marker in self._markers if marker.is_stale],
        )
