"""What every algorithm starts from: the counted words and the alphabet."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress
from workbench.text.boundaries import Guide
from workbench.text.scripts import stripped_marks_warning
from workbench.text.string_kernels import Translation, character_counts
from workbench.text.strings import Strings
from workbench.tokenizer.assemble import Stages, assemble, pipeline_notes
from workbench.tokenizer.models.vocabulary import Model
from workbench.tokenizer.settings import SUBWORD, Settings
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.alphabet import Alphabet, choose_alphabet
from workbench.training.guide import GoldCuts
from workbench.training.run import History
from workbench.training.transliteration import TO_LATIN
from workbench.training.words import Source, TrainingWords, count_words


@dataclass(frozen=True, eq=False)
class Start:
    settings: Settings
    stages: Stages
    words: TrainingWords
    alphabet: Alphabet
    notes: tuple[str, ...]  # what these settings will lose or leave out
    seconds: float  # that it took to prepare

    def tokenizer(self, model: Model) -> Tokenizer:
        return Tokenizer(self.stages.pipeline, model, self.stages.decoder)

    @property
    def fixed_tokens(self) -> int:
        """The tokens that no merge touches, in the units of the words' counts."""
        return self.words.added_tokens + self.alphabet.fallback_tokens

    def history(self, start_tokens: int) -> History:
        tokens = round((start_tokens + self.fixed_tokens) / self.words.scale)
        return History(self.words.running_words, len(self.alphabet.vocabulary), tokens)


def prepare(
    settings: Settings,
    sources: Sequence[Source],
    progress: Progress,
    guide: Guide | None = None,
    stages: Stages | None = None,
) -> Start:
    """By default the stages are those that the settings call for in most languages."""
    began, stages = time.monotonic(), stages or assemble(settings)
    pipeline = stages.pipeline
    gold = GoldCuts(guide, pipeline, progress) if guide else None
    words = count_words(pipeline, sources, settings.word_counts, progress, gold)
    if not len(words.counts):
        remedy = " Train without holding lines out." if settings.hold_out else ""
        raise WorkbenchError(f"The training text is empty: it has no words to learn from.{remedy}")
    alphabet = choose_alphabet(settings, pipeline, words)
    notes = [*words.notes, *alphabet.notes]
    if "strip-accents" in settings.normalize:
        tallies = [
            character_counts(source.texts.strings, source.texts.counts) for source in sources
        ]
        notes += filter(None, [stripped_marks_warning(np.sum(tallies, axis=0))])
    notes += pipeline_notes(settings)
    if gold and words.cuts is not None:
        notes += gold.notes(words.cuts)
        if settings.algorithm not in SUBWORD and len(words.cuts.values):
            notes.append("A baseline cannot cut at a boundary, so what would span one is unknown.")
    if settings.transliterate:
        to_latin: Callable[[Strings], Strings] = Translation(TO_LATIN)
        words = replace(words, respellings=(*words.respellings, to_latin), weighted=True)
    return Start(settings, stages, words, alphabet, tuple(notes), time.monotonic() - began)
