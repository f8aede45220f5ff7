"""The style sheet. Styles are appended or reused, never renumbered."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable, Hashable

from pctdiff.values.cells import as_number
from pctdiff.xlsx import formats, markup
from pctdiff.xlsx.drawn import FONT, Look
from pctdiff.xlsx.markup import Element
from pctdiff.xlsx.model import CellStyle, Highlight

CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.styles+xml"
_ORDER = ("numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs", "cellStyles", "dxfs")
_NO_FILL = '<patternFill patternType="none"/>'
_DEFAULTS = {
    "fonts": '<font><sz val="11"/><name val="Calibri"/><family val="2"/></font>',
    "fills": f'<fill>{_NO_FILL}</fill><fill><patternFill patternType="gray125"/></fill>',
    "borders": "<border><left/><right/><top/><bottom/><diagonal/></border>",
    "cellStyleXfs": '<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>',
    "cellStyles": '<cellStyle name="Normal" xfId="0" builtinId="0"/>',
    "cellXfs": '<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>',
}


_USUAL_FONT_SIZE = 11.0
_BLUE_INDEXES, _BLUE_THEMES = ("4", "12", "18", "30", "32", "39", "48", "62"), ("4", "8", "10")


def alignment_changes(style: CellStyle, horizontal: str | None) -> dict[str, str | int]:
    changes: dict[str, str | int] = {"wrapText": 1, "shrinkToFit": 0} if style.wraps else {}
    if style.as_text:
        return changes | {"horizontal": "left", "indent": 1}
    return changes | ({"horizontal": "right"} if style.as_number and horizontal in (None, "general") else {})


def is_blue(rgb: str | None, index: str | None, theme: str | None, tint: str | None) -> bool:
    """A pale blue is for a dark fill, and no mark of an input."""
    if rgb and re.fullmatch("[0-9A-Fa-f]{6,8}", rgb):
        red, green, blue = bytes.fromhex(rgb[-6:])
        return red < 150 and blue > red + 40 and blue > green + 20 and blue > 110
    return (index in _BLUE_INDEXES or theme in _BLUE_THEMES) and (as_number(tint) or 0) < 0.3


class Styles:
    def __init__(self, root: Element, mark_edited: Callable[[], object]) -> None:
        self._root = root
        self._mark_edited = mark_edited
        self._custom = {
            markup.integer(element.get("numFmtId")): element.get("formatCode", "")
            for element in markup.find_all(root, "numFmts", "numFmt")
        }
        self._ids = [markup.integer(xf.get("numFmtId")) for xf in markup.find_all(root, "cellXfs", "xf")]
        self._codes = formats.BUILT_IN | formats.EAST_ASIAN_DATES | self._custom
        self._fonts: dict[int, Element | None] = {}
        self._indexes: dict[str, dict[Hashable, int]] = {}

    def number_format(self, style: int) -> str:
        return self._codes.get(self._ids[style] if style < len(self._ids) else 0, formats.GENERAL)

    def is_date(self, style: int) -> bool:
        return formats.is_date(self.number_format(style))

    def derive(self, style: CellStyle) -> int:
        formats_now = self._items("cellXfs")
        xf = copy.deepcopy(formats_now[style.base if style.base < len(formats_now) else 0])
        for protection in markup.find_all(xf, "protection"):  # a result is not an input cell
            xf.remove(protection)
        xf.attrib.pop("quotePrefix", "")
        if style.number_format != self.number_format(style.base):
            xf.set("numFmtId", str(self._format_id(style.number_format)))
            xf.set("applyNumberFormat", "1")
        own = markup.find_all(xf, "alignment")
        if changes := alignment_changes(style, own[0].get("horizontal") if own else None):
            markup.ensure(xf, "alignment", ()).attrib.update({key: str(x) for key, x in changes.items()})
            xf.set("applyAlignment", "1")
        font = self._font(style.base) if style.is_result else None
        colours = [] if font is None else markup.find_all(font, "color")
        if (
            font is not None
            and colours
            and is_blue(*map(colours[0].get, ("rgb", "indexed", "theme", "tint")))
        ):
            plain = copy.deepcopy(font)
            plain.remove(markup.find_all(plain, "color")[0])
            xf.attrib.update({"fontId": str(self._add("fonts", plain)), "applyFont": "1"})
        return self._add("cellXfs", xf)

    def font_size(self, style: int) -> float:
        font = self._font(style)
        sizes = [] if font is None else markup.find_all(font, "sz")
        return max((as_number(sizes[0].get("val")) if sizes else None) or _USUAL_FONT_SIZE, 1)

    def _font(self, style: int) -> Element | None:
        if style not in self._fonts:
            xfs, fonts = (
                markup.find_all(self._root, *path) for path in (("cellXfs", "xf"), ("fonts", "font"))
            )
            index = markup.integer(xfs[style].get("fontId")) if style < len(xfs) else 0
            self._fonts[style] = fonts[index] if index < len(fonts) else None
        return self._fonts[style]

    def of_look(self, look: Look) -> int:
        def add(group: str, item: str) -> int:
            return self._add(group, self._own(markup.parse(item.encode(), group)))

        self._items("cellXfs")
        marks = "<b/>" * look.bold + "<u/>" * look.underlined
        face = f'<sz val="{look.size}"/><color rgb="FF{look.colour}"/><name val="{FONT}"/>'
        solid = f'<patternFill patternType="solid"><fgColor rgb="FF{look.fill}"/></patternFill>'
        rule = f'<bottom style="thin"><color rgb="FF{look.rule}"/></bottom>' if look.rule else "<bottom/>"
        font = add("fonts", f"<font>{marks}{face}</font>")
        fill = add("fills", f"<fill>{solid if look.fill else _NO_FILL}</fill>")
        border = add("borders", f"<border><left/><right/><top/>{rule}<diagonal/></border>")
        sides = f'horizontal="{look.horizontal}" vertical="{look.vertical}" indent="{look.indent}"'
        alignment = f'<alignment {sides} wrapText="1"/>' if look.horizontal else ""
        general = self._format_id(formats.GENERAL)
        parts = f'numFmtId="{general}" fontId="{font}" fillId="{fill}" borderId="{border}"'
        applied = " ".join(f'apply{x}="1"' for x in ("NumberFormat", "Font", "Fill", "Border", "Alignment"))
        return add("cellXfs", f'<xf {parts} xfId="0" {applied}>{alignment}</xf>')

    def differential(self, highlight: Highlight) -> int:
        dxf = self._root.makeelement(markup.tag_beside(self._root, "dxf"), {})
        markup.append(markup.append(dxf, "font"), "color", rgb=f"FF{highlight.font}")
        pattern = markup.append(markup.append(dxf, "fill"), "patternFill")
        markup.append(pattern, "bgColor", rgb=f"FF{highlight.fill}")
        return self._add("dxfs", dxf)

    def _format_id(self, code: str) -> int:
        for number, known in self._codes.items():
            if known == code and number not in formats.EAST_ASIAN_DATES.keys() - self._custom.keys():
                return number
        taken = [markup.integer(x.get("numFmtId")) for x in self._root.iterfind(".//{*}numFmt")]
        number = max([formats.FIRST_CUSTOM_ID - 1, *taken, *self._ids]) + 1
        element = self._root.makeelement(markup.tag_beside(self._root, "numFmt"), {})
        element.attrib.update({"numFmtId": str(number), "formatCode": code})
        self._add("numFmts", element)
        self._codes[number] = code
        return number

    def _group(self, name: str) -> Element:
        return markup.ensure(self._root, name, _ORDER[: _ORDER.index(name)])

    def _items(self, group: str) -> list[Element]:
        if group == "cellXfs" and not self._ids:
            self._fill_defaults()
        return list(self._group(group))

    def _fill_defaults(self) -> None:
        self._mark_edited()
        self._ids.append(0)
        for name, items in _DEFAULTS.items():
            if not len(group := self._group(name)):
                group.extend([self._own(item) for item in markup.parse(f"<x>{items}</x>".encode(), name)])
                group.set("count", str(len(group)))

    def _add(self, name: str, item: Element) -> int:
        if name not in self._indexes:
            numbered = reversed(list(enumerate(self._items(name))))
            self._indexes[name] = {_content(known): index for index, known in numbered}
        index, key = self._indexes[name], _content(item)
        if key not in index:
            self._mark_edited()
            index[key] = len(self._items(name))
            item.tail = None
            self._group(name).append(item)
            self._group(name).set("count", str(index[key] + 1))
            if name == "cellXfs":
                self._ids.append(markup.integer(item.get("numFmtId")))
        return index[key]

    def _own(self, element: Element) -> Element:
        """A copy in this style sheet's namespace."""
        tag = markup.tag_beside(self._root, markup.local_name(element))
        twin = self._root.makeelement(tag, element.attrib)
        twin.extend([self._own(child) for child in element])
        return twin


def _content(element: Element) -> Hashable:
    children = tuple(map(_content, element))
    return element.tag, frozenset(element.attrib.items()), children
