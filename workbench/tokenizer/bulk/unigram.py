"""Unigram for many words: Viterbi along a trie."""

from typing import Any, cast

import numpy as np

from workbench.base.arrays import Bytes, Floats, Ids, Ints
from workbench.base.kernel import EMPTY, helper, kernel, pair_key, pair_slot, read_character
from workbench.text.strings import Strings
from workbench.tokenizer.bulk.symbols import byte_ids
from workbench.tokenizer.bulk.trie import ROOT, build_trie
from workbench.tokenizer.models.unigram import UNKNOWN, Unigram

_START, _ENTRY = range(2)


class UnigramEncoder:
    def __init__(self, model: Unigram) -> None:
        vocabulary = model.vocabulary
        self._precision: Any = np.float32 if model.sums_lines else np.float64
        scores: Floats = np.array(model.scores, self._precision)
        fallback = (
            cast(float, self._precision(model.unknown_score)),
            byte_ids(vocabulary),
            vocabulary.unknown_id,
        )
        self._rules = (*build_trie(vocabulary.findable_packed), scores, *fallback)

    def __call__(self, words: Strings) -> tuple[Ids, Ints]:
        positions = int(words.lengths.max(initial=0)) + 1
        best, last = np.empty(positions, self._precision), np.empty((positions, 2), np.int64)
        ids = np.empty(int(words.lengths.sum()), np.int32)
        bounds = np.zeros(len(words) + 1, np.int64)
        _encode(words.data, words.starts, words.ends, *self._rules, best, last, ids, bounds)
        return ids[: bounds[-1]].copy(), bounds


@helper
def _relax(best: Floats, last: Ints, start: int, end: int, entry: int, score: float) -> None:
    if best[start] + score > best[end]:
        best[end], last[end, _START], last[end, _ENTRY] = best[start] + score, start, entry


@kernel
def _encode(
    data: Bytes,
    starts: Ints,
    ends: Ints,
    children: Ints,
    entries: Ids,
    scores: Floats,
    unknown_score: float,
    fallback_bytes: Ids,
    unknown: int,
    best: Floats,
    last: Ints,
    ids: Ids,
    bounds: Ints,
) -> None:
    size = 0
    for row in range(len(starts)):
        word = data[starts[row] : ends[row]]
        for at in range(len(word) + 1):
            best[at] = -np.inf if at else 0.0
        start = 0
        while start < len(word):
            after_first = read_character(word, start)[1]
            node, at, known = ROOT, start, False
            while node != EMPTY and at < len(word):
                code, at = read_character(word, at)
                node = children[pair_slot(children, pair_key(node, code)), 1]
                if node != EMPTY and entries[node] != EMPTY:
                    _relax(best, last, start, at, entries[node], scores[entries[node]])
                    known |= at == after_first
            if not known:
                _relax(best, last, start, after_first, UNKNOWN, unknown_score)
            start = after_first
        # The path is read from its end, and then turned round.
        end, before_unknown = len(word), False
        while end:
            start, entry = last[end, _START], last[end, _ENTRY]
            if entry == UNKNOWN and len(fallback_bytes):
                for at in range(end - 1, start - 1, -1):
                    ids[size] = fallback_bytes[word[at]]
                    size += 1
            elif entry != UNKNOWN or not before_unknown:
                ids[size] = unknown if entry == UNKNOWN else entry
                size += 1
            end, before_unknown = start, entry == UNKNOWN
        for offset in range((size - bounds[row]) // 2):
            left, right = bounds[row] + offset, size - 1 - offset
            ids[left], ids[right] = ids[right], ids[left]
        bounds[row + 1] = size
