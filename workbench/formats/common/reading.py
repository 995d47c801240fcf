"""Reading tokenizer files within limits, with errors that name the file, place and cause."""

import codecs
import hashlib
import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from workbench.core.arrays import bounds_of
from workbench.core.errors import WorkbenchError
from workbench.core.limits import MAX_FILE_BYTES, MAX_VOCABULARY
from workbench.core.unicode.display import plain_text
from workbench.core.wording import printable
from workbench.corpus.decoding import open_file

T = TypeVar("T")
MAX_DEPTH = 64
_SLICE = 1 << 18  # characters
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_STUMP = re.compile(r"[\w.+\\-]{0,6}\s*")  # what is left of a value where a file was cut
_TYPE_NAMES = {
    str: "text",
    bool: "true or false",
    int: "a whole number",
    list: "a list",
    dict: "an object",
}
_hashes: ContextVar[dict[str, str] | None] = ContextVar("hashes", default=None)


def quoted(token: str) -> str:
    return f"“{plain_text(token[:60])}{'…' if len(token) > 60 else ''}”"


def at_line(path: Path, number: int, cause: str) -> WorkbenchError:
    return WorkbenchError(f"{path}, line {number:,}: {cause}")


def check_size(path: Path, entries: int) -> None:
    if entries > MAX_VOCABULARY:
        raise WorkbenchError(
            f"{path} needs {entries:,} ids. The limit is {MAX_VOCABULARY:,} entries."
        )


@contextmanager
def hashing() -> Iterator[dict[str, str]]:
    """The SHA-256 of every file that is read in the block, by name."""
    hashes = dict[str, str]()
    token = _hashes.set(hashes)
    try:
        yield hashes
    finally:
        _hashes.reset(token)


def record_hash(name: str, sha256: str) -> None:
    if (hashes := _hashes.get()) is not None:
        hashes[printable(name)] = sha256


def read_bytes(path: Path) -> bytes:
    with open_file(path) as file:
        # `read` reserves all that it is asked for. A pipe has no size.
        size = path.stat().st_size or MAX_FILE_BYTES
        data = file.read(size + 1) if size <= MAX_FILE_BYTES else None
    if data is None or len(data) > MAX_FILE_BYTES:
        raise WorkbenchError(f"{path} is over the limit of {MAX_FILE_BYTES >> 20} MB.")
    if not data:
        raise WorkbenchError(f"{path} is empty.")
    if data.startswith(b"version https://git-lfs"):
        raise WorkbenchError(f"{path} is only a Git LFS pointer. Fetch the file with git lfs pull.")
    record_hash(path.name, hashlib.sha256(data).hexdigest())
    return data


def encoding_of(data: bytes) -> str:
    return next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8-sig")


def read_text(path: Path) -> str:
    data = read_bytes(path)
    encoding = encoding_of(data)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        cause = (
            "it ends in the middle of a character, so it was cut short."
            if error.reason in ("unexpected end of data", "truncated data")
            else f"these bytes are not {encoding.removesuffix('-sig').upper()} text."
        )
        raise at_line(path, line, cause) from None


def split_lines(text: str) -> list[str]:
    """No other separator ends a line, as a token may hold one."""
    text = text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
    return text.removesuffix("\n").split("\n")


def read_lines(path: Path) -> list[str]:
    return split_lines(read_text(path))


def filled_lines(path: Path) -> list[tuple[int, str]]:
    """With their numbers."""
    return [(number, line) for number, line in enumerate(read_lines(path), 1) if line.strip(" ")]


