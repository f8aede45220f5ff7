"""Reads a run's options from its columns, where the workbook does not have them.

The first release stored no settings, and Excel's Document Inspector removes them. Headers and formulas
show most of them.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pctdiff.errors import WorkbookError, flag, message, refusal
from pctdiff.matching.pairs_sheet import PAIRS
from pctdiff.matching.unmatched import UNMATCHED
from pctdiff.measures.effect import EFFECT
from pctdiff.measures.measure import Measure
from pctdiff.measures.of_pair import MEASURES
from pctdiff.measures.of_several import SEVERAL_MEASURES, is_measure
from pctdiff.measures.recovery import RECOVERY
from pctdiff.measures.shapes import PAIR
from pctdiff.measures.verdicts import CHECK, NOTE
from pctdiff.options.settings import Settings
from pctdiff.output.columns.titles import rule_in
from pctdiff.output.ownership.fingerprints import columns_read, crc, fingerprint
from pctdiff.output.ownership.handwriting import has_our_guard, unwrapped
from pctdiff.output.ownership.markers import Marker
from pctdiff.output.ownership.suspects import Suspect, find_suspects, unheaded_suspects
from pctdiff.output.ownership.title_forms import RPD, Title, parse_title, rule_options
from pctdiff.pass_rule.direction import ADVERSE
from pctdiff.pass_rule.rule import LIMITS
from pctdiff.regions import headers
from pctdiff.regions.choices import spelling
from pctdiff.regions.top_rows import TopRows
from pctdiff.sources.source import Source
from pctdiff.xlsx import formats
from pctdiff.xlsx.model import EMPTY, ROW, Book, RowBatch, Sheet, StoredCell, Value
from pctdiff.xlsx.references import column_number, letters

_UNDEFINED = re.compile(r"""=0,"((?:[^"]|"")*)",|^PCT[A-Z]+\(.*,"((?:[^"]|"")*)"\)$""")
_CELL = f"[A-Z]+{ROW}"
# Where a formula starts by testing plain cells of its own row, those are the operands.
_PAIR = re.compile(rf'(?:IF\(COUNT\(|IF\(OR\(|IF\(ISNUMBER\([A-Z]+\(|[A-Z]+\()({_CELL})(?:="")?,({_CELL})')
_SEVERAL = re.compile(rf"IF\(COUNT\(({_CELL}(?:[:,]{_CELL})+)\)<MAX\(2,")
_SKIPS_MISSING = re.compile(r'>COUNT\([^()]*\),"REVIEW"')
_WITH_UNSEEN_OPTIONS = (RECOVERY.key, EFFECT.key)  # their headers do not name the spike, or the costs


class _Operands(NamedTuple):
    columns: tuple[int, ...]
    is_among: bool


def format_1_options(source: Source, sheet: Sheet, markers: Sequence[Marker]) -> dict[str, Any]:
    """Returns the options of one comparison of the first release, from the markers of its columns."""
    cause = "The first release did not store its settings, so they were read from the columns."
    source.warnings.append(
        message("recovered", cause, "If --nondetect or --decimal was given, give it again.")
    )
    rows = TopRows.of(sheet).rows
    a, b = (f"{letters(column)}:{letters(column)}" for column in markers[0].operands)
    options: dict[str, Any] = {"a": a, "b": b}
    options["add"] = [marker.key for marker in markers if marker.key in MEASURES]
    options["write"] = "formulas" if any(marker.formulas for marker in markers) else "values"
    for marker in markers:
        cells = [row[marker.column] for row in rows.values() if marker.column in row]
        if marker.key == CHECK or marker.key in LIMITS:
            options |= _format_1_limits(marker, rows)
        elif marker.key in MEASURES and cells:
            formulas = [cell.formula.text for cell in cells if cell.formula]
            ours = [formula for formula in formulas if fingerprint(formula) in marker.formulas]
            options |= _writing_options(
                source.book, MEASURES[marker.key], min(ours, key=len, default=""), cells[-1]
            )
    return options


def unmarked_options(source: Source, sheet: Sheet) -> list[dict[str, Any]]:
    """Returns the options of each comparison whose columns stand on the sheet without markers.

    Only plain formulas show all that bears on the results. For others it refuses, and says what to run.
    """
    if source.fields:
        return []
    top = TopRows.of(sheet)
    suspects = [suspect for suspect in find_suspects(top, ()) if suspect.is_likely]
    if not any(_is_surely_ours(top, suspect) for suspect in suspects):
        if _has_unheaded_measure(top):
            raise _needs_annotate({})
        return []
    if sheet.name == PAIRS and UNMATCHED in source.book.sheet_names:
        raise refusal("no-settings", "it was written by match, from other files.", "Run match again.")
    comparisons = _by_operands(suspects)
    if not comparisons or not all(_fits_titles(top, *comparison) for comparison in comparisons.items()):
        raise _needs_annotate({})
    all_options = [_options_shown(source.book, top, *comparison) for comparison in comparisons.items()]
    is_wrapped = any(unwrapped(suspect.formula) != suspect.formula for suspect in suspects)
    if is_wrapped or not _is_uniform(sheet, comparisons):
        raise _needs_annotate(all_options[0] if len(all_options) == 1 else {})
    cause = (
        "The hidden names with the last run's settings are gone, so the settings were read from the columns."
    )
    way_out = "If --where, --range, --nondetect, --missing, --unit or --qualifier was given, give it again."
    source.warnings.append(message("recovered", cause, way_out))
    return all_options


def _format_1_limits(marker: Marker, rows: headers.Rows) -> dict[str, str]:
    """Returns the limits that the header of a verdict column states."""
    texts = (cell.value for row in rows.values() for cell in row.values() if isinstance(cell.value, str))
    header = next((text for text in texts if crc(text) == marker.header), "")
    options = rule_options(rule_in(headers.label(header)))
    if not options:
        cause = "the first release annotated it, with limits that cannot be read back from its columns."
        raise refusal("no-settings", cause, "Run annotate on it once, with all its options.")
    return options


def _writing_options(book: Book, measure: Measure, formula: str, cell: StoredCell) -> dict[str, Any]:
    """Returns what a measure's formula and cell show of --write, --fraction and --if-undefined."""
    options: dict[str, Any] = {}
    if measure.function and f"{measure.function.name}(" in formula:
        options["write"] = "functions"
    if measure.is_percent and formats.is_percent(book.number_format(cell.style)):
        options["fraction"] = True
    fallback = _UNDEFINED.search(formula)
    if measure.base and fallback:
        text = (fallback[1] or fallback[2] or "").replace('""', '"')
        if text != Settings.if_undefined:
            options["if_undefined"] = text
    return options


def _title(suspect: Suspect) -> Title:
    assert suspect.title  # only a table without a header has suspects without one
    return suspect.title


def _is_surely_ours(top: TopRows, suspect: Suspect) -> bool:
    """Returns whether a column shows, without a comparison to hold it against, that a run wrote it."""
    title = _title(suspect)
    if suspect.formula:
        return title.is_telling or (is_measure(title.key) and _operands(suspect) is not None)
    # A report lists such a measure too, but there other columns follow it.
    following = [text for column, text in top.labels(suspect.row).items() if column > suspect.column]
    ends_table = title.key == CHECK or all(parse_title(text) for text in following)
    return title.is_telling and ends_table and _holds_constants(top, suspect)


def _has_unheaded_measure(top: TopRows) -> bool:
    """Returns whether a column that nothing heads has a measure's formula, as in a table without a header."""
    columns = top.columns_in(frozenset(top.rows))
    for suspect in unheaded_suspects(top, range(1, max(columns, default=0) + 1), ()):
        above = (
            row.get(suspect.column, EMPTY) for number, row in top.rows.items() if number < suspect.formula_row
        )
        if _operands(suspect) and all(cell.value is None for cell in above):
            return True
    return False


def _holds_constants(top: TopRows, suspect: Suspect) -> bool:
    cells = (row.get(suspect.column, EMPTY) for number, row in top.rows.items() if number > suspect.row)
    return not any(cell.formula for cell in cells)


def _by_operands(suspects: Sequence[Suspect]) -> dict[_Operands, list[Suspect]]:
    """Returns the suspects of each comparison, or none if a measure does not plainly show its operands.

    A verdict or a note belongs to the measure on its left. A limit from a table reads no operand.
    """
    comparisons: dict[_Operands, list[Suspect]] = defaultdict(list)
    operands = None
    for suspect in suspects:
        if is_measure(_title(suspect).key):
            operands = _operands(suspect)
        if operands is None or not columns_read(suspect.formula).issuperset(operands.columns):
            return {}
        comparisons[operands].append(suspect)
    return comparisons


def _operands(suspect: Suspect) -> _Operands | None:
    """Returns the columns that a suspect's formula compares within its row, if it plainly shows them."""
    formula = _without_row(unwrapped(suspect.formula), suspect.formula_row)
    if several := _SEVERAL.match(formula):
        columns: list[int] = []
        for piece in several[1].replace(ROW, "").split(","):
            first, _, last = piece.partition(":")
            columns += range(column_number(first), column_number(last or first) + 1)
        return _Operands(tuple(columns), is_among=True)
    if pair := _PAIR.match(formula):
        return _Operands(tuple(column_number(cell.rstrip(ROW)) for cell in pair.groups()), is_among=False)
    return None


def _without_row(formula: str, row: int) -> str:
    return re.sub(rf"(?<=[A-Z]){row}\b", ROW, formula)


def _options_shown(
    book: Book, top: TopRows, operands: _Operands, suspects: Sequence[Suspect]
) -> dict[str, Any]:
    """Returns the options that the headers and formulas of one comparison show."""
    names = [spelling(top, suspects[0].row, column) for column in operands.columns]
    options: dict[str, Any] = {"among": names} if operands.is_among else {"a": names[0], "b": names[1]}
    measures = SEVERAL_MEASURES if operands.is_among else MEASURES
    second = top.names(suspects[0].row).get(operands.columns[-1], "")
    suspects = [suspect._replace(title=_title(suspect).with_second(second)) for suspect in suspects]
    titles = {_title(suspect).key: _title(suspect) for suspect in suspects}
    options["add"] = [key for key in titles if key in measures or (key == NOTE and CHECK not in titles)] or [
        NOTE
    ]
    if CHECK in titles:
        options |= rule_options(titles[CHECK].rule)
    if any(title.text.startswith(RPD) for title in titles.values()):
        options["preset"] = "duplicates"
    elif tuple(options["add"]) == PAIR.presets["variance"].add and options.get("limit_on") != "pctdiff":
        options["preset"] = "variance"
    if all(title.suffix for key, title in titles.items() if key != "change") and titles.keys() != {"change"}:
        options["is_one_of_many"] = True
    for suspect in suspects:
        key = _title(suspect).key
        if key in measures:
            cell = top.rows[suspect.formula_row][suspect.column]
            options |= _writing_options(book, measures[key], suspect.formula, cell)
        elif key == CHECK and _SKIPS_MISSING.search(suspect.formula):
            options["missing"] = "skip"
    return options


def _fits_titles(top: TopRows, operands: _Operands, suspects: Sequence[Suspect]) -> bool:
    """Returns whether the headers agree with the formulas, which they do not after a script moved columns."""
    first_name = top.names(suspects[0].row).get(operands.columns[0], "")
    keys = [_title(suspect).key for suspect in suspects]
    for suspect in suspects:
        title = _title(suspect)
        named = headers.with_dates_as_shown(title.first or "", top.rows, suspect.row)
        if named.removesuffix("…") not in first_name:
            return False
        if title.key in _WITH_UNSEEN_OPTIONS:
            return False
        if title.key == CHECK and not _shows_its_rule(title):
            return False
    return len(set(keys)) == len(keys) and max(operands.columns) < suspects[0].column


def _shows_its_rule(verdicts: Title) -> bool:
    options = rule_options(verdicts.rule)
    return bool(options) and options.get("fail_on") != ADVERSE and options.get("limit_on") != RECOVERY.key


def _is_uniform(sheet: Sheet, comparisons: Mapping[_Operands, Sequence[Suspect]]) -> bool:
    """Returns whether each column has one formula throughout, and no row of numbers above its last lacks it.

    A row with a formula of its own shows an option such as --nondetect, and a gap one such as --where.
    Blocks under other headers show that the columns were given by letter.
    """
    checks = [_Uniformity(suspect, operands) for operands, own in comparisons.items() for suspect in own]
    return all(check.holds_in(batch) for batch in sheet.batches() for check in checks)


class _Uniformity:
    """This check follows one column down the sheet."""

    def __init__(self, suspect: Suspect, operands: _Operands) -> None:
        self._suspect = suspect
        self._operands = operands.columns
        self._usual = _without_row(suspect.formula, suspect.formula_row)
        self._is_measure = is_measure(_title(suspect).key)  # other columns leave out the totals
        self._has_gap = False
        self._headers: set[tuple[Value, ...]] = set()  # of the operands, in each block

    def holds_in(self, batch: RowBatch) -> bool:
        """Returns whether the next batch of rows keeps to the column's usual formula."""
        column = self._suspect.column
        cells = batch.column(column)
        operands = [batch.column(operand).values for operand in self._operands]
        for offset, number in enumerate(batch.row_numbers):
            formula = cells.formulas.get(offset)
            if formula and has_our_guard(formula.text):
                is_usual = formula.shared or _without_row(formula.text, number) == self._usual
                if self._has_gap or not is_usual:
                    return False
            elif cells.values[offset] is None and number > self._suspect.row and self._is_measure:
                self._has_gap |= all(type(values[offset]) is float for values in operands)
            elif cells.values[offset] == _title(self._suspect).text:
                self._headers.add(tuple(values[offset] for values in operands))
        return len(self._headers) <= 1


def _needs_annotate(options: Mapping[str, Any]) -> WorkbookError:
    """Returns the refusal that names the command to run, with the options that could be read."""
    words = ["pctdiff annotate FILE --in-place"]
    for option, given in options.items():
        if option == "add":
            words.append(f"--add {','.join(given)}")
        elif option == "fraction":
            words.append(flag(option))
        elif option != "is_one_of_many":
            values = given if isinstance(given, list) else [given]
            words += [f"{flag(option)} {_quoted(value)}" for value in values]
    cause = "the hidden names with its settings are gone, and its columns do not show them all."
    others = "any other options" if options else "the options"
    return refusal(
        "no-settings",
        cause,
        f"Run `{' '.join(words)}` with {others} of the last run: that renews the columns.",
    )


def _quoted(word: str) -> str:
    return word if re.fullmatch(r"[\w.%:-]+", word) else f'"{word}"'
