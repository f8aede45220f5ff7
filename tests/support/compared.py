"""Saves two small versions, and compares them."""

import xlsxwriter

import pctdiff


def save(path, version):
    """A version is CSV text, rows, or rows by sheet. A cell can be (value, format) or ("=A1", result)."""
    if isinstance(version, str):
        path = path.with_suffix(".csv")
        path.write_text(version, encoding="utf-8")
        return path
    with xlsxwriter.Workbook(path) as book:
        for title, rows in (version if isinstance(version, dict) else {"Data": version}).items():
            sheet = book.add_worksheet(title)
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    _write(book, sheet, row, column, cell)
    return path


def _write(book, sheet, row, column, cell):
    if isinstance(cell, str):
        sheet.write_string(row, column, cell)
    elif not isinstance(cell, tuple):
        sheet.write(row, column, cell)
    elif isinstance(cell[0], str):
        sheet.write_formula(row, column, cell[0], None, cell[1])
    else:
        sheet.write(row, column, cell[0], book.add_format({"num_format": cell[1]}))


def compare(folder, old, new, **options):
    paths = save(folder / "old.xlsx", old), save(folder / "new.xlsx", new)
    return pctdiff.diff(*paths, overwrite=True, **options)


def changes(report):
    """Returns the kind, the old cell and the new cell of each change."""
    return [(change.kind, change.old_cell, change.cell) for change in report.changes]
