"""Encoding a stream of lines straight to the bytes that stand for their tokens.

Most parts of a line have been seen before. So a memo keeps what each part is written as, and a
batch of lines costs one look-up and one copy for each part, plus the encoding of its new ones.
The parts are chunks, or words where finding those costs no more: there are fewer distinct ones.
"""

import threading
from collections.abc import Callable, Sequence

import numpy as np

from workbench.core.arrays import Flags, Ints, bounds_of, with_room
from workbench.core.packed.chunks import Texts
from workbench.core.packed.interner import Interner
from workbench.core.packed.rows import Rows, gathered
from workbench.core.packed.string_kernels import pack
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.tokenizer.batch.chunker import Chunker
from workbench.tokenizer.batch.encode import BatchEncoder
from workbench.tokenizer.batch.samples import LineSampler
from workbench.tokenizer.batch.words import split_words
from workbench.tokenizer.draws import Sampler
from workbench.tokenizer.tokenizer import Tokenizer

# With that many bytes or parts the memo starts afresh, so that memory does not grow with the text.
_MEMO_BYTES, _MEMO_PARTS = 100 << 20, 1_250_000


class LineWriter:
    """`spellings` holds what to write for each id. `start` and `end` go around each line."""

    def __init__(
        self,
        tokenizer: Tokenizer,
        spellings: Strings,
        start: Sequence[int] = (),
        end: Sequence[int] = (),
        sampler: Sampler | None = None,
    ) -> None:
        spaced = pack(spellings, " ", after=True)
        self._start, self._end = ("".join(spaced[k] for k in ids) for ids in (start, end))

        def spell(ids: Rows) -> Strings:
            return gathered(spaced, ids.values, ids.bounds)

        self._tokens: Callable[[Strings, int], Strings]  # each with a space after it
        if sampler:
            sample = LineSampler(tokenizer, sampler).ids
            self._tokens = lambda lines, first: spell(sample(lines, first))
        else:
            encode = _MemoEncoder(tokenizer, spell)
            self._tokens = lambda lines, first: encode(lines)

    def __call__(self, lines: Strings, first: int = 0) -> memoryview:
        """A line of tokens between spaces for each. The lines are in order; any thread may call."""
        written = self._tokens(lines, first)
        if self._start or self._end:
            written = pack(pack(written, self._start), self._end, after=True)
        empty = written.lengths == 0
        if empty.any():
            written = pack(written, " ", empty)
        written.data[written.ends - 1] = ord("\n")  # in place of the last token's space
        return written.data.data


class _MemoEncoder:
    """Each part has a flag: that a chunk begins its line, or that a word is an added token."""

    def __init__(self, tokenizer: Tokenizer, spell: Callable[[Rows], Strings]) -> None:
        self._pipeline, self._spell = tokenizer.line_pipeline, spell
        self._encoder, self._memo = BatchEncoder(tokenizer), _Memo()
        self._chunker = Chunker(self._pipeline)
        only_splits = not self._pipeline.normalizers and len(self._pipeline.pre_tokenizers) == 1
        self._by_chunk = not (only_splits or self._chunker.by_line)

    def __call__(self, lines: Strings) -> Strings:
        if self._memo.is_full:
            self._memo = _Memo()
        memo, (parts, flags, line_of) = self._memo, self._parts(lines)
        numbers = memo.find(parts, flags)
        unseen, distinct = np.flatnonzero(numbers < 0), Interner()
        places = distinct.add(parts.take(unseen), flags[unseen])
        new_flags = np.empty(len(distinct), np.bool_)
        new_flags[places] = flags[unseen]
        spelled = self._spell(self._ids(distinct.strings, new_flags))
        numbers[unseen] = memo.add(distinct.strings, new_flags, spelled)[places]
        return gathered(memo.spelled, numbers, line_of.searchsorted(np.arange(len(lines) + 1)))

    def _parts(self, lines: Strings) -> tuple[Strings, Flags, Ints]:
        if self._by_chunk:
            return self._chunker.cut(lines)
        words = split_words(self._pipeline, Texts.of_lines(lines))
        return words.strings, words.added, words.owners

    def _ids(self, parts: Strings, flags: Flags) -> Rows:
        if self._by_chunk:
            chunks = Texts(parts, flags, np.ones(len(parts), np.int64))
            return self._encoder.encode(chunks, Progress()).ids()
        return self._encoder.encode_words(parts, flags, Progress())


class _Memo:
    """Numbers parts, and keeps the spelling of each. What it has handed out never changes."""

    def __init__(self) -> None:
        # Memory is taken up only as it is written to, while growing would copy it.
        self._parts, self._lock = Interner(_MEMO_PARTS), threading.Lock()
        self._data, self._bounds = np.empty(_MEMO_BYTES, np.uint8), np.zeros(_MEMO_PARTS, np.int64)
        self.spelled = Strings.of([])  # by number
        self._size = 0  # in bytes

    @property
    def is_full(self) -> bool:
        return self._size > _MEMO_BYTES or len(self.spelled) > _MEMO_PARTS

    def find(self, parts: Strings, flags: Flags) -> Ints:
        with self._lock:
            return self._parts.find(parts, flags)

    def add(self, parts: Strings, flags: Flags, spelled: Strings) -> Ints:
        """The numbers of distinct parts. Another thread may have added some meanwhile."""
        with self._lock:
            before = len(self._parts)
            numbers = self._parts.add(parts, flags)
            new, after = pack(spelled.take(numbers >= before)), len(self._parts)
            start = self._bounds[before]
            self._data = with_room(self._data, start + len(new.data))
            self._data[start : start + len(new.data)] = new.data
            self._bounds = with_room(self._bounds, after + 1)
            self._bounds[before : after + 1] = start + bounds_of(new.lengths)
            self.spelled = Strings.between(self._data, self._bounds[: after + 1])
            self._size += len(new.data) + len(parts.data)
        return numbers
