"""The model that a run's settings call for."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from workbench.base.arrays import Floats, Records
from workbench.base.shapes import shaped
from workbench.tokenizer.models.bpe import Bpe
from workbench.tokenizer.models.grams import Ngrams, WholeWords
from workbench.tokenizer.models.unigram import Unigram
from workbench.tokenizer.models.vocabulary import Model, Vocabulary
from workbench.tokenizer.models.wordpiece import BERT_MAX_WORD, WordPiece
from workbench.tokenizer.settings import Settings
from workbench.tokenizer.splitters import PatternSplit


def make_model(
    settings: Settings,
    vocabulary: Vocabulary,
    steps: Records | None = None,
    scores: Floats | None = None,
    options: Mapping[str, Any] | None = None,
) -> Model:
    """BPE needs `steps` with the ids `left`, `right` and `result`; Unigram needs `scores`.

    `options` are those of a saved model. With `tiered`, the steps' scores are its `tiers`.
    """
    options = dict(_usual_options(settings) if options is None else options)
    match settings.algorithm:
        case "bpe" if steps is not None:
            merges = np.stack([steps[k] for k in ("left", "right", "result")], axis=1)
            tiers = steps["score"].astype(np.int32) if options.pop("tiered", False) else None
            splits = shaped(tuple[PatternSplit, ...], options.pop("inner_splits", ()))
            return Bpe(vocabulary, merges, tiers=tiers, inner_splits=splits, **options)
        case "unigram" if scores is not None:
            return Unigram(vocabulary, scores, **options)
        case "wordpiece":
            return WordPiece(vocabulary, **options)
        case "word":
            return WholeWords(vocabulary)
        case "ngram":
            return Ngrams(vocabulary, **options)
    raise ValueError(f"Too little is given for a {settings.algorithm} model.")


def _usual_options(settings: Settings) -> dict[str, Any]:
    by_algorithm: dict[str, dict[str, Any]] = {
        "bpe": {"fuse_unknown": settings.preset == "sentencepiece"},
        "wordpiece": {"max_word": BERT_MAX_WORD if settings.split == "bert" else None},
        "ngram": {"n": settings.ngram},
    }
    return by_algorithm.get(settings.algorithm, {})
