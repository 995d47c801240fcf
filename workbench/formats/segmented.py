"""Writing a corpus as a tokenizer cuts it."""

from pathlib import Path

from workbench.core.packed.strings import Strings
from workbench.core.paths import replacing
from workbench.core.progress import Progress
from workbench.corpus.corpus import Corpus
from workbench.formats.common.joiners import as_piece, lines_with_joiners
from workbench.tokenizer.batch.samples import line_placer
from workbench.tokenizer.batch.stream import LineWriter
from workbench.tokenizer.draws import Sampler
from workbench.tokenizer.line_encoding import Writer, write_batches
from workbench.tokenizer.tokenizer import Tokenizer


def write_segmented(
    tokenizer: Tokenizer,
    corpus: Corpus,
    style: str,
    sampler: Sampler | None,
    out: Path,
    progress: Progress,
) -> int:
    """A line for each of the corpus's. Returns the lines written."""
    corpus.check_has_lines()
    done = 0
    with replacing(out) as scratch, scratch.open("wb") as file:
        progress.update("Segmenting", 0)
        for text, done in write_batches(_writer(tokenizer, style, sampler), corpus.lines()):
            file.write(text)
            progress.update("Segmenting", done / corpus.sizes.lines)
    return done


def _writer(tokenizer: Tokenizer, style: str, sampler: Sampler | None) -> Writer:
    if style == "joiners":
        place = line_placer(tokenizer, sampler)
        return lambda lines, first: lines_with_joiners(lines, place(lines, first))
    tokens = tokenizer.vocabulary.tokens
    spellings = map(str, range(len(tokens))) if style == "ids" else map(as_piece, tokens)
    return LineWriter(tokenizer, Strings.of(spellings), sampler=sampler)
