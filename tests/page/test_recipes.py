"""Recipes go from the page to the command line and back."""

import tomllib
from pathlib import Path

from page.visitor import example, fault, from_the_command_line
from support.books import make, parts


def test_a_saved_recipe_gives_the_same_workbook_on_the_command_line(visitor):
    visitor.open(source := example("duplicates.xlsx"))
    for key, value in {
        "limit": "15",
        "nondetect": "half",
        "where": "Analyte!=Lead",
        "fraction": True,
    }.items():
        visitor.set(key, value)
    assert visitor.text("#more-count") == "3 set"
    recipe = visitor.download("#save-recipe")
    assert parts(visitor.download()) == parts(from_the_command_line("annotate", source, "--recipe", recipe))


def test_the_command_lines_recipe_is_loaded_and_saved_again_whole(visitor):
    visitor.open(source := example("duplicates.xlsx"))
    visitor.load_recipe(recipe := example("qc.toml"))
    assert visitor.tab.input_value("#option-limit") == "25"
    assert parts(visitor.download()) == parts(from_the_command_line("annotate", source, "--recipe", recipe))
    assert tomllib.loads(visitor.download("#save-recipe").read_text()) == tomllib.loads(recipe.read_text())
    Path("bad.toml").write_text("version = 1\nlimt = 2")
    visitor.load_recipe("bad.toml")
    assert 'bad.toml: unknown key "limt". Did you mean "limit"?' in visitor.text("#alert")


def test_a_recipe_asks_for_its_file_of_limits(visitor):
    Path("limits.csv").write_text("Analyte,Limit\nLead,50\n,5\n")
    Path("r.toml").write_text('version = 1\na = "First"\nb = "Second"\nlimits = "limits.csv"')
    visitor.open(source := example("duplicates.xlsx"))
    visitor.load_recipe("r.toml")
    assert "The limits are in limits.csv." in visitor.text("#preview")
    visitor.pick("Choose a file of limits", "limits.csv")
    visitor.tab.wait_for_selector(".tiles")
    assert parts(visitor.download()) == parts(from_the_command_line("annotate", source, "--recipe", "r.toml"))


def test_a_recipe_its_limits_and_the_data_are_dropped_together(visitor):
    recipe = b'version = 1\na = "First"\nb = "Second"\nlimits = "qc/limits.csv"'
    data = example("duplicates.xlsx").read_bytes()
    visitor.drop({"limits.csv": b"Analyte,Limit\nLead,50\n,500\n", "q.xlsx": data, "r.toml": recipe})
    visitor.tab.wait_for_selector(".tiles .pass")
    assert (visitor.text("#files"), visitor.counts) == (
        "q.xlsx ×",
        "12 rows: 8 passed, 0 failed, 3 to review, 1 with no verdict.",
    )


def test_a_chosen_sheet_header_and_columns_are_saved(visitor):
    def second_sheet(book, _):
        sheet = book.add_worksheet("Other")
        for number, row in enumerate([["ID", "X", "Y", "Y"], ["Part", "P", "Q", "R"], ["a", 1, 2, 4]]):
            sheet.write_row(number, 0, row)

    visitor.open(make(Path("q.xlsx"), then=second_sheet))
    visitor.choose_job("Duplicates")
    visitor.select("#sheet-0", "Other")
    visitor.click_row(1)
    assert visitor.text(".grid .header") == "1 ID X Y Y"
    visitor.give_role("Sample", "D")
    visitor.give_role("Duplicate", "B")
    text = visitor.download("#save-recipe").read_text()
    chosen = {"preset": "duplicates", "sheet": "Other", "header_row": 1, "a": "D:D", "b": "X"}
    assert tomllib.loads(text) == {"version": 1, **chosen}
    assert "Suggested" not in text


def test_last_months_recipe_checks_this_months_sheet(visitor):
    visitor.open(fault("page/two-March.xlsx"))
    visitor.set("limit", "10")
    recipe = visitor.download("#save-recipe")
    suggested, chosen = recipe.read_text().split("# Chosen")
    assert tomllib.loads(suggested) == {
        "version": 1,
        "a": "Budget EUR",
        "b": "Actual EUR",
        "preset": "variance",
    }
    assert tomllib.loads(chosen) == {"limit": "10"}
    visitor.start_over()
    visitor.open(april := fault("page/two-April.xlsx"))
    visitor.load_recipe(recipe)
    assert visitor.text("#option-limit-field .origin") == "from the recipe"
    assert parts(visitor.download()) == parts(from_the_command_line("annotate", april, "--recipe", recipe))


def test_a_recipe_that_changes_the_sheet_says_so(visitor):
    Path("r.toml").write_text('version = 1\nsheet = "Mar"\na = "Result"\nb = "Duplicate"\nlimit = 20')
    visitor.open(fault("page/year-apr.xlsx"))
    visitor.load_recipe("r.toml")
    assert visitor.text("#notes .warning").startswith("The recipe checks the sheet “Mar”, and not “Apr”.")
    visitor.press("Check “Apr”")
    assert visitor.counts == "5 rows: 1 passed, 4 failed, 0 to review."
