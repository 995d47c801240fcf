"""The way back: from tokens to the text they stand for."""

import codecs
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from workbench.core.unicode.display import Surface
from workbench.tokenizer.added import AddedToken
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.spelling import BYTE_TOKEN, ESCAPED_MARK, SPACE_MARK, symbols_to_bytes

CLEAN_UP = [(f" {end}", end) for end in (".", "?", "!", ",", "n't", "'m", "'s", "'ve", "'re")]


@dataclass(frozen=True)
class Decoder:
    byte_level: bool = False
    marked_spaces: bool = False  # ▁ stands for a space
    escaped_marks: bool = False  # U+2000 stands for ▁
    strip_space: bool = False  # the pipeline put a space before the text
    join_words: bool = False  # the pipeline dropped the spaces, so one goes between all words
    strip_later: bool = True  # with `strip_space`: it did so after each protected string too
    cleans_up: bool = False  # BERT's decoder takes the space from before some punctuation

    def surface(self, token: str, vocabulary: Vocabulary) -> Surface:
        """What an ordinary entry stands for. Its space marks stay marks."""
        if vocabulary.byte_fallback and (byte := BYTE_TOKEN.fullmatch(token)):
            return Surface(bytes.fromhex(byte[1]))
        before, after = vocabulary.continuation, vocabulary.suffix
        before = before if token.startswith(before) and token != before else ""
        after = after if token.endswith(after) else ""
        body = token[len(before) : len(token) - len(after)]
        return Surface(symbols_to_bytes(body) if self.byte_level else body.encode(), before, after)


class DecodeStream:
    """Decodes one id at a time, holding back half a character until its rest arrives."""

    def __init__(
        self,
        decoder: Decoder,
        vocabulary: Vocabulary,
        added: Mapping[str, AddedToken],
        surface: Callable[[int], Surface],
    ) -> None:
        self._surface = surface
        self._decoder, self._vocabulary, self._added = decoder, vocabulary, added
        self._utf8 = codecs.getincrementaldecoder("utf-8")("replace")
        self._first = True
        self._word_ended = False
        self._strip_space = decoder.strip_space

    def feed(self, token_id: int) -> str:
        """The text that this id completes, which may be none."""
        decoder, token = self._decoder, self._vocabulary.tokens[token_id]
        added, surface = self._added.get(token), self._surface(token_id)
        data = surface.data
        if decoder.marked_spaces:
            data = data.replace(SPACE_MARK.encode(), b" ")
        if self._strip_space:
            data = data.removeprefix(b" ")
        new_word = self._word_ended or (self._vocabulary.continuation and not surface.before)
        if decoder.join_words and new_word and not self._first:
            data = b" " + data
        # A protected string is a word of its own, and what follows it a text of its own.
        protected = added is not None and not added.special
        self._first, self._word_ended = False, bool(surface.after) or protected
        self._strip_space = decoder.strip_space and decoder.strip_later and protected
        text = self._utf8.decode(data)
        for old, new in CLEAN_UP if decoder.cleans_up else ():
            text = text.replace(old, new)
        return text.replace(ESCAPED_MARK, SPACE_MARK) if decoder.escaped_marks else text

    def finish(self) -> str:
        """U+FFFD if the ids ended inside a character."""
        return self._utf8.decode(b"", final=True)
