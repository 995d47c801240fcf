"""Reading a corpus's files."""

from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import partial
from typing import IO

from workbench.core.errors import WorkbenchError
from workbench.core.packed.chunks import Texts, is_held_out
from workbench.core.progress import Progress
from workbench.core.wording import counted, file_size
from workbench.corpus import encodings
from workbench.corpus.portions import Portion, Surveyor, open_stream
from workbench.corpus.readers import READERS
from workbench.corpus.readers.base import Treebank
from workbench.corpus.readers.detection import Reading
from workbench.corpus.sources import Given, Source, SourceListing, listed

_MOST_NAMED = 5


@dataclass
class FileRead:
    source: Source
    format: str
    encoding: str = ""  # none for Word and Excel files
    lines: int = 0
    treebank_words: int = 0
    held_out_treebank_words: int = 0
    detected: bool = False
    language: str | None = None
    notes: list[str] = field(default_factory=list)


class CorpusFiles:
    def __init__(self, portions: Sequence[Portion], reading: Reading, progress: Progress) -> None:
        self.portions, self.read = portions, list[FileRead]()
        self._reading, self._progress = reading, progress
        self._total, self._done = sum(portion.source.size for portion in portions), 0

    @property
    def are_counts(self) -> bool:
        """Known once reading has begun."""
        return bool(self.read) and READERS[self.read[0].format].gives_counts

    def batches(self) -> Iterator[tuple[int, Texts]]:
        """Each with the number of its file."""
        for number, portion in enumerate(self.portions):
            yield from ((number, texts) for texts in self.batches_of(portion))
            self._done += portion.source.size

    def batches_of(self, portion: Portion) -> Generator[Texts, None, None]:
        source, notes = portion.source, list(portion.notes)
        read = FileRead(source, portion.format, portion.encoding, notes=notes)
        read.detected, read.language = portion.detected, portion.language
        if portion.texts:
            self._begin(read)
        for texts in portion.texts() if portion.texts else self._from_file(read):
            self._progress.check()
            read.lines += len(texts)
            if isinstance(texts, Treebank):
                pairs = zip(texts.strings, texts.words.tolist(), strict=True)
                read.treebank_words += int(texts.words.sum())
                read.held_out_treebank_words += sum(n for s, n in pairs if is_held_out(s))
            yield texts

    def _from_file(self, read: FileRead) -> Iterator[Texts]:
        source, how = read.source, self._reading
        with source.open() as file:
            stream = open_stream(file, source, how, partial(self._report, file, source))
            stream.notes = read.notes
            read.format = read.format or how.format_of(source, stream)
            self._begin(read)
            for texts in READERS[read.format].read(stream, how.field):
                stream.tick()
                read.encoding, read.detected = stream.encoding, stream.detected
                yield texts
            read.encoding, read.language = stream.encoding, read.language or stream.language

    def _begin(self, read: FileRead) -> None:
        self.read.append(read)
        if READERS[read.format].gives_counts != self.are_counts:
            raise WorkbenchError(
                f"Only one of {self.read[0].source.name} and {read.source.name} is a table of "
                "counts. Add them as two corpora, or choose one format for both (--format)."
            )

    def _report(self, file: IO[bytes], source: Source) -> None:
        done = self._done + (file.tell() if source.size else 0)
        detail = f"{file_size(done)} of {file_size(self._total)}"
        self._progress.update("Reading", done / max(self._total, 1), detail)


def listed_files(
    given: Sequence[Given], reading: Reading, progress: Progress
) -> AbstractContextManager[SourceListing]:
    return listed(given, reading.wants, partial(progress.update, "Listing the files"))


def survey(listing: SourceListing, reading: Reading, progress: Progress) -> list[Portion]:
    return Surveyor(reading, partial(progress.update, "Recognising the files")).survey(
        listing.sources
    )


def reading_notes(read: Sequence[FileRead], passed_over: Sequence[str]) -> list[str]:
    detected = defaultdict[str, dict[str, None]](dict)
    for file in (file for file in read if file.detected):
        detected[file.encoding][file.source.name] = None
    notes = [
        encodings.detection_note(
            next(iter(names)) if len(names) == 1 else counted(len(names), "file"), code
        )
        for code, names in detected.items()
    ]
    notes += first_few([note for file in read for note in file.notes])
    if left := passed_over:
        names = ", ".join(left[:_MOST_NAMED]) + (", …" if len(left) > _MOST_NAMED else "")
        notes.append(
            f"Left out {counted(len(left), 'file')}, hidden or not named as text: {names}."
        )
    return notes


def first_few(notes: list[str]) -> list[str]:
    if len(notes) <= 2 * _MOST_NAMED:
        return notes
    return [*notes[:_MOST_NAMED], f"There are {len(notes) - _MOST_NAMED:,} more notes like these."]
