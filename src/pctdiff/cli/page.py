"""The command `pctdiff page`."""

from pathlib import Path
from typing import Annotated

import typer

from pctdiff.cli.options import Overwrite
from pctdiff.cli.terminal import tell

_OUTPUT = typer.Option("-o", "--output", metavar="OUT", help="Where to write it.")


def page(
    output: Annotated[Path, _OUTPUT] = Path("pctdiff.html"),
    overwrite: Overwrite = False,
) -> None:
    """Build one offline HTML file, for people with no Python."""
    from pctdiff.page.build import write_page

    write_page(output, overwrite=overwrite)
    tell(f"Wrote {output} ({output.stat().st_size / 1e6:.1f} MB). It opens with a double click.")
