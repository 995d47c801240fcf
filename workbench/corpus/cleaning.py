"""A copy of a corpus without the faults that the corpus check finds, and its preview."""

import hashlib
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from rapidfuzz.distance import Indel, Prefix

from workbench.core.errors import unknown_name
from workbench.core.progress import Progress, cancellable
from workbench.core.result import Result
from workbench.core.unicode.display import CONTROLS, with_controls_named
from workbench.core.wording import counted
from workbench.corpus.check import (
    ARABIC_LETTERS,
    BETWEEN_WORDS,
    OTHER_CONTROLS,
    PERSIAN_LETTERS,
    letters_are_persian,
)
from workbench.corpus.corpus import Corpus
from workbench.corpus.mojibake import find_garbled, repaired
from workbench.corpus.portions import Portion
from workbench.corpus.readers.base import in_batches
from workbench.corpus.sources import Source

# By the kind of the finding.
REMEDIES = {
    "mojibake": "Garbled text is decoded again. A line that cannot be mended is left out.",
    "controls": "Control characters are removed. One that parts lines becomes a space.",
    "normalization": "Letters are composed (NFC).",
    "arabic-letters": "Arabic yeh and kaf become the Persian letters.",
    "repeats": "Only the first of equal lines is kept.",
}
_PERSIAN = {"\u064a": "\u06cc", "\u0643": "\u06a9"}
_BREAKS = "\x0b\x0c\r\x85\u2028\u2029"
_CONTEXT = 30


class Change(NamedTuple):
    line: int
    before: str  # around the first difference, with what cannot be seen named
    after: str | None  # none, if the line is left out
    change: str  # in code points, since it can seldom be seen


@dataclass(frozen=True)
class CleaningPreview(Result):
    unit: str
    changed: int
    left_out: int
    examples: list[Change]

    @property
    def summary(self) -> str:
        if not (self.changed or self.left_out):
            return "Nothing would change."
        changed, left_out = (counted(count, self.unit) for count in (self.changed, self.left_out))
        parts = [f"changes {changed}"] if self.changed else []
        parts += [f"leaves out {left_out}"] if self.left_out else []
        return f"Cleaning {' and '.join(parts)}."

    def sentences(self) -> Iterator[str]:
        yield self.summary
        for line, before, after, change in self.examples:
            yield f"  {self.unit} {line:,}: {before}"
            yield "    left out" if after is None else f"    becomes: {after}  ({change})"

    def to_json(self, limit: int | None = None) -> dict[str, Any]:
        return vars(self) | {"examples": [example._asdict() for example in self.examples]}


@dataclass(frozen=True)
class Cleaning:
    corpus: Corpus
    kinds: Collection[str]

    def __post_init__(self) -> None:
        for kind in self.kinds:
            if kind not in REMEDIES:
                raise unknown_name("finding", kind, REMEDIES)

    def preview(self, limit: int, progress: Progress) -> CleaningPreview:
        changed, left_out, examples = 0, 0, list[Change]()
        for number, (before, after, _) in enumerate(self._rows(progress), 1):
            if after != before:
                changed += after is not None
                left_out += after is None
                if len(examples) < limit:
                    examples.append(_change(number, before, after))
        unit = "word" if self.corpus.counts_table else "line"
        return CleaningPreview(unit, changed, left_out, examples)

    def portion(self, progress: Progress) -> Portion:
        name = f"{self.corpus.name}, cleaned"
        source = replace(Source.pasted(""), name=name, place=name)
        rows = ((line, count) for _, line, count in self._rows(progress) if line is not None)
        kind = "counts" if self.corpus.counts_table else "text"
        return Portion(source, self.corpus.language, kind, texts=lambda: in_batches(rows))

    def _rows(self, progress: Progress) -> Iterator[tuple[str, str | None, int]]:
        """Each line as it is and as it will be, with its count."""
        kinds, seen = self.kinds, set[bytes]()
        parts_words = "controls" in kinds and any(
            BETWEEN_WORDS.search(line) for line, _ in self._lines(progress)
        )
        controls = OTHER_CONTROLS if parts_words else CONTROLS
        persian = "arabic-letters" in kinds and letters_are_persian(
            (line for line, _ in self._lines(progress)), self.corpus.counts_table
        )
        for before, count in self._lines(progress):
            line = repaired(before) if "mojibake" in kinds else before
            lost = "mojibake" in kinds and find_garbled(line)
            if "controls" in kinds:
                line = controls.sub(lambda found: " " if found[0] in _BREAKS else "", line)
            if "normalization" in kinds:
                line = unicodedata.normalize("NFC", line)
            # As in the check: among Arabic lines, only those that have Persian letters too.
            if persian or ("arabic-letters" in kinds and PERSIAN_LETTERS.search(line)):
                line = ARABIC_LETTERS.sub(lambda found: _PERSIAN[found[0]], line)
            repeated = False
            if "repeats" in kinds and line.strip() and not self.corpus.counts_table:
                digest = hashlib.blake2b(line.encode(), digest_size=12).digest()
                repeated = digest in seen
                seen.add(digest)
            emptied = self.corpus.counts_table and not line.strip()
            yield before, None if lost or repeated or emptied else line, count

    def _lines(self, progress: Progress) -> Iterator[tuple[str, int]]:
        corpus, done = self.corpus, 0
        if corpus.counts_table:
            words = corpus.chunks()
            yield from cancellable(zip(words.strings, words.counts.tolist(), strict=True))
            return
        for lines in corpus.lines(blocks=2):
            progress.update("Cleaning", done / corpus.sizes.lines)
            yield from ((line, 1) for line in lines)
            done += len(lines)


def _change(number: int, before: str, after: str | None) -> Change:
    first = Prefix.similarity(before, after or "")

    def excerpt(text: str) -> str:
        start, end = max(0, first - _CONTEXT), first + _CONTEXT
        shown = with_controls_named(text[start:end])
        return ("…" if start else "") + shown + ("…" if end < len(text) else "")

    if after is None:
        return Change(number, excerpt(before), None, "")
    old, new = before[first : first + _CONTEXT], after[first : first + _CONTEXT]
    alike = next((b for b in Indel.opcodes(old, new) if b.tag == "equal"), None)
    parts = (old[: alike.src_start], new[: alike.dest_start]) if alike else (old, new)
    codes = (" ".join(f"{ord(c):04X}" for c in part[:4]) or "nothing" for part in parts)
    return Change(number, excerpt(before), excerpt(after), " to ".join(codes))
