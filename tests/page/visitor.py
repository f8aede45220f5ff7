"""Uses the page as a person would."""

import shutil
from base64 import b64encode
from pathlib import Path

from support import ROOT, cli
from support.watching import saved_workbooks

_DROP = """(files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, content] of files) {
    dataTransfer.items.add(new File([Uint8Array.from(atob(content), (x) => x.charCodeAt(0))], name));
  }
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""
WIDE, NARROW = {"width": 1366, "height": 640}, {"width": 360, "height": 740}


def example(name):
    """Returns a copy of an example in the current folder."""
    return Path(shutil.copy(ROOT / "examples" / name, Path(name).name))


def fault(name):
    """Returns a copy, in the current folder, of a file that a release got wrong."""
    return Path(shutil.copy(ROOT / "tests/data/faults" / name, Path(name).name))


def long_csv(rows):
    """Returns a CSV file that keeps the engine busy for a while."""
    lines = (f"S{n},{n % 97 + 1}.5,{n % 89 + 1}.25\n" for n in range(rows))
    (path := Path("long.csv")).write_text("ID,First,Second\n" + "".join(lines))
    return path


def from_the_command_line(*arguments, output="cli.xlsx"):
    """Returns the workbook that a command writes."""
    run = cli(*arguments, "-o", output, "--overwrite")
    assert run.returncode in (0, 1), run.stderr
    return Path(output)


class Visitor:
    def __init__(self, browser, path, *, waits=True):
        self.browser, self.faults, self.requests = browser, [], []
        context = browser.new_context(offline=True, viewport=WIDE)
        context.on("request", self._note_request)
        self.tab, self._address = context.new_page(), path.as_uri()
        self.tab.set_default_timeout(60_000)
        self.tab.on("pageerror", lambda error: self.faults.append(str(error)))
        self.tab.on("console", lambda said: said.type == "error" and self.faults.append(said.text))
        self.tab.goto(self._address)
        if waits:
            self.tab.wait_for_selector("#engine[data-state=ready]")

    def start_over(self):
        self.faults.clear()
        self.requests.clear()
        self.tab.set_viewport_size(WIDE)
        self.tab.emulate_media(color_scheme="light", forced_colors="none", media="screen")
        self.go_to("Check files")
        self.tab.dispatch_event("#start-over", "click")
        self.settle()

    def settle(self):
        self.tab.wait_for_selector("#work[aria-busy=false]", state="attached")

    def go_to(self, tool):
        self.tab.get_by_role("link", name=tool).click()

    def press(self, name, within="main"):
        self.tab.locator(within).get_by_role("button", name=name).first.click()
        self.settle()

    def pick(self, button, *paths):
        with self.tab.expect_file_chooser() as chooser:
            self.tab.get_by_role("button", name=button).click()
        chooser.value.set_files(paths)

    def open(self, *paths):
        """Adds files to those that the page has."""
        count = len(self.files)
        self.pick("Add files" if count else "Choose files", *paths)
        self._wait_for_more_files_than(count)

    def drop(self, files):
        """Drops files, of which `files` has each one's content by its name."""
        count = len(self.files)
        self.let_go_of(files)
        self._wait_for_more_files_than(count)

    def let_go_of(self, files):
        """Drops files, and waits for nothing."""
        self.tab.evaluate(_DROP, [(name, b64encode(content).decode()) for name, content in files.items()])

    def try_example(self, name="Lab duplicates"):
        self.tab.get_by_role("button", name=name).click()
        self._wait_for_more_files_than(0)

    def _wait_for_more_files_than(self, count):
        self.tab.locator("#files li").nth(count).wait_for()
        self.settle()

    def load_recipe(self, path):
        self.tab.evaluate("document.getElementById('alert').replaceChildren()")
        self.pick("Load a recipe", path)
        self.tab.locator("#alert").get_by_text(Path(path).name).wait_for()
        self.settle()

    def choose_job(self, title):
        self.tab.select_option("#job", label=title)
        self.settle()

    def click_column(self, letter, table=0):
        self.tab.click(f"#column-{table}-{letter}")
        self.settle()

    def give_role(self, title, *letters, table=0):
        """Presses a role, and then clicks columns for it."""
        self.tab.locator(f"#table-{table} button.role", has=self.tab.get_by_text(title, exact=True)).click()
        for letter in letters:
            self.click_column(letter, table)

    def click_row(self, number, table=0):
        self.tab.locator(f"#grid-{table}").get_by_role("rowheader", name=str(number), exact=True).click()
        self.settle()

    def tick(self, label):
        self.tab.get_by_role("checkbox", name=label, exact=True).click()
        self.settle()

    def select(self, selector, value):
        self.tab.select_option(selector, value)
        self.settle()

    def set(self, key, value):
        control = self.tab.locator(f"#option-{key}")
        if not control.is_visible():
            self.tab.click("#more summary")
        if isinstance(value, bool):
            control.set_checked(value)
        elif control.evaluate("(control) => control.tagName") == "SELECT":
            control.select_option(value)
        else:
            control.fill(value)
        self.settle()

    def download(self, selector="#download"):
        """Saves it under the page's name for it, in a folder of its own."""
        with self.tab.expect_download() as started:
            self.tab.click(selector)
        started.value.save_as(path := Path("downloads", started.value.suggested_filename))
        if path.suffix in (".xlsx", ".xlsm"):
            saved_workbooks.keep(path.read_bytes())
        return path

    def text(self, selector):
        return " ".join(self.tab.locator(selector).inner_text().split())

    @property
    def files(self):
        return self.tab.locator("#files bdi").all_text_contents()

    @property
    def job(self):
        return self.tab.locator("#job option:checked").text_content()

    @property
    def counts(self):
        return self.text("#counts")

    @property
    def roles(self):
        return [" ".join(x.split()) for x in self.tab.locator("button.role").all_inner_texts()]

    @property
    def focus(self):
        return self.tab.evaluate("document.activeElement.id")

    def table(self, title):
        rows = self.tab.get_by_role("group", name=title).locator("tbody tr").all()
        return [row.locator("td").all_inner_texts() for row in rows]

    def _note_request(self, request):
        if not request.url.startswith(("data:", "blob:", self._address)):
            self.requests.append(request.url)
