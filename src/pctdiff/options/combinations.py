"""Which options go together. All this is known before a file is opened."""

from pctdiff.errors import bad_option, flag
from pctdiff.options.settings import Settings
from pctdiff.rules.limit_table import LIMITS, LimitTable
from pctdiff.rules.measures import NOTE

_EXCLUDED = {"among": ("a", "b", "across", "lag"), "across": ("a", "b", "lag"), "lag": ("a",)}


def check_columns(settings: Settings) -> None:
    """For `annotate`."""
    for option, others in _EXCLUDED.items():
        if getattr(settings, option) and (other := next((x for x in others if getattr(settings, x)), None)):
            way_out = "Name the column with -b." if option == "lag" else "Give one of them."
            raise bad_option(f"{option} {other}", "cannot go together.", way_out)
    if settings.date and not settings.lag:
        raise bad_option("date", "puts rows in order for a comparison down a column.", "Add --lag.")
    if settings.lag and not settings.lag.isdigit() and not settings.date:
        raise bad_option(
            "lag", f"{settings.lag} goes by the calendar.", "Add --date, with the column of dates."
        )
    if not (settings.among or settings.across or (settings.b and (settings.a or settings.lag))):
        option, fault = "b" if settings.a or settings.lag else "a", "takes one column: a header or a letter."
        raise bad_option(option, fault, "`pctdiff inspect` lists them.", "no-columns")


def check_rule(settings: Settings) -> None:
    _check_measures(settings)
    given = set(settings.given_limits)
    if settings.limits:  # a sheet is not read yet
        given.update(settings.limits.limits if isinstance(settings.limits, LimitTable) else LIMITS)
    if settings.fail_on != "both" and not (given and settings.judged.key == "pctchange"):
        raise bad_option("fail_on", "needs a limit on the change.", "Add --limit and --preset variance.")
    if not (given or settings.measures):
        raise bad_option("add", "needs a measure or a limit beside the note.", "Add one, such as pctdiff.")
    if not given & {"limit", "abs_limit"} and (given or settings.limit_on):
        raise bad_option("below" if given else "limit_on", "needs a limit.", "Add --limit.")
    if given == {"abs_limit", "below"}:
        raise bad_option("below", "says where the absolute limit takes over.", "Add --limit.")


def _check_measures(settings: Settings) -> None:
    is_for = (
        "is for two values, not for three or more." if settings.is_several else "is for three or more values."
    )
    if settings.preset and settings.preset not in settings.presets:
        raise bad_option("preset", f"{settings.preset} {is_for}", "Leave it out.")
    for option, keys in (("add", settings.add), ("limit_on", [settings.limit_on])):
        if key := next((key for key in keys if key not in (*settings.known_measures, NOTE, None)), None):
            way_out = (
                f"Here {flag('add')} takes {', '.join(settings.known_measures)}."
                if settings.is_several
                else "Add --among."
            )
            raise bad_option(option, f"{key} {is_for}", way_out)
    for option, values in (("missing", ["zero"]), ("fail_on", ["rise", "fall"])):
        if settings.is_several and (value := getattr(settings, option)) in values:
            raise bad_option(option, f"{value} {is_for}", "Leave it out.")
