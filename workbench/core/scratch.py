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
from tempfile import TemporaryDirectory, gettempdir

_NAME = re.compile(r"\.workbench-([0-9a-f]{8})-(\d{1,9})-\w+\.partial")
_MACHINE = f"{zlib.crc32(os.fsencode(platform.node())):08x}"
_ABANDONED_SECONDS = 7 * 24 * 3600  # where there is no asking whether its process lives


@contextmanager
def scratch_folder(near: Path | None = None) -> Iterator[Path]:
    """A folder inside `near`, or inside the system's temporary one, for as long as the block."""
    near = near or Path(gettempdir())
    sweep(near)
    prefix = f".workbench-{_MACHINE}-{os.getpid()}-"
    with TemporaryDirectory(".partial", prefix, near, ignore_cleanup_errors=True) as folder:
        yield Path(folder).absolute()


def sweep(folder: Path) -> None:
    """Remove the scratch folders of processes that have ended."""
    with suppress(OSError):
        for path in folder.glob(".workbench-*.partial"):
            owner = _NAME.fullmatch(path.name)
            if owner and _abandoned(path, owner[1], int(owner[2])):
                shutil.rmtree(path, ignore_errors=True)


def _abandoned(path: Path, machine: str, process: int) -> bool:
    if machine != _MACHINE or os.name != "posix":
        return time.time() - path.lstat().st_mtime > _ABANDONED_SECONDS
    try:
        os.kill(process, 0)  # sends nothing; it only asks
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False
