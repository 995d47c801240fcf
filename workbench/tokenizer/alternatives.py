"""Other ways to cut a text, and how likely each is: Unigram's n best, and BPE-dropout."""

import heapq
import math
from dataclasses import dataclass
from functools import lru_cache, partial
from random import Random

from workbench.base.errors import WorkbenchError
from workbench.tokenizer.models import dropout as bpe_dropout
from workbench.tokenizer.models.bpe import Bpe
from workbench.tokenizer.models.unigram import Unigram
from workbench.tokenizer.models.vocabulary import Model, Piece
from workbench.tokenizer.pipeline import Word
from workbench.tokenizer.tokenizer import Cutter, Placed, Tokenizer, place

_KEPT_LATTICES, _RARE_LENGTH = 1 << 13, 16  # a word of that many characters seldom comes again
MAX_WORK = 500_000  # cuts to list or to draw, times the symbols of the text


@dataclass(frozen=True)
class Randomness:
    """Dropout's p for BPE, or the smoothing α for Unigram; neither for the model's own cut."""

    dropout: float | None = None
    alpha: float | None = None

    def check(self, model: Model) -> None:
        if self.dropout is not None and not isinstance(model, Bpe):
            other = " Use --alpha to sample from it." if isinstance(model, Unigram) else ""
            raise WorkbenchError(f"Dropout is for BPE, and this is {model.algorithm}.{other}")
        if self.alpha is not None and not isinstance(model, Unigram):
            other = " Use --dropout to sample from it." if isinstance(model, Bpe) else ""
            raise WorkbenchError(f"Alpha is for Unigram, and this is {model.algorithm}.{other}")
        if not 0 <= (self.dropout or 0) <= 1:
            raise WorkbenchError("Dropout is a probability: give a number from 0 to 1.")
        if not 0 <= (self.alpha or 0) <= 1000:
            raise WorkbenchError("Alpha must be a number from 0 to 1000.")

    @property
    def smoothing(self) -> float:
        return 1.0 if self.alpha is None else self.alpha

    def sampler(self, model: Model, seed: int) -> Cutter:
        """A cutter that draws from the distribution which `alternatives` lists."""
        self.check(model)
        random = Random(seed)
        if isinstance(model, Unigram):
            lattice = partial(model.lattice, alpha=self.smoothing)
            kept = lru_cache(_KEPT_LATTICES)(lattice)  # building one costs more than drawing
            return lambda word: (kept if len(word) < _RARE_LENGTH else lattice)(word).sample(random)
        if isinstance(model, Bpe) and self.dropout:
            return lambda word: model.sample(word, self.dropout or 0, random)
        return model.cut


@dataclass(frozen=True)
class Alternative:
    tokens: list[Placed]
    probability: float
    score: float | None = None  # Unigram's: the sum of its pieces' log probabilities


@dataclass(frozen=True)
class Alternatives:
    """With `unexplored` above zero, each probability may be too low by at most that much."""

    likeliest: list[Alternative]
    unexplored: float = 0.0


def check_work(words: list[Word], cuts: int, kind: str) -> None:
    symbols = sum(len(word.aligned.text) for word in words)
    if cuts * symbols > MAX_WORK:
        raise WorkbenchError(
            f"The text has {symbols:,} symbols, and that times the {cuts:,} {kind} is over the "
            f"limit of {MAX_WORK:,}. Ask for fewer, or give a shorter text."
        )


def alternatives(
    tokenizer: Tokenizer,
    words: list[Word],
    best: int,
    randomness: Randomness,
    budget: int = bpe_dropout.DEFAULT_BUDGET,
    cutter: Cutter | None = None,
) -> Alternatives:
    """The likeliest segmentations of some words, which are cut independently of each other.

    A `cutter` fixes the cut, and leaves no alternative.
    """
    model = tokenizer.model
    randomness.check(model)
    scored = isinstance(model, Unigram)
    if not cutter and (scored or randomness.dropout):
        check_work(words, best, "alternatives (--best)")
    explored = 1.0
    # Each word's options: its pieces, their probability, and the log that ranks them.
    choices: list[list[tuple[list[Piece], float, float]]] = []
    for word in words:
        text = word.aligned.text
        if isinstance(model, Unigram) and not word.added:
            lattice = model.lattice(text, randomness.smoothing)
            choices.append([(cut, lattice.probability(s), s) for cut, s in lattice.best(best)])
        elif isinstance(model, Bpe) and not (word.added or cutter):
            share = budget // len(words)
            found, lost = bpe_dropout.outcomes(model, text, randomness.dropout or 0, best, share)
            choices.append([(cut, p, math.log(p)) for cut, p in found])
            explored *= 1 - lost
        else:
            choices.append([(tokenizer.cut(word, cutter), 1.0, 0.0)])
    likeliest = []
    for picks in _best_combinations([[o[2] for o in options] for options in choices], best):
        chosen = [options[pick] for options, pick in zip(choices, picks, strict=True)]
        cuts = zip(words, chosen, strict=True)
        tokens = [token for word, option in cuts for token in place(word, option[0])]
        score = sum(option[2] for option in chosen) if scored else None
        likeliest.append(
            Alternative(tokens, math.prod((option[1] for option in chosen), start=1.0), score)
        )
    return Alternatives(likeliest, 1 - explored)


def _best_combinations(scores: list[list[float]], best: int) -> list[list[int]]:
    """The picks, one from each descending list, with the highest sums."""
    beams: list[list[tuple[float, int, int]]] = [[(0.0, -1, -1)]]
    for options in scores:
        # A pair ranks below all pairs with a better start and a better pick, so few can win.
        extended = [
            (before[0] - score, rank, pick)
            for rank, before in enumerate(beams[-1])
            for pick, score in enumerate(options[: best // (rank + 1)])
        ]
        beams.append(heapq.nsmallest(best, extended))
    combinations = []
    for last in range(len(beams[-1])):
        picks, rank = [], last
        for beam in reversed(beams[1:]):
            _, rank, pick = beam[rank]
            picks.append(pick)
        combinations.append(picks[::-1])
    return combinations
