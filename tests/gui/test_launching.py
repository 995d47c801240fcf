"""The window as a desktop starts it, and its item for the desktop's menu."""

import subprocess
import sys
import tomllib

import pytest
from PySide6.QtWidgets import QMenu

from tests.support.data import ROOT
from workbench.core import desktop
from workbench.project.project import Project

# The real entry point, which ends as soon as the window has something to say.
SCRIPT = """
import os, pkgutil, sys
from workbench.gui.work import session, tasks

def watched(self, made=session.Session.__init__):
    made(self)
    self.project_changed.connect(lambda: end(self.state.project.path))
    self.told.connect(end)

def end(*told):
    os.write(2, str(told[0]).encode())
    os._exit(0)

session.Session.__init__, tasks.start_precompiling = watched, list
sys.stdout = sys.stderr = None  # as on Windows, without a console
pkgutil.resolve_name(sys.argv.pop(1))()
"""


@pytest.mark.parametrize("exists", [True, False])
def test_the_entry_point_opens_a_project_or_tells_why_not(tmp_path, monkeypatch, exists):
    for name in ("XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    path = tmp_path / "نمونه 1.workbench"
    if exists:
        Project.create(path)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    command = [sys.executable, "-c", SCRIPT, project["gui-scripts"]["subword-workbench"], path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, timeout=300, check=True)
    told = done.stderr.decode().splitlines()[-1]
    assert str(path) in told
    assert (told == str(path)) == exists


@pytest.mark.skipif(not desktop.HAS_MENU, reason="for Linux desktops")
def test_one_menu_item_adds_the_entry_and_removes_it(launch, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    user = launch()
    ((menu, item),) = (
        (menu, item)
        for menu in user.window.findChildren(QMenu)
        for item in menu.actions()
        if "Applications" in item.text()
    )
    for verb, told, there in (("Add", "is in your", True), ("Remove", "is no longer", False)):
        menu.aboutToShow.emit()
        assert item.text().startswith(verb)
        item.trigger()
        user.settle()
        assert told in user.banner
        assert (tmp_path / "data/applications/subword-workbench.desktop").exists() == there


def test_the_welcome_waits_for_neither_the_kernels_nor_the_plots():
    code = "import sys, workbench.gui.app; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert {"PySide6", "numba", "pyqtgraph"}.intersection(done.stdout.split()) == {"PySide6"}
