"""Writing a corpus as a tokenizer cuts it."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from workbench.core.packed.strings import Strings
from workbench.core.paths import replacing
from workbench.core.progress import Progress
from workbench.core.threads import ordered_map
from workbench.corpus.corpus import Corpus
from workbench.formats.common.joiners import as_piece, lines_with_joiners, with_joiners
from workbench.tokenizer.batch.places import Placer
from workbench.tokenizer.batch.stream import LineWriter
from workbench.tokenizer.models.base import Cutter
from workbench.tokenizer.tokenizer import Tokenizer

_SAMPLED_BYTES = 1 << 13  # between two looks at the progress


def write_segmented(
    tokenizer: Tokenizer,
    corpus: Corpus,
    style: str,
    cutter: Cutter | None,
    out: Path,
    progress: Progress,
) -> int:
    """A line for each of the corpus's. `cutter` samples the cuts. Returns the lines written."""
    corpus.check_has_lines()
    done = 0
    with replacing(out) as scratch, scratch.open("wb") as file:
        progress.update("Segmenting", 0)
        for text in _segmented(tokenizer, corpus.lines(), style, cutter):
            file.write(text)
            done += text.count(b"\n")
            progress.update("Segmenting", done / corpus.sizes.lines)
    return done


def _segmented(
    tokenizer: Tokenizer, batches: Iterable[Strings], style: str, cutter: Cutter | None
) -> Iterator[bytes]:
    """Some whole lines at a time."""
    tokens = tokenizer.vocabulary.tokens
    spell = cache(lambda token_id: str(token_id) if style == "ids" else as_piece(tokens[token_id]))

    def sampled(line: str) -> str:
        placed = tokenizer.place(line, cutter=cutter)
        if style == "joiners":
            return with_joiners(line, placed) + "\n"
        return " ".join(spell(token.id) for token in placed) + "\n"

    if cutter:  # samples are drawn in order, one word after another
        few = (lines.take(rows) for lines in batches for rows in lines.batches(_SAMPLED_BYTES))
        return ("".join(map(sampled, lines)).encode() for lines in few)
    if style == "joiners":
        place = Placer(tokenizer).lines
        return ordered_map(lambda lines: lines_with_joiners(lines, place(lines)), batches)
    return ordered_map(LineWriter(tokenizer, Strings.of(map(spell, range(len(tokens))))), batches)
