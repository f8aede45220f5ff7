"""Knows the columns of an earlier run by their headers and contents, where their markers are gone."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from pctdiff.comparing.evaluation import Evaluation
from pctdiff.measures.of_several import is_measure
from pctdiff.measures.verdicts import CHECK, NOTE
from pctdiff.output.columns.row_formulas import Formulas
from pctdiff.output.columns.titles import measure_title, pair_suffixes, rule_wordings
from pctdiff.output.ownership.candidates import Candidate
from pctdiff.output.ownership.earlier_columns import is_same_value
from pctdiff.output.ownership.fingerprints import crc, fingerprint
from pctdiff.output.ownership.handwriting import is_our_handwriting
from pctdiff.output.ownership.markers import Marker
from pctdiff.output.ownership.title_forms import Title, parse_title
from pctdiff.output.ownership.watched_columns import CONSTANT, FIRST_FORM, NOTHING, Form, WatchedColumn
from pctdiff.pass_rule.rule import LIMITS
from pctdiff.regions.headers import label, with_dates_as_shown
from pctdiff.xlsx.model import ROW

_RESULTS_COMPARED = 200


class Unmarked(NamedTuple):
    """These are the suspects of one table, with what it takes to judge them."""

    columns: Sequence[WatchedColumn] = ()
    deleted_keys: Collection[
        str
    ] = ()  # of columns that a spreadsheet deleted, so that any like them is a copy
    stale_markers: Sequence[Marker] = ()  # which may belong to a suspect
    # Evaluates the comparison by the rule in a verdict's header, if that can be done.
    by_rule: Callable[[str], Evaluation | None] = lambda rule: None


class Recognition(NamedTuple):
    """This is what came of looking at the suspects."""

    candidates: Sequence[Candidate] = ()  # each with a marker that describes it as it stands
    doubtful: Mapping[int, str] = {}  # the keys of the columns that only have a telling header


class _Match(NamedTuple):
    """A match is a suspect whose contents are mostly those of our column with that key."""

    key: str
    watched: WatchedColumn
    title: Title | None
    fingerprints: Sequence[str] = ()
    constants: Collection[int] = ()  # the positions of those that are ours
    is_untouched: bool = True
    reads_only_inputs: bool = False

    @property
    def is_unmistakable(self) -> bool:
        """Returns whether a column of the user's own would hardly look like this."""
        return bool(self.fingerprints) or (self.title is not None and self.title.is_telling)

    @property
    def shows_operands(self) -> bool:
        """Returns whether the column itself shows that it is this comparison's."""
        if self.reads_only_inputs or (self.title and self.title.suffix):
            return True
        return is_measure(self.key) and bool(self.constants)


def recognise(
    evaluation: Evaluation,
    unmarked: Unmarked,
    keys: Collection[str],
    taken: Collection[int],
    claimed: Collection[int],
) -> Recognition:
    """Returns the columns with these keys that can be shown to be ours.

    Columns that are `taken` are not looked at. Among them, markers gave this comparison the `claimed` ones.
    """
    examiner = _Examiner(evaluation, unmarked)
    suspects = [watched for watched in examiner.suspects if watched.column not in taken]
    matches = []
    for key in keys:
        if key not in unmarked.deleted_keys and (match := _only_one(examiner.matches(key, suspects))):
            matches.append(match)
            suspects.remove(match.watched)
    matches = _convincing(matches, evaluation, examiner.titles, claimed)
    recognised = {match.watched.column for match in matches}
    doubtful = {
        column: title.key
        for column, title in examiner.titles.items()
        if title.is_telling and column not in recognised and column not in taken
    }
    return Recognition([_candidate(match, evaluation) for match in matches], doubtful)


