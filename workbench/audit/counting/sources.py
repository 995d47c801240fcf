"""Which original character each character of the normalized and split text came from.

White space aside, most texts are normalized character by character, so a table of what becomes
of each character aligns them. The pipeline's own offsets serve for the rest.
"""

import threading
from dataclasses import dataclass, replace

import numpy as np

from workbench.audit.counting.units import Spelled
from workbench.base.arrays import Flags, Ids, Ints, bounds_of
from workbench.base.progress import Progress
from workbench.text.chunks import Texts
from workbench.text.strings import Strings
from workbench.text.unicode import members
from workbench.tokenizer.aligned import Aligned
from workbench.tokenizer.bulk.normalize import normalize
from workbench.tokenizer.bulk.rows import Rows
from workbench.tokenizer.bulk.words import split_words
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.spelling import ESCAPED_MARK, SPACE_MARK
from workbench.tokenizer.tokenizer import Tokenizer

# A letter without case or decomposition. It keeps a character from the edges of its text, where
# normalizers trim and prepend.
_GUARD = "\ua4d0"


@dataclass(frozen=True, eq=False)
class Sources:
    """A value for each character that is not blank."""

    first: Ints  # the original characters that it came from
    last: Ints
    spaced: Flags  # whether white space stands before it once the text is normalized


class Aligner:
    def __init__(self, tokenizer: Tokenizer, pipeline: Pipeline) -> None:
        self._pipeline = replace(pipeline, respell="")
        self._unsplit = replace(self._pipeline, splitters=())
        self._images: dict[int, str] = {}
        self._lock = threading.Lock()
        self.blank = members(r"\s").copy()  # in normalized text
        self.blank[ord(SPACE_MARK)] = tokenizer.decoder.marked_spaces
        self.blank[ord(ESCAPED_MARK)] = not tokenizer.decoder.escaped_marks

    def images(self, codes: list[int]) -> list[str]:
        """What the normalizers make of each character inside a word."""
        with self._lock:
            new = [code for code in codes if code not in self._images]
            texts = Strings.of(f"{_GUARD}{chr(code)}{_GUARD}" for code in new)
            for step in self._pipeline.normalizers if new else ():
                texts = normalize(step, texts, np.zeros(len(new), np.bool_))
            images = (text.removeprefix(_GUARD).removesuffix(_GUARD) for text in texts)
            self._images.update(zip(new, images, strict=True))
        return [self._images[code] for code in codes]

    def is_blank(self, character: str) -> bool:
        return bool(self.blank[ord(character)])

    def align(self, texts: Texts, original: Spelled, split: Rows, progress: Progress) -> Sources:
        """`split` holds each text's characters as the model gets them, less the blank ones."""
        expected = self._expected(original)
        normalized, spaced = self._normalized(texts)
        regular = split.same_as(expected[0]) & split.same_as(normalized)
        size, here = len(split.values), np.repeat(regular, split.lengths)
        found = Sources(np.zeros(size, np.int64), np.zeros(size, np.int64), np.zeros(size, bool))
        found.first[here] = found.last[here] = expected[1][np.repeat(regular, expected[0].lengths)]
        found.spaced[here] = spaced[np.repeat(regular, normalized.lengths)]
        for row in np.flatnonzero(~regular & (split.lengths > 0)).tolist():
            progress.check()
            places = slice(split.bounds[row], split.bounds[row + 1])
            traced = self._traced(texts.strings[row], bool(texts.initial[row]))
            first, last, found.spaced[places] = np.array(traced).T
            found.first[places] = first + original.bounds[row]
            found.last[places] = last + original.bounds[row]
        return found

    def _expected(self, original: Spelled) -> tuple[Rows, Ints]:
        """The characters by the table, and where each came from."""
        present = np.bincount(original.codes) > 0
        images = Spelled.of(Strings.of(self.images(np.flatnonzero(present).tolist())))
        table = solid_rows(images.codes, images.bounds, ~self.blank[images.codes])
        each = table.take((np.cumsum(present) - 1)[original.codes])
        sources = np.repeat(np.arange(len(each)), each.lengths)
        return Rows(each.values, each.bounds[original.bounds]), sources

    def _normalized(self, texts: Texts) -> tuple[Rows, Flags]:
        parts = split_words(self._unsplit, texts)
        text = Spelled.of(parts.strings)
        bounds = text.bounds[np.searchsorted(parts.owners, np.arange(len(texts) + 1))]
        blank = self.blank[text.codes]
        return solid_rows(text.codes, bounds, ~blank), np.roll(blank, 1)[~blank]

    def _traced(self, text: str, initial: bool) -> list[tuple[int, int, bool]]:
        def characters(pipeline: Pipeline) -> Aligned:
            words = [word.aligned for word in pipeline.words(text, initial)]
            return Aligned(
                "".join(word.text for word in words),
                [start for word in words for start in word.starts],
                [end for word in words for end in word.ends],
            )

        whole, split = characters(self._unsplit), characters(self._pipeline)
        # A character that becomes several is judged by the first of them.
        firsts = reversed(list(zip(whole.starts, "-" + whole.text, whole.text, strict=False)))
        spaced = {at: self.is_blank(before) for at, before, c in firsts if not self.is_blank(c)}
        end = len(text) - 1
        return [
            (min(start, end), min(max(start, stop - 1), end), spaced.get(start, False))
            for c, start, stop in zip(split.text, split.starts, split.ends, strict=True)
            if not self.is_blank(c)
        ]


def solid_rows(codes: Ids, bounds: Ints, solid: Flags) -> Rows:
    return Rows(codes[solid], bounds_of(solid)[bounds])
