"""Says how a formula knows that its row is a cost: by the row's own cells, or else outright."""

from pctdiff.functions import formulas
from pctdiff.output.columns.terms import LONGEST_CONVERTIBLE, reference
from pctdiff.pass_rule.direction import ALWAYS, NEVER
from pctdiff.regions.costs import CostColumn, Costs
from pctdiff.regions.keys import key_text
from pctdiff.xlsx.model import Value

_MOST_SPELLINGS = 20


class CostTerms:
    def __init__(self, costs: Costs | None) -> None:
        self._costs = costs
        self._asked: list[tuple[CostColumn, dict[str, str]]] = []
        self.usual = ""
        if costs and costs.are_all:
            self.usual = ALWAYS
        elif costs:
            self._asked = [(column, _spellings(costs, column)) for column in costs.columns]
            self.usual = _any_of([_test(*asked) for asked in self._asked])

    @property
    def goes_by_place(self) -> bool:
        """Returns whether a row is a cost by the section that it stands in, which no formula can see."""
        return bool(self._costs and (self._costs.sections or self._costs.taken_off))

    @property
    def forms(self) -> list[str]:
        """Returns the terms of which every row's is one."""
        return list(dict.fromkeys([self.usual, ALWAYS, NEVER])) if self._costs else [self.usual]

    def unusual(self, rows: range) -> dict[int, str]:
        """Returns, by offset, the terms of the rows in which the usual one would be wrong."""
        if not self._costs or self._costs.are_all:
            return {}
        answers: list[list[bool | None]] = [[False] for _ in rows]
        for column, spellings in self._asked:
            cells = self._costs.region.scan.columns[column.column].values(rows.start, rows.stop)
            for own, text in zip(answers, map(_as_trimmed, cells), strict=True):
                own.append(None if text is None else (text.lower() in spellings) != column.is_negated)
        terms = {}
        for offset, is_cost in enumerate(self._costs.in_rows(rows)):
            if None in answers[offset] or any(answers[offset]) != is_cost:
                terms[offset] = ALWAYS if is_cost else NEVER
        return terms


def _as_trimmed(cell: Value) -> str | None:
    """Returns what TRIM makes of a cell, or None where that is an error or depends on the locale."""
    if cell is None or type(cell) is str:
        return " ".join(filter(None, (cell or "").split(" ")))
    if type(cell) is float and cell.is_integer() and abs(cell) < 1e15:
        return str(int(cell))
    return None


def _spellings(costs: Costs, column: CostColumn) -> dict[str, str]:
    """Returns the texts to look for, by their lower case: as the column has them, or else as given."""
    body = costs.region.body
    cells = dict.fromkeys(costs.region.scan.columns[column.column].values(body.start, body.stop))
    texts = [_as_trimmed(cell) for cell in cells if key_text(cell) in column.keys]
    spellings: dict[str, str] = {}
    for text in (*texts, *sorted(key for key in column.keys if "," not in key)):
        if text is not None and len(text) <= LONGEST_CONVERTIBLE and len(spellings) < _MOST_SPELLINGS:
            spellings.setdefault(text.lower(), text)
    return spellings


def _test(column: CostColumn, spellings: dict[str, str]) -> str:
    test = _any_of([f"TRIM({reference(column.column)})={formulas.text(text)}" for text in spellings.values()])
    return f"NOT({test})" if column.is_negated else test


def _any_of(tests: list[str]) -> str:
    if len(tests) > 1:
        return f"OR({','.join(tests)})"
    return tests[0] if tests else NEVER
