"""Looking into corpora: their words, their lines, and where an entry is used in them."""

from dataclasses import dataclass
from itertools import islice

from workbench.actions.catalog import list_contents
from workbench.actions.corpus_text import load_texts
from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress
from workbench.project.corpora import Corpus, read_chunks, read_lines
from workbench.project.file import Project
from workbench.studies import concordance as kwic
from workbench.studies.census import Census, take_census
from workbench.studies.concordance import Concordance, Hit
from workbench.studies.usage import Usage
from workbench.text.chunks import Texts
from workbench.training.run import Run


def census(project: Project, corpus: Corpus, part_punctuation: bool, progress: Progress) -> Census:
    with project.read() as db:
        chunks = read_chunks(db, corpus).chunks
    return take_census(chunks, part_punctuation, progress)


def concordance(
    project: Project, corpus: Corpus, query: str, whole_word: bool, limit: int, progress: Progress
) -> Concordance:
    if corpus.counts_table:
        raise WorkbenchError(f"“{corpus.name}” is a table of word counts, so it has no lines.")
    with project.read() as db:
        lines = read_lines(db, corpus, blocks_at_once=4)
        return kwic.search(
            corpus.name, lines, corpus.sizes.lines, query, whole_word, limit, progress
        )


@dataclass(frozen=True, eq=False)
class RunUsage:
    corpora: list[Corpus]
    usage: Usage


def index_usage(project: Project, run: Run, progress: Progress) -> RunUsage:
    """The run's training corpora, held-out lines included; failing those, all corpora."""
    contents, pipeline = list_contents(project), run.tokenizer.pipeline
    corpora = [c for c in contents.training_corpora_of(run) if c] or list(contents.corpora)
    texts = Texts.join([load_texts(project, c, pipeline, False, progress) for c in corpora])
    return RunUsage(corpora, Usage.of(run.tokenizer, texts, progress))


def entry_lines(
    project: Project, index: RunUsage, token_id: int, limit: int, progress: Progress
) -> Concordance:
    hits: list[Hit] = []
    with project.read() as db:
        for corpus in index.corpora:
            found = index.usage.hits(token_id, corpus.name, read_lines(db, corpus), progress)
            hits += islice(found, limit + 1 - len(hits))
    return Concordance(hits[:limit], complete=len(hits) <= limit)
