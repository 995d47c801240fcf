"""What a corpus is made of: its scripts and its words."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from workbench.core.arrays import Ints, sum_by
from workbench.core.packed.chunks import Texts
from workbench.core.packed.interner import Interner
from workbench.core.packed.string_kernels import character_counts, code_points, count_members, pack
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress, cancellable
from workbench.core.result import Result
from workbench.core.table import Numbers, Shares, Table, name_column, word_column
from workbench.core.unicode.properties import members
from workbench.core.unicode.scripts import classify, script_counts
from workbench.core.unicode.words import APOSTROPHES, SOLID, Orthography
from workbench.core.wording import counted
from workbench.corpus.corpus import Corpus
from workbench.tokenizer.batch.words import WordCounter
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.pre_tokenizers import WHITE_SPACE, word_split


@dataclass(frozen=True, eq=False)
class WordList:
    """Commonest first."""

    words: Strings
    counts: Ints

    @classmethod
    def ranked(cls, words: Strings, counts: Ints) -> "WordList":
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts > 0)]
        return cls(pack(words.take(order)), counts[order])

    def to_json(self, limit: int | None) -> list[dict[str, Any]]:
        rows = zip(self.words.take(slice(limit)), self.counts[:limit].tolist(), strict=True)
        return [{"word": word, "count": count} for word, count in rows]


@dataclass(frozen=True, eq=False)
class CorpusStats(Result):
    corpus: Corpus
    scripts: list[tuple[str, int]]
    distinct_characters: int
    word_list: WordList
    lengths: Ints  # of the words, in characters
    letters: dict[str, str]  # the commonest few, by script

    def sentences(self) -> list[str]:
        distinct = counted(len(self.word_list.words), "distinct word")
        return [f"{self.corpus.name}: {self.corpus.in_words}, {distinct}"]

    def word_table(self) -> Table:
        words, counts = self.word_list.words, self.word_list.counts
        columns = [
            Numbers("Rank", "1 is the commonest.", np.arange(1, len(words) + 1)),
            word_column("Word", "As written, before any normalizer.", words),
            Numbers("Count", "Its occurrences in the corpus.", counts),
            Numbers("Length", "In characters.", self.lengths),
        ]
        return Table(len(words), columns, ranked=True)

    def tables(self) -> list[Table]:
        counts = np.array([count for _, count in self.scripts], np.int64)
        scripts = [
            name_column("Script", [script for script, _ in self.scripts]),
            Numbers("Characters", "", counts),
            Shares("Share", "", counts / self.corpus.sizes.characters),
        ]
        return [Table(len(counts), scripts), self.word_table()]

    def to_json(self, limit: int | None = None) -> dict[str, Any]:
        return self.corpus.to_json() | {
            "types": len(self.word_list.words),
            "scripts": dict(self.scripts),
            "commonest": self.word_list.to_json(limit),
        }


def corpus_stats(corpus: Corpus, part_punctuation: bool, progress: Progress) -> CorpusStats:
    """Words are as written; without `part_punctuation`, all that stands between white space."""
    chunks = corpus.chunks()
    counter = WordCounter(
        Pipeline(pre_tokenizers=(word_split() if part_punctuation else WHITE_SPACE,))
    )
    for rows, _, _ in counter.add(chunks):
        progress.update("Listing the words", rows.stop / len(chunks))
    words, counts = counter.words, counter.counts
    if part_punctuation:
        words, counts = _trimmed(words, counts, orthography_of(chunks))
    tally, ranked = character_counts(chunks.strings, chunks.counts), WordList.ranked(words, counts)
    lengths = count_members(ranked.words, members(r"\s\S"))
    return CorpusStats(
        corpus, script_counts(tally), int(np.count_nonzero(tally)), ranked, lengths, _letters(tally)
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
