"""A bar chart as XML. Everything is spelt out, because hosts differ in their defaults."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from pctdiff.values.cells import Cell
from pctdiff.xlsx import markup, palette
from pctdiff.xlsx.drawn import FONT, Chart, Plot
from pctdiff.xlsx.references import Area, letters, sheet_prefix

ValueAt: TypeAlias = Callable[[int, int], Cell]  # by row and column

_TRANSITIONAL = "http://schemas.openxmlformats.org/drawingml/2006"
_STRICT = "http://purl.oclc.org/ooxml/drawingml"
_AXES = '<axId val="10"/><axId val="100"/>'
_NO_TICKS = '<majorTickMark val="none"/><minorTickMark val="none"/>'
_NO_LINE = "<a:ln><a:noFill/></a:ln>"


def chart_xml(chart: Chart, sheet: str, value_at: ValueAt, *, strict: bool = False) -> bytes:
    """Returns the chart's part. It stores the plotted values, for viewers that do not look at the cells."""
    bars = ""
    lines = ""
    for index, plot in enumerate(chart.plots):
        series = _series(plot, index, chart.rows, sheet, value_at)
        if plot.is_line:
            lines += series
        else:
            bars += series
    is_lying = not lines  # lines run only over standing bars
    plots = _bar_chart(bars, is_lying=is_lying, strict=strict)
    if lines:
        plots += f'<lineChart><grouping val="standard"/><varyColors val="0"/>{lines}{_AXES}</lineChart>'
    legend = ""
    if len(chart.plots) > 1:
        legend = f'<legend><legendPos val="b"/><overlay val="0"/>{_lettering(chart)}</legend>'
    drawing = _STRICT if strict else _TRANSITIONAL
    text = (
        f'<chartSpace xmlns="{drawing}/chart" xmlns:a="{drawing}/main"><roundedCorners val="0"/>'
        f"<chart>{_title(chart.title)}<plotArea>{plots}{_axes(chart, is_lying=is_lying)}</plotArea>"
        f'{legend}<plotVisOnly val="0"/><dispBlanksAs val="gap"/></chart>'
        f"<spPr>{_fill(palette.WHITE)}{_NO_LINE}</spPr></chartSpace>"
    )
    return markup.DECLARATION + text.encode()


def frame_xml(anchor: Area, relationships: str, key: str, *, strict: bool) -> bytes:
    """Returns the drawing that places on its sheet the chart behind the relationship `key`."""
    drawing = _STRICT if strict else _TRANSITIONAL
    corner = "<col>{}</col><colOff>0</colOff><row>{}</row><rowOff>0</rowOff>".format
    text = (
        f'<wsDr xmlns="{drawing}/spreadsheetDrawing" xmlns:a="{drawing}/main" xmlns:c="{drawing}/chart"'
        f' xmlns:r="{relationships}"><twoCellAnchor editAs="twoCell">'
        f"<from>{corner(anchor.left - 1, anchor.top - 1)}</from>"
        f"<to>{corner(anchor.right, anchor.bottom)}</to>"
        '<graphicFrame><nvGraphicFramePr><cNvPr id="1" name="Chart 1"/><cNvGraphicFramePr/>'
        f'</nvGraphicFramePr><xfrm/><a:graphic><a:graphicData uri="{drawing}/chart"><c:chart r:id="{key}"/>'
        "</a:graphicData></a:graphic></graphicFrame><clientData/></twoCellAnchor></wsDr>"
    )
    return markup.DECLARATION + text.encode()


def _bar_chart(series: str, *, is_lying: bool, strict: bool) -> str:
    direction = "bar" if is_lying else "col"
    percent = "%" if strict else ""
    return (
        f'<barChart><barDir val="{direction}"/><grouping val="stacked"/><varyColors val="0"/>'
        f'{series}<gapWidth val="60{percent}"/><overlap val="100{percent}"/>{_AXES}</barChart>'
    )


