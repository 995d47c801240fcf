"""Byte-pair encoding (Sennrich et al. 2016)."""

from typing import Any

from workbench.tokenizer.models.bpe import Bpe
from workbench.training.settings import MARKED_BOUNDARIES, Settings
from workbench.training.trainers.base import Rule
from workbench.training.trainers.by_merges import MergeTrainer


class BpeTrainer(MergeTrainer):
    label, model = "BPE", Bpe
    meaning = "Joins the commonest pair of neighbours, again and again."

    takes = (*MergeTrainer.takes, "global_merges", "whole_characters", "span_words_from")
    takes_turns = True
    rules = (
        Rule(
            lambda s: s.global_merges is not None and s.balance != "parity",
            {"balance": "parity"},
            "Merges before parity need the balance parity.",
        ),
        Rule(
            lambda s: s.balance == "parity" and s.score != "frequency",
            {},
            "Parity merges each language's commonest pair, so it needs the score frequency.",
        ),
        Rule(
            lambda s: s.balance == "parity" and s.ties == "first-seen",
            {},
            "Parity reads the languages in turns, so no pair is seen first. Use another tie rule.",
        ),
        Rule(
            lambda s: s.whole_characters and s.base != "bytes",
            {"base": "bytes"},
            "Characters are whole already, unless the base is bytes.",
        ),
        Rule(
            lambda s: s.span_words_from is not None and s.boundary in MARKED_BOUNDARIES,
            {"boundary": "prefix"},
            "An entry that spans words holds their spaces, so the boundary must be prefix or none.",
        ),
        Rule(
            lambda s: s.span_words_from is not None and s.split in ("whitespace", "bert", "none"),
            {"split": "words"},
            "To span words later, it must first split them and keep their spaces. Split by words.",
        ),
        Rule(
            lambda s: s.span_words_from is not None and s.transliterate,
            {},
            "Transliteration cannot follow entries that span words.",
        ),
    )

    @classmethod
    def model_options(cls, settings: Settings) -> dict[str, Any]:
        return {"fuse_unknown": settings.preset == "sentencepiece"}


TRAINER = BpeTrainer
