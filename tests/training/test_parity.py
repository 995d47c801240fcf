"""Parity-aware BPE, whole characters and entries that span words, against plain Python."""

from collections import Counter
from itertools import product
from random import Random

import pytest
from tokenizers.pre_tokenizers import ByteLevel

from tests.support.runs import merges_of, source_of, train_lines
from tests.support.texts import sample_lines
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.tokenizer.spelling import symbols_to_bytes
from workbench.training.merging.reference import learn_merges, parity_merges
from workbench.training.merging.stepping import Stepper
from workbench.training.resolution import resolve
from workbench.training.start import prepare
from workbench.training.steering import Language
from workbench.training.train import learn

PARTS = ["ab", "aab", "abcdé中", ["a", "b", "#", "##", "##a"], ["a", "b", "</w>", "a</w>", ">"]]


def random_languages(random):
    """Each language's training words, and its steering words, in letters that training has."""
    parts = random.choice(PARTS)

    def words(distinct, most):
        own = random.sample(list(parts), random.randint(2, len(parts)))
        drawn = ["".join(random.choices(own, k=random.randint(1, 7))) for _ in range(distinct)]
        return [word for word in drawn for _ in range(random.randint(1, most))]

    count = random.randint(2, 4)
    training = [words(random.choice([2, 25]), random.choice([1, 4, 900])) for _ in range(count)]
    steering = [words(8, 3) for _ in range(count)]
    training[0] += [word for own in steering for word in set(own)]
    return training, steering


def steered(settings, training, steering):
    start = prepare(settings, [source_of([" ".join(words)]) for words in training], Progress())
    lines = [Strings.of([" ".join(words)]) for words in steering]
    return start.steered_by([(Language(f"L{k}", (k,)), own) for k, own in enumerate(lines)])


def random_run(random, **fixed):
    training, steering = random_languages(random)
    given = {
        "min_count": random.choice([1, 1, 2, 5]),
        "max_length": random.choice([None, None, 4]),
        "global_merges": random.choice([None, None, 1, 7]),
    }
    settings = resolve({"preset": "plain", "balance": "parity", "merges": 50, **given, **fixed})
    mark = "▁" if settings.boundary == "prefix" else ""
    counted = [
        [Counter(mark + w for w in words) for words in each] for each in (training, steering)
    ]
    return steered(settings, training, steering), parity_merges(*counted, settings)


@pytest.mark.parametrize(
    ("ties", "boundary"),
    list(product(["oldest", "greatest", "least"], ["none", "prefix", "continuation", "suffix"])),
)
def test_the_kernel_equals_the_reference(ties, boundary):
    random = Random(ties + boundary)
    for _ in range(8):
        start, expected = random_run(random, ties=ties, boundary=boundary)
        run = learn(start, Progress())
        served = run.history.steps["language"].tolist()
        found = [(*m[:3], m[4], turn) for m, turn in zip(merges_of(run), served, strict=True)]
        assert found == expected, start.settings


def test_stepping_shows_each_merge_and_whose_turn_it_was():
    random = Random(1)
    for _ in range(4):
        start, expected = random_run(random)
        stepper = Stepper(start, 3)
        for done, (left, right, count, tied, served) in enumerate(expected):
            step = stepper.at(done, Progress())
            best = step.candidates[0]
            assert step.speller.spell([best.left, best.right]) == [left, right]
            assert (best.count, best.tied) == (count, tied)
            assert step.language == (f"L{served - 1}" if served else "")


@pytest.mark.parametrize("score", ["frequency", "likelihood"])
@pytest.mark.parametrize("boundary", ["none", "suffix", "suffix-separate", "continuation"])
def test_whole_characters_equal_the_reference(score, boundary):
    random, spelling = Random(score + boundary), ByteLevel(add_prefix_space=False, use_regex=False)
    words = ["".join(random.choices("aé中丮一ی🦊", k=random.randint(1, 4))) for _ in range(60)]
    given = {"score": score, "boundary": boundary, "whole_characters": True, "base": "bytes"}
    run = train_lines(words, preset="plain", merges=40, **given)
    spelled = Counter(spelling.pre_tokenize_str(word)[0][0] for word in words)
    assert [m[:3] for m in merges_of(run)] == [m[:3] for m in learn_merges(spelled, run.settings)]


def test_no_entry_mixes_parts_of_characters():
    def mixed(**given):
        run = train_lines(sample_lines("ko", "zh"), preset="gpt2", size=1200, **given)
        entries = map(symbols_to_bytes, run.tokenizer.vocabulary.tokens)
        texts = [data.decode(errors="replace") for data in entries]
        return [text for text in texts if "\ufffd" in text and len(text) > 1]

    assert mixed()
    assert not mixed(whole_characters=True)


@pytest.mark.parametrize("preset", ["default", "gpt2"])
def test_entries_span_at_most_four_words_and_only_from_the_size_given(preset):
    lines = [*sample_lines("en"), *["one two three four five six 12 times"] * 30]
    run = train_lines(lines, preset=preset, size=900, span_words_from=600)
    tokenizer, plain = run.tokenizer, train_lines(lines, preset=preset, size=900)
    assert tokenizer.vocabulary.tokens[:600] == plain.tokenizer.vocabulary.tokens[:600]
    words = [len(tokenizer.decode([k]).split()) for k in range(run.size)]
    assert max(words[:600]) == 1
    assert max(words) == 4
    encoded = [tokenizer.encode(line).ids for line in lines]
    assert list(map(tokenizer.decode, encoded)) == lines
    assert sum(map(len, encoded)) == run.counts.sum() == run.history.steps["tokens"][-1]
    assert run.counts.sum() < plain.counts.sum()


@pytest.mark.parametrize("first_stage", [330, 5000])
def test_stepping_goes_on_across_words(first_stage):
    """With 5,000, the words run out of pairs first."""
    sources = [source_of(sample_lines("en")[:12] * 2)]
    settings = resolve({"merges": 400, "span_words_from": first_stage})
    run = learn(prepare(settings, sources, Progress()), Progress())
    assert any(" " in run.tokenizer.decode([k]).strip() for k in range(run.size))
    stepper = Stepper(prepare(settings, sources, Progress()), 1)
    for done, merge in enumerate(run.history.steps[["left", "right", "count"]].tolist()):
        best = stepper.at(done, Progress()).candidates[0]
        assert (best.left, best.right, best.count) == merge
