"""The command `pctdiff embed`."""

from typing import Any

import pctdiff
from pctdiff.cli.options import File, given, with_flags
from pctdiff.cli.terminal import tell


@with_flags
def embed(file: File, **flags: Any) -> None:
    """Put the functions into a workbook (Excel 365 and 2024)."""
    report = pctdiff.embed(file, **given(flags))
    tell(f"Wrote {report.output}")
    for word, names in (("Added", report.added), ("Updated", report.updated)):
        if names:
            tell(f"  {word} {', '.join(names)}")
    for warning in report.warnings:
        tell(f"  ! {warning}")
