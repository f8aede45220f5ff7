"""No file is replaced by accident, under whatever name a run comes to it."""

import io
import os
import shutil
from pathlib import Path

import openpyxl
import pytest

import pctdiff
from pctdiff import WorkbookError
from pctdiff.templates.bundled import copy_template
from support import ROOT, cli
from support.books import load, make, rows
from support.libreoffice import recalculate

FILES = ROOT / "tests/data/faults/files"
PAIR = {"a": "First", "b": "Second"}
JAN, FEB, MAR = "folder/jan.xlsx", "folder/feb.xlsx", "folder/mar.xlsx"
EARLIER_REPORT = FILES / "report-f2b6b22.xlsx"


@pytest.fixture(autouse=True)
def work(tmp_path, monkeypatch):
    shutil.copytree(FILES / "folder", tmp_path / "folder")
    shutil.copy(FILES / "limits.xlsx", tmp_path)
    monkeypatch.chdir(tmp_path)


def annotate(source=JAN, **options):
    return pctdiff.annotate(source, **PAIR, **options)


def match(**options):
    return pctdiff.match(JAN, MAR, key="A:A", value="First", **{"output": "pairs.xlsx", **options})


def refresh(source=JAN, **options):
    return pctdiff.refresh(source, **options)


def embed(source=JAN, **options):
    return pctdiff.embed(source, **options)


def state():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refused(command, *arguments, **options):
    """Returns the refusal of a run that is given every permission, and checks that it wrote nothing."""
    before = state()
    with pytest.raises(WorkbookError) as caught:
        command(*arguments, force=True, overwrite=True, **options)
    assert state() == before
    assert caught.value.message.code == "output-name"
    assert "--force" not in caught.value.message and "--overwrite" not in caught.value.message
    return caught.value.message


def symlink(name, target):
    try:
        Path(name).symlink_to(Path(target).absolute(), target_is_directory=Path(target).is_dir())
    except OSError:
        pytest.skip("symlinks cannot be made here")
    if not Path(name).is_symlink():
        pytest.skip("symlinks cannot be made here")
    return name


def hard_link(name, target):
    os.link(target, name)
    return name


ALIASES = {
    "itself": lambda path: path,
    "absolute": lambda path: Path(path).absolute(),
    "roundabout": lambda path: f"folder/../{path}",
    "letter case": lambda path: Path(path).with_name(Path(path).name.upper()),
    "symlink": lambda path: symlink("link.xlsx", path),
    "linked folder": lambda path: Path(symlink("linked", Path(path).parent), Path(path).name),
    "hard link": lambda path: hard_link("link.xlsx", path),
}
aliases = pytest.mark.parametrize("alias", ALIASES.values(), ids=ALIASES)


@aliases
@pytest.mark.parametrize("command", [annotate, refresh, match, embed])
def test_an_output_never_replaces_an_input(command, alias):
    assert "is an input" in refused(command, output=alias(JAN))


@aliases
@pytest.mark.parametrize("command", [annotate, refresh, match])
def test_an_output_never_replaces_the_limits(command, alias):
    assert "is the table of limits" in refused(command, limits="limits.xlsx", output=alias("limits.xlsx"))


@aliases
@pytest.mark.parametrize("command", [annotate, refresh])
def test_a_report_never_replaces_a_file_of_the_folder(command, alias):
    assert "Give the report a name of its own" in refused(command, "folder", report=alias(FEB))


@pytest.mark.parametrize("alias", ["itself", "roundabout", "letter case", "symlink", "linked folder"])
@pytest.mark.parametrize("command", [annotate, refresh, match])
def test_a_report_and_an_output_that_do_not_exist_yet_never_share_a_name(command, alias):
    assert "an input or an output" in refused(command, output="new.xlsx", report=ALIASES[alias]("new.xlsx"))


@pytest.mark.parametrize("command", ["annotate", "refresh"])
def test_a_report_that_takes_its_name_from_the_shells_wildcard_is_refused(command):
    before = state()
    columns = ["-a", "First", "-b", "Second"] if command == "annotate" else []
    run = cli(command, *columns, "--force", "--report", FEB, JAN, MAR)
    assert (run.returncode, state()) == (2, before)
    assert f"{Path(FEB).name} already exists and is no earlier report" in run.stderr


def with_a_sheet_added(path):
    book = openpyxl.load_workbook(EARLIER_REPORT)
    book.create_sheet("Sign-off")["A1"] = "Approved"
    book.save(path)


