"""A corpus: its sizes and sources, and its text wherever that is kept."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from itertools import chain
from typing import Any, Literal, Protocol

from workbench.core.arrays import Ints
from workbench.core.errors import WorkbenchError
from workbench.core.packed.chunks import ChunkCounts, Texts
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.wording import counted
from workbench.corpus.languages import same_language
from workbench.tokenizer.pipeline import Pipeline

# One line in twenty is held out. Of an evaluation corpus all are, and of a table of counts none.
Part = Literal["all", "training", "held-out"]


@dataclass
class Sizes:
    lines: int = 0
    words: int = 0
    characters: int = 0
    bytes: int = 0
    held_out_lines: int = 0
    held_out_words: int = 0


@dataclass(frozen=True)
class SourceFile:
    path: str
    format: str
    encoding: str
    lines: int
    sha256: str = ""  # of its lines as they were read; not known for the oldest corpora
    treebank_words: int = 0  # as CoNLL-U marks them
    held_out_treebank_words: int = 0


class TextStore(Protocol):
    def chunks(self) -> ChunkCounts: ...

    def lines(self, blocks: int) -> Iterator[Strings]:
        """All lines in order, that many blocks of about 64 KB at a time."""

    def lines_at(self, first: int, count: int) -> Strings: ...


@dataclass(frozen=True)
class Corpus:
    id: int
    name: str
    evaluation: bool
    counts_table: bool  # it has counted words, but no lines
    sizes: Sizes
    sha256: str
    files: tuple[SourceFile, ...]
    language: str | None  # a BCP 47 tag
    store: TextStore = field(compare=False, repr=False)

    def chunks(self) -> Texts:
        """Its distinct chunks, counted over all lines."""
        return self.store.chunks().chunks

    def lines(self, part: Part = "all", blocks: int = 16) -> Iterator[Strings]:
        """Its lines in order, by default about a megabyte at a time."""
        from workbench.corpus.texts import in_part

        return (in_part(lines, self._as_split(part)) for lines in self.store.lines(blocks))

    def lines_at(self, first: int, count: int) -> Strings:
        """Counted from 0, and fewer at its end. The time does not grow with the corpus."""
        return self.store.lines_at(first, count)

    def texts(self, pipeline: Pipeline, part: Part, progress: Progress) -> Texts:
        """Its text in the cheapest form that gives a pipeline the words of its lines.

        The texts are to be summed: a count may be zero or negative.
        """
        from workbench.corpus.texts import in_running_text, load_texts

        progress.update("Loading the corpus")
        if not self.counts_table:
            return load_texts(self.store, pipeline, self._as_split(part), progress)
        if self._as_split(part) == "held-out":
            return Texts.join([])
        return in_running_text(self.chunks())

    def character_counts(self, progress: Progress) -> Ints:
        """By code point."""
        from workbench.core.packed.string_kernels import character_counts

        progress.update("Counting characters")
        chunks = self.chunks()
        return character_counts(chunks.strings, chunks.counts)

    def words(self, part: Part = "all") -> int:
        whole, held = self.sizes.words, self.sizes.held_out_words
        return {"all": whole, "training": whole - held, "held-out": held}[self._as_split(part)]

    def treebank_words(self, held_only: bool) -> int:
        """None, unless every file marks its words."""
        counts = (f.held_out_treebank_words if held_only else f.treebank_words for f in self.files)
        return sum(counts) if all(f.treebank_words or not f.lines for f in self.files) else 0

    def check_has_lines(self) -> None:
        if self.counts_table:
            raise WorkbenchError(f"“{self.name}” is a table of word counts, so it has no lines.")

    @property
    def in_words(self) -> str:
        sizes = self.sizes
        parts = ((sizes.lines, "line"), (sizes.words, "word"), (sizes.characters, "character"))
        return ", ".join(counted(*part) for part in parts)

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "language": self.language,
            "evaluation": self.evaluation,
            "sha256": self.sha256,
            **asdict(self.sizes),
            "files": list(map(asdict, self.files)),
        }

    def _as_split(self, part: Part) -> Part:
        return "all" if part == "held-out" and self.evaluation else part


def check_parallel(chosen: Sequence[Corpus]) -> None:
    for corpus in chosen:
        if corpus.counts_table:
            raise WorkbenchError(f"“{corpus.name}” is a table of counts, so it cannot be parallel.")
        if corpus.sizes.lines != chosen[0].sizes.lines:
            raise WorkbenchError(
                f"“{chosen[0].name}” has {counted(chosen[0].sizes.lines, 'line')} and "
                f"“{corpus.name}” has {corpus.sizes.lines:,}, so they are not parallel. "
                "Line n must be the same sentence in each."
            )


def translation_of(own: Sequence[Corpus], translations: Sequence[Corpus]) -> Corpus | None:
    """The one that stands for these corpora of one language."""
    tag = own[0].language
    itself = (each for each in translations if each.id in {corpus.id for corpus in own})
    exact = (each for each in translations if tag and each.language == tag)
    similar = (each for each in translations if same_language(each.language, tag))
    return next(chain(itself, exact, similar), None)
