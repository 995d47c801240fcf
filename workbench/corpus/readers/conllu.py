"""CoNLL-U: the sentences of a treebank, as text and as words with their parts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.limits import MAX_LINE_BYTES
from workbench.core.packed.chunks import Texts
from workbench.corpus.decoding import TextStream
from workbench.corpus.readers.base import CorpusReader, Treebank, in_batches

_COLUMNS = 10
MAX_SENTENCE_ROWS = 100_000


@dataclass
class Token:
    """A word as it is written. A multiword token has the forms of its `parts`."""

    form: str
    lemma: str
    misc: str
    parts: list[str] = field(default_factory=list)

    def note(self, key: str) -> str | None:
        notes = (item.partition("=") for item in self.misc.strip().split("|"))
        return next((value for name, _, value in notes if name == key), None)


@dataclass
class Sentence:
    comment: str = ""  # its `# text =`
    tokens: list[Token] = field(default_factory=list)

    @property
    def text(self) -> str:
        spaced = (t.form + ("" if t.note("SpaceAfter") == "No" else " ") for t in self.tokens)
        return self.comment or "".join(spaced).rstrip(" ")


def looks_like_conllu(lines: Iterable[str]) -> bool:
    first = next((line for line in lines if line.strip() and not line.startswith("#")), "")
    cells = first.split("\t")
    return len(cells) == _COLUMNS and cells[0].partition("-")[0] == "1"


def sentences(lines: Iterable[str], name: str) -> Iterator[Sentence]:
    sentence, covered, rows, size = Sentence(), 0, 0, 0
    for number, line in enumerate(lines, 1):
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            if key.strip() == "text":
                sentence.comment = value.strip()
        elif line.strip():
            rows, size = rows + 1, size + len(line.encode())
            if rows > MAX_SENTENCE_ROWS or size > MAX_LINE_BYTES:
                raise WorkbenchError(
                    f"{name}, line {number:,}: a sentence may hold at most {MAX_SENTENCE_ROWS:,} "
                    f"rows and {MAX_LINE_BYTES >> 20} MB. Put a blank line after each sentence."
                )
            cells = line.split("\t")
            first, _, last = cells[0].strip().partition("-")
            digits = (first + last).replace(".", "")
            if len(cells) < _COLUMNS or not digits.isdecimal() or len(digits) > 18:
                raise WorkbenchError(
                    f"{name}, line {number:,}: expected CoNLL-U's ten tab-separated columns."
                )
            if not first.isdecimal():  # an empty node has no text
                continue
            if int(first) > covered or not sentence.tokens:
                sentence.tokens.append(Token(cells[1], cells[2], cells[9]))
                covered = int(last) if last.isdecimal() else 0
            else:
                sentence.tokens[-1].parts.append(cells[1])
        elif sentence.tokens:
            yield sentence
            sentence, covered, rows, size = Sentence(), 0, 0, 0
    if sentence.tokens:
        yield sentence


def _read(stream: TextStream, _: str | None) -> Iterator[Texts]:
    for batch in in_batches(
        (s.text, len(s.tokens)) for s in sentences(stream.lines(), stream.name)
    ):
        yield Treebank(batch.strings, batch.initial, np.ones_like(batch.counts), batch.counts)


READER = CorpusReader("CoNLL-U", (".conllu",), _read, lambda head: looks_like_conllu(head.lines))
