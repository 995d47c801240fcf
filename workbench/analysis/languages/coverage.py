"""What a tokenizer makes of each language's alphabet and sample."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.analysis.audit.counting.layout import Layout, lay_out
from workbench.analysis.audit.scorecard import MANY_UNKNOWN, MOSTLY_UNREAD
from workbench.analysis.languages.catalogue import Language
from workbench.core.arrays import Flags, Ints, bounds_of
from workbench.core.packed.chunks import Texts
from workbench.core.packed.string_kernels import pack
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.threads import ordered_map
from workbench.core.unicode.properties import members
from workbench.tokenizer.batch.normalize import character_images
from workbench.tokenizer.batch.places import Placer
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.tokenizer.spelling import SPACE_MARK

FAULTS = ("unknown", "deleted", "changed", "split")  # a letter has the first that applies
UNKNOWN, DELETED, CHANGED, SPLIT = FAULTS
_BATCH_BYTES = 1 << 17
_LARGE_ALPHABET = 500  # a list of ideographs or syllables, most of which are rare
_MANY_LETTERS, _MOST_LETTERS = 0.05, 0.25  # of an alphabet


class SampleCost(NamedTuple):
    characters: int
    tokens: int
    unknown_tokens: int
    unknown_characters: int
    deleted_letters: int


@dataclass(frozen=True, eq=False)
class Coverage:
    """One language under one tokenizer."""

    language: Language
    letters: dict[str, list[str]]  # by fault
    sample: SampleCost | None

    @property
    def tokens_per_character(self) -> float | None:
        return self.sample.tokens / self.sample.characters if self.sample else None

    @property
    def unknown_share(self) -> float | None:
        """Of the sample's characters."""
        return self.sample.unknown_characters / self.sample.characters if self.sample else None

    @property
    def lost_share(self) -> float:
        """Of the sample's characters, those that are unknown, or are letters that it deletes."""
        if not (sample := self.sample):
            return 0.0
        return (sample.unknown_characters + sample.deleted_letters) / sample.characters

    @property
    def _lost_letters(self) -> float:
        lost = len(self.letters[UNKNOWN]) + len(self.letters[DELETED])
        return lost / max(len(self.language.letters), 1)

    @property
    def unreadable(self) -> bool:
        """Its few tokens then say nothing, so it must never pass for cheap."""
        if self.sample:
            return self.lost_share > MOSTLY_UNREAD
        return self._lost_letters > _MOST_LETTERS

    @property
    def loses_text(self) -> bool:
        small = len(self.language.letters) < _LARGE_ALPHABET
        return self.lost_share > MANY_UNKNOWN or (small and self._lost_letters > _MANY_LETTERS)

    @property
    def cost(self) -> float | None:
        """Tokens per character, where that means something."""
        return None if self.unreadable else self.tokens_per_character


def measure_coverage(
    placer: Placer, languages: Sequence[Language], progress: Progress
) -> list[Coverage]:
    letters = sorted({letter for language in languages for letter in language.letters})
    faults = _faults(placer, letters, progress)
    lines = Strings.of(line for language in languages for line in language.sample)
    bounds = bounds_of(np.array([len(language.sample) for language in languages]))
    costs, found = _sample_costs(placer, lines, progress), []
    for language, first, end in zip(languages, bounds, bounds[1:], strict=False):
        own: dict[str, list[str]] = {fault: [] for fault in FAULTS}
        for letter in filter(faults.__contains__, language.letters):
            own[faults[letter]].append(letter)
        sample = SampleCost(*costs[first:end].sum(axis=0).tolist()) if end > first else None
        found.append(Coverage(language, own, sample))
    return found


def _sample_costs(placer: Placer, lines: Strings, progress: Progress) -> Ints:
    """A row for each line, with the fields of `SampleCost`."""
    unknown = placer.tokenizer.vocabulary.unknown_id

    def work(rows: slice) -> tuple[slice, Ints]:
        layout = lay_out(placer, Texts.of_lines(pack(lines.take(rows))))
        text, size = layout.original, rows.stop - rows.start
        owners = (
            text.rows,
            layout.units,
            layout.units[layout.ids == unknown],
            text.rows[layout.swallowed(unknown)],
            text.rows[_lost(layout) & members(r"\p{L}")[text.codes]],
        )
        return rows, np.stack([np.bincount(each, minlength=size) for each in owners], axis=1)

    costs = np.zeros((len(lines), len(SampleCost._fields)), np.int64)
    for rows, found in ordered_map(work, lines.batches(_BATCH_BYTES)):
        costs[rows] = found
        progress.update("Cutting the samples", rows.stop / len(lines))
    return costs


def _lost(layout: Layout) -> Flags:
    """The original characters that reach no token."""
    kept = layout.originals(layout.covered(np.ones(len(layout.ids), np.bool_)))
    return ~kept & ~layout.original.white


def _faults(placer: Placer, letters: list[str], progress: Progress) -> dict[str, str]:
    """Each letter is cut alone."""
    if not letters:
        return {}
    progress.update("Trying the letters")
    tokenizer, layout = placer.tokenizer, lay_out(placer, Texts.of_lines(Strings.of(letters)))
    unknown = set(layout.units[layout.ids == tokenizer.vocabulary.unknown_id].tolist())
    split = set(layout.units[layout.mid_character].tolist())
    reached = set(layout.units[layout.low < layout.high].tolist())
    images, faults = character_images(tokenizer.pipeline.normalizers, letters), {}
    for row, (letter, image) in enumerate(zip(letters, images, strict=True)):
        if row in unknown and not _known_inside_words(tokenizer.vocabulary, image):
            faults[letter] = UNKNOWN
        elif row not in reached:
            faults[letter] = DELETED
        elif image != letter and _caseless(image) != _caseless(letter):
            faults[letter] = CHANGED
        elif row in split:
            faults[letter] = SPLIT
    return faults


def _known_inside_words(vocabulary: Vocabulary, letter: str) -> bool:
    """A letter that never stands alone, such as a vowel sign, may have only that entry."""
    return vocabulary.spell(f"-{letter}-", 1, 1 + len(letter)) in vocabulary.findable


def _caseless(text: str) -> str:
    """Lower-casing, composing and setting spaces around a letter leave it the same letter."""
    return unicodedata.normalize("NFC", text.strip(f" {SPACE_MARK}").lower())
