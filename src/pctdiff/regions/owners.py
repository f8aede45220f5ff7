"""Tells whose a column of units, sides or qualifiers is: by its header if that names a column, else by place.

First  Unit  Second  Unit         each belongs to the value on its left
Flag  First  Flag  Second         each to the value on its right
First  Second  Unit 1  Unit 2     in order
First  Second  Unit               one for all
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import TypeAlias

from pctdiff.regions.contents import Contents, Kind, other_words, words_of

# For each column, the columns of numbers that it belongs to. None do where that cannot be told.
Owners: TypeAlias = dict[int, tuple[int, ...]]

_BEFORE, _AFTER = -1, 1
_STEM_LENGTH = 3  # Dup stands for Duplicate
_BESIDE_NUMBERS = (Kind.UNITS, Kind.SIDES, Kind.QUALIFIERS, Kind.CODES, Kind.ODD_CODES)


class Table:
    """These are a table's columns, each with its header and what it holds. One not listed is empty."""

    def __init__(self, headers: Mapping[int, str], contents: Mapping[int, Contents]) -> None:
        self.headers = headers
        self.contents = contents
        self.numbers = {column for column, own in contents.items() if own.kind is Kind.NUMBERS}
        self.beside_numbers = {column for column, own in contents.items() if own.kind in _BESIDE_NUMBERS}

    def is_empty(self, column: int) -> bool:
        return column > 0 and (column not in self.contents or self.contents[column].kind is Kind.EMPTY)

    def run(self, column: int, step: int) -> list[int]:
        """Returns the columns of units, sides and codes that follow a column directly, on one side."""
        run = []
        while (column := column + step) in self.beside_numbers:
            run.append(column)
        return run

    def next_numbers(self, column: int, step: int) -> int | None:
        """Returns the column of numbers that a column stands beside, on one side."""
        beyond = column + step * (len(self.run(column, step)) + 1)
        return beyond if beyond in self.numbers else None

    def stem(self, column: int) -> tuple[str, ...]:
        """Returns a header's words, without the letter or digits that tell it from its namesakes."""
        first, *others = words_of(self.headers.get(column, "")) or ("",)
        return (first, *(word for word in others if len(word) > 1 and not word.isdigit()))

    @cached_property
    def named(self) -> dict[int, int]:
        """Returns the column of numbers that each header speaks of more than of any other, if it does."""
        by_stem = defaultdict(list)
        for column in self.numbers:
            for stem in self._stems(column):
                by_stem[stem].append(column)
        named = {}
        for column in self.beside_numbers:
            shared = Counter(owner for stem in self._stems(column) for owner in by_stem.get(stem, ()))
            best = shared.most_common(2)
            if len(best) == 1 or (best and best[0][1] > best[1][1]):
                named[column] = best[0][0]
        return named

    def names_in_full(self, column: int, owner: int) -> bool:
        return self._stems(owner) <= self._stems(column)

    def _stems(self, column: int) -> set[str]:
        words = other_words(self.headers.get(column, ""))
        return {word if word.isdigit() else word[:_STEM_LENGTH] for word in words}