def _series(plot: Plot, index: int, rows: range, sheet: str, value_at: ValueAt) -> str:
    """Returns one plot, which is named by the cell above its values and labelled by column A."""

    def cells(kind: str, column: int, rows: range) -> str:
        corners = dict.fromkeys(f"${letters(column)}${row}" for row in (rows[0], rows[-1]))
        reference = markup.escape(sheet_prefix(sheet) + ":".join(corners)).decode()
        stored = _points(kind, [value_at(row, column) for row in rows])
        return f"<{kind}Ref><f>{reference}</f><{kind}Cache>{stored}</{kind}Cache></{kind}Ref>"

    if plot.is_line:
        line = f'<a:ln w="19050">{_fill(plot.colour)}<a:prstDash val="dash"/></a:ln>'
        look = f'<spPr>{line}</spPr><marker><symbol val="none"/></marker>'
        smoothing = '<smooth val="0"/>'
    else:
        look = f'<spPr>{_fill(plot.colour)}{_NO_LINE}</spPr><invertIfNegative val="0"/>'
        look += "".join(_bar(place, colour) for place, colour in enumerate(plot.colours))
        smoothing = ""
    name = cells("str", plot.column, range(rows[0] - 1, rows[0]))
    labels = cells("str", 1, rows)
    values = cells("num", plot.column, rows)
    return (
        f'<ser><idx val="{index}"/><order val="{index}"/><tx>{name}</tx>{look}'
        f"<cat>{labels}</cat><val>{values}</val>{smoothing}</ser>"
    )


def _bar(place: int, colour: str) -> str:
    """Returns the look of one bar that has a colour of its own."""
    return f'<dPt><idx val="{place}"/><invertIfNegative val="0"/><spPr>{_fill(colour)}{_NO_LINE}</spPr></dPt>'


def _points(kind: str, values: Sequence[Cell]) -> str:
    """Returns the stored copy of some cells. Among numbers, anything else leaves a gap."""
    points = ""
    for index, value in enumerate(values):
        if kind == "num" and type(value) is float:
            points += f'<pt idx="{index}"><v>{value:.16g}</v></pt>'
        elif kind == "str" and value not in (None, ""):
            points += f'<pt idx="{index}"><v>{_text(str(value))}</v></pt>'
    code = "<formatCode>General</formatCode>" if kind == "num" else ""
    return f'{code}<ptCount val="{len(values)}"/>{points}'


def _axes(chart: Chart, *, is_lying: bool) -> str:
    """Returns both axes. Lying bars leave more room for names: the first is on top, the scale below."""
    order = "maxMin" if is_lying else "minMax"
    names_at = "l" if is_lying else "b"
    scale_at = "b" if is_lying else "l"
    crossing = "max" if is_lying else "autoZero"
    baseline = f'<crossesAt val="{chart.baseline:g}"/>' if chart.baseline else '<crosses val="autoZero"/>'
    return (
        f'<catAx><axId val="10"/><scaling><orientation val="{order}"/></scaling><delete val="0"/>'
        f'<axPos val="{names_at}"/>{_NO_TICKS}<tickLblPos val="low"/>'  # clear of negative bars
        f'{_stroke(palette.GREY)}{_lettering(chart)}<crossAx val="100"/>{baseline}</catAx>'
        '<valAx><axId val="100"/><scaling><orientation val="minMax"/></scaling><delete val="0"/>'
        f'<axPos val="{scale_at}"/><majorGridlines>{_stroke(palette.LINE)}</majorGridlines>'
        f'<numFmt formatCode="{_text(chart.number_format)}" sourceLinked="0"/>'
        f'{_NO_TICKS}<tickLblPos val="nextTo"/>'
        f'<spPr>{_NO_LINE}</spPr>{_lettering(chart)}<crossAx val="10"/><crosses val="{crossing}"/>'
        '<crossBetween val="between"/></valAx>'
    )


def _title(text: str) -> str:
    default_font = _font("defRPr", 12, palette.NAVY, bold=True)
    run_font = _font("rPr", 12, palette.NAVY, bold=True)
    words = f"<a:p><a:pPr>{default_font}</a:pPr><a:r>{run_font}<a:t>{_text(text)}</a:t></a:r></a:p>"
    return f'<title><tx><rich><a:bodyPr/>{words}</rich></tx><overlay val="0"/></title>'


def _lettering(chart: Chart) -> str:
    """Returns the font of an axis or of the legend."""
    default_font = _font("defRPr", chart.font_size, palette.INK)
    end_font = _font("endParaRPr", chart.font_size, palette.INK)
    return f'<txPr><a:bodyPr rot="0" vert="horz"/><a:p><a:pPr>{default_font}</a:pPr>{end_font}</a:p></txPr>'


def _font(tag: str, size: int, colour: str, *, bold: bool = False) -> str:
    return f'<a:{tag} sz="{size * 100}" b="{bold:d}">{_fill(colour)}<a:latin typeface="{FONT}"/></a:{tag}>'


def _stroke(colour: str) -> str:
    return f'<spPr><a:ln w="9525">{_fill(colour)}</a:ln></spPr>'


def _fill(colour: str) -> str:
    return f'<a:solidFill><a:srgbClr val="{colour}"/></a:solidFill>'


def _text(text: str) -> str:
    return markup.escape(markup.encode_text(text)).decode()
