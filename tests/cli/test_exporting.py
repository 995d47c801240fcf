"""Exporting: what is refused, what the check tells, tables, and segmented text."""

import base64
import csv
import json
from dataclasses import replace
from random import Random

import pytest
import tiktoken
from sentencepiece import SentencePieceProcessor

from tests.support import files
from tests.support.runs import train_lines
from tests.support.texts import hostile_lines, sample_lines
from workbench.formats import tokenizer_json
from workbench.formats.interface import Written

TEXT = "\n".join([*sample_lines("en", "fa")[::3], "", "=1+1 =1+1 a\tb a\tb"])


@pytest.fixture
def cli(cli):
    cli.add(TEXT)
    return cli


def test_a_token_with_a_space_is_named_and_so_is_a_format_that_works(cli):
    cli.train("t", "--boundary", "none", "--split", "none", "--merges", 1)
    (merge,) = cli.json("merges", "t")
    assert " " in merge["token"]
    said = cli.refused("export", "t", "--format", "gpt2", "--out", cli.folder / "out")
    assert merge["token"].replace(" ", "▁") in said.replace("␣", "▁")
    assert "holds a space" in said and "--format tokenizer-json" in said


@pytest.mark.parametrize(
    ("options", "fitting"),
    [
        ("", "tokenizer-json transformers sentencepiece"),
        ("--no-byte-fallback", "tokenizer-json transformers"),
        ("--protect the", "tokenizer-json transformers"),
        ("--split gpt2", "tokenizer-json transformers"),
        ("--preset gpt2", "tokenizer-json transformers gpt2 tiktoken"),
        ("--preset gpt2 --split cl100k", "tokenizer-json transformers tiktoken"),
        ("--preset gpt2 --normalize lowercase", "tokenizer-json transformers"),
        ("--preset bert", "tokenizer-json transformers bert"),
        ("--preset bert --normalize nfc", "tokenizer-json transformers"),
        ("--preset subword-nmt --boundary suffix-separate", "subword-nmt"),
        ("--algorithm ngram", ""),
    ],
)
def test_which_formats_fit(cli, options, fitting):
    cli.train("t", "--size", 600, *options.split())
    offers = cli.json("formats", "t")
    assert [offer["format"] for offer in offers if offer["fits"]] == fitting.split()
    advice = f"--format {fitting.split()[0]}" if fitting else "segmented text"
    assert all(advice in offer["reason"] for offer in offers if not offer["fits"])


def test_merges_that_another_reader_would_apply_otherwise_are_refused(cli):
    merges = cli.write("merges.txt", "b c\na b\nab c")
    for preset, kind in (("gpt2", "tiktoken"), ("sentencepiece", "sentencepiece")):
        cli.run("import", merges, "--format", "merges", "--preset", preset, "--name", kind)
        assert "“abc”" in cli.refused("export", kind, "--format", kind, "--out", cli.folder / "t")


@pytest.mark.parametrize("seed", range(40))
def test_ranks_in_any_order_cut_as_in_tiktoken(seed, tmp_path):
    random = Random(seed)
    words = ["".join(random.choices("abc", k=random.randint(2, 5))) for _ in range(300)]
    entries = [bytes([byte]) for byte in range(256)] + [
        w.encode() for w in dict.fromkeys(words[:60])
    ]
    ranks = {entry: rank for rank, entry in enumerate(entries)}
    lines = (b"%b %d\n" % (base64.b64encode(entry), rank) for entry, rank in ranks.items())
    (tmp_path / "t.tiktoken").write_bytes(b"".join(lines))
    ours = files.read(tmp_path / "t.tiktoken", split="none")
    theirs = tiktoken.Encoding("t", pat_str=".+", mergeable_ranks=ranks, special_tokens={})
    for text in [*words, *map("".join, zip(words, words[1:], words[2:], strict=False))]:
        assert ours.encode(text).ids == theirs.encode(text), text


@pytest.mark.parametrize("seed", range(24))
def test_a_model_that_is_called_exact_is_exact(seed, tmp_path):
    random = Random(seed)
    given = {
        "algorithm": random.choice(["bpe", "unigram"]),
        "split": random.choice(["words", "spaces", "bert", "none"]),
        "split_digits": random.random() < 0.3,
        "normalize": random.choice([(), ("lowercase",), ("persian", "whitespace")]),
    }
    ours = train_lines(hostile_lines(random, 200, []), size=600, **given).tokenizer
    theirs = SentencePieceProcessor(
        model_file=str(files.write(ours, "sentencepiece", tmp_path / "m"))
    )
    for line in hostile_lines(random, 200, ["語"]):
        assert ours.encode(line).ids == theirs.encode(line), (given, line)


