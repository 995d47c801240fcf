"""The public Python API."""

import subprocess
import sys

import pytest

import workbench
from tests.support.data import ROOT


def test_a_saved_tokenizer_encodes_and_decodes(cli):
    cli.add("red fox\nred hen\n")
    cli.train("t", "--merges", 3)
    tokenizer = workbench.load_tokenizer(str(cli.project), "t")
    encoding = tokenizer.encode("red é")
    assert isinstance(tokenizer, workbench.Tokenizer)
    assert isinstance(encoding, workbench.Encoding)
    assert encoding.tokens == ["▁red", "▁", "<0xC3>", "<0xA9>"]
    assert [tokenizer.tokens[token_id] for token_id in encoding.ids] == encoding.tokens
    assert tokenizer.decode(encoding.ids) == "red é"
    with pytest.raises(workbench.WorkbenchError, match="no tokenizer named"):
        workbench.load_tokenizer(cli.project, "other")


def test_nothing_else_is_public():
    assert not hasattr(workbench, "create_sample")


def test_the_package_and_its_commands_import_nothing_heavy():
    script = "import sys, workbench.cli.main; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert {"numpy", "numba", "PySide6"}.isdisjoint(modules)
