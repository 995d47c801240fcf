"""Controls that several of the Mend pages have."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractButton, QLineEdit, QMenu, QPushButton, QWidget

from workbench.core import WorkbenchError, counted, find_named
from workbench.corpus import Corpus
from workbench.gui.widgets.basics import button, literal, row, tip
from workbench.gui.widgets.choosers import Chooser
from workbench.gui.work.session import Session
from workbench.tokenizer import SPACE_MARK

_LONGEST_LIST = 18  # characters on a button


def mark_key(target: QLineEdit) -> QAbstractButton:
    """No keyboard has ▁."""

    def insert() -> None:
        target.deselect()
        target.insert(SPACE_MARK)
        target.setFocus(Qt.FocusReason.OtherFocusReason)

    key = button(f"Type {SPACE_MARK}", insert, "quiet", "The space before a word.")
    key.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return key


class CorpusTicks(QPushButton):
    """Any number of corpora. Until the user ticks one, `usual` says whether it is ticked."""

    changed = Signal()

    def __init__(
        self, session: Session, title: str, usual: Callable[[Corpus], bool], none: str = "No corpus"
    ) -> None:
        super().__init__()
        self._session, self._usual, self._none = session, usual, none
        self._ticks: dict[int, bool] = {}
        self.choices = QMenu(self)
        self.choices.setStyleSheet("QMenu { menu-scrollable: 1; }")
        self.setAccessibleName(title)
        self.setMenu(self.choices)
        session.project_changed.connect(self._ticks.clear)
        session.contents_changed.connect(self._refill)

    @property
    def names(self) -> tuple[str, ...]:
        corpora = self._session.state.contents.corpora
        return tuple(each.name for each in corpora if self._ticks.get(each.id, self._usual(each)))

    def choose(self, names: Sequence[str]) -> None:
        corpora = self._session.state.contents.corpora
        chosen = {find_named("corpus", name, corpora).id for name in names}
        self._ticks.update({each.id: each.id in chosen for each in corpora})
        self._refill()

    def _refill(self) -> None:
        self.choices.clear()
        ticked = self.names
        for corpus in self._session.state.contents.corpora:
            action = self.choices.addAction(literal(corpus.name))
            action.setCheckable(True)
            action.setChecked(corpus.name in ticked)
            action.toggled.connect(lambda on, corpus=corpus: self._tick(corpus, on))
        self._name_them()

    def _tick(self, corpus: Corpus, on: bool) -> None:
        self._ticks[corpus.id] = on
        self._name_them()
        self.changed.emit()

    def _name_them(self) -> None:
        names = self.names
        listed = ", ".join(names)
        text = listed if len(listed) <= _LONGEST_LIST else counted(len(names), "corpus", "corpora")
        self.setText(literal(text) or self._none)
        self.setToolTip(tip(listed))


class CorpusChoice(QWidget):
    """One corpus, at first the selected one, and any others beside it."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        state = self._state = session.state
        self.first = Chooser(
            session, "Corpus", lambda: state.contents.corpora, lambda: state.corpus
        )
        self.others = CorpusTicks(session, "Further corpora", lambda _: False, "and…")
        self.first.changed.connect(self.changed)
        self.others.changed.connect(self.changed)
        self.setLayout(row(self.first, self.others, gap=4))

    @property
    def names(self) -> tuple[str, ...]:
        first = [self.first.chosen.name] if self.first.chosen else []
        return tuple(dict.fromkeys([*first, *self.others.names]))

    def required(self) -> tuple[str, ...]:
        if not self.names:
            raise WorkbenchError("Add a corpus first: drop text files into this window.")
        return self.names

    def choose(self, names: Sequence[str]) -> None:
        self.first.choose(find_named("corpus", names[0], self._state.contents.corpora))
        self.others.choose(names[1:])
