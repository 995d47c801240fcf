"""Each format in its real consumer on ten languages, and imported again."""

import json

import pytest
import tiktoken
import tiktoken.load
from sentencepiece import SentencePieceProcessor
from subword_nmt.apply_bpe import BPE
from tokenizers import BertWordPieceTokenizer, ByteLevelBPETokenizer, Tokenizer

from tests.support.cli import Cli
from tests.support.data import compared_lines, corpus_path
from tests.support.releases import ids_in_tokenizers_1
from workbench import load_tokenizer


def batch(tokenizer, lines):
    return [each.ids for each in tokenizer.encode_batch_fast(lines, add_special_tokens=False)]


def in_tokenizers(out, lines):
    return [batch(Tokenizer.from_file(str(out)), lines)]


def in_transformers(out, lines):
    from transformers import AutoTokenizer

    return [batch(AutoTokenizer.from_pretrained(out).backend_tokenizer, lines)]


def in_gpt2(out, lines):
    bare = ByteLevelBPETokenizer(str(out / "vocab.json"), str(out / "merges.txt"))
    return [batch(bare._tokenizer, lines), *in_transformers(out, lines)]


def in_bert(out, lines):
    lowers = json.loads((out / "tokenizer_config.json").read_bytes())["do_lower_case"]
    bare = BertWordPieceTokenizer(str(out / "vocab.txt"), lowercase=lowers, strip_accents=False)
    return [batch(bare._tokenizer, lines), *in_transformers(out, lines)]


def in_sentencepiece(out, lines):
    return [SentencePieceProcessor(model_file=str(out)).encode(lines)]


def in_tiktoken(out, lines):
    settings = json.loads(out.with_name(f"{out.name}.settings.json").read_bytes())
    ranks = tiktoken.load.load_tiktoken_bpe(str(out))
    encoding = tiktoken.Encoding(mergeable_ranks=ranks, **settings)
    return [list(map(encoding.encode, lines))]


CONSUMERS = {
    "tokenizer-json": in_tokenizers,
    "transformers": in_transformers,
    "gpt2": in_gpt2,
    "bert": in_bert,
    "sentencepiece": in_sentencepiece,
    "tiktoken": in_tiktoken,
}
ROWS = {
    "default": ("", "tokenizer-json transformers sentencepiece"),
    "byte-bpe": ("--preset gpt2", "tokenizer-json gpt2 tiktoken"),
    "cl100k": ("--preset gpt2 --split cl100k", "tiktoken"),
    "unigram": ("--preset sentencepiece", "tokenizer-json sentencepiece"),
    "marked-bpe": (
        "--preset sentencepiece --algorithm bpe --no-byte-fallback",
        "tokenizer-json sentencepiece",
    ),
    "charsmap": (
        "--algorithm unigram --normalize persian,lowercase,whitespace --split-digits",
        "sentencepiece",
    ),
    "fused": ("--preset subword-nmt", "tokenizer-json subword-nmt"),
    "separate": ("--preset subword-nmt --boundary suffix-separate", "subword-nmt"),
    "bert": ("--preset bert", "tokenizer-json bert"),
    "uncased": ("--preset bert --normalize bert,lowercase", "bert"),
    "wordpiece": ("--algorithm wordpiece", "tokenizer-json"),
    "continued-bpe": ("--boundary continuation", "tokenizer-json"),
    "byte-wordpiece": ("--preset gpt2 --algorithm wordpiece", "tokenizer-json"),
    "byte-unigram": ("--preset gpt2 --algorithm unigram", "tokenizer-json"),
}


@pytest.fixture(scope="module")
def cli(tmp_path_factory):
    """Japanese and Chinese stay unseen, to exercise the fallbacks."""
    cli = Cli(tmp_path_factory.mktemp("matrix"))
    cli.run("add", *map(corpus_path, ["fa_ud", "ko", "de", "hi"]))
    cli.write("lines.txt", "\n".join(compared_lines()))
    return cli


def ids_of(cli, name):
    return [
        list(map(int, line.split())) for line in cli.lines("encode", name, cli.folder / "lines.txt")
    ]


@pytest.mark.parametrize("row", ROWS)
@pytest.mark.slow
def test_a_row(cli, row, monkeypatch):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", "")
    (options, formats), lines = ROWS[row], compared_lines()
    cli.train(row, "--size", 6000, *options.split())
    ours = ids_of(cli, row)
    for kind in formats.split():
        out = cli.folder / f"{row}-{kind}"
        report = cli.json("export", row, "--format", kind, "--out", out)
        assert (report["differences"], report["checked_lines"] > 100) == ([], True), kind
        if kind == "subword-nmt":
            same_pieces(cli, row, out, lines)
        for theirs in CONSUMERS[kind](out, lines) if kind in CONSUMERS else ():
            assert [line for line, a, b in zip(lines, ours, theirs, strict=True) if a != b] == [], (
                kind
            )
        assert cli.json("import", out, "--name", out.name)["origin"]["format"] == kind
        assert ids_of(cli, out.name) == ours, kind
        before, after = (load_tokenizer(cli.project, name) for name in (row, out.name))
        assert [after.decode(ids) for ids in ours[::50]] == [
            before.decode(ids) for ids in ours[::50]
        ]
    if row == "default":
        assert ids_in_tokenizers_1(cli.folder / "default-tokenizer-json", lines) == ours


def same_pieces(cli, name, codes, lines):
    cli.run("add", cli.folder / "lines.txt", "--name", name, "--evaluation")
    cli.run("segment", name, "--corpus", name, "--out", cli.folder / "cut.txt")
    with codes.open(encoding="utf-8", newline="\n") as file:
        theirs = BPE(file)
    ours = (cli.folder / "cut.txt").read_bytes().decode().split("\n")[:-1]
    for line, cut in zip(lines, ours, strict=True):
        assert list(filter(None, cut.split(" "))) == theirs.segment_tokens(line.split(" ")), line
