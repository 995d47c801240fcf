"""Set up Subword Workbench in .venv, then run it, its tests or its linters.

    python packaging/run.py [ARGS...]         the workbench command; no ARGS opens the window
    python packaging/run.py test [ARGS...]    pytest
    python packaging/run.py lint              ruff, mypy and the import contracts

This file and system_packages.py must load on Python 3.7, to tell its users what they need.
"""

from __future__ import annotations

import hashlib
import importlib.util
import json
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from system_packages import apt_install, provide_qt, say, succeeds

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
STAMP = VENV / "workbench-stamp.json"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"

OLDEST_PYTHON = (3, 11)
LINTERS = (("ruff", "check", "."), ("ruff", "format", "--check", "."), ("mypy",), ("lint-imports",))
INTERRUPTED = 130


class SetupError(Exception):
    """Set-up cannot go on; the message names the remedy."""


class Stamp(NamedTuple):
    """What a finished set-up was made from."""

    place: str  # A change of Python or project path needs a new environment.
    requirements: str  # A change here, or a new extra, only needs pip.
    extras: list[str]


def digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()


def stamp_for(extras: set[str]) -> Stamp:
    return Stamp(
        place=digest(sys.version.encode(), os.fsencode(ROOT)),
        requirements=digest((ROOT / "pyproject.toml").read_bytes(), CONSTRAINTS.read_bytes()),
        extras=sorted(extras),
    )


def read_stamp() -> Stamp | None:
    """Give the stamp of a usable environment: None if it is absent, half made or moved."""
    try:
        stamp = Stamp(**json.loads(STAMP.read_text(encoding="utf-8")))
    except (OSError, TypeError, ValueError):
        return None
    return stamp if PYTHON.exists() and stamp.place == stamp_for(set()).place else None


def require_venv_module() -> None:
    if all(importlib.util.find_spec(name) for name in ("venv", "ensurepip")):
        return
    # Plain python3-venv would serve only the distribution's default Python.
    package = f"python3.{sys.version_info.minor}-venv"
    if not apt_install([package]):
        raise SetupError(
            "This Python lacks its venv and ensurepip modules. On Debian or Ubuntu, run:\n"
            f"  sudo apt-get install {package}"
        )


def make_environment() -> None:
    if Path(sys.prefix).resolve() == VENV.resolve():
        return  # It evidently works, and clearing it would delete the running Python.
    require_venv_module()
    say(f"Making a fresh environment in {VENV}")
    if VENV.is_symlink():
        VENV.unlink()  # Whatever it points to is not ours to clear.
    # Imported late as it may be absent; run in this process so that Ctrl-C stays quiet.
    import venv

    try:
        venv.create(VENV, clear=True, symlinks=os.name != "nt", with_pip=True)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        raise SetupError(f"Could not make {VENV}: {error}") from error


def install(extras: Sequence[str]) -> None:
    say("Installing Python packages; later launches skip this.")
    # In Windows' own encoding, pip could not write a path such as C:\Users\سارا to a log.
    pip = [str(PYTHON), "-P", "-Xutf8", "-m", "pip", "install", "--disable-pip-version-check"]
    if not succeeds([*pip, "-c", str(CONSTRAINTS), "-e", f"{ROOT}[{','.join(extras)}]"]):
        raise SetupError("pip failed; see above. Set-up needs the network. Run again to retry.")


def set_up(*extras: str) -> None:
    """Bring .venv up to date, keeping the extras it already has."""
    done = read_stamp()
    wanted = stamp_for({"verify", *extras, *(done.extras if done else ())})
    if done == wanted:
        return
    if done is None:
        make_environment()
    install(wanted.extras)
    STAMP.write_text(json.dumps(wanted._asdict()), encoding="utf-8")


def hand_over(*arguments: str) -> int:
    """Let the environment's Python take over, with its own signals and exit code."""
    # -P: a folder named workbench in the working directory must not hide the package.
    command = [str(PYTHON), "-P", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    # Windows has no true exec: wait, and leave Ctrl-C to the child.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


def lint() -> int:
    """Run every linter, so that one failure does not hide another."""
    codes = []
    for program, *arguments in LINTERS:
        say(" ".join(["$", program, *arguments]))
        codes.append(subprocess.call([str(PROGRAMS / program), *arguments], cwd=ROOT))
    return next((code for code in codes if code), 0)


def run(arguments: Sequence[str]) -> int:
    command = arguments[0] if arguments else "open"
    if command == "lint":
        if arguments[1:]:
            say("lint takes no arguments.")
            return 2
        set_up("lint", "test")
        return lint()
    if command == "test":
        set_up("test", *(["slow"] if "slow" in arguments else []))
        provide_qt(window=False)
        os.chdir(ROOT)
        return hand_over("-m", "pytest", *arguments[1:])
    set_up()
    if command == "open":
        provide_qt(window=True)
    return hand_over("-m", "workbench", *arguments)


def main(arguments: Sequence[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        oldest = ".".join(map(str, OLDEST_PYTHON))
        say(f"Subword Workbench needs Python {oldest} or newer; this is {sys.version.split()[0]}.")
        return 1
    try:
        return run(arguments)
    except (SetupError, OSError) as error:
        say(str(error))
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
