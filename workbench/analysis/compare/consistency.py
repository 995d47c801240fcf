"""Whether the words that two corpora share are cut at the same places in both (Sennrich et al.).

A *word* is a run of two or more letters of one script, with their marks and joiners. It is looked
at where it stands, so that even one tokenizer may cut it otherwise after a bracket or a hyphen.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.analysis.audit.counting.layout import BLANK, Layout, lay_out
from workbench.analysis.audit.counting.units import Spelled
from workbench.analysis.compare.cut_tally import CutTally, Tallied, as_rows, as_strings
from workbench.analysis.compare.differences import BATCH_BYTES
from workbench.core.arrays import Flags, Ints, sum_by
from workbench.core.packed.chunks import Texts
from workbench.core.packed.interner import Interner
from workbench.core.packed.rows import Rows
from workbench.core.packed.string_kernels import Translation, pack
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.unicode.properties import CODE_POINTS, members
from workbench.core.unicode.scripts import classify
from workbench.tokenizer.batch.places import Placer, Recut
from workbench.tokenizer.tokenizer import Tokenizer

_CUT_BEFORE, _CUT_INSIDE, _UNKNOWN = 1, 2, 4  # what a pattern says of each character
_NO_LETTER = 0


class Side(NamedTuple):
    """A corpus, and how it is cut."""

    texts: Texts
    tokenizer: Tokenizer
    recut: Recut | None = None


@dataclass(frozen=True, eq=False)
class Occurrences:
    """The shared words in one corpus, each with its usual cut."""

    words: Strings
    counts: Ints
    cuts: Rows


@dataclass(frozen=True, eq=False)
class Consistency:
    """A row for each shared word that both can read: those that differ first, by weight."""

    sides: tuple[Occurrences, Occurrences]
    alike: Flags
    whole: Flags  # in both
    unreadable: int

    @property
    def weights(self) -> Ints:
        """A word is shared as often as it occurs in the corpus that has less of it."""
        return np.minimum(self.sides[0].counts, self.sides[1].counts)

    @property
    def by_type(self) -> float | None:
        return _share(self.alike.sum(), len(self.alike))

    @property
    def by_occurrence(self) -> float | None:
        return _share(self.weights[self.alike].sum(), self.weights.sum())

    @property
    def among_cut(self) -> float | None:
        return _share((self.alike & ~self.whole).sum(), (~self.whole).sum())


def _share(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


def consistency(
    sides: Sequence[Side],
    transliteration: Translation | None,
    capitalized: bool,
    progress: Progress,
) -> Consistency:
    lists = [_word_list(side.texts, capitalized, progress) for side in sides]
    shared, patterns = _shared(lists, transliteration), Interner()
    tallies = [
        _tally_cuts(side, words.take(rows), progress)
        for side, (words, _), rows in zip(sides, lists, shared, strict=True)
    ]
    usual = [
        _usual_cuts(tallied, words.take(rows), patterns)
        for tallied, (words, _), rows in zip(tallies, lists, shared, strict=True)
    ]
    chosen = _choose(usual, len(patterns))
    ours, theirs = (each.patterns[at] for each, at in zip(usual, chosen, strict=True))
    marks = as_rows(patterns.strings)
    is_cut, unknown = np.zeros((2, len(marks)), np.bool_)
    is_cut[marks.holding(marks.values > 0)] = True
    unknown[marks.holding(marks.values >= _UNKNOWN)] = True
    counts = [counted[rows] for (_, counted), rows in zip(lists, shared, strict=True)]
    order = np.lexsort((-np.minimum(*counts), ours == theirs))
    order = order[~(unknown[ours] | unknown[theirs])[order]]
    first, second = (
        Occurrences(pack(words.take(rows[order])), counted[rows[order]], each.cuts.take(at[order]))
        for (words, counted), rows, each, at in zip(lists, shared, usual, chosen, strict=True)
    )
    whole = ~(is_cut[ours] | is_cut[theirs])
    return Consistency(
        (first, second), (ours == theirs)[order], whole[order], len(ours) - len(order)
    )


def _batches(texts: Texts, phase: str, progress: Progress) -> Iterator[Texts]:
    for rows in texts.strings.batches(BATCH_BYTES):
        progress.update(phase, rows.start / len(texts))
        yield texts.take(rows)


def _find_words(passage: Spelled) -> tuple[Ints, Ints]:
    codes = passage.codes
    present = np.flatnonzero(np.bincount(codes))
    letters = present[members(r"\p{L}")[present]].tolist()
    scripts, table = classify(map(chr, letters)), np.full(CODE_POINTS, _NO_LETTER, np.uint8)
    names = list(set(scripts.values()))
    table[letters] = [names.index(scripts[chr(code)]) + 1 for code in letters]
    begins = np.zeros(len(codes) + 1, np.bool_)
    begins[passage.bounds] = True
    # A mark or a joiner belongs to what it follows.
    follows = members(r"\p{M}\u200C\u200D")[codes] & ~begins[:-1]
    kinds = table[codes][np.maximum.accumulate(np.where(follows, 0, np.arange(len(codes))))]
    begins[1:-1] |= kinds[1:] != kinds[:-1]
    edges = np.flatnonzero(begins)
    words = (kinds[edges[:-1]] != _NO_LETTER) & (np.diff(edges) > 1)
    return edges[:-1][words], edges[1:][words]


def _word_list(texts: Texts, capitalized: bool, progress: Progress) -> tuple[Strings, Ints]:
    tally = CutTally(1)
    for batch in _batches(texts, "Listing the words", progress):
        passage = Spelled.of(batch.strings)
        starts, ends = _find_words(passage)
        if capitalized:
            kept = members(r"\p{Lu}\p{Lt}")[passage.codes[starts]]
            starts, ends = starts[kept], ends[kept]
        tally.add([passage.between(starts, ends)], batch.counts[passage.rows[starts]])
    found = tally.result()
    order = np.argsort(-found.counts, kind="stable")[: np.count_nonzero(found.counts > 0)]
    return found.values[0].take(order), found.counts[order]


def _shared(lists: Sequence[tuple[Strings, Ints]], rewrite: Translation | None) -> list[Ints]:
    """The rows that pair up. Of spellings that transliterate alike, each list's first counts."""
    known = Interner()
    keys = [known.add(rewrite(words) if rewrite else words) for words, _ in lists]
    return list(np.intersect1d(keys[0], keys[1], return_indices=True)[1:])


