"""What several formats demand of a tokenizer."""

from collections.abc import Iterable

import regex

from workbench.formats.common.reading import quoted
from workbench.formats.interface import Unsupported
from workbench.tokenizer.models.bpe import Bpe
from workbench.tokenizer.tokenizer import Tokenizer

NO_TEMPLATE = "This format has no template, so its reader adds no start or end token."
NO_SPECIALS = "Its reader takes the text of a special token for ordinary text."


def byte_bpe(tokenizer: Tokenizer) -> Bpe:
    model = tokenizer.model
    if not isinstance(model, Bpe) or tokenizer.pipeline.respell != "bytes":
        raise Unsupported("It holds only BPE on a base of bytes.")
    if model.vocabulary.continuation or model.vocabulary.suffix:
        raise Unsupported("It has no ## or </w>.")
    if model.inner_splits:
        raise Unsupported("It cannot split a word again once that is spelled in bytes.")
    no_normalizer(tokenizer)
    return model


def no_normalizer(tokenizer: Tokenizer) -> None:
    if tokenizer.pipeline.normalizers:
        raise Unsupported(
            "It has no normalizer, and this tokenizer rewrites text before splitting it."
        )


def no_protected_strings(tokenizer: Tokenizer) -> None:
    for token in tokenizer.pipeline.added:
        if not token.special:
            raise Unsupported(f"It cannot keep the protected string {quoted(token.text)} whole.")


def none_match(tokens: Iterable[str], pattern: str, what: str) -> None:
    if token := next(filter(regex.compile(pattern).search, tokens), None):
        raise Unsupported(f"The entry {quoted(token)} {what}, which would break the file.")


def merge_lines(model: Bpe, header: bool) -> bytes:
    tokens = model.vocabulary.tokens
    lines = [f"{tokens[left]} {tokens[right]}\n" for left, right, _ in model.merges.tolist()]
    return (("#version: 0.2\n" if header else "") + "".join(lines)).encode()


def template_notes(tokenizer: Tokenizer) -> tuple[str, ...]:
    return (NO_TEMPLATE,) if any(tokenizer.template_ids) else ()
