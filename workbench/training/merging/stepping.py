"""Stepping through a merge run by training it again, which is exact and fast enough."""

import heapq
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.errors import WorkbenchError
from workbench.core.kernel import EMPTY, kernel
from workbench.core.progress import Progress
from workbench.tokenizer.models.wordpiece import WordPiece
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.alphabet import spell_words
from workbench.training.merging.entries import draft
from workbench.training.merging.layout import lay_out
from workbench.training.merging.merger import Merger, Outcome, plain_scores
from workbench.training.merging.pairs import Text
from workbench.training.merging.queue import Queue, exact_score, is_candidate, tie_order
from workbench.training.start import Start

MAX_WORDS = 120
_MAX_TOKENS = 60  # of one word; a raw line may have thousands
_LOOK_BACK = 6  # steps worked out in passing, since going back means starting over
_KEPT = 200


@dataclass(frozen=True)
class PairCandidate:
    left: int
    right: int
    count: int
    score: float
    tied: bool  # it shares the best score with another


@dataclass(frozen=True)
class StepWord:
    ids: list[int]
    count: float
    complete: bool  # false if only the tokens around the pair are given


@dataclass(frozen=True, eq=False)
class Step:
    """The state after `done` merges. The first candidate is the next merge."""

    done: int
    speller: Tokenizer  # spells the ids; not for cutting
    candidates: list[PairCandidate]
    tied: int  # how many pairs share the best score
    words: list[StepWord]
    all_words: bool  # otherwise the commonest of those that hold the best pair


class Stepper:
    """Not for two threads at once. `start_tokens` is the text's length in the run to repeat."""

    def __init__(self, start: Start, best: int, start_tokens: int | None = None) -> None:
        self._start, self._best = start, best
        self._words = words = spell_words(start.alphabet, start.words)
        length = start.history(int(np.diff(words.bounds) @ words.counts)).start_tokens
        if start_tokens not in (None, length):
            raise WorkbenchError(
                "Its corpora no longer give the words that it was trained on, so its steps cannot "
                "be repeated. Train it again to step through it."
            )
        self._trainer: Merger | None = None
        self._seen: dict[int, Step] = {}

    def at(self, done: int, progress: Progress) -> Step:
        if done not in self._seen:
            backwards = self._trainer is not None and self._trainer.done > done
            for earlier in range(max(0, done - _LOOK_BACK * backwards), done + 1):
                self._seen[earlier] = self._look(self._advanced(earlier, progress))
            self._seen = dict(list(self._seen.items())[-_KEPT:]) | {done: self._seen[done]}
        return self._seen[done]

    def _advanced(self, done: int, progress: Progress) -> Merger:
        start, trainer = self._start, self._trainer
        if trainer is None or trainer.done > done:
            self._trainer = None  # frees its memory first
            layout, scale = lay_out(self._words, in_order=True), start.words.scale
            trainer = Merger(
                start.settings, start.alphabet, layout, scale, progress, every_pair=True
            )
            self._trainer = trainer
        while trainer.advance(done) == Outcome.PAUSED:
            progress.update("Replaying the merges", trainer.done / max(done, 1))
        return trainer

    def _look(self, trainer: Merger) -> Step:
        start, vocabulary = self._start, trainer.vocabulary
        pairs, tokens = trainer.text.pairs, vocabulary.tokens
        size, ties = int(trainer.text.used["pairs"][0]), start.settings.ties
        scores, orders = np.full(size, -np.inf), np.zeros(size, np.int64)
        _score_all(trainer.queue, trainer.text, scores, orders)

        def spelled(number: int) -> Any:
            return tokens[pairs[number]["left"]], tokens[pairs[number]["right"]]

        ranked: list[int] = []
        for score in np.unique(scores[scores > -np.inf])[::-1][: self._best]:
            equals, room = np.flatnonzero(scores == score), self._best - len(ranked)
            if ties in ("greatest", "least"):
                pick = heapq.nlargest if ties == "greatest" else heapq.nsmallest
                ranked += pick(room, equals.tolist(), key=spelled)
            else:
                ranked += equals[np.argsort(orders[equals])[:room]].tolist()
        scale, top = start.words.scale, scores.max(initial=-np.inf)
        equals_of_best = int((scores == top).sum()) if ranked else 0
        candidates = [
            PairCandidate(
                int(pair["left"]), int(pair["right"]), round(pair["count"] / scale), score, tied
            )
            for pair, score, tied in zip(
                pairs[ranked],
                plain_scores(scores[ranked], start.settings.score, scale).tolist(),
                ((scores[ranked] == top) & (equals_of_best > 1)).tolist(),
                strict=True,
            )
        ]
        all_words = len(self._words.counts) <= MAX_WORDS
        words = self._step_words(trainer.text, ranked[0] if ranked else None, all_words)
        return Step(
            trainer.done,
            start.tokenizer(WordPiece(vocabulary)),
            candidates,
            equals_of_best,
            words,
            all_words,
        )

    def _step_words(self, text: Text, best: int | None, all_words: bool) -> list[StepWord]:
        bounds, counts = self._words.bounds + 1, self._words.counts
        links, places = text.cells, dict[int, int]()
        if best is not None:
            pair = text.pairs[best]
            positions = text.pool[pair["start"] :][: pair["size"]]
            positions = positions[links[positions] == 2 * pair["left"]]
            seconds = positions + np.maximum(1, -links[positions + 1])
            positions = positions[links[seconds] >> 1 == pair["right"]][::-1]
            owners = np.searchsorted(bounds, positions, "right") - 1
            places = dict(zip(owners.tolist(), positions.tolist(), strict=True))
        rows = (
            np.array(sorted(places), np.int64)
            if places and not all_words
            else np.arange(len(counts))
        )
        if not all_words:
            rows = rows[np.argsort(-counts[rows], kind="stable")[:MAX_WORDS]]
        words = []
        for row in rows.tolist():
            first, last = int(bounds[row]), int(bounds[row + 1])
            heads = first + np.flatnonzero(links[first:last] >= 0)
            centre = int(np.searchsorted(heads, places.get(row, first)))
            skipped = max(0, min(centre - _MAX_TOKENS // 2, len(heads) - _MAX_TOKENS))
            ids = (links[heads[skipped : skipped + _MAX_TOKENS]] >> 1).tolist()
            words.append(
                StepWord(ids, int(counts[row]) / self._start.words.scale, len(ids) == len(heads))
            )
        return words


@kernel
def _score_all(queue: Queue, text: Text, scores: Floats, orders: Ints) -> None:
    for number in range(len(scores)):
        pair = text.pairs[number]
        if (
            is_candidate(queue, text, number)
            and draft(queue.heap.entries, pair.left, pair.right) != EMPTY
        ):
            scores[number], orders[number] = (
                exact_score(queue, text, number),
                tie_order(queue, text, number),
            )
