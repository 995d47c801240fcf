"""Which bytes of its word each token covers. The kernels that cut words give only ids."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate

import numpy as np

from workbench.core.arrays import Bytes, Flags, Ids, Ints
from workbench.core.kernel import helper, kernel
from workbench.core.packed.rows import Rows
from workbench.core.packed.strings import Strings
from workbench.core.progress import current_progress
from workbench.tokenizer.aligned import Aligned
from workbench.tokenizer.batch.surfaces import marks_as_spaces, surfaces
from workbench.tokenizer.decoder import Decoder
from workbench.tokenizer.models.base import Cutter
from workbench.tokenizer.models.vocabulary import Piece
from workbench.tokenizer.tokenizer import Tokenizer

RowCutter = Callable[[int, str], list[Piece]]


class ExtentFinder:
    """`cutter` is what cut the words, if the model did not."""

    def __init__(self, tokenizer: Tokenizer, cutter: Cutter | None = None) -> None:
        self._tokenizer, self._cutter, respell = tokenizer, cutter, tokenizer.pipeline.respell
        spelled = surfaces(replace(tokenizer, decoder=Decoder(byte_level=respell == "bytes"))).data
        spelled = marks_as_spaces(spelled) if respell == "spaces" else spelled
        self._spellings = spelled.data, np.append(0, spelled.ends)

    def __call__(
        self, words: Strings, added: Flags, ids: Rows, cut_row: RowCutter | None = None
    ) -> tuple[Ints, Ints]:
        """A start and an end for each id, in bytes of its word, which is not yet respelled.

        `cut_row` is what cut the words, if their cuts depend on where they stand.
        """
        unknown = self._tokenizer.vocabulary.unknown_id
        ends, fits = np.zeros(len(ids.values), np.int64), np.zeros(len(words), np.bool_)
        text, tokens = (words.data, words.starts, words.ends), (ids.values, ids.bounds)
        _lay_out(*text, *tokens, *self._spellings, unknown, ends, fits)
        if self._tokenizer.model.stride:  # its unknowns have a length of their own
            fits[ids.holding(ids.values == unknown)] = False
        ends[ids.bounds[:-1][added]] = words.lengths[added]
        starts = np.roll(ends, 1)
        starts[ids.bounds[:-1][ids.lengths > 0]] = 0
        for row in np.flatnonzero(~fits & ~added & (ids.lengths > 0)).tolist():
            current_progress().check()
            places = slice(ids.bounds[row], ids.bounds[row + 1])
            cut = partial(cut_row, row) if cut_row else self._cut
            starts[places], ends[places] = zip(*self._traced(words[row], cut), strict=True)
        return starts, ends

    def _traced(self, word: str, cut: Cutter) -> Iterator[tuple[int, int]]:
        """The way that always works, for the few words that their tokens do not spell."""
        spelled = self._tokenizer.pipeline.spell(Aligned.of(word)).text
        sizes = [1] * len(spelled) if len(spelled) > len(word) else [len(c.encode()) for c in word]
        pieces, places, done = cut(spelled), [0, *accumulate(sizes)], 0
        for piece, following in zip(pieces, [*pieces[1:], None], strict=True):
            start, end = max(places[piece.start], done), places[piece.end]
            shared = following is not None and following.start < piece.end  # of one character
            done = min(start + 1, end) if shared else end
            yield start, done

    def _cut(self, spelled: str) -> list[Piece]:
        if self._cutter:
            return self._cutter(spelled)
        return next(self._tokenizer.model.tokenize_line([spelled]))


@helper
def _matches(data: Bytes, at: int, end: int, spellings: Bytes, start: int, stop: int) -> bool:
    if at + stop - start > end:
        return False
    while start < stop and data[at] == spellings[start]:
        at, start = at + 1, start + 1
    return start == stop


@kernel
def _lay_out(
    data: Bytes,
    starts: Ints,
    ends: Ints,
    ids: Ids,
    bounds: Ints,
    spellings: Bytes,
    spelling_bounds: Ints,
    unknown: int,
    token_ends: Ints,
    fits: Flags,
) -> None:
    """Lay tokens end to end. An unknown one takes characters until the next token fits."""
    for row in range(len(starts)):
        at, end, good, last = starts[row], ends[row], True, bounds[row + 1] - 1
        for k in range(bounds[row], last + 1):
            if ids[k] != unknown:
                start, stop = spelling_bounds[ids[k]], spelling_bounds[ids[k] + 1]
                good &= _matches(data, at, end, spellings, start, stop)
                at += stop - start
            elif k == last:
                good, at = good and at < end, end
            else:
                start, stop = spelling_bounds[ids[k + 1]], spelling_bounds[ids[k + 1] + 1]
                good, at = good and start < stop, at + 1
                while at < end and (
                    data[at] & 0xC0 == 0x80
                    or not (
                        ids[k + 1] == unknown or _matches(data, at, end, spellings, start, stop)
                    )
                ):
                    at += 1
            token_ends[k] = at - starts[row]
        fits[row] = good and at == end
