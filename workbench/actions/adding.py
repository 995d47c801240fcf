"""Adding a corpus: read, store and count in one pass and one transaction."""

import hashlib
import os
import shutil
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from workbench.actions.corpus_files import corpus_files, first_few
from workbench.base.arrays import Flags
from workbench.base.errors import WorkbenchError
from workbench.base.names import tidy
from workbench.base.progress import Progress
from workbench.base.threads import ordered_map
from workbench.base.wording import file_size
from workbench.project.corpora import (
    Corpus,
    CorpusWriter,
    Sizes,
    SourceFile,
    find_corpus,
    list_corpora,
)
from workbench.project.file import Project
from workbench.text.chunk_kernels import ChunkCounter, CutLines, cut_lines, held_out
from workbench.text.chunks import Texts
from workbench.text.languages import language_tag
from workbench.text.readers import Reading as Reading
from workbench.text.sources import Given as Given
from workbench.text.sources import Source, unpacked_name
from workbench.text.string_kernels import terminated
from workbench.text.strings import Strings

_SPARE_DISK_BYTES = 20_000_000


@dataclass(frozen=True)
class Added:
    corpus: Corpus
    notes: tuple[str, ...]


def default_name(given: Sequence[Given]) -> str:
    if isinstance(given[0], Source):
        return given[0].name
    first = Path(os.path.realpath(given[0]))
    return tidy(first.name if os.path.isdir(first) else unpacked_name(first).stem)  # noqa: PTH112


def add_corpus(
    project: Project,
    paths: Sequence[Given],
    name: str,
    reading: Reading,
    evaluation: bool,
    progress: Progress,
) -> Added:
    language = language_tag(reading.language) if reading.language else None
    with corpus_files(paths, reading, progress) as files, project.write() as db:
        for source in files.sources:
            if source.path and source.path.samefile(project.path):
                raise WorkbenchError(f"{source.name} is the project itself, not a text file.")
        others, batches = list_corpora(db), files.batches()
        batches = chain(list(islice(batches, 1)), batches)
        tally = _Tally(files.are_counts)
        writer = CorpusWriter(db, name, evaluation, tally.counts_table, language)
        # This thread reads and stores, while any others cut and one counts.
        for lines in ordered_map(tally.add, ordered_map(_cut, batches), in_turn=True):
            _check_space(project)
            if not tally.counts_table:
                writer.add_lines(lines)
        if not tally.sizes.words:
            raise files.empty()
        read = [
            SourceFile(
                each.source.place,
                each.format,
                each.encoding,
                each.lines,
                tally.hash_of(at),
                each.treebank_words,
                each.held_out_treebank_words,
            )
            for at, each in enumerate(files.read)
        ]
        writer.finish(tally.counter.result(), tally.sizes, tally.digest.hexdigest(), read, progress)
        corpus = find_corpus(db, name)
    return Added(corpus, (*files.notes(), *_repeats(corpus, others)))


def _repeats(corpus: Corpus, others: Sequence[Corpus]) -> list[str]:
    """Texts are compared as they were read, whatever their names, packing and encodings."""
    if twin := next((other for other in others if other.sha256 == corpus.sha256), None):
        return [
            f"This is the same text as the corpus “{twin.name}”. Training on both counts it twice."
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


def _cut(batch: tuple[int, Texts]) -> tuple[int, Texts, CutLines, Flags]:
    file, texts = batch
    lines = terminated(texts.strings)
    return file, Texts.of_lines(lines, texts.counts), cut_lines(lines), held_out(lines)


class _Tally:
    def __init__(self, counts_table: bool) -> None:
        self.counts_table = counts_table
        self.counter = ChunkCounter()
        self.sizes = Sizes()
        self.digest = hashlib.sha256()
        self._by_file = defaultdict[int, Any](hashlib.sha256)

    def hash_of(self, file: int) -> str:
        return str(self._by_file[file].hexdigest())

    def add(self, batch: tuple[int, Texts, CutLines, Flags]) -> Strings:
        """Returns the lines."""
        file, texts, cut, held = batch
        sizes, text = self.sizes, texts.strings.data.data
        if self.counts_table:
            held = np.zeros_like(held)
            self.counter.add(texts, held)
            rows = zip(texts.strings, texts.counts.tolist(), strict=True)
            text = memoryview("".join(f"{word}\t{count}\n" for word, count in rows).encode())
        else:
            chunks = Texts(cut.chunks, cut.initial, np.ones(len(cut.chunks), np.int64))
            self.counter.add(chunks, held[cut.line_of])
        self.digest.update(text)
        if file:
            self._by_file[file].update(text)
        else:  # the first file's hash is the corpus's so far
            self._by_file[file] = self.digest.copy()
        sizes.lines += len(texts)
        sizes.words += int(cut.words @ texts.counts)
        sizes.characters += int(cut.characters @ texts.counts)
        sizes.bytes += int(texts.strings.lengths @ texts.counts)
        sizes.held_out_lines += int(held.sum())
        sizes.held_out_words += int(cut.words[held].sum())
        return texts.strings


def _check_space(project: Project) -> None:
    free = shutil.disk_usage(project.path.parent).free
    if free < _SPARE_DISK_BYTES + _log_size(project):
        raise WorkbenchError(
            f"The disk is nearly full ({file_size(free)} left), so the corpus was not added. "
            "Adding needs free space of about four times the text's size."
        )


def _log_size(project: Project) -> int:
    """What is in the write-ahead log is copied into the file at the end, and needs room there."""
    log = project.path.with_name(project.path.name + "-wal")
    return log.stat().st_size if log.exists() else 0
