"""The model that a run's settings call for."""

import numpy as np

from workbench.base.arrays import Floats, Records
from workbench.tokenizer.models.bpe import Bpe
from workbench.tokenizer.models.grams import Ngrams, WholeWords
from workbench.tokenizer.models.unigram import Unigram
from workbench.tokenizer.models.vocabulary import Model, Vocabulary
from workbench.tokenizer.models.wordpiece import BERT_MAX_WORD, WordPiece
from workbench.tokenizer.settings import Settings


def make_model(
    settings: Settings,
    vocabulary: Vocabulary,
    steps: Records | None = None,
    scores: Floats | None = None,
) -> Model:
    """BPE needs `steps` with the ids `left`, `right` and `result`; Unigram needs `scores`."""
    match settings.algorithm:
        case "bpe" if steps is not None:
            return Bpe(
                vocabulary, np.stack([steps[k] for k in ("left", "right", "result")], axis=1)
            )
        case "unigram" if scores is not None:
            return Unigram(vocabulary, scores)
        case "wordpiece":
            return WordPiece(vocabulary, BERT_MAX_WORD if settings.split == "bert" else None)
        case "word":
            return WholeWords(vocabulary)
        case "ngram":
            return Ngrams(vocabulary, settings.ngram)
    raise ValueError(f"Too little is given for a {settings.algorithm} model.")
