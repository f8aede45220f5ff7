"""Names the options that were given, and had nothing to act on."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from pctdiff.comparing.limits import PerRow
from pctdiff.comparing.plan import ComparisonPlan
from pctdiff.errors import Message, bad_option, message
from pctdiff.measures.effect import EFFECT
from pctdiff.options.settings import OPTIONS, Settings, options_of
from pctdiff.pass_rule.direction import ADVERSE, EITHER_WAY
from pctdiff.regions.headers import normalise_name
from pctdiff.regions.top_rows import listed
from pctdiff.sources.source import Source

_USUAL = Settings()


class _Need(NamedTuple):
    """A need is what an option needs in order to have an effect."""

    is_met: Callable[[ComparisonPlan], object]
    lack: str
    way_out: str = "Leave it out."
    where: str = ""  # if it has an effect elsewhere


def idle_options(
    source: Source, plans: Sequence[ComparisonPlan], given: Collection[str] = OPTIONS
) -> Iterator[Message]:
    """Yields a warning for each option that has an effect on none of the comparisons that have it.

    `given` are the options to look at. A refresh leaves out those that the workbook only remembers.
    """
    for option, need in _NEEDS.items():
        users = [plan for plan in plans if _is_set(plan.settings, option)]
        if option in given and users and not any(need.is_met(plan) for plan in users):
            yield _idle(option, need.lack, need.way_out, need.where)
    for option in ("unit", "qualifier", "detection_limit"):
        if option in given and any(_has_names_to_spare(plan, option) for plan in plans):
            fault = "names more columns than there are values in a comparison, and the last had no effect."
            yield bad_option(option, fault, "Give one for each value.", "no-effect").message
    settings = plans[0].settings
    if "encoding" in given and settings.encoding and not source.fields:
        yield _idle("encoding", "this is no text file")
    if "sheet" in given and source.fields:
        own_title = normalise_name(source.book.active.name)
        if any(normalise_name(name) != own_title for plan in plans for name in plan.settings.sheet):
            yield _idle("sheet", "a text file has no sheets, and all of it was read")


def keys_of_other_commands(comparisons: Sequence[Settings]) -> list[str]:
    """Returns the options that `annotate` does not take, and which so can only have come from a recipe."""
    taken = options_of("annotate")
    others = [key for key, option in OPTIONS.items() if option.commands and key not in taken]
    return [key for key in others if any(_is_set(settings, key) for settings in comparisons)]


def recipe_warnings(command: str, keys: Sequence[str]) -> list[Message]:
    """Returns a warning that names these keys of a recipe, or none if there are none."""
    if not keys:
        return []
    cause = f"In the recipe, {listed(keys)} had no effect on {command}."
    if command == "refresh":
        return [message("no-effect", cause, "To apply the whole recipe, run annotate with it.")]
    return [message("no-effect", cause, "To pair rows by it, run match.")]


def _idle(option: str, lack: str, way_out: str = "Leave it out.", where: str = "") -> Message:
    return bad_option(option, f"had no effect{where}: {lack}.", way_out, "no-effect").message


def _is_set(settings: Settings, option: str) -> bool:
    return bool(getattr(settings, option) != getattr(_USUAL, option))


def _has_names_to_spare(plan: ComparisonPlan, option: str) -> bool:
    names = (getattr(plan.settings, option) or "").split("=")
    return len(names) > len(plan.resolved.match.values)


def _has_use_for_groups(plan: ComparisonPlan) -> bool:
    """Returns whether groups keep series apart, are counted in a report, or label a summary's rows."""
    settings = plan.settings
    return bool(settings.lag or settings.report or settings.summary)


def _has_use_for_a_basis(plan: ComparisonPlan) -> bool:
    """Returns whether the basis counts. Among several values, it also says what an absolute limit is on."""
    settings = plan.settings
    is_in_percent = bool(plan.rule and plan.rule.main.is_percent)
    return is_in_percent or not settings.shape.has_order or settings.fail_on != EITHER_WAY


def _has_numbers_in_text(plan: ComparisonPlan) -> bool:
    if plan.operands[0].region.source.fields:
        return True
    texts = [spec for spec in plan.settings.given_limits.values() if isinstance(spec, str)]
    if any("." in text or "," in text for text in texts):
        return True
    limits = [limit.operand.column for limit in plan.limits.values() if isinstance(limit, PerRow)]
    cells = plan.target.texts([*plan.columns, *limits])
    return any(character.isdigit() for cell in cells for character in cell)


def _has_use_for_writing(plan: ComparisonPlan) -> bool:
    settings = plan.settings
    return settings.write != "functions" or any(measure.function for measure in settings.measures)


_NEEDS = {
    "group": _Need(_has_use_for_groups, "nothing is compared or counted by group", "Add --lag or --report."),
    "limit_on": _Need(_has_use_for_a_basis, "only a percent limit is on a measure", "Add --limit."),
    "fraction": _Need(
        lambda plan: any(measure.is_percent for measure in plan.settings.measures),
        "no added column is a percentage",
    ),
    "if_undefined": _Need(
        lambda plan: any(measure.base for measure in plan.settings.measures),
        "no added column has a denominator",
    ),
    "write": _Need(
        _has_use_for_writing,
        "no worksheet function gives them, so they are plain formulas",
        where=" on the new columns",
    ),
    "missing": _Need(
        lambda plan: plan.settings.missing != "skip" or plan.settings.has_note,
        "with no verdict and no note, a row that lacks a value is left empty anyway",
    ),
    "costs": _Need(
        lambda plan: EFFECT in plan.settings.measures or plan.settings.fail_on == ADVERSE,
        "nothing says or judges whether a change is adverse",
        "Add effect to --add, or give --fail-on adverse.",
    ),
    "detection_limit": _Need(
        lambda plan: plan.settings.nondetect != "skip",
        "a non-detect is not compared",
        "Add --nondetect limit or --nondetect half.",
    ),
    "decimal": _Need(_has_numbers_in_text, "no number that is compared is stored as text"),
}
