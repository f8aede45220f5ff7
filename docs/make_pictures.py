"""Makes the pictures in docs/images: `python docs/make_pictures.py`.

`--templates` makes only those of the templates, and `--batch` the others.
 `--pages FOLDER` instead writes every printed page of
every template there.

Needs the `test` extra, LibreOffice, poppler's pdftoppm, and Calibri or its stand-in Carlito.
"""

import argparse
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from lxml import etree
from PIL import Image, ImageChops, ImageOps

DOCS = Path(__file__).parent
TEMPLATES = DOCS.parent / "workbook_templates"

# The picture's name, then its template and printed page.
TEMPLATE_PICTURES = {
    "calculator": ("calculator", 1),
    "lab-duplicates": ("lab-duplicates", 1),
    "lab-duplicates-limits": ("lab-duplicates", 2),
    "lab-duplicates-summary": ("lab-duplicates", 3),
    "spike-recovery": ("spike-recovery", 1),
    "spike-recovery-summary": ("spike-recovery", 3),
    "supplier-quotes": ("supplier-quotes", 1),
    "supplier-quotes-summary": ("supplier-quotes", 2),
    "period-change": ("period-change", 1),
    "period-change-summary": ("period-change", 2),
    "measurement-error": ("measurement-error", 1),
    "functions": ("functions", 1),
}

# The picture's name, then its workbook and sheet.
BATCH_PICTURES = {
    "annotated": ("duplicates.annotated.xlsx", "Results"),
    "lab-batch": ("checked/batch-2.annotated.xlsx", "Results"),
    "budget": ("budget.annotated.xlsx", "Q1"),
    "summary": ("budget.annotated.xlsx", "Summary"),
    "series": ("sales.annotated.xlsx", "sales"),
    "triplicates": ("triplicates.annotated.xlsx", "triplicates"),
    "quotes": ("quotes.xlsx", "Pairs"),
    "spikes": ("recoveries.xlsx", "Pairs"),
    "profit-and-loss": ("profit-and-loss.annotated.xlsx", "profit-and-loss"),
    "diff-changes": ("forecast-v2.diff.xlsx", "Changes"),
    "diff-marked": ("forecast-v2.diff.xlsx", "Revenue"),
    "report-overview": ("march-report.xlsx", "Overview"),
    "report-findings": ("march-report.xlsx", "Findings"),
    "report-groups": ("march-report.xlsx", "Groups"),
}

_PAGE_DPI, _FOOTER_INCHES = 150, 0.7
_PAGE_A_SHEET = json.dumps({"SinglePageSheets": {"type": "boolean", "value": "true"}})


def picture(workbook: Path, sheet: str, target: Path, *, last_row: int | None = None, dpi: int = 120) -> None:
    """Writes a PNG of one sheet of any .xlsx workbook, down to `last_row`, cropped to what is on it."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        page = _copy_for_printing(workbook, sheet, last_row, folder / "sheet.xlsx")
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        export = f"pdf:calc_pdf_Export:{_PAGE_A_SHEET}"
        _run(folder, "soffice", profile, "--headless", "--convert-to", export, "sheet.xlsx")
        _run(folder, "pdftoppm", "-png", "-singlefile", "-r", dpi, "-f", page, "sheet.pdf", "sheet")
        with Image.open(folder / "sheet.png") as image:
            _cropped(image.convert("RGB")).quantize().save(target, optimize=True)


def print_pages(workbooks: list[Path], target: Path) -> None:
    """Writes NAME-1.png and so on: each page as LibreOffice prints it, with the stored results."""
    target.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for workbook in workbooks:
            with ZipFile(workbook) as source, ZipFile(folder / workbook.name, "w") as output:
                for name in source.namelist():
                    content, is_sheet = source.read(name), name.startswith("xl/worksheets/sheet")
                    output.writestr(name, _as_stored(content, None) if is_sheet else content)
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        _run(folder, "soffice", profile, "--headless", "--convert-to", "pdf", *(x.name for x in workbooks))
        for workbook in workbooks:
            prefix = target.resolve() / workbook.stem
            _run(folder, "pdftoppm", "-png", "-r", _PAGE_DPI, f"{workbook.stem}.pdf", prefix)


def _copy_for_printing(workbook: Path, sheet: str, last_row: int | None, copy: Path) -> int:
    """Returns the sheet's page. The package is patched, because openpyxl would lose the stored results."""
    with ZipFile(workbook) as source, ZipFile(copy, "w") as output:
        sheets = etree.fromstring(source.read("xl/workbook.xml")).findall("{*}sheets/{*}sheet")
        names = [entry.get("name") for entry in sheets]
        if sheet not in names:
            sys.exit(f"{workbook} has no sheet {sheet!r}. Its sheets: {', '.join(names)}.")
        (link,) = sheets[names.index(sheet)].xpath("@*[local-name()='id']")
        links = etree.fromstring(source.read("xl/_rels/workbook.xml.rels"))
        location = links.find(f"*[@Id='{link}']").get("Target")
        part = location[1:] if location.startswith("/") else f"xl/{location}"
        for name in source.namelist():
            content = source.read(name)
            output.writestr(name, _as_stored(content, last_row) if name == part else content)
    return names.index(sheet) + 1


