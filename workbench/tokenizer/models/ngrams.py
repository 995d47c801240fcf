"""A baseline of Sennrich et al.: character n-grams, with a shortlist of whole words."""

from dataclasses import dataclass
from itertools import pairwise

from workbench.core.validation import require
from workbench.tokenizer.models.vocabulary import Piece
from workbench.tokenizer.models.whole_words import LEADS, WholeWords


@dataclass(frozen=True, eq=False)
class Ngrams(WholeWords):
    """A word that is an entry stays whole. Any other is cut into stretches of n, from the left."""

    algorithm, label = "ngram", "N-grams"
    n: int = 2

    def tokenize(self, word: str) -> list[Piece]:
        if self.vocabulary.spell(word, 0, len(word)) in self.vocabulary.findable:
            return super().tokenize(word)
        cuts = [0, *range(word.startswith(LEADS) + self.n, len(word), self.n), len(word)]
        return [self._piece(word, start, end) for start, end in pairwise(cuts)]

    @property
    def stride(self) -> int:
        return self.n

    def validate(self, byte_level: bool) -> None:
        require(0 < self.n < 1 << 31, "its n-grams have no length")
        super().validate(byte_level)


MODEL = Ngrams
