"""Stepping through a merge run by training it again, which is exact and fast enough."""

import heapq
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, cast

import numpy as np

from workbench.core.arrays import Floats, Ints
from workbench.core.errors import WorkbenchError
from workbench.core.kernel import EMPTY, kernel
from workbench.core.progress import Progress
from workbench.tokenizer.models.wordpiece import WordPiece
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.alphabet import SpelledWords, spell_words
from workbench.training.merging.entries import draft
from workbench.training.merging.merger import Outcome, plain_scores
from workbench.training.merging.pairs import Text
from workbench.training.merging.queue import Queue, exact_score, is_candidate, tie_order
from workbench.training.merging.stages import MergeRun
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
    # Under parity: whose turn it is, and the tokens that each takes for the steering lines.
    language: str = ""
    steering_tokens: Mapping[str, int] = field(default_factory=dict)


class Stepper:
    """Not for two threads at once. `start_tokens` is the text's length in the run to repeat."""

    def __init__(self, start: Start, best: int, start_tokens: int | None = None) -> None:
        self._start, self._best = start, best
        words = spell_words(start.alphabet, (start.first or start).words)
        length = start.history(int(np.diff(words.bounds) @ words.counts)).start_tokens
        if start_tokens not in (None, length):
            raise WorkbenchError(
                "Its corpora no longer give the words that it was trained on, so its steps cannot "
                "be repeated. Train it again to step through it."
            )
        self._trainer: MergeRun | None = None
        self._seen: dict[int, Step] = {}

    def at(self, done: int, progress: Progress) -> Step:
        if done not in self._seen:
            backwards = self._trainer is not None and self._trainer.done > done
            for earlier in range(max(0, done - _LOOK_BACK * backwards), done + 1):
                self._seen[earlier] = self._look(self._advanced(earlier, progress), progress)
            self._seen = dict(list(self._seen.items())[-_KEPT:]) | {done: self._seen[done]}
        return self._seen[done]

    def _advanced(self, done: int, progress: Progress) -> MergeRun:
        trainer = self._trainer
        if trainer is None or trainer.done > done:
            self._trainer = None  # frees its memory first
            self._trainer = trainer = MergeRun(self._start, progress, stepping=True)
        while trainer.advance(progress, done) == Outcome.PAUSED:
            progress.update("Replaying the merges", trainer.done / max(done, 1))
        return trainer

    def _look(self, run: MergeRun, progress: Progress) -> Step:
        start, trainer, vocabulary = self._start, run.merger, run.merger.vocabulary
        pairs, tokens = trainer.text.pairs, vocabulary.tokens
        size, ties = int(trainer.text.used["pairs"][0]), start.settings.ties
        scores, orders = np.full(size, -np.inf), np.zeros(size, np.int64)
        _score_all(trainer.queue, trainer.text, scores, orders)
        counts, words = pairs["count"][:size], cast(SpelledWords, run.words)
        cells = range(1, int(words.bounds[-1]) + 1)
        if turn := trainer.turn(scores > -np.inf):
            counts, cells = turn.counts, turn.cells
            scores = np.where(counts > 0, counts, -np.inf)
        if not (scores > -np.inf).any() and run.span_words(progress):
            return self._look(run, progress)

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
            PairCandidate(int(pair["left"]), int(pair["right"]), round(count / scale), score, tied)
            for pair, count, score, tied in zip(
                pairs[ranked],
                counts[ranked].tolist(),
                plain_scores(scores[ranked], start.settings.score, scale).tolist(),
                ((scores[ranked] == top) & (equals_of_best > 1)).tolist(),
                strict=True,
            )
        ]
        all_words = len(words.counts) <= MAX_WORDS
        best, names = ranked[0] if ranked else None, [t.language.name for t in start.steering]
        return Step(
            run.done,
            start.tokenizer(WordPiece(vocabulary)),
            candidates,
            equals_of_best,
            self._step_words(trainer.text, words, cells, best, all_words),
            all_words,
            names[turn.language] if turn and ranked else "",
            dict(zip(names, turn.tokens, strict=True)) if turn else {},
        )

    def _step_words(
        self, text: Text, spelled: SpelledWords, cells: range, best: int | None, all_words: bool
    ) -> list[StepWord]:
        """The best pair is looked for in `cells`."""
        bounds, counts = spelled.bounds + 1, spelled.counts
        links, places = text.cells, dict[int, int]()
        if best is not None:
            pair = text.pairs[best]
            positions = text.pool[pair["start"] :][: pair["size"]]
            positions = positions[(positions >= cells.start) & (positions < cells.stop)]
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
            scores[number] = exact_score(queue, text, number)
            orders[number] = tie_order(queue, text, number)
