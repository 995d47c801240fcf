"""One chosen field of each record of JSON Lines, or of a JSON array."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.core.limits import MAX_LINE_BYTES
from workbench.corpus.decoding import TextStream
from workbench.corpus.readers.base import DEFAULT_FIELD, CorpusReader, NoSuchField, as_lines

_RECORD = re.compile(r'\{"[^"]+": ?')


def json_texts(stream: TextStream, field: str | None) -> Iterator[str]:
    key = field or DEFAULT_FIELD
    for place, record in _json_records(stream):
        if not isinstance(record, dict):
            raise WorkbenchError(f"{stream.name}, {place}: expected a JSON object, in braces.")
        if not isinstance(text := record.get(key), str):
            text = _inner_field(f"{stream.name}, {place}", record, key)
        try:
            text.encode()
        except UnicodeEncodeError:
            cause = "the text holds half of a surrogate pair."
            raise WorkbenchError(f"{stream.name}, {place}: {cause}") from None
        yield text


def _json_records(stream: TextStream) -> Iterator[tuple[str, Any]]:
    lines, first = enumerate(stream.lines(), 1), True
    for number, line in lines:
        if first and line.lstrip().startswith("["):
            array = _parsed(stream, number, _joined(stream, chain([(number, line)], lines)))
            yield from ((f"record {at:,}", record) for at, record in enumerate(array, 1))
        elif line.strip():
            first = False
            yield f"line {number:,}", _parsed(stream, number, line.removeprefix("\ufeff"))


def _joined(stream: TextStream, lines: Iterator[tuple[int, str]]) -> str:
    parts, size = [], 0
    for number, line in lines:
        parts.append(line)
        if (size := size + len(line) + 1) > MAX_LINE_BYTES:
            limit = f"one JSON array may hold at most {MAX_LINE_BYTES >> 20} MB."
            raise stream.error(number, f"{limit} Save it as JSON Lines, a record on each line.")
    return "\n".join(parts)


def _parsed(stream: TextStream, number: int, text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        cause = f"this is not valid JSON ({error.msg}: character {error.colno:,})."
        raise stream.error(number + error.lineno - 1, cause) from None
    except (ValueError, RecursionError) as error:
        raise stream.error(number, f"this is not valid JSON ({error}).") from None


def _inner_field(place: str, record: dict[str, Any], key: str) -> str:
    """`translation.fa` is the field `fa` of the field `translation`."""
    texts = {name: value for name, value in record.items() if isinstance(value, str)}
    for outer, fields in record.items():
        if isinstance(fields, dict):
            texts |= {f"{outer}.{name}": v for name, v in fields.items() if isinstance(v, str)}
    if key in texts:
        return texts[key]
    names = [name.encode(errors="replace").decode() for name in texts]
    other = f"Choose a field (--field) from: {', '.join(names)[:300]}."
    remedy = other if names and key not in record else "Give it a string, or drop the line."
    raise NoSuchField(f"{place}: no text in the field “{key}”. {remedy}", names)


READER = CorpusReader(
    "JSON Lines",
    (".jsonl", ".ndjson", ".json"),
    lambda stream, field: as_lines(json_texts(stream, field)),
    lambda opening: bool(opening.lines) and all(map(_RECORD.match, opening.lines)),
    wanted=lambda source: source.suffix != ".json",  # in a folder, that is mostly metadata
    field_hint=DEFAULT_FIELD,
)
