"""Hidden folders for files under way. What a killed process leaves, the next one clears away."""

import os
import platform
import re
import shutil
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import gettempdir

_NAME = re.compile(r"\.workbench-([0-9a-f]{8})-(\d{1,9})-\w+\.partial")
_MACHINE = f"{zlib.crc32(os.fsencode(platform.node())):08x}"
_ABANDONED_SECONDS = 7 * 24 * 3600  # where there is no asking whether its process lives
# On Windows, a file that is moved out of a private folder stays closed to everyone else.
_MODE = 0o777 if os.name == "nt" else 0o700


@contextmanager
def scratch_folder(near: Path | None = None) -> Iterator[Path]:
    """A folder inside `near`, or inside the system's temporary one, for as long as the block."""
    near = near or Path(gettempdir())
    sweep(near)
    folder = near.absolute() / f".workbench-{_MACHINE}-{os.getpid()}-{os.urandom(4).hex()}.partial"
    folder.mkdir(_MODE)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def sweep(folder: Path) -> None:
    """Remove the scratch folders of processes that have ended."""
    with suppress(OSError):
        for path in folder.glob(".workbench-*.partial"):
            owner = _NAME.fullmatch(path.name)
            if owner and _abandoned(path, owner[1], int(owner[2])):
                shutil.rmtree(path, ignore_errors=True)


def _abandoned(path: Path, machine: str, process: int) -> bool:
    if machine != _MACHINE:
        return time.time() - path.lstat().st_mtime > _ABANDONED_SECONDS
    import psutil

    return not psutil.pid_exists(process)
