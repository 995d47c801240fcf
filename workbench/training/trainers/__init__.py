"""The trainers. To add one, write its module and name it here."""

from typing import TYPE_CHECKING

from workbench.core.registry import Registry

if TYPE_CHECKING:
    from workbench.training.trainers.base import Trainer  # noqa: F401 (named in quotes)

TRAINERS = Registry["type[Trainer]"](
    __name__,
    "TRAINER",
    {
        "bpe": "bpe",
        "wordpiece": "wordpiece",
        "unigram": "unigram",
        "word": "whole_words",
        "ngram": "ngrams",
    },
)
