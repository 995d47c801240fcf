"""What a corpus is made of: its scripts and its words."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from workbench.base.arrays import Ints
from workbench.base.progress import Progress
from workbench.text.chunks import Texts
from workbench.text.scripts import classify, script_counts
from workbench.text.string_kernels import character_counts, count_members, pack
from workbench.text.strings import Strings
from workbench.text.unicode import members
from workbench.tokenizer.bulk.words import WordCounter
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.splitters import DIGITS, LETTERS, RunSplit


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
    """Words are as written, between white space; or runs of letters, of digits, of the rest."""
    runs = (LETTERS, DIGITS) if part_punctuation else ()
    counter = WordCounter(Pipeline(splitters=(RunSplit(runs, dropped=r"\s"),)))
    for rows, _, _ in counter.add(chunks):
        progress.update("Listing the words", rows.stop / len(chunks))
    tally = character_counts(chunks.strings, chunks.counts)
    ranked = WordList.ranked(counter.words, counter.counts)
    lengths = count_members(ranked.words, members(r"\s\S"))
    return Census(
        script_counts(tally), int(np.count_nonzero(tally)), ranked, lengths, _letters(tally)
    )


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
