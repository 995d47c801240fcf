"""An XML file as a stream of the elements that a reader wants, each with all that it holds."""

import re
from collections.abc import Callable, Collection, Iterator
from itertools import chain
from xml.etree.ElementTree import Element, TreeBuilder

from workbench.core.errors import WorkbenchError
from workbench.corpus.decoding import TextStream
from workbench.corpus.readers import office
from workbench.corpus.readers.base import Opening
from workbench.corpus.readers.paragraphs import fed

_MAX_DEPTH, _MAX_INSIDE = 100, 1_000_000
_PROLOG = r"(?s)\s*+(?:(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>]*>)\s*+)*+"


class _Collector:
    """Names lose their namespaces."""

    def __init__(
        self, name: str, root: str, wanted: Collection[str], bare: Collection[str]
    ) -> None:
        self.done: list[Element] = []
        self._name, self._root, self._wanted, self._bare = name, root, wanted, bare
        self._builder: TreeBuilder | None = None
        self._depth = self._began = self._inside = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(" ")[2]
        attributes = {key.rpartition(" ")[2]: value for key, value in attributes.items()}
        if not self._depth and tag != self._root:
            raise WorkbenchError(
                f"{self._name} begins with “{tag[:40]}”, where this format has “{self._root}”. "
                "Choose another format (--format)."
            )
        self._depth += 1
        if not self._builder and tag in self._wanted:
            self._builder, self._began, self._inside = TreeBuilder(), self._depth, 0
        if self._builder:
            self._builder.start(tag, attributes)
            self._inside += 1
        elif tag in self._bare:
            self.done.append(Element(tag, attributes))
        if self._depth > _MAX_DEPTH or self._inside > _MAX_INSIDE:
            raise WorkbenchError(
                f"{self._name}: elements may be nested at most {_MAX_DEPTH} deep, and one unit "
                f"may hold at most {_MAX_INSIDE:,}."
            )

    def end(self, tag: str) -> None:
        if self._builder:
            element = self._builder.end(tag.rpartition(" ")[2])
            if self._depth == self._began:
                self.done.append(element)
                self._builder = None
        self._depth -= 1

    def text(self, text: str) -> None:
        if self._builder:
            self._builder.data(text)


def elements(
    stream: TextStream, root: str, wanted: Collection[str], bare: Collection[str] = ()
) -> Iterator[Element]:
    """Those named in `bare` come as they open, with only their attributes."""
    found = _Collector(stream.name, root, wanted, bare)
    parser = office.xml_parser(stream.name, "utf-8")
    parser.StartElementHandler, parser.EndElementHandler = found.start, found.end
    parser.CharacterDataHandler = found.text
    blocks = iter(stream)
    for _ in fed(parser, chain([next(blocks, b"").lstrip() or b" "], blocks), stream.name):
        yield from found.done
        found.done.clear()


def text_in(element: Element, skipped: Collection[str]) -> str:
    inner = (
        ("" if child.tag in skipped else text_in(child, skipped)) + (child.tail or "")
        for child in element
    )
    return (element.text or "") + "".join(inner)


def begins_with(root: str, then: str = "") -> Callable[[Opening], bool]:
    """A test for a document's first element, and for something that follows it."""
    pattern = re.compile(rf"{_PROLOG}<(?:\w+:)?{root}[\s>]")
    return lambda opening: bool(pattern.match(opening.text)) and then in opening.text
