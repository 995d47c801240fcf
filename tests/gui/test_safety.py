"""The window neither loses work nor shows a file that is no longer there."""

import json
import os
import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction

from tests.support.cli import Cli
from tests.support.window import CONTROL, Key, names_in, wait_until
from workbench.core.errors import WorkbenchError
from workbench.gui.dialogs.export import ExportDialog
from workbench.gui.views.morphology.gold_sets import GoldBar
from workbench.training import train as training


@pytest.fixture
def other(prepared, cli):
    """The same ids and names, but its `bpe` is another."""
    (cli.folder / "other").mkdir()
    other = Cli(cli.folder / "other")
    for name in ("latin", "fa", "ko"):
        other.add("کتاب‌ها را خواندم 말했습니다", name)
    for name in ("bytes", "unigram", "bpe"):
        other.train(name, "--merges", 5)
    return other


@pytest.mark.parametrize("put", [shutil.copyfile, os.replace])
def test_a_replaced_project_is_exported_as_it_now_is(user, cli, other, put, monkeypatch):
    monkeypatch.setattr("workbench.formats.verification.installed", lambda _: None)
    size = other.json("show", "bpe")["size"]
    user.session._watcher._timer.stop()  # so that the export comes before it looks
    put(other.project, cli.project)
    user.export(to=cli.folder / "out.json")
    assert len(json.loads((cli.folder / "out.json").read_bytes())["model"]["vocab"]) == size
    assert user.session.state.run.size == size


def test_a_replaced_project_is_noticed_and_its_old_tokenizer_is_not_exported(user, cli, other):
    dialog = user.export()
    user.type(dialog.out, str(cli.folder / "out.json"))
    shutil.copyfile(other.project, cli.project)
    user.click(dialog.export)
    wait_until(lambda: "now holds" in user.banner)
    user.settle()
    assert not (cli.folder / "out.json").exists() and user.dialog(ExportDialog) is None
    assert user.session.state.run.size == other.json("show", "bpe")["size"]


@pytest.mark.parametrize("closing", [False, True])
def test_a_run_outlives_its_project(user, cli, closing, monkeypatch):
    learn = training.learn

    def learn_and_lose(start, progress, observe):
        run = learn(start, progress, observe)
        cli.project.unlink()
        while closing and not progress.cancelled:
            progress._cancelled.wait(0.01)
        return run

    monkeypatch.setattr(training, "learn", learn_and_lose)
    user.session.train("new", user.session.state.summary.settings, {})
    wait_until(lambda: not cli.project.exists())
    if closing:
        user.window.close()
    else:
        user.settle()
    cli.project = cli.folder / "test.rescued.workbench"
    assert str(cli.project) in (user.questions[-1] if closing else user.banner)
    assert cli.json("show", "new")["size"] == 1800


def test_removing_and_renaming_are_undone_and_redone(user, cli):
    sidebar, before = user.window.sidebar, cli.json("list")
    user.press(sidebar.runs, Key.Key_Delete)
    assert len(cli.json("list")["tokenizers"]) == 2
    user.click(user.window.banner.undo)
    assert cli.json("list") == before
    user.press(sidebar.runs, Key.Key_Delete)
    next(a for a in user.window.findChildren(QAction) if a.text().startswith("&Undo")).trigger()
    user.settle()
    assert cli.json("list") == before
    sidebar.runs.topLevelItem(0).setText(0, "واژگان")
    user.settle()
    user.press(sidebar.corpora, Key.Key_Delete)
    after = cli.json("list")
    for modifier, state in (
        (CONTROL, before),
        (CONTROL | Qt.KeyboardModifier.ShiftModifier, after),
    ):
        for _ in range(2):
            user.press(sidebar.corpora, Key.Key_Z, modifier)
        assert cli.json("list") == state
    assert names_in(sidebar.corpora) == ["fa", "ko"] and names_in(sidebar.runs)[0] == "واژگان"


def test_tables_and_plots_spare_sources_and_projects(user, cli):
    source = cli.write("table.csv", "text\nred fox\n")
    cli.run("add", source)
    user.go("Vocabulary")
    assert user.saved_csv(user.window.vocabulary.list) == [["text"], ["red fox"]]
    assert "source" in user.banner
    cli.run("copy", cli.folder / "plot.png")
    with pytest.raises(WorkbenchError, match="is a project"):
        user.window.vocabulary.ranks.save(cli.folder / "plot.png")


def test_a_removed_gold_set_comes_back(user, cli):
    cli.run("correct", "کتاب", "ها")
    wait_until(lambda: user.session.state.contents.gold_sets)
    before = cli.json("list")
    user.window.findChild(GoldBar).offers["Remove…"].trigger()
    user.settle()
    assert not cli.json("list")["gold"]
    user.click(user.window.banner.undo)
    assert cli.json("list") == before
