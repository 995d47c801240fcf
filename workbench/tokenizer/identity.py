"""What a token stands for, however its tokenizer spells it."""

from typing import NamedTuple

from workbench.tokenizer.spelling import BYTE_TOKEN, ESCAPED_MARK, SPACE_MARK
from workbench.tokenizer.tokenizer import Tokenizer


class TokenIdentity(NamedTuple):
    """`Ġthe`, `▁the` and BERT's `the` share one. Projects keep verdicts under these."""

    data: bytes
    place: str  # start, inside, end, byte or special


def identity_of(tokenizer: Tokenizer, token: str) -> TokenIdentity:
    vocabulary, decoder = tokenizer.vocabulary, tokenizer.decoder
    if token in tokenizer.added and tokenizer.added[token].special:
        return TokenIdentity(token.encode(), "special")
    surface = tokenizer.word_surface(token)
    data = surface.data
    if vocabulary.byte_fallback and BYTE_TOKEN.fullmatch(token):
        # <0x41> is not the entry A.
        return TokenIdentity(data, "byte" if data.isascii() else "inside")
    if decoder.marked_spaces:
        data = data.replace(SPACE_MARK.encode(), b" ")
    if decoder.escaped_marks:
        data = data.replace(ESCAPED_MARK.encode(), SPACE_MARK.encode())
    if surface.after:
        return TokenIdentity(data, "end")
    if vocabulary.continuation:
        return TokenIdentity(data, "inside" if surface.before else "start")
    if data.startswith(b" "):
        return TokenIdentity(data[1:], "start")
    return TokenIdentity(data, "inside")
