"""One chosen column of a Parquet table."""

from collections.abc import Iterator
from typing import Any

from workbench.core.errors import Cancelled, WorkbenchError
from workbench.core.limits import MAX_LINE_BYTES
from workbench.corpus.decoding import PARQUET_MAGIC, TextStream
from workbench.corpus.readers import office
from workbench.corpus.readers.base import DEFAULT_FIELD, CorpusReader, NoSuchField, as_lines

MAX_PARQUET_BYTES = 1 << 30  # its index is at its end, so it is held in memory
_ROWS_AT_ONCE = 64


def _texts(stream: TextStream, field: str | None) -> Iterator[str]:
    if not stream.head.startswith(PARQUET_MAGIC):
        raise WorkbenchError(f"{stream.name} is not a Parquet file. Choose a format (--format).")
    for number, value in enumerate(_guarded(stream, field or DEFAULT_FIELD), 1):
        if number % _ROWS_AT_ONCE == 0:
            stream.tick()
        if len(text := value or "") > MAX_LINE_BYTES // 4 and len(text.encode()) > MAX_LINE_BYTES:
            limit = f"a cell may hold at most {MAX_LINE_BYTES >> 20} MB."
            raise WorkbenchError(f"{stream.name}, row {number:,}: {limit}")
        yield text


def _guarded(stream: TextStream, field: str) -> Iterator[str | None]:
    try:
        yield from _column(stream, field)
    except (WorkbenchError, Cancelled, KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:  # a panic of the library is not even an Exception
        cause = str(error).partition("\n")[0][:100]
        raise WorkbenchError(f"{stream.name} is a damaged Parquet file ({cause}).") from None


def _column(stream: TextStream, field: str) -> Iterator[str | None]:
    from arro3.io import read_parquet

    whole = office.in_memory(stream, MAX_PARQUET_BYTES)
    if whole.getbuffer()[-4:] != PARQUET_MAGIC:  # the library would print a panic about it
        raise WorkbenchError(f"{stream.name} is damaged or cut short. Fetch it again.")
    batches = read_parquet(whole, batch_size=_ROWS_AT_ONCE)
    if field not in (columns := _text_columns(batches.schema)):
        raise NoSuchField(
            f"{stream.name} has no column of text “{field}”. Choose one (--field) from: "
            f"{', '.join(columns)[:300] or 'none'}.",
            list(columns),
        )
    outer, inner = columns[field]
    for batch in batches:
        values = batch.column(outer).to_pylist()
        yield from (value[inner] if value and inner else value for value in values)


def _text_columns(schema: Any) -> dict[str, tuple[str, str]]:
    """`translation.fa` is the field `fa` of the column `translation`."""
    from arro3.core import DataType

    def is_text(kind: Any) -> bool:
        kind = kind.value_type if DataType.is_dictionary(kind) else kind
        tests = (DataType.is_string, DataType.is_large_string, DataType.is_string_view)
        return any(test(kind) for test in tests)

    found = {}
    for name, kind in zip(schema.names, schema.types, strict=True):
        if is_text(kind):
            found[name] = (name, "")
        elif DataType.is_struct(kind):
            found |= {f"{name}.{f.name}": (name, f.name) for f in kind.fields if is_text(f.type)}
    return found


READER = CorpusReader(
    "Parquet table",
    (".parquet",),
    lambda stream, field: as_lines(_texts(stream, field)),
    lambda opening: opening.text.startswith("PAR1\x15"),
    field_hint=DEFAULT_FIELD,
)
