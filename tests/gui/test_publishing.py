"""Charts, drawings and tables, on their way into a paper."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QGuiApplication, QImage, QWheelEvent
from PySide6.QtWidgets import QApplication, QComboBox, QTabBar

from workbench.core.table import Table, name_column, number_column
from workbench.gui.shell.style import use_theme
from workbench.gui.views.audit.report_dialog import ReportDialog
from workbench.gui.widgets.basics import holder, pass_wheel_on, row
from workbench.gui.widgets.figure import Figure
from workbench.gui.widgets.plot import Plot
from workbench.gui.widgets.saving import ChartDialog, on_sheet
from workbench.gui.widgets.series_plot import SeriesPlot
from workbench.gui.widgets.table import TableView
from workbench.render.charts.chart import Chart, Series
from workbench.render.charts.inks import Ink
from workbench.render.drawing import Drawing
from workbench.render.paragraph import draw_paragraph
from workbench.render.pictures import as_image, save_picture
from workbench.render.themes import DARK, LIGHT, theme

Y = np.array([5.2, 1.1])
PREMIUMS = [Series("gpt2", Y, low=Y - 0.04, high=Y + 0.06), Series("<s>", np.array([0.9, np.nan]))]
CHART = Chart("Premium", "", "Against English", PREMIUMS, ["Persian", "Korean"], 1, "{:.2f}×")


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]


def page_centimetres(path):
    box = re.search(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)", path.read_bytes())
    return [float(points) / 72 * 2.54 for points in box.groups()]


def inside(user, widget):
    widget.setParent(user.window)
    widget.resize(500, 300)
    widget.show()
    return widget


def test_each_kind_of_file_has_the_chosen_size(application, tmp_path):
    for suffix in ("pdf", "svg", "png"):
        save_picture(on_sheet(CHART, 8, 5), tmp_path / f"chart.{suffix}")
    image, svg = QImage(tmp_path / "chart.png"), ElementTree.parse(tmp_path / "chart.svg").getroot()
    for size in (
        page_centimetres(tmp_path / "chart.pdf"),
        [float(svg.get(side).removesuffix("mm")) / 10 for side in ("width", "height")],
        [100 * dots / image.dotsPerMeterX() for dots in (image.width(), image.height())],
    ):
        assert size == pytest.approx([8, 5], abs=0.05)
    texts = {text.strip() for text in svg.itertext()}
    assert texts >= {"Against English", "Persian", "<s>", "5.20× [5.16–5.26]", "0.90×", "1×"}


def test_bars_are_as_long_as_their_values(application):
    series = [Series("", np.array([3.0, 1.0]))]
    picture = pixels(as_image(on_sheet(Chart("", "", "", series, ["a", "b"]), 8)))
    lengths = (picture == (0xB2, 0x72, 0x00)).all(axis=2).sum(axis=1)
    drawn = lengths[lengths > 0]
    assert drawn[len(drawn) // 4] / drawn[-len(drawn) // 4] == pytest.approx(3, rel=0.02)


def test_in_grey_there_is_no_colour_and_twelve_series_look_different(application):
    picture = pixels(as_image(on_sheet(CHART, 8, grey=True)))
    assert (picture.min(axis=2) == picture.max(axis=2)).all()
    bars, curves = set(), set()
    for number in range(12):
        ink, bar, curve = Ink.of(PREMIUMS[0], number, True), Drawing(), Drawing()
        ink.bar(bar, QRectF(0, 0, 30, 10))
        ink.curve(curve, [(4, 5), (30, 5)], 2)
        bars.add(pixels(as_image(bar)).tobytes())
        curves.add(pixels(as_image(curve)).tobytes())
    assert len(bars) == len(curves) == 12


@pytest.mark.parametrize("values", [[0, 0], [-2.5, 1], [7], [1e-7, 1e12]])
def test_odd_values_are_drawn(application, values):
    series = [Series("s", np.array(values), np.arange(len(values)))]
    for groups, logarithmic in ((["g"] * len(values), ""), ((), ""), ((), "xy")):
        chart = Chart("Title", "x", "", series, groups, logarithmic=logarithmic)
        drawing = on_sheet(chart, 5, 4)
        assert "Title" in drawing.texts and pixels(as_image(drawing)).min() < 50


def test_a_histogram_keeps_its_axes(qtbot):
    qtbot.addWidget(plot := Plot())
    assert not plot.saver.isEnabled()
    plot.name("Lengths", "Characters", "Entries")
    plot.show_curve(np.array([1, 2]), np.array([30, 400]), str, bars=True)
    assert plot.chart().histogram
    assert {"Characters", "Entries", "400"} <= set(on_sheet(plot.chart()).texts)


def test_two_clicks_take_a_chart_to_a_pdf_and_the_window_is_told(user, qtbot):
    plot = inside(user, SeriesPlot())
    plot.show_bars(CHART.groups, PREMIUMS, lambda *_: "", 1, "{:.2f}×")
    user.click(plot.saver)
    dialog = user.dialog(ChartDialog)
    user.pick(dialog.sizes, "One column")
    user.will_choose(out := user.folder / "chart.pdf")
    with qtbot.waitSignal(user.session.written) as told:
        user.click(dialog.pdf)
    assert told.args == [out] and page_centimetres(out)[0] == pytest.approx(8, abs=0.05)


def test_a_drawing_is_copied_in_light_colours_and_without_empty_room(application, qtbot):
    def draw(width):
        drawing = Drawing()
        drawing.box(QRectF(width - 20, 0, 20, 20), theme().text)
        return drawing

    use_theme(application, DARK)
    try:
        qtbot.addWidget(figure := Figure())
        assert not figure.actions()[0].isEnabled()
        figure.show_drawing(draw)
        figure.actions()[0].trigger()
    finally:
        use_theme(application, LIGHT)
    image = QGuiApplication.clipboard().image()
    assert image.width() == image.height()
    assert image.pixelColor(image.rect().center()).name().upper() == LIGHT.text


def test_shaped_words_need_no_font_in_an_svg(application, tmp_path):
    save_picture(draw_paragraph("کتاب", 100, "black"), tmp_path / "word.svg")
    drawn = (tmp_path / "word.svg").read_text("utf-8")
    assert "<path" in drawn and "<text" not in drawn


def test_a_table_is_copied_as_sorted_and_whole_despite_one_selected_row(user):
    table = inside(user, TableView(user.session.workers, user.session.jobs, "Costs"))
    columns = [name_column("Name", ["b_", "a"]), number_column("N", "", [2.26, 1.0], "{:.1f}")]
    table.show_data(Table(2, columns))
    user.click_heading(table, "N")
    user.click_row(table.view, 0)

    def copied(name):
        next(action for action in table.view.actions() if action.text() == name).trigger()
        user.settle()
        return QGuiApplication.clipboard().mimeData()

    assert copied("Copy as Markdown").text().endswith("| a | 1.0 |\n| b\\_ | 2.3 |")
    assert r"b\_ & 2.3 \\" in copied("Copy as LaTeX").text()
    rich = copied("Copy for Word")
    assert ">2.3</td>" in rich.html() and rich.text() == "Name\tN\na\t1.0\nb_\t2.3"
    QGuiApplication.clipboard().clear()


def test_the_wheel_turns_neither_tabs_nor_lists(qtbot):
    tabs, box = QTabBar(), QComboBox()
    qtbot.addWidget(pane := holder(row(tabs, box)))
    for name in "ab":
        tabs.addTab(name)
        box.addItem(name)
    pass_wheel_on(pane)
    keys = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase)
    for control in (tabs, box):
        turn = QWheelEvent(QPointF(3, 3), QPointF(), QPoint(), QPoint(0, -120), *keys, False)
        QApplication.sendEvent(control, turn)
        assert control.currentIndex() == 0


def test_the_report_has_the_chosen_title_and_sections_and_they_are_remembered(user, qtbot):
    user.press(user.window, Qt.Key.Key_R, Qt.KeyboardModifier.ControlModifier)
    dialog = user.dialog(ReportDialog)
    user.type(dialog.title, "فارسی")
    user.click(dialog.none)
    user.click(dialog.boxes["scorecard"])
    user.will_choose(out := user.folder / "r.html")
    with qtbot.waitSignal(user.session.written):
        user.click(dialog.web)
    page = out.read_text("utf-8")
    assert "<h1>فارسی" in page and ">Scorecard</h2>" in page and ">Findings</h2>" not in page
    user.press(user.window, Qt.Key.Key_R, Qt.KeyboardModifier.ControlModifier)
    boxes = user.dialog(ReportDialog).boxes
    assert [key for key, box in boxes.items() if box.isChecked()] == ["scorecard"]
