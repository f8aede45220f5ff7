"""Each job is set up by clicking, with no trip to More options, and gives what the command line gives."""

import shlex
import textwrap
from pathlib import Path

from page.visitor import fault, from_the_command_line
from support.books import make, parts


def written(name, text):
    Path(name).write_text(textwrap.dedent(text).lstrip(), encoding="utf-8")
    return Path(name)


def assert_equals_the_command_lines(visitor, command, source, flags):
    assert visitor.tab.get_attribute("#more", "open") is None
    assert parts(visitor.download()) == parts(from_the_command_line(command, source, *shlex.split(flags)))


WIDE = "Name,P,Q,R,S\na,1,20,300,4\nb,4,5,70,9000\nc,800,2,3,1\n"


def test_quotes_are_clicked_out_and_in(visitor):
    visitor.open(source := written("q.csv", WIDE))
    visitor.choose_job("Quotes")
    visitor.give_role("Quotes", "B", "C", "D")
    assert "Click the columns for “Quotes”." in visitor.text("#preview")
    visitor.click_column("B")
    assert_equals_the_command_lines(visitor, "annotate", source, "-a S -b P --preset quotes")
    visitor.click_column("C")
    assert_equals_the_command_lines(
        visitor, "annotate", source, "--among S --among P --among Q --preset quotes"
    )


def test_months_across_are_clicked_and_swapped(visitor):
    visitor.open(source := written("q.csv", WIDE))
    visitor.choose_job("Months across")
    visitor.give_role("Last period", "D")
    assert_equals_the_command_lines(visitor, "annotate", source, "--across P:R --preset variance")
    visitor.press("Swap")
    assert visitor.text("#baseline strong") == "the column to the right"
    assert_equals_the_command_lines(visitor, "annotate", source, "--across R:P --preset variance")


def test_a_series_is_clicked(visitor):
    visitor.open(source := fault("page/series.xlsx"))
    visitor.give_role("Separately for each")
    visitor.press("None", "#pointer-0")
    assert visitor.roles[2] == "Separately for each none"
    visitor.click_column("B")
    visitor.press("Separately for each", "#pointer-0")
    visitor.set("lag", "1q")
    flags = "-b Sales --date Month --group Shop --lag 1q --preset variance"
    assert_equals_the_command_lines(visitor, "annotate", source, flags)


# No header says what these columns are.
ROWS = """
    P,Q,R,S,T,U
    W1,,one,Lead,10,
    W1,,one,Zinc,80,
    W1x,W1,two,Lead,12,
    W1x,W1,two,Zinc,81,
    W7,W1,three,Zinc,108,50
"""


def give_only(visitor, roles):
    """Gives each role its one column, whatever was suggested."""
    for title, letter in roles.items():
        if not visitor.text(f"#column-0-{letter}").startswith(title):
            visitor.give_role(title, letter)


def test_duplicates_by_parent_are_clicked(visitor):
    visitor.open(source := written("lab.csv", ROWS))
    visitor.choose_job("Duplicates by parent ID")
    give_only(visitor, {"Sample ID": "A", "Parent ID": "B", "Match on": "D", "Result": "E"})
    visitor.set("where", "R")
    visitor.tick("two")
    visitor.set("missing", "skip")
    visitor.set("limit", "10")
    assert visitor.counts == "2 rows: 1 passed, 1 failed, 0 to review."
    flags = "--id P --parent Q --key S --value T --where R=two --missing skip --preset duplicates --limit 10"
    assert_equals_the_command_lines(visitor, "match", source, flags)


def test_duplicates_by_suffix_are_clicked(visitor):
    visitor.open(source := written("lab.csv", ROWS))
    visitor.choose_job("Duplicates by suffix")
    give_only(visitor, {"Sample ID": "A", "Match on": "D", "Result": "E"})
    visitor.set("suffix", "x")
    visitor.set("missing", "skip")
    flags = "--id P --suffix x --key S --value T --missing skip --preset duplicates"
    assert_equals_the_command_lines(visitor, "match", source, flags)


