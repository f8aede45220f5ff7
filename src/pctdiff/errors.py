"""Messages with a code, and the one exception behind every refusal."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager


def flag(option: str) -> str:
    """An option as the command line spells it."""
    return f"-{option[0]}" if option in ("a", "b", "output") else "--" + option.replace("_", "-")


class Message(str):
    """A refusal or a warning. Its text ends in the way out, as the command line words it.

    Another front end shows `cause`, which names no flag, and words its own way out by `code`.
    """

    code: str = "refused"
    cause: str = ""

    def at(self, place: object) -> Message:
        if place is None or self.startswith((f"{place}:", f"{place} ")):
            return self
        return message(self.code, f"{place}: {self.cause}", text=f"{place}: {self}")


def message(code: str, cause: str, way_out: str = "", *, text: str = "") -> Message:
    made = Message(text or (f"{cause} {way_out}" if way_out else cause))
    made.code, made.cause = code, cause
    return made


class WorkbookError(Exception):
    """A file or a request was refused. The message gives the place, the cause and the way out."""

    @property
    def message(self) -> Message:
        text = self.args[0] if self.args else ""
        return text if isinstance(text, Message) else message(Message.code, str(self))


def refusal(code: str, cause: str, way_out: str = "") -> WorkbookError:
    return WorkbookError(message(code, cause, way_out))


def bad_option(options: str, fault: str, way_out: str = "", code: str = "bad-option") -> WorkbookError:
    """`options` are keywords, with spaces between. They are the subject of the sentence that `fault` ends."""
    keywords, flags = " and ".join(options.split()), " and ".join(map(flag, options.split()))
    return WorkbookError(message(code, f"{keywords} {fault}", text=f"{flags} {fault} {way_out}".strip()))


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
