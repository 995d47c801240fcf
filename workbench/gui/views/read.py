"""The Read view: a corpus as running text, with one tokenizer's cuts or two tokenizers'."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QRectF, QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QSpinBox

from workbench.analysis.languages import ReadLine, read_lines
from workbench.core import counted
from workbench.corpus import Corpus
from workbench.gui.views.compared import Compared, ComparedView
from workbench.gui.widgets.basics import Panel, ShortLabel, label, literal, row, tip
from workbench.gui.widgets.drawn_rows import DrawnRows
from workbench.gui.work.session import Session
from workbench.render import (
    CUT_KEY,
    RIGHT,
    Cut,
    Drawing,
    beside,
    draw_line_parts,
    font_for,
    font_warning,
    text_width,
    theme,
)


class ReadView(ComparedView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._shown: Corpus | None = None
        self.panel, self.rows = Panel(), DrawnRows(self.queue(), "Text")
        self.beside, self.line = QCheckBox(), QSpinBox(prefix="Line ")
        self.beside.setToolTip(tip("The tokenizer that was last ticked in the sidebar."))
        self.line.setKeyboardTracking(False)
        self.line.setAccessibleName("Line")
        self.names = [ShortLabel(bold=True), ShortLabel(bold=True)]
        self._headings = row(*self.names, gap=22)
        for name in self.names:
            name.setAlignment(Qt.AlignmentFlag.AlignCenter)
            self._headings.setStretchFactor(name, 1)
        self.key = label(role="muted", scale=0.92, wrap=True)
        self.panel.header.addStretch(1)
        self.panel.header.addWidget(self.beside)
        self.panel.header.addWidget(self.line)
        self.panel.header.addWidget(self.rows.menu())
        self.panel.body.addLayout(self._headings)
        self.panel.body.addWidget(self.rows, 1)
        self.panel.body.addWidget(self.key)
        self.build(self.panel)
        self.beside.toggled.connect(self.invalidate)
        self.line.valueChanged.connect(
            lambda line: self.rows.verticalScrollBar().setValue(line - 1)
        )
        self.rows.moved.connect(self._moved)
        self.rows.clicked.connect(session.inspect_requested.emit)

    def forget(self) -> None:
        super().forget()
        self._shown = None
        self.rows.clear()

    def subject(self) -> object:
        return self.selected(), self._other(), self.session.state.corpus

    def _other(self) -> Compared | None:
        others = {c.summary.id: c for c in self.compared() if c != self.selected()}
        return next((others[k] for k in reversed(self.session.state.ticked) if k in others), None)

    def refresh(self) -> None:
        corpus, other = self.session.state.corpus, self._other()
        top = self.rows.verticalScrollBar().value() if self._keeps_place(corpus) else 0
        if corpus is None:
            self.say("No text to read", "Drop a text file anywhere in this window.")
        elif corpus.counts_table:
            self.say(f"{corpus.name} is a table of word counts", "It has no lines to read.")
        elif selected := self.needs_tokenizer():
            name = self.fontMetrics().elidedText(
                other.name if other else "", Qt.TextElideMode.ElideMiddle, 140
            )
            self.beside.setVisible(other is not None)
            self.beside.setText(literal(f"Beside {name}"))
            self._show(
                corpus, [selected, other] if other and self.beside.isChecked() else [selected], top
            )

    def _keeps_place(self, corpus: Corpus | None) -> bool:
        """In the same corpus, or in a translation of it."""
        sets = self.parallel_sets()
        return corpus == self._shown or any(corpus in own and self._shown in own for own in sets)

    def _show(self, corpus: Corpus, chosen: Sequence[Compared], top: int) -> None:
        self._shown, lines, font = corpus, corpus.sizes.lines, font_for(scale=0.8)
        indent = text_width(f"{lines:,}", font) + 12
        self.say("")
        self.panel.title.setText(
            corpus.name if chosen[1:] else f"{corpus.name}, as {chosen[0].name} cuts it"
        )
        self._headings.setContentsMargins(round(indent) + 4, 0, 16, 0)
        for name, each in zip(self.names, (chosen[0], chosen[-1]), strict=True):
            name.setText(each.name)
            name.setVisible(len(chosen) > 1)
        differ = "Tokens that differ are underlined. " if chosen[1:] else ""
        self.key.setText(f"{differ}{CUT_KEY} Click a word to inspect it.")
        with QSignalBlocker(self.line):
            self.line.setRange(1, lines)

        def fetch(first: int, count: int) -> list[tuple[ReadLine, str]]:
            found = read_lines(corpus, [each.counter.placer for each in chosen], first, count)
            return [(line, font_warning(line.text)) for line in found]

        def draw(data: tuple[ReadLine, str], width: float) -> Iterator[Drawing]:
            (line, warning), number = data, Drawing()
            cuts = [Cut(c.counter.tokenizer, own) for c, own in zip(chosen, line.cuts, strict=True)]
            number.text(
                QRectF(0, 0, indent - 10, 24), f"{line.number:,}", font, theme().muted, RIGHT
            )
            if line.left_out:
                warning += (
                    f" The last {counted(line.left_out, 'character')} of this line are not shown."
                )
            return beside(
                number, draw_line_parts(line.text, cuts, width - indent, warning), indent, 6
            )

        self.rows.show_rows(lines, fetch, draw, top)

    def _moved(self, top: int) -> None:
        if not self.line.hasFocus():
            with QSignalBlocker(self.line):
                self.line.setValue(top + 1)
