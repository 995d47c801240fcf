"""The one rule for whether a line is handled in chunks, or has to stay whole."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Flags, Ints
from workbench.core.packed.chunk_kernels import cut_lines
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.tokenizer.pipeline import Pipeline


class LineUnits(NamedTuple):
    """The chunks and whole lines of some lines, in order. An empty line has none."""

    strings: Strings
    initial: Flags
    line_of: Ints


class Chunker:
    """Cuts lines as finely as all of some pipelines allow."""

    def __init__(self, *pipelines: Pipeline) -> None:
        self.by_line = not all(pipeline.works_on_chunks for pipeline in pipelines)
        self._finders = [finder for p in pipelines for finder in p.finders[True] if finder]

    def stay_whole(self, lines: Strings) -> Flags:
        """An added token changes the chunk after it, so a line that may hold one is not cut."""
        whole = np.full(len(lines), self.by_line)
        for finder in () if self.by_line else self._finders:
            whole |= finder.suspects(lines)
        return whole

    def cuts_all(self, chunks: Strings, progress: Progress) -> bool:
        """Whether no line stays whole in a text that has these chunks."""
        for rows in chunks.batches():
            progress.check()
            if self.stay_whole(chunks.take(rows)).any():
                return False
        return True

    def cut(self, lines: Strings) -> LineUnits:
        cut, whole = cut_lines(lines), self.stay_whole(lines)
        if not whole.any():
            return LineUnits(cut.chunks, cut.initial, cut.line_of)
        uncut = whole[cut.line_of]
        chunks = replace(cut.chunks, ends=np.where(uncut, lines.ends[cut.line_of], cut.chunks.ends))
        kept = cut.initial | ~uncut
        return LineUnits(chunks.take(kept), cut.initial[kept], cut.line_of[kept])
