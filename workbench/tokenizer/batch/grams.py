"""Whole words and n-grams for many words: spell the stretches, then look them up."""

import numpy as np

from workbench.core.arrays import Bytes, Flags, Ids, Ints, bounds_of
from workbench.core.kernel import kernel, read_character
from workbench.core.packed.interner import Interner
from workbench.core.packed.string_kernels import pack
from workbench.core.packed.strings import Strings
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.models.whole_words import LEADS, WholeWords

_MARK, _SPACE = map(ord, LEADS)
WHOLE = 1 << 40  # as n: longer than any word


class GramEncoder:
    def __init__(self, model: WholeWords) -> None:
        self._vocabulary = model.vocabulary
        self._n = model.stride or WHOLE
        self._ids = Interner()
        self._ids.add(Strings.of(model.vocabulary.tokens))

    def __call__(self, words: Strings) -> tuple[Ids, Ints]:
        everything = np.ones(len(words), np.bool_)
        listed = self._ids.find(spell_grams(self._vocabulary, words, WHOLE, everything)[0]) >= 0
        grams, owners = spell_grams(self._vocabulary, words, self._n, listed)
        ids = self._ids.find(grams).astype(np.int32)
        ids[ids < 0] = self._vocabulary.unknown_id
        return ids, bounds_of(np.bincount(owners, minlength=len(words)))


def spell_grams(
    vocabulary: Vocabulary, words: Strings, n: int, whole: Flags
) -> tuple[Strings, Ints]:
    """The n-grams of the words, with their marks, and the word of each."""
    spans = np.empty((3, int(words.lengths.sum())), np.int64)
    size = _cut(words.data, words.starts, words.ends, n, whole, spans)
    starts, ends, owners = spans[:, :size]
    grams = Strings(words.data, starts, ends)
    if vocabulary.continuation:
        grams = pack(grams, vocabulary.continuation, starts > words.starts[owners])
    elif vocabulary.suffix:
        grams = pack(grams, vocabulary.suffix, ends == words.ends[owners], after=True)
    return grams, owners


@kernel
def _cut(data: Bytes, starts: Ints, ends: Ints, n: int, whole: Flags, spans: Ints) -> int:
    size = 0
    for row in range(len(starts)):
        start = starts[row]
        while start < ends[row]:
            at, wanted = start, WHOLE if whole[row] else n
            wanted += start == starts[row] and read_character(data, start)[0] in (_MARK, _SPACE)
            while wanted and at < ends[row]:
                at, wanted = read_character(data, at)[1], wanted - 1
            spans[0, size], spans[1, size], spans[2, size] = start, at, row
            start, size = at, size + 1
    return size
