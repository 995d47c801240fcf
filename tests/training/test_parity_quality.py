"""Fairness on real text: four languages, steered and scored by different lines of NTREX."""

import pytest

from tests.benchmarks import parity_rows
from tests.benchmarks.parity_rows import FOUR, held_out_tokens, tokenizers_parity, worst_over_best
from tests.support.data import data_path
from workbench.project.project import Project

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    data_path("parallel")
    path = tmp_path_factory.mktemp("four") / "four.workbench"
    parity_rows.index(path, FOUR)
    return Project.open(path)


def test_parity_is_as_fair_as_in_tokenizers(project, tmp_path):
    ours, theirs = tmp_path / "ours.json", tmp_path / "theirs.json"
    project.train("bpe", preset="gpt2", split="words", merges=4000, balance="parity")
    project.export("bpe", ours)
    tokenizers_parity(ours, theirs, FOUR, 4000)
    ratios = [worst_over_best(path, FOUR) for path in (ours, theirs)]
    assert ratios[0] <= ratios[1] + 0.01
    assert ratios[1] < 1.1


@pytest.mark.parametrize("algorithm", ["wordpiece", "unigram"])
def test_fitted_weights_come_within_a_tenth(project, tmp_path, algorithm):
    project.train(algorithm, algorithm=algorithm, size=8000, balance="parity")
    project.export(algorithm, tmp_path / "ours.json")
    assert worst_over_best(tmp_path / "ours.json", FOUR) <= 1.10


@pytest.mark.parametrize("balance", ["equal", "parity"])
def test_balanced_unigram_helps_the_worst_served_and_does_not_level_down(
    project, tmp_path, balance
):
    tokens = {}
    for each in ("none", balance):
        project.train(name := f"{each} for {balance}", algorithm="unigram", size=8000, balance=each)
        project.export(name, tmp_path / f"{each}.json")
        tokens[each] = held_out_tokens(tmp_path / f"{each}.json", FOUR)
    assert max(tokens[balance]) < 0.9 * max(tokens["none"])
    assert sum(tokens[balance]) < sum(tokens["none"])
