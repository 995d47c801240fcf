"""The loops of `layout.py`, which explains their arrays. The reference is `naive_audit.py`."""

from workbench.core.arrays import Bytes, Flags, Ids, Ints
from workbench.core.kernel import helper, kernel, read_character

NO_WORD = -1
Aligned = tuple[Bytes, Ints, Ints, Ints, Ids, Ids]  # strings, their texts, and each byte's origin


@helper
def _origin(start: int, end: int, text_start: int, text_end: int) -> tuple[int, int]:
    """The first and the last original character of a span, which may be empty."""
    first = min(start + text_start, text_end - 1)
    return first, min(max(end + text_start - 1, first), text_end - 1)


@kernel
def mark_spaced(normalized: Aligned, bounds: Ints, blank: Flags, spaced: Flags) -> None:
    """The original characters that follow a blank once normalized. A split may drop that blank."""
    data, starts, ends, owners, origins, _ = normalized
    previous, gap = len(spaced), False
    for row in range(len(starts)):
        at, text_start, text_end = starts[row], bounds[owners[row]], bounds[owners[row] + 1]
        while at < ends[row]:
            code, after = read_character(data, at)
            if not blank[code]:
                first = min(origins[at] + text_start, text_end - 1)
                if gap and previous < first:  # not inside a character that became several
                    spaced[first] = True
                previous = first
            at, gap = after, blank[code]


@kernel
def find_solid(
    words: Aligned,
    original: tuple[Ints, Flags, Flags],
    blank: Flags,
    solid: tuple[Ids, Ints, Ints, Flags, Ints],
    by_byte: Ids,
) -> int:
    """`by_byte` gets twice the solid characters before a byte's own, plus 1 if that is solid."""
    data, starts, ends, owners, origin_starts, origin_ends = words
    bounds, white, after_blank = original
    codes, firsts, lasts, spaced, places = solid
    size = 0
    for row in range(len(starts)):
        at, text_start, text_end = starts[row], bounds[owners[row]], bounds[owners[row] + 1]
        while at < ends[row]:
            code, after = read_character(data, at)
            first, last = _origin(origin_starts[at], origin_ends[at], text_start, text_end)
            mark = 2 * size
            # What a normalizer makes of white space is still no part of a word.
            if not (blank[code] or (white[first] and white[last])):
                codes[size], spaced[size] = code, after_blank[first]
                firsts[size] = last if white[first] else first
                lasts[size] = first if white[last] else last
                places[size] = (1 if at == starts[row] else 0) + (2 if after == ends[row] else 0)
                size, mark = size + 1, mark + 1
            while at < after:
                by_byte[at] = mark
                at += 1
    by_byte[len(data)] = 2 * size
    return size


@kernel
def cover(
    data: Bytes,
    by_byte: Ids,
    starts: Ints,
    ends: Ints,
    low: Ints,
    high: Ints,
    mid_character: Flags,
    bare: Flags,
) -> None:
    for token in range(len(starts)):
        start, end = starts[token], ends[token]
        low[token] = high[token] = by_byte[start] >> 1
        mid_character[token] = start < len(data) and data[start] & 0xC0 == 0x80
        if start < end:
            high[token] = (by_byte[end - 1] + 1) >> 1
            bare[token] = by_byte[start] & 1


@kernel
def assign_words(
    word_numbers: Ints,
    sources: tuple[Ints, Ints],
    bounds: Ints,
    tokens: tuple[Ints, Ints, Flags, Flags, Flags],
    first_words: Ints,
    last_words: Ints,
) -> None:
    firsts, lasts = sources
    low, high, opens, bare, empty = tokens
    for unit in range(len(bounds) - 1):
        for token in range(bounds[unit], bounds[unit + 1]):
            first = word_numbers[firsts[low[token]]] if low[token] < len(firsts) else NO_WORD
            last = word_numbers[lasts[high[token] - 1]] if high[token] else NO_WORD
            if low[token] >= high[token] and first != last:
                if empty[token]:
                    trails = not opens[token] and low[token - 1] < high[token - 1]
                    first = last = last if trails else NO_WORD
                else:
                    leads = token + 1 < bounds[unit + 1] and bare[token + 1]
                    first = last = first if leads else NO_WORD
            first_words[token], last_words[token] = first, last


@kernel
def mark_spans(starts: Ints, ends: Ints, chosen: Flags, steps: Ids, inside: Flags) -> None:
    for span in range(len(starts)):
        if chosen[span]:
            steps[starts[span]] += 1
            steps[ends[span]] -= 1
    depth = 0
    for at in range(len(inside)):
        depth += steps[at]
        inside[at] = depth > 0
