"""Puts the worksheet functions into a workbook as LAMBDA names."""

from pctdiff.errors import refusal
from pctdiff.functions import lambdas
from pctdiff.functions.catalog import FUNCTIONS
from pctdiff.xlsx.model import Book, Name


def clashes(book: Book) -> list[str]:
    """The functions whose name the user has given to something of their own."""
    own = {n.name.upper() for n in book.names() if not lambdas.is_ours(n.name, n.formula, n.comment)}
    own.update(table.name.upper() for sheet in book.sheets for table in sheet.tables)
    return [name for name in FUNCTIONS if name in own]


def embed_functions(book: Book) -> tuple[list[str], list[str]]:
    """Returns the names added, and those that were there already and are now current."""
    kept = clashes(book)
    added, updated = list[str](), list[str]()
    for function in FUNCTIONS.values():
        if function.name in kept:
            continue
        # Copying a sheet between workbooks leaves copies of our names that are scoped to it.
        scopes = {name.sheet for name in book.names() if name.name.upper() == function.name}
        for scope in {None, *scopes}:
            book.define(Name(function.name, lambdas.definition(function), scope, lambdas.comment(function)))
        (updated if scopes else added).append(function.name)
    return added, updated


def check_free(book: Book, needed: set[str]) -> None:
    if needed and (taken := sorted(needed.intersection(clashes(book)))):
        cause = f"the workbook has a name of its own, {taken[0]}, which the new formulas would call."
        raise refusal("name-taken", cause, "Rename it in the Name Manager, or use --write formulas.")
