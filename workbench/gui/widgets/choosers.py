"""Controls that choose among the project's corpora or tokenizers, and follow its changes."""

from collections.abc import Callable, Sequence
from typing import Generic, Protocol, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox

from workbench.gui.work.session import Session


class Named(Protocol):
    @property
    def id(self) -> int: ...

    @property
    def name(self) -> str: ...


T = TypeVar("T", bound=Named)


class Chooser(QComboBox, Generic[T]):
    """Keeps its choice through renaming. Until the user chooses, `default` says which it shows."""

    changed = Signal()

    def __init__(
        self,
        session: Session,
        title: str,
        items: Callable[[], Sequence[T]],
        default: Callable[[], T | None] = lambda: None,
    ) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.chosen: T | None = None
        self._items, self._default = items, default
        self._wanted: int | None = None
        self.activated.connect(lambda index: self.choose(self._items()[index]))
        session.project_changed.connect(self._forget)
        for signal in (session.contents_changed, session.corpus_changed, session.run_changed):
            signal.connect(self.refill)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # a slip of the wheel would start a new measurement

    def choose(self, item: T | None) -> None:
        self._wanted = item.id if item else None
        self.refill()

    def _forget(self) -> None:
        """A method, unlike a lambda, is disconnected when the box is deleted."""
        self.choose(None)

    def refill(self) -> None:
        items, before = list(self._items()), self.chosen
        wanted = [item for item in items if item.id == self._wanted]
        usual = [item for item in items if item == self._default()]
        self.chosen = next(iter(wanted or usual or items), None)
        if [self.itemText(k) for k in range(self.count())] != [item.name for item in items]:
            self.clear()
            self.addItems([item.name for item in items])
        self.setCurrentIndex(items.index(self.chosen) if self.chosen else -1)
        if self.chosen != before:
            self.changed.emit()
