"""The classes of entries against published values, Hugging Face's encoder and brute force."""

import unicodedata
from collections import Counter
from itertools import product
from random import Random

import numpy as np
import pytest
import regex
from tokenizers import Tokenizer as Peer
from tokenizers.models import Unigram

from tests.support.data import GPT2, MBERT, published
from tests.support.runs import train_lines
from tests.support.texts import sample_lines
from workbench.analysis.health.check import check_health
from workbench.analysis.health.classes import scaffold
from workbench.core.errors import Cancelled
from workbench.core.progress import Progress
from workbench.core.unicode.scripts import main_scripts
from workbench.formats.interface import Choices
from workbench.project.importing import open_tokenizer
from workbench.training.typed import typed_tokenizer


def classes_of(run):
    """The tokens of each class, without a corpus."""
    found = check_health(run, [], Progress()).classes
    return {key: run.tokenizer.spell(np.flatnonzero(each.flags)) for key, each in found.items()}


def imported(repository):
    return open_tokenizer(published(repository), None, Choices(), [], Progress()).run


def test_gpt2_has_its_partial_entries_and_no_unreachable_one():
    found = classes_of(imported(GPT2))
    assert len(found["partial"]) == 344
    assert sum(len(token) > 1 for token in found["partial"]) == 216
    assert found["unreachable"] == []
    assert found["glued"] == []  # its split lets only the apostrophe of 's touch a letter


def test_multilingual_bert_cannot_reach_its_continuing_ideographs():
    found = classes_of(imported(MBERT))["unreachable"]
    assert sum(bool(regex.fullmatch(r"##\p{Han}", token)) for token in found) == 6775
    assert {"##,", "[unused1]"} <= set(found) and "##ing" not in found
    peer = Peer.from_file(str(published(MBERT)))
    texts = [left + token.removeprefix("##") for token in found[::7] for left in ("", "q", "ж")]
    assert not {t for each in peer.encode_batch(texts) for t in each.tokens} & set(found)


def produced_by_short_texts(tokenizer, letters, longest):
    texts = ("".join(t) for n in range(1, longest + 1) for t in product(letters, repeat=n))
    return {token.id for text in (" ", *texts) for token in tokenizer.place(text)}


def never_produced(run, letters, longest):
    tokenizer, tokens = run.tokenizer, run.tokenizer.vocabulary.tokens
    produced = set(tokenizer.spell(produced_by_short_texts(tokenizer, letters, longest)))
    return [token for token in tokens if token not in produced and token not in tokenizer.added]


@pytest.mark.parametrize("boundary", ["prefix", "continuation", "suffix", "suffix-separate"])
def test_unreachable_pieces_and_merges_are_those_that_no_short_text_gives(boundary):
    random, found = Random(boundary), 0
    before = "##" * (boundary == "continuation")
    for _ in range(3):
        bodies = ["".join(random.choices("aabbA.", k=random.randint(1, 3))) for _ in range(14)]
        marks = {"prefix": "▁{}", "continuation": "##{}"}.get(boundary, "{}</w>")
        pieces = dict.fromkeys(random.choice([marks, "{}"]).format(b) for b in [*bodies, *"ab"])
        made, merges = [before + "a", before + "b"], {}
        for _ in range(9):
            left, right = random.choice([*made, "a"]), random.choice(made)
            if len((token := left + right.removeprefix(before)).removeprefix(before)) <= 3:
                merges[f"{left} {right}"] = None
                made += [token] * token.startswith(before)
        given = {"boundary": boundary, "normalize": ("lowercase",), "split": "words"}
        for kind, listed in (("pieces", pieces), ("merges", merges)):
            run = typed_tokenizer("\n".join(listed), kind, given)
            expected = never_produced(run, "ab.", 5)
            assert classes_of(run)["unreachable"] == expected, (kind, list(listed))
            found += len(expected)
    assert found


