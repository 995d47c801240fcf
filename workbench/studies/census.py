"""What a corpus is made of: its scripts and its words."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import chain

import numpy as np

from workbench.base.arrays import Ints, sum_by
from workbench.base.progress import Progress, cancellable
from workbench.text.chunks import Texts
from workbench.text.interner import Interner
from workbench.text.scripts import classify, script_counts
from workbench.text.string_kernels import character_counts, code_points, count_members, pack
from workbench.text.strings import Strings
from workbench.text.unicode import members
from workbench.text.words import APOSTROPHES, SOLID, Orthography
from workbench.tokenizer.bulk.words import WordCounter
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.splitters import WHITE_SPACE, word_split


@dataclass(frozen=True, eq=False)
class WordList:
    """Commonest first."""

    words: Strings
    counts: Ints

    @classmethod
    def ranked(cls, words: Strings, counts: Ints) -> "WordList":
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts > 0)]
        return cls(pack(words.take(order)), counts[order])


@dataclass(frozen=True, eq=False)
class Census:
    scripts: list[tuple[str, int]]
    distinct_characters: int
    word_list: WordList
    lengths: Ints  # of the words, in characters
    letters: dict[str, str]  # the commonest few, by script


def take_census(chunks: Texts, part_punctuation: bool, progress: Progress) -> Census:
    """Words are as written; without `part_punctuation`, all that stands between white space."""
    counter = WordCounter(Pipeline(splitters=(word_split() if part_punctuation else WHITE_SPACE,)))
    for rows, _, _ in counter.add(chunks):
        progress.update("Listing the words", rows.stop / len(chunks))
    words, counts = counter.words, counter.counts
    if part_punctuation:
        words, counts = _trimmed(words, counts, orthography_of(chunks))
    tally, ranked = character_counts(chunks.strings, chunks.counts), WordList.ranked(words, counts)
    lengths = count_members(ranked.words, members(r"\s\S"))
    return Census(
        script_counts(tally), int(np.count_nonzero(tally)), ranked, lengths, _letters(tally)
    )


def orthography_of(chunks: Texts) -> Orthography:
    rows = count_members(chunks.strings, members(APOSTROPHES)) > 0
    codes, bounds = code_points(pack(chunks.strings.take(rows), " ", after=True))
    weights = np.repeat(chunks.counts[rows], np.diff(bounds))
    apostrophe, solid = members(APOSTROPHES)[codes], members(SOLID)[codes]
    before, after = np.roll(solid, 1), np.roll(solid, -1)
    opening, closing = weights[apostrophe & after & ~before], weights[apostrophe & ~after]
    return Orthography.by_counts(int(opening.sum()), int(closing.sum()))


def _trimmed(words: Strings, counts: Ints, orthography: Orthography) -> tuple[Strings, Ints]:
    """The split leaves quotation marks on a word, and Tibetan syllables together."""
    solid = count_members(words, members(SOLID))
    doubtful = (solid > 0) & (solid < count_members(words, members(r"\s\S")))
    parts = [orthography.parts(word) for word in cancellable(words.take(doubtful))]
    times = np.array(list(map(len, parts)), np.int64)
    rows = np.append(np.flatnonzero(~doubtful), np.repeat(np.flatnonzero(doubtful), times))
    listed = Strings.join([words.take(~doubtful), Strings.of(chain.from_iterable(parts))])
    order, distinct = np.argsort(rows, kind="stable"), Interner()
    numbers = distinct.add(listed.take(order))
    return distinct.strings, sum_by(numbers, counts[rows[order]], len(distinct))


def _letters(tally: Ints) -> dict[str, str]:
    """Of the scripts with more than a stray quotation in the text."""
    present = np.flatnonzero(tally)
    letters = [c for c in map(chr, present[np.argsort(-tally[present])].tolist()) if c.isalpha()]
    found, scripts = defaultdict[str, list[str]](list), classify(letters)
    for letter in letters:
        found[scripts[letter]].append(letter)
    least = tally.sum() / 1000
    return {
        script: "".join(own[:5])
        for script, own in found.items()
        if tally[list(map(ord, own))].sum() >= least
    }
