"""What each normalizer would change in a corpus, before any is chosen."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QComboBox

from workbench.analysis.inspection import Effect, normalizer_effects
from workbench.core import Numbers, Progress, Strings, Table, Words
from workbench.gui.views.base import View
from workbench.gui.views.train.settings_form import SettingsForm
from workbench.gui.widgets.basics import ShortLabel, button, column, holder, label, row, split
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task
from workbench.training import NORMALIZERS, Choice

_OWN = Choice("Your replacements", "The table under the settings.")


class NormalizerPreview(View):
    def __init__(self, session: Session, form: SettingsForm, back: Callable[[], None]) -> None:
        super().__init__(session)
        self.effects: list[Effect] = []
        self._form, self._queue = form, self.queue()
        self._asked: object = None
        self.corpus, self._status = QComboBox(), ShortLabel("muted", right=True)
        self.corpus.setAccessibleName("Corpus")
        self.normalizers = self.table("Normalizers, each on its own")
        self.changes = self.table("Changes")
        self.warning = label(role="warning", wrap=True)
        self.changes.body.insertWidget(1, self.warning)
        heading = row(
            button("‹ Settings", back, "quiet"),
            label("Preview in"),
            self.corpus,
            self._status,
            grow=self._status,
        )
        tables = split((self.normalizers, 1), (self.changes, 1), vertical=True)
        self.addWidget(holder(column(heading, tables, grow=tables, gap=6)))
        self.corpus.activated.connect(
            lambda k: session.state.select_corpus(session.state.contents.corpora[k])
        )
        self.normalizers.row_selected.connect(self._show_changes)
        self.changes.row_selected.connect(self._inspect)
        self._queue.reported.connect(lambda status: self._status.setText(str(status)))
        self._chosen = 0
        for signal in (session.contents_changed, session.corpus_changed, form.changed):
            signal.connect(self.invalidate)

    def refresh(self) -> None:
        corpus, table = self.session.state.corpus, self._form.settings.replacements
        corpora = self.session.state.contents.corpora
        self.corpus.clear()
        self.corpus.addItems([each.name for each in corpora])
        self.corpus.setCurrentIndex(corpora.index(corpus) if corpus in corpora else -1)
        if (corpus, table) == self._asked:
            self._list()
            return
        self._asked, self.effects = (corpus, table), []
        self._queue.drop()
        self._list()
        self.warning.hide()
        self.changes.show_data(Table(), "" if corpus else "Add a corpus first.")
        if corpus is None:
            return
        names = list(NORMALIZERS)

        def work(progress: Progress) -> list[Effect]:
            return normalizer_effects(corpus, names, table, progress).effects

        self._queue.add(Task(work, self._show))

    def _show(self, effects: list[Effect]) -> None:
        self.effects = effects
        self._status.clear()
        self._list()

    def _list(self) -> None:
        effects, used = self.effects, {*self._form.settings.normalize}
        choices = [NORMALIZERS.get(effect.name, _OWN) for effect in effects]
        marks = [
            "chosen" if e.name in used or c is _OWN else ""
            for e, c in zip(effects, choices, strict=True)
        ]
        changed = np.array([effect.changed for effect in effects])
        about = "Words that it changes; lines, for a replacement that looks across a space."
        columns = [
            Words("Normalizer", "", Strings.of(c.label for c in choices), sample=_OWN.label),
            Words("", "", Strings.of(marks), sample="chosen"),
            Numbers("Words changed", about, changed),
            Numbers("Share", "", changed / [e.total for e in effects], "{:.2%}"),
            Words(
                "What it does",
                "",
                Strings.of(c.meaning for c in choices),
                tip=lambda k: choices[k].meaning,
            ),
        ]
        self.normalizers.show_data(Table(len(effects), columns))
        if effects:
            self.normalizers.select(next((k for k, mark in enumerate(marks) if mark), 0))

    def _show_changes(self, index: int) -> None:
        self._chosen, effect = index, self.effects[index]
        name = NORMALIZERS.get(effect.name, _OWN).label
        self.changes.title.setText(
            f"{name}: changes" + (" in the commonest words" if not effect.complete else "")
        )
        self.changes.show_data(effect.table(), "It changes nothing in this corpus.")
        self.warning.setText(effect.warning)
        self.warning.setVisible(bool(effect.warning))

    def _inspect(self, row_number: int) -> None:
        self.session.inspect_requested.emit(self.effects[self._chosen].changes[row_number].before)
