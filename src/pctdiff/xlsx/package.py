"""Parts and their relationships. A part that nobody edits passes through as bytes."""

import posixpath
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import BinaryIO, NamedTuple
from urllib.parse import unquote
from zipfile import ZipInfo

from pctdiff.errors import WorkbookError, refusal
from pctdiff.xlsx import archive, markup, size_caps
from pctdiff.xlsx.markup import Element

CONTENT_TYPES = "[Content_Types].xml"
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
STRICT_RELATIONSHIPS = "http://purl.oclc.org/ooxml/officeDocument/relationships"
SHEET_PART = "worksheets/sheet{}.xml"
SHEET_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml"
_NO_LINKS = b'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>'
SAVE_AS = "Open it and save it as an Excel Workbook (.xlsx)."
COMPOUND_SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"  # of an .xls, and of an encrypted workbook
_SUFFIX_BY_TYPE = {"sheet.macroEnabled": ".xlsm", "template.macroEnabled": ".xltm", "template": ".xltx"}


class Relationship(NamedTuple):
    id: str
    kind: str
    part: str


class _Stream(NamedTuple):
    chunks: Iterable[bytes]
    may_be_huge: bool


class Package:
    """Part names are matched as Excel matches them: whatever their letter case, slashes and %20."""

    def __init__(self, file: BinaryIO, *, binary: bool = False) -> None:
        """Opens a workbook's package. `binary` lets an .xlsb in, whose parts are not XML."""
        _refuse_other_formats(file)
        self._archive = archive.ZipReader(file)
        # These are all by a part's key.
        self._members = _by_key(self._archive.members)
        self._trees: dict[str, Element] = {}
        self._edited: dict[str, str] = {}  # with the name as it was spelt
        self._new_bytes: dict[str, bytes] = {}
        self._streams: dict[str, _Stream] = {}
        self._removed: set[str] = set()
        self.main = self._find_main(binary)

    @property
    def fitting_suffix(self) -> str:
        """Gives the only suffix under which Excel opens this workbook."""
        types = " ".join(entry.get("ContentType", "") for entry in self.tree(CONTENT_TYPES).iter())
        for kind, suffix in _SUFFIX_BY_TYPE.items():
            if f".{kind}.main" in types:
                return suffix
        return ".xlsx"

    def has(self, part: str) -> bool:
        key = _key(part)
        return key in self._edited or (key in self._members and key not in self._removed)

    def spelling(self, part: str) -> str:
        """Returns the part's name as the file spells it."""
        return self._members[_key(part)].filename

    def size(self, part: str) -> int:
        return self._members[_key(part)].file_size

    def read(self, part: str) -> bytes:
        return b"".join(self._archive.unpacked(self._members[_key(part)]))

    def chunks(self, part: str) -> Iterator[bytes]:
        """Yields the part as the file has it, in UTF-8."""
        return markup.as_utf8(self._archive.unpacked(self._members[_key(part)]), part)

    def tree(self, part: str) -> Element:
        """Returns the part's tree, for reading."""
        key = _key(part)
        if key not in self._trees:
            if self.size(part) > size_caps.TREE_BYTES:
                raise size_caps.exceeded(f"{part} holds {self.size(part) // size_caps.MB:,} MB")
            self._trees[key] = markup.parse(self.read(part), part)
        return self._trees[key]

    def edit(self, part: str) -> Element:
        """Returns the part's tree, which will be saved as it then stands."""
        root = self.tree(part)
        self._edited.setdefault(_key(part), part)
        return root

    def stream(self, part: str, chunks: Iterable[bytes], *, may_be_huge: bool) -> None:
        """Has the part written from these chunks, which are asked for on saving."""
        self._streams[_key(part)] = _Stream(chunks, may_be_huge)

    def put(self, part: str, content: Element | bytes, content_type: str | None = None) -> None:
        """Adds or replaces a part."""
        self._edited[_key(part)] = part
        if isinstance(content, bytes):
            self._new_bytes[_key(part)] = content
        else:
            self._trees[_key(part)] = content
        if content_type:
            markup.append(self.edit(CONTENT_TYPES), "Override", PartName=f"/{part}", ContentType=content_type)

    def remove(self, part: str) -> None:
        """Removes a part, with its own relationships and its content type."""
        for key in (_key(part), _key(_listing(part))):
            self._removed.add(key)
            self._edited.pop(key, None)
        types = self.edit(CONTENT_TYPES)
        for override in markup.find_all(types, "Override"):
            if _key(override.get("PartName", "")) == _key(part):
                types.remove(override)

    def free_name(self, pattern: str) -> str:
        """Returns an unused part name beside the main part, from a pattern such as charts/chart{}.xml."""
        folder = posixpath.dirname(self.main)
        names = (posixpath.join(folder, pattern.format(number)) for number in count(1))
        return next(name for name in names if not self.has(name))

    def links(self, source: str) -> list[Relationship]:
        """Returns those relationships of `source` that lead to a part of this package."""
        if not self.has(_listing(source)):
            return []
        links = []
        for element in markup.find_all(self.tree(_listing(source)), "Relationship"):
            target = element.get("Target", "").replace("\\", "/")
            part = posixpath.normpath(posixpath.join("/", posixpath.dirname(source), target)).lstrip("/")
            if element.get("TargetMode") != "External" and self.has(part):
                kind = element.get("Type", "").rpartition("/")[2]
                links.append(Relationship(element.get("Id", ""), kind, part))
        return links

    def related(self, source: str, kind: str) -> list[str]:
        return [link.part for link in self.links(source) if link.kind == kind]

    def link(self, source: str, relationship: str, part: str) -> str:
        """Adds a relationship from `source` to `part`, and returns its id."""
        if not self.has(_listing(source)):
            self.put(_listing(source), markup.parse(_NO_LINKS, source))
        listing = self.edit(_listing(source))
        taken = {element.get("Id") for element in listing}
        free_id = next(f"rId{number}" for number in count(1) if f"rId{number}" not in taken)
        target = posixpath.relpath(f"/{part}", f"/{posixpath.dirname(source)}")
        markup.append(listing, "Relationship", Id=free_id, Type=relationship, Target=target)
        return free_id

    def unlink(self, source: str, kind: str) -> None:
        """Removes the relationships of a kind, and the parts behind them."""
        for part in self.related(source, kind):
            self.remove(part)
        if not self.has(_listing(source)):
            return
        for element in list(self.tree(_listing(source))):
            if element.get("Type", "").endswith(f"/{kind}"):
                self.edit(_listing(source)).remove(element)

    def save(self, file: BinaryIO, after_streams: Callable[[], None] = lambda: None) -> None:
        """Writes the package. Streamed parts come first, since their new cells add styles and strings."""
        writer = archive.ZipWriter(file)
        for key, stream in self._streams.items():
            writer.add(self._name(key), stream.chunks, may_be_huge=stream.may_be_huge)
        after_streams()
        for key in dict.fromkeys([*self._members, *self._edited]):
            if key in self._streams:
                continue
            if key in self._edited:
                content = self._new_bytes.get(key) or markup.serialize(self._trees[key])
                writer.add(self._name(key), [content])
            elif key not in self._removed:
                writer.copy(self._members[key], self._archive.packed(self._members[key]))
        writer.finish()

    def _name(self, key: str) -> str:
        return self._members[key].filename if key in self._members else self._edited[key]

    def _find_main(self, may_be_binary: bool) -> str:
        """Returns the workbook's own part, and refuses a ZIP file of another kind."""
        if "mimetype" in self._members and not self.has(CONTENT_TYPES):
            raise _misnamed("an OpenDocument", ".ods")
        mains = self.related("", "officeDocument")
        if not mains or not self.has(CONTENT_TYPES):
            way_out = "If it holds one, unpack it first."
            raise refusal("not-a-workbook", "it is a ZIP file but not a workbook.", way_out)
        if mains[0].lower().endswith(".bin") and not may_be_binary:
            raise _misnamed("a binary", ".xlsb")
        return mains[0]


