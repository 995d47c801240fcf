"""A preview on the screen. A figure leads to its words, and a word to its cut and its lines."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QColor, QKeySequence, QPalette
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QWidget

from workbench.core import Table, counted
from workbench.editing import (
    REASON_NAMES,
    EditPreview,
    EffectRow,
    OnCorpus,
    OnGold,
    SavingsCurve,
    change_table,
    effect_table,
)
from workbench.gui.views.base import text_of_entry, typed_form
from workbench.gui.views.compare.cuts import CutsDelegate
from workbench.gui.widgets.basics import button, check_box, column, split, subviews, tip
from workbench.gui.widgets.plot import Plot
from workbench.gui.widgets.table import Index, TableView
from workbench.gui.work.session import Session
from workbench.render import theme
from workbench.training import REASONS

_REACH = 8  # times the knee


class _Harm(QStyledItemDelegate):
    def __init__(self, results: "Results") -> None:
        super().__init__(results)
        self._results = results

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        figure = self._results.figures[self._results.effects.model.order.item(index.row())]
        if figure.harm or not figure.change:
            colour = QColor(theme().warning if figure.harm else theme().muted)
            option.palette.setColor(QPalette.ColorRole.Text, colour)


class Results(QWidget):
    leaving_out = Signal(object)  # the ids of entries to keep, or the spellings not to add
    budget_chosen = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.figures: list[EffectRow] = []  # by row of `effects`
        self._preview: EditPreview | None = None
        self._opened: OnCorpus | OnGold | None = None
        self._optional: list[int] = []
        self.effects, self.entries, self.words = (
            TableView(session.workers, session.jobs, title)
            for title in ("On held-out lines and gold sets", "Entries", "Words")
        )
        self.effects.view.setItemDelegate(_Harm(self))
        self.words.view.setItemDelegate(CutsDelegate(self.words.view))
        rows = self.words.view.verticalHeader()
        rows.setDefaultSectionSize(rows.defaultSectionSize() + 4)
        about = "Preview again without the selected changes (Delete)."
        self.leave = button("Leave out", self._leave_out, "quiet", about)
        self.entries.header.insertWidget(2, self.leave)
        leave = QAction("Leave Out", self.entries.view)
        leave.setShortcut(QKeySequence.StandardKey.Delete)
        leave.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        leave.triggered.connect(self._leave_out)
        self.entries.view.addAction(leave)
        self.worse = check_box("Only worse", False)
        self.worse.setToolTip(tip("Only the words that take more tokens, or have more errors."))
        self.words.header.insertWidget(2, self.worse)
        lower = split((self.entries, 4), (self.words, 5))
        changes = split((self.effects, 4), (lower, 5), vertical=True)
        self.curve, self._points = Plot(), list[int]()
        self.curve.name("Click the curve to choose a number", "Entries added", "Tokens saved, %")
        self.languages = TableView(
            session.workers, session.jobs, "Tokens on parallel lines that did not steer"
        )
        self.pages = subviews(
            (self.curve, "How many entries"),
            (changes, "What changes"),
            (self.languages, "Fairness"),
        )
        self.setLayout(column(self.pages))
        self.curve.point_clicked.connect(lambda at: self.budget_chosen.emit(self._points[at]))
        self.effects.row_selected.connect(self._open)
        self.effects.arranged.connect(self._select_first)
        self.worse.toggled.connect(self._show_words)
        self.entries.row_selected.connect(self._entry_selected)
        self.entries.selection_changed.connect(lambda: self.leave.setEnabled(bool(self._left())))
        self.words.row_selected.connect(lambda row: session.inspect_requested.emit(self._word(row)))
        self.words.view.doubleClicked.connect(self._find)

    def show_preview(self, preview: EditPreview | None, optional: tuple[str, ...] = ()) -> None:
        """`optional` are the reasons of the changes that can be left out."""
        self._preview, self._opened = preview, None
        self._optional = [REASON_NAMES.index(reason) for reason in optional]
        self.leave.setVisible(bool(optional))
        self.words.title.setText("Words")
        for table in (self.effects, self.entries, self.words):
            table.show_data(Table())
        self.figures = preview.figures if preview else []
        if preview:
            self.entries.show_data(change_table(preview.listing), "Only ids change.")
            data = effect_table(self.figures)
            self.effects.show_data(data, "Add a corpus or a gold set to see the effect on it.")
        else:
            self.show_curve(None)

    def show_curve(self, curve: SavingsCurve | None, added: int = 0, lead: bool = False) -> None:
        """After `show_preview`. With `lead`, a curve that is new comes to the front."""
        fairness = self._preview.fairness if self._preview else None
        self.languages.show_data(fairness.table() if fairness else Table())
        had_curve = self.pages.isTabVisible(0)
        if curve is None or (fairness is None and self.pages.currentIndex() == 2):
            self.pages.setCurrentIndex(1)
        self.pages.setTabVisible(0, curve is not None)
        self.pages.setTabVisible(2, fairness is not None)
        self.pages.tabBar().setVisible(bool(curve or fairness))
        if curve is None:
            return
        if not had_curve:
            self.pages.setCurrentIndex(0 if lead else 1)
        # Far past the knee the curve is flat, and would leave the part that matters no room.
        count = int(np.searchsorted(curve.entries, max(_REACH * curve.knee, 2 * added))) + 1
        self._points = curve.entries[:count].tolist()
        self.curve.show_curve(curve.entries[:count], 100 * curve.saved[:count], curve.describe)
        self.curve.mark(curve.knee)
        self.curve.title.setText(
            f"The gain slows at {curve.knee:,} (dashed). Click the curve to try another number"
        )

    def _select_first(self) -> None:
        if self._opened is None and len(self.effects.model.order):
            self.effects.select(self.effects.model.order.item(0))

    def _open(self, row: int) -> None:
        self._opened = self.figures[row].owner
        self._show_words()

    def _show_words(self) -> None:
        if self._preview and (each := self._opened):
            changed = each.effect.words
            self.words.title.setText(f"{counted(len(changed), 'word')} of {each.name}")
            allowed = changed.harmed if self.worse.isChecked() else None
            data = self._preview.word_table(each)
            self.words.show_data(data, "Every word is cut as before.", allowed)

    def _word(self, row: int) -> str:
        return typed_form(self._opened.texts[row]) if self._opened else ""

    def _find(self, index: Index) -> None:
        for corpus in self._session.state.contents.corpora:
            if isinstance(self._opened, OnCorpus) and corpus.name == self._opened.name:
                self._session.find_in(corpus, self._word(self.words.model.order.item(index.row())))

    def _entry_selected(self, row: int) -> None:
        preview = self._preview
        if preview and (text := text_of_entry(preview.run.tokenizer, preview.listing.tokens[row])):
            self._session.inspect_requested.emit(text)

    def _left(self) -> list[int | str]:
        if self._preview is None:
            return []
        listing, rows = self._preview.listing, self.entries.selected_rows()
        rows = rows[np.isin(listing.reasons[rows], self._optional)]
        actions = (REASONS[REASON_NAMES[reason]].action for reason in listing.reasons[rows])
        return [
            listing.tokens[row] if action == "added" else listing.ids.item(row)
            for row, action in zip(rows.tolist(), actions, strict=True)
        ]

    def _leave_out(self) -> None:
        if left := self._left():
            self.leaving_out.emit(left)
