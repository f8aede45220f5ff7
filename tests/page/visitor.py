"""Uses the page as a person would."""

import shutil
from base64 import b64encode
from pathlib import Path

from support import ROOT
from support.watching import saved_workbooks

_DROP = """(files) => {
  const dataTransfer = new DataTransfer();
  for (const [name, content] of files) {
    dataTransfer.items.add(new File([Uint8Array.from(atob(content), (x) => x.charCodeAt(0))], name));
  }
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""
WIDE, NARROW = {"width": 1280, "height": 800}, {"width": 360, "height": 740}


def example(name):
    """A copy in the current folder."""
    return Path(shutil.copy(ROOT / "examples" / name, Path(name).name))


class Visitor:
    def __init__(self, browser, path):
        self.browser, self.faults, self.requests = browser, [], []
        context = browser.new_context(offline=True, viewport=WIDE)
        context.on("request", self._note_request)
        self.tab, self._address = context.new_page(), path.as_uri()
        self.tab.set_default_timeout(30_000)
        self.tab.on("pageerror", lambda error: self.faults.append(str(error)))
        self.tab.on("console", lambda said: said.type == "error" and self.faults.append(said.text))
        self.tab.goto(self._address)
        self.tab.wait_for_selector("#engine[data-state=ready]")

    def start_over(self):
        self.faults.clear()
        self.requests.clear()
        self.tab.set_viewport_size(WIDE)
        self.tab.emulate_media(color_scheme="light")
        self.go_to("Check files")
        self.tab.dispatch_event("#start-over", "click")
        self.settle()

    def settle(self):
        self.tab.wait_for_selector("#preview[aria-busy=false]", state="attached")

    def go_to(self, tool):
        self.tab.get_by_role("link", name=tool).click()

    def press(self, name):
        self.tab.get_by_role("button", name=name).first.click()
        self.settle()

    def pick(self, button, *paths):
        with self.tab.expect_file_chooser() as chooser:
            self.tab.get_by_role("button", name=button).click()
        chooser.value.set_files(paths)

    def open(self, *paths):
        self.pick("Choose files", *paths)
        self.wait_for_work()

    def drop(self, files):
        """`files` has each one's content by its name."""
        self.tab.evaluate(_DROP, [(name, b64encode(content).decode()) for name, content in files.items()])
        self.wait_for_work()

    def wait_for_work(self):
        self.tab.wait_for_selector("#work")
        self.settle()

    def try_example(self, name="Lab duplicates"):
        self.tab.get_by_role("button", name=name).click()
        self.wait_for_work()

    def load_recipe(self, path):
        self.pick("Load a recipe", path)
        self.tab.locator("#alert").get_by_text(Path(path).name).wait_for()
        self.settle()

    def choose_job(self, title):
        self.tab.get_by_role("radio", name=title).check()
        self.settle()

    def click_column(self, letter, table=0):
        self.tab.click(f"#column-{table}-{letter}")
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
    def counts(self):
        return self.text("#spoken")

    @property
    def roles(self):
        return [" ".join(x.split()) for x in self.tab.locator("button.role").all_inner_texts()]

    def table(self, title):
        rows = self.tab.get_by_role("group", name=title).locator("tbody tr").all()
        return [row.locator("td").all_inner_texts() for row in rows]

    def _note_request(self, request):
        if not request.url.startswith(("data:", "blob:", self._address)):
            self.requests.append(request.url)
