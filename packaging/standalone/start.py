"""Where both programs of the stand-alone build begin."""

import os
import runpy
import sys
from pathlib import Path

from workbench.core.children import MODULES
from workbench.core.paths import APPLICATION_ID


def restore_environment() -> None:
    """Other programs, such as the one that opens a report, must not load the build's libraries."""
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", ""):
            os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # so our own children set it up again


def main() -> None:
    restore_environment()
    if len(sys.argv) > 2 and sys.argv[1] == "-m" and sys.argv[2] in MODULES:
        del sys.argv[:2]
        runpy.run_module(sys.argv[0], run_name="__main__")
    elif Path(sys.executable).stem == APPLICATION_ID:
        from workbench.gui import launch

        launch.main()
    else:
        from workbench.__main__ import main as command_line

        command_line()


if __name__ == "__main__":
    main()
