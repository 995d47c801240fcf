"""What every algorithm starts from: the counted words and the alphabet."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.core.packed.chunks import Texts
from workbench.core.packed.string_kernels import Translation, character_counts
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.unicode.scripts import stripped_marks_warning
from workbench.corpus.gold.boundaries import Guide
from workbench.tokenizer.batch.encode import BatchEncoder
from workbench.tokenizer.casing import USUAL_CASING, Casing
from workbench.tokenizer.models.base import Model
from workbench.tokenizer.pipeline import Pipeline
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.alphabet import Alphabet, choose_alphabet
from workbench.training.assemble import Stages, assemble, pipeline_notes, within_words
from workbench.training.guide import GoldCuts
from workbench.training.history import TrainingHistory
from workbench.training.saved import Weighted
from workbench.training.settings import Settings
from workbench.training.steering import Language
from workbench.training.trainers import TRAINERS
from workbench.training.transliteration import TO_LATIN
from workbench.training.words import TrainingText, TrainingWords, count_words


@dataclass(frozen=True, eq=False)
class SteeringText:
    """One language's share of the parallel lines that steer."""

    language: Language
    words: TrainingWords

    @classmethod
    def of(cls, language: Language, lines: Strings, pipeline: Pipeline) -> "SteeringText":
        text = TrainingText(Texts.of_lines(lines), 0)
        return cls(language, count_words(pipeline, [text], "raw", Progress()))

    def tokens(self, encoder: BatchEncoder) -> int:
        ids = encoder.encode_words(self.words.plain, self.words.plain_added, Progress())
        return int(ids.lengths @ self.words.plain_counts)


@dataclass(frozen=True, eq=False)
class Start:
    settings: Settings
    stages: Stages
    words: TrainingWords
    alphabet: Alphabet
    notes: tuple[str, ...]  # what these settings will lose or leave out
    seconds: float  # that it took to prepare
    steering: tuple[SteeringText, ...] = ()  # for a trainer that serves the languages in turns
    first: "Start | None" = None  # of a run that spans words: the same text, split into words

    def reweighted(self, weights: Sequence[float]) -> "Start":
        """With another weight for each corpus, which may change what the alphabet covers."""
        words = self.words.reweighted(weights)
        own_script = replace(words, respellings=words.respellings[:1])
        alphabet = choose_alphabet(self.settings, self.stages.pipeline, own_script)
        notes = (*alphabet.notes, *(n for n in self.notes if n not in self.alphabet.notes))
        first = self.first and replace(self.first.reweighted(weights), alphabet=alphabet)
        return replace(self, words=words, alphabet=alphabet, notes=notes, first=first)

    def steered_by(self, lines: Sequence[tuple[Language, Strings]]) -> "Start":
        steering = tuple(SteeringText.of(*each, self.stages.pipeline) for each in lines)
        return replace(self, steering=steering, first=self.first and self.first.steered_by(lines))

    def tokenizer(self, model: Model) -> Tokenizer:
        return Tokenizer(self.stages.pipeline, model, self.stages.decoder)

    @property
    def fixed_tokens(self) -> int:
        """The tokens that no merge touches, in the units of the words' counts."""
        return self.words.added_tokens + self.alphabet.fallback_tokens

    def history(self, start_tokens: int) -> TrainingHistory:
        tokens = round((start_tokens + self.fixed_tokens) / self.words.scale)
        return TrainingHistory(self.words.running_words, len(self.alphabet.vocabulary), tokens)


def prepare_corpora(
    settings: Settings,
    corpora: Weighted,
    progress: Progress,
    guide: Guide | None = None,
    like: Tokenizer | None = None,
) -> Start:
    """The corpora's texts are let go before learning, which needs the most memory."""
    casing, notes = USUAL_CASING, list[str]()
    if "lowercase" in settings.normalize:
        casing, notes = casing_of(corpora, progress)
    stages = Stages(like.pipeline, like.decoder) if like else assemble(settings, casing)
    if settings.span_words_from is not None and any(c.counts_table for c, _ in corpora):
        raise WorkbenchError("A table of word counts has no running text in which to span words.")
    part = settings.part
    texts = [
        TrainingText(corpus.texts(stages.pipeline, part, progress), corpus.words(part), weight)
        for corpus, weight in corpora
    ]
    start = prepare(settings, texts, progress, guide, stages)
    return replace(start, notes=(*start.notes, *notes))


def prepare(
    settings: Settings,
    sources: Sequence[TrainingText],
    progress: Progress,
    guide: Guide | None = None,
    stages: Stages | None = None,
) -> Start:
    """By default the stages are those that the settings call for in most languages."""
    began, stages = time.monotonic(), stages or assemble(settings)
    pipeline = stages.pipeline
    if guide and settings.span_words_from is not None:
        raise WorkbenchError("A guide keeps morphemes apart, so its entries cannot span words.")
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
        if not TRAINERS[settings.algorithm].model.subword and len(words.cuts.values):
            notes.append("A baseline cannot cut at a boundary, so what would span one is unknown.")
    if settings.transliterate:
        to_latin: Callable[[Strings], Strings] = Translation(TO_LATIN)
        words = replace(words, respellings=(*words.respellings, to_latin), weighted=True)
    first = None
    if settings.span_words_from is not None:
        split = within_words(settings, stages)
        apart = count_words(split.pipeline, sources, settings.word_counts, progress)
        first = Start(settings, split, apart, alphabet, (), 0.0)
    seconds = time.monotonic() - began
    return Start(settings, stages, words, alphabet, tuple(notes), seconds, first=first)


def casing_of(chosen: Weighted, progress: Progress) -> tuple[Casing, list[str]]:
    """How to lowercase these corpora together, and which of them that cannot suit."""
    casings, capital_i = [], []
    for corpus, weight in chosen:
        counts = corpus.character_counts(progress)
        casings.append(Casing.of_corpus(corpus.language, counts))
        capital_i.append(weight * int(counts[ord("I")]))
    joint = Casing.joint(casings, capital_i)
    small = "ı" if joint.dotless else "i"
    return joint, [
        f"The corpora disagree on the small letter of I. It becomes “{small}”, "
        f"which is wrong in “{corpus.name}”. Train without lowercasing to keep them apart."
        for (corpus, _), casing, count in zip(chosen, casings, capital_i, strict=True)
        if count and casing.dotless != joint.dotless
    ]
