"""The baselines of Sennrich et al.: whole words, and character n-grams with a shortlist."""

from dataclasses import dataclass
from itertools import pairwise

from workbench.tokenizer.models.vocabulary import Model, Piece
from workbench.tokenizer.spelling import SPACE_MARK

# Rides on a word's first n-gram without counting as one of its characters.
LEADS = (SPACE_MARK, " ")


@dataclass(frozen=True, eq=False)
class WholeWords(Model):
    algorithm = "word"

    def cut(self, word: str) -> list[Piece]:
        return [self._piece(word, 0, len(word))]

    def _piece(self, word: str, start: int, end: int) -> Piece:
        vocabulary = self.vocabulary
        return Piece(
            vocabulary.findable.get(vocabulary.spell(word, start, end), vocabulary.unknown_id),
            start,
            end,
        )


@dataclass(frozen=True, eq=False)
class Ngrams(WholeWords):
    """A word that is an entry stays whole. Any other is cut into stretches of n, from the left."""

    algorithm = "ngram"
    n: int = 2

    def cut(self, word: str) -> list[Piece]:
        if self.vocabulary.spell(word, 0, len(word)) in self.vocabulary.findable:
            return super().cut(word)
        cuts = [0, *range(word.startswith(LEADS) + self.n, len(word), self.n), len(word)]
        return [self._piece(word, start, end) for start, end in pairwise(cuts)]
