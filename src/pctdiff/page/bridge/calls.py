"""The calls that the page makes. A request and its answer are JSON, and an answer may bring a file."""

import gc
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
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
    files: Sequence[Upload]
    limits: Sequence[Upload]  # the table of limits, if it is a file of its own
    progress: Progress
    choices: dict[str, Any]
    command: str = "annotate"
    values: Sequence[str] = ()
    with_report: bool = False


class Answer(NamedTuple):
    value: object = None
    file: NamedFile | None = None


def answer(call: str, text: str, read: Callable[[str, int], bytes], progress: Progress) -> tuple[str, bytes]:
    """The request gives its `files` and `limits` by name, and `read` gives the content of one of either."""
    gc.collect()  # what the last call left
    given = json.loads(text)
    for kind in ("files", "limits"):
        given[kind] = [Upload(name, partial(read, kind, n)) for n, name in enumerate(given.get(kind, ()))]
    try:
        value, file = _CALLS[call](Request(**{"choices": {}, "progress": progress, **given}))
    except pctdiff.WorkbookError as error:
        return json.dumps({"refusal": worded(error.message)}), b""
    return json.dumps({"value": value, "name": file and file.name}), file.getvalue() if file else b""


def _look(request: Request) -> Answer:
    return Answer(grid.grids(request.files[0].open(), Settings.read(request.choices)))


def _preview(request: Request) -> Answer:
    (done,) = _run(request, dry_run=True, report=True)
    return Answer(results.shown(done.outcome))


def _save(request: Request) -> Answer:
    done = _run(request, report=request.with_report or None)
    shown = [results.shown(one.outcome) for one in done]
    if not request.with_report:
        return Answer(shown, done[0].output)
    return Answer(shown, _zipped([runs.report(done), *(one.output for one in done if one.output)]))


def _run(request: Request, **run: Any) -> list[runs.Done]:
    is_several = request.command == "match" and len(request.files) > 2
    pairs = runs.settings_of(request.command, request.choices, request.limits, is_several=is_several, **run)
    job = runs.match if request.command == "match" else runs.annotate
    return job(request.files, pairs, request.progress)


def _zipped(files: Sequence[NamedFile]) -> NamedFile:
    """q.csv and q.xlsx have one output name, so the second gets a number."""
    whole, taken = NamedFile("pctdiff-results.zip"), set[str]()
    with ZipFile(whole, "w") as archive:
        for file in files:
            stem, dot, suffixes = file.name.rpartition(".annotated.")
            names = (f"{stem} ({n}){dot}{suffixes}" if n > 1 else file.name for n in count(1))
            name = next(name for name in names if name.casefold() not in taken)
            taken.add(name.casefold())
            archive.writestr(name, file.getvalue())
    return whole


def _read_recipe(request: Request) -> Answer:
    (upload,) = request.files
    with located(upload.name):
        content = upload.read()
        recipe.parse(content)
        return Answer(_as_keywords(recipe.read_toml(content)))


def _as_keywords(table: dict[str, Any]) -> dict[str, Any]:
    """A recipe may spell its keys as the flags are spelt."""
    return {key.replace("-", "_"): value for key, value in table.items() if key != "version"}


def _write_recipe(request: Request) -> Answer:
    content = tomli_w.dumps({"version": recipe.VERSION, **request.choices}).encode()
    recipe.parse(content)
    return Answer(file=NamedFile("recipe.toml", content))


def _calculate(request: Request) -> Answer:
    first, second = request.values
    found = calculate(first, second, request.choices.get("decimal"))
    return Answer({"lines": found.lines, "assumption": found.assumption and found.assumption.cause})


def _embed(request: Request) -> Answer:
    (upload,) = request.files
    report = pctdiff.embed(upload.open(), output=(output := upload.output()))
    warnings = list(map(worded, report.warnings))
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
