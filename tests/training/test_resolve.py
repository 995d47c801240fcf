"""Inherited settings adapt; only a conflict between given ones is refused."""

from random import Random

import pytest

from tests.support.texts import CHOICES, random_settings
from workbench.core.errors import WorkbenchError
from workbench.training.resolution import (
    _LAST_RULES,
    _RULES,
    all_options,
    given_in,
    resolve,
    resolve_like,
)
from workbench.training.trainers import TRAINERS


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"base": "bytes"}, {"byte_fallback": False, "boundary": "none"}),
        ({"boundary": "suffix"}, {"byte_fallback": False}),
        ({"preset": "gpt2", "coverage": 0.9}, {"base": "chars", "unknown": "<unk>"}),
        ({"preset": "subword-nmt", "algorithm": "unigram"}, {"boundary": "prefix"}),
        ({"preset": "sentencepiece", "merges": 3}, {"algorithm": "bpe"}),
        ({"specials": ("<pad>",)}, {"specials": ("<unk>", "<pad>")}),
        ({"algorithm": "wordpiece"}, {"boundary": "continuation", "byte_fallback": False}),
        ({"preset": "bert", "byte_fallback": True}, {"algorithm": "bpe", "boundary": "prefix"}),
        ({"preset": "gpt2", "algorithm": "wordpiece"}, {"base": "bytes", "unknown": "<unk>"}),
        ({"preset": "gpt2", "algorithm": "word"}, {"base": "chars"}),
        ({"preset": "gpt2", "transliterate": True}, {"base": "chars"}),
        ({"preset": "gpt2", "alphabet": "é"}, {"base": "chars"}),
        ({"preset": "bert", "algorithm": "word"}, {"boundary": "prefix"}),
        ({"preset": "sentencepiece", "transliterate": False}, {"algorithm": "unigram"}),
        ({"algorithm": "word", "transliterate": False, "alphabet": ""}, {"byte_fallback": False}),
        ({"min_gain": 0.0}, {"score": "likelihood"}),
        ({"shortlist": 5}, {"algorithm": "ngram"}),
        ({"start_token": "[go]"}, {"specials": ("[go]", "<unk>", "<s>", "</s>")}),
    ],
)
def test_inherited_settings_adapt(given, expected):
    settings = resolve(given)
    assert {name: settings[name] for name in given | expected} == given | expected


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
        ({"replacements": (("", "a"),)}, "the text that it replaces"),
        ({"protected": (" a",)}, "cannot be protected"),
        ({"protected": ("<s>",)}, "cannot be protected"),
        ({"protected": ("",)}, "empty"),
        ({"min_gain": float("nan")}, "must be a number"),
        ({"ngram": 0}, "at least 1"),
        ({"shortlist": 10, "size": 10}, "less than the size"),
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
        assert resolve_like(settings, {}) == settings


@pytest.mark.parametrize("algorithm", CHOICES["algorithm"])
def test_any_settings_adapt_to_another_algorithm(algorithm):
    random = Random(algorithm)
    for _ in range(15):
        model = resolve(random_settings(random))
        settings = resolve_like(model, {"algorithm": algorithm})
        assert settings.algorithm == algorithm
        for name in ("split", "normalize", "replacements", "protected", "word_counts"):
            assert getattr(settings, name) == getattr(model, name)


CONFLICTS = [
    ("--base bytes --byte-fallback", "already bytes"),
    ("--base bytes --coverage 0.9", "Coverage leaves out"),
    ("--base bytes --alphabet é", "An alphabet adds"),
    ("--algorithm wordpiece --byte-fallback", "Only BPE and Unigram"),
    ("--algorithm word --base bytes", "not of bytes"),
    ("--transliterate --base bytes", "letter to letter"),
    ("--transliterate --normalize nfd", "composed letters"),
    ("--min-gain 1 --score ratio", "needs that score"),
    ("--algorithm word --boundary suffix", "no inside to mark"),
    ("--algorithm ngram --boundary suffix-separate", "Nothing would join"),
    ("--algorithm unigram --boundary continuation", "Unigram cuts plain text"),
    ("--algorithm ngram --ngram 1001", "limited to 1,000"),
    ("--algorithm ngram --shortlist 500", "less than the size"),
    ("--byte-fallback --boundary suffix", "Bytes cannot carry"),
    ("--algorithm word --balance parity", "leaving words unknown"),
    ("--global-merges 5 --balance equal", "need the balance parity"),
    ("--balance parity --score ratio", "commonest pair"),
    ("--balance parity --ties first-seen", "seen first"),
    ("--whole-characters --base chars", "whole already"),
    ("--span-words-from 400 --boundary continuation --no-byte-fallback", "holds their spaces"),
    ("--span-words-from 400 --split none", "first split them"),
    ("--span-words-from 400 --transliterate", "cannot follow entries"),
]
FOREIGN_TO_WORDS = [
    *("--ties least", "--score ratio", "--min-gain 0", "--merges 0", "--transliterate"),
    *("--max-length 3", "--coverage 0.9", "--alphabet a", "--ngram 3", "--shortlist 0"),
    *("--global-merges 5", "--whole-characters", "--span-words-from 400"),
]


def test_the_command_line_refuses_every_conflict_with_its_reason(cli):
    cli.add("red fox")

    def refusal(options):
        return cli.refused("train", "--name", "t", "--size", 500, *options.split())

    rules = [*_RULES, *(rule for each in TRAINERS.values() for rule in each.rules), *_LAST_RULES]
    unmet = {rule.reason for rule in rules}
    for options, cause in CONFLICTS:
        told = refusal(options)
        (reason,) = (reason for reason in unmet if reason in told)
        assert cause in reason
        unmet.remove(reason)
    assert not unmet
    reasons = {option.spelled: option.only_for for option in all_options().values()}
    for option in FOREIGN_TO_WORDS:
        flag = option.split()[0]
        assert f"{reasons.pop(flag)}, so {flag} is for" in refusal(f"--algorithm word {option}")
    assert not any(reasons.values())
