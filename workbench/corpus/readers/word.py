"""The paragraphs of a Word document."""

import re
from collections.abc import Iterator

from workbench.core.errors import WorkbenchError
from workbench.corpus.decoding import TextStream
from workbench.corpus.readers import office
from workbench.corpus.readers.base import CorpusReader, as_lines
from workbench.corpus.readers.paragraphs import JOIN, Paragraphs, parse_paragraphs, tag_names
from workbench.corpus.sources import open_archive

_WORD_MAIN = re.compile(r"word/document\d*\.xml")
_WORD_ASIDES = re.compile(r"word/(footnote|endnote|comment|header|footer)[s\d]*\.xml")
_WORD_UNSEEN = tag_names("Fallback del moveFrom pPr rt")
_WORD_SIGNS = {"tab": "\t", "ptab": "\t", "noBreakHyphen": "\u2011", "softHyphen": "\xad"}


class _Document:
    """A paragraph may hold others, in a text box. Those come before it."""

    def __init__(self, name: str) -> None:
        self.out = Paragraphs(name)
        self._outer: list[str] = []
        self._unseen, self._in_text, self._depth = 0, False, 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(" ")[2]
        self._depth += 1
        self.out.check_depth(self._depth)
        if self._unseen or tag in _WORD_UNSEEN:
            self._unseen += 1
            return
        values = {key.rpartition(" ")[2]: value for key, value in attributes.items()}
        self._in_text = tag == "t"
        if tag == "p":
            self._outer.append(self.out.take())
        elif tag in ("br", "cr"):
            self.out.write(JOIN if values.get("type") in ("page", "column") else "\n")
        elif tag == "sym" and re.fullmatch("(?!0000|[Dd])[0-9A-Fa-f]{4}", values.get("char", "")):
            self.out.write(chr(int(values["char"], 16)))
        elif tag in _WORD_SIGNS:
            self.out.write(_WORD_SIGNS[tag])

    def end(self, tag: str) -> None:
        self._in_text, self._depth = False, self._depth - 1
        if self._unseen:
            self._unseen -= 1
        elif tag.rpartition(" ")[2] == "p":
            self.out.done += re.split(f"[\n{JOIN}]", self.out.take().strip(JOIN))
            self.out.write(self._outer.pop())

    def text(self, text: str) -> None:
        if self._in_text:
            self.out.write(text)


def docx_lines(stream: TextStream) -> Iterator[str]:
    if not office.is_office(stream):
        next(iter(stream), None)  # names the kinds of binary file that it knows
        raise WorkbenchError(f"{stream.name} is not a Word document. Try --format text.")
    archive = open_archive(office.in_memory(stream), stream.name)
    names = archive.namelist()
    if not (main := next(filter(_WORD_MAIN.fullmatch, names), None)):
        raise office.wrong_kind(stream, [name for name in names if not name.startswith("word/")])

    def lines(name: str) -> Iterator[str]:
        document, parser = _Document(stream.name), office.xml_parser(stream.name)
        parser.StartElementHandler, parser.EndElementHandler = document.start, document.end
        parser.CharacterDataHandler = document.text
        return parse_paragraphs(
            parser, office.part(stream, archive, name), document.out, stream.name
        )

    yield from lines(main)
    asides = filter(None, map(_WORD_ASIDES.fullmatch, names))
    if kinds := sorted({f"{aside[1]}s" for aside in asides if any(lines(aside[0]))}):
        stream.notes.append(f"{stream.name}: left out its {', '.join(kinds)}.")


READER = CorpusReader("Word document", (".docx",), lambda stream, _: as_lines(docx_lines(stream)))
