"""Recipes: options in a TOML file, which flags override."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from pctdiff.errors import WorkbookError, bad_option, refusal
from pctdiff.options.kinds import LARGEST_LIMIT, nearest
from pctdiff.options.settings import OPTIONS, Settings, sides
from pctdiff.rules.limit_table import LIMITS, LimitTable
from pctdiff.values import quantities
from pctdiff.values.units import BARE

VERSION = 1
LARGEST_BYTES = 1 << 20
_KEYS = [key for key, option in OPTIONS.items() if option.commands and key != "recipe"]
_PAIR_KEYS = [key for key in _KEYS if OPTIONS[key].per_pair]
_NOT_STORED = ("value", "sheet", "all_sheets", "limits")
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
    "date": ["a", "among", "across"],
    "among": ["a", "b", "across", "lag"],
    "across": ["a", "b", "among", "lag"],
}


def for_annotate(recipe: Mapping[str, Any], given: Mapping[str, Any]) -> list[Settings]:
    """The settings of each pair. -a and -b pick one of the recipe's."""
    found = []
    for flags in _each_pair(given):
        pairs = recipe.get("pairs", [{}])
        if flags.keys() & {"a", "b", "among", "across"}:
            named = [x for x in pairs if all(str(x.get(key)) == str(flags.get(key)) for key in "ab")]
            pairs = (named if flags.keys() & {"a", "b"} else []) or (pairs if len(pairs) == 1 else [{}])
        found += [Settings.read(one) for pair in pairs for one in _each_pair(_layered(recipe, pair, flags))]
    return found


