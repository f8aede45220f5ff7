"""A column of new cells, written in bulk, must equal its cells written one by one."""

from hypothesis import given, settings
from hypothesis import strategies as st

from pctdiff.values.cells import NUM
from pctdiff.xlsx.cell_xml import CellWriter
from pctdiff.xlsx.model import ROW, UNTOUCHED, CellStyle, DateSerial, Patch, SharedFormula
from pctdiff.xlsx.strings import NewStrings
from support import examples

VALUES = [1.5, -2e-7, "", "a<b", "PASS", None, True, NUM, DateSerial(3.0), UNTOUCHED]
OTHER_ROW = "\3"
STYLES = [CellStyle(0, "General"), CellStyle(3, "0.00")]
FORMULAS = [
    None,
    "1&2",
    f"A{ROW}",
    f"A{ROW}<B{ROW}",
    f"A{ROW}>A{OTHER_ROW}",
    SharedFormula(4),
    SharedFormula(4, f"C{ROW}:C99", f"A{ROW}>1"),
]


@st.composite
def patches(draw):
    size = draw(st.integers(1, 9))

    def mostly(choices):
        item = st.sampled_from(choices)
        usual, odd = draw(item), draw(st.dictionaries(st.integers(0, size), item, max_size=3))
        return [odd.get(offset, usual) for offset in range(size)]

    other_rows = {OTHER_ROW: [b"%d" % (100 + offset) for offset in range(size)]}
    return Patch(3, mostly(VALUES), mostly(STYLES), mostly(FORMULAS), other_rows)


@settings(max_examples=examples(1000))
@given(patches(), st.sampled_from([b"", b"x:"]), st.booleans())
def test_a_column_equals_its_cells(patch, prefix, has_table):
    bulk, plain = (CellWriter(prefix, lambda x: x.base, NewStrings() if has_table else None) for _ in "ab")
    numbers = [b"%d" % (8 + offset) for offset in range(len(patch.values))]
    cells = zip(numbers, patch.values, patch.styles, patch.each_formula(), strict=True)
    expected = [plain.cell(patch.column, *cell) for cell in cells]
    assert bulk.cells(patch, numbers) == expected
    assert OTHER_ROW.encode() not in b"".join(expected)


def test_a_patch_that_is_laid_over_another_keeps_the_rows_that_it_points_at():
    whole = Patch.untouched(3, 3)
    whole.overlay(1, Patch(3, [1.0, 2.0], STYLES, [f"A{OTHER_ROW}"] * 2, {OTHER_ROW: [b"7", b"9"]}))
    assert whole.each_formula() == [None, "A7", "A9"]
