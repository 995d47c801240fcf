"""Plain text."""

from collections.abc import Iterator

from workbench.core.packed.chunks import Texts
from workbench.core.packed.strings import Strings
from workbench.corpus.decoding import TextStream
from workbench.corpus.readers.base import CorpusReader


def _read(stream: TextStream, _: str | None) -> Iterator[Texts]:
    return (Texts.of_lines(Strings.lines_of(block)) for block in stream)


READER = CorpusReader("Plain text", (".txt", ".text", ".md", ""), _read)
