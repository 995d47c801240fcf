"""Corpora in the project file: their sizes, their text in blocks, and their chunk counts."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, fields

import numpy as np
from sqlite_utils import Database

from workbench.core.arrays import Ints, bounds_of, byte_array
from workbench.core.packed.chunks import ChunkCounts, Texts
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.validation import require
from workbench.corpus.corpus import Corpus, Sizes, SourceFile
from workbench.project.storage.file import (
    ProjectFile,
    check_name,
    insert_columns,
    insert_row,
    name_of,
    now,
)

_BLOCK_BYTES = 1 << 16
_ROWS_AT_ONCE = 20_000


@dataclass(frozen=True)
class ParallelSet:
    """Corpora in which line n is the same sentence. A corpus is in one set at most."""

    name: str
    ids: tuple[int, ...]  # of its corpora, the reference first


@dataclass(frozen=True)
class _StoredText:
    file: ProjectFile
    corpus_id: int

    def chunks(self) -> ChunkCounts:
        with self.file.read() as db:
            return _read_chunks(db, self.corpus_id)

    def lines(self, blocks: int) -> Iterator[Strings]:
        with self.file.read() as db:
            yield from _read_lines(db, self.corpus_id, blocks)

    def lines_at(self, first: int, count: int) -> Strings:
        query = "select max(first_line) from blocks where corpus_id = ? and first_line <= ?"
        with self.file.read() as db:
            start = db.execute(query, [self.corpus_id, first]).fetchone()[0] or 0
            lines = Strings.join(list(_read_lines(db, self.corpus_id, 16, start, first + count)))
        return lines.take(slice(first - start, first - start + count))


def list_corpora(file: ProjectFile, db: Database) -> list[Corpus]:
    def files(corpus_id: int) -> tuple[SourceFile, ...]:
        columns = ", ".join(field.name for field in fields(SourceFile))
        query = f"select {columns} from sources where corpus_id = ?"
        rows = db.execute(f"{query} order by position", [corpus_id]).fetchall()
        return tuple(SourceFile(*row) for row in rows)

    return [
        Corpus(
            row["id"],
            row["name"],
            bool(row["evaluation"]),
            bool(row["counts_table"]),
            Sizes(*(row[field.name] for field in fields(Sizes))),
            row["sha256"],
            files(row["id"]),
            row["language"],
            _StoredText(file, row["id"]),
        )
        for row in list(db.table("corpora").rows_where(order_by="id"))
    ]


class CorpusWriter:
    """Writes one new corpus inside the caller's transaction."""

    def __init__(self, db: Database, name: str, evaluation: bool, counts_table: bool) -> None:
        check_name(db, "corpora", name)
        row = {"name": name, "evaluation": evaluation, "counts_table": counts_table}
        self._id = insert_row(db, "corpora", row | {"created": now()})
        self._db = db
        self._lines = 0

    def add_lines(self, lines: Strings) -> None:
        """Each line must be followed by a line feed in its array, and then by the next line."""
        for rows in lines.batches(_BLOCK_BYTES):
            block = lines.take(rows)
            text = block.data[block.starts[0] : block.ends[-1] + 1]
            breaks, inner = text == ord("\n"), None
            if np.count_nonzero(breaks) > len(block):
                breaks[block.ends - block.starts[0]] = False
                inner = json.dumps(np.flatnonzero(breaks).tolist())
            values = [self._id, self._lines, inner, text.data]
            self._db.conn.execute("insert into blocks values (?, ?, ?, ?)", values)
            self._lines += len(block)

    def finish(
        self,
        counts: ChunkCounts,
        sizes: Sizes,
        sha256: str,
        files: Sequence[SourceFile],
        language: str | None,
        progress: Progress,
    ) -> None:
        db, total = self._db, len(counts.chunks)
        for first in range(0, total, _ROWS_AT_ONCE):
            progress.update("Saving the word counts", first / total)
            rows = slice(first, first + _ROWS_AT_ONCE)
            self._add_chunks(first, counts.chunks.take(rows), counts.held_out[rows])
        db.table("corpora").update(
            self._id, asdict(sizes) | {"sha256": sha256, "language": language}
        )
        db.table("sources").insert_all(
            {"corpus_id": self._id, "position": at, **asdict(file)} for at, file in enumerate(files)
        )

    def _add_chunks(self, first: int, chunks: Texts, held_out: Ints) -> None:
        strings = chunks.strings
        numbers = [chunks.initial.astype("u1"), chunks.counts.astype("<i8"), held_out.astype("<i8")]
        columns = [strings.tolist(), *(array.tolist() for array in numbers)]
        insert_columns(self._db, "chunks", self._id, columns, first)
        text = strings.data[strings.starts[0] : strings.ends[-1]]
        packed = [array.tobytes() for array in (text, strings.lengths.astype("<i4"), *numbers)]
        insert_columns(self._db, "chunk_cache", self._id, [[value] for value in packed], first)


