"""WordPiece (Schuster and Nakajima 2012)."""

from typing import Any

from workbench.tokenizer.models.wordpiece import BERT_MAX_WORD, WordPiece
from workbench.training.settings import Settings
from workbench.training.trainers.by_merges import MergeTrainer


class WordPieceTrainer(MergeTrainer):
    label, model, usual_boundary = "WordPiece", WordPiece, "continuation"
    meaning = "Learns by merges, then cuts by the longest match."

    @classmethod
    def model_options(cls, settings: Settings) -> dict[str, Any]:
        return {"max_word": BERT_MAX_WORD if settings.split == "bert" else None}


TRAINER = WordPieceTrainer
