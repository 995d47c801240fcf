"""One page of controls for each kind of repair."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QFrame,
    QLineEdit,
    QMenu,
    QPushButton,
    QSpinBox,
)

from workbench.core import MAX_VOCABULARY, WorkbenchError, counted
from workbench.corpus import Corpus
from workbench.editing import SCOPES, EditRequest
from workbench.gui.widgets.basics import Item, button, check_box, field, label, row, tip
from workbench.gui.widgets.choosers import Chooser
from workbench.gui.work.session import Session
from workbench.tokenizer import SPACE_MARK, split_typed

_TYPING = "Write ▁ for the space before a word, and [ZWNJ] for a joiner."


class EditPage(QFrame):
    changed = Signal()
    submitted = Signal()

    title = heading = about = ""
    optional: tuple[str, ...] = ()  # the reasons of the changes that can be left out

    def __init__(self) -> None:
        super().__init__()
        self.left_out: dict[int | str, None] = {}  # ids to keep, or spellings not to add

    def request(self) -> EditRequest:
        left = list(self.left_out)
        return replace(
            self._asked(),
            keep_ids=tuple(each for each in left if isinstance(each, int)),
            skip=tuple(each for each in left if isinstance(each, str)),
        )

    def _asked(self) -> EditRequest:
        raise NotImplementedError

    @property
    def ending(self) -> str:
        """Of the new tokenizer's name."""
        return "edited"

    def forget(self) -> None:
        """Whatever belonged to another tokenizer."""
        self.left_out.clear()

    def _field(self, placeholder: str) -> QLineEdit:
        made = field(placeholder)
        made.textChanged.connect(self.changed)
        made.returnPressed.connect(self.submitted)
        return made

    def _corpus(self, session: Session) -> Chooser[Corpus]:
        made = Chooser(
            session, "Corpus", lambda: session.state.contents.corpora, lambda: session.state.corpus
        )
        made.changed.connect(self.changed)
        return made

    def _lay_out(self, *items: Item, grow: Item = None) -> None:
        self.setLayout(row(*items, grow=grow, gap=6))


def _mark_key(target: QLineEdit) -> QAbstractButton:
    """No keyboard has ▁."""

    def insert() -> None:
        target.deselect()
        target.insert(SPACE_MARK)
        target.setFocus(Qt.FocusReason.OtherFocusReason)

    key = button(f"Type {SPACE_MARK}", insert, "quiet", "The space before a word.")
    key.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return key


def _name_of(chooser: Chooser[Corpus]) -> str:
    if chooser.chosen is None:
        raise WorkbenchError("Add a corpus first: drop text files into this window.")
    return chooser.chosen.name


class SuggestPage(EditPage):
    title, heading = "Suggest", "Suggested repairs"
    about = (
        "Finds the new entries that remove the most unknowns from a corpus, and then the most "
        "tokens. For BPE this is continued training."
    )
    optional = ("suggested", "character")

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.budget, self.corpus, self.scope = QSpinBox(), self._corpus(session), QComboBox()
        self.budget.setAccessibleName("Entries to add")
        self.budget.setRange(1, MAX_VOCABULARY)
        self.budget.setValue(500)
        self.budget.setSingleStep(100)
        self.budget.setGroupSeparatorShown(True)
        self.budget.valueChanged.connect(self.changed)
        self.budget.lineEdit().returnPressed.connect(self.submitted)
        self.scope.setAccessibleName("Scope")
        for index, (name, choice) in enumerate(SCOPES.items()):
            self.scope.addItem(choice.label, name)
            self.scope.setItemData(index, tip(choice.meaning), Qt.ItemDataRole.ToolTipRole)
        self.scope.setToolTip(tip("What a new entry must hold, so that other languages are safe."))
        self.scope.currentIndexChanged.connect(self.changed)
        parts = (label("entries for"), self.corpus, label(" Scope"), self.scope, None)
        self._lay_out(self.budget, *parts)

    def _asked(self) -> EditRequest:
        corpora, budget = (_name_of(self.corpus),), self.budget.value()
        return EditRequest(learn_from=corpora, budget=budget, scope=self.scope.currentData())

    @property
    def ending(self) -> str:
        return self.corpus.currentText() or "extended"


class AddPage(EditPage):
    title, heading = "Add", "Add entries"
    about = f"Adds the entries that you type, with any merges that they need. {_TYPING}"

    def __init__(self) -> None:
        super().__init__()
        self.entries = self._field("Entries to add, with spaces between them")
        self.mark = _mark_key(self.entries)
        self._lay_out(self.mark, self.entries)

    def _asked(self) -> EditRequest:
        return EditRequest(add=tuple(split_typed(self.entries.text())))


