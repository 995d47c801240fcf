"""Scores against gold: the published figures, and brute force for the rest."""

from collections import Counter
from functools import cache
from itertools import pairwise
from random import Random
from unicodedata import normalize

import pytest

from tests.support.data import data_path
from tests.support.runs import train_lines
from workbench.analysis.morphology import scores as morphology
from workbench.analysis.morphology.blame import blame
from workbench.analysis.morphology.cuts import cut_words
from workbench.core.progress import Progress
from workbench.corpus.gold.boundaries import boundaries, cut_at
from workbench.corpus.gold.reading import Analysis, read_gold


@cache
def sigmorphon(name):
    gzipped = ".gz" * ("eng" in name)
    return read_gold(
        data_path("gold", "sigmorphon2022", f"{name}.tsv{gzipped}"), Progress()
    ).analyses


def rows_of(*words):
    return [Analysis(word.replace("|", ""), tuple(word.split("|"))) for word in words]


@pytest.mark.parametrize(
    ("name", "published"),
    [
        ("ces.word.dev.Wordpiece", (22.10, 19.72, 20.84, 2.94)),
        ("ces.word.test.ULM", (27.56, 20.81, 23.71, 2.40)),
        ("ces.word.test.Morfessor", (33.54, 26.23, 29.43, 2.17)),
        ("eng.word.test.ULM", (27.32, 39.57, 32.32, 2.41)),
        ("eng.word.test.Morfessor", (31.47, 46.86, 37.65, 2.16)),
        ("mon.word.test.ULM", (23.65, 28.42, 25.82, 2.82)),
        ("mon.word.test.Morfessor", (38.60, 37.03, 37.80, 2.24)),
    ],
)
def test_the_published_sigmorphon_scores(name, published):
    gold = sigmorphon(name.rpartition(".")[0].replace("test", "test.gold"))
    attempts = morphology.pair_predictions(gold, sigmorphon(f"predictions/{name}"), Progress())
    score = morphology.score(attempts, Progress()).morphemes
    found = (100 * score.precision, 100 * score.recall, 100 * score.f1)
    distance = morphology.mean_distance(attempts, Progress())
    assert (*found, distance) == pytest.approx(published, abs=0.00501)


def test_single_characters_score_as_the_baseline_and_are_called_shredding():
    gold = sigmorphon("ces.word.test.gold")
    baseline = morphology.score_baseline(gold, Progress())
    assert round(100 * baseline.morphemes.f1, 1) == 28.3
    assert baseline.boundaries.recall == 1
    characters = train_lines([row.word for row in gold], merges=0).tokenizer
    scores = morphology.score_tokenizer(characters, gold, Progress())
    assert scores == baseline
    assert "cutting so often" in morphology.warnings(scores, baseline)[0]


def test_rows_without_boundaries_are_counted_by_reason():
    rows = [
        *rows_of("un|kind", "ice| |cream"),
        Analysis("happiness", ("happy", "ness")),
        Analysis("Cats", ("cat", "s")),
        Analysis("می\u200cرود", ("می", "رود")),
        Analysis("été", ("e\u0301t", "e\u0301")),
        Analysis("tries", ("try", "s")),
    ]
    assert morphology.left_out_reasons(rows, Progress()) == {
        "underlying forms": 2,
        "capitals differ": 1,
        "spaces or invisible characters differ": 1,
        "letters composed differently": 1,
    }
    baseline = morphology.score_baseline(rows, Progress())
    # A cut beside a space is not inside a word.
    assert (baseline.left_out, baseline.boundaries) == (5, morphology.Score(1, 5 + 2 + 4, 1))


