"""Two tokenizers on one corpus: the difference in tokens, the words behind it, their entries."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox

from workbench.analysis.compare import FIRST, SECOND, SHARED, Comparison, compare_tokenizers
from workbench.core import Progress, Table, in_quotes, or_dash, percent
from workbench.gui.views.base import typed_form
from workbench.gui.views.compare.page import ComparePage, Ticks, shortened
from workbench.gui.widgets.basics import Empty, button, column, holder, label, row, tip
from workbench.gui.widgets.choosers import Chooser
from workbench.gui.work.session import Session
from workbench.training import TokenizerSummary

_LINES = {"Held out, if any": None, "Held-out lines": True, "All lines": False}
Listing = tuple[Table, Callable[[int], str]]  # with the text that a row stands for


class TokenizersPage(ComparePage):
    def __init__(self, session: Session, ticks: Ticks) -> None:
        super().__init__(session, ticks, "Differences")
        self.result: Comparison | None = None
        self._listings: list[Listing] = []
        self._word = ""

        def runs() -> tuple[TokenizerSummary, ...]:
            return session.state.contents.tokenizers

        self.first = Chooser(session, "First tokenizer", runs, lambda: session.state.summary)
        self.second = Chooser(session, "Second tokenizer", runs, self._other)
        self.corpus = Chooser(
            session, "Corpus", lambda: session.state.contents.corpora, lambda: session.state.corpus
        )
        self.lines = QComboBox()
        self.lines.addItems(list(_LINES))
        self.lines.setAccessibleName("Lines to measure")
        self.lines.setToolTip(
            tip("The fairest are the held-out lines if training left them out, and otherwise all.")
        )
        self.swap = button("⇄", self._swap, "quiet", "Swap the two tokenizers.")
        self.swap.setAccessibleName("Swap the tokenizers")
        self.find_word = button("Find in corpus", self._find, "quiet", "Open the concordance.")
        self._lay_out()
        self.first.changed.connect(self.second.refill)
        for chooser in (self.first, self.second, self.corpus):
            chooser.changed.connect(self.invalidate)
        self.lines.activated.connect(self.invalidate)
        self.tabs.currentChanged.connect(self._show_rows)
        self.rows.row_selected.connect(self._selected)
        session.project_changed.connect(self.invalidate)

    def _lay_out(self) -> None:
        choices = row(
            self.first, self.swap, self.second, label("on"), self.corpus, self.lines, gap=6
        )
        for chooser in (self.first, self.second, self.corpus):
            choices.setStretchFactor(chooser, 1)
        self.rows.body.addLayout(row(self.about, self.find_word, grow=self.about))
        self.name_tabs(["Words that differ"])
        advice = "Train or import two tokenizers, and add a corpus to compare them on."
        self.addWidget(Empty("Nothing to compare yet", advice))
        self.addWidget(holder(column(choices, self.answer, self.rows, grow=self.rows)))

    def _other(self) -> TokenizerSummary | None:
        """The newest one that is ticked, or failing that the newest."""
        others = [run for run in self.session.state.contents.tokenizers if run != self.first.chosen]
        return max(
            others, key=lambda run: (run.id in self.session.state.ticked, run.id), default=None
        )

    def _swap(self) -> None:
        first, second = self.first.chosen, self.second.chosen
        self.first.choose(second)
        self.second.choose(first)

    def refresh(self) -> None:
        self.forget()
        self.result, self._listings = None, []
        self._show_rows()
        first, second, corpus = self.first.chosen, self.second.chosen, self.corpus.chosen
        self.setCurrentIndex(bool(corpus) and len(self.session.state.contents.tokenizers) > 1)
        if not (first and second and corpus and self.currentIndex()):
            return
        if first == second:
            self.answer.say("Choose two different tokenizers.")
            return
        at_hand, load = self.session.state.contents.corpora, self.session.state.loader()
        held_out = _LINES[self.lines.currentText()]

        def work(progress: Progress) -> tuple[Comparison, list[Listing]]:
            progress.update("Loading the tokenizers")
            runs = [(summary.name, load(summary)) for summary in (first, second)]
            found = compare_tokenizers(runs[0], runs[1], corpus, held_out, at_hand, progress)
            return found, _listings(found)

        self.ask("Comparing", work, self._show)

    def _show(self, answer: tuple[Comparison, list[Listing]]) -> None:
        result, self._listings = answer
        self.result, found, measure = result, result.differences, result.measure
        figures = [
            (
                f"{tokens:,} tokens",
                f"{tokens / measure.units:.2f} per {measure.unit} · {name}",
                f"The tokens of {name} in this text. "
                + (
                    "It has no spaces, so it is measured per character."
                    if measure.spaceless
                    else ""
                ),
            )
            for name, tokens in zip(result.names, result.tokens, strict=True)
        ]
        share = int(found.counts.sum()) / found.all_words if found.all_words else None
        meaning = "The share of the running words that the two cut at different places."
        figures.append((or_dash(share, percent), "of the words are cut differently", meaning))
        self.answer.say(result.sentence, figures, [result.basis, result.settings], result.warnings)
        shared, *own = result.entries.sizes
        only = (
            f"Only {shortened(name)} ({size:,})"
            for name, size in zip(result.names, own, strict=True)
        )
        self.name_tabs(["Words that differ", f"Shared ({shared:,})", *only])
        for tab, name in enumerate(result.names, start=2):
            self.tabs.setTabToolTip(tab, tip(f"The entries that only {in_quotes(name)} has."))
        self._show_rows()

    def _show_rows(self) -> None:
        self._word, tab = "", self.tabs.currentIndex()
        self.find_word.setEnabled(False)
        self.tabs.setEnabled(self.result is not None)
        if self.result is None:
            return
        nothing = "There are no such entries." if tab else "They cut every word alike."
        self.rows.show_data(self._listings[tab][0], nothing)
        self.about.setText(
            self.result.matching
            if tab
            else f"The difference is what {in_quotes(self.result.names[1])} adds or saves."
        )

    def _selected(self, at: int) -> None:
        self._word = self._listings[self.tabs.currentIndex()][1](at)
        corpus = self.corpus.chosen
        self.find_word.setEnabled(bool(self._word and corpus and not corpus.counts_table))
        self.inspect(self._word, self.first.chosen, self.second.chosen)

    def _find(self) -> None:
        if self.corpus.chosen:
            self.session.find_in(self.corpus.chosen, self._word[:200])


def _listings(result: Comparison) -> list[Listing]:
    def entries(side: int) -> Listing:
        rows, surface = result.entry_rows(side), result.entries.surface

        def typed(at: int) -> str:
            return typed_form(surface(rows.item(at)).data.decode(errors="ignore"))

        return result.entry_table(side), typed

    words = (result.word_table(), result.differences.words.__getitem__)
    return [words, *map(entries, (SHARED, FIRST, SECOND))]
