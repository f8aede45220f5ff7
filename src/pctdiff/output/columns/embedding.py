"""Puts the worksheet functions into a workbook as LAMBDA names."""

from pctdiff.errors import refusal
from pctdiff.functions import lambdas
from pctdiff.functions.catalog import FUNCTIONS
from pctdiff.xlsx.model import Book, Name


def clashes(book: Book) -> list[str]:
    """Returns the functions whose name the user has given to something of their own."""
    users_names = {table.name.upper() for sheet in book.sheets for table in sheet.tables}
    for name in book.names():
        if not lambdas.is_ours(name.name, name.formula, name.comment):
            users_names.add(name.name.upper())
    return [name for name in FUNCTIONS if name in users_names]


def embed_functions(book: Book) -> tuple[list[str], list[str]]:
    """Defines the functions. Returns the names added, and those that were there and are now current."""
    taken = clashes(book)
    added = []
    updated = []
    for function in FUNCTIONS.values():
        if function.name in taken:
            continue
        # Copying a sheet between workbooks leaves copies of our names that are scoped to it.
        scopes = {name.sheet for name in book.names() if name.name.upper() == function.name}
        for scope in {None, *scopes}:
            book.define(Name(function.name, lambdas.definition(function), scope, lambdas.comment(function)))
        if scopes:
            updated.append(function.name)
        else:
            added.append(function.name)
    return added, updated


def check_free(book: Book, needed: set[str]) -> None:
    """Refuses a workbook in which the user has taken the name of a function that is needed."""
    if not needed:
        return
    taken = sorted(needed.intersection(clashes(book)))
    if taken:
        cause = f"the workbook has a name of its own, {taken[0]}, which the new formulas would call."
        raise refusal("name-taken", cause, "Rename it in the Name Manager, or use --write formulas.")
