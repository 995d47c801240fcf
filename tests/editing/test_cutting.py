"""Words cut as the user asks, judged by the exported file in tokenizers."""

from dataclasses import replace
from itertools import accumulate
from random import Random

import numpy as np
import pytest
from tokenizers import Tokenizer

from tests.support.data import GPT2, MBERT, T5, published
from tests.support.files import dumps
from tests.support.runs import batch_ids, train_lines
from tests.support.texts import sample_lines
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.editing.cutting.words import cut_as_asked
from workbench.editing.draft import Draft
from workbench.project.project import Project

KINDS = {
    "bpe": {},
    "bpe-bytes": {"preset": "gpt2"},
    "bpe-continuation": {"boundary": "continuation"},
    "wordpiece": {"preset": "bert"},
    "wordpiece-bytes": {"algorithm": "wordpiece", "base": "bytes"},
    "unigram": {"preset": "sentencepiece"},
    "unigram-bytes": {"algorithm": "unigram", "base": "bytes"},
}
LINES = sample_lines("en", "fa", "de")
WORDS = sorted({word for line in LINES for word in line.split() if word.isalpha()})
WORDS += ["kitaplardan", "книгами", "ქართველები"] * 50


def random_cut(random):
    """With no pair of letters twice, so that some vocabulary can give it."""
    while True:
        word = random.choice(WORDS)
        pairs = [word[at : at + 2].lower() for at in range(len(word) - 1)]
        if len(pairs) == len(set(pairs)) > 1:
            cuts = sorted(random.sample(range(1, len(word)), random.randrange(3)))
            return [word[a:b] for a, b in zip([0, *cuts], [*cuts, len(word)], strict=True)]


def check_export(draft, morphemes):
    theirs = Tokenizer.from_str(dumps(draft.tokenizer))
    for before in ("", "and "):
        text = before + "".join(morphemes)
        found = theirs.encode(text + " so", add_special_tokens=False)
        ends = [end for _, end in found.offsets if len(before) < end <= len(text)]
        assert ends == list(accumulate(map(len, morphemes), initial=len(before)))[1:], found.tokens
        assert found.ids == draft.tokenizer.encode(text + " so").ids
    return theirs


def cut(run, *typed):
    return cut_as_asked(Draft.of(run), typed, Progress()).restored()


@pytest.mark.parametrize("kind", KINDS)
def test_any_cut_of_any_word_is_what_the_export_gives(kind):
    random, run = Random(kind), train_lines(LINES, size=1200, **KINDS[kind])
    for _ in range(25):
        morphemes = random_cut(random)
        draft = cut(run, "|".join(morphemes))
        check_export(draft, morphemes)
        old, new = run.tokenizer.tokens, draft.tokenizer.tokens
        assert all(now in (then, "") for then, now in zip(old, new, strict=False))


@pytest.mark.parametrize("kind", KINDS)
def test_several_words_are_cut_in_one_edit(kind):
    words = ["th|ere", "hou|se", "wi|th|out", "کتاب|ها", "un|d"]
    draft = cut(train_lines(LINES, size=1200, **KINDS[kind]), *words)
    for word in words:
        check_export(draft, word.split("|"))


@pytest.mark.parametrize("option", ["ignore_merges", "tiers"])
def test_the_kinds_of_bpe_that_only_imports_have(option):
    random, run = Random(option), train_lines(LINES, size=1200, preset="gpt2")
    model, steps = run.tokenizer.model, run.history.steps.copy()
    if option == "tiers":
        steps["tier"] = np.arange(len(steps)) // 3
    model = replace(model, ignore_merges=option != "tiers").with_entries(model.vocabulary, steps)
    tokenizer, history = replace(run.tokenizer, model=model), replace(run.history, steps=steps)
    run = replace(run, tokenizer=tokenizer, history=history)
    for morphemes in [["t", "he"], ["an", "d"], *(random_cut(random) for _ in range(15))]:
        edited, text = cut(run, "|".join(morphemes)).tokenizer, " " + "".join(morphemes)
        (ids,) = batch_ids(edited, [text])
        assert [edited.decode([each]).strip() for each in ids] == morphemes


def test_a_common_merge_is_forestalled_rather_than_undone():
    run = train_lines(["king " * 9 + "kings liking walking"], preset="plain", merges=6)
    assert run.tokenizer.encode("walking").tokens[-1] == "king"
    edited = cut(run, "walk|ing").tokenizer
    assert edited.encode("walking king kings").tokens == [
        *("walk", "ing"),
        *run.tokenizer.encode("king kings").tokens,
    ]


def test_an_entry_that_was_built_on_an_undone_merge_is_made_in_another_way():
    run = train_lines(
        ["ab ab ab ab ab abc abc abc cd cd abcd"], preset="plain", merges=4, min_count=1
    )
    assert run.tokenizer.tokens[-4:] == ["ab", "abc", "cd", "abcd"]
    assert cut(run, "ab|c").tokenizer.encode("abc abcd").tokens == ["ab", "c", "abcd"]


def test_repeated_letters_are_joined_in_an_order_that_spares_the_cut():
    run = train_lines(["ab ab abc"], preset="plain", merges=1)
    assert cut(run, "abc|a|b").tokenizer.encode("abcab").tokens == ["abc", "a", "b"]


@pytest.mark.parametrize(
    ("given", "words", "reason"),
    [
        ({"preset": "plain"}, ["ab|a|b"], "No edit was found"),
        ({"algorithm": "wordpiece"}, ["x|ab|a|b"], "No edit was found"),
        ({"algorithm": "unigram"}, ["x|ab|a|b"], "No edit was found"),
        ({}, ["a|bc", "ab|c"], "cut one word in two ways"),
        ({}, ["a||b"], "has an empty piece"),
        ({"preset": "bert"}, ["k'i|che"], r"nearest cut that an edit can give is “k\|'\|i\|che”"),
        ({"normalize": ("nfc",)}, ["cafe|\u0301s"], "makes one character"),
    ],
)
def test_a_cut_that_no_vocabulary_gives_is_refused(given, words, reason):
    with pytest.raises(WorkbenchError, match=reason):
        cut(train_lines(sample_lines("en"), size=500, **given), *words)


@pytest.mark.slow
@pytest.mark.parametrize("repository", [GPT2, MBERT, T5])
def test_published_tokenizers_cut_as_asked_and_other_words_as_before(cli, repository):
    cli.run("import", published(repository), "--name", "parent")
    run = Project.open(cli.project).tokenizers.load("parent")
    words = ["kitap|lar|dan", "un|believ|able", "کتاب|ها", "사과|를"]
    draft = cut(run, *words)
    for word in words:
        check_export(draft, word.split("|"))
    english = [line for line in sample_lines("en") if "believab" not in line]
    before, after = (sum(map(len, batch_ids(each.tokenizer, english))) for each in (run, draft))
    assert after == before
