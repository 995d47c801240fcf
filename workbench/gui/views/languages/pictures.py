"""Cost against speakers for one tokenizer, and a heat map of languages by tokenizers."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF

from workbench.analysis.languages import UNREADABLE, Coverage, Survey, status
from workbench.core import WARNING_SIGN, counted, percent
from workbench.gui.widgets.drawn_plot import DrawnPlot, RowsPlot
from workbench.render import (
    LEFT,
    Drawing,
    Scale,
    Spot,
    bottom_axis_height,
    draw_bottom_axis,
    draw_left_axis,
    faded,
    font_for,
    letter_size,
    text_width,
    theme,
)

_SCRIPTS = 4  # that get a colour of their own
_MOST_NAMED, _MOST_TRIED = 28, 150
_BAND = 0.16  # of the height, for the languages that cannot be read
_CHEAP, _DEAR = 0.2, 3.0  # tokens per character at the ends of the colour scale


def _summary(survey: Survey, coverage: Coverage) -> str:
    parts = [status(coverage)]
    if coverage.cost is not None:
        parts.append(f"{coverage.cost:.2f} tokens per character")
    if coverage.lost_share:
        parts.append(f"{percent(coverage.lost_share)} lost")
    if (premium := survey.premium(coverage)) and premium.value:
        parts.append(f"premium {premium}")
    return f"{coverage.language.name}, {survey.tokenizer}: {', '.join(parts)}"


class CostPlot(DrawnPlot):
    """A point for each language with a sample and a number of speakers. It is the target."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: list[Coverage] = []
        self._survey, self._marked = Survey("", ()), ""
        self._x = self._y = (0.0, 1.0)

    def show_survey(self, survey: Survey) -> None:
        self._survey = survey
        self.shown = [c for c in survey.coverages if c.sample and c.language.speakers]
        self.name(
            f"{survey.tokenizer} on short samples of {counted(len(self.shown), 'language')}",
            "Speakers",
            "Tokens per character",
            "xy",
        )
        x = np.log10([c.language.speakers or 1 for c in self.shown] or [1e3, 1e9])
        y = np.log10([c.cost for c in self.shown if c.cost] or [_CHEAP, _DEAR])
        low, high = y.min() - 0.06, y.max() + 0.06
        if any(each.unreadable for each in self.shown):
            high += (high - low) * _BAND / (1 - _BAND)
        self._x, self._y = (x.min() - 0.3, x.max() + 0.6), (low, high)
        self.span(self._x, self._y)
        self.saver.setEnabled(bool(self.shown))
        self.redraw()

    def mark_language(self, code: str) -> None:
        self._marked = code
        self.redraw()

    def draw(self, area: QRectF) -> Drawing:
        drawing, colours = Drawing(), theme()
        common = Counter(each.language.script for each in self.shown).most_common(_SCRIPTS + 1)
        scripts = [script for script, _ in common[:_SCRIPTS]]
        key = [*scripts, "Other scripts"] if len(common) > _SCRIPTS else scripts
        self.draw_key(drawing, key, area)
        taken = []
        if any(each.unreadable for each in self.shown):
            # It covers the axis too, whose numbers do not apply here.
            band = QRectF(area.left(), area.top(), area.width(), area.height() * _BAND)
            drawing.box(
                QRectF(24, band.top() - 3, band.left() - 24, band.height()), colours.panel, radius=0
            )
            drawing.box(band, colours.border if self.grey else colours.broken, radius=0)
            font = font_for(scale=0.86, bold=True)
            taken.append(
                QRectF(band.left() + 6, band.top(), text_width("Cannot be read", font), 16)
            )
            drawing.text(taken[0], "Cannot be read", font, colours.text, LEFT)
        dots = {}
        for each in reversed(self.shown):  # the large languages on top
            script = each.language.script
            series = scripts.index(script) if script in scripts else _SCRIPTS
            x, y = self._place(each, area)
            dots[each] = self.draw_dot(
                drawing, x, y, series, each.loses_text and not each.unreadable, 4.5
            )
            drawing.spots.append(Spot(dots[each], _summary(self._survey, each), each.language))
        self._name_some(drawing, dots, area, taken)
        return drawing

    def draw_sheet(self, width: float, height: float) -> Drawing:
        drawing, left, top = Drawing(), 4.8 * letter_size(), self.line_height + 4
        area = QRectF(left, top, width - left - 12, height - top - bottom_axis_height())
        across = Scale(10 ** self._x[0], 10 ** self._x[1], area.left(), area.right(), True)
        up = Scale(10 ** self._y[0], 10 ** self._y[1], area.bottom(), area.top(), True)
        draw_bottom_axis(drawing, across, area, self._labels[0])
        draw_left_axis(drawing, self.chart(), up, area)
        drawing.include(self.draw(area), 0, 0)
        return drawing

    def _place(self, coverage: Coverage, area: QRectF) -> tuple[float, float]:
        x = np.interp(
            math.log10(coverage.language.speakers or 1), self._x, (area.left(), area.right())
        )
        if not coverage.cost:
            return float(x), area.top() + area.height() * _BAND - 7
        return float(x), float(
            np.interp(math.log10(coverage.cost), self._y, (area.bottom(), area.top()))
        )

    def _name_some(
        self, drawing: Drawing, dots: Mapping[Coverage, QRectF], area: QRectF, taken: list[QRectF]
    ) -> None:
        """The marked language, and then the largest whose names cover no other name."""
        for each in sorted(self.shown, key=lambda c: c.language.code != self._marked)[:_MOST_TRIED]:
            marked, dot, name = each.language.code == self._marked, dots[each], each.language.name
            font = font_for(scale=0.82, bold=marked)
            width, height = text_width(name, font) + 4, QFontMetricsF(font).height() - 3
            if each.unreadable:
                room = QRectF(dot.center().x() - width / 2, dot.top() - height - 2, width, height)
            else:
                room = QRectF(dot.right() + 2, dot.center().y() - height / 2, width, height)
            if room.right() > area.right():
                room.moveRight(dot.left() - 2)
            crowded = any(room.intersects(other) for other in taken)
            if marked:
                drawing.box(dot.adjusted(-3, -3, 3, 3), "transparent", theme().text, 6)
            elif crowded or len(taken) >= 2 * _MOST_NAMED:
                continue
            if not each.unreadable:
                drawing.box(room, faded(theme().panel, 0.75), radius=2)
            drawing.text(room, name, font, theme().text)
            taken += [room, dot]


