"""Tells whether a summary sheet holds anything but what pctdiff draws, without a checksum to go by."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TypeAlias

from pctdiff.regions.headers import label
from pctdiff.xlsx import palette
from pctdiff.xlsx.drawn import FONT, Appearance, ChartFont, ChartOutline, Dressing
from pctdiff.xlsx.model import Value

Rows: TypeAlias = Mapping[int, Sequence[Value]]  # by number, each from column A to its last filled cell

HEADLINE = "Comparison summary"
WORST_ROWS = "Worst rows"
LARGEST_CHANGES = "Largest changes"
MEANS = "Means, with their sign"
COLUMNS = 8
CHART_HEIGHT = 18  # rows
_RELEASED_CHART_HEIGHT = 15
_MEASURE_COLUMN = 5
_KEPT_ON_A_PAGE = (WORST_ROWS, LARGEST_CHANGES, MEANS, "Failed: ", "To review: ", "Unreadable: ")

# In these patterns a row is its cells with tabs between, and # stands for a number.
_FORMAT_1_ROW = (
    r"Comparison summary|Figures as of [^\t]*time\.|[^\t]*: [^\t]* against [^\t]*|[ab]\tcolumn [^\t]*"
    r"|(?:Column [A-Z]+|Passes when)\t[^\t]* [=≤] [^\t]*|Worst rows(?:, failures first)?"
    r"|(?:Rows computed|With [a-z ]+|Un[a-z]+|Not detected|Passed|Failed|To review)\t#"
    r"|(?:Median|Largest) [a-z (%)]+\t(?:#|n/a)|Row(?:\t[^\t]*){4}(?:\tCheck)?"
    r"|Row \d+\t[^\t]*\t#\t#\t(?:#|n/a)(?:\t(?:PASS|FAIL|REVIEW))?"
    r"|Unreadable cells|Cell\tHolds\tReason|[A-Z]+\d+\t[^\t]*\t[^\t]*|and [\d,]+ more"
)
_FRAME_ROW = (
    r"Comparison summary|Figures as of the last run of pctdiff, which redraws this sheet each time\."
    r"|Comparison\tRows\t(?:Passed\tFailed\tTo review|Computed\tMissing\tUnreadable)"
    r"\tMedian\tLargest\tOf the rows"
    r"|[^\t]*: [^\t]*\t#(?:\t#?){3}(?:\t(?:#|n/a)){2}(?:\t[\d,]+ [a-z ]+(?:[,;] [\d,]+ [a-z ]+)*)?"
    r"|All(?:\t#){1,4}(?:\t+[\d,]+ [a-z ]+(?:[,;] [\d,]+ [a-z ]+)*)?"
    r"|[^\t]*A row passes when [^\t]*\.|Median and Largest refer to [^\t]*, without its sign\."
    r"|[^\t]* = [^\t]*\.|[^\t]*How it was read: [^\t]*\."
    r"|Worst rows(?:, failures first)?|Largest changes|(?:Totals|Failed|To review|Unreadable): [\d,]+"
    r"|Means, with their sign|Measure\tRows\tMean\tLowest\tHighest|[^\t]*(?:\t#){4}(?:\t\t\t[^\t]*: [^\t]*)?"
    r"|The first [\d,]+ are listed\. The data's own sheet has them all\."
    r"|[^\t]*\tCell(?:\t[^\t]*){3}(?:\t[^\t]*(?:\t(?:Check)?\t(?:Note|Reason|Effect))?)?"
)
_ENTRY_ROW = (
    r"[^\t]*\t[A-Z]+\d+(?:\t[^\t]*){0,2}"
    r"(?:\t(?:#|n/a)?(?:\t(?:#|n/a|[≤≥] \S+|\S+ to \S+)?"
    r"(?:\t(?:PASS|FAIL|REVIEW)?(?:\t(?P<reason>[^\t]*))?)?)?)?"
)
_AROUND_A_REASON = r"^(?:Favourable|Adverse)(?:: |$)|^Spike of .*| \(spike of .*\)$"
# Summaries give these reasons. A run adds those that it would give now.
_REASON = (
    r"(?i)\S+% is beyond the limit of \S+%|Differs by \S+, over the absolute limit of \S+|A change from zero"
    r"|The values differ, and their mean is zero|One value is (?:missing|not detected)|Only one value"
    r"|Not a number(?: in any usual form| with the decimal mark '.')?|No usable (?:limit|date)|No group"
    r"|Within the absolute limit|Both values are under the level|Only a (?:rise|fall) fails"
    r"|Rejected by the lab|\S+% is (?:over|under) the (?:low|high) limit of \S+%|A value is missing"
    r"|Differs by \S+, and over \S+ fails|Over the amount that fails|Only an adverse change fails"
    r"|The true value is not above zero|Nothing was added|Unspiked result is over 4 times the spike"
    r"|A formula has no stored result|A zero among positive values|A date stands twice|Blanks are left out"
)

# Each is a size, a colour and whether it is bold. Released remarks had 10 points.
_LINE_STYLES = {
    (16, palette.NAVY, True),
    (13, palette.NAVY, True),
    (11, palette.GREY, False),
    (10, palette.GREY, False),
}
_CHART_FONTS = {ChartFont(FONT, 12, palette.NAVY, bold=True), ChartFont(FONT, 11, palette.INK)}
_RELEASED_CHART_FONTS = {ChartFont("", 12, palette.NAVY, bold=True), ChartFont("", 9, palette.INK)}
# LibreOffice saves a font of its own for a cell with letters past the Latin, Greek, Cyrillic and Armenian.
_OTHER_SCRIPT = r"[^\W\x00-\u058f]"
_VERDICT_COLOURS = {*palette.VERDICTS.values(), palette.NOTABLE}
_FIGURE_FORMAT = r"General|0\.00|#,##0(?:\.00+)?|0\.00E\+00"


def has_only_format_1_rows(rows: Rows) -> bool:
    """Returns whether each row has a form that the first release drew."""
    return all(re.fullmatch(_FORMAT_1_ROW, _as_text(row)) for row in rows.values())


def has_only_our_rows(rows: Rows, reasons: Collection[str]) -> bool:
    """Returns whether each row has a form that we draw. `reasons` are those that the run gives its rows."""
    known = {_without_numbers(reason) for reason in reasons}
    for row in rows.values():
        text = _as_text(row)
        if re.fullmatch(_FRAME_ROW, text):
            continue
        entry = re.fullmatch(_ENTRY_ROW, text)
        if not entry:
            return False
        reason = re.sub(_AROUND_A_REASON, "", entry["reason"] or "")
        if reason and not (re.fullmatch(_REASON, reason) or _without_numbers(reason) in known):
            return False
    return True


def is_dressed_as_drawn(dressing: Dressing, rows: Rows) -> bool:
    """Returns whether the user has tied nothing to the sheet's rows, which a redraw would replace."""
    if dressing.has_attachments or dressing.has_hidden_rows:
        return False
    merged_rows = {area.top for area in dressing.merged}
    # We end a page before the empty row over a heading, or over the chart.
    starts = [number for number, row in rows.items() if label(row[0]).startswith(_KEPT_ON_A_PAGE)]
    starts += [chart.anchor.top + shift for chart in dressing.charts if chart.anchor for shift in (0, 1)]
    return (
        all(area == (area.top, 1, area.top, COLUMNS) for area in dressing.merged)
        and all(area.left == 2 and _is_entry(rows.get(area.top, ())) for area in dressing.links)
        and all(end + 2 in starts for end in dressing.page_ends)
        and all(_is_our_height(row, height, row in merged_rows) for row, height in dressing.heights.items())
        and _is_our_chart(dressing.charts, rows)
        and all(
            _is_our_appearance(appearance, rows.get(row, ()), column)
            and _is_our_format(dressing, rows.get(row, ()), row, column)
            for (row, column), appearance in dressing.appearances.items()
        )
    )


