"""Encoding a stream of lines."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from workbench.core.packed.strings import Strings
from workbench.core.threads import ordered_map
from workbench.tokenizer.tokenizer import Tokenizer

_Writer = Callable[[Strings], bytes]
_SMALL_BYTES = 100_000  # below this, plain Python finishes before the kernels have loaded


def encode_to_text(
    tokenizer: Tokenizer, blocks: Iterable[bytes], as_tokens: bool, template: bool
) -> Iterator[bytes]:
    """For each line in blocks of lines, a line of ids or tokens between spaces."""
    start, end = tokenizer.template_ids if template else ([], [])

    def spell(ids: Iterable[int]) -> Iterable[str]:
        return tokenizer.spell(ids) if as_tokens else map(str, ids)

    def plain(line: str) -> str:
        return " ".join(spell(start + tokenizer.encode(line).ids + end))

    def in_batches() -> _Writer:
        from workbench.tokenizer.batch.stream import LineWriter

        spellings = Strings.of(spell(range(len(tokenizer.vocabulary))))
        return LineWriter(tokenizer, spellings, start, end)

    return _written(blocks, plain, in_batches)


def encode_to_json(
    tokenizer: Tokenizer, blocks: Iterable[bytes], template: bool
) -> Iterator[bytes]:
    """For each line, a line with its ids, tokens and offsets."""

    def plain(line: str) -> str:
        encoding = tokenizer.encode(line, template=template)
        return json.dumps(vars(encoding), ensure_ascii=False)

    def in_batches() -> _Writer:
        from workbench.tokenizer.batch.encodings import EncodingWriter

        return EncodingWriter(tokenizer, template)

    return _written(blocks, plain, in_batches)


def _written(
    blocks: Iterable[bytes], plain: Callable[[str], str], in_batches: Callable[[], _Writer]
) -> Iterator[bytes]:
    rest = iter(blocks)
    while 0 < len(block := next(rest, b"")) < _SMALL_BYTES:
        yield from (plain(line).encode() + b"\n" for line in Strings.lines_of(block))
    if block:
        write = in_batches()
        yield from ordered_map(lambda text: write(Strings.lines_of(text)), chain([block], rest))
