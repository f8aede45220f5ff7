"""Whatever goes wrong, the old file or the whole new one is there, and nothing else."""

import contextlib
import os
import shutil
import signal
import stat
import subprocess
import sys
import time

import pytest

from pctdiff import WorkbookError
from support import SHARED, cli, findings, require
from support.books import annotate, load, make, pairs, rewrite, rows, tree

PAIR = ["-a", "First", "-b", "Second"]
LONG = 8000
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, modes or limits")


def state(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def refused(source, *arguments, **options):
    before = state(source.parent)
    run = cli("annotate", source, *PAIR, *arguments, **options)
    assert (run.returncode, len(run.stderr.splitlines())) == (2, 1), run.stderr
    assert source.name in run.stderr
    assert state(source.parent) == before
    return run.stderr


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda path: path.unlink(), "no such file"),
        (lambda path: path.write_bytes(b""), "empty"),
        (lambda path: path.write_bytes(path.read_bytes()[:-200]), "cut short"),
        (lambda path: path.write_text("<html>"), "not a workbook"),
        (lambda path: rewrite(path, {"_rels/.rels": None}), "not a workbook"),
        (lambda path: rewrite(path, {"xl/worksheets/sheet1.xml": lambda xml: xml[:-300]}), "damaged"),
        (lambda path: rewrite(path, {"xl/sharedStrings.xml": None}), "damaged"),
    ],
)
def test_a_bad_file_gets_one_message(tmp_path, damage, words):
    damage(make(tmp_path / "q.xlsx"))
    assert words in refused(tmp_path / "q.xlsx")


def test_encrypted_files_and_other_formats_under_the_name_xlsx_are_named(tmp_path):
    require((SHARED / "corpus").exists(), "the public corpus is not beside the checkout")
    words = {".xlsx": "encrypted", ".xls": "(.xls)", ".xlsb": "(.xlsb)", ".ods": "(.ods)"}
    originals = [path for path in (SHARED / "corpus" / "refuse").iterdir() if path.suffix in words]
    assert {path.suffix for path in originals} == set(words)
    for original in originals:
        assert words[original.suffix] in refused(shutil.copyfile(original, tmp_path / "q.xlsx"))


def test_an_output_that_exists_or_is_read_only(tmp_path):
    source, output = make(tmp_path / "q.xlsx"), make(tmp_path / "q.annotated.xlsx")
    assert "Add --overwrite to replace it" in refused(source)
    output.chmod(stat.S_IREAD)
    assert "read-only" in refused(source, "--overwrite")
    assert "folder does not exist" in refused(source, "-o", tmp_path / "no" / "x.xlsx")


@pytest.mark.parametrize("lock", ["~$quotes.xlsx", ".~lock.quotes.xlsx#"])
def test_an_open_workbook_is_not_replaced(tmp_path, lock):
    (tmp_path / lock).write_text("x")
    assert "is open in" in refused(make(tmp_path / "quotes.xlsx"), "--in-place")


def test_a_workbook_that_changes_meanwhile_is_not_replaced(tmp_path):
    source = make(tmp_path / "q.xlsx")
    before = state(tmp_path)
    with pytest.raises(WorkbookError, match="changed while"):
        annotate(source, in_place=True, progress=lambda share: os.utime(source, (1e9, 1e9)))
    assert state(tmp_path) == before


@posix
def test_permissions_and_symlinks_are_kept(tmp_path):
    real, link = make(tmp_path / "real.xlsx"), tmp_path / "link.xlsx"
    real.chmod(0o640)
    link.symlink_to(real)
    annotate(link, in_place=True)
    assert (link.is_symlink(), stat.S_IMODE(real.stat().st_mode), load(real).max_column) == (True, 0o640, 6)


@posix
def test_a_full_disk_leaves_the_old_file(tmp_path):
    import resource

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))

    assert "could not be written" in refused(make(tmp_path / "q.xlsx"), "--in-place", preexec_fn=little_room)


