"""Suggested entries for a corpus: first those that remove unknowns, then those that save tokens."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.core.arrays import Flags, Ints, sum_by
from workbench.core.packed.rows import Rows
from workbench.core.progress import Progress, cancellable
from workbench.editing.continuing import further_merges, seams_at, stretches
from workbench.editing.draft import Addition, Draft
from workbench.editing.missing import missing_symbols
from workbench.editing.scope import ScriptScope
from workbench.editing.scoring import Scorer
from workbench.tokenizer.batch.encode import BatchEncoder
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.tokenizer.typed_entries import is_reserved
from workbench.training.words import TrainingWords

# WordPiece and Unigram need no parts, so they choose among more candidates than they can keep.
_POOL, _SMALLEST_SURPLUS = 2, 16
_SURPLUS_LEFT = (0.6, 0.3, 0.1, 0.0)  # after each round


@dataclass(frozen=True, eq=False)
class Suggester:
    words: TrainingWords
    scope: ScriptScope
    min_count: int
    skipped: Collection[str]  # spellings that the user has turned down
    progress: Progress

    def extend(self, draft: Draft, budget: int) -> Draft:
        return draft.extended(self.suggest(draft, budget))

    def suggest(self, draft: Draft, budget: int) -> list[Addition]:
        """The best first."""
        cuts = self._cut(draft.tokenizer)
        characters = self._characters(draft, cuts)
        # With byte fallback nothing is unknown, so characters compete with all other entries.
        urgent = [] if draft.vocabulary.byte_fallback else characters[:budget]
        if not (room := budget - len(urgent)):
            return urgent
        rivals = characters[len(urgent) :]
        return urgent + self._savers(
            draft.extended(urgent), rivals, room, None if characters else cuts
        )

    def tokens(self, tokenizer: Tokenizer) -> int:
        return int(self._cut(tokenizer).lengths @ self.words.counts)

    def _cut(self, tokenizer: Tokenizer) -> Rows:
        words = self.words.strings  # respelled already
        plain = replace(tokenizer, pipeline=replace(tokenizer.pipeline, respell=""))
        return BatchEncoder(plain).encode_words(
            words, np.zeros(len(words), np.bool_), self.progress
        )

    def _characters(self, draft: Draft, cuts: Rows) -> list[Addition]:
        tokenizer, words = draft.tokenizer, self.words

        def admits(symbols: Sequence[str]) -> Flags:
            wanted = np.array([symbol not in self.skipped for symbol in symbols], np.bool_)
            return wanted & self.scope.admits(tokenizer, symbols, set(symbols))

        found = missing_symbols(tokenizer, words.strings, words.counts, cuts, admits, self.progress)
        if not found or not (scorer := Scorer.of_tokenizer(tokenizer)):
            return found
        total = int(words.strings.lengths @ words.counts)
        return [
            each._replace(score=scorer.give(each.token, math.log(each.occurrences / total)))
            for each in found
        ]

    def _savers(
        self, draft: Draft, characters: list[Addition], room: int, cuts: Rows | None
    ) -> list[Addition]:
        """`cuts` are those of the draft with all the characters, if they are known."""
        whole, by_merges = draft.extended(characters), draft.tokenizer.model.by_merges
        cuts = self._cut(whole.tokenizer) if cuts is None else cuts
        uses = cuts.totals(self.words.counts, len(whole.vocabulary))
        wanted = room if by_merges else _POOL * room + _SMALLEST_SURPLUS
        merges = self._merges(whole, cuts, uses, wanted)
        if scorer := Scorer.of_tokenizer(whole.tokenizer):
            merges = _scored(scorer, merges, uses)
        candidates = _first_entries(_by_saving(characters, merges), wanted)
        return candidates if by_merges else self._best(draft, candidates, room)

    def _merges(self, draft: Draft, cuts: Rows, uses: Ints, wanted: int) -> list[Addition]:
        tokenizer, used = draft.tokenizer, np.flatnonzero(uses)
        tokens = tokenizer.spell(used.tolist())
        in_scope, barred = np.zeros((2, len(uses)), np.bool_)
        in_scope[used] = self.scope.admits(tokenizer, tokens, draft.additions)
        barred[used] = [is_reserved(tokenizer, token) for token in tokens]
        closed = seams_at(tokenizer, cuts, self._boundaries(tokenizer))
        words = stretches(cuts, self.words.counts, in_scope, barred, closed)
        limits = (wanted, self.min_count, draft.parent.settings.max_length, self.skipped)
        return further_merges(draft.vocabulary, words, *limits, self.progress)

    def _boundaries(self, tokenizer: Tokenizer) -> list[Rows]:
        """Where no new entry may span: the guide's, and the model's own splits of a word."""
        found = [] if self.words.cuts is None else [self.words.cuts]
        if tokenizer.model.inner_splits:
            parts = map(tokenizer.model.parts, cancellable(self.words.strings))
            ends = [np.cumsum(list(map(len, each)), dtype=np.int64) for each in parts]
            found.append(Rows.join(ends, [np.array(list(map(len, ends)), np.int64)]))
        return found

    def _best(self, draft: Draft, candidates: list[Addition], room: int) -> list[Addition]:
        """Cut the words with the candidates, drop those that save least, and do so again."""
        pool = {each.token: each for each in reversed(candidates)}
        kept, surplus = list(pool.values())[::-1], max(len(pool) - room, 0)
        lengths = self._cut(draft.tokenizer).lengths
        for share in _SURPLUS_LEFT if surplus else ():
            kept = self._measured(draft, lengths, kept, pool)[: room + int(surplus * share)]
        return [each for each in self._measured(draft, lengths, kept, pool) if each.tokens > 0]

    def _measured(
        self, draft: Draft, lengths: Ints, kept: list[Addition], pool: dict[str, Addition]
    ) -> list[Addition]:
        """Each with the tokens that it saves, the most first. `lengths` are without any of them.

        A piece saves what its parts would take in its place. But it also moves the cuts around
        it, so in each word that estimate is scaled to what the word really saves.
        """
        cuts, first = self._cut(draft.extended(kept).tokenizer), len(draft.vocabulary)
        new = cuts.values >= first
        pieces = cuts.values[new] - first
        owners = np.repeat(np.arange(len(cuts)), cuts.lengths)[new]
        alone, together = _savings(kept, pool, ()), _savings(kept, pool, {k.token for k in kept})
        expected = sum_by(owners, alone[pieces], len(cuts))
        real = self.words.counts * (lengths - cuts.lengths) / np.maximum(expected, 1)
        saved = np.bincount(pieces, real[owners], len(kept)) * together
        measured = [
            each._replace(tokens=round(tokens))
            for each, tokens in zip(kept, saved.tolist(), strict=True)
        ]
        return sorted(measured, key=lambda each: -each.tokens)


def _savings(kept: list[Addition], pool: dict[str, Addition], present: Collection[str]) -> Ints:
    """For one occurrence, when only the `present` candidates can stand in for it."""
    costs: dict[str, int] = {}
    for each in sorted(pool.values(), key=lambda each: (bool(each.parts), len(each.token))):
        pieces = (1 if part in present else costs.get(part, 1) for part in each.parts)
        costs[each.token] = sum(pieces) or len(each.token.encode())
    return np.array([costs[each.token] - 1 for each in kept], np.int64)


def _by_saving(characters: list[Addition], merges: list[Addition]) -> list[Addition]:
    """The merges in order, with each character before the first that saves less or needs it."""
    waiting = {each.token: each for each in sorted(characters, key=lambda each: each.tokens)}
    ordered: list[Addition] = []
    for merge in merges:
        while waiting and next(reversed(waiting.values())).tokens >= merge.tokens:
            ordered.append(waiting.popitem()[1])
        ordered += [waiting.pop(part) for part in merge.parts if part in waiting]
        ordered.append(merge)
    return ordered + [each for each in reversed(waiting.values()) if each.tokens]


def _first_entries(additions: list[Addition], count: int) -> list[Addition]:
    """A merge that respells an entry costs nothing."""
    seen = set[str]()
    for at, addition in enumerate(additions):
        seen.add(addition.token)
        if len(seen) > count:
            return additions[:at]
    return additions


def _scored(scorer: Scorer, merges: list[Addition], uses: Ints) -> list[Addition]:
    """A piece takes the share of its part's probability that it takes of the part's uses."""
    ids = scorer.vocabulary.ids
    counts = {merge.token: merge.occurrences for merge in merges}

    def estimate(merge: Addition, part: str) -> float:
        share = merge.occurrences / (counts.get(part) or uses.item(ids[part]))
        return (scorer.of(part) or 0.0) + math.log(share)

    return [
        merge._replace(score=scorer.give(merge.token, min(estimate(merge, p) for p in merge.parts)))
        for merge in merges
    ]
