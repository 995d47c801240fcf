"""The merge kernels against a trainer that counts everything again at each step."""

import math
from collections import Counter
from dataclasses import replace
from itertools import product
from random import Random

import numpy as np
import pytest
from tokenizers.pre_tokenizers import ByteLevel

from tests.support.runs import merges_of, source_of, texts_of, train_lines, train_texts
from tests.support.texts import CHOICES
from workbench.core.progress import Progress
from workbench.training.choices import BOUNDARY_NAMES
from workbench.training.merging.merger import Merger, Outcome
from workbench.training.merging.reference import learn_merges
from workbench.training.resolution import resolve
from workbench.training.words import TrainingText

SCORES = ["frequency", "ratio", "likelihood"]
PARTS = ["ab", "aab", "abcdé中", ["a", "b", "#", "##", "##a"], ["a", "b", "</w>", "a</w>", ">"]]


def random_words(random):
    parts, most = random.choice(PARTS), random.choice([1, 4, 150])
    words = ["".join(random.choices(parts, k=random.randint(1, 7))) for _ in range(20)]
    return [word for word in words for _ in range(random.randint(1, most))]


def check(run, words):
    found, expected = merges_of(run), learn_merges(words, run.settings)
    assert [(*m[:3], m[4]) for m in found] == [(*m[:3], m[4]) for m in expected], run.settings
    assert [m[3] for m in found] == pytest.approx([m[3] for m in expected], rel=1e-9, abs=1e-8)


@pytest.mark.parametrize(
    ("score", "ties", "boundary"), list(product(SCORES, CHOICES["ties"], BOUNDARY_NAMES))
)
def test_random_words(score, ties, boundary):
    random = Random(score + ties + boundary)
    for _ in range(8):
        words = random_words(random)
        run = train_lines(
            [" ".join(words)],
            preset="plain",
            score=score,
            ties=ties,
            boundary=boundary,
            merges=40,
            min_count=random.choice([1, 1, 2, 5]),
            max_length=random.choice([None, None, 3, 6]),
            coverage=random.choice([1.0, 1.0, 0.9]),
        )
        check(run, Counter("▁" * (boundary == "prefix") + word for word in words))


@pytest.mark.parametrize("score", SCORES)
@pytest.mark.parametrize("weights", [(1, 3), (0.5, 2), (0.25, 1.5)])
def test_weighted_corpora(score, weights):
    random, words, sources = Random(f"{score}{weights}"), Counter(), []
    for weight in weights:
        # Each word a multiple of eight times, so that weighted counts and their halves are whole.
        own = ["".join(random.choices("abc", k=random.randint(1, 6))) for _ in range(30)] * 8
        sources.append(source_of(own, weight))
        for word, count in Counter(own).items():
            words[word] += int(count * weight)
    settings = resolve({"preset": "plain", "score": score, "merges": 30, "min_count": 3})
    check(train_texts(settings, sources, Progress()), words)


@pytest.mark.parametrize(("boundary", "word"), [("continuation", "##a"), ("suffix", "a</w>b")])
def test_a_merge_that_respells_an_entry_is_kept_and_reuses_its_id(boundary, word):
    words = [word, word, "ba", "bab"]
    run = train_lines(words, preset="plain", boundary=boundary, ties="first-seen", merges=20)
    check(run, Counter(words))
    tokens = run.tokenizer.vocabulary.tokens
    assert len(set(tokens)) == len(tokens) < run.history.start_size + len(run.history.steps)


def test_no_merge_spells_a_fallback_byte():
    tokenizer = train_lines(["a<0x41> b<0x41> c<0x4a> d<0x4a>"], split="spaces", size=400).tokenizer
    assert tokenizer.decode(tokenizer.encode("x<0x41>y<0x4a>").ids) == "x<0x41>y<0x4a>"


