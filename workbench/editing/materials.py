"""What an edit can draw on, and is measured on."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from workbench.analysis.inspection.marks import MarkedEntry
from workbench.core.errors import WorkbenchError
from workbench.core.names import find_named
from workbench.core.packed.chunks import Texts
from workbench.core.progress import Progress
from workbench.corpus.corpus import Corpus, Part
from workbench.corpus.gold.boundaries import Guide
from workbench.tokenizer.pipeline import Pipeline
from workbench.training.guide import GoldCuts
from workbench.training.steering import Language, pair_languages
from workbench.training.words import TrainingText, TrainingWords, count_words


@dataclass(frozen=True)
class Materials:
    corpora: Sequence[Corpus]
    gold_sets: Sequence[Guide]
    marked: Sequence[MarkedEntry]  # of the tokenizer that is edited
    languages: Callable[[Sequence[Corpus]], list[Language]] = pair_languages

    def named(self, names: Iterable[str]) -> list[Corpus]:
        return [find_named("corpus", name, self.corpora) for name in dict.fromkeys(names)]

    def texts(
        self, names: Iterable[str], pipeline: Pipeline, hold_out: bool, progress: Progress
    ) -> list[Texts]:
        part: Part = "training" if hold_out else "all"
        return [each.texts(pipeline, part, progress) for each in self.named(names)]


def words_of(
    pipeline: Pipeline, corpora: Sequence[Texts], progress: Progress, gold: GoldCuts | None = None
) -> TrainingWords:
    words = count_words(pipeline, [TrainingText(t, 0) for t in corpora], "raw", progress, gold)
    if not len(words.strings):
        raise WorkbenchError("The corpus has no words to learn from. Choose a larger one.")
    return words