@pytest.mark.parametrize(
    "given",
    [
        {"algorithm": "unigram", "size": 16, "max_length": 3},
        {"algorithm": "wordpiece", "size": 24, "max_length": 3},
        {"algorithm": "ngram", "ngram": 2, "size": 30, "boundary": "continuation"},
        {"algorithm": "bpe", "size": 24, "max_length": 3, "split": "none"},
    ],
    ids=lambda given: given["algorithm"],
)
def test_trained_entries_are_reachable_as_brute_force_says(given):
    random = Random(1)
    lines = ["".join(random.choices("aab ", k=9)) for _ in range(40)]
    run = train_lines(lines, byte_fallback=False, **given)
    assert classes_of(run)["unreachable"] == never_produced(run, "ab ", 6)


def test_a_piece_that_scores_below_its_parts_is_unreachable(tmp_path):
    scores = {"<unk>": 0, "a": -1, "b": -1, "ab": -3, "ba": -1.5, "bab": -2.6, "bb": -1.9}
    Peer(Unigram(list(scores.items()), 0)).save(str(tmp_path / "tokenizer.json"))
    run = open_tokenizer(tmp_path / "tokenizer.json", None, Choices(), [], Progress()).run
    assert [t for t in classes_of(run)["unreachable"] if t != "<unk>"] == ["ab", "bab"]


def test_spelling_classes_respect_how_languages_are_written():
    ordinary = [
        "食べる",
        "東京タワーへ",
        "大韓민국",
        "می\u200cرود",
        "کتابـها",
        "नहीं",
        "二〇",
        "1.5",
    ]
    expected = {
        "mixed-script": ["pаy", "Tシャツ", "한あ"],
        "glued": ["word,", "##3rd", "ها\u200c،", "e\u0301.", "سال۱"],
        "mark-first": ["##ों", "\u0301x"],
        "duplicate": ["The", "the", "##ﬁ", "##FI", "é", "e\u0301"],
    }
    listed = [*ordinary, "##the", "fi", *(t for tokens in expected.values() for t in tokens)]
    found = classes_of(typed_tokenizer("\n".join(listed), "pieces", {}))
    for key, tokens in expected.items():
        assert [token for token in found[key] if token in listed] == tokens


@pytest.mark.parametrize("preset", ["default", "gpt2"])
def test_scaffold_and_duplicates_by_brute_force(preset):
    lines = sample_lines("en", "fa")
    run = train_lines(lines, preset=preset, size=900)
    tokenizer, uses, as_part = run.tokenizer, Counter(), Counter()

    def count(node):
        for part in node.parts:
            as_part[part.piece.id] += bool(part.parts)
            count(part)

    for word in (word for line in lines for word in tokenizer.words(line)):
        for node in tokenizer.model.trace(word.aligned.text):
            uses[node.piece.id] += 1
            count(node)
    found = classes_of(run)
    expected = [k for k in sorted(as_part) if uses[k] < 5 and as_part[k] > 9 * uses[k]]
    assert found["scaffold"] == tokenizer.spell(expected) != []
    folded = {
        token: unicodedata.normalize("NFKC", tokenizer.word_surface(token).text).lower()
        for token in tokenizer.vocabulary.tokens
        if token not in found["partial"] and not token.startswith("<0x")
    }
    forms = Counter(folded.values())
    assert found["duplicate"] == [token for token in folded if forms[folded[token]] > 1] != []


def test_hardly_used_grows_with_the_text():
    as_part = np.array([0, 1000, 1000])
    assert scaffold(np.array([900_000, 4, 20]), as_part, 0).tolist() == [False, True, False]
    assert scaffold(np.array([9_000_000, 4, 20]), as_part, 0).tolist() == [False, True, True]


def test_a_text_has_the_script_of_most_of_its_letters():
    texts = {"食べる": "Hiragana", "東京へ": "Han", "A씨": "Latin", "1,234년": "Hangul"}
    texts |= {"1.": "Digits", "▁": "White space", "": "White space", "▁«": "Punctuation"}
    scripts, names = main_scripts(list(texts))
    assert [names[k] for k in scripts] == list(texts.values())


def test_the_check_can_be_stopped():
    def stop_midway(status):
        if status.phase.startswith("Trying"):
            progress.cancel()

    progress, run = (
        Progress(stop_midway),
        typed_tokenizer("a\n##a\n##.", "pieces", {"split": "bert"}),
    )
    with pytest.raises(Cancelled):
        check_health(run, [], progress)
    assert classes_of(run)["unreachable"] == ["##."]
