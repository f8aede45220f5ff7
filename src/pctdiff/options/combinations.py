"""These checks say which options go together. All this is known before a file is opened."""

from collections.abc import Collection

from pctdiff.errors import bad_option, flag
from pctdiff.measures.effect import EFFECT
from pctdiff.measures.recovery import SPIKE_RECOVERY
from pctdiff.measures.shapes import SPIKE
from pctdiff.measures.verdicts import NOTE
from pctdiff.options.limit_table import LimitTable
from pctdiff.options.settings import Settings
from pctdiff.pass_rule.direction import ADVERSE, EITHER_WAY
from pctdiff.pass_rule.interface import Given
from pctdiff.pass_rule.rule import LIMITS

_EXCLUDED = {
    "among": ("a", "b", "across", "lag"),
    "across": ("a", "b", "lag"),
    "lag": ("a",),
    "added": ("among", "across", "lag"),
}


def check_columns(settings: Settings) -> None:
    """Refuses settings for `annotate` that do not name its columns in exactly one way."""
    _check_one_way(settings)
    if settings.date and not settings.lag:
        raise bad_option("date", "puts rows in order for a comparison down a column.", "Add --lag.")
    if settings.lag and not settings.lag.isdigit() and not settings.date:
        fault = f"{settings.lag} goes by the calendar."
        raise bad_option("lag", fault, "Add --date, with the column of dates.")
    has_first = settings.a or settings.lag
    if not (settings.among or settings.across or (has_first and settings.b)):
        fault = "takes one column: a header or a letter."
        raise bad_option("b" if has_first else "a", fault, "`pctdiff inspect` lists them.", "no-columns")


def _check_one_way(settings: Settings) -> None:
    for option, others in _EXCLUDED.items():
        for other in others:
            if getattr(settings, option) and getattr(settings, other):
                way_out = "Name the column with -b." if option == "lag" else "Give one of them."
                raise bad_option(f"{option} {other}", "cannot go together.", way_out)


def check_rule(settings: Settings) -> None:
    """Refuses measures and limits that make no rule together."""
    _check_shape(settings)
    _check_costs(settings)
    if settings.added and not (
        settings.shape is SPIKE and SPIKE_RECOVERY in (*settings.measures, settings.judged)
    ):
        raise bad_option(
            "added", "is for the recovery of one spike.", "Add --preset recovery, or leave it out."
        )
    is_judged = bool(settings.given_limits or settings.limits)
    if settings.fail_on != EITHER_WAY and not (is_judged and settings.judged.key == "pctchange"):
        raise bad_option("fail_on", "needs a limit on the change.", "Add --limit and --preset variance.")
    if not (is_judged or settings.measures):
        raise bad_option("add", "needs a measure or a limit beside the note.", "Add one, such as pctdiff.")
    if settings.limit_on and not is_judged:
        raise bad_option("limit_on", "needs a limit.", "Add --limit.")
    if not settings.limits or isinstance(settings.limits, LimitTable):  # a sheet is not read yet
        check_limits(settings, [*settings.given_limits, *settings.limits_in_table])


def check_limits(settings: Settings, keys: Collection[str]) -> None:
    """Refuses kinds of limit that do not go with each other, or with the measure that they are to judge."""
    measure = settings.judged
    assert measure.percentage, "the options offer only measures that can be judged"
    for key in keys:
        given = Given([LIMITS[other] for other in keys], measure.key, measure.percentage, settings.fail_on)
        if objection := LIMITS[key].objection(given):
            raise bad_option(key, *objection)


def _check_costs(settings: Settings) -> None:
    way_out = "Add --costs, with a heading such as Expenses, a column such as Type=Expense, all or none."
    if not settings.costs and settings.fail_on == ADVERSE:
        raise bad_option("fail_on", f"{ADVERSE} needs to know which rows are costs.", way_out)
    if not settings.costs and EFFECT.key in settings.add:
        raise bad_option("add", f"{EFFECT.key} needs to know which rows are costs.", way_out)
    if settings.costs and not settings.shape.has_order:
        raise bad_option("costs", settings.shape.not_for_it, "Leave it out.")
    specs = {spec.strip().lower() for spec in settings.costs}
    if "none" in specs and len(specs) > 1:
        raise bad_option("costs", "none contradicts the others.", "Give it alone.")


def _check_shape(settings: Settings) -> None:
    shape = settings.shape
    if settings.preset and settings.preset not in shape.presets:
        raise bad_option("preset", f"{settings.preset} {shape.not_for_it}", "Leave it out.")
    for option, keys in (("add", settings.add), ("limit_on", [settings.limit_on])):
        for key in keys:
            if key not in (*shape.measures, NOTE, None):
                raise bad_option(option, f"{key} {shape.not_for_it}", shape.how_to_add_measures(flag("add")))
    for option, value in shape.refused:
        if getattr(settings, option) == value:
            raise bad_option(option, f"{value} {shape.not_for_it}", "Leave it out.")
