"""Run run.py with Python for Windows, under Wine on Linux. Wine is not Windows, but finds much.

    python3 packaging/wine.py            the short choice of tests
    python3 packaging/wine.py ARGS...    run.py ARGS, such as: test tests/corpus

It needs git, binutils and micromamba, and installs Debian's Wine if it can. All else, with a copy
of the checkout, goes into ~/.cache/workbench-wine, or the folder that WORKBENCH_WINE names.
"""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from system_packages import apt_install, provide_qt, say

ROOT = Path(__file__).resolve().parent.parent
FOLDER = Path(os.environ.get("WORKBENCH_WINE") or Path.home() / ".cache/workbench-wine").resolve()
PYTHON = FOLDER / "python" / "python.exe"
COPY = FOLDER / "کارگاه من"  # a space, and letters that Windows-1252 lacks
CONSTRAINTS = Path("packaging", "constraints.txt")
QT = "PySide6-Essentials==6.8.3"  # later ones need Windows' own ICU library, which Wine 8 lacks
SHORT = ("test", "-n0", "-m", "", "tests/shipping", "tests/cli/test_exits.py")
ENVIRONMENT = os.environ | {
    "HF_HUB_DISABLE_SYMLINKS": "1",  # Wine 8 only pretends to make them
    "HF_HUB_ETAG_TIMEOUT": "300",  # a huge one overflows Windows' sockets
    "LC_ALL": "C.UTF-8",  # of file names
    "PIP_COMPILE": "0",  # most modules are never imported
    "PYTHONPATH": "",
    "WINEDEBUG": "-all",
    # numpy needs Microsoft's C runtime. A crash must not wait for a debugger.
    "WINEDLLOVERRIDES": "ucrtbase=n,b;winedbg.exe=d;winemenubuilder.exe=d",
    "WINEPREFIX": str(FOLDER / "prefix"),
    # Wine drops Qt's variables unless they have this prefix.
    "WINEQT_QPA_FONTDIR": "Z:/usr/share/fonts/truetype/noto",
    "WINEQT_QPA_PLATFORM": "offscreen",
}


def wine(*arguments: str | Path) -> int:
    """Microsoft's C runtime starts only if all three standard streams are pipes."""
    with subprocess.Popen(
        ["wine", *arguments],
        cwd=COPY,
        env=ENVIRONMENT,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as child:
        assert child.stdin and child.stdout
        child.stdin.close()
        while part := os.read(child.stdout.fileno(), 1 << 16):
            sys.stdout.buffer.write(part)
            sys.stdout.flush()
    return child.returncode


def copy_checkout() -> None:
    """With the files' times, by which the kernels that were compiled there stay valid."""
    git = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = os.fsdecode(subprocess.check_output(git, cwd=ROOT)).split("\0")
    for old in (*COPY.glob("workbench/**/*.py"), *COPY.glob("tests/**/*.py")):
        old.unlink()
    for name in names:
        if (ROOT / name).is_file():
            (COPY / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, COPY / name)
    pinned = (ROOT / CONSTRAINTS).read_text("utf-8")
    (COPY / CONSTRAINTS).write_text(re.sub("PySide6-Essentials==.*", QT, pinned), "utf-8")
    if not (data := FOLDER / "shared").is_symlink():
        data.symlink_to(ROOT.parent / "shared")


def provide_random_numbers() -> None:
    """Libraries written in Rust call a function that Wine 8 has only under its older name."""
    library = FOLDER / "prefix/drive_c/windows/system32/bcryptprimitives.dll"
    if not library.exists():
        exports = FOLDER / "forward.def"
        exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n", "ascii")
        subprocess.check_call(["ld", "-m", "i386pep", "--shared", "-e0", "-o", library, exports])


def main(arguments: Sequence[str]) -> int:
    if not (shutil.which("wine") or apt_install(["wine", "wine64"])):
        say("Install Wine first. On Debian: sudo apt-get install wine wine64")
        return 1
    provide_qt(window=False)  # for its fonts
    if not PYTHON.exists():
        if not shutil.which("micromamba"):
            say("Install micromamba first. It fetches Python for Windows.")
            return 1
        create = ["micromamba", "create", "-y", "-q", "-p", str(PYTHON.parent)]
        subprocess.check_call([*create, "--platform", "win-64", "-c", "conda-forge", "python=3.11"])
    copy_checkout()
    if failed := wine("winecfg", "-v", "win10"):
        return failed
    provide_random_numbers()
    return wine(PYTHON, "packaging/run.py", *(arguments or SHORT))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
