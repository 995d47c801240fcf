"""The running text of a TEI edition."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from workbench.core.errors import WorkbenchError
from workbench.corpus.decoding import TextStream
from workbench.corpus.languages import tag_or_none
from workbench.corpus.readers import office
from workbench.corpus.readers.base import CorpusReader, as_lines
from workbench.corpus.readers.paragraphs import JOIN, Paragraphs, parse_paragraphs, tag_names
from workbench.corpus.sources import Source

_TEI_BLOCKS = tag_names(
    "ab argument back body byline castItem cell closer dateline div div1 div2 div3 div4 docAuthor "
    "docImprint docTitle entry epigraph front head item l label lg list opener p row s salute "
    "signed sp speaker stage table text titlePart trailer u"
)
_TEI_ASIDES = tag_names("del desc figDesc fw note rdg rt")
_TEI_EDITED = tag_names("corr expan reg")  # in a <choice>, beside what the source has
_XML_LANG = "http://www.w3.org/XML/1998/namespace lang"
_TEI_ROOTS = ("TEI", "TEI.2", "teiCorpus", "teiCorpus.2")


# Other formats that are saved as `.xml` count too.
_TEI_ROOT = re.compile(rb"<(\w+:)?(TEI|teiCorpus|interlinear-text|tmx|xliff|ANNOTATION_DOCUMENT)\b")


_OPENING = re.compile(r"(?is)\s*(?:<\?xml[^>]*>\s*)?<tei[\s>]")


class _Edition:
    def __init__(self, name: str) -> None:
        self.out, self.left_out = Paragraphs(name), Counter[str]()
        self._name = name
        self._open: list[tuple[str, bool]] = []  # each element, and whether its text is read
        self._in_text = 0
        self._joins: list[bool] = []  # for each open element, whether it joins what follows
        self.language: str | None = None

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(" ")[2]
        if not self._open and tag not in _TEI_ROOTS:
            raise WorkbenchError(
                f"{self._name} is XML, but not TEI: it begins with “{tag[:40]}”. Export its text, "
                "or take it markup and all (--format text)."
            )
        parent, read = self._open[-1] if self._open else ("", False)
        if tag == "text" and not self._in_text:
            read = True
            self.language = tag_or_none(attributes.get(_XML_LANG, ""))
        elif read and (tag in _TEI_ASIDES or (parent == "choice" and tag in _TEI_EDITED)):
            self.left_out[tag] += 1
            read = False
        self._in_text += tag == "text"
        self._open.append((tag, read))
        self.out.check_depth(len(self._open))
        join = attributes.get("join") if read and tag in ("w", "pc") else None
        self._joins.append(join in ("right", "both"))
        if join in ("left", "both"):
            self.out.write(JOIN)
        elif read and tag in _TEI_BLOCKS:
            self.out.end()
        elif read and tag in ("lb", "pb", "cb"):
            self.out.write(
                JOIN if attributes.get("break") == "no" else ("\n" if tag == "lb" else "")
            )

    def end(self, _: str) -> None:
        tag, read = self._open.pop()
        self._in_text -= tag == "text"
        if self._joins.pop():
            self.out.write(JOIN)
        if read and tag in _TEI_BLOCKS:
            self.out.end()

    def text(self, text: str) -> None:
        tag, read = self._open[-1]
        if read and (tag not in ("choice", "app", "subst") or text.strip()):
            self.out.write(text)


def tei_lines(stream: TextStream) -> Iterator[str]:
    edition, parser = _Edition(stream.name), office.xml_parser(stream.name, "utf-8")
    parser.StartElementHandler, parser.EndElementHandler = edition.start, edition.end
    parser.CharacterDataHandler = edition.text
    blocks = iter(stream)
    pieces = chain([next(blocks, b"").lstrip() or b" "], blocks)
    yield from parse_paragraphs(parser, pieces, edition.out, stream.name)
    stream.language = edition.language
    if edition.left_out:
        kinds = ", ".join(f"{count:,} “{tag}”" for tag, count in edition.left_out.most_common())
        stream.notes.append(f"{stream.name}: left out what is not running text: {kinds}.")


def _is_edition(source: Source) -> bool:
    with source.open() as file:
        head = TextStream(file, source.name).head[: 1 << 16]
    return source.suffix != ".xml" or bool(_TEI_ROOT.search(head.replace(b"\0", b"")))


READER = CorpusReader(
    "TEI XML",
    (".xml", ".tei"),
    lambda stream, _: as_lines(tei_lines(stream)),
    lambda opening: bool(_OPENING.match(opening.text)),
    wanted=_is_edition,
)