def _as_text(row: Iterable[Value]) -> str:
    return "\t".join("#" if type(cell) is float else label(cell) for cell in row)


def _without_numbers(text: str) -> str:
    return re.sub(r"-?[0-9][0-9.,e+-]*", "#", text)


def _is_entry(row: Sequence[Value]) -> bool:
    return bool(re.fullmatch(_ENTRY_ROW, _as_text(row)))


def _is_our_height(row: int, height: float, is_merged: bool) -> bool:
    """Returns whether a height is that of some lines of text. A spreadsheet rounds it to its pixels."""
    if row == 1:
        return abs(height - 26) < 1
    lines = (height - (0 if is_merged else 2)) / 15
    return abs(lines - round(lines)) < 1 / 15 or abs(height - 400) < 1


def _is_our_chart(charts: Sequence[ChartOutline], rows: Rows) -> bool:
    """Returns whether there is no chart, or ours as we drew it: in the gap below the worst rows."""
    if not charts:
        return True
    title, bar_colours, anchor, has_extras, fonts = charts[0]
    has_our_title = title.startswith((f"{WORST_ROWS}: ", f"{LARGEST_CHANGES}: "))
    if len(charts) > 1 or not has_our_title or list(bar_colours) != [palette.NAVY]:
        return False
    if anchor is None or has_extras or not _are_our_fonts(fonts):
        return False
    # A corner on the edge of a cell may be stored in that cell or in the one before.
    is_in_gap = any(anchor.top - gap in rows for gap in (1, 2))
    heights = (CHART_HEIGHT, _RELEASED_CHART_HEIGHT)
    has_our_height = any(abs(anchor.bottom - anchor.top - height) <= 1 for height in heights)
    return anchor.left == 1 and is_in_gap and has_our_height and abs(anchor.right - COLUMNS) <= 1


