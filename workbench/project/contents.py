"""What a project holds at one moment."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from workbench.core.result import Result
from workbench.core.table import Table, name_column, number_column
from workbench.corpus.corpus import Corpus
from workbench.corpus.languages import language_name
from workbench.project.storage.corpora import ParallelSet, list_corpora, list_parallel
from workbench.project.storage.file import ProjectFile
from workbench.project.storage.gold import GoldSet, list_gold
from workbench.project.storage.tokenizers import list_tokenizers
from workbench.training.saved import TokenizerSummary


@dataclass(frozen=True)
class Contents(Result):
    corpora: tuple[Corpus, ...] = ()
    tokenizers: tuple[TokenizerSummary, ...] = ()
    gold_sets: tuple[GoldSet, ...] = ()
    parallel_sets: tuple[ParallelSet, ...] = ()

    @classmethod
    def of(cls, file: ProjectFile) -> "Contents":
        with file.read() as db:
            corpora, tokenizers = list_corpora(file, db), list_tokenizers(db)
            gold_sets, sets = list_gold(db), list_parallel(db)
            return cls(tuple(corpora), tuple(tokenizers), tuple(gold_sets), tuple(sets))

    @property
    def parallel(self) -> tuple[int, ...]:
        return self.parallel_among(self.corpora)

    @property
    def translations(self) -> list[list[Corpus]]:
        """The corpora of each parallel set, its reference first."""
        by_id = {corpus.id: corpus for corpus in self.corpora}
        return [[by_id[member] for member in each.ids] for each in self.parallel_sets]

    def parallel_among(self, corpora: Iterable[Corpus]) -> tuple[int, ...]:
        """All ids of the set that holds most of these, its reference first. None, if none does."""
        ids = {corpus.id for corpus in corpora}
        holding = [each.ids for each in self.parallel_sets if ids.intersection(each.ids)]
        return max(holding, key=lambda members: len(ids.intersection(members)), default=())

    def parallel_first(self) -> list[Corpus]:
        """Set by set, each beginning with its reference, and then the other corpora."""
        ids = [member for each in self.parallel_sets for member in each.ids]
        places = {member: place for place, member in enumerate(ids)}
        return sorted(self.corpora, key=lambda corpus: places.get(corpus.id, len(ids)))

    def tables(self) -> list[Table]:
        corpora, runs, gold = self.corpora, self.tokenizers, self.gold_sets
        of_corpora = [
            name_column("Corpus", [each.name for each in corpora]),
            name_column(
                "Language",
                [language_name(each.language) if each.language else "" for each in corpora],
            ),
            name_column(
                "Use", ["evaluation" if each.evaluation else "training" for each in corpora]
            ),
            number_column("Lines", "", (each.sizes.lines for each in corpora)),
            number_column("Words", "", (each.sizes.words for each in corpora)),
        ]
        of_tokenizers = [
            name_column("Tokenizer", [each.name for each in runs]),
            name_column("Algorithm", [each.settings.algorithm for each in runs]),
            number_column("Size", "", (each.size for each in runs)),
            name_column("Preset", [each.settings.preset for each in runs]),
            name_column("From", [each.source for each in runs]),
        ]
        of_gold = [
            name_column("Gold set", [each.name for each in gold]),
            number_column("Rows", "", (each.rows for each in gold)),
            name_column("From", [each.source or "your corrections" for each in gold]),
        ]
        return [
            Table(len(corpora), of_corpora),
            Table(len(runs), of_tokenizers),
            Table(len(gold), of_gold),
        ]

    def to_json(self, limit: int | None = None) -> dict[str, Any]:
        return {
            "corpora": [each.to_json() for each in self.corpora],
            "tokenizers": [each.to_json() for each in self.tokenizers],
            "gold": [each.to_json() for each in self.gold_sets],
        }
