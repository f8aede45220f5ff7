"""Takes `diff` from its two inputs to its output."""

from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from pctdiff.diff_report import DiffReport
from pctdiff.diffing.request import Request
from pctdiff.errors import bad_option, refusal
from pctdiff.jobs.diff import diff_books
from pctdiff.jobs.progress import Meter, Progress
from pctdiff.options.settings import Settings
from pctdiff.run import claims, paths, streams
from pctdiff.run.files import check_writable
from pctdiff.run.streams import is_file_object, name_of


def diff_files(old: Any, new: Any, given: Mapping[str, Any], progress: Progress | None) -> DiffReport:
    """Compares two paths or binary files, writes the result, and returns the report."""
    settings = Settings.read(given)
    request = Request.read(given)
    meter = Meter(progress)
    with ExitStack() as stack:
        files = [new] if _is_one_file(old, new) else [old, new]
        inputs = [stack.enter_context(streams.held(file)) for file in files]
        sources, books = zip(*(streams.read_source(each, settings.encoding) for each in inputs), strict=True)
        book = books[-1]
        target = None if settings.dry_run else _target(old, new, book.package.fitting_suffix, settings)
        output = None if target is None else name_of(target)
        with streams.reading(None):
            report = diff_books(sources[0], sources[-1], book, request, output, meter)
            if target is not None:
                streams.save(book, target, inputs, overwrite=settings.may_overwrite)
    meter.finish()
    return report


def _is_one_file(old: Any, new: Any) -> bool:
    identity = claims.stored_identity(old)
    return old is new or (identity is not None and identity == claims.stored_identity(new))


def _target(old: Any, new: Any, suffix: str, settings: Settings) -> Any:
    """Returns the place of the result, which is free to be written and is neither input."""
    target = settings.output
    if not is_file_object(target):
        if target is None or Path(target).is_dir():
            if is_file_object(new):
                raise bad_option("output", "is needed for a file object.", "Give a path or a binary file.")
            target = Path(target or Path(new).parent, paths.diff_name(Path(new), suffix))
        target = Path(target)

    run_claims = claims.Claims()
    run_claims.protect([old, new], claims.INPUT)
    run_claims.claim_output(target)
    if isinstance(target, Path):
        if target.suffix.lower() != suffix:
            cause = f"Excel would not open the result as {target.name}."
            raise refusal("output-name", cause, f"End the output's name in {suffix}.")
        check_writable(target, overwrite=settings.may_overwrite)
    return target
