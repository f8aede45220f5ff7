"""The note beside a verdict, the presets, and limits in one direction."""

import pytest

from pctdiff import WorkbookError
from pctdiff.values.cells import CellError
from pctdiff.xlsx import palette
from support.books import annotate, column, edit, load, make, pairs, rows
from support.libreoffice import recalculate

ROWS = [
    (90, 110),
    (1, 2),
    (1, None),
    ("ND", 3),
    ("spilt", 1),
    (CellError("#REF!"), 1),
    ("1 kg", "1 g"),
    (50, 51),
]


def test_a_note_says_why_and_no_error_shows(tmp_path):
    output, report = annotate(pairs(tmp_path / "q.xlsx", ROWS), limit=10, abs_limit=1)
    assert [row[6:] for row in rows(output)[1:]] == [
        ["FAIL", None],
        ["PASS", "Within the absolute limit"],
        ["REVIEW", "One value is missing"],
        ["REVIEW", "One value is not detected"],
        ["REVIEW", "Not a number"],
        ["REVIEW", "Not a number"],
        ["REVIEW", "Different units (kg and g)"],
        ["PASS", None],
    ]
    assert {cell for row in rows(output)[3:8] for cell in row[3:6]} == {None}
    assert [(x.cell, x.verdict) for x in report.findings][:3] == [
        ("B2", "FAIL"),
        ("C4", "REVIEW"),
        ("B5", "REVIEW"),
    ]


def test_a_note_needs_no_limit(tmp_path):
    output, report = annotate(pairs(tmp_path / "q.xlsx", ROWS[3:5]), add="absdiff,note")
    assert (report.check, [row[3:] for row in rows(output)[1:]]) == (
        None,
        [[None, "One value is not detected"], [None, "Not a number"]],
    )


@pytest.mark.engine
def test_a_note_does_not_outlive_its_cause(tmp_path):
    output, _ = annotate(pairs(tmp_path / "q.xlsx", ROWS), limit=10, abs_limit=1)

    def mend(sheet):
        for number in range(2, len(ROWS) + 2):
            sheet[f"B{number}"], sheet[f"C{number}"] = 100, 101

    (mended,) = recalculate([edit(output, mend)], tmp_path / "engine")
    assert [row[6:] for row in rows(mended)[1:]] == [["PASS", None]] * len(ROWS)


@pytest.mark.parametrize(
    ("preset", "headers", "verdict"),
    [
        ("duplicates", ["Abs diff", "RPD (%)", "Check (RPD ≤ 21%)"], "PASS"),
        (
            "variance",
            ["Change, Second − First", "Pct change (% of First)", "Check (|pct change| ≤ 21%)"],
            "FAIL",
        ),
        ("accuracy", ["Change, Second − First", "Pct error (% of First)", "Check (pct error ≤ 21%)"], "FAIL"),
        (
            "quotes",
            ["Abs diff", "Pct diff (% of mean)", "Larger (first is First)", "Check (pct diff ≤ 21%)"],
            "PASS",
        ),
    ],
)
def test_a_preset(tmp_path, preset, headers, verdict):
    output, report = annotate(make(tmp_path / "q.xlsx"), preset=preset, limit=21)
    assert (rows(output)[0][3:-1], rows(output)[1][-2], report.warnings) == (headers, verdict, ())


def test_flags_override_a_preset(tmp_path):
    output, _ = annotate(
        make(tmp_path / "q.xlsx"), preset="variance", add="absdiff", limit_on="pctdiff", limit=21
    )
    assert rows(output)[0][3:] == ["Abs diff", "Check (pct diff ≤ 21%)", "Note"]


@pytest.mark.parametrize(
    ("fail_on", "verdicts", "colour"),
    [("both", "FFFFP", palette.NOTABLE), ("rise", "FPFPP", palette.BAD), ("fall", "PFPFP", palette.BAD)],
)
def test_which_direction_fails_and_in_what_colour(tmp_path, fail_on, verdicts, colour):
    source = pairs(tmp_path / "q.xlsx", [(100, 133), (100, 67), (-40, -30), (0, -1), (100, 110)])
    output, _ = annotate(source, preset="variance", limit=10, fail_on=fail_on)
    assert "".join(verdict[0] for verdict in column(output, "F")) == verdicts
    assert column(output, "G").count(f"Only a {fail_on} fails") == verdicts.count("P") - 1
    (formatting,) = load(output).conditional_formatting
    assert next(x.dxf.fill.bgColor.rgb for x in formatting.rules if x.formula == ['"FAIL"'])[2:] == colour[1]


@pytest.mark.parametrize("options", [{}, {"limit": 5, "preset": "duplicates"}])
def test_a_direction_needs_a_limit_on_the_change(tmp_path, options):
    with pytest.raises(WorkbookError, match="--fail-on needs a limit on the change"):
        annotate(make(tmp_path / "q.xlsx"), fail_on="rise", **options)
