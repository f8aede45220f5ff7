"""Batch mode, for programs and for the command line. The keywords are the flags' names.

Each command imports its own job, since loading them all would slow the start of every one.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from inspect import Parameter, signature
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple, TypeAlias, TypeVar

from pctdiff.errors import WorkbookError
from pctdiff.jobs.progress import Progress
from pctdiff.options import recipe
from pctdiff.options.settings import Settings, options_of
from pctdiff.report import EmbedReport, InspectReport, MatchReport, Report
from pctdiff.run import paths, preparing, streams
from pctdiff.run.claims import OptionFiles
from pctdiff.sources.source import open_source

if TYPE_CHECKING:
    from openpyxl.worksheet.worksheet import Worksheet

    from pctdiff.diff_report import DiffReport

StrPath: TypeAlias = str | os.PathLike[str]
File: TypeAlias = StrPath | BinaryIO
_Command = TypeVar("_Command", bound=Callable[..., Any])


def _with_options(command: _Command) -> _Command:
    """Shows the command's options as its keywords, to `help` and to editors."""
    declared = signature(command)
    own = [
        parameter for parameter in declared.parameters.values() if parameter.kind is not Parameter.VAR_KEYWORD
    ]
    options = [Parameter(key, Parameter.KEYWORD_ONLY, default=None) for key in options_of(command.__name__)]
    vars(command)["__signature__"] = declared.replace(parameters=own + options)
    return command


@_with_options
def annotate(
    source: File | Sequence[StrPath] | Worksheet, *, progress: Progress | None = None, **options: Any
) -> Report:
    """Adds computed columns to a file, to many, or to a live openpyxl worksheet.

    None leaves an option to the recipe or its default. A refusal raises WorkbookError, except
    among many files, where it is that file's `error` and the others are still done.
    """
    from pctdiff.run import batch, commands

    stored, given, option_files = _request("annotate", options)
    comparisons = preparing.prepare("annotate", stored, given)
    # An open file cannot go to another process, which needs to know only that there is a report.
    for_workers = [replace(comparison, report=bool(comparison.report)) for comparison in comparisons]
    job = batch.Job(partial(commands.annotate_file, for_workers), lambda _: for_workers)
    return batch.run(source, comparisons[0], job, option_files, progress)


@_with_options
def refresh(
    source: File | Sequence[StrPath] | Worksheet, *, progress: Progress | None = None, **options: Any
) -> Report:
    """Runs again what workbooks were annotated with. An option changes that part of it.

    A workbook is replaced unless `output` is given. Of a folder, only the annotated workbooks are taken.
    """
    from pctdiff.jobs.refresh import remembered
    from pctdiff.run import batch, commands

    stored, given, option_files = _request("refresh", options)
    preparing.load_limits(stored, given)
    changes, untaken = recipe.for_refresh(stored, given)
    settings = recipe.merged({}, {}, changes)
    for_workers = {**changes, "report": "report" in changes}
    job = batch.Job(
        partial(commands.refresh_file, for_workers, untaken),
        partial(remembered, changes=for_workers, untaken=untaken),
        changed=changes,
    )
    return batch.run(source, settings, job, option_files, progress)


@_with_options
def match(
    source: File, second: File | None = None, *more: File, progress: Progress | None = None, **options: Any
) -> MatchReport:
    """Pairs the rows of several files, or of one long table, and writes the annotated pairs to `output`."""
    from pctdiff.run import commands, planning, report_file

    stored, given, option_files = _request("match", options)
    files = [source] if second is None else [source, second, *more]
    comparisons = preparing.prepare("match", stored, given, len(files))
    settings = comparisons[0]
    planning.check_single(files, settings.output, settings, option_files)
    report, outcome = commands.match_files(files, comparisons, progress)
    report_file.write(settings, [outcome])
    return report


@_with_options
def diff(old: File, new: File, *, progress: Progress | None = None, **options: Any) -> DiffReport:
    """Returns what changed between two versions, and writes a marked copy of the new one with a list."""
    from pctdiff.run.versions import diff_files

    return diff_files(old, new, _request("diff", options).given, progress)


@_with_options
def embed(source: File, *, progress: Progress | None = None, **options: Any) -> EmbedReport:
    """Adds the worksheet functions to a workbook as LAMBDA names, and changes nothing else."""
    from pctdiff.run import commands, planning

    _, given, option_files = _request("embed", options)
    settings = Settings.read(given)
    target = paths.target_for(source, settings)
    planning.check_single([source], target, settings, option_files)
    return commands.embed_file(source, target, settings, progress)


@_with_options
def inspect(source: File | Sequence[StrPath], **options: Any) -> InspectReport:
    """Returns what a file holds that could be compared.

    Of a list of paths, folders or wildcards, only the first file is read.
    """
    from pctdiff.jobs.inspect import inspect_book

    settings = Settings.read(_request("inspect", options).given)
    file = _first_file(source) if isinstance(source, list | tuple) else source
    with streams.opened(file) as opened:
        opened_source, _ = open_source(opened.file, opened.name, settings.encoding)
        return InspectReport(opened.name, inspect_book(opened_source))


class _Request(NamedTuple):
    """A request holds the options of one call."""

    stored: dict[str, Any]  # what the recipe says
    given: dict[str, Any]  # the keywords, which override it
    option_files: OptionFiles


def _request(command: str, options: Mapping[str, Any]) -> _Request:
    """Returns a call's options, with its recipe read."""
    unknown = options.keys() - options_of(command).keys()
    if unknown:
        raise TypeError(f"{command}() got an unexpected keyword argument {min(unknown)!r}")
    given = {key: value for key, value in options.items() if value is not None}
    recipe_file = given.pop("recipe", None)
    stored = {} if recipe_file is None else _read_recipe(recipe_file)
    if given.get("jobs") == "auto":
        from pctdiff.run.pool import all_cores

        given["jobs"] = stored.get("jobs") or all_cores()
    return _Request(stored, given, OptionFiles(recipe_file, preparing.limit_files(stored, given)))


def _read_recipe(file: Any) -> dict[str, Any]:
    with streams.opened(file) as opened:
        folder = "" if streams.is_file_object(file) else str(Path(file).parent)
        return recipe.parse(opened.file.read(recipe.LARGEST_BYTES + 1), folder)


def _first_file(specs: Sequence[StrPath]) -> Path:
    from pctdiff.run.batch import as_paths

    path, refusal = paths.list_inputs(as_paths(specs)).inputs[0]
    if refusal:
        raise WorkbookError(refusal)
    return path
