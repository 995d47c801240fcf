"""The paragraphs of an EPUB book, in reading order."""

import posixpath
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from workbench.core.errors import WorkbenchError
from workbench.core.limits import MAX_LINE_BYTES
from workbench.corpus.decoding import TextStream
from workbench.corpus.languages import tag_or_none
from workbench.corpus.readers import office
from workbench.corpus.readers.base import CorpusReader, as_lines
from workbench.corpus.readers.elements import elements
from workbench.corpus.readers.web_page import html_lines
from workbench.corpus.sources import open_member

_CONTAINER, _LOCKS = "META-INF/container.xml", "META-INF/encryption.xml"


def _lines(stream: TextStream) -> Iterator[str]:
    archive = office.document_archive(stream, _CONTAINER, "an EPUB book")
    roots = _listed(stream, archive, _CONTAINER, "container", ("rootfile",))
    package = roots[0].get("full-path", "") if roots else "content.opf"
    found = _listed(stream, archive, package, "package", ("language", "item", "itemref"))
    languages = {tag_or_none(each.text or "") for each in found if each.tag == "language"}
    stream.language = languages.pop() if len(languages) == 1 else None
    items = {each.get("id"): each for each in found if each.tag == "item"}
    for key in dict.fromkeys(each.get("idref") for each in found if each.tag == "itemref"):
        item = items.get(key, Element("item"))
        if "html" in item.get("media-type", "") and "nav" not in item.get("properties", "").split():
            path = posixpath.join(posixpath.dirname(package), _unescaped(item.get("href", "")))
            office.refuse_locked(stream, archive, _LOCKS, item.get("href", "").encode())
            yield from html_lines(_member(stream, archive, posixpath.normpath(path)))


def _unescaped(address: str) -> str:
    """`a%20b` is the file `a b`."""

    def spelled(run: re.Match[str]) -> str:
        return bytes.fromhex(run[0].replace("%", "")).decode(errors="replace")

    return re.sub("(?:%[0-9A-Fa-f]{2})+", spelled, address)


def _listed(
    stream: TextStream, archive: ZipFile, path: str, root: str, tags: tuple[str, ...]
) -> list[Element]:
    member = _member(stream, archive, path)
    member.limit = MAX_LINE_BYTES
    return list(elements(member, root, tags))


def _member(stream: TextStream, archive: ZipFile, path: str) -> TextStream:
    try:
        info = archive.getinfo(path)
    except KeyError:
        raise WorkbenchError(f"{stream.name} is damaged: it lacks “{path[:80]}”.") from None
    file = open_member(archive, info, stream.name)
    return TextStream(file, f"{stream.name}/{path[:80]}", detect=True, tick=stream.tick)


READER = CorpusReader(
    "EPUB book",
    (".epub",),
    lambda stream, _: as_lines(_lines(stream)),
    lambda opening: opening.text.startswith("PK") and "application/epub" in opening.text[:200],
)
