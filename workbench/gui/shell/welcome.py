"""What the window shows without a project."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QTreeWidgetItem, QWidget

from workbench.core import APPLICATION, levels
from workbench.gui.shell.files import Files
from workbench.gui.shell.goals import GOALS, Goal
from workbench.gui.shell.menus import short_folder
from workbench.gui.widgets.basics import (
    button,
    column,
    holder,
    label,
    plain_list,
    row,
    tip,
)
from workbench.gui.widgets.figure import Figure
from workbench.project import worked_examples
from workbench.render import CutText, Drawing, Group, Shown, draw_segmented, flow, theme

# An illustration, cut at morphemes.
_WORDS = ("un|believ|able", "کتاب\u200c|ها|یمان", "도서관|에서|는", "ev|ler|imiz|den")
_RECENT = 5
_FIRST_EXAMPLE = "sennrich-fused"
_SAMPLE = "One short text in seven languages, with an unfair tokenizer and a fair one."


def _draw_words(width: float) -> Drawing:
    words, fills = [], theme().fills
    for word in _WORDS:
        groups, text = list[Group](), ""
        for index, piece in enumerate(word.split("|")):
            shown = Shown(0, piece, "", fills[index % len(fills)])
            groups.append(Group([shown], len(text), len(text + piece)))
            text += piece
        words.append(draw_segmented(CutText(text, groups, levels(text)), width, 1.9, tight=True))
    line, centred = flow(words, [0] * len(words), False, width, gap=22), Drawing()
    centred.include(line, (width - line.width) / 2, 0)
    centred.spots.clear()
    return centred


def _card(title: str, about: str, action: Callable[[], object]) -> QAbstractButton:
    card = button("", action, "goal")
    card.setAccessibleName(title)
    card.setProperty("autoDefault", True)  # so that Enter presses it
    texts = (label(title, scale=1.12, bold=True), label(about, "muted", wrap=True))
    for text in texts:
        text.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
    card.setLayout(column(*texts, None, gap=3, margin=12))
    card.setFixedHeight(card.fontMetrics().height() * 3 + 30)
    return card


class Welcome(QWidget):
    def __init__(self, files: Files, pursue: Callable[[Goal], None]) -> None:
        super().__init__()
        self._files = files
        title = label(APPLICATION, scale=2.1, bold=True)
        question = label("Does this vocabulary treat your language well?", "muted", 1.12)
        for text in (title, question):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        figure = Figure()
        figure.show_drawing(_draw_words)
        self.goals = [_card(goal.title, goal.about, partial(pursue, goal)) for goal in GOALS]
        about = "Watch a vocabulary being learned, one merge at a time, on a few words."
        self.goals.append(_card("Learn how it works", about, self._learn))
        grid = QGridLayout()
        for place, goal in enumerate(self.goals):
            grid.addWidget(goal, *divmod(place, 2))
        self.sample = button("Open the sample project", files.open_sample, "primary", _SAMPLE)
        self.new = button("New project…", files.new_project)
        self.open = button("Open a project…", files.choose_project)
        buttons = row(None, self.sample, self.new, self.open, None)
        heading = column(title, question, gap=2)
        card = holder(column(heading, figure, grid, buttons, gap=16, margin=24), "panel")
        self.recent = plain_list("Recent projects")
        self.recent.setColumnCount(2)
        self.recent.setFixedHeight(_RECENT * (self.fontMetrics().height() + 7))
        self.recent.activated.connect(self._open_recent)
        self.recent.clicked.connect(self._open_recent)
        for part in (card, self.recent):
            part.setFixedWidth(self.fontMetrics().height() * 40)
        self.setLayout(row(None, column(None, card, self.recent, None), None))

    def _learn(self) -> None:
        self._files.open_example(next(e for e in worked_examples() if e.name == _FIRST_EXAMPLE))

    def show_recent(self, paths: Sequence[Path]) -> None:
        self._paths = paths[:_RECENT]
        self.recent.clear()
        for path in self._paths:
            item = QTreeWidgetItem(self.recent, [path.stem, short_folder(path)])
            item.setForeground(1, QColor(theme().muted))
            item.setToolTip(0, tip(str(path)))
        self.recent.setColumnWidth(0, self.recent.width() // 3)
        self.recent.setVisible(bool(paths))
        self.recent.setCurrentIndex(self.recent.model().index(0, 0))
        self.setFocusProxy(self.recent if paths else self.sample)

    def _open_recent(self, index: QModelIndex) -> None:
        self._files.open_project(self._paths[index.row()])
