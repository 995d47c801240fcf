"""`subword-workbench [PROJECT]`, which a desktop starts: no console, so the window tells all."""

import sys
from pathlib import Path


def main() -> None:
    from workbench.gui.app import run

    sys.exit(run(None, [Path(argument).absolute() for argument in sys.argv[1:]]))


if __name__ == "__main__":
    main()
