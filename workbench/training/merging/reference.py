"""Merge training by the book: count everything again before each merge.

The kernels beside this file must make the same merges, and tests hold them to it.

>>> [merge[:3] for merge in learn_merges({"low": 5, "lot": 2}, Settings(merges=2, boundary="none"))]
[('l', 'o', 7), ('lo', 'w', 5)]
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from workbench.tokenizer.spelling import (
    CONTINUATION,
    END_OF_WORD,
    SPACE_MARK,
    symbols_to_bytes,
)
from workbench.training.settings import Settings

Pair = tuple[str, str]
CountedWords = list[tuple[list[str], int]]  # each word's symbols, and its count


class State(NamedTuple):
    words: CountedWords
    candidates: list[tuple[str, str, int, float]]  # left, right, count and score; the best first
    tied: int  # how many share the best score


def learn_merges(
    words: Mapping[str, int], settings: Settings
) -> list[tuple[str, str, int, float, bool]]:
    """For each merge: left, right, its count, its score, and whether it was tied."""
    return [(*state.candidates[0], state.tied > 1) for state in merge_states(words, settings)[:-1]]


def merge_states(words: Mapping[str, int], settings: Settings) -> list[State]:
    """The state before each merge, and after the last."""
    text, entries = _spelled(words, settings)
    lengths = {entry: int(entry != END_OF_WORD) for entry in entries}  # the oldest entry first
    states = []
    while True:
        states.append(state := _rank_pairs(text, lengths, settings))
        if not state.candidates or len(states) > (settings.merges or 0):
            return states
        left, right, _, score = state.candidates[0]
        if settings.min_gain is not None and score < settings.min_gain:
            return states
        [text] = _merge_in([text], (left, right), lengths, settings)


def parity_merges(
    training: Sequence[Mapping[str, int]], steering: Sequence[Mapping[str, int]], settings: Settings
) -> list[tuple[str, str, int, bool, int]]:
    """Parity-aware BPE, from each language's training words and its words of the parallel lines.

    For each merge: left, right, its count, whether it was tied, and the language that it served,
    from 1 (0 for a classic merge). The steering words hold no character that training lacks.
    """
    spelled = [_spelled(words, settings) for words in (*training, *steering)]
    texts, count = [text for text, _ in spelled], len(training)
    alphabet = sorted({entry for _, entries in spelled for entry in entries})
    lengths = {entry: int(entry != END_OF_WORD) for entry in alphabet}
    merges: list[tuple[str, str, int, bool, int]] = []
    while len(merges) < (settings.merges or 0):
        if len(merges) < (settings.global_merges or 0):
            turns = [(0, [word for text in texts[:count] for word in text])]
        else:
            costs = [sum(len(symbols) * n for symbols, n in text) for text in texts[count:]]
            neediest_first = sorted(range(count), key=lambda language: -costs[language])
            turns = [(language + 1, texts[language]) for language in neediest_first]
        states = ((served, _rank_pairs(text, lengths, settings)) for served, text in turns)
        served, state = next(((s, state) for s, state in states if state.candidates), (0, None))
        if state is None:
            break
        left, right, seen, _ = state.candidates[0]
        merges.append((left, right, seen, state.tied > 1, served))
        texts = _merge_in(texts, (left, right), lengths, settings)
    return merges


def _merge_in(
    texts: list[CountedWords], pair: Pair, lengths: dict[str, int], settings: Settings
) -> list[CountedWords]:
    """The result becomes an entry of `lengths`."""
    left, right = pair
    result = left + (right[len(CONTINUATION) :] if settings.boundary == "continuation" else right)
    lengths.setdefault(result, lengths[left] + lengths[right])
    return [[(_merged(symbols, pair, result), count) for symbols, count in text] for text in texts]


def _keeps_characters_whole(pair: Pair, settings: Settings) -> bool:
    """Both are whole characters, or the left begins one and the right is its next byte."""
    bodies = list(pair)
    if settings.boundary == "continuation":
        bodies = [part.removeprefix(CONTINUATION) for part in pair]
    elif settings.boundary.startswith("suffix"):
        bodies = [part.removesuffix(END_OF_WORD) for part in pair]
    left, right = map(symbols_to_bytes, bodies)

    def whole(data: bytes) -> bool:
        return data.decode(errors="ignore").encode() == data

    if whole(left):
        return whole(right)
    return left[0] >= 0xC0 and len(right) == 1 and 0x80 <= right[0] < 0xC0


def _rank_pairs(text: CountedWords, lengths: dict[str, int], settings: Settings) -> State:
    pairs, totals = Counter[Pair](), Counter[str]()
    for symbols, count in text:
        for symbol in symbols:
            totals[symbol] += count
        for pair in pairwise(symbols):
            pairs[pair] += count
    scores = {
        pair: _score(settings.score, pair, count, totals)
        for pair, count in pairs.items()
        if count >= settings.min_count
        and lengths[pair[0]] + lengths[pair[1]] <= (settings.max_length or math.inf)
        and (not settings.whole_characters or _keeps_characters_whole(pair, settings))
    }
    ids = {entry: number for number, entry in enumerate(lengths)}
    by_tie_rule = {
        "oldest": sorted(scores, key=lambda pair: (ids[pair[0]], ids[pair[1]])),
        "greatest": sorted(scores, reverse=True),
        "least": sorted(scores),
        "first-seen": list(scores),
    }[settings.ties]
    # Gains in likelihood that differ only by rounding are a tie.
    levels, level, slack = {}, math.inf, 1e-9 if settings.score == "likelihood" else 0
    for pair in sorted(scores, key=scores.__getitem__, reverse=True):
        levels[pair] = level = level if scores[pair] >= level - slack else scores[pair]
    ranked = sorted(by_tie_rule, key=levels.__getitem__, reverse=True)
    tied = sum(levels[pair] == levels[ranked[0]] for pair in ranked)
    return State(text, [(*pair, pairs[pair], scores[pair]) for pair in ranked], tied)


def _score(kind: str, pair: Pair, count: int, totals: Counter[str]) -> float:
    left, right, tokens = totals[pair[0]], totals[pair[1]], totals.total()
    if kind == "frequency":
        return count
    if kind == "ratio":
        return count / (left * right)

    def f(x: int) -> float:
        return x * math.log(x) if x else 0.0

    if pair[0] == pair[1]:
        count = min(count, left // 2)
        parts = f(left - 2 * count) - f(left)
    else:
        parts = f(left - count) + f(right - count) - f(left) - f(right)
    return parts + f(count) - f(tokens - count) + f(tokens)


def _merged(symbols: list[str], pair: Pair, result: str) -> list[str]:
    merged, at = [], 0
    while at < len(symbols):
        if tuple(symbols[at : at + 2]) == pair:
            merged.append(result)
            at += 2
        else:
            merged.append(symbols[at])
            at += 1
    return merged


def _spelled(words: Mapping[str, int], settings: Settings) -> tuple[CountedWords, list[str]]:
    """The words in their starting symbols, parted at what coverage leaves out; and the alphabet."""
    known, text = _covered(words, settings.coverage), CountedWords()
    if settings.boundary == "prefix" and settings.base == "chars":
        known.add(SPACE_MARK)
    for word, count in words.items():
        symbols = _symbols(word, settings.boundary)
        kept = [at == len(word) or word[at] in known for at in range(len(symbols))]
        for keep, stretch in groupby(zip(kept, symbols, strict=True), key=lambda item: item[0]):
            if keep:
                text.append(([symbol for _, symbol in stretch], count))
    return text, sorted(known | {symbol for symbols, _ in text for symbol in symbols})


def _symbols(word: str, boundary: str) -> list[str]:
    if boundary == "continuation":
        return [word[0], *(CONTINUATION + character for character in word[1:])]
    if boundary == "suffix":
        return [*word[:-1], word[-1] + END_OF_WORD]
    return [*word, END_OF_WORD] if boundary == "suffix-separate" else list(word)


def _covered(words: Mapping[str, int], coverage: float) -> set[str]:
    tally = Counter[str]()
    for word, count in words.items():
        for character in word:
            tally[character] += count
    kept, total = set(), 0
    for character in sorted(tally, key=lambda character: (-tally[character], character)):
        if total < coverage * tally.total():
            kept.add(character)
            total += tally[character]
    return kept
