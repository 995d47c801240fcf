"""Known probabilities in GPT-2 and XLM-R, with our models built from their vocabularies."""

import json
from collections import Counter
from random import Random

import numpy as np
import pytest

from tests.support.data import GPT2, XLM_R, published
from workbench.tokenizer.models.bpe import Bpe
from workbench.tokenizer.models.dropout import outcomes
from workbench.tokenizer.models.unigram import Unigram
from workbench.tokenizer.models.vocabulary import Vocabulary


@pytest.fixture(scope="module")
def gpt2():
    model = json.loads(published(GPT2).read_bytes())["model"]
    ids, pairs = model["vocab"], (merge.split(" ") for merge in model["merges"])
    merges = [(ids[left], ids[right], ids[left + right]) for left, right in pairs]
    return Bpe(Vocabulary(sorted(ids, key=ids.get)), np.array(merges, np.int32))


@pytest.fixture(scope="module")
def xlm_r():
    tokens, scores = zip(*json.loads(published(XLM_R).read_bytes())["model"]["vocab"], strict=True)
    return Unigram(Vocabulary(list(tokens), "<unk>"), np.array(scores))


def spelled(model, pieces):
    return " ".join(model.vocabulary.tokens[piece.id] for piece in pieces)


def test_dropout_in_gpt2(gpt2):
    expected = {"Ġunbelievable": 0.6930, "Ġun bel iev able": 0.0872}
    found, unexplored = outcomes(gpt2, "Ġunbelievable", 0.1, 2)
    assert {spelled(gpt2, cut): p for cut, p in found} == pytest.approx(expected, abs=5e-5)
    assert unexplored == 0
    random = Random(0)
    drawn = Counter(spelled(gpt2, gpt2.sampler(0.1, random)("Ġunbelievable")) for _ in range(6000))
    assert {cut: drawn[cut] / 6000 for cut in expected} == pytest.approx(expected, abs=0.02)


def test_what_a_budget_leaves_out_is_stated(gpt2):
    exact = {tuple(cut): p for cut, p in outcomes(gpt2, "Ġunbelievable", 0.3, 10**6)[0]}
    found, unexplored = outcomes(gpt2, "Ġunbelievable", 0.3, 10**6, budget=1000)
    assert 0 < unexplored < 1
    assert sum(p for _, p in found) + unexplored == pytest.approx(1)
    assert all(p - 1e-12 <= exact[tuple(cut)] <= p + unexplored for cut, p in found)


def test_the_two_best_in_xlm_r(xlm_r):
    lattice = xlm_r.lattice("▁evlerimizden")
    cuts, scores = zip(*lattice.best(2), strict=True)
    assert [spelled(xlm_r, cut) for cut in cuts] == ["▁ev lerimiz den", "▁ev leri mizden"]
    assert scores == pytest.approx([-32.0403, -33.9894], abs=5e-5)
    assert list(map(lattice.probability, scores)) == pytest.approx([0.836, 0.119], abs=5e-4)
    random = Random(0)
    drawn = Counter(tuple(lattice.sample(random)) for _ in range(6000))
    assert [drawn[tuple(cut)] / 6000 for cut in cuts] == pytest.approx([0.836, 0.119], abs=0.02)
