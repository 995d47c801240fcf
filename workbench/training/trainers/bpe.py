"""Byte-pair encoding (Sennrich et al. 2016)."""

from typing import Any

from workbench.tokenizer.models.bpe import Bpe
from workbench.training.settings import Settings
from workbench.training.trainers.by_merges import MergeTrainer


class BpeTrainer(MergeTrainer):
    label, model = "BPE", Bpe
    meaning = "Joins the commonest pair of neighbours, again and again."

    @classmethod
    def model_options(cls, settings: Settings) -> dict[str, Any]:
        return {"fuse_unknown": settings.preset == "sentencepiece"}


TRAINER = BpeTrainer
