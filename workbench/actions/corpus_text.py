"""A corpus's text in the cheapest form that gives a pipeline the words of its lines."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import numpy as np

from workbench.base.arrays import Ints
from workbench.base.progress import Progress
from workbench.project.corpora import Corpus, read_chunks, read_lines
from workbench.project.file import Project
from workbench.text.chunk_kernels import cut_lines, held_out
from workbench.text.chunks import Texts
from workbench.text.scripts import SPACELESS
from workbench.text.string_kernels import character_counts, count_members, pack
from workbench.text.strings import Strings
from workbench.text.unicode import members
from workbench.tokenizer.added import Finder
from workbench.tokenizer.pipeline import Pipeline

# All of an evaluation corpus is held out, and none of a table of counts.
Part = Literal["all", "held-out"]
_Side = Literal["both", "training", "held-out"]  # of the one line in twenty


def load_texts(
    project: Project, corpus: Corpus, pipeline: Pipeline, hold_out: bool, progress: Progress
) -> Texts:
    """Counted texts, to be summed: a count may be zero or negative."""
    return _load(project, corpus, pipeline, "training" if hold_out else "both", progress)


def load_part(
    project: Project, corpus: Corpus, pipeline: Pipeline, part: Part, progress: Progress
) -> Texts:
    """Like `load_texts`, for measuring."""
    if corpus.counts_table and _side_of(corpus, part) == "held-out":
        return Texts.join([])
    return _load(project, corpus, pipeline, _side_of(corpus, part), progress)


def part_lines(project: Project, corpus: Corpus, part: Part) -> Iterator[Strings]:
    """About a megabyte at a time. A table of counts has none."""
    with project.read() as db:
        yield from (_on_side(lines, _side_of(corpus, part)) for lines in read_lines(db, corpus))


def part_words(corpus: Corpus, part: Part) -> int:
    whole = _side_of(corpus, part) == "both"
    return corpus.sizes.words if whole else corpus.sizes.held_out_words


def count_characters(project: Project, corpus: Corpus, progress: Progress) -> Ints:
    progress.update("Counting characters")
    with project.read() as db:
        chunks = read_chunks(db, corpus).chunks
    return character_counts(chunks.strings, chunks.counts)


def in_running_text(words: Texts) -> Texts:
    """Counted words as they stand inside a line: after a space, unless their script has none."""
    spaced = count_members(words.strings, members(SPACELESS)) == 0
    return Texts(pack(words.strings, " ", spaced), np.zeros(len(words), np.bool_), words.counts)


def _side_of(corpus: Corpus, part: Part) -> _Side:
    return "both" if part == "all" or corpus.evaluation else "held-out"


def _load(
    project: Project, corpus: Corpus, pipeline: Pipeline, side: _Side, progress: Progress
) -> Texts:
    progress.update("Loading the corpus")
    with project.read() as db:
        if corpus.counts_table:
            return in_running_text(read_chunks(db, corpus).chunks)
        if not pipeline.works_on_chunks:
            parts = []
            for lines in read_lines(db, corpus):
                progress.check()
                parts.append(Texts.of_lines(_on_side(lines, side)))
            return Texts.join(parts)
        counted = read_chunks(db, corpus)
        chunks = counted.for_training(side == "training")
        if side == "held-out":
            chunks = replace(chunks, counts=counted.held_out).take(counted.held_out > 0)
            chunks = replace(chunks, strings=pack(chunks.strings))
        # An added token changes the chunk after it, so its lines take the place of their chunks.
        parts = [chunks]
        finders = [f for f in pipeline.finders[True] if _holds_token(f, chunks.strings, progress)]
        for lines in read_lines(db, corpus) if finders else ():
            progress.check()
            found = np.any([finder.suspects(lines) for finder in finders], axis=0)
            if found.any():
                whole = pack(_on_side(lines.take(found), side))
                cut = cut_lines(whole)
                undone = Texts(cut.chunks, cut.initial, np.full(len(cut.chunks), -1))
                parts += [undone, Texts.of_lines(whole)]
        return Texts.join(parts)


def _on_side(lines: Strings, side: _Side) -> Strings:
    return lines if side == "both" else lines.take(held_out(lines) == (side == "held-out"))


def _holds_token(finder: Finder, chunks: Strings, progress: Progress) -> bool:
    for rows in chunks.batches():
        progress.check()
        if finder.suspects(chunks.take(rows)).any():
            return True
    return False
