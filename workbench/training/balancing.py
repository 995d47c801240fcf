"""Weights that share a vocabulary out between languages: by their sizes, or fitted for parity."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.errors import WorkbenchError
from workbench.core.packed.strings import Strings
from workbench.corpus.corpus import Corpus
from workbench.training.saved import Weighted
from workbench.training.settings import Settings
from workbench.training.start import Start
from workbench.training.steering import Language, LanguageUse, steering_lines, why_no_parity
from workbench.training.trainers import TRAINERS
from workbench.training.words import TrainingWords

MOST_ROUNDS = 8
GOOD_ENOUGH = 1.02  # worst over best
_STRENGTH = 4  # a language that pays 1% too much gains 4% in weight
_LARGEST_FACTOR = 1000


def by_temperature(
    words: TrainingWords, languages: Sequence[Language], temperature: float
) -> list[float]:
    """A factor for each language."""
    sizes = np.array([sum(map(words.size_of, each.places)) for each in languages])
    return _from_one(np.maximum(sizes, 1) ** (temperature - 1))


def towards_parity(factors: Sequence[float], tokens: Sequence[int], swings: int) -> list[float]:
    """More weight for those that took more `tokens`. Each swing past parity halves the step."""
    logarithms = np.log(np.maximum(tokens, 1))
    excess = logarithms - logarithms.mean()
    return _from_one(np.array(factors) * np.exp(excess * _STRENGTH / 2**swings))


def _from_one(factors: Floats) -> list[float]:
    """None is below 1, so that no word falls under the minimum count by its weight."""
    return list(np.minimum(factors / factors.min(), _LARGEST_FACTOR).round(2).tolist())


def balanced_start(
    start: Start, corpora: Weighted, languages: Sequence[Language], factors: Sequence[float]
) -> Start:
    """With each language's weight multiplied by its factor, or ready to serve them in turns."""
    if takes_turns(start.settings):
        return start.steered_by(lines_to_steer_by(languages))
    weights = [weight for _, weight in corpora]
    for language, factor in zip(languages, factors, strict=True):
        for place in language.places:
            weights[place] *= factor
    return start.reweighted(weights)


def takes_turns(settings: Settings) -> bool:
    return settings.balance == "parity" and TRAINERS[settings.algorithm].takes_turns


def check_balance_of(
    settings: Settings, languages: Sequence[Language], corpora: Sequence[Corpus]
) -> None:
    if settings.balance == "parity" and (needed := why_no_parity(languages, corpora)):
        other = " Or give the languages equal weights (--balance equal)." if languages[1:] else ""
        raise WorkbenchError(needed + other)


def lines_to_steer_by(languages: Sequence[Language]) -> list[tuple[Language, Strings]]:
    return [(each, steering_lines(each.parallel)) for each in languages if each.parallel]


def record_of(
    settings: Settings, languages: Sequence[Language], factors: Sequence[float]
) -> tuple[LanguageUse, ...]:
    uses = []
    for language, factor in zip(languages, factors, strict=True):
        use = LanguageUse(language.name, language.places, factor)
        if settings.balance == "parity" and language.parallel:
            use = replace(use, steered_by=language.parallel.name, sha256=language.parallel.sha256)
        uses.append(use)
    return tuple(uses)
