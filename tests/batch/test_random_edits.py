"""Edits an annotated workbook at random and runs again."""

import shutil
from random import Random

import openpyxl
import pytest
from openpyxl.utils import column_index_from_string, get_column_letter

import pctdiff
from pctdiff import WorkbookError
from support import annotated, edits, libreoffice, script_editor, seeds
from support.books import annotate
from support.ownership import delete_hidden_names

FORMAT_1_SHARE = 0.2
INSPECTED_SHARE = 0.25  # of the workbooks, whose hidden names are deleted after the edits


def calc(path, steps, output):
    libreoffice.edit(path, steps, output, recalculate=False)


def cells(path):
    """(sheet, row, column) -> (formula or constant, stored value), for the cells that are not empty."""
    book, stored = openpyxl.load_workbook(path), openpyxl.load_workbook(path, data_only=True)
    return {
        (sheet.title, cell.row, cell.column): (cell.value, stored[sheet.title][cell.coordinate].value)
        for sheet in book
        for row in sheet
        for cell in row
        if cell.value not in (None, "")
    }


class Case:
    """An annotated workbook after its edits. What it prints, pytest shows for a failure."""

    def __init__(self, folder, seed, editor, choose, format_1=FORMAT_1_SHARE, inspected=INSPECTED_SHARE):
        random = Random(f"{seed} {editor.__module__} {choose.__name__}")
        start = annotated.format_1 if random.random() < format_1 else annotated.fresh
        write = ["values", "formulas"][seed // len(edits.ALL) % 2]  # each edit meets both in turn
        self.edited, self.path = folder / "edited.xlsx", folder / "run.xlsx"
        self.model, self.options = start(folder / "start.xlsx", random, write)
        print(f"seed {seed}: {start.__name__}, {self.options}, {[x.header for x in self.model.columns]}")
        if self.options.get("limit"):
            self.options["limit"] = random.choice([20, 35])
        user = edits.Edits(self.model, random, references_follow=editor is not script_editor.edit)
        for name in ["append_column"] * random.randint(0, 2) + choose(seed, random, self.model.is_format_1):
            user.make(name)
        for name, steps in user.done:
            print(name, *steps)
        self.done = {name for name, _ in user.done}
        editor(folder / "start.xlsx", user.steps, self.edited)
        if random.random() < inspected:
            print("the hidden names are deleted")
            delete_hidden_names(self.edited)
            self.model.stale = True
        self.before = cells(self.edited)
        self._check_model()

    def _check_model(self):
        model = self.model
        found = [self.before.get((model.sheet, model.top, model.number(x)), [None])[0] for x in model.columns]
        assert found == [x.header for x in model.columns], "the model has lost track of the editor"

    def reset(self):
        shutil.copyfile(self.edited, self.path)

    def run(self, force):
        a, b = (column.header for column in self.model.pair)
        options = self.options | {"a": a, "b": b, "sheet": self.model.sheet, "force": force}
        print("run", options)
        return annotate(self.path, in_place=True, **options)[1]

    def refresh(self, force):
        print("refresh", force)
        limit = {"limit": self.options["limit"]} if self.options.get("limit") else {}
        (file,) = pctdiff.refresh(self.path, sheet=self.model.sheet, force=force, **limit).files
        a, b = (get_column_letter(self.model.number(column)) for column in self.model.pair)
        return next((sheet for sheet in file.sheets if (sheet.a, sheet.b) == (a, b)), None)

    def lost(self, after, force):
        return {
            f"{sheet}!{get_column_letter(column)}{row}": (old, after.get((sheet, row, column)))
            for (sheet, row, column), old in self.before.items()
            if after.get((sheet, row, column)) != old
            and not self.model.may_change((sheet, row, column), old[0], force)
        }


def any_edits(seed, random, is_format_1):
    """The seed picks one edit, so that a short run tries them all."""
    names = [edits.ALL[seed % len(edits.ALL)], *random.choices(edits.ALL, k=random.randint(0, 4))]
    return random.sample(names, len(names))


def harmless_edits(seed, random, is_format_1):
    pool = [name for name in edits.HARMLESS if not (is_format_1 and name == "insert_cells")]
    names = [pool[seed % len(pool)], *random.choices(pool, k=random.randint(0, 3))]
    renames = [name for name in names if name in ("rename_our_header", "rename_operand")]
    names = [name for name in names if name not in renames] + renames[:1]
    return random.sample(names, len(names))


def edits_of_a_script(seed, random, is_format_1):
    """Columns only come or only go: one of each can look just like a renamed header."""
    moving = ["insert_column", "delete_users_column"][seed % 2]
    return [moving, *random.choices([moving, "sort_rows", "add_row"], k=random.randint(0, 2))]


def edits_of_rows(seed, random, is_format_1):
    return ["sort_rows", *random.choices(["add_row", "insert_row", "append_column"], k=random.randint(0, 2))]


def check_nothing_is_lost(case):
    # A run that wrongly claims a column may do its harm only in the forced run after it.
    for run, forces in ((case.run, [False, True]), (case.run, [True]), (case.refresh, [False, True])):
        case.reset()
        for force in forces:
            content = case.path.read_bytes()
            try:
                run(force)
            except WorkbookError as error:
                print("refused:", error)
                assert case.path.read_bytes() == content
            else:
                assert case.lost(cells(case.path), force) == {}


def right_values(a, b, limit):
    values = {"absdiff": abs(a - b), "average": (a + b) / 2, "pctchange": (b - a) / abs(a) * 100}
    if a + b:
        values["pctdiff"] = abs(a - b) / abs(a + b) * 200
        values["check"] = "PASS" if limit and round(values["pctdiff"], 9) <= limit else "FAIL"
    return values


def check_values(case, after, places):
    model = case.model
    for row in range(model.top + 1, model.bottom + 1):
        inputs = [case.before.get((model.sheet, row, model.number(x))) for x in model.pair]
        if all(inputs):
            right = right_values(*(value for _, value in inputs), case.options.get("limit"))
            keys = right.keys() & places.keys()
            found = {key: after.get((model.sheet, row, places[key]), (None, None))[1] for key in keys}
            assert found == pytest.approx({key: right[key] for key in keys}), f"row {row}"


@pytest.mark.parametrize("seed", seeds(60))
def test_nothing_of_the_users_is_lost_after_edits_by_a_script(tmp_path, seed):
    check_nothing_is_lost(Case(tmp_path, seed, script_editor.edit, any_edits))


@pytest.mark.engine
@pytest.mark.parametrize("seed", range(25))
def test_nothing_of_the_users_is_lost_after_edits_in_libreoffice(tmp_path, seed):
    check_nothing_is_lost(Case(tmp_path, seed, calc, any_edits))


def check_refreshed_in_place(case, run):
    model = case.model
    ours = {x.key: model.number(x) for x in model.ours() if x.pair == model.pair}
    # Constants cannot tell a deleted row from a cell typed over, so those that differ may be kept.
    is_doubtful = case.options.get("write") == "values" and "delete_row" in case.done
    for force in (False, True):
        case.reset()
        report, after = run(force), cells(case.path)
        assert case.lost(after, force) == {}
        places = {key: column_index_from_string(x) for key, x in report.columns.items()}
        added = {key: at for key, at in places.items() if key not in ours}
        # A limit may add more columns now than it did in format 1, and that file holds three runs.
        assert model.is_format_1 or places.keys() == ours.keys()
        assert places.items() - added.items() <= ours.items()
        filled = [{at for sheet, _, at in found if sheet == model.sheet} for found in (case.before, after)]
        assert filled[1] == filled[0] | set(added.values())
        if force or not is_doubtful:
            check_values(case, after, places)


@pytest.mark.engine
@pytest.mark.parametrize("seed", range(20))
def test_our_columns_are_refreshed_where_libreoffice_left_them(tmp_path, seed):
    case = Case(tmp_path, seed, calc, harmless_edits, inspected=0)
    check_refreshed_in_place(case, case.run)


@pytest.mark.parametrize("seed", seeds(30))
def test_our_columns_are_refreshed_where_a_script_left_them(tmp_path, seed):
    case = Case(tmp_path, seed, script_editor.edit, edits_of_a_script, format_1=0, inspected=0)
    for run in (case.run, case.refresh):
        check_refreshed_in_place(case, run)


@pytest.mark.engine
@pytest.mark.parametrize("seed", range(0, 120, 5))
def test_our_columns_and_summary_are_renewed_after_a_sort_and_without_their_names(tmp_path, seed):
    case = Case(tmp_path, seed, calc, edits_of_rows, format_1=0, inspected=1)
    check_refreshed_in_place(case, case.run)
    assert openpyxl.load_workbook(case.path).sheetnames == openpyxl.load_workbook(case.edited).sheetnames
