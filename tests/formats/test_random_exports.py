"""Any combination of settings must mean the same in Hugging Face's library."""

from random import Random

import pytest
from tokenizers import Tokenizer

from tests.support.files import dumps
from tests.support.runs import train_lines
from tests.support.texts import hostile_lines, random_settings


@pytest.mark.parametrize("seed", range(160))
def test_the_ids_and_the_decoded_text_are_the_same(seed):
    random = Random(seed)
    algorithm = ["bpe", "wordpiece", "unigram", "word"][seed % 4]
    lacking = ["suffix-separate", *["suffix"] * (algorithm == "wordpiece")]
    while (given := random_settings(random, [algorithm]))["boundary"] in lacking:
        pass
    check(random, given)


@pytest.mark.parametrize("algorithm", ["wordpiece", "bpe"])
@pytest.mark.parametrize("score", ["frequency", "ratio", "likelihood"])
def test_preset_bert(algorithm, score):
    check(Random(score), {"preset": "bert", "algorithm": algorithm, "score": score})


@pytest.mark.parametrize("boundary", ["none", "prefix", "suffix", "continuation"])
def test_added_tokens_that_are_not_ascii_on_a_base_of_bytes(boundary):
    added = {"protected": ("中", "aé", "a b"), "specials": ("¨´",)}
    check(Random(0), {"base": "bytes", "boundary": boundary, **added})


def check(random, given):
    ours = train_lines(hostile_lines(random, 150), size=700, **given).tokenizer
    theirs = Tokenizer.from_str(dumps(ours))
    lines = hostile_lines(random, 100, extra=["<s>", "</s>", "[SEP]", "Щ", "語"])
    for line in [*lines, "a" * 100, "a" * 101]:
        for template in (False, True):
            ids = ours.encode(line, template=template).ids
            assert ids == theirs.encode(line, add_special_tokens=template).ids, (given, line)
            assert ours.decode(ids) == theirs.decode(ids, skip_special_tokens=False), (given, line)
