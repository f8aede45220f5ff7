"""The style sheet. Styles are appended or reused, never renumbered, and stay within Excel's caps."""

import copy
from collections.abc import Callable, Hashable
from functools import cached_property

from pctdiff.values.cells import as_number
from pctdiff.xlsx import formats, markup, size_caps, style_rules
from pctdiff.xlsx.drawn import FONT, Look
from pctdiff.xlsx.markup import Element
from pctdiff.xlsx.model import CellStyle, Highlight, Mark

CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.styles+xml"
_USUAL_FONT_SIZE = 11.0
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
_APPLY_ALL = 'applyNumberFormat="1" applyFont="1" applyFill="1" applyBorder="1" applyAlignment="1"'


class Styles:
    """A style is a position in the list of cell formats, which the file calls cellXfs."""

    def __init__(self, root: Element, mark_edited: Callable[[], object]) -> None:
        self._root = root
        self._mark_edited = mark_edited
        self._xfs = markup.find_all(root, "cellXfs", "xf")
        self._fonts = markup.find_all(root, "fonts", "font")
        self._custom_codes = {
            markup.integer(element.get("numFmtId")): element.get("formatCode", "")
            for element in markup.find_all(root, "numFmts", "numFmt")
        }
        self._used_ids = [markup.integer(xf.get("numFmtId")) for xf in self._xfs]
        codes_by_id = formats.BUILT_IN | formats.EAST_ASIAN_DATES | self._custom_codes
        self._codes = [codes_by_id.get(number, formats.GENERAL) for number in self._used_ids]  # by style
        self._positions: dict[str, dict[Hashable, int]] = {}  # by list, then by an item's content

    def number_format(self, style: int) -> str:
        return self._codes[style] if style < len(self._codes) else formats.GENERAL

    def is_date(self, style: int) -> bool:
        return formats.is_date(self.number_format(style))

    def font_size(self, style: int) -> float:
        size = self._font_attributes(style, "sz").get("val")
        return max(as_number(size) or _USUAL_FONT_SIZE, 1)

    def derive(self, style: CellStyle) -> int:
        """Returns a style like `style.base` with the given changes, which is added if there is none."""
        self._ensure_defaults()
        style = style_rules.affordable(style, self._count())
        base = style.base if style.base < len(self._xfs) else 0
        xf = copy.deepcopy(self._xfs[base])
        for protection in markup.find_all(xf, "protection"):  # a result is not an input cell
            xf.remove(protection)
        xf.attrib.pop("quotePrefix", "")
        if style.number_format != self.number_format(base):
            xf.set("numFmtId", str(self._format_id(style.number_format)))
            xf.set("applyNumberFormat", "1")
        _align(xf, style)
        if style.is_result and style_rules.is_input_blue(self._font_attributes(base, "color")):
            xf.set("fontId", str(self._font_without_colour(base)))
            xf.set("applyFont", "1")
        return self._add_style(xf, style.number_format)

    def of_look(self, look: Look) -> int:
        """Returns the style of a drawn cell, in the General format."""
        self._ensure_defaults()
        font = self._add_font(self._element(_font_xml(look)))
        fill = self._add("fills", self._element(_fill_xml(look)))
        border = self._add("borders", self._element(_border_xml(look)))
        general = self._format_id(formats.GENERAL)
        parts = f'numFmtId="{general}" fontId="{font}" fillId="{fill}" borderId="{border}" xfId="0"'
        xf = self._element(f"<xf {parts} {_APPLY_ALL}>{_alignment_xml(look)}</xf>")
        return self._add_style(xf, formats.GENERAL)

    def differential(self, highlight: Highlight) -> int:
        """Returns the number by which a conditional format refers to these colours."""
        font = f'<font><color rgb="FF{highlight.font}"/></font>'
        fill = f'<fill><patternFill><bgColor rgb="FF{highlight.fill}"/></patternFill></fill>'
        return self._add("dxfs", self._element(f"<dxf>{font}{fill}</dxf>"))

    def of_mark(self, mark: Mark) -> int:
        """Returns the number by which a conditional format refers to a mark."""
        colour = f'<color rgb="FF{mark.font}"/>'
        font = f"<font>{'<i/><u/>' if mark.is_slanted else ''}{colour}</font>"
        fill = f'<fill><patternFill><bgColor rgb="FF{mark.fill}"/></patternFill></fill>'
        sides = [
            f'<{side} style="{mark.frame}">{colour}</{side}>' for side in ("left", "right", "top", "bottom")
        ]
        return self._add("dxfs", self._element(f"<dxf>{font}{fill}<border>{''.join(sides)}</border></dxf>"))

    def _count(self) -> int:
        """Returns the number of cell formats as Excel counts them: with the named styles."""
        return len(self._xfs) + len(self._list("cellStyleXfs"))

    def _add_style(self, xf: Element, code: str) -> int:
        """Returns the position of a cell format. At Excel's cap, it is the first with that number format."""
        # A code that found no room in the file keeps a style of its own, so that its unit is still read.
        key = _content(xf), code
        if key not in self._style_positions:
            if self._count() >= size_caps.CELL_FORMATS:
                return self._first_style_by_code.get(code, 0)
            self._style_positions[key] = len(self._xfs)
            self._append("cellXfs", xf)
            self._xfs.append(xf)
            self._codes.append(code)
        return self._style_positions[key]

    @cached_property
    def _style_positions(self) -> dict[Hashable, int]:
        return _first_positions(
            [(_content(xf), code) for xf, code in zip(self._xfs, self._codes, strict=True)]
        )

    @cached_property
    def _first_style_by_code(self) -> dict[Hashable, int]:
        return _first_positions([*self._codes])

    def _font(self, style: int) -> Element | None:
        position = markup.integer(self._xfs[style].get("fontId")) if style < len(self._xfs) else 0
        return self._fonts[position] if position < len(self._fonts) else None

    def _font_attributes(self, style: int, tag: str) -> dict[str, str]:
        """Returns the attributes of one property of a style's font, such as its colour, if it has that."""
        font = self._font(style)
        element = None if font is None else markup.find(font, tag)
        return {} if element is None else element.attrib

    def _font_without_colour(self, style: int) -> int:
        font = copy.deepcopy(self._font(style))
        assert font is not None
        font.remove(markup.find_all(font, "color")[0])
        return self._add_font(font)

    def _add_font(self, font: Element) -> int:
        position = self._add("fonts", font)
        if position == len(self._fonts):
            self._fonts.append(font)
        return position

    def _format_id(self, code: str) -> int:
        """Returns the id of a number format, or that of the nearest built-in one if it does not fit."""
        if code in self._ids_by_code:
            return self._ids_by_code[code]
        if not formats.has_room(code, len(self._custom_codes)):
            return formats.BUILT_IN_IDS[formats.nearest_built_in(code)]
        number = max(self._highest_id, *self._custom_codes, formats.FIRST_CUSTOM_ID - 1) + 1
        element = self._element("<numFmt/>")
        element.attrib.update(numFmtId=str(number), formatCode=code)
        self._append("numFmts", element)
        self._custom_codes[number] = code
        self._ids_by_code[code] = number
        return number

    @cached_property
    def _ids_by_code(self) -> dict[str, int]:
        """Returns the ids that show each code.

        One that follows the reader's locale would turn $ into £ in Britain. It serves only where the
        workbook's own cells have it and no other id has the code: a result then turns with its inputs.
        """
        codes_by_id = formats.BUILT_IN | self._custom_codes
        fixed = [number for number in codes_by_id if number not in formats.LOCALE_BOUND_IDS]
        ids: dict[str, int] = {}
        for number in [*fixed, *sorted(formats.LOCALE_BOUND_IDS.intersection(self._used_ids))]:
            ids.setdefault(codes_by_id[number], number)
        return ids

    @cached_property
    def _highest_id(self) -> int:
        """Returns the highest id of a number format that the file had, also in a conditional format."""
        defined = [markup.integer(element.get("numFmtId")) for element in self._root.iterfind(".//{*}numFmt")]
        return max([0, *defined, *self._used_ids])

    def _add(self, name: str, item: Element) -> int:
        """Returns the position of an item in one of the lists. A list that is full gives its first."""
        if name not in self._positions:
            self._positions[name] = _first_positions([_content(known) for known in self._list(name)])
        positions = self._positions[name]
        key = _content(item)
        if key not in positions:
            if len(self._list(name)) >= size_caps.CELL_FORMATS:
                return 0
            positions[key] = len(self._list(name))
            self._append(name, item)
        return positions[key]

    def _append(self, name: str, item: Element) -> None:
        self._mark_edited()
        listing = markup.ensure(self._root, name, _ORDER[: _ORDER.index(name)])
        item.tail = None
        listing.append(item)
        listing.set("count", str(len(listing)))

    def _list(self, name: str) -> Element:
        """Returns one of the lists for reading, which is empty if the file lacks it."""
        listing = markup.find(self._root, name)
        return Element(name) if listing is None else listing

    def _ensure_defaults(self) -> None:
        """Gives a style sheet with no cell formats all that its first one needs."""
        if self._xfs:
            return
        for name, items in _DEFAULTS.items():
            if len(self._list(name)) == 0:
                for item in self._element(f"<items>{items}</items>"):
                    self._append(name, item)
        self._xfs = markup.find_all(self._root, "cellXfs", "xf")
        self._fonts = markup.find_all(self._root, "fonts", "font")
        self._codes = [formats.GENERAL]

    def _element(self, xml: str) -> Element:
        """Returns the parsed XML, in this style sheet's namespace."""
        root = markup.parse(xml.encode(), "styles")
        for element in root.iter():
            element.tag = markup.tag_beside(self._root, element.tag)
        return root


