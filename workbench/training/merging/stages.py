"""A run of merges from its start: classic or by parity, within words and then across them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from workbench.core.arrays import Ints, Records
from workbench.core.limits import MAX_VOCABULARY
from workbench.core.packed.rows import Rows
from workbench.core.progress import Progress
from workbench.tokenizer.batch.encode import BatchEncoder
from workbench.tokenizer.models.base import NO_TIER, Model
from workbench.tokenizer.models.bpe import Bpe
from workbench.training.alphabet import Alphabet, SpelledWords, join_words, parted, spell_words
from workbench.training.history import STEP
from workbench.training.merging.layout import CellLayout, lay_out
from workbench.training.merging.merger import Merger, Outcome
from workbench.training.merging.parity import ParityMerger
from workbench.training.settings import Settings
from workbench.training.start import Start
from workbench.training.words import TrainingWords

MOST_WORDS = 4  # in an entry that spans them


class MergeRun:
    """It has one stage, or two if it spans words (SuperBPE, Liu et al. 2025).

    For `stepping` it follows every pair, and keeps its `words` in the order of their cells.
    """

    def __init__(self, start: Start, progress: Progress, stepping: bool = False) -> None:
        self._start, self._stepping, settings = start, stepping, start.settings
        self._earlier = np.zeros(0, STEP)
        self._spans_later = settings.span_words_from is not None
        if settings.span_words_from is not None:
            size = min(settings.span_words_from, settings.size or MAX_VOCABULARY)
            settings = replace(settings, size=size, merges=None)
        self._begin(start.first or start, settings, start.alphabet, progress)
        self.start_tokens = self.merger.start_tokens

    @property
    def done(self) -> int:
        return len(self._earlier) + self.merger.done

    @property
    def steps(self) -> Records:
        steps = np.concatenate([self._earlier, self.merger.steps], dtype=STEP)
        steps["tier"] = NO_TIER
        return steps

    def advance(self, progress: Progress, until: int | None = None) -> Outcome:
        """Merge for a few milliseconds, but not past `until` merges. `PAUSED` means: call again."""
        settings = self._start.settings
        until = settings.merges if until is None else until
        outcome = self.merger.advance(None if until is None else until - len(self._earlier))
        if outcome == Outcome.PAUSED or not self._spans_later:
            return outcome
        if outcome == Outcome.REACHED:
            size = self.merger.size
            if size < (settings.span_words_from or 0) or size == settings.size:
                return outcome
        self.span_words(progress)
        return Outcome.PAUSED

    def span_words(self, progress: Progress) -> bool:
        """Go on to the second stage, if there is one left."""
        if not self._spans_later:
            return False
        settings, vocabulary, steps = self._start.settings, self.merger.vocabulary, self.steps
        settings = replace(
            settings,
            merges=None if settings.merges is None else settings.merges - len(steps),
            global_merges=max(0, (settings.global_merges or 0) - len(steps)),
        )
        lengths = self.merger.queue.heap.entries.lengths[: len(vocabulary)]
        # No merge may remake an entry, on which earlier merges would then act again.
        alphabet = Alphabet(vocabulary, len(vocabulary), 0, ())
        self._begin(self._start, settings, alphabet, progress, steps, lengths)
        self._earlier, self._spans_later = steps, False
        return True

    def _begin(
        self,
        start: Start,
        settings: Settings,
        alphabet: Alphabet,
        progress: Progress,
        earlier: Records | None = None,
        lengths: Ints | None = None,
    ) -> None:
        model = Bpe.from_dict({}, alphabet.vocabulary, earlier)

        def spell(words: TrainingWords) -> SpelledWords:
            if earlier is None:
                return spell_words(alphabet, words)
            return _as_cut(model, start.alphabet.reserved, words, progress)

        options: dict[str, Any] = {"lengths": lengths, "every_pair": self._stepping}
        options["most_words"] = 0 if earlier is None else MOST_WORDS
        scale, in_order = start.words.scale, self._stepping or settings.ties == "first-seen"
        merger: Callable[..., Merger]
        if start.steering:
            words, layout = _in_sections(start, spell, in_order)
            encoder = BatchEncoder(start.tokenizer(model))
            tokens = [text.tokens(encoder) for text in start.steering]
            merger = partial(ParityMerger, settings, alphabet, layout, tokens)
        else:
            words = spell(start.words)
            merger = partial(Merger, settings, alphabet, lay_out(words, in_order))
        self.words = words if self._stepping else None
        del words  # before the pairs are counted, which needs the most memory
        self.merger: Merger = merger(scale, progress, **options)


def _in_sections(
    start: Start, spell: Callable[[TrainingWords], SpelledWords], in_order: bool
) -> tuple[SpelledWords, CellLayout]:
    """The training words by language, and their layout with the steering words after them."""
    respellings = start.words.respellings
    training = [spell(start.words.of_corpora(text.language.places)) for text in start.steering]
    steering = [spell(replace(text.words, respellings=respellings)) for text in start.steering]
    sections = [len(part.counts) for part in (*training, *steering)]
    words = join_words([*training, *steering])
    layout = lay_out(words, in_order, sections)
    for part in steering:
        np.subtract.at(layout.totals, part.symbols, np.repeat(part.counts, np.diff(part.bounds)))
    count = sum(sections[: len(training)])
    return SpelledWords(words.symbols, words.bounds[: count + 1], words.counts[:count]), layout


def _as_cut(model: Model, reserved: int, words: TrainingWords, progress: Progress) -> SpelledWords:
    """The words in the entries learned so far. An unknown or a fallback byte splits its word."""
    encode, ids, lengths = model.batch_encoder(), [], []
    for found, bounds in words.in_parts(lambda strings, _: encode(strings)):
        progress.update("Cutting the lines, to span words")
        ids.append(found)
        lengths.append(np.diff(bounds))
    cut = Rows.join(ids, lengths)
    missing = np.flatnonzero(cut.values < reserved)
    return parted(SpelledWords(cut.values, cut.bounds, words.counts), missing, missing[:0])