def _by_key(members: Iterable[ZipInfo]) -> dict[str, ZipInfo]:
    parts: dict[str, ZipInfo] = {}
    for member in members:
        name = member.filename.replace("\\", "/")
        if ".." in name.split("/") or name[1:2] == ":":
            raise size_caps.damaged(f"a part is named {name}, outside the package")
        if name.endswith("/"):  # a folder
            continue
        if _key(name) in parts:
            raise size_caps.damaged(f"{name} is stored twice")
        parts[_key(name)] = member
    return parts


def encrypted() -> WorkbookError:
    way_out = "Open it and save a copy without the password."
    return refusal("encrypted", "it is encrypted with a password.", way_out)


def _misnamed(kind: str, suffix: str) -> WorkbookError:
    way_out = f"End its name in {suffix}, or open it and save it as .xlsx."
    return refusal("other-format", f"it is {kind} ({suffix}) file under another name.", way_out)


def _key(part: str) -> str:
    return unquote(part).replace("\\", "/").lstrip("/").lower()


def _listing(source: str) -> str:
    """Returns the name of the part that lists the relationships of `source`."""
    folder, name = posixpath.split(source)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def _refuse_other_formats(file: BinaryIO) -> None:
    file.seek(0)
    start = file.read(8)
    if not start:
        raise size_caps.empty()
    if start == COMPOUND_SIGNATURE:
        pieces = iter(lambda: file.read(size_caps.MB), b"")
        if any("EncryptedPackage".encode("utf-16-le") in piece for piece in pieces):
            raise encrypted()
        raise _misnamed("an Excel 97-2003", ".xls")
    if not start.startswith(b"PK"):
        way_out = "If a spreadsheet program opens it, save it as .xlsx; if it is CSV text, name it .csv."
        raise refusal("not-a-workbook", "it is not a workbook.", way_out)
