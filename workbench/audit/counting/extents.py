"""Which bytes of its word each token covers. The kernels that cut words give only ids."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from workbench.audit.counting.entry_texts import EntryTexts
from workbench.base.arrays import Bytes, Flags, Ids, Ints
from workbench.base.kernel import helper, kernel
from workbench.base.progress import Progress
from workbench.tokenizer.aligned import Aligned
from workbench.tokenizer.bulk.encode import EncodedTexts
from workbench.tokenizer.models.grams import Ngrams
from workbench.tokenizer.models.unigram import Unigram
from workbench.tokenizer.tokenizer import Tokenizer


@dataclass(frozen=True, eq=False)
class Extents:
    """A value for each of `ids_of_word.values`, in bytes from the beginning of its word."""

    starts: Ints
    ends: Ints


def find_extents(entries: EntryTexts, encoded: EncodedTexts, progress: Progress) -> Extents:
    tokenizer, words, ids = entries.tokenizer, encoded.words, encoded.ids_of_word
    unknown = tokenizer.vocabulary.unknown_id
    ends, fits = np.zeros(len(ids.values), np.int64), np.zeros(len(words), np.bool_)
    text, tokens = (words.data, words.starts, words.ends), (ids.values, ids.bounds)
    spellings = entries.in_words.data, np.append(0, entries.in_words.ends)
    _lay_out(*text, *tokens, *spellings, unknown, ends, fits)
    starts = np.roll(ends, 1)
    starts[ids.bounds[:-1][ids.lengths > 0]] = 0
    if isinstance(tokenizer.model, Ngrams):  # its unknown tokens have a length of their own
        fits[ids.holding(ids.values == unknown)] = False
    for row in np.flatnonzero(~fits & (ids.lengths > 0)).tolist():
        progress.check()
        places = slice(ids.bounds[row], ids.bounds[row + 1])
        word = words[row]
        whole = word in tokenizer.added and ids[row] == [tokenizer.vocabulary.ids[word]]
        found = [(0, len(word.encode()))] if whole else _traced(tokenizer, word)
        starts[places], ends[places] = zip(*found, strict=True)
    return Extents(starts, ends)


def _traced(tokenizer: Tokenizer, word: str) -> Iterator[tuple[int, int]]:
    """The way that always works, for the few words that their tokens do not spell."""
    model, spelled = tokenizer.model, tokenizer.pipeline.spell(Aligned.of(word)).text
    by_line = isinstance(model, Unigram) and model.sums_lines
    pieces = next(model.cut_line([spelled])) if by_line else model.cut(spelled)  # type: ignore[attr-defined]
    sizes = [1] * len(spelled) if len(spelled) > len(word) else [len(c.encode()) for c in word]
    places, done = [0, *accumulate(sizes)], 0
    for piece, following in zip(pieces, [*pieces[1:], None], strict=True):
        start, end = max(places[piece.start], done), places[piece.end]
        shared = following is not None and following.start < piece.end  # bytes of one character
        done = min(start + 1, end) if shared else end
        yield start, done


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
