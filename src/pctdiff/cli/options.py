"""Makes a command's flags from the one declaration of the options."""

from collections import Counter
from collections.abc import Callable, Mapping
from inspect import Parameter, signature
from typing import Annotated, Any, TypeVar

import typer
from typer.core import TyperCommand, TyperOption

from pctdiff.cli.terminal import tell
from pctdiff.errors import flag
from pctdiff.options.settings import OPTIONS, Settings, options_of

File = Annotated[str, typer.Argument(metavar="FILE")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", "--force", help="Replace the output if it exists.")]
_Command = TypeVar("_Command", bound=Callable[..., None])


def with_flags(command: _Command, helps: Mapping[str, str] = {}) -> _Command:
    """Turns the command's `**flags` into its options. One that is not given is None.

    `helps` words the options that mean something else in this command.
    """
    declared = signature(command)
    parameters = [own for own in declared.parameters.values() if own.kind is not Parameter.VAR_KEYWORD]
    parameters += [_parameter(key, helps.get(key) or _help(key)) for key in options_of(command.__name__)]
    vars(command)["__signature__"] = declared.replace(parameters=parameters)
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command


def _parameter(key: str, help_text: str) -> Parameter:
    """Returns the parameter from which Typer makes an option's flag."""
    option = OPTIONS[key]
    names = [flag(key), "--output"] if key == "output" else [flag(key)]
    declared = typer.Option(*names, metavar=option.metavar or None, help=help_text)
    annotation = Annotated[option.kind.typed_as | None, declared]  # type: ignore[name-defined]
    return Parameter(key, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def given(flags: dict[str, Any]) -> dict[str, Any]:
    """Returns the flags that the user gave. The others are left to the recipe."""
    return {key: value for key, value in flags.items() if value is not False and value not in (None, [])}


class GroupedHelp(TyperCommand):
    """This command's help lists its options under the headings of their groups."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Parses as usual, and names each option that takes one value but was given several."""
        values, _, in_order = self.make_parser(ctx).parse_args(list(args))
        for parameter, times in Counter(in_order).items():
            takes_one = isinstance(parameter, TyperOption) and not (parameter.multiple or parameter.is_flag)
            if takes_one and times > 1:
                last = values[str(parameter.name)]
                tell(f'pctdiff: {parameter.opts[0]} takes one value, so only the last, "{last}", is used.')
        return super().parse_args(ctx, args)

    def format_options(self, ctx: Any, formatter: Any) -> None:
        headings = ["Arguments", *(option.group for option in OPTIONS.values()), "Other"]
        groups: dict[str, list[tuple[str, str]]] = {heading: [] for heading in headings}
        for parameter in self.get_params(ctx):
            record = parameter.get_help_record(ctx)
            if record:
                groups[_heading_of(parameter)].append(record)
        for heading, records in groups.items():
            if records:
                with formatter.section(heading):
                    formatter.write_dl(records)


def _heading_of(parameter: Any) -> str:
    if parameter.name in OPTIONS:
        return OPTIONS[parameter.name].group
    return "Arguments" if parameter.param_type_name == "argument" else "Other"


def _help(key: str) -> str:
    option = OPTIONS[key]
    default = getattr(Settings, key)
    sentences = [option.help]
    if option.kind.choices:
        sentences.append(f"One of: {' '.join(option.kind.choices)}")
    if option.kind.typed_as == list[str] and not default:
        sentences.append("May be repeated.")
    if default:
        sentences.append(f"(default {default if isinstance(default, str) else ','.join(default)})")
    return " ".join(sentences)
