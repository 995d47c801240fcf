"""Published ranks files get their makers' splits and special tokens; others are asked about."""

import ast
import base64
import json

import pytest
import tiktoken
from tiktoken_ext import openai_public

from tests.support import files
from tests.support.data import WHISPER, published
from tests.support.makers import from_wheel
from tests.support.runs import batch_ids, train_lines
from tests.support.texts import sample_lines
from workbench.formats.tiktoken_makers import MAKERS
from workbench.tokenizer.spelling import symbols_to_bytes

LINES = [*sample_lines("fa", "ko", "en")[::9], "हिन्दी में किताबें 12345 I'LL camelCase"]
BYTES = "".join(f"{base64.b64encode(bytes([b])).decode()} {b}\n" for b in range(256))


def metas_tokenizer(version, path):
    """Meta's own class, less its imports."""
    source = ast.parse(from_wheel("llama-models==0.3.0", f"llama_models/{version}/tokenizer.py"))
    source.body = [
        node for node in source.body if not getattr(node, "module", "").endswith("utils")
    ]
    rows = map(bytes.split, path.read_bytes().splitlines())
    ranks = {base64.b64decode(token): int(rank) for token, rank in rows}
    names = {"load_bpe_file": lambda _: ranks, "__name__": version}
    exec(compile(source, version, "exec"), names)
    return names["Tokenizer"](path)


@pytest.mark.parametrize("version", ["llama3", "llama4"])
def test_metas_ids(version, tmp_path):
    path = tmp_path / "tokenizer.model"
    path.write_bytes(from_wheel("llama-models==0.3.0", f"llama_models/{version}/tokenizer.model"))
    ours, theirs = files.read(path, specials=("<mine>",)), metas_tokenizer(version, path)
    ids = {text: ours.vocabulary.ids[text] for text in ours.added}
    assert ids == theirs.special_tokens | {"<mine>": theirs.n_words}
    assert batch_ids(ours, LINES) == theirs.model.encode_ordinary_batch(LINES)


@pytest.mark.parametrize("name", ["r50k_base", "p50k_base", "cl100k_base", "o200k_base"])
def test_openais_files_are_known_by_the_hashes_that_tiktoken_expects(name, monkeypatch):
    monkeypatch.setattr(openai_public, "load_tiktoken_bpe", lambda _, expected_hash: expected_hash)
    theirs = getattr(openai_public, name)()
    assert MAKERS[theirs["mergeable_ranks"]].specials == theirs["special_tokens"]


def test_whispers_ranks_hold_an_empty_entry(tmp_path):
    document = json.loads(published(WHISPER).read_bytes())
    vocab = {t: k for t, k in document["model"]["vocab"].items() if k <= 50256}
    ranks = {symbols_to_bytes(token): rank for token, rank in vocab.items()}
    lines = [b"%b %d\r\n" % (base64.b64encode(t) or b"=", rank) for t, rank in ranks.items()]
    (path := tmp_path / "any.tiktoken").write_bytes(b"".join(reversed(lines)))
    ours = files.read(path)
    specials = {
        each["content"].replace("nocaptions", "nospeech"): each["id"]
        for each in document["added_tokens"]
    }
    assert {text: ours.vocabulary.ids[text] for text in ours.added} == specials
    pattern = openai_public.r50k_pat_str
    theirs = tiktoken.Encoding("w", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
    assert (
        batch_ids(ours, LINES) == theirs.encode_ordinary_batch(LINES) and not ours.vocabulary.gaps
    )
    assert files.write(ours, "tiktoken", tmp_path / "again").read_bytes().endswith(b"\n= 50256\n")


def test_unknown_ranks_are_asked_about_and_a_special_token_can_name_its_id(cli):
    path = cli.write("t.tiktoken", BYTES)
    assert "Give --split" in cli.refused("import", path, "--name", "t")
    given = (path, "--split", "gpt2", "--name", "t", "--special")
    assert "“a” has it" in cli.refused("import", *given, "<end>=97")
    assert "has it" in cli.refused("import", *given, "<a>=300", "--special", "<b>=300")
    assert "limit" in cli.refused("import", *given, "<end>=99999999999")
    cli.run("import", *given, "<end>=300", "--special", "a=1=258")
    assert cli.json("encode", "t", stdin="a=1<end>\n")["ids"] == [258, 300]


def test_other_settings_that_nothing_shows_are_asked_about(cli):
    vocab = cli.write("hindi/vocab.txt", "[UNK]\nकुछ\nthe\n")
    assert "--no-lowercase" in cli.refused("import", vocab, "--name", "t")
    cli.run("import", vocab, "--name", "hindi", "--no-lowercase", "--special", "<end>=7")
    assert cli.json("encode", "hindi", stdin="कुछ<end>\n")["ids"] == [1, 7]
    cli.run("import", cli.write("russian/vocab.txt", "[UNK]\nДом\nдом\n"), "--name", "russian")
    assert cli.tokens("russian", "Дом") == ["Дом"]

    own = train_lines([*LINES, *["12"] * 99], preset="gpt2", size=300).tokenizer
    pair = files.write(own, "gpt2", cli.folder / "pair")
    (pair / "tokenizer_config.json").unlink()
    assert "Give --split" in cli.refused("import", pair, "--name", "t")
    cli.write("pair/config.json", '{"model_type": "qwen2"}')
    cli.run("import", pair, "--name", "qwen")
    assert (own.encode("12").tokens, cli.tokens("qwen", "12")) == (["12"], ["1", "2"])
