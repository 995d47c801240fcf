"""WordPiece for many words: the longest match along a trie."""

import numpy as np

from workbench.core.arrays import Ids, Ints, Records
from workbench.core.kernel import EMPTY, kernel
from workbench.core.packed.string_kernels import code_points, pack
from workbench.core.packed.strings import Strings
from workbench.tokenizer.batch.trie import ROOT, build_trie, child, descend, may_lead_on
from workbench.tokenizer.models.wordpiece import WordPiece


class WordPieceEncoder:
    def __init__(self, model: WordPiece) -> None:
        vocabulary = model.vocabulary
        self._suffix = vocabulary.suffix
        mark, _ = code_points(Strings.of([vocabulary.continuation]))
        # No piece ends inside </w>, nor just before it where it is fused to the last character.
        closed = len(vocabulary.suffix) - vocabulary.separate_suffix
        longest = (1 << 62) if model.max_word is None else model.max_word + len(vocabulary.suffix)
        self._rules = (
            build_trie(vocabulary.findable_packed),
            mark,
            closed,
            longest,
            vocabulary.unknown_id,
        )

    def __call__(self, words: Strings) -> tuple[Ids, Ints]:
        codes, bounds = code_points(
            pack(words, self._suffix, after=True) if self._suffix else words
        )
        ids, out_bounds = np.empty(len(codes), np.int32), np.zeros_like(bounds)
        _encode(codes, bounds, *self._rules, ids, out_bounds)
        return ids[: out_bounds[-1]].copy(), out_bounds


@kernel
def _encode(
    codes: Ids,
    bounds: Ints,
    trie: Records,
    mark: Ids,
    closed: int,
    longest: int,
    unknown: int,
    ids: Ids,
    out_bounds: Ints,
) -> None:
    continued, size = descend(trie, mark, 0, len(mark)), 0
    for row in range(len(bounds) - 1):
        start, stop = bounds[row], bounds[row + 1]
        failed = stop - start > longest
        while start < stop and not failed:
            node, at, failed = ROOT if start == bounds[row] else continued, start, True
            while node != EMPTY and at < stop and may_lead_on(trie, node, codes[at]):
                node, at = child(trie, node, codes[at]), at + 1
                entry = EMPTY if node == EMPTY else trie[node]["entry"]
                if entry != EMPTY and not stop - closed <= at < stop:
                    ids[size], start, failed = entry, at, False
            size += 1
        if failed:
            ids[out_bounds[row]], size = unknown, out_bounds[row] + 1
        out_bounds[row + 1] = size
