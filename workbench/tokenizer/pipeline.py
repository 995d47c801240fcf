"""Everything around the model: from text to words, and the facts needed for the way back."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import regex

from workbench.text.chunks import FRAGILE, MARKS
from workbench.tokenizer.aligned import Aligned
from workbench.tokenizer.normalizers import BertClean, Normalizer, Replace, TidySpaces
from workbench.tokenizer.spelling import SPACE_MARK, bytes_to_symbols
from workbench.tokenizer.splitters import GptSplit, RunSplit, Splitter

_SOLID_TEXT = regex.compile(f"[^{FRAGILE}{MARKS}][^{FRAGILE}]*")
_HOLDS_SPACE = regex.compile(r"\s")


@dataclass(frozen=True)
class AddedToken:
    """A string that is taken whole before anything else: a special token or a protected string."""

    text: str
    special: bool = True


class Word(NamedTuple):
    aligned: Aligned
    added: bool = False


@dataclass(frozen=True)
class Pipeline:
    normalizers: tuple[Normalizer, ...] = ()
    splitters: tuple[Splitter, ...] = ()
    # What happens to each word after the split: its bytes become symbols, or its spaces marks.
    respell: Literal["", "bytes", "spaces"] = ""
    added: tuple[AddedToken, ...] = ()
    # The template: the special tokens that go around a text on request.
    start: tuple[str, ...] = ()
    end: tuple[str, ...] = ()

    def words(self, text: str, initial: bool = True, specials: bool = True) -> list[Word]:
        """With `specials` off, the text of a special token is ordinary text."""
        words: list[Word] = []
        for segment in self.segments(text, specials):
            if segment.added:
                words.append(segment)
            else:
                # What follows an added token is normalized as a text of its own.
                normalized = self.normalize(segment.aligned, initial or bool(words))
                words += (Word(self.spell(word)) for word in self.split(normalized))
        return words

    def segments(self, text: str, specials: bool = True) -> Iterator[Word]:
        """The added tokens, and the stretches between them."""
        whole, done = Aligned.of(text), 0
        finder = self._added_finders[specials]
        for match in finder.finditer(text) if finder else ():
            if done < match.start():
                yield Word(whole.slice(done, match.start()))
            yield Word(whole.slice(*match.span()), added=True)
            done = match.end()
        if done < len(text):
            yield Word(whole.slice(done, len(text)))

    def normalize(self, text: Aligned, initial: bool = True) -> Aligned:
        for normalizer in self.normalizers:
            text = normalizer.apply(text, initial)
        return text

    def split(self, text: Aligned) -> list[Aligned]:
        words = [text] if text.text else []
        for splitter in self.splitters:
            words = [word.slice(*span) for word in words for span in splitter.spans(word.text)]
        return words

    def spell(self, word: Aligned) -> Aligned:
        if self.respell == "spaces":
            return Replace(" ", SPACE_MARK).apply(word)
        if self.respell != "bytes":
            return word
        sources = [at for at, character in enumerate(word.text) for _ in character.encode()]
        return Aligned(
            bytes_to_symbols(word.text.encode()),
            [word.starts[at] for at in sources],
            [word.ends[at] for at in sources],
        )

    @cached_property
    def _added_finders(self) -> "dict[bool, regex.Pattern[str] | None]":
        def finder(texts: list[str]) -> "regex.Pattern[str] | None":
            longest_first = sorted(texts, key=len, reverse=True)
            return regex.compile("|".join(map(regex.escape, longest_first))) if texts else None

        return {
            True: finder([token.text for token in self.added]),
            False: finder([token.text for token in self.added if not token.special]),
        }

    @property
    def works_on_chunks(self) -> bool:
        """Whether a line's chunks give the line's words, for lines without an added token."""
        if not self.splitters or any(_HOLDS_SPACE.search(token.text) for token in self.added):
            return False
        first = self.splitters[0]
        space, padded = " ", False  # what a space has become; whether more were put beside it
        for step in self.normalizers:
            if isinstance(step, Replace) and step.old == space and len(step.new) == 1:
                space = step.new
            elif isinstance(step, Replace) and not _stays_in_its_chunk(step, space):
                return False
            padded = isinstance(step, BertClean) or (padded and not isinstance(step, TidySpaces))
        if isinstance(first, RunSplit):
            dropped = bool(first.dropped and regex.match(f"[{first.dropped}]", space))
            return dropped or (first.lead == space and not padded)
        return isinstance(first, GptSplit) and space == " " and not padded


def _stays_in_its_chunk(step: Replace, space: str) -> bool:
    """Whether a replacement can neither match across a cut nor blank what stands beside one."""
    if " " in step.old or space in step.old:
        return False
    return bool(_SOLID_TEXT.fullmatch(step.new) or regex.fullmatch(f"[{FRAGILE}]+", step.old))
