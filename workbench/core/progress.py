"""The handle through which long work reports its progress and is cancelled."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from workbench.core.errors import Cancelled
from workbench.core.wording import duration

T = TypeVar("T")
_ITEMS_BETWEEN_CHECKS = 2000
_SETTLING_SECONDS = 0.3  # an earlier estimate of the time left is noise
# Set just before work takes effect. From then on, Ctrl-C lets a command say what it has done.
TAKING_EFFECT = threading.Event()


@dataclass(frozen=True)
class Status:
    phase: str
    fraction: float | None
    detail: str
    seconds_left: float | None

    def __str__(self) -> str:
        text = f"{self.phase}: {self.detail}" if self.detail else self.phase
        if self.seconds_left is None:
            return text
        return f"{text} · {duration(self.seconds_left)} left"


class Progress:
    """The worker calls `update`; any thread may call `cancel`."""

    def __init__(self, report: Callable[[Status], None] | None = None) -> None:
        self._report = report
        self._cancelled = threading.Event()
        self._phase = ""
        self._phase_began = 0.0
        self.keeping = False  # whether there is a result that must not be lost

    def cancel(self) -> None:
        self._cancelled.set()

    def resume(self) -> None:
        """Forget a cancellation, so that work which was stopped can still be saved."""
        self._cancelled.clear()
        self.keeping = True

    @contextmanager
    def running(self) -> Iterator["Progress"]:
        """Make this the handle of the code in the block that is not given one."""
        token = _CURRENT.set(self)
        try:
            yield self
        finally:
            _CURRENT.reset(token)

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def check(self) -> None:
        if self._cancelled.is_set():
            raise Cancelled

    def update(self, phase: str, fraction: float | None = None, detail: str = "") -> None:
        """Report the share of a phase's work that is done. Raises `Cancelled` when asked to."""
        self.check()
        now = time.monotonic()
        if phase != self._phase:
            self._phase, self._phase_began = phase, now
        if self._report is None:
            return
        elapsed = now - self._phase_began
        left = None
        if fraction and elapsed > _SETTLING_SECONDS:
            left = elapsed * max(0.0, 1 - fraction) / fraction
        self._report(Status(phase, fraction, detail, left))


class PartProgress(Progress):
    """One part of some longer work. Its own phases become details of the whole."""

    def __init__(
        self, whole: Progress, phase: str, done: Callable[[], float | None], name: str = ""
    ) -> None:
        """`done` gives the share of the whole that is finished."""
        super().__init__()
        self._whole, self._title, self._done, self._name = whole, phase, done, name

    @property
    def cancelled(self) -> bool:
        return self._whole.cancelled

    def check(self) -> None:
        self._whole.check()

    def update(self, phase: str, fraction: float | None = None, detail: str = "") -> None:
        detail = ", ".join(filter(None, [self._name, phase.lower()]))
        self._whole.update(self._title, self._done(), detail)


_CURRENT: ContextVar[Progress | None] = ContextVar("progress", default=None)


def current_progress() -> Progress:
    """For code that is usually instant, and so takes no handle: a lock, or one word's cut."""
    return _CURRENT.get() or Progress()


def cancellable(items: Iterable[T]) -> Iterator[T]:
    """The items, until the current work is cancelled, unless it is saving a finished result."""
    iterator, progress = iter(items), current_progress()
    while batch := list(islice(iterator, _ITEMS_BETWEEN_CHECKS)):
        yield from batch
        if len(batch) < _ITEMS_BETWEEN_CHECKS:
            return
        if not progress.keeping:
            progress.check()
