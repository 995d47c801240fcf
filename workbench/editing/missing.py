"""The characters that a vocabulary lacks for some words, the most useful first."""

import heapq
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from workbench.core.arrays import Flags, Ints, sum_by
from workbench.core.packed.rows import Rows
from workbench.core.packed.string_kernels import code_points
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.editing.draft import Addition
from workbench.tokenizer.batch.symbols import byte_ids
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.tokenizer import Tokenizer

_CONTINUES, _ENDS = 1, 2


def missing_symbols(
    tokenizer: Tokenizer,
    words: Strings,
    counts: Ints,
    cuts: Rows,
    admits: Callable[[Sequence[str]], Flags],
    progress: Progress,
) -> list[Addition]:
    """`words` are as the model sees them, and `cuts` their present ids."""
    model, vocabulary = tokenizer.model, tokenizer.vocabulary
    if not model.by_merges:  # a longer entry may cover a character that has none of its own
        failing = [vocabulary.unknown_id, *byte_ids(vocabulary).tolist()]
        rows = cuts.holding(np.isin(cuts.values, failing))
        words, counts = words.take(rows), counts[rows]
    symbols, places = _symbols(vocabulary, words)
    lacking = np.array([symbol not in vocabulary.findable for symbol in symbols], np.bool_)
    owners = np.repeat(np.arange(len(words)), places.lengths)
    uses = sum_by(places.values, counts[owners], len(symbols))
    wanted = lacking & admits(symbols)
    wanted &= np.array([symbol not in vocabulary.ids for symbol in symbols], np.bool_)
    if model.fails_whole_words:
        hopeless = places.lengths > (model.max_word or places.lengths.max(initial=0))
        hopeless[owners[(lacking & ~wanted)[places.values]]] = True
        needs = wanted[places.values] & ~hopeless[owners]
        cures = _cover(owners[needs], places.values[needs], counts, uses, progress)
        return [
            Addition(symbols[k], "character", occurrences=int(uses[k]), unknowns=cured)
            for k, cured in cures
        ]
    order = np.flatnonzero(wanted)[np.argsort(-uses[wanted], kind="stable")]
    return [_character(vocabulary, symbols[k], int(uses[k])) for k in order.tolist()]


def _character(vocabulary: Vocabulary, symbol: str, uses: int) -> Addition:
    if not vocabulary.byte_fallback:
        return Addition(symbol, "character", occurrences=uses, unknowns=uses)
    return Addition(symbol, "character", occurrences=uses, tokens=uses * (len(symbol.encode()) - 1))


def _symbols(vocabulary: Vocabulary, words: Strings) -> tuple[list[str], Rows]:
    """The distinct starting symbols, and each word as numbers of those."""
    codes, bounds = code_points(words)
    keys = codes << 2
    if vocabulary.continuation:
        keys |= _CONTINUES
        keys[bounds[:-1]] -= _CONTINUES
    elif vocabulary.boundary == "suffix":
        keys[bounds[1:] - 1] |= _ENDS
    present = np.bincount(keys) > 0
    symbols = [
        vocabulary.continuation * (key & _CONTINUES)
        + chr(key >> 2)
        + (vocabulary.suffix if key & _ENDS else "")
        for key in np.flatnonzero(present).tolist()
    ]
    return symbols, Rows((np.cumsum(present, dtype=np.int32) - 1)[keys], bounds)


def _cover(
    owners: Ints, symbols: Ints, counts: Ints, uses: Ints, progress: Progress
) -> Iterator[tuple[int, int]]:
    """A WordPiece word stays unknown until it has all its symbols.

    Each turn takes the symbol that completes the most words, or among equals the commonest.
    """
    pairs = np.unique(symbols.astype(np.int64) << 32 | owners)
    symbols, owners = pairs >> 32, pairs & 0xFFFFFFFF
    starts = np.searchsorted(symbols, np.arange(len(uses) + 1))
    left = np.bincount(owners, minlength=len(counts))
    last = sum_by(owners, symbols, len(counts))  # with one symbol left, their sum is that one
    cures = sum_by(last[left == 1], counts[left == 1], len(uses))
    waiting = set(np.unique(symbols).tolist())
    queue = sorted((-cures.item(k), -uses.item(k), k) for k in waiting)
    while waiting:
        _, _, symbol = heapq.heappop(queue)  # gains only rise, so the newest copy comes first
        if symbol not in waiting:
            continue
        progress.check()
        waiting.remove(symbol)
        yield symbol, cures.item(symbol)
        words = owners[starts[symbol] : starts[symbol + 1]]
        left[words] -= 1
        last[words] -= symbol
        nearly = words[left[words] == 1]
        np.add.at(cures, last[nearly], counts[nearly])
        for other in set(last[nearly].tolist()):
            heapq.heappush(queue, (-cures.item(other), -uses.item(other), other))
