"""Each preset's tokenizer.json in Hugging Face's library, on ten languages."""

import unicodedata

import pytest
from tokenizers import Tokenizer

from tests.support.cli import Cli
from tests.support.data import compared_lines, corpus_path
from workbench import load_tokenizer


@pytest.fixture(scope="module")
def cli(tmp_path_factory):
    """Japanese and Chinese stay unseen, to exercise the fallbacks."""
    cli = Cli(tmp_path_factory.mktemp("exports"))
    cli.run("add", *map(corpus_path, ["fa_ud", "ko", "fi", "ru", "hi"]))
    return cli


@pytest.mark.parametrize("preset", ["default", "plain", "gpt2", "sentencepiece", "bert"])
def test_the_ids_and_the_decoded_text_are_the_same(cli, preset):
    lines, out = compared_lines(), cli.folder / f"{preset}.json"
    assert len(lines) in (19_970, 19_970 // 5)
    cli.train(preset, "--preset", preset, "--size", 8000)
    assert cli.json("export", preset, "--out", out)["mismatches"] == 0
    theirs, ours = Tokenizer.from_file(str(out)), load_tokenizer(cli.project, preset)
    ids = [encoding.ids for encoding in theirs.encode_batch_fast(lines, add_special_tokens=False)]

    from_kernels = cli.lines("encode", preset, cli.write("lines.txt", "\n".join(lines)))
    assert len(from_kernels) == len(lines)
    for line, expected, printed in zip(lines, ids, from_kernels, strict=True):
        assert list(map(int, printed.split())) == expected, line
    assert [ours.encode(line).ids for line in lines[::10]] == ids[::10]

    if preset == "bert":
        framed = [" ".join(map(str, each.ids)) for each in theirs.encode_batch_fast(lines)]
        assert cli.lines("encode", preset, cli.folder / "lines.txt", "--template") == framed
        decoded = cli.lines("decode", preset, stdin="\n".join(from_kernels))
        assert decoded == theirs.decode_batch(ids, skip_special_tokens=False)
    elif preset != "plain":
        normal = [unicodedata.normalize("NFC", x) for x in lines] if preset == "default" else lines
        decoded = cli.lines("decode", preset, stdin="\n".join(from_kernels))
        for line, *both in zip(normal, decoded, theirs.decode_batch(ids), strict=True):
            assert both == [line, line]
