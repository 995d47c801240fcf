"""Importing: what is recognised, what is asked, and what is refused."""

import base64
import json
from random import Random

import pytest
from subword_nmt.apply_bpe import BPE

from tests.support import files
from tests.support.cli import invoke
from tests.support.runs import train_lines
from tests.support.texts import sample_lines
from workbench.core.errors import WorkbenchError
from workbench.formats.detection import among

PRESETS = {
    "tokenizer-json": "default",
    "transformers": "default",
    "gpt2": "gpt2",
    "bert": "bert",
    "sentencepiece": "sentencepiece",
    "tiktoken": "gpt2",
    "subword-nmt": "subword-nmt",
}
LINES = sample_lines("en", "fa")
BYTE_RANKS = "".join(f"{base64.b64encode(bytes([b])).decode()} {b}\n" for b in range(256))
MODEL = {"type": "BPE", "vocab": {"a": 0, "b": 1, "ab": 2}, "merges": ["a b"]}


@pytest.fixture(scope="module")
def trained():
    return {p: train_lines(LINES, preset=p, size=700).tokenizer for p in set(PRESETS.values())}


def exported(trained, kind, folder):
    """The path to import, and all the files."""
    (folder := folder / "out").mkdir()
    out = files.write(trained[PRESETS[kind]], kind, folder / "any name")
    return out, sorted(path for path in folder.rglob("*") if path.is_file())


def ids_of(tokenizer):
    return [tokenizer.encode(line).ids for line in LINES[::10]]


@pytest.mark.parametrize("kind", PRESETS)
def test_every_command_works_on_an_import(cli, trained, kind):
    out, written = exported(trained, kind, cli.folder)
    assert among(written)[0] and not among(written)[1]
    made = cli.json("import", out, "--name", "t")
    assert (made["size"], made["origin"]["format"]) == (700, kind)
    cli.add("\n".join(LINES))
    ours = trained[PRESETS[kind]]
    assert [entry["token"] for entry in cli.json("vocab", "t")] == ours.vocabulary.tokens
    assert cli.json("inspect", "t", "the library")["ids"] == ours.encode("the library").ids
    assert cli.json("entry", "t", "--id", 400)["token"] == ours.vocabulary.tokens[400]
    assert str(out) in cli.run("show", "t") and str(out) in cli.run("list")
    assert "imported" in cli.refused("step", "t")
    shrink = ("shrink", "t", "--size", 600, "--name", "small")
    if ours.model.by_merges:
        assert cli.json(*shrink)["size"] == 600
    else:
        assert "imported" in cli.refused(*shrink)
    assert "imported" in cli.refused("train", "--like", "t", "--name", "u")
    if ours.model.algorithm == "bpe":
        assert {merge["count"] for merge in cli.json("merges", "t")} == {None}
        assert len(cli.json("inspect", "t", "the", "--dropout", 0.5)["alternatives"]) > 1