def _as_stored(sheet: bytes, last_row: int | None) -> bytes:
    """Hides the later rows, and leaves results in place of formulas: LibreOffice has no LAMBDA."""
    root, number = etree.fromstring(sheet), 0
    etree.strip_elements(root, "{*}printOptions")  # this export draws gridlines in the wrong places
    for row in root.iterfind("{*}sheetData/{*}row"):
        number = int(row.get("r", number + 1))
        if last_row and number > last_row:
            row.set("hidden", "1")
        for cell in row:
            if cell.findtext("{*}v") or cell.get("t") == "str":
                etree.strip_elements(cell, "{*}f")
            if cell.get("t") == "b" and (value := cell.find("{*}v")) is not None:  # else drawn as 1 or 0
                cell.attrib["t"], value.text = "str", "TRUE" if value.text == "1" else "FALSE"
    return etree.tostring(root)


def _run(folder: Path, program: str, *arguments: object) -> None:
    command = [shutil.which(program) or sys.exit(f"{program} is not installed."), *map(str, arguments)]
    quiet = subprocess.DEVNULL
    subprocess.run(command, cwd=folder, stdout=quiet, stderr=quiet, timeout=300, check=True)


def _cropped(image: Image.Image) -> Image.Image:
    content = ImageChops.invert(image).getbbox()
    return ImageOps.expand(image.crop(content), 16, "white")


def _template_pictures() -> None:
    with TemporaryDirectory() as scratch:
        print_pages(sorted(TEMPLATES.glob("*.xlsx")), Path(scratch))
        for name, (template, page) in TEMPLATE_PICTURES.items():
            target = DOCS / "images" / f"{name}.png"
            with Image.open(Path(scratch, f"{template}-{page}.png")) as image:
                body = image.crop((0, 0, image.width, image.height - round(_FOOTER_INCHES * _PAGE_DPI)))
                _cropped(body.convert("RGB")).quantize().save(target, optimize=True)
            print(target.relative_to(DOCS.parent))


def _batch_pictures() -> None:
    """Of what the cookbook's commands write."""
    cookbook = (DOCS / "cookbook.md").read_text(encoding="utf-8")
    with TemporaryDirectory() as scratch:
        folder = shutil.copytree(DOCS.parent / "examples", Path(scratch, "examples"))
        for command in re.findall(r"^\$ (pctdiff .*)", cookbook, re.MULTILINE):
            subprocess.run([sys.executable, "-m", *shlex.split(command)], cwd=folder, capture_output=True)
        for name, (workbook, sheet) in BATCH_PICTURES.items():
            picture(folder / workbook, sheet, DOCS / "images" / f"{name}.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--templates", action="store_true")
    parser.add_argument("--batch", action="store_true")
    parser.add_argument("--pages", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    if options.pages:
        print_pages(sorted(TEMPLATES.glob("*.xlsx")), options.pages)
        return
    if not options.batch:
        _template_pictures()
    if not options.templates:
        _batch_pictures()


if __name__ == "__main__":
    main()
