from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pctdiff.values import quantities
from pctdiff.values.decimal_style import DecimalStyle
from pctdiff.values.quantities import Nondetect, Unreadable, parse


def read(text, *others, mark=None):
    return DecimalStyle([text, *others], mark).value(parse(text))


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("US$ 1,200.50", 1200.5, "USD"), ("EUR 3,5", 3.5, "€"), ("($1,200.00)", -1200, "$"),
        ("$(1,200.00)", -1200, "$"), ("(5 kg)", -5, "kg"), ("12,50- €", -12.5, "€"), ("CHF 12.-", 12, "CHF"),
        ("1\xa0234,5", 1234.5, ""), ("1\u202f234,5", 1234.5, ""), ("1’250.5", 1250.5, ""), (".5", 0.5, ""),
        ("5.", 5, ""), ("'42", 42, ""), ("12 %", 0.12, "%"), ("7%", 0.07, "%"), ("300 K", 300, "K"),
        ("0.5 M", 0.5, "M"), ("5m", 5, "m"), ("3 µg/m³", 3, "μg/m3"), ("20 °C", 20, "°C"), ("٤٢", 42, ""),
        ("12 CFU/100 mL", 12, "CFU/100 mL"), ("4 mg NO3/L", 4, "mg NO3/L"), ("2 m s-1", 2, "m s-1"),
        ("1.234.567", 1234567, ""), ("1234,567", 1234.567, ""), ("–3", -3, ""), ("5 nm", 5, "nm"),
    ],
)  # fmt: skip
def test_forms(text, value, unit):
    assert (read(text), str(parse(text).unit)) == (value, unit)


@pytest.mark.parametrize(
    "text",
    [
        "5 ft 6 in",
        "5ft6in",
        "1h30",
        "10²",
        "1½",
        "$5M",
        "5 million",
        "3 k€",
        "1.2M",
        "1-Jan",
        "3 March",
        "12:30",
        "01.02.2024",
        "3rd",
        "--5",
        "-(5)",
        "(5",
        "1,23,4",
        "12 34",
        "S1",
        "1e999",
        "nan",
        "inf",
        "5 ± 1",
        "~5",
        "2 x 10",
        "1,234.5,6",
        "Nitrate",
        "under review",
        "U12",
        "U-238",
        "Nd2O3",
        "5 or less",
        "12 kg approx",
    ],
)
def test_what_is_not_one_number_is_unreadable(text):
    assert isinstance(parse(text), Unreadable)


@pytest.mark.parametrize(
    ("text", "limit"),
    [("<0.1", 0.1), ("< 0,5 mg/L", 0.5), ("≤2", 2), ("ND (0.2)", 0.2), ("ND<0.2", 0.2), ("0.5 U", 0.5),
     ("<LOQ", None), ("n.d.", None), ("Not detected", None), ("bdl", None)],
)  # fmt: skip
def test_results_below_detection(text, limit):
    found = parse(text)
    assert isinstance(found, Nondetect)
    assert (found.limit and DecimalStyle([text]).value(found.limit)) == limit


def test_an_undecided_mark_is_said():
    assert read("1,800") == 1800
    assert "--decimal ','" in DecimalStyle(["1,800"]).assumption
    assert DecimalStyle(["1,800", "2.5"]).assumption is None
    assert "Both" in DecimalStyle(["1,5", "2.5"]).assumption


def test_a_given_mark_binds():
    assert read("1,800", mark=",") == 1.8
    assert read("1.5", mark=",") is None


@given(
    st.integers(-(10**12), 10**12),
    st.sampled_from([",.", ".,", " ,", "'."]),
    st.sampled_from(["{}", "{} kg", "{} €"]),
)
def test_any_grouped_amount_reads_back(cents, marks, form):
    text = form.format(f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks)))
    assert read(text) == cents / 100


@given(st.text("0123456789.,-+()eE%$€<k/' ", max_size=12) | st.text(max_size=8))
def test_any_text_has_an_answer(text):
    assert isinstance(parse(text), quantities.Quantity | Nondetect | Unreadable | None)


BEFORE = ["", "$", "€ ", "EUR ", "Rs.", "-", "−", "(", "($", "-$", "+", "'", ".", ",", "<", "ND ", "Q", "．"]
AFTER = [
    "", " mg/L", "%", " %)", ")", "-", ".-", ",-", ".", " €", " J", "J", " U", " mg/m3", " H2", "e2", " e2",
    " 500", "'500", ":30", " CFU/100 mL", " J ug/L", "k", " May", "nd", "²", " ft 6 in", "/2", "٤",
]  # fmt: skip


@given(st.from_regex(r"[0-9]{1,4}([.,][0-9]{1,4}){0,3}", fullmatch=True))
def test_a_text_that_is_read_by_its_form_says_what_it_says_alone(digits):
    for before, after in product(BEFORE, AFTER):
        text = before + digits + after
        assert parse(text) == quantities._read(quantities._tidy(text)), text
