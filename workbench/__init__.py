"""Subword Workbench: build and inspect subword vocabularies.

The names here are the whole public API. Every submodule is private.
"""

from typing import TYPE_CHECKING

from workbench.base.errors import WorkbenchError
from workbench.base.version import VERSION

if TYPE_CHECKING:
    from workbench.api import Encoding, Tokenizer, load_tokenizer

__version__ = VERSION
__all__ = ["Encoding", "Tokenizer", "WorkbenchError", "__version__", "load_tokenizer"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'workbench' has no attribute {name!r}")
    from workbench import api  # late, so that `--help` does not wait for numpy

    return getattr(api, name)