def _tally_cuts(side: Side, words: Strings, progress: Progress) -> Tallied:
    """Each occurrence of these words, by its text, its pattern of cuts and its tokens."""
    wanted, tally, placer = Interner(), CutTally(3), Placer(side.tokenizer, side.recut)
    wanted.add(words)

    def occurrences(passage: Spelled) -> tuple[Ints, Ints]:
        starts, ends = _find_words(passage)
        kept = wanted.find(passage.between(starts, ends)) >= 0
        return starts[kept], ends[kept]

    for batch in _batches(side.texts, "Cutting the shared words", progress):
        everything = Spelled.of(batch.strings)
        holding = batch.take(np.unique(everything.rows[occurrences(everything)[0]]))
        if len(holding):
            layout = lay_out(placer, holding)
            passage = layout.original
            starts, ends = occurrences(passage)
            columns = _cuts_of(layout, side.tokenizer.vocabulary.unknown_id, starts, ends)
            weights = holding.counts[passage.rows[starts]]
            tally.add([passage.between(starts, ends), *columns], weights)
    return tally.result()


def _cuts_of(layout: Layout, unknown_id: int, starts: Ints, ends: Ints) -> list[Strings]:
    """For each word, the pattern of its cuts, and the tokens that reach into it."""
    solid, size = layout.spans[0] != BLANK, len(layout.original.codes)
    ids, opens, closes = (values[solid] for values in (layout.ids, *layout.spans))
    inside = opens < np.append(0, closes[:-1])
    marks = np.zeros(size, np.int32)
    marks[opens[~inside]] = _CUT_BEFORE
    marks[starts] = 0
    marks[opens[inside]] |= _CUT_INSIDE
    marks[layout.swallowed(unknown_id)] |= _UNKNOWN
    first = np.searchsorted(np.maximum.accumulate(closes), starts, "right")
    last = np.searchsorted(np.maximum.accumulate(opens), ends)
    return [as_strings(marks, starts, ends), as_strings(ids, first, np.maximum(first, last))]


class _Usual(NamedTuple):
    """A row for each word's commonest pattern, or several where they tie, in the words' order."""

    words: Ints
    patterns: Ints
    cuts: Rows


def _usual_cuts(tallied: Tallied, words: Strings, patterns: Interner) -> _Usual:
    known = Interner()
    known.add(words)
    order = np.argsort(-tallied.counts, kind="stable")  # so that the commonest tokens are shown
    word = known.find(tallied.values[0])[tallied.numbers[0][order]]
    pattern = patterns.add(tallied.values[1])[tallied.numbers[1][order]]
    keys = word * len(patterns) + pattern
    _, first, groups = np.unique(keys, return_index=True, return_inverse=True)
    counts, most = sum_by(groups, tallied.counts[order], len(first)), np.zeros(len(words), np.int64)
    np.maximum.at(most, word[first], counts)
    best = first[counts == most[word[first]]]
    cuts = as_rows(tallied.values[2]).take(tallied.numbers[2][order[best]])
    return _Usual(word[best], pattern[best], cuts)


def _choose(usual: Sequence[_Usual], patterns: int) -> list[Ints]:
    """One row for each word. Of cuts that tie, one that the other corpus has too."""
    keys = [each.words * patterns + each.patterns for each in usual]
    chosen = []
    for each, ours, theirs in zip(usual, keys, keys[::-1], strict=True):
        order = np.lexsort((~np.isin(ours, theirs), each.words))
        chosen.append(order[np.unique(each.words[order], return_index=True)[1]])
    return chosen
