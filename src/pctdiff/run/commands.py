"""Takes each job from its input to its output."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from pctdiff.errors import bad_option, message, refusal
from pctdiff.jobs.annotate import annotate_book
from pctdiff.jobs.progress import Meter, Progress
from pctdiff.options import recipe
from pctdiff.options.settings import Comparisons, Settings
from pctdiff.output.columns.embedding import clashes, embed_functions
from pctdiff.output.reports.digest import FileOutcome
from pctdiff.report import EmbedReport, FileReport, MatchReport
from pctdiff.run import paths, streams
from pctdiff.run.files import check_writable
from pctdiff.run.streams import is_file_object, name_of
from pctdiff.sources.kinds import CONVERTED_SUFFIXES, Kind, kind_of, suffix_of
from pctdiff.sources.source import Source, open_source, open_workbook, signature_warning
from pctdiff.xlsx.package import SAVE_AS
from pctdiff.xlsx.workbook import FileBook


def annotate_file(comparisons: Comparisons, file: Any, target: Any, progress: Progress | None) -> FileOutcome:
    """Annotates one file, and returns its outcome."""
    return _edit(file, target, comparisons[0], lambda _: comparisons, progress)


def refresh_file(
    changes: Mapping[str, Any], untaken: Sequence[str], file: Any, target: Any, progress: Progress | None
) -> FileOutcome:
    """Runs again, with these changes, what one file was annotated with, and returns its outcome."""
    from pctdiff.jobs.refresh import remembered

    comparisons_of = partial(remembered, changes=changes, untaken=untaken)
    return _edit(file, target, recipe.merged({}, {}, changes), comparisons_of, progress, changes)


def _edit(
    file: Any,
    target: Any,
    settings: Settings,
    comparisons_of: Callable[[Source], Comparisons],
    progress: Progress | None,
    changed: Collection[str] | None = None,
) -> FileOutcome:
    meter = Meter(progress)
    with streams.opened(file) as opened:
        if not settings.dry_run:
            _check_target(opened, target, settings)
        source, book = open_source(opened.file, opened.name, settings.encoding)
        _check_misnamed(book, opened, settings)
        sheets, digests = annotate_book(source, comparisons_of(source), meter, changed)
        if not settings.dry_run:
            streams.save(book, target, [opened], overwrite=_may_replace_target(settings))
    meter.finish()
    output = None if settings.dry_run else name_of(target)
    return FileOutcome(FileReport(opened.name, output, None, sheets), digests)


def edit_worksheet(
    worksheet: object,
    settings: Settings,
    comparisons_of: Callable[[Source], Comparisons],
    progress: Progress | None,
    changed: Collection[str] | None = None,
) -> FileOutcome:
    """Annotates a live openpyxl worksheet where it is, and returns its outcome."""
    from pctdiff.xlsx.live import LiveBook  # brings in openpyxl

    source = Source(None, LiveBook(worksheet), is_live=True)
    if settings.output is not None:
        cause = "a live worksheet is changed where it is."
        raise refusal("bad-option", cause, "Leave out output=, and save its workbook.")
    meter = Meter(progress)
    sheets, digests = annotate_book(source, comparisons_of(source), meter, changed)
    meter.finish()
    return FileOutcome(FileReport(None, None, None, sheets), digests)


def match_files(
    files: Sequence[Any], comparisons: Comparisons, progress: Progress | None
) -> tuple[MatchReport, FileOutcome]:
    """Pairs the rows of the files, writes the pairs, and returns the report and the outcome."""
    from pctdiff.jobs.match import Matching

    settings = comparisons[0]
    matching = Matching(comparisons, len(files))
    _check_match_target(settings)
    output = None if settings.dry_run else name_of(settings.output)
    meter = Meter(progress)
    with ExitStack() as stack:
        inputs = [stack.enter_context(streams.held(file)) for file in files]
        sources = [streams.read_source(opened, settings.encoding)[0] for opened in inputs]
        with streams.reading(None):
            book, report, outcome = matching.run(sources, output, meter)
        if not settings.dry_run:
            streams.save(book, settings.output, inputs, overwrite=settings.may_overwrite)
    meter.finish()
    return report, outcome


def embed_file(file: Any, target: Any, settings: Settings, progress: Progress | None) -> EmbedReport:
    """Puts the worksheet functions into one workbook, and returns what was added."""
    with streams.opened(file) as opened:
        kind = kind_of(opened.file, opened.name)
        if kind.is_converted:
            raise refusal("other-format", f"pctdiff cannot add functions to an {kind.value} file.", SAVE_AS)
        book = open_workbook(opened.file)
        _check_misnamed(book, opened, settings)
        _check_target(opened, target, settings)
        added, updated = embed_functions(book)
        streams.save(book, target, [opened], overwrite=_may_replace_target(settings))
    Meter(progress).finish()

    kept = tuple(clashes(book))
    warnings = [
        message("name-taken", f"{name} was left out: the workbook has a name of its own spelt so.")
        for name in kept
    ]
    warnings += signature_warning(book)
    return EmbedReport(opened.name, name_of(target), tuple(added), tuple(updated), kept, tuple(warnings))


def _may_replace_target(settings: Settings) -> bool:
    return settings.may_overwrite or settings.in_place


def _check_target(opened: streams.Input, target: Any, settings: Settings) -> None:
    if target is None:
        raise bad_option("output", "is needed for a file object.", "Give a path or a binary file.")
    if settings.in_place:
        _check_in_place(kind_of(opened.file, opened.name))
    if is_file_object(target):
        return
    path = Path(target)
    suffix = paths.output_suffix(Path(opened.name or target)).lower()
    if not settings.in_place and path.suffix.lower() != suffix:
        cause = f"Excel would not open the result as {path.name}."
        raise refusal("output-name", cause, f"End the output's name in {suffix}.")
    check_writable(path, overwrite=_may_replace_target(settings))


def _check_in_place(kind: Kind) -> None:
    if kind is Kind.TEXT:
        way_out = "Leave out --in-place to get a workbook."
        raise refusal("bad-option", "a text file cannot hold the new columns.", way_out)
    if kind.is_converted:
        way_out = "Leave out --in-place to get a new .xlsx, or save the file as .xlsx first."
        raise refusal("bad-option", f"pctdiff reads {kind.value} files but cannot write them.", way_out)


def _check_misnamed(book: FileBook, opened: streams.Input, settings: Settings) -> None:
    """Refuses a workbook that is named .xls, and so gets an .xlsx for a result, if it is of another kind."""
    suffix = book.package.fitting_suffix
    if suffix_of(opened.name) in CONVERTED_SUFFIXES and suffix != ".xlsx" and not settings.dry_run:
        cause = f"it is an {suffix} workbook under another name."
        raise refusal("other-format", cause, f"End its name in {suffix}.")


def _check_match_target(settings: Settings) -> None:
    if settings.output is None and not settings.dry_run:
        raise refusal("bad-option", "match writes a new workbook.", "Name it with -o, as in -o pairs.xlsx.")
    if settings.output is None or is_file_object(settings.output):
        return
    target = Path(settings.output)
    if target.suffix.lower() != ".xlsx":
        raise refusal("output-name", f"{target}: match writes an .xlsx workbook.", "End the name in .xlsx.")
    if not settings.dry_run:
        check_writable(target, overwrite=settings.may_overwrite)
