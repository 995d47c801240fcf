"""SentencePiece's precompiled character map, which T5 and XLM-R normalize with.

It is a double-array trie over UTF-8, then the replacements, each ended by NUL. SentencePiece takes
the longest rule at each position. Hugging Face replaces a short grapheme cluster by the rule for
its shortest beginning, and otherwise goes character by character. Both readings are kept exactly.
"""

import base64
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np
import regex

from workbench.core.arrays import Flags, Ints
from workbench.core.errors import WorkbenchError
from workbench.core.unicode.properties import CODE_POINTS
from workbench.tokenizer.aligned import Aligned, Edit
from workbench.tokenizer.normalizers import Normalizer

# What makes a grapheme cluster of several characters and under six bytes.
CLUSTERING = r"\p{GCB=Extend}\p{GCB=SpacingMark}\p{GCB=ZWJ}\p{GCB=Prepend}\n"
SHORT_CLUSTER = 6  # bytes
_LONGEST_RULE = 32  # characters; bounds the work on a crafted trie
_MOST_STEPS = 1 << 21
_CLUSTER = regex.compile(r"\X")
_DAMAGED = "Its precompiled character map is damaged."


class Rules:
    def __init__(self, blob: bytes) -> None:
        size = int.from_bytes(blob[:4], "little")
        if size % 4 or not 4 <= size <= len(blob) - 4:
            raise WorkbenchError(_DAMAGED)
        units = np.frombuffer(blob, "<u4", size // 4, 4).astype(np.int64)
        self._texts, self._values = blob[4 + size :], units & 0x7FFFFFFF
        self._labels, self._ends_rule = units & 0x800000FF, units & 0x100 > 0
        # Where each node's children are, and at label 0 its value.
        self._bases = np.arange(len(units)) ^ (units >> 10) << ((units & 0x200) >> 6)
        leaves = self._bases[self._ends_rule & (self._labels < 0x100)]
        if (leaves >= len(units)).any() or (self._values[leaves] >= len(self._texts)).any():
            raise WorkbenchError(_DAMAGED)
        try:
            self._replacements = {
                at: self._text_at(at) for at in set(self._values[leaves].tolist())
            }
        except ValueError:
            raise WorkbenchError(_DAMAGED) from None
        nodes, codes = self._after_one_character(np.zeros(1, np.int64))
        rules = zip(codes.tolist(), nodes.tolist(), strict=True)
        self.single = {code: self._result(node) for code, node in rules if self._ends_rule[node]}
        self.followers = self._followers(nodes)
        self.alone: Flags = np.zeros(CODE_POINTS, np.bool_)  # those with a rule of their own
        self.alone[list(self.single)] = True
        self.ruled: Flags = self.alone | self.followers
        # `re` tests a class quickly only up to U+FFFF, so all that lies beyond counts as ruled.
        listed = re.escape("".join(map(chr, np.flatnonzero(self.ruled[:0x10000]))))
        self.search = re.compile(f"[{listed}\U00010000-\U0010ffff]").search

    def _text_at(self, at: int) -> str:
        return self._texts[at : self._texts.index(0, at, at + 1024)].decode()

    def _result(self, node: int) -> str:
        return self._replacements[self._values.item(self._bases.item(node))]

    def _after_one_character(self, nodes: Ints) -> tuple[Ints, Ints]:
        """Every node that one character leads to from these, with that character."""

        def step(parents: Ints, labels: Ints) -> tuple[Ints, Ints, Ints]:
            if len(parents) * len(labels) > 8 * _MOST_STEPS:
                raise WorkbenchError(_DAMAGED)
            children = self._bases[parents, None] ^ labels
            fits = (children < len(self._labels)) & (
                self._labels.take(children, mode="clip") == labels
            )
            rows, columns = np.nonzero(fits)
            return children[rows, columns], rows, labels[columns]

        nodes, _, leads = step(nodes, np.r_[1:0x80, 0xC2:0xF5])
        left = np.searchsorted([0x80, 0xE0, 0xF0], leads, "right")
        codes = leads & (0x7F >> (left + (left > 0)))
        found = [(nodes[left == 0], codes[left == 0])]
        while (going := left > 0).any():
            nodes, rows, labels = step(nodes[going], np.arange(0x80, 0xC0))
            codes, left = codes[going][rows] << 6 | labels & 0x3F, left[going][rows] - 1
            found.append((nodes[left == 0], codes[left == 0]))
        nodes, codes = (np.concatenate(column) for column in zip(*found, strict=True))
        valid = (codes < CODE_POINTS) & (codes >> 11 != 0xD800 >> 11)
        return nodes[valid], codes[valid]

    def _followers(self, nodes: Ints) -> Flags:
        """The characters that are not the first of their rule."""
        flags, seen = np.zeros(CODE_POINTS, np.bool_), np.zeros(len(self._labels), np.bool_)
        for _ in range(_LONGEST_RULE):
            nodes = np.unique(nodes[~seen[nodes]])
            if not len(nodes):
                return flags
            seen[nodes] = True
            nodes, codes = self._after_one_character(nodes)
            flags[codes] = True
        raise WorkbenchError(f"Its character map has a rule of over {_LONGEST_RULE} characters.")

    def matches(self, text: str, start: int = 0) -> Iterator[tuple[int, str]]:
        """The end and the replacement of each rule that fits at a position, shortest first."""
        node = 0
        for end, character in enumerate(text[start : start + _LONGEST_RULE], start + 1):
            for byte in character.encode():
                node = self._bases.item(node) ^ byte
                if not byte or node >= len(self._labels) or self._labels.item(node) != byte:
                    return
            if self._ends_rule[node]:
                yield end, self._result(node)


@lru_cache(8)
def _rules(blob: str) -> Rules:
    try:
        return Rules(base64.b64decode(blob, validate=True))
    except ValueError:
        raise WorkbenchError(_DAMAGED) from None


@dataclass(frozen=True)
class CharsMap(Normalizer):
    blob: str = field(repr=False)  # in base64
    reading: Literal["sentencepiece", "hugging-face"]
    # Hugging Face's offsets: of two characters that compose, the second belongs to no token.
    by_position: bool = False

    @cached_property
    def rules(self) -> Rules:
        return _rules(self.blob)

    def apply(self, text: Aligned, initial: bool = True) -> Aligned:
        edits = self._edits(text.text)
        return text.edited(_by_position(edits) if self.by_position else edits)

    def rewrite(self, text: str) -> str:
        parts, done = list[str](), 0
        for start, end, new in self._edits(text):
            parts += (text[done:start], new)
            done = end
        return "".join(parts) + text[done:]

    def _edits(self, text: str) -> Iterator[Edit]:
        if not self.rules.search(text):
            return iter(())
        return self._longest(text) if self.reading == "sentencepiece" else self._by_cluster(text)

    def _longest(self, text: str) -> Iterator[Edit]:
        rules, at = self.rules, 0
        while found := rules.search(text, at):
            # A rule may begin one character earlier, with one that has no rule of its own.
            start = max(at, found.start() - 1)
            at, new = max(rules.matches(text, start), default=(start + 1, None))
            if new is not None:
                yield start, at, new

    def _by_cluster(self, text: str) -> Iterator[Edit]:
        rules = self.rules
        for cluster in _CLUSTER.finditer(text, concurrent=False):
            old, start = cluster[0], cluster.start()
            short = len(old) > 1 and len(old.encode()) < SHORT_CLUSTER
            if short and (rule := next(rules.matches(old), None)):
                yield start, cluster.end(), rule[1]
                continue
            for at, character in enumerate(old, start):
                if (new := rules.single.get(ord(character))) is not None:
                    yield at, at + 1, new


def _by_position(edits: Iterator[Edit]) -> Iterator[Edit]:
    for start, end, new in edits:
        for k in range(end - start):
            yield start + k, start + k + 1, new[k:] if start + k == end - 1 else new[k : k + 1]