def with_the_same_sheets(path):
    make(path, title="Overview", then=lambda book, _: [book.add_worksheet(x) for x in ("Findings", "Groups")])


@pytest.mark.parametrize("command", [annotate, refresh, match])
@pytest.mark.parametrize(
    "write", [make, with_a_sheet_added, with_the_same_sheets, lambda path: path.write_bytes(b"PK damaged")]
)
def test_a_report_replaces_no_file_outside_the_run_but_a_report(command, write):
    write(Path("other.xlsx"))
    assert "is no earlier report" in refused(command, report="other.xlsx")


def test_the_report_of_a_live_worksheet_does_not_replace_its_workbook():
    assert "is no earlier report" in refused(annotate, load(JAN), report=JAN)


def test_an_earlier_report_is_kept_where_it_is_the_input_or_the_limits():
    shutil.copy(EARLIER_REPORT, "r.xlsx")
    assert "is an input" in refused(annotate, "r.xlsx", report="r.xlsx")
    Path("qc.toml").write_text('version = 1\nlimits = "r.xlsx"')
    assert "is an input" in refused(annotate, recipe="qc.toml", limits="limits.xlsx", report="r.xlsx")


@pytest.mark.parametrize("source", ["folder", "folder/*.xlsx", [FEB, JAN, MAR, "folder/r.xlsx"]])
@pytest.mark.parametrize(
    "write",
    [
        lambda path: shutil.copy(EARLIER_REPORT, path),
        lambda path: openpyxl.load_workbook(EARLIER_REPORT).save(path),
        lambda path: annotate(output=io.BytesIO(), report=path),
        lambda path: path.touch(),
    ],
    ids=["released", "saved again", "today's", "empty"],
)
def test_last_months_report_among_the_inputs_is_replaced_with_overwrite(source, write):
    write(report := Path("folder/r.xlsx"))
    with pytest.raises(
        WorkbookError, match="Add --overwrite to replace it, or choose another name with --report"
    ):
        annotate(source, report=report)
    files = annotate(source, limit=77, report=report, overwrite=True).files
    assert [file.error for file in files] == [None] * 3
    assert [row[7] for row in rows(report)[4:7]] == ["pct diff ≤ 77%"] * 3


@pytest.mark.engine
def test_a_report_that_libreoffice_saved_again_is_still_a_report(tmp_path):
    (report,) = recalculate([EARLIER_REPORT], tmp_path / "saved")
    annotate(limit=77, report=report, overwrite=True)
    assert rows(report)[4][7] == "pct diff ≤ 77%"


def test_a_second_run_over_a_folder_replaces_its_own_results():
    annotate("folder", add="absdiff")
    assert {file.error.code for file in annotate("folder").files} == {"output-exists"}
    assert [file.error for file in annotate("folder", add="average", overwrite=True).files] == [None] * 3
    assert rows("folder/jan.annotated.xlsx")[0][-1] == "Average"


@pytest.mark.parametrize("source", ["folder/j*", [JAN, "folder/june.annotated.xlsx"]])
def test_an_output_never_replaces_a_file_that_was_passed_over(source):
    output, before = make(Path("folder/june.annotated.xlsx")), state()
    (file,) = annotate(source, output=output, force=True).files
    assert "is one of the files that were given" in file.error
    assert state() == before


@pytest.mark.parametrize("link", [symlink, hard_link])
@pytest.mark.parametrize("victim", [FEB, "folder/notes.txt", "limits.xlsx"])
def test_a_result_that_is_linked_to_another_file_is_refused_and_the_others_are_done(link, victim):
    Path("folder/notes.txt").write_text("mine")
    link("folder/jan.annotated.xlsx", victim)
    before = Path(victim).read_bytes()
    files = annotate("folder", limits="limits.xlsx", force=True).files
    assert [file.error and file.error.code for file in files] == [None, "output-name", None]
    assert Path(victim).read_bytes() == before


def test_a_result_in_its_own_folder_is_not_its_own_output():
    annotate()
    assert "--in-place" in refused(annotate, "folder/jan.annotated.xlsx", output="folder")