@pytest.mark.parametrize(("score", "ties"), list(product(SCORES, CHOICES["ties"])))
def test_a_base_of_bytes(score, ties):
    random, spelling = Random(score + ties), ByteLevel(add_prefix_space=False, use_regex=False)
    for boundary in ("none", "suffix", "suffix-separate", "continuation"):
        words = ["".join(random.choices("aé中丮\x01ی", k=random.randint(1, 4))) for _ in range(40)]
        given = {"base": "bytes", "score": score, "ties": ties, "boundary": boundary}
        run = train_lines(words, preset="plain", merges=25, **given)
        check(run, Counter(spelling.pre_tokenize_str(word)[0][0] for word in words))


@pytest.mark.parametrize("min_gain", [-1.5, 0.001, 3.3, 40, 1e6])
def test_a_minimum_gain_ends_the_merges(min_gain):
    random, stops = Random(min_gain), 0
    for _ in range(6):
        words = random_words(random)
        run = train_lines(words, preset="plain", min_gain=min_gain, merges=200)
        check(run, Counter(words))
        stops += f"no merge gains {min_gain} or more" in run.notes[-1]
    assert stops or min_gain < 1


@pytest.mark.parametrize("score", SCORES)
@pytest.mark.parametrize(
    ("kind", "weigh"), [("log", lambda n: round(math.log2(n + 1))), ("type", lambda n: 1)]
)
def test_word_counts_are_damped_in_each_corpus(score, kind, weigh):
    random = Random(score + kind)
    for _ in range(4):
        corpora, words = [random_words(random), random_words(random)], Counter()
        for corpus in corpora:
            words.update({word: weigh(count) for word, count in Counter(corpus).items()})
        settings = resolve({"preset": "plain", "score": score, "word_counts": kind, "merges": 30})
        check(train_texts(settings, list(map(source_of, corpora)), Progress()), words)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("score", ["ratio", "likelihood"])
def test_large_skewed_counts(score, seed):
    """Common symbols sink slowly here, so scores rise within a ceiling's margin and past it."""
    random, letters = Random(seed), "abcdefghijklmnopqrstuvwx"[: 6 * (seed + 1)]
    shares = [1 / rank for rank in range(1, len(letters) + 1)]
    drawn = ("".join(random.choices(letters, shares, k=random.randint(2, 7))) for _ in range(200))
    words = {word: 20_000 // rank + random.randrange(300) for rank, word in enumerate(drawn, 1)}
    texts = replace(texts_of(list(words)), counts=np.array(list(words.values())))
    given = {"score": score, "ties": list(CHOICES["ties"])[seed], "min_count": 400 * (seed % 2) + 1}
    settings = resolve({"preset": "plain", "merges": 150, **given})
    check(train_texts(settings, [TrainingText(texts, sum(words.values()))], Progress()), words)


@pytest.mark.parametrize("ties", CHOICES["ties"])
def test_a_wrong_guess_of_the_last_count_changes_no_merge(ties):
    """One word outweighs the rest, whose pairs are at first thought too rare to follow."""
    random = Random(ties)
    words = {"xyz": 10**9} | Counter(random_words(random))
    texts = replace(texts_of(list(words)), counts=np.array(list(words.values())))
    settings = resolve({"preset": "plain", "merges": 30, "ties": ties})
    run = train_texts(settings, [TrainingText(texts, sum(words.values()))], Progress())
    assert len(run.history.steps) > 10
    check(run, words)


@pytest.mark.parametrize("score", SCORES)
def test_tidying_the_pool_after_every_merge_changes_none(monkeypatch, score):
    advance = Merger.advance

    def tidy_first(trainer, until):
        trainer._make_room()
        outcome = advance(trainer, min(trainer.done + 1, 60))
        return Outcome.PAUSED if outcome == Outcome.REACHED and trainer.done < 60 else outcome

    monkeypatch.setattr(Merger, "advance", tidy_first)
    random = Random(score)
    # So many words of so few counts that they share their weights by the block.
    words = ["".join(random.choices("abcd", k=random.randint(1, 12))) for _ in range(500)]
    check(train_lines(words, preset="plain", score=score, merges=60), Counter(words))
