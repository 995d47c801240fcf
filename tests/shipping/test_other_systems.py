"""What Windows needs, as far as it can be shown anywhere."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import PureWindowsPath

import pytest

from tests.support.data import ROOT
from workbench.core.scratch import scratch_folder, sweep
from workbench.project.storage.logs import sqlite_address


@pytest.mark.parametrize(
    ("path", "address"),
    [
        (r"C:\my files\a.workbench", "file:///C:/my%20files/a.workbench?mode=rw"),
        (r"\\server\share\a.workbench", "file:////server/share/a.workbench?mode=rw"),
    ],
)
def test_sqlite_understands_the_address_of_a_windows_file(path, address):
    assert sqlite_address(PureWindowsPath(path), "mode=rw") == address
    # With a host's name in it, the complaint would be of an "invalid uri authority".
    with (
        pytest.raises(sqlite3.OperationalError, match="unable to open"),
        closing(sqlite3.connect(address, uri=True)),
    ):
        pass


def test_the_scratch_folder_of_a_killed_process_is_cleared_and_a_living_one_is_not(tmp_path):
    script = f"""
import os, pathlib
from workbench.core.scratch import scratch_folder
with scratch_folder(pathlib.Path({str(tmp_path)!a})):
    os._exit(0)
"""
    with scratch_folder(tmp_path) as own:
        subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)
        assert len(list(tmp_path.iterdir())) == 2
        sweep(tmp_path)
        assert list(tmp_path.iterdir()) == [own]
