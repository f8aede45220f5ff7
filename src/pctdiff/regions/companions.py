"""Finds the columns that say more of a value: its unit, its side of a ledger, and its lab qualifiers."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from pctdiff.regions.contents import Kind, kind_in_header, words_of
from pctdiff.regions.owners import Owners, Ownership, Table
from pctdiff.values import units


@dataclass(frozen=True)
class Companions:
    """These are the columns that say more of one value."""

    unit: int | None = None
    qualifiers: tuple[int, ...] = ()
    side: int | None = None
    detection_limit: int | None = None
    limit_units: tuple[int, ...] = ()  # of its limits in amounts, which must be its own
    # These may be its own. The rows that they would change are to review.
    doubtful_qualifiers: tuple[int, ...] = ()
    doubtful_units: tuple[int, ...] = ()

    @property
    def unit_columns(self) -> list[int]:
        """Returns the columns that together state its unit."""
        return [column for column in (self.unit, self.side) if column]

    @property
    def watched(self) -> list[int]:
        """Returns the columns that never change a value, but may keep its row from being judged."""
        return [*self.limit_units, *self.doubtful_qualifiers, *self.doubtful_units]

    @property
    def columns(self) -> list[int]:
        named = [self.detection_limit] if self.detection_limit else []
        return [*self.unit_columns, *self.qualifiers, *named, *self.watched]

    def moved(self, place_of: Callable[[int], int | None]) -> "Companions":
        """Returns them as they stand on another sheet, which may lack some."""

        def each(columns: Sequence[int]) -> tuple[int, ...]:
            return tuple(filter(None, map(place_of, columns)))

        return Companions(
            unit=place_of(self.unit) if self.unit else None,
            qualifiers=each(self.qualifiers),
            side=place_of(self.side) if self.side else None,
            detection_limit=place_of(self.detection_limit) if self.detection_limit else None,
            limit_units=each(self.limit_units),
            doubtful_qualifiers=each(self.doubtful_qualifiers),
            doubtful_units=each(self.doubtful_units),
        )


def companions(
    table: Table,
    values: Sequence[int],
    given: Mapping[Kind, Sequence[int | None]],
    limits: Collection[int],
) -> list[Companions]:
    """Returns each value's companions.

    `given` has each value's column of UNITS or of QUALIFIERS, if the user has named them. `limits` are the
    columns of the limits in amounts.
    """
    taken = {column for columns in given.values() for column in columns}
    unit_owners = _unit_owners(table, values, _of_kind(table, Kind.UNITS) - taken)
    side_owners = Ownership(table, values, _of_kind(table, Kind.SIDES) - taken, is_symmetric=True).owners()
    qualifier_owners = {} if Kind.QUALIFIERS in given else _qualifier_owners(table, values, taken)

    each = []
    for index, value in enumerate(values):
        own = Companions(
            unit=_nearest(_owned_by(value, unit_owners), value),
            qualifiers=_owned_by(value, qualifier_owners),
            side=_nearest(_owned_by(value, side_owners), value),
            limit_units=tuple(column for limit in limits for column in _owned_by(limit, unit_owners)),
            doubtful_qualifiers=_in_doubt(qualifier_owners),
            doubtful_units=_in_doubt(unit_owners),
        )
        if Kind.UNITS in given:
            own = _with_given_unit(own, table, given[Kind.UNITS][index])
        if Kind.QUALIFIERS in given:
            column = given[Kind.QUALIFIERS][index]
            own = replace(own, qualifiers=(column,) if column else ())
        each.append(own)
    return each


def is_companion(header: str) -> bool:
    """Returns whether a header alone marks a companion: Unit and Dup Q do, Unit price and Q1 do not."""
    words = words_of(header)
    if len(words) > 1 and len(words[-1]) == 1 and not kind_in_header(words[-1]):  # Unit 1, unit_x
        words = words[:-1]
    return bool(kind_in_header(header) and kind_in_header(words[-1])) and words[0] != "units"


def _of_kind(table: Table, *kinds: Kind) -> set[int]:
    return {column for column in table.beside_numbers if table.contents[column].kind in kinds}


def _unit_owners(table: Table, values: Sequence[int], columns: set[int]) -> Owners:
    """Returns the owners of the columns of units. One serves all values, unless a header has a unit."""
    owners = Ownership(table, values, columns, is_symmetric=True).owners()
    own = [column for column, owner in owners.items() if set(owner) & set(values)]
    if len(own) == 1:
        others = set(values) - set(owners[own[0]])
        is_named = own[0] in table.named
        if not (
            is_named and any(units.in_header(table.headers.get(other, "")) != units.BARE for other in others)
        ):
            owners[own[0]] = tuple(values)
    return owners


def _qualifier_owners(table: Table, values: Sequence[int], taken: Collection[int | None]) -> Owners:
    """Returns the owners of the columns of qualifiers. Mere codes must be sparse and beside a value."""
    beside_values = {column for value in values for step in (-1, 1) for column in table.run(value, step)}
    columns = _of_kind(table, Kind.QUALIFIERS, Kind.CODES) | (_of_kind(table, Kind.ODD_CODES) & beside_values)
    owners = {}
    for column, owner in (
        Ownership(table, values, columns.difference(taken), is_symmetric=False).owners().items()
    ):
        contents = table.contents[column]
        is_ours = not owner or not set(owner).isdisjoint(values)
        is_sparse_beside = contents.kind is Kind.CODES and contents.is_sparse and column in beside_values
        if owner and is_ours and (contents.kind is Kind.QUALIFIERS or is_sparse_beside):
            owners[column] = owner
        elif is_ours and contents.changes_results:
            owners[column] = ()
    return owners


def _owned_by(value: int, owners: Owners) -> tuple[int, ...]:
    return tuple(sorted(column for column, owner in owners.items() if value in owner))


def _in_doubt(owners: Owners) -> tuple[int, ...]:
    return tuple(sorted(column for column, owner in owners.items() if not owner))


def _nearest(columns: Sequence[int], value: int) -> int | None:
    return min(columns, key=lambda column: (column < value, abs(column - value)), default=None)


def _with_given_unit(own: Companions, table: Table, column: int | None) -> Companions:
    if column is None:
        return replace(own, unit=None, side=None, limit_units=(), doubtful_units=())
    if column in table.contents and table.contents[column].kind is Kind.SIDES:
        return replace(own, side=column, doubtful_units=())
    return replace(own, unit=column, doubtful_units=())
