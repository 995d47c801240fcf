"""Running one of the product's modules as a child process."""

import subprocess
import sys
from pathlib import Path

from workbench.core.paths import PACKAGE

# The stand-alone build has no Python to call. Its programs answer `-m` for these modules alone.
PRECOMPILE, CONSUMERS, PARQUET = MODULES = (
    "workbench.project.precompile",
    "workbench.formats.consumers",
    "workbench.corpus.parquet_cells",
)


def start(
    module: str, *arguments: str | Path, quiet: bool = False, piped: bool = False
) -> "subprocess.Popen[bytes]":
    output = subprocess.DEVNULL if quiet else None
    return subprocess.Popen(
        [sys.executable, "-m", module, *arguments],
        cwd=PACKAGE.parent,  # so that it finds this very package
        stdin=subprocess.PIPE if piped else subprocess.DEVNULL,
        stdout=subprocess.PIPE if piped else output,
        stderr=output,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),  # no console on Windows
    )
