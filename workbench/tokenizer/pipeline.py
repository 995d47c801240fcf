"""Everything around the model: from text to words, and the facts needed for the way back."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from workbench.tokenizer.added import AddedToken, Finder
from workbench.tokenizer.aligned import Aligned
from workbench.tokenizer.charsmap import CharsMap
from workbench.tokenizer.chunking import works_on_chunks
from workbench.tokenizer.normalizers import Normalizer, Replace
from workbench.tokenizer.pre_tokenizers import PreTokenizer
from workbench.tokenizer.spelling import SPACE_MARK, bytes_to_symbols

__all__ = ["AddedToken", "Pipeline", "Word"]


class Word(NamedTuple):
    aligned: Aligned
    added: bool = False


class Finders(NamedTuple):
    before: Finder  # in the original text
    after: Finder  # in the normalized text


@dataclass(frozen=True)
class Pipeline:
    normalizers: tuple[Normalizer, ...] = ()
    pre_tokenizers: tuple[PreTokenizer, ...] = ()
    # What happens to each word after the split: its bytes become symbols, or its spaces marks.
    respell: Literal["", "bytes", "spaces"] = ""
    added: tuple[AddedToken, ...] = ()
    # The template: the special tokens that go around a text on request.
    start: tuple[str, ...] = ()
    end: tuple[str, ...] = ()
    # An imported template for two texts, kept for export: a token, `$A` or `$B`, with its type id.
    pair: tuple[tuple[str, int], ...] = ()
    # Whether offsets leave out a token's outer spaces; `later` spares a text's first space.
    trims: Literal["", "all", "later"] = ""

    def words(self, text: str, initial: bool = True, specials: bool = True) -> list[Word]:
        """With `specials` off, the text of a special token is ordinary text."""
        words: list[Word] = []
        for number, segment in enumerate(self.segments(text, specials)):
            if segment.added:
                words.append(segment)
                continue
            # What follows an added token is normalized as a text of its own.
            normalized = self.normalize(segment.aligned, initial or number > 0)
            for part in _parts(self.finders[specials].after, normalized):
                if part.added:
                    words.append(part)
                else:
                    words += (Word(self.spell(word)) for word in self.split(part.aligned, initial))
        return words

    def segments(self, text: str, specials: bool = True) -> Iterator[Word]:
        """The added tokens of the original text, and the stretches between them."""
        return _parts(self.finders[specials].before, Aligned.of(text))

    def normalize(self, text: Aligned, initial: bool = True) -> Aligned:
        for normalizer in self.normalizers:
            text = normalizer.apply(text, initial)
        return text

    def split(self, text: Aligned, initial: bool = True) -> list[Aligned]:
        words = [text] if text.text else []
        for pre_tokenizer in self.pre_tokenizers:
            words = [part for word in words for part in pre_tokenizer.split(word, initial)]
        return words

    def spell(self, word: Aligned) -> Aligned:
        if self.respell == "spaces":
            return Replace(" ", SPACE_MARK).apply(word)
        if self.respell != "bytes":
            return word
        if word.text.isascii():
            return Aligned(bytes_to_symbols(word.text.encode()), word.starts, word.ends)
        sources = [at for at, character in enumerate(word.text) for _ in character.encode()]
        return Aligned(
            bytes_to_symbols(word.text.encode()),
            [word.starts[at] for at in sources],
            [word.ends[at] for at in sources],
        )

    @cached_property
    def finders(self) -> dict[bool, Finders]:
        """With and without the special tokens."""

        def sought(token: AddedToken) -> str:
            return token.text if token.verbatim else self.normalize(Aligned.of(token.text)).text

        def both(tokens: list[AddedToken]) -> Finders:
            before = {token.text: token for token in tokens if not token.normalized}
            after = {text: t for t in tokens if t.normalized and (text := sought(t))}
            return Finders(Finder(before), Finder(after))

        tokens = [token for token in self.added if token.in_text]
        return {True: both(tokens), False: both([t for t in tokens if not t.special])}

    @cached_property
    def works_on_chunks(self) -> bool:
        """Whether a line's chunks give the line's words, for lines without an added token."""
        return works_on_chunks(self.normalizers, self.pre_tokenizers, self.added)

    @cached_property
    def for_offsets(self) -> "Pipeline":
        """The same words, placed as Hugging Face places them."""
        steps = tuple(
            replace(step, by_position=True)
            if isinstance(step, CharsMap) and step.reading == "hugging-face"
            else step
            for step in self.normalizers
        )
        return self if steps == self.normalizers else replace(self, normalizers=steps)


def _parts(finder: Finder, text: Aligned) -> Iterator[Word]:
    if not finder:
        if text.text:
            yield Word(text)
        return
    for start, end, token in finder.parts(text.text):
        part = text.slice(start, end)
        if token and part.text != token.text:
            part = part.edited([(0, end - start, token.text)])
        yield Word(part, added=token is not None)
