"""Remakes images/page.png. Needs the `test` extra, Node.js and chromium."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from pctdiff.page.build import write_page

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    write_page(page := Path(folder, "pctdiff.html"), overwrite=False)
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    tab = browser.new_page(viewport={"width": 1366, "height": 1130}, offline=True)
    tab.goto(page.as_uri())
    tab.click("#example")
    tab.wait_for_selector("#preview[aria-busy=false] .chart")
    tab.mouse.move(0, 0)
    tab.screenshot(path=Path(__file__).parent / "images" / "page.png")
