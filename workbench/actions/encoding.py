"""Encoding a stream of lines."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from workbench.text.strings import Strings
from workbench.tokenizer.tokenizer import Encoding, Tokenizer

if TYPE_CHECKING:
    from workbench.tokenizer.bulk.encode import BulkEncoder

_SMALL_BYTES = 100_000  # below this, plain Python finishes before the kernels have loaded


def encode_ids(tokenizer: Tokenizer, blocks: Iterable[bytes]) -> Iterator[list[int]]:
    """The ids of each line in blocks of lines."""
    for lines, encoder in _with_encoder(tokenizer, blocks):
        if encoder is None:
            yield from (tokenizer.encode(line).ids for line in lines)
            continue
        rows = encoder.line_ids(lines)
        ids = rows.values.tolist()
        yield from (ids[start:end] for start, end in pairwise(rows.bounds.tolist()))


def encode_lines(
    tokenizer: Tokenizer, blocks: Iterable[bytes], template: bool, specials: bool
) -> Iterator[Encoding]:
    """With tokens and offsets."""
    for lines, encoder in _with_encoder(tokenizer, blocks):
        cutter = encoder.cutter_for(lines) if encoder else None
        for line in lines:
            yield tokenizer.encode(line, template=template, specials=specials, cutter=cutter)


def _with_encoder(
    tokenizer: Tokenizer, blocks: Iterable[bytes]
) -> Iterator[tuple[Strings, "BulkEncoder | None"]]:
    encoder = None
    for block in blocks:
        if encoder is None and len(block) >= _SMALL_BYTES:
            from workbench.tokenizer.bulk.encode import BulkEncoder

            encoder = BulkEncoder(tokenizer)
        yield Strings.lines_of(block), encoder
