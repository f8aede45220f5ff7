"""What a scenario gives, as sections of text that a person can read."""

import json
import re
import shlex
import shutil
from collections import defaultdict
from pathlib import Path

import openpyxl
from openpyxl.formula.translate import Translator

from support.commands import cli

RECORDS = Path(__file__).with_name("records")
SECTIONS = ("messages", "report", "values", "formulas", "looks")
_RUN = re.compile(r"Run on \d{4}-\d\d-\d\d with pctdiff \S+\.")


def take(scenario, folder):
    """Runs a scenario in an empty folder, and returns the lines of each section."""
    plain, as_json = folder / "plain", folder / "json"
    plain.mkdir()
    for name, write in scenario.files.items():
        (plain / name).parent.mkdir(exist_ok=True)
        write(plain / name)
    shutil.copytree(plain, as_json)
    inputs = _workbooks(plain)

    sections = {name: [] for name in SECTIONS}
    for step in scenario.steps:
        if callable(step):
            sections["messages"].append(f"({step.__doc__})")
            step(plain)
            step(as_json)
            continue
        run = cli(*shlex.split(step), cwd=plain)
        sections["messages"] += [f"$ pctdiff {step}", *run.stdout.splitlines()]
        sections["messages"] += [f"stderr: {line}" for line in run.stderr.splitlines()]
        sections["messages"].append(f"exit status {run.returncode}")
        if report := cli(*shlex.split(step), "--json", cwd=as_json).stdout:
            sections["report"] += _outline(json.loads(report))

    for path, content in _workbooks(plain).items():
        if inputs.get(path) != content:
            _describe_workbook(path, path.relative_to(plain).as_posix(), sections)
    return {name: [line.rstrip() for line in lines] for name, lines in sections.items()}


def read_record(name):
    """Returns the recorded lines of each section of a scenario."""
    text = (RECORDS / f"{name}.txt").read_text(encoding="utf-8")
    _, *parts = re.split(r"^=== (\w+)\n", text, flags=re.MULTILINE)
    sections = zip(parts[::2], parts[1::2], strict=True)
    return {section: body.rstrip("\n").splitlines() for section, body in sections}


def write_record(name, sections):
    path = RECORDS / f"{name}.txt"
    path.parent.mkdir(parents=True, exist_ok=True)
    parts = ["\n".join([f"=== {section}", *sections[section], ""]) for section in SECTIONS]
    path.write_bytes("\n".join(parts).encode())


def _workbooks(folder):
    return {path: path.read_bytes() for path in sorted(folder.rglob("*.xlsx"))}


def _outline(record, indent=""):
    """Yields a JSON object as lines: its plain fields on one, and each object of its lists below."""
    nested = {key: value for key, value in record.items() if _is_list_of_objects(value)}
    counts = {key: value for key, value in record.items() if isinstance(value, dict)}
    fields = {key: value for key, value in record.items() if key not in nested | counts}
    if fields:
        yield f"{indent}- {_json(fields)}"
    for key, value in counts.items():
        yield f"{indent}  {key}: {_json(value)}"
    for key, items in nested.items():
        yield f"{indent}  {key}:"
        for item in items:
            yield from _outline(item, indent + "  ")


def _is_list_of_objects(value):
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def _json(value):
    return _printable(json.dumps(value, ensure_ascii=False))


def _printable(text):
    return "".join(x if x.isprintable() else json.dumps(x)[1:-1] for x in text)


def _describe_workbook(path, name, sections):
    stored, live = openpyxl.load_workbook(path, data_only=True), openpyxl.load_workbook(path)
    for sheet in live:
        described = {
            "values": _values(stored[sheet.title]),
            "formulas": [*_formulas(sheet), *_names(sheet)],
            "looks": [*_cell_looks(sheet), *_sheet_looks(sheet)],
        }
        for section, lines in described.items():
            sections[section] += [f"[{name}] {sheet.title}", *lines]
    sections["formulas"] += _names(live)


def _values(sheet):
    """Yields each row's stored values from column A on, with bars between them."""
    for number, row in enumerate(sheet.iter_rows(min_row=1, min_col=1), 1):
        if shown := " | ".join(map(_value, row)).rstrip(" |"):
            yield f"{number}: {shown}"


def _value(cell):
    if cell.value is None:
        return ""
    if cell.data_type == "e":
        return cell.value
    if isinstance(cell.value, float):
        return repr(cell.value + 0.0).removesuffix(".0")
    return (
        str(cell.value) if cell.is_date else _RUN.sub("Run on DATE with pctdiff VERSION.", _json(cell.value))
    )


def _formulas(sheet):
    """Yields each formula once, with all the cells that it is filled down to."""
    for column in sheet.iter_cols():
        groups = {}
        for cell in column:
            if cell.data_type == "f":
                formula = _formula_text(cell.value)
                # Formulas that were filled down are the same once they are moved to one row.
                moved = Translator(formula, cell.coordinate).translate_formula(f"{cell.column_letter}9999")
                groups.setdefault(moved, (formula, []))[1].append(cell)
        for formula, cells in groups.values():
            yield f"{_areas(cells)} {_printable(formula)}"
    for table in sheet.tables.values():
        for column in table.tableColumns:
            if column.calculatedColumnFormula:
                yield _printable(f"{table.name}[{column.name}] ={column.calculatedColumnFormula.attr_text}")


def _formula_text(formula):
    return formula if isinstance(formula, str) else f"{formula.text} as an array"


def _names(scope):
    """Yields the defined names but for the markers, which the fixtures of each format pin."""
    for name, defined in sorted(scope.defined_names.items()):
        if not name.startswith("_pctdiff."):
            yield f"name {name} ={defined.attr_text}"


def _areas(cells):
    """Returns cells, given column by column, as areas such as D2:D5 D9."""
    runs = []
    for cell in cells:
        if runs and (runs[-1][-1].column, runs[-1][-1].row + 1) == (cell.column, cell.row):
            runs[-1].append(cell)
        else:
            runs.append([cell])
    return " ".join(_area(run) for run in runs)


def _area(run):
    return run[0].coordinate if len(run) == 1 else f"{run[0].coordinate}:{run[-1].coordinate}"


def _cell_looks(sheet):
    cells_by_look = defaultdict(list)
    for column in sheet.iter_cols():
        for cell in column:
            if cell.has_style and (look := _look(cell)):
                cells_by_look[look].append(cell)
    for look, cells in cells_by_look.items():
        yield f"{_areas(cells)} {look}"


def _look(cell):
    traits = [
        cell.number_format != "General" and f"format {cell.number_format}",
        cell.alignment.horizontal,
        cell.alignment.wrap_text and "wrapped",
        cell.font.b and "bold",
        cell.fill.fill_type and f"fill {cell.fill.fgColor.value}",
    ]
    return ", ".join(filter(None, traits))


def _sheet_looks(sheet):
    columns = sorted(sheet.column_dimensions.values(), key=lambda column: column.min)
    widths = [f"{column.min}:{column.max}={column.width:g}" for column in columns]
    settings = {
        "widths": " ".join(widths),
        "frozen at": sheet.freeze_panes,
        "filter": sheet.auto_filter.ref,
        "print area": sheet.print_area,
        "charts": len(sheet._charts),
    }
    yield from (f"{name} {value}" for name, value in settings.items() if value)
    for table in sheet.tables.values():
        yield f"table {table.name} {table.ref}"
    for coloured in sheet.conditional_formatting:
        conditions = [formula for rule in coloured.rules for formula in rule.formula]
        yield f"coloured {coloured.sqref} by {', '.join(conditions)}"
