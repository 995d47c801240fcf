"""A project among several programs: one window at a time, and any number of commands."""

import hashlib
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path
from PySide6.QtCore import QLockFile, QObject, QTimer

from workbench.core import APPLICATION_ID, WorkbenchError
from workbench.gui.work.tasks import Task, TaskQueue, Workers
from workbench.project import Contents, Project, Replaced

_LOOK_MILLISECONDS = 1000


class Claim:
    """A window's hold on a project. It lapses when the window's process ends, however it does."""

    def __init__(self, file: Path) -> None:
        self._lock = QLockFile(str(file))
        self._lock.setStaleLockTime(0)

    @classmethod
    def of(cls, project: Path, held: "Claim | None") -> "Claim":
        # Not beside the project, which stays one file and may lie in a read-only folder.
        name = hashlib.sha256(os.fsencode(project.resolve())).hexdigest()[:32]
        file = user_cache_path(APPLICATION_ID) / f"window-{name}.lock"
        if held and held._lock.fileName() == str(file):
            return held
        with suppress(OSError):  # the project is as safe without a claim
            file.parent.mkdir(parents=True, exist_ok=True)
        claim = cls(file)
        taken = QLockFile.LockError.LockFailedError
        if not claim._lock.tryLock(0) and claim._lock.error() == taken:
            raise WorkbenchError(
                f"{project.name} is already open in another window. "
                "Work in that one, or close it first."
            )
        return claim

    def release(self) -> None:
        self._lock.unlock()


class Watcher(QObject):
    """Lists the project's contents anew when its file has changed."""

    def __init__(
        self,
        parent: QObject,
        workers: Workers,
        writers: Sequence[TaskQueue],
        changed: Callable[[Contents], None],
        replaced: Callable[[], None],
    ) -> None:
        super().__init__(parent)
        self._queue, self._writers, self._changed = TaskQueue(workers, self), writers, changed
        self._replaced = replaced
        self._project: Project | None = None
        self._seen: tuple[int, ...] = ()
        self._timer = QTimer(self, interval=_LOOK_MILLISECONDS)
        self._timer.timeout.connect(self._look)
        for queue in writers:  # their own listing is the newer
            queue.changed.connect(self._queue.drop)

    def watch(self, project: Project | None) -> None:
        self._project, self._seen = project, ()
        (self._timer.start if project else self._timer.stop)()

    def _look(self) -> None:
        project = self._project
        if not project or any(queue.busy for queue in (self._queue, *self._writers)):
            return
        if (stamp := project.stamp) == self._seen:
            return

        def done(contents: Contents) -> None:
            self._seen = stamp
            self._changed(contents)

        def failed(error: Exception) -> None:
            self._seen = stamp
            if isinstance(error, Replaced):  # any other fault is told when the user next asks
                self._replaced()

        self._queue.add(Task(lambda _: project.contents(), done, failed, kernels=False))
