"""The Python door: file objects, progress, codes, and an engine that needs nothing but memory."""

import inspect
import io
import re
import subprocess
import sys

import pytest

import pctdiff
from pctdiff import CheckCounts, RowCounts, WorkbookError
from pctdiff.sources.source import open_source
from support import ROOT
from support.books import annotate, column, make, pairs, parts, rows
from support.watching import saved_workbooks

PAIR = {"a": "First", "b": "Second"}
CSV = b"ID,First,Second\nS1,90,110\nS2,48,52\nS3,5,-5\n"
SHARED_KEYWORDS = """output sheet header_row add write fraction if_undefined limit limit_on abs_limit below
    nondetect decimal summary recipe force dry_run"""
RELEASED_KEYWORDS = {
    "annotate": f"source a b all_sheets in_place jobs {SHARED_KEYWORDS}",
    "match": f"source second key value by id parent {SHARED_KEYWORDS}",
    "embed": "source output in_place force",
}
ONLY_MEMORY = """
import io, sys, threading, pctdiff
data = open(sys.argv[1], "rb").read()

def no_thread(self):
    raise RuntimeError("can't start new thread")

def no_disk(event, arguments):
    writes = event == "open" and set(str(arguments[1])) & set("wxa+")
    if writes or event in ("os.fork", "subprocess.Popen", "tempfile.mkstemp", "os.mkdir"):
        raise SystemExit(f"{event} {arguments}")

threading.Thread.start = no_thread
sys.addaudithook(no_disk)
files = io.BytesIO(data), io.BytesIO(b"ID,Second\\nS1,2")
pctdiff.match(*files, key="ID", value="Second", output=io.BytesIO())
pctdiff.annotate(io.BytesIO(data), a="First", b="Second", limit=5, summary=True, output=(out := io.BytesIO()))
sys.stdout.buffer.write(out.getvalue())
"""


class Pipe(io.RawIOBase):
    """Neither seekable nor named."""

    def __init__(self, data=b""):
        self.buffer = io.BytesIO(data)
        self.read, self.write = self.buffer.read, self.buffer.write


@pytest.mark.parametrize("kind", [io.BytesIO, Pipe])
def test_file_objects_give_what_paths_give(tmp_path, kind):
    path, on_disk = annotate(source := make(tmp_path / "q.xlsx"), limit=10, summary=True)
    output = kind()
    assert annotate(kind(source.read_bytes()), limit=10, summary=True, output=output) == (None, on_disk)
    assert parts(getattr(output, "buffer", output)) == parts(path)


def test_a_file_object_may_be_text_or_be_changed_in_place(tmp_path):
    annotate(io.BytesIO(CSV), output=(book := io.BytesIO()), add="absdiff")
    annotate(book, in_place=True, add="average")
    assert rows(book)[1] == ["S1", 90, 110, 20, 100]
    with make(tmp_path / "q.xlsx").open("rb") as file:
        assert pctdiff.embed(file, output=tmp_path / "o.xlsx").input == str(tmp_path / "q.xlsx")
        assert not file.closed


def test_match_and_inspect_take_file_objects():
    options = {"key": "ID", "value": "First=Second", "add": "change", "output": (output := io.BytesIO())}
    assert pctdiff.match(io.BytesIO(CSV), io.BytesIO(CSV), **options).pairs == 3
    assert [row[-1] for row in rows(output)[1:]] == [20, 4, -10]
    (sheet,) = pctdiff.inspect(io.BytesIO(CSV)).sheets
    assert (sheet.header_row, sheet.command) == (1, "pctdiff annotate FILE -a First -b Second")


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        (io.BytesIO(CSV), {"output": None}, "-o is needed"),
        (io.StringIO("a,b"), {}, "open as text"),
        (io.BytesIO(CSV), {"output": io.StringIO()}, "cannot be written"),
        (io.BytesIO(CSV), {"a": "Fist"}, "no column"),
    ],
)
def test_a_refusal_leaves_the_output_as_it_was(source, options, words):
    output = io.BytesIO(b"old")
    with pytest.raises(WorkbookError, match=words):
        annotate(source, **{"output": output, **options})
    assert output.getvalue() == b"old"


@pytest.fixture(scope="module")
def long_book(tmp_path_factory):
    return pairs(tmp_path_factory.mktemp("long") / "q.xlsx", [(n + 0.5, n + 2) for n in range(12_000)])


