"""The page shows a message's cause as it is, so the engine names flags only in the way out."""

import ast
import re

from support import ROOT

FLAG = re.compile(r"\B--?[a-z]")
MAKERS = ("refusal", "message", "bad_option")  # each takes the cause as its second argument
ENGINE = [
    path
    for path in (ROOT / "src" / "pctdiff").rglob("*.py")
    if not {"addin", "cli", "templates", "errors.py"} & set(path.relative_to(ROOT).parts)
]


def calls(scope, *names):
    return [x for x in ast.walk(scope) if isinstance(x, ast.Call) and ast.unparse(x.func) in names]


def texts(expression, function):
    """Returns the literal texts in an expression, and in what the function assigns to the names in it."""
    names = {node.id for node in ast.walk(expression) if isinstance(node, ast.Name)}
    sources = [expression]
    for node in ast.walk(function):
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) in names:
            sources.append(node.value)
    constants = [node for source in sources for node in ast.walk(source) if isinstance(node, ast.Constant)]
    return [node.value for node in constants if isinstance(node.value, str)]


def causes(source):
    """Returns the texts that go into the causes of a module's messages."""
    functions = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)]
    return [
        text
        for function in functions
        for call in calls(function, *MAKERS)
        for text in texts(call.args[1], function)
    ]


def test_a_cause_is_found_whatever_its_variable_is_called():
    source = "def f():\n  why = f'{x} needs --limit.'\n  raise refusal(code, why, 'Add --below.')"
    assert causes(source) == [" needs --limit."]


def test_no_cause_names_a_flag():
    all_causes = [text for path in ENGINE for text in causes(path.read_text(encoding="utf-8"))]
    assert len(all_causes) > 100
    assert [text for text in all_causes if FLAG.search(text)] == []


def test_no_refusal_is_made_of_a_bare_text_which_has_no_code():
    for path in ENGINE:
        for call in calls(ast.parse(path.read_text(encoding="utf-8")), "WorkbookError"):
            assert not isinstance(call.args[0], ast.Constant | ast.JoinedStr | ast.BinOp), path