def _align(xf: Element, style: CellStyle) -> None:
    alignment = markup.find(xf, "alignment")
    horizontal = None if alignment is None else alignment.get("horizontal")
    for attribute, value in style_rules.alignment_changes(style, horizontal).items():
        markup.ensure(xf, "alignment", ()).set(attribute, str(value))
        xf.set("applyAlignment", "1")


def _font_xml(look: Look) -> str:
    bold = "<b/>" if look.bold else ""
    underline = "<u/>" if look.underlined else ""
    face = f'<sz val="{look.size}"/><color rgb="FF{look.colour}"/><name val="{FONT}"/>'
    return f"<font>{bold}{underline}{face}</font>"


def _fill_xml(look: Look) -> str:
    if not look.fill:
        return f"<fill>{_NO_FILL}</fill>"
    return f'<fill><patternFill patternType="solid"><fgColor rgb="FF{look.fill}"/></patternFill></fill>'


def _border_xml(look: Look) -> str:
    bottom = f'<bottom style="thin"><color rgb="FF{look.rule}"/></bottom>' if look.rule else "<bottom/>"
    return f"<border><left/><right/><top/>{bottom}<diagonal/></border>"


def _alignment_xml(look: Look) -> str:
    if not look.horizontal:
        return ""
    sides = f'horizontal="{look.horizontal}" vertical="{look.vertical}" indent="{look.indent}"'
    return f'<alignment {sides} wrapText="1"/>'


def _content(element: Element) -> Hashable:
    """Returns a value that is equal for elements that say the same."""
    children = tuple(_content(child) for child in element)
    return element.tag, frozenset(element.attrib.items()), children


def _first_positions(keys: list[Hashable]) -> dict[Hashable, int]:
    positions: dict[Hashable, int] = {}
    for position, key in enumerate(keys):
        positions.setdefault(key, position)
    return positions
