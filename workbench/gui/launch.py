"""`subword-workbench [PROJECT]`, which a desktop starts: no console, so the window tells all."""

import signal
import sys
from pathlib import Path


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # no traceback before the window is there
    from workbench.gui.app import run

    sys.exit(run(None, [Path(argument).absolute() for argument in sys.argv[1:]]))


if __name__ == "__main__":
    main()
