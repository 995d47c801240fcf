"""The tokenizer: pipeline, model and decoder together."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from workbench.core.errors import WorkbenchError
from workbench.core.unicode.display import Surface
from workbench.tokenizer.added import AddedToken
from workbench.tokenizer.configuration import Configuration
from workbench.tokenizer.decoder import Decoder, DecodeStream
from workbench.tokenizer.models.base import Cutter, Model
from workbench.tokenizer.models.vocabulary import Piece, Vocabulary
from workbench.tokenizer.pipeline import Pipeline, Word
from workbench.tokenizer.spelling import BYTE_SYMBOLS

_CACHED_WORDS = 1 << 16
_SPACES = " " + BYTE_SYMBOLS[ord(" ")]


@dataclass(frozen=True)
class Encoding:
    """Tokens are spelled as in a tokenizer.json; offsets are code points of the original text."""

    ids: list[int]
    tokens: list[str]
    offsets: list[tuple[int, int]]


class TokenSpan(NamedTuple):
    """A token and its place in the original text; a mark alone has an empty place."""

    id: int
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Tokenizer:
    pipeline: Pipeline
    model: Model
    decoder: Decoder
    configuration: Configuration = field(default_factory=Configuration)

    @property
    def vocabulary(self) -> Vocabulary:
        return self.model.vocabulary

    @property
    def tokens(self) -> list[str]:
        """The vocabulary, by id."""
        return list(self.vocabulary.tokens)

    @cached_property
    def line_pipeline(self) -> Pipeline:
        """The one that gives a line's exact ids. For a model that needs lines, each is a word."""
        if self.model.needs_lines:
            return replace(self.pipeline, pre_tokenizers=())
        return self.pipeline

    @cached_property
    def added(self) -> dict[str, AddedToken]:
        return {token.text: token for token in self.pipeline.added}

    @cached_property
    def kept_for_roles(self) -> set[str]:
        """The tokens of the templates and of padding, which need not be added tokens."""
        pipeline, padding = self.pipeline, self.configuration.padding
        paired = {name for name, _ in pipeline.pair} - {"$A", "$B"}
        return {
            *pipeline.start,
            *pipeline.end,
            *paired,
            *([padding["pad_token"]] if padding else []),
        }

    @property
    def without_specials(self) -> "Tokenizer":
        """One for which the text of a special token is ordinary text."""
        added = tuple(replace(t, in_text=False) if t.special else t for t in self.pipeline.added)
        return replace(self, pipeline=replace(self.pipeline, added=added))

    def encode(
        self,
        text: str,
        *,
        template: bool = False,
        specials: bool = True,
        cutter: Cutter | None = None,
    ) -> Encoding:
        """`cutter` replaces the model's own cut of each word, as sampling does."""
        words = self.pipeline.for_offsets.words(_valid(text), True, specials)
        placed = self._placed(words, cutter)
        ids = [token.id for token in placed]
        # Hugging Face gives an inserted mark the offsets of the character after it.
        offsets = [
            (start, end if start < end else min(start + 1, len(text))) for _, start, end in placed
        ]
        if self.pipeline.trims:
            spelled = zip(self.spell(ids), offsets, strict=True)
            offsets = [
                self._trimmed(text[slice(*span)] if token in self.added else token, span)
                for token, span in spelled
            ]
        if template:
            start, end = self.template_ids
            ids = [*start, *ids, *end]
            offsets = [(0, 0)] * len(start) + offsets + [(0, 0)] * len(end)
        return Encoding(ids, self.spell(ids), offsets)

    def _trimmed(self, token: str, span: tuple[int, int]) -> tuple[int, int]:
        (start, end), (leading, trailing) = span, outer_spaces(token)
        if not (self.pipeline.trims == "later" and start == 0 and leading == 1):
            start = min(start + leading, end)
        return start, max(end - trailing, start)

    def place(
        self,
        text: str,
        *,
        initial: bool = True,
        specials: bool = True,
        cutter: Cutter | None = None,
    ) -> list[TokenSpan]:
        return self._placed(self.words(text, initial=initial, specials=specials), cutter)

    def _placed(self, words: list[Word], cutter: Cutter | None) -> list[TokenSpan]:
        if cutter is None and self.model.needs_lines:
            cuts = self.model.tokenize_line(word.aligned.text for word in words)
            return [token for pair in zip(words, cuts, strict=True) for token in place(*pair)]
        return [token for word in words for token in place(word, self.cut(word, cutter))]

    def words(self, text: str, *, initial: bool = True, specials: bool = True) -> list[Word]:
        return self.pipeline.words(_valid(text), initial, specials)

    def cut(self, word: Word, cutter: Cutter | None = None) -> list[Piece]:
        text = word.aligned.text
        if word.added:
            return [Piece(self.vocabulary.ids[text], 0, len(text))]
        return (cutter or self._cached_cut)(text)

    @cached_property
    def _cached_cut(self) -> Cutter:
        return lru_cache(_CACHED_WORDS)(self.model.tokenize)

    @property
    def template_ids(self) -> tuple[list[int], list[int]]:
        ids = self.vocabulary.ids
        return [ids[t] for t in self.pipeline.start], [ids[t] for t in self.pipeline.end]

    def spell(self, ids: Iterable[int]) -> list[str]:
        tokens = self.vocabulary.tokens
        return [tokens[token_id] for token_id in ids]

    def surface(self, token_id: int) -> Surface:
        return self.word_surface(self.vocabulary.tokens[token_id])

    def word_surface(self, spelled: str) -> Surface:
        """What a word or a part of one stands for, whether or not it is an entry."""
        if spelled in self.added:
            return Surface(spelled.encode())
        return self.decoder.surface(spelled, self.vocabulary)

    def decode(self, ids: Iterable[int]) -> str:
        return "".join(self.decode_stream(ids))

    def decode_stream(self, ids: Iterable[int]) -> Iterator[str]:
        """The text that each id completes, and then U+FFFD if they end inside a character."""
        stream, size = self.stream(), len(self.vocabulary)
        for token_id in ids:
            if not 0 <= token_id < size:
                raise WorkbenchError(f"There is no id {token_id}: ids run from 0 to {size - 1}.")
            yield stream.feed(token_id)
        if rest := stream.finish():
            yield rest

    def stream(self) -> DecodeStream:
        return DecodeStream(self.decoder, self.vocabulary, self.added, self._cached_surface)

    @cached_property
    def _cached_surface(self) -> Callable[[int], Surface]:
        return lru_cache(_CACHED_WORDS)(self.surface)


def place(word: Word, pieces: Iterable[Piece]) -> list[TokenSpan]:
    """A word's pieces, with their places in the original text."""
    starts, ends = word.aligned.starts, word.aligned.ends
    return [
        TokenSpan(k, starts[start], ends[end - 1])
        if start < end
        else TokenSpan(k, *word.aligned.span(start, end))
        for k, start, end in pieces
    ]


def outer_spaces(token: str) -> tuple[int, int]:
    """How many spaces it begins with, and how many it ends with."""
    return len(token) - len(token.lstrip(_SPACES)), len(token) - len(token.rstrip(_SPACES))


def _valid(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise WorkbenchError(
            f"The text is not valid Unicode: character {error.start + 1} is a stray byte or "
            "half of a surrogate pair."
        ) from None
    return text
