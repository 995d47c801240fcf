"""A project's corpora. Adding one reads, stores and counts in one pass and one transaction."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from sqlite_utils import Database

from workbench.core.errors import WorkbenchError
from workbench.core.names import find_named
from workbench.core.progress import Progress
from workbench.core.threads import ordered_map
from workbench.core.wording import file_size
from workbench.corpus.corpus import Corpus, SourceFile, check_parallel
from workbench.corpus.file_languages import languages_of_files
from workbench.corpus.files import corpus_files, first_few
from workbench.corpus.languages import language_tag
from workbench.corpus.readers.detection import Reading
from workbench.corpus.sources import Given
from workbench.project.collection import NamedItems
from workbench.project.storage.corpora import CorpusWriter, list_corpora, set_parallel
from workbench.project.storage.file import ProjectFile
from workbench.training.saved import Weighted

_SPARE_DISK_BYTES = 20_000_000


@dataclass(frozen=True)
class Added:
    corpus: Corpus
    notes: tuple[str, ...]


class Corpora(NamedItems[Corpus]):
    table = "corpora"

    def listed(self, db: Database) -> list[Corpus]:
        return list_corpora(self._file, db)

    def add(
        self,
        paths: Sequence[Given],
        name: str,
        reading: Reading,
        evaluation: bool,
        progress: Progress,
    ) -> Added:
        from workbench.corpus.indexing import Indexer, cut_batch

        language = language_tag(reading.language) if reading.language else None
        with corpus_files(paths, reading, progress) as files, self._file.write() as db:
            for source in files.sources:
                if source.path and source.path.samefile(self._file.path):
                    raise WorkbenchError(f"{source.name} is the project itself, not a text file.")
            named = set(languages_of_files([source.file_name for source in files.sources]))
            language = language or (named.pop() if len(named) == 1 else None)
            others, batches = self.listed(db), files.batches()
            batches = chain(list(islice(batches, 1)), batches)
            indexer = Indexer(files.are_counts)
            writer = CorpusWriter(db, name, evaluation, indexer.counts_table, language)
            # This thread reads and stores, while any others cut and one counts.
            for lines in ordered_map(indexer.add, ordered_map(cut_batch, batches), in_turn=True):
                _check_space(self._file)
                if not indexer.counts_table:
                    writer.add_lines(lines)
            if not indexer.sizes.words:
                raise files.empty()
            read = [
                SourceFile(
                    each.source.place,
                    each.format,
                    each.encoding,
                    each.lines,
                    indexer.hash_of(at),
                    each.treebank_words,
                    each.held_out_treebank_words,
                )
                for at, each in enumerate(files.read)
            ]
            writer.finish(
                indexer.counter.result(), indexer.sizes, indexer.digest.hexdigest(), read, progress
            )
            corpus = find_named("corpus", name, self.listed(db))
        return Added(corpus, (*files.notes(), *_repeats(corpus, others)))

    def mark(self, name: str, evaluation: bool) -> None:
        with self._file.write() as db:
            corpus = find_named("corpus", name, self.listed(db))
            db.table(self.table).update(corpus.id, {"evaluation": evaluation})

    def mark_parallel(self, names: Sequence[str]) -> None:
        """The first is the reference. They replace those marked before; none clears them."""
        if len(names) != len(set(names)) or len(names) == 1:
            raise WorkbenchError(
                "Name two or more different corpora, the reference language first."
            )
        with self._file.write() as db:
            listed = self.listed(db)
            chosen = [find_named("corpus", name, listed) for name in names]
            check_parallel(chosen)
            set_parallel(db, [corpus.id for corpus in chosen])

    def weighted(self, weights: Mapping[str, float]) -> Weighted:
        """Those to train on, by name. Without any, every training corpus."""
        listed = list(self)
        chosen = [(find_named("corpus", name, listed), weight) for name, weight in weights.items()]
        for corpus, weight in chosen:
            if not 0.001 <= weight <= 1e6:
                raise WorkbenchError(
                    f"The weight of “{corpus.name}” must be from 0.001 to 1,000,000."
                )
        chosen = chosen or [(corpus, 1.0) for corpus in listed if not corpus.evaluation]
        if not chosen:
            remedy = (
                "Add one, or name an evaluation corpus (--corpus)." if listed else "Add one first."
            )
            raise WorkbenchError(f"The project has no training corpus. {remedy}")
        return chosen


def _repeats(corpus: Corpus, others: Sequence[Corpus]) -> list[str]:
    """Texts are compared as they were read, whatever their names, packing and encodings."""
    if same := next((other for other in others if other.sha256 == corpus.sha256), None):
        return [
            f"This is the same text as the corpus “{same.name}”. Training on both counts it twice."
        ]
    known = {file.sha256: f"{_short(file)} in “{c.name}”" for c in others for file in c.files}
    known |= {other.sha256: f"the corpus “{other.name}”" for other in others}
    notes = []
    for file in (file for file in corpus.files if file.lines):
        if file.sha256 in known:
            notes.append(
                f"{_short(file)} has the same text as {known[file.sha256]}, so it is there twice."
            )
        known.setdefault(file.sha256, _short(file))
    return first_few(notes)


def _short(file: SourceFile) -> str:
    return Path(file.path).name


def _check_space(project: ProjectFile) -> None:
    free = shutil.disk_usage(project.path.parent).free
    if free < _SPARE_DISK_BYTES + _log_size(project):
        raise WorkbenchError(
            f"The disk is nearly full ({file_size(free)} left), so the corpus was not added. "
            "Adding needs free space of about four times the text's size."
        )


def _log_size(project: ProjectFile) -> int:
    """What is in the write-ahead log is copied into the file at the end, and needs room there."""
    log = project.path.with_name(project.path.name + "-wal")
    return log.stat().st_size if log.exists() else 0
