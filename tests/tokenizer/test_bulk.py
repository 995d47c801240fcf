"""The kernels' encoders against the plain ones."""

from random import Random

import pytest

from tests.support.runs import bulk_ids, train_lines
from tests.support.texts import SPECIALS, hostile_lines, random_settings


@pytest.mark.parametrize("seed", range(80))
def test_random_settings_on_hostile_text(seed):
    random = Random(seed)
    given = random_settings(random)
    tokenizer = train_lines(hostile_lines(random, 150), size=700, **given).tokenizer
    lines = hostile_lines(random, 120, extra=[*SPECIALS, *"Щ語\n\r\0"])
    for line, ids in zip(lines, bulk_ids(tokenizer, lines), strict=True):
        assert ids == tokenizer.encode(line).ids, (given, line)


@pytest.mark.parametrize("algorithm", ["bpe", "unigram"])
def test_long_words_and_runs_of_one_letter(algorithm):
    random = Random(0)
    lines = ["".join(random.choices("aab", k=size)) for size in (30, 70, 300, 5000)]
    lines += ["a" * size for size in range(70)]
    tokenizer = train_lines(lines, algorithm=algorithm, size=330).tokenizer
    assert bulk_ids(tokenizer, lines) == [tokenizer.encode(line).ids for line in lines]


@pytest.mark.parametrize("lines", [[], [""], ["", "", ""], ["<s>"], [" "]])
def test_texts_without_ordinary_words(lines):
    tokenizer = train_lines(["a b"], split="whitespace", merges=0).tokenizer
    assert bulk_ids(tokenizer, lines) == [tokenizer.encode(line).ids for line in lines]
