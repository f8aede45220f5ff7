"""The Excel tables of a file."""

from pctdiff.xlsx import markup, size_caps
from pctdiff.xlsx.markup import Element
from pctdiff.xlsx.model import Table, TableColumn
from pctdiff.xlsx.references import Area


def describe(root: Element) -> Table:
    name = root.get("displayName") or root.get("name", "")
    area = Area.parse(root.get("ref"))
    if area is None:
        raise size_caps.damaged(f"the table {name} has no range")
    headers = tuple(markup.decode_text(column.get("name", "")) for column in _columns(root))
    return Table(
        name,
        area,
        headers,
        has_header=root.get("headerRowCount") != "0",
        has_totals=markup.integer(root.get("totalsRowCount")) > 0,
        growable=root.get("tableType", "worksheet") == "worksheet" and len(headers) == len(area.columns),
    )


def put_column(root: Element, new: TableColumn) -> None:
    """Updates a column of the table, or adds the one right after its last."""
    area = describe(root).area
    columns = _columns(root)
    if new.column > area.right:
        listing = markup.find_all(root, "tableColumns")[0]
        last_id = max(markup.integer(column.get("id")) for column in columns)
        columns.append(markup.append(listing, "tableColumn", id=last_id + 1))
        listing.set("count", str(len(columns)))
        for element in (root, *markup.find_all(root, "autoFilter")):
            element.set("ref", widened(element.get("ref"), area, new.column))
    column = columns[new.column - area.left]
    column.set("name", stored_name(new.name))
    for old in markup.find_all(column, "calculatedColumnFormula"):
        column.remove(old)
    if new.formula:
        markup.insert(column, "calculatedColumnFormula", ()).text = new.formula


def widened(reference: str | None, table: Area, last_column: int) -> str:
    """Returns the range of a table or of its filter, out to a new last column."""
    area = Area.parse(reference) or table
    return str(area._replace(right=last_column))


def stored_name(name: str) -> str:
    """Returns a column's name as its attribute holds it: XML would turn a bare line break into a space."""
    return markup.encode_text(name).replace("\n", "_x000a_").replace("\t", "_x0009_")


def _columns(root: Element) -> list[Element]:
    return markup.find_all(root, "tableColumns", "tableColumn")
