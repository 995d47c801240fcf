"""Joint merges for Cyrillic and Latin."""

import unicodedata

import pytest

from tests.support.data import corpus_lines
from tests.support.runs import train_lines
from workbench.training.transliteration import TO_LATIN

NAMES = {"Москва": "Moskva", "Горбачёв": "Gorbačëv", "Пушкин": "Puškin", "Берлин": "Berlin"}


def test_the_table_is_iso_9_and_one_to_one():
    pangram = "Съешь же ещё этих мягких французских булок, да выпей чаю"
    assert pangram.translate(TO_LATIN) == "Sʺešʹ že eŝë ètih mâgkih francuzskih bulok, da vypej čaû"
    assert len(set(TO_LATIN.values())) == len(TO_LATIN)
    for code, latin in TO_LATIN.items():
        assert unicodedata.name(chr(code)).startswith("CYRILLIC")
        assert unicodedata.name(latin).startswith(("LATIN", "MODIFIER"))


@pytest.mark.parametrize(
    "given", [{}, {"preset": "subword-nmt"}, {"preset": "bert"}, {"boundary": "suffix-separate"}]
)
def test_a_name_is_cut_alike_in_both_scripts(given):
    lines = [*corpus_lines("ru")[:300], *corpus_lines("en")[:300], *NAMES]

    def cut_alike(transliterate):
        tokenizer = train_lines(lines, size=1200, transliterate=transliterate, **given).tokenizer
        assert len(tokenizer.vocabulary) == 1200
        assert [tokenizer.decode(tokenizer.encode(name).ids) for name in NAMES] == list(NAMES)
        return [
            tokenizer.encode(a).offsets == tokenizer.encode(b).offsets for a, b in NAMES.items()
        ]

    assert all(cut_alike(True))
    assert not all(cut_alike(False))


def test_both_scripts_count_towards_a_merge_and_its_twin_follows(cli):
    cli.add("da da да да xw xw xw")
    cli.train("t", "--preset", "plain", "--transliterate", "--merges", 2)
    found = [(m["token"], m["count"], m["twin"]) for m in cli.json("merges", "t")]
    assert found == [("da", 4, False), ("да", 4, True), ("xw", 3, False)]