def read_json(path: Path, parse_float: Callable[[str], float] = float) -> "JsonNode":
    text = read_text(path)
    _check_depth(path, text)
    try:
        value = _parsed(text, parse_float)
        if re.search(r"\\u[dD][89a-fA-F]", text):
            json.dumps(value, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        ended = error.msg.startswith("Unterminated") or _STUMP.fullmatch(text, error.pos)
        cause = "the file ends too early, so it was cut short" if ended else "this is not JSON"
        raise WorkbenchError(
            f"{path}, line {error.lineno:,}, column {error.colno:,}: {cause} ({error.msg})."
        ) from None
    except UnicodeEncodeError as error:
        stray = f"\\u{ord(error.object[error.start]):04x}"
        line = text[: max(text.lower().find(stray), 0)].count("\n") + 1
        raise at_line(path, line, f"{stray} is half of a surrogate pair.") from None
    except ValueError:
        raise WorkbenchError(f"{path} holds a number with thousands of digits.") from None
    return JsonNode(value, path)


def _parsed(text: str, parse_float: Callable[[str], float]) -> Any:
    """msgspec holds the GIL, and so the window, for a fraction of the time."""
    try:
        return msgspec.json.Decoder(float_hook=parse_float).decode(text)
    except msgspec.DecodeError:  # Python's parser says where, and knows the `Infinity` it writes
        return json.loads(text, parse_float=parse_float)


def _check_depth(path: Path, text: str) -> None:
    """Before parsing, which would overflow the stack. In slices, which let go of the GIL."""
    wanted, steps = np.zeros(256, np.bool_), np.zeros(256, np.int8)
    wanted[list(b'"[]{}')], steps[list(b"[{")], steps[list(b"]}")] = True, 1, -1
    depth, in_quotes, escape = 0, False, b""
    for start in range(0, len(text), _SLICE):
        data = escape + text[start : start + _SLICE].encode()
        unescaped = data.replace(b"\\\\", b"  ").replace(b'\\"', b"  ")
        places = np.flatnonzero(wanted[every := np.frombuffer(unescaped, np.uint8)])
        marks = every[places]
        quoted_text = np.logical_xor.accumulate(np.append(in_quotes, marks == ord('"')))
        depths = depth + bounds_of(steps[marks] * ~quoted_text[1:])
        if (too_deep := depths[1:] > MAX_DEPTH).any():
            breaks = text.count("\n", 0, start) + data.count(b"\n", 0, places[too_deep.argmax()])
            raise at_line(path, breaks + 1, f"it is nested over {MAX_DEPTH} deep.")
        depth, in_quotes = depths[-1], quoted_text[-1]
        escape = b"\\" if unescaped.endswith(b"\\") else b""


@dataclass(frozen=True)
class JsonNode:
    """A part of a JSON file that knows its place. A missing key gives the value None."""

    value: Any
    path: Path
    place: str = ""

    def __bool__(self) -> bool:
        return self.value is not None

    def __getitem__(self, key: str) -> "JsonNode":
        place = f"{self.place}.{key}" if self.place else key
        return JsonNode(self.of(dict).get(key), self.path, place)

    def at(self, index: int | str) -> "JsonNode":
        shown = index if isinstance(index, int) else quoted(index)
        return JsonNode(self.value[index], self.path, f"{self.place}[{shown}]")

    def items(self) -> list["JsonNode"]:
        return [self.at(index) for index in range(len(self.of(list, [])))]

    def of(self, kind: type[T], default: T | None = None) -> T:
        if self.value is None and default is not None:
            return default
        if type(self.value) is not kind:
            found = "it is missing" if self.value is None else f"found {str(self.value)[:40]}"
            raise self.error(f"{_TYPE_NAMES[kind]} is expected here, but {found}.")
        return self.value

    def one_of(self, *allowed: Any, default: str | None = None) -> Any:
        if self.of(str, default) not in allowed:
            raise self.unsupported(f"the value {quoted(self.value)}")
        return self.of(str, default)

    def error(self, cause: str) -> WorkbenchError:
        return WorkbenchError(f"{self.path}, at {self.place or 'the top'}: {cause}")

    def unsupported(self, component: str) -> WorkbenchError:
        return self.error(f"the workbench cannot reproduce {component} exactly.")
