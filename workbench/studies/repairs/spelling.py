"""Entries as a person types them, as the vocabulary spells them, and as text can hold them."""

from collections.abc import Collection, Iterable
from itertools import islice, product
from typing import NamedTuple

import regex

from workbench.base.errors import WorkbenchError
from workbench.text.display import SPACE_SIGN, is_right_to_left, isolated, name_of, plain_text
from workbench.text.unicode import unescape
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.spelling import (
    BYTE_SYMBOLS,
    BYTE_TOKEN,
    SPACE_MARK,
    bytes_to_symbols,
    symbols_to_bytes,
)
from workbench.tokenizer.tokenizer import Tokenizer

_NAMED = {name_of(each): each for each in "\u200c\u200d\t\u00a0\u00ad\u200b\u200e\u200f\ufeff"}
_NAME = regex.compile(r"\[[A-Z]{3,4}\]|\[U\+((?:10|[0-9A-F])?[0-9A-F]{4})\]")
_HEX = r"‹([0-9A-F]{2}(?: [0-9A-F]{2})*)›"
_SYMBOLS = frozenset(BYTE_SYMBOLS.values())
_MOST_NAMED = 8


class Marked(NamedTuple):
    before: str
    body: str
    after: str


def marked(vocabulary: Vocabulary, token: str) -> Marked:
    """`##ing` is `##`, `ing` and nothing."""
    before, after = vocabulary.continuation, vocabulary.suffix
    before = before if token.startswith(before) and token != before else ""
    after = after if token.endswith(after) else ""
    return Marked(before, token[len(before) : len(token) - len(after)], after)


def symbols_of(vocabulary: Vocabulary, token: str) -> list[str]:
    """What an entry is made of before any merge: `##in` is `##i` and `##n`."""
    if not (vocabulary.continuation or vocabulary.suffix):
        return list(token)
    before, body, after = marked(vocabulary, token)
    symbols = [(vocabulary.continuation if at else before) + c for at, c in enumerate(body)]
    if after and symbols and not vocabulary.separate_suffix:
        return [*symbols[:-1], symbols[-1] + after]
    return symbols + [after] * bool(after)


def joined(vocabulary: Vocabulary, first: str, *rest: str) -> str:
    return first + "".join(part[len(vocabulary.continuation) :] for part in rest)


def is_reserved(tokenizer: Tokenizer, token: str) -> bool:
    """Whether a spelling belongs to something other than a piece of a word."""
    vocabulary = tokenizer.vocabulary
    if token in tokenizer.added or token == vocabulary.unknown:
        return True
    return vocabulary.byte_fallback and BYTE_TOKEN.fullmatch(token) is not None


def split_typed(text: str) -> list[str]:
    """The entries in a list with white space between them."""
    return [match[0] for match in regex.finditer(rf"(?:{_HEX}|\S)+", text)]


def read_text(typed: str) -> str:
    r"""With `[ZWNJ]`, `[U+200C]` and `\u200c` as the character."""
    text = _NAME.sub(lambda m: chr(int(m[1], 16)) if m[1] else _NAMED.get(m[0], m[0]), typed)
    text = unescape(text)
    if regex.search(r"\p{Cs}", text):
        raise WorkbenchError("An entry cannot hold a stray byte or half of a surrogate pair.")
    return text


def spell_text(tokenizer: Tokenizer, text: str) -> str:
    if tokenizer.decoder.byte_level:
        return bytes_to_symbols(text.encode())
    return text.replace(" ", SPACE_MARK) if tokenizer.decoder.marked_spaces else text


def spell_typed(tokenizer: Tokenizer, typed: str) -> str:
    """An entry is typed as the tables show it, or as a tokenizer.json spells it."""
    if not typed:
        raise WorkbenchError("An entry cannot be empty.")
    in_bytes = tokenizer.decoder.byte_level
    if in_bytes and _SYMBOLS.issuperset(typed) and not typed.isascii() and _is_text(typed):
        return typed
    spaced = typed.replace(SPACE_MARK, " ").replace(SPACE_SIGN, " ")
    parts = regex.split(_HEX, spaced) if in_bytes else [spaced]
    return "".join(
        bytes_to_symbols(bytes.fromhex(part)) if at % 2 else spell_text(tokenizer, read_text(part))
        for at, part in enumerate(parts)
    )


def _is_text(symbols: str) -> bool:
    data = symbols_to_bytes(symbols)
    return data.decode(errors="ignore").encode() == data


def find_entry(tokenizer: Tokenizer, typed: str) -> int:
    ids = tokenizer.vocabulary.ids
    for token in (spell_typed(tokenizer, typed), typed):
        if token in ids:
            return ids[token]
    spaced = spell_typed(tokenizer, " " + typed)
    remedy = f"Did you mean {named(tokenizer, [spaced])}?" if spaced in ids else ""
    raise WorkbenchError(
        f"There is no entry “{_upright(typed)}”. {remedy or 'Look it up in the vocabulary.'}"
    )


def named(tokenizer: Tokenizer, tokens: Collection[str]) -> str:
    """The first few entries, for a sentence."""
    more = f" and {len(tokens) - _MOST_NAMED:,} more" * (len(tokens) > _MOST_NAMED)
    return _quoted(tokenizer, islice(tokens, _MOST_NAMED)) + more


def _quoted(tokenizer: Tokenizer, tokens: Iterable[str]) -> str:
    texts = (plain_text(tokenizer.word_surface(token))[:60] for token in tokens)
    return ", ".join(f"“{_upright(text)}”" for text in texts)


def _upright(text: str) -> str:
    return isolated(text) if is_right_to_left(text) else text


def why_unfound(tokenizer: Tokenizer, token: str) -> str:
    """Why no word could ever hold an entry, if none could."""
    surface = tokenizer.word_surface(token)
    if surface.partial:
        return ""
    text = (
        surface.text.replace(SPACE_MARK, " ") if tokenizer.decoder.marked_spaces else surface.text
    )
    for left, right in product(("", text[:1], "a"), ("", text[-1:], "a")):
        words = tokenizer.words(left + text + right)
        if any(not w.added and _holds(tokenizer.vocabulary, w.aligned.text, token) for w in words):
            return ""
    found = [word.aligned.text for word in tokenizer.words(text)]
    kept = "".join(tokenizer.word_surface(word).text for word in found).replace(SPACE_MARK, " ")
    if "".join(kept.split()) != "".join(text.split()):
        fate = f"rewrites it as {named(tokenizer, found)}" if kept.strip() else "deletes it"
        return f"the normalizer {fate}"
    if len(found) > 1:
        return f"the text is first split into {named(tokenizer, found)}, and no entry spans a split"
    if kept.strip() != text:
        return "this tokenizer drops the spaces between words"
    return "it never stands at that place in a word"


def _holds(vocabulary: Vocabulary, word: str, token: str) -> bool:
    before, body, after = marked(vocabulary, token)
    if vocabulary.continuation:
        return body in word[1:] if before else word.startswith(body)
    if after:
        return word.endswith(body)
    return body in (word[:-1] if vocabulary.boundary == "suffix" else word)
