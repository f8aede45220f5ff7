"""Which rows `match` pairs, and what becomes of the others."""

import datetime
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pctdiff
from pctdiff import WorkbookError
from pctdiff.matching import pairing
from pctdiff.matching.by_parent import by_parent
from support import cli
from support.books import make, rows
from support.judging import FAIL, PASS, REVIEW, Calculated, Sheet, recalculation_differences

TOP = ["Key", "Value"]
FAMILY = {"id": "ID", "parent": "Parent", "key": None}
WELLS = [["ID", "Parent", "Type", "Value"], ["W1", None, "N", 10], ["W2", None, "N", 20]]
WELLS += [["D1", "W1", "FD", 11], ["D2", "W1", "LR", 30]]


class Matched:
    def __init__(self, folder, *tables, **options):
        paths = [
            Sheet(*([*row, None] for row in table)).write(folder / f"{name}.xlsx")
            for name, table in zip("ab", tables, strict=False)
        ]
        self.output = folder / "o.xlsx"
        options = {"key": "Key", "value": "Value", "limit": 20, "add": "change", "force": True} | options
        self.report = pctdiff.match(*paths, output=self.output, **options)
        self.sheet = self.report.files[0].sheets[0]
        self.header, *self.rows = rows(self.output)
        self.pairs = [
            tuple(row[ord(x) - ord("A")] for x in (self.sheet.a, self.sheet.b)) for row in self.rows
        ]
        self.verdicts = [row[-2] for row in self.rows]
        self.left = [tuple(row[:3]) for row in rows(self.output, "Unmatched")[1:]]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (2002, "2002.0"), (2002, "2002,00"), ("0072", '="0072"'), ((72, "0000"), "0072"), ("0072", "'0072"),
        (1.5, "1.5"), ("Ab 1", "aB\xa0 1 "), ("Café", "Cafe\u0301"), ("\ufeffA", "A"), (True, "TRUE"),
        (123456789012345, "123456789012345"), ((datetime.date(2024, 3, 1), "d mmm"), "2024-03-01 00:00:00"),
        ((datetime.datetime(2024, 3, 1, 9, 30), "d mmm h:mm"), "2024-03-01T09:30:00"), ("MW-1", "MW‑1"),
    ],
)  # fmt: skip
def test_one_key_as_two_programs_save_it(tmp_path, one, other):
    assert Matched(tmp_path, [TOP, [one, 5]], [TOP, [other, 6]]).pairs == [(5, 6)]


def test_a_key_padded_with_nul(tmp_path):
    (tmp_path / "a.csv").write_text("Key,Value\nj,1\nk\0,2\n")
    second = make(tmp_path / "b.xlsx", [TOP, ["j", 1], ["k", 2]])
    options = {"key": "Key", "value": "Value", "encoding": "utf-8", "dry_run": True}
    assert pctdiff.match(tmp_path / "a.csv", second, **options).pairs == 2


@pytest.mark.parametrize(("one", "other"), [("007", 7), ("1.10", "1.1"), ("1.000", 1), ("1E5", 100000)])
def test_keys_that_only_look_alike(tmp_path, one, other):
    found = Matched(tmp_path, [TOP, ["k", 1], [one, 5]], [TOP, ["k", 1], [other, 6]])
    assert (found.report.pairs, found.report.unmatched) == (1, 2)


def test_sections_1_and_1_0_of_one_file_are_not_added_up_unnoticed(tmp_path):
    found = Matched(tmp_path, [TOP, ["1", 5], ["1.0", 6]], [TOP, [1, 11]], repeats="sum")
    assert dict(zip(found.header, found.rows[0], strict=True))["Rows added (a)"] == 2


REPEATED = [TOP, ["k", 0.1], ["j", 5], ["k", 0.2], ["k", 4]], [TOP, ["k", 4], ["k", 0.3], ["j", 5]]


@pytest.mark.parametrize(
    ("how", "pairs", "left"),
    [("aside", [(5, 5)], 5), ("sum", [(4.3, 4.3), (5, 5)], 0), ("order", [(0.1, 4), (5, 5), (0.2, 0.3)], 1)],
)
def test_a_key_that_repeats(tmp_path, how, pairs, left):
    found = Matched(tmp_path, *REPEATED, repeats=how)
    assert (found.pairs, found.report.unmatched_to_review) == (pairs, left)


@pytest.mark.parametrize(
    "cells",
    [
        ("1 kg", "2 lb"),
        (1, "lost"),
        (1, "<2"),
        (1, None),
        (1, "n/a"),
        ("1 Cr", 2),
        ("1%", "2%"),
        (1, Calculated("=2", 0)),
    ],
)
def test_what_cannot_be_added_up_is_set_aside(tmp_path, cells):
    first = [TOP, ["j", 1], *(["k", cell] for cell in cells)]
    found = Matched(tmp_path, first, [TOP, ["j", 1], ["k", 3]], repeats="sum", missing="review")
    assert found.pairs == [(1, 1)]
    assert ["cannot be added" in reason for _, _, reason in found.left] == [True] * 3


