"""The user's verdicts and notes on the entries of one tokenizer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Flags, Ints

VERDICTS = {
    "morpheme": "A unit of meaning: a root, an affix or a clitic.",
    "word": "A whole word.",
    "fragment": "A piece of real words that means nothing by itself.",
    "junk": "Noise: markup, a misspelling, or debris of an encoding.",
}


class MarkedEntry(NamedTuple):
    id: int
    token: str  # as spelled in a tokenizer.json
    verdict: str  # empty if it has only a note
    note: str


@dataclass(frozen=True, eq=False)
class MarkTable:
    """Each entry's verdict and note, as places in lists that begin with the empty text."""

    verdicts: Ints
    verdict_texts: list[str]
    notes: Ints
    note_texts: list[str]
    own_tags: Sequence[str]  # of the whole project

    @classmethod
    def of(
        cls, size: int, marked: Sequence[MarkedEntry], own_tags: Sequence[str] = ()
    ) -> "MarkTable":
        tags = {tag: code for code, tag in enumerate(["", *VERDICTS, *own_tags])}
        texts, ids = {"": 0}, [entry.id for entry in marked]
        verdicts, notes = np.zeros((2, size), np.int64)
        verdicts[ids] = [tags[entry.verdict] for entry in marked]
        notes[ids] = [texts.setdefault(entry.note, len(texts)) for entry in marked]
        return cls(verdicts, list(tags), notes, list(texts), own_tags)

    def judged_as(self, verdict: str) -> Flags:
        return np.array([text == verdict for text in self.verdict_texts])[self.verdicts]
