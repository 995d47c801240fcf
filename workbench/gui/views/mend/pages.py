"""One page of controls for each kind of repair."""

from collections.abc import Sequence

import regex

from workbench.core import WorkbenchError, counted, find_named
from workbench.editing import EditRequest
from workbench.gui.views.mend.controls import CorpusTicks, mark_key
from workbench.gui.views.mend.page import EditPage
from workbench.gui.widgets.basics import button, check_box, label, tip
from workbench.gui.widgets.choosers import Chooser
from workbench.gui.work.session import Session
from workbench.tokenizer import SPACE_MARK, split_typed

_TYPING = "Write ▁ for the space before a word, and [ZWNJ] for a joiner."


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
    shows = shows_first = ("knock_out",)
    about = f"Removes a merge, and the entries that cannot be made without it. {_TYPING}"

    def __init__(self) -> None:
        super().__init__()
        self.left = self._field("The merge's first part")
        self.right = self._field("Its second part")
        self._lay_out(mark_key(self.left), self.left, label("+"), self.right)

    def _asked(self) -> EditRequest:
        left, right = self.left.text(), self.right.text()
        if bool(left) != bool(right):
            raise WorkbenchError("A merge has two parts. Type both.")
        return EditRequest(knock_out=((left, right),) if left else ())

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
    shows = shows_first = ("knock_out_against",)
    optional = ("knocked-out", "crossing", "dependent")
    about = (
        "Removes every merge or entry that joins two morphemes of a gold set in at least half of "
        "its uses. A tenth of the gold words are held out to judge the result."
    )

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._state = session.state
        self.gold = Chooser(session, "Gold set", lambda: session.state.contents.gold_sets)
        self.gold.setMinimumContentsLength(14)
        self.gold.changed.connect(self.changed)
        self._lay_out(label("Remove what mostly crosses the boundaries of"), self.gold, None)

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
