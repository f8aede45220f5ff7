"""Each job from its input to its output."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from pctdiff.errors import bad_option, message, refusal
from pctdiff.jobs.annotate import annotate_book
from pctdiff.jobs.limit_tables import table_in_file
from pctdiff.jobs.progress import Meter, Progress
from pctdiff.options.recipe import TABLE_SUFFIXES
from pctdiff.options.settings import Comparisons, Settings
from pctdiff.output.columns.embedding import clashes, embed_functions
from pctdiff.output.reports.digest import FileOutcome
from pctdiff.report import EmbedReport, FileReport, MatchReport
from pctdiff.rules.limit_table import HEADERS, LimitTable
from pctdiff.run import paths, streams
from pctdiff.run.files import check_writable
from pctdiff.run.streams import is_file_object, name_of
from pctdiff.sources.kinds import CONVERTED_SUFFIXES, Kind, kind_of, suffix_of
from pctdiff.sources.source import Source, open_source, open_workbook, signature_warning
from pctdiff.xlsx.package import SAVE_AS
from pctdiff.xlsx.workbook import FileBook


def annotate_file(pairs: Comparisons, given: Any, target: Any, progress: Progress | None) -> FileOutcome:
    expected = [name for pair in pairs for name in pair.columns]
    return _edit(given, target, pairs[0], expected, lambda source: pairs, progress)


def refresh_file(
    changes: Mapping[str, Any], given: Any, target: Any, progress: Progress | None
) -> FileOutcome:
    from pctdiff.jobs.refresh import remembered

    return _edit(given, target, Settings.read(changes), (), partial(remembered, changes=changes), progress)


def _edit(
    given: Any,
    target: Any,
    run: Settings,
    expected: Sequence[str],
    pairs_of: Callable[[Source], Comparisons],
    progress: Progress | None,
) -> FileOutcome:
    with streams.opened(given) as opened:
        if not run.dry_run:
            _check_target(opened, target, run)
        source, book = open_source(opened.file, opened.name, run.encoding, expected)
        _check_misnamed(book, opened, run)
        sheets, digests = annotate_book(source, pairs_of(source), meter := Meter(progress))
        if not run.dry_run:
            streams.save(book, target, [opened], overwrite=run.may_overwrite or run.in_place)
    meter.finish()
    return FileOutcome(
        FileReport(opened.name, None if run.dry_run else name_of(target), None, sheets), digests
    )


def edit_worksheet(
    worksheet: object, run: Settings, pairs_of: Callable[[Source], Comparisons], progress: Progress | None
) -> FileOutcome:
    from pctdiff.xlsx.live import LiveBook  # brings in openpyxl

    source = Source(None, LiveBook(worksheet), is_live=True)
    if run.output is not None:
        cause = "a live worksheet is changed where it is."
        raise refusal("bad-option", cause, "Leave out output=, and save its workbook.")
    sheets, digests = annotate_book(source, pairs_of(source), Meter(progress))
    Meter(progress).finish()
    return FileOutcome(FileReport(None, None, None, sheets), digests)


def match_files(
    given: Sequence[Any], values: Comparisons, progress: Progress | None
) -> tuple[MatchReport, FileOutcome]:
    from pctdiff.jobs.match import Matching

    run, matching = values[0], Matching(values, len(given))
    _check_match_target(run)
    sources, output = [], None if run.dry_run else name_of(run.output)
    with ExitStack() as stack:
        inputs = [stack.enter_context(streams.held(one)) for one in given]
        for file, opened in enumerate(inputs):
            with streams.reading(opened.name):
                sources.append(open_source(opened.file, opened.name, run.encoding, matching.specs(file))[0])
        with streams.reading(None):
            book, report, outcome = matching.run(sources, output, meter := Meter(progress))
        if not run.dry_run:
            streams.save(book, run.output, inputs, overwrite=run.may_overwrite)
    meter.finish()
    return report, outcome


def is_limits_file(given: Any) -> bool:
    """Returns whether the value of `limits` is a file, and not a sheet's name or a recipe's own table."""
    if isinstance(given, str):
        return given.lower().endswith(TABLE_SUFFIXES)
    return not isinstance(given, LimitTable | None)


def load_limits(given: Any) -> Any:
    """A file becomes its table. A sheet's name stays, for each workbook has its own."""
    if not is_limits_file(given):
        return given
    with streams.opened(given) as opened:
        return table_in_file(open_source(opened.file, opened.name, None, list(HEADERS.values()))[0])


def embed_file(given: Any, target: Any, run: Settings, progress: Progress | None) -> EmbedReport:
    with streams.opened(given) as opened:
        if (kind := kind_of(opened.file, opened.name)).is_converted:
            raise refusal("other-format", f"pctdiff cannot add functions to an {kind.value} file.", SAVE_AS)
        book = open_workbook(opened.file)
        _check_misnamed(book, opened, run)
        _check_target(opened, target, run)
        added, updated = embed_functions(book)
        streams.save(book, target, [opened], overwrite=run.may_overwrite or run.in_place)
    Meter(progress).finish()
    kept = tuple(clashes(book))
    causes = (f"{name} was left out: the workbook has a name of its own spelt so." for name in kept)
    warnings = (*(message("name-taken", cause) for cause in causes), *signature_warning(book))
    return EmbedReport(opened.name, name_of(target), tuple(added), tuple(updated), kept, warnings)


def _check_target(opened: streams.Input, target: Any, run: Settings) -> None:
    if target is None:
        raise bad_option("output", "is needed for a file object.", "Give a path or a binary file.")
    if run.in_place:
        _check_in_place(kind_of(opened.file, opened.name))
    if is_file_object(target):
        return
    path, suffix = Path(target), paths.output_suffix(Path(opened.name or target)).lower()
    if not run.in_place and path.suffix.lower() != suffix:
        cause = f"Excel would not open the result as {path.name}."
        raise refusal("output-name", cause, f"End the output's name in {suffix}.")
    check_writable(path, overwrite=run.may_overwrite or run.in_place)


def _check_in_place(kind: Kind) -> None:
    if kind is Kind.TEXT:
        way_out = "Leave out --in-place to get a workbook."
        raise refusal("bad-option", "a text file cannot hold the new columns.", way_out)
    if kind.is_converted:
        way_out = "Leave out --in-place to get a new .xlsx, or save the file as .xlsx first."
        raise refusal("bad-option", f"pctdiff reads {kind.value} files but cannot write them.", way_out)


def _check_misnamed(book: FileBook, opened: streams.Input, run: Settings) -> None:
    """The result of a workbook that is named .xls is named .xlsx, which must be what it holds."""
    suffix = book.package.fitting_suffix
    if suffix_of(opened.name) in CONVERTED_SUFFIXES and suffix != ".xlsx" and not run.dry_run:
        cause = f"it is an {suffix} workbook under another name."
        raise refusal("other-format", cause, f"End its name in {suffix}.")


def _check_match_target(run: Settings) -> None:
    if run.output is None and not run.dry_run:
        raise refusal("bad-option", "match writes a new workbook.", "Name it with -o, as in -o pairs.xlsx.")
    if run.output is None or is_file_object(run.output):
        return
    target = Path(run.output)
    if target.suffix.lower() != ".xlsx":
        raise refusal("output-name", f"{target}: match writes an .xlsx workbook.", "End the name in .xlsx.")
    if not run.dry_run:
        check_writable(target, overwrite=run.may_overwrite)