def signalled(folder, files, number, whole_group, on_hang_up=signal.SIG_DFL):
    """Signals a run in place as it starts to write. Returns each file's old bytes, the status and stderr."""

    def set_signals():
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.signal(signal.SIGHUP, on_hang_up)

    original = pairs(folder / "0.xlsx", [(f"{n} kg", n + 0.5) for n in range(LONG)]).read_bytes()
    for index in range(1, files):
        (folder / f"{index}.xlsx").write_bytes(original)
    command = [sys.executable, "-m", "pctdiff", "annotate", folder, *PAIR, "--in-place", "--jobs", "2"]
    process = subprocess.Popen(
        command, stderr=subprocess.PIPE, start_new_session=True, preexec_fn=set_signals
    )
    try:
        while not list(folder.glob(".*.tmp")):
            assert process.poll() is None
            time.sleep(0.002)
        (os.killpg if whole_group else os.kill)(process.pid, number)
        _, errors = process.communicate(timeout=60)  # returns once every worker has let go of stderr too
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
    return original, process.returncode, errors


@posix
@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "files", "whole_group"),
    [("SIGKILL", 1, False), ("SIGINT", 1, True), ("SIGTERM", 1, False),
     ("SIGINT", 4, True), ("SIGINT", 4, False), ("SIGTERM", 4, True), ("SIGKILL", 4, False),
     ("SIGHUP", 1, False), ("SIGHUP", 4, True), ("SIGHUP", 4, False)],
)  # fmt: skip
def test_interrupted_while_writing(tmp_path, name, files, whole_group):
    original, status, errors = signalled(tmp_path, files, getattr(signal, name), whole_group)
    assert status != 0
    assert b"Traceback" not in errors
    for path in tmp_path.glob("*.xlsx"):
        assert path.read_bytes() == original or len(tree(path).findall(".//{*}f")) == 3 * LONG
    if (name, files) != ("SIGKILL", 1):
        assert not list(tmp_path.glob(".*"))


@posix
@pytest.mark.slow
@pytest.mark.parametrize("files", [1, 2])
def test_under_nohup_a_hang_up_stops_nothing(tmp_path, files):
    _, status, _ = signalled(tmp_path, files, signal.SIGHUP, whole_group=True, on_hang_up=signal.SIG_IGN)
    assert status == 0
    assert [len(tree(path).findall(".//{*}f")) for path in tmp_path.iterdir()] == [3 * LONG] * files


def test_a_signed_workbook_gets_a_warning(tmp_path):
    link = (
        b'<Relationship Id="s" Target="_xmlsignatures/origin.sigs" Type="http://schemas.openxmlformats.org/'
    )
    link += b'package/2006/relationships/digital-signature/origin"/></Relationships>'
    changes = {
        "_xmlsignatures/origin.sigs": b"",
        "_rels/.rels": lambda xml: xml.replace(b"</Relationships>", link),
    }
    assert "signature" in annotate(rewrite(make(tmp_path / "q.xlsx"), changes))[1].warnings[0]


@pytest.mark.parametrize(
    "text", ['=cmd|"x"!A1', "</t>&amp;]]>", "a\x1b[31m\x07", "[#All]'@", "two\nlines", "😀" * 100]
)
def test_users_text_stays_text(tmp_path, text):
    def as_table(book, sheet):
        sheet.add_table("A1:C3", {"columns": [{"header": name} for name in header[0]]})

    header = [["ID", text, "Second"], [text, 0, 1], ["x", text, 1]]
    source = make(
        tmp_path / "q.xlsx", header, title="""<a&"b'c>""", then=as_table if text.isprintable() else None
    )
    output = tmp_path / "o.xlsx"
    call = [
        "annotate",
        source,
        "-a",
        "B:B",
        "-b",
        "Second",
        f"--if-undefined={text}",
        "-o",
        output,
        "--summary",
    ]
    runs = [cli(*call, "--dry-run"), cli("inspect", source), cli(*call)]
    assert [run.returncode for run in runs] == [0, 0, 0]
    assert "\x1b" not in "".join(run.stdout + run.stderr for run in runs)
    assert rows(output)[1][5] == text.replace("\x1b", "_x001B_").replace("\x07", "_x0007_")
    assert len(tree(output).findall(".//{*}f")) == 6
    assert tree(output, "xl/worksheets/sheet2.xml").find(".//{*}f") is None
    assert not findings(output) - findings(source)
