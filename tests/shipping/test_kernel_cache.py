"""Where kernels are kept when the install cannot hold them. Each case is a process of its own."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support.data import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="moves the cache by XDG_CACHE_HOME")
KERNEL = "from workbench.core.kernel import kernel\n@kernel\ndef answer():\n    return ANSWER\n"
USE = """
from workbench.core.small import answer
print(answer(), sum(answer.stats.cache_hits.values()))
"""


@pytest.fixture
def package(tmp_path):
    """A copy of `core`, in which a file blocks the cache's place, even for root."""
    package = tmp_path / "workbench"
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "workbench" / "core", package / "core", ignore=ignored)
    (package / "__init__.py").write_text("ANSWER = 1")
    (package / "core" / "small.py").write_text("from workbench import ANSWER\n" + KERNEL)
    (package / "__pycache__").touch()
    return package


def use(package, script=USE):
    environment = os.environ | {"XDG_CACHE_HOME": str(package.parent / "cache")}
    environment.pop("NUMBA_CACHE_DIR", None)
    command = [sys.executable, "-c", script]
    return subprocess.check_output(command, cwd=package.parent, env=environment, text=True).split()


def test_a_read_only_install_compiles_once_for_each_source(package, tmp_path):
    assert [use(package), use(package)] == [["1", "0"], ["1", "1"]]
    (kept,) = tmp_path.rglob("*.nbc")
    assert kept.is_relative_to(tmp_path / "cache" / "subword-workbench")
    # numba alone would miss this change, which is outside the kernel's file.
    (package / "__init__.py").write_text("ANSWER = 2")
    assert use(package) == ["2", "0"]


def test_a_frozen_build_leaves_its_own_folder_alone(package, tmp_path):
    (package / "__pycache__").unlink()
    script = "import sys; sys.frozen = True\nfrom workbench.core.kernel_cache import *\n"
    (folder,) = use(package, script + "print(cache_folder().parent)")
    assert folder == str(tmp_path / "cache" / "subword-workbench")


def test_kernels_work_with_nowhere_to_keep_them(package, tmp_path):
    (tmp_path / "cache").touch()
    (package / "core" / "__pycache__").touch()
    assert use(package) == ["1", "0"]
