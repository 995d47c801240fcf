"""The child processes that fill the kernel cache. Compiling would hold the window's GIL."""

import platform
import subprocess
from contextlib import suppress
from pathlib import Path

from workbench.core import children
from workbench.core.kernel_cache import cache_folder, fingerprint
from workbench.core.threads import thread_count


def start_precompiling() -> "list[subprocess.Popen[bytes]]":
    """The children that fill the cache: none if it is full, or if there can be none."""
    if _stamp() is None or is_precompiled():
        return []
    parts = [(), ("ahead",)][: thread_count()]
    return [children.start(children.PRECOMPILE, *part) for part in parts]


def is_precompiled() -> bool:
    stamp = _stamp()
    try:
        return stamp is not None and stamp.read_bytes() == _made_for()
    except OSError:
        return False


def mark_precompiled() -> None:
    if stamp := _stamp():
        with suppress(OSError):  # without the stamp, the next launch only looks again
            stamp.write_bytes(_made_for())


def _stamp() -> Path | None:
    """It lies with the kernels, so that whatever clears them away takes it too."""
    folder = cache_folder()
    return folder and folder / "kernels-ready"


def _made_for() -> bytes:
    # Kernels are compiled for one processor, and a home folder may serve several machines.
    return ascii((fingerprint(), platform.node())).encode()
