"""Stepping through a run, against a trainer that counts everything again at each step."""

from collections import Counter
from itertools import pairwise, product
from random import Random

import pytest

from tests.support.runs import source_of
from tests.support.texts import CHOICES, sample_lines
from workbench.core.progress import Progress
from workbench.training.choices import BOUNDARY_NAMES
from workbench.training.merging.reference import merge_states
from workbench.training.merging.stepping import MAX_WORDS, Stepper
from workbench.training.resolution import resolve
from workbench.training.start import prepare

BEST = 6


def stepper_of(words, **given):
    settings = resolve({"preset": "plain", **given})
    start = prepare(settings, [source_of(words)], Progress())
    marked = Counter("▁" * (settings.boundary == "prefix") + word for word in words)
    return Stepper(start, BEST), merge_states(marked, settings)


def spelled_words(step):
    return [(step.speller.spell(word.ids), word.count) for word in step.words]


@pytest.mark.parametrize(
    ("score", "ties", "boundary"),
    list(product(CHOICES["score"], CHOICES["ties"], BOUNDARY_NAMES)),
)
def test_every_step_forwards_and_backwards(score, ties, boundary):
    random = Random(score + ties + boundary)
    parts = random.choice(["aab", "abcé中", ["a", "b", "##", "</w>"]])
    words = ["".join(random.choices(parts, k=random.randint(1, 5))) for _ in range(12)]
    words += random.choices(words, k=15)
    given = {"score": score, "ties": ties, "boundary": boundary, "merges": 20}
    given |= {"min_count": random.choice([1, 3]), "max_length": random.choice([None, 4])}
    for direction in (1, -1):
        stepper, states = stepper_of(words, **given)
        for done, state in list(enumerate(states))[::direction]:
            step, expected = stepper.at(done, Progress()), state.candidates[:BEST]
            found = [(*step.speller.spell([c.left, c.right]), c.count) for c in step.candidates]
            assert found == [candidate[:3] for candidate in expected]
            scores = [candidate[3] for candidate in expected]
            assert [c.score for c in step.candidates] == pytest.approx(scores, abs=1e-8)
            assert [c.tied for c in step.candidates] == [
                n < state.tied and state.tied > 1 for n in range(len(found))
            ]
            assert (step.done, step.tied, step.all_words) == (done, state.tied, True)
            assert spelled_words(step) == state.words


def test_of_many_words_the_commonest_that_hold_the_pair_are_shown():
    random = Random(0)
    words = ["".join(random.choices("abc", k=random.randint(2, 7))) for _ in range(900)]
    stepper, states = stepper_of(words, merges=25)
    for done, state in enumerate(states):
        pair, step = state.candidates[0][:2], stepper.at(done, Progress())
        holding = [word for word in state.words if pair in pairwise(word[0])]
        assert spelled_words(step) == sorted(holding, key=lambda word: -word[1])[:MAX_WORDS]
        assert not step.all_words


def test_a_long_word_is_shown_around_the_pair():
    distinct = "".join(map(chr, range(0x4E00, 0x4F00)))
    stepper, _ = stepper_of([distinct[:200] + "abab" + distinct[200:]], merges=1)
    step = stepper.at(0, Progress())
    assert "abab" in "".join(spelled_words(step)[0][0])
    assert not step.words[0].complete


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--preset gpt2 --hold-out",
        "--preset bert --score likelihood",
        "--score ratio --corpus en:0.3 --corpus ru:2 --word-counts log",
        "--transliterate --coverage 0.99",
    ],
)
def test_the_winner_is_the_recorded_merge_also_after_shrinking(cli, options):
    cli.add("\n".join(sample_lines("en")[:20]), "en")
    cli.add("на стол она пошла\n" * 40, "ru")
    size = cli.train("whole", "--merges", 10, *options.split())["size"]
    cli.run("shrink", "whole", "--size", size - 4, "--name", "shrunk")
    for name in ("whole", "shrunk"):
        merges = cli.json("merges", name)
        for merge in merges:
            step = cli.json("step", name, "--at", merge["rank"])
            learned = merges[merge["rank"] - 1 - merge["twin"]]
            for key in ("left", "right", "count", "score"):
                assert step["candidates"][0][key] == learned[key]
            assert (step["tied"] > 1, step["merges"]) == (merge["tied"], len(merges))
        assert f"1 to {len(merges) + 1}" in cli.refused("step", name, "--at", len(merges) + 2)


def test_the_reason_names_the_tie_the_rival_or_the_end(cli):
    cli.add("aaabdaaabac")
    cli.train("t", "--preset", "plain", "--merges", 9, "--min-count", 2, "--ties", "least")
    assert "highest count, 4; the next best has 2" in cli.run("step", "t")
    assert "2 pairs share the highest count, 2" in cli.run("step", "t", "--at", 2)
    assert "No pair is left that occurs 2 times" in cli.run("step", "t", "--at", 4)
    cli.train("gain", "--preset", "plain", "--merges", 9, "--min-gain", 100)
    assert "below the minimum gain" in cli.run("step", "gain")


def test_the_corpus_may_be_renamed_but_not_removed(cli):
    cli.add("abab")
    cli.train("t", "--preset", "plain", "--merges", 1)
    cli.add("xy xy xy", "other")
    cli.run("rename", "corpus", "corpus", "renamed")
    assert cli.json("step", "t")["candidates"][0]["left"] == "a"
    cli.run("remove", "corpus", "renamed")
    assert "no longer in the project" in cli.refused("step", "t")


def test_the_longest_entry_may_double_at_every_step():
    stepper, _ = stepper_of(["a" * 2**15], merges=14)
    for done in range(15):
        step = stepper.at(done, Progress())
        assert step.speller.spell([step.candidates[0].left]) == ["a" * 2**done]


def test_a_word_of_a_light_corpus_shows_its_weighted_count(cli):
    cli.add("ab")
    cli.train("t", "--preset", "plain", "--merges", 0, "--corpus", "corpus:0.25")
    assert float(cli.lines("step", "t")[-1].split()[0]) == 0.25