def _are_our_fonts(fonts: set[ChartFont]) -> bool:
    """Returns whether a chart has our fonts. A released chart names none, so LibreOffice picks one."""
    without_names = {font._replace(name="") for font in fonts}
    return fonts <= _CHART_FONTS or without_names == _RELEASED_CHART_FONTS


def _is_our_appearance(appearance: Appearance, row: Sequence[Value], column: int) -> bool:
    """Returns whether a cell looks as we draw one. An empty cell shows only its fill and its borders."""
    if appearance.is_boxed:
        return False
    is_header = row[1:2] in (["Rows"], ["Cell"])
    if column > len(row) or row[column - 1] is None:
        return appearance.fill is None or (is_header and appearance.fill == palette.MIST)
    has_our_font = appearance.font == FONT or re.search(_OTHER_SCRIPT, label(row[column - 1]))
    if appearance.is_slanted_or_struck or not has_our_font:
        return False
    is_text_column = column in (1, COLUMNS)
    if len(row) > 1 and appearance.horizontal != ("left" if is_text_column else "right"):
        return False
    if is_header:
        return (appearance.fill, appearance.colour, appearance.size) == (palette.MIST, palette.INK, 11)
    if len(row) == 1:  # a title, a heading or a remark
        return (
            appearance.size,
            appearance.colour,
            appearance.bold,
        ) in _LINE_STYLES and appearance.fill is None
    return _is_our_table_cell(appearance, row, column)


def _is_our_format(dressing: Dressing, cells: Sequence[Value], row: int, column: int) -> bool:
    """Returns whether a figure has a format of ours. A change may have that of the values before it."""
    if not _MEASURE_COLUMN <= column <= len(cells) or type(cells[column - 1]) is not float:
        return True
    code = dressing.appearances[row, column].number_format
    values = (dressing.appearances.get((row, column - back)) for back in (1, 2))
    is_like_values = column == _MEASURE_COLUMN and any(
        value and value.number_format == code for value in values
    )
    return is_like_values or bool(re.fullmatch(_FIGURE_FORMAT, code))


def _is_our_table_cell(appearance: Appearance, row: Sequence[Value], column: int) -> bool:
    if appearance.size != 11 or appearance.bold != (row[0] == "All" and type(row[1]) is float):
        return False
    value = row[column - 1]
    if appearance.fill:
        return value in palette.VERDICTS and (appearance.colour, appearance.fill) in _VERDICT_COLOURS
    is_link = column == 2 and isinstance(value, str)  # a spreadsheet gives links a colour of its own
    return is_link or (appearance.colour == palette.INK and not appearance.underlined)
