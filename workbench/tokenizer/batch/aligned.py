"""`Pipeline.words` for many texts at once, keeping where each byte came from.

A kernel follows what is done to one character at a time. The few texts that need more, such as a
composition or an added token, are aligned by the plain steps.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from workbench.core.arrays import Bytes, Flags, Ids, Ints
from workbench.core.kernel import kernel, read_character
from workbench.core.packed.chunks import Texts
from workbench.core.packed.string_kernels import code_points, pack
from workbench.core.packed.strings import Strings
from workbench.core.progress import cancellable
from workbench.tokenizer.aligned import Aligned
from workbench.tokenizer.batch.normalize import character_images, normalize
from workbench.tokenizer.batch.split import split
from workbench.tokenizer.normalizers import Normalizer, Prepend, Replace, ReplacePattern
from workbench.tokenizer.pipeline import Pipeline, Word
from workbench.tokenizer.pre_tokenizers import AT_MARKS, Metaspace, PrefixSpace, PreTokenizer
from workbench.tokenizer.spelling import SPACE_MARK


@dataclass(frozen=True, eq=False)
class AlignedStrings:
    """Byte i of the strings' data came from the characters `starts[i]` to `ends[i]` of its text."""

    strings: Strings
    owners: Ints  # the text of each string
    added: Flags  # which strings are added tokens
    starts: Ids
    ends: Ids

    @classmethod
    def of(cls, texts: Strings) -> "AlignedStrings":
        texts = pack(texts)
        seen = np.zeros(len(texts.data) + 1, np.int32)
        np.cumsum(_begins_character(texts.data), out=seen[1:])
        ends = seen[1:] - np.repeat(seen[texts.starts], texts.lengths)
        return cls(texts, np.arange(len(texts)), np.zeros(len(texts), np.bool_), ends - 1, ends)

    @classmethod
    def of_words(cls, words: Sequence[Word], owners: Ints) -> "AlignedStrings":
        strings = Strings.of(word.aligned.text for word in words)
        characters = np.cumsum(_begins_character(strings.data)) - 1
        starts = np.fromiter(chain.from_iterable(w.aligned.starts for w in words), np.int32)
        ends = np.fromiter(chain.from_iterable(w.aligned.ends for w in words), np.int32)
        added = np.array([word.added for word in words], np.bool_)
        return cls(strings, owners, added, starts[characters], ends[characters])

    def __getitem__(self, row: int) -> Aligned:
        own = slice(self.strings.starts[row], self.strings.ends[row])
        firsts = _begins_character(self.strings.data[own])
        starts, ends = self.starts[own][firsts], self.ends[own][firsts]
        return Aligned(self.strings[row], starts.tolist(), ends.tolist())

    def take(self, which: Ints | Flags) -> "AlignedStrings":
        strings = self.strings.take(which)
        return replace(self, strings=strings, owners=self.owners[which], added=self.added[which])

    def merged(self, other: "AlignedStrings", keys: Ints) -> "AlignedStrings":
        """The strings of both, in the order of a key for each."""
        both = AlignedStrings(
            Strings.join([self.strings, other.strings]),
            np.append(self.owners, other.owners),
            np.append(self.added, other.added),
            np.append(self.starts, other.starts),
            np.append(self.ends, other.ends),
        )
        return both.take(np.argsort(keys, kind="stable")).packed()

    def packed(self, prefix: str = "", where: Flags | None = None) -> "AlignedStrings":
        """Side by side. A prefix comes from the empty span before its string, which has text."""
        old, new = self.strings, pack(self.strings, prefix, where)
        starts, ends = np.empty((2, len(new.data)), np.int32)
        _move(old.starts, old.ends, self.starts, self.ends, new.starts, new.ends, starts, ends)
        return replace(self, strings=new, starts=starts, ends=ends)


def _begins_character(data: Bytes) -> Flags:
    flags: Flags = data & 0xC0 != 0x80
    return flags


def normalize_aligned(pipeline: Pipeline, texts: Texts) -> AlignedStrings:
    """The added tokens of the texts, and the normalized stretches between them."""
    parts, finders = AlignedStrings.of(texts.strings), pipeline.finders[True]
    holding = finders.before.suspects(parts.strings)
    for step in pipeline.normalizers:
        parts = _normalized(step, parts, texts.initial)
    holding |= finders.after.suspects(parts.strings)
    parts = parts.take(~holding & (parts.strings.lengths > 0))
    if not holding.any():
        return parts
    unsplit, rows = replace(pipeline, pre_tokenizers=(), respell=""), np.flatnonzero(holding)
    found = [
        unsplit.words(texts.strings[k], bool(texts.initial[k])) for k in cancellable(rows.tolist())
    ]
    owners = np.repeat(rows, list(map(len, found)))
    others = AlignedStrings.of_words(list(chain.from_iterable(found)), owners)
    return parts.merged(others, np.append(parts.owners, owners))