def _each_pair(options: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Several of one go each with the other; several of both go in order."""
    lists = {key: x for key in "ab" if isinstance(x := options.get(key), list | tuple) and x}
    if len(sizes := {len(names) for names in lists.values()} - {1}) > 1:
        raise bad_option(
            "a b", "are each given several times, but not equally often.", "Give one -a for each -b."
        )
    many = {"is_one_of_many": True} if sizes else {}
    return [
        {**options, **{key: x[n % len(x)] for key, x in lists.items()}, **many}
        for n in range(max(sizes, default=1))
    ]


def for_match(recipe: Mapping[str, Any], given: Mapping[str, Any]) -> list[Settings]:
    """The settings of each value, with those of the recipe's pair that names it."""
    pairs = recipe.get("pairs", [{}])
    named: dict[tuple[str, ...], tuple[str, Mapping[str, Any]]] = {}
    for pair in pairs:
        own = merged(recipe, pair, {})
        by_columns = [own.a if own.a == own.b else f"{own.a}={own.b}"] if own.a and own.b else []
        named |= {_sides(value): (value, pair) for value in (own.value if "value" in pair else by_columns)}
    values = merged(recipe, {}, given).value or [value for value, _ in named.values()]
    if not values:
        raise refusal("no-columns", "match needs the column to compare.", "Add --value, as in --value Price.")
    if len(pairs) > 1 and named.keys().isdisjoint(map(_sides, values)):
        raise bad_option("value", "is none of the recipe's pairs.", "Give each pair its value, or a and b.")
    unnamed = "", pairs[0] if len(pairs) == 1 else {}
    return [merged(recipe, named.get(_sides(x), unnamed)[1], {**given, "value": x}) for x in values]


def merged(recipe: Mapping[str, Any], pair: Mapping[str, Any], given: Mapping[str, Any]) -> Settings:
    return Settings.read(_each_pair(_layered(recipe, pair, given))[0])


def _layered(recipe: Mapping[str, Any], pair: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    top = {key: value for key, value in recipe.items() if key != "pairs"}
    return _overridden(_overridden(top, pair), given)


def tables_of(recipe: dict[str, Any]) -> list[dict[str, Any]]:
    """Returns the tables of a recipe that hold options: its top, and each pair."""
    return [recipe, *recipe.get("pairs", ())]


def as_recipe(settings: Settings) -> dict[str, Any]:
    """How a comparison is made, but not on which sheet, nor with which table of limits."""
    found: dict[str, Any] = {"add": settings.add}
    for item in fields(settings):
        is_stored = item.name in ("summary", "is_one_of_many") or (
            item.name in _PAIR_KEYS and item.name not in _NOT_STORED
        )
        if is_stored and getattr(settings, item.name) != item.default and (item.name != "a" or settings.a):
            found[item.name] = getattr(settings, item.name)
    return found


def parse(data: bytes, folder: str = "") -> dict[str, Any]:
    """Paths are relative to `folder`, so that they mean the same from anywhere."""
    recipe = checked(read_toml(data))
    for table in (recipe, *recipe.get("pairs", ())):
        for key in table.keys() & {"output", "report", "limits"}:
            if key != "limits" or str(table[key]).lower().endswith(TABLE_SUFFIXES):
                table[key] = os.path.join(folder, table[key])  # noqa: PTH118 (keeps a final slash)
    return recipe


def checked(recipe: dict[str, Any]) -> dict[str, Any]:
    version = recipe.get("version")
    if type(version) is int and version > VERSION:
        raise refusal("newer", f"it is a version {version} recipe, for a newer pctdiff.", "Upgrade pctdiff.")
    _check_keys(recipe, ("version", "pairs", *_KEYS), "")
    if type(recipe.pop("version", None)) is not int or version != VERSION:
        raise _bad(f"a recipe starts with the line version = {VERSION}, with no quotes.", "Add it.")
    pairs = recipe.get("pairs", [{}])
    if not (isinstance(pairs, list) and pairs and all(isinstance(pair, dict) for pair in pairs)):
        raise _bad("each pair of columns is a table of its own.", "Start each with [[pairs]].")
    for key in ("output", "report"):
        if not isinstance(path := recipe.get(key, ""), str) or "\0" in path:
            raise _bad(f"{key} is a path.", "Put it in quotes.")
    for number, pair in enumerate(pairs, 1):
        _check_keys(pair, _PAIR_KEYS, f" in pair {number}")
    for table in (recipe, *pairs):
        if "limits" in table and not isinstance(table["limits"], str):
            table["limits"] = _limit_table(table["limits"])
    for pair in pairs:
        merged(recipe, pair, {})  # here a refusal still gets the recipe's name
    return recipe


def _bad(cause: str, way_out: str = "") -> WorkbookError:
    return refusal("bad-recipe", cause, way_out)


def _sides(value: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in sides(value.casefold()))


def read_toml(data: bytes) -> dict[str, Any]:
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
    for spelt in list(table):
        key = spelt.replace("-", "_")  # as the flags are spelt
        if key not in known:
            hint = nearest(key, known) or f" The keys are {', '.join(known)}."
            raise _bad(f'unknown key "{spelt}"{place}.{hint}')
        if key != spelt and key in table:
            raise _bad(f'"{spelt}" and "{key}"{place} are one key.', "Remove one of them.")
        table[key] = table.pop(spelt)


def _limit_table(given: object) -> LimitTable:
    table = given if isinstance(given, dict) else {}
    _check_keys(table, ("by", "values"), " in [limits]")
    if type(table.get("by")) not in (str, int) or not isinstance(table.get("values"), dict):
        raise _bad('[limits] needs a column, as in by = "Analyte", and a [limits.values] table.')
    if not table["values"]:
        raise _bad("[limits.values] is empty. Add a line such as Lead = 20.")
    entries: dict[str, dict[str, float]] = {}
    _check_names(table["values"])
    for name, entry in table["values"].items():
        settings = entry if isinstance(entry, dict) else {"limit": entry}
        _check_keys(settings, LIMITS, f' for "{name}"')
        entries[" ".join(name.split())] = {key: _number(x, key, name) for key, x in settings.items()}
    return LimitTable.by_one_column(str(table["by"]), entries)


def _check_names(names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        tidy = " ".join(name.split()).lower()
        if not (0 < len(tidy) <= 127 and tidy.isprintable() and "_x" not in tidy):
            raise _bad(f"{name!r} cannot be looked up by a formula. Use 1 to 127 printable characters.")
        if tidy in seen:
            raise _bad(f'"{name}" is in [limits.values] twice, letter case aside. Remove one.')
        seen.add(tidy)


def _number(value: object, key: str, name: str) -> float:
    if key == "limit" and isinstance(value, str):
        quantity = quantities.parse(value.strip().removesuffix("%"))
        if isinstance(quantity, quantities.Quantity) and quantity.unit == BARE:
            value = quantity.with_point
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < LARGEST_LIMIT:
        return float(value)
    raise _bad(f'{key} for "{name}" must be a number that is not negative, such as 20.')


def _overridden(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    merged = {
        key: value for key, value in base.items() if not any(map(over.get, _OPPOSITES.get(key, ())))
    } | dict(over)
    for key in {"add", "limit_on"}.difference(over) if "preset" in over else ():
        merged.pop(key, None)
    table = base.get("limits")
    if isinstance(table, LimitTable) and table.is_from_recipe and "limits" not in over:
        left = {key: column for key, column in table.limits.items() if key not in over}
        merged["limits"] = replace(table, limits=left) if left else None
    return merged
