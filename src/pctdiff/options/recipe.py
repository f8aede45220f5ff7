"""A recipe holds options in a TOML file, and flags override them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from pctdiff.errors import WorkbookError, bad_option, refusal
from pctdiff.options.kinds import LARGEST_LIMIT, nearest
from pctdiff.options.limit_table import LimitTable, as_word
from pctdiff.options.settings import OPTIONS, Settings, options_of, sides
from pctdiff.pass_rule.rule import LIMITS
from pctdiff.values import quantities
from pctdiff.values.units import BARE

VERSION = 1
LARGEST_BYTES = 1 << 20
_KEYS = [key for key, option in OPTIONS.items() if option.commands and key != "recipe"]
_PAIR_KEYS = [key for key in _KEYS if OPTIONS[key].per_pair]
_STORED_KEYS = {*_PAIR_KEYS, "summary", "is_one_of_many"} - {"value", "sheet", "all_sheets", "limits"}
NAMING_OPTIONS = frozenset({"a", "b", "among", "across"})  # each says which columns are compared
TABLE_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods", ".csv", ".tsv", ".txt")
# A flag also sets aside the recipe's setting that contradicts it.
_OPPOSITES = {
    "output": ["in_place"],
    "in_place": ["output"],
    "sheet": ["all_sheets"],
    "all_sheets": ["sheet"],
    "a": ["among", "across", "lag"],
    "b": ["among", "across"],
    "lag": ["a", "among", "across"],
    "added": ["among", "across", "lag"],
    "date": ["a", "among", "across"],
    "among": ["a", "b", "across", "lag"],
    "across": ["a", "b", "among", "lag"],
}


def for_annotate(recipe: Mapping[str, Any], given: Mapping[str, Any]) -> list[Settings]:
    """Returns the settings of each pair of columns that the recipe and the given options name."""
    comparisons = []
    for flags in _each_pair(given):
        for pair in _picked_pairs(recipe, flags):
            comparisons += [Settings.read(options) for options in _each_pair(_layered(recipe, pair, flags))]
    return comparisons


def _picked_pairs(recipe: Mapping[str, Any], flags: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    """Returns the recipe's pairs that apply: all of them, unless the flags name columns of their own."""
    pairs: list[Mapping[str, Any]] = recipe.get("pairs", [{}])
    if flags.keys().isdisjoint(NAMING_OPTIONS):
        return pairs
    if "a" in flags or "b" in flags:
        picked = [pair for pair in pairs if _columns_of(pair) == _columns_of(flags)]
        if picked:
            return picked
    return pairs if len(pairs) == 1 else [{}]


def _columns_of(options: Mapping[str, Any]) -> tuple[str, str]:
    return str(options.get("a")), str(options.get("b"))


