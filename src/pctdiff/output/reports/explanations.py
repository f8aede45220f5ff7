"""Puts into sentences the rules and the measures of some comparisons, for the summary and the report."""

from collections import defaultdict
from collections.abc import Sequence

from pctdiff.output.reports.digest import Digest


def rules(digests: Sequence[Digest]) -> list[str]:
    """Returns when a row passes, with the comparisons that each rule is for if there are several."""
    names_by_rule = defaultdict(list)
    for digest in digests:
        if digest.rule:
            names_by_rule[digest.rule].append(digest.name)
    if len(names_by_rule) == 1:
        return [f"A row passes when {rule}." for rule in names_by_rule]
    return [f"{'; '.join(names)}. A row passes when {rule}." for rule, names in names_by_rule.items()]


def definitions(digests: Sequence[Digest]) -> list[str]:
    """Returns a sentence for each distinct set of measures. One for many pairs names none of them."""
    alike = defaultdict(list)
    for digest in digests:
        if digest.definitions:
            alike[tuple(digest.definitions.values())].append(digest)
    return [_sentence(same) for same in alike.values()]


def _sentence(digests: Sequence[Digest]) -> str:
    first = digests[0]
    is_one_pair = len({digest.title for digest in digests}) == 1
    clauses = [
        f"{name if is_one_pair else _stem(name)} = {definition}"
        for name, definition in first.definitions.items()
    ]
    if first.legend:
        legend = first.legend if is_one_pair else "a is the first value, b the second"
        clauses.append(f"where {legend}")
    return "; ".join(clauses) + "."


def _stem(header: str) -> str:
    """Returns a measure's header without the names of its columns."""
    return header.partition(" (")[0].partition(",")[0]
