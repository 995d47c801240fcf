"""Which gold set, if any, guides the next run."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox

from workbench.actions import gold
from workbench.gui.session import Session
from workbench.gui.tasks import Lane, Task
from workbench.project.gold import GoldSet
from workbench.project.runs import RunSummary
from workbench.text.boundaries import Guide

MEANING = (
    "No entry is learned across a boundary of this gold set. Add one under Audit ▸ Morphology."
)


class GuideChoice(QComboBox):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("Guide")
        self._session, self._lane = session, Lane(session.workers, self)
        self._items: list[GoldSet | RunSummary | None] = [None]
        self._like: tuple[int, str] | None = None  # a run's id, and the name of its guide
        self.activated.connect(lambda _: self.changed.emit())
        session.project_changed.connect(self._reset)
        session.contents_changed.connect(self._refill)
        self._refill()

    @property
    def chosen(self) -> GoldSet | RunSummary | None:
        return self._items[max(0, self.currentIndex())]

    def loader(self) -> Callable[[], Guide | None] | None:
        """For another thread."""
        project, chosen = self._session.project, self.chosen
        if isinstance(chosen, GoldSet):
            return lambda: Guide(chosen.name, gold.load_gold(project, chosen.name))
        return partial(gold.load_guide, project, chosen) if chosen else None

    def take_from(self, run: RunSummary) -> None:
        """The run's own copy of its guide, or none."""
        project = self._session.project

        def done(names: dict[int, str]) -> None:
            self._like = (run.id, names[run.id]) if run.id in names else None
            self._fill(run)

        self._lane.replace(Task(lambda _: gold.guide_names(project), done, kernels=False))

    def _reset(self) -> None:
        self._like = None
        self._fill(None)

    def _refill(self) -> None:
        self._fill(self.chosen)

    def _fill(self, wanted: GoldSet | RunSummary | None) -> None:
        contents, (like, guide) = self._session.contents, self._like or (None, "")
        runs = [run for run in contents.tokenizers if run.id == like]
        self._items = [None, *contents.gold_sets, *runs]
        self.clear()
        self.addItems(["None", *(each.name for each in contents.gold_sets)])
        self.addItems([f"{guide}, as in {run.name}" for run in runs])
        keys = [item and (type(item), item.id) for item in self._items]
        key = wanted and (type(wanted), wanted.id)
        self.setCurrentIndex(keys.index(key) if key in keys else 0)
        self.changed.emit()
