"""Makes a command's flags from the one declaration of the options."""

from collections import defaultdict
from collections.abc import Callable
from inspect import Parameter, signature
from typing import Annotated, Any, TypeVar

import typer
from typer.core import TyperCommand

from pctdiff.errors import flag
from pctdiff.options.settings import OPTIONS, Settings, options_of

File = Annotated[str, typer.Argument(metavar="FILE")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", "--force", help="Replace the output if it exists.")]
_Command = TypeVar("_Command", bound=Callable[..., None])


def with_flags(command: _Command) -> _Command:
    """The command's `**flags` become its options. One that is not given is None."""
    parameters = [x for x in signature(command).parameters.values() if x.kind is not Parameter.VAR_KEYWORD]
    for key, option in options_of(command.__name__).items():
        names = [flag(key), "--output"] if key == "output" else [flag(key)]
        declared = typer.Option(*names, metavar=option.metavar or None, help=_help(key))
        annotation = Annotated[option.kind.typed_as | None, declared]  # type: ignore[name-defined]
        parameters.append(Parameter(key, Parameter.KEYWORD_ONLY, default=None, annotation=annotation))
    vars(command)["__signature__"] = signature(command).replace(parameters=parameters)
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command


def given(flags: dict[str, Any]) -> dict[str, Any]:
    """Those that were left out are left to the recipe."""
    return {key: value for key, value in flags.items() if value is not False and value not in (None, [])}


class GroupedHelp(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        groups = {key: option.group for key, option in OPTIONS.items()}
        records = defaultdict(list)
        for parameter in self.get_params(ctx):
            other = "Arguments" if parameter.param_type_name == "argument" else "Other"
            records[groups.get(parameter.name or "", other)].append(parameter.get_help_record(ctx))
        for group in dict.fromkeys(["Arguments", *groups.values(), "Other"]):
            if rows := list(filter(None, records[group])):
                with formatter.section(group):
                    formatter.write_dl(rows)


def _help(key: str) -> str:
    option, default = OPTIONS[key], getattr(Settings, key)
    sentences = [option.help]
    if option.kind.choices:
        sentences.append(f"One of: {' '.join(option.kind.choices)}")
    if option.kind.typed_as == list[str] and not default:
        sentences.append("May be repeated.")
    if default:
        sentences.append(f"(default {default if isinstance(default, str) else ','.join(default)})")
    return " ".join(sentences)
