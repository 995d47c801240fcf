"""Which gold sets and affixes, if any, guide the next run."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from workbench.core import WorkbenchError, counted
from workbench.corpus import Guide
from workbench.gui.widgets.basics import check_box, column, field, label, literal, tip
from workbench.gui.work.session import Session
from workbench.project import GoldSet, GuideRequest, guide_of
from workbench.training import TokenizerSummary, parse_affixes

MEANING = (
    "No entry is learned across a cut that these analyses and affixes suggest. A word may still "
    "be cut otherwise, which Improve ▸ Fit to gold mends. Make analyses under Annotate, or add a "
    "file of them under Morphology."
)
_Source = GoldSet | TokenizerSummary  # a run stands for its own copy of its guide
_Key = tuple[type, int]


class GuideChoice(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.boxes: dict[str, QCheckBox] = {}  # by title
        self._listed: list[tuple[_Key, str]] = []
        self._ticked: set[_Key] = set()
        self._like: int | None = None  # a run's id
        self.affixes = field("Affixes, as in -lar -dan un-")
        self._problem = label(role="warning", wrap=True)
        self.hold_out = check_box("Hold out a tenth, to score on", True)
        self.generalise = check_box("Cut other words likewise", True)
        self._sets = column(gap=3)
        options = (self.affixes, self._problem, self.hold_out, self.generalise)
        self.setLayout(column(self._sets, *options, gap=4))
        self.affixes.textChanged.connect(lambda _: self._show())
        session.project_changed.connect(self._reset)
        session.contents_changed.connect(self._fill)
        self._fill()

    @property
    def chosen(self) -> str:
        """In words. Empty if nothing guides."""
        names = [title for key, title in self._listed if key in self._ticked]
        typed = len(self.affixes.text().split())
        return " + ".join([*names, counted(typed, "affix", "affixes")] if typed else names)

    def loader(self) -> Callable[[], Guide | None] | None:
        """For another thread."""
        project, sources = self._session.state.project, self._ticked_sources()
        request = GuideRequest(
            (), (self.affixes.text(),), self.hold_out.isChecked(), self.generalise.isChecked()
        )
        repeats = self._repeats()

        def load(source: _Source) -> Guide | None:
            if isinstance(source, GoldSet):
                return project.gold_sets.load(source.name)
            return project.tokenizers.load(source.name).guide

        def compose() -> Guide | None:
            parts = list(filter(None, map(load, sources)))
            if repeats:
                return parts[0]
            inherited = (affix for part in parts for affix in part.affixes)
            return guide_of(parts, replace(request, affixes=(*inherited, *request.affixes)))

        return compose if self.chosen else None

    def take_from(self, run: TokenizerSummary) -> None:
        """The run's own copy of its guide, or none."""
        self._like = run.id if run.guide else None
        self._tick_only({_key(run)})

    def take_set(self, gold: GoldSet) -> None:
        """That set, and the corrections."""
        own = (each for each in self._session.state.contents.gold_sets if each.corrections)
        self._tick_only({_key(each) for each in (gold, *own)})

    def _reset(self) -> None:
        self._like = None
        self._tick_only(set())

    def _tick_only(self, keys: set[_Key]) -> None:
        self._ticked, self._listed = keys, []
        self.affixes.clear()
        self._fill(again=True)

    def _sources(self) -> list[_Source]:
        contents = self._session.state.contents
        return [*contents.gold_sets, *(run for run in contents.tokenizers if run.id == self._like)]

    def _ticked_sources(self) -> list[_Source]:
        return [each for each in self._sources() if _key(each) in self._ticked]

    def _repeats(self) -> bool:
        """Whether it is just a run's guide, which is then used as it was."""
        kinds = [type(each) for each in self._ticked_sources()]
        return kinds == [TokenizerSummary] and not self.affixes.text().strip()

    def _fill(self, again: bool = False) -> None:
        listed = [(_key(each), _title(each)) for each in self._sources()]
        if listed != self._listed or again:
            self._listed = listed
            for box in self.findChildren(QCheckBox, "source"):
                box.hide()
                box.deleteLater()
            self.boxes = {title: self._box(key, title) for key, title in listed}
        self._show()

    def _box(self, key: _Key, title: str) -> QCheckBox:
        room = self.fontMetrics().height() * 11
        shown = self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, room)
        box = check_box(literal(shown), key in self._ticked)
        box.setObjectName("source")
        box.setToolTip(tip(title))
        box.toggled.connect(lambda _: self._toggle(key))
        self._sets.addWidget(box)
        return box

    def _toggle(self, key: _Key) -> None:
        self._ticked ^= {key}
        self._show()

    def _show(self) -> None:
        try:
            parse_affixes([self.affixes.text()])
            self._problem.hide()
        except WorkbenchError as error:
            self._problem.setText(str(error))
            self._problem.show()
        for option in (self.hold_out, self.generalise):
            option.setVisible(bool(self._ticked_sources()) and not self._repeats())
        self.changed.emit()


def _key(source: _Source) -> _Key:
    return type(source), source.id


def _title(source: _Source) -> str:
    return source.name if isinstance(source, GoldSet) else f"{source.guide}, as in {source.name}"
