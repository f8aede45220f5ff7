"""A sum treats each cell as a lone one is treated, leaves totals out, nets sides, and names its rows."""

import pytest

from support.books import make
from support.judging import recalculation_differences
from support.matched import READING, Match

BUDGET = READING / "bud1.csv"
LEDGER = {"key": "Account", "value": "Budget=Amount", "repeats": "sum", "preset": "variance", "limit": 10}
SUMS = {"key": "Key", "value": "Amount", "repeats": "sum", "limit": 5}
NOT_ADDED = "its key stands more than once, with values that cannot be added up"


def ledger(folder, table, **options):
    return Match(folder, BUDGET, table, **LEDGER | options)


def sums(folder, **options):
    match = Match(folder, READING / "sums-a.csv", READING / "sums-b.csv", **SUMS | options)
    firsts = [first for first, _ in match.pairs]
    return match, dict(zip(match.column("Key"), zip(firsts, match.column("Check"), strict=True), strict=True))


def test_what_is_not_known_is_never_zero(tmp_path):
    match, by_key = sums(tmp_path, missing="zero", nondetect="half")
    assert by_key == {
        "A": ("n/a", "REVIEW"),
        "B": (None, "FAIL"),
        "C": (None, "FAIL"),
        "D": ("n/a", "REVIEW"),
        "E": (55, "PASS"),
        "F": ("n/a", "REVIEW"),
    }
    assert match.column("From rows") == ["2, 3", "4, 5", "6", "7", "8, 9", "10, 11"]
    (warning,) = match.warned("substituted")
    assert warning.endswith(
        "sums-a.csv: In a sum, a result under a detection limit was replaced by half of it in row 8."
    )


@pytest.mark.parametrize(("missing", "verdict"), [("review", "REVIEW"), ("skip", None)])
def test_only_blanks_are_as_one_blank(tmp_path, missing, verdict):
    _, by_key = sums(tmp_path, missing=missing)
    assert by_key["B"] == by_key["C"] == (None, verdict)
    assert by_key["F"] == by_key["D"] == ("n/a", verdict)
    assert "E" not in by_key


@pytest.mark.parametrize("missing", ["skip", "zero"])
def test_a_blank_or_a_dash_beside_numbers_adds_nothing_if_the_user_says_so(tmp_path, missing):
    match = ledger(tmp_path, "Account,Amount|6100,|6100,600|6100,-|6100,400", missing=missing)
    assert match.pairs == [(1000, 1000)]


@pytest.mark.parametrize(("codes", "total"), [(("U", ""), 1000), (("U", "U"), 600), (("J", ""), 1200)])
def test_a_qualifier_counts_once(tmp_path, codes, total):
    table = "Account,Amount,Qualifier|6100,400,{}|6100,800,{}".format(*codes)
    match = ledger(tmp_path, table, nondetect="half", add="change")
    assert match.column("Change") == [total - 1000 or None]
    assert bool(match.warned("substituted")) == ("U" in codes)


@pytest.mark.parametrize(
    "lines",
    [
        "Amount,Qualifier|6100,600,|6100,400,R",
        "Amount,Qualifier|6100,600,|6100,400,U",
        "Amount,Qualifier|6100,1000,|6100,,U",
        "Amount|6100,600 J|6100,400 cal",
        "Amount|6100,1300|6100,300 Cr",
        "Amount,Side|6100,1300,Dr|6100,300,|6100,5,Cr",
        "Amount,Side|6100,1300 Cr,Dr|6100,300,Cr",
    ],
)
def test_what_would_be_a_guess_is_set_aside(tmp_path, lines):
    budget = "Account,Budget|6100,1000|7000,0"
    match = Match(tmp_path, budget, f"Account,{lines}|7000,0", **LEDGER, missing="zero")
    assert (match.column("Account"), {reason for _, reason in match.left}) == (["7000"], {NOT_ADDED})


