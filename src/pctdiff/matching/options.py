"""These checks say which of the options of `match` go together. No file is opened for them."""

from pctdiff.errors import bad_option, refusal
from pctdiff.options.settings import Comparisons, Settings
from pctdiff.regions.choices import MOST_AMONG
from pctdiff.regions.headers import normalise_name


def check_pairing(values: Comparisons, files: int) -> None:
    """Refuses options that do not say in exactly one way which rows belong together."""
    run = values[0]
    _check_roles(run, files)
    _check_types(run)
    for option in ("among", "lag"):
        if any(getattr(value, option) for value in values):
            raise bad_option(option, "is in the recipe, and match cannot compare that way.", "Take it out.")
    if side_count(run, files) > MOST_AMONG:
        raise refusal("too-large", f"match compares up to {MOST_AMONG} values of a key.", "Give fewer.")
    if not (run.key or run.id):
        cause = "match needs the column that says which rows belong together."
        raise refusal("no-columns", cause, "Add --key.")
    if len({(value.sheet, value.header_row, value.range, value.where) for value in values}) > 1:
        raise bad_option("sheet header_row range where", "must be the same in all the recipe's pairs.")


def side_count(run: Settings, files: int) -> int:
    """Returns how many values of a key are compared."""
    return max(2, files, *map(len, run.types))


def role_columns(run: Settings) -> list[str]:
    """Returns the names of the columns that say which side of its pair a row is."""
    if run.by:
        return [run.by[0].partition("=")[0]]
    return [name for name in (run.id, run.parent) if name]


def _check_types(run: Settings) -> None:
    for names in run.types:
        if not 1 < len(names) == len(set(map(normalise_name, names))):
            fault = "takes a column and two of its values,"
            raise bad_option("by", fault, "as in --by Type=Primary,Duplicate.")
    if len({normalise_name(spec.partition("=")[0]) for spec in run.by}) > 1:
        raise bad_option("by", "must name the same column each time.", "Make a run for each column.")
    if len(set(map(len, run.types))) > 1:
        raise bad_option("by", "must list as many values each time.", "Make a run for each number of them.")


def _check_roles(run: Settings, files: int) -> None:
    if run.suffix and (run.parent or not run.id):
        raise bad_option("suffix", "finds a duplicate's parent from its ID.", "Give --id, and no --parent.")
    has_ids = bool(run.id or run.parent)
    if files > 1 and (run.by or has_ids):
        way_out = "Give one file, or only --key."
        raise bad_option("by" if run.by else "id parent", "can only pair one file's rows.", way_out)
    if files == 1 and bool(run.by) == has_ids:
        way_out = "give either --by COL=FIRST,SECOND or --id and --parent."
        raise refusal("bad-option", "to pair the rows of one file,", way_out)
    if bool(run.id) != bool(run.parent or run.suffix):
        raise bad_option("id parent", "go together, one column each.", "Give both, or --id and --suffix.")
