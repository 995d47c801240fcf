"""Where the `workbench` command begins."""

import os
import signal


def main() -> None:
    # Nothing has been done yet, and Python's own handler would print a traceback.
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, lambda *_: os._exit(128 + signal.SIGINT))
    from workbench.cli import main as command_line

    command_line.main()


if __name__ == "__main__":
    main()
