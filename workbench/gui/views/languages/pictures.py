"""Cost against speakers for one tokenizer, and a heat map of languages by tokenizers."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetricsF

from workbench.analysis.audit import UNREADABLE
from workbench.analysis.languages import Coverage, Survey, status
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
_MOST_NAMED = 30
_FEWEST = 2  # a language with under a hundred speakers is drawn at that power of ten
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
        self._survey, self._chosen = Survey("", ()), ""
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
        x = np.log10([c.language.speakers or 1 for c in self.shown] or [10**3, 10**9])
        y = np.log10([c.cost for c in self.shown if c.cost] or [_CHEAP, _DEAR])
        low, high = y.min() - 0.06, y.max() + 0.06
        if any(each.unreadable for each in self.shown):
            high += (high - low) * _BAND / (1 - _BAND)
        self._x, self._y = (max(x.min(), _FEWEST) - 0.3, max(x.max(), _FEWEST) + 0.8), (low, high)
        self.span(self._x, self._y)
        self.saver.setEnabled(bool(self.shown))
        self.redraw()

    def mark_language(self, code: str) -> None:
        self._chosen = code
        self.redraw()

    def draw(self, area: QRectF) -> Drawing:
        drawing, colours = Drawing(), theme()
        if not self.shown:
            nothing = "None of these has both a sample and a number of speakers."
            drawing.text(area, nothing, font_for(), colours.muted)
        common = Counter(each.language.script for each in self.shown).most_common(_SCRIPTS + 1)
        scripts = [script for script, _ in common[:_SCRIPTS]]
        key = [*scripts, "Other scripts"] if len(common) > _SCRIPTS else scripts
        self.draw_key(drawing, key, area)
        if any(each.loses_text and each.cost for each in self.shown) and not self.grey:
            corner = QRectF(area.left() + 6, area.bottom() - 18, 1, 16)
            drawing.text(
                corner, "Hollow: some text is lost", font_for(scale=0.82), colours.muted, LEFT
            )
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
            max(math.log10(coverage.language.speakers or 1), _FEWEST),
            self._x,
            (area.left(), area.right()),
        )
        if not coverage.cost:
            return float(x), area.top() + area.height() * _BAND - 7
        return float(x), float(
            np.interp(math.log10(coverage.cost), self._y, (area.bottom(), area.top()))
        )

    def _name_some(
        self, drawing: Drawing, dots: Mapping[Coverage, QRectF], area: QRectF, taken: list[QRectF]
    ) -> None:
        """The marked language, and then the largest whose names cover no dot and no other name."""
        x, y = np.array([dot.center().toTuple() for dot in dots.values()]).reshape(-1, 2).T
        fonts = {marked: font_for(scale=0.82, bold=marked) for marked in (False, True)}
        height = QFontMetricsF(fonts[False]).height() - 4

        def is_free(room: QRectF) -> bool:
            if not area.contains(room) or any(map(room.intersects, taken)):
                return False
            across = (x > room.left() - 1) & (x < room.right() + 1)
            return not (across & (y > room.top()) & (y < room.bottom())).any()

        for each in sorted(self.shown, key=lambda c: c.language.code != self._chosen):
            marked, dot, name = each.language.code == self._chosen, dots[each], each.language.name
            size = QSizeF(text_width(name, fonts[marked]) + 4, height)
            right, left, above = (
                QRectF(QPointF(0, dot.center().y() - height / 2), size) for _ in range(3)
            )
            right.moveLeft(dot.right() + 2)
            left.moveRight(dot.left() - 2)
            above.moveCenter(dot.center() - QPointF(0, height / 2 + 4))
            rooms = [above] if each.unreadable else [right, left]
            room = next(filter(is_free, rooms), None)
            if marked:
                room = room or next(filter(area.contains, rooms), left)
                drawing.box(room, faded(theme().panel, 0.85), radius=2)
                drawing.box(dot.adjusted(-3, -3, 3, 3), "transparent", theme().text, 6)
            if room:
                drawing.text(room, name, fonts[marked], theme().text)
                taken.append(room)
            if len(taken) >= _MOST_NAMED:
                break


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
