"""The languages of some corpora, paired with a project's parallel sets."""

from collections.abc import Sequence

from workbench.core.progress import Progress
from workbench.corpus.corpus import Corpus
from workbench.corpus.gold.boundaries import Guide
from workbench.project.contents import Contents
from workbench.training.saved import SavedTokenizer, Weighted
from workbench.training.settings import Settings
from workbench.training.steering import Language, languages_of
from workbench.training.train import Observer, train


def languages_in(contents: Contents, corpora: Sequence[Corpus]) -> list[Language]:
    by_id = {corpus.id: corpus for corpus in contents.corpora}
    sets = [[by_id[member] for member in each.ids] for each in contents.parallel_sets]
    return languages_of(corpora, sets)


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
