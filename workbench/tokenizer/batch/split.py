"""The pre-tokenizers, for many texts at once: a table gives each character's class."""

from functools import lru_cache
from itertools import chain
from typing import cast

import numpy as np

from workbench.core.arrays import Bytes, Flags, Ints
from workbench.core.kernel import helper, kernel, read_character
from workbench.core.packed.string_kernels import pack
from workbench.core.packed.strings import Strings
from workbench.core.progress import cancellable
from workbench.core.unicode.properties import class_table
from workbench.tokenizer.batch.normalize import MATCHING, normalize
from workbench.tokenizer.normalizers import Replace
from workbench.tokenizer.patterns import Span
from workbench.tokenizer.pre_tokenizers import (
    AT_MARKS,
    GptSplit,
    Metaspace,
    PrefixSpace,
    PreTokenizer,
    RegexPreTokenizer,
    RunSplit,
)
from workbench.tokenizer.spelling import SPACE_MARK

# Classes for `RunSplit`; its own runs are numbered after these.
_LEAD, _DROPPED, _ALONE, _REST = range(4)
# Classes for `GptSplit`. The last three are white space.
_LETTER, _NUMBER, _OTHER, _SPACE, _NEWLINE, _WHITE = range(6)
_RUNS, _GPT2, _CL100K, _QWEN = range(4)
_STYLES = {"gpt2": _GPT2, "cl100k": _CL100K, "qwen": _QWEN}
_ONE_SIDE, _OTHER_SIDE = 1, 2
_END = 255  # the class past the end of a text
_APOSTROPHE, _LONG_S = 0x27, 0x17F


def split(pre_tokenizer: PreTokenizer, texts: Strings, first: Flags) -> tuple[Strings, Ints]:
    """The words, and the text that each came from. `first` marks the texts that begin a line."""
    if isinstance(pre_tokenizer, PrefixSpace):
        return pack(texts, " ", ~texts.beginning_with(b" ")), np.arange(len(texts))
    if isinstance(pre_tokenizer, Metaspace):
        marked = normalize(Replace(" ", SPACE_MARK), texts, first)
        wanted = first if pre_tokenizer.prepend == "first" else pre_tokenizer.prepend == "always"
        marked = pack(marked, SPACE_MARK, wanted & ~marked.beginning_with(SPACE_MARK.encode()))
        return (
            split(AT_MARKS, marked, first)
            if pre_tokenizer.splits
            else (marked, np.arange(len(texts)))
        )
    if isinstance(pre_tokenizer, RunSplit | GptSplit):
        spans = np.empty((3, int(texts.lengths.sum())), np.int64)
        size = _split(texts.data, texts.starts, texts.ends, *_rules(pre_tokenizer), spans)
        starts, ends, owners = spans[:, :size]
    else:
        starts, ends, owners = _split_in_python(cast(RegexPreTokenizer, pre_tokenizer), texts)
    return Strings(texts.data, starts, ends), owners


def _split_in_python(pre_tokenizer: RegexPreTokenizer, texts: Strings) -> Ints:
    spans, counts = list[Span](), list[int]()
    with MATCHING:
        for text in cancellable(texts):
            found = list(pre_tokenizer.spans(text))
            spans += found
            counts.append(len(found))
    owners, packed = np.repeat(np.arange(len(texts)), np.array(counts, np.int64)), pack(texts)
    # From characters of a text to bytes of its data.
    characters = np.append(np.flatnonzero(packed.data & 0xC0 != 0x80), len(packed.data))
    edges = np.fromiter(chain.from_iterable(spans), np.int64).reshape(-1, 2).T
    edges = characters[edges + characters.searchsorted(packed.starts)[owners]]
    return np.array([*(edges + (texts.starts - packed.starts)[owners]), owners])


@lru_cache(16)
def _rules(pre_tokenizer: RunSplit | GptSplit) -> tuple[int, Bytes, Bytes]:
    """The style, each character's class, and its side of the bridge if there is one."""
    sides = np.zeros(0, np.uint8)
    if isinstance(pre_tokenizer, GptSplit):
        classes = [(r"\p{L}", _LETTER), (r"\p{N}", _NUMBER), (" ", _SPACE), (r"\r\n", _NEWLINE)]
        return _STYLES[pre_tokenizer.style], class_table([*classes, (r"\s", _WHITE)], _OTHER), sides
    classes = [
        (pre_tokenizer.lead, _LEAD),
        (pre_tokenizer.dropped, _DROPPED),
        (pre_tokenizer.alone, _ALONE),
    ]
    classes += [(run, _REST + 1 + number) for number, run in enumerate(pre_tokenizer.runs)]
    if pre_tokenizer.bridge:
        sides = class_table(
            list(zip(pre_tokenizer.bridge, (_ONE_SIDE, _OTHER_SIDE), strict=True)), 0
        )
    return _RUNS, class_table(classes, _REST), sides


