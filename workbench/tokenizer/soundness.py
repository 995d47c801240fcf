"""What the kernels take for granted about a tokenizer. They check no index themselves."""

import re
from dataclasses import replace

import numpy as np

from workbench.base.shapes import shaped
from workbench.tokenizer.charsmap import CharsMap
from workbench.tokenizer.models.bpe import Bpe
from workbench.tokenizer.models.grams import Ngrams
from workbench.tokenizer.models.unigram import Unigram
from workbench.tokenizer.models.vocabulary import Model, Vocabulary
from workbench.tokenizer.models.wordpiece import WordPiece
from workbench.tokenizer.normalizers import Replace, ReplacePattern, Strip, TidySpaces
from workbench.tokenizer.patterns import compiled
from workbench.tokenizer.settings import CHOICES, MAX_VOCABULARY
from workbench.tokenizer.spelling import BYTE_SYMBOLS, BYTE_TOKENS
from workbench.tokenizer.splitters import PatternSplit, RunSplit
from workbench.tokenizer.tokenizer import Tokenizer

MAX_SCORE, MAX_SINGLE_SCORE = 1e300, 1e30  # a line of larger ones would overflow 64 or 32 bits
_CLASS_BODY = re.compile(r"(?s)(?:\\.|[^\\\[\]])+")


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


def check_tokenizer(tokenizer: Tokenizer) -> None:
    """Raises `ValueError`, or `WorkbenchError` for a pattern or a character map."""
    pipeline, vocabulary = tokenizer.pipeline, tokenizer.vocabulary
    _check_vocabulary(vocabulary)
    for token in (*(token.text for token in pipeline.added), *pipeline.start, *pipeline.end):
        require(token and token in vocabulary.ids, f"the token {token!a} has no entry")
    for token in tokenizer.configuration.tokens:
        require(token in tokenizer.added, f"the token {token!a} has a role but is not special")
    if padding := tokenizer.configuration.padding:
        require(padding["pad_token"] in vocabulary.ids, "its padding token has no entry")
    for step in (*pipeline.normalizers, *pipeline.splitters):
        _check_step(step)
    _check_model(tokenizer.model, pipeline.respell == "bytes")


def _check_vocabulary(vocabulary: Vocabulary) -> None:
    shaped(Vocabulary, vars(replace(vocabulary, tokens=[])))
    require(0 < len(vocabulary) <= MAX_VOCABULARY, "it has no entries, or too many")
    require(set(map(type, vocabulary.tokens)) == {str}, "an entry is not text")
    require(vocabulary.boundary in CHOICES["boundary"], "its boundary is unknown")
    require(all(0 <= k < len(vocabulary) for k in vocabulary.inert), "an id is out of range")
    needed = [] if vocabulary.unknown is None else [vocabulary.unknown]
    for byte, token in enumerate(BYTE_TOKENS if vocabulary.byte_fallback else ()):
        needed += [token] * (byte >= 0x80 or chr(byte) not in vocabulary.findable)
    needed += [vocabulary.suffix] * vocabulary.separate_suffix
    for token in needed:
        require(token in vocabulary.ids, f"the token {token!a} has no entry")


def _check_step(step: object) -> None:
    match step:
        case Replace():
            require(step.old, "it replaces nothing by something")
        case ReplacePattern() | PatternSplit():
            compiled(step.expression, step.syntax)
        case CharsMap():
            require(step.rules, "its character map is empty")
        case Strip():
            _check_class(step.stripped)
        case TidySpaces():
            _check_class(step.white)
        case RunSplit():
            optional = filter(None, (step.alone, step.dropped, step.lead))
            for body in (*step.runs, *optional, *(step.bridge or ())):
                _check_class(body)
            require(len(step.lead) < 2 and len(step.runs) < 16, "its split is unknown")
            compiled(step.pattern)


def _check_class(body: str) -> None:
    """These patterns run without a time limit, so each must be a class and nothing more."""
    require(_CLASS_BODY.fullmatch(body) and body[0] != "^", f"{body!a} is no character class")
    compiled(f"[{body}]")


def _check_model(model: Model, byte_level: bool) -> None:
    vocabulary = model.vocabulary
    # Only BPE can pass over what has no entry.
    covered = vocabulary.unknown is not None or isinstance(model, Bpe)
    if isinstance(model, Bpe):
        shaped(tuple[bool, ...], (model.ignore_merges, model.fuse_unknown, model.at_once))
        for split in model.inner_splits:
            _check_step(split)
            require(split.behavior != "Removed", "a split of its bytes drops some")
        require(model.tiers is None or (model.tiers >= 0).all(), "a merge has no turn")
    elif isinstance(model, Unigram):
        shaped(bool, model.sums_lines)
        most = MAX_SINGLE_SCORE if model.sums_lines else MAX_SCORE
        require((np.abs(model.scores) <= most).all(), "a score is missing or out of range")
        every_byte = byte_level and all(s in vocabulary.findable for s in BYTE_SYMBOLS.values())
        covered = covered or vocabulary.byte_fallback or every_byte
    elif isinstance(model, WordPiece):
        require(0 <= (shaped(int | None, model.max_word) or 0) < 1 << 62, "its limit is unsound")
    elif isinstance(model, Ngrams):
        require(0 < shaped(int, model.n) < 1 << 31, "its n-grams have no length")
    require(covered, "it needs an unknown token, and has none")