@pytest.mark.parametrize(
    ("given", "gold", "cuts", "pieces"),
    [
        ({"preset": "bert"}, "می\u200c|رود", [3], ["می", "رود"]),  # ZWNJ is deleted,
        ({"preset": "bert"}, "می|\u200cرود", [2], ["می", "رود"]),  # so either side of it is right
        ({"normalize": ("lowercase",)}, "UN|kind", [2], ["un", "kind"]),
        ({"normalize": ("nfd",)}, "사과|를", [2], ["사과", "를"]),
        ({"preset": "gpt2"}, "un|é", [2, 2.5], ["un", "‹C3›", "‹A9›"]),
        ({"preset": "subword-nmt"}, "un|kind", [2], ["un", "kind"]),
    ],
)
def test_cuts_are_offsets_into_the_gold_word(given, gold, cuts, pieces):
    words = ["می", "بارود", "کرود", "میز", "un", "unb", "akind", "bkind", "사과", "나를", "너를"]
    tokenizer = train_lines(
        [" ".join(["x", "un", "una", *words])] * 2, merges=60, **given
    ).tokenizer
    (attempt,) = cut_words(tokenizer, rows_of(gold), Progress())
    assert (list(attempt.cuts), attempt.right) == (cuts, 1)
    assert [normalize("NFC", piece) for piece in attempt.readable_pieces] == pieces


def test_a_cut_on_the_other_side_of_a_zwnj_is_wrong_and_pointed_out():
    gold = rows_of(*["کتاب\u200c|ها"] * 4, "un|kind")
    guesses = rows_of("کتاب|\u200cها", "کتاب|\u200c|ها", "کتاب\u200c|ها", "کتاب\u200cها", "unk|ind")
    attempts = morphology.pair_predictions(gold, guesses, Progress())
    (warning,) = morphology.zwnj_warnings(attempts, morphology.score(attempts, Progress()))
    assert warning.startswith("At 1 of its 3 missed boundaries")
    assert morphology.zwnj_warnings(attempts[1:], morphology.score(attempts[1:], Progress())) == []


def blame_by_replaying(tokenizer, rows):
    """Apply the merges in order, noting each that closes a gold boundary."""
    missed, uses = Counter(), Counter()
    tokens, to_bytes = tokenizer.vocabulary.tokens, tokenizer.decoder.byte_level
    merges = [(tokens[left], tokens[right]) for left, right, _ in tokenizer.model.merges.tolist()]
    for row in rows:
        ((word, _),) = tokenizer.words(" " + row.word, initial=False)
        size = (lambda text: len(text.encode())) if to_bytes else len
        lead = len(word.text) - size(row.word)
        gold = {lead + size(row.word[:at]) for at in boundaries(row)}
        parts = [(tokens[p.id], p.start) for p in tokenizer.model.symbols(word.text)]
        for rank, pair in enumerate(merges, 1):
            while found := [k for k, (a, b) in enumerate(pairwise(parts)) if (a[0], b[0]) == pair]:
                at = found[0]
                uses[rank] += 1
                missed[rank] += parts[at + 1][1] in gold
                parts[at : at + 2] = [(pair[0] + pair[1].removeprefix("##"), parts[at][1])]
    return {rank: (count, uses[rank]) for rank, count in missed.items() if count}


@pytest.mark.parametrize(
    "given",
    [
        {},
        {"preset": "gpt2"},
        {"normalize": ("lowercase",), "boundary": "continuation", "algorithm": "bpe"},
        {"preset": "subword-nmt"},
        {"algorithm": "unigram"},
        {"preset": "bert"},
    ],
    ids=str,
)
def test_each_missed_boundary_is_blamed_once(given):
    random = Random(1)
    words = ["".join(random.choices("aabAяé한", k=random.randint(2, 8))) for _ in range(150)]
    rows = [cut_at(word, random.sample(range(1, len(word)), len(word) // 3)) for word in words]
    lines = [" ".join(words)]
    size = len(train_lines(lines, **given | {"algorithm": "bpe"}, merges=40).tokenizer.vocabulary)
    tokenizer = train_lines(lines, **given, size=size).tokenizer
    attempts = cut_words(tokenizer, rows, Progress())
    culprits = blame(tokenizer, attempts, Progress())
    cuts = morphology.score(attempts, Progress()).boundaries
    missed = [culprit.missed for culprit in culprits]
    assert sum(missed) == cuts.gold - cuts.matches > 0
    assert missed == sorted(missed, reverse=True)
    if tokenizer.model.algorithm == "bpe":
        assert {c.rank: (c.missed, c.uses) for c in culprits} == blame_by_replaying(tokenizer, rows)
        return
    spanning = Counter(
        token.id
        for row in rows
        for token in tokenizer.place(row.word)
        for at in boundaries(row)
        if token.start < at < token.end
    )
    assert {culprit.id: culprit.missed for culprit in culprits} == spanning
