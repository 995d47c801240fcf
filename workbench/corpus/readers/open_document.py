"""The paragraphs of an OpenDocument text, as LibreOffice saves it."""

from collections.abc import Iterator

from workbench.corpus.decoding import TextStream
from workbench.corpus.readers import office
from workbench.corpus.readers.base import CorpusReader, as_lines
from workbench.corpus.readers.paragraphs import Paragraphs, parse_paragraphs, tag_names

MEDIA_TYPE = "application/vnd.oasis.opendocument.text"
_ASIDES = {"note": "footnotes and endnotes", "annotation": "comments"}
_UNSEEN = tag_names(
    "annotation binary-data desc forms note number object ruby-text table-of-content title "
    "tracked-changes"
)
_SIGNS = {"tab": "\t", "line-break": "\n", "s": " "}


class _Document:
    """A paragraph may hold others, in a frame. Those come before it."""

    def __init__(self, name: str) -> None:
        self.out, self.left_out = Paragraphs(name), set[str]()
        self._outer: list[str] = []
        self._unseen = self._depth = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(" ")[2]
        self._depth += 1
        self.out.check_depth(self._depth)
        if tag in _ASIDES:
            self.left_out.add(_ASIDES[tag])
        if self._unseen or tag in _UNSEEN:
            self._unseen += 1
        elif tag in ("p", "h"):
            self._outer.append(self.out.take())
        elif tag in _SIGNS and self._outer:
            times = next((value for key, value in attributes.items() if key.endswith(" c")), "")
            self.out.write(
                _SIGNS[tag] * (int(times) if times.isdecimal() and len(times) < 4 else 1)
            )

    def end(self, tag: str) -> None:
        self._depth -= 1
        if self._unseen:
            self._unseen -= 1
        elif tag.rpartition(" ")[2] in ("p", "h"):
            self.out.done += self.out.take().split("\n")
            self.out.write(self._outer.pop())

    def text(self, text: str) -> None:
        if self._outer and not self._unseen:
            self.out.write(text.replace("\n", " "))


def _lines(stream: TextStream) -> Iterator[str]:
    archive = office.document_archive(stream, "content.xml", "an OpenDocument text")
    office.refuse_locked(stream, archive, "META-INF/manifest.xml", b"encryption-data")
    document, parser = _Document(stream.name), office.xml_parser(stream.name)
    parser.StartElementHandler, parser.EndElementHandler = document.start, document.end
    parser.CharacterDataHandler = document.text
    pieces = office.part(stream, archive, "content.xml")
    yield from parse_paragraphs(parser, pieces, document.out, stream.name)
    if document.left_out:
        stream.notes.append(f"{stream.name}: left out its {', '.join(sorted(document.left_out))}.")


READER = CorpusReader(
    "OpenDocument text",
    (".odt",),
    lambda stream, _: as_lines(_lines(stream)),
    lambda opening: opening.text.startswith("PK") and MEDIA_TYPE in opening.text[:200],
)
