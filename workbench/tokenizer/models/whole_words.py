"""A baseline of Sennrich et al.: a word is an entry, or it is unknown."""

from dataclasses import dataclass

from workbench.tokenizer.models.base import Model, WordEncoder
from workbench.tokenizer.models.vocabulary import Piece, Vocabulary
from workbench.tokenizer.spelling import SPACE_MARK

# Rides on a word's first n-gram without counting as one of its characters.
LEADS = (SPACE_MARK, " ")


@dataclass(frozen=True, eq=False)
class WholeWords(Model):
    algorithm, label, subword = "word", "Words", False

    vocabulary: Vocabulary

    def tokenize(self, word: str) -> list[Piece]:
        return [self._piece(word, 0, len(word))]

    def batch_encoder(self) -> WordEncoder:
        from workbench.tokenizer.batch.grams import GramEncoder

        return GramEncoder(self)

    def _piece(self, word: str, start: int, end: int) -> Piece:
        vocabulary = self.vocabulary
        return Piece(
            vocabulary.findable.get(vocabulary.spell(word, start, end), vocabulary.unknown_id),
            start,
            end,
        )


MODEL = WholeWords