def test_rows_by_type_are_clicked_and_swapped(visitor):
    visitor.open(source := written("lab.csv", ROWS))
    visitor.choose_job("Rows to pair by type")
    give_only(visitor, {"Match on": "D", "Value": "E"})
    visitor.set("by", "R")
    visitor.tick("one")
    visitor.tick("two")
    visitor.press("Swap")
    assert visitor.text("#baseline strong") == "two"
    assert_equals_the_command_lines(visitor, "match", source, "--by R=two,one --key S --value T")


def test_spikes_by_parent_are_clicked(visitor):
    visitor.open(source := written("lab.csv", ROWS))
    visitor.choose_job("Spike recovery by parent ID")
    give_only(visitor, {"Sample ID": "A", "Parent ID": "B", "Match on": "D", "Result": "E", "Added": "F"})
    visitor.set("where", "R")
    visitor.tick("three")
    for key, value in {"missing": "skip", "low": "75", "high": "125"}.items():
        visitor.set(key, value)
    assert visitor.counts == "1 row: 0 passed, 1 failed, 0 to review."
    assert visitor.text(".chart .figure") == "56.00"
    flags = "--id P --parent Q --key S --value T --added U --where R=three --missing skip"
    assert_equals_the_command_lines(
        visitor, "match", source, f"{flags} --preset recovery --low 75 --high 125"
    )


def test_spikes_side_by_side_are_clicked_with_their_bounds(visitor):
    visitor.open(source := written("lab.csv", "Name,P,Q,R,S\nZinc,80,108,50,75\nLead,10,59,50,80\n"))
    visitor.choose_job("Spike recovery")
    give_only(visitor, {"Unspiked or true": "B", "Found": "C", "Added": "D"})
    visitor.click_column("E")
    visitor.press("Lowest that passes", "#pointer-0")
    visitor.set("high", "125")
    assert visitor.counts == "2 rows: 1 passed, 1 failed, 0 to review."
    flags = "-a P -b Q --added R --preset recovery --low S --high 125"
    assert_equals_the_command_lines(visitor, "annotate", source, flags)


def test_a_budgets_cost_sections_are_ticked(visitor):
    visitor.open(source := fault("reading/xero.csv"))
    visitor.set("limit", "3")
    visitor.set("costs", "")
    visitor.set("costs", "some")
    visitor.tick("Cost of Sales")
    visitor.tick("Operating Expenses")
    visitor.set("fail_on", "adverse")
    assert [row[2] for row in visitor.table("Rows that fail or need review")] == ["Wages"]
    flags = "-a 'Oct 2026' -b 'Nov 2026' --preset variance --limit 3 --fail-on adverse"
    costs = "--costs 'Cost of Sales' --costs 'Operating Expenses'"
    assert_equals_the_command_lines(visitor, "annotate", source, f"{flags} {costs}")


def test_two_versions_are_compared_and_swapped(visitor):
    header = ["Line", "Budget", "Actual"]
    old = make(Path("plan v1.xlsx"), [header, ["Rent", 100, 110], ["Wages", 500, 520], ["Fuel", 30, 31]])
    new = make(
        Path("plan v2.xlsx"),
        [header, ["Rent", 100, 121], ["Wages", 500, 521], ["Fuel", 30, 31], ["Tea", 1, 2]],
    )
    visitor.open(new, old)
    visitor.choose_job("Two versions of a workbook")
    visitor.set("limit", "5")
    assert (visitor.text("#baseline strong"), visitor.counts) == ("plan v1.xlsx", "2 changes.")
    assert ["Number", "C2", "Rent", "Actual", "110", "121", "10.00"] in [
        [kind, *rest] for kind, _, *rest in visitor.table("The changes")
    ]
    saved = visitor.download()
    expected = from_the_command_line("diff", old, new, "--limit", "5")
    assert (saved.name, parts(saved)) == ("plan v2.diff.xlsx", parts(expected))
    visitor.press("Swap")
    assert parts(visitor.download()) == parts(from_the_command_line("diff", new, old, "--limit", "5"))
