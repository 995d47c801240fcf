"""Knowing the files that the workbench exported, which are the only ones an export may replace.

Each has a record in the user's own folder, not in the project, which may be read-only. The record
is named for the file's place and size, and lists the hashes of what was written there.
"""

import hashlib
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from platformdirs import user_state_path

from workbench.core.errors import WorkbenchError
from workbench.core.paths import APPLICATION_ID


def may_be_ours(path: Path) -> bool:
    """Without reading the file."""
    return bool(_recorded(path))


def is_ours(path: Path, out: Path | None = None) -> bool:
    """Whether it is as an export left it; if `out` is given, an export to that file or folder."""
    if not (lines := _recorded(path)):
        return False
    exports = (path, path.parent) if out is None else (out,)
    return any(_line(path, export == path.parent) in lines for export in exports)


def guard(new: Mapping[Path, Path]) -> None:
    """`new` gives the staged file for each place."""
    for path, staged in new.items():
        if os.path.lexists(path) and not is_ours(path) and not _same(path, staged):
            raise WorkbenchError(
                f"{path} is there already. The workbench did not write it, or it has changed "
                "since, so it is never replaced. Export to another place, or move it away first."
            )


def claim(new: Mapping[Path, Path], out: Path) -> None:
    """The last step before the staged files take their places."""
    guard(new)
    for path, staged in new.items():
        if path.exists() and not is_ours(path):
            staged.unlink()  # an equal file is there, and stays its owner's
            continue
        # Without its record, the file only cannot be exported over.
        with suppress(OSError):
            record = _record(path, staged.stat().st_size)
            record.parent.mkdir(parents=True, exist_ok=True)
            with record.open("ab") as file:
                file.write(_line(staged, out == path.parent) + b"\n")


def _record(path: Path, size: int) -> Path:
    place = os.fsencode(os.path.normcase(path.parent.resolve() / path.name))
    return (
        user_state_path(APPLICATION_ID) / "exports" / f"{hashlib.sha256(place).hexdigest()}-{size}"
    )


def _recorded(path: Path) -> list[bytes]:
    with suppress(OSError):
        if path.is_file() and not path.is_symlink():
            return _record(path, path.stat().st_size).read_bytes().splitlines()
    return []


def _line(path: Path, in_folder: bool) -> bytes:
    return _digest(path) + (b" of a folder" if in_folder else b"")


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest().encode()


def _same(path: Path, staged: Path) -> bool:
    alike = path.is_file() and path.stat().st_size == staged.stat().st_size
    return alike and _digest(path) == _digest(staged)
