"""What an edit does to text: tokens, unknowns and morphology before and after, word by word."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from workbench.analysis.audit.train_overlap import TrainOverlap
from workbench.analysis.morphology.cuts import Attempt, cut_words
from workbench.analysis.morphology.scores import Scores, score
from workbench.core.arrays import Flags, Ints, bounds_of
from workbench.core.packed.chunks import Texts
from workbench.core.packed.rows import Rows
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress, cancellable
from workbench.corpus.corpus import Part
from workbench.corpus.gold.reading import Analysis
from workbench.tokenizer.batch.encode import BatchEncoder
from workbench.tokenizer.batch.words import WordCounter
from workbench.tokenizer.tokenizer import Tokenizer

T = TypeVar("T")
_NOTICEABLE = 0.0005  # of an F1, which is shown to three places


class Both(NamedTuple, Generic[T]):
    before: T
    after: T


@dataclass(frozen=True, eq=False)
class ChangedWords:
    """The words that are cut differently, those that weigh most first."""

    words: Strings
    counts: Ints
    cuts: Both[Rows]
    change: Ints  # for each occurrence: in tokens, or for a gold word in errors
    harmed: Flags

    def __len__(self) -> int:
        return len(self.words)

    def only(self, kept: Flags, weights: Ints) -> "ChangedWords":
        rows = np.flatnonzero(kept)
        rows = rows[np.lexsort((-self.counts[rows], -(self.counts * weights)[rows]))]
        cuts = Both(*(side.take(rows) for side in self.cuts))
        rest = (self.counts[rows], cuts, self.change[rows], self.harmed[rows])
        return ChangedWords(self.words.take(rows), *rest)


@dataclass(frozen=True, eq=False)
class TextEffect:
    tokens: Both[int]
    unknown: Both[int]
    words: ChangedWords
    lost: Strings  # the words that were known, and no longer are
    harm: bool  # more unknowns, or more tokens for the words that were known

    @property
    def growth(self) -> float | None:
        before, after = self.tokens
        return (after - before) / before if before else None


@dataclass(frozen=True, eq=False)
class GoldEffect:
    scores: Both[Scores]
    words: ChangedWords
    analyses: dict[str, Analysis]  # of those words

    @property
    def boundaries(self) -> Both[float | None]:
        return Both(*(side.boundaries.f1 for side in self.scores))

    @property
    def morphemes(self) -> Both[float | None]:
        return Both(*(side.morphemes.f1 for side in self.scores))

    @property
    def harm(self) -> bool:
        return any(
            before is not None and after is not None and before - after >= _NOTICEABLE
            for before, after in (self.boundaries, self.morphemes)
        )


@dataclass(frozen=True, eq=False)
class EditComparison:
    """An edit leaves the pipeline alone, so both tokenizers cut the same words."""

    tokenizers: Both[Tokenizer]
    new_ids: Ints  # by the old id

    @cached_property
    def encoders(self) -> Both[BatchEncoder]:
        return Both(*map(BatchEncoder, self.tokenizers))

    def on_text(self, texts: Texts, lines: Iterable[Strings], progress: Progress) -> TextEffect:
        """`lines` are the same text. They are read only if a cut can depend on the words before."""
        words, counts, added = _words(self.tokenizers.before, texts, progress)
        cuts = Both(*(each.encode_words(words, added, progress) for each in self.encoders))
        unknowns = Both(*map(_unknowns, self.tokenizers, cuts))
        tokens = Both(*(int(side.lengths @ counts) for side in cuts))
        unknown = Both(*(int(side @ counts) for side in unknowns))
        if self.tokenizers.before.model.needs_lines and (sums := self._sums(lines, progress)):
            tokens, unknown = sums
        change, known = cuts.after.lengths - cuts.before.lengths, unknowns.before == 0
        lost = known & (unknowns.after > 0)
        harm = unknown.after > unknown.before or int((change * known) @ counts) > 0 or lost.any()
        changed = ChangedWords(words, counts, cuts, change, lost | (known & (change > 0)))
        # An unknown word's tokens say nothing, so it weighs by its count alone.
        changed = changed.only(self._differ(cuts), np.where(known & ~lost, np.abs(change), 1))
        return TextEffect(tokens, unknown, changed, words.take(lost), bool(harm))

    def on_gold(self, analyses: Sequence[Analysis], progress: Progress) -> GoldEffect:
        attempts = Both(*(cut_words(each, analyses, progress) for each in self.tokenizers))
        cuts = Both(*map(_ids, attempts))
        change = np.array(
            [new.errors - old.errors for old, new in zip(*attempts, strict=True)], np.int64
        )
        change[[attempt.gold is None for attempt in attempts.before]] = 0
        words, differ = Strings.of(row.word for row in analyses), self._differ(cuts)
        changed = ChangedWords(words, np.ones(len(words), np.int64), cuts, change, change > 0)
        return GoldEffect(
            Both(*(score(side, progress) for side in attempts)),
            changed.only(differ, np.abs(change)),
            {analyses[row].word: analyses[row] for row in np.flatnonzero(differ).tolist()},
        )

    def _differ(self, cuts: Both[Rows]) -> Flags:
        differ: Flags = cuts.before.lengths != cuts.after.lengths
        rows = np.flatnonzero(~differ)
        before, after = (side.take(rows) for side in cuts)
        differ[rows[before.holding(self.new_ids[before.values] != after.values)]] = True
        return differ

    def _sums(
        self, lines: Iterable[Strings], progress: Progress
    ) -> tuple[Both[int], Both[int]] | None:
        """Tokens and unknowns, line by line. A table of counts has no lines."""
        tokens, unknown = [0, 0], [0, 0]
        for block in lines:
            progress.check()
            for side, encoder in enumerate(self.encoders):
                ids = encoder.line_ids(block).values
                tokens[side] += len(ids)
                unknown[side] += int((ids == self.tokenizers[side].vocabulary.unknown_id).sum())
        return (Both(*tokens), Both(*unknown)) if tokens[0] else None


def signed(change: float) -> str:
    """To one place, but a small change never reads as none."""
    text = f"{change:+,.1f}" if abs(change) >= 0.05 else f"{change:+.3f}".rstrip("0")
    return text.replace("-", "−") if abs(change) >= 0.0005 else "≈0"


def _words(tokenizer: Tokenizer, texts: Texts, progress: Progress) -> tuple[Strings, Ints, Flags]:
    counter = WordCounter(tokenizer.pipeline)
    for rows, _, _ in counter.add(texts):
        progress.update("Splitting words", rows.stop / len(texts))
    present = counter.counts > 0
    return counter.words.take(present), counter.counts[present], counter.added[present]


def _unknowns(tokenizer: Tokenizer, cuts: Rows) -> Ints:
    """By word."""
    running = bounds_of(cuts.values == tokenizer.vocabulary.unknown_id)
    return np.diff(running[cuts.bounds])


def _ids(attempts: Sequence[Attempt]) -> Rows:
    values = np.array([token_id for attempt in attempts for token_id in attempt.ids], np.int32)
    return Rows.join([values], [np.array([len(attempt.ids) for attempt in attempts], np.int64)])


REMARKS = {
    "harm": "There are more unknowns, or known words take more tokens, or an F1 falls.",
    "all lines": "The corpus has no held-out lines, so all of it was measured.",
    "seen": "Training or an edit has read these lines, which flatters the result.",
    "guided": "Every word of this gold set guided training or an edit, which flatters the result.",
    "held-out words": "Only the words that guided neither training nor an edit were scored.",
}


@dataclass(frozen=True, eq=False)
class OnCorpus:
    name: str
    part: Part  # all of it, where it has no held-out lines
    train_overlap: TrainOverlap
    effect: TextEffect
    tokenizer: Tokenizer

    @cached_property
    def texts(self) -> Strings:
        """The changed words, as a person reads them."""
        surfaces = map(self.tokenizer.word_surface, cancellable(self.effect.words.words))
        return Strings.of(surface.readable for surface in surfaces)

    @property
    def remarks(self) -> list[str]:
        holds = {
            "harm": self.effect.harm,
            "all lines": self.part == "all",
            "seen": self.train_overlap.flatters,
        }
        return [remark for remark in holds if holds[remark]]


@dataclass(frozen=True, eq=False)
class OnGold:
    name: str
    guided: bool  # all its words guided the training or an edit
    held_out: bool  # some did, and only the others were scored
    effect: GoldEffect

    @property
    def texts(self) -> Strings:
        return self.effect.words.words

    @property
    def remarks(self) -> list[str]:
        holds = {"harm": self.effect.harm, "guided": self.guided, "held-out words": self.held_out}
        return [remark for remark in holds if holds[remark]]
