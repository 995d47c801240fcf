"""Encoding a stream of lines."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from workbench.text.strings import Strings
from workbench.tokenizer.tokenizer import Tokenizer

_SMALL_BYTES = 100_000  # below this, plain Python finishes before the kernels have loaded


def encode_ids(tokenizer: Tokenizer, blocks: Iterable[bytes]) -> Iterator[list[int]]:
    """The ids of each line in blocks of lines."""
    encoder = None
    for block in blocks:
        lines = Strings.lines_of(block)
        if encoder is None and len(block) < _SMALL_BYTES:
            yield from (tokenizer.encode(line).ids for line in lines)
            continue
        if encoder is None:
            from workbench.tokenizer.bulk.encode import BulkEncoder

            encoder = BulkEncoder(tokenizer)
        rows = encoder.line_ids(lines)
        ids = rows.values.tolist()
        yield from (ids[start:end] for start, end in pairwise(rows.bounds.tolist()))
