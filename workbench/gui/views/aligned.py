"""The Aligned lines view: the same sentence in each language, cut, the worst ratio first."""

from collections.abc import Iterator, Sequence

import numpy as np

from workbench.analysis.languages import (
    LineRatios,
    Translation,
    measure_ratios,
    ratio_table,
    translations_at,
)
from workbench.core import Ints, Progress, Table, counted
from workbench.corpus import Corpus
from workbench.gui.views.compared import Compared, ComparedView
from workbench.gui.widgets.basics import Panel, column, holder, label, narrow_box, split
from workbench.gui.widgets.drawn_rows import DrawnRows
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task
from workbench.render import (
    CUT_KEY,
    Cut,
    Drawing,
    beside,
    draw_line_parts,
    draw_paragraph,
    em,
    font_for,
    font_warning,
    theme,
)

_Measured = list[tuple[Compared, LineRatios]]  # the selected tokenizer first


class AlignedView(ComparedView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._wanted: int | None = None  # the id of a translation, or of a reference for its set
        self._measured: _Measured = []
        self._members: list[Corpus] = []
        self._order = np.zeros(0, np.int64)  # the line in each row of the table
        self.headline, self.caution = label(bold=True, wrap=True), label(role="warning", wrap=True)
        self.translation = narrow_box("Translation", 16)
        self.lines = self.table("Lines, by the ratio of their tokens")
        self.lines.filter.hide()
        self.lines.header.insertWidget(2, self.translation)
        self.panel, self.rows = Panel(), DrawnRows(self.queue(), "The line in each language")
        self.panel.header.addStretch(1)
        self.panel.header.addWidget(self.rows.menu())
        self.panel.body.addWidget(self.rows, 1)
        self.panel.body.addWidget(label(CUT_KEY, "muted", 0.92, wrap=True))
        parts = split((self.panel, 2), (self.lines, 1), vertical=True)
        self.build(holder(column(self.headline, self.caution, parts, grow=parts, gap=6)))
        self.translation.activated.connect(self._choose)
        self.lines.row_selected.connect(self._show_line)
        self.rows.clicked.connect(session.inspect_requested.emit)

    def show_corpus(self, tokenizer_name: str, corpus_name: str) -> None:
        """A translation beside its reference, as one tokenizer cuts them."""
        state = self.session.state
        self._wanted = next((c.id for c in state.contents.corpora if c.name == corpus_name), None)
        named = (each for each in state.contents.tokenizers if each.name == tokenizer_name)
        state.select_run(next(named, state.summary))
        self.invalidate()

    def forget(self) -> None:
        super().forget()
        self._wanted, self._measured = None, []
        self.rows.clear()

    def refresh(self) -> None:
        self.work.drop()
        self._measured = []
        if not (sets := self.parallel_sets()):
            self.say(
                "No translations yet",
                "Drop in a parallel set: a folder with a file for each language, or a table with a "
                "column for each. Or mark corpora that you have as translations, on the Scorecard.",
            )
            return
        if not (selected := self.needs_tokenizer()):
            return
        corpora = self._list_translations(sets)
        chosen = [selected, *(each for each in self.compared() if each != selected)]
        self.say("")
        self.headline.setText("Counting each line's tokens…")
        self.caution.hide()
        self.panel.title.setText("")
        self.rows.clear()
        self.lines.show_data(Table())

        def work(progress: Progress) -> tuple[_Measured, Table, Ints]:
            found = [(each, measure_ratios(each.counter, corpora, progress)) for each in chosen]
            order = found[0][1].worst_first()
            return found, ratio_table({each.name: own for each, own in found}, order), order

        self.work.add(Task(work, lambda found: self._show(*found), self.working.halt))

    def _list_translations(self, sets: Sequence[list[Corpus]]) -> list[Corpus]:
        """Returns those whose ratios are wanted, after their reference."""
        box = self.translation
        box.clear()
        for reference, *others in sets:
            if len(others) > 1:
                box.addItem(f"All {len(others):,} against {reference.name}", reference.id)
            for corpus in sorted(others, key=lambda corpus: corpus.name.casefold()):
                box.addItem(corpus.name, corpus.id)
        usual = self.session.state.corpus or sets[0][1]
        places = (box.findData(key) for key in (self._wanted, usual.id) if key is not None)
        box.setCurrentIndex(next((place for place in places if place >= 0), 0))
        self._members, corpus = next(
            (own, c) for own in sets for c in own if c.id == box.currentData()
        )
        return self._members if corpus is self._members[0] else [self._members[0], corpus]

    def _choose(self) -> None:
        self._wanted = self.translation.currentData()
        self.invalidate()

    def _show(self, measured: _Measured, table: Table, order: Ints) -> None:
        self._measured, self._order = measured, order
        selected, ratios = measured[0]
        self.headline.setText(ratios.headline(selected.name))
        self.caution.setText(" ".join(ratios.cautions()))
        self.caution.setVisible(bool(ratios.cautions()))
        self.lines.show_data(table)
        self.lines.select(0)
        self._show_line(0)

    def _show_line(self, row: int) -> None:
        if not self._measured:
            return
        (selected, ratios), line = self._measured[0], int(self._order[row])
        first = [ratios.corpora[0], ratios.corpora[ratios.worst[line]]]
        others = (corpus for corpus in self._members if corpus not in first)
        corpora = first + sorted(others, key=lambda corpus: corpus.name.casefold())
        base = int(ratios.reference_tokens[line])
        self.panel.title.setText(f"Line {line + 1:,}, as {selected.name} cuts it")

        def fetch(first: int, count: int) -> list[tuple[Translation, str]]:
            found = translations_at(selected.counter.placer, corpora[first : first + count], line)
            return [(each, font_warning(each.text)) for each in found]

        def draw(data: tuple[Translation, str], width: float) -> Iterator[Drawing]:
            each, warning = data
            tokenizer = selected.counter.tokenizer
            indent = 10.5 * em(font_for())
            cost = counted(len(each.tokens), "token")
            if any(token.id == tokenizer.vocabulary.unknown_id for token in each.tokens):
                cost += ", some unknown"
            elif base and each.corpus != corpora[0].name:
                cost += f", {len(each.tokens) / base:,.1f}×"
            margin = draw_paragraph(f"\n{cost}", indent - 10, theme().text, 0.92, lead=each.corpus)
            parts = draw_line_parts(
                each.text, [Cut(tokenizer, each.tokens)], width - indent, warning
            )
            return beside(margin, parts, indent, 10)

        self.rows.show_rows(len(corpora), fetch, draw)
