"""Each option is declared here, once. Flags, Python keywords, recipe keys and help all come from here."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeAlias

from pctdiff.errors import bad_option
from pctdiff.measures.effect import EFFECT
from pctdiff.measures.measure import Doubt, Measure
from pctdiff.measures.shapes import PAIR, SEVERAL, SPIKE, Preset, Shape
from pctdiff.measures.verdicts import NOTE
from pctdiff.options import kinds
from pctdiff.options.kinds import COLUMN, COLUMN_OF_PAIR, LIMIT, SWITCH, TEXTS, Kind, choice, count
from pctdiff.options.limit_table import LimitTable
from pctdiff.pass_rule.direction import DIRECTIONS, EITHER_WAY
from pctdiff.pass_rule.rule import LIMITS
from pctdiff.xlsx import size_caps


class Option(NamedTuple):
    kind: Kind
    metavar: str
    help: str
    group: str
    commands: str = "annotate match refresh"
    per_pair: bool = True  # whether a recipe's pairs may each have their own


def _option(*arguments: Any, default: Any = None, **details: Any) -> Any:
    option = Option(*arguments, **details)
    return field(default=default or option.kind.unset, metadata={"option": option})


_first = partial(_option, group="Start with")
_pairing = partial(_option, group="Pairing", commands="match", per_pair=False)
_shaping = partial(_option, group="Other ways to compare", commands="annotate refresh")
_reading = partial(_option, group="Reading")
_judging = partial(_option, group="Limits")
_adding = partial(_option, group="What is added")
_running = partial(_option, group="The run", per_pair=False)
_WRITERS, _FINDERS = "annotate match refresh embed", "annotate match"
_COMPARERS = "annotate match refresh diff"


@dataclass(frozen=True)
class Settings:
    """These are the options of one comparison, with those of the run that it is part of."""

    a: str = _first(
        COLUMN_OF_PAIR, "COL", "The first (old) column: a header or a letter.", commands="annotate refresh"
    )
    b: str = _first(
        COLUMN_OF_PAIR,
        "COL",
        'The second (new) column. Both also take a range, Jan:Jun, or a pattern, "* 2024".',
        commands="annotate refresh",
    )
    key: tuple[str, ...] = _pairing(
        TEXTS, "COL", "A column that identifies a row.", group="Start with", commands="match diff"
    )
    value: tuple[str, ...] = _first(TEXTS, "COL[=COL2]", "A column to compare.", commands="match")
    limit: float | str | None = _first(
        LIMIT, "X", "A percent limit, or its column, cell or name. Adds PASS / FAIL.", commands=_COMPARERS
    )
    preset: str | None = _first(
        choice(*PAIR.presets), "NAME", "The measures and the basis for a kind of job."
    )

    across: str | None = _shaping(COLUMN, "FIRST:LAST", "Each column of a range with the one before it.")
    among: tuple[str, ...] = _shaping(
        TEXTS, "COL", "One of three or more values of a row, or a range of them."
    )
    added: str | None = _shaping(
        COLUMN,
        "COL",
        "The amount of a spike. The first value is then the unspiked result.",
        commands="annotate match refresh",
    )
    lag: str | None = _shaping(
        kinds.LAG, "N", "Each row with the Nth before it, or with that of 1y, 3m or 7d before."
    )
    date: str | None = _shaping(COLUMN, "COL", "The column of dates that puts the rows in order.")
    group: tuple[str, ...] = _shaping(
        TEXTS,
        "COL",
        "The column whose groups are kept apart, and by which a report counts.",
        commands="annotate match refresh",
    )

    by: tuple[str, ...] = _pairing(
        TEXTS, "COL=FIRST,SECOND", "The column that tells the rows apart, and its values."
    )
    id: str | None = _pairing(COLUMN, "COL", "The column with each row's own ID.")
    parent: str | None = _pairing(COLUMN, "COL", "The column with a duplicate's parent ID.")
    suffix: tuple[str, ...] = _pairing(
        TEXTS, "TEXT", "What a duplicate adds to its parent's ID, such as -DUP."
    )
    repeats: str = _pairing(
        choice("aside", "sum", "order"), "HOW", "What to do with a key that stands twice.", default="aside"
    )

    sheet: tuple[str, ...] = _reading(TEXTS, "NAME", "The sheet to use.", commands=_COMPARERS)
    all_sheets: bool = _reading(SWITCH, "", "Every sheet that has both columns.", commands="annotate")
    header_row: int | None = _reading(
        count(size_caps.ROWS), "N", "The header's row, if it is not found.", commands=_FINDERS
    )
    range: str | None = _reading(kinds.PLACE, "AREA", "Only this area, table or defined name.")
    where: tuple[str, ...] = _reading(kinds.FILTERS, "COL=A,B", "Only these rows; with != the others.")
    unit: str | None = _reading(COLUMN, "COL[=COL2]", "The column of units, or none.")
    qualifier: str | None = _reading(COLUMN, "COL[=COL2]", "The column of lab qualifiers, or none.")
    missing: str = _reading(
        choice("review", "skip", "zero"), "HOW", "A row with one value missing.", default="review"
    )
    nondetect: str = _reading(
        choice("skip", "limit", "half"), "HOW", "What a result such as <0.1 counts as.", default="skip"
    )
    totals: str = _reading(choice("skip", "judge"), "HOW", "Whether totals get verdicts.", default="skip")
    detection_limit: str | None = _reading(
        COLUMN, "COL[=COL2]", "The column with the limit of a non-detect that states none."
    )
    decimal: str | None = _reading(
        choice(".", ","), "MARK", "The decimal mark in text.", commands="annotate match refresh calc diff"
    )
    encoding: str | None = _reading(
        kinds.ENCODING,
        "NAME",
        "A CSV file's encoding.",
        commands="annotate match inspect diff",
        per_pair=False,
    )

    limit_on: str | None = _judging(
        choice(*PAIR.judgeable, *SEVERAL.judgeable), "MEASURE", "What the limit judges."
    )
    abs_limit: float | str | None = _judging(
        LIMIT, "X", "An absolute difference that passes.", commands=_COMPARERS
    )
    below: float | str | None = _judging(
        LIMIT, "X", "The level under which the limit does not apply, such as 5*RL."
    )
    low: float | str | None = _judging(LIMIT, "X", "The lowest result that passes, with its sign.")
    high: float | str | None = _judging(LIMIT, "X", "The highest result that passes, with its sign.")
    fail_over: float | str | None = _judging(LIMIT, "X", "An absolute difference over which a row fails.")
    limits: Any = _judging(kinds.FILE, "TABLE", "A sheet or a file of limits by analyte or the like.")
    fail_on: str = _judging(choice(EITHER_WAY, *DIRECTIONS), "WAY", "Which change fails.", default=EITHER_WAY)
    costs: tuple[str, ...] = _judging(
        TEXTS, "WHICH", "The rows in which a rise is adverse: a heading, a label, COL=A,B, all or none."
    )

    add: tuple[str, ...] = _adding(
        kinds.MEASURE_LIST,
        "LIST",
        "Measures, with commas between: pctdiff, absdiff, pctchange, pcterror, recovery, average, change, "
        "effect, larger, reldiff:BASE, note. For three or more values: count, average, lowest, highest, "
        "lowest_of, spread, rsd.",
        default=PAIR.usual_measures,
        commands=_COMPARERS,
    )
    write: str = _adding(
        choice("formulas", "functions", "values"),
        "HOW",
        "Formulas work anywhere; functions, such as =PCTDIFF(...), need a current Excel.",
        default="formulas",
    )
    fraction: bool = _adding(SWITCH, "", "Write 0.2 in percent format instead of 20.")
    if_undefined: str = _adding(kinds.CELL_TEXT, "TEXT", "Shown where a denominator is zero.", default="n/a")
    summary: bool = _adding(SWITCH, "", "Add a sheet of counts, failures and a chart.", per_pair=False)
    report: Any = _adding(kinds.AS_GIVEN, "FILE.xlsx", "Write one workbook of all findings.", per_pair=False)

    recipe: Any = _running(kinds.AS_GIVEN, "FILE", "Options from a TOML file. Those given here override it.")
    output: Any = _running(kinds.AS_GIVEN, "OUT", "Where to write the result.", commands=f"{_WRITERS} diff")
    in_place: bool = _running(SWITCH, "", "Replace the input.", commands="annotate refresh embed")
    overwrite: bool = _running(
        SWITCH, "", "Replace an existing output or report.", commands=f"{_WRITERS} diff"
    )
    force: bool = _running(SWITCH, "", "Overwrite, and also replace cells typed over.", commands=_WRITERS)
    dry_run: bool = _running(
        SWITCH, "", "Show the first rows and the counts; write nothing.", commands=_COMPARERS
    )
    jobs: int | None = _running(
        count(1024), "N", "Files at a time; else one a core.", commands="annotate refresh"
    )

    # These follow from the others, and no command takes them.
    has_several_files: bool = _option(SWITCH, "", "Three or more files are matched.", "", "")
    header_rows: tuple[int | None, ...] = _option(
        kinds.AS_GIVEN, "", "Each matched file has its own.", "", ""
    )
    is_one_of_many: bool = _option(SWITCH, "", "Its headers name its pair.", "", "")
    left_aside: tuple[str, ...] = _option(TEXTS, "", "The like columns that were not asked for.", "", "")

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> Settings:
        """Returns the settings, once each option is checked. `combinations` checks that all go together."""
        read = {key: OPTIONS[key].kind.read(key, value) for key, value in given.items()}
        settings = cls(**{key: value for key, value in read.items() if value is not None})
        if not read.get("add"):
            preset = settings._preset
            add = preset.add if preset else settings.shape.usual_measures
            settings = replace(settings, add=add).with_effect()
        if settings.output is not None and settings.in_place:
            raise bad_option("output in_place", "contradict each other.", "Give one of them.")
        if settings.sheet and settings.all_sheets:
            raise bad_option("sheet all_sheets", "contradict each other.", "Give one of them.")
        return settings

    def with_effect(self) -> Settings:
        """Returns the settings with the effect among the measures, if they say which rows are costs."""
        if self.costs and EFFECT.key in self.shape.measures and EFFECT.key not in self.add:
            return replace(self, add=(*self.add, EFFECT.key))
        return self

    @property
    def may_overwrite(self) -> bool:
        return self.overwrite or self.force

    @property
    def given_limits(self) -> dict[str, float | str]:
        return {key: getattr(self, key) for key in LIMITS if getattr(self, key) is not None}

    @property
    def limits_in_table(self) -> list[str]:
        """Returns the kinds of limit that are taken from the table, once that is read.

        One table may serve duplicates and spikes. Each then takes the kinds that suit its measure.
        """
        kinds = self.limits.kinds if isinstance(self.limits, LimitTable) else []
        percentage = self.judged.percentage
        suitable = [key for key in kinds if percentage and LIMITS[key].suits(percentage)]
        return suitable or kinds

    @property
    def _has_bounds(self) -> bool:
        """Returns whether a bound was given, or else a table that has nothing but bounds."""
        kinds = self.limits.kinds if isinstance(self.limits, LimitTable) else []
        has_only_bounds = bool(kinds) and all(LIMITS[key].is_bound for key in kinds)
        return has_only_bounds or any(LIMITS[key].is_bound for key in self.given_limits)

    @property
    def columns(self) -> tuple[str, ...]:
        """Returns the values' columns, as they were named."""
        return self.among or tuple(filter(None, (self.across, self.a, self.b)))

    @property
    def types(self) -> list[list[str]]:
        """Returns for each --by the values that tell a key's rows apart, as in Type=Primary,Duplicate."""
        return [[name.strip() for name in spec.partition("=")[2].split(",")] for spec in self.by]

    @cached_property
    def shape(self) -> Shape:
        has_several_types = any(len(names) > 2 for names in self.types)
        if self.among or has_several_types or self.has_several_files:
            return SEVERAL
        return SPIKE if self.added else PAIR

    @property
    def _preset(self) -> Preset | None:
        return self.shape.presets.get(self.preset or "")

    @cached_property
    def known_measures(self) -> Mapping[str, Measure]:
        renamed = self._preset.renamed if self._preset else ()
        return {**self.shape.measures, **{measure.key: measure for measure in renamed}}

    @property
    def measures(self) -> tuple[Measure, ...]:
        return tuple(self.known_measures[key] for key in self.add if key != NOTE)

    @cached_property
    def has_note(self) -> bool:
        return bool(self.given_limits or self.limits) or NOTE in self.add

    @property
    def counts_numbers(self) -> bool:
        """Returns whether a measure is empty for a row with text. If not, it shows #VALUE! there."""
        return self.has_note or self.shape.leaves_out_blanks

    @property
    def is_neutral(self) -> bool:
        """Returns whether a failure is not bad in itself, as with a variance in either direction."""
        return self.preset == "variance" and self.fail_on == EITHER_WAY

    @property
    def chosen_basis(self) -> str | None:
        """Returns the key of the measure to judge, if an option says or implies which."""
        if self.limit_on:
            return self.limit_on
        if self._preset:
            return self._preset.limit_on
        if self.fail_on != EITHER_WAY:
            return "pctchange"
        return self.shape.signed_basis(self.add) if self._has_bounds else None

    @cached_property
    def judged(self) -> Measure:
        return self.known_measures[self.chosen_basis or self.shape.usual_basis(self.add)]

    @property
    def doubts(self) -> tuple[Doubt, ...]:
        """Returns the reasons to review a row that has results. A later one outweighs an earlier."""
        return (*self.shape.doubts, *self.judged.doubts)


Comparisons: TypeAlias = Sequence[Settings]
OPTIONS: dict[str, Option] = {item.name: item.metadata["option"] for item in fields(Settings)}


def sides(spec: str, count: int = 2) -> tuple[str, ...]:
    """Returns a column for each side: COL=COL2 names one for each, and COL the same for all."""
    names = spec.split("=", count - 1)
    return tuple(names) if len(names) == count and all(names) else (spec,) * count


def options_of(command: str) -> dict[str, Option]:
    return {key: option for key, option in OPTIONS.items() if command in option.commands.split()}
