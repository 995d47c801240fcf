"""The beginning of one file as it would be added, and what the files together seem to be."""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from itertools import islice

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.corpus.decoding import BadBytes, UnsureEncoding
from workbench.corpus.files import CorpusFiles, listed_files, reading_notes
from workbench.corpus.grouping import are_several_languages, gold_of
from workbench.corpus.portions import Portion, Surveyor, named_languages
from workbench.corpus.readers.base import Tier
from workbench.corpus.readers.detection import Reading
from workbench.corpus.sources import Given, Source

_LINES, _BYTES = 100, 600
_COMPARED_FILES, _COMPARED_BYTES = 3, 20_000_000


@dataclass
class FilePreview:
    places: list[str] = field(default_factory=list)  # of all the files
    languages: list[str | None] = field(default_factory=list)  # likewise, as far as is known
    parallel: bool = False  # the files seem to be translations of each other
    lines: list[str] = field(default_factory=list)
    counts: list[int] = field(default_factory=list)  # none, if the lines are shown unread
    sides: dict[str, list[str]] = field(default_factory=dict)  # of a file of translations, by tier
    tiers: list[Tier] = field(default_factory=list)
    chosen: list[Tier] = field(default_factory=list)
    analysed: int = 0  # the rows of the gold set that it gives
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
        with listed_files(given, reading, progress) as listing:
            sources, which = listing.sources, min(which, len(listing.sources) - 1)
            shown.places = [source.place for source in sources]
            shown.languages = named_languages(sources)
            shown.notes = reading_notes([], listing.passed_over)
            _read_beginning(sources[which], which, reading, shown, progress)
            shown.parallel = _seem_parallel(sources, shown.languages, reading, progress)
    except WorkbenchError as error:
        shown.problem, lenient = error, reading
        if isinstance(error, UnsureEncoding):
            lenient = replace(reading, encoding=error.likeliest)
        elif isinstance(error, BadBytes):
            lenient = replace(reading, replace_bad_bytes=True)
        elif not shown.tiers:
            lenient = replace(reading, format="text", field=None, tiers=())
        if shown.places and lenient != reading:
            other = preview_file([sources[which]], lenient, 0, progress)
            shown.lines, shown.encoding = other.lines, other.encoding
            shown.counts = other.counts if other.format == shown.format else []
    return shown


def _read_beginning(
    source: Source, which: int, reading: Reading, shown: FilePreview, progress: Progress
) -> None:
    surveyor = Surveyor(reading, progress.check)
    try:
        portions = surveyor.portions_of(source, shown.languages[which])
    finally:
        shown.format, shown.tiers, shown.chosen = surveyor.format, surveyor.tiers, surveyor.chosen
    shown.analysed = len(gold_of(portions))
    files = CorpusFiles(portions, reading, progress)
    try:
        _take(files, portions[0], shown.lines, shown.counts)
        for portion in (each for each in portions if each.side):
            _take(
                CorpusFiles([portion], reading, progress),
                portion,
                shown.sides.setdefault(portion.side, []),
                [],
            )
    finally:
        shown.notes = reading_notes(files.read, []) + shown.notes
        for file in files.read:
            shown.format, shown.encoding = file.format, file.encoding
            shown.languages[which] = file.language


def _take(files: CorpusFiles, portion: Portion, lines: list[str], counts: list[int]) -> None:
    with closing(files.batches_of(portion)) as batches:
        for texts in islice(batches, 2):  # a short file is read to its end, for its notes
            for row in range(min(len(texts), _LINES - len(lines))):
                lines.append(texts.strings.raw(row)[:_BYTES].decode(errors="ignore"))
                counts.append(int(texts.counts[row]))


def _seem_parallel(
    sources: Sequence[Source], languages: Sequence[str | None], reading: Reading, progress: Progress
) -> bool:
    """Whether the first few, in different languages, have equally many lines."""
    if not are_several_languages(languages):
        return False
    firsts = {
        tag: source for source, tag in reversed(list(zip(sources, languages, strict=True))) if tag
    }
    some = list(firsts.values())[-_COMPARED_FILES:]
    if any(source.size > _COMPARED_BYTES for source in some):
        return False
    files = CorpusFiles(list(map(Portion, some)), reading, progress)
    with suppress(WorkbenchError):  # it is told when that file is shown or added
        for _ in files.batches():
            progress.check()
        return len({file.lines for file in files.read}) == 1 and files.read[0].lines > 1
    return False
