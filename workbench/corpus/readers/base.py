"""What every corpus reader offers."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import regex

from workbench.core.arrays import Ints
from workbench.core.errors import WorkbenchError
from workbench.core.packed.chunks import Texts
from workbench.core.packed.strings import Strings
from workbench.corpus.decoding import TextStream
from workbench.corpus.sources import Source

_BATCH_LINES, _BATCH_CHARACTERS = 4096, 1 << 20


class Opening(NamedTuple):
    """The beginning of a file, roughly decoded."""

    text: str
    lines: list[str]  # the first few that are not blank


Analysed = tuple[str, tuple[str, ...]]  # a word and its morphemes


@dataclass(eq=False)
class Tier:
    name: str
    language: str | None = None
    lines: dict[int, str] = field(default_factory=dict)  # by the number of their unit
    analyses: list[Analysed] = field(default_factory=list)


@dataclass(frozen=True)
class Tiers:
    all: list[Tier]
    usual: list[Tier]  # what is read if no tier is named
    in_step: bool = False  # they are translations: lines of one number are the same sentence


@dataclass(frozen=True)
class CorpusReader:
    label: str
    suffixes: tuple[str, ...]
    # From a file, and the field that the user named. `TextStream.pieces` gives the bare bytes.
    read: Callable[[TextStream, str | None], Iterator[Texts]]
    # Whether a file that is named as plain text is really of this format.
    sniff: Callable[[Opening], bool] = lambda _: False
    # Whether a file with one of its suffixes belongs to the corpus, if it lies in a folder.
    wanted: Callable[[Source], bool] = lambda _: True
    field_hint: str = ""  # what is read if no field is named; nothing for a format without fields
    gives_counts: bool = False  # words with their counts, rather than lines
    # For a file that holds several texts, such as a transcription and its glosses.
    tiers: Callable[[TextStream], Tiers] | None = None
    interlinear: bool = False  # its tiers may have analyses


@dataclass(frozen=True, eq=False)
class Treebank(Texts):
    """Lines whose words someone has marked, which text without spaces needs."""

    words: Ints


class NoSuchField(WorkbenchError):
    def __init__(self, message: str, fields: list[str]) -> None:
        super().__init__(message)
        self.fields = fields


DEFAULT_FIELD = "text"

_SENTENCE_END = regex.compile(r"[\p{Sentence_Terminal}།…][\p{Quotation_Mark})]*$")


def in_batches(rows: Iterable[tuple[str, int]]) -> Iterator[Texts]:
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


def as_lines(lines: Iterable[str]) -> Iterator[Texts]:
    return in_batches((line, 1) for line in lines)


def is_sentence(text: str) -> bool:
    """Rather than a word, a name or a label."""
    return len(text.split(None, 3)) > 3 or ends_sentence(text)


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text.rstrip()[-4:]))
