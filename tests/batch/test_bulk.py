"""Each way of taking many rows at once must equal the plain way of taking one."""

from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pctdiff.comparing import inputs
from pctdiff.comparing.earlier_rows import Earlier
from pctdiff.comparing.readings import CellReader
from pctdiff.functions import formulas
from pctdiff.measures.measure import Numbers
from pctdiff.measures.of_pair import ABS_DIFF, PCT_CHANGE, PCT_DIFF
from pctdiff.output.columns import text_numbers
from pctdiff.pass_rule.amounts import Values
from pctdiff.regions.packed import FilledColumns
from pctdiff.regions.series import Series
from pctdiff.values import quantities
from pctdiff.values.cells import NA
from pctdiff.values.decimal_style import DecimalStyle
from pctdiff.xlsx.digits import floats
from pctdiff.xlsx.model import UNCACHED, DateSerial
from support.books import annotate, load, make

finite = st.floats(allow_nan=False, allow_infinity=False)
number_like = st.text("0019,.- \0", max_size=9) | finite.map("{:,.2f}".format)
RUNS = {
    "numbers": [number / 3 for number in range(300)],
    "one text": ["mg/L"] * 300,
    "few texts": ["a", "", None, True, NA, UNCACHED] * 50,
    "many texts": [f"{number * 7.5:,.2f}" for number in range(5000)],
    "with a NUL": [f"é\0{number}" for number in range(300)],
    "dates": [DateSerial(float(number)) for number in range(300)],
    "mixed": [1.0, "x", None],
}


@given(st.lists(st.sampled_from(sorted(RUNS)), min_size=1, max_size=4), st.data())
def test_a_series_gives_back_what_it_was_given(names, data):
    series, values, styles = Series(), [], []
    for index, name in enumerate(names):
        series.extend(RUNS[name], own := [index * 200] * len(RUNS[name]))
        values, styles = values + RUNS[name], styles + own
    start, stop = sorted(data.draw(st.integers(0, len(values) - 1)) for _ in "ab")
    part = values[start:stop]
    others = {offset: value for offset, value in enumerate(part) if type(value) is not float}
    assert (series.values(start, stop), series[start], list(series.styles)) == (part, values[start], styles)
    assert series.non_numeric_in(start, stop) == others
    odd = {offset: value for offset, value in others.items() if not (isinstance(value, str) and "." in value)}
    assert dict(series.odd_cells(start, stop)) == odd
    spelt = dict(zip(RUNS["many texts"], (number * 7.5 for number in range(5000)), strict=True))
    assert list(series.numbers) == [x if type(x) is float else spelt.get(x, 0) for x in values]
    assert series.values(start, stop) == part
    assert (None in series.non_numeric_values) == (None in values)
    assert series.with_value([start], NA).values(0, len(values)) == [
        *values[:start],
        NA,
        *values[start + 1 :],
    ]


@pytest.mark.parametrize("back", [1, 70_000])
def test_partners_near_and_far(back):
    values = [f"t{number}" if number % 7 == 0 else float(number) for number in range(75_000)]
    (series := Series()).extend(values, [1] * len(values))
    partners = [p - back if p >= back and p % 2 else p for p in range(len(values))]
    expected = [None if partner == own else values[partner] for own, partner in enumerate(partners)]
    assert Earlier(partners).take(series).values(0, len(values)) == expected


def test_more_kinds_of_row_than_a_byte_tells_apart():
    rows, filled = [frozenset([number % 400]) for number in range(900)], FilledColumns()
    filled.extend(rows[:200])
    filled.extend(rows[200:])
    assert (list(filled), filled[555], filled[3:700]) == (rows, rows[555], rows[3:700])


@pytest.mark.parametrize("kinds", [1, 5, 400])
def test_rows_are_counted_by_their_kind(kinds):
    rows, filled = [frozenset([number % kinds]) for number in range(900)], FilledColumns()
    filled.extend(even := [rows[0]] * 50)
    filled.extend(rows)
    assert filled.counts(20, 700) == Counter((even + rows)[20:700])


@given(st.lists(number_like | st.none()), st.sampled_from(".,"))
def test_numbers_as_text(cells, mark):
    reader = CellReader(DecimalStyle([], mark))
    assert quantities.are_usual(cells) == [quantities.are_usual([cell, None])[0] for cell in cells]
    found = reader.bare_numbers(dict(enumerate(cells)))
    assert repr(found) == repr({offset: reader.read(cells[offset]).number for offset in found})


@given(st.lists(number_like | st.none() | finite))
def test_a_series_reads_the_usual_numbers_as_text(cells):
    reader = CellReader(DecimalStyle([], "."))
    (series := Series()).extend(cells)
    odd = dict(series.odd_cells(0, len(cells)))
    expected = [0.0 if offset in odd else reader.read(cell).number for offset, cell in enumerate(cells)]
    assert repr(list(series.numbers)) == repr(expected)


@given(
    st.lists(
        finite.map(repr) | st.integers().map(str) | st.sampled_from(["-0", ".5", "+1", "07"]), min_size=1
    )
)
def test_reading_many_numbers(texts):
    assert repr(floats(",".join(texts).encode())) == repr(list(map(float, texts)))


@given(st.lists(finite | st.floats(0, 1e-3)))
def test_spelling_many_numbers(numbers):
    assert list(text_numbers.literals(numbers)) == list(map(formulas.number, numbers))


@given(st.lists(st.tuples(finite, finite), min_size=1, max_size=4))
def test_a_column_worked_out_in_bulk_is_what_the_functions_give(rows):
    numbers = Numbers(Values(*zip(*rows, strict=True)), ["a", "b"], {})
    for measure in (ABS_DIFF, PCT_DIFF, PCT_CHANGE):
        assert measure.values(numbers) == replace(measure, in_bulk=None).values(numbers)


@pytest.mark.parametrize(
    "options", [{}, {"limit": "Limit"}, {"limit": 20, "missing": "zero", "nondetect": "half"}]
)
def test_odd_rows_that_are_alike_get_what_each_would_get_alone(tmp_path, monkeypatch, options):
    cells = [0, 5, 0.5, None, "<0.5", "TBD", "n/a", "5%", True, "1,234.50", "7 mg"]
    rows = [["S", a, b, limit] for limit in (20, 20, "10%", -1) for a in cells for b in cells]
    source = make(tmp_path / "in.xlsx", [["Id", "Old", "New", "Limit"], *rows])

    def annotated():
        output, report = annotate(source, a="Old", b="New", overwrite=True, **options)
        return report, [list(load(output, stored=stored).values) for stored in (True, False)]

    together = annotated()
    monkeypatch.setattr(inputs, "kinds_of_gap", lambda inputs, offsets: offsets)
    assert annotated() == together
