"""Windows without a screen, which keep their files in the test's folder and leak no thread."""

import gc
import shutil
import sys
import threading

import huggingface_hub.constants  # noqa: F401 (it keeps the address that it finds now)
import pytest
from PySide6.QtCore import QEvent

from tests.support.cli import Cli
from tests.support.hub import serving
from tests.support.texts import sample_lines
from tests.support.toy_models import toy_model
from tests.support.window import Gate, User
from workbench.gui.app import prepare
from workbench.gui.shell.window import Window
from workbench.project.project import Project

TRAPS = ["=1+1", "<s>", "<b>bold</b>", '"quoted"', "a\tb"]


@pytest.fixture(scope="session")
def application(qapp):
    interval = sys.getswitchinterval()
    prepare(qapp)
    gc.enable()  # other tests have no event loop that would collect
    sys.setswitchinterval(interval)
    return qapp


@pytest.fixture
def launch(application, qtbot, tmp_path, monkeypatch):
    """Opens a window. Through `qtbot`, an exception in any callback fails the test."""
    for folder in ("user_data_path", "user_documents_path"):
        monkeypatch.setattr(f"workbench.gui.shell.files.{folder}", lambda *_: tmp_path / "home")
    monkeypatch.setattr("workbench.gui.work.sharing.user_cache_path", lambda _: tmp_path / "cache")
    monkeypatch.setattr("workbench.gui.shell.faults.user_log_path", lambda _: tmp_path / "log")
    monkeypatch.setattr(
        "workbench.gui.shell.memory.user_config_path", lambda _: tmp_path / "config"
    )
    monkeypatch.setenv("HF_ENDPOINT", "offline://hub")  # so that no click can download anything
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    users, threads = [], set(threading.enumerate())

    def open_window():
        window = Window()
        window.build()
        window.resize(1280, 720)
        window.show()
        users.append(User(window, tmp_path, monkeypatch))
        users[-1].settle()
        return users[-1]

    gc.freeze()
    gc.disable()
    yield open_window
    for user in users:
        user.agrees = True
        user.window.close()
    application.processEvents()
    leaked = set(threading.enumerate()) - threads
    for user in users:
        user.window.deleteLater()
    application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    users.clear()
    gc.collect()
    gc.unfreeze()
    gc.enable()
    assert not leaked


@pytest.fixture
def newcomer(launch):
    return launch()


@pytest.fixture(scope="session")
def prepared(tmp_path_factory):
    cli = Cli(tmp_path_factory.mktemp("prepared"))
    cli.add("\n".join([*sample_lines("en", "de"), *TRAPS * 9]), "latin")
    cli.add("\n".join(sample_lines("fa")), "fa")
    cli.add("\n".join(sample_lines("ko")), "ko")
    cli.train("bytes", "--preset", "gpt2", "--size", 600)
    cli.train("unigram", "--algorithm", "unigram", "--size", 1400)
    cli.train("bpe", "--size", 1800, "--split", "spaces")
    Project.open(cli.project).set_preference("ticked", [])
    return cli.project


@pytest.fixture
def user(launch, prepared, cli):
    """In a project with the corpora latin, fa and ko and the tokenizers bytes, unigram and bpe."""
    shutil.copy(prepared, cli.project)
    user = launch()
    user.open(cli.project)
    return user


@pytest.fixture
def gate(user, monkeypatch):
    return Gate(user, monkeypatch)


@pytest.fixture
def hub(launch, monkeypatch, tmp_path):
    monkeypatch.setattr("workbench.formats.verification.installed", lambda _: None)
    with serving(monkeypatch, tmp_path) as hub:
        hub.publish("openai-community/gpt2", toy_model(tmp_path / "english"))
        hub.publish("team/german", toy_model(tmp_path / "german", "de"))
        yield hub
