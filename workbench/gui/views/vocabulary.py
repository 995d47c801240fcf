"""The Vocabulary view: every entry, two plots, and the selected entry's story."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QCheckBox, QComboBox

from workbench.actions import browsing
from workbench.base.arrays import Flags, Ints
from workbench.base.progress import Progress
from workbench.gui.session import Session
from workbench.gui.tasks import Task
from workbench.gui.views.base import View, show_rank_frequency, text_of_entry, token_column
from workbench.gui.views.entry import EntryDetails
from workbench.gui.widgets.basics import Empty, button, column, holder, label, row, split, tip
from workbench.gui.widgets.columns import Column, Numbers, TableData, Words
from workbench.gui.widgets.plot import Plot
from workbench.studies.entries import KINDS, EntryTable, entry_table
from workbench.text.display import display_text
from workbench.text.strings import Strings


class VocabularyView(View):
    def __init__(self, session: Session, go_train: Callable[[], None]) -> None:
        super().__init__(session)
        self.entries: EntryTable | None = None
        self._wanted: int | None = None  # to select once the table is there
        self._chosen: int | None = None
        self._by_count = np.empty(0, np.int64)
        self._lane = self.lane()
        self.list = self.table("", "Search the entries")
        self.as_regex, self.script, self.kind = QCheckBox("Regex"), QComboBox(), QComboBox()
        self.as_regex.setToolTip(tip("A regular expression, such as ^▁un or \\p{Hangul}{3}."))
        self.script.setAccessibleName("Script")
        self.script.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.script.setMinimumContentsLength(9)
        self.kind.setAccessibleName("Kind")
        self.kind.addItems(["All kinds", *KINDS])
        self._shown = label(role="muted")
        self.ranks, self.lengths, self.details = Plot(), Plot(), EntryDetails(session)
        self.list.filter.setMaximumWidth(260)
        self.list.header.setStretchFactor(self.list.filter, 8)
        self.list.header.insertWidget(3, self.as_regex)
        self.list.body.insertLayout(1, row(self.script, self.kind, None, self._shown, gap=6))
        plots = holder(column(self.ranks, self.lengths))
        advice = "Train or import a tokenizer, and its entries appear here."
        self.addWidget(
            Empty("No vocabulary yet", advice, button("Go to Train", go_train, "primary"))
        )
        self.addWidget(
            split((split((self.list, 7), (plots, 3)), 3), (self.details, 2), vertical=True)
        )
        self.as_regex.toggled.connect(lambda on: self.list.arrange(as_regex=on))
        for box in (self.script, self.kind):
            box.activated.connect(lambda: self.list.arrange(allowed=self._allowed()))
        self.list.arranged.connect(self._arranged)
        self.list.row_selected.connect(self._selected)
        self.ranks.point_clicked.connect(lambda rank: self.reveal(int(self._by_count[rank])))
        session.view_changed.connect(self.invalidate)
        session.corpus_changed.connect(self._corpus_changed)
        session.entry_requested.connect(self.reveal)

    def reveal(self, token_id: int) -> None:
        """Select an entry without putting it into the inspector, where the click may have been."""
        self._wanted = None
        self.script.setCurrentIndex(0)
        self.kind.setCurrentIndex(0)
        self.list.filter.clear()
        self._wanted = token_id
        if self.entries and self.entries.run is self.session.viewed:
            self.list.arrange(allowed=None)

    def _corpus_changed(self) -> None:
        if self.session.viewed and self.session.viewed.origin.kind == "imported":
            self.invalidate()

    def refresh(self) -> None:
        run, summary = self.session.viewed, self.session.summary
        self.entries = self._chosen = None
        self._lane.drop()
        self.setCurrentIndex(summary is not None)
        self.list.title.setText(summary.name if summary else "")
        self.list.show_data(TableData(), "Loading…")
        self.details.show_entry(None)
        self.ranks.clear()
        self.lengths.clear()
        if run:
            self._lane.add(Task(lambda _: entry_table(run), self._show, kernels=False))

    def _show(self, entries: EntryTable) -> None:
        self.entries, run, chosen = entries, entries.run, self.script.currentText()
        self.script.clear()
        self.script.addItem("All scripts")
        for script in np.argsort(-np.bincount(entries.scripts), kind="stable").tolist():
            self.script.addItem(entries.script_names[script], script)
        self.script.setCurrentIndex(max(0, self.script.findText(chosen)))
        self.script.view().setMinimumWidth(self.script.view().sizeHintForColumn(0) + 30)
        self._show_counts(entries, run.counts, "the encoded training text")
        if run.origin.kind == "imported" and (corpus := self.session.corpus):
            project = self.session.project

            def count(progress: Progress) -> Ints:
                return browsing.entry_counts(project, run.tokenizer, corpus, progress)

            def done(counts: Ints) -> None:
                if self._wanted is None and len(self.list.model.order) == run.size:
                    self._wanted = self._chosen
                self.list.title.setText(f"{self.list.title.text()} on {corpus.name}")
                self._show_counts(entries, counts, f"“{corpus.name}”, the selected corpus")

            self._lane.add(Task(count, done))
        tally = np.bincount(entries.lengths[entries.kinds <= KINDS.index("Alphabet")])
        lengths = np.flatnonzero(tally)
        self.lengths.name("Lengths", "Characters", "Entries")
        self.lengths.show_curve(
            lengths,
            tally[lengths],
            lambda k: f"Length {lengths[k]}: {tally[lengths[k]]:,}",
            bars=True,
        )

    def _show_counts(self, entries: EntryTable, counts: Ints | None, where: str) -> None:
        data = TableData(entries.run.size, _columns(entries, counts, where), entries.matching)
        self.list.show_data(data, allowed=self._allowed())
        uses = np.zeros(0, np.int64) if counts is None else counts
        order = self._by_count = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]
        surface = entries.run.tokenizer.surface
        show_rank_frequency(self.ranks, uses[order], lambda k: display_text(surface(order[k])))

    def _allowed(self) -> Flags | None:
        entries, script, kind = (
            self.entries,
            self.script.currentData(),
            self.kind.currentIndex() - 1,
        )
        if entries is None or (script is None and kind < 0):
            return None
        allowed: Flags = ((entries.scripts == script) | (script is None)) & (
            (entries.kinds == kind) | (kind < 0)
        )
        return allowed

    def _arranged(self) -> None:
        shown, total = len(self.list.model.order), self.list.data.rows
        self._shown.setText(f"{total:,} entries" if shown == total else f"{shown:,} of {total:,}")
        current = self.entries and self.entries.run is self.session.viewed
        if self._wanted is not None and current and shown == total:
            self.list.select(self._wanted)
            self._wanted = None

    def _selected(self, token_id: int) -> None:
        if self.entries:
            self._chosen = token_id
            self.details.show_entry(self.entries.run, token_id)
            text = text_of_entry(self.entries.run.tokenizer, token_id)
            if text and self._wanted is None:
                self.session.inspect_requested.emit(text)


def _columns(entries: EntryTable, counts: Ints | None, where: str) -> list[Column]:
    run, names = entries.run, entries.script_names
    columns: list[Column] = [
        Numbers("Id", "Its number in the exported file.", np.arange(run.size), "{}"),
        token_column("Token", "▁ or ␣ stands for a space.", run.tokenizer, entries.texts),
    ]
    if counts is not None:
        columns.append(Numbers("Count", f"Its uses in {where}.", counts))
    columns += [
        Numbers("Length", "In characters, without the boundary mark.", entries.lengths),
        Words(
            "Script", "", Strings.of(names), entries.scripts, None, names.__getitem__, "Punctuation"
        ),
    ]
    if entries.log_probs is not None:
        about = "The natural logarithm of its probability. Special tokens and bytes have none."
        learned = np.where(entries.kinds <= KINDS.index("Alphabet"), entries.log_probs, -np.inf)
        columns.append(Numbers("Log prob.", about, learned, "{:.2f}", -np.inf))
    elif entries.ranks.any():
        columns.append(Numbers("Rank", "The merge that made it.", entries.ranks, blank=0))
    return columns
