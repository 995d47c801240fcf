"""The Unigram trainer (Kudo 2018): seed, then alternate EM with pruning by loss."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from workbench.core.arrays import Flags, Floats, Ints
from workbench.core.limits import MAX_VOCABULARY
from workbench.core.progress import Progress
from workbench.tokenizer.models.unigram import Unigram
from workbench.tokenizer.spelling import BYTE_TOKEN
from workbench.training.alphabet import Alphabet, SpelledWords
from workbench.training.history import Round
from workbench.training.settings import Settings
from workbench.training.unigram.expectation import expected_counts
from workbench.training.unigram.losses import pruning_losses
from workbench.training.unigram.pieces import Lattices
from workbench.training.unigram.seeds import find_seeds

DEFAULT_MAX_LENGTH = {"chars": 16, "bytes": 32}
SHRINK = 0.75
EM_STEPS = 2
# In nats, for each use of a pruned piece, which becomes two tokens or more. Likelihood alone sees
# no loss in a common piece whose parts meet no more often than by chance.
TOKEN_COST = 1.0
PRUNED_KEPT = 200  # of each round, for its history
# So low that text which looks like `<0x41>` is still spelled out letter by letter.
RESERVED_SCORE = -200.0
# Sums of such scores are exact in 32 bits too, so that every library breaks ties alike.
SCORE_STEP = 1 / 1024
_LEAST_COUNT = 1e-3  # keeps every probability above zero


class UnigramEstimator:
    def __init__(
        self,
        settings: Settings,
        alphabet: Alphabet,
        words: SpelledWords,
        scale: int,
        one_use: Floats,
        progress: Progress,
    ) -> None:
        """`one_use` is what an occurrence of each word counts: `scale`, or more under a balance."""
        self._alphabet, self._scale, self._one_use = alphabet, scale, one_use
        self._start_size = len(alphabet.vocabulary)
        self._target = settings.size or MAX_VOCABULARY
        self.rounds: tuple[Round, ...] = ()
        max_length = min(settings.max_length or DEFAULT_MAX_LENGTH[settings.base], 1 << 30)
        min_count = min(settings.min_count * scale, 1 << 62)
        seeds = find_seeds(words, self._start_size, min_count, max_length, progress)
        coverage = seeds.pieces["probability"] * seeds.pieces["length"]
        coverage[self._reserved_spellings(seeds)] = -1
        # A balance is no evidence that a piece recurs. The half allows for rounding.
        rare = seeds.pieces["probability"] < (settings.min_count - 0.5) * self._one_use_of(seeds)
        coverage[self._start_size :][rare[self._start_size :]] = -1
        keep = self._best(coverage, min(MAX_VOCABULARY, int((coverage >= 0).sum())))
        self._lattices = seeds.keeping(keep).commonest_first(self._start_size)
        pieces = self._lattices.pieces
        self._maximize(pieces["probability"] * pieces["length"])
        self._seeded = self.size

    @property
    def size(self) -> int:
        return len(self._counts)

    @property
    def finished(self) -> bool:
        return bool(self.rounds) and self.size <= self._target

    @property
    def fraction(self) -> float:
        whole = math.log(self._seeded / self._target)
        return math.log(self._seeded / self.size) / whole if whole > 0 else 0.0

    def advance(self, progress: Progress) -> None:
        """One round: prune (except at first), then re-estimate."""
        self._estimate(self._prune(progress) if self.rounds else (), EM_STEPS, progress)

    def cut_short(self) -> None:
        """One last, quick round that prunes all the way to the size. It cannot be cancelled."""
        if self.size > self._target:
            self._estimate(self._prune(Progress(), shrink=0), 1, Progress())

    def _estimate(
        self, pruned: tuple[tuple[str, float], ...], steps: int, progress: Progress
    ) -> None:
        for _ in range(steps):
            counts, likelihood = expected_counts(self._lattices, progress)
            self._maximize(counts)
        tokens = float(counts.sum()) / self._scale
        self.rounds += (Round(self.size, likelihood / self._scale, tokens, pruned),)

    def model_maker(self) -> Callable[[str | None], Unigram]:
        """A maker of the model as it now stands: whole, or just enough for some characters."""
        lattices, counts = self._lattices, self._counts
        return lambda characters: self._model(lattices, counts, characters)

    def _maximize(self, counts: Floats) -> None:
        self._counts: Floats = np.maximum(counts, _LEAST_COUNT * self._scale)
        self._lattices.pieces["probability"] = self._counts / self._counts.sum()

    def _prune(self, progress: Progress, shrink: float = SHRINK) -> tuple[tuple[str, float], ...]:
        # The loss is meant for unseen text, where the use that suggested a piece does not recur.
        # Without this, long pieces seen twice crowd out short ones that would serve new words.
        one_use = self._one_use_of(self._lattices)
        unseen = np.maximum(self._counts - one_use, self._counts * _LEAST_COUNT)
        losses = pruning_losses(self._lattices, unseen, self._start_size, progress)
        losses += TOKEN_COST * unseen
        # Pieces that EM has all but abandoned go at once.
        in_use = self._start_size + int((self._counts >= one_use / 2)[self._start_size :].sum())
        learned = int((self.size - self._start_size) * shrink)
        keep = self._best(losses, max(self._target, min(in_use, self._start_size + learned)))
        gone = np.flatnonzero(~keep)
        if len(gone) > PRUNED_KEPT:
            gone = gone[losses[gone] >= np.partition(losses[gone], -PRUNED_KEPT)[-PRUNED_KEPT]]
        costliest = gone[np.argsort(-losses[gone], kind="stable")[:PRUNED_KEPT]]
        spelled = self._spell(self._lattices, costliest)
        self._lattices, self._counts = self._lattices.keeping(keep), self._counts[keep]
        return tuple(zip(spelled, (losses[costliest] / self._scale).tolist(), strict=True))

    def _one_use_of(self, lattices: Lattices) -> Floats:
        """For each piece, going by one of the words that hold it."""
        if self._one_use.min(initial=self._scale) == self._one_use.max(initial=self._scale):
            return np.full(len(lattices.where), float(self._scale))
        uses = self._one_use[lattices.bounds.searchsorted(lattices.where, "right") - 1]
        uses[: self._start_size] = self._scale
        return uses

    def _best(self, values: Floats, size: int) -> Flags:
        """The starting entries, and the other pieces with the highest values, the older first."""
        learned, room = values[self._start_size :], size - self._start_size
        keep = np.zeros(len(learned), np.bool_)
        if room:
            threshold = np.partition(learned, -room)[-room]
            keep = learned > threshold
            keep[np.flatnonzero(learned == threshold)[: room - keep.sum()]] = True
        return np.concatenate([np.ones(self._start_size, np.bool_), keep])

    def _reserved_spellings(self, seeds: Lattices) -> list[int]:
        """The pieces that would spell a special token or look like a fallback byte."""
        vocabulary = self._alphabet.vocabulary
        reserved = set(vocabulary.tokens[: self._alphabet.reserved])
        suspects = np.arange(self._start_size, len(seeds.pieces))
        firsts = [vocabulary.ids.get(token[0], -1) for token in reserved]
        suspects = suspects[np.isin(seeds.text[seeds.where[suspects]], firsts)]
        suspects = suspects[np.isin(seeds.pieces["length"][suspects], list(map(len, reserved)))]
        return [
            int(piece)
            for piece, text in zip(suspects, self._spell(seeds, suspects), strict=True)
            if text in reserved or (vocabulary.byte_fallback and BYTE_TOKEN.fullmatch(text))
        ]

    def _spell(self, lattices: Lattices, pieces: Ints) -> list[str]:
        symbols, text = self._alphabet.vocabulary.tokens, lattices.text
        starts = lattices.where[pieces]
        spans = zip(
            starts.tolist(), (starts + lattices.pieces["length"][pieces]).tolist(), strict=True
        )
        return ["".join([symbols[s] for s in text[start:end].tolist()]) for start, end in spans]

    def _model(
        self, lattices: Lattices, counts: Floats, characters: Iterable[str] | None
    ) -> Unigram:
        vocabulary = self._alphabet.vocabulary
        learned = np.arange(self._start_size, len(counts))
        if characters is not None:
            allowed = np.zeros(self._start_size + 1, np.bool_)
            allowed[[vocabulary.ids[c] for c in characters if c in vocabulary.ids]] = True
            depth, lengths = 0, lattices.pieces["length"]
            while (reaches := lengths[learned] > depth).any():
                symbols = lattices.text[lattices.where[learned] + depth * reaches]
                learned, depth = learned[allowed[symbols]], depth + 1
        learned = learned[np.argsort(-counts[learned], kind="stable")]
        kept = np.concatenate([np.arange(self._start_size), learned])
        scores = np.round(np.log(counts[kept] / counts.sum()) / SCORE_STEP) * SCORE_STEP
        scores[: self._alphabet.reserved] = RESERVED_SCORE
        tokens = vocabulary.tokens + self._spell(lattices, learned)
        return Unigram(replace(vocabulary, tokens=tokens), scores)