def test_the_partner_of_what_cannot_be_added_is_not_compared_with_zero(tmp_path):
    first = [TOP, ["j", 1], ["k", 1], ["k", "lost"]]
    found = Matched(tmp_path, first, [TOP, ["j", 1], ["k", 3]], repeats="sum", missing="zero")
    assert (found.pairs, found.report.unmatched_to_review) == ([(1, 1)], 3)


@pytest.mark.parametrize(("nondetect", "total"), [("limit", 3), ("half", 2)])
def test_a_sum_takes_what_a_non_detect_counts_as(tmp_path, nondetect, total):
    found = Matched(
        tmp_path, [TOP, ["k", 1], ["k", "<2"]], [TOP, ["k", 3]], repeats="sum", nondetect=nondetect
    )
    assert found.pairs == [(total, 3)]


def test_a_sum_keeps_its_unit(tmp_path):
    first = [[*TOP, "Unit"], ["k", 1, None], ["k", 2, "kg"], ["j", "$1.50", None], ["j", "$2.00", None]]
    found = Matched(tmp_path, first, [[*TOP, "Unit"], ["k", 3, "lb"], ["j", "$3.50", None]], repeats="sum")
    assert (found.pairs, found.verdicts) == ([(3, 3), ("$3.5", "$3.50")], [REVIEW, PASS])


def test_each_duplicate_of_a_parent_makes_a_pair(tmp_path):
    found = Matched(tmp_path, WELLS, **FAMILY)
    assert (found.pairs, found.verdicts) == ([(10, 11), (10, 30)], [PASS, FAIL])
    assert found.left == [("a.xlsx", 3, "no partner")]


def test_where_picks_duplicates_and_not_parents(tmp_path):
    found = Matched(tmp_path, WELLS, where="Type=FD", **FAMILY)
    assert (found.pairs, found.left) == ([(10, 11)], [])


def test_where_with_repeats_adds_up_only_what_it_picks(tmp_path):
    found = Matched(tmp_path, [*WELLS, ["D1", "W1", "LR", 5]], where="Type=FD", repeats="sum", **FAMILY)
    assert found.pairs == [(10, 11)]


def test_a_file_without_the_column_of_where_follows_the_other(tmp_path):
    first = [[*TOP, "Site"], ["j", 1, "N"], ["k", 2, "S"]]
    found = Matched(tmp_path, first, [TOP, ["j", 1], ["k", 9], ["new", 3]], where="Site=N")
    assert (found.pairs, found.left) == ([(1, 1)], [("b.xlsx", 4, "no partner")])


@pytest.mark.parametrize(
    ("how", "verdicts", "left", "open_rows"),
    [("review", [PASS], 2, 2), ("skip", [PASS], 2, 0), ("zero", [PASS, FAIL, FAIL], 0, 0)],
)
def test_a_row_with_no_partner(tmp_path, how, verdicts, left, open_rows):
    found = Matched(tmp_path, [TOP, ["j", 1], ["old", 2]], [TOP, ["new", 3], ["j", 1]], missing=how)
    assert (found.verdicts, found.report.unmatched, found.report.unmatched_to_review) == (
        verdicts,
        left,
        open_rows,
    )
    assert [(row[0], row[3]) for row in found.rows] == [("j", 0), ("old", -2), ("new", 3)][: len(verdicts)]


@pytest.mark.parametrize("how", ["skip", "zero"])
def test_a_duplicate_without_its_parent_always_needs_review(tmp_path, how):
    found = Matched(tmp_path, [*WELLS, ["D9", "W9", "FD", 1]], missing=how, **FAMILY)
    assert found.report.unmatched_to_review == 1


def test_a_parent_whose_duplicate_was_filtered_out_is_not_compared_with_zero(tmp_path):
    table = [*WELLS, ["D3", "W2", "LR", 21]]
    assert Matched(tmp_path, table, where="Type!=LR", missing="zero", **FAMILY).pairs == [(10, 11)]


LOW = [[*TOP, "RL"], ["j", 4, 1], ["k", 10, 5], ["l", 10, 1], ["m", 10, 1]]
DILUTED = [[*TOP, "RL"], ["j", 12, 5], ["k", 16, 1], ["l", 16, 1], ["m", 16, "see lab"]]


def test_a_level_is_the_larger_of_the_two_rows(tmp_path):
    found = Matched(tmp_path, LOW, DILUTED, below="5*RL", abs_limit="2*RL")
    assert found.verdicts == [PASS, PASS, FAIL, REVIEW]


def test_units_in_the_two_files_headers(tmp_path):
    def matched(first, second):
        return Matched(tmp_path, [TOP, [None, first], ["k", 5]], [TOP, [None, second], ["k", 5]])

    assert matched("ug/L", "mg/L").verdicts == [REVIEW]
    same = matched("ug/L", "µg/L")
    assert (same.verdicts, same.header[1:3]) == ([PASS], ["Value (a)", "Value (b)"])


def test_a_unit_column_in_one_file_only(tmp_path):
    first = [[*TOP, "Unit"], ["j", 5, "ug/L"], ["k", 5, "mg/L"]]
    found = Matched(
        tmp_path, first, [["Key", "Value (mg/L)"], ["j", 5], ["k", 5]], value="Value=Value (mg/L)"
    )
    assert found.verdicts == [REVIEW, PASS]


