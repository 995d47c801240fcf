"""The window survives a user who acts at random, without waiting for work to end.

`WORKBENCH_RANDOM_SECONDS` sets how long that goes on, and `WORKBENCH_RANDOM_SEED` the seed.
"""

import faulthandler
import os
import shutil
import sys
import time
import traceback
from collections import Counter

import pytest

from tests.support import files
from tests.support.projects import rows_of, version_1_project
from tests.support.random_user import RandomUser
from tests.support.texts import sample_lines
from tests.support.window import wait_until
from workbench.core.errors import WorkbenchError, explained

SECONDS = float(os.environ.get("WORKBENCH_RANDOM_SECONDS") or 0)
SEED = os.environ.get("WORKBENCH_RANDOM_SEED", "7")
_QUICK_ACTIONS = 60
_HANG_SECONDS = 300


@pytest.fixture
def stranger(user, cli, monkeypatch):
    monkeypatch.chdir(cli.folder)
    gold = cli.write("gold.tsv", "reader\tread @@er\nbooks\tbook @@s\nکتاب‌ها\tکتاب @@ها\n")
    cli.run("gold", gold)
    tokenizer = user.session.state.project.tokenizers.load("bytes").tokenizer
    offered = [
        *(cli.write(f"{code}.txt", "\n".join(sample_lines(code))) for code in ("ja", "tr", "fa")),
        gold,
        cli.write("counts.tsv", "low\t5\nlower\t2\nnewest\t6\n"),
        cli.write("noise.txt", bytes(range(256))),
        files.write(tokenizer, "tokenizer-json", cli.folder / "tokenizer.json"),
    ]
    other = shutil.copy(cli.project, cli.folder / "other.workbench")
    projects = [cli.project, other, version_1_project(cli.folder / "old.workbench")]
    return RandomUser(user, SEED, offered, projects)


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_random_actions_raise_nothing_and_never_hang(stranger, user, monkeypatch, caplog):
    faults = {}

    def note(_, error, trace):
        if isinstance(explained(error), WorkbenchError):  # the window shows it as a message
            return
        place = str(traceback.extract_tb(trace)[-1:])
        faults.setdefault(
            place, f"{list(stranger.trail)}\n{''.join(traceback.format_exception(error))}"
        )

    monkeypatch.setattr(sys, "excepthook", note)
    end = time.monotonic() + SECONDS
    try:
        while stranger.done.total() < _QUICK_ACTIONS or time.monotonic() < end:
            faulthandler.dump_traceback_later(_HANG_SECONDS, exit=True, file=sys.__stderr__)
            stranger.act()
    finally:
        faulthandler.cancel_dump_traceback_later()
    user.session.stop_work()
    user.settle()
    print(f"{stranger.done.total()} actions on {len(stranger.used)} controls: {stranger.done}")
    print(Counter(name.split(" in ")[-1].split()[0] for name in stranger.used.elements()))
    assert not faults, "\n".join(faults.values())
    assert not [record.exc_text for record in caplog.records if record.levelname == "ERROR"]
    wait_until(lambda: user.session.state.contents == user.session.state.project.contents())
    user.agrees = True
    assert user.window.close()
    for path in user.folder.rglob("*.workbench"):
        rows_of(path)
    assert len(stranger.used) > 20
