"""Sampling in kernels: against the exact probabilities, and against the plain samplers."""

import json
import math
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from random import Random

import numpy as np
import pytest

from tests.support.runs import train_lines
from tests.support.texts import SPECIALS, hostile_lines, random_settings
from tests.tokenizer.test_probabilities import bpe, unigram
from workbench.core.packed.rows import Rows
from workbench.core.packed.strings import Strings
from workbench.tokenizer import line_encoding
from workbench.tokenizer.batch.samples import LineSampler
from workbench.tokenizer.draws import Sampler
from workbench.tokenizer.pre_tokenizers import PatternSplit

LINES, PLACES = 200, 100
MERGES = [("a", "b"), ("b", "a"), ("a", "a"), ("ab", "a"), ("b", "b"), ("ab", "ab"), ("b", "aa")]
SCORES = {"a": -3.0, "b": -2.5, "ab": -4.0, "ba": -5.0, "aba": -6.5, "bé": -4.0, "aab": -7.0}
MODELS = {
    "bpe": bpe("abé", MERGES),
    "tiers": replace(bpe("abé", MERGES), tiers=np.array([0, 0, 0, 1, 1, 2, 2])),
    "inner splits": replace(bpe("abé", MERGES), inner_splits=(PatternSplit("bb"),)),
    "unigram": unigram(SCORES),
}


def drawn(model, amount, word):
    """The cut at each of many places in each of many lines."""
    lines, places = np.indices((LINES, PLACES)).reshape(2, -1)
    keys = Sampler(model, amount, 0).keys(lines, places)
    ids = Rows(*model.batch_sampler(amount)(Strings.of(["b", word]), np.ones_like(keys), keys))
    return [tuple(ids[row]) for row in range(len(ids))]


def check_count(found, draws, p):
    assert abs(found - draws * p) <= 4.5 * math.sqrt(draws * p * abs(1 - p)) + 2


@pytest.mark.parametrize("amount", [0, 0.1, 0.5, 1])
@pytest.mark.parametrize("name", MODELS)
def test_cuts_are_independent_and_have_their_exact_probabilities(name, amount):
    model, word, expected = MODELS[name], "ababbaabéé", Counter()
    candidates, unexplored = model.candidates(word, amount, 10_000, 1 << 30)
    for each in candidates:
        expected[tuple(piece.id for piece in each.pieces)] += each.probability
    assert unexplored == 0
    cuts = drawn(model, amount, word)
    counts = Counter(cuts)
    assert counts.keys() <= expected.keys()
    for cut, p in expected.items():
        check_count(counts[cut], len(cuts), p)
    for step in (1, PLACES):  # the next word, and the same word of the next line
        pairs = [k for k in range(len(cuts)) if k // step % 2]
        same = sum(cuts[k] == cuts[k - step] for k in pairs)
        check_count(same, len(pairs), sum(p * p for p in expected.values()))


@pytest.mark.parametrize("seed", range(24))
def test_any_blocks_and_threads_draw_what_plain_python_draws(seed, monkeypatch):
    random = Random(seed)
    given = random_settings(random, ["bpe", "unigram"])
    tokenizer = train_lines(hostile_lines(random, 100), size=600, **given).tokenizer
    lines = [*hostile_lines(random, 60, [*SPECIALS, *"Щ語\0"]), "", " ", "ab" * 300]
    sampler = Sampler(tokenizer.model, random.choice([0.1, 0.3, 0.9]), seed - 5)
    expected = [
        tokenizer.encode(line, template=True, cutter=sampler.line_cutter(number))
        for number, line in enumerate(lines)
    ]
    monkeypatch.setattr(line_encoding, "_SMALL_BYTES", random.choice([1, 200]))
    monkeypatch.setattr(line_encoding, "_BATCH_BYTES", random.choice([200, 1 << 20]))
    monkeypatch.setenv("WORKBENCH_THREADS", random.choice("1234"))
    edges = [0, 1, *sorted(random.sample(range(2, len(lines)), 4)), len(lines)]
    blocks = ["".join(f"{line}\n" for line in lines[a:b]).encode() for a, b in pairwise(edges)]

    written = b"".join(line_encoding.encode_to_text(tokenizer, blocks, False, True, sampler))
    ids = [list(map(int, line.split())) for line in written.splitlines()]
    assert ids == [each.ids for each in expected], given
    written = b"".join(line_encoding.encode_to_json(tokenizer, blocks, True, sampler))
    assert written.decode().split("\n")[:-1] == [
        json.dumps(vars(each), ensure_ascii=False) for each in expected
    ], given


@pytest.mark.parametrize("lines", [[], [""], ["<s>"], [" "]])
@pytest.mark.parametrize("algorithm", ["bpe", "unigram"])
def test_lines_without_ordinary_words(lines, algorithm):
    given = {"split": "whitespace", "algorithm": algorithm, "start_token": "<s>"}
    tokenizer = train_lines(["a b"], size=300, **given).tokenizer
    sampler = LineSampler(tokenizer, Sampler(tokenizer.model, 0.5, 0))
    for ids in (sampler.ids(Strings.of(lines), 0), sampler.placed(Strings.of(lines), 0).ids):
        assert [ids[row] for row in range(len(ids))] == [tokenizer.encode(t).ids for t in lines]
