"""Adding up, by character and by word, what the layouts of a corpus's units show."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench.analysis.audit.causes import BYTES, CAUSES, MISSING
from workbench.analysis.audit.counting.cuts import explain_cuts
from workbench.analysis.audit.counting.layout import NO_WORD, Layout, blank_characters
from workbench.core.arrays import Flags, Ints, bounds_of, sum_by
from workbench.tokenizer.batch.normalize import character_images
from workbench.tokenizer.tokenizer import Tokenizer

Sums = tuple[Ints, Ints]  # distinct keys, and a sum for each


@dataclass
class Tally:
    """Sums by topic. A topic's *things* are code points, or for `missing` pairs of ids."""

    totals: Counter[str] = field(default_factory=Counter)
    things: dict[str, list[Sums]] = field(default_factory=lambda: defaultdict(list))
    words: dict[str, list[Sums]] = field(default_factory=lambda: defaultdict(list))

    def add(self, other: "Tally") -> None:
        self.totals.update(other.totals)
        for ours, theirs in ((self.things, other.things), (self.words, other.words)):
            for topic, parts in theirs.items():
                ours[topic] += parts


def sums(keys: NDArray[Any], weights: Ints) -> Sums:
    keys = keys.astype(np.int64, copy=False)
    if len(keys) and keys.min() >= 0 and keys.max() < 4 * len(keys) + 70_000:  # spares the sort
        dense = sum_by(keys, weights, int(keys.max()) + 1)
        return np.flatnonzero(dense), dense[dense != 0]
    order = np.argsort(keys)
    keys = keys[order]
    firsts = np.flatnonzero(np.diff(keys, prepend=keys[:1] - 1))
    return keys[firsts], np.diff(bounds_of(weights[order])[np.append(firsts, len(keys))])


def merged(parts: list[Sums]) -> Sums:
    if len(parts) == 1:
        return parts[0]
    nothing = np.zeros(0, np.int64)
    return sums(*(np.concatenate([nothing, *(part[k] for part in parts)]) for k in (0, 1)))


class Tallier:
    """Tallies one layout. `types` numbers its words, and `counts` weighs its units."""

    def __init__(self, layout: Layout, counts: Ints, types: Ints) -> None:
        self._layout, self._counts, self._types = layout, counts, types
        original = self._original = layout.original
        self._weights = counts[original.rows]
        self._word_counts = self._weights[original.begins_word]
        self.tally = Tally()

    def run(self, tokenizer: Tokenizer, added: Flags) -> Tally:
        layout, totals = self._layout, self.tally.totals
        weights, first = self._counts[layout.units], layout.words[0]
        totals["characters"] = int(self._weights.sum())
        totals["cuts"] = int(weights[layout.cuts].sum())
        totals["space tokens"] = int(weights[first == NO_WORD].sum())
        totals["in code point"] = int(weights[layout.mid_character].sum())
        self.tally.things["characters"].append(sums(self._original.codes, self._weights))
        self._cuts(tokenizer, added)
        swallowed = layout.swallowed(tokenizer.vocabulary.unknown_id)
        self._characters("swallowed", swallowed)
        if tokenizer.model.subword:
            self._characters("lacking", layout.originals(_lacking(tokenizer, layout)))
        self._losses(tokenizer)
        continued = np.zeros(len(self._types), np.bool_)
        continued[first[layout.cuts]] = True
        continued[self._original.word_numbers[swallowed]] = True
        self._words("continued", np.flatnonzero(continued))
        return self.tally

    def _cuts(self, tokenizer: Tokenizer, added: Flags) -> None:
        layout = self._layout
        found = explain_cuts(layout, tokenizer.vocabulary.unknown_id, added)
        words, codes = layout.words[0][layout.cuts], self._original.codes[found.culprits]
        pairs = layout.ids[layout.cuts - 1].astype(np.int64) << 32 | layout.ids[layout.cuts]
        for cause, topic in enumerate(CAUSES):
            own = found.causes == cause
            self._count(topic, (pairs if cause == MISSING else codes)[own], words[own])
        self._count("grapheme", codes[found.in_grapheme], words[found.in_grapheme])
        self._count("torn", codes[found.torn], words[found.torn])
        split = np.zeros(len(self._weights), np.bool_)
        split[found.culprits[found.causes == BYTES]] = True
        self._characters("split", split)

    def _losses(self, tokenizer: Tokenizer) -> None:
        layout, original = self._layout, self._original
        kept = layout.originals(layout.covered(np.ones(len(layout.ids), np.bool_)))
        lost = ~kept & ~original.white
        characters = list(map(chr, np.unique(original.codes[lost]).tolist()))
        images = character_images(tokenizer.pipeline.normalizers, characters)
        blank = blank_characters(tokenizer.decoder)
        blanks = [
            ord(character)
            for character, image in zip(characters, images, strict=True)
            if image and blank[list(map(ord, image))].all()
        ]
        blanked = lost & np.isin(original.codes, blanks)
        self._characters("blanked", blanked)
        self._characters("deleted", lost & ~blanked)

    def _characters(self, topic: str, which: Flags) -> None:
        words, codes = self._original.word_numbers[which], self._original.codes[which]
        self._count(topic, codes, words)
        self._words(f"{topic} words", words[np.diff(words, prepend=-1) > 0])
        if topic in ("blanked", "deleted"):  # each character once for each word that holds it
            both = np.unique(words << 32 | codes)
            counts = self._word_counts[both >> 32]
            self.tally.things[f"{topic} words"].append(sums(both & 0xFFFFFFFF, counts))

    def _count(self, topic: str, things: NDArray[Any], words: Ints) -> None:
        self.tally.things[topic].append(sums(things, self._word_counts[words]))
        self._words(topic, words)

    def _words(self, topic: str, words: Ints) -> None:
        weights = self._word_counts[words]
        self.tally.totals[topic] += int(weights.sum())
        self.tally.words[topic].append(sums(self._types[words], weights))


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
