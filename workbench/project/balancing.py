"""Training and measuring that need the languages of corpora, paired with the parallel sets."""

from collections.abc import Sequence

from workbench.analysis.fairness.study import Fairness, FairnessStudy, why_no_fairness
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.corpus.corpus import Corpus
from workbench.corpus.gold.boundaries import Guide
from workbench.project.contents import Contents
from workbench.training.saved import SavedTokenizer, Weighted
from workbench.training.settings import Settings
from workbench.training.steering import Language, pair_languages
from workbench.training.train import Observer, train


def languages_in(contents: Contents, corpora: Sequence[Corpus]) -> list[Language]:
    return pair_languages(corpora, contents.translations)


def train_balanced(
    contents: Contents,
    settings: Settings,
    corpora: Weighted,
    progress: Progress,
    observe: Observer | None = None,
    guide: Guide | None = None,
) -> SavedTokenizer:
    """Train, with the languages that the balance needs."""
    chosen = [corpus for corpus, _ in corpora]
    languages = [] if settings.balance == "none" else languages_in(contents, chosen)
    return train(settings, corpora, progress, observe, guide, languages=languages)


def study_fairness(contents: Contents, run: SavedTokenizer, progress: Progress) -> FairnessStudy:
    if refusal := why_no_fairness(run):
        raise WorkbenchError(refusal)
    corpora = [corpus for corpus, _ in run.weighted_corpora(contents.corpora)]
    return FairnessStudy(run, languages_in(contents, corpora), contents.corpora, progress)


def measure_fairness(contents: Contents, run: SavedTokenizer, progress: Progress) -> Fairness:
    study = study_fairness(contents, run, progress)
    study.train_unbalanced(progress)
    return study.measure(progress)
