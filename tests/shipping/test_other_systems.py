"""What Windows needs, as far as it can be shown anywhere."""

import sqlite3
from contextlib import closing
from pathlib import PureWindowsPath

import pytest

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
