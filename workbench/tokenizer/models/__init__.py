"""The models that cut one word into pieces."""

from workbench.core.registry import Registry
from workbench.tokenizer.models.base import Model

MODELS = Registry[type[Model]](
    __name__,
    "MODEL",
    {
        "bpe": "bpe",
        "wordpiece": "wordpiece",
        "unigram": "unigram",
        "word": "whole_words",
        "ngram": "ngrams",
    },
)
