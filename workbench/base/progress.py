"""The handle through which long work reports its progress and is cancelled."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from workbench.base.errors import Cancelled
from workbench.base.wording import duration

_SETTLING_SECONDS = 0.3  # an earlier estimate of the time left is noise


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

    def cancel(self) -> None:
        self._cancelled.set()

    def resume(self) -> None:
        """Forget a cancellation, so that work which was stopped can still be saved."""
        self._cancelled.clear()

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
