"""Lowercasing gives one entry for each word, as the corpus's language has it."""

import unicodedata

import pytest
import sentencepiece
import tokenizers

from tests.support.releases import ids_in_tokenizers_1

TURKISH, GREEK = "IRMAK ırmak İzmir izmir KÂTİP kâtip", "ΔΡΟΜΟΣ δρομος ΘΑΛΑΣΣΑ θαλασσα ΣΑΣ σας"


@pytest.mark.parametrize("text", [TURKISH, unicodedata.normalize("NFD", TURKISH), GREEK])
def test_capitals_and_small_letters_share_an_entry_in_every_export(cli, text):
    cli.add(f"{text}\n" * 20)
    cli.train("low", "--size", 500, "--normalize", "nfc,lowercase")
    small = unicodedata.normalize("NFC", text).split()[1::2]
    assert cli.tokens("low", text) == [f"▁{word}" for word in small for _ in range(2)]
    lines = [text, ", ".join(text.split()) + "."]
    ours = [cli.json("encode", "low", stdin=line)["ids"] for line in lines]
    path, model = cli.folder / "t.json", cli.folder / "t.model"
    cli.run("export", "low", "--out", path)
    assert [tokenizers.Tokenizer.from_file(str(path)).encode(line).ids for line in lines] == ours
    assert ids_in_tokenizers_1(path, lines) == ours
    cli.run("export", "low", "--format", "sentencepiece", "--out", model)
    assert sentencepiece.SentencePieceProcessor(model_file=str(model)).encode(lines) == ours


def test_a_foreign_name_does_not_make_a_text_turkish(cli):
    cli.add("I think it is in this city\n" * 20 + "İzmir\n")
    cli.train("low", "--size", 500, "--normalize", "lowercase")
    assert cli.tokens("low", "I think") == ["▁i", "▁think"]


def test_a_stated_language_decides_where_the_letters_cannot(cli):
    assert cli.add("IRMAK\n" * 20, "caps", "--language", "tur")["language"] == "tr"
    cli.train("low", "--size", 500, "--normalize", "lowercase")
    assert cli.tokens("low", "IRMAK") == ["▁ırmak"]
    assert "not a language tag" in cli.refused("add", cli.write("x.txt", "x"), "--language", "t r")


def test_accents_are_stripped_after_the_dot_has_told_the_letter(cli):
    cli.add(f"{TURKISH}\n" * 20)
    cli.train("low", "--size", 500, "--normalize", "strip-accents,lowercase")
    assert cli.tokens("low", "İzmir IRMAK") == ["▁izmir", "▁ırmak"]


def test_corpora_that_disagree_on_capital_i_are_named(cli):
    cli.add(f"{TURKISH}\n" * 20, "tr")
    cli.add("I think I will\n" * 20, "en")
    notes = cli.train("low", "--size", 500, "--normalize", "lowercase")["notes"]
    assert cli.tokens("low", "I İzmir") == ["▁i", "▁izmir"]
    assert any("wrong in “tr”" in note for note in notes)
