"""Names the options of `match` that have nothing to act on, where that is particular to it."""

from collections.abc import Iterator, Sequence

from pctdiff.errors import Message, bad_option
from pctdiff.matching.matched_table import MatchedTable
from pctdiff.options.settings import OPTIONS, Comparisons, Settings
from pctdiff.regions.keys import key_text
from pctdiff.regions.region import RowKind

# Those that `idle_options` judges alike for every command. The others depend on the files, or on lone rows.
ABOUT_RESULTS = ("group", "limit_on", "fraction", "if_undefined", "write", "detection_limit", "costs")
_READ_FROM_RECIPES = ("a", "b")  # they name a value
_FOR_OTHER_COMMANDS = [
    key
    for key, option in OPTIONS.items()
    if option.commands and "match" not in option.commands.split() and key not in _READ_FROM_RECIPES
]


def unused_options(comparisons: Comparisons, tables: Sequence[MatchedTable]) -> list[Message]:
    """Returns a warning for each option, or value of one, that changes nothing."""
    run = comparisons[0]
    warnings = [*_for_files(run, tables), *_for_pairing(run, tables[0])]
    for settings in comparisons:
        warnings += _for_columns(settings, len(tables))
        for key in _FOR_OTHER_COMMANDS:
            if getattr(settings, key):
                warnings.append(_unused(key, "is in the recipe, but match does not take it."))
    return warnings


def _unused(option: str, fault: str, way_out: str = "") -> Message:
    return bad_option(option, fault, way_out, "no-effect").message


def _for_files(run: Settings, tables: Sequence[MatchedTable]) -> Iterator[Message]:
    if run.encoding and not any(table.region.source.fields for table in tables):
        yield _unused("encoding", "has no effect, as no file is a text file.")
    if run.decimal and not any(map(_may_have_numbers_in_text, tables)):
        yield _unused("decimal", "has no effect, as no number that is compared is stored as text.")
    # A text file has one sheet, which is named after it.
    read = {table.region.scan.sheet.name.casefold().strip() for table in tables}
    for name in run.sheet[len(tables) :]:
        yield _unused(
            "sheet", f'"{name}" is one more than there are files.', "Give a file once for each of its sheets."
        )
    for name in run.sheet[: len(tables)]:
        if name.casefold().strip() not in read:
            yield _unused("sheet", f'"{name}" has no effect on a text file.')


def _may_have_numbers_in_text(table: MatchedTable) -> bool:
    """Returns whether a value or a limit is text. Only text of digits alone reads the same with any mark."""
    limits = [limit for settings in table.settings for limit in settings.given_limits.values()]
    texts = [*table.region.texts(table.values), *(limit for limit in limits if isinstance(limit, str))]
    is_typed = any(not text.isdigit() for text in texts)
    return bool(table.region.source.fields) or is_typed


def _for_pairing(run: Settings, table: MatchedTable) -> Iterator[Message]:
    if not (run.by or run.suffix):
        return
    held = {key[-1] for key in table.keys_of(RowKind.DATA).values()}
    for name in dict.fromkeys(name for names in run.types for name in names):
        if key_text(name) not in held:
            yield _unused("by", f'names "{name}", which no row has.')
    for suffix in run.suffix:
        if not (key_text(suffix) and any(own.endswith(key_text(suffix)) for own in held)):
            yield _unused("suffix", f'"{suffix}" ends no ID.')


def _for_columns(settings: Settings, files: int) -> Iterator[Message]:
    for key in ("unit", "qualifier", "detection_limit"):
        spec = getattr(settings, key) or ""
        if spec.count("=") >= files and all(spec.split("=")):
            yield _unused(
                key, f'"{spec}" names more columns than there are files.', "Name one for each file."
            )
