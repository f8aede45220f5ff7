"""The tools besides checking files: two typed values, the templates and the worksheet functions."""

from page.visitor import example, from_the_command_line, long_csv
from pctdiff.functions.catalog import FUNCTIONS
from support import ROOT
from support.books import parts


def test_two_typed_values(visitor):
    visitor.go_to("Two values")
    visitor.tab.get_by_label("First value").fill("48 kg")
    visitor.tab.get_by_label("Second value").fill("52 kg")
    visitor.tab.get_by_text("8.00% = 4 kg / 50 kg × 100").wait_for()
    visitor.tab.get_by_label("Second value").fill("52 m")
    assert "cannot be compared" in visitor.text("#working .bad")


def test_a_template_is_downloaded(visitor):
    visitor.go_to("Templates")
    saved = visitor.download("[aria-label='Download Lab duplicates']")
    assert saved.read_bytes() == (ROOT / "workbook_templates" / "lab-duplicates.xlsx").read_bytes()


def test_the_functions_are_put_into_a_workbook(visitor):
    visitor.go_to("Functions")
    with visitor.tab.expect_download() as started:
        visitor.pick("Choose workbooks", source := example("periods.xlsx"))
    assert parts(started.value.path()) == parts(from_the_command_line("embed", source))
    assert "PCTDIFF" in visitor.text("#embedded")


def test_each_function_is_explained(visitor):
    visitor.go_to("Functions")
    assert visitor.tab.locator("#function-list dd").all_inner_texts() == [x.help for x in FUNCTIONS.values()]
    assert visitor.tab.locator("#function-list dt").first.inner_text() == "=PCTDIFF(a, b, [if_undefined])"


def test_each_dropped_workbook_gets_the_functions(visitor):
    visitor.go_to("Functions")
    content = example("periods.xlsx").read_bytes()
    visitor.let_go_of({"a.xlsx": content, "bad.xlsx": b"bad", "c.xlsx": content})
    visitor.tab.get_by_text("c.annotated.xlsx is in your downloads").wait_for()
    assert visitor.text("#embedded .bad").startswith("bad.xlsx:")
    assert visitor.tab.locator("#embedded .good").count() == 2


def test_an_old_answer_does_not_stand_under_new_values(visitor):
    visitor.go_to("Two values")
    visitor.tab.fill("#first", "90")
    visitor.tab.fill("#second", "110")
    visitor.tab.wait_for_selector("#working dl")
    visitor.go_to("Check files")
    visitor.pick("Choose files", long_csv(100_000))
    visitor.go_to("Two values")
    visitor.tab.fill("#second", "120")
    assert visitor.tab.locator("#working dl").count() == 0
    visitor.tab.get_by_text("28.57%").wait_for()


def test_a_fault_stays_on_its_own_tab(visitor):
    visitor.let_go_of({"bad.toml": b"nonsense"})
    visitor.tab.wait_for_selector("#alert .bad")
    visitor.go_to("Templates")
    visitor.tab.wait_for_selector("#shelf")
    assert not visitor.tab.is_visible("#alert .bad")
