"""Adding up, by character and by word, what the layouts of a corpus's units show."""

from collections import Counter

import numpy as np

from workbench.analysis.audit.causes import BYTES, CAUSES, MISSING
from workbench.analysis.audit.counting.cuts import explain_cuts
from workbench.analysis.audit.counting.layout import Layout, blank_characters
from workbench.analysis.audit.counting.layout_kernels import NO_WORD
from workbench.analysis.audit.counting.sums import PairSums
from workbench.core.arrays import Bytes, Flags, Ids, Ints
from workbench.core.kernel import kernel, pair_key
from workbench.tokenizer.batch.normalize import character_images
from workbench.tokenizer.tokenizer import Tokenizer

# The topics, as rows of the tables of sums.
_OF_CUTS = (*CAUSES, "grapheme", "torn")
_GRAPHEME, _TORN = _OF_CUTS.index("grapheme"), _OF_CUTS.index("torn")
COSTLY = (*_OF_CUTS, "swallowed", "lacking", "deleted", "blanked")
BY_WORD = (*COSTLY, "continued")
BY_CHARACTER = (*COSTLY, "split", "deleted words", "blanked words", "characters")


class BatchTally:
    """The sums of one layout, whose units weigh as much as their `counts`."""

    def __init__(self, layout: Layout, counts: Ints, tokenizer: Tokenizer, added: Flags) -> None:
        self._layout, self._tokenizer, text = layout, tokenizer, layout.original
        self.alphabet, self._letters = text.alphabet
        self._weights = np.empty(np.count_nonzero(text.begins_word), np.int64)  # of each word
        self.totals = Counter[str]()
        self.by_character = np.zeros((len(BY_CHARACTER), len(self.alphabet)), np.int64)
        self.by_word = np.zeros((len(BY_WORD), len(self._weights)), np.int64)
        self._count_units(counts)
        self.missing = self._count_cuts(added)
        swallowed = layout.swallowed(tokenizer.vocabulary.unknown_id)
        self._count_characters("swallowed", swallowed)
        if tokenizer.model.subword and swallowed.any():
            self._count_characters("lacking", layout.originals(_lacking(tokenizer, layout)))
        self._count_losses()
        continued = self.by_word[: len(CAUSES)].any(axis=0) | (self._costs("swallowed") > 0)
        self._costs("continued")[:] = np.where(continued, self._weights, 0)
        self.totals.update(dict(zip(BY_WORD, self.by_word.sum(axis=1).tolist(), strict=True)))
        self.totals["cuts"] = sum(self.totals[cause] for cause in CAUSES)

    def _costs(self, topic: str) -> Ints:
        row: Ints = self.by_word[BY_WORD.index(topic)]
        return row

    def _count_units(self, counts: Ints) -> None:
        layout, text = self._layout, self._layout.original
        characters = self.by_character[BY_CHARACTER.index("characters")]
        self.totals["space tokens"], self.totals["in code point"] = _weigh_units(
            counts,
            (text.bounds, self._letters, text.word_numbers, text.white),
            (layout.of_unit.bounds, layout.words[0], layout.mid_character),
            characters,
            self._weights,
        )
        self.totals["characters"] = int(characters.sum())

    def _count_cuts(self, added: Flags) -> Ints:
        """Returns rows of a pair of ids that no entry joins, and its weight."""
        layout = self._layout
        facts = explain_cuts(layout, self._tokenizer.vocabulary.unknown_id, added)
        split = np.zeros(len(self._letters), np.bool_)
        missing = np.empty((np.count_nonzero(facts.causes == MISSING), 2), np.int64)
        _add_cuts(
            (layout.cuts, layout.ids, layout.words[0]),
            (facts.causes, facts.culprits, facts.in_grapheme, facts.torn),
            self._letters,
            self._weights,
            (self.by_character, self.by_word, missing, split),
        )
        self._count_characters("split", split)
        return missing

    def _count_losses(self) -> None:
        layout, tokenizer = self._layout, self._tokenizer
        kept = layout.originals(layout.covered(np.ones(len(layout.ids), np.bool_)))
        lost = ~kept & ~layout.original.white
        if not lost.any():
            return
        letters = np.unique(self._letters[lost])
        characters = list(map(chr, self.alphabet[letters].tolist()))
        images = character_images(tokenizer.pipeline.normalizers, characters)
        blank, to_blank = blank_characters(tokenizer.decoder), np.zeros(len(self.alphabet), "?")
        to_blank[letters] = [bool(image) and blank[list(map(ord, image))].all() for image in images]
        blanked = lost & to_blank.take(self._letters)
        self._count_characters("blanked", blanked)
        self._count_characters("deleted", lost & ~blanked)

    def _count_characters(self, topic: str, which: Flags) -> None:
        """Under "<topic> words", each word that holds such characters counts once."""
        times, holding = self.by_character[BY_CHARACTER.index(topic)], np.zeros_like(self.alphabet)
        costs = self._costs(topic) if topic in BY_WORD else np.zeros_like(self._weights)
        text = (self._letters, self._layout.original.word_numbers)
        last_words = np.full(len(self.alphabet), NO_WORD)
        _add_characters(which, *text, self._weights, last_words, (times, holding, costs))
        self.totals[f"{topic} words"] = int(self._weights[costs > 0].sum())
        if topic not in BY_WORD:
            self.totals[topic] = int(times.sum())
        if f"{topic} words" in BY_CHARACTER:
            self.by_character[BY_CHARACTER.index(f"{topic} words")] = holding


