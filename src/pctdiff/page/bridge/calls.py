"""The calls that the page makes. A request and its answer are JSON, and an answer may bring a file."""

import gc
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePath
from typing import Any, NamedTuple
from zipfile import ZipFile

import tomli_w

import pctdiff
from pctdiff.errors import located
from pctdiff.jobs.calculate import calculate
from pctdiff.jobs.progress import Progress
from pctdiff.options import recipe
from pctdiff.page.bridge import looks, results, runs
from pctdiff.page.bridge.runs import NamedFile, Run, Runner, Upload
from pctdiff.page.bridge.wording import worded
from pctdiff.run import paths

_SUGGESTED = "# Suggested by pctdiff, for the file that was open"
_CHOSEN = "# Chosen"


@dataclass(frozen=True)
class Request:
    """A request is what the page sends with a call."""

    files: Sequence[Upload]
    limits: Sequence[Upload]  # the table of limits, if it is a file of its own
    progress: Progress
    runs: Sequence[dict[str, Any]] = ()  # each gives its files by their places among `files`
    readings: Sequence[dict[str, Any]] = ()  # one for each file
    choices: dict[str, Any] = field(default_factory=dict)
    suggested: dict[str, Any] = field(
        default_factory=dict
    )  # what a recipe needs, and the user did not choose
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
    fields = {"progress": progress, **json.loads(text)}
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
    return Answer(looks.look(request.files[0].open(), looks.Reading(**request.readings[0])))


def _relate(request: Request) -> Answer:
    readings = [looks.Reading(**reading) for reading in request.readings]
    return Answer(looks.relate([upload.open() for upload in request.files], readings))


def _preview(request: Request) -> Answer:
    (run,) = _runs(request)
    if run.command == "diff":
        outcome, _ = _versions(run, request.progress, dry_run=True)
        return Answer(outcome)
    (done,) = Runner(request.limits, dry_run=True, report=True).make([run], request.progress)
    return Answer(results.shown(done.outcome))


def _save(request: Request) -> Answer:
    planned = _runs(request)
    if planned[0].command == "diff":
        outcome, output = _versions(planned[0], request.progress, dry_run=False)
        return Answer([outcome], output)
    all_done = Runner(request.limits, report=request.with_report or None).make(planned, request.progress)
    shown = [results.shown(done.outcome) for done in all_done]
    if not request.with_report:
        return Answer(shown, all_done[0].output)
    outputs = [done.output for done in all_done if done.output]
    return Answer(shown, _zipped([runs.report(all_done), *outputs]))


def _versions(run: Run, progress: Progress, *, dry_run: bool) -> tuple[dict[str, Any], NamedFile]:
    from pctdiff.page.bridge import versions  # most visits never need it, and the page starts sooner

    return versions.compare(run, progress, dry_run=dry_run)


def _runs(request: Request) -> list[Run]:
    planned = []
    for given in request.runs:
        details = {key: value for key, value in given.items() if key != "files"}
        planned.append(Run(uploads=[request.files[place] for place in given["files"]], **details))
    return planned


def _zipped(files: Sequence[NamedFile]) -> NamedFile:
    zipped = NamedFile("pctdiff-results.zip")
    with ZipFile(zipped, "w") as archive:
        for file in files:
            archive.writestr(_free_name(file.name, archive.namelist()), file.getvalue())
    return zipped


def _free_name(name: str, names_in_use: Sequence[str]) -> str:
    """Returns the name, with a number if it is taken: q.csv and q.xlsx have one output name."""
    taken = {used.casefold() for used in names_in_use}
    suffixes = "".join(PurePath(name).suffixes[-2:])
    stem = name.removesuffix(suffixes)
    number = 1
    while name.casefold() in taken:
        number += 1
        name = f"{stem} ({number}){suffixes}"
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
    text = tomli_w.dumps({"version": recipe.VERSION})
    if request.suggested:
        text += f"\n{_SUGGESTED}\n{tomli_w.dumps(request.suggested)}"
    if request.choices:  # last, since these may have tables
        text += f"\n{_CHOSEN}\n{tomli_w.dumps(request.choices)}"
    content = text.encode()
    recipe.parse(content)  # refuses one that could not be read back
    return Answer(file=NamedFile("recipe.toml", content))


def _calculate(request: Request) -> Answer:
    first, second = request.values
    calculation = calculate(first, second, request.choices.get("decimal"))
    assumption = calculation.assumption.cause if calculation.assumption else None
    return Answer({"lines": calculation.lines, "assumption": assumption})


def _embed(request: Request) -> Answer:
    (upload,) = request.files
    output = NamedFile(paths.output_name(upload.path))
    report = pctdiff.embed(upload.open(), output=output)
    warnings = [worded(warning) for warning in report.warnings]
    return Answer({"added": report.added, "updated": report.updated, "warnings": warnings}, output)


_CALLS = {
    "look": _look,
    "relate": _relate,
    "preview": _preview,
    "save": _save,
    "readRecipe": _read_recipe,
    "writeRecipe": _write_recipe,
    "calculate": _calculate,
    "embed": _embed,
}