@helper
def _class_at(data: Bytes, at: int, end: int, classes: Bytes) -> tuple[int, int]:
    if at >= end:
        return _END, at
    code, after = read_character(data, at)
    return int(classes[code]), after


@helper
def _end_of_run(data: Bytes, at: int, end: int, classes: Bytes, kind: int) -> int:
    found, after = _class_at(data, at, end, classes)
    while found == kind:
        at = after
        found, after = _class_at(data, at, end, classes)
    return at


@helper
def _run_word(data: Bytes, at: int, end: int, classes: Bytes) -> int:
    kind, after = _class_at(data, at, end, classes)
    if kind == _LEAD:
        kind, later = _class_at(data, after, end, classes)
        if kind <= _DROPPED or kind == _END:
            return after
        after = later
    return after if kind == _ALONE else _end_of_run(data, after, end, classes, kind)


@helper
def _is_bridged(data: Bytes, at: int, end: int, sides: Bytes) -> bool:
    if at == end or not len(sides):
        return False
    before = at - 1
    while data[before] & 0xC0 == 0x80:
        before -= 1
    both = sides[read_character(data, before)[0]] + sides[read_character(data, at)[0]]
    return bool(both == _ONE_SIDE + _OTHER_SIDE)


@helper
def _contraction(data: Bytes, at: int, end: int, any_case: bool) -> int:
    """The end of 's, 't, 're, 've, 'm, 'll or 'd; `at` if there is none."""
    if data[at] != _APOSTROPHE or at + 1 >= end:
        return at
    first, after = read_character(data, at + 1)
    second = int(data[after]) if after < end else 0
    if any_case:
        first, second = ord("s") if first == _LONG_S else first | 0x20, second | 0x20
    if first in (ord("s"), ord("t"), ord("m"), ord("d")):
        return after
    if (first in (ord("r"), ord("v")) and second == ord("e")) or first == second == ord("l"):
        return after + 1
    return at


@helper
def _white_word(data: Bytes, at: int, end: int, classes: Bytes, to_newline: bool) -> int:
    """A run of white space, less its last character if a word follows."""
    start, last, newline = at, at, at
    kind, after = _class_at(data, at, end, classes)
    while _SPACE <= kind <= _WHITE:
        last, at = at, after
        if kind == _NEWLINE:
            newline = at
        kind, after = _class_at(data, at, end, classes)
    if to_newline and newline > start:
        return newline
    return last if at < end and last > start else at


@helper
def _gpt_word(data: Bytes, at: int, end: int, classes: Bytes, style: int) -> int:
    cl100k = style != _GPT2  # Qwen's pattern differs from it only in its single digits
    stop = _contraction(data, at, end, cl100k)
    if stop > at:
        return stop
    kind, after = _class_at(data, at, end, classes)
    following, later = _class_at(data, after, end, classes)
    if not cl100k:
        if kind == _SPACE and following <= _OTHER:
            kind = following
    elif kind == _NUMBER:
        if following != _NUMBER or style == _QWEN:
            return after
        third, last = _class_at(data, later, end, classes)
        return last if third == _NUMBER else later
    elif (following == _LETTER and kind != _NEWLINE) or (following == _OTHER and kind == _SPACE):
        kind = following
    if kind > _OTHER:
        return _white_word(data, at, end, classes, cl100k)
    stop = _end_of_run(data, after, end, classes, kind)
    return _end_of_run(data, stop, end, classes, _NEWLINE) if cl100k and kind == _OTHER else stop


@kernel
def _split(
    data: Bytes, starts: Ints, ends: Ints, style: int, classes: Bytes, sides: Bytes, spans: Ints
) -> int:
    size = 0
    for row in range(len(starts)):
        at, end = starts[row], ends[row]
        while at < end:
            if style == _RUNS:
                stop = at
                while stop == at or _is_bridged(data, stop, end, sides):
                    stop = _run_word(data, stop, end, classes)
            else:
                stop = _gpt_word(data, at, end, classes, style)
            if style != _RUNS or _class_at(data, at, end, classes)[0] != _DROPPED:
                spans[0, size], spans[1, size], spans[2, size] = at, stop, row
                size += 1
            at = stop
    return size
