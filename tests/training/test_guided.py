"""Guided training learns nothing across a gold boundary, and is otherwise ordinary training."""

from itertools import pairwise
from random import Random

import pytest
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from tests.support.data import data_path
from tests.support.runs import batch_ids, merges_of, source_of, train_lines, train_texts
from tests.support.texts import random_settings
from workbench.analysis.morphology.scores import pair_predictions, score, score_tokenizer
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.corpus.gold.boundaries import Guide, cut_at
from workbench.corpus.gold.reading import Analysis, read_gold
from workbench.training.resolution import resolve


def guided(lines, rows, generalises=True, **given):
    guide = Guide("gold", rows, generalises=generalises)
    return train_texts(resolve(given), [source_of(lines)], Progress(), guide=guide)


def learned(run):
    ids = range(run.history.start_size, run.size)
    return [run.tokenizer.surface(token_id).data for token_id in ids]


@pytest.mark.slow
def test_czech_unigram_reaches_the_reference_values(tmp_path):
    rows, test = (
        read_gold(data_path("gold", "sigmorphon2022", f"ces.word.{name}.tsv"), Progress()).analyses
        for name in ("train", "test.gold")
    )
    words, given = [row.word for row in rows], {"algorithm": "unigram", "size": 4000}
    plain, taught = (
        score_tokenizer(run.tokenizer, test, Progress()).morphemes.f1
        for run in (train_lines(words, **given), guided(words, rows, **given))
    )
    assert taught >= 0.74

    def sentencepiece_f1(lines):
        """Only the first part of a word bears its space."""
        options = {"model_prefix": str(tmp_path / "m"), "vocab_size": 4000, "minloglevel": 2}
        options |= {"add_dummy_prefix": False, "remove_extra_whitespaces": False}
        SentencePieceTrainer.train(sentence_iterator=iter(lines), character_coverage=1, **options)
        cut = SentencePieceProcessor(str(tmp_path / "m.model")).encode
        pieces = (
            " ".join(cut(f" {row.word}", out_type=str)).replace("▁", "").split() for row in test
        )
        guesses = [Analysis(row.word, tuple(own)) for row, own in zip(test, pieces, strict=True)]
        return score(pair_predictions(test, guesses, Progress()), Progress()).morphemes.f1

    parts = [" " * (not k) + part for row in rows for k, part in enumerate(row.morphemes)]
    known = sentencepiece_f1(f" {word}" for word in words), sentencepiece_f1(parts)
    assert known == pytest.approx((0.267, 0.758), abs=0.01)
    assert (plain, taught) == pytest.approx(known, abs=0.015)  # our pruning also counts tokens


# Stems end in q and suffixes begin with x, so `qx` is across a boundary, and nowhere else.
# The rest is what normalizers rewrite, what splits break up, and what takes several bytes.
LETTERS = [*"abAB", "é", "e\u0301", "ﬁ", "İ", "я", "ي", "한", "中", "\u200c", "ि", "-", "'", "1"]


@pytest.mark.parametrize("seed", range(30))
def test_no_entry_is_learned_across_a_boundary(seed):
    random = Random(seed)

    def some():
        return "".join(random.choices(LETTERS, k=random.randrange(3)))

    stems, suffixes = [f"k{some()}q" for _ in range(5)], [f"x{some()}z" for _ in range(3)]
    rows = [Analysis(stem + end, (stem, end)) for stem in stems for end in suffixes]
    rows += [cut_at("kqxz", [2]), cut_at("kaqxz", [3])]
    forms = ["{}", "{}", "{},", "({})", "«{}».", "{}<s>"]
    words = [random.choice(forms).format(row.word) for row in rows * 4]
    words = [random.choice([word, word.replace("k", "K")]) for word in words]
    words += ["kq", "xz"] * 2
    random.shuffle(words)
    lines = [" ".join(words[at : at + 4]) for at in range(0, len(words), 4)]
    algorithm = ["bpe", "wordpiece", "unigram", "word", "ngram"][seed % 5]
    given = random_settings(random, [algorithm], size=900, min_count=1, replacements=())
    if algorithm == "ngram":
        given |= {"ngram": 2 + seed % 2}
    assert any(b"qx" in entry for entry in learned(train_lines(lines, **given)))
    assert [entry for entry in learned(guided(lines, rows, **given)) if b"qx" in entry] == []


def test_it_equals_training_on_the_morphemes():
    random = Random(0)
    words = ["".join(random.choices("abcя", k=random.randint(2, 7))) for _ in range(200)]
    rows = {
        word: cut_at(word, random.sample(range(1, len(word)), len(word) // 3)) for word in words
    }
    rows = dict(list(rows.items())[:120])
    parts = [part for word in words for part in (rows[word].morphemes if word in rows else [word])]
    for base in ("chars", "bytes"):
        given = {"preset": "plain", "base": base, "merges": 50, "ties": "first-seen"}
        run = guided(words, list(rows.values()), False, **given)
        assert merges_of(run) == merges_of(train_lines(parts, **given))


def test_counts_and_lengths_are_those_of_the_real_encoding_at_every_size():
    lines = ["unkind unkind nk nk nk nkin kind un"] * 2
    run = guided(lines, [cut_at("unkind", [2])], merges=9)
    for size in range(run.history.start_size, run.size + 1):
        prefix = run.prefix(size)
        ids = [token for line in batch_ids(prefix.tokenizer, lines) for token in line]
        assert prefix.counts.tolist() == [ids.count(token) for token in range(size)]
        assert prefix.history.tokens_per_word[-1] == len(ids) / 16


def test_words_are_found_whole_except_in_scripts_without_spaces():
    rows = [cut_at("unkind", [2]), cut_at("食べた", [2]), cut_at("食べた", [1])]
    run = guided(["sunkind 私は食べたよ"], rows, False, preset="plain", merges=30)
    tokens = run.tokenizer.encode("sunkind 私は食べたよ").tokens
    assert tokens == ["sunkind", "私は食", "べ", "たよ"]
    assert not any(
        a in "食べ" and b in "べた" for t in learned(run) for a, b in pairwise(t.decode())
    )


def test_a_guide_that_cannot_work_is_refused_or_noted():
    canonical = Analysis("went", ("go", "ed"))
    with pytest.raises(WorkbenchError, match="surface forms"):
        guided(["went"], [canonical], merges=1)
    notes = " ".join(guided(["went"], [canonical, cut_at("cats", [3])], merges=1).notes)
    assert "changed nothing" in notes and "1 row whose morphemes do not spell" in notes
