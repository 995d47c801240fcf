"""Where two tokenizers differ on a text: word by word, and line by line.

A *word* ends where both tokenizers cut, unless that is between two letters of a script with
spaces, between two digits, or before a mark. So the words' differences add up to the whole, and
text without spaces falls into the shortest stretches that can be compared.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from workbench.analysis.audit.counting.layout import BLANK, Layout, lay_out
from workbench.analysis.audit.counting.units import Spelled
from workbench.analysis.compare.cut_tally import CutTally, as_rows, as_strings
from workbench.core.arrays import Bytes, Flags, Ints, bounds_of, sum_by, with_room
from workbench.core.packed.chunks import Texts
from workbench.core.packed.interner import Interner
from workbench.core.packed.rows import Rows
from workbench.core.packed.string_kernels import pack
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.unicode.properties import class_table
from workbench.core.unicode.scripts import SPACELESS
from workbench.tokenizer.batch.chunker import Chunker
from workbench.tokenizer.batch.places import Placer
from workbench.tokenizer.pre_tokenizers import DIGITS, LETTERS
from workbench.tokenizer.tokenizer import Tokenizer

_OTHER, _DIGIT, _LETTER, _MARK = range(4)
_NO_CUT = -1
BATCH_BYTES = 1 << 19


@dataclass(eq=False)
class TokenUse:
    """What one tokenizer made of the text."""

    entry_counts: Ints
    text_tokens: Ints  # of each distinct text
    unknown: int = 0
    swallowed: int = 0  # the characters that the unknown tokens stand for

    @property
    def tokens(self) -> int:
        return int(self.entry_counts.sum())


@dataclass(frozen=True, eq=False)
class Differences:
    """A row for each word and pair of cuts; those that add or save the most tokens first."""

    words: Strings
    counts: Ints
    cuts: tuple[Rows, Rows]
    usage: tuple[TokenUse, TokenUse]
    all_words: int  # occurrences, cut alike or not

    @property
    def effects(self) -> Ints:
        """The second tokenizer's tokens less the first's, over all occurrences."""
        return (self.cuts[1].lengths - self.cuts[0].lengths) * self.counts


def compare_texts(placers: Sequence[Placer], texts: Texts, progress: Progress) -> Differences:
    """No text may be empty."""
    tokenizers, tally = [placer.tokenizer for placer in placers], CutTally(3)
    first, second = usage = [
        TokenUse(np.zeros(len(tokenizer.vocabulary), np.int64), np.zeros(len(texts), np.int64))
        for tokenizer in tokenizers
    ]
    all_words = 0
    for rows in texts.strings.batches(BATCH_BYTES):
        progress.update("Cutting the text both ways", rows.start / len(texts))
        both, counts = [lay_out(placer, texts.take(rows)) for placer in placers], texts.counts[rows]
        for tokenizer, layout, used in zip(tokenizers, both, usage, strict=True):
            used.text_tokens[rows] = layout.of_unit.lengths
            _count_usage(used, layout, counts, tokenizer.vocabulary.unknown_id)
        all_words += _tally_words(tokenizers, both, counts, tally)
    found = tally.result()
    cuts = [as_rows(found.values[k]).take(found.numbers[k]) for k in (1, 2)]
    effects = np.abs(cuts[1].lengths - cuts[0].lengths) * found.counts
    order = np.lexsort((-found.counts, -effects))
    return Differences(
        pack(found.values[0].take(found.numbers[0][order])),
        found.counts[order],
        (cuts[0].take(order), cuts[1].take(order)),
        (first, second),
        all_words,
    )


def compare_lines(
    placers: Sequence[Placer],
    read: Callable[[], Iterable[Strings]],
    lines: int,
    progress: Progress,
) -> tuple[Texts, Differences, Ints]:
    """The distinct texts, their differences, and each tokenizer's tokens in each line."""
    known, done = Interner(), 0
    chunker = Chunker(*(placer.tokenizer.line_pipeline for placer in placers))
    counts, initial = np.zeros(0, np.int64), np.zeros(0, np.bool_)
    for batch in read():
        progress.update("Reading the lines", done / max(lines, 1))
        texts = chunker.cut(batch)
        numbers, done = known.add(texts.strings, texts.initial), done + len(batch)
        counts, initial = with_room(counts, len(known)), with_room(initial, len(known))
        np.add.at(counts, numbers, 1)
        initial[numbers] = texts.initial
    distinct = Texts(known.strings, initial[: len(known)], counts[: len(known)])
    differences = compare_texts(placers, distinct, progress)
    by_line, at = np.zeros((2, done), np.int64), 0
    for batch in read():
        progress.update("Counting each line's tokens", at / max(done, 1))
        texts = chunker.cut(batch)
        numbers = known.find(texts.strings, texts.initial)
        for row, used in zip(by_line, differences.usage, strict=True):
            row[at : at + len(batch)] = sum_by(texts.line_of, used.text_tokens[numbers], len(batch))
        at += len(batch)
    return distinct, differences, by_line


