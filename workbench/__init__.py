"""Subword Workbench: build and inspect subword vocabularies.

The names here are the whole public API. Every submodule is private.
"""

from workbench.core import VERSION

TYPE_CHECKING = False  # not imported: until this file has run, Ctrl-C prints a traceback
if TYPE_CHECKING:
    from workbench.core import WorkbenchError
    from workbench.corpus import Corpus
    from workbench.project import Project, load_tokenizer, open_project
    from workbench.tokenizer import Encoding, Tokenizer

__version__ = VERSION
__all__ = [
    "Corpus",
    "Encoding",
    "Project",
    "Tokenizer",
    "WorkbenchError",
    "__version__",
    "load_tokenizer",
    "open_project",
]
_FACES = {
    "WorkbenchError": "core",
    "Corpus": "corpus",
    "Encoding": "tokenizer",
    "Tokenizer": "tokenizer",
}


def __getattr__(name: str) -> object:
    """Late, so that `--help` does not wait for numpy."""
    if name not in __all__:
        raise AttributeError(f"module 'workbench' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"workbench.{_FACES.get(name, 'project')}"), name)
