"""A word whose boundaries are set and cleared with the mouse or the keys."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent

from workbench.core import starts_right_to_left
from workbench.gui.widgets.figure import Figure
from workbench.render import PLACE_KEYS, draw_correctable, draw_numbered

_Key = Qt.Key


class CutEditor(Figure):
    edited = Signal()
    taken_back = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.word, self.caret = "", 1
        self.cuts: set[int] | None = None  # None while nothing is known of it
        self._pointed: int | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("The word's boundaries: move with the arrows, and cut with Space")
        self.clicked.connect(self._toggle)

    def show_word(self, word: str, cuts: Sequence[int] | None) -> None:
        if word != self.word:
            self.word, self.caret, self._pointed = word, 1, None
        self.cuts = None if cuts is None else set(cuts)
        self._show()

    def _show(self) -> None:
        typed = self.caret if self.hasFocus() and len(self.word) > 1 else None
        self.show_drawing(partial(draw_correctable, self.word, self.cuts, self._pointed or typed))

    def _toggle(self, place: int) -> None:
        self.caret, self.cuts = place, (self.cuts or set()) ^ {place}
        self._show()
        self.edited.emit()

    def _point_at(self, place: int | None) -> None:
        if place != self._pointed:
            self._pointed = place
            self._show()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        last, onward = len(self.word) - 1, -1 if starts_right_to_left(self.word) else 1
        moves = {_Key.Key_Right: onward, _Key.Key_Left: -onward}
        moves |= {_Key.Key_Home: -last, _Key.Key_End: last}
        key = event.key()
        if key in moves:
            self.caret, self._pointed = max(1, min(self.caret + moves[_Key(key)], last)), None
            self._show()
        elif key == _Key.Key_Space and last > 0:
            self._toggle(self.caret)
        elif key in (_Key.Key_Return, _Key.Key_Enter):
            self.edited.emit()
        elif key in (_Key.Key_Delete, _Key.Key_Backspace):
            self.taken_back.emit()
        else:
            super().keyPressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        spot = self._spot(event.position().toPoint())
        self._point_at(spot.target if spot and isinstance(spot.target, int) else None)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._show()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._show()


class AnnotationEditor(CutEditor):
    """Larger, with its places numbered: a place's key sets or clears it, and 0 clears all."""

    accepted = Signal()
    skipped = Signal()
    _by_arrows = False  # until they are used, the caret would be taken for a cut

    def _show(self) -> None:
        typed = self.caret if self.hasFocus() and self._by_arrows else None
        self.show_drawing(
            partial(draw_numbered, self.word, self.cuts or (), self._pointed or typed)
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, typed = event.key(), event.text()
        if key in (_Key.Key_Return, _Key.Key_Enter):
            if not event.isAutoRepeat():  # a key held down would accept words unseen
                self.accepted.emit()
        elif key == _Key.Key_Down:
            self.skipped.emit()
        elif len(typed) == 1 and typed.isdecimal():  # in any script
            self._take_number(int(typed))
        elif len(typed) == 1 and typed.lower() in PLACE_KEYS:
            self._take_number(PLACE_KEYS.index(typed.lower()) + 1)
        else:
            self._by_arrows |= key in (_Key.Key_Left, _Key.Key_Right, _Key.Key_Home, _Key.Key_End)
            super().keyPressEvent(event)

    def _take_number(self, number: int) -> None:
        places = sorted(spot.target for spot in self.drawing.spots if isinstance(spot.target, int))
        if number == 0:
            self.show_word(self.word, [])
        elif number <= len(places):
            self._toggle(places[number - 1])
