"""Writing a corpus as a tokenizer cuts it."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from workbench.actions.exporting import guard_project
from workbench.base.errors import WorkbenchError
from workbench.base.paths import replacing
from workbench.base.progress import Progress
from workbench.formats.segmented import as_piece, with_joiners
from workbench.project.corpora import Corpus, read_lines
from workbench.project.file import Project
from workbench.text.strings import Strings
from workbench.tokenizer.bulk.encode import BulkEncoder
from workbench.tokenizer.tokenizer import Cutter, Tokenizer


def write_segmented(
    project: Project,
    tokenizer: Tokenizer,
    corpus: Corpus,
    style: str,
    cutter: Cutter | None,
    out: Path,
    progress: Progress,
) -> int:
    """A line for each of the corpus's. `cutter` samples the cuts. Returns the lines written."""
    guard_project(project, out)
    if corpus.counts_table:
        raise WorkbenchError(f"“{corpus.name}” is a table of word counts, so it has no lines.")
    segment, done = _segmenter(tokenizer, style, cutter), 0
    with project.read() as db, replacing(out) as scratch, scratch.open("wb") as file:
        for lines in read_lines(db, corpus):
            for line in segment(lines):
                if not done % 64:
                    progress.update("Segmenting", done / corpus.sizes.lines)
                file.write(line.encode() + b"\n")
                done += 1
    return done


def _segmenter(
    tokenizer: Tokenizer, style: str, cutter: Cutter | None
) -> Callable[[Strings], Iterator[str]]:
    tokens, encoder = tokenizer.vocabulary.tokens, BulkEncoder(tokenizer)
    spell = cache(lambda token_id: str(token_id) if style == "ids" else as_piece(tokens[token_id]))

    def segment(lines: Strings) -> Iterator[str]:
        if style == "joiners":
            cut = cutter or encoder.cutter_for(lines)
            return (with_joiners(line, tokenizer.place(line, cutter=cut)) for line in lines)
        if cutter:
            ids = ([token.id for token in tokenizer.place(line, cutter=cutter)] for line in lines)
        else:
            rows = encoder.line_ids(lines)
            ids = (rows[row] for row in range(len(rows)))
        return (" ".join(map(spell, each)) for each in ids)

    return segment