@pytest.mark.parametrize("kind", sorted(PRESETS.keys() - {"sentencepiece"}))
@pytest.mark.parametrize(("encoding", "ending"), [("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_files_saved_again_by_an_editor(trained, kind, encoding, ending, tmp_path):
    out, written = exported(trained, kind, tmp_path)
    for path in written:
        text = path.read_bytes().decode().removesuffix("\n")
        path.write_bytes(text.replace("\n", ending).encode(encoding))
    assert ids_of(files.read(out)) == ids_of(trained[PRESETS[kind]])


@pytest.mark.parametrize("kind", PRESETS)
def test_damage_gives_a_message_or_a_tokenizer_that_works(trained, kind, tmp_path):
    (out, written), random, refused = exported(trained, kind, tmp_path), Random(kind), 0
    for _ in range(60):
        path = random.choice(written)
        whole = path.read_bytes()
        at = random.randrange(min(len(whole), random.choice([1500, 1 << 30])))
        path.write_bytes(whole[:at] + random.choice([b"", random.randbytes(1) + whole[at + 1 :]]))
        try:
            tokenizer = files.read(out, kind)
            tokenizer.decode(tokenizer.encode("the کتاب 🦊", template=True).ids)
        except WorkbenchError as error:
            assert str(out) in str(error)
            refused += 1
        path.write_bytes(whole)
    assert refused > 10


def test_any_value_of_the_wrong_type_is_named(trained, tmp_path):
    def places(node):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            if isinstance(node[key], dict | list) and len(node[key]) < 20:
                yield from places(node[key])

    refused = 0
    for preset in ("default", "bert"):
        document = json.loads(files.dumps(trained[preset]))
        for node, key in list(places(document)):
            kept = node[key]
            for node[key] in (None, -1, "x", [[]], {"a": 1.5}):
                (tmp_path / "t.json").write_text(json.dumps(document))
                try:
                    files.read(tmp_path / "t.json").encode("a b", template=True)
                except WorkbenchError as error:
                    assert "t.json, at " in str(error)
                    refused += 1
            node[key] = kept
    assert refused > 300


def document(**parts):
    return json.dumps({"model": MODEL, **parts})


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.json", document()[:40], "line 1, column 41: the file ends too early"),
        ("t.json", '{"model":\n' + "[" * 100_000, "line 2: it is nested over 64 deep"),
        ("t.json", document().replace('"b"', r'"\ud800"'), "half of a surrogate pair"),
        ("t.json", document().replace("2}", "1000000}"), "limit is 1,000,000 entries"),
        ("t.json", document().replace("2}", "1}"), "model.vocab[“ab”]: “b” has the id 1 too"),
        ("t.json", document().replace("a b", "b a"), "merges[0]: “ba” is not in the vocabulary"),
        ("t.json", document(version="3.0"), "at version"),
        ("t.json", document(normalizer={"type": "ByteLevel"}), "the normalizer “ByteLevel”"),
        ("t.json", document(pre_tokenizer={"type": "UnicodeScripts"}), "“UnicodeScripts”"),
        ("t.json", document(decoder={"type": "CTC"}), "the decoder “CTC”"),
        ("t.json", document(pre_tokenizer={"type": "Metaspace", "replacement": "_"}), "“_”"),
        (
            "t.json",
            document(pre_tokenizer={"type": "Split", "pattern": {"Regex": "[[:punct:]]"}}),
            "[:punct:] means something else",
        ),
        (
            "t.json",
            document(normalizer={"type": "Precompiled", "precompiled_charsmap": "AAAAAQ=="}),
            "character map is damaged",
        ),
        ("t.json", "version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        ("t.json", "", "is empty"),
        ("t.model", b"\n\x0e\n\x05<unk>\x15\0\0\0\0\x18\x02\n\x0e\n\x03", "byte 16: the file ends"),
        ("t.vocab", "<unk>\t0\n▁a\t-2.5\n", "Import the .model"),
        ("t.tiktoken", BYTE_RANKS + "YWI= 7\n", "line 257: the rank 7"),
        ("t.tiktoken", BYTE_RANKS + "YW", "line 257: base64, a space and a rank"),
        ("t.tiktoken", BYTE_RANKS.split("\n", 1)[1], "no line has the byte 0x00"),
        ("codes", "#version: 0.2\na b</w>\nx y z\n", "line 3: a merge is two parts"),
        ("codes", "#version: 0.3\na b</w>\n", "Only 0.1 and 0.2"),
        ("vocab.txt", "a\nb\n", "the unknown token “[UNK]”"),
        ("vocab.txt", b"[UNK]\n\xda\xa9\n\xda", "line 3: it ends in the middle of a character"),
        ("merges.txt", "#version: 0.2\nĠ t\n", "needs both vocab.json and merges.txt"),
        ("story.txt", "Once upon a time.\n", "no tokenizer format"),
    ],
    ids=range(26),
)
def test_a_bad_file_is_named_with_the_place_and_the_cause(cli, name, content, message):
    said = cli.refused("import", cli.write(name, content), "--name", "t")
    assert name in said and message in said


def test_an_oversized_file_is_not_read(cli):
    with (cli.folder / "t.json").open("wb") as file:
        file.truncate((256 << 20) + 1)
    result = invoke("import", cli.project, cli.folder / "t.json", "--name", "t")
    assert "limit of 256 MB" in result.stderr and not cli.project.exists()


def test_merges_that_end_early_are_noticed(cli, trained):
    out, _ = exported(trained, "gpt2", cli.folder)
    lines = (out / "merges.txt").read_bytes().split(b"\n")
    (out / "merges.txt").write_bytes(b"\n".join(lines[:200]))
    assert "line 200: the file ends here" in cli.refused("import", out, "--name", "t")


def test_open_settings_are_guessed_told_and_can_be_given(cli):
    vocab = cli.write("vocab.txt", "[UNK]\ncafe\n")
    assert "taken to be uncased" in invoke("import", cli.project, vocab, "--name", "lower").stderr
    cli.run("import", vocab, "--name", "cased", "--no-lowercase")
    assert [cli.tokens(name, "Café") for name in ("lower", "cased")] == [["cafe"], ["[UNK]"]]
    assert "fixes its own split" in cli.refused("import", vocab, "--name", "t", "--split", "gpt2")
    assert "typed by hand" in cli.refused("import", vocab, "--name", "t", "--base", "bytes")

    ranks = cli.write("t.tiktoken", BYTE_RANKS + "MTI= 257\n")
    assert (
        cli.json("import", ranks, "--name", "usual", "--split", "gpt2")["chosen"]["split"] == "gpt2"
    )
    cli.run("import", ranks, "--name", "qwen", "--split", "qwen", "--special", "<end>")
    assert cli.json("encode", "usual", stdin="12\n")["ids"] == [257]
    assert cli.json("encode", "qwen", stdin="12<end>\n")["ids"] == [49, 50, 256]
    assert cli.json("vocab", "usual")[256]["kind"] == "gap"


@pytest.mark.parametrize("text", ["#version: 0.2\nl o\nlo w</w>\nl o\n", "l o\nlo w\nlow </w>\n"])
def test_codes_alone_cut_as_subword_nmt_does(cli, text):
    line, codes = "low slower کم lo", cli.write("bpe.codes", text)
    cli.add(line)
    cli.run("import", codes, "--name", "t")
    cli.run("segment", "t", "--corpus", "corpus", "--out", cli.folder / "cut.txt")
    with codes.open() as file:
        assert (cli.folder / "cut.txt").read_text("utf-8") == BPE(file).segment(line) + "\n"
    assert cli.lines("decode", "t", stdin=cli.run("encode", "t", stdin=line)) == [line]


def test_a_cached_model_is_listed_and_imported_by_its_name(cli, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(cli.folder / "hub"))
    cli.write("hub/models--team--tiny/refs/main", "b")
    cli.write("hub/models--team--tiny/snapshots/b/tokenizer.json", document())
    cli.write("hub/models--team--tiny/snapshots/a/vocab.txt", "[UNK]\n")
    cli.write("hub/models--team--pictures/snapshots/a/config.json", "{}")
    (found,) = json.loads(invoke("cached", "--json").stdout)
    assert (found["name"], found["format"]) == ("team/tiny", "tokenizer-json")
    assert cli.json("import", "team/tiny", "--name", "t")["size"] == 3


def test_corpora_are_not_taken_for_tokenizers(cli):
    texts = {
        "a.jsonl": '{"text": "on \\"merges\\": a note"}\n',
        "counts.txt": "have 12\nthat 9\nwith 8\nthis 7\nfrom 2\n",
        "vocab.txt": "apple\npear\n",
        "news.txt": "the [UNK] sat\n[UNK]\n",
    }
    paths = [cli.write(name, text) for name, text in texts.items()]
    assert among([*paths, cli.folder]) == ([], [*paths, cli.folder])
