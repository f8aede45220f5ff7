"""The commands `pctdiff addin install`, `uninstall`, `status` and `build`."""

from enum import StrEnum
from importlib import import_module
from pathlib import Path
from typing import Annotated, Protocol, cast

import typer

from pctdiff.addin.links import Link
from pctdiff.cli.options import Overwrite
from pctdiff.cli.terminal import show
from pctdiff.run.files import check_writable

app = typer.Typer(help="Put the functions into Excel on Windows, or into LibreOffice.", no_args_is_help=True)


class Host(StrEnum):
    """A host is a spreadsheet program that takes the functions."""

    EXCEL = "excel"
    LIBREOFFICE = "libreoffice"


class Installer(Protocol):
    """An installer is what each host's module offers."""

    def build(self, target: Path) -> None: ...
    def install(self) -> list[str]: ...
    def uninstall(self) -> list[str]: ...
    def status(self) -> list[Link]: ...


_MODULES = {Host.EXCEL: "pctdiff.addin.excel.installer", Host.LIBREOFFICE: "pctdiff.addin.libreoffice"}
_FILES = {Host.EXCEL: Path("pctdiff.xlam"), Host.LIBREOFFICE: Path("pctdiff.oxt")}

_OUTPUT = typer.Option("--output", "-o", help="Default: pctdiff.xlam or pctdiff.oxt.")
HostOption = Annotated[Host, typer.Option("--app", case_sensitive=False, help="The spreadsheet program.")]


def _installer(host: Host) -> Installer:
    # Imported only now, since Excel's brings in heavy libraries.
    return cast(Installer, import_module(_MODULES[host]))


@app.command()
def install(host: HostOption = Host.EXCEL) -> None:
    """Install the add-in for this user. Close the spreadsheet program first."""
    show("\n".join(_installer(host).install()))


@app.command()
def uninstall(host: HostOption = Host.EXCEL) -> None:
    """Remove the add-in."""
    show("\n".join(_installer(host).uninstall()))


@app.command()
def status(host: HostOption = Host.EXCEL) -> None:
    """Check the add-in and say how to mend it. Exit status 1 if a link is broken."""
    links = _installer(host).status()
    width = max(len(link.name) for link in links)
    for link in links:
        show(f"{'ok' if link.ok else 'BROKEN':6}  {link.name:{width}}  {link.detail}")
        if not link.ok and link.mend:
            show(f"{'':6}  {'':{width}}  {link.mend}")
    if not all(link.ok for link in links):
        raise typer.Exit(1)


@app.command()
def build(
    host: HostOption = Host.EXCEL,
    output: Annotated[Path | None, _OUTPUT] = None,
    overwrite: Overwrite = False,
) -> None:
    """Write the add-in to a file without installing it."""
    target = output or _FILES[host]
    check_writable(target, overwrite=overwrite)
    _installer(host).build(target)
    show(f"Wrote {target}")
