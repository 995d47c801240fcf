"""Some lines of a corpus with their tokens, to be read."""

from collections.abc import Sequence
from typing import NamedTuple

from workbench.analysis.languages.aligned import token_spans
from workbench.core.errors import WorkbenchError
from workbench.core.packed.strings import Strings
from workbench.corpus.corpus import Corpus
from workbench.tokenizer.batch.places import Placer
from workbench.tokenizer.tokenizer import TokenSpan

LONGEST_LINE = 20_000  # characters that are shown


class ReadLine(NamedTuple):
    number: int  # from 1
    text: str
    left_out: int  # characters past `LONGEST_LINE`
    cuts: list[list[TokenSpan]]  # by tokenizer


def read_lines(corpus: Corpus, placers: Sequence[Placer], first: int, count: int) -> list[ReadLine]:
    whole = list(corpus.lines_at(first, count))
    if len(whole) < count:
        raise WorkbenchError(f"“{corpus.name}” is no longer in the project.")
    texts = [line[:LONGEST_LINE] for line in whole]
    cuts = [token_spans(placer, Strings.of(texts)) for placer in placers]
    return [
        ReadLine(first + row + 1, text, len(whole[row]) - len(text), [own[row] for own in cuts])
        for row, text in enumerate(texts)
    ]
