"""A project that is moved, replaced or out of reach during work harms and loses nothing."""

import os
import shutil
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.child import cap_files, in_child
from tests.support.cli import invoke
from tests.support.projects import current_project, rename_tokenizer, rows_of
from workbench.core import shares
from workbench.core.errors import WorkbenchError
from workbench.project.project import Project
from workbench.project.storage import revisions
from workbench.project.storage.connection import Replaced
from workbench.project.tokenizers import Tokenizers
from workbench.training import train as training


@pytest.fixture
def other(cli):
    """A copy of the project that has gone its own way."""
    path = shutil.copy(current_project(cli.project), cli.folder / "other.workbench")
    rename_tokenizer(Project.open(path), "plain", "theirs")
    rename_tokenizer(Project.open(cli.project), "plain", "ours")
    return path


def names(path):
    return [run.name for run in Project.open(path).contents().tokenizers]


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def fill(db):
    """More than SQLite keeps in memory, so that it reaches the log before the commit."""
    db.execute("pragma cache_spill = 10")
    db.execute("insert into preferences values ('large', hex(randomblob(3000000)))")


@pytest.mark.parametrize("share", [False, True])
@pytest.mark.parametrize("killed", [False, True])
def test_a_move_during_a_write_harms_neither_project(cli, other, killed, share, monkeypatch):
    monkeypatch.setattr(shares, "is_share", lambda _: share)
    moved, before = cli.folder / "moved.workbench", (rows_of(cli.project), rows_of(other))

    def work():
        with pytest.raises(WorkbenchError, match="moved"), Project.open(cli.project).write() as db:
            fill(db)
            cli.project.rename(moved)
            other.rename(cli.project)
            if killed:
                die()

    in_child(work)
    assert "theirs" in names(cli.project) and "ours" in names(moved)
    assert (rows_of(moved), rows_of(cli.project)) == before
    assert not list(cli.folder.glob("*-wal"))


def test_a_copy_over_a_project_during_a_write_is_left_as_it_is(cli, other):
    def work():
        with pytest.raises(Replaced), Project.open(cli.project).write() as db:
            fill(db)
            shutil.copyfile(other, cli.project)

    in_child(work)
    assert rows_of(cli.project) == rows_of(other)


def crash_after_saving(path):
    def work():
        project = Project.open(path)
        with project.read():  # so that the change stays in the log
            rename_tokenizer(project, "ours", "saved")
            die()

    in_child(work)


@pytest.mark.parametrize("put", [shutil.copyfile, os.replace])
def test_the_log_of_a_crash_is_not_applied_to_a_restored_copy(cli, other, put):
    before = rows_of(other)
    crash_after_saving(cli.project)
    put(other, cli.project)
    assert "not applied" in invoke("list", cli.project).stderr
    assert rows_of(cli.project) == before


def test_the_log_of_a_crash_goes_with_its_own_project(cli, other):
    crash_after_saving(cli.project)
    for ending in ("", "-wal"):
        shutil.copy(f"{cli.project}{ending}", cli.folder / f"together{ending}")
    alone = shutil.copy(cli.project, cli.folder / "alone")
    moved = cli.project.rename(cli.folder / "moved")
    other.rename(cli.project)
    assert "theirs" in names(cli.project) and "ours" in names(alone)
    assert "saved" in names(moved) and "saved" in names(cli.folder / "together")
    assert not list(cli.folder.glob("*-wal"))


@pytest.mark.skipif(os.name == "nt", reason="Windows does not move a file that is open.")
def test_what_was_saved_follows_a_project_that_is_moved_while_it_is_read(cli, other):
    project, moved = Project.open(cli.project), cli.folder / "elsewhere" / "moved"
    with project.read():
        rename_tokenizer(project, "ours", "saved")
        moved.parent.mkdir()
        cli.project.rename(moved)
    assert "saved" in names(moved) and not list(cli.folder.glob("*-wal"))


def test_a_project_is_itself_after_any_number_of_changes_but_a_copy_is_not(cli, other):
    waiting, busy = Project.open(cli.project), Project.open(cli.project)
    older = cli.project.read_bytes()
    with busy.write() as db:
        for _ in range(300):
            revisions.advance(db, 0)
    assert not waiting.replaced and not busy.replaced
    for content in (older, other.read_bytes()):
        cli.project.write_bytes(content)
        assert waiting.replaced