def _count_usage(used: TokenUse, layout: Layout, counts: Ints, unknown_id: int) -> None:
    weights = counts[layout.units]
    np.add.at(used.entry_counts, layout.ids, weights)
    used.unknown += int(weights[layout.ids == unknown_id].sum())
    used.swallowed += int(counts[layout.original.rows[layout.swallowed(unknown_id)]].sum())


def _tally_words(
    tokenizers: Sequence[Tokenizer], both: Sequence[Layout], counts: Ints, tally: CutTally
) -> int:
    """Add the words that are cut differently. Returns the number of all words."""
    passage, cuts = both[0].original, list(map(_cuts, tokenizers, both))
    edges = np.flatnonzero((cuts[0] != _NO_CUT) & (cuts[1] != _NO_CUT) & _may_end_word(passage))
    first, second = (Rows(s.spans[0], at[edges]) for s, at in zip(both, cuts, strict=True))
    differs = ~first.same_as(second)
    weights = counts[passage.rows[edges[:-1]]]
    starts, ends = edges[:-1][differs], edges[1:][differs]
    ids = [as_strings(s.ids, at[starts], at[ends]) for s, at in zip(both, cuts, strict=True)]
    tally.add([_without_spaces(passage, starts, ends), *ids], weights[differs])
    return int(weights.sum())


def _cuts(tokenizer: Tokenizer, layout: Layout) -> Ints:
    """Before each character, and after the last: the token that a cut there leads to."""
    (starts, ends), passage, vocabulary = layout.spans, layout.original, tokenizer.vocabulary
    solid = np.flatnonzero(starts != BLANK)
    before, places, owners = solid[:-1], starts[solid[1:]], layout.units[solid]
    clean = (places >= ends[before]) & (owners[:-1] == owners[1:])
    # A space goes with the word after it, and `</w>` with the word before.
    tokens = before[clean] + 1
    if vocabulary.separate_suffix:
        tokens += layout.ids[tokens] == vocabulary.ids[vocabulary.suffix]
    cuts = np.full(len(passage.codes) + 1, _NO_CUT)
    cuts[places[clean]] = tokens
    cuts[passage.bounds] = layout.of_unit.bounds
    return cuts


@cache
def _kinds() -> Bytes:
    classes = [(r"\p{M}", _MARK), (SPACELESS, _OTHER), (LETTERS, _LETTER), (DIGITS, _DIGIT)]
    return class_table(classes, _OTHER)


def _may_end_word(passage: Spelled) -> Flags:
    kinds = _kinds()[passage.codes]
    before, after = kinds[:-1], kinds[1:]
    allowed = np.ones(len(kinds) + 1, np.bool_)
    allowed[1:-1] = ~(
        (after == _MARK)
        | ((before >= _LETTER) & (after == _LETTER))
        | ((before == _DIGIT) & (after == _DIGIT))
    )
    allowed[passage.bounds] = True
    return allowed


def _without_spaces(passage: Spelled, starts: Ints, ends: Ints) -> Strings:
    """A stretch of nothing but spaces keeps them."""
    solid = passage.codes != ord(" ")
    places, ranks = np.append(np.flatnonzero(solid), 0), bounds_of(solid)
    first, last = ranks[starts], ranks[ends] - 1
    some = first <= last
    return passage.between(
        np.where(some, places[first], starts), np.where(some, places[last] + 1, ends)
    )
