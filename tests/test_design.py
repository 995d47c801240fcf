"""A new trainer, reader or format is one module and one line, and nothing asks which it is."""

import ast
import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support.data import ROOT
from workbench.tokenizer.models import MODELS
from workbench.training.trainers import TRAINERS

TRAINER = """
from dataclasses import replace
from workbench.tokenizer.models.wordpiece import WordPiece
from workbench.training.options import LEARNING, Option
from workbench.training.trainers.base import Learned, Trainer

class Heads(Trainer):
    label, meaning, model = "Heads", "The beginning of each word.", WordPiece
    usual_boundary = "continuation"
    options = (Option("head", "Head length", "Letters kept.", "whole", LEARNING, default=2),)

    def step(self, progress):
        self.heads = [word[: self.settings["head"]] for word in self.start.words.strings]
        return False

    def result(self):
        start = self.start.alphabet.vocabulary
        vocabulary = replace(start, tokens=list(dict.fromkeys([*start.tokens, *self.heads])))
        return Learned(self.make_model(self.settings, vocabulary), self.start.history(0))

TRAINER = Heads
"""
READER = """
from workbench.corpus.readers.base import CorpusReader, as_lines

def _read(stream, field):
    return as_lines(line[::-1] for line in stream.lines())

READER = CorpusReader("Mirror writing", (".mirror",), _read)
"""
FORMAT = """
import json
from workbench.formats.interface import FileFormat, ReadTokenizer, Written
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.models.wordpiece import WordPiece
from workbench.tokenizer.serialize import dump_pipeline, load_pipeline
from workbench.tokenizer.tokenizer import Tokenizer

def _write(tokenizer, progress):
    stages = json.dumps(dump_pipeline(tokenizer.pipeline, tokenizer.decoder))
    return Written({"": json.dumps([stages, list(tokenizer.tokens)]).encode()})

def _read(request):
    stages, tokens = json.loads(request.path.read_bytes())
    pipeline, decoder = load_pipeline(stages)
    model = WordPiece(Vocabulary(tokens, "<unk>", boundary="continuation"))
    return ReadTokenizer(Tokenizer(pipeline, model, decoder))

FORMAT = FileFormat("toy", "Toy list", "Nobody.", _read, _write, ".toy", (".toy",))
"""
# Each module, and the table that names it.
TOYS = {
    "training/trainers/toy.py": (TRAINER, "training/trainers/__init__.py"),
    "corpus/readers/toy.py": (READER, "corpus/readers/__init__.py"),
    "formats/toy.py": (FORMAT, "formats/registry.py"),
}
USE = """
import json, pathlib, pytest
from PySide6.QtWidgets import QApplication
from tests.support.cli import Cli
from tests.support.window import User
from workbench.gui.shell.window import Window

cli = Cli(pathlib.Path.cwd())
text = cli.write("a.mirror", "gnidaer sredaer\\n")
cli.run("add", text)
cli.train("t", "--algorithm", "toy", "--head", 4, "--size", 100)
cli.run("export", "t", "--format", "toy", "--out", "t.toy")
cli.run("import", "t.toy", "--name", "back")
found = {"command": cli.tokens("back", "reads")}

application, window = QApplication([]), Window()
window.build()
window.show()
user = User(window, cli.folder, pytest.MonkeyPatch())
user.open(cli.project)
user.drop(text)
found["read as"] = user.add_dialog.read_as.text()
user.add_dialog.close()
user.go("Train")
user.pick(user.control("algorithm"), "Heads")
user.control("head").setValue(3)
user.train(100)
found["window"] = window.session.state.run.tokenizer.encode("reads").tokens
user.export("Toy list", cli.folder / "w.toy")
window.close()
print(json.dumps(found))
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="moves the user's folders by XDG variables")
def test_toys_appear_in_the_commands_and_the_window(tmp_path):
    package = shutil.copytree(ROOT / "workbench", tmp_path / "workbench")  # with its kernels
    (tmp_path / "resources").symlink_to(ROOT / "resources")
    for module, (source, table) in TOYS.items():
        (package / module).write_text(source)
        listed = (package / table).read_text("utf-8")
        (package / table).write_text(listed.replace("\n    },", '"toy": "toy"},', 1), "utf-8")
    own = {f"XDG_{kind}_HOME": str(tmp_path / kind) for kind in ("CONFIG", "CACHE", "DATA")}
    done = subprocess.run(
        [sys.executable, "-c", USE],
        cwd=tmp_path,
        env=os.environ | own | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    assert found["command"] == ["read", "##s"]
    assert found["window"] == ["rea", "##d", "##s"]
    assert found["read as"].startswith("Mirror writing")
    assert "rea" in json.loads((tmp_path / "w.toy").read_bytes())[1]


def switches_in(source):
    """The lines that test a model's type or compare with an algorithm's name."""
    names = {*MODELS, *TRAINERS} - {"word"}  # which is also a unit and a verdict
    classes = {model.__name__ for model in MODELS.values()}
    for node in ast.walk(ast.parse(source)):
        asks = isinstance(node, ast.Call) and ast.unparse(node.func) in ("isinstance", "issubclass")
        if asks or isinstance(node, ast.Compare | ast.pattern):
            keys = [part.slice for part in ast.walk(node) if isinstance(part, ast.Subscript)]
            for part in (part for part in ast.walk(node) if part not in keys):
                if getattr(part, "id", "") in classes or (
                    isinstance(part, ast.Constant) and part.value in names
                ):
                    yield node.lineno


def test_only_models_and_formats_know_which_model_it_is():
    assert list(switches_in("isinstance(m, Bpe)\nx = 1\nkind in ('unigram', 'x')")) == [1, 3]
    knowing = [ROOT / "workbench" / folder for folder in ("formats", "tokenizer/models")]
    found = [
        f"{file}:{line}"
        for file in (ROOT / "workbench").rglob("*.py")
        if not any(map(file.is_relative_to, knowing))
        for line in switches_in(file.read_text("utf-8"))
    ]
    assert found == []
