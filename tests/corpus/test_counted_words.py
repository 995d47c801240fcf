"""A counted word is a word in running text."""

from collections import Counter

import pytest

from tests.support.cli import Cli
from tests.support.data import corpus_lines
from workbench.training.settings import PRESETS


def add_counts(cli, words):
    table = "".join(f"{word}\t{count}\n" for word, count in Counter(words).items())
    cli.add(table, "table", "--format", "counts")


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    cli, text = Cli(tmp_path_factory.mktemp("counts")), "\n".join(corpus_lines("en")[::4])
    cli.add(text, "text")
    add_counts(cli, text.split())
    return cli


@pytest.mark.parametrize("preset", PRESETS)
def test_a_table_trains_and_measures_as_its_text_does(english, preset):
    names = [f"{preset}-{corpus}" for corpus in ("text", "table")]
    for name, corpus in zip(names, ("text", "table"), strict=True):
        english.train(name, "--preset", preset, "--size", 4000, "--corpus", corpus)
    first, *others = (row["tokens"] for row in english.json("audit", *names))
    assert others == pytest.approx([first] * 3, rel=0.03)


def test_words_of_a_script_without_spaces_get_none(cli):
    add_counts(cli, ["北京", "天气"] * 9)
    cli.train("zh", "--preset", "gpt2", "--size", 500)
    assert len(cli.tokens("zh", "北京天气")) == 2
    assert cli.json("audit", "zh")[0]["characters"] == 36
