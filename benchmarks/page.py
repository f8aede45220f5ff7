"""Times the page in Chromium beside the command line: `python benchmarks/page.py`.

Needs the `test` extra, Node.js and chromium. Prints Markdown, and exits with 1 if a target is missed.
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

ROWS = 100_000
MOST_READY_SECONDS = 5
MOST_RATIO = 3
PCTDIFF = [sys.executable, "-m", "pctdiff"]
JOB = ["-a", "First", "-b", "Second", "--preset", "duplicates", "--limit", "20"]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def open_page(tab: Page, page: Path) -> None:
    tab.goto(page.as_uri())
    tab.wait_for_function("() => document.querySelector('#engine[data-state=ready]')")  # asked at each frame


def preview(tab: Page, workbook: Path) -> None:
    with tab.expect_file_chooser() as chooser:
        tab.click("#choose")
    chooser.value.set_files(workbook)
    tab.fill("#option-limit", "20")
    tab.wait_for_function("() => document.querySelector('#preview[aria-busy=false] .tiles .pass')")


def download(tab: Page) -> None:
    with tab.expect_download() as started:
        tab.click("#download")
    started.value.path()


def one_round(browser: Browser, page: Path, workbook: Path) -> list[float]:
    """Returns the seconds of the page's three steps, in a new profile, and of the command line."""
    command = [*PCTDIFF, "annotate", workbook, *JOB, "--force"]
    with browser.new_context(offline=True) as context:
        tab = context.new_page()
        steps = partial(open_page, tab, page), partial(preview, tab, workbook), partial(download, tab)
        on_the_page = list(map(seconds, steps))
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode > 1:
        sys.exit(done.stderr)
    return [*on_the_page, time.perf_counter() - start]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        page = Path(folder, "pctdiff.html")
        workbook = Path(folder, "big.xlsx")
        subprocess.run([*PCTDIFF, "page", "-o", page], check=True)
        subprocess.run(
            [sys.executable, Path(__file__).with_name("make_big.py"), workbook, str(ROWS)], check=True
        )
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        rounds = [one_round(browser, page, workbook) for _ in range(runs)]
        print(f"Chromium {browser.version}, {ROWS:,} rows, the median of {runs} interleaved runs\n")
    ready, previewed, saved, native = map(statistics.median, zip(*rounds, strict=True))
    ratio = statistics.median(times[2] / times[3] for times in rounds)
    print("| Step | Seconds |\n|---|---|")
    print(f"| From opening the page until it is ready | {ready:.1f} |")
    print(f"| From picking the workbook until its preview | {previewed:.1f} |")
    print(f"| From the click until the download is complete | {saved:.1f} |")
    print(f"| The same job on the command line | {native:.1f} |")
    print(f"\nThe page takes {ratio:.2f} times as long as the command line.")
    sys.exit(ready > MOST_READY_SECONDS or ratio > MOST_RATIO)


if __name__ == "__main__":
    main()