class CharactersPage(EditPage):
    title, heading = "Characters", "Add missing characters"
    about = (
        "Gives characters entries of their own, for every place in a word, so that they are "
        "neither unknown nor broken into bytes."
    )

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.characters, self.corpus = self._field("Characters to add"), self._corpus(session)
        self.from_corpus = check_box("All that it lacks for", True)
        self.from_corpus.toggled.connect(self.corpus.setEnabled)
        self.from_corpus.toggled.connect(self.changed)
        self._lay_out(self.from_corpus, self.corpus, self.characters, grow=self.characters)

    def _asked(self) -> EditRequest:
        corpora = (_name_of(self.corpus),) if self.from_corpus.isChecked() else ()
        return EditRequest(characters=self.characters.text().strip(), missing_in=corpora)


class RemovePage(EditPage):
    title, heading = "Remove", "Remove entries"
    about = (
        "Removes entries, and those that are built on them. Type them here, or select them in "
        f"the vocabulary and send them over. {_TYPING}"
    )
    optional = ("chosen",)

    def __init__(self) -> None:
        super().__init__()
        self.ids: tuple[int, ...] = ()
        self.entries = self._field("Entries to remove, with spaces between them")
        self.sent = button("", lambda: self.take(()), "quiet", "Forget the selection.")
        self.sent.hide()
        self._lay_out(self.sent, _mark_key(self.entries), self.entries, grow=self.entries)

    def take(self, ids: Sequence[int]) -> None:
        self.ids = tuple(map(int, ids))
        self.left_out.clear()
        self.sent.setText(f"{counted(len(ids), 'entry', 'entries')} selected  ✕")
        self.sent.setVisible(bool(self.ids))
        self.changed.emit()

    def forget(self) -> None:
        self.take(())

    def _asked(self) -> EditRequest:
        typed = tuple(split_typed(self.entries.text()))
        return EditRequest(
            remove=typed, remove_ids=self.ids, with_dependents=bool(typed or self.ids)
        )


class KnockOutPage(EditPage):
    title, heading = "Knock out", "Knock out a merge"
    about = f"Removes a merge, and the entries that cannot be made without it. {_TYPING}"

    def __init__(self) -> None:
        super().__init__()
        self.left, self.right = (
            self._field("The merge's first part"),
            self._field("Its second part"),
        )
        self._lay_out(_mark_key(self.left), self.left, label("+"), self.right)

    def _asked(self) -> EditRequest:
        left, right = self.left.text(), self.right.text()
        if bool(left) != bool(right):
            raise WorkbenchError("A merge has two parts. Type both.")
        return (
            EditRequest(knock_out=((left, right),), with_dependents=True) if left else EditRequest()
        )


class PrunePage(EditPage):
    title, heading = "Prune", "Prune what is never used"
    about = (
        "Removes the entries that the chosen corpora never use. Special tokens, the alphabet and "
        "the parts of used entries stay."
    )
    optional = ("unused",)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._ticks = session, dict[int, bool]()  # by corpus, as the user left them
        self.corpora, self.menu = QPushButton(), QMenu(self)
        self.corpora.setAccessibleName("Corpora")
        self.corpora.setMenu(self.menu)
        self.hold_out = check_box("Read only training lines", True)
        about = "The held-out lines then show what pruning costs on new text."
        self.hold_out.setToolTip(tip(about))
        self.hold_out.toggled.connect(self.changed)
        self._lay_out(label("Keep what is used in"), self.corpora, self.hold_out, None)
        session.project_changed.connect(self._ticks.clear)
        session.contents_changed.connect(self._refill)

    def _ticked(self) -> list[Corpus]:
        return [
            c
            for c in self._session.state.contents.corpora
            if self._ticks.get(c.id, not c.evaluation)
        ]

    def _refill(self) -> None:
        self.menu.clear()
        for corpus in self._session.state.contents.corpora:
            action = self.menu.addAction(corpus.name.replace("&", "&&"))
            action.setCheckable(True)
            action.setChecked(corpus in self._ticked())
            action.toggled.connect(lambda on, corpus=corpus: self._tick(corpus, on))
        self._name_them()

    def _tick(self, corpus: Corpus, on: bool) -> None:
        self._ticks[corpus.id] = on
        self._name_them()
        self.changed.emit()

    def _name_them(self) -> None:
        names = [corpus.name for corpus in self._ticked()]
        listed = ", ".join(names)
        text = listed if 0 < len(listed) <= 18 else counted(len(names), "corpus", "corpora")
        self.corpora.setText(text.replace("&", "&&"))
        self.corpora.setToolTip(tip(listed))

    def _asked(self) -> EditRequest:
        if not (names := tuple(corpus.name for corpus in self._ticked())):
            raise WorkbenchError("Choose a corpus whose entries are to stay.")
        return EditRequest(prune=names, hold_out=self.hold_out.isChecked())

    @property
    def ending(self) -> str:
        return "pruned"
