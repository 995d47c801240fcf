"""The plot of several series."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt

from workbench.gui.widgets.series_plot import SeriesPlot
from workbench.render.charts.chart import Series


@pytest.mark.parametrize("bars", [True, False])
def test_a_click_names_its_series_and_gaps_are_left_out(application, qtbot, tmp_path, bars):
    plot, x = SeriesPlot(), np.array([10, 20])
    qtbot.addWidget(plot)
    plot.resize(500, 300)
    plot.show()
    series = [Series("<s>", np.array([1.0, 2.0]), x), Series("b", np.array([np.nan, 5.0]), x)]
    if bars:
        plot.show_bars(["fa", "ko"], series, lambda *point: str(point))
    else:
        plot.show_curves(series, lambda *point: str(point))
    application.processEvents()
    assert plot.points[1].tolist() == [1, 2, 5]
    assert "<s>" in plot.legend.toPlainText()
    at = plot.canvas.mapFromScene(
        plot.canvas.getViewBox().mapViewToScene(QPointF(*plot.points.T[2]))
    )
    with qtbot.waitSignal(plot.series_clicked) as click:
        qtbot.mouseClick(plot.canvas.viewport(), Qt.MouseButton.LeftButton, pos=at)
    assert click.args == [1, 1]
    plot.save(tmp_path / "plot.svg")
    assert "&lt;s&gt;" in (tmp_path / "plot.svg").read_text("utf-8")


def test_intervals_and_the_level_are_in_view(qtbot):
    plot = SeriesPlot()
    qtbot.addWidget(plot)
    y, low, high = np.array([[0.5, 0.6], [0.4, np.nan], [0.8, np.nan]])
    plot.show_bars(["a", "b"], [Series("s", y, low=low, high=high)], lambda *_: "")
    assert 0.8 < plot.canvas.viewRange()[1][1] < 1
    plot.show_curves([Series("s", y, np.array([1, 2]), low=low, high=high)], lambda *_: "", level=1)
    bottom, top = plot.canvas.viewRange()[1]
    assert bottom < 0.4 < 1 < top
    assert plot.grab().width()
