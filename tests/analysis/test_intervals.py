"""The bootstrap intervals of the premium and of tokens per word."""

import numpy as np
import pytest

from tests.support.texts import sample_lines
from workbench.analysis.audit.counting.resampling import resample
from workbench.analysis.audit.intervals import ratio_bounds
from workbench.analysis.audit.metrics import METRICS, QUESTIONS
from workbench.project.project import Project


def coverage(lines, trials):
    """Sentences of skewed length, whose translations take 2.5 times the tokens on average."""
    random, covered = np.random.default_rng(19), 0
    for _ in range(trials):
        length = random.gamma(3, 8, lines)
        source = random.poisson(length)
        target = random.poisson(2.5 * length * random.gamma(20, 1 / 20, lines))
        low, high = ratio_bounds(resample(target), resample(source))
        covered += low <= 2.5 <= high
    return covered / trials


@pytest.mark.parametrize("lines", [30, 200, pytest.param(5000, marks=pytest.mark.slow)])
def test_the_intervals_cover_the_true_value_95_times_in_100(lines):
    assert 0.93 <= coverage(lines, 1000) <= 0.97


def test_a_long_text_is_resampled_in_a_bounded_number_of_runs():
    found = resample(np.ones(3_000_000, np.int64))
    assert found.blocks == 2000 and set(found.sums) == {3_000_000}


def test_the_audit_gives_the_intervals_of_a_plain_bootstrap(cli):
    lines = {name: sample_lines(name)[:60] for name in ("en", "fa")}
    for name, own in lines.items():
        cli.add("\n".join(own), name)
    cli.add("\n".join(lines["en"][:9]), "short")
    cli.run("parallel", "en", "fa")
    cli.train("t", "--size", 700)
    tokenizer = Project.open(cli.project).tokenizer("t")
    en, fa = (np.array([len(tokenizer.encode(x).ids) for x in own]) for own in lines.values())
    words = np.array([len(line.split()) for line in lines["fa"]])
    picks = np.random.default_rng(1).integers(60, size=(20_000, 60))
    _, row, short = cli.json("audit", "t")
    for key, below in (("premium", en), ("fertility", words)):
        low, high = np.quantile(fa[picks].sum(1) / below[picks].sum(1), [0.025, 0.975])
        found = row[f"{key}_low"], row[f"{key}_high"]
        assert found == pytest.approx((low, high), abs=0.1 * (high - low))
    assert f"[{row['premium_low']:.2f}–{row['premium_high']:.2f}]" in cli.run("audit", "t")
    assert short["fertility_low"] is short["premium_high"] is None


def test_the_share_of_cuts_inside_graphemes(cli):
    cli.add("abcकि", "text")
    cli.train("letters", "--merges", 0, "--boundary", "none")
    (row,) = cli.json("audit", "letters")
    assert (row["cuts"], row["grapheme_cut_share"]) == (4, 0.25)


def test_each_metric_answers_one_question():
    assert sorted(key for keys in QUESTIONS.values() for key in keys) == sorted(METRICS)
