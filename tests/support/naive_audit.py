"""The audit's figures from plain Python, one line and one cut at a time."""

import math
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import regex

from workbench.core.packed.chunks import is_held_out


class Token(NamedTuple):
    id: int
    pre_token: int
    characters: list  # (start, end) in the line of each character that is not blank
    torn: bool  # it begins inside a code point
    bare: bool  # it begins with a character that is not blank
    empty: bool


def is_white(character):
    return bool(regex.match(r"\s", character))


def is_blank(tokenizer, character):
    special = {"▁": tokenizer.decoder.marked_spaces, "\u2000": not tokenizer.decoder.escaped_marks}
    return special.get(character, is_white(character))


def tokens_of(tokenizer, line):
    found = []
    for number, word in enumerate(replace(tokenizer.pipeline, respell="").words(line)):
        text, starts, ends = word.aligned.text, word.aligned.starts, word.aligned.ends
        spelled = (
            word if word.added else word._replace(aligned=tokenizer.pipeline.spell(word.aligned))
        )
        by_byte = tokenizer.pipeline.respell == "bytes" and not word.added
        owner = [at for at, c in enumerate(text) for _ in (c.encode() if by_byte else c)]
        solid = [
            not is_blank(tokenizer, c) and not all(map(is_white, line[start:end]))
            for c, start, end in zip(text, starts, ends, strict=True)
        ]
        before = None
        for token_id, start, end in tokenizer.cut(spelled):
            own = sorted(set(owner[start:end]))
            spans = [(starts[at], ends[at]) for at in own if solid[at]]
            torn = bool(own) and own[0] == before
            found.append(Token(token_id, number, spans, torn, bool(own) and solid[own[0]], not own))
            before = own[-1] if own else None
    return found


def cuts_of(tokenizer, line):
    """The cause of each cut inside a word, and the tokens of each word."""
    words = [match.span() for match in regex.finditer(r"\S+", line)]
    word_at = {at: number for number, span in enumerate(words) for at in range(*span)}
    tokens, spaced = tokens_of(tokenizer, line), _after_normalized_space(tokenizer, line)
    added = {tokenizer.vocabulary.ids[text] for text in tokenizer.added}
    unknown = tokenizer.vocabulary.unknown_id

    def neighbours(at):
        """The nearest characters before and after the place before a token."""
        left = [span for token in tokens[:at] for span in token.characters]
        right = [span for token in tokens[at:] for span in token.characters]
        return (left[-1][1] - 1 if left else None), (right[0][0] if right else None)

    members = [[] for _ in words]
    for at, token in enumerate(tokens):
        left, right = (word_at.get(place) for place in neighbours(at))
        if token.characters:
            owners = {word_at[start] for start, _ in token.characters}
        elif left == right or (not token.empty and any(t.bare for t in tokens[at + 1 : at + 2])):
            owners = {right}
        else:
            owners = {left} if token.empty and tokens[at - 1].characters else set()
        for owner in owners - {None}:
            members[owner].append(at)
    causes = Counter()
    for at in (at for own in members for at in own[1:]):
        first, second = tokens[at - 1 : at + 1]
        left, right = neighbours(at)
        flanked = None not in (left, right) and word_at[left] == word_at[right]
        split = first.pre_token != second.pre_token
        if second.torn:
            causes["bytes"] += 1
        elif split and {first.id, second.id} & (added - {unknown}):
            causes["pre-tokenizer"] += 1
        elif flanked and (right in spaced or left >= right):
            causes["normalizer"] += 1
        elif split:
            causes["pre-tokenizer"] += 1
        else:
            causes["unknown" if unknown in (first.id, second.id) else "missing"] += 1
    return causes, [[tokens[at] for at in own] for own in members]


def _after_normalized_space(tokenizer, line):
    parts = replace(tokenizer.pipeline, respell="", pre_tokenizers=()).words(line)
    characters = [
        pair for p in parts for pair in zip(p.aligned.text, p.aligned.starts, strict=True)
    ]
    spaced = {}
    for (before, _), (character, at) in pairwise([("-", 0), *characters]):
        if not is_blank(tokenizer, character):
            spaced.setdefault(at, is_blank(tokenizer, before))
    return {at for at in spaced if spaced[at]}


def bits_per_character(tokenizer, lines):
    """Witten–Bell, from its definition."""
    pairs = {False: Counter(), True: Counter()}
    for line in lines:
        pairs[is_held_out(line)].update(pairwise([None, *tokenizer.encode(line).ids]))
    uses = Counter()
    for (_, token), count in pairs[False].items():
        uses[token] += count
    bits = 0
    for (before, token), times in pairs[True].items():
        share = (uses[token] + len(uses) / len(tokenizer.vocabulary)) / (uses.total() + len(uses))
        if after := [count for (left, _), count in pairs[False].items() if left == before]:
            share = (pairs[False][before, token] + len(after) * share) / (sum(after) + len(after))
        bits -= times * math.log2(share)
    return bits / sum(len(line) for line in lines if is_held_out(line))