def split_aligned(pipeline: Pipeline, parts: AlignedStrings, initial: Flags) -> AlignedStrings:
    """The words side by side, not yet respelled. `initial` is by text."""
    sources = np.flatnonzero(~parts.added)
    words = parts.take(sources)
    for pre_tokenizer in pipeline.pre_tokenizers:
        words, rows = _split(pre_tokenizer, words, initial)
        sources = sources[rows]
    added = np.flatnonzero(parts.added)
    if len(added):
        return words.merged(parts.take(added), np.append(sources, added))
    return words.packed()


def _normalized(step: Normalizer, text: AlignedStrings, initial: Flags) -> AlignedStrings:
    old = text.strings
    if isinstance(step, Prepend):
        return text.packed(step.prefix, initial & (old.lengths > 0))
    new = normalize(step, old, initial)
    if new is old or _is_same(old, new):
        return text
    present = np.bincount(code_points(old)[0]) > 0
    characters = list(map(chr, np.flatnonzero(present).tolist()))
    # What a pattern does to a character alone says nothing of what it does in a text.
    steps = () if isinstance(step, ReplacePattern) else (step,)
    images = Strings.of(character_images(steps, characters))
    starts, ends = np.zeros((2, len(new.data)), np.int32)
    followed = np.empty(len(old), np.bool_)
    _follow(
        (old.data, old.starts, old.ends, text.starts, text.ends),
        (new.data, new.starts, new.ends, starts, ends),
        np.cumsum(present) - 1,
        (images.data, images.starts, images.ends),
        followed,
    )
    result = replace(text, strings=new, starts=starts, ends=ends)
    if followed.all():
        return result
    rows = np.flatnonzero(~followed)
    words = [Word(step.apply(text[row], bool(initial[row]))) for row in cancellable(rows.tolist())]
    others = AlignedStrings.of_words(words, text.owners[rows])
    return result.take(followed).merged(others, np.append(np.flatnonzero(followed), rows))


def _is_same(old: Strings, new: Strings) -> bool:
    pairs = ((old.starts, new.starts), (old.ends, new.ends), (old.data, new.data))
    return all(np.array_equal(*pair) for pair in pairs)


def _split(
    pre_tokenizer: PreTokenizer, words: AlignedStrings, initial: Flags
) -> tuple[AlignedStrings, Ints]:
    """The new words, and the old one that each came from."""
    rows = np.arange(len(words.owners))
    if isinstance(pre_tokenizer, PrefixSpace):
        return words.packed(" ", ~words.strings.beginning_with(b" ")), rows
    if isinstance(pre_tokenizer, Metaspace):
        first = initial[words.owners] & (words.starts[words.strings.starts] == 0)
        words = _normalized(Replace(" ", SPACE_MARK), words, first)
        wanted = first if pre_tokenizer.prepend == "first" else pre_tokenizer.prepend == "always"
        unmarked = ~words.strings.beginning_with(SPACE_MARK.encode())
        words = words.packed(SPACE_MARK, wanted & unmarked)
        return _split(AT_MARKS, words, initial) if pre_tokenizer.splits else (words, rows)
    strings, rows = split(pre_tokenizer, words.strings, np.zeros(len(rows), np.bool_))
    return replace(words.take(rows), strings=strings), rows


@kernel
def _move(
    old_starts: Ints,
    old_ends: Ints,
    old_from: Ids,
    old_to: Ids,
    new_starts: Ints,
    new_ends: Ints,
    new_from: Ids,
    new_to: Ids,
) -> None:
    for row in range(len(old_starts)):
        shift = new_ends[row] - old_ends[row]
        for at in range(new_starts[row], old_starts[row] + shift):
            new_from[at] = new_to[at] = old_from[old_starts[row]]
        for at in range(old_starts[row], old_ends[row]):
            new_from[at + shift], new_to[at + shift] = old_from[at], old_to[at]


_Side = tuple[Bytes, Ints, Ints, Ids, Ids]  # strings, and the origin of each byte


@kernel
def _follow(
    old: _Side, new: _Side, image_of: Ints, images: tuple[Bytes, Ints, Ints], followed: Flags
) -> None:
    """Hand each character's origin to its image, for as long as the images spell the new text."""
    old_data, old_starts, old_ends, old_from, old_to = old
    new_data, new_starts, new_ends, new_from, new_to = new
    image_data, image_starts, image_ends = images
    for row in range(len(old_starts)):
        at, out, same = old_starts[row], new_starts[row], True
        while same and at < old_ends[row]:
            code, after = read_character(old_data, at)
            for position in range(image_starts[image_of[code]], image_ends[image_of[code]]):
                same = same and out < new_ends[row] and new_data[out] == image_data[position]
                if same:
                    new_from[out], new_to[out] = old_from[at], old_to[at]
                    out += 1
            at = after
        followed[row] = same and out == new_ends[row]