def _read_chunks(db: Database, corpus_id: int) -> ChunkCounts:
    query = "select text, lengths, line_initial, counts, held_out from chunk_cache"
    parts = db.execute(f"{query} where corpus_id = ? order by position", [corpus_id]).fetchall()
    if not parts:
        return _read_chunk_rows(db, corpus_id)
    text, lengths, initial, counts, held_out = (
        np.concatenate([np.frombuffer(part[column], kind) for part in parts])
        for column, kind in enumerate(("u1", "<i4", "?", "<i8", "<i8"))
    )
    return ChunkCounts(Texts(Strings.between(text, bounds_of(lengths)), initial, counts), held_out)


def _read_chunk_rows(db: Database, corpus_id: int) -> ChunkCounts:
    query = "select text, line_initial, count, held_out from chunks where corpus_id = ?"
    rows = db.execute(f"{query} order by position", [corpus_id]).fetchall()
    if not rows:
        name_of(db, "corpora", corpus_id)  # says so if it was removed meanwhile
    require(rows, "a corpus has no words")
    texts, initial, counts, held_out = zip(*rows, strict=True)
    chunks = Texts(Strings.of(texts), np.array(initial, np.bool_), np.array(counts, np.int64))
    return ChunkCounts(chunks, np.array(held_out, np.int64))


def _read_lines(
    db: Database, corpus_id: int, blocks_at_once: int, first: int = 0, end: int = 1 << 62
) -> Iterator[Strings]:
    """Of the blocks that begin at line `first` or later, and before `end`."""
    query = "select text, inner_breaks from blocks where corpus_id = ?"
    query += " and first_line >= ? and first_line < ? order by first_line"
    cursor = db.execute(query, [corpus_id, first, end])
    while blocks := cursor.fetchmany(blocks_at_once):
        data = byte_array(b"".join(text for text, _ in blocks))
        breaks, start = data == ord("\n"), 0
        for text, inner in blocks:
            if inner:
                breaks[start + np.array(json.loads(inner))] = False
            start += len(text)
        ends = np.flatnonzero(breaks)
        yield Strings(data, np.append(0, ends[:-1] + 1), ends)


def list_parallel(db: Database) -> list[ParallelSet]:
    """In the order of their oldest corpora. One corpus that is left alone is no set."""
    members = defaultdict[str, list[int]](list)
    query = "select set_name, corpus_id from parallel_corpora order by position"
    for name, corpus_id in db.execute(query).fetchall():
        members[str(name)].append(corpus_id)
    sets = [ParallelSet(name, tuple(ids)) for name, ids in members.items() if len(ids) > 1]
    return sorted(sets, key=lambda each: min(each.ids))


def set_parallel(db: Database, name: str, corpus_ids: Sequence[int]) -> None:
    """In place of the set of that name."""
    db.execute("delete from parallel_corpora where set_name = ?", [name])
    rows = [(corpus_id, position, name) for position, corpus_id in enumerate(corpus_ids)]
    db.conn.executemany("insert or replace into parallel_corpora values (?, ?, ?)", rows)
