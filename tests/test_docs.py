import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest
import typer

import pctdiff
from pctdiff.cli.main import app_with
from support import ROOT
from support.books import parts

PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))
}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[ROOT / page], re.DOTALL)


@pytest.fixture
def examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples", ignore=shutil.ignore_patterns("*.annotated.*"))
    monkeypatch.chdir(tmp_path / "examples")


def cookbook():
    """Each block starts a process, so the quick set has only the first."""
    first, *others = blocks("docs/cookbook.md", "console")
    return [first, *(pytest.param(block, marks=pytest.mark.slow) for block in others)]


@pytest.mark.parametrize("block", cookbook(), ids=lambda block: block.split()[3])
def test_the_cookbook_shows_what_happens(examples, block):
    command, _, expected = block.removeprefix("$ ").partition("\n")
    environment = os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8"}
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    assert (
        subprocess.run([sys.executable, "-m", *shlex.split(command)], env=environment, **streams).stdout
        == expected
    )


def test_the_python_example_and_the_recipe_run(examples, tmp_path):
    (code,), (recipe,) = blocks("docs/python.md", "python"), blocks("docs/recipes.md", "toml")
    exec(code, {})
    (tmp_path / "r.toml").write_text(recipe)
    report = pctdiff.annotate("duplicates.xlsx", recipe=tmp_path / "r.toml", a="First", b="Second")
    assert report.files[0].sheets[0].check.passed == 2


def test_every_command_flag_and_public_name_is_documented():
    def words(command, path):
        yield path
        yield from (flag for parameter in command.params for flag in parameter.opts if flag.startswith("-"))
        for name, child in getattr(command, "commands", {}).items():
            yield from words(child, f"{path} {name}")

    def is_there(word):
        """As a whole word, and a flag in code: --add does not document -a."""
        return re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", code)

    code = "\n".join(re.findall(r"```.*?```|`[^`]+`", "\n".join(PAGES.values()), re.DOTALL))
    assert not is_there("--lim")
    assert [word for word in words(typer.main.get_command(app_with()), "pctdiff") if not is_there(word)] == []
    assert [
        name for name in pctdiff.__all__ if not re.search(rf"`{name}[`(]", PAGES[ROOT / "docs/python.md"])
    ] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = (page.parent / target).resolve() if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", PAGES[path], re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]


def test_the_example_workbooks_are_current(tmp_path):
    subprocess.run([sys.executable, ROOT / "examples" / "make_examples.py", tmp_path], check=True)
    made = sorted(tmp_path.rglob("*.xlsx"))
    assert len(made) > 5
    for path in made:
        kept = parts(ROOT / "examples" / path.relative_to(tmp_path))
        assert all(
            kept[part] == parts(path)[part] for part in ("xl/worksheets/sheet1.xml", "xl/sharedStrings.xml")
        )
