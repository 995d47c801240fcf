"""The inspector's pane: the text, its cuts by each chosen tokenizer, then the reasons."""

import regex
from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from workbench.core import SOLID, Orthography, display_text
from workbench.gui.inspector.cuts import CutsCard, Question
from workbench.gui.inspector.morphemes import MorphemesCard, Wanted
from workbench.gui.inspector.reasons import ReasonsCard, reasons_card
from workbench.gui.inspector.trail import Trail
from workbench.gui.widgets.basics import (
    ShortLabel,
    button,
    check_box,
    column,
    field,
    holder,
    label,
    row,
    scrolling,
    tip,
)
from workbench.gui.work.session import Session
from workbench.render import font_for

_WORD = regex.compile(r"\S+")
_PART = regex.compile(rf"<[^\s<>]+>|\[[A-Z]+\]|{Orthography().word.pattern}")
_SIGNS = regex.compile(rf"{_PART.pattern}|(?P<signs>[^\s{SOLID}]+)")
_REACH = 200  # characters on each side of the cursor
_LONGEST_WORD = 40  # more is a clause without spaces, in which one can point at a part
_CARD_WIDTH = 380
_MOST_CHARACTERS = 10_000  # more would hold up the field and each key press for seconds


class Inspector(QWidget):
    asked = Signal(str, bool)  # the text, and whether special tokens are recognised

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.cards: dict[int, tuple[CutsCard, ReasonsCard]] = {}
        self._focus, self._columns = (0, 0), 1
        self._text, self._selected, self._selected_at = "", "", 0
        self._gold: tuple[str, set[int]] = ("", set())
        self.text = field("Type a word or a sentence")
        self.text.setMaxLength(_MOST_CHARACTERS)
        self.text.inputRejected.connect(self._tell_limit)
        self.text.setFont(font_for(scale=1.25))
        self.text.setFixedHeight(self.text.fontMetrics().height() + 14)
        self.after_space = check_box("After a space", True)
        self.after_space.setToolTip(
            tip("Byte-level tokenizers cut a word differently after a space.")
        )
        self.specials = check_box("Special tokens", True)
        self.specials.setToolTip(tip("If off, text such as <s> is cut like any other."))
        self._advice, self.why = label(role="muted", wrap=True), ShortLabel(bold=True)
        self.find_word = button(
            "Find in corpus", self._find, "quiet", "Show this word in the concordance."
        )
        self._why_row = holder(row(self.why, None, self.find_word))
        self._grids = (QGridLayout(), QGridLayout())
        for grid in self._grids:
            grid.setSpacing(8)
        self.morphemes = MorphemesCard(session)
        parts = (self._advice, self._grids[0], self.morphemes, self._why_row, self._grids[1])
        body = holder(column(*parts, None))
        self._scroll = scrolling(body)
        self.trail = Trail(self.text)
        options = row(
            label("Inspector", bold=True), self.trail, None, self.after_space, self.specials
        )
        options.setContentsMargins(2, 4, 0, 2)
        self.setLayout(column(options, self.text, self._scroll, grow=self._scroll, gap=7))
        self.setMinimumWidth(340)
        # One question for a key press, although it changes both the text and the cursor.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._ask)
        signals = (
            self.text.textChanged,
            self.text.cursorPositionChanged,
            self.text.selectionChanged,
        )
        for signal in (*signals, self.after_space.toggled, self.specials.toggled):
            signal.connect(lambda *_: self._soon.start())
        for signal in (self.text.editingFinished, session.leaving):
            signal.connect(lambda: session.remember("inspected", self.text.text()))
        self.morphemes.marked.connect(self._mark)
        session.compared_changed.connect(self._match_cards)
        session.inspect_requested.connect(self._take)
        session.project_changed.connect(self._restore)

    @property
    def busy(self) -> bool:
        return self._soon.isActive()

    def _take(self, text: str) -> None:
        self.trail.visit(text)
        if len(text.encode("utf-16-le", "replace")) > 2 * _MOST_CHARACTERS:  # as Qt counts
            self._tell_limit()

    def _tell_limit(self) -> None:
        self._session.told.emit(
            f"The inspector takes only the first {_MOST_CHARACTERS:,} characters of a text. "
            "To cut all of it, add it as a corpus and export that as segmented text.",
            False,
        )

    def _restore(self) -> None:
        self._remove(list(self.cards))
        self.trail.begin(self._session.state.preferences.get("inspected", ""))

    def _remove(self, run_ids: list[int]) -> None:
        for run_id in run_ids:
            for card in self.cards.pop(run_id):
                card.hide()
                card.deleteLater()

    def _match_cards(self) -> None:
        compared = {summary.id: (summary, run) for summary, run in self._session.state.compared()}
        self._remove([run_id for run_id in self.cards if run_id not in compared])
        for run_id, (summary, run) in compared.items():
            if run_id not in self.cards:
                cuts, reasons = CutsCard(self._session), reasons_card(self._session, run.tokenizer)
                cuts.segmented.clicked.connect(lambda at, card=cuts: self._point_at(card, at))
                cuts.mark(*self._gold)
                self.cards[run_id] = (cuts, reasons)
            for card in self.cards[run_id]:
                card.use(summary, run)
        self.cards = {run_id: self.cards[run_id] for run_id in compared}
        self.after_space.setVisible(
            any(r.tokenizer.decoder.byte_level for _, r in compared.values())
        )
        self._place_cards()
        self._ask()

    def _place_cards(self) -> None:
        columns = min(self._columns, len(self.cards))
        for index, cards in enumerate(self.cards.values()):
            for grid, card in zip(self._grids, cards, strict=True):
                grid.removeWidget(card)
                grid.addWidget(card, *divmod(index, columns))
        for grid in self._grids:
            for place in range(grid.columnCount()):
                grid.setColumnStretch(place, int(place < columns))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if (columns := max(1, self.width() // _CARD_WIDTH)) != self._columns:
            self._columns = columns
            self._place_cards()

    def _ask(self) -> None:
        text = self.text.text()
        # The field forgets its selection on losing the focus, as it does to the card.
        if self.text.hasFocus() or not self._selected or text != self._text:
            self._text, self._selected = text, self.text.selectedText()
            self._selected_at = _offset(text, self.text.selectionStart())
        cursor = _offset(text, self.text.cursorPosition())
        self._focus = _word_at(text, cursor)
        part = _nearest(_PART, text, cursor, *self._focus)
        question = Question(
            text, self._focus, self.after_space.isChecked(), self.specials.isChecked()
        )
        for cards in self.cards.values():
            for card in cards:
                card.setVisible(bool(text))
                card.ask(question)
        self.morphemes.ask(
            Wanted(text, self._selected_at if self._selected else part[0], self._selected)
        )
        self.asked.emit(text, question.specials)
        self.why.setText(f"Why  {display_text(text[slice(*self._focus)][:60])}  is cut so")
        self._why_row.setVisible(bool(text and self.cards))
        self._advice.setVisible(not (text and self.cards))
        self._advice.setText(
            "Type above, or select a word, an entry or a merge anywhere in the window."
            if self.cards
            else "Train a tokenizer to see how it cuts this text. Tick several to compare them."
        )

    def _point_at(self, card: CutsCard, offset: int) -> None:
        """The card's offset counts code points, and any space that it put first; Qt's, UTF-16."""
        self._selected = ""
        before = self.text.text()[: max(0, offset - card.shift)]
        self.text.setCursorPosition(len(before.encode("utf-16-le")) // 2)

    def _mark(self, text: str, offsets: set[int]) -> None:
        self._gold = (text, offsets)
        for cuts, _ in self.cards.values():
            cuts.mark(text, offsets)

    def take_focus(self) -> None:
        self.text.setFocus()
        self.text.selectAll()

    def correct(self) -> None:
        if self.morphemes.isVisible():
            self._scroll.ensureWidgetVisible(self.morphemes)
            self.morphemes.editor.setFocus()
        else:
            self.text.setFocus()

    def _find(self) -> None:
        """Without the punctuation around it."""
        word = self.text.text()[slice(*self._focus)]
        parts = list(_PART.finditer(word))
        self._session.concordance_requested.emit(
            word[parts[0].start() : parts[-1].end()] if parts else word
        )


def _offset(text: str, position: int) -> int:
    """In code points, of a position that Qt counts in UTF-16."""
    return len(text.encode("utf-16-le")[: 2 * position].decode("utf-16-le", "ignore"))


def _word_at(text: str, cursor: int) -> tuple[int, int]:
    """What stands between white space, as in the audit, unless one points at punctuation."""
    start, end = _nearest(_WORD, text, cursor, max(0, cursor - _REACH), cursor + _REACH)
    if cursor < len(text):
        for part in _SIGNS.finditer(text, start, end):
            pointed_at = part.start() <= cursor < part.end()
            if pointed_at and (part["signs"] or end - start > _LONGEST_WORD):
                return part.span()
    return start, end


def _nearest(
    pattern: "regex.Pattern[str]", text: str, cursor: int, start: int, end: int
) -> tuple[int, int]:
    """The match under the cursor, or else the last before it, or the first, or the stretch."""
    spans = [found.span() for found in pattern.finditer(text, start, end)]
    before = [span for span in spans if span[0] <= cursor]
    return before[-1] if before else spans[0] if spans else (start, min(end, len(text)))
