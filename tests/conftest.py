"""What every test needs: no screen, and a command line that works in a folder of its own."""

import gc
import importlib.util
import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# transformers would spend seconds on loading it. Tests that run a model do so in a child process.
_find_spec = importlib.util.find_spec
importlib.util.find_spec = lambda name, package=None: (
    None if name == "torch" else _find_spec(name, package)
)
_STATE = TemporaryDirectory()  # for the records of what was exported
Path(_STATE.name).chmod(0o755)  # some tests give up being root
os.environ["XDG_STATE_HOME"] = os.environ["WIN_PD_OVERRIDE_LOCAL_APPDATA"] = _STATE.name
gc.set_threshold(100_000)  # as on the command line
pytest.register_assert_rewrite("tests.support")


@pytest.fixture
def cli(tmp_path):
    from tests.support.cli import Cli

    return Cli(tmp_path)


@pytest.fixture(scope="session", autouse=os.name == "nt")
def _sentencepiece_data(tmp_path_factory):
    """On Windows its trainer cannot read its own tables from a path beyond ASCII."""
    import sentencepiece

    tables = Path(sentencepiece.__file__).with_name("package_data")
    sentencepiece.SetDataDir(str(shutil.copytree(tables, tmp_path_factory.mktemp("sp") / "data")))
