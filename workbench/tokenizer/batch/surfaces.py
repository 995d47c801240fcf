"""What every entry stands for, all at once. The reference is `Tokenizer.surface`."""

from typing import NamedTuple

import numpy as np

from workbench.core.arrays import Flags
from workbench.core.packed.string_kernels import code_points, count_members, replace_rows
from workbench.core.packed.strings import Strings
from workbench.core.unicode.properties import CODE_POINTS
from workbench.tokenizer.spelling import BYTE_SYMBOLS, SPACE_MARK
from workbench.tokenizer.tokenizer import Tokenizer


class Surfaces(NamedTuple):
    """By id: the bytes, side by side, and whether a boundary mark stands before or after them."""

    data: Strings
    before: Flags
    after: Flags


def surfaces(tokenizer: Tokenizer) -> Surfaces:
    vocabulary = tokenizer.vocabulary
    tokens, head, tail = vocabulary.packed, vocabulary.continuation, vocabulary.suffix
    # These few follow rules of their own, and are left to the reference.
    unusual = tokens.beginning_with(b"<0x") & vocabulary.byte_fallback
    unusual[[vocabulary.ids[text] for text in tokenizer.added]] = True
    before = tokens.beginning_with(head.encode()) & (tokens.lengths > len(head)) & bool(head)
    tails = Strings(tokens.data, np.maximum(tokens.ends - len(tail), tokens.starts), tokens.ends)
    after = tails.beginning_with(tail.encode()) & bool(tail)
    data = Strings(tokens.data, tokens.starts + before * len(head), tokens.ends - after * len(tail))
    if tokenizer.decoder.byte_level:
        byte_of = np.full(CODE_POINTS, -1, np.int16)
        byte_of[list(map(ord, BYTE_SYMBOLS.values()))] = list(BYTE_SYMBOLS)
        unusual |= count_members(data, byte_of < 0) > 0
        symbols, bounds = code_points(data)
        data = Strings.between(byte_of[symbols].astype(np.uint8), bounds)
    rows = np.flatnonzero(unusual)
    own = list(map(tokenizer.surface, rows.tolist()))
    before[rows], after[rows] = [bool(s.before) for s in own], [bool(s.after) for s in own]
    data = replace_rows(data, rows, Strings.of_bytes([surface.data for surface in own]))
    return Surfaces(data, before, after)


def marks_as_spaces(texts: Strings) -> Strings:
    """The texts lie side by side, and need not be valid UTF-8."""
    mark = SPACE_MARK.encode()
    places, data = texts.find(mark)[1], texts.data.copy()
    data[places] = ord(" ")
    dropped = (places[:, None] + np.arange(1, len(mark))).ravel()
    bounds = np.append(0, texts.ends)
    return Strings.between(np.delete(data, dropped), bounds - dropped.searchsorted(bounds))
