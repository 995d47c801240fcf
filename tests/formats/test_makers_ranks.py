"""Published ranks files get their makers' splits and special tokens; others are asked about."""

import __future__

import ast
import base64
import enum
import json

import pytest
import tiktoken
from sentencepiece import SentencePieceProcessor
from tiktoken_ext import openai_public

from tests.support import files
from tests.support.data import WHISPER, compared_lines, published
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
    lines = [*LINES, *compared_lines(), "".join(theirs.special_tokens) + " a<|image|>b"]
    assert batch_ids(ours, lines) == [theirs.model.encode(k, allowed_special="all") for k in lines]


def makers_code(requirement, member, **given):
    """A module of a maker's package, less its imports of the rest and its last assignments."""
    source, package = ast.parse(from_wheel(requirement, member)), member.partition("/")[0]
    source.body = [
        node
        for node in source.body
        if not getattr(node, "module", "").startswith(package) and "__file__" not in ast.dump(node)
    ]
    flags = __future__.annotations.compiler_flag
    exec(compile(source, member, "exec", flags), names := {"__name__": package, **given})
    return names


@pytest.mark.slow
def test_qwens_ids(tmp_path):
    wheel, path = "qwen-agent==0.0.34", tmp_path / "qwen.tiktoken"
    path.write_bytes(from_wheel(wheel, "qwen_agent/utils/qwen.tiktoken"))
    theirs = makers_code(wheel, "qwen_agent/utils/tokenization_qwen.py")["QWenTokenizer"](path)
    lines = [*compared_lines(), " a".join(theirs.special_tokens)]
    assert batch_ids(files.read(path), lines) == list(map(theirs.encode, lines))


@pytest.mark.slow
def test_mistrals_ids(tmp_path):
    wheel, code = "mistral-common==1.13.1", "mistral_common/tokens/tokenizers"
    for name in ("tokenizer.model.v1", "tekken_240911.json"):
        (tmp_path / name).write_bytes(from_wheel(wheel, f"mistral_common/data/{name}"))
    lines, path = compared_lines(), tmp_path / "tokenizer.model.v1"
    ours, theirs = files.read(path), SentencePieceProcessor(model_file=str(path))
    assert batch_ids(ours, lines) == theirs.encode(lines)
    assert ours.template_ids == ([theirs.bos_id()], [theirs.eos_id()])

    base, enums = ast.parse(from_wheel(wheel, f"{code}/base.py")), dict(vars(enum))
    wanted = ("SpecialTokens", "SpecialTokenPolicy", "TokenizerVersion")
    base.body = [node for node in base.body if getattr(node, "name", "") in wanted]
    exec(compile(base, "base", "exec", __future__.annotations.compiler_flag), enums)
    tekken = makers_code(
        wheel,
        f"{code}/tekken.py",
        Tokenizer=object,
        ImageConfig=dict,
        **{name: enums[name] for name in wanted},
    )
    path = tmp_path / "tekken_240911.json"
    ours, theirs = files.read(path), tekken["Tekkenizer"].from_file(path)
    assert batch_ids(ours, lines) == [theirs.encode(line, False, False) for line in lines]
    assert ours.encode("a", template=True).ids == theirs.encode("a", True, False)
    assert ours.encode("".join(theirs.vocab()[:1000])).ids == list(range(1000))
    assert len(ours.vocabulary) == theirs.n_words


def test_a_small_tekken_file_and_its_faults(cli):
    entries = [*(bytes([b]) for b in range(256)), b"ab", b"abc", b"cd"]
    vocab = [
        {"rank": k, "token_bytes": base64.b64encode(e).decode()} for k, e in enumerate(entries)
    ]
    config = {"pattern": r"\S+|\s+", "default_vocab_size": 261, "default_num_special_tokens": 3}
    specials = [{"rank": 0, "token_str": "<s>"}, {"rank": 1, "token_str": "[GO]"}]
    whole = {"config": config | {"version": "v11"}, "vocab": vocab, "special_tokens": specials}
    cli.run("import", cli.write("a/tekken.json", json.dumps(whole)).parent)
    found = cli.json("encode", "a", "--template", stdin="abc cd[GO]<SPECIAL_2>\n")["ids"]
    assert found == [0, 260, 35, 102, 103, 1, 2]  # cd lies past the size
    for change, cause in (
        ({"vocab": vocab[:200]}, "258 entries are expected"),
        ({"vocab": vocab[::-1]}, "the rank 0 is expected"),
        ({"special_tokens": None}, "special_tokens"),
    ):
        assert cause in cli.refused("import", cli.write("t.json", json.dumps(whole | change)))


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
