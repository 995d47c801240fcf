"""Other ways to cut a text, and how likely each is: Unigram's n best, and BPE-dropout."""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from workbench.core.errors import WorkbenchError
from workbench.tokenizer.draws import Sampler
from workbench.tokenizer.models import MODELS
from workbench.tokenizer.models.base import Candidate, Cutter, Model
from workbench.tokenizer.models.dropout import DEFAULT_BUDGET
from workbench.tokenizer.pipeline import Word
from workbench.tokenizer.tokenizer import Tokenizer, TokenSpan, place

MAX_WORK = 500_000  # cuts to list or to draw, times the symbols of the text


@dataclass(frozen=True)
class Randomness:
    """A position for one model's dial; none for the model's own cut."""

    dropout: float | None = None
    alpha: float | None = None

    @classmethod
    def of(cls, model: Model, amount: float) -> "Randomness":
        return cls(**{model.dial.setting: amount}) if model.dial else cls()

    @property
    def amount(self) -> float | None:
        return self.alpha if self.dropout is None else self.dropout

    def check(self, model: Model) -> None:
        for setting, amount in vars(self).items():
            if amount is not None and not (model.dial and model.dial.setting == setting):
                owners = (m.label for m in MODELS.values() if m.dial and m.dial.setting == setting)
                other = f" Use --{model.dial.setting} to sample from it." if model.dial else ""
                raise WorkbenchError(
                    f"{setting.capitalize()} is for {' and '.join(owners)}, and this is "
                    f"{model.algorithm}.{other}"
                )
        if not 0 <= (self.dropout or 0) <= 1:
            raise WorkbenchError("Dropout is a probability: give a number from 0 to 1.")
        if not 0 <= (self.alpha or 0) <= 1000:
            raise WorkbenchError("Alpha must be a number from 0 to 1000.")

    def sampler(self, model: Model, seed: int) -> Sampler:
        """It draws from the distribution which `alternatives` lists."""
        self.check(model)
        return Sampler(model, self.amount, seed)


@dataclass(frozen=True)
class Alternative:
    tokens: list[TokenSpan]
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
    budget: int = DEFAULT_BUDGET,
    cutter: Cutter | None = None,
) -> Alternatives:
    """The likeliest segmentations of some words, which are cut independently of each other.

    A `cutter` fixes the cut, and leaves no alternative.
    """
    model, amount = tokenizer.model, randomness.amount
    randomness.check(model)
    scored = model.scores is not None
    if not cutter and (scored or amount):
        check_work(words, best, "alternatives (--best)")
    explored, choices = 1.0, list[list[Candidate]]()
    for word in words:
        if word.added or cutter:
            choices.append([Candidate(tokenizer.cut(word, cutter), 1.0, 0.0)])
        else:
            found, lost = model.candidates(word.aligned.text, amount, best, budget // len(words))
            choices.append(found)
            explored *= 1 - lost
    likeliest = []
    for picks in _best_combinations([[c.log_weight for c in own] for own in choices], best):
        chosen = [own[pick] for own, pick in zip(choices, picks, strict=True)]
        cuts = zip(words, chosen, strict=True)
        tokens = [token for word, each in cuts for token in place(word, each.pieces)]
        probability = math.prod((each.probability for each in chosen), start=1.0)
        score = sum(each.log_weight for each in chosen) if scored else None
        likeliest.append(Alternative(tokens, probability, score))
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


def sample_cuts(
    tokenizer: Tokenizer, words: list[Word], randomness: Randomness, count: int, seed: int
) -> Iterator[list[TokenSpan]]:
    check_work(words, count, "samples (--samples)")
    randomness.check(tokenizer.model)
    cutter = tokenizer.model.sampler(randomness.amount, Random(seed))
    for _ in range(count):
        yield [token for word in words for token in place(word, tokenizer.cut(word, cutter))]
