"""The commands `pctdiff template list` and `new`, which hand out the ready-made workbooks."""

from pathlib import Path
from typing import Annotated

import typer

from pctdiff.cli.options import Overwrite
from pctdiff.cli.terminal import show, tell
from pctdiff.templates.bundled import TEMPLATES, copy_template

app = typer.Typer(help="Ready-made workbooks that need no add-in.", no_args_is_help=True)
_OUTPUT = typer.Option("-o", "--output", metavar="OUT", help="An .xlsx file or a folder. Default: NAME.xlsx.")


@app.command("list")
def list_templates() -> None:
    """Show the templates and what each is for."""
    width = max(len(name) for name in TEMPLATES)
    for name, purpose in TEMPLATES.items():
        show(f"{name:{width}}  {purpose}")


@app.command()
def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help=f"One of {', '.join(TEMPLATES)}.")],
    output: Annotated[Path | None, _OUTPUT] = None,
    overwrite: Overwrite = False,
) -> None:
    """Write a fresh copy of a template."""
    tell(f"Wrote {copy_template(name, output, overwrite=overwrite)}")
