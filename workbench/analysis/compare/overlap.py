"""The entries that two vocabularies share, by what they stand for and their place in a word."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench.core.arrays import Ints
from workbench.core.packed.chunks import Texts
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.unicode.display import Surface
from workbench.tokenizer.batch.words import split_words
from workbench.tokenizer.identity import identity_of
from workbench.tokenizer.spelling import BYTE_TOKENS, SPACE_MARK
from workbench.tokenizer.tokenizer import Tokenizer

Marking = Literal["start", "end", "none"]
SHARED, FIRST, SECOND = range(3)
ABSENT = -1
_MARK = SPACE_MARK.encode()
_SPECIAL = b"\xff"  # never in UTF-8: keeps a special token apart from the same text


@dataclass(frozen=True, eq=False)
class Overlap:
    """A row for each thing that an entry of either stands for."""

    keys: list[bytes]
    ids: tuple[Ints, Ints]  # of each row, or ABSENT
    rows: tuple[Ints, Ints]  # of each id, or ABSENT for a gap
    marking: Marking  # the edge of a word that both mark

    @property
    def sides(self) -> Ints:
        first, second = self.ids
        return np.where(second == ABSENT, FIRST, np.where(first == ABSENT, SECOND, SHARED))

    @property
    def sizes(self) -> list[int]:
        """How many are shared, the first's own, and the second's own."""
        return list(np.bincount(self.sides, minlength=3).tolist())

    @property
    def repeats(self) -> list[int]:
        """How many entries of each share a row with an earlier one."""
        return [
            int((rows != ABSENT).sum() - (ids != ABSENT).sum())
            for rows, ids in zip(self.rows, self.ids, strict=True)
        ]

    def surface(self, row: int) -> Surface:
        """In one spelling for all tokenizers: `▁the`, `ing`, `est</w>`."""
        key = self.keys[row]
        key = key.removeprefix(_SPECIAL) or key
        ends = self.marking == "end" and key.endswith(b" ")
        return Surface(key[: len(key) - ends].replace(b" ", _MARK), after="</w>" if ends else "")

    def uses(self, side: int, entry_counts: Ints) -> Ints:
        uses = np.zeros(len(self.keys) + 1, np.int64)
        np.add.at(uses, self.rows[side], entry_counts)
        return uses[:-1]


def marking(tokenizer: Tokenizer) -> Marking:
    vocabulary = tokenizer.vocabulary
    if vocabulary.suffix:
        return "end"
    words = (tokenizer.word_surface(w.aligned.text).text for w in tokenizer.words("a b"))
    return "start" if vocabulary.continuation or {" ", SPACE_MARK} & set("".join(words)) else "none"


def overlap(tokenizers: Sequence[Tokenizer], progress: Progress) -> Overlap:
    ours, theirs = map(marking, tokenizers)
    common: Marking = ours if ours == theirs else "none"
    known: dict[bytes, int] = {}
    rows = []
    for tokenizer in tokenizers:
        keys = _keys(tokenizer, common != "none", progress)
        rows.append(np.array([known.setdefault(k, len(known)) if k else ABSENT for k in keys]))
    first, second = (_ids(t, r, len(known)) for t, r in zip(tokenizers, rows, strict=True))
    return Overlap(list(known), (first, second), (rows[0], rows[1]), common)


def _keys(tokenizer: Tokenizer, placed: bool, progress: Progress) -> list[bytes]:
    """Each entry's bytes, with a space where it says that a word begins or ends."""
    vocabulary, keys = tokenizer.vocabulary, list[bytes]()
    unspaced = _lone_characters(tokenizer) if vocabulary.continuation else set()
    for token_id, token in enumerate(vocabulary.tokens):
        if not token_id % 2000:
            progress.update("Matching the entries", token_id / len(vocabulary))
        key, place = identity_of(tokenizer, token)
        if place == "start" and token and token not in unspaced:
            key = b" " + key
        elif place == "end":
            key += b" "
        if place == "special":
            key = _SPECIAL + key
        elif not placed:
            key = key.strip(b" ") or key
        keys.append(key)
    return keys


def _lone_characters(tokenizer: Tokenizer) -> set[str]:
    """Those that are always a word by themselves, as BERT's ideographs and punctuation are."""
    singles = [token for token in tokenizer.vocabulary.tokens if len(token) == 1]
    doubled = Texts.of_lines(Strings.of(character * 2 for character in singles))
    words = np.bincount(split_words(tokenizer.pipeline, doubled).owners, minlength=len(singles))
    return {singles[row] for row in np.flatnonzero(words > 1).tolist()}


def _ids(tokenizer: Tokenizer, rows: Ints, size: int) -> Ints:
    """Of entries that stand for the same, the first; but a letter before its fallback byte."""
    known = tokenizer.vocabulary.ids
    is_byte = np.zeros(len(rows), np.bool_)
    is_byte[[known[token] for token in BYTE_TOKENS if token in known]] = True
    order = np.argsort(is_byte, kind="stable")
    found, first = np.unique(rows[order], return_index=True)
    ids = np.full(size + 1, ABSENT)
    ids[found] = order[first]
    return ids[:-1]
