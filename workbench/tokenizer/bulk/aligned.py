"""From many lines to their words, keeping where each byte came from. The twin is `Pipeline.words`.

It follows what is done to one character at a time. A line that needs more, such as a composition
or an added token, is left out for the twin to take.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.base.arrays import Flags, Ints
from workbench.text.string_kernels import code_points, pack
from workbench.text.strings import Strings
from workbench.tokenizer.aligned import Aligned
from workbench.tokenizer.bulk.normalize import normalize, rows_with_longer_rules
from workbench.tokenizer.bulk.rows import Rows, run_together
from workbench.tokenizer.bulk.split import split
from workbench.tokenizer.charsmap import CharsMap
from workbench.tokenizer.normalizers import (
    CharacterMap,
    Normalizer,
    Prepend,
    Replace,
    Strip,
    TidySpaces,
    UnicodeForm,
)
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.spelling import SPACE_MARK
from workbench.tokenizer.splitters import AT_MARKS, Metaspace, PrefixSpace, Splitter

_MARK_SPACES = Replace(" ", SPACE_MARK)


@dataclass(frozen=True, eq=False)
class AlignedStrings:
    """Byte i of the strings' data came from the characters `starts[i]` to `ends[i]` of its line."""

    strings: Strings
    lines: Ints  # of each string
    starts: NDArray[Any]
    ends: NDArray[Any]

    @classmethod
    def of(cls, lines: Strings) -> "AlignedStrings":
        lines = pack(lines)
        seen = np.zeros(len(lines.data) + 1, np.int32)
        np.cumsum(begins_character(lines), out=seen[1:])
        ends = seen[1:] - np.repeat(seen[lines.starts], lines.lengths)
        return cls(lines, np.arange(len(lines)), ends - 1, ends)

    def take(self, which: Ints | Flags) -> "AlignedStrings":
        return replace(self, strings=self.strings.take(which), lines=self.lines[which])

    def packed(self, prefix: str = "", where: Flags | None = None) -> "AlignedStrings":
        """Side by side. A prefix comes from the empty span before its string, which has text."""
        old, new = self.strings, pack(self.strings, prefix, where)
        sources = np.arange(len(new.data)) + np.repeat(old.ends - new.ends, new.lengths)
        longer = new.lengths > old.lengths
        inserted = np.add.outer(np.arange(len(prefix.encode())), new.starts[longer])
        sources[inserted] = old.starts[longer]
        starts, ends = self.starts[sources], self.ends[sources]
        ends[inserted] = starts[inserted]
        return AlignedStrings(new, self.lines, starts, ends)

    def translated(self, step: Normalizer) -> "AlignedStrings":
        """As if the step were given each character on its own."""
        codes, bounds = code_points(self.strings)
        present = np.bincount(codes) > 0
        characters = list(map(chr, np.flatnonzero(present).tolist()))
        images = normalize(step, Strings.of(characters), np.ones(len(characters), np.bool_))
        if list(images) == characters:
            return self
        old, new = self.packed(), images.take((np.cumsum(present) - 1)[codes])
        sources = np.repeat(np.flatnonzero(begins_character(old.strings)), new.lengths)
        strings = run_together(new, bounds)
        return AlignedStrings(strings, self.lines, old.starts[sources], old.ends[sources])


def begins_character(strings: Strings) -> Flags:
    """For each byte of their data."""
    flags: Flags = strings.data & 0xC0 != 0x80
    return flags


def aligned_words(pipeline: Pipeline, lines: Strings) -> tuple[Ints, AlignedStrings]:
    """The lines that it could follow, and their words. Bytes have not yet become symbols."""
    text, finders = AlignedStrings.of(lines), pipeline.finders[True]
    text = text.take(~finders.before.suspects(text.strings))
    for step in pipeline.normalizers:
        text = _normalized(step, text)
    text = text.take(~finders.after.suspects(text.strings))
    words = text.take(text.strings.lengths > 0)
    for splitter in pipeline.splitters:
        words = _split(splitter, words)
    return text.lines, words.translated(_MARK_SPACES) if pipeline.respell == "spaces" else words


def _normalized(step: Normalizer, text: AlignedStrings) -> AlignedStrings:
    strings, initial = text.strings, np.ones(len(text.lines), np.bool_)
    match step:
        case Prepend(prefix):
            return text.packed(prefix, strings.lengths > 0)
        case CharacterMap():
            return text.translated(step)
        case Replace(old) if len(old) == 1:
            return text.translated(step)
        case CharsMap():
            initial[rows_with_longer_rules(step, strings)] = False
            return text.take(initial).translated(step)
        case UnicodeForm() | Strip() | TidySpaces():
            guess = text.translated(step) if isinstance(step, UnicodeForm) else text
            truth = Rows.of_bytes(normalize(step, strings, initial))
            return guess.take(Rows.of_bytes(guess.strings).same_as(truth))
    untouched = [step.apply(line) is line for line in map(Aligned.of, strings)]
    return text.take(np.array(untouched, np.bool_))


def _split(splitter: Splitter, words: AlignedStrings) -> AlignedStrings:
    if isinstance(splitter, PrefixSpace):
        return words.packed(" ", ~words.strings.beginning_with(b" "))
    if isinstance(splitter, Metaspace):
        words = words.translated(_MARK_SPACES)
        first = words.starts[words.strings.starts] == 0
        wanted = first if splitter.prepend == "first" else splitter.prepend == "always"
        words = words.packed(
            SPACE_MARK, wanted & ~words.strings.beginning_with(SPACE_MARK.encode())
        )
        return _split(AT_MARKS, words) if splitter.splits else words
    strings, owners = split(splitter, words.strings, np.zeros(len(words.lines), np.bool_))
    return replace(words, strings=strings, lines=words.lines[owners])
