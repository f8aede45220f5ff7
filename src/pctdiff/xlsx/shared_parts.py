"""What the sheets of a package share: their list, names, styles and strings."""

import posixpath
from collections.abc import Iterator
from functools import cache, cached_property
from typing import BinaryIO

from pctdiff.errors import refusal
from pctdiff.xlsx import markup, size_caps, strings
from pctdiff.xlsx.markup import Element
from pctdiff.xlsx.model import Name
from pctdiff.xlsx.package import RELATIONSHIPS, STRICT_RELATIONSHIPS, Package
from pctdiff.xlsx.records import Records
from pctdiff.xlsx.styles import CONTENT_TYPE, Styles

_BEFORE_NAMES = ("sheets", "functionGroups", "externalReferences")
_LARGEST_EDITED_STRINGS = 8 * size_caps.MB


class SharedParts:
    def __init__(self, file: BinaryIO) -> None:
        self.package = Package(file)
        self._root = self.package.tree(self.package.main)
        self.strict = self._root.tag == f"{{{markup.STRICT_MAIN}}}workbook"
        if not self.strict and self._root.tag != f"{{{markup.MAIN}}}workbook":
            raise refusal("not-a-workbook", "it is an Office file but not a workbook.", "Give an .xlsx file.")
        self.namespace = markup.STRICT_MAIN if self.strict else markup.MAIN
        self.relationships = STRICT_RELATIONSHIPS if self.strict else RELATIONSHIPS
        self.strings = strings.SharedStrings(self._string_batches())
        self._added_strings: strings.NewStrings | None = None  # until some cell asks for `new_strings`

    @property
    def sheet_names(self) -> list[str]:
        return [markup.decode_text(entry.get("name", "")) for entry in self._sheet_entries()]

    @property
    def hidden_sheet_names(self) -> set[str]:
        entries = zip(self.sheet_names, self._sheet_entries(), strict=True)
        return {name for name, entry in entries if entry.get("state", "visible") != "visible"}

    @property
    def is_signed(self) -> bool:
        return bool(self.package.related("", "origin"))

    @property
    def calculates_on_load(self) -> bool:
        return self._has_setting("calcPr", "fullCalcOnLoad")

    @property
    def counts_from_1904(self) -> bool:
        return self._has_setting("workbookPr", "date1904")

    @cached_property
    def styles(self) -> Styles:
        """Gives the style sheet. A workbook without one gets it when the first style is added."""
        package = self.package
        if parts := package.related(package.main, "styles"):
            return Styles(package.tree(parts[0]), lambda: package.edit(parts[0]))
        root = markup.parse(f'<styleSheet xmlns="{self.namespace}"/>'.encode(), "styles")
        return Styles(root, cache(lambda: self.put_shared_part("styles", root, CONTENT_TYPE)))

    @cached_property
    def new_strings(self) -> strings.NewStrings | None:
        """Gives the table that takes new text, or None where that goes inline.

        Inline text lets an existing table keep its bytes. But validators object to it unless they find
        such a table under its usual name.
        """
        if not self.strings.has(0):
            self._added_strings = strings.NewStrings()
            return self._added_strings
        part = self.package.related(self.package.main, "sharedStrings")[0]
        has_usual_name = self.package.spelling(part) == "xl/sharedStrings.xml"
        if has_usual_name or self.package.size(part) > _LARGEST_EDITED_STRINGS:
            return None
        self._added_strings = strings.NewStrings(len(markup.find_all(self.package.tree(part), "si")))
        return self._added_strings

    def save(self, file: BinaryIO) -> None:
        self.package.save(file, self._add_strings)

    def number_format(self, style: int) -> str:
        return self.styles.number_format(style)

    def font_size(self, style: int) -> float:
        return self.styles.font_size(style)

    def names(self) -> list[Name]:
        return [name for name, _ in self._names.values()]

    def define(self, name: Name) -> None:
        known, element = self._names.get(name.key, (None, None))
        if name == known:
            return
        if element is None:
            listing = markup.ensure(self._root, "definedNames", _BEFORE_NAMES)
            element = markup.append(listing, "definedName", name=name.name)
        self._names[name.key] = name, element
        self.package.edit(self.package.main)
        element.text = name.formula
        if name.comment:
            element.set("comment", markup.encode_text(name.comment))
        if name.sheet is not None:
            element.set("localSheetId", str(self.sheet_names.index(name.sheet)))
        if name.hidden:
            element.set("hidden", "1")

    def undefine(self, name: Name) -> None:
        if name.key not in self._names:
            return
        _, element = self._names.pop(name.key)
        root = self.package.edit(self.package.main)
        for listing in markup.find_all(root, "definedNames"):
            if element in listing:
                listing.remove(element)
                if len(listing) == 0:  # the schema allows no empty list
                    root.remove(listing)

    def list_sheet(self, title: str, part: str) -> None:
        """Makes a part the workbook's last sheet."""
        key = self.package.link(self.package.main, f"{self.relationships}/worksheet", part)
        number = max((markup.integer(entry.get("sheetId")) for entry in self._sheet_entries()), default=0) + 1
        listing = markup.find_all(self.package.edit(self.package.main), "sheets")[0]
        entry = markup.append(listing, "sheet", name=markup.encode_text(title), sheetId=number)
        entry.set(f"{{{self.relationships}}}id", key)

    def drop_calculation_chain(self) -> None:
        """Removes the list of all formula cells, since Excel repairs a file in which one is gone."""
        self.package.unlink(self.package.main, "calcChain")

    def calculate_on_load(self) -> None:
        root = self.package.edit(self.package.main)
        markup.ensure(root, "calcPr", (*_BEFORE_NAMES, "definedNames")).set("fullCalcOnLoad", "1")

    def _add_strings(self) -> None:
        new = self._added_strings
        if not (new and new.indexes):
            return
        if not new.known:
            self.put_shared_part("sharedStrings", new.xml(self.namespace), strings.CONTENT_TYPE)
            return
        root = markup.parse(new.xml(self.namespace), "the new strings")
        table = self.package.edit(self.package.related(self.package.main, "sharedStrings")[0])
        end = list(table).index(markup.find_all(table, "si")[-1]) + 1
        table[end:end] = list(root)
        for optional in ("count", "uniqueCount"):
            table.attrib.pop(optional, "")

    def put_shared_part(self, kind: str, content: Element | bytes, content_type: str, name: str = "") -> None:
        """Adds the workbook's one part of a kind, under its usual name if that is free."""
        package = self.package
        package.unlink(package.main, kind)  # an empty part, or a relationship that points at nothing
        usual = posixpath.join(posixpath.dirname(package.main), name or f"{kind}.xml")
        part = package.free_name(kind + "{}.xml") if package.has(usual) else usual
        package.remove(part)  # a content type may be left over too
        package.put(part, content, content_type)
        package.link(package.main, f"{self.relationships}/{kind}", part)

    def _has_setting(self, tag: str, attribute: str) -> bool:
        return any(markup.is_set(element, attribute) for element in markup.find_all(self._root, tag))

    def _sheet_entries(self) -> list[Element]:
        return markup.find_all(self._root, "sheets", "sheet")

    @cached_property
    def _names(self) -> dict[tuple[str, str | None], tuple[Name, Element]]:
        """Gives each name with its element, by the name's key."""
        titles = dict(enumerate(self.sheet_names))
        names = {}
        for element in markup.find_all(self._root, "definedNames", "definedName"):
            sheet = titles.get(markup.integer(element.get("localSheetId"), -1))
            comment = markup.decode_text(element.get("comment", "")) or None
            hidden = markup.is_set(element, "hidden")
            name = Name(element.get("name", ""), element.text or "", sheet, comment, hidden)
            names[name.key] = name, element
        return names

    def _string_batches(self) -> Iterator[list[bytes]]:
        if parts := self.package.related(self.package.main, "sharedStrings"):
            yield from strings.read(Records(self.package.chunks(parts[0]), parts[0], ("sst",)))