class HeatMap(RowsPlot):
    """A spot's target is a language."""

    def __init__(self) -> None:
        super().__init__()
        self.surveys: Sequence[Survey] = ()
        self.canvas.getPlotItem().hideAxis("bottom")

    def show_surveys(self, surveys: Sequence[Survey]) -> None:
        sampled = [row for row, each in enumerate(surveys[0].coverages) if each.sample]
        self.surveys = [survey.take(sampled) for survey in surveys]
        self.name(
            f"Tokens per character, on short samples ({WARNING_SIGN} some text is lost)", "", ""
        )
        self.name_rows([each.language.name for each in self.surveys[0].coverages])

    def draw(self, area: QRectF) -> Drawing:
        drawing, font = super().draw(area), font_for(scale=0.9, bold=True)
        top = QRectF(area.left(), 0, area.width(), self.line_height)
        for survey, cell in self._cells(top):
            name = QFontMetricsF(font).elidedText(
                survey.tokenizer, Qt.TextElideMode.ElideMiddle, cell.width()
            )
            drawing.text(cell, name, font, theme().text)
        return drawing

    def draw_row(self, drawing: Drawing, number: int, area: QRectF) -> None:
        font, colours = font_for(scale=0.86), theme()
        for survey, cell in self._cells(area):
            each = survey.coverages[number]
            if not each.cost:
                drawing.box(cell, colours.text, radius=2)
                drawing.text(cell, UNREADABLE, font, colours.panel)
            else:
                heat = math.log(each.cost / _CHEAP) / math.log(_DEAR / _CHEAP)
                text = f"{WARNING_SIGN} {each.cost:.2f}" if each.loses_text else f"{each.cost:.2f}"
                if (premium := survey.premium(each)) and premium.value:
                    longer = f"{text}  (premium {premium.value:.1f}×)"
                    text = longer if text_width(longer, font) < cell.width() else text
                drawing.box(
                    cell,
                    faded(
                        colours.muted if self.grey else colours.warning,
                        0.04 + 0.56 * min(1, max(0, heat)),
                    ),
                    radius=2,
                )
                drawing.text(cell, text, font, colours.text)
            drawing.spots.append(Spot(cell, _summary(survey, each), each.language))

    def _cells(self, area: QRectF) -> Iterator[tuple[Survey, QRectF]]:
        width = area.width() / max(1, len(self.surveys))
        for place, survey in enumerate(self.surveys):
            yield (
                survey,
                QRectF(
                    area.left() + place * width + 1, area.top() + 1, width - 2, area.height() - 2
                ),
            )