class Ownership:
    """Finds the owners of some columns of one kind, for a comparison of `values`."""

    def __init__(
        self, table: Table, values: Sequence[int], columns: Collection[int], *, is_symmetric: bool
    ) -> None:
        """With `is_symmetric`, as for units, it makes no difference which of the values has which column."""
        self._table = table
        self._values = sorted(values)
        self._columns = set(columns)
        self._is_symmetric = is_symmetric
        self._named = self._by_header()
        self._served = {owner for (owner,) in self._named.values()}

    def owners(self) -> Owners:
        owners = dict(self._named)
        unnamed = self._columns - owners.keys()
        if len(self._columns) == 1 and all(map(self._is_sign_between_values, unnamed)):
            return owners | dict.fromkeys(unnamed, ())
        if beside := {column for column in unnamed if self._neighbours(column)}:
            owners |= self._by_place(beside)
        return owners | self._of_the_rest(unnamed - owners.keys(), owners)

    def _by_header(self) -> Owners:
        """Returns the owners that headers name. Other numbers must be named in full, or be beside it."""
        table = self._table
        owners: Owners = {}
        for column in self._columns & table.named.keys():
            owner = table.named[column]
            is_beside = owner in (table.next_numbers(column, _BEFORE), table.next_numbers(column, _AFTER))
            if owner in self._values or is_beside or table.names_in_full(column, owner):
                owners[column] = (owner,)
        return owners

    def _neighbours(self, column: int) -> list[int]:
        """Returns the values that a column stands beside."""
        beside = (self._table.next_numbers(column, step) for step in (_BEFORE, _AFTER))
        return [value for value in beside if value in self._values and value]

    def _is_sign_between_values(self, column: int) -> bool:
        """Returns whether a column of < and > may be the flag of one value, or the prefix of the next."""
        contents = self._table.contents[column]
        return contents.has_only_signs and not contents.is_headed_so and len(self._neighbours(column)) == 2

    def _by_place(self, columns: set[int]) -> Owners:
        """Returns the owners of the columns that stand beside a value, if they follow a pattern."""
        if owners := self._on_one_side(columns):
            return owners
        signs = {column for column in columns if self._table.contents[column].has_only_signs}
        if signs and signs != columns:  # as in Prefix, First, Qual, Prefix, Second, Qual
            of_signs, of_codes = self._on_one_side(signs), self._on_one_side(columns - signs)
            if of_signs and of_codes:
                return of_signs | of_codes
        neighbours = {column: self._only_neighbour(column) for column in columns}
        if all(neighbours.values()) and self._served.union(*neighbours.values()) >= set(self._values):
            return neighbours
        return {}

    def _only_neighbour(self, column: int) -> tuple[int, ...]:
        """Returns the value beside a column, unless it has numbers on its other side too."""
        beside = [self._table.next_numbers(column, step) for step in (_BEFORE, _AFTER)]
        return tuple(self._neighbours(column)) if None in beside else ()

    def _on_one_side(self, columns: set[int]) -> Owners:
        """Returns the owners if all the columns stand after theirs, or all before, and it is plain which."""
        sides = [step for step in (_AFTER, _BEFORE) if self._may_stand(step, columns)]
        if len(sides) == 2:
            sides = self._likelier_sides(columns)
        if len(sides) != 1:
            return {}
        return {column: (self._table.next_numbers(column, -sides[0]) or 0,) for column in columns}

    def _may_stand(self, step: int, columns: set[int]) -> bool:
        """Returns whether each column has numbers to belong to on that side, and each value room for one."""
        table = self._table
        if not all(table.next_numbers(column, -step) for column in columns):
            return False
        unserved = set(self._values) - self._served
        counts = [len(columns.intersection(table.run(value, step))) for value in unserved]
        if counts and (max(counts) == 0 or not all(self._has_room(value, step) for value in unserved)):
            return False
        is_uneven = bool(counts) and min(counts) == 0 and max(counts) > 1
        return not is_uneven or self._are_headed(columns)

    def _has_room(self, value: int, step: int) -> bool:
        """Returns whether a value has a column of this kind on one side, or an empty one that may be that."""
        run = self._table.run(value, step)
        return not self._columns.isdisjoint(run) or self._table.is_empty(value + step * (len(run) + 1))

    def _likelier_sides(self, columns: set[int]) -> list[int]:
        """Returns the side on which more of the values have a column, or else more of all the numbers."""
        of_values = {step: self._with_a_column(self._values, step, columns) for step in (_AFTER, _BEFORE)}
        if of_values[_AFTER] == of_values[_BEFORE]:
            counts = {
                step: self._with_a_column(self._table.numbers, step, self._columns) for step in of_values
            }
        elif self._are_headed(columns) or all(
            self._table.contents[column].has_only_signs for column in columns
        ):
            counts = of_values
        else:  # the other side may have a column that happens to be empty
            return [_AFTER] if of_values[_AFTER] > of_values[_BEFORE] else [_AFTER, _BEFORE]
        return [step for step, count in counts.items() if count == max(counts.values())]

    def _with_a_column(self, numbers: Collection[int], step: int, columns: set[int]) -> int:
        return sum(not columns.isdisjoint(self._table.run(column, step)) for column in numbers)

    def _are_headed(self, columns: Collection[int]) -> bool:
        return all(self._table.contents[column].is_headed_so for column in columns)

    def _of_the_rest(self, columns: set[int], owners: Owners) -> Owners:
        """Returns the owners of the columns that neither a header nor a pattern has placed."""
        own = [column for column, owner in owners.items() if set(owner) & set(self._values)]
        if not own:
            return self._without_a_pattern(sorted(columns))
        is_complete = {owners[column][0] for column in own} >= set(self._values)
        stems = {self._table.stem(column) for column in own}
        return {column: self._of_one_more(column, stems, is_complete) for column in columns}

    def _without_a_pattern(self, columns: Sequence[int]) -> Owners:
        """Returns the owners where no value has a column yet."""
        values = tuple(self._values)
        is_headed = self._are_headed(columns)
        if len(values) == 1:
            return self._of_a_single_value(columns)
        if len(columns) == 1 and (self._is_symmetric or is_headed):
            before = tuple(value for value in values if value < columns[0])
            stands_between = 0 < len(before) < len(values)
            return {columns[0]: before[-1:] if stands_between and not self._is_symmetric else values}
        are_namesakes = len({self._table.stem(column) for column in columns}) == 1
        if len(columns) == len(values) and (self._is_symmetric or (are_namesakes and is_headed)):
            return {column: (value,) for column, value in zip(columns, values, strict=True)}
        beside = [column for column in columns if self._neighbours(column)]
        if len(beside) == 1 and self._is_symmetric:  # the others are in doubt, unless they are its namesakes
            stems = {self._table.stem(beside[0])}
            return {column: self._of_one_more(column, stems, False) for column in columns} | {
                beside[0]: values
            }
        return dict.fromkeys(columns, ())

    def _of_a_single_value(self, columns: Sequence[int]) -> Owners:
        """Returns the owners where there is one value, whose the nearest is: Result, RL, Unit, Flag."""
        if not columns:
            return {}
        (value,) = self._values
        nearest, *others = sorted(columns, key=lambda column: (abs(column - value), column < value))
        is_contested = bool(self._neighbours(nearest)) and not self._only_neighbour(nearest)
        is_sure = self._is_symmetric or self._are_headed([nearest]) or not is_contested
        stems = {self._table.stem(nearest)}
        owners = {column: self._of_one_more(column, stems, is_complete=True) for column in others}
        return owners | {nearest: (value,) if is_sure else ()}

    def _of_one_more(
        self, column: int, stems: Collection[tuple[str, ...]], is_complete: bool
    ) -> tuple[int, ...]:
        """Returns the owners of a further column. `stems` are the headers of those that the values have."""
        theirs = self._other_numbers(column)
        is_single = len(self._values) == 1
        is_headed = self._table.contents[column].is_headed_so
        if theirs and self._table.stem(column) in stems:
            return theirs
        if theirs and is_complete and (self._is_symmetric or not (is_single or is_headed)):
            return theirs
        if is_single and (is_headed or not theirs):
            return tuple(self._values)
        return ()

    def _other_numbers(self, column: int) -> tuple[int, ...]:
        """Returns the numbers beside a column that are not compared, those before it first."""
        beside = (self._table.next_numbers(column, step) for step in (_BEFORE, _AFTER))
        return tuple(other for other in beside if other and other not in self._values)[:1]
