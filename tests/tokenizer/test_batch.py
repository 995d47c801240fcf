"""The kernels' encoders against the plain ones."""

from base64 import b64encode
from random import Random

import numpy as np
import pytest

from tests.support.runs import batch_ids, check_places, train_lines
from tests.support.texts import CHOICES, SPECIALS, hostile_lines, random_settings
from workbench.core.packed.strings import Strings
from workbench.formats.sentencepiece_model.charsmaps import compile_rules
from workbench.tokenizer.batch.normalize import normalize
from workbench.tokenizer.batch.surfaces import surfaces
from workbench.tokenizer.charsmap import CharsMap
from workbench.training.choices import BOUNDARY_NAMES


@pytest.mark.parametrize("seed", range(80))
def test_random_settings_on_hostile_text(seed):
    random = Random(seed)
    check(random, random_settings(random))


@pytest.mark.parametrize(
    ("algorithm", "boundary"),
    [
        *(("wordpiece", boundary) for boundary in BOUNDARY_NAMES),
        *(("ngram", boundary) for boundary in ("prefix", "suffix", "continuation", "none")),
        *(("word", boundary) for boundary in ("prefix", "none")),
    ],
)
def test_longest_match_and_the_baselines_at_every_boundary(algorithm, boundary):
    random = Random(algorithm + boundary)
    for _ in range(4):
        check(random, random_settings(random, [algorithm], boundary=boundary))


def check(random, given):
    tokenizer = train_lines(hostile_lines(random, 150), size=700, **given).tokenizer
    lines = hostile_lines(random, 120, extra=[*SPECIALS, *"Щ語\n\r\0"])
    for line, ids in zip(lines, batch_ids(tokenizer, lines), strict=True):
        assert ids == tokenizer.encode(line).ids, (given, line)
    check_places(tokenizer, lines)
    data, before, after = surfaces(tokenizer)
    for token_id, surface in enumerate(map(tokenizer.surface, range(len(data)))):
        found = data.raw(token_id), before[token_id], after[token_id]
        assert found == (surface.data, bool(surface.before), bool(surface.after)), given


@pytest.mark.parametrize(
    "given",
    [{}, {"algorithm": "unigram"}, {"algorithm": "wordpiece"}, {"preset": "bert"}, {"ngram": 3}],
)
def test_long_words_and_runs_of_one_letter(given):
    random = Random(0)
    lines = ["".join(random.choices("aab", k=size)) for size in (30, 70, 100, 101, 300, 5000)]
    lines += ["a" * size for size in range(70)]
    tokenizer = train_lines(lines, size=330, **given).tokenizer
    assert batch_ids(tokenizer, lines) == [tokenizer.encode(line).ids for line in lines]


@pytest.mark.parametrize("lines", [[], [""], ["", "", ""], ["<s>"], [" "]])
@pytest.mark.parametrize("algorithm", CHOICES["algorithm"])
def test_texts_without_ordinary_words(lines, algorithm):
    tokenizer = train_lines(["a b"], split="whitespace", algorithm=algorithm, size=300).tokenizer
    check_places(tokenizer, lines)
    assert batch_ids(tokenizer, lines) == [tokenizer.encode(line).ids for line in lines]


@pytest.mark.parametrize("reading", ["sentencepiece", "hugging-face"])
@pytest.mark.parametrize("seed", range(10))
def test_random_character_maps_on_clusters_of_every_length(seed, reading):
    random, letters = Random(seed), "aeéя한ក🦊\r\n\u0301\u0323\u17b6\u200d\u0600\u1161\U000e0100"

    def text(most):
        return "".join(random.choices(letters, k=random.randint(1, most)))

    step = CharsMap(
        b64encode(compile_rules({text(3): text(2) + "x" for _ in range(25)})).decode(), reading
    )
    texts = ["", *(text(5) for _ in range(1000))]
    found = normalize(step, Strings.of(texts), np.ones(len(texts), np.bool_))
    assert list(found) == list(map(step.rewrite, texts))