class _Examiner:
    """An examiner holds suspects against what one comparison writes, or wrote under another rule."""

    def __init__(self, evaluation: Evaluation, unmarked: Unmarked) -> None:
        self._evaluation = evaluation
        self._unmarked = unmarked
        self._plan = evaluation.plan
        self._region = self._plan.target
        self.titles = self._fitting_titles()
        self.suspects = [
            watched
            for watched in unmarked.columns
            if watched.column in self.titles or not self._region.header
        ]

    def matches(self, key: str, suspects: Sequence[WatchedColumn]) -> list[_Match]:
        """Returns the suspects that may be our column with this key."""
        matches = []
        for watched in suspects:
            title = self.titles.get(watched.column)
            if title is None or title.key == key:
                match = self._by_formulas(key, watched, title) or self._by_constants(key, watched, title)
                if match:
                    matches.append(match)
        return matches

    def _fitting_titles(self) -> dict[int, Title]:
        """Returns the suspects' titles, without those that name other operands."""
        if not self._region.header:
            return {}
        header = self._region.scan.position(self._region.header)
        suffixes = pair_suffixes(self._plan)
        titles = {}
        for watched in self._unmarked.columns:
            text = label(watched.cells[header])
            title = parse_title(with_dates_as_shown(text, self._region.top_rows, self._region.header))
            if title and (not title.suffix or any(suffix in title.text for suffix in suffixes)):
                titles[watched.column] = title.with_second(self._plan.operands[-1].label)
        naming = {column: title for column, title in titles.items() if title.first}
        others = {column for column, title in naming.items() if not self._names_our_first(title)}
        # Down a column, the formulas of all lags look alike. Only the headers tell them apart.
        if self._plan.settings.lag and others and len(others) == len(naming):
            return {column: title for column, title in titles.items() if title.suffix}
        return {column: title for column, title in titles.items() if column not in others}

    def _names_our_first(self, title: Title) -> bool:
        """Returns whether a title names this comparison's first operand, by its name or by a former one."""
        measure = self._plan.settings.known_measures.get(title.key)
        if measure is None:
            return False
        now = parse_title(measure_title(self._plan, measure))
        if title.first in (now and now.first, self._plan.labels[0]):
            return True
        return not self._plan.settings.lag and title.first not in self._region.names.values()

    @cached_property
    def _earlier_rule(self) -> str:
        return next((title.rule for title in self.titles.values() if title.key == CHECK), "")

    @cached_property
    def _evaluations(self) -> list[Evaluation]:
        """Returns the comparison as it is now and, if a verdict's header has another rule, as it was."""
        if not self._earlier_rule or self._earlier_rule in rule_wordings(self._plan):
            return [self._evaluation]
        earlier = self._unmarked.by_rule(self._earlier_rule)
        return [self._evaluation, earlier] if earlier else [self._evaluation]

    def _written(self, key: str) -> list[int]:
        return self._region.positions(*self._plan.kinds_with_value(key))

    def _by_formulas(self, key: str, watched: WatchedColumn, title: Title | None) -> _Match | None:
        """Returns a match if at least half of the column's cells have formulas of ours."""
        if not watched.forms:
            return None
        counts = Counter(watched.contents[position] for position in self._written(key))
        del counts[NOTHING]
        uses = {form: counts[number] for form, number in watched.forms.items() if counts[number]}
        uses = {form: count for form, count in uses.items() if self._reads_ours(key, form)}
        if not uses:
            return None
        each_forms = self._formulas(key)
        examples = [example for forms in each_forms for example in forms]
        fingerprints = {fingerprint(example) for example in examples}
        usual = {fingerprint(forms[0]) for forms in each_forms if forms}
        is_as_now = any(form.fingerprint in usual for form in uses)  # then any other form is the user's
        commonest = max(uses, key=lambda form: uses[form])
        if title and not is_as_now and not self._contradicts(key, watched):
            fingerprints |= self._in_our_handwriting(key, watched, uses, examples)
        ours = sum(count for form, count in uses.items() if form.fingerprint in fingerprints)
        if 2 * ours < counts.total():
            return None
        reads = commonest.reads or self._readable  # a lost reference says nothing
        return _Match(
            key,
            watched,
            title,
            sorted(fingerprints),
            is_untouched=ours == counts.total(),
            reads_only_inputs=key not in LIMITS and reads <= self._readable,
        )

    def _formulas(self, key: str) -> list[list[str]]:
        """Returns the forms of the column's formulas, the usual one first: now, and by its earlier rule."""
        each_forms = []
        for evaluation in self._evaluations:
            if key in evaluation.columns:
                anywhere = dict.fromkeys(evaluation.columns, 1)  # a fingerprint has no references
                forms = Formulas(evaluation, anywhere).forms(key)
                each_forms.append([form.replace(ROW, "1") for form in forms])
        return each_forms

    def _reads_ours(self, key: str, form: Form) -> bool:
        """Returns whether a formula reads all operands and, if it is a measure's, no other data."""
        if key in LIMITS or form.reads is None:
            return True
        if not form.reads.issuperset(self._plan.columns):
            return False
        return key in (CHECK, NOTE) or form.reads <= self._readable

    @cached_property
    def _readable(self) -> set[int]:
        """Returns the columns that a measure's formula may read."""
        resolved = self._plan.resolved
        companions = {column for beside in resolved.companions for column in beside.columns}
        return {*resolved.columns, *companions, *self.titles}

    def _in_our_handwriting(
        self, key: str, watched: WatchedColumn, uses: Mapping[Form, int], examples: Sequence[str]
    ) -> set[str]:
        """Returns the fingerprints of formulas that another release wrote, or this one with other options.

        A plain pair has one form for all rows, so any further form there is the user's.
        """
        forms = sorted(uses, key=lambda form: uses[form], reverse=True)
        has_one_form = len(set(self._plan.columns)) == 2 and not self._plan.mixes_percentages
        rule_text = self._earlier_rule if key in (CHECK, NOTE, *LIMITS) else ""
        return {
            form.fingerprint
            for form in (forms[:1] if has_one_form else forms)
            if form.fingerprint and is_our_handwriting(watched.examples[form], examples, rule_text)
        }

    def _contradicts(self, key: str, watched: WatchedColumn) -> bool:
        """Returns whether most stored results of a measure's formulas are other numbers than ours."""
        if key not in self._plan.settings.known_measures:
            return False
        votes = []
        for position in self._written(key)[:_RESULTS_COMPARED]:
            stored = watched.cells[position]
            fresh = self._evaluation.value(key, position)
            if watched.contents[position] >= FIRST_FORM and type(stored) is float and type(fresh) is float:
                scales = (1, 100, 0.01)  # --fraction may have been given then, or only now
                votes.append(any(is_same_value(stored * scale, fresh) for scale in scales))
        return 2 * sum(votes) < len(votes)

    def _by_constants(self, key: str, watched: WatchedColumn, title: Title | None) -> _Match | None:
        """Returns a match if at least half of the column's cells hold our values; with no header, all."""
        if title is None and not self._starts_as_ours(key, watched):
            return None
        filled = [position for position in self._written(key) if watched.contents[position] != NOTHING]
        constants = [position for position in filled if watched.contents[position] == CONSTANT]
        agreeing: set[int] = set()
        for evaluation in self._evaluations:
            if key in evaluation.columns:
                same = {
                    position
                    for position in constants
                    if is_same_value(watched.cells[position], evaluation.value(key, position))
                }
                agreeing = max(agreeing, same, key=len)
        is_untouched = len(agreeing) == len(filled)
        if 2 * len(agreeing) < len(filled) or not (title or (filled and is_untouched)):
            return None
        return _Match(key, watched, title, constants=agreeing, is_untouched=is_untouched)

    def _starts_as_ours(self, key: str, watched: WatchedColumn) -> bool:
        """Returns whether a column's first cells hold our values. Most need no further look."""
        first = islice(self._region.each_position(*self._plan.kinds_with_value(key)), _RESULTS_COMPARED)
        return all(is_same_value(watched.cells[row], self._evaluation.value(key, row)) for row in first)