class Tally:
    """The sums of a corpus that has so many distinct words."""

    def __init__(self, word_types: int) -> None:
        self.totals, self.missing = Counter[str](), PairSums(1)
        self.alphabet = np.zeros(0, np.int64)
        self.by_character = np.zeros((len(BY_CHARACTER), 0), np.int64)
        self.by_word = np.zeros((len(BY_WORD), word_types), np.int64)

    def add(self, batch: BatchTally, types: Ids) -> None:
        """`types` numbers the batch's words."""
        self.totals.update(batch.totals)
        self.missing.add(batch.missing)
        _add_words(batch.by_word, types, self.by_word)
        alphabet = np.union1d(self.alphabet, batch.alphabet)
        if len(alphabet) > len(self.alphabet):
            wider = np.zeros((len(BY_CHARACTER), len(alphabet)), np.int64)
            wider[:, alphabet.searchsorted(self.alphabet)] = self.by_character
            self.alphabet, self.by_character = alphabet, wider
        self.by_character[:, alphabet.searchsorted(batch.alphabet)] += batch.by_character


def _lacking(tokenizer: Tokenizer, layout: Layout) -> Flags:
    """Those with no entry for their place in the word. WordPiece swallows the others too."""
    vocabulary = tokenizer.vocabulary
    swallowed = layout.covered(layout.ids == vocabulary.unknown_id)
    keys, which = np.unique((layout.codes * 4 + layout.places)[swallowed], return_inverse=True)

    def lacks(key: int) -> bool:
        before, after = "-" if not key & 1 else "", "-" if not key & 2 else ""
        word, at = before + chr(key >> 2) + after, len(before)
        return vocabulary.spell(word, at, at + 1) not in vocabulary.findable

    lacking = swallowed.copy()
    lacking[swallowed] = np.array(list(map(lacks, keys.tolist())), np.bool_)[which]
    return lacking


@kernel
def _weigh_units(
    counts: Ints,
    characters: tuple[Ints, Ids, Ints, Flags],
    tokens: tuple[Ints, Ints, Flags],
    by_letter: Ints,
    word_weights: Ints,
) -> tuple[int, int]:
    """Returns the tokens outside words, and those that begin inside a code point."""
    character_bounds, letters, word_numbers, white = characters
    token_bounds, words, mid_character = tokens
    outside, inside = 0, 0
    for unit in range(len(counts)):
        count = counts[unit]
        for at in range(character_bounds[unit], character_bounds[unit + 1]):
            by_letter[letters[at]] += count
            if not white[at]:
                word_weights[word_numbers[at]] = count
        for token in range(token_bounds[unit], token_bounds[unit + 1]):
            outside += count if words[token] == NO_WORD else 0
            inside += count if mid_character[token] else 0
    return outside, inside


@kernel
def _add_cuts(
    layout: tuple[Ints, Ids, Ints],
    facts: tuple[Bytes, Ints, Flags, Flags],
    letters: Ids,
    word_weights: Ints,
    sums: tuple[Ints, Ints, Ints, Flags],
) -> None:
    cuts, ids, words = layout
    causes, culprits, in_grapheme, torn = facts
    by_character, by_word, missing, split = sums
    pairs = 0
    for k in range(len(cuts)):
        cause, word, letter = causes[k], words[cuts[k]], letters[culprits[k]]
        weight = word_weights[word]
        by_word[cause, word] += weight
        if cause == MISSING:
            missing[pairs, 0], missing[pairs, 1] = pair_key(ids[cuts[k] - 1], ids[cuts[k]]), weight
            pairs += 1
        else:
            by_character[cause, letter] += weight
        if cause == BYTES:
            split[culprits[k]] = True
        if in_grapheme[k]:
            by_word[_GRAPHEME, word] += weight
            by_character[_GRAPHEME, letter] += weight
        if torn[k]:
            by_word[_TORN, word] += weight
            by_character[_TORN, letter] += weight


@kernel
def _add_characters(
    which: Flags,
    letters: Ids,
    word_numbers: Ints,
    word_weights: Ints,
    last_words: Ints,
    sums: tuple[Ints, Ints, Ints],
) -> None:
    times, holding, costs = sums
    for at in range(len(which)):
        if which[at]:
            letter, word = letters[at], word_numbers[at]
            times[letter] += word_weights[word]
            costs[word] += word_weights[word]
            if last_words[letter] != word:
                holding[letter] += word_weights[word]
                last_words[letter] = word


@kernel
def _add_words(costs: Ints, types: Ids, totals: Ints) -> None:
    for topic in range(len(costs)):
        for word in range(len(types)):
            if costs[topic, word]:  # a row that stays empty then takes no memory
                totals[topic, types[word]] += costs[topic, word]
