"""A tokenizer with the record of how it was made, which never changes."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from workbench.core.arrays import Ints
from workbench.core.errors import WorkbenchError
from workbench.core.packed.chunks import Texts
from workbench.core.progress import Progress
from workbench.corpus.corpus import Corpus
from workbench.corpus.gold.boundaries import Guide, caseless
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.history import TrainingHistory, undo_merges
from workbench.training.origin import CorpusUse, EntryChange, Origin, Trained
from workbench.training.settings import Settings
from workbench.training.steering import Language, LanguageUse
from workbench.training.trainers import TRAINERS
from workbench.training.trimming import spare_entries, trimmed

Weighted = Sequence[tuple[Corpus, float]]


class Provenance:
    """What a tokenizer was made from. `at_hand` are the corpora that can still be read."""

    settings: Settings
    corpora: tuple[CorpusUse, ...]
    origin: Origin
    balanced: tuple[LanguageUse, ...]

    @property
    def learned_by_merges(self) -> bool:
        return TRAINERS[self.settings.algorithm].learns_merges

    def texts_read(self) -> Iterator[tuple[str, bool]]:
        """The hash of each corpus, and whether its held-out lines were spared. Edits read too."""
        edits = self.origin.edits
        for use in self.corpora[: edits[0].inherited] if edits else self.corpora:
            yield use.sha256, self.settings.hold_out
        yield from ((read.sha256, read.hold_out) for edit in edits for read in edit.corpora)

    def texts_steered_by(self) -> set[str]:
        """The hashes of the parallel corpora whose first lines it has seen (`steering_count`)."""
        by_edits = {read.sha256 for edit in self.origin.edits for read in edit.steered_by}
        return {use.sha256 for use in self.balanced if use.sha256} | by_edits

    def spares(self, corpus: Corpus) -> bool:
        """Whether it read the corpus, but never its held-out lines."""
        spared = [hold_out for sha256, hold_out in self.texts_read() if sha256 == corpus.sha256]
        return bool(spared) and all(spared)

    def training_corpora(self, at_hand: Sequence[Corpus]) -> list[Corpus | None]:
        """Found by their text, whatever they are now called; None for one that was removed."""

        def find(use: CorpusUse) -> Corpus | None:
            same = [corpus for corpus in at_hand if corpus.sha256 == use.sha256]
            return min(same, key=lambda corpus: corpus.name != use.name, default=None)

        return list(map(find, self.corpora))

    def steered_languages(self, at_hand: Sequence[Corpus]) -> list[Language]:
        """To balance it again as it was."""
        by_hash = {corpus.sha256: corpus for corpus in at_hand}
        for use in self.balanced:
            if use.sha256 and use.sha256 not in by_hash:
                raise WorkbenchError(
                    f"This tokenizer was steered by the corpus “{use.steered_by}”, which is no "
                    "longer in the project. Add it again."
                )
        return [Language(use.name, use.places, by_hash.get(use.sha256)) for use in self.balanced]

    def usual_corpora(self, at_hand: Sequence[Corpus]) -> list[Corpus]:
        """Its training corpora; failing those, all."""
        return list(filter(None, self.training_corpora(at_hand))) or list(at_hand)

    def weighted_corpora(self, at_hand: Sequence[Corpus]) -> Weighted:
        """To train it again."""
        weighted = []
        for use, corpus in zip(self.corpora, self.training_corpora(at_hand), strict=True):
            if corpus is None:
                raise WorkbenchError(
                    f"This tokenizer was trained on the corpus “{use.name}”, which is no longer "
                    "in the project. Add it again, or choose other corpora."
                )
            weighted.append((corpus, use.weight))
        return weighted


@dataclass(frozen=True)
class TokenizerSummary(Provenance):
    """A saved tokenizer as its project lists it, without its entries."""

    id: int
    name: str
    algorithm: str  # its model's
    size: int
    settings: Settings
    corpora: tuple[CorpusUse, ...]
    notes: tuple[str, ...]
    stopped: bool
    parent: str | None
    created: str
    origin: Origin
    guide: str | None
    balanced: tuple[LanguageUse, ...] = ()

    @property
    def source(self) -> str:
        """What it was made from, in words."""
        if self.origin.edits:
            return f"an edit of {self.parent or self.origin.edits[-1].parent}"
        return ", ".join(use.name for use in self.corpora) or self.origin.source or "a typed list"

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "id"} | {
            "settings": self.settings.to_json(),
            "corpora": list(map(asdict, self.corpora)),
            "origin": self.origin.to_json(),
            "balanced": list(map(asdict, self.balanced)),
        }


@dataclass(frozen=True, eq=False)
class SavedTokenizer(Provenance):
    settings: Settings  # of an import, those that its model shows
    tokenizer: Tokenizer
    history: TrainingHistory
    counts: Ints | None  # each entry's uses in the encoded training text
    corpora: tuple[CorpusUse, ...] = ()
    notes: tuple[str, ...] = ()  # why it ended early, and what it left out
    stopped: bool = False
    seconds: float = 0.0
    unicode_version: str = ""
    origin: Origin = field(default_factory=Trained)
    changes: tuple[EntryChange, ...] = ()  # the entries that its last edit touched
    guide: Guide | None = None  # its own copy, whatever has become of the gold set
    balanced: tuple[LanguageUse, ...] = ()

    @property
    def size(self) -> int:
        return len(self.tokenizer.vocabulary)

    @property
    def entries(self) -> int:
        """Its size without the gaps in its ids."""
        return self.size - self.tokenizer.vocabulary.gaps

    @cached_property
    def guided_words(self) -> frozenset[str]:
        """Without their capitals."""
        return (
            frozenset(caseless(row.word) for row in self.guide.analyses)
            if self.guide
            else frozenset()
        )

    @cached_property
    def merge_ranks(self) -> Ints:
        """The first merge that makes each entry, from 1. Imported ids may be in any order."""
        ranks = np.zeros(self.size, np.int64)
        made, first = np.unique(self.history.steps["result"], return_index=True)
        ranks[made] = first + 1
        if self.origin.made_here:  # a merge may respell what training began with
            ranks[: self.history.start_size] = 0
        return ranks

    @cached_property
    def spare_entries(self) -> Ints:
        return spare_entries(self)

    @property
    def smallest(self) -> int | None:
        """The least size that `prefix` takes; None if it has no earlier sizes."""
        if self.origin.edits or not len(self.history.steps):
            return None
        if self.origin.made_here:
            return self.history.start_size
        return self.size - len(self.spare_entries) if self.tokenizer.model.by_merges else None

    def training_text(self, at_hand: Sequence[Corpus], progress: Progress) -> Texts | None:
        """None unless all of it can still be read."""
        corpora = self.training_corpora(at_hand)
        if not corpora or None in corpora:
            return None
        pipeline, part = self.tokenizer.pipeline, self.settings.part
        return Texts.join([corpus.texts(pipeline, part, progress) for corpus in corpora if corpus])

    def with_counts(self, at_hand: Sequence[Corpus], progress: Progress) -> "SavedTokenizer":
        """With the uses of its entries, if its training text can still be read."""
        from workbench.tokenizer.batch.encode import BatchEncoder

        if self.counts is not None or (texts := self.training_text(at_hand, progress)) is None:
            return self
        return replace(self, counts=BatchEncoder(self.tokenizer).entry_counts(texts, progress))

    def prefix(self, size: int) -> "SavedTokenizer":
        """The run as it stood at a smaller size."""
        history = self.history
        if self.origin.edits and size != self.size:
            raise WorkbenchError(f"{self.origin.why_no_steps} Prune it, or remove entries.")
        if not self.origin.made_here and size != self.size and self.smallest is None:
            raise WorkbenchError(
                "Of imported tokenizers, only BPE has earlier sizes to go back to."
            )
        if not self.learned_by_merges or (size != self.size and not len(history.steps)):
            raise WorkbenchError("Only a run of merges can be cut to a smaller size. Train again.")
        if size == self.size:
            return self
        if not (self.smallest or 0) <= size <= self.size:
            raise WorkbenchError(
                f"This run can be cut to any size from {self.smallest:,} to {self.size:,}."
            )
        if not self.origin.made_here:
            return trimmed(self, size)
        kept = int(np.searchsorted(history.sizes, size))
        steps, model, counts = history.steps[:kept], self.tokenizer.model, None
        respelled = history.start_size + len(history.steps) != self.size
        if self.counts is not None and model.by_merges and not respelled:
            counts = undo_merges(self.counts, history.steps[kept:])
        vocabulary = replace(model.vocabulary, tokens=model.vocabulary.tokens[:size])
        return replace(
            self,
            settings=replace(self.settings, size=size, merges=None),
            tokenizer=replace(self.tokenizer, model=model.with_entries(vocabulary, steps)),
            history=replace(history, steps=steps),
            counts=counts,
            stopped=False,
        )


NamedTokenizer = tuple[str, SavedTokenizer]
