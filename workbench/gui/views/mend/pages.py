"""One page of controls for each kind of repair."""

from collections.abc import Sequence
from dataclasses import replace

import regex
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QLineEdit,
    QSpinBox,
)

from workbench.core import MAX_VOCABULARY, WorkbenchError, counted, find_named
from workbench.editing import SCOPES, EditRequest
from workbench.gui.views.mend.controls import CorpusChoice, CorpusTicks, mark_key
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
    shows: tuple[str, ...] = ()  # the fields of a request that its controls stand for

    def __init__(self) -> None:
        super().__init__()
        self.left_out: dict[int | str, None] = {}  # ids to keep, or spellings not to add
        self.besides = EditRequest()  # the rest of an edit that another view proposed

    def request(self) -> EditRequest:
        left, asked = list(self.left_out), self._asked()
        return replace(
            self.besides,
            **{name: getattr(asked, name) for name in self.shows},
            with_dependents=True,
            keep_ids=tuple(each for each in left if isinstance(each, int)),
            skip=tuple(each for each in left if isinstance(each, str)),
        )

    def suits(self, request: EditRequest) -> bool:
        return not replace(EditRequest(), **{k: getattr(request, k) for k in self.shows}).is_empty

    def fill(self, request: EditRequest) -> None:
        """So that the page asks for the request, even for the parts that it has no control for."""
        self._fill(request)
        self.left_out = dict.fromkeys([*request.keep_ids, *request.skip])
        self.besides = replace(request, **{k: getattr(EditRequest(), k) for k in self.shows})

    def _fill(self, request: EditRequest) -> None:
        raise NotImplementedError

    def _asked(self) -> EditRequest:
        raise NotImplementedError

    @property
    def ending(self) -> str:
        """Of the new tokenizer's name."""
        return "edited"

    def forget(self) -> None:
        """Whatever belonged to another tokenizer."""
        self.left_out.clear()
        self.besides = EditRequest()

    def _field(self, placeholder: str) -> QLineEdit:
        made = field(placeholder)
        made.textChanged.connect(self.changed)
        made.returnPressed.connect(self.submitted)
        return made

    def _corpora(self, session: Session) -> CorpusChoice:
        made = CorpusChoice(session)
        made.changed.connect(self.changed)
        return made

    def _lay_out(self, *items: Item, grow: Item = None) -> None:
        self.setLayout(row(*items, grow=grow, gap=6))


class SuggestPage(EditPage):
    title, heading = "Extend", "Extend it for a language"
    shows = ("learn_from", "budget", "scope")
    about = (
        "Finds the new entries that remove the most unknowns from a corpus, and then the most "
        "tokens. For BPE this is continued training."
    )
    optional = ("suggested", "character")

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.budget, self.corpora, self.scope = QSpinBox(), self._corpora(session), QComboBox()
        self.corpus = self.corpora.first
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
        parts = (label("entries for"), self.corpora, label(" Scope"), self.scope, None)
        self._lay_out(self.budget, *parts)

    def _asked(self) -> EditRequest:
        corpora, budget = self.corpora.required(), self.budget.value()
        return EditRequest(learn_from=corpora, budget=budget, scope=self.scope.currentData())

    def _fill(self, request: EditRequest) -> None:
        self.corpora.choose(request.learn_from)
        self.budget.setValue(request.budget or 500)
        self.scope.setCurrentIndex(self.scope.findData(request.scope))

    @property
    def ending(self) -> str:
        return self.corpus.currentText() or "extended"


class AddPage(EditPage):
    title, heading = "Add", "Add entries"
    shows = ("add",)
    about = f"Adds the entries that you type, with any merges that they need. {_TYPING}"

    def __init__(self) -> None:
        super().__init__()
        self.entries = self._field("Entries to add, with spaces between them")
        self.mark = mark_key(self.entries)
        self._lay_out(self.mark, self.entries)

    def _asked(self) -> EditRequest:
        return EditRequest(add=tuple(split_typed(self.entries.text())))

    def _fill(self, request: EditRequest) -> None:
        self.entries.setText(_as_typed(request.add))


class CharactersPage(EditPage):
    title, heading = "Characters", "Add missing characters"
    shows = ("characters", "missing_in")
    about = (
        "Gives characters entries of their own, for every place in a word, so that they are "
        "neither unknown nor broken into bytes."
    )

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.characters, self.corpus = self._field("Characters to add"), self._corpora(session)
        self.from_corpus = check_box("All that it lacks for", True)
        self.from_corpus.toggled.connect(self.corpus.setEnabled)
        self.from_corpus.toggled.connect(self.changed)
        self._lay_out(self.from_corpus, self.corpus, self.characters, grow=self.characters)

    def _asked(self) -> EditRequest:
        corpora = self.corpus.required() if self.from_corpus.isChecked() else ()
        return EditRequest(characters=self.characters.text().strip(), missing_in=corpora)

    def _fill(self, request: EditRequest) -> None:
        self.characters.setText(request.characters)
        self.from_corpus.setChecked(bool(request.missing_in))
        if request.missing_in:
            self.corpus.choose(request.missing_in)


