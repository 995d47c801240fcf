"""Work on other threads. Callbacks always run on the window's thread, and never once dropped."""

import logging
import subprocess
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer, Signal

from workbench.core import (
    Cancelled,
    Progress,
    Status,
    WorkbenchError,
    explained,
    start_precompiling,
)

T = TypeVar("T")
_REPORT_SECONDS = 0.05
_DOUBLE_CLICK_SECONDS = 1.0
_TURNS_TO_PAINT = 3  # of the event loop: for the layout, the paint, and what that asks for
_MOST_WAIT_SECONDS = 0.1
_log = logging.getLogger(__name__)


class Task(Generic[T]):
    def __init__(
        self,
        work: Callable[[Progress], T],
        done: Callable[[T], object] | None = None,
        failed: Callable[[Exception], object] | None = None,
        *,
        title: str = "",
        kernels: bool = True,
    ) -> None:
        """`failed` gets `Cancelled` too. `kernels` says that the work needs them compiled."""
        self.work, self.done, self.failed = work, done, failed
        self.title, self.kernels = title, kernels
        self.progress = Progress()
        self.dropped = False
        self.stopped_at: float | None = None


class Workers(QObject):
    """Owns the lanes, and the child processes that compile the kernels on a first launch."""

    error = Signal(object)
    closed = Signal()
    _posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.queues: list[TaskQueue] = []
        self._compilers: list[subprocess.Popen[bytes]] = []
        self._calls: deque[Callable[[], object]] = deque()
        self._closed = False
        self._turn = QTimer(self, singleShot=True, interval=0)
        self._turn.timeout.connect(self._call_next)
        self.painted, self._turns_left = threading.Event(), 0
        self._painting = QTimer(self, interval=0)
        self._painting.timeout.connect(self._count_turn)
        self._posted.connect(self._enqueue, Qt.ConnectionType.QueuedConnection)

    def compile_kernels(self) -> None:
        self._compilers = start_precompiling()

    def wait_for_kernels(self, progress: Progress) -> None:
        while any(compiler.poll() is None for compiler in self._compilers):
            progress.update("Preparing the fast routines", detail="on the first launch only")
            time.sleep(0.05)

    def paint_first(self) -> None:
        """New work waits for `painted`, or Qt would wait for the GIL at each cell."""
        self.painted.clear()
        self._turns_left = _TURNS_TO_PAINT
        self._painting.start()

    def _count_turn(self) -> None:
        self._turns_left -= 1
        if not self._turns_left:
            self._painting.stop()
            self.painted.set()

    def post(self, call: Callable[[], object]) -> None:
        """From any thread: run this on the window's."""
        self._posted.emit(call)

    def _enqueue(self, call: Callable[[], object]) -> None:
        if self._closed:  # the window may be gone by another turn
            call()
        else:
            self._calls.append(call)
            self._turn.start()

    def _call_next(self) -> None:
        """One in each turn of the event loop, or results that come together would stall it."""
        if len(self._calls) > 1:
            self._turn.start()
        self._calls.popleft()()

    @property
    def idle(self) -> bool:
        return not self._calls and not any(queue.busy for queue in self.queues)

    def drop_all(self) -> None:
        for queue in self.queues:
            queue.drop()

    def close(self) -> None:
        self.drop_all()
        self.painted.set()
        for queue in self.queues:
            queue.join()
        for compiler in self._compilers:
            compiler.terminate()
            compiler.wait()
        QCoreApplication.sendPostedEvents(self, QEvent.Type.MetaCall)  # how the last work ended
        self._closed = True
        self._turn.stop()
        while self._calls:
            self._calls.popleft()()
        self.closed.emit()


class TaskQueue(QObject):
    """Runs one task at a time, in order."""

    changed = Signal()
    reported = Signal(object)

    def __init__(self, workers: Workers, parent: QObject, keeps_work: bool = False) -> None:
        """With `keeps_work`, dropping silences the tasks but still carries them out."""
        super().__init__(workers)
        self.current: Task[Any] | None = None
        self._workers, self._keeps_work = workers, keeps_work
        self._waiting: deque[Task[Any]] = deque()
        self._thread: threading.Thread | None = None
        workers.queues.append(self)
        parent.destroyed.connect(self.drop)

    @property
    def busy(self) -> bool:
        return self.current is not None

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    def add(self, task: Task[Any]) -> None:
        self._waiting.append(task)
        self._next()

    def replace(self, task: Task[Any]) -> None:
        """Only the newest question is answered."""
        self.drop()
        self.add(task)

    def stop(self) -> None:
        """Ask the running task to end; it still reports how it did."""
        if not (task := self.current):
            return
        # A stopped run goes on to save what it has, and a second request would throw that away.
        hasty = task.stopped_at and time.monotonic() - task.stopped_at < _DOUBLE_CLICK_SECONDS
        if not (hasty and task.progress.keeping):
            task.stopped_at = time.monotonic()
            task.progress.cancel()

    def drop(self) -> None:
        for task in [*self._waiting, *filter(None, [self.current])]:
            task.dropped = True
        if not self._keeps_work:
            self._waiting.clear()
            if self.current and self.current.stopped_at is None:
                self.stop()

    def join(self) -> None:
        if self._thread:
            self._thread.join()
        while self._waiting:
            self._run(self._waiting.popleft())

    def _next(self) -> None:
        if self.current is None and self._waiting:
            task = self.current = self._waiting.popleft()
            task.progress = Progress(self._reporter(task))
            self._workers.paint_first()
            self._thread = threading.Thread(target=self._run, args=(task,), name="workbench")
            self._thread.start()
        self.changed.emit()

    def _reporter(self, task: Task[Any]) -> Callable[[Status], None]:
        last, phase = 0.0, ""

        def report(status: Status) -> None:
            nonlocal last, phase
            if status.phase != phase or time.monotonic() - last > _REPORT_SECONDS:
                last, phase = time.monotonic(), status.phase
                self._workers.post(lambda: None if task.dropped else self.reported.emit(status))

        return report

    def _run(self, task: Task[Any]) -> None:
        result, error = None, None
        self._workers.painted.wait(_MOST_WAIT_SECONDS)
        try:
            if task.kernels:
                self._workers.wait_for_kernels(task.progress)
            with task.progress.running():
                result = task.work(task.progress)
        except Exception as caught:
            # Its frames may hold a half-read corpus, whose connection keeps the log open.
            traceback.clear_frames(caught.__traceback__)
            error = explained(caught)
        self._workers.post(lambda: self._finish(task, result, error))

    def _finish(self, task: Task[Any], result: Any, error: Exception | None) -> None:
        self.current = None
        try:
            if task.dropped:
                self._note_unseen(task, error)
                return
            if error is None and task.done:
                task.done(result)
            elif error is not None and task.failed:
                task.failed(error)
            elif isinstance(error, WorkbenchError):
                self._workers.error.emit(error)
            if error is not None and not isinstance(error, WorkbenchError | Cancelled):
                raise error
        finally:
            self._next()

    def _note_unseen(self, task: Task[Any], error: Exception | None) -> None:
        """Dropped work shows nothing, unless it failed to save what the user was promised."""
        if error is None or isinstance(error, Cancelled):
            return
        if isinstance(error, WorkbenchError) and task.progress.keeping:
            self._workers.error.emit(error)
        elif not isinstance(error, WorkbenchError):
            _log.error("Work that was no longer wanted failed.", exc_info=error)
