"""The tokens of each line of a parallel corpus, without the rest of an audit."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench.analysis.audit.counting.layout import lay_out
from workbench.analysis.audit.counting.resampling import resample
from workbench.analysis.audit.intervals import Bounds, ratio_bounds
from workbench.analysis.audit.scorecard import MANY_UNKNOWN, MOSTLY_UNREAD
from workbench.analysis.languages.catalogue import Language, languages_of
from workbench.core.arrays import Ints
from workbench.core.errors import WorkbenchError
from workbench.core.packed.chunks import Texts
from workbench.core.packed.string_kernels import pack
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.threads import ordered_map
from workbench.corpus.corpus import Corpus
from workbench.tokenizer.batch.places import Placer
from workbench.tokenizer.tokenizer import Tokenizer


@dataclass(frozen=True, eq=False)
class LineCosts:
    tokens: Ints  # by line
    unknown_share: float  # of the characters

    @property
    def unread(self) -> bool:
        return self.unknown_share > MOSTLY_UNREAD or not self.tokens.any()


class Premium(NamedTuple):
    """With no value, it is withheld, since one of the two corpora cannot be read."""

    corpus: str
    reference: str
    value: float | None
    bounds: Bounds | None
    flattered: bool = False  # by unknown tokens

    def __str__(self) -> str:
        if self.value is None:
            return "withheld"
        interval = f" [{self.bounds.text()}]" if self.bounds else ""
        return f"{self.value:,.2f}×{interval}"


class LineCounter:
    """For one tokenizer. It remembers what it has counted."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer, self._known = tokenizer, dict[str, LineCosts]()

    @cached_property
    def placer(self) -> Placer:
        return Placer(self.tokenizer)

    def costs(self, corpus: Corpus, progress: Progress) -> LineCosts:
        if corpus.sha256 not in self._known:
            tokens, swallowed = [np.zeros(0, np.int64)], 0
            for counts, lost in ordered_map(self._count, corpus.lines(blocks=4)):
                progress.check()
                tokens.append(counts)
                swallowed += lost
            if sum(map(len, tokens)) != corpus.sizes.lines:
                raise WorkbenchError(f"“{corpus.name}” is no longer in the project.")
            share = swallowed / max(corpus.sizes.characters, 1)
            self._known[corpus.sha256] = LineCosts(np.concatenate(tokens), share)
        return self._known[corpus.sha256]

    def premium(self, corpus: Corpus, reference: Corpus, progress: Progress) -> Premium:
        """As in the audit."""
        own, base = self.costs(corpus, progress), self.costs(reference, progress)
        if own.unread or base.unread:
            return Premium(corpus.name, reference.name, None, None)
        value = float(own.tokens.sum() / base.tokens.sum())
        bounds = None if own is base else ratio_bounds(resample(own.tokens), resample(base.tokens))
        return Premium(corpus.name, reference.name, value, bounds, own.unknown_share > MANY_UNKNOWN)

    def _count(self, lines: Strings) -> tuple[Ints, int]:
        """Each line's tokens, and the characters that unknown tokens swallow."""
        ids, unknown = self.placer.encoder.line_ids(lines), self.tokenizer.vocabulary.unknown_id
        if not len(rows := ids.holding(ids.values == unknown)):
            return ids.lengths, 0
        layout = lay_out(self.placer, Texts.of_lines(pack(lines.take(rows))))
        return ids.lengths, int(layout.swallowed(unknown).sum())


def measure_premiums(
    counter: LineCounter,
    sets: Sequence[Sequence[Corpus]],
    languages: Collection[Language],
    progress: Progress,
) -> dict[str, Premium]:
    """By the code of each of these languages that a set holds. A set's first is its reference.

    Of several corpora in one language, the one without a region in its tag counts.
    """
    chosen: dict[str, tuple[Corpus, Corpus]] = {}
    pairs = [(corpus, members[0]) for members in sets for corpus in members]
    for corpus, reference in sorted(pairs, key=_precedence):
        for language in filter(languages.__contains__, languages_of(corpus.language)):
            chosen.setdefault(language.code, (corpus, reference))
    premiums = {}
    for done, (code, (corpus, reference)) in enumerate(chosen.items()):
        progress.update("Measuring the premiums", done / len(chosen), corpus.name)
        premiums[code] = counter.premium(corpus, reference, progress)
    return premiums


def _precedence(pair: tuple[Corpus, Corpus]) -> tuple[int, bool]:
    corpus, reference = pair
    return len(corpus.language or ""), corpus != reference
