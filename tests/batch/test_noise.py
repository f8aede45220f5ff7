"""No cell shows the digits that binary arithmetic adds."""

import pytest

from support.books import annotate, load, pairs

CENTS = [[7219113.35, 7267438.11], [601012.13, 600128.95]]


def format_of_change(tmp_path, rows, **options):
    output, _ = annotate(pairs(tmp_path / "q.xlsx", rows), add="change", **options)
    return load(output)["D2"].number_format


@pytest.mark.parametrize("write", ["formulas", "values", "functions"])
def test_cents_are_shown_as_cents_and_stored_as_they_are_calculated(tmp_path, write):
    assert format_of_change(tmp_path, CENTS, write=write) == "0.00"
    assert load(tmp_path / "q.annotated.xlsx")["D2"].value == 7267438.11 - 7219113.35


@pytest.mark.parametrize(
    ("rows", "code"),
    [
        ([[90, 110], [1.5, 2.75]], "General"),
        ([[100, 100.1], [0.012, 0.0195]], "0.0###"),
        ([[0.3000000000000001, 0.3]], "0.0"),
        ([["100 mg", "100.1 mg"]], '0.0" mg"'),
        ([[(7219113.35, "#,##0"), 7267438.11]], "#,##0"),
        ([*CENTS, [1e-9, 3e-9]], "General"),
        ([*CENTS * 1500, [1, 1.125]], "0.00#####"),
    ],
)
def test_the_format_hides_no_digit_of_a_result(tmp_path, rows, code):
    assert format_of_change(tmp_path, rows) == code