class RemovePage(EditPage):
    title, heading = "Remove", "Remove entries"
    shows = ("remove", "remove_ids")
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
        self._lay_out(self.sent, mark_key(self.entries), self.entries, grow=self.entries)

    def take(self, ids: Sequence[int]) -> None:
        self.ids = tuple(map(int, ids))
        self.left_out.clear()
        self.sent.setText(f"{counted(len(ids), 'entry', 'entries')} selected  ✕")
        self.sent.setVisible(bool(self.ids))
        self.changed.emit()

    def forget(self) -> None:
        super().forget()
        self.take(())

    def _asked(self) -> EditRequest:
        typed = tuple(split_typed(self.entries.text()))
        return EditRequest(remove=typed, remove_ids=self.ids)

    def _fill(self, request: EditRequest) -> None:
        self.entries.setText(_as_typed(request.remove))
        self.take(request.remove_ids)


class KnockOutPage(EditPage):
    title, heading = "Undo a merge", "Undo a merge"
    shows = ("knock_out",)
    about = f"Removes a merge, and the entries that cannot be made without it. {_TYPING}"

    def __init__(self) -> None:
        super().__init__()
        self.left, self.right = (
            self._field("The merge's first part"),
            self._field("Its second part"),
        )
        self._lay_out(mark_key(self.left), self.left, label("+"), self.right)

    def _asked(self) -> EditRequest:
        left, right = self.left.text(), self.right.text()
        if bool(left) != bool(right):
            raise WorkbenchError("A merge has two parts. Type both.")
        return EditRequest(knock_out=((left, right),) if left else ())

    def request(self) -> EditRequest:
        asked = super().request()
        return replace(asked, knock_out=asked.knock_out + self.besides.knock_out)

    def fill(self, request: EditRequest) -> None:
        super().fill(request)
        self.besides = replace(self.besides, knock_out=request.knock_out[1:])

    def _fill(self, request: EditRequest) -> None:
        left, right = request.knock_out[0]
        self.left.setText(left)
        self.right.setText(right)


class PrunePage(EditPage):
    title, heading = "Prune", "Prune what is never used"
    shows = ("prune", "hold_out")
    about = (
        "Removes the entries that the chosen corpora never use. Special tokens, the alphabet and "
        "the parts of used entries stay."
    )
    optional = ("unused",)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.corpora = CorpusTicks(session, "Corpora", lambda corpus: not corpus.evaluation)
        self.corpora.changed.connect(self.changed)
        self.hold_out = check_box("Read only training lines", True)
        about = "The held-out lines then show what pruning costs on new text."
        self.hold_out.setToolTip(tip(about))
        self.hold_out.toggled.connect(self.changed)
        self._lay_out(label("Remove what is never used in"), self.corpora, self.hold_out, None)

    def _asked(self) -> EditRequest:
        if not self.corpora.names:
            raise WorkbenchError("Choose a corpus whose entries are to stay.")
        return EditRequest(prune=self.corpora.names, hold_out=self.hold_out.isChecked())

    def _fill(self, request: EditRequest) -> None:
        self.corpora.choose(request.prune)
        self.hold_out.setChecked(request.hold_out)

    @property
    def ending(self) -> str:
        return "pruned"


class CutPage(EditPage):
    title, heading = "Cut a word", "Cut a word your way"
    shows = ("cuts",)
    about = (
        "Type a word with | where it should be cut, as in kitap|lar|dan. This finds the edit that "
        "cuts it so and disturbs the fewest other entries."
    )

    def __init__(self) -> None:
        super().__init__()
        self.words = self._field("Words with | at their cuts, as in kitap|lar|dan")
        self._lay_out(self.words)

    def _asked(self) -> EditRequest:
        return EditRequest(cuts=tuple(self.words.text().split()))

    def _fill(self, request: EditRequest) -> None:
        self.words.setText(_as_typed(request.cuts, "[U+0020]"))


class GoldPage(EditPage):
    title, heading = "Fit to gold", "Remove what crosses morpheme boundaries"
    shows = ("knock_out_against",)
    about = (
        "Removes every merge or entry that joins two morphemes of a gold set in at least half of "
        "its uses. A fifth of the gold words are held out to judge the result."
    )

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._state = session.state
        self.gold = Chooser(session, "Gold set", lambda: session.state.contents.gold_sets)
        self.gold.setMinimumContentsLength(14)
        self.gold.changed.connect(self.changed)
        self._lay_out(label("Remove what mostly crosses the boundaries of"), self.gold, None)

    def request(self) -> EditRequest:
        asked = super().request()
        names = asked.knock_out_against + self.besides.knock_out_against
        return replace(asked, knock_out_against=names)

    def fill(self, request: EditRequest) -> None:
        super().fill(request)
        self.besides = replace(self.besides, knock_out_against=request.knock_out_against[1:])

    def _asked(self) -> EditRequest:
        if self.gold.chosen is None:
            raise WorkbenchError("Add a gold set first, in Morphology.")
        return EditRequest(knock_out_against=(self.gold.chosen.name,))

    def _fill(self, request: EditRequest) -> None:
        gold_sets = self._state.contents.gold_sets
        self.gold.choose(find_named("gold set", request.knock_out_against[0], gold_sets))


def _as_typed(entries: Sequence[str], space: str = SPACE_MARK) -> str:
    """With spaces between them, and so none inside."""

    def named(found: regex.Match[str]) -> str:
        return space if found[0] == " " else f"[U+{ord(found[0]):04X}]"

    return " ".join(regex.sub(r"‹[0-9A-F ]+›(*SKIP)(*FAIL)|\s", named, each) for each in entries)
