"""These checks say which of the options of `match` go together. No file is opened for them."""

from pctdiff.errors import bad_option, refusal
from pctdiff.options.settings import Comparisons, Settings
from pctdiff.regions.choices import MOST_AMONG
from pctdiff.regions.headers import normalise_name


def check_pairing(values: Comparisons, files: int) -> None:
    """Refuses options that do not say in exactly one way which rows belong together."""
    run = values[0]
    _check_roles(run, files)
    if max(files, len(run.types)) > MOST_AMONG:
        raise refusal("too-large", f"match compares up to {MOST_AMONG} values of a key.", "Give fewer.")
    if not (run.key or run.id):
        cause = "match needs the column that says which rows belong together."
        raise refusal("no-columns", cause, "Add --key.")
    if len({(value.sheet, value.header_row, value.range, value.where) for value in values}) > 1:
        raise bad_option("sheet header_row range where", "must be the same in all the recipe's pairs.")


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
    distinct_types = set(map(normalise_name, run.types))
    if run.by and not 1 < len(run.types) == len(distinct_types):
        raise bad_option("by", "takes a column and two of its values,", "as in --by Type=Primary,Duplicate.")
    if bool(run.id) != bool(run.parent or run.suffix):
        raise bad_option("id parent", "go together, one column each.", "Give both, or --id and --suffix.")