def test_amounts_formatted_in_two_currencies_are_set_aside(tmp_path):
    table = [["Account", "Amount"], [6100, (600, '"$"0')], [6100, (400, '"€"0')], [7000, 1]]
    match = Match(tmp_path, "Account,Budget|6100,1000|7000,1", make(tmp_path / "gl.xlsx", table), **LEDGER)
    assert (match.pairs, match.report.unmatched_to_review) == ([(1, 1)], 3)


def test_a_subtotal_is_left_out_and_named(tmp_path):
    match = ledger(tmp_path, READING / "gl_subtotal.csv")
    assert (match.pairs, match.column("From rows"), match.left) == ([(1000, 1000)], ["2, 3"], [])
    (warning,) = match.warnings
    assert warning.endswith("gl_subtotal.csv: Taken for totals, and so left out of the sums: row 4.")


def test_a_subtotals_formula_is_left_out(tmp_path):
    match = Match(tmp_path, READING / "bud.csv", READING / "gl_subx.xlsx", **LEDGER)
    assert (match.pairs, match.column("Check")) == ([(1000, 1000), (2000, 2000)], ["PASS", "PASS"])
    assert match.warned("totals")[0].endswith("rows 4, 6.")


def wide(*entries):
    """Returns a ledger of one account whose rows are all too full to be taken for totals by their looks."""
    lines = [f"6100,Travel,{'J7' if entry[0] != ',' else ''},{entry}" for entry in entries]
    return "|".join(["Account,Name,Journal,Memo,Amount", *lines])


@pytest.mark.parametrize(
    ("entries", "went_in"),
    [
        (["Flight,600", "Hotel,400", "Sub-total,1000"], "2, 3"),
        (["Flight,600", "Hotel,400", "TOTAL:,1000"], "2, 3"),
        (["Flight,600", "Hotel,400", "Account total,999"], "2, 3"),
        (["Flight,600", "Hotel,400", "Total for 6100 - Travel,999"], "2, 3"),
        (["Flight,600", "Hotel,400", "Total March,1000"], "2, 3"),
        (["Flight,600", "Hotel,400", "Closing balance,1000"], "2, 3"),
        (["Flight,600", "Hotel,400", ",1000"], "2, 3"),
        (["Total March,1000", "Flight,600", "Hotel,400"], "3, 4"),
        (["Flight,1000", "Total Travel,1000"], "2"),
        (
            ["A,100", "B,200", "Jan total,300", "C,300", "D,400", "Feb total,700", "Q1 total,1000"],
            "2, 3, 5, 6",
        ),
        (["A,100", "B,200", "C,300", "Subtotal,600", "D,400", "Subtotal,400"], "2 to 4, 6"),
    ],
)
def test_a_total_is_known_by_its_label_and_by_adding_up(tmp_path, entries, went_in):
    match = ledger(tmp_path, wide(*entries))
    assert (match.pairs, match.column("From rows")) == ([(1000, 1000)], [went_in])
    assert len(match.warned("totals")) == 1


@pytest.mark.parametrize(
    "entries",
    [
        ["Flight,250", "Hotel,250", "Car,500"],
        ["Flight,600", "Hotel,300", "Total Wine,100"],
        ["Shell,500", "Total Energies,500"],
        ["Total Energies,250", "Total Energies,250", "Total Energies,500"],
        ["Flight,500", ",500"],
    ],
)
def test_an_entry_that_only_looks_like_a_total_goes_in(tmp_path, entries):
    match = ledger(tmp_path, wide(*entries))
    assert (match.pairs, match.warnings) == ([(1000, 1000)], [])


def test_debit_and_credit_are_netted(tmp_path):
    match = ledger(tmp_path, READING / "gl_dc.csv")
    assert (match.pairs, match.column("Check"), match.warnings) == ([(1000, 1000)], ["PASS"], [])
    assert match.column("Debit/Credit") == ["net"]
    assert 'debit and credit in B ("Debit/Credit")' in str(match.sheet.read)


