"""Which gold set, if any, guides the next run."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox

from workbench.corpus import Guide
from workbench.gui.work.session import Session
from workbench.project import GoldSet
from workbench.training import TokenizerSummary

MEANING = (
    "No entry is learned across a boundary of this gold set. Add one under Audit ▸ Morphology."
)


class GuideChoice(QComboBox):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("Guide")
        self._session = session
        self._items: list[GoldSet | TokenizerSummary | None] = [None]
        self._like: tuple[int, str] | None = None  # a run's id, and the name of its guide
        self.activated.connect(lambda _: self.changed.emit())
        session.project_changed.connect(self._reset)
        session.contents_changed.connect(self._refill)
        self._refill()

    @property
    def chosen(self) -> GoldSet | TokenizerSummary | None:
        return self._items[max(0, self.currentIndex())]

    def loader(self) -> Callable[[], Guide | None] | None:
        """For another thread."""
        project, chosen = self._session.state.project, self.chosen
        if isinstance(chosen, GoldSet):
            return partial(project.gold_sets.load, chosen.name)
        return (lambda: project.tokenizers.load(chosen.name).guide) if chosen else None

    def take_from(self, run: TokenizerSummary) -> None:
        """The run's own copy of its guide, or none."""
        self._like = (run.id, run.guide) if run.guide else None
        self._fill(run)

    def _reset(self) -> None:
        self._like = None
        self._fill(None)

    def _refill(self) -> None:
        self._fill(self.chosen)

    def _fill(self, wanted: GoldSet | TokenizerSummary | None) -> None:
        contents, (like, guide) = self._session.state.contents, self._like or (None, "")
        runs = [run for run in contents.tokenizers if run.id == like]
        self._items = [None, *contents.gold_sets, *runs]
        self.clear()
        self.addItems(["None", *(each.name for each in contents.gold_sets)])
        self.addItems([f"{guide}, as in {run.name}" for run in runs])
        keys = [item and (type(item), item.id) for item in self._items]
        key = wanted and (type(wanted), wanted.id)
        self.setCurrentIndex(keys.index(key) if key in keys else 0)
        self.changed.emit()
