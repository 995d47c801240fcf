"""The Vocabulary view: every entry with its verdict, two plots, and the selected entry's story."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox

from workbench.analysis.inspection import (
    EntryTable,
    MarkTable,
    entry_counts,
    entry_table,
    mark_columns,
    vocabulary_columns,
)
from workbench.core import Column, Ints, Progress, Table, display_text
from workbench.gui.views.base import View, show_rank_frequency, text_of_entry
from workbench.gui.views.vocabulary.entry import EntryDetails
from workbench.gui.views.vocabulary.filters import EntryFilters
from workbench.gui.views.vocabulary.marking import MarkingBar
from workbench.gui.widgets.basics import Empty, button, split, tip
from workbench.gui.widgets.plot import Plot
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task


class VocabularyView(View):
    def __init__(self, session: Session, go_train: Callable[[], None]) -> None:
        super().__init__(session)
        self.entries: EntryTable | None = None
        self._marks, self._columns = MarkTable.of(0, []), list[Column]()
        self._wanted: int | None = None  # to select once the table is there
        self._restored: int | None = None  # to select once its verdict is back
        self._chosen: int | None = None
        self._sorted = False
        self._by_count = np.empty(0, np.int64)
        self._queue, self._marking = self.queue(), self.queue()
        self.list, self.as_regex = self.table("", "Search the entries"), QCheckBox("Regex")
        self.filters, self.bar = EntryFilters(session), MarkingBar(session, self.list)
        self.script, self.kind = self.filters.script, self.filters.kind
        self.ranks, self.lengths, self.details = Plot(), Plot(), EntryDetails(session)
        self._lay_out(go_train)
        self.as_regex.toggled.connect(lambda on: self.list.arrange(as_regex=on))
        self.filters.changed.connect(self._filter)
        self.bar.restored.connect(self._return_to)
        self.list.arranged.connect(self._arranged)
        self.list.row_selected.connect(self._selected)
        self.ranks.point_clicked.connect(lambda rank: self.reveal(int(self._by_count[rank])))
        session.view_changed.connect(self.invalidate)
        session.corpus_changed.connect(self._corpus_changed)
        session.verdicts_changed.connect(self._verdicts_changed)
        session.project_changed.connect(self._project_changed)
        session.entry_requested.connect(self.reveal)
        session.class_requested.connect(self._show_only)

    def _lay_out(self, go_train: Callable[[], None]) -> None:
        self.as_regex.setToolTip(tip("A regular expression, such as ^▁un or \\p{Hangul}{3}."))
        self.list.filter.setMaximumWidth(260)
        self.list.header.setStretchFactor(self.list.filter, 8)
        self.list.header.insertWidget(3, self.as_regex)
        self.list.header.insertWidget(1, self.bar.status)
        self.list.body.insertWidget(1, self.filters)
        self.list.body.addWidget(self.bar)
        self.list.view.setAccessibleName("Entries")
        self.addActions([self.bar.undo, self.bar.redo])
        self._plots = split((self.ranks, 1), (self.lengths, 1))
        self.details.addTab(self._plots, "Ranks and lengths")
        advice = "Train or import a tokenizer, and its entries appear here."
        self.addWidget(
            Empty("No vocabulary yet", advice, button("Go to Train", go_train, "primary"))
        )
        self.addWidget(split((self.list, 5), (self.details, 3), vertical=True))

    @property
    def _current(self) -> bool:
        return bool(self.entries and self.entries.run is self.session.state.viewed)

    def reveal(self, token_id: int) -> None:
        """Select an entry without putting it into the inspector, where the click may have been."""
        self._show_only(None, token_id)

    def _show_only(self, key: str | None, token_id: int | None = None) -> None:
        self._wanted = None
        if not self._current:
            self.filters.take(None)
        self.filters.only(key)
        self.list.filter.clear()
        self._wanted = token_id
        if self._current:
            self._filter()

    def _project_changed(self) -> None:
        self.filters.take(None)
        self.filters.only(None)

    def _corpus_changed(self) -> None:
        self.filters.forget_health()
        imported = self.session.state.viewed and not self.session.state.viewed.origin.made_here
        if imported or self.filters.checking:
            self.invalidate()

    def refresh(self) -> None:
        run, summary = self.session.state.viewed, self.session.state.summary
        self.entries = self._chosen = self._restored = None
        self._queue.drop()
        self._marking.drop()
        self.filters.take(None)
        self.bar.take(None, self._marks)
        self.setCurrentIndex(summary is not None)
        self.list.title.setText(summary.name if summary else "")
        self.list.show_data(Table(), "Loading…")
        self.details.show_entry(None)
        self.details.setCurrentWidget(self._plots)
        self.ranks.clear()
        self.lengths.clear()
        if run:
            self._queue.add(Task(lambda _: entry_table(run), self._show, kernels=False))

    def _show(self, entries: EntryTable) -> None:
        self.entries, run = entries, entries.run
        self._marks = MarkTable.of(run.size, [])
        self.filters.take(entries)
        self.bar.take(run.tokenizer, self._marks)
        self._show_counts(entries, run.counts, "the encoded training text")
        self._verdicts_changed()
        if not run.origin.made_here and (corpus := self.session.state.corpus):

            def count(progress: Progress) -> Ints:
                return entry_counts(run.tokenizer, corpus, progress)

            def done(counts: Ints) -> None:
                if self._wanted is None and len(self.list.model.order) == run.size:
                    self._wanted = self._chosen
                self.list.title.setText(f"{self.list.title.text()} on {corpus.name}")
                self._show_counts(entries, counts, f"“{corpus.name}”, the selected corpus")

            self._queue.add(Task(count, done))
        tally = np.bincount(entries.lengths[entries.of_kind("Learned", "Alphabet")])
        lengths = np.flatnonzero(tally)
        self.lengths.name("Lengths", "Characters", "Entries")
        self.lengths.show_curve(
            lengths,
            tally[lengths],
            lambda k: f"Length {lengths[k]}: {tally[lengths[k]]:,}",
            bars=True,
        )

    def _show_counts(self, entries: EntryTable, counts: Ints | None, where: str) -> None:
        self._columns = vocabulary_columns(entries, counts, where)
        self.list.show_data(self._data(entries), allowed=self.filters.allowed(self._marks))
        if counts is not None and not self._sorted:  # once; from then on the order is the user's
            self._sorted, place = True, [each.title for each in self._columns].index("Count")
            self.list.view.sortByColumn(place, Qt.SortOrder.DescendingOrder)
        uses = np.zeros(0, np.int64) if counts is None else counts
        order = self._by_count = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]
        surface = entries.run.tokenizer.surface
        show_rank_frequency(self.ranks, uses[order], lambda k: display_text(surface(order[k])))

    def _data(self, entries: EntryTable) -> Table:
        columns = [*self._columns, *mark_columns(self._marks)]
        return Table(entries.run.size, columns, entries.matching)

    def _verdicts_changed(self) -> None:
        def done(marks: MarkTable) -> None:
            self._marks, restored, self._restored = marks, self._restored, None
            self.filters.offer_verdicts(marks.own_tags)
            self.bar.take(tokenizer, marks)
            self.list.revise(self._data(entries), self.filters.allowed(marks), restored)

        if self.entries and self._current:
            project, entries = self.session.state.project, self.entries
            tokenizer = entries.run.tokenizer
            self._marking.replace(
                Task(lambda _: project.verdicts.table(tokenizer), done, kernels=False)
            )

    def _return_to(self, token_id: int) -> None:
        self._restored = token_id

    def _filter(self) -> None:
        self.list.arrange(allowed=self.filters.allowed(self._marks))

    def _arranged(self) -> None:
        shown, total = len(self.list.model.order), self.list.data.rows
        count = f"{total:,} entries" if shown == total else f"{shown:,} of {total:,}"
        self.filters.shown.setText("" if self.filters.checking else count)
        if self.filters.checking:
            self.list.say("")
        if self._wanted is not None and self._current and shown == total:
            self.list.select(self._wanted)
            self._wanted = None

    def _selected(self, token_id: int) -> None:
        if self.entries:
            if self._chosen is None and self.details.currentWidget() is self._plots:
                self.details.setCurrentIndex(0)
            self._chosen = token_id
            self.details.show_entry(self.entries.run, token_id)
            text = text_of_entry(self.entries.run.tokenizer, token_id)
            if text and self._wanted is None:
                self.session.inspect_requested.emit(text)
