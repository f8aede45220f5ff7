"""Builds the workbooks: `python -m tools.template_builder.build FOLDER`."""

from importlib import import_module
from pathlib import Path

import typer
from openpyxl import Workbook

from pctdiff.run.files import replacing
from pctdiff.templates.bundled import TEMPLATES
from tools.template_builder.saving import finished


def build(name: str) -> bytes:
    """Returns a template's .xlsx file, as the module of its name in `designs` fills it."""
    book = Workbook()
    book.remove(book.worksheets[0])
    design = import_module(f"tools.template_builder.designs.{name.replace('-', '_')}")
    chart = design.fill(book)
    book.properties.creator = "pctdiff"
    book.properties.title = book.worksheets[0]["A1"].value
    return finished(book, chart)


def build_all(folder: Path) -> None:
    """Writes every template into FOLDER."""
    for name in TEMPLATES:
        with replacing(folder / f"{name}.xlsx", overwrite=True) as file:
            file.write(build(name))


if __name__ == "__main__":
    typer.run(build_all)
