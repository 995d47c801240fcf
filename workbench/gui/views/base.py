"""What views share: they do their work only while they can be seen."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget

from workbench.gui.widgets.plot import Plot
from workbench.gui.widgets.table import TableView
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import TaskQueue
from workbench.tokenizer import SPACE_MARK, Tokenizer


class View(QStackedWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._stale = True

    def refresh(self) -> None:
        raise NotImplementedError

    def invalidate(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale:
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self.invalidate()

    def queue(self) -> TaskQueue:
        return TaskQueue(self.session.workers, self)

    def table(self, title: str, placeholder: str = "Filter") -> TableView:
        table = TableView(self.session.workers, self.session.jobs, title, placeholder)
        self.session.project_changed.connect(table.filter.clear)
        return table


def typed_form(text: str) -> str:
    """A word or an entry as one would type it into the inspector."""
    return text.replace(SPACE_MARK, " ").strip(" ")


def text_of_entry(tokenizer: Tokenizer, token: int | str) -> str:
    """By its id, or by its spelling if it is no longer an entry."""
    surface = tokenizer.surface(token) if isinstance(token, int) else tokenizer.word_surface(token)
    return typed_form(surface.data.decode(errors="ignore"))


def show_rank_frequency(plot: Plot, counts: NDArray[Any], name_of: Callable[[int], str]) -> None:
    """`counts` are in falling order."""
    plot.name("Rank and frequency", "Rank", "Occurrences", "xy")
    plot.show_curve(
        np.arange(1, len(counts) + 1),
        counts,
        lambda k: f"Rank {k + 1:,}: {name_of(k)} ({counts[k]:,})",
    )
