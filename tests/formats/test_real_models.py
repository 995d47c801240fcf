"""Published models, extended for Persian, load and run in transformers."""

import json
import math
import os
import subprocess
import sys

import pytest

from tests.support.data import BERT, FLAN_T5, ROOT, SMOL, corpus_path, missing, published
from tests.support.makers import model_folder
from workbench.formats.verification import installed

LINES = 20 if os.environ.get("WORKBENCH_ALL_LINES") == "1" else 2


@pytest.mark.slow
def test_extended_models_load_and_run(cli):
    if not installed("torch"):
        missing("torch is not installed. It comes with the extra `slow`.")
    cli.run("add", corpus_path("fa_ud"), "--name", "fa")
    for name, repository, count in (
        ("smol", SMOL, 2000),
        ("bert", BERT, 200),
        ("t5", FLAN_T5, 200),
    ):
        folder = model_folder(repository, cli.folder / name)
        (folder / "model.safetensors").symlink_to(published(repository, "model.safetensors"))
        cli.run("import", folder)
        cli.run("extend", name, "--corpus", "fa", "--add", count, "--name", new := f"{name}-new")
        cli.run("export", new, "--format", "model", "--out", cli.folder / new)
    command = [sys.executable, "-m", "tests.support.running_models", cli.folder, str(LINES)]
    offline = os.environ | {"HF_HUB_OFFLINE": "1"}
    done = subprocess.run(command, cwd=ROOT, env=offline, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    print(found := json.loads(done.stdout))
    assert "<|im_start|>assistant\n" in found["answer"] and "Paris" in found["answer"]
    assert found["english"] == pytest.approx(found["english before"], rel=0.01)
    assert found["persian"] < found["persian by the overall mean"]
    assert found["rows as torch rounds them"] > 0.999  # a sum in another order may tip a tie
    for each in (found["bert"], found["t5"]):
        assert each["english moves by"] < 1e-3 and each["uses new ids"]
        assert math.isfinite(each["persian loss"])
