"""One chosen column of a Parquet table."""

import json
from collections.abc import Iterator
from typing import IO

from workbench.core import children
from workbench.core.errors import WorkbenchError
from workbench.core.limits import MAX_LINE_BYTES
from workbench.corpus.decoding import PARQUET_MAGIC, TextStream
from workbench.corpus.readers import office
from workbench.corpus.readers.base import DEFAULT_FIELD, CorpusReader, NoSuchField, as_lines

MAX_PARQUET_BYTES = 1 << 30  # its index is at its end, so it is held in memory
_ROWS_AT_ONCE = 64


def _texts(stream: TextStream, field: str | None) -> Iterator[str]:
    if not stream.head.startswith(PARQUET_MAGIC):
        raise WorkbenchError(f"{stream.name} is not a Parquet file. Choose a format (--format).")
    whole, field = office.in_memory(stream, MAX_PARQUET_BYTES), field or DEFAULT_FIELD
    with children.start(children.PARQUET, quiet=True, piped=True) as child:
        assert child.stdin and child.stdout
        try:
            with child.stdin:
                child.stdin.writelines([json.dumps(field).encode() + b"\n", whole.getbuffer()])
            whole.close()
            yield from _cells(child.stdout, stream, field)
            if child.wait():
                raise WorkbenchError(f"{stream.name} is damaged or cut short. Fetch it again.")
        finally:
            child.kill()


def _cells(answer: IO[bytes], stream: TextStream, field: str) -> Iterator[str]:
    """They end early if the child has crashed."""
    if (line := answer.readline()).endswith(b"\n") and field not in (columns := json.loads(line)):
        raise NoSuchField(
            f"{stream.name} has no column of text “{field}”. Choose one (--field) from: "
            f"{', '.join(columns)[:300] or 'none'}.",
            columns,
        )
    for number, head in enumerate(iter(lambda: answer.read(8), b""), 1):
        if number % _ROWS_AT_ONCE == 0:
            stream.tick()
        if (size := int.from_bytes(head)) > MAX_LINE_BYTES:
            limit = f"a cell may hold at most {MAX_LINE_BYTES >> 20} MB."
            raise WorkbenchError(f"{stream.name}, row {number:,}: {limit}")
        if len(cell := answer.read(size)) == size:
            yield cell.decode()


READER = CorpusReader(
    "Parquet table",
    (".parquet",),
    lambda stream, field: as_lines(_texts(stream, field)),
    lambda opening: opening.text.startswith("PAR1\x15"),
    field_hint=DEFAULT_FIELD,
)