@pytest.mark.parametrize(
    ("lines", "options"),
    [
        ('limits = "../limits.xlsx"\noutput = "../limits.xlsx"', {}),
        ('limits = "../limits.xlsx"', {"output": "limits.xlsx"}),
        ('[[pairs]]\nlimits = "../limits.xlsx"', {"output": "limits.xlsx"}),
        ('limits = "../limits.xlsx"', {"output": "limits.xlsx", "limits": "Another sheet"}),
        ('output = "jan.xlsx"', {}),
        ('report = "feb.xlsx"', {}),
    ],
)
def test_a_recipes_own_paths_count(lines, options):
    Path("folder/qc.toml").write_text(f"version = 1\n{lines}")
    refused(annotate, recipe="folder/qc.toml", **options)


def test_an_output_never_replaces_the_recipe():
    Path("qc.toml").write_text("version = 1")
    assert "is the recipe" in refused(annotate, recipe="qc.toml", output=hard_link("out.xlsx", "qc.toml"))


def test_a_file_object_counts_as_the_file_behind_it():
    with Path(JAN).open("r+b") as jan, Path("limits.xlsx").open("rb") as limits:
        assert "is an input" in refused(annotate, jan, output=JAN)
        assert "is an input" in refused(embed, jan, output=JAN)
        assert "is an input" in refused(match, output=jan)
        assert "is an input" in refused(annotate, JAN, output=jan)
        assert "is an input" in refused(annotate, JAN, report=jan)
        assert "is no earlier report" in refused(annotate, FEB, report=jan)
        assert "is the table of limits" in refused(annotate, limits=limits, output="limits.xlsx")


def test_a_file_object_may_take_the_report_twice():
    with Path("r.xlsx").open("wb") as report:
        for source in (JAN, FEB):
            annotate(source, report=report)
            report.flush()
    assert rows("r.xlsx")[4][0] == "feb.xlsx"


def test_in_place_replaces_a_workbook_and_leaves_the_limits_beside_it():
    shutil.move("limits.xlsx", "folder")
    limits = Path("folder/limits.xlsx").read_bytes()
    files = annotate("folder", limits="folder/limits.xlsx", in_place=True).files
    assert [Path(file.output) for file in files] == [Path(FEB), Path(JAN), Path(MAR)]
    assert Path("folder/limits.xlsx").read_bytes() == limits


@pytest.mark.parametrize("permission", ["overwrite", "force"])
@pytest.mark.parametrize("command", [annotate, refresh, match, embed])
def test_any_other_output_is_replaced_when_that_is_allowed(command, permission):
    annotate(in_place=True)
    Path("out.xlsx").write_text("old")
    with pytest.raises(WorkbookError, match="Add --overwrite to replace it") as caught:
        command(output="out.xlsx")
    assert "--force" not in str(caught.value)
    command(output="out.xlsx", **{permission: True})
    assert len(rows("out.xlsx")) > 1


@pytest.mark.parametrize("command", [annotate, refresh, match])
def test_a_recipe_may_allow_it(command):
    annotate(in_place=True)
    Path("out.xlsx").write_text("old")
    Path("qc.toml").write_text("version = 1\noverwrite = true")
    command(output="out.xlsx", recipe="qc.toml")
    assert len(rows("out.xlsx")) > 1


def test_following_the_advice_about_a_report_keeps_a_cell_that_was_typed_over():
    shutil.copy(FILES / "typed.xlsx", "typed.xlsx")
    shutil.copy(EARLIER_REPORT, "r.xlsx")
    advice = cli("refresh", "typed.xlsx", "--report", "r.xlsx").stderr
    assert "Add --overwrite" in advice and "--force" not in advice
    assert "Wrote the report" in cli("refresh", "typed.xlsx", "--report", "r.xlsx", "--overwrite").stderr
    assert any("PASS (QA accepted)" in row for row in rows("typed.xlsx"))


@pytest.mark.parametrize("permission", ["--overwrite", "--force"])
@pytest.mark.parametrize(
    ("command", "name"),
    [("template new calculator", "calculator.xlsx"), ("addin build --app libreoffice", "pctdiff.oxt")],
)
def test_the_other_writers_take_either_flag(command, name, permission):
    Path(name).write_text("old")
    assert "Add --overwrite" in cli(*command.split()).stderr
    assert cli(*command.split(), permission).returncode == 0
    assert Path(name).read_bytes().startswith(b"PK")


def test_a_template_is_not_copied_over_itself(monkeypatch):
    monkeypatch.setattr("pctdiff.templates.bundled._FOLDERS", [Path("folder")])
    shutil.copy(JAN, "folder/calculator.xlsx")
    with pytest.raises(WorkbookError, match="is the template itself"):
        copy_template("calculator", Path("folder"), overwrite=True)