def _each_pair(options: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Returns the options once for each pair, where `a` or `b` lists several columns.

    Several of one go each with the other, and several of both go in order.
    """
    listed = {}
    for side in ("a", "b"):
        columns = options.get(side)
        if isinstance(columns, list | tuple) and columns:
            listed[side] = columns
    counts = {len(columns) for columns in listed.values() if len(columns) > 1}
    if len(counts) > 1:
        fault = "are each given several times, but not equally often."
        raise bad_option("a b", fault, "Give one -a for each -b.")

    pairs = []
    for index in range(max(counts, default=1)):
        pair = dict(options)
        for side, columns in listed.items():
            pair[side] = columns[index] if len(columns) > 1 else columns[0]
        if counts:
            pair["is_one_of_many"] = True
        pairs.append(pair)
    return pairs


def for_refresh(recipe: Mapping[str, Any], given: Mapping[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """Returns the options that change a workbook's own, and the keys of the recipe that do not.

    What a workbook compares is changed only by the given options, for one recipe serves many workbooks.
    """
    taken = options_of("refresh").keys() - {*NAMING_OPTIONS, "lag", "date"}
    changes = {key: value for key, value in recipe.items() if key in taken} | dict(given)
    changes["in_place"] = changes.get("in_place") or "output" not in changes
    return changes, [key for key in recipe if key not in taken]


def for_match(recipe: Mapping[str, Any], given: Mapping[str, Any]) -> list[Settings]:
    """Returns the settings of each value to compare, with those of the recipe's pair that names it."""
    pairs = recipe.get("pairs", [{}])
    recipe_values: dict[tuple[str, ...], str] = {}
    pair_of: dict[tuple[str, ...], Mapping[str, Any]] = {}
    for pair in pairs:
        for value in _values_of(recipe, pair):
            recipe_values[_value_key(value)] = value
            pair_of[_value_key(value)] = pair

    values = merged(recipe, {}, given).value or list(recipe_values.values())
    if not values:
        raise refusal("no-columns", "match needs the column to compare.", "Add --value, as in --value Price.")
    if len(pairs) > 1 and not any(_value_key(value) in pair_of for value in values):
        raise bad_option("value", "is none of the recipe's pairs.", "Give each pair its value, or a and b.")

    usual_pair = pairs[0] if len(pairs) == 1 else {}
    return [
        merged(recipe, pair_of.get(_value_key(value), usual_pair), {**given, "value": value})
        for value in values
    ]


def _values_of(recipe: Mapping[str, Any], pair: Mapping[str, Any]) -> Sequence[str]:
    """Returns the values that a recipe's pair names for `match`: by `value`, or else by `a` and `b`."""
    settings = merged(recipe, pair, {})
    if "value" in pair:
        return settings.value
    if not (settings.a and settings.b):
        return []
    return [settings.a if settings.a == settings.b else f"{settings.a}={settings.b}"]


def _value_key(value: str) -> tuple[str, ...]:
    """Returns what the spellings of one value share, such as Price and price=Price."""
    return tuple(name.strip() for name in sides(value.casefold()))


def merged(recipe: Mapping[str, Any], pair: Mapping[str, Any], given: Mapping[str, Any]) -> Settings:
    """Returns the settings of one pair: the recipe's top, under the pair's own, under the given options."""
    return Settings.read(_each_pair(_layered(recipe, pair, given))[0])


def _layered(recipe: Mapping[str, Any], pair: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    top = {key: value for key, value in recipe.items() if key != "pairs"}
    return _overridden(_overridden(top, pair), given)


def _overridden(base: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the options of both, without those of `base` that the overrides contradict."""
    options = {}
    for key, value in base.items():
        is_contradicted = any(overrides.get(opposite) for opposite in _OPPOSITES.get(key, ()))
        is_set_by_preset = "preset" in overrides and key in ("add", "limit_on")
        if not (is_contradicted or is_set_by_preset):
            options[key] = value
    options.update(overrides)

    # A limit that is given outright also takes the place of that limit in the recipe's own table.
    table = base.get("limits")
    if isinstance(table, LimitTable) and table.is_from_recipe and "limits" not in overrides:
        remaining = {key: column for key, column in table.limits.items() if key not in overrides}
        options["limits"] = replace(table, limits=remaining) if remaining else None
    return options


def tables_of(recipe: dict[str, Any]) -> list[dict[str, Any]]:
    """Returns the tables of a recipe that hold options: its top, and each pair."""
    return [recipe, *recipe.get("pairs", ())]


def as_recipe(settings: Settings) -> dict[str, Any]:
    """Returns the options that say how a comparison is made, but not on which sheet or with which table."""
    options: dict[str, Any] = {"add": settings.add}
    for field in fields(settings):
        value = getattr(settings, field.name)
        is_unset = value == field.default or (field.name == "a" and not value)
        if field.name in _STORED_KEYS and not is_unset:
            options[field.name] = value
    return options


def parse(data: bytes, folder: str = "") -> dict[str, Any]:
    """Returns a checked recipe. Its paths are taken from `folder`, so they mean the same from anywhere."""
    recipe = checked(read_toml(data))
    for table in tables_of(recipe):
        for key in table.keys() & {"output", "report", "limits"}:
            is_path = key != "limits" or str(table[key]).lower().endswith(TABLE_SUFFIXES)
            if is_path:
                table[key] = os.path.join(folder, table[key])  # noqa: PTH118 (keeps a final slash)
    return recipe


def checked(recipe: dict[str, Any]) -> dict[str, Any]:
    """Checks a recipe and returns it, with keywords for keys, its tables of limits read, and no version."""
    version = recipe.pop("version", None)
    if type(version) is int and version > VERSION:
        raise refusal("newer", f"it is a version {version} recipe, for a newer pctdiff.", "Upgrade pctdiff.")
    _check_keys(recipe, ("version", "pairs", *_KEYS), "")
    if type(version) is not int or version != VERSION:
        raise _bad(f"a recipe starts with the line version = {VERSION}, with no quotes.", "Add it.")

    pairs = recipe.get("pairs", [{}])
    if not (isinstance(pairs, list) and pairs and all(isinstance(pair, dict) for pair in pairs)):
        raise _bad("each pair of columns is a table of its own.", "Start each with [[pairs]].")
    _check_paths(recipe)
    for number, pair in enumerate(pairs, 1):
        _check_keys(pair, _PAIR_KEYS, f" in pair {number}")

    for table in tables_of(recipe):
        if "limits" in table and not isinstance(table["limits"], str):
            table["limits"] = _limit_table(table["limits"])
    for pair in pairs:
        merged(recipe, pair, {})  # here a refusal still gets the recipe's name
    return recipe


def _check_paths(recipe: Mapping[str, Any]) -> None:
    for key in ("output", "report"):
        path = recipe.get(key, "")
        if not isinstance(path, str) or "\0" in path:
            raise _bad(f"{key} is a path.", "Put it in quotes.")


def _bad(cause: str, way_out: str = "") -> WorkbookError:
    return refusal("bad-recipe", cause, way_out)


def read_toml(data: bytes) -> dict[str, Any]:
    """Returns the tables of a TOML file, unchecked."""
    import tomllib  # slow to import, and most runs have no recipe

    if len(data) > LARGEST_BYTES:
        raise _bad("it is over 1 MB, too large for a recipe.", "Check the path.")
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
        return tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n"))
    except UnicodeDecodeError:
        raise _bad("it is not UTF-8 text.", "Save it again as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)[:200]
        raise _bad(f"it is not valid TOML: {cause}.", 'Text needs quotes, as in a = "First".') from None


def _check_keys(table: dict[str, Any], known: Sequence[str], place: str) -> None:
    """Refuses an unknown key, and respells the others as keywords."""
    for spelt in list(table):
        key = spelt.replace("-", "_")  # as the flags are spelt
        if key not in known:
            hint = nearest(key, known) or f" The keys are {', '.join(known)}."
            raise _bad(f'unknown key "{spelt}"{place}.{hint}')
        if key != spelt and key in table:
            raise _bad(f'"{spelt}" and "{key}"{place} are one key.', "Remove one of them.")
        table[key] = table.pop(spelt)


def _limit_table(given: object) -> LimitTable:
    """Returns the table of limits that a recipe spells out under [limits]."""
    table = given if isinstance(given, dict) else {}
    _check_keys(table, ("by", "values"), " in [limits]")
    if type(table.get("by")) not in (str, int) or not isinstance(table.get("values"), dict):
        raise _bad('[limits] needs a column, as in by = "Analyte", and a [limits.values] table.')
    if not table["values"]:
        raise _bad("[limits.values] is empty. Add a line such as Lead = 20.")
    entries: dict[str, dict[str, float | str]] = {}
    _check_names(table["values"])
    for name, entry in table["values"].items():
        limits = entry if isinstance(entry, dict) else {"limit": entry}
        _check_keys(limits, list(LIMITS), f' for "{name}"')
        entries[" ".join(name.split())] = {key: _limit(value, key, name) for key, value in limits.items()}
    return LimitTable.by_one_column(str(table["by"]), entries)


def _check_names(names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        tidy = " ".join(name.split()).lower()
        # A workbook reads _x as the start of an escaped character.
        if not (0 < len(tidy) <= 127 and tidy.isprintable() and "_x" not in tidy):
            raise _bad(f"{name!r} cannot be looked up by a formula. Use 1 to 127 printable characters.")
        if tidy in seen:
            raise _bad(f'"{name}" is in [limits.values] twice, letter case aside. Remove one.')
        seen.add(tidy)


def _limit(value: object, key: str, name: str) -> float | str:
    """Returns one limit of a recipe's table: a number, none, or a multiple of a column."""
    test = LIMITS[key]
    if isinstance(value, str):
        quantity = quantities.parse(test.number_in(value))
        if test.is_percent and isinstance(quantity, quantities.Quantity) and quantity.unit == BARE:
            value = quantity.with_point
        elif word := as_word(value):
            return word
    if (type(value) is int or type(value) is float) and test.accepts(value) and abs(value) < LARGEST_LIMIT:
        return float(value)
    raise _bad(f'{key} for "{name}" must be {test.kind_of_number}, such as 20.')
