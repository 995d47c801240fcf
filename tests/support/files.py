"""Tokenizer files written and read without a command."""

from workbench import open_project
from workbench.core.progress import Progress
from workbench.formats.interface import Choices
from workbench.formats.registry import FORMATS
from workbench.project.importing import open_tokenizer


def dumps(tokenizer):
    return FORMATS["tokenizer-json"].write(tokenizer, Progress()).files[""].decode()


def write(tokenizer, kind, out):
    """Unchecked. Returns `out`."""
    if FORMATS[kind].is_folder:
        out.mkdir()
    for name, content in FORMATS[kind].write(tokenizer, Progress()).files.items():
        path = out / name if FORMATS[kind].is_folder else out.with_name(out.name + name)
        path.write_bytes(content)
    return out


def read(path, kind=None, **choices):
    return open_tokenizer(path, kind, Choices(**choices), [], Progress()).run.tokenizer


def read_and_keep(path, folder):
    """The tokenizer as it comes back from a project file."""
    project = open_project(folder / "kept.workbench")
    name = f"kept-{len(list(project.tokenizers))}"
    project.import_tokenizer(path, name)
    return project.tokenizer(name)
