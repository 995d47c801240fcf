"""Our merges against those of Hugging Face's `BpeTrainer`."""

import json

import pytest
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

from tests.support.data import corpus_lines, corpus_path

SIZE = 8000


def their_model(preset, lines):
    tokenizer = Tokenizer(models.BPE())
    if preset == "plain":
        tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
        options = {"special_tokens": ["<unk>"], "min_frequency": 1}
    else:
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        options = {"special_tokens": ["<|endoftext|>"], "min_frequency": 2}
        options["initial_alphabet"] = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=SIZE, show_progress=False, **options)
    tokenizer.train_from_iterator(lines, trainer)
    return json.loads(tokenizer.to_str())["model"]


@pytest.mark.parametrize("preset", ["plain", "gpt2"])
@pytest.mark.parametrize("language", ["ko", "fa_ud", "de"])
def test_the_merges_and_ids_are_the_same(cli, language, preset):
    cli.run("add", corpus_path(language))
    assert cli.train("t", "--preset", preset, "--size", SIZE)["size"] == SIZE
    theirs = their_model(preset, corpus_lines(language))
    assert [[m["left"], m["right"]] for m in cli.json("merges", "t")] == theirs["merges"]
    assert {entry["token"]: entry["id"] for entry in cli.json("vocab", "t")} == theirs["vocab"]