TWO_ACCOUNTS = "Account,Budget|6100,1000|4000,-50"


@pytest.mark.parametrize(
    "table",
    [
        "Account,Amount,Side|6100,1300,Dr|6100,300,Cr|4000,50,Cr",
        "Account,Type,Amount|6100,D,1300|6100,C,300|4000,C,50",
        "Account,Amount,Dr/Cr|6100,1300,DR|6100,-300,CR|4000,-50,CR",
        "Account,Amount,Dr/Cr|6100,-1300,DR|6100,300,CR|4000,50,CR",
        "Account,Amount,Side|6100,900,Debit|6100,-100,Credit|4000,50,Credit",
        "Account,Amount|6100,1300 Dr|6100,300 Cr|4000,50 Cr",
        "Account,Amount|6100,1300.00DR|6100,300.00CR|4000,50.00CR",
        "Account,Amount|6100,1300 Debit|6100,300 Credit|4000,50 Credit",
        "Account,Memo,Amount,Side|6100,A,1300,Dr|6100,B,300,Cr|6100,Total March,1000,|4000,C,50,Cr",
    ],
)
def test_a_side_may_be_typed_or_stand_in_a_column(tmp_path, table):
    match = Match(tmp_path, TWO_ACCOUNTS, table, **LEDGER)
    assert (match.pairs, match.column("Check")) == ([(1000, 1000), (-50, -50)], ["PASS", "PASS"])


@pytest.mark.parametrize(
    ("debit", "credit", "signs"),
    [
        ('0.00" Dr"', '0.00" Cr"', (1, 1)),
        ('0" Dr";0" Cr"', '0" Dr";0" Cr"', (1, -1)),
        ('0" Cr";0" Dr"', '0" Cr";0" Dr"', (-1, 1)),
        ('0;0" Cr"', '0;0" Cr"', (1, -1)),
        ('0;0" Dr"', '0;0" Dr"', (-1, 1)),
    ],
)
def test_a_side_may_be_shown_by_the_format(tmp_path, debit, credit, signs):
    table = [["Account", "Amount"], [6100, (1300 * signs[0], debit)], [6100, (300 * signs[1], credit)]]
    table.append([4000, (50 * signs[1], credit)])
    match = Match(tmp_path, TWO_ACCOUNTS, make(tmp_path / "gl.xlsx", table), **LEDGER)
    assert (match.pairs, match.column("Check")) == ([(1000, 1000), (-50, -50)], ["PASS", "PASS"])


def test_both_files_are_netted_and_cents_leave_no_residue(tmp_path):
    first = "Key,Amount,Side|k,0.1,Dr|k,0.2,Dr|k,0.3,Cr|j,$5 Cr,"
    match = Match(tmp_path, first, "Key,Amount|k,0|j,$5.00 Cr", **SUMS)
    assert (match.pairs, match.column("Check")) == ([(0, 0), ("-$5", "-$5")], ["PASS", "PASS"])


def test_a_lone_amount_with_no_side_needs_review(tmp_path):
    table = "Account,Amount,Side|6100,1300,Dr|6100,300,Cr|4000,50,"
    match = Match(tmp_path, TWO_ACCOUNTS, table, **LEDGER, missing="skip")
    assert (match.pairs, match.report.unmatched_to_review) == ([(1000, 1000)], 2)
    assert "neither debit nor credit" in match.left[0][1]


@pytest.mark.engine
def test_libreoffice_calculates_what_is_stored(tmp_path):
    outputs = [
        sums(tmp_path, missing=how, nondetect="half")[0].output.rename(tmp_path / f"{how}.xlsx")
        for how in ("skip", "zero")
    ]
    outputs.append(ledger(tmp_path, READING / "gl_dc.csv").output)
    assert recalculation_differences(outputs, tmp_path) == {}
