"""Adding a corpus: read, store and count in one pass and one transaction."""

import hashlib
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from workbench.base.arrays import Flags
from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress
from workbench.base.threads import ordered_map
from workbench.base.wording import counted, file_size, printable
from workbench.project.corpora import Corpus, CorpusWriter, Sizes, SourceFile, find_corpus
from workbench.project.file import Project
from workbench.text.chunk_kernels import ChunkCounter, CutLines, cut_lines, held_out
from workbench.text.chunks import Texts
from workbench.text.decoding import TextStream, open_file
from workbench.text.readers import READERS, format_of, list_files, unpacked_name
from workbench.text.string_kernels import terminated

_SPARE_DISK_BYTES = 20_000_000


@dataclass(frozen=True)
class Reading:
    """How to read the files; what is left out is recognised from each file."""

    format: str | None = None
    field: str | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Added:
    corpus: Corpus
    notes: tuple[str, ...]


def default_name(paths: Sequence[Path]) -> str:
    first = paths[0].resolve()
    return printable(first.name if first.is_dir() else unpacked_name(first).stem)


def add_corpus(
    project: Project,
    paths: Sequence[Path],
    name: str,
    reading: Reading,
    evaluation: bool,
    progress: Progress,
) -> Added:
    listing = list_files(paths, any_suffix=reading.format is not None)
    for path in listing.files:
        if path.samefile(project.path):
            raise WorkbenchError(f"{path} is the project itself, not a text file.")
        if reading.field and (reading.format or format_of(path)) not in ("jsonl", "csv"):
            raise WorkbenchError(f"{path} is read without fields. Give --format jsonl or csv.")
    tally, files = _Tally(reading.format == "counts"), list[SourceFile]()
    with project.write() as db:
        writer = CorpusWriter(db, name, evaluation, tally.counts_table)
        for texts, cut, held in ordered_map(_cut, _read(listing.files, reading, files, progress)):
            _check_space(project)
            tally.add(texts, cut, held)
            if not tally.counts_table:
                writer.add_lines(texts.strings)
        if not tally.sizes.words:
            named = str(paths[0]) if len(paths) == 1 else "Each of these files"
            raise WorkbenchError(f"{named} is empty: it holds no words. Add a file with text.")
        writer.finish(
            tally.counter.result(), tally.sizes, tally.digest.hexdigest(), files, progress
        )
        corpus = find_corpus(db, name)
    if not listing.passed_over:
        return Added(corpus, ())
    names = ", ".join(printable(path.name) for path in listing.passed_over[:5])
    more = ", …" if len(listing.passed_over) > 5 else ""
    files_left = counted(len(listing.passed_over), "file")
    return Added(corpus, (f"Left out {files_left}, hidden or not named as text: {names}{more}.",))


def _read(
    paths: Sequence[Path], reading: Reading, files: list[SourceFile], progress: Progress
) -> Iterator[Texts]:
    """The lines of all files. Each file is noted in `files` when it has been read."""
    sizes = [path.stat().st_size for path in paths]
    total, done = sum(sizes), 0
    for path, size in zip(paths, sizes, strict=True):
        kind, lines = reading.format or format_of(path), 0
        with open_file(path) as file:
            stream = TextStream(file, printable(str(path)), reading.encoding)
            for texts in READERS[kind](stream, reading.field):
                read = done + (file.tell() if size else 0)
                progress.update(
                    "Reading", read / max(total, 1), f"{file_size(read)} of {file_size(total)}"
                )
                lines += len(texts)
                yield texts
        files.append(SourceFile(printable(str(path.absolute())), kind, stream.encoding, lines))
        done += size


def _cut(texts: Texts) -> tuple[Texts, CutLines, Flags]:
    lines = terminated(texts.strings)
    return Texts.of_lines(lines, texts.counts), cut_lines(lines), held_out(lines)


class _Tally:
    def __init__(self, counts_table: bool) -> None:
        self.counts_table = counts_table
        self.counter = ChunkCounter()
        self.sizes = Sizes()
        self.digest = hashlib.sha256()

    def add(self, texts: Texts, cut: CutLines, held: Flags) -> None:
        sizes = self.sizes
        if self.counts_table:
            held = np.zeros_like(held)
            self.counter.add(texts, held)
            rows = zip(texts.strings, texts.counts.tolist(), strict=True)
            self.digest.update("".join(f"{word}\t{count}\n" for word, count in rows).encode())
        else:
            chunks = Texts(cut.chunks, cut.initial, np.ones(len(cut.chunks), np.int64))
            self.counter.add(chunks, held[cut.line_of])
            self.digest.update(texts.strings.data.data)
        sizes.lines += len(texts)
        sizes.words += int(cut.words @ texts.counts)
        sizes.characters += int(cut.characters @ texts.counts)
        sizes.bytes += int(texts.strings.lengths @ texts.counts)
        sizes.held_out_lines += int(held.sum())
        sizes.held_out_words += int(cut.words[held].sum())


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
