"""Each option, once. Flags, Python keywords, recipe keys and help all come from here."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from pctdiff.errors import bad_option
from pctdiff.options import kinds
from pctdiff.options.kinds import COLUMN, COLUMN_OF_PAIR, LIMIT, SWITCH, TEXTS, Kind, choice, count
from pctdiff.rules.limit_table import LIMITS
from pctdiff.rules.measures import JUDGED, MEASURES, NOTE, Measure
from pctdiff.rules.several_measures import GAPS, SEVERAL_MEASURES
from pctdiff.xlsx import size_caps


class Option(NamedTuple):
    kind: Kind
    metavar: str
    help: str
    group: str
    commands: str = "annotate match refresh"
    per_pair: bool = True  # whether a recipe's pairs may each have their own


class Preset(NamedTuple):
    add: tuple[str, ...]
    limit_on: str


PRESETS = {
    "duplicates": Preset(("absdiff", "pctdiff"), "pctdiff"),
    "variance": Preset(("change", "pctchange"), "pctchange"),
    "accuracy": Preset(("change", "pcterror"), "pcterror"),
    "quotes": Preset(("absdiff", "pctdiff", "larger"), "pctdiff"),
}


_PRESETS_OF_SEVERAL = dict.fromkeys(
    ["", "quotes"], Preset(("lowest", "lowest_of", "average", "spread"), "spread")
)
_PRESETS_OF_SEVERAL["duplicates"] = Preset(("average", "rsd"), "rsd")


def _option(*arguments: Any, default: Any = None, **details: Any) -> Any:
    option = Option(*arguments, **details)
    return field(default=default or option.kind.unset, metadata={"option": option})


_first = partial(_option, group="Start with")
_pairing = partial(_option, group="Pairing", commands="match", per_pair=False)
_shaping = partial(_option, group="Other ways to compare", commands="annotate")
_reading = partial(_option, group="Reading")
_judging = partial(_option, group="Limits")
_adding = partial(_option, group="What is added")
_running = partial(_option, group="The run", per_pair=False)
_WRITERS, _FINDERS = "annotate match refresh embed", "annotate match"


@dataclass(frozen=True)
class Settings:
    """The options of one comparison, with those of the run that it is part of."""

    a: str = _first(
        COLUMN_OF_PAIR, "COL", "The first (old) column: a header or a letter.", commands="annotate"
    )
    b: str = _first(
        COLUMN_OF_PAIR,
        "COL",
        'The second (new) column. Both also take a range, Jan:Jun, or a pattern, "* 2024".',
        commands="annotate",
    )
    key: tuple[str, ...] = _pairing(TEXTS, "COL", "A column that identifies a row.", group="Start with")
    value: tuple[str, ...] = _first(TEXTS, "COL[=COL2]", "A column to compare.", commands="match")
    limit: float | str | None = _first(
        LIMIT, "X", "A percent limit, or its column, cell or name. Adds PASS / FAIL."
    )
    preset: str | None = _first(choice(*PRESETS), "NAME", "The measures and the basis for a kind of job.")

    across: str | None = _shaping(COLUMN, "FIRST:LAST", "Each column of a range with the one before it.")
    among: tuple[str, ...] = _shaping(
        TEXTS, "COL", "One of three or more values of a row, or a range of them."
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

    by: str | None = _pairing(
        COLUMN, "COL=FIRST,SECOND", "The column that tells the rows apart, and its values."
    )
    id: str | None = _pairing(COLUMN, "COL", "The column with each row's own ID.")
    parent: str | None = _pairing(COLUMN, "COL", "The column with a duplicate's parent ID.")
    suffix: tuple[str, ...] = _pairing(
        TEXTS, "TEXT", "What a duplicate adds to its parent's ID, such as -DUP."
    )
    repeats: str = _pairing(
        choice("aside", "sum", "order"), "HOW", "What to do with a key that stands twice.", default="aside"
    )

    sheet: tuple[str, ...] = _reading(TEXTS, "NAME", "The sheet to use.")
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
    decimal: str | None = _reading(
        choice(".", ","), "MARK", "The decimal mark in text.", commands="annotate match refresh calc"
    )
    encoding: str | None = _reading(
        kinds.ENCODING, "NAME", "A CSV file's encoding.", commands="annotate match inspect", per_pair=False
    )

    limit_on: str | None = _judging(choice(*JUDGED, *GAPS), "MEASURE", "What the limit judges.")
    abs_limit: float | str | None = _judging(LIMIT, "X", "An absolute difference that passes.")
    below: float | str | None = _judging(
        LIMIT, "X", "The level under which the limit does not apply, such as 5*RL."
    )
    limits: Any = _judging(kinds.FILE, "TABLE", "A sheet or a file of limits by analyte or the like.")
    fail_on: str = _judging(choice("both", "rise", "fall"), "WAY", "Which change fails.", default="both")

    add: tuple[str, ...] = _adding(
        kinds.MEASURE_LIST,
        "LIST",
        "Measures, with commas between: pctdiff, absdiff, pctchange, pcterror, average, change, larger, "
        "reldiff:BASE, note. For three or more values: count, average, lowest, highest, lowest_of, "
        "spread, rsd.",
        default=("absdiff", "pctdiff", "pctchange"),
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
    output: Any = _running(kinds.AS_GIVEN, "OUT", "Where to write the result.", commands=_WRITERS)
    in_place: bool = _running(SWITCH, "", "Replace the input.", commands="annotate refresh embed")
    overwrite: bool = _running(SWITCH, "", "Replace an existing output or report.", commands=_WRITERS)
    force: bool = _running(SWITCH, "", "Overwrite, and also replace cells typed over.", commands=_WRITERS)
    dry_run: bool = _running(SWITCH, "", "Show the first rows and the counts; write nothing.")
    jobs: int | None = _running(
        count(1024), "N", "Files at a time; else one a core.", commands="annotate refresh"
    )

    # These follow from the others, and no command takes them.
    is_several: bool = _option(SWITCH, "", "Three or more values are compared.", "", "")
    is_one_of_many: bool = _option(SWITCH, "", "Its headers name its pair.", "", "")

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> Settings:
        """Checks each option, and those that contradict. Whether all go together is for `check`."""
        read = {key: OPTIONS[key].kind.read(key, value) for key, value in given.items()}
        has_types = len((read.get("by") or "").partition("=")[2].split(",")) > 2
        read["is_several"] = bool(read.get("is_several") or read.get("among") or has_types)
        preset = (_PRESETS_OF_SEVERAL if read["is_several"] else PRESETS).get(read.get("preset") or "")
        read["add"] = read.get("add") or (preset.add if preset else None)
        settings = cls(**{key: value for key, value in read.items() if value is not None})
        if settings.output is not None and settings.in_place:
            raise bad_option("output in_place", "contradict each other.", "Give one of them.")
        if settings.sheet and settings.all_sheets:
            raise bad_option("sheet all_sheets", "contradict each other.", "Give one of them.")
        return settings

    @property
    def may_overwrite(self) -> bool:
        return self.overwrite or self.force

    @property
    def given_limits(self) -> dict[str, float | str]:
        return {key: getattr(self, key) for key in LIMITS if getattr(self, key) is not None}

    @property
    def columns(self) -> tuple[str, ...]:
        """The values' columns, as they were named."""
        return self.among or tuple(filter(None, (self.across, self.a, self.b)))

    @property
    def presets(self) -> Mapping[str, Preset]:
        return _PRESETS_OF_SEVERAL if self.is_several else PRESETS

    @property
    def known_measures(self) -> Mapping[str, Measure]:
        return SEVERAL_MEASURES if self.is_several else MEASURES

    @property
    def measures(self) -> tuple[Measure, ...]:
        return tuple(self.known_measures[key] for key in self.add if key != NOTE)

    @property
    def has_note(self) -> bool:
        return bool(self.given_limits or self.limits) or NOTE in self.add

    @property
    def is_neutral(self) -> bool:
        """A variance is not bad in itself, unless the user has said which way is."""
        return self.preset == "variance" and self.fail_on == "both"

    @property
    def chosen_basis(self) -> str | None:
        of_preset = self.presets[self.preset].limit_on if self.preset else None
        return self.limit_on or of_preset or (None if self.fail_on == "both" else "pctchange")

    @property
    def judged(self) -> Measure:
        usual = "spread" if self.is_several else next((key for key in JUDGED if key in self.add), JUDGED[0])
        return self.known_measures[self.chosen_basis or usual]


Comparisons: TypeAlias = Sequence[Settings]
OPTIONS: dict[str, Option] = {item.name: item.metadata["option"] for item in fields(Settings)}


def sides(spec: str, count: int = 2) -> tuple[str, ...]:
    """COL=COL2 names one column for each side, and COL the same for all."""
    names = spec.split("=", count - 1)
    return tuple(names) if len(names) == count and all(names) else (spec,) * count


def options_of(command: str) -> dict[str, Option]:
    return {key: option for key, option in OPTIONS.items() if command in option.commands.split()}
