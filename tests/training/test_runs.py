"""What a run records, its prefixes, and stopping it."""

from collections import Counter
from random import Random

import numpy as np
import pytest

from tests.support.runs import merges_of, source_of, train_lines, train_texts
from tests.support.texts import hostile_lines, random_settings, sample_lines
from workbench.core.errors import Cancelled, WorkbenchError
from workbench.core.progress import Progress
from workbench.training.resolution import resolve

LINES = sample_lines("en", "de", "tr", "fa")


def encoded_counts(run, lines):
    counts = Counter(i for line in lines for i in run.tokenizer.encode(line).ids)
    return [counts[token_id] for token_id in range(run.size)]


@pytest.mark.parametrize("seed", range(60))
def test_counts_are_the_uses_in_the_encoded_text(seed):
    random = Random(seed)
    lines = hostile_lines(random, 120)
    run = train_lines(lines, size=650, **random_settings(random))
    assert run.counts.tolist() == encoded_counts(run, lines), run.settings


@pytest.mark.parametrize("seed", range(40))
def test_a_prefix_is_the_run_that_training_to_its_size_gives(seed):
    random = Random(seed)
    given = random_settings(random, ["bpe", "bpe", "wordpiece"])
    lines = hostile_lines(random, 150)
    run = train_lines(lines, merges=80, **given)
    for size in (run.history.start_size, random.randrange(run.history.start_size, run.size)):
        prefix, trained = run.prefix(size), train_lines(lines, size=size, **given)
        assert prefix.settings == trained.settings
        assert prefix.tokenizer.vocabulary.tokens == trained.tokenizer.vocabulary.tokens
        assert merges_of(prefix) == merges_of(trained)
        assert prefix.counts is None or prefix.counts.tolist() == encoded_counts(trained, lines)


@pytest.mark.parametrize("given", [{}, {"coverage": 0.98}, {"preset": "gpt2"}])
def test_tokens_per_word_is_measured_on_the_training_text(given):
    lines = [*LINES, "a <s> b<|endoftext|>"]
    run, words = train_lines(lines, merges=200, **given), len(" ".join(lines).split())
    for merges in (0, 57, 200):
        prefix = run.prefix(run.history.start_size + merges)
        counts = encoded_counts(prefix, lines)
        assert prefix.counts.tolist() == counts
        assert run.history.tokens_per_word[merges] == pytest.approx(sum(counts) / words)


def test_a_prefix_outside_the_run_is_refused():
    run = train_lines(["abab"], preset="plain", merges=2)
    for size in (2, 6):
        with pytest.raises(WorkbenchError, match="from 3 to 5"):
            run.prefix(size)


def stopped_at_first_snapshot(**given):
    progress, snapshots = Progress(), []

    def observe(snapshot):
        snapshots.append(snapshot)
        progress.cancel()

    return train_texts(resolve(given), [source_of(LINES)], progress, observe), snapshots[0]


def test_stopping_bpe_keeps_the_merges_so_far():
    run, snapshot = stopped_at_first_snapshot(size=4000, min_count=1)
    whole = train_lines(LINES, size=4000, min_count=1)
    assert run.stopped
    assert run.history.start_size < run.size < whole.size
    assert merges_of(run) == merges_of(whole)[: len(run.history.steps)]
    assert run.counts.tolist() == encoded_counts(run, LINES)
    assert snapshot.tokenizer_for(LINES[:1]).encode(LINES[0]) == run.tokenizer.encode(LINES[0])


def test_stopping_unigram_prunes_the_last_round_to_the_size():
    run, snapshot = stopped_at_first_snapshot(algorithm="unigram", size=500)
    assert run.stopped
    first, last = run.history.rounds
    assert first.size > last.size == run.size == 500
    assert run.counts.tolist() == encoded_counts(run, LINES)
    watched, whole = snapshot.tokenizer_for(LINES[:1]), snapshot.tokenizer_for(LINES)
    assert watched.encode(LINES[0]).tokens == whole.encode(LINES[0]).tokens


def test_stopping_before_anything_is_learned_cancels():
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        train_texts(resolve({"size": 500}), [source_of(LINES)], progress)


def test_unigram_shrinks_to_the_size_and_its_probabilities_sum_to_one():
    run = train_lines(LINES, algorithm="unigram", size=700, max_length=6)
    sizes, tokens = [past.size for past in run.history.rounds], run.tokenizer.vocabulary.tokens
    assert sizes == sorted(set(sizes), reverse=True)
    assert sizes[-1] == len(set(tokens)) == 700
    assert max(map(len, tokens)) == 6
    assert np.exp(run.tokenizer.model.scores).sum() == pytest.approx(1, abs=1e-3)
    assert not {piece for past in run.history.rounds for piece, _ in past.pruned} & set(tokens)


def test_words_past_the_memory_budget_are_left_out_and_counted(monkeypatch):
    monkeypatch.setenv("WORKBENCH_MEMORY_MB", "1")
    lines = [f"{number:09}" for number in range(5000)] + ["xy"] * 2
    run = train_lines(lines, preset="plain", merges=5)
    assert "rare words did not fit the memory budget" in run.notes[0]
    assert "x" in run.tokenizer.vocabulary.tokens
    assert run.counts.tolist() == encoded_counts(run, lines)
