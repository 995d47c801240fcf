"""Subword Workbench: build and inspect subword vocabularies.

The names here are the whole public API. Every submodule is private.
"""

from workbench.base.version import VERSION

TYPE_CHECKING = False  # not imported: until this file has run, Ctrl-C prints a traceback
if TYPE_CHECKING:
    from workbench.api import Encoding, Tokenizer, load_tokenizer
    from workbench.base.errors import WorkbenchError

__version__ = VERSION
__all__ = ["Encoding", "Tokenizer", "WorkbenchError", "__version__", "load_tokenizer"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'workbench' has no attribute {name!r}")
    if name == "WorkbenchError":
        from workbench.base.errors import WorkbenchError

        return WorkbenchError
    from workbench import api  # late, so that `--help` does not wait for numpy

    return getattr(api, name)
