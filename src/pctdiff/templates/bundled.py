"""Lists the finished workbooks, and copies one. Nothing is built here."""

from difflib import get_close_matches
from pathlib import Path

from pctdiff.errors import WorkbookError
from pctdiff.run.claims import Claims
from pctdiff.run.files import replacing

TEMPLATES = {
    "calculator": "Two values: every measure with its working, and which one to use",
    "lab-duplicates": "Duplicate results against a limit for each analyte: PASS or FAIL",
    "spike-recovery": "Spikes and control samples against limits for each analyte: PASS or FAIL",
    "supplier-quotes": "Two quotes an item: the gap, who is cheaper, and the saving",
    "period-change": "Budget and actual, or before and after: favourable or not",
    "measurement-error": "Measured against accepted values, with a tolerance",
    "functions": "The eight functions built into a workbook (Excel 365 and 2024)",
}

# A wheel carries the workbooks in the package; an editable install reads the checkout's.
_FOLDERS = (Path(__file__).parent / "workbooks", Path(__file__).parents[3] / "workbook_templates")


def copy_template(name: str, output: Path | None, *, overwrite: bool) -> Path:
    """Copies a template to a file, into a folder or into the current folder, and returns its path."""
    source = _find(name)
    target = output or Path(source.name)
    if _is_folder(target):
        target /= source.name
    if target.suffix.lower() != ".xlsx":
        way_out = "Give -o a name that ends in .xlsx, or a folder that exists."
        raise WorkbookError(f"{target}: a template is an .xlsx workbook. {way_out}")
    claims = Claims()
    claims.protect([source], "the template itself")
    claims.claim_output(target)
    content = source.read_bytes()
    with replacing(target, overwrite=overwrite) as file:
        file.write(content)
    return target


def _is_folder(path: Path) -> bool:
    try:
        return path.is_dir()
    except OSError:  # a name that is too long, say: writing the file reports it
        return False


def _find(name: str) -> Path:
    """Returns the path of a template, or refuses its name with the nearest one."""
    wanted = name.lower().removesuffix(".xlsx")
    if wanted not in TEMPLATES:
        near = [known for known in TEMPLATES if wanted and wanted in known]
        near = near or get_close_matches(wanted, TEMPLATES)
        hint = f" Did you mean {near[0]}?" if near else ""
        raise WorkbookError(f'there is no template "{name}".{hint} The templates: {", ".join(TEMPLATES)}.')
    for folder in _FOLDERS:
        path = folder / f"{wanted}.xlsx"
        if path.is_file():
            return path
    raise WorkbookError(f"{wanted}.xlsx is missing from {_FOLDERS[0]}. Install pctdiff again.")
