"""Streams a long list of XML records (rows, shared strings) in batches.

A batch goes first to a quick reader, which takes it only in the usual spelling. Whatever that
declines goes to expat, which also has the last word on what is well-formed.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Protocol, TypeVar
from xml.parsers import expat

from pctdiff.errors import WorkbookError
from pctdiff.xlsx import markup, size_caps
from pctdiff.xlsx.size_caps import damaged, exceeded

_T = TypeVar("_T")
# Each column costs a little in each batch, so long rows are gathered until there are enough of them.
_LONG_RECORD = 2000  # bytes
_ENOUGH_RECORDS = 50

# Text that needs no parser: entities are the named ones, and there are no line ends to normalise.
PLAIN_TEXT = rb"[^<&\r]*+(?:&[a-z]++;[^<&\r]*+)*+"


class Handler(Protocol):
    """Receives a batch's elements. `path` runs from the record down; a foreign element is ""."""

    def open(self, path: list[str], attributes: dict[str, str], offset: int) -> None: ...

    def close(self, path: list[str], text: str, offset: int) -> None: ...


class _Stop(Exception):
    """A handler raises this to end the parsing."""


class Records:
    """Makes one pass over a part. `container` is the path from its root to the parent of the records."""

    def __init__(self, chunks: Iterable[bytes], part: str, container: tuple[str, ...]) -> None:
        self.part = part
        self._chunks = iter(chunks)
        self._container = container
        self._buffer = b""
        self._context = b""  # the start tags around the records, with their namespaces
        self._namespace = ""
        self._prefixes: list[str | None] = []
        self._closed = False  # whether the container's end was met
        self.prefix = b""
        self.end_tags = b""  # those that make a whole document of the head
        self.head = self._read_head()  # all before the first record

    def batches(
        self, record: bytes, quick: Callable[[bytes], _T | None], parsed: Callable[[bytes], tuple[_T, int]]
    ) -> Iterator[tuple[_T, int]]:
        """Yields each batch with its length in bytes. `parsed` reads whole records, and tells how far."""
        while not self._closed:
            length = self._likely_length(record)
            batch = quick(self._buffer[:length]) if length > 0 else None
            if batch is None:
                batch, length = parsed(self._buffer)
            wanted = self._wanted_length(record)
            self._buffer = self._buffer[length:]
            if length:
                yield batch, length
            if len(self._buffer) > size_caps.RECORD_BYTES:
                raise exceeded(f"a row or string of {self.part} is over {size_caps.RECORD_BYTES >> 20} MB")
            if not self._closed and not self._extend(wanted) and not length:
                raise damaged(f"{self.part} is cut short")

    def take(self, length: int) -> bytes:
        """Returns the next bytes as they are, for a second pass that knows where the batches end."""
        while len(self._buffer) < length:
            chunk = next(self._chunks, None)
            if chunk is None:
                raise damaged(f"{self.part} changed while it was read")
            self._buffer += chunk
        taken = self._buffer[:length]
        self._buffer = self._buffer[length:]
        return taken

    def tail(self) -> bytes:
        """Returns all that follows the last record."""
        while self._extend():
            if len(self._buffer) > size_caps.TREE_BYTES:
                raise exceeded(f"{self.part} holds over {size_caps.TREE_BYTES >> 20} MB after its rows")
        return self._buffer

    def is_well_formed(self, records: bytes) -> bool:
        """Tells whether this is well-formed XML, but for its prefixes, which `declares` knows."""
        try:
            expat.ParserCreate("utf-8").Parse(b"<records>" + records + b"</records>", True)
        except expat.ExpatError:
            return False
        return True

    def declares(self, prefix: bytes) -> bool:
        return prefix.decode() in self._prefixes

    def walk(self, data: bytes, handler: Handler) -> int:
        """Feeds `data` to the handler, and returns where its last whole record ends."""
        parser = _parser()
        own_prefix = self._namespace + " "  # as expat spells names
        context_tags = len(self._container)
        context_length = len(self._context)
        path: list[str] = []
        text: list[str] = []
        record_start = 0
        last_record_end = 0

        def start(name: str, attributes: dict[str, str]) -> None:
            nonlocal context_tags, record_start
            if context_tags:
                context_tags -= 1
                return
            offset = parser.CurrentByteIndex - context_length
            if not path:
                record_start = offset
            elif len(path) > size_caps.NESTING:
                raise self._too_deep()
            path.append(name.removeprefix(own_prefix) if name.startswith(own_prefix) else "")
            text.clear()
            handler.open(path, attributes, offset)

        def end(_name: str) -> None:
            nonlocal last_record_end
            if not path:  # the container itself ends
                raise _Stop
            offset = parser.CurrentByteIndex - context_length
            handler.close(path, "".join(text), offset)
            text.clear()
            path.pop()
            if not path:
                last_record_end = element_end(data, record_start, offset)

        parser.StartElementHandler = start
        parser.EndElementHandler = end
        parser.CharacterDataHandler = text.append
        if self._feed(parser, self._context + data):
            self._closed = True
        return last_record_end

    def _likely_length(self, record: bytes) -> int:
        """Returns where the buffer's whole records end if they are spelt as usual, or -1."""
        end_tag = b"</%s%s>" % (self.prefix, record)
        last_end = self._buffer.rfind(end_tag)
        if last_end >= 0:
            return last_end + len(end_tag)
        # Empty records have no end tag, so a run of them is cut where the last one starts.
        return self._buffer.rfind(b"<%s%s " % (self.prefix, record))

    def _wanted_length(self, record: bytes) -> int:
        """Returns the least length of the next batch, going by the last record in the buffer."""
        end_tag = b"</%s%s>" % (self.prefix, record)
        last_end = self._buffer.rfind(end_tag)
        if last_end < 0:
            return 0
        record_length = last_end - self._buffer.rfind(end_tag, 0, last_end)
        return _ENOUGH_RECORDS * record_length if record_length > _LONG_RECORD else 0

    def _too_deep(self) -> WorkbookError:
        return exceeded(f"the XML of {self.part} is nested over {size_caps.NESTING} deep")

    def _extend(self, wanted: int = 0) -> bool:
        """Reads on, and tells whether there was more.

        The buffer at least doubles, so that one long record is not parsed over and over.
        """
        before = len(self._buffer)
        enough = min(max(2 * before, wanted), before + size_caps.RECORD_BYTES // 2)
        for chunk in self._chunks:
            self._buffer += chunk
            if len(self._buffer) > enough:
                break
        return len(self._buffer) > before

    def _read_head(self) -> bytes:
        """Returns all up to the container's start tag, and notes its prefix and namespaces."""
        while self._extend():
            markup.refuse_doctype(self._buffer, self.part)
            if offsets := self._find_container():
                tags = [markup.tag_at(self._buffer, offset) for offset in offsets]
                self._context = b"".join(tag[0] for tag in tags)
                self.prefix = tags[-1][1].removesuffix(self._container[-1].encode())
                self._closed = tags[-1][0].endswith(b"/>")
                still_open = tags[:-1] if self._closed else tags
                self.end_tags = b"".join(b"</%s>" % tag[1] for tag in reversed(still_open))
                return self.take(tags[-1].end())
            if len(self._buffer) > size_caps.RECORD_BYTES:
                raise exceeded(f"{self.part} holds over {size_caps.RECORD_BYTES >> 20} MB before its data")
        raise damaged(f"{self.part} has no {self._container[-1]}")

    def _find_container(self) -> list[int]:
        """Returns the offsets of the start tags down to the container, or none if it is not yet read."""
        parser = _parser()
        names: list[str] = []
        offsets: list[int] = []

        def start(name: str, _attributes: dict[str, str]) -> None:
            self._namespace, _, local = name.rpartition(" ")
            names.append(local if self._namespace in (markup.MAIN, markup.STRICT_MAIN) else "")
            offsets.append(parser.CurrentByteIndex)
            if len(names) > size_caps.NESTING:
                raise self._too_deep()
            if tuple(names) == self._container:
                raise _Stop

        def end(_name: str) -> None:
            del names[-1], offsets[-1]

        self._prefixes.clear()
        parser.StartNamespaceDeclHandler = lambda prefix, _uri: self._prefixes.append(prefix)
        parser.EndNamespaceDeclHandler = self._prefixes.remove
        parser.StartElementHandler = start
        parser.EndElementHandler = end
        return offsets if self._feed(parser, self._buffer) else []

    def _feed(self, parser: expat.XMLParserType, data: bytes) -> bool:
        """Parses the data, and returns whether one of the parser's handlers stopped it."""
        try:
            parser.Parse(data, False)
        except _Stop:
            return True
        except expat.ExpatError as error:
            raise damaged(f"{self.part} is not well-formed XML: {expat.ErrorString(error.code)}") from None
        return False


def element_end(data: bytes, start: int, closing: int) -> int:
    """Returns where an element ends, from the offsets that expat gave for its start and its end."""
    tag = markup.tag_at(data, start)
    return tag.end() if tag[0].endswith(b"/>") else data.index(b">", closing) + 1


def _parser() -> expat.XMLParserType:
    parser = expat.ParserCreate("utf-8", " ")
    parser.buffer_text = True
    return parser
