"""`refresh`: from what a workbook remembers to the settings of another run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from pctdiff.errors import Message, located, message, refusal
from pctdiff.functions import formulas
from pctdiff.jobs.first_release import recovered
from pctdiff.options import recipe
from pctdiff.options.combinations import check_rule
from pctdiff.options.settings import Settings
from pctdiff.output.ownership import markers, own_sheets
from pctdiff.output.ownership.markers import Marker, Stored
from pctdiff.regions import headers, places
from pctdiff.regions.choices import spelling
from pctdiff.regions.resolved import multiple
from pctdiff.regions.sheets import place
from pctdiff.regions.top_rows import WHOLE_SHEET, TopRows
from pctdiff.rules.limit_table import LIMITS
from pctdiff.rules.measures import CHECK, NOTE
from pctdiff.rules.several_measures import is_measure
from pctdiff.sources.source import Source
from pctdiff.xlsx.model import Book, Sheet

_AGAIN = "Run annotate on it, with all its options."


def remembered(source: Source, changes: Mapping[str, Any]) -> list[Settings]:
    """The settings of each comparison. What the user should know of them joins the source's warnings."""
    book, pairs = source.book, []
    picked = [headers.normalise_name(name) for name in Settings.read(changes).sheet]
    has_summary = len(own_sheets.data_sheets(book)) < len(book.sheets)
    for sheet in [book.active] if source.is_live else book.sheets:
        if picked and headers.normalise_name(sheet.name) not in picked:
            continue
        with located(place(source, sheet)):
            for options in _of_sheet(book, sheet, source.warnings):
                options["summary"] = has_summary
                pairs.append(recipe.merged(options, {}, {**changes, "sheet": sheet.name}))
    if not pairs:
        cause = f"{'these sheets have' if picked else 'it has'} no columns that pctdiff added."
        raise refusal("not-annotated", cause, "Run annotate on it first.")
    for pair in pairs:
        check_rule(pair)
    return pairs


def _of_sheet(book: Book, sheet: Sheet, warnings: list[Message]) -> Iterator[dict[str, Any]]:
    stored, seen = markers.stored_settings(book, sheet), set[str]()
    comparisons: dict[object, list[Marker]] = {}
    for marker in sorted(markers.read(book, sheet), key=lambda marker: (marker.rows[0], marker.column)):
        lag = stored[marker.settings].options.get("lag") if marker.settings in stored else None
        comparisons.setdefault((marker.operands, marker.rows[0], lag), []).append(marker)
    for group in comparisons.values():
        base = next((marker for marker in group if marker.key == CHECK), group[-1])
        if base.version == 1:
            cause = "The first release did not store its settings, so they were read from the columns."
            warnings.append(
                message("recovered", cause, "If --nondetect or --decimal was given, give it again.")
            )
            yield recovered(book, sheet, group)
        elif base.settings not in stored:
            raise refusal("no-settings", "the settings of its last run are gone.", _AGAIN)
        elif stored[base.settings].command != "annotate":
            raise refusal("no-settings", "it was written by match, from other files.", "Run match again.")
        elif base.settings not in seen:  # further blocks are found from the first
            seen.add(base.settings)
            yield _as_now(book, sheet, stored[base.settings], base, group)


def _as_now(
    book: Book, sheet: Sheet, stored: Stored, base: Marker, group: Sequence[Marker]
) -> dict[str, Any]:
    """The stored options, after what was moved or renamed since."""
    options, area = dict(stored.options), WHOLE_SHEET
    for option, reference in stored.places.items():
        found = places.reference(book, reference)
        if not found or not found.sheet:
            raise refusal("no-settings", f"the place of its {option.replace('_', ' ')} was deleted.", _AGAIN)
        factor = multiple(str(options.get(option)))[0] if option in LIMITS else 1.0
        options[option] = found.sheet.name if option == "limits" else _times(factor, found.seen_from(None))
        area = found.area if option == "range" else area
    header = base.rows[0] if base.has_header else None
    if "header_row" in options:
        options["header_row"] = header
    top = TopRows.of(sheet, header, area)

    def name(typed: str, column: int) -> str:
        return spelling(top, header, column, typed)

    if "among" in options:
        options["among"] = list(map(name, options["among"], base.operands))
    for key, column in zip("ab", base.operands, strict=False):
        if options.get(key):
            options[key] = name(options[key], column)
    for key, column in base.named.items():
        option, index = key.rstrip("0123456789"), int(key.lstrip("abcdefghijklmnopqrstuvwxyz_") or 0)
        if option in LIMITS and name(options[option], column) != options[option]:
            factor, typed = multiple(options[option])
            options[option] = _times(factor, name(typed, column))
        elif option == "date":
            options[option] = name(options[option], column)
        elif option == "group":
            options[option][index] = name(options[option][index], column)
        elif option == "where":
            typed, _, values = options[option][index].partition("=")
            options[option][index] = (
                f"{name(typed.removesuffix('!'), column)}{'!' * typed.endswith('!')}={values}"
            )
        elif option in ("unit", "qualifier"):
            each = options[option].split("=")
            each += each[-1:] * (len(base.operands) - len(each))
            each[index] = name(each[index], column)
            options[option] = "=".join(each if len(set(each)) > 1 else each[:1])
    keys = [marker.key for marker in group if is_measure(marker.key)]
    options["add"] = [*dict.fromkeys(keys), *([NOTE] if NOTE in options["add"] or not keys else [])]
    if any(key in options for key in (*LIMITS, "limits")) and not options.keys() & {"limit_on", "among"}:
        judged = replace(Settings(), add=tuple(stored.options["add"])).judged
        if judged != replace(Settings(), add=tuple(keys)).judged and not options.get("preset"):
            options["limit_on"] = judged.key  # other runs have added or replaced measures
    return options


def _times(factor: float, name: str) -> str:
    return name if factor == 1 else f"{formulas.number(factor)}*{name}"
