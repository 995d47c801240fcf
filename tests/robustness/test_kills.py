"""A process that is killed leaves all of its command's work, or none, and loses nothing earlier.

`WORKBENCH_KILLS` sets the number of kills, which are shared among the operations.
"""

import os
import signal
import sqlite3
import sys
import threading
import time
from collections import Counter
from contextlib import closing, nullcontext
from functools import partial
from random import Random

import pytest

from tests.support.child import cap_files, in_child, needs_fork
from tests.support.operations import OPERATIONS, PROJECT, contents, lay_out, renew, run
from workbench.core.scratch import sweep

pytestmark = needs_fork
KILLS = max(3, -(-int(os.environ.get("WORKBENCH_KILLS") or 0) // len(OPERATIONS)))
BACKUP = "old.backup-v1.workbench"
_WRITES = {"commit", "close", "backup", "write", "fsync", "replace", "rename", "link", "__exit__"}


def _die():
    os.kill(os.getpid(), signal.SIGKILL)


class Calls:
    """Counts the calls into SQLite and the file system, from the first that writes."""

    def __init__(self, fatal):
        self.count, self._fatal, self._writing = 0, fatal, False

    def __call__(self, _, event, function):
        if event not in ("c_call", "c_return"):
            return
        owner, name = function.__self__, function.__name__
        if isinstance(owner, sqlite3.Connection):
            self._writing |= name == "backup" or owner_has_written(owner)
        elif name in _WRITES and (owner is sys.modules["posix"] or hasattr(owner, "raw")):
            self._writing |= name == "write"
        else:
            return
        self.count += self._writing
        if self.count == self._fatal:
            _die()


def owner_has_written(connection):
    try:
        return connection.total_changes > 0
    except sqlite3.ProgrammingError:  # it is closed
        return False


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    return lay_out(tmp_path_factory.mktemp("template"))


def commit_earlier(folder):
    assert run(folder, f"rename {PROJECT} tokenizer bigrams committed").exit_code == 0


def attempt(folder, command, arm, share, logged):
    """With `logged`, another reader keeps the earlier commit in the write-ahead log."""
    with closing(sqlite3.connect(folder / PROJECT)) if logged else nullcontext() as reader:
        if reader:
            reader.execute("select count(*) from runs").fetchall()
        commit_earlier(folder)
        armed = arm(share)
        result = run(folder, command)
        assert result.exit_code == 0, result.stderr
    return armed


def holds(project, earlier):
    tables = earlier.keys() - {"version", "sqlite_sequence"}
    return all(set(earlier[table]) <= set(project[table]) for table in tables)


def watch_calls(fatal):
    sys.setprofile(calls := Calls(fatal))
    return calls


@pytest.mark.parametrize("operation", OPERATIONS)
def test_a_kill_loses_nothing(operation, template, tmp_path, qapp):
    command, folder, rng = OPERATIONS[operation], tmp_path / "work", Random(operation)
    commit_earlier(renew(folder, template))
    before, began = contents(folder), time.monotonic()
    assert run(folder, command).exit_code == 0
    seconds, after = time.monotonic() - began, contents(folder)
    assert after != before
    allowed = {"none": before, "all": after}
    if operation == "migrate":
        allowed["backup only"] = before | {BACKUP: before["old.workbench"]}
    whole = in_child(partial(attempt, renew(folder, template), command, watch_calls, None, False))
    calls = whole.value.count
    ways = [  # at a call; in the middle of a write; at a moment
        lambda share: watch_calls(1 + int(share * calls)),
        lambda share: cap_files(int(2 ** (8 + 11 * share)), fatal=True),
        lambda share: threading.Timer(share * seconds, _die).start(),
    ]
    tally = Counter()
    for number in range(10 * KILLS):
        way, share, logged = ways[number % len(ways)], rng.random(), rng.random() < 0.5
        logged |= way is ways[1] and share < 0.7  # or it ends at making the log's index
        ended = in_child(partial(attempt, renew(folder, template), command, way, share, logged))
        assert ended.signal in (0, signal.SIGKILL, signal.SIGXFSZ)
        assert run(folder, f"list {PROJECT}").exit_code == 0
        found = contents(folder)
        left = next((name for name, state in allowed.items() if state == found), None)
        if operation == "examples" and not left and holds(found[PROJECT], before[PROJECT]):
            left = "some"  # it saves each as it goes, and a second call adds the others
        changed = [name for name in found if found[name] != before.get(name)]
        assert left == "all" or (left and ended.signal), (number, changed)
        if left != "all":
            assert run(folder, command).exit_code == 0
            assert contents(folder) == after
        sweep(folder)
        assert not list(folder.rglob(".*"))
        tally[left] += bool(ended.signal)
        if tally.total() == KILLS:
            break
    print(operation, dict(tally))
    assert tally.total() == KILLS
