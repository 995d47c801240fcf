"""Decoding a Parquet file, in a child process: the library aborts on some damaged ones.

It reads a column's name as a line of JSON, and then the file. It writes the names of the columns of
text as a line of JSON, and then each cell of that column after its size in eight bytes.
"""

import io
import json
import sys
from typing import Any

from arro3.core import DataType
from arro3.io import read_parquet


def _text_columns(schema: Any) -> dict[str, tuple[str, str]]:
    """`translation.fa` is the field `fa` of the column `translation`."""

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


def main() -> None:
    source, out = sys.stdin.buffer, sys.stdout.buffer
    field = json.loads(source.readline())
    batches = read_parquet(io.BytesIO(source.read()), batch_size=64)
    columns = _text_columns(batches.schema)
    out.write(json.dumps(list(columns)).encode() + b"\n")
    if field not in columns:
        return
    outer, inner = columns[field]
    for batch in batches:
        cells = bytearray()  # the output may have no buffer
        for value in batch.column(outer).to_pylist():
            text = ((value[inner] if value and inner else value) or "").encode()
            cells += len(text).to_bytes(8) + text
        out.write(cells)


if __name__ == "__main__":
    main()
