"""Collecting the paragraphs of a document while its markup is parsed."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from xml.parsers.expat import XMLParserType

from workbench.core.errors import WorkbenchError
from workbench.core.limits import MAX_LINE_BYTES
from workbench.corpus.readers import office


def tag_names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


MAX_DEPTH = 100_000
JOIN = "\0"  # no document can hold it
_UNSPACED = "[\u3000-\u30ff\u3400-\u9fff\uff00-\uff9f]"
_SPACES = re.compile(r"[ \t\n\r\f]+")
_WRAPPED = re.compile(rf"(?<={_UNSPACED})[ \t]*\n[ \t\n]*(?={_UNSPACED})")


class Paragraphs:
    """Collects the text of the paragraph under way, and those that are done."""

    def __init__(self, name: str) -> None:
        self.done: list[str] = []
        self._name, self._parts, self._size = name, list[str](), 0

    def write(self, text: str) -> None:
        self._parts.append(text)
        self._size += len(text.encode())
        if self._size > MAX_LINE_BYTES:
            limit = f"{MAX_LINE_BYTES >> 20} MB"
            raise WorkbenchError(f"{self._name}: a paragraph may hold at most {limit}.")

    def check_depth(self, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise WorkbenchError(
                f"{self._name}: elements may be nested at most {MAX_DEPTH:,} deep."
            )

    def take(self) -> str:
        text, self._parts, self._size = "".join(self._parts), [], 0
        return text

    def end(self) -> None:
        """Line ends and indents in markup are layout. Chinese and Japanese wrap without a space."""
        text = _SPACES.sub(" ", _WRAPPED.sub("", self.take()))
        if line := "".join(part.strip(" ") for part in text.split(JOIN)):
            self.done.append(line)

    def drain(self) -> list[str]:
        done, self.done = self.done, []
        return done


def parse_paragraphs(
    parser: XMLParserType, pieces: Iterable[bytes], out: Paragraphs, name: str
) -> Iterator[str]:
    for _ in fed(parser, pieces, name):
        yield from out.drain()


def fed(parser: XMLParserType, pieces: Iterable[bytes], name: str) -> Iterator[None]:
    """Pauses after each piece that the parser has taken."""
    size = 0
    for piece in chain(pieces, [b""]):
        office.feed(parser, piece, name)
        size += len(piece)
        if size - parser.CurrentByteIndex > MAX_LINE_BYTES:  # the parser keeps what is unfinished
            raise WorkbenchError(
                f"{name}, line {parser.CurrentLineNumber:,}: a tag or a comment may hold at most "
                f"{MAX_LINE_BYTES >> 20} MB. Look for one that is never closed."
            )
        yield
