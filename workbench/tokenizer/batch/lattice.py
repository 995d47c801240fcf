"""Unigram's sampling for many words: forward filtering, backward sampling. See `Lattice.sample`.

The sums are made once for each distinct word. No edge is stored: the pieces that end at a position
are found, shortest first, by reading leftwards along a trie of the reversed entries.
"""

import math

import numpy as np

from workbench.core.arrays import Bytes, Floats, Ids, Ints, Records, bounds_of
from workbench.core.kernel import EMPTY, helper, kernel, read_character
from workbench.core.packed.strings import Strings
from workbench.tokenizer.batch.draws import draw
from workbench.tokenizer.batch.symbols import byte_ids
from workbench.tokenizer.batch.trie import ROOT, build_trie, child, may_lead_on
from workbench.tokenizer.batch.unigram import PIECE, write_path
from workbench.tokenizer.models.lattice import UNKNOWN
from workbench.tokenizer.models.unigram import Unigram

_NO_PIECE = -2


class UnigramSampler:
    def __init__(self, model: Unigram, alpha: float) -> None:
        vocabulary = model.vocabulary
        self._trie = build_trie(Strings.of(token[::-1] for token in vocabulary.findable_tokens))
        # The log of each entry's weight. As an index, UNKNOWN is the last.
        self._logs = alpha * np.append(model.scores, model.unknown_score).astype(np.float64)
        self._fallback = byte_ids(vocabulary), vocabulary.unknown_id

    def __call__(self, words: Strings, numbers: Ints, keys: Ints) -> tuple[Ids, Ints]:
        lengths = words.lengths
        firsts = bounds_of(lengths + 1)  # of each word's sums
        sums = np.zeros(firsts[-1])
        lattices = words.data, words.starts, words.ends, self._trie, self._logs, sums, firsts
        _filter(*lattices)
        last = np.empty(lengths.max(initial=0) + 1, PIECE)
        ids = np.empty(lengths[numbers].sum(), np.int32)
        bounds = np.zeros(len(numbers) + 1, np.int64)
        _sample(*lattices, numbers, keys, *self._fallback, last, ids, bounds)
        return ids[: bounds[-1]], bounds


@helper
def _lengthen(word: Bytes, start: int, node: int, trie: Records) -> tuple[int, int, int]:
    """A piece with the character before it: its start, its node and its entry."""
    start -= 1
    while word[start] & 0xC0 == 0x80:
        start -= 1
    code = read_character(word, start)[0]
    longer = child(trie, node, code) if may_lead_on(trie, node, code) else EMPTY
    if longer != EMPTY and trie[longer]["entry"] != EMPTY:
        return start, longer, int(trie[longer]["entry"])
    return start, longer, UNKNOWN if node == ROOT else _NO_PIECE


@helper
def _log_sum(word: Bytes, end: int, trie: Records, logs: Floats, sums: Floats) -> float:
    """The log of the summed weight of all paths up to a position."""
    start, node, entry = _lengthen(word, end, ROOT, trie)
    top, total = sums[start] + logs[entry], 1.0  # in units of the greatest weight so far
    while start and node != EMPTY:
        start, node, entry = _lengthen(word, start, node, trie)
        if entry != _NO_PIECE:
            log = sums[start] + logs[entry]
            ratio = math.exp(-abs(log - top))
            total = total * ratio + 1 if log > top else total + ratio
            top = max(top, log)
    return float(top + math.log(total))


@helper
def _choose(
    word: Bytes, end: int, chance: float, trie: Records, logs: Floats, sums: Floats
) -> tuple[int, int]:
    """The start and the entry of a piece that ends here. The lowest chances take the longest."""
    start, node, chosen, rest = end, ROOT, (0, UNKNOWN), 1 - chance
    while rest > 0 and start and node != EMPTY:
        start, node, entry = _lengthen(word, start, node, trie)
        if entry != _NO_PIECE:
            chosen = start, entry
            rest -= math.exp(sums[start] + logs[entry] - sums[end])
    return chosen


@kernel
def _filter(
    data: Bytes, starts: Ints, ends: Ints, trie: Records, logs: Floats, sums: Floats, firsts: Ints
) -> None:
    for row in range(len(starts)):
        word, own, end = data[starts[row] : ends[row]], sums[firsts[row] :], 0
        while end < len(word):
            end = read_character(word, end)[1]
            own[end] = _log_sum(word, end, trie, logs, own)


@kernel
def _sample(
    data: Bytes,
    starts: Ints,
    ends: Ints,
    trie: Records,
    logs: Floats,
    sums: Floats,
    firsts: Ints,
    numbers: Ints,
    keys: Ints,
    fallback_bytes: Ids,
    unknown: int,
    last: Records,
    ids: Ids,
    bounds: Ints,
) -> None:
    for row in range(len(numbers)):
        number, key = numbers[row], keys[row]
        word, own = data[starts[number] : ends[number]], sums[firsts[number] :]
        end = len(word)
        while end:
            chance, key = draw(key)
            start, entry = _choose(word, end, chance, trie, logs, own)
            last[end]["start"], last[end]["what"] = start, entry
            end = start
        bounds[row + 1] = write_path(word, last, fallback_bytes, unknown, ids, bounds[row])
