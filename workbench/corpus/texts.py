"""From a corpus's stored chunks and lines to the texts that a pipeline is given."""

from dataclasses import replace

import numpy as np

from workbench.core.packed.chunk_kernels import cut_lines, held_out
from workbench.core.packed.chunks import ChunkCounts, Texts
from workbench.core.packed.string_kernels import count_members, pack
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.unicode.properties import members
from workbench.core.unicode.scripts import SPACELESS
from workbench.corpus.corpus import Part, TextStore
from workbench.tokenizer.batch.chunker import Chunker
from workbench.tokenizer.pipeline import Pipeline


def in_running_text(words: Texts) -> Texts:
    """Counted words as they stand inside a line: after a space, unless their script has none."""
    spaced = count_members(words.strings, members(SPACELESS)) == 0
    return Texts(pack(words.strings, " ", spaced), np.zeros(len(words), np.bool_), words.counts)


def in_part(lines: Strings, part: Part) -> Strings:
    return lines if part == "all" else lines.take(held_out(lines) == (part == "held-out"))


def load_texts(store: TextStore, pipeline: Pipeline, part: Part, progress: Progress) -> Texts:
    chunker, parts = Chunker(pipeline), []
    if not chunker.by_line:
        parts.append(_chunks_in(store.chunks(), part))
        if chunker.cuts_all(parts[0].strings, progress):
            return parts[0]
    for lines in store.lines(16):
        progress.check()
        if chunker.by_line:
            parts.append(Texts.of_lines(in_part(lines, part)))
        elif (staying := chunker.stay_whole(lines)).any():
            # These lines take the place of their chunks.
            whole = pack(in_part(lines.take(staying), part))
            cut = cut_lines(whole)
            undone = Texts(cut.chunks, cut.initial, np.full(len(cut.chunks), -1))
            parts += [undone, Texts.of_lines(whole)]
    return Texts.join(parts)


def _chunks_in(counted: ChunkCounts, part: Part) -> Texts:
    if part != "held-out":
        return counted.for_training(part == "training")
    chunks = replace(counted.chunks, counts=counted.held_out).take(counted.held_out > 0)
    return replace(chunks, strings=pack(chunks.strings))
