"""The merge kernels against a trainer that counts everything again at each step."""

from collections import Counter
from itertools import product
from random import Random

import pytest

from tests.support.naive_merges import naive_merges
from tests.support.runs import merges_of, source_of, train_lines
from workbench.base.progress import Progress
from workbench.tokenizer.resolve import resolve
from workbench.tokenizer.settings import CHOICES
from workbench.training.train import train

SCORES = ["frequency", "ratio", "likelihood"]
PARTS = ["ab", "aab", "abcdé中", ["a", "b", "#", "##", "##a"], ["a", "b", "</w>", "a</w>", ">"]]


def random_words(random):
    parts, most = random.choice(PARTS), random.choice([1, 4, 150])
    words = ["".join(random.choices(parts, k=random.randint(1, 7))) for _ in range(20)]
    return [word for word in words for _ in range(random.randint(1, most))]


def check(run, words):
    found, expected = merges_of(run), naive_merges(words, run.settings)
    assert [(*m[:3], m[4]) for m in found] == [(*m[:3], m[4]) for m in expected], run.settings
    assert [m[3] for m in found] == pytest.approx([m[3] for m in expected], rel=1e-9, abs=1e-8)


@pytest.mark.parametrize(
    ("score", "ties", "boundary"), list(product(SCORES, CHOICES["ties"], CHOICES["boundary"]))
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
    check(train(settings, sources, Progress()), words)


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


def test_likelihood_and_ratio_on_the_textbook_sentences():
    lines = ["今天杭州天气好", "北京天气也好"]
    given = {"preset": "plain", "ties": "first-seen", "merges": 2}
    ratio = merges_of(train_lines(lines, score="ratio", **given))
    assert [(m[0], m[1], m[3]) for m in ratio] == [("杭", "州", 1), ("北", "京", 1)]
    first = merges_of(train_lines(lines, score="likelihood", **given))[0]
    assert (first[0], first[1], first[3]) == ("天", "气", pytest.approx(3.6717, abs=5e-5))
