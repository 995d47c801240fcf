"""Unigram for many words: Viterbi along a trie.

All the pieces that are still open take each character together, so their cache misses overlap.
"""

from typing import Any, cast

import numpy as np

from workbench.core.arrays import Bytes, Floats, Ids, Ints, Records
from workbench.core.kernel import EMPTY, helper, kernel, read_character
from workbench.core.packed.strings import Strings
from workbench.tokenizer.batch.symbols import byte_ids
from workbench.tokenizer.batch.trie import ROOT, build_trie, child, expect_child, may_lead_on
from workbench.tokenizer.models.lattice import UNKNOWN
from workbench.tokenizer.models.unigram import Unigram

# A piece: the byte at which it starts, and its node while it is open or its entry once it is not.
PIECE = np.dtype([("start", "i4"), ("what", "i4")], align=True)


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
        self._rules = (build_trie(vocabulary.findable_packed), scores, *fallback)

    def __call__(self, words: Strings) -> tuple[Ids, Ints]:
        positions = int(words.lengths.max(initial=0)) + 1
        last, opened = np.empty((2, positions), PIECE)
        scratch = np.empty(positions, self._precision), last, opened
        ids = np.empty(int(words.lengths.sum()), np.int32)
        bounds = np.zeros(len(words) + 1, np.int64)
        _encode(words.data, words.starts, words.ends, *self._rules, *scratch, ids, bounds)
        return ids[: bounds[-1]].copy(), bounds


@helper
def _relax(best: Floats, last: Records, start: int, end: int, entry: int, score: float) -> None:
    if best[start] + score > best[end]:
        best[end], last[end]["start"], last[end]["what"] = best[start] + score, start, entry


@helper
def _forward(
    word: Bytes,
    trie: Records,
    scores: Floats,
    unknown_score: float,
    best: Floats,
    last: Records,
    opened: Records,
) -> None:
    """For the end of each character: the best score of a path to there, and its last piece."""
    best[0], at, count = 0.0, 0, 0
    following, after = read_character(word, 0)
    while at < len(word):
        code, end = following, after
        if end < len(word):
            following, after = read_character(word, end)
        opened[count]["start"], opened[count]["what"] = at, ROOT
        best[end], kept, entry = -np.inf, 0, EMPTY
        for piece in range(count + 1):
            start, node = opened[piece]["start"], child(trie, opened[piece]["what"], code)
            entry = EMPTY if node == EMPTY else trie[node]["entry"]
            if entry != EMPTY:
                _relax(best, last, start, end, entry, scores[entry])
            if node != EMPTY:
                expect_child(trie, node, following)
                opened[kept]["start"], opened[kept]["what"] = start, node
                kept += may_lead_on(trie, node, following)
        if entry == EMPTY:  # the last piece was this character alone
            _relax(best, last, at, end, UNKNOWN, unknown_score)
        at, count = end, kept


@helper
def write_path(
    word: Bytes, last: Records, fallback_bytes: Ids, unknown: int, ids: Ids, size: int
) -> int:
    """Append the path's ids, and return their new size. It is read from its end, then turned."""
    first, end, before_unknown = size, len(word), False
    while end:
        start, entry = last[end]["start"], last[end]["what"]
        if entry == UNKNOWN and len(fallback_bytes):
            for at in range(end - 1, start - 1, -1):
                ids[size] = fallback_bytes[word[at]]
                size += 1
        elif entry != UNKNOWN or not before_unknown:
            ids[size] = unknown if entry == UNKNOWN else entry
            size += 1
        end, before_unknown = start, entry == UNKNOWN
    for offset in range((size - first) // 2):
        left, right = first + offset, size - 1 - offset
        ids[left], ids[right] = ids[right], ids[left]
    return size


@kernel
def _encode(
    data: Bytes,
    starts: Ints,
    ends: Ints,
    trie: Records,
    scores: Floats,
    unknown_score: float,
    fallback_bytes: Ids,
    unknown: int,
    best: Floats,
    last: Records,
    opened: Records,
    ids: Ids,
    bounds: Ints,
) -> None:
    size = 0
    for row in range(len(starts)):
        word = data[starts[row] : ends[row]]
        if len(word):
            _forward(word, trie, scores, unknown_score, best, last, opened)
        size = write_path(word, last, fallback_bytes, unknown, ids, size)
        bounds[row + 1] = size