def test_a_share_gets_no_write_ahead_log_and_can_be_read_during_a_write(cli, monkeypatch):
    def mode():
        with closing(sqlite3.connect(cli.project)) as db:
            return db.execute("pragma journal_mode").fetchone()[0]

    cli.add("red fox")
    with monkeypatch.context() as patch:
        patch.setattr(shares, "is_share", lambda _: True)
        with Project.open(cli.project).write() as db:
            db.execute("insert into preferences values ('large', hex(randomblob(9000000)))")
            assert "corpus" in cli.run("list") and not list(cli.folder.glob("*-wal"))
        assert mode() == "delete"
    cli.add("red hen", "more")
    assert mode() == "wal"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no table of mounts.")
def test_the_innermost_mount_says_whether_a_folder_is_shared(monkeypatch):
    mounts = [("/", "ext4"), ("/n", "autofs"), ("/n", "nfs4"), ("/n/a", "tmpfs"), ("/w", "cifs")]
    monkeypatch.setattr(shares, "_mounts", lambda: mounts)
    found = {p: shares.is_share.__wrapped__(Path(p)) for p in ("/n/b", "/n/a/b", "/nb", "/w")}
    assert found == {"/n/b": True, "/n/a/b": False, "/nb": False, "/w": True}


@pytest.mark.parametrize(
    "trouble", ["moved", "deleted", "replaced", "read-only", "folder gone", "name taken"]
)
def test_a_finished_run_is_kept_whatever_became_of_its_project(cli, other, trouble, monkeypatch):
    monkeypatch.setattr(
        "workbench.project.tokenizers.user_data_path", lambda _: cli.folder / "data"
    )
    (cli.folder / "own").mkdir()
    cli.project = cli.project.rename(cli.folder / "own" / cli.project.name)
    gold = cli.write("gold.tsv", "reader\tread @@er\n")
    options, learn = ("--merges", 30, "--guide", gold), training.learn
    cli.train("calm", *options)
    expected, before = cli.json("merges", "calm"), rows_of(other)
    project = cli.project
    act = {
        "moved": lambda: cli.project.rename(cli.folder / "moved"),
        "deleted": cli.project.unlink,
        "replaced": lambda: shutil.copyfile(other, cli.project),
        "read-only": lambda: monkeypatch.setattr(os, "access", lambda p, _: p != project),
        "folder gone": lambda: shutil.rmtree(cli.project.parent),
        "name taken": lambda: rename_tokenizer(Project.open(cli.project), "ours", "new"),
    }[trouble]
    monkeypatch.setattr(training, "learn", lambda *given: (learn(*given), act())[0])
    result = invoke("train", cli.project, "--name", "new", *options)
    assert result.exit_code == 1
    if trouble == "replaced":
        assert rows_of(cli.project) == before
    name = "new-2" if trouble == "name taken" else "new"
    if trouble != "name taken":
        cli.project = Path(result.stderr.strip().rpartition("new project: ")[2])
    assert f"“{name}”" in result.stderr
    assert cli.json("merges", name) == expected and cli.json("show", name)["guide"] == "gold"


def test_a_run_that_does_not_fit_into_its_project_is_kept_beside_it(cli):
    cli.add("red fox red hen")

    def work():
        project = Project.open(cli.project)
        with project.read():  # so that the log stays, and is past the cap
            with project.write() as db:
                fill(db)
            cap_files(1_000_000)
            return invoke("train", cli.project, "--name", "new", "--merges", 3).stderr

    said = in_child(work).value
    assert "disk is full" in said and "test.rescued.workbench" in said
    assert names(cli.folder / "test.rescued.workbench") == ["new"]


@pytest.mark.parametrize("verb", ["edit", "import"])
def test_an_edit_and_an_import_are_kept_too(cli, verb, monkeypatch):
    def save_late(*given):
        cli.project.unlink()
        return save(*given)

    save, pieces = Tokenizers.keep, cli.write("pieces.txt", "un\n##kind\n")
    monkeypatch.setattr(Tokenizers, "keep", save_late)
    given = ("bpe", "--add", "▁lowest") if verb == "edit" else (pieces, "--format", "pieces")
    result = invoke(verb, current_project(cli.project), *given, "--name", "new")
    assert result.exit_code == 1 and "test.rescued.workbench" in result.stderr
    assert names(cli.folder / "test.rescued.workbench") == ["new"]
