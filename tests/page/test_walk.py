"""Seeded random walks over the page's controls, after which the download equals what the page shows."""

import io
import random
import re
from collections import Counter
from pathlib import Path

import openpyxl
import pytest

from page.visitor import fault
from support import ROOT
from support.books import parts

FILES = [
    *sorted(f"page/{path.name}" for path in (ROOT / "tests/data/faults/page").iterdir()),
    "reading/equis.csv",
    "reading/xero.csv",
]
STEPS = 14


class Walker:
    """A walker takes steps that a user could, each at random among the controls that are on the screen."""

    def __init__(self, visitor, seed):
        self.visitor, self.tab, self.random = visitor, visitor.tab, random.Random(seed)
        self.recipe = None

    def step(self):
        steps = [self.add, self.remove, self.job, self.limit, self.role, self.press, self.press, self.select]
        steps += [self.save_recipe, self.load_recipe, self.bring_back, self.cancel]
        self.random.choice(steps if self.visitor.files else [self.add])()
        self.visitor.settle()

    def any_of(self, selector):
        shown = self.tab.locator(selector).filter(visible=True).all()
        return self.random.choice(shown) if shown else None

    def add(self):
        if len(self.visitor.files) < 3:
            self.visitor.open(fault(self.random.choice(FILES)))

    def remove(self):
        self.any_of("#files [aria-label^=Remove]").click()

    def job(self):
        self.tab.select_option(
            "#job", self.random.choice(["duplicates", "variance", "quotes", "lists", "across"])
        )

    def limit(self):
        if box := self.any_of("#option-limit"):
            box.fill(self.random.choice(["5", "10", "30"]))

    def role(self):
        if role := self.any_of("button.role:enabled"):
            role.click()
            self.any_of(".grid th.figure button, .grid th:nth-child(2) button").click()

    def press(self):
        if button := self.any_of(
            "#swap, #notes button, #question button, button.file, #option-summary:enabled"
        ):
            button.click()

    def select(self):
        if control := self.any_of(".sheet-list select, #main-options select"):
            values = control.locator("option:enabled").evaluate_all("(all) => all.map((x) => x.value)")
            control.select_option(self.random.choice(values))

    def save_recipe(self):
        if self.has_result and self.tab.is_visible("#save-recipe"):
            self.recipe = self.visitor.download("#save-recipe")

    def load_recipe(self):
        if self.recipe:
            self.visitor.load_recipe(self.recipe)

    def bring_back(self):
        if self.has_result and len(self.visitor.files) == 1:
            result = self.checked_download()
            self.remove()
            self.visitor.open(result)

    def cancel(self):
        """Cancels between a change and its preview. That restarts Python, so it is rare."""
        if self.random.random() < 0.3:
            self.limit()
            self.tab.dispatch_event("#cancel", "click")
            self.visitor.settle()
            self.limit()

    @property
    def has_result(self):
        return self.tab.locator(".tiles").count() > 0

    def come_to_a_result(self):
        """Goes on until the page shows verdicts."""
        for _ in range(4 * STEPS):
            self.limit()
            self.visitor.settle()
            if self.has_result and "passed" in self.visitor.counts:
                return
            self.step()
        pytest.fail("The walk came to no verdicts.")

    def checked_download(self):
        """Returns the download, once the verdicts in it are found to be those on the screen."""
        counts = self.visitor.counts
        unpaired = re.search(r"(\d+) with no single partner", self.tab.text_content("#preview"))
        rule = self.tab.locator(".rule").first.text_content()
        path = self.visitor.download()
        workbook = path
        if path.suffix == ".zip":
            stem = Path(self.visitor.text("#previewed").removeprefix("of ")).stem.removesuffix(".annotated")
            results = {name.rsplit(".", 2)[0]: content for name, content in parts(path).items()}
            workbook = io.BytesIO(results[stem])
        if shown := re.search(r"(\d+) passed, (\d+) failed, (\d+) to review", counts):
            verdicts, headers = verdicts_in(workbook)
            review = verdicts["REVIEW"] + (int(unpaired[1]) if unpaired else 0)
            assert (verdicts["PASS"], verdicts["FAIL"], review) == tuple(map(int, shown.groups()))
            assert all(limit in " ".join(headers) for limit in re.findall(r"≤ \d+%", rule))
        return path


def verdicts_in(workbook):
    """Returns the counts of the verdicts under each header that starts with "Check", and those headers."""
    verdicts, headers = Counter(), []
    for sheet in openpyxl.load_workbook(workbook, data_only=True):
        if sheet.title == "Summary":  # it lists some rows once more
            continue
        for cells in sheet.iter_cols(values_only=True):
            if own := [cell for cell in cells if str(cell).startswith("Check")]:
                headers += own
                verdicts.update(cells)
    return verdicts, headers


@pytest.mark.parametrize("seed", range(4))
def test_the_download_equals_what_the_page_shows(visitor, seed):
    walker = Walker(visitor, seed)
    for _ in range(STEPS):
        walker.step()
    walker.come_to_a_result()
    walker.checked_download()
