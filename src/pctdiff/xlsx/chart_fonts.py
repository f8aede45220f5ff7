"""Reads the fonts of a chart's title and axes, which a package and a live workbook both give as XML."""

from collections.abc import Iterable

from pctdiff.xlsx import markup
from pctdiff.xlsx.drawn import ChartFont
from pctdiff.xlsx.markup import Element


def fonts_of(lettered: Iterable[Element]) -> set[ChartFont]:
    """Returns the fonts that a chart's title and axes are set in."""
    fonts = set()
    for element in lettered:
        for properties in markup.descendants(element, "rPr") or markup.descendants(element, "defRPr"):
            fonts.add(_font(properties))
    return fonts


def _font(properties: Element) -> ChartFont:
    return ChartFont(
        name=markup.attribute_of(properties, "latin", "typeface"),
        size=markup.integer(properties.get("sz")) / 100,
        colour=markup.attribute_of(properties, "srgbClr", "val").upper(),
        bold=markup.is_set(properties, "b"),
        is_slanted_or_underlined=markup.is_set(properties, "i") or properties.get("u", "none") != "none",
    )
