"""Encoding a stream of lines straight to the bytes that stand for their tokens.

Most chunks of a line have been seen before. So a memo keeps what each chunk is written as, and a
batch of lines costs one look-up and one copy for each chunk, plus the encoding of its new ones.
"""

import threading
from collections.abc import Sequence

import numpy as np

from workbench.core.arrays import Flags, Ints, bounds_of, with_room
from workbench.core.packed.chunks import Texts
from workbench.core.packed.interner import Interner
from workbench.core.packed.rows import Rows, run_together
from workbench.core.packed.string_kernels import pack
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.tokenizer.batch.chunker import Chunker
from workbench.tokenizer.batch.encode import BatchEncoder
from workbench.tokenizer.tokenizer import Tokenizer

_MEMO_BYTES = 1 << 28  # then it starts afresh, so that memory does not grow with the text
_BYTES_PER_CHUNK = 64  # in the memo's tables


class LineWriter:
    """`spellings` holds what to write for each id. `start` and `end` go around each line."""

    def __init__(
        self,
        tokenizer: Tokenizer,
        spellings: Strings,
        start: Sequence[int] = (),
        end: Sequence[int] = (),
    ) -> None:
        self._spellings = pack(spellings, " ", after=True)
        self._start, self._end = ("".join(self._spellings[k] for k in ids) for ids in (start, end))
        self._encoder, self._memo = BatchEncoder(tokenizer), _Memo()
        self._chunker = Chunker(tokenizer.line_pipeline)

    def __call__(self, lines: Strings) -> bytes:
        """A line of tokens between spaces for each. The lines are in order; any thread may call."""
        written = self._tokens(lines)
        if self._start or self._end:
            written = pack(pack(written, self._start), self._end, after=True)
        empty = written.lengths == 0
        if empty.any():
            written = pack(written, " ", empty)
        written.data[written.ends - 1] = ord("\n")  # in place of the last token's space
        return written.data.tobytes()

    def _tokens(self, lines: Strings) -> Strings:
        """Each with a space after it."""
        if self._chunker.by_line:
            return self._spelled(self._encoder.line_ids(lines))
        if self._memo.size > _MEMO_BYTES:
            self._memo = _Memo()
        memo, (chunks, initial, line_of) = self._memo, self._chunker.cut(lines)
        numbers = memo.find(chunks, initial)
        unseen, distinct = np.flatnonzero(numbers < 0), Interner()
        places = distinct.add(chunks.take(unseen), initial[unseen])
        new = Texts.of_lines(distinct.strings)
        new.initial[places] = initial[unseen]
        spelled = self._spelled(self._encoder.encode(new, Progress()).ids())
        numbers[unseen] = memo.add(new, spelled)[places]
        bounds = line_of.searchsorted(np.arange(len(lines) + 1))
        return run_together(memo.spelled.take(numbers), bounds)

    def _spelled(self, ids: Rows) -> Strings:
        return run_together(self._spellings.take(ids.values), ids.bounds)


class _Memo:
    """Numbers chunks, and keeps the spelling of each. What it has handed out never changes."""

    def __init__(self) -> None:
        self._chunks, self._lock = Interner(), threading.Lock()
        self._data, self._bounds = np.zeros(0, np.uint8), np.zeros(1, np.int64)
        self.spelled = Strings.of([])  # by number
        self.size = 0  # in bytes, roughly

    def find(self, chunks: Strings, initial: Flags) -> Ints:
        with self._lock:
            return self._chunks.find(chunks, initial)

    def add(self, chunks: Texts, spelled: Strings) -> Ints:
        """The numbers of distinct chunks. Another thread may have added some meanwhile."""
        with self._lock:
            before = len(self._chunks)
            numbers = self._chunks.add(chunks.strings, chunks.initial)
            new, after = pack(spelled.take(numbers >= before)), len(self._chunks)
            start = self._bounds[before]
            self._data = with_room(self._data, start + len(new.data))
            self._data[start : start + len(new.data)] = new.data
            self._bounds = with_room(self._bounds, after + 1)
            self._bounds[before : after + 1] = start + bounds_of(new.lengths)
            self.spelled = Strings.between(self._data, self._bounds[: after + 1])
            self.size += len(new.data) + len(chunks.strings.data) + _BYTES_PER_CHUNK * len(new)
        return numbers
