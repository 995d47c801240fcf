"""Reading a corpus's files: all of them to add it, or their beginning for a preview."""

from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import IO

from workbench.core.errors import WorkbenchError
from workbench.core.packed.chunks import Texts, is_held_out
from workbench.core.progress import Progress
from workbench.core.wording import counted, file_size, printable
from workbench.corpus import encodings
from workbench.corpus.decoding import BadBytes, TextStream, UnsureEncoding
from workbench.corpus.readers import READERS
from workbench.corpus.readers.base import Treebank
from workbench.corpus.readers.detection import Reading
from workbench.corpus.sources import Given, Source, SourceListing, listed

_MOST_NAMED = 5
_PREVIEW_LINES, _PREVIEW_BYTES = 100, 600


@dataclass
class FileRead:
    source: Source
    format: str
    encoding: str = ""  # none for Word and Excel files
    lines: int = 0
    treebank_words: int = 0
    held_out_treebank_words: int = 0
    detected: bool = False
    notes: list[str] = field(default_factory=list)


class CorpusFiles:
    def __init__(
        self, given: Sequence[Given], listing: SourceListing, reading: Reading, progress: Progress
    ) -> None:
        self.sources, self.read = listing.sources, list[FileRead]()
        self._given, self._passed_over = given, listing.passed_over
        self._reading, self._progress = reading, progress
        self._total, self._done = sum(source.size for source in self.sources), 0

    @property
    def are_counts(self) -> bool:
        """Known once reading has begun."""
        return bool(self.read) and READERS[self.read[0].format].gives_counts

    def batches(self) -> Iterator[tuple[int, Texts]]:
        """Each with the number of its file."""
        for number, source in enumerate(self.sources):
            yield from ((number, texts) for texts in self.batches_of(source))
            self._done += source.size

    def batches_of(self, source: Source) -> Generator[Texts, None, None]:
        how = self._reading
        with source.open() as file:
            tick = partial(self._report, file, source)
            stream = TextStream(
                file,
                source.name,
                how.encoding,
                detect=True,
                replace=how.replace_bad_bytes,
                tick=tick,
            )
            read = FileRead(source, how.format_of(source, stream), notes=stream.notes)
            self.read.append(read)
            if READERS[read.format].gives_counts != self.are_counts:
                raise WorkbenchError(
                    f"Only one of {self.read[0].source.name} and {source.name} is a table of "
                    "counts. Add them as two corpora, or choose one format for both (--format)."
                )
            for texts in READERS[read.format].read(stream, how.field):
                tick()
                read.lines += len(texts)
                if isinstance(texts, Treebank):
                    pairs = zip(texts.strings, texts.words.tolist(), strict=True)
                    read.treebank_words += int(texts.words.sum())
                    read.held_out_treebank_words += sum(n for s, n in pairs if is_held_out(s))
                read.encoding, read.detected = stream.encoding, stream.detected
                yield texts
            read.encoding = stream.encoding

    def notes(self) -> list[str]:
        detected = defaultdict[str, list[str]](list)
        for file in (file for file in self.read if file.detected):
            detected[file.encoding].append(file.source.name)
        notes = [
            encodings.detection_note(
                names[0] if len(names) == 1 else counted(len(names), "file"), code
            )
            for code, names in detected.items()
        ]
        notes += first_few([note for file in self.read for note in file.notes])
        if left := self._passed_over:
            names = ", ".join(left[:_MOST_NAMED]) + (", …" if len(left) > _MOST_NAMED else "")
            notes.append(
                f"Left out {counted(len(left), 'file')}, hidden or not named as text: {names}."
            )
        return notes

    def empty(self) -> WorkbenchError:
        first, *others = self._given
        name = first.name if isinstance(first, Source) else printable(str(first))
        named = "Each of these files" if others else name
        return WorkbenchError(f"{named} is empty: it holds no words. Add a file with text.")

    def _report(self, file: IO[bytes], source: Source) -> None:
        done = self._done + (file.tell() if source.size else 0)
        detail = f"{file_size(done)} of {file_size(self._total)}"
        self._progress.update("Reading", done / max(self._total, 1), detail)


@contextmanager
def corpus_files(
    given: Sequence[Given], reading: Reading, progress: Progress
) -> Iterator[CorpusFiles]:
    with listed(given, reading.wants, partial(progress.update, "Listing the files")) as listing:
        yield CorpusFiles(given, listing, reading, progress)


def first_few(notes: list[str]) -> list[str]:
    if len(notes) <= 2 * _MOST_NAMED:
        return notes
    return [*notes[:_MOST_NAMED], f"There are {len(notes) - _MOST_NAMED:,} more notes like these."]


@dataclass
class FilePreview:
    """The beginning of one file, as it would be added."""

    places: list[str] = field(default_factory=list)  # of all the files
    lines: list[str] = field(default_factory=list)
    counts: list[int] = field(default_factory=list)  # none, if the lines are shown unread
    format: str = ""
    encoding: str = ""
    notes: list[str] = field(default_factory=list)
    problem: WorkbenchError | None = None


def preview_file(
    given: Sequence[Given], reading: Reading, which: int, progress: Progress
) -> FilePreview:
    """A file with a problem is shown as well as it can be, to help in settling it."""
    shown = FilePreview()
    try:
        with corpus_files(given, reading, progress) as files:
            shown.places = [source.place for source in files.sources]
            source = files.sources[min(which, len(files.sources) - 1)]
            _read_beginning(files, source, shown)
    except WorkbenchError as error:
        shown.problem, lenient = error, reading
        if isinstance(error, UnsureEncoding):
            lenient = replace(reading, encoding=error.likeliest)
        elif isinstance(error, BadBytes):
            lenient = replace(reading, replace_bad_bytes=True)
        elif shown.format:
            lenient = replace(reading, format="text", field=None)
        if shown.places and lenient != reading:
            other = preview_file([source], lenient, 0, progress)
            shown.lines, shown.encoding = other.lines, other.encoding
            shown.counts = other.counts if other.format == shown.format else []
    return shown


def _read_beginning(files: CorpusFiles, source: Source, shown: FilePreview) -> None:
    try:
        with closing(files.batches_of(source)) as batches:
            for texts in islice(batches, 2):  # a short file is read to its end, for its notes
                for row in range(min(len(texts), _PREVIEW_LINES - len(shown.lines))):
                    text = texts.strings.raw(row)[:_PREVIEW_BYTES].decode(errors="ignore")
                    shown.lines.append(text)
                    shown.counts.append(int(texts.counts[row]))
    finally:
        shown.notes = files.notes()
        for file in files.read:
            shown.format, shown.encoding = file.format, file.encoding
