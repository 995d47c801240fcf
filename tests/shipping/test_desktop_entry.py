"""The menu entry, judged by the desktop's own tools where they are installed."""

import json
import os
import shutil
import subprocess
import sys
import time

import pytest

from tests.support.cli import invoke
from workbench.core import desktop
from workbench.project.project import Project

pytestmark = pytest.mark.skipif(not desktop.HAS_MENU, reason="for Linux desktops")


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    return tmp_path / "data"


def tool(name, *arguments):
    if not shutil.which(name):
        pytest.skip(f"{name} is not installed")
    done = subprocess.run([name, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def change(*flags):
    return json.loads(invoke("desktop", "--json", *flags).stdout)


def test_removing_takes_out_what_was_added_and_nothing_else(data):
    other = data / "applications" / "other.desktop"
    other.parent.mkdir(parents=True)
    other.write_text("[Desktop Entry]\nType=Application\nName=Other\nExec=true\n")
    files = change()["files"]
    assert len(files) == 4 and all(map(os.path.getsize, files)) and desktop.is_in_menu()
    assert change("--remove")["files"] == files
    assert not any(map(os.path.exists, files)) and not desktop.is_in_menu()
    assert other.exists()
    assert change("--remove") == {"files": [], "notes": []}


def test_an_entry_of_a_moved_program_counts_as_absent(monkeypatch):
    change()
    monkeypatch.setattr(sys, "executable", "/moved/python")
    assert not desktop.is_in_menu()


def test_the_entry_is_valid(data):
    change()
    assert tool("desktop-file-validate", *data.glob("applications/*.desktop")) == ""


def test_the_metainfo_is_valid(data):
    change()
    assert "successful" in tool("appstreamcli", "validate", "--no-net", *data.glob("metainfo/*"))


@pytest.mark.parametrize("name", ["a.workbench", "no-suffix"])
def test_the_desktop_knows_a_project(tmp_path, name):
    tool("update-mime-database", "-v")
    change()
    told = tool("gio", "info", "-a", "standard::content-type", Project.create(tmp_path / name).path)
    assert "application/x-subword-workbench" in told


def test_the_entry_starts_a_program_in_any_folder(tmp_path):
    program = tmp_path / 'my "نصب" $HOME `x` \\ it\'s' / "program"
    program.parent.mkdir()
    program.write_text('#!/bin/sh\nprintf %s "$1" > "$2.part"; mv "$2.part" "$2"\n')
    program.chmod(0o755)
    entry, answer = tmp_path / "test.desktop", tmp_path / "an answer"
    entry.write_text(desktop.entry([str(program), "100% sure"]), "utf-8")
    tool("gio", "launch", entry, answer)
    for _ in range(600):
        if not answer.exists():
            time.sleep(0.05)
    assert answer.read_text() == "100% sure"


def test_missing_tools_are_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "update-mime-database is not installed" in change()["notes"][0]


def test_faults_name_their_cause(data, monkeypatch):
    data.touch()
    assert "Cannot make" in invoke("desktop").stderr
    monkeypatch.setattr(sys, "executable", "/two\nlines/python")
    assert "ordinary name" in invoke("desktop").stderr
    monkeypatch.setattr(desktop, "HAS_MENU", False)
    assert "make a shortcut" in invoke("desktop").stderr
