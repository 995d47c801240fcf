"""The default split, the word list and Whole word keep a written word whole in any orthography."""

import unicodedata
import zipfile
from functools import cache

import pytest
import regex
import sentencepiece
import tokenizers

from tests.support.data import data_path
from tests.support.releases import ids_in_tokenizers_1
from workbench import load_tokenizer
from workbench.core.packed.chunks import Texts
from workbench.core.packed.strings import Strings
from workbench.tokenizer.batch.words import split_words
from workbench.training.assemble import assemble
from workbench.training.resolution import resolve

ORTHOGRAPHIES = {
    "apostrophes": "м'яч п'ять м’ясо ha'e ñe'ẽ k'iche' ja' o‘zbek o`zbek bog‘ col·legi",
    "mongolian": "ᠬᠠᠷ\u180eᠠ ᠮᠣᠷᠢ\u202fᠶᠢᠨ ᠰᠠᠷ\u180eᠠ",
    "tones": "ma˥˩ ni˨˩˦ ka³¹ ta55 ꞊ka ˈpʰaːt",
    "tongan": "'oku fa'a 'ofa",
    "hebrew": 'צה"ל ארה״ב ג׳ירפה',
    "armenian": "ինչո՞ւ",
    "hyphenation": "Silben\u00adtrennung",
}
TIBETAN = "བོད་ཡིག་སློབ་གྲྭ་ཆེན་མོ།"


def word_list(cli, corpus):
    return {
        row["word"]: row["count"] for row in cli.json("corpus", corpus, "--limit", 99)["commonest"]
    }


def whole(cli, corpus, word):
    return len(cli.json("concordance", corpus, word, "--whole-word")["hits"])


def torn(cli, name):
    return [row for row in cli.json("findings", name) if row["kind"] == "torn"]


@pytest.mark.parametrize("text", ORTHOGRAPHIES.values(), ids=ORTHOGRAPHIES)
def test_a_word_is_one_token_one_row_and_one_hit(cli, text):
    words = text.split(" ")
    cli.add(f"{text}.\n" * 20)
    cli.train("whole", "--size", 500)
    assert cli.tokens("whole", text + ".") == [*(f"▁{word}" for word in words), "."]
    assert word_list(cli, "corpus") == dict.fromkeys([*words, "."], 20)
    assert [whole(cli, "corpus", word) for word in words] == [20] * len(words)
    for part in {
        part for word in words for part in regex.findall(r"[\p{L}--\p{Lm}]+", word, regex.V1)
    }:
        assert whole(cli, "corpus", part) == 20 * (part in words), part
    assert not torn(cli, "whole")
    cli.train("other", "--preset", "gpt2", "--size", 500)
    assert torn(cli, "other")


def test_a_tsheg_stays_with_its_syllable(cli):
    cli.add(f"{TIBETAN}\n" * 20)
    cli.train("whole", "--size", 500)
    assert cli.tokens("whole", TIBETAN) == ["▁" + TIBETAN[:-1], "།"]
    assert list(word_list(cli, "corpus")) == ["བོད་", "ཡིག་", "སློབ་", "གྲྭ་", "ཆེན་", "མོ", "།"]
    assert [whole(cli, "corpus", word) for word in ("ཡིག་", "ཡིག", "ཡི")] == [20, 20, 0]
    assert not torn(cli, "whole")
    cli.train("other", "--preset", "bert", "--size", 500)
    assert "་" in torn(cli, "other")[0]["sentence"]


def test_quotation_marks_are_no_part_of_a_listed_word(cli):
    cli.add("‘Hello there,’ she said. 'Hello' isn't _much_, ‘hello there’.\n")
    listed = word_list(cli, "corpus")
    assert [word for word in listed if regex.search(r"\p{L}", word)] == [
        *("Hello", "there", "she", "said", "isn't", "much", "hello")
    ]
    assert [whole(cli, "corpus", word) for word in ("Hello", "there", "isn")] == [2, 2, 0]


@cache
def ntrex_lines():
    with zipfile.ZipFile(data_path("NTREX-128.zip")) as archive:
        names = [name for name in archive.namelist() if name.endswith(".txt")]
        assert len(names) == 129
        return [archive.read(name).decode().split("\n")[:-1] for name in names]


@pytest.mark.slow
def test_no_word_that_unicode_keeps_whole_is_cut_in_128_languages():
    """Unicode's rules WB4 to WB13, read off the Word_Break property, for every place cut."""
    letter, number = r"[\p{WB=ALetter}\p{WB=Hebrew_Letter}]", r"\p{WB=Numeric}"
    rider, mid = r"[\p{WB=Extend}\p{WB=Format}\p{WB=ZWJ}]", r"\p{WB=MidNumLet}\p{WB=Single_Quote}"
    solid = rf"[{letter}{number}\p{{WB=ExtendNumLet}}]"
    between = [
        (letter, rf"[\p{{WB=MidLetter}}{mid}]"),
        (number, rf"[\p{{WB=MidNum}}{mid}]"),
        (r"\p{WB=Hebrew_Letter}", '"'),
    ]
    places = [
        f"(?<={solid}{rider}*)(?={solid}|{rider})",
        r"(?<=\p{WB=Katakana})(?=\p{WB=Katakana})",
    ]
    for side, link in between:
        places += [
            f"(?<={side}{rider}*)(?={link}{rider}*{side})",
            f"(?<={side}{rider}*{link}{rider}*)(?={side}|{rider})",
        ]
    inside = regex.compile("|".join(places), regex.V1)
    stated = set(".,:;．，：；،։\u037e\u2024")  # the exceptions in the manual
    words = {word for lines in ntrex_lines() for line in lines for word in line.split(" ")}
    words = Strings.of(word for word in words if not word.isalpha())
    parts = split_words(assemble(resolve({}))[0], Texts.of_lines(words))
    texts, cut = parts.strings.tolist(), set()
    for at in (parts.owners[1:] == parts.owners[:-1]).nonzero()[0].tolist():
        left, right = "".join(texts[max(at - 1, 0) : at + 1]), "".join(texts[at + 1 : at + 3])
        if inside.match(left + right, len(left)) and not stated & {left[-1], right[0]}:
            cut.add((left, right))
    assert not cut


@pytest.mark.slow
def test_exports_of_it_give_the_same_ids_in_128_languages(cli):
    lines = [line.strip() for lines in ntrex_lines() for line in lines[::40]]
    cli.add("\n".join(lines[::2]))
    cli.train("all", "--size", 12000)
    ours = [
        list(map(int, ids.split())) for ids in cli.lines("encode", "all", stdin="\n".join(lines))
    ]
    path, model = cli.folder / "t.json", cli.folder / "t.model"
    cli.run("export", "all", "--out", path)
    assert [e.ids for e in tokenizers.Tokenizer.from_file(str(path)).encode_batch(lines)] == ours
    assert ids_in_tokenizers_1(path, lines) == ours
    cli.run("export", "all", "--format", "sentencepiece", "--out", model, "--force")
    theirs = sentencepiece.SentencePieceProcessor(model_file=str(model)).encode(lines)
    # Its table composes a letter with two marks, but not with three or across a stray overlay.
    beyond = regex.compile(r"\p{Mn}{3}|\p{ccc=1}")
    differing = [line for line, a, b in zip(lines, ours, theirs, strict=True) if a != b]
    assert all(beyond.search(unicodedata.normalize("NFD", line)) for line in differing)
    assert [load_tokenizer(cli.project, "all").encode(line).ids for line in lines[::9]] == ours[::9]
