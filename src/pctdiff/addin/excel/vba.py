"""Writes the add-in's VBA from the catalog. It is the same for every user: paths are kept in cells."""

import re
from importlib.resources import files

from pctdiff.addin.excel import launch
from pctdiff.functions.catalog import CATEGORY, FUNCTIONS, Argument, Function

PYTHON_CELL = "B1"
DLL_FOLDER_CELL = "B2"

# Words that VBA does not take as a parameter's name.
_RESERVED = re.compile(
    "abs|addressof|and|any|array|as|attribute|boolean|byref|byte|byval|call|case|circle|close|const|currency"
    "|date|debug|decimal|declare|dim|do|double|each|else|elseif|empty|end|enum|eqv|erase|event|exit|false"
    "|fix|for|friend|function|get|global|gosub|goto|if|imp|implements|in|input|int|integer|is|lbound|len"
    "|let|like|lock|long|loop|me|mod|new|next|not|nothing|null|on|open|option|optional|or|paramarray"
    "|preserve|print|private|public|put|redim|rem|resume|return|scale|seek|select|set|sgn|shared|single"
    "|spc|static|stop|string|sub|tab|then|to|true|type|typeof|ubound|unlock|until|variant|wend|while|with"
    "|write|xor",
    re.IGNORECASE,
)


def modules() -> dict[str, str]:
    """Returns each module's source by its name. No module may share a function's, or cells show #NAME?."""
    descriptions = [_description(function) for function in FUNCTIONS.values()]
    wrappers = [_wrapper(function) for function in FUNCTIONS.values()]
    sources = {
        "ThisWorkbook": _filled(
            "ThisWorkbook.cls",
            category=_literal(CATEGORY),
            descriptions="\n".join(descriptions),
        ),
        "CellFunctions": "\n".join(["Option Explicit\n", *wrappers]),
        "Bridge": _filled(
            "Bridge.bas",
            arguments=_literal(launch.ARGUMENTS),
            dll32=_literal(launch.dll_name(32)),
            dll64=_literal(launch.dll_name(64)),
            dll_folder_cell=_literal(DLL_FOLDER_CELL),
            python_cell=_literal(PYTHON_CELL),
            server=_literal(launch.SERVER),
            variable=_literal(launch.VARIABLE),
        ),
    }
    return {name: source.replace("\n", "\r\n") for name, source in sources.items()}


def parameter_name(argument: Argument) -> str:
    """Returns an argument's name as VBA can take it."""
    return f"{argument.name}_value" if _RESERVED.fullmatch(argument.name) else argument.name


def _wrapper(function: Function) -> str:
    """Returns the VBA function that a cell calls."""
    names = ", ".join(parameter_name(argument) for argument in function.arguments)
    parameters = ", ".join(_declaration(argument) for argument in function.arguments)
    return (
        f"Public Function {function.name}({parameters}) As Variant\n"
        f"    {function.name} = CallPython({_literal(function.name)}, Array({names}))\n"
        "End Function\n"
    )


def _declaration(argument: Argument) -> str:
    declaration = f"{parameter_name(argument)} As Variant"
    return f"Optional {declaration}" if argument.optional else declaration


def _description(function: Function) -> str:
    """Returns the statement that gives Excel a function's help."""
    arguments = ", _\n        ".join(_literal(argument.help) for argument in function.arguments)
    name = _literal(function.name)
    about = _literal(function.help)
    return f"    Describe {name}, {about}, Array( _\n        {arguments})"


def _literal(text: str) -> str:
    """Returns a string expression in ASCII, since VBA reads source in the system's code page."""
    quoted = '"' + text.replace('"', '""') + '"'
    return re.sub("[^ -~]", lambda character: f'" & ChrW({ord(character[0])}) & "', quoted)


def _filled(template: str, **fields: str) -> str:
    """Returns a file of VBA with its {{placeholders}} filled."""
    source = files(__package__).joinpath(template).read_text(encoding="ascii")
    return re.sub(r"\{\{(\w+)\}\}", lambda placeholder: fields[placeholder[1]], source)
