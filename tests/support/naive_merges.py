"""Merge training by the book: count everything again before each merge."""

import math
from collections import Counter
from itertools import groupby, pairwise
from typing import NamedTuple


class State(NamedTuple):
    """The words as (symbols, count); the candidates as (left, right, count, score), best first."""

    words: list
    candidates: list
    tied: int


def x_log_x(x):
    return x * math.log(x) if x else 0.0


def symbols_of(word, boundary):
    if boundary == "continuation":
        return [word[0], *("##" + character for character in word[1:])]
    if boundary == "suffix":
        return [*word[:-1], word[-1] + "</w>"]
    return [*word, "</w>"] if boundary == "suffix-separate" else list(word)


def covered(words, coverage):
    tally = Counter()
    for word, count in words.items():
        for character in word:
            tally[character] += count
    kept, total = set(), 0
    for character in sorted(tally, key=lambda character: (-tally[character], character)):
        if total < coverage * tally.total():
            kept.add(character)
            total += tally[character]
    return kept


def score_of(kind, pair, count, totals):
    left, right, tokens = totals[pair[0]], totals[pair[1]], totals.total()
    if kind == "frequency":
        return count
    if kind == "ratio":
        return count / (left * right)
    f = x_log_x
    if pair[0] == pair[1]:
        count = min(count, left // 2)
        parts = f(left - 2 * count) - f(left)
    else:
        parts = f(left - count) + f(right - count) - f(left) - f(right)
    return parts + f(count) - f(tokens - count) + f(tokens)


def merged(symbols, pair, result):
    out, at = [], 0
    while at < len(symbols):
        found = tuple(symbols[at : at + 2]) == pair
        out.append(result if found else symbols[at])
        at += 1 + found
    return out


def naive_merges(words, settings):
    """(left, right, count, score, tied) for each merge. `words` maps words to their counts."""
    return [(*s.candidates[0], s.tied > 1) for s in naive_states(words, settings)[:-1]]


def naive_states(words, settings):
    """The state before each merge, and after the last."""
    known, text = covered(words, settings.coverage), []
    known |= {"▁"} if settings.boundary == "prefix" and settings.base == "chars" else set()
    for word, count in words.items():
        symbols = symbols_of(word, settings.boundary)
        kept = [at == len(word) or word[at] in known for at in range(len(symbols))]
        for keep, run in groupby(zip(kept, symbols, strict=True), key=lambda item: item[0]):
            text += [([symbol for _, symbol in run], count)] if keep else []
    entries = sorted(known | {symbol for symbols, _ in text for symbol in symbols})
    lengths = {entry: int(entry != "</w>") for entry in entries}
    states = []
    while True:
        pairs, totals = Counter(), Counter()
        for symbols, count in text:
            for symbol in symbols:
                totals[symbol] += count
            for pair in pairwise(symbols):
                pairs[pair] += count
        scores = {
            pair: score_of(settings.score, pair, count, totals)
            for pair, count in pairs.items()
            if count >= settings.min_count
            and lengths[pair[0]] + lengths[pair[1]] <= (settings.max_length or math.inf)
        }
        ids = {entry: number for number, entry in enumerate(entries)}
        by_rule = {
            "oldest": sorted(scores, key=lambda pair: (ids[pair[0]], ids[pair[1]])),
            "greatest": sorted(scores, reverse=True),
            "least": sorted(scores),
            "first-seen": list(scores),
        }[settings.ties]
        levels, level, slack = {}, math.inf, 1e-9 * (settings.score == "likelihood")
        for pair in sorted(scores, key=scores.get, reverse=True):
            levels[pair] = level = level if scores[pair] >= level - slack else scores[pair]
        ranked = sorted(by_rule, key=levels.get, reverse=True)
        tied = sum(levels[pair] == levels[ranked[0]] for pair in ranked)
        states.append(State(text, [(*pair, pairs[pair], scores[pair]) for pair in ranked], tied))
        if not ranked or len(states) > settings.merges:
            return states
        left, right = pair = ranked[0]
        if settings.min_gain is not None and scores[pair] < settings.min_gain:
            return states
        result = left + (right[2:] if settings.boundary == "continuation" else right)
        if result not in lengths:
            entries.append(result)
            lengths[result] = lengths[left] + lengths[right]
        text = [(merged(symbols, pair, result), count) for symbols, count in text]
