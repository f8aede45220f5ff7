"""The calls that the page makes. A request and its answer are JSON, and an answer may bring a file."""

import gc
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple
from zipfile import ZipFile

import tomli_w

import pctdiff
from pctdiff.errors import located
from pctdiff.jobs.calculate import calculate
from pctdiff.jobs.progress import Progress
from pctdiff.options import recipe
from pctdiff.options.settings import Settings
from pctdiff.page.bridge import grid, results, runs
from pctdiff.page.bridge.runs import NamedFile, Upload
from pctdiff.page.bridge.wording import worded


@dataclass(frozen=True)
class Request:
    """A request is what the page sends with a call."""

    files: Sequence[Upload]
    limits: Sequence[Upload]  # the table of limits, if it is a file of its own
    progress: Progress
    choices: dict[str, Any]
    command: str = "annotate"
    values: Sequence[str] = ()
    with_report: bool = False


class Answer(NamedTuple):
    """An answer has a value for JSON, and perhaps a file to download."""

    value: object = None
    file: NamedFile | None = None


def answer(call: str, text: str, read: Callable[[str, int], bytes], progress: Progress) -> tuple[str, bytes]:
    """Returns the JSON that answers a call, and the content of the file that comes with it, if any.

    The request gives its `files` and `limits` by name, and `read` gives the content of one of either.
    """
    gc.collect()  # the last call's books are full of cycles, and this one needs their room
    fields = {"choices": {}, "progress": progress, **json.loads(text)}
    for kind in ("files", "limits"):
        names = fields.get(kind, ())
        fields[kind] = [Upload(name, partial(read, kind, index)) for index, name in enumerate(names)]
    try:
        value, file = _CALLS[call](Request(**fields))
    except pctdiff.WorkbookError as error:
        return json.dumps({"refusal": worded(error.message)}), b""
    if file is None:
        return json.dumps({"value": value, "name": None}), b""
    return json.dumps({"value": value, "name": file.name}), file.getvalue()


def _look(request: Request) -> Answer:
    return Answer(grid.grids(request.files[0].open(), Settings.read(request.choices)))


def _preview(request: Request) -> Answer:
    (done,) = _run(request, dry_run=True, report=True)
    return Answer(results.shown(done.outcome))


def _save(request: Request) -> Answer:
    all_done = _run(request, report=request.with_report or None)
    shown = [results.shown(done.outcome) for done in all_done]
    if not request.with_report:
        return Answer(shown, all_done[0].output)
    outputs = [done.output for done in all_done if done.output]
    return Answer(shown, _zipped([runs.report(all_done), *outputs]))


def _run(request: Request, **run_options: Any) -> list[runs.Done]:
    comparisons = runs.comparisons_of(
        request.command, request.choices, run_options, len(request.files), request.limits
    )
    job = runs.match if request.command == "match" else runs.annotate
    return job(request.files, comparisons, request.progress)


def _zipped(files: Sequence[NamedFile]) -> NamedFile:
    zipped = NamedFile("pctdiff-results.zip")
    with ZipFile(zipped, "w") as archive:
        for file in files:
            archive.writestr(_free_name(file.name, archive.namelist()), file.getvalue())
    return zipped


def _free_name(name: str, names_in_use: Sequence[str]) -> str:
    """Returns the name, with a number if it is taken: q.csv and q.xlsx have one output name."""
    taken = {used.casefold() for used in names_in_use}
    stem, mark, suffix = name.rpartition(".annotated.")
    number = 1
    while name.casefold() in taken:
        number += 1
        name = f"{stem} ({number}){mark}{suffix}"
    return name


def _read_recipe(request: Request) -> Answer:
    (upload,) = request.files
    with located(upload.name):
        content = upload.read()
        recipe.parse(content)  # refuses a bad one
        return Answer(_as_keywords(recipe.read_toml(content)))


def _as_keywords(table: dict[str, Any]) -> dict[str, Any]:
    """Returns a recipe's options by their keywords. It may have spelt them as the flags are spelt."""
    return {key.replace("-", "_"): value for key, value in table.items() if key != "version"}


def _write_recipe(request: Request) -> Answer:
    content = tomli_w.dumps({"version": recipe.VERSION, **request.choices}).encode()
    recipe.parse(content)  # refuses one that could not be read back
    return Answer(file=NamedFile("recipe.toml", content))


def _calculate(request: Request) -> Answer:
    first, second = request.values
    calculation = calculate(first, second, request.choices.get("decimal"))
    assumption = calculation.assumption.cause if calculation.assumption else None
    return Answer({"lines": calculation.lines, "assumption": assumption})


def _embed(request: Request) -> Answer:
    (upload,) = request.files
    output = upload.output()
    report = pctdiff.embed(upload.open(), output=output)
    warnings = [worded(warning) for warning in report.warnings]
    return Answer({"added": report.added, "updated": report.updated, "warnings": warnings}, output)


_CALLS = {
    "look": _look,
    "preview": _preview,
    "save": _save,
    "readRecipe": _read_recipe,
    "writeRecipe": _write_recipe,
    "calculate": _calculate,
    "embed": _embed,
}
