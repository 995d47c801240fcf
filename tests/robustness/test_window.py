"""The window when something goes wrong, or when it is not alone."""

import logging
import sys
import threading

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from tests.support.projects import run_sql, version_1_project
from tests.support.window import CONTROL, Key, names_in, wait_until
from workbench.core.errors import Cancelled
from workbench.gui.shell.faults import Faults
from workbench.gui.work.tasks import Task


@pytest.fixture
def faults(user, monkeypatch):
    for module in (sys, threading):
        monkeypatch.setattr(module, "excepthook", module.excepthook)
    log = logging.getLogger("workbench")
    monkeypatch.setattr(log, "handlers", [])
    faults = Faults(user.window, user.session)
    yield faults
    for handler in log.handlers:
        handler.close()


def test_a_fault_is_shown_logged_and_survived(user, faults):
    def fail(where):
        raise RuntimeError(f"<b>in {where}</b>")

    faults.install()
    QTimer.singleShot(0, lambda: fail("a slot"))
    user.session.jobs.add(Task(lambda _: fail("a task")))
    threading.Thread(target=fail, args=["a thread"]).start()
    wait_until(
        lambda: faults.dialog and faults.dialog.details.toPlainText().count("Traceback") == 3
    )
    user.click(faults.dialog.copy)
    for kept in (QApplication.clipboard().text(), (user.folder / "log/workbench.log").read_text()):
        assert all(f"<b>in a {where}</b>" in kept for where in ("slot", "task", "thread"))
    assert not faults.dialog.isModal()
    faults.dialog.close()
    user.train(800)
    assert user.session.state.summary.size == 800


def test_a_refusal_of_the_system_is_a_message(user, faults):
    faults.install()
    dialog = user.export(to=user.folder / ("a" * 300))
    wait_until(lambda: "too long" in dialog.page.outcome.text())
    assert faults.dialog is None


def test_a_late_result_never_shows(user, cli):
    shown, late = [], threading.Event()
    user.session.jobs.add(Task(lambda _: late.wait(), shown.append, shown.append, title="Slow"))
    user.window.files.open_project(version_1_project(cli.folder / "old.workbench"))
    late.set()
    user.settle()
    assert not shown and "Slow" in user.questions[0]
    assert "old.backup-v1.workbench" in user.banner


def test_cancelled_work_lets_go_of_the_file(user, cli):
    def reading():
        with user.session.state.project.read() as db:
            yield from db.execute("select name from runs")

    def work(_):
        rows = reading()
        next(rows)
        raise Cancelled

    errors = []
    user.session.jobs.add(Task(work, failed=errors.append))
    user.settle()
    assert errors and not list(cli.folder.glob("*-wal"))


def test_a_project_opens_in_one_window_at_a_time(user, launch, cli):
    second = launch()
    second.open(cli.project)
    assert "already open" in second.banner and not second.session.state.is_open
    user.window.close()
    second.open(cli.project)
    assert second.session.state.is_open


def test_the_window_follows_a_command(user, cli):
    cli.json("remove", "tokenizer", "bpe")
    wait_until(lambda: names_in(user.window.sidebar.runs) == ["bytes", "unigram"])
    assert user.session.state.summary.name == "unigram"


def test_one_damaged_tokenizer_leaves_the_others_usable(user, cli):
    run_sql(cli.project, "update merges set left_id = 99999 where run_id = 1")
    user.click_row(user.window.sidebar.runs, 0)
    assert "damaged" in user.banner and "bytes" in user.banner
    user.click_row(user.window.sidebar.runs, 1)
    assert user.session.state.run.size == user.session.state.summary.size


@pytest.mark.parametrize("pasted", [True, False])
def test_the_inspector_says_when_it_takes_only_a_beginning(user, pasted):
    inspector, text = user.window.inspector, "a" * 1_000_000
    QApplication.clipboard().setText(text if pasted else "")
    user.session.inspect_requested.emit("" if pasted else text)
    user.press(inspector.text, Key.Key_V, CONTROL)
    (cuts, _), *_ = inspector.cards.values()
    assert cuts.tokens[-1].end == len(inspector.text.text())
    assert f"first {len(inspector.text.text()):,} characters" in user.banner
