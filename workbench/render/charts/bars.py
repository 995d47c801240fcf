"""Bars in groups. They lie on their side, which leaves room for every name and every value."""

import math

from PySide6.QtCore import QRectF

from workbench.render.charts.axes import (
    LETTERING,
    Scale,
    bottom_axis_height,
    draw_bottom_axis,
    letter_size,
    write,
)
from workbench.render.charts.chart import Chart
from workbench.render.charts.inks import BLACK, GREY, WHITE, Ink
from workbench.render.drawing import LEFT, RIGHT, Drawing, text_width
from workbench.render.fonts import font_for

_GAP = 0.6  # between groups, in bars
_VALUES = 0.82  # the scale of their font
_SMALLEST = 0.5


def bars_height(chart: Chart) -> float:
    """At which every value is easily read."""
    thickness = letter_size() * (1.1 if len(chart.series) > 1 else 1.2)
    return _slots(chart) * thickness + bottom_axis_height()


def draw_bars(chart: Chart, width: float, height: float, grey: bool) -> Drawing:
    drawing, size, count = Drawing(), letter_size(), len(chart.series)
    foot = height - bottom_axis_height()
    thickness = foot / _slots(chart)
    lettering = min(_VALUES, thickness / size * 0.9)
    font = font_for(scale=max(_SMALLEST, lettering))
    told = {
        (number, at): chart.told(series, at) if lettering >= _SMALLEST else ""
        for number, series in enumerate(chart.series)
        for at in range(len(chart.groups))
    }
    names = max(text_width(name, font_for(name, LETTERING)) for name in chart.groups)
    left = min(names + 2, width * 0.3) + size * 0.6
    area = QRectF(left, 0, width - left, foot)
    longest = max(text_width(text, font) for text in told.values())
    values, room = chart.heights(), min(max(longest + size * 0.6, size * 2), area.width() * 0.6)
    low, high = float(values.min(initial=0)), float(values.max(initial=0))
    scale = Scale(low, high if high > low else 1, left, width - room)
    draw_bottom_axis(drawing, scale, area, chart.y_label or chart.title, chart.pattern)
    zero, level, labels = scale.place(0), scale.place(chart.level or 0), Drawing()
    # Names that would overlap are thinned.
    every = math.ceil(size / (thickness * (count + _GAP)))
    for at, group in enumerate(chart.groups):
        top = thickness * (_GAP / 2 + at * (count + _GAP))
        if at % every == 0:
            write(drawing, QRectF(0, top, left - size * 0.6, thickness * count), group, RIGHT)
        for number, series in enumerate(chart.series):
            y, reach = top + thickness * (number + 0.5), zero
            if math.isfinite(series.y[at]):
                end = scale.place(series.y[at])
                bar = QRectF(zero, y - thickness * 0.42, end - zero, thickness * 0.84).normalized()
                Ink.of(series, number, grey).bar(drawing, bar, series.is_doubtful(at))
                reach = max(zero, end)
            if interval := series.interval(at):
                first, last = map(scale.place, interval)
                drawing.line([(first, y), (last, y)], BLACK, 0.8)
                for x in (first, last):
                    drawing.line([(x, y - thickness * 0.25), (x, y + thickness * 0.25)], BLACK, 0.8)
                reach = max(reach, last)
            if text := told[number, at]:
                if reach < level < reach + text_width(text, font) + size * 0.4:
                    reach = level  # or the line would strike it through
                length = min(text_width(text, font) + 1, width - reach - size * 0.4)
                label = QRectF(reach + size * 0.4, y - thickness * 0.4, length, thickness * 0.8)
                labels.box(label, WHITE, radius=0)
                write(labels, label, text, LEFT, font)
    drawing.line([(zero, 0), (zero, foot)], GREY, 0.7)
    if chart.level is not None:
        drawing.line([(level, 0), (level, foot)], BLACK, 0.9, (4, 3))
    drawing.include(labels, 0, 0)
    return drawing


def _slots(chart: Chart) -> float:
    return len(chart.groups) * (len(chart.series) + _GAP)
