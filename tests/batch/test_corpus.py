"""The public corpus, under its own checker. corpus-counts.tsv has what release f2b6b22 counted in each."""

import csv
import importlib.util
import json
import re
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from support import SHARED, cli, require

pytestmark = pytest.mark.slow

CORPUS, CHECKER = SHARED / "corpus", SHARED / "check_corpus.py"
VALIDATED_ROWS = 100  # at each end of a sheet; the checker itself reads all


def by_file(path):
    with path.open(encoding="utf-8", newline="") as table:
        return {row["file"]: row for row in csv.DictReader(table, delimiter="\t")}


RECORDED = by_file(Path(__file__).with_name("corpus-counts.tsv"))


@pytest.fixture(scope="module")
def checker():
    require(CHECKER.exists(), "the public corpus is not beside the checkout")
    specification = importlib.util.spec_from_file_location("check_corpus", CHECKER)
    module = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    return module


def counts(report):
    (sheet,) = json.loads(report)["files"][0]["sheets"]
    return {
        "header row": str(sheet["header_row"]),
        "new columns": " ".join(sheet["columns"].values()),
        "rows": ", ".join(f"{count} {kind}" for kind, count in sheet["rows"].items() if count),
        "warnings": str(len(sheet["warnings"])),
    }


def with_fewer_rows(part):
    """Returns a long sheet with only its first and last rows. The others are written alike."""
    ends = [row.end() for row in re.finditer(rb"</(?:\w+:)?row>", part)]
    if len(ends) <= 2 * VALIDATED_ROWS:
        return part
    return part[: ends[VALIDATED_ROWS - 1]] + part[ends[-VALIDATED_ROWS - 1] :]


def test_each_workbook_is_recorded(checker):
    assert by_file(CORPUS / "manifest.tsv").keys() == RECORDED.keys()


@pytest.mark.parametrize("name", RECORDED)
def test_a_real_workbook_is_annotated_and_otherwise_unharmed(checker, monkeypatch, tmp_path, name):
    case, output, runs = by_file(CORPUS / "manifest.tsv")[name], tmp_path / name, []

    def run_here(arguments, **_):
        runs.append(cli(*arguments))
        assert runs[0].returncode == 0, runs[0].stderr
        shutil.copyfile(arguments[arguments.index("-o") + 1], output)  # the checker deletes its own
        return runs[0]

    def findings(path):
        book = checker.Book(path, case["sheet"])
        book.parts = {part: with_fewer_rows(content) for part, content in book.parts.items()}
        return checker.findings(book, tmp_path / f"repacked-{name}")

    # The validator counts each element's siblings, only to say where a finding is. That is most of its time.
    monkeypatch.setattr("openxml_audit.context._sibling_position", lambda element: 1, raising=False)
    monkeypatch.setattr(checker, "subprocess", SimpleNamespace(run=run_here))
    checker.check(case, SimpleNamespace(corpus=CORPUS, command="", validate=False))
    assert {"file": name, **counts(runs[0].stdout)} == RECORDED[name]
    # The validator takes most of the time, so it reads the input only where the output has findings.
    if in_output := findings(output):
        assert in_output <= findings(CORPUS / name)
