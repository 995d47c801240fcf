"""The public Python API: load a tokenizer from a project, then encode and decode with it."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path

from workbench.actions.catalog import load_run
from workbench.project.file import Project
from workbench.tokenizer import tokenizer as inner
from workbench.tokenizer.tokenizer import Encoding

__all__ = ["Encoding", "Tokenizer", "load_tokenizer"]


class Tokenizer:
    """A saved tokenizer. Get one from `load_tokenizer`."""

    def __init__(self, _tokenizer: inner.Tokenizer, /) -> None:
        self._tokenizer = _tokenizer

    @property
    def tokens(self) -> list[str]:
        """The vocabulary, by id."""
        return list(self._tokenizer.vocabulary.tokens)

    def encode(self, text: str, *, template: bool = False) -> Encoding:
        return self._tokenizer.encode(text, template=template)

    def decode(self, ids: Iterable[int]) -> str:
        return self._tokenizer.decode(ids)

    def decode_stream(self, ids: Iterable[int]) -> Iterator[str]:
        """The text that each id adds. Half a character is held back until its rest arrives."""
        return self._tokenizer.decode_stream(ids)


def load_tokenizer(project: str | PathLike[str], name: str) -> Tokenizer:
    return Tokenizer(load_run(Project.open(Path(project)), name).tokenizer)
