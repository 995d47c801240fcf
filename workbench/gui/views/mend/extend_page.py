"""The controls for extending a tokenizer."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QSpinBox

from workbench.core import MAX_VOCABULARY
from workbench.corpus import Corpus, same_language
from workbench.editing import EXTENSION_BALANCES, SCOPES, EditRequest
from workbench.gui.views.mend.controls import CorpusTicks
from workbench.gui.views.mend.page import EditPage
from workbench.gui.widgets.basics import button, check_box, column, holder, label, row, tip
from workbench.gui.work.session import Session
from workbench.training import Choice

_KEEP_SIZE = (
    "New entries take the ids of entries that these corpora, and those learned from, never use. "
    "A model then keeps its size."
)


class ExtendPage(EditPage):
    title, heading = "Extend", "Extend it for a language"
    about = (
        "Finds the new entries that remove the most unknowns from a corpus, and then the most "
        "tokens. A curve shows what each number of entries would save."
    )
    shows = (
        *("learn_from", "budget", "scope", "balance"),
        *("guides", "affixes", "own_guide", "reuse_ids"),
    )
    shows_first = ("guides",)
    optional = ("suggested", "character", "unused")

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._state, self.corpora = session.state, self._corpora(session)
        self.corpus, self.budget = self.corpora.first, self._budget()
        self.balance = self._choice("Balance", EXTENSION_BALANCES)
        self.scope, self.guide = self._choice("Scope", SCOPES), self._choice("Guide", {})
        self.scope.setToolTip(tip("What a new entry must hold, so that other languages are safe."))
        self.guide.setToolTip(tip("No new entry is learned across its morpheme boundaries."))
        self.affixes = self._field("Affixes: -lar -dan")
        self.keep_size = check_box("Keep its size: replace entries unused in", False)
        self.keep_size.setToolTip(tip(_KEEP_SIZE))
        self.spared = CorpusTicks(session, "Corpora to spare", self._is_spared)
        self.spared.setEnabled(False)
        self.more = button("More options", self._fold, "quiet")
        self.more.setCheckable(True)
        options = (label("Scope"), self.scope, label(" Guide"), self.guide, self.affixes)
        self._folded = holder(row(*options, grow=self.affixes, gap=6))
        first = (label("Add"), self.budget, label("for"), self.corpora, self.balance, None)
        second = row(self.keep_size, self.spared, None, self.more, gap=6)
        self.setLayout(column(row(*first, gap=6), second, self._folded, gap=6))
        self.keep_size.toggled.connect(self.spared.setEnabled)
        for signal in (self.keep_size.toggled, self.spared.changed):
            signal.connect(self.changed)
        self.corpora.changed.connect(self._fold)
        for signal in (session.contents_changed, session.run_changed):
            signal.connect(self._list_guides)
        self._list_guides()
        self._fold()

    def _budget(self) -> QSpinBox:
        box = QSpinBox()
        box.setAccessibleName("Entries to add")
        box.setRange(0, MAX_VOCABULARY)
        box.setSpecialValueText("enough entries")
        box.setSuffix(" entries")
        box.setToolTip(tip("Type a number, or 0 for as many as it takes until the gain slows."))
        box.setSingleStep(100)
        box.setGroupSeparatorShown(True)
        box.valueChanged.connect(self.changed)
        box.lineEdit().returnPressed.connect(self.submitted)
        return box

    def _choice(self, title: str, choices: Mapping[str, Choice]) -> QComboBox:
        box = QComboBox()
        box.setAccessibleName(title)
        for index, (name, choice) in enumerate(choices.items()):
            box.addItem(choice.label, name)
            box.setItemData(index, tip(choice.meaning), Qt.ItemDataRole.ToolTipRole)
        box.activated.connect(self.changed)
        return box

    def _is_spared(self, corpus: Corpus) -> bool:
        """A parallel set's reference is probably the model's first language, which must be kept."""
        contents = self._state.contents
        if corpus.id not in contents.parallel[:1] or not corpus.evaluation:
            return not corpus.evaluation
        others = (each.language for each in contents.corpora if not each.evaluation)
        return not any(same_language(corpus.language, language) for language in others)

    def _list_guides(self) -> None:
        summary, chosen = self._state.summary, self.guide.currentData()
        self.guide.clear()
        self.guide.addItem("Its own" if summary and summary.guide else "None", "own")
        if summary and summary.guide:
            self.guide.addItem("None", "none")
        for gold in self._state.contents.gold_sets:
            self.guide.addItem(gold.name[:24], f":{gold.name}")
        self.guide.setCurrentIndex(max(self.guide.findData(chosen), 0))

    def _fold(self) -> None:
        self.balance.setVisible(len(self.corpora.names) > 1)
        self._folded.setVisible(self.more.isChecked())

    def _asked(self) -> EditRequest:
        corpora, guide = self.corpora.required(), self.guide.currentData()
        return EditRequest(
            learn_from=corpora,
            budget=self.budget.value(),
            scope=self.scope.currentData(),
            balance=self.balance.currentData() if len(corpora) > 1 else "none",
            guides=(guide[1:],) if guide.startswith(":") else (),
            affixes=tuple(self.affixes.text().split()),
            own_guide=guide == "own",
            reuse_ids=(self.spared.names or corpora) if self.keep_size.isChecked() else (),
        )

    def _fill(self, request: EditRequest) -> None:
        self.corpora.choose(request.learn_from)
        self.budget.setValue(request.budget)
        self.scope.setCurrentIndex(self.scope.findData(request.scope))
        self.balance.setCurrentIndex(self.balance.findData(request.balance))
        guide = "own" if request.own_guide else "none"
        guide = f":{request.guides[0]}" if request.guides else guide
        self.guide.setCurrentIndex(max(self.guide.findData(guide), 0))
        self.affixes.setText(" ".join(request.affixes))
        self.keep_size.setChecked(bool(request.reuse_ids))
        if request.reuse_ids:
            self.spared.choose(request.reuse_ids)
        self.more.setChecked(bool(request.guides or request.affixes) or request.scope != "own")
        self._fold()

    @property
    def ending(self) -> str:
        names = self.corpora.names
        return names[0] if len(names) == 1 else "extended"
