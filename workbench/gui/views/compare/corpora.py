"""Two corpora: whether the words that they share are cut at the same places."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QSpinBox

from workbench.analysis.compare import SharedWords, compare_corpora
from workbench.core import Progress, percent
from workbench.corpus import Corpus, same_script
from workbench.gui.views.compare.page import ComparePage, Ticks, shortened
from workbench.gui.widgets.basics import (
    Empty,
    button,
    check_box,
    column,
    holder,
    label,
    literal,
    row,
    tip,
)
from workbench.gui.widgets.choosers import Chooser
from workbench.gui.work.session import Session
from workbench.tokenizer import MODELS
from workbench.training import TokenizerSummary

_FIGURES = {
    "of the shared words": "Each shared word counts once.",
    "by occurrence": "Each counts as often as it occurs in the corpus that has less of it.",
    "of those that are cut at all": "Leaves out the words that are whole in both.",
}


class CorporaPage(ComparePage):
    def __init__(self, session: Session, ticks: Ticks) -> None:
        super().__init__(session, ticks, "Shared words")
        self.result: SharedWords | None = None
        self._row = 0
        self._transliterates: bool | None = None  # until the user says

        def corpora() -> tuple[Corpus, ...]:
            return session.state.contents.corpora

        def runs() -> tuple[TokenizerSummary, ...]:
            return session.state.contents.tokenizers

        # Not the sidebar's corpus: opening the concordance changes that.
        first = Chooser(session, "First corpus", corpora, lambda: self._usual(None))
        second = Chooser(session, "Second corpus", corpora, lambda: self._usual(first.chosen))
        ours = Chooser(session, "Tokenizer of the first", runs, lambda: session.state.summary)
        theirs = Chooser(session, "Tokenizer of the second", runs, lambda: ours.chosen)
        self.corpora, self.tokenizers = (first, second), (ours, theirs)
        self.threshold = QSpinBox(maximum=1_000_000_000)
        self.threshold.setKeyboardTracking(False)
        self.threshold.setSpecialValueText("None")
        self.threshold.setAccessibleName("Vocabulary threshold")
        self.transliterate = check_box("Pair Cyrillic with Latin", False)
        self.capitalized = check_box("Only words with a capital", False)
        for control, meaning in (
            (self.threshold, "In each corpus, undoes the BPE merges that it uses less than this."),
            (self.transliterate, "Takes Обама and Obama for one word, by ISO 9."),
            (self.capitalized, "Mostly names, which a translation should copy piece by piece."),
        ):
            control.setToolTip(tip(meaning))
        self.finders = [button("", partial(self._find, side), "quiet") for side in range(2)]
        self._lay_out()
        first.changed.connect(second.refill)
        ours.changed.connect(theirs.refill)
        for chooser in self.corpora:
            chooser.changed.connect(partial(self._transliterate, None))
        changes = (ours.changed, theirs.changed, session.project_changed)
        for signal in (*changes, self.threshold.valueChanged, self.capitalized.toggled):
            signal.connect(self.invalidate)
        self.transliterate.clicked.connect(self._transliterate)
        self.tabs.currentChanged.connect(self._show_rows)
        self.rows.row_selected.connect(self._selected)

    def _lay_out(self) -> None:
        choices = QGridLayout()
        choices.setVerticalSpacing(4)
        for place, word in enumerate(("Corpus", "and")):
            parts = (label(word), self.corpora[place], label("cut by"), self.tokenizers[place])
            for at, part in enumerate(parts):
                choices.addWidget(part, place, at)
                choices.setColumnStretch(at, at % 2)
        options = row(
            self.transliterate,
            self.capitalized,
            None,
            label("Vocabulary threshold"),
            self.threshold,
        )
        self.rows.body.addLayout(row(self.about, *self.finders, grow=self.about))
        self.name_tabs(["Cut differently", "Cut alike"])
        advice = "Add two corpora and train or import a tokenizer, to see how shared words are cut."
        self.addWidget(Empty("Nothing to compare yet", advice))
        self.addWidget(holder(column(choices, options, self.answer, self.rows, grow=self.rows)))

    def _usual(self, taken: Corpus | None) -> Corpus | None:
        """The selected tokenizer's own corpora come first, and those that can share words."""
        contents, summary = self.session.state.contents, self.session.state.summary
        own = summary.training_corpora(contents.corpora) if summary else []
        others = [c for c in (*own, *contents.corpora) if c and c != taken]
        alike = (c for c in others if taken and same_script(c.language, taken.language))
        return next(alike, others[0] if others else None)

    def _transliterate(self, wanted: bool | None) -> None:
        self._transliterates = wanted
        self.invalidate()

    def refresh(self) -> None:
        self.forget()
        self.result = None
        self._show_rows()
        (first, second), (ours, theirs) = ([c.chosen for c in self.corpora]), self._chosen_runs()
        self.setCurrentIndex(bool(ours) and len(self.session.state.contents.corpora) > 1)
        if not (first and second and ours and theirs and self.currentIndex()):
            return
        if first == second:
            self.answer.say("Choose two different corpora.")
            return
        self.threshold.setEnabled(all(MODELS[each.algorithm].by_merges for each in (ours, theirs)))
        threshold = self.threshold.value() * self.threshold.isEnabled()
        options = (threshold, self._transliterates, self.capitalized.isChecked())
        load = self.session.state.loader()

        def work(progress: Progress) -> SharedWords:
            progress.update("Loading the tokenizers")
            one = (ours.name, load(ours))
            runs = (one, one if theirs == ours else (theirs.name, load(theirs)))
            return compare_corpora((first, second), runs, progress, *options)

        self.ask("Comparing", work, self._show)

    def _chosen_runs(self) -> list[TokenizerSummary | None]:
        return [chooser.chosen for chooser in self.tokenizers]

    def _show(self, result: SharedWords) -> None:
        self.result, found = result, result.found
        self.transliterate.setChecked(result.transliterated)
        shares = (found.by_type, found.by_occurrence, found.among_cut)
        figures = [
            (f"{percent(share)} alike", name, meaning)
            for share, (name, meaning) in zip(shares, _FIGURES.items(), strict=True)
            if share is not None
        ]
        self.answer.say(result.sentence, figures, result.notes, result.warnings)
        for finder, corpus in zip(self.finders, result.corpora, strict=True):
            finder.setText(literal(f"Find in {shortened(corpus)}"))
        self._show_rows()

    def _show_rows(self) -> None:
        result, alike = self.result, bool(self.tabs.currentIndex())
        self.tabs.setEnabled(result is not None)
        for finder in self.finders:
            finder.setEnabled(False)
            finder.setVisible(result is not None)
        if result:
            nothing = f"No shared word is cut {'alike' if alike else 'differently'}."
            table = result.word_table(alike)
            self.rows.show_data(table, nothing, table.shown)
            self.about.setText("Each word has its commonest cut in that corpus.")

    def _selected(self, at: int) -> None:
        if self.result:
            self._row = at
            for finder, chooser in zip(self.finders, self.corpora, strict=True):
                finder.setEnabled(bool(chooser.chosen and not chooser.chosen.counts_table))
            spellings = dict.fromkeys(side.words[at] for side in self.result.found.sides)
            self.inspect(" ".join(spellings), *self._chosen_runs())

    def _find(self, side: int) -> None:
        if self.result and (corpus := self.corpora[side].chosen):
            self.session.find_in(corpus, self.result.found.sides[side].words[self._row][:200])