def _only_one(matches: Sequence[_Match]) -> _Match | None:
    """Returns the match that is ours, or None if it cannot be told from a copy.

    Formulas come before constants. Of different headers the longer is ours, for it gave way to the other.
    """

    def rank(match: _Match) -> tuple[bool, int]:
        return bool(match.fingerprints), len(match.title.text) if match.title else 0

    best = max(matches, key=rank, default=None)
    if best is None or sum(rank(match) == rank(best) for match in matches) > 1:
        return None
    return best


def _convincing(
    matches: Sequence[_Match], evaluation: Evaluation, titled: Collection[int], claimed: Collection[int]
) -> list[_Match]:
    """Returns the matches that can be neither the user's own columns nor those of another comparison.

    `titled` are the columns with a header that fits, and `claimed` those that markers gave the comparison.
    """
    filled = [match for match in matches if match.fingerprints or match.constants]
    untouched = [match for match in filled if match.is_untouched]
    is_whole_run = evaluation.plan.settings.write == "values" and len(untouched) == len(evaluation.columns)
    # Constants under an everyday header count only along with other columns of ours.
    if not (claimed or any(match.is_unmistakable for match in matches) or len(untouched) > 1 or is_whole_run):
        return []
    # Verdicts, notes and empty columns are alike in all comparisons. Only their place says whose they are.
    anchors = {*claimed, *(match.watched.column for match in matches if match.shows_operands)}
    ours_between = {*titled, *(match.watched.column for match in matches)}

    def follows_anchor(column: int) -> bool:
        while column not in anchors and column in ours_between:
            column -= 1
        return column in anchors

    return [match for match in matches if follows_anchor(match.watched.column)]


def _candidate(match: _Match, evaluation: Evaluation) -> Candidate:
    """Returns a candidate with the marker that the column would have, but for its name and its checksum."""
    region = evaluation.plan.target
    numbers = region.scan.row_numbers
    header = match.watched.cells[region.scan.position(region.header)] if region.header else ""
    marker = Marker(
        key=match.key,
        column=match.watched.column,
        rows=range(numbers[region.span[0]], numbers[region.span[-1]] + 1),
        operands=tuple(evaluation.plan.columns),
        formulas=tuple(match.fingerprints),
        header=crc(str(header)),
        values=0,
    )
    return Candidate(marker, match.watched, marker.operands, match.constants)
