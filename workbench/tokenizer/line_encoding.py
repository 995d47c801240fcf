"""Encoding a stream of lines."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from workbench.core.packed.strings import Strings
from workbench.core.threads import ordered_map
from workbench.tokenizer.draws import Sampler
from workbench.tokenizer.models.base import Cutter
from workbench.tokenizer.tokenizer import Tokenizer

Written = bytes | memoryview
Writer = Callable[[Strings, int], Written]  # is given lines, and the number of the first
_SMALL_BYTES = 100_000  # below this, plain Python finishes before the kernels have loaded
_BATCH_BYTES = 550_000  # half a block, to lessen the memory that each thread needs


def encode_to_text(
    tokenizer: Tokenizer,
    blocks: Iterable[bytes],
    as_tokens: bool,
    template: bool,
    sampler: Sampler | None = None,
) -> Iterator[Written]:
    """For each line in blocks of lines, a line of ids or tokens between spaces."""
    start, end = tokenizer.template_ids if template else ([], [])

    def spell(ids: Iterable[int]) -> Iterable[str]:
        return tokenizer.spell(ids) if as_tokens else map(str, ids)

    def plain(line: str, cutter: Cutter | None) -> str:
        return " ".join(spell(start + tokenizer.encode(line, cutter=cutter).ids + end))

    def in_batches() -> Writer:
        from workbench.tokenizer.batch.stream import LineWriter

        spellings = Strings.of(spell(range(len(tokenizer.vocabulary))))
        return LineWriter(tokenizer, spellings, start, end, sampler)

    return _written(blocks, sampler, plain, in_batches)


def encode_to_json(
    tokenizer: Tokenizer, blocks: Iterable[bytes], template: bool, sampler: Sampler | None = None
) -> Iterator[Written]:
    """For each line, a line with its ids, tokens and offsets."""

    def plain(line: str, cutter: Cutter | None) -> str:
        encoding = tokenizer.encode(line, template=template, cutter=cutter)
        return json.dumps(vars(encoding), ensure_ascii=False)

    def in_batches() -> Writer:
        from workbench.tokenizer.batch.encodings import EncodingWriter

        return EncodingWriter(tokenizer, template, sampler)

    return _written(blocks, sampler, plain, in_batches)


def write_batches(
    write: Writer, batches: Iterable[Strings], first: int = 0
) -> Iterator[tuple[Written, int]]:
    """On all cores. Each batch as written, and the number of lines so far."""

    def numbered(first: int) -> Iterator[tuple[Strings, int]]:
        for lines in batches:
            yield lines, first
            first += len(lines)

    def work(batch: tuple[Strings, int]) -> tuple[Written, int]:
        lines, first = batch
        return write(lines, first), first + len(lines)

    return ordered_map(work, numbered(first))


def _written(
    blocks: Iterable[bytes],
    sampler: Sampler | None,
    plain: Callable[[str, Cutter | None], str],
    in_batches: Callable[[], Writer],
) -> Iterator[Written]:
    rest, done = iter(blocks), 0
    while 0 < len(block := next(rest, b"")) < _SMALL_BYTES:
        for line in Strings.lines_of(block):
            yield plain(line, sampler.line_cutter(done) if sampler else None).encode() + b"\n"
            done += 1
    if block:
        whole = map(Strings.lines_of, chain([block], rest))
        batches = (lines.take(rows) for lines in whole for rows in lines.batches(_BATCH_BYTES))
        yield from (text for text, _ in write_batches(in_batches(), batches, done))
