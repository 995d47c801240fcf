"""Curves over two axes of numbers, or a histogram."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF

from workbench.render.charts.axes import (
    Scale,
    bottom_axis_height,
    draw_bottom_axis,
    letter_size,
    tick_text,
    write,
)
from workbench.render.charts.chart import Chart
from workbench.render.charts.inks import BLACK, FAINT, GREY, Ink
from workbench.render.drawing import RIGHT, Drawing

_FEW = 40  # points, each of which gets a dot
_DOTS_ON_LONG = 12


def draw_curves(chart: Chart, width: float, height: float, grey: bool) -> Drawing:
    drawing, size = Drawing(), letter_size()
    area = QRectF(size * 4.8, size * 0.6, width - size * 6.8, 0)
    area.setBottom(height - bottom_axis_height())
    xs, ys = np.concatenate([np.asarray(each.x) for each in chart.series]), chart.heights()
    whole = xs.dtype.kind == "i", all(each.y.dtype.kind == "i" for each in chart.series)
    if chart.histogram:
        xs, ys = np.array([xs.min() - 0.5, xs.max() + 0.5]), np.append(ys, 0)
    across = _scale(xs, area.left(), area.right(), "x" in chart.logarithmic, whole[0])
    up = _scale(ys, area.bottom(), area.top(), "y" in chart.logarithmic, whole[1])
    draw_bottom_axis(drawing, across, area, chart.x_label)
    draw_left_axis(drawing, chart, up, area)
    for number, series in enumerate(chart.series):
        ink, kept = Ink.of(series, number, grey), np.flatnonzero(np.isfinite(series.y)).tolist()
        points = [(across.place(np.asarray(series.x)[k]), up.place(series.y[k])) for k in kept]
        if chart.histogram:
            half = (across.place(1) - across.place(0)) * 0.4
            for x, y in points:
                ink.bar(drawing, QRectF(x - half, y, 2 * half, up.place(0) - y))
        elif points:
            several = _DOTS_ON_LONG if len(chart.series) > 1 else 0
            ink.curve(drawing, points, len(points) if len(points) <= _FEW else several)
        for k, (x, _) in zip(kept, points, strict=True):
            if interval := series.interval(k):
                low, high = map(up.place, interval)
                drawing.line([(x, low), (x, high)], ink.stroke, 0.8)
                for y in (low, high):
                    drawing.line([(x - 2.5, y), (x + 2.5, y)], ink.stroke, 0.8)
    if chart.level is not None:
        y = up.place(chart.level)
        drawing.line([(area.left(), y), (area.right(), y)], BLACK, 0.9, (4, 3))
    if chart.mark is not None and across.low <= chart.mark <= across.high:
        x = across.place(chart.mark)
        drawing.line([(x, area.top()), (x, area.bottom())], GREY, 0.9, (4, 3))
    return drawing


def _scale(values: NDArray[Any], start: float, end: float, logarithmic: bool, whole: bool) -> Scale:
    """With a little room at either end."""
    measured = np.log10(np.maximum(values, 1e-9)) if logarithmic else values
    low, high = float(measured.min()), float(measured.max())
    pad = (high - low) * 0.04 or 0.5
    low, high = low - pad, high + pad
    return Scale(
        *((10**low, 10**high) if logarithmic else (low, high)), start, end, logarithmic, whole
    )


def draw_left_axis(drawing: Drawing, chart: Chart, scale: Scale, area: QRectF) -> None:
    size, left, label = letter_size(), area.left(), Drawing()
    for tick in scale.ticks(size * 2.2):
        y = scale.place(tick)
        drawing.line([(left, y), (area.right(), y)], FAINT, 0.6)
        drawing.line([(left - 3, y), (left, y)], GREY, 0.7)
        place = QRectF(0, y - size / 2, left - 5, size)
        write(drawing, place, tick_text(tick, chart.pattern), RIGHT)
    drawing.line([(left, area.top()), (left, area.bottom())], GREY, 0.7)
    write(label, QRectF(0, 0, area.bottom() + size, size * 1.3), chart.y_label or chart.title)
    drawing.include_upright(label, 0, 0)
