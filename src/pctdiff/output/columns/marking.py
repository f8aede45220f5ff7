"""Writes the hidden names that let the next run know a layout's columns."""

from pctdiff.output.columns.annotation import Annotation, NewColumn
from pctdiff.output.columns.layout import SheetLayout
from pctdiff.output.columns.run_record import headers_to_remember, named_columns, stored_run
from pctdiff.output.ownership import markers
from pctdiff.output.ownership.fingerprints import checksum, crc, fingerprint
from pctdiff.output.ownership.markers import Marker
from pctdiff.output.ownership.names import VERSION
from pctdiff.output.ownership.stored_runs import Details, store_details, store_run
from pctdiff.xlsx.model import ROW, Book


def mark_columns(book: Book, layout: SheetLayout) -> None:
    """Stores the settings and the details of each comparison, and a marker for each of its columns."""
    new_markers = []
    details: dict[str, Details] = {}
    for annotation in layout.annotations:
        run = stored_run(annotation.plan)
        digest = store_run(book, layout.sheet, run)
        if digest not in details:  # further blocks are found from the first
            details[digest] = Details(headers_to_remember(annotation.plan, run), {})
        for new in annotation.columns:
            new_markers.append(_marker(annotation, new, digest))
            if new.earlier and new.users_cells.foreign:
                cells = {new.earlier.digest_at(position) for position in new.users_cells.foreign}
                details[digest].foreign.setdefault(new.key, []).extend(sorted(cells))
    store_details(book, layout.sheet, details)
    markers.write(book, layout.sheet, new_markers, layout.outdated)


def _marker(annotation: Annotation, new: NewColumn, settings: str) -> Marker:
    plan = annotation.plan
    rows = _marked_rows(annotation, new)
    forms = annotation.formulas.forms(new.key)
    kinds = plan.kinds_with_value(new.key)
    if forms:
        values = sum(plan.target.kinds.count(kind) for kind in kinds) - len(new.users_cells.foreign)
    else:
        positions = plan.target.positions(*kinds)
        values = checksum(annotation.evaluation.value(new.key, position) for position in positions)
    old = new.earlier.marker if new.earlier else None
    return Marker(
        key=new.key,
        column=new.column,
        rows=rows,
        operands=tuple(plan.columns),
        formulas=tuple(fingerprint(form.replace(ROW, "1")) for form in forms),
        header=crc(new.title),
        values=max(values, 0),
        settings=settings,
        named=named_columns(plan),
        has_header=bool(plan.target.header),
        name=old.name if old and old.version == VERSION and old.rows[0] == rows[0] else "",
    )


def _marked_rows(annotation: Annotation, new: NewColumn) -> range:
    """Returns the numbers of the rows from the header to the last in which a later --force may act.

    They stop short of a cell of the user's below the rows that we had written.
    """
    region = annotation.plan.target
    first = region.header or annotation.rows[0]
    stop = annotation.rows.stop
    if new.earlier:
        kept = (region.scan.row_numbers[position] for position in new.kept)
        stop = min((number for number in kept if number >= new.earlier.marker.rows.stop), default=stop)
    return range(first, max(stop, first + 1))
