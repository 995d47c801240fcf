"""What every row needs: work measured in a process of its own, in turn, and a line to print.

A peer's process imports this file, so it imports little.
"""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from statistics import median

THREADS = 2
ROOT = Path(__file__).resolve().parents[2]
HEADING = (
    "| Row | Work | Ours | Against | Theirs | Ratio | At most | Met | Notes |\n" + "|---" * 9 + "|"
)
_THREAD_VARIABLES = ("WORKBENCH_THREADS", "RAYON_NUM_THREADS", "OMP_NUM_THREADS")

# A child inherits its parent's peak memory, so a parent that holds nothing starts it.
_LAUNCHER = """
import os, sys, time
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: int(sys.argv[1])])
began = time.perf_counter()
_, status, used = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print("\\n", time.perf_counter() - began, used.ru_utime + used.ru_stime, peak, file=sys.stderr)
sys.exit(os.waitstatus_to_exitcode(status))
"""


@dataclass(frozen=True)
class Sample:
    seconds: float
    cpu_seconds: float
    megabytes: float  # the peak of resident memory
    result: object = None  # what the process printed, or the function returned

    def then(self, other):
        """Two processes, one after the other."""
        seconds, cpu = self.seconds + other.seconds, self.cpu_seconds + other.cpu_seconds
        return Sample(seconds, cpu, max(self.megabytes, other.megabytes), other.result)


def process(*command, output=subprocess.PIPE, environment=None):
    """Measure a whole process. `output` may be an open file."""
    threads = dict.fromkeys(_THREAD_VARIABLES, str(THREADS))
    done = subprocess.run(
        [sys.executable, "-S", "-c", _LAUNCHER, str(THREADS), *map(str, command)],
        env={**os.environ, **threads, **(environment or {})},
        cwd=ROOT,
        stdout=output,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )
    if done.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    seconds, cpu_seconds, peak = map(float, done.stderr.split()[-3:])
    return Sample(seconds, cpu_seconds, peak / 1e6, done.stdout)


def python(*arguments, **options):
    return process(sys.executable, *arguments, **options)


def workbench(*arguments, **options):
    return python("-m", "workbench", *arguments, **options)


def call(function, *arguments, **options):
    """Measure a module's function in a fresh process: what it does inside `with timed():`, or
    else the whole process. Arguments and result travel as JSON, and paths as text."""
    code = "from tests.benchmarks.frame import serve; serve()"
    named = (function.__module__, function.__name__, json.dumps(arguments, default=str))
    whole = python("-c", code, *named, **options)
    spent, result = json.loads(whole.result.splitlines()[-1])
    return Sample(*(spent or (whole.seconds, whole.cpu_seconds)), whole.megabytes, result)


class timed:
    """Marks the part of a `call` that counts."""

    spent = None

    def __enter__(self):
        self._began = time.perf_counter(), time.process_time()

    def __exit__(self, *error):
        timed.spent = time.perf_counter() - self._began[0], time.process_time() - self._began[1]


def serve():
    module, name, arguments = sys.argv[1:]
    result = getattr(import_module(module), name)(*json.loads(arguments))
    print("\n" + json.dumps([timed.spent, result]))


@dataclass
class Bench:
    folder: Path
    scratch: Path  # removed at the end
    size: int
    repeats: int
    files: list | None
    _projects: dict = field(default_factory=dict)

    def texts(self, *names):
        """The paths of a row's texts, unless the command names others."""
        paths = [self.folder / name for name in self.files or names or ("en.txt", "mixed.txt")]
        for path in paths:
            if not path.is_file():
                raise SystemExit(f"{path} is missing.")
        return paths

    def fresh(self, name):
        """A path in the scratch folder with no file at it."""
        path = self.scratch / name
        path.unlink(missing_ok=True)
        return path

    def indexed(self, text):
        """A project that holds the text as the corpus `text`. All rows share it."""
        if text not in self._projects:
            self._projects[text] = self.fresh(f"indexed-{len(self._projects)}.workbench")
            workbench("add", self._projects[text], text, "--name", "text")
        return self._projects[text]

    def in_turn(self, *sides):
        """Each side's medians, with its last result. A side is a function giving a `Sample`."""
        turns = [[side() for side in sides] for _ in range(self.repeats)]
        return [
            Sample(
                median(sample.seconds for sample in samples),
                median(sample.cpu_seconds for sample in samples),
                median(sample.megabytes for sample in samples),
                samples[-1].result,
            )
            for samples in zip(*turns, strict=True)
        ]


@dataclass(frozen=True)
class Line:
    """One figure. `limit` bounds its ratio to `theirs`, or without that the figure itself."""

    work: str
    ours: float
    unit: str = "s"
    against: str = ""
    theirs: float | None = None
    limit: float | None = None
    notes: str = ""

    @property
    def missed(self):
        figure = self.ours if self.theirs is None else self.ours / self.theirs
        return self.limit is not None and figure > self.limit

    def markdown(self, row):
        theirs = ratio = limit = met = ""
        if self.theirs is not None:
            theirs, ratio = self._amount(self.theirs), f"{self.ours / self.theirs:.3f}"
        if self.limit is not None:
            limit = self._amount(self.limit) if self.theirs is None else f"{self.limit:g}"
            met = "NO" if self.missed else "yes"
        ours = self._amount(self.ours)
        cells = (row, self.work, ours, self.against, theirs, ratio, limit, met, self.notes)
        return f"| {' | '.join(cells)} |"

    def _amount(self, value):
        return f"{value:,.{2 if self.unit == 's' else 0}f} {self.unit}"


def timing(work, ours, against, theirs, limit=None, notes=""):
    """The line for two `Sample`s' times, with their memory and CPU time as notes."""
    memory = f"{ours.megabytes:,.0f} against {theirs.megabytes:,.0f} MB"
    cpu = f"CPU {ours.cpu_seconds:.1f} against {theirs.cpu_seconds:.1f} s"
    notes = "; ".join(filter(None, (memory, cpu, notes)))
    return Line(work, ours.seconds, "s", against, theirs.seconds, limit, notes)


def peer(package):
    """A peer's name with its version."""
    from importlib import metadata

    try:
        return f"{package} {metadata.version(package)}"
    except metadata.PackageNotFoundError:
        raise SystemExit(f"{package} is missing: pip install -e '.[benchmark]'") from None
