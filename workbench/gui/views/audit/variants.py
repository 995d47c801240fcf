"""What one corpus costs each tokenizer in other spellings, and the words that change most."""

from dataclasses import replace

import numpy as np

from workbench.analysis.audit import VARIANTS, Cost, measure_variants, variant_table
from workbench.core import WARNING_SIGN, Numbers, Strings, Table, Words, display_text
from workbench.gui.views.audit.figures import FigureTable
from workbench.gui.views.audit.page import AuditPage
from workbench.gui.views.audit.state import AuditState
from workbench.gui.widgets.basics import label, split
from workbench.gui.widgets.choosers import Chooser
from workbench.gui.work.tasks import Task
from workbench.training import TokenizerSummary


class VariantsPage(AuditPage):
    COMMAND = "variants"

    def __init__(self, state: AuditState) -> None:
        super().__init__(state)
        session, self._queue = self.session, self.queue()
        self._costs: list[tuple[TokenizerSummary, list[Cost]]] = []
        self._place = (0, 0)  # the variant and the tokenizer
        self.corpus = Chooser(
            session, "Corpus", lambda: state.corpora, lambda: session.state.corpus
        )
        self.matrix = FigureTable(session, "Change in tokens when respelling")
        self.words = self.table("")
        self.meaning, self.warning = label("", "muted", wrap=True), label("", "warning", wrap=True)
        self.matrix.filter.hide()
        self.matrix.header.insertWidget(1, self.corpus)
        self.words.body.insertWidget(1, self.meaning)
        self.words.body.insertWidget(2, self.warning)
        self.build(split((self.matrix, 4), (self.words, 5), vertical=True), self._queue)
        state.scope_changed.connect(self.corpus.refill)
        state.scope_changed.connect(self._queue.drop)
        state.scope_changed.connect(self.invalidate)
        self.corpus.changed.connect(self.invalidate)
        self.matrix.cell_selected.connect(self._select)
        self.words.row_selected.connect(self._inspect)

    def refresh(self) -> None:
        self._costs = []
        self.matrix.show_data(Table())
        self.words.show_data(Table())
        if not self.has_subject() or not (corpus := self.corpus.chosen):
            return
        self.say("")
        scope, known = replace(self.state.scope(), corpora=[corpus]), self.state.known.costs

        def done(found: dict[tuple[str, str], list[Cost]]) -> None:
            self._costs = [(each, found[each.name, corpus.name]) for each in scope.tokenizers]
            self._show()

        self._queue.replace(
            Task(lambda progress: measure_variants(scope, progress, known), done, self.working.halt)
        )

    def _show(self) -> None:
        changes = np.abs([[cost.change or 0 for cost in costs] for _, costs in self._costs])
        table = variant_table({summary.name: costs for summary, costs in self._costs})
        tokenizer, variant = divmod(int(changes.argmax()), len(VARIANTS))
        self.matrix.show_figures(table, variant, tokenizer + 1)
        self._select(variant, tokenizer + 1)

    def _select(self, variant: int, column: int) -> None:
        self._place = variant, column - 1 if column else self._place[1]
        summary, costs = self._costs[self._place[1]]
        cost, worst = costs[variant], costs[variant].worst
        self.words.title.setText(f"{cost.variant.title}, under {summary.name}")
        self.meaning.setText(f"{cost.variant.meaning} {cost.in_words}")
        self.warning.setText(f"{WARNING_SIGN} {cost.caution}")
        self.warning.setVisible(bool(cost.caution))

        def texts(title: str, words: list[str]) -> Words:
            return Words(title, "", Strings.of(words), None, lambda k: display_text(words[k][:60]))

        times, before, after = np.array([each[2:] for each in worst], np.int64).reshape(-1, 3).T
        columns = [
            texts("As written", [each.before for each in worst]),
            texts("Respelled", [each.after for each in worst]),
            Numbers("Occurs", "How often it occurs.", times),
            Numbers("Tokens as written", "", before),
            Numbers("Tokens respelled", "", after),
        ]
        self.words.show_data(Table(len(worst), columns))

    def _inspect(self, row: int) -> None:
        summary, costs = self._costs[self._place[1]]
        word = costs[self._place[0]].worst[row]
        self.session.inspect_with(summary, f"{word.before} {word.after}")
