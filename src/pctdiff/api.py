"""The one door to batch mode, for programs and for the command line. The keywords are the flags' names."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from inspect import Parameter, signature
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, TypeAlias, TypeVar

from pctdiff.errors import WorkbookError
from pctdiff.jobs.progress import Progress
from pctdiff.options import recipe
from pctdiff.options.combinations import check_columns, check_rule
from pctdiff.options.settings import Settings, options_of
from pctdiff.report import EmbedReport, InspectReport, MatchReport, Report
from pctdiff.run import batch, commands, paths, planning, pool, report_file, streams
from pctdiff.run.planning import OptionFiles
from pctdiff.sources.source import open_source

if TYPE_CHECKING:
    from openpyxl.worksheet.worksheet import Worksheet

StrPath: TypeAlias = str | os.PathLike[str]
File: TypeAlias = StrPath | BinaryIO
_Command = TypeVar("_Command", bound=Callable[..., Any])


def _with_options(command: _Command) -> _Command:
    """Shows the command's options as its keywords, to `help` and to editors."""
    own = [x for x in signature(command).parameters.values() if x.kind is not Parameter.VAR_KEYWORD]
    options = [Parameter(key, Parameter.KEYWORD_ONLY, default=None) for key in options_of(command.__name__)]
    vars(command)["__signature__"] = signature(command).replace(parameters=own + options)
    return command


@_with_options
def annotate(
    source: File | Sequence[StrPath] | Worksheet, *, progress: Progress | None = None, **options: Any
) -> Report:
    """Adds computed columns to a file, to many, or to a live openpyxl worksheet.

    None leaves an option to the recipe or its default. A refusal raises WorkbookError, except
    among many files, where it is that file's `error` and the others are still done.
    """
    stored, given, option_files = _given("annotate", options)
    pairs = recipe.for_annotate(stored, given)
    for pair in pairs:
        check_columns(pair)
        check_rule(pair)
    sent = [replace(pair, report=bool(pair.report)) for pair in pairs]  # an open file cannot go to a process
    job = partial(commands.annotate_file, sent)
    return batch.run(source, pairs[0], batch.Job(job, lambda _: sent), option_files, progress)


@_with_options
def refresh(
    source: File | Sequence[StrPath] | Worksheet, *, progress: Progress | None = None, **options: Any
) -> Report:
    """Runs again what workbooks were annotated with. An option changes that part of it.

    A workbook is replaced unless `output` is given. Of a folder, only the annotated workbooks are taken.
    """
    from pctdiff.jobs.refresh import remembered

    stored, given, option_files = _given("refresh", options)
    changes = {key: value for key, value in {**stored, **given}.items() if key in options_of("refresh")}
    changes["in_place"] = changes.get("in_place") or "output" not in changes
    run, sent = Settings.read(changes), {**changes, "report": "report" in changes}
    job = batch.Job(partial(commands.refresh_file, sent), partial(remembered, changes=sent), is_refresh=True)
    return batch.run(source, run, job, option_files, progress)


@_with_options
def match(
    source: File, second: File | None = None, *more: File, progress: Progress | None = None, **options: Any
) -> MatchReport:
    """Pairs the rows of several files, or of one long table, and writes the annotated pairs to `output`."""
    stored, given, option_files = _given("match", options)
    files = [source] if second is None else [source, second, *more]
    values = recipe.for_match(stored, {**given, "is_several": len(files) > 2})
    for value in values:
        check_rule(value)
    planning.check_single(files, values[0].output, values[0], option_files)
    report, outcome = commands.match_files(files, values, progress)
    report_file.write(values[0], [outcome])
    return report


@_with_options
def embed(source: File, *, progress: Progress | None = None, **options: Any) -> EmbedReport:
    """Adds the worksheet functions to a workbook as LAMBDA names, and changes nothing else."""
    _, given, option_files = _given("embed", options)
    settings = Settings.read(given)
    target = paths.target_for(source, settings)
    planning.check_single([source], target, settings, option_files)
    return commands.embed_file(source, target, settings, progress)


@_with_options
def inspect(source: File | Sequence[StrPath], **options: Any) -> InspectReport:
    """What a file holds that could be compared. Of a list of paths, folders or wildcards, the first file."""
    from pctdiff.jobs.inspect import inspect_book

    settings = Settings.read(_given("inspect", options)[1])
    first: Any = source
    if isinstance(source, list | tuple):
        task = paths.list_inputs(batch.as_paths(source)).inputs[0]
        if task.refusal:
            raise WorkbookError(task.refusal)
        first = task.path
    with streams.opened(first) as opened:
        found, _ = open_source(opened.file, opened.name, settings.encoding)
        return InspectReport(opened.name, inspect_book(found))


def _given(command: str, options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any], OptionFiles]:
    """What the recipe says, the options that override it, and the files of limits that were read for them."""
    if unknown := options.keys() - options_of(command).keys():
        raise TypeError(f"{command}() got an unexpected keyword argument {min(unknown)!r}")
    stored, given = {}, {key: value for key, value in options.items() if value is not None}
    recipes = [given["recipe"]] if "recipe" in given else []
    if "recipe" in given:
        with streams.opened(file := given.pop("recipe")) as opened:
            folder = "" if streams.is_file_object(file) else str(Path(file).parent)
            stored = recipe.parse(opened.file.read(recipe.LARGEST_BYTES + 1), folder)
    if given.get("jobs") == "auto":
        given["jobs"] = stored.get("jobs") or pool.all_cores()
    tables = [table for table in (given, stored, *stored.get("pairs", ())) if "limits" in table]
    limits = [Settings.read({"limits": table["limits"]}).limits for table in tables]
    for table in [given] if "limits" in given else tables:
        table["limits"] = commands.load_limits(table["limits"])
    return stored, given, OptionFiles(recipes, [x for x in limits if commands.is_limits_file(x)])
