"""What the kernels take for granted about a tokenizer. They check no index themselves."""

import re

from workbench.core.validation import require
from workbench.tokenizer.charsmap import CharsMap
from workbench.tokenizer.normalizers import Replace, ReplacePattern, Strip, TidySpaces
from workbench.tokenizer.patterns import compiled
from workbench.tokenizer.pre_tokenizers import PatternSplit, RunSplit
from workbench.tokenizer.tokenizer import Tokenizer

_CLASS_BODY = re.compile(r"(?s)(?:\\.|[^\\\[\]])+")


def validate_tokenizer(tokenizer: Tokenizer) -> None:
    """Raises `Invalid`, or `WorkbenchError` for a pattern or a character map."""
    pipeline, vocabulary = tokenizer.pipeline, tokenizer.vocabulary
    vocabulary.validate()
    for token in (*(token.text for token in pipeline.added), *pipeline.start, *pipeline.end):
        require(token and token in vocabulary.ids, f"the token {token!a} has no entry")
    for token in tokenizer.configuration.tokens:
        require(token in tokenizer.added, f"the token {token!a} has a role but is not special")
    if padding := tokenizer.configuration.padding:
        require(padding["pad_token"] in vocabulary.ids, "its padding token has no entry")
    for step in (*pipeline.normalizers, *pipeline.pre_tokenizers):
        _check_step(step)
    tokenizer.model.validate(pipeline.respell == "bytes")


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
