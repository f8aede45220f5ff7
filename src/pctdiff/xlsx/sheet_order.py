"""Moves a sheet to the front. Names and views know a sheet by its place, so they change with it."""

from pctdiff.xlsx import markup
from pctdiff.xlsx.workbook import FileBook


def put_first(book: FileBook, title: str) -> None:
    """Makes a sheet the first, and the one that the workbook opens on."""
    package = book.package
    place = book.sheet_names.index(title)
    root = package.edit(package.main)
    listing = markup.find_all(root, "sheets")[0]
    entry = markup.find_all(listing, "sheet")[place]
    listing.remove(entry)
    listing.insert(0, entry)

    for name in markup.find_all(root, "definedNames", "definedName"):
        scope = markup.integer(name.get("localSheetId"), -1)
        if 0 <= scope <= place:
            name.set("localSheetId", "0" if scope == place else str(scope + 1))
    for view in markup.find_all(root, "bookViews", "workbookView"):
        view.attrib.pop("firstSheet", "")
        view.set("activeTab", "0")

    # A sheet that stayed selected would be grouped with the first, and take all that is typed there.
    for sheet in book.sheets:
        sheet.deselect()
    for part in package.related(package.main, "chartsheet"):
        for view in markup.find_all(package.tree(part), "sheetViews", "sheetView"):
            if view.attrib.pop("tabSelected", ""):
                package.edit(part)
