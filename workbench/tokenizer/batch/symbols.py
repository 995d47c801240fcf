"""Words as the ids of their starting symbols."""

import numpy as np

from workbench.core.arrays import Bytes, Ids, Ints
from workbench.core.kernel import kernel, read_character
from workbench.core.packed.strings import Strings
from workbench.core.unicode.properties import CODE_POINTS
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.spelling import BYTE_TOKENS

MISSING = -1


class Symbolizer:
    """`Bpe.symbols` in bulk. With `fallback` off, characters without an entry are `MISSING`."""

    def __init__(self, vocabulary: Vocabulary, fallback: bool = True, fuse: bool = False) -> None:
        before, after = vocabulary.continuation, vocabulary.suffix
        self._end = vocabulary.ids[after] if vocabulary.separate_suffix else MISSING
        after = "" if vocabulary.separate_suffix else after
        # A row for each place in a word: first, inside, last, and alone.
        self._table = np.full((4 if before or after else 1, CODE_POINTS), MISSING, np.int32)
        marks = [("", ""), (before, ""), (before, after), ("", after)]
        for row, (head, tail) in zip(self._table, marks, strict=False):
            size = len(head) + 1 + len(tail)
            for token_id, token in enumerate(vocabulary.findable_tokens):
                if len(token) == size and token.startswith(head) and token.endswith(tail):
                    row[ord(token[len(head)])] = token_id
        self._unknown = vocabulary.unknown_id if fallback else MISSING
        self._bytes = byte_ids(vocabulary) if fallback else np.empty(0, np.int32)
        self._fuse, self._drop = fuse, fallback and vocabulary.unknown is None

    def __call__(self, words: Strings) -> tuple[Ids, Ints]:
        """All the symbols in one array, and where each word's begin."""
        symbols = np.empty(int(words.lengths.sum()) + len(words), np.int32)
        bounds = np.zeros(len(words) + 1, np.int64)
        rules = (self._table, self._bytes, self._unknown, self._fuse, self._drop, self._end)
        _symbolize(words.data, words.starts, words.ends, *rules, symbols, bounds)
        return symbols[: bounds[-1]], bounds


def byte_ids(vocabulary: Vocabulary) -> Ids:
    """The id of each fallback byte; empty without byte fallback. Gemma lacks the tab's."""
    tokens = BYTE_TOKENS if vocabulary.byte_fallback else ()
    return np.array([vocabulary.ids.get(token, MISSING) for token in tokens], np.int32)


@kernel
def _symbolize(
    data: Bytes,
    starts: Ints,
    ends: Ints,
    table: Ids,
    fallback_bytes: Ids,
    unknown: int,
    fuse: bool,
    drop: bool,
    end_symbol: int,
    symbols: Ids,
    bounds: Ints,
) -> None:
    size = 0
    for row in range(len(starts)):
        at, fusing = starts[row], False
        while at < ends[row]:
            code, after = read_character(data, at)
            first, last = at == starts[row], after == ends[row]
            place = (3 if first else 2) if last else (0 if first else 1)
            symbol = table[place & (len(table) - 1), code]
            if symbol == MISSING and len(fallback_bytes):
                for position in range(at, after):
                    symbols[size] = fallback_bytes[data[position]]
                    size += 1
            elif symbol != MISSING or not (drop or fusing):
                symbols[size] = unknown if symbol == MISSING else symbol
                size += 1
            at, fusing = after, fuse and symbol == MISSING
        if end_symbol != MISSING:
            symbols[size] = end_symbol
            size += 1
        bounds[row + 1] = size
