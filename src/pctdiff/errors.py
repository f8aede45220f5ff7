"""Messages with a code, and the one exception behind every refusal."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

_SHORT_FLAGS = {"a": "-a", "b": "-b", "output": "-o"}
_SHORT_FLAG_OPTIONS = {short: option for option, short in _SHORT_FLAGS.items()}
# In the source, a way out gives an option as its flag, and a command between backticks.
_MENTION = re.compile(r"(`[^`]*`|(?<![\w-])(?:--[a-z]+(?:-[a-z]+)*|-[abo])(?![\w-]))")


def flag(option: str) -> str:
    """Returns an option as the command line spells it."""
    return _SHORT_FLAGS.get(option) or "--" + option.replace("_", "-")


class OptionMention(NamedTuple):
    """This names an option that a way out speaks of."""

    keyword: str


class CommandMention(NamedTuple):
    """This names a command that a way out suggests, such as `pctdiff inspect`."""

    command: str


class Parts(NamedTuple):
    """The parts are what a message is made of, so that each front end can put it in its own words."""

    places: tuple[str, ...] = ()  # the outermost first, such as a file and then a sheet
    subject: tuple[str, ...] = ()  # the keywords of the options at fault
    fault: str = ""  # with a subject, the rest of its sentence
    way_out: tuple[str | OptionMention | CommandMention, ...] = ()

    def cause(self, subject: str) -> str:
        """Returns the places and the fault, with these words for the subject."""
        sentence = f"{subject} {self.fault}" if subject else self.fault
        return ": ".join([*self.places, sentence])


class Message(str):
    """A message is a refusal or a warning. It ends in the way out, as the command line words it.

    Another front end shows `cause`, which names no flag, and words its own way out by `code`.
    """

    code: str = "refused"
    cause: str = ""
    _parts: Parts | None = None

    def at(self, place: object) -> Message:
        """Returns the message with a place in front, unless it starts with that place already."""
        if place is None or self.startswith((f"{place}:", f"{place} ")):
            return self
        parts = parts_of(self)
        return _assembled(self.code, parts._replace(places=(str(place), *parts.places)))


def parts_of(message: Message) -> Parts:
    """Returns what a message is made of. Unlike its code and its cause, that is not public."""
    return message._parts or Parts(fault=str(message))


def message(code: str, cause: str, way_out: str = "") -> Message:
    """Returns a message. Only its way out may name an option, which it does by the flag."""
    return _assembled(code, Parts(fault=cause, way_out=_pieces_of(way_out)))


def _pieces_of(way_out: str) -> tuple[str | OptionMention | CommandMention, ...]:
    pieces: list[str | OptionMention | CommandMention] = []
    for index, text in enumerate(_MENTION.split(way_out)):
        if index % 2 == 0:  # the words between two mentions
            pieces.append(text)
        elif text.startswith("`"):
            pieces.append(CommandMention(text.strip("`")))
        else:
            keyword = _SHORT_FLAG_OPTIONS.get(text) or text.removeprefix("--").replace("-", "_")
            pieces.append(OptionMention(keyword))
    return tuple(pieces)


def _assembled(code: str, parts: Parts) -> Message:
    """Returns the message of these parts, with flags in its text and keywords in its cause."""
    text = parts.cause(" and ".join(flag(option) for option in parts.subject))
    way_out = "".join(_for_a_terminal(piece) for piece in parts.way_out)
    assembled = Message(f"{text} {way_out}" if way_out else text)
    assembled.code = code
    assembled.cause = parts.cause(" and ".join(parts.subject))
    assembled._parts = parts
    return assembled


def _for_a_terminal(piece: str | OptionMention | CommandMention) -> str:
    if isinstance(piece, OptionMention):
        return flag(piece.keyword)
    if isinstance(piece, CommandMention):
        return f"`{piece.command}`"
    return piece


class WorkbookError(Exception):
    """A file or a request was refused. The message gives the place, the cause and the way out."""

    @property
    def message(self) -> Message:
        """Returns the refusal, with its code and its cause."""
        if self.args and isinstance(self.args[0], Message):
            return self.args[0]
        return message(Message.code, str(self))


def refusal(code: str, cause: str, way_out: str = "") -> WorkbookError:
    """Returns the error to raise for a message."""
    return WorkbookError(message(code, cause, way_out))


def bad_option(options: str, fault: str, way_out: str = "", code: str = "bad-option") -> WorkbookError:
    """Returns the refusal of some options, which are the subject of the sentence that `fault` ends.

    `options` are keywords, with spaces between.
    """
    parts = Parts(subject=tuple(options.split()), fault=fault, way_out=_pieces_of(way_out))
    return WorkbookError(_assembled(code, parts))


@contextmanager
def ignoring(*codes: str) -> Iterator[None]:
    """Leaves the block, and carries on, at a refusal with one of these codes."""
    try:
        yield
    except WorkbookError as error:
        if error.message.code not in codes:
            raise


@contextmanager
def located(place: object) -> Iterator[None]:
    """Puts the place in front of any refusal that does not start with it yet."""
    try:
        yield
    except WorkbookError as error:
        raise WorkbookError(error.message.at(place)) from None
