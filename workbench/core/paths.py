"""Where the product's own files are, and how it writes the user's."""

import errno
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from workbench.core.errors import WorkbenchError
from workbench.core.progress import TAKING_EFFECT
from workbench.core.scratch import scratch_folder

APPLICATION = "Subword Workbench"
APPLICATION_ID = "subword-workbench"
PACKAGE = Path(__file__).resolve().parent.parent
FROZEN = hasattr(sys, "frozen")  # the stand-alone build
_FULL = "the disk is full. Free some space and try again"
_READ_ONLY = "it or its folder is read-only. Choose a folder of your own"
_CAUSES = {
    errno.ENOSPC: _FULL,
    errno.EDQUOT: _FULL,
    errno.EFBIG: "the disk is full, or cannot hold so large a file. Choose another disk",
    errno.EACCES: _READ_ONLY,
    errno.EPERM: _READ_ONLY,
    errno.EROFS: _READ_ONLY,
}
# After a colon, Windows would write into a hidden part of another file.
_NO_WINDOWS_NAME = re.compile(
    r'[\x00-\x1f<>:"|?*]|[^.]\.+$| $|^(con|prn|aux|nul|com[1-9]|lpt[1-9])(\.|$)', re.IGNORECASE
)
_SHARING_VIOLATION = 32
_WINDOWS_PATH = 248  # characters, for a folder; a file may have twelve more
Guard = Callable[[Path], None]  # asked about every file that is to be written; refuses by raising
_guards: list[Guard] = []
_own_guard: ContextVar[Guard | None] = ContextVar("guard", default=None)


def set_guard(guard: Guard) -> None:
    """For all that this program writes from now on."""
    _guards[:] = [guard]


@contextmanager
def guarded_by(guard: Guard) -> Iterator[None]:
    """For what is written in the block."""
    token = _own_guard.set(guard)
    try:
        yield
    finally:
        _own_guard.reset(token)


def resource(*parts: str) -> Path:
    """A file under `resources/`: inside the package when installed, beside it in a checkout."""
    installed = PACKAGE / "resources"
    return (installed if installed.is_dir() else PACKAGE.parent / "resources").joinpath(*parts)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path that becomes `path` once the block has written it without error."""
    with staging(path, folder=False) as scratch:
        yield scratch


@contextmanager
def staging(path: Path, folder: bool) -> Iterator[Path]:
    """Like `replacing`, for a folder of files, or for a file with others beside it.

    A new folder appears whole. In one that exists, each file is replaced and the others stay.
    """
    with _writing(path):
        _check_place(path, folder)
        target = path.resolve() if folder else path.parent
        near = target if target.is_dir() else target.parent
        with scratch_folder(near) as scratch:
            staged = scratch / "files"
            staged.mkdir()
            yield staged if folder else staged / path.name
            files = sorted(staged.iterdir(), key=lambda file: file.name == path.name)
            # All that can fail or take time comes first, so that the files change together.
            for file in files:
                _guard(target / file.name)
                _prepare(file, target / file.name)
            TAKING_EFFECT.set()
            if near != target:
                staged.rename(target)
                return
            for file in files:
                file.replace(target / file.name)


@contextmanager
def creating(path: Path, guarded: bool = True) -> Iterator[Path]:
    """Like `replacing`, but a file that has come to be there meanwhile is never replaced."""
    with _writing(path):
        _check_place(path, folder=False)
        if guarded:
            _guard(path)
        with scratch_folder(path.parent) as scratch:
            yield (staged := scratch / path.name)
            _prepare(staged, path)
            try:
                path.hardlink_to(staged)
            except OSError:  # it is there, or the disk knows no links
                if os.path.lexists(path):
                    raise WorkbenchError(
                        f"Another program created {path} meanwhile. Try again."
                    ) from None
                staged.rename(path)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = _CAUSES.get(error.errno or 0, error.strerror or error)
        if os.name == "nt" and len(str(error.filename)) >= _WINDOWS_PATH:  # it says "not found"
            cause = "the path is too long for Windows. Choose a shorter name or another folder"
        raise WorkbenchError(f"Cannot write {path}: {cause}.") from error


def _guard(path: Path) -> None:
    for guard in filter(None, [_own_guard.get(), *_guards]):
        guard(path)


def _check_place(path: Path, folder: bool) -> None:
    if os.name == "nt" and _NO_WINDOWS_NAME.search(path.name):
        raise WorkbenchError(
            f"Windows does not allow the name “{path.name}”. Choose one without any of "
            '< > : " | ? * or a final dot, and none that a device has, such as CON or AUX.'
        )
    if path.exists() and path.is_dir() != folder:
        found, wanted = ("file", "folder") if folder else ("folder", "file")
        raise WorkbenchError(f"{path} is a {found}. Name a {wanted} to write.")
    if not path.parent.is_dir():
        raise WorkbenchError(f"Cannot write {path}: the folder {path.parent} does not exist.")


def _prepare(written: Path, path: Path) -> None:
    """Make a file ready to take the place of `path`."""
    # Without the flush, a power cut could leave the new name on an empty file.
    with written.open("ab") as file:
        os.fsync(file.fileno())
    if not path.exists():
        return
    if not path.is_file():
        found = "a folder" if path.is_dir() else "not an ordinary file"
        raise WorkbenchError(f"Cannot write {path}: it is {found}.")
    if not os.access(path, os.W_OK):
        raise WorkbenchError(f"Cannot write {path}: it is read-only. Choose another name.")
    if os.name == "nt":
        _check_closed(path)
    with suppress(OSError):  # some disks keep no permissions
        shutil.copymode(path, written)


def _check_closed(path: Path) -> None:
    """Windows neither renames nor replaces a file that a program has open."""
    try:
        path.rename(path)
    except PermissionError as error:
        if getattr(error, "winerror", None) != _SHARING_VIOLATION:
            raise
        raise WorkbenchError(
            f"Cannot write {path}: it is open in another program. Close it there and try again."
        ) from None