def test_progress_rises_to_one_and_can_cancel(long_book, tmp_path):
    for run in (
        lambda **options: annotate(long_book, **options),
        lambda **options: pctdiff.match(long_book, long_book, key="ID", value="First=Second", **options),
    ):
        heard = []
        run(output=io.BytesIO(), progress=heard.append)
        assert (heard, heard[-1]) == (sorted(heard), 1)
        assert len(set(heard)) > 4

    def cancel(share):
        if share > 0.6:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        annotate(long_book, output=tmp_path / "o.xlsx", progress=cancel)
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_the_engine_needs_no_thread_process_or_disk(long_book, monkeypatch):
    monkeypatch.setenv(saved_workbooks.FOLDER_VARIABLE, "")  # watching the child would use the disk
    run = subprocess.run([sys.executable, "-B", "-c", ONLY_MEMORY, long_book], capture_output=True, input=b"")
    assert run.returncode == 0, run.stderr
    assert column(io.BytesIO(run.stdout), "D") == [1.5] * 12_000
    monkeypatch.undo()
    saved_workbooks.keep(run.stdout)


def test_messages_have_a_code_and_a_cause_that_names_no_flag(tmp_path):
    source = pairs(tmp_path / "q.xlsx", [("1,800", "2,200")])
    (warning,) = annotate(source)[1].warnings
    assert (warning.code, "--decimal" in warning, "--" in warning.cause) == ("decimal-mark", True, False)
    (tmp_path / "r.csv").write_bytes(CSV)
    refused = pctdiff.annotate([source, tmp_path / "r.csv"], jobs=2, **PAIR).files[0].error
    assert (refused.code, refused.cause) == (
        "output-exists",
        f"{source}: {tmp_path / 'q.annotated.xlsx'} already exists.",
    )
    with pytest.raises(WorkbookError, match=r"^--header-row takes") as caught:
        annotate(source, header_row=0)
    assert caught.value.message.cause.startswith("header_row takes a whole number")


def messages_of(command, source, **options):
    """Returns the refusal or the warnings of a dry run."""
    try:
        (file,) = getattr(pctdiff, command)(io.BytesIO(source), **{**options, "dry_run": True}).files
    except WorkbookError as error:
        return [error.message]
    return [warning for sheet in file.sheets for warning in sheet.warnings]


@pytest.mark.parametrize(
    ("command", "usual"),
    [("annotate", PAIR), ("match", {"value": "First", "key": "ID", "by": "Second=110,52"})],
)
def test_whatever_an_option_is_given_the_code_is_documented_and_the_cause_names_no_flag(command, usual):
    documented = re.findall(r"`([a-z-]+)`", (ROOT / "docs/python.md").read_text(encoding="utf-8"))
    keywords = inspect.signature(getattr(pctdiff, command)).parameters.keys()
    codes = set()
    for keyword in keywords - {"source", "second", "more", "progress", "recipe", "output"}:
        for value in ("nope", "First", "ID=none", "rise", "pctdiff", "1y", -1, 9, True):
            for message in messages_of(command, CSV, **{**usual, keyword: value}):
                assert message.code in documented, message
                assert message.cause and not re.search(r"(?<![\w-])--?[a-z]", message.cause), message
                codes.add(message.code)
    assert codes >= {"bad-option", "no-column", "no-rows", "output-name"}


def test_a_fault_of_ours_on_one_of_many_files_is_that_files_error(tmp_path, monkeypatch):
    def open_or_fail(file, name, *more):
        if name.endswith("a.xlsx"):
            raise KeyError("x")
        return open_source(file, name, *more)

    monkeypatch.setattr("pctdiff.run.commands.open_source", open_or_fail)
    bad, good = make(tmp_path / "a.xlsx"), make(tmp_path / "b.xlsx")
    first, second = pctdiff.annotate([bad, good], **PAIR).files
    assert (first.error.code, first.error) == ("internal", f"{bad}: pctdiff failed on it (KeyError('x')).")
    assert rows(second.output)[1][3] == 20
    with pytest.raises(KeyError):
        annotate(bad)


@pytest.mark.parametrize("jobs", [1, 2])
def test_any_exception_from_progress_cancels_a_run_over_many_files(tmp_path, jobs):
    def cancel(share):
        raise LookupError("enough")

    with pytest.raises(LookupError, match="enough"):
        pctdiff.annotate(
            [make(tmp_path / "a.xlsx"), make(tmp_path / "b.xlsx")], **PAIR, progress=cancel, jobs=jobs
        )


@pytest.mark.parametrize("name", RELEASED_KEYWORDS)
def test_every_released_keyword_is_still_taken(name):
    assert set(RELEASED_KEYWORDS[name].split()) <= set(inspect.signature(getattr(pctdiff, name)).parameters)
    with pytest.raises(TypeError, match="limt"):
        getattr(pctdiff, name)("q.xlsx", limt=5)


def test_counts_add_up():
    assert RowCounts(1, 2) + RowCounts(computed=3, uncached=1) == RowCounts(4, 2, uncached=1)
    assert CheckCounts(1, 2, 3) + CheckCounts(1, 0, 1) == CheckCounts(2, 2, 4)
