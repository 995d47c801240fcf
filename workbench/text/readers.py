"""Corpus formats. Each reader turns a text stream into batches of counted lines."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from workbench.base.errors import WorkbenchError
from workbench.text.chunks import Texts
from workbench.text.conllu import sentences
from workbench.text.decoding import MAX_LINE_BYTES, PACKED_SUFFIXES, TextStream
from workbench.text.strings import Strings

MAX_COUNT = 1 << 50  # leaves room in 64 bits for sums over pairs and weights
_BATCH_LINES = 4096
_FORMAT_OF_SUFFIX = {".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".conllu": "conllu"}
_TEXT_SUFFIXES = {".txt", ".text", ".md", "", *_FORMAT_OF_SUFFIX}


def _batched(rows: Iterable[tuple[str, int]]) -> Iterator[Texts]:
    remaining = iter(rows)
    while batch := list(islice(remaining, _BATCH_LINES)):
        lines, counts = zip(*batch, strict=True)
        yield Texts.of_lines(Strings.of(lines), np.array(counts, np.int64))


def _error(stream: TextStream, line: int, cause: str) -> WorkbenchError:
    return WorkbenchError(f"{stream.name}, line {line:,}: {cause}")


def _text(stream: TextStream, field: str | None) -> Iterator[Texts]:
    return (Texts.of_lines(Strings.lines_of(block)) for block in stream)


def _counts(stream: TextStream, field: str | None) -> Iterator[Texts]:
    def rows() -> Iterator[tuple[str, int]]:
        total = 0
        for number, line in enumerate(stream.lines(), 1):
            if not line.strip():
                continue
            word, _, count = line.rstrip(" \t").rpartition("\t" if "\t" in line.strip() else " ")
            word, count = word.strip(" "), count.strip()
            if not word or "\t" in word or not count.isdecimal():
                expected = "expected a word, a tab or a space, and a whole number"
                raise _error(stream, number, f"{expected}, but found “{line[:60]}”.")
            if "\t" not in line.strip() and " " in word and any(map(str.isdecimal, word.split())):
                cause = f"“{line[:60]}” holds several numbers. Put a tab before the count."
                raise _error(stream, number, cause)
            if len(count) > 20 or (total := total + int(count) * len(word)) > MAX_COUNT:
                raise _error(stream, number, f"the counts pass {MAX_COUNT:,} characters in all.")
            yield word, int(count)

    return _batched(rows())


def _jsonl(stream: TextStream, field: str | None) -> Iterator[Texts]:
    key = field or "text"

    def text_of(line: str, number: int) -> str:
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise _error(stream, number, f"this is not valid JSON ({error}).") from None
        if not isinstance(record, dict):
            raise _error(stream, number, "expected a JSON object, in braces.")
        if not isinstance(text := record.get(key), str):
            found = ", ".join(name for name, value in record.items() if isinstance(value, str))
            other = f"Choose a field (--field) from: {found}."
            remedy = other if found and key not in record else "Give it a string, or drop the line."
            raise _error(stream, number, f"no text in the field “{key}”. {remedy}")
        try:
            text.encode()
        except UnicodeEncodeError:
            raise _error(stream, number, "the text holds half of a surrogate pair.") from None
        return text

    numbered = enumerate(stream.lines(), 1)
    return _batched((text_of(line, number), 1) for number, line in numbered if line.strip())


def _csv(stream: TextStream, field: str | None) -> Iterator[Texts]:
    def rows() -> Iterator[tuple[str, int]]:
        lines = (line + "\n" for line in stream.lines())
        if (heading := next(lines, None)) is None:
            return
        delimiter = max(",;\t", key=heading.count)
        csv.field_size_limit(MAX_LINE_BYTES)
        # Spaces after the delimiters of the heading are layout, and so they are in the rows.
        padded = 0 < heading.count(delimiter + " ") == heading.count(delimiter)
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=padded, strict=True)
        first = csv.reader([heading], delimiter=delimiter, skipinitialspace=padded)
        try:
            names = [name.strip() for name in next(first, [])]
            column = _column(stream, names, field)
            for row in (row for row in reader if "".join(row).strip()):
                if len(row) != len(names):
                    cause = f"the row has {len(row)} cells, but the heading has {len(names)}."
                    raise _error(stream, reader.line_num + 1, cause)
                yield row[column], 1
        except csv.Error as error:
            raise _error(stream, reader.line_num + 1, f"this is not valid CSV ({error}).") from None

    return _batched(rows())


def _column(stream: TextStream, names: list[str], field: str | None) -> int:
    wanted = field or "text"
    for spelled in (names, [name.casefold() for name in names]):
        for name in (wanted, wanted.casefold()):
            if name in spelled:
                return spelled.index(name)
    raise WorkbenchError(
        f"{stream.name} has no column “{wanted}”. Choose one (--field) from its first row: "
        f"{', '.join(names)[:300]}."
    )


def _conllu(stream: TextStream, field: str | None) -> Iterator[Texts]:
    return _batched((sentence.text, 1) for sentence in sentences(stream.lines(), stream.name))


READERS: dict[str, Callable[[TextStream, str | None], Iterator[Texts]]] = {
    "text": _text,
    "counts": _counts,
    "jsonl": _jsonl,
    "csv": _csv,
    "conllu": _conllu,
}


def unpacked_name(path: Path) -> Path:
    """`fa.txt` for `fa.txt.gz`."""
    return path.with_suffix("") if path.suffix.lower() in PACKED_SUFFIXES else path


def format_of(path: Path) -> str:
    return _FORMAT_OF_SUFFIX.get(unpacked_name(path).suffix.lower(), "text")


class Listing(NamedTuple):
    files: list[Path]
    passed_over: list[Path]


def list_files(paths: Sequence[Path], any_suffix: bool = False) -> Listing:
    """The files named, and those in the folders named that are text by their names."""
    listing = Listing([], [])
    for path in paths:
        if not path.exists():
            raise WorkbenchError(f"The file {path} does not exist. Check its name.")
        if not path.is_dir():
            listing.files.append(path)
            continue
        before = len(listing.files)
        for file in sorted(inner for inner in path.rglob("*") if inner.is_file()):
            hidden = any(part.startswith(".") for part in file.relative_to(path).parts)
            text = any_suffix or unpacked_name(file).suffix.lower() in _TEXT_SUFFIXES
            (listing.files if text and not hidden else listing.passed_over).append(file)
        if len(listing.files) == before:
            suffixes = ", ".join(sorted(filter(None, _TEXT_SUFFIXES)))
            raise WorkbenchError(f"The folder {path} holds no text files ({suffixes}).")
    return listing
