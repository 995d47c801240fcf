"""Readers run on files given as text or bytes. The last one's notes are in `read.notes`."""

import io

import pytest

from workbench.core.progress import Progress
from workbench.corpus.decoding import TextStream
from workbench.corpus.gold.reading import read_gold
from workbench.corpus.readers import READERS


def _bytes(content):
    return content.encode() if isinstance(content, str) else content


@pytest.fixture
def read():
    def rows(kind, content, field=None, encoding=None, replace=False):
        file = io.BufferedReader(io.BytesIO(_bytes(content)))
        stream = rows.stream = TextStream(file, "file", encoding, detect=True, replace=replace)
        batches = list(READERS[kind].read(stream, field))
        rows.notes = " ".join(stream.notes)
        found = [row for b in batches for row in zip(b.strings, b.counts.tolist(), strict=True)]
        return found if kind == "counts" else [line for line, _ in found]

    return rows


@pytest.fixture
def gold(tmp_path):
    def rows(content, separator=None):
        (tmp_path / "gold").write_bytes(_bytes(content))
        found = read_gold(tmp_path / "gold", Progress(), separator)
        rows.notes = " ".join(found.notes)
        return [(row.word, "|".join(row.morphemes)) for row in found.analyses]

    return rows
