"""Looking into corpora: their words, their lines, and where an entry is used in them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from workbench.actions.catalog import list_contents
from workbench.actions.corpus_text import load_texts
from workbench.actions.training import casing_of
from workbench.base.arrays import Ints
from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress
from workbench.project.corpora import Corpus, read_chunks, read_lines
from workbench.project.file import Project
from workbench.studies import concordance as kwic
from workbench.studies.census import Census, orthography_of, take_census
from workbench.studies.concordance import Concordance, Hit
from workbench.studies.normalizing import Effect, as_pipeline, effect_of
from workbench.studies.usage import Usage
from workbench.text.chunks import Texts
from workbench.tokenizer.assemble import named_normalizers
from workbench.tokenizer.bulk.encode import BulkEncoder
from workbench.tokenizer.settings import Settings
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.run import Run

Table = tuple[tuple[str, str], ...]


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
        words = orthography_of(read_chunks(db, corpus).chunks) if whole_word else None
        lines = read_lines(db, corpus, blocks_at_once=4)
        return kwic.search(corpus.name, lines, corpus.sizes.lines, query, words, limit, progress)


@dataclass(frozen=True, eq=False)
class RunUsage:
    corpora: list[Corpus]
    usage: Usage


def usual_corpora(project: Project, run: Run) -> list[Corpus]:
    """The run's training corpora; failing those, all corpora."""
    contents = list_contents(project)
    return [c for c in contents.training_corpora_of(run) if c] or list(contents.corpora)


def index_usage(project: Project, run: Run, progress: Progress) -> RunUsage:
    """In its usual corpora, held-out lines included."""
    corpora, pipeline = usual_corpora(project, run), run.tokenizer.pipeline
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


def entry_counts(
    project: Project, tokenizer: Tokenizer, corpus: Corpus, progress: Progress
) -> Ints:
    """Each entry's uses in one corpus."""
    texts = load_texts(project, corpus, tokenizer.pipeline, False, progress)
    return BulkEncoder(tokenizer).encode(texts, progress).entry_counts(len(tokenizer.vocabulary))


def normalizer_effects(
    project: Project, corpus: Corpus, names: Sequence[str], table: Table, progress: Progress
) -> Iterator[Effect]:
    """What each normalizer, and the user's own table, would change if it were the only one."""
    trials = [Settings(normalize=(name,)) for name in names]
    casing, _ = casing_of(project, [(corpus, 1.0)], progress)
    for trial in trials + [Settings(normalize=(), replacements=table)] * bool(table):
        ((name, steps),) = named_normalizers(trial, casing)
        pipeline = as_pipeline(steps)
        yield effect_of(
            name, steps, load_texts(project, corpus, pipeline, False, progress), progress
        )
