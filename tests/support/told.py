"""What a run tells its user."""

import shutil

import pctdiff
from support.books import column
from support.cases import DATA


def fault(folder, name):
    """Returns a copy, in the folder, of one of the sample files."""
    return shutil.copyfile(DATA / "faults" / name, folder / name.rpartition("/")[2])


def text_file(folder, lines, name="data.csv"):
    """Returns a file with these lines, which have spaces and a bar between them."""
    path = folder / name
    path.write_text(lines.replace(" | ", "\n") + "\n", encoding="utf-8")
    return path


def warnings_of(report, *codes):
    """Returns the distinct warnings of a run that have one of the codes, or all of them."""
    warnings = [warning for file in report.files for sheet in file.sheets for warning in sheet.warnings]
    return [warning for warning in dict.fromkeys(warnings) if not codes or warning.code in codes]


def told(path, *codes, **options):
    """Returns the warnings of a dry run."""
    return warnings_of(pctdiff.annotate(path, dry_run=True, **options), *codes)


def checked(path, **options):
    """Returns the cells under the header of each new column, by its key."""
    (file,) = pctdiff.annotate(path, **options).files
    return {key: column(file.output, letter) for key, letter in file.sheets[0].columns.items()}
