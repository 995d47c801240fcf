"""A whole chart: its title and legend, over its bars or curves."""

from functools import partial

from PySide6.QtCore import QRectF

from workbench.core.unicode.display import WARNING_SIGN
from workbench.render.charts.axes import LETTERING, letter_size, write
from workbench.render.charts.bars import bars_height, draw_bars
from workbench.render.charts.chart import Chart
from workbench.render.charts.curves import draw_curves
from workbench.render.charts.inks import BLACK, Ink
from workbench.render.drawing import LEFT, Drawing, flow, stack, text_width
from workbench.render.fonts import font_for
from workbench.render.paragraph import draw_paragraph

_SHAPE = 0.58  # of curves: the height over the width
_LEAST = 6  # ems for the bars or curves, however little is asked for


def draw_chart(
    chart: Chart,
    width: float,
    height: float | None = None,
    grey: bool = False,
    titled: bool = False,
) -> Drawing:
    """Always on white. Without a `height`, it is as tall as it needs to be."""
    parts = [draw_paragraph("", width, BLACK, lead=chart.title)] if titled and chart.title else []
    if keys := _keys(chart, width, grey):
        parts.append(flow(keys, [0] * len(keys), False, width, gap=letter_size() * 1.2))
    gap = letter_size() * 0.4
    if height is None:
        rest = bars_height(chart) if chart.groups else width * _SHAPE
    else:
        rest = max(height - sum(part.height + gap for part in parts), letter_size() * _LEAST)
    draw = chart.body or partial(draw_bars if chart.groups else draw_curves, chart)
    body = draw(width, rest, grey)
    body.width, body.height = width, rest
    return stack([*parts, body], gap)


def _keys(chart: Chart, width: float, grey: bool) -> list[Drawing]:
    size, keys = letter_size(), []
    middle, sample = size * 0.7, size * (1.5 if chart.groups else 2.6)

    def key(name: str, left: float = sample + size * 0.4) -> Drawing:
        length = min(text_width(name, font_for(name, LETTERING)) + 1, width - left)
        keys.append(drawing := Drawing())
        write(drawing, QRectF(left, 0, length, 2 * middle), name, LEFT)
        return drawing

    for number, series in enumerate(chart.series):
        if not series.name:
            continue
        ink, drawing = Ink.of(series, number, grey), key(series.name)
        if chart.groups:
            ink.bar(drawing, QRectF(0.5, middle - size * 0.42, sample, size * 0.84))
        else:
            ink.curve(drawing, [(1, middle), (sample, middle)], 0)
            ink.point(drawing, sample / 2, middle)
    if chart.level is not None:
        line = [(1, middle), (sample, middle)]
        key(chart.worded(chart.level).replace(".00", "")).line(line, BLACK, 0.9, (4, 3))
    if chart.groups and any(any(series.doubtful) for series in chart.series):
        key(f"{WARNING_SIGN} may mislead", 0)
    return keys
