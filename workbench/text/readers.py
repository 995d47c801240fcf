"""Corpus formats. Each reader turns a text stream into batches of counted lines."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from workbench.base.arrays import Ints
from workbench.base.errors import WorkbenchError
from workbench.text import office
from workbench.text.chunks import Texts
from workbench.text.conllu import looks_like_conllu, sentences
from workbench.text.counts import read_counts
from workbench.text.decoding import TextStream
from workbench.text.documents import docx_lines, html_lines, tei_lines
from workbench.text.records import column_texts, has_text_column, json_texts
from workbench.text.sources import Source
from workbench.text.sources import unpacked_name as unpacked_name
from workbench.text.strings import Strings

Reader = Callable[[TextStream, str | None], Iterator[Texts]]
WITH_FIELDS = ("jsonl", "csv", "counts")
_BATCH_LINES, _BATCH_CHARACTERS = 4096, 1 << 20
_FORMAT_OF_SUFFIX = {
    **dict.fromkeys((".txt", ".text", ".md", ""), "text"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    **dict.fromkeys((".csv", ".xlsx"), "csv"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".xml", ".tei"), "tei"),
    ".conllu": "conllu",
    ".docx": "docx",
}
_OFTEN_METADATA = (".json", ".xlsx")
_TEI_ROOT = re.compile(rb"<(\w+:)?(TEI|teiCorpus)\b")
_JUDGED_LINES = 30
_RECORD = re.compile(r'\{"[^"]+": ?')
_MARKUP = re.compile(r"(?is)\s*(?:<\?xml[^>]*>\s*)?(?:(?P<page><!doctype html|<html)|<tei[\s>])")
_COUNTED = re.compile(
    r"(?P<word>[^\t ,;]+)[\t ,;](?P<count>\d[\d,.]{0,20})\s*"
    r"|\s*(?P<first>\d{1,20})[\t ,;](?P<last>[^\t ,;]+)"
)


@dataclass(frozen=True)
class Reading:
    """How to read the files; what is left out is recognised from each file."""

    format: str | None = None
    field: str | None = None
    encoding: str | None = None
    replace_bad_bytes: bool = False
    language: str | None = None

    def wants(self, source: Source) -> bool:
        """Whether a file in a folder or an archive belongs to the corpus."""
        if self.format:
            return True
        if source.suffix == ".xml":
            with source.open() as file:
                head = TextStream(file, source.name).head[: 1 << 16]
            return bool(_TEI_ROOT.search(head.replace(b"\0", b"")))
        return source.suffix in _FORMAT_OF_SUFFIX and source.suffix not in _OFTEN_METADATA

    def format_of(self, source: Source, stream: TextStream) -> str:
        kind = self.format or _FORMAT_OF_SUFFIX.get(source.suffix, "text")
        if kind == "text" and office.is_office(stream):
            kind = "docx"
        elif not self.format and source.suffix in (".tsv", ".tab"):
            kind = "csv" if self.field or has_text_column(stream.head) else "text"
        if kind == "text" and not self.format:
            kind = _by_content(source, stream)
        if self.field and kind not in WITH_FIELDS:
            raise WorkbenchError(
                f"{source.name} is read without fields. Give --format jsonl or csv."
            )
        return kind


def _by_content(source: Source, stream: TextStream) -> str:
    """The format of a file whose name says no more than that it is text."""
    head = stream.head[: 1 << 16].replace(b"\0", b"").decode(errors="ignore").lstrip("\ufeff")
    lines = [line for line in head.splitlines()[:_JUDGED_LINES] if line.strip()]
    if lines and all(_RECORD.match(line) for line in lines):
        return "jsonl"
    if looks_like_conllu(lines):
        return "conllu"
    if opening := _MARKUP.match(head):
        return "html" if opening["page"] else "tei"
    if _are_counts(lines[1:]):
        stream.notes.append(
            f"Read {source.name} as words with their counts. If it is running text, say so "
            "(--format text)."
        )
        return "counts"
    if source.suffix in (".tsv", ".tab") and any("\t" in line for line in lines):
        stream.notes.append(
            f"{source.name} was read as plain text, but looks like a table (--format csv, with "
            "--field)."
        )
    return "text"


def _are_counts(lines: list[str]) -> bool:
    """Numbered lines such as `Chapter 1` repeat their word, or count upwards."""
    rows = [_COUNTED.fullmatch(line) for line in lines]
    words = {row["word"] or row["last"] for row in rows if row}
    numbers = [int(re.sub(r"\D", "", row["count"] or row["first"])) for row in rows if row]
    rising = len(numbers) > 1 and all(a < b for a, b in pairwise(numbers))
    return len(lines) == len(words) > 1 and not rising


def _batched(rows: Iterable[tuple[str, int]]) -> Iterator[Texts]:
    lines, counts, size = list[str](), list[int](), 0
    for line, count in rows:
        lines.append(line)
        counts.append(count)
        size += len(line)
        if len(lines) == _BATCH_LINES or size > _BATCH_CHARACTERS:
            yield Texts.of_lines(Strings.of(lines), np.array(counts, np.int64))
            lines, counts, size = [], [], 0
    if lines:
        yield Texts.of_lines(Strings.of(lines), np.array(counts, np.int64))


def _once(lines: Iterable[str]) -> Iterator[Texts]:
    return _batched((line, 1) for line in lines)


@dataclass(frozen=True, eq=False)
class Treebank(Texts):
    """Lines whose words someone has marked, which text without spaces needs."""

    words: Ints


def _treebank(stream: TextStream) -> Iterator[Texts]:
    for batch in _batched((s.text, len(s.tokens)) for s in sentences(stream.lines(), stream.name)):
        yield Treebank(batch.strings, batch.initial, np.ones_like(batch.counts), batch.counts)


READERS: dict[str, Reader] = {
    "text": lambda stream, _: (Texts.of_lines(Strings.lines_of(block)) for block in stream),
    "counts": lambda stream, field: _batched(read_counts(stream, field)),
    "jsonl": lambda stream, field: _once(json_texts(stream, field)),
    "csv": lambda stream, field: _once(column_texts(stream, field)),
    "conllu": lambda stream, _: _treebank(stream),
    "docx": lambda stream, _: _once(docx_lines(stream)),
    "html": lambda stream, _: _once(html_lines(stream)),
    "tei": lambda stream, _: _once(tei_lines(stream)),
}
