"""Continued training: the merge trainer, started from words as a vocabulary already cuts them."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from workbench.core.arrays import Flags, Ints, bounds_of
from workbench.core.limits import MAX_VOCABULARY
from workbench.core.packed.rows import Rows
from workbench.core.progress import Progress
from workbench.editing.draft import SIDES, Addition
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.spelling import BYTE_TOKENS
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.tokenizer.typed_entries import is_reserved, marked
from workbench.training.alphabet import Alphabet, SpelledWords
from workbench.training.merging.layout import lay_out
from workbench.training.merging.merger import Merger, Outcome
from workbench.training.settings import Settings


def seams_at(tokenizer: Tokenizer, cuts: Rows, boundaries: Sequence[Rows]) -> Flags:
    """For each piece of the words: whether it ends at a boundary, counted in starting symbols."""
    if not boundaries:
        return np.zeros(len(cuts.values), np.bool_)
    used, lengths = np.unique(cuts.values), np.zeros(len(tokenizer.vocabulary), np.int64)
    lengths[used] = [_length(tokenizer, token) for token in tokenizer.spell(used.tolist())]
    running = bounds_of(lengths[cuts.values])
    ends = Rows(running[1:] - np.repeat(running[cuts.bounds[:-1]], cuts.lengths), cuts.bounds)
    return np.isin(_keys(ends), np.concatenate(list(map(_keys, boundaries))))


def _keys(places: Rows) -> Ints:
    keys: Ints = np.repeat(np.arange(len(places)), places.lengths) << 32 | places.values
    return keys


def _length(tokenizer: Tokenizer, token: str) -> int:
    """A character that falls back to bytes is counted at the first of them."""
    if not is_reserved(tokenizer, token):
        return len(marked(tokenizer.vocabulary, token).body)
    return int(token not in BYTE_TOKENS[0x80:0xC0])


def stretches(
    cuts: Rows, counts: Ints, in_scope: Flags, barred: Flags, last: Flags
) -> SpelledWords:
    """The words in pieces, parted at each seam that no merge may close.

    `in_scope` and `barred` are by id. `last` is by piece, for those that end at a boundary.
    """
    ids = cuts.values
    left, right = ids[:-1], ids[1:]
    begins = np.ones(len(ids) + 1, np.bool_)
    begins[1:-1] = barred[left] | barred[right] | ~(in_scope[left] | in_scope[right]) | last[:-1]
    begins[cuts.bounds] = True
    bounds = np.flatnonzero(begins)
    lengths = np.diff(bounds)
    long = lengths > 1
    owners = np.searchsorted(cuts.bounds, bounds[:-1][long], "right") - 1
    return SpelledWords(ids[np.repeat(long, lengths)], bounds_of(lengths[long]), counts[owners])


def further_merges(
    vocabulary: Vocabulary,
    words: SpelledWords,
    wanted: int,
    min_count: int,
    max_length: int | None,
    skipped: Collection[str],
    progress: Progress,
) -> list[Addition]:
    """The merges that make up to `wanted` new entries, the commonest pair first.

    None remakes an old entry, on which old merges could then act again.
    """
    if not len(words.symbols):
        return []
    taken = replace(vocabulary, tokens=[*vocabulary.tokens, *skipped])
    size = min(len(taken) + wanted, MAX_VOCABULARY + len(skipped))
    settings = Settings(size=size, min_count=min_count, max_length=max_length)
    lengths = None
    if max_length:
        lengths = np.array([len(marked(taken, token).body) for token in taken.tokens], np.int64)
    alphabet, layout = Alphabet(taken, len(taken), 0, ()), lay_out(words, in_order=False)
    trainer = Merger(settings, alphabet, layout, 1, progress, lengths)
    while trainer.advance() == Outcome.PAUSED:
        progress.update("Training", trainer.done / wanted, f"{trainer.done:,} merges")
    steps, tokens = trainer.steps, trainer.vocabulary.tokens
    saved = (-np.diff(steps["tokens"], prepend=trainer.start_tokens)).tolist()
    return [
        Addition(tokens[made], "suggested", (tokens[left], tokens[right]), 0.0, count, 0, saves)
        for (left, right, made, count), saves in zip(
            steps[[*SIDES, "count"]].tolist(), saved, strict=True
        )
    ]
