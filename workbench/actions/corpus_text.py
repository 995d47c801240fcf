"""A corpus's text in the cheapest form that gives a pipeline the words of its lines."""

import numpy as np

from workbench.base.progress import Progress
from workbench.project.corpora import Corpus, read_chunks, read_lines
from workbench.project.file import Project
from workbench.text.chunk_kernels import cut_lines, held_out
from workbench.text.chunks import Texts
from workbench.text.string_kernels import pack
from workbench.text.strings import Strings
from workbench.tokenizer.added import Finder
from workbench.tokenizer.pipeline import Pipeline


def load_texts(
    project: Project, corpus: Corpus, pipeline: Pipeline, hold_out: bool, progress: Progress
) -> Texts:
    """Counted texts, to be summed: a count may be zero or negative."""
    progress.update("Loading the corpus")
    with project.read() as db:
        if corpus.counts_table:
            return read_chunks(db, corpus).chunks
        if not pipeline.works_on_chunks:
            parts = []
            for lines in read_lines(db, corpus):
                progress.check()
                parts.append(Texts.of_lines(_for_training(lines, hold_out)))
            return Texts.join(parts)
        chunks = read_chunks(db, corpus).for_training(hold_out)
        # An added token changes the chunk after it, so its lines take the place of their chunks.
        parts = [chunks]
        finders = [f for f in pipeline.finders[True] if _holds_token(f, chunks.strings, progress)]
        for lines in read_lines(db, corpus) if finders else ():
            progress.check()
            found = np.any([finder.suspects(lines) for finder in finders], axis=0)
            if found.any():
                whole = pack(_for_training(lines.take(found), hold_out))
                cut = cut_lines(whole)
                undone = Texts(cut.chunks, cut.initial, np.full(len(cut.chunks), -1))
                parts += [undone, Texts.of_lines(whole)]
        return Texts.join(parts)


def _for_training(lines: Strings, hold_out: bool) -> Strings:
    return lines.take(~held_out(lines)) if hold_out else lines


def _holds_token(finder: Finder, chunks: Strings, progress: Progress) -> bool:
    for rows in chunks.batches():
        progress.check()
        if finder.suspects(chunks.take(rows)).any():
            return True
    return False
