"""The paragraphs of a web page."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser
from itertools import chain

from workbench.core.limits import MAX_LINE_BYTES
from workbench.corpus.decoding import TextStream
from workbench.corpus.readers.base import CorpusReader, as_lines
from workbench.corpus.readers.paragraphs import Paragraphs, tag_names

_HTML_BLOCKS = tag_names(
    "address article aside blockquote body br button caption center dd details div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre "
    "section summary table td textarea th tr ul"
)
_HTML_UNSEEN = tag_names("noscript script style svg template title xml")
_OPEN_AT_END = 500  # characters


_OPENING = re.compile(r"(?is)\s*(?:<\?xml[^>]*>\s*)?(?:<!doctype html|<html)")


class _Page(HTMLParser):
    def __init__(self, out: Paragraphs) -> None:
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
    page = _Page(out := Paragraphs(stream.name))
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


READER = CorpusReader(
    "Web page",
    (".html", ".htm", ".xhtml"),
    lambda stream, _: as_lines(html_lines(stream)),
    lambda opening: bool(_OPENING.match(opening.text)),
)
