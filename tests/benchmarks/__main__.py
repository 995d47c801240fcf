"""Measure the workbench against its peers and its targets.

FOLDER holds en.txt and mixed.txt. The peers come with the extra `benchmark`.
"""

import argparse
import os
import pkgutil
import platform
from fnmatch import fnmatch
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.frame import HEADING, THREADS, Bench, python


def all_rows():
    """Each `*_rows.py` has `ROWS`: by name, functions that take a `Bench` and yield `Line`s."""
    folder, rows = Path(__file__).parent, {}
    for module in pkgutil.iter_modules([str(folder)]):
        if module.name.endswith("_rows"):
            rows |= import_module(f"tests.benchmarks.{module.name}").ROWS
    return rows


def main():
    rows = all_rows()
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("rows", nargs="*", help=f"Any of {', '.join(rows)}; * matches anything.")
    parser.add_argument("--files", nargs="+", help="Texts in FOLDER, in place of each row's own.")
    parser.add_argument("--size", type=int, default=32_000)
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    for pattern in given.rows:
        if not any(fnmatch(name, pattern) for name in rows):
            parser.error(f"There is no row {pattern}. The rows are {', '.join(rows)}.")
    chosen = [name for name in rows if any(fnmatch(name, p) for p in given.rows or ["*"])]

    python("-m", "workbench.project.precompile")
    load = f", load {os.getloadavg()[0]:.1f}"
    print(f"{platform.platform()}, Python {platform.python_version()}{load}")
    print(f"{THREADS} threads, {given.size:,} entries, medians of {given.repeats}\n\n{HEADING}")
    missed = 0
    with TemporaryDirectory(prefix="benchmark-") as scratch:
        bench = Bench(given.folder.resolve(), Path(scratch), given.size, given.repeats, given.files)
        for name in chosen:
            for line in rows[name](bench):
                print(line.markdown(name), flush=True)
                missed += line.missed
    raise SystemExit(f"\nTargets missed: {missed}" if missed else 0)


if __name__ == "__main__":
    main()
