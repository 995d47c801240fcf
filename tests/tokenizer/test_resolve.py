"""Inherited settings adapt; only a conflict between given ones is refused."""

from random import Random

import pytest

from tests.support.texts import random_settings
from workbench.base.errors import WorkbenchError
from workbench.tokenizer.resolve import given_in, resolve


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"base": "bytes"}, {"byte_fallback": False, "boundary": "none"}),
        ({"boundary": "suffix"}, {"byte_fallback": False}),
        ({"preset": "gpt2", "coverage": 0.9}, {"base": "chars", "unknown": "<unk>"}),
        ({"preset": "subword-nmt", "algorithm": "unigram"}, {"boundary": "prefix"}),
        ({"preset": "sentencepiece", "merges": 3}, {"algorithm": "bpe"}),
        ({"specials": ("<pad>",)}, {"specials": ("<unk>", "<pad>")}),
    ],
)
def test_inherited_settings_adapt(given, expected):
    settings = resolve(given)
    assert {name: getattr(settings, name) for name in given | expected} == given | expected


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"base": "bytes", "byte_fallback": True}, "already bytes"),
        ({"algorithm": "unigram", "boundary": "suffix"}, "prefix or none"),
        ({"algorithm": "unigram", "ties": "least"}, "--ties is for bpe"),
        ({"normalize": ("nfc", "nfd")}, "one Unicode form"),
        ({"normalize": ("lowercas",)}, "Did you mean “lowercase”"),
        ({"split": "regex:("}, "not valid"),
        ({"coverage": float("nan")}, "Coverage"),
        ({"min_count": 0}, "at least 1"),
        ({"specials": ("<0x41>",)}, "already spells"),
    ],
)
def test_conflicts_and_bad_values_are_refused(given, cause):
    with pytest.raises(WorkbenchError, match=cause):
        resolve(given)


def test_any_settings_can_be_given_again():
    random = Random(0)
    for _ in range(100):
        settings = resolve(random_settings(random))
        assert resolve(given_in(settings)) == settings
