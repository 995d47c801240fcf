"""What the window shows without a project."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workbench.core import APPLICATION, levels
from workbench.gui.shell.files import Files
from workbench.gui.shell.menus import short_folder
from workbench.gui.widgets.basics import ShortLabel, button, column, holder, label, row
from workbench.gui.widgets.figure import Figure
from workbench.render import CutText, Drawing, Group, Shown, draw_segmented, flow, theme

# An illustration, cut at morphemes.
_WORDS = ("un|believ|able", "کتاب\u200c|ها|یمان", "도서관|에서|는", "ev|ler|imiz|den")
_RECENT = 5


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


class Welcome(QWidget):
    def __init__(self, files: Files) -> None:
        super().__init__()
        self._files, self.recent = files, column(gap=0)
        title = label(APPLICATION, scale=2.1, bold=True)
        question = label(
            "Does this vocabulary treat your language well? Build one, and see why.", "muted", 1.12
        )
        advice = label(
            "The sample is one short text in English, Persian, Korean, Japanese, Chinese, German "
            "and Turkish. To begin with your own, drop text files or a tokenizer here.",
            "muted",
            wrap=True,
        )
        for text in (title, question, advice):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        figure = Figure()
        figure.show_drawing(_draw_words)
        self.sample = button("Open the sample project", files.open_sample, "primary")
        self.new = button("New project…", files.new_project)
        self.open = button("Open a project…", files.choose_project)
        buttons = row(None, self.sample, self.new, self.open, None)
        card = holder(
            column(column(title, question, gap=4), figure, buttons, advice, gap=26, margin=40),
            "panel",
        )
        card.setFixedWidth(self.fontMetrics().height() * 42)
        self.setLayout(column(None, row(None, card, None), row(None, self.recent, None), None))

    def show_recent(self, paths: Sequence[Path]) -> None:
        while (item := self.recent.takeAt(0)) and (old := item.widget()):
            old.deleteLater()
        for path in paths[:_RECENT]:
            name = path.stem.replace("&", "&&")
            link = button(name, partial(self._files.open_project, path), "quiet", str(path))
            folder = ShortLabel("muted")
            folder.setText(short_folder(path))
            self.recent.addWidget(holder(row(link, folder, None)))
