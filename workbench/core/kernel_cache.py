"""Where compiled kernels are kept. This loads without numba.

They lie beside the source where that can be written, as Python's own byte code does. A read-only
install and the stand-alone build keep them in the user's cache folder.
"""

import hashlib
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from workbench.core.paths import APPLICATION_ID, FROZEN, PACKAGE
from workbench.core.version import VERSION

_BESIDE_THE_SOURCE = PACKAGE / "__pycache__"


@cache
def fingerprint() -> str:
    """It changes with any source or version that could change a kernel."""
    digest = hashlib.sha256(f"{VERSION} {sys.version} {version('numba')}".encode())
    for file in sorted(PACKAGE.rglob("*.py")):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


@cache
def cache_folder() -> Path | None:
    """None if nowhere can be written, so that each process must compile for itself."""
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    if not chosen and not FROZEN and _is_writable(_BESIDE_THE_SOURCE):
        return _BESIDE_THE_SOURCE
    root = Path(chosen).absolute() if chosen else user_cache_path(APPLICATION_ID)
    folder = root / f"compiled-{fingerprint()}"
    return folder if _is_writable(folder) else None


def _is_writable(folder: Path) -> bool:
    # By trying, since `os.access` calls every folder writable on Windows.
    probe = folder / f"probe-{os.getpid()}"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        probe.touch()
        probe.unlink()
        return True
    return False


class Locator:
    """Tells numba of the cache folder. Its own locators need a source file that it can find."""

    def __init__(self, folder: Path, module: str) -> None:
        self._folder, self._py_file = folder, module  # numba names the latter in warnings

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "Locator | None":
        """None leaves a function to numba's own locators."""
        module, folder = function.__module__ or "", cache_folder()
        if module.startswith("workbench.") and folder and folder != _BESIDE_THE_SOURCE:
            return cls(folder, module)
        return None

    def ensure_cache_path(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> str:
        return fingerprint()

    def get_disambiguator(self) -> str:
        return self._py_file.removeprefix("workbench.")