def test_without_its_library_an_export_is_checked_by_our_own_reader(cli, monkeypatch):
    monkeypatch.setattr("workbench.formats.verification.installed", lambda _: None)
    cli.train("t", "--preset", "gpt2", "--size", 400)
    said = cli.run("export", "t", "--format", "tiktoken", "--out", cli.folder / "t.tiktoken")
    lines = TEXT.count("\n") + 5
    assert "tiktoken is not installed" in said and f"{lines} of {lines} lines" in said


def test_a_wrong_file_shows_in_the_check_and_an_unusable_one_is_not_kept(cli, monkeypatch):
    cli.train("t", "--size", 500)
    document = json.loads(files.dumps(train_lines(["a b"], merges=0).tokenizer))
    written = Written({"": json.dumps(document).encode()})
    monkeypatch.setattr(
        tokenizer_json, "FORMAT", replace(tokenizer_json.FORMAT, write=lambda *_: written)
    )
    report = cli.json("export", "t", "--out", cli.folder / "t.json", "--force")
    assert report["mismatches"] >= len(report["differences"]) > 70
    written.files[""] = b"{}"
    assert "Nothing was written" in cli.refused("export", "t", "--out", cli.folder / "t.json")


def test_a_folder_keeps_its_other_files(cli):
    cli.train("t", "--preset", "gpt2", "--size", 400)
    weights = cli.write("model/weights.bin", "kept")
    report = cli.json("export", "t", "--format", "transformers", "--out", weights.parent)
    assert sorted(map(str, weights.parent.iterdir())) == sorted([*report["files"], str(weights)])
    other = cli.write("other/tokenizer.json", "{}").parent
    assert "loaded instead" in cli.refused("export", "t", "--format", "gpt2", "--out", other)
    assert "is a file" in cli.refused("export", "t", "--format", "gpt2", "--out", weights)


def test_tables_keep_text_as_text(cli):
    cli.train("t", "--split", "spaces", "--size", 900)
    for command, kind in (("vocab", "vocab-csv"), ("merges", "merges-csv")):
        cli.run("export", "t", "--format", kind, "--out", cli.folder / "t.csv")
        with (cli.folder / "t.csv").open(encoding="utf-8-sig", newline="") as file:
            cells = [row["token"] for row in csv.DictReader(file)]
        tokens = [row["token"] for row in cli.json(command, "t")]
        assert [cell.removeprefix("'") for cell in cells] == tokens
        assert any(t[0] in "=+" for t in tokens) and not any(cell[0] in "=+" for cell in cells)


@pytest.mark.parametrize("options", ["", "--preset gpt2", "--preset bert", "--algorithm unigram"])
def test_segmented_text(cli, options):
    def segmented(*arguments):
        cli.run("segment", "t", "--corpus", "corpus", "--out", cli.folder / "cut", *arguments)
        return (cli.folder / "cut").read_bytes().decode()

    cli.train("t", "--size", 420, *options.split())
    assert "@@ " in segmented() and segmented().replace("@@ ", "") == TEXT + "\n"
    assert segmented("--style", "ids") == cli.run("encode", "t", stdin=TEXT)
    tokens = cli.run("encode", "t", "--tokens", stdin=TEXT)
    assert segmented("--style", "pieces") == tokens.replace("\t", "<0x09>")
    if "bert" not in options:
        chance = ("--alpha" if "unigram" in options else "--dropout", 0.2)
        assert segmented(*chance) == segmented(*chance) != segmented(*chance, "--seed", 1)
        assert segmented(*chance).replace("@@ ", "") == TEXT + "\n"


def test_a_pattern_that_misses_text_loses_none_in_tiktoken(cli):
    cli.train("t", "--preset", "gpt2", "--split", r"regex:\p{L}+", "--size", 500)
    out = cli.folder / "t.tiktoken"
    assert cli.json("export", "t", "--format", "tiktoken", "--out", out)["mismatches"] == 0
    cli.run("import", out, "--name", "again")
    assert cli.run("encode", "again", stdin=TEXT) == cli.run("encode", "t", stdin=TEXT)
