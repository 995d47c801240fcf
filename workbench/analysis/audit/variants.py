"""What a corpus costs when it is spelled in the other ways that people spell it."""

import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import regex

from workbench.core.arrays import Ints, bounds_of
from workbench.core.packed.chunks import Texts
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.unicode.display import NO_FIGURE
from workbench.core.unicode.properties import ZWNJ, members

if TYPE_CHECKING:
    from workbench.analysis.audit.measure import Auditor

_KEPT = 200
_ARABIC = str.maketrans("\u06cc\u06a9", "\u064a\u0643")
_OPENING = regex.compile(r"""(?<![^\s\p{Ps}\p{Pd}"'])["'](?=\S)""")


def _curled(text: str) -> str:
    opened = _OPENING.sub(lambda quote: "“" if quote[0] == '"' else "‘", text)
    return opened.replace('"', "”").replace("'", "’")


class Variant(NamedTuple):
    key: str
    title: str
    meaning: str
    touches: str  # a character class; a text without one of these stays as it is
    respell: Callable[[str], str]


VARIANTS = (
    Variant(
        "decomposed",
        "Decomposed",
        "NFD: marks apart from their letters and Hangul in jamo, as in some files from a Mac.",
        r"\P{NFD_QC=Y}\P{ccc=0}",
        partial(unicodedata.normalize, "NFD"),
    ),
    Variant(
        "composed",
        "Composed",
        "NFC: what cleaning a text that is partly decomposed would save.",
        r"\P{NFC_QC=Y}\P{ccc=0}",
        partial(unicodedata.normalize, "NFC"),
    ),
    Variant(
        "arabic-letters",
        "Arabic letters",
        "Arabic yeh and kaf for the Persian letters, as an Arabic keyboard types them.",
        r"\u06CC\u06A9",
        lambda text: text.translate(_ARABIC),
    ),
    Variant(
        "zwnj-as-space",
        "ZWNJ as a space",
        "A full space where the half-space belongs.",
        ZWNJ,
        lambda text: text.replace(ZWNJ, " "),
    ),
    Variant(
        "zwnj-absent",
        "ZWNJ absent",
        "The parts of a word run together.",
        ZWNJ,
        lambda text: text.replace(ZWNJ, ""),
    ),
    Variant(
        "upper-case",
        "Upper case",
        "All capitals, as in headings.",
        r"\p{Changes_When_Uppercased}",
        str.upper,
    ),
    Variant(
        "curly-quotes",
        "Curly quotes",
        "Quotation marks and apostrophes as a word processor sets them.",
        "\"'",
        _curled,
    ),
)


class Respelling(NamedTuple):
    before: str
    after: str
    occurrences: int
    tokens_before: int
    tokens_after: int


@dataclass(frozen=True)
class Cost:
    """Of the whole corpus."""

    variant: Variant
    respelled: int  # words, or lines where the tokenizer needs whole lines
    tokens_before: int
    tokens: int
    unknown_before: int
    unknown: int
    same_ids: bool  # whether the tokenizer makes nothing of the difference
    worst: list[Respelling]

    @property
    def change(self) -> float | None:
        return self.tokens / self.tokens_before - 1 if self.tokens_before else None

    @property
    def verdict(self) -> str:
        if not self.respelled:
            return "not in this text"
        if self.same_ids:
            return "same tokens"
        if self.change is None:
            return NO_FIGURE
        return "0.0%" if abs(self.change) < 0.0005 else f"{self.change:+.1%}".replace("-", "−")

    @property
    def in_words(self) -> str:
        if not self.respelled:
            return "This text has nothing to respell so."
        if self.same_ids:
            return "The tokenizer makes nothing of the difference."
        return f"It takes the text from {self.tokens_before:,} tokens to {self.tokens:,}."

    @property
    def caution(self) -> str:
        gained = self.unknown - self.unknown_before
        if gained * 100 > self.respelled:
            return f"It brings {gained:,} more unknown tokens, which hide the real cost."
        if self.respelled and self.unknown_before * 10 > self.tokens_before:
            return "So much of the text is unknown already that this says little."
        return ""


def variant_costs(auditor: "Auditor", texts: Texts, progress: Progress) -> Iterator[Cost]:
    unknown = auditor.tokenizer.vocabulary.unknown_id
    ids = auditor.encode(texts, progress).ids()
    tokens, unknowns = ids.lengths, np.diff(bounds_of(ids.values == unknown)[ids.bounds])
    whole = int(tokens @ texts.counts), int(unknowns @ texts.counts)
    for variant in VARIANTS:
        rows, strings = _respelled(variant, texts, progress)
        counts = texts.counts[rows]
        new = auditor.encode(Texts(strings, texts.initial[rows], counts), progress).ids()
        old, added = ids.take(rows), (new.lengths - tokens[rows]) * counts
        more_unknown = np.diff(bounds_of(new.values == unknown)[new.bounds]) - unknowns[rows]
        worst = [
            Respelling(
                texts.strings[rows[k]].strip(),
                strings[k].strip(),
                int(counts[k]),
                len(old[k]),
                len(new[k]),
            )
            for k in np.lexsort((-counts, -np.abs(added)))[:_KEPT].tolist()
        ]
        yield Cost(
            variant,
            int(counts.sum()),
            whole[0],
            whole[0] + int(added.sum()),
            whole[1],
            whole[1] + int(more_unknown @ counts),
            np.array_equal(old.bounds, new.bounds) and np.array_equal(old.values, new.values),
            worst,
        )


def _respelled(variant: Variant, texts: Texts, progress: Progress) -> tuple[Ints, Strings]:
    """The texts that the variant changes, and what they become."""
    from workbench.core.packed.interner import Interner
    from workbench.core.packed.string_kernels import count_members

    touched = count_members(texts.strings, members(variant.touches)) > 0
    rows, parts = np.flatnonzero(touched & (texts.counts > 0)), []
    before = texts.strings.take(rows)
    for batch in before.batches(1 << 16):
        progress.update(f"Respelling: {variant.title}", batch.start / len(before))
        parts.append(Strings.of(map(variant.respell, before.take(batch))))
    after, known = Strings.join(parts), Interner()
    changed = known.add(before) != known.find(after)
    return rows[changed], after.take(changed)
