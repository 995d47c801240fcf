"""Encoding a stream of lines."""

from collections.abc import Iterable, Iterator
from itertools import chain

from workbench.base.threads import ordered_map
from workbench.text.strings import Strings
from workbench.tokenizer.tokenizer import Encoding, Tokenizer

_SMALL_BYTES = 100_000  # below this, plain Python finishes before the kernels have loaded


def encode_to_text(
    tokenizer: Tokenizer, blocks: Iterable[bytes], as_tokens: bool, template: bool
) -> Iterator[bytes]:
    """For each line in blocks of lines, a line of ids or tokens between spaces."""
    start, end = tokenizer.template_ids if template else ([], [])

    def spell(ids: Iterable[int]) -> Iterable[str]:
        return tokenizer.spell(ids) if as_tokens else map(str, ids)

    rest = iter(blocks)
    while 0 < len(block := next(rest, b"")) < _SMALL_BYTES:
        for line in Strings.lines_of(block):
            yield " ".join(spell(start + tokenizer.encode(line).ids + end)).encode() + b"\n"
    if block:
        from workbench.tokenizer.bulk.stream import LineWriter

        spellings = Strings.of(spell(range(len(tokenizer.vocabulary))))
        write = LineWriter(tokenizer, spellings, start, end)
        yield from ordered_map(lambda text: write(Strings.lines_of(text)), chain([block], rest))


def encode_lines(
    tokenizer: Tokenizer, blocks: Iterable[bytes], template: bool, specials: bool
) -> Iterator[Encoding]:
    """With tokens and offsets."""
    encoder = None
    for block in blocks:
        if encoder is None and len(block) >= _SMALL_BYTES:
            from workbench.tokenizer.bulk.encode import BulkEncoder

            encoder = BulkEncoder(tokenizer)
        lines = Strings.lines_of(block)
        cutter = encoder.cutter_for(lines) if encoder else None
        for line in lines:
            yield tokenizer.encode(line, template=template, specials=specials, cutter=cutter)
