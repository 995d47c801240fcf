"""Adding corpora. All are read, stored and counted in one pass and one transaction."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from workbench.core.errors import WorkbenchError
from workbench.core.names import free_name
from workbench.core.progress import PartProgress, Progress
from workbench.core.threads import ordered_map
from workbench.core.wording import counted, file_size
from workbench.corpus.corpus import Corpus, SourceFile, check_parallel
from workbench.corpus.files import CorpusFiles, FileRead, first_few, reading_notes
from workbench.corpus.gold.reading import Analysis
from workbench.corpus.grouping import Plan, Planned, gold_of, one_language
from workbench.corpus.languages import language_name, same_language
from workbench.corpus.readers.detection import Reading
from workbench.project.storage import gold
from workbench.project.storage.corpora import (
    CorpusWriter,
    list_corpora,
    list_parallel,
    set_parallel,
)
from workbench.project.storage.file import ProjectFile

_SPARE_DISK_BYTES = 20_000_000


@dataclass(frozen=True)
class Added:
    corpora: tuple[Corpus, ...]
    notes: tuple[str, ...]
    gold_sets: tuple[gold.GoldSet, ...] = ()
    parallel_sets: tuple[tuple[str, ...], ...] = ()  # of names, the reference first

    @property
    def corpus(self) -> Corpus:
        return self.corpora[0]

    def sentences(self) -> list[str]:
        first, *others = self.corpora
        if others:
            languages = {corpus.language for corpus in self.corpora} - {None}
            spoken = f" in {counted(len(languages), 'language')}" if languages else ""
            said = [f"Added {len(self.corpora):,} corpora{spoken}."]
        else:
            spoken = f" ({language_name(first.language)})" if first.language else ""
            said = [f"Added “{first.name}”{spoken}: {first.in_words}."]
        for names in self.parallel_sets[:5]:
            these = "They" if len(names) == len(self.corpora) else f"{len(names):,}"
            said.append(f"{these} are translations, with “{names[0]}” as their reference.")
        said += [
            f"Added the gold set “{each.name}”: {counted(each.rows, 'analysed word')}."
            for each in self.gold_sets[:5]
        ]
        return said

    def to_json(self) -> dict[str, Any]:
        return self.corpus.to_json() | {
            "corpora": [corpus.to_json() for corpus in self.corpora],
            "gold": [each.to_json() for each in self.gold_sets],
            "parallel_sets": self.parallel_sets,
            "notes": self.notes,
        }


def add_planned(
    file: ProjectFile,
    db: Database,
    plan: Plan,
    reading: Reading,
    evaluation: bool,
    progress: Progress,
    passed_over: Sequence[str] = (),
) -> Added:
    others, read, gold_sets = list_corpora(file, db), list[FileRead](), []
    for planned in plan.corpora:
        for source in (portion.source for portion in planned.portions):
            if source.path and source.path.samefile(file.path):
                raise WorkbenchError(f"{source.name} is the project itself, not a text file.")
    for number, planned in enumerate(plan.corpora):
        step = progress
        if len(plan.corpora) > 1:
            share = number / len(plan.corpora)
            step = PartProgress(progress, "Adding", partial(float, share), planned.name)
        read += _store(
            file, db, planned, CorpusFiles(planned.portions, reading, step), evaluation, step
        )
        gold_sets += _store_gold(db, planned, step)
    added = list_corpora(file, db)[len(others) :]
    sets = _mark_sets(db, plan, added)
    notes = [*reading_notes(read, passed_over), *plan.notes, *_repeats_among(added, others)]
    return Added(tuple(added), tuple(notes), tuple(gold_sets), tuple(sets))


def _store(
    file: ProjectFile,
    db: Database,
    planned: Planned,
    files: CorpusFiles,
    evaluation: bool,
    progress: Progress,
) -> list[FileRead]:
    from workbench.corpus.indexing import Indexer, cut_batch

    batches = files.batches()
    batches = chain(list(islice(batches, 1)), batches)
    indexer = Indexer(files.are_counts)
    writer = CorpusWriter(db, planned.name, evaluation, indexer.counts_table)
    # This thread reads and stores, while any others cut and one counts.
    for lines in ordered_map(indexer.add, ordered_map(cut_batch, batches), in_turn=True):
        _check_space(file)
        if not indexer.counts_table:
            writer.add_lines(lines)
    if not indexer.sizes.words:
        named = "Each of these files" if len(files.read) > 1 else files.read[0].source.name
        raise WorkbenchError(f"{named} is empty: it holds no words. Add a file with text.")
    sources = [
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
    language, counts = one_language(each.language for each in files.read), indexer.counter.result()
    writer.finish(counts, indexer.sizes, indexer.digest.hexdigest(), sources, language, progress)
    return files.read


def _store_gold(db: Database, planned: Planned, progress: Progress) -> list[gold.GoldSet]:
    if not (analyses := gold_of(planned.portions)):
        return []
    name = free_name(planned.name, {each.name for each in gold.list_gold(db)})
    created = gold.create_gold(db, name, planned.portions[0].source.place)
    gold.append_analyses(db, created, [Analysis(*row) for row in analyses], progress)
    return [each for each in gold.list_gold(db) if each.id == created.id]


def _mark_sets(db: Database, plan: Plan, added: Sequence[Corpus]) -> list[tuple[str, ...]]:
    sets: dict[str, list[Corpus]] = {}
    for planned, corpus in zip(plan.corpora, added, strict=True):
        if planned.parallel_set:
            sets.setdefault(planned.parallel_set, []).append(corpus)
    for name, members in sets.items():
        if len(members) < 2:
            raise WorkbenchError(
                f"“{members[0].name}” alone is no set of translations. Add each language's file."
            )
        # Published premiums are against English.
        members.sort(key=lambda c: (c.language != "en", not same_language(c.language, "en")))
        check_parallel(members)
        taken = {each.name for each in list_parallel(db)}
        set_parallel(db, free_name(name, taken), [corpus.id for corpus in members])
    return [tuple(corpus.name for corpus in members) for members in sets.values()]


def _repeats_among(added: Sequence[Corpus], others: Sequence[Corpus]) -> list[str]:
    """Texts are compared as they were read, whatever their names, packing and encodings."""
    whole = {other.sha256: other.name for other in reversed(others)}
    known = {file.sha256: f"{_short(file)} in “{c.name}”" for c in others for file in c.files}
    known |= {other.sha256: f"the corpus “{other.name}”" for other in others}
    notes = []
    for corpus in added:
        if same := whole.get(corpus.sha256):
            this = f"“{corpus.name}”" if len(added) > 1 else "This"
            notes.append(
                f"{this} is the same text as the corpus “{same}”. Training on both counts it twice."
            )
            continue
        for file in (file for file in corpus.files if file.lines):
            if file.sha256 in known:
                notes.append(
                    f"{_short(file)} has the same text as {known[file.sha256]}, so it is there "
                    "twice."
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
