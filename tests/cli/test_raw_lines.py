"""Training without a split, on languages that are written without spaces."""

import unicodedata

import pytest

from tests.support.data import corpus_path, data_path


@pytest.mark.parametrize("algorithm", ["bpe", "unigram"])
@pytest.mark.parametrize(("language", "unseen"), [("ja", "jpn"), ("zh", "zho-CN")])
def test_unseen_lines_decode_exactly(cli, algorithm, language, unseen):
    cli.run("add", corpus_path(language))
    trained = cli.train("t", "--algorithm", algorithm, "--split", "none", "--size", 8000)
    assert trained["size"] == 8000
    path = data_path("parallel", f"newstest2019-ref.{unseen}.txt")
    text, ids = unicodedata.normalize("NFC", path.read_text("utf-8")), cli.run("encode", "t", path)
    assert cli.lines("decode", "t", stdin=ids) == text.split("\n")[:-1]
    assert len(ids.split()) < len(text)


@pytest.mark.parametrize("algorithm", ["bpe", "unigram"])
def test_a_token_may_span_words(cli, algorithm):
    cli.add("of the\n" * 20)
    cli.train("t", "--algorithm", algorithm, "--split", "none", "--size", 300)
    assert cli.tokens("t", "of the") == ["▁of▁the"]