def test_each_value_has_its_own_qualifiers(tmp_path):
    top = ["Key", "Lead", "Lead Qual", "Zinc", "Zinc Qual"]
    first, second = [top, ["k", 5, None, 5, "U"]], [top, ["k", 5, None, 5, None]]
    report = Matched(tmp_path, first, second, value=["Lead", "Zinc"]).report
    assert [(x.check.passed, x.check.review) for x in report.files[0].sheets] == [(1, 0), (0, 1)]


def test_the_qualifier_of_another_value_is_not_taken(tmp_path):
    top = ["Key", "Lead", "Qual", "Zinc", "Qual"]
    first, second = [top, ["k", 5, None, 5, "U"]], [top, ["k", 5, None, 5, "U"]]
    assert Matched(tmp_path, first, second, value="Lead").verdicts == [PASS]


def test_a_formula_with_no_result_needs_review(tmp_path):
    found = Matched(tmp_path, [TOP, ["k", Calculated("=2+3", 0)]], [TOP, ["k", 0]], missing="zero")
    assert (found.verdicts, found.sheet.rows.uncached) == ([REVIEW], 1)


def test_keys_with_placeholder_results_pair_nothing(tmp_path):
    with pytest.raises(WorkbookError, match="no key"):
        Matched(tmp_path, [TOP, [Calculated('="k"', 0), 1]], [TOP, [0, 1]])


def test_totals_are_paired_but_not_judged(tmp_path):
    table = [TOP, ["j", 1], ["k", 2], ["Total", 3]]
    found = Matched(tmp_path, table, table)
    assert (found.verdicts, found.report.unmatched) == ([PASS, PASS, None], 0)


def test_a_second_table_on_the_sheet_needs_a_range(tmp_path):
    table = [TOP, ["j", 1], [], ["Value", "Key"], [2, "k"]]
    with pytest.raises(WorkbookError, match="--range"):
        Matched(tmp_path, table, table)
    assert Matched(tmp_path, table, table, range="A4:B5").pairs == [(2, 2)]


@pytest.mark.parametrize("odd", [["other", 1], ["k", "lost"], ["k", Calculated("=1", 0)], ["k", None]])
def test_the_closing_lines_are_no_all_clear_while_something_is_open(tmp_path, odd):
    first = Sheet(*([*row, None] for row in (TOP, ["j", 1], odd))).write(tmp_path / "a.xlsx")
    second = make(tmp_path / "b.xlsx", [TOP, ["j", 1], ["k", 1]])
    run = cli(
        "match", first, second, "--key", "Key", "--value", "Value", "--limit", 5, "-o", tmp_path / "o.xlsx"
    )
    assert (run.returncode, "1 passed" in run.stderr, "0 failed" in run.stderr) == (1, True, False)


@pytest.mark.engine
def test_libreoffice_calculates_what_is_stored(tmp_path):
    runs = {
        "levels": ((LOW, DILUTED), {"below": "5*RL", "abs_limit": "2*RL"}),
        "sums": (REPEATED, {"repeats": "sum"}),
        "zeros": (([TOP, ["j", 1], ["old", "2 kg"]], [TOP, ["new", 3], ["j", 1]]), {"missing": "zero"}),
        "uncached": (([TOP, ["k", Calculated("=2+3", 0)]], [TOP, ["k", 0]]), {}),
        "headers": (([TOP, [None, "ug/L"], ["k", 5]], [TOP, [None, "mg/L"], ["k", 5]]), {}),
    }
    outputs = [
        Matched(tmp_path, *tables, **options).output.rename(tmp_path / f"{name}.xlsx")
        for name, (tables, options) in runs.items()
    ]
    assert recalculation_differences(outputs, tmp_path) == {}


names = st.sampled_from(["", "a", "b", "c", "d"])


@given(st.lists(st.tuples(names, names), max_size=8), st.booleans())
def test_every_row_is_paired_or_set_aside_and_only_a_parent_is_paired_twice(table, in_order):
    keys = dict(enumerate(table))
    for found in (by_parent(keys, keys, in_order), pairing.by_type(keys, [["a", "b"]], in_order)):
        parents = {first for first, _ in found.pairs}
        placed = [*parents, *(second for _, second in found.pairs), *(x.position for x in found.unmatched)]
        assert Counter(placed) == Counter(list(keys))


@pytest.mark.parametrize("in_order", [False, True])
def test_many_duplicates_of_an_id_that_many_rows_have(in_order):
    keys = {n: ("X", "") if n < 5 else (f"D{n}", "X") for n in range(9)}
    found = by_parent(keys, keys, in_order)
    assert found.pairs == ([(0, n) for n in range(5, 9)] if in_order else [])
    left = (
        dict.fromkeys(range(1, 5), pairing.NO_PARTNER) if in_order else dict.fromkeys(keys, pairing.SEVERAL)
    )
    assert {row.position: row.reason for row in found.unmatched} == left
