"""Tokenizer files written and read without a command."""

from workbench.core.progress import Progress
from workbench.formats.interface import Choices
from workbench.formats.registry import FORMATS
from workbench.project import contents, importing


def dumps(tokenizer):
    return FORMATS["tokenizer-json"].format.write(tokenizer, Progress()).files[""].decode()


def write(tokenizer, kind, out):
    """Unchecked. Returns `out`."""
    if FORMATS[kind].is_folder:
        out.mkdir()
    for name, content in FORMATS[kind].format.write(tokenizer, Progress()).files.items():
        path = out / name if FORMATS[kind].is_folder else out.with_name(out.name + name)
        path.write_bytes(content)
    return out


def read(path, kind=None, **choices):
    return importing.open_tokenizer(None, path, kind, Choices(**choices), Progress()).run.tokenizer


def read_and_keep(path, folder):
    """The tokenizer as it comes back from a project file."""
    opened = importing.open_tokenizer(None, path, None, Choices(), Progress())
    with opened_or_created(folder / "kept.workbench") as project:
        name = f"kept-{len(contents.list_contents(project).tokenizers)}"
        importing.save(project, name, opened.run)
    return contents.load_run(project, name).tokenizer
