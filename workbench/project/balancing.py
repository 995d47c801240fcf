"""The languages of some corpora, paired with a project's parallel sets."""

from collections.abc import Sequence

from workbench.corpus.corpus import Corpus
from workbench.project.contents import Contents
from workbench.training.steering import Language, languages_of


def languages_in(contents: Contents, corpora: Sequence[Corpus]) -> list[Language]:
    by_id = {corpus.id: corpus for corpus in contents.corpora}
    sets = [[by_id[member] for member in each.ids] for each in contents.parallel_sets]
    return languages_of(corpora, sets)
