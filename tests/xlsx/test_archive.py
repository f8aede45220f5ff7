"""The ZIP that is written: ZIP64 only where it is needed, and the same bytes with a thread and without."""

import io
import threading
import zipfile

import pytest

from pctdiff import WorkbookError
from pctdiff.xlsx import new_rows
from pctdiff.xlsx.archive import ZipWriter
from support import findings
from support.books import annotate, column
from support.excel_limits import breaches

CHUNKS = [b"%d" % number * 100_000 for number in range(20)]


def written(chunks, **options):
    file = io.BytesIO()
    writer = ZipWriter(file)
    writer.add("part", chunks, **options)
    writer.add("next", [b"small"])
    writer.finish()
    return file.getvalue()


def test_a_sheet_that_was_expected_to_be_huge_and_is_not_has_no_zip64(tmp_path, monkeypatch):
    """A CSV file of a million rows is such a sheet."""
    monkeypatch.setattr(new_rows, "_USUAL_CELL_BYTES", 1 << 30)
    (tmp_path / "q.csv").write_text("ID,First,Second\nS1,90,110\n")
    output = tmp_path / "out.xlsx"
    annotate(tmp_path / "q.csv", limit=20, output=output)
    sheet = zipfile.ZipFile(output).getinfo("xl/worksheets/sheet1.xml")
    assert output.read_bytes()[sheet.header_offset + 28] == 20  # the room that was kept for ZIP64
    assert (sheet.extract_version, sheet.extra, breaches(output.read_bytes())) == (20, b"", [])
    assert (column(output, "G"), findings(output)) == (["PASS"], set())


def test_a_part_past_the_limit_has_zip64_in_both_headers(monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 1_000_000)
    data = written(CHUNKS, may_be_huge=True)
    archive = zipfile.ZipFile(io.BytesIO(data))
    assert (archive.read("part"), archive.read("next")) == (b"".join(CHUNKS), b"small")
    assert [member.extract_version for member in archive.infolist()] == [45, 20]
    assert (data[4], breaches(data)) == (45, [])
    with pytest.raises(WorkbookError, match="would grow to"):
        written(CHUNKS)


def test_the_bytes_are_the_same_where_no_thread_can_start(monkeypatch):
    refused = []

    def refuse(thread):
        refused.append(thread)
        raise RuntimeError("can't start new thread")

    with_thread = written(CHUNKS)
    assert zipfile.ZipFile(io.BytesIO(with_thread)).read("part") == b"".join(CHUNKS)
    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert written(CHUNKS) == with_thread
    assert len(refused) == 1


def failing_to_be_made():
    yield from CHUNKS
    raise TypeError


@pytest.mark.parametrize("chunks", [failing_to_be_made, lambda: [*CHUNKS, "not bytes", *CHUNKS]])
def test_an_error_on_either_side_comes_out_and_ends_the_thread(chunks):
    before = threading.active_count()
    with pytest.raises(TypeError):
        written(chunks())
    assert threading.active_count() == before
