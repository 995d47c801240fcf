"""The corpus check."""

from collections.abc import Iterator

from workbench.base.progress import Progress
from workbench.project.corpora import Corpus, read_chunks, read_lines
from workbench.project.file import Project
from workbench.studies.corpus_check import Finding, check_lines
from workbench.text.strings import Strings


def check_corpus(project: Project, corpus: Corpus, limit: int, progress: Progress) -> list[Finding]:
    """Each finding has up to `limit` examples."""
    with project.read() as db:
        if corpus.counts_table:
            words = read_chunks(db, corpus).chunks.strings
            return check_lines(
                lambda: map(words.take, words.batches(1 << 16)), len(words), "word", limit, progress
            )

        def lines() -> Iterator[Strings]:
            return read_lines(db, corpus, blocks_at_once=2)

        return check_lines(lines, corpus.sizes.lines, "line", limit, progress)
