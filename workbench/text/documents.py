"""The paragraphs of Word documents, web pages and TEI editions."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from itertools import chain
from xml.parsers.expat import XMLParserType

from workbench.base.errors import WorkbenchError
from workbench.text import office
from workbench.text.decoding import MAX_LINE_BYTES, TextStream
from workbench.text.sources import open_archive


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_HTML_BLOCKS = _names(
    "address article aside blockquote body br button caption center dd details div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre "
    "section summary table td textarea th tr ul"
)
_HTML_UNSEEN = _names("noscript script style svg template title xml")
_TEI_BLOCKS = _names(
    "ab argument back body byline castItem cell closer dateline div div1 div2 div3 div4 docAuthor "
    "docImprint docTitle entry epigraph front head item l label lg list opener p row s salute "
    "signed sp speaker stage table text titlePart trailer u"
)
_TEI_ASIDES = _names("del desc figDesc fw note rdg rt")
_TEI_EDITED = _names("corr expan reg")  # in a <choice>, beside what the source has
_TEI_ROOTS = ("TEI", "TEI.2", "teiCorpus", "teiCorpus.2")
_WORD_MAIN = re.compile(r"word/document\d*\.xml")
_WORD_ASIDES = re.compile(r"word/(footnote|endnote|comment|header|footer)[s\d]*\.xml")
_WORD_UNSEEN = _names("Fallback del moveFrom pPr rt")
_WORD_SIGNS = {"tab": "\t", "ptab": "\t", "noBreakHyphen": "\u2011", "softHyphen": "\xad"}
_OPEN_AT_END = 500  # characters
MAX_DEPTH = 100_000
_JOIN = "\0"  # no document can hold it
_UNSPACED = "[\u3000-\u30ff\u3400-\u9fff\uff00-\uff9f]"
_SPACES = re.compile(r"[ \t\n\r\f]+")
_WRAPPED = re.compile(rf"(?<={_UNSPACED})[ \t]*\n[ \t\n]*(?={_UNSPACED})")


class _Paragraphs:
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
        if line := "".join(part.strip(" ") for part in text.split(_JOIN)):
            self.done.append(line)

    def drain(self) -> list[str]:
        done, self.done = self.done, []
        return done


class _Page(HTMLParser):
    def __init__(self, out: _Paragraphs) -> None:
        super().__init__()
        self._out, self._unseen, self._verbatim, self._gloss = out, list[str](), False, False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _HTML_UNSEEN:
            self._unseen.append(tag)
            self._out.check_depth(len(self._unseen))
        elif tag == "body":
            self._unseen.clear()
        self._turn(tag, True)

    def handle_endtag(self, tag: str) -> None:
        if self._unseen[-1:] == [tag]:
            self._unseen.pop()
        self._turn(tag, False)

    def handle_data(self, data: str) -> None:
        if not self._unseen and not self._gloss:
            self._out.write(data)

    def end_paragraph(self) -> None:
        if not self._verbatim:
            self._out.end()
        elif text := self._out.take().strip("\n"):
            self._out.done += text.split("\n")

    def _turn(self, tag: str, opens: bool) -> None:
        if tag in _HTML_BLOCKS and not self._unseen:
            self.end_paragraph()
        if tag == "pre":
            self._verbatim = opens
        if tag in ("rt", "rp", "rb", "ruby") or tag in _HTML_BLOCKS:  # their end tags are optional
            self._gloss = opens and tag in ("rt", "rp")


def html_lines(stream: TextStream) -> Iterator[str]:
    page = _Page(out := _Paragraphs(stream.name))
    for block in chain(stream, [b""]):
        # The parser takes quadratic time over markup that is still open at the end.
        if len(page.rawdata) > (MAX_LINE_BYTES if block else _OPEN_AT_END):
            cause = "a tag, script or comment that begins here is never closed."
            raise stream.error(page.getpos()[0], cause)
        try:
            page.feed(block.decode()) if block else page.close()
        except (AssertionError, ValueError) as error:  # how the parser gives up
            cause = f"this is not valid HTML ({str(error)[:80]})."
            raise stream.error(page.getpos()[0], cause) from None
        yield from out.drain()
    page.end_paragraph()
    yield from out.drain()


class _Edition:
    def __init__(self, name: str) -> None:
        self.out, self.left_out = _Paragraphs(name), Counter[str]()
        self._name = name
        self._open: list[tuple[str, bool]] = []  # each element, and whether its text is read
        self._in_text = 0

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
        elif read and (tag in _TEI_ASIDES or (parent == "choice" and tag in _TEI_EDITED)):
            self.left_out[tag] += 1
            read = False
        self._in_text += tag == "text"
        self._open.append((tag, read))
        self.out.check_depth(len(self._open))
        if read and tag in _TEI_BLOCKS:
            self.out.end()
        elif read and tag in ("lb", "pb", "cb"):
            self.out.write(_JOIN if attributes.get("break") == "no" else "\n" * (tag == "lb"))

    def end(self, _: str) -> None:
        tag, read = self._open.pop()
        self._in_text -= tag == "text"
        if read and tag in _TEI_BLOCKS:
            self.out.end()

    def text(self, text: str) -> None:
        tag, read = self._open[-1]
        if read and (tag not in ("choice", "app", "subst") or text.strip()):
            self.out.write(text)


def _parsed(
    parser: XMLParserType, pieces: Iterable[bytes], out: _Paragraphs, name: str
) -> Iterator[str]:
    fed = 0
    for piece in chain(pieces, [b""]):
        office.feed(parser, piece, name)
        fed += len(piece)
        if fed - parser.CurrentByteIndex > MAX_LINE_BYTES:  # the parser keeps what is unfinished
            raise WorkbenchError(
                f"{name}, line {parser.CurrentLineNumber:,}: a tag or a comment may hold at most "
                f"{MAX_LINE_BYTES >> 20} MB. Look for one that is never closed."
            )
        yield from out.drain()


def tei_lines(stream: TextStream) -> Iterator[str]:
    edition, parser = _Edition(stream.name), office.xml_parser(stream.name, "utf-8")
    parser.StartElementHandler, parser.EndElementHandler = edition.start, edition.end
    parser.CharacterDataHandler = edition.text
    blocks = iter(stream)
    pieces = chain([next(blocks, b"").lstrip() or b" "], blocks)
    yield from _parsed(parser, pieces, edition.out, stream.name)
    if edition.left_out:
        kinds = ", ".join(f"{count:,} “{tag}”" for tag, count in edition.left_out.most_common())
        stream.notes.append(f"{stream.name}: left out what is not running text: {kinds}.")


class _Document:
    """A paragraph may hold others, in a text box. Those come before it."""

    def __init__(self, name: str) -> None:
        self.out = _Paragraphs(name)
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
            self.out.write(_JOIN if values.get("type") in ("page", "column") else "\n")
        elif tag == "sym" and re.fullmatch("(?!0000|[Dd])[0-9A-Fa-f]{4}", values.get("char", "")):
            self.out.write(chr(int(values["char"], 16)))
        elif tag in _WORD_SIGNS:
            self.out.write(_WORD_SIGNS[tag])

    def end(self, tag: str) -> None:
        self._in_text, self._depth = False, self._depth - 1
        if self._unseen:
            self._unseen -= 1
        elif tag.rpartition(" ")[2] == "p":
            self.out.done += re.split(f"[\n{_JOIN}]", self.out.take().strip(_JOIN))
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
        return _parsed(parser, office.part(stream, archive, name), document.out, stream.name)

    yield from lines(main)
    asides = filter(None, map(_WORD_ASIDES.fullmatch, names))
    if kinds := sorted({f"{aside[1]}s" for aside in asides if any(lines(aside[0]))}):
        stream.notes.append(f"{stream.name}: left out its {', '.join(kinds)}.")
