"""Training, browsing, encoding, inspecting and exporting."""

import json
import math
from collections import Counter
from itertools import accumulate, product

import pytest

from tests.support.cli import Cli, invoke
from tests.support.segmentations import segmentations
from workbench.cli.main import workbench

TEXT = "low low low lower\nlower lowest slow\nnew newer\n"


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """The merges of `bpe` are l o, lo w, low e, lowe r."""
    cli = Cli(tmp_path_factory.mktemp("commands"))
    cli.add(TEXT)
    cli.train("bpe", "--preset", "plain", "--ties", "first-seen", "--merges", 4)
    cli.train("uni", "--preset", "sentencepiece", "--size", 274)
    return cli


@pytest.mark.parametrize("command", workbench.commands)
def test_help(command):
    assert "Usage:" in invoke(command, "--help").stdout


def test_train_weights_its_corpora_and_leaves_out_evaluation_text(cli):
    cli.add("ab ab ab", "a")
    cli.add("cd cd", "b")
    cli.add("ef " * 9, "test", "--evaluation")
    for name, corpora, expected in [
        ("all", [], ("ab", 3)),
        ("weighted", ["--corpus", "a", "--corpus", "b:2.5"], ("cd", 5)),
        ("named", ["--corpus", "test"], ("ef", 9)),
    ]:
        cli.train(name, "--preset", "plain", "--merges", 1, *corpora)
        assert [(m["token"], m["count"]) for m in cli.json("merges", name)] == [expected]


def test_every_flag_reaches_the_settings(cli):
    cli.add(TEXT)
    flags = (
        "--merges 0 --split spaces --split-digits --normalize NFKC,lowercase --min-count 1 "
        "--max-length 4 --coverage 0.99 --alphabet xy --no-byte-fallback --special <p> --hold-out"
    )
    expected = {"merges": 0, "split": "spaces", "split_digits": True, "min_count": 1}
    expected |= {"normalize": ["nfkc", "lowercase"], "max_length": 4, "coverage": 0.99}
    expected |= {"alphabet": "xy", "byte_fallback": False, "hold_out": True}
    cli.train("t", *flags.split())
    settings = cli.json("show", "t")["settings"]
    assert {key: settings[key] for key in expected} == expected
    assert settings["specials"] == ["<unk>", "<p>"]


def test_like_can_change_the_algorithm(cli):
    cli.add(TEXT)
    cli.train("t", "--size", 272, "--ties", "least", "--normalize", "lowercase")
    settings = cli.train("u", "--like", "t", "--algorithm", "unigram")["settings"]
    assert (settings["algorithm"], settings["normalize"]) == ("unigram", ["lowercase"])


def test_shrink_saves_a_prefix_with_its_counts(cli):
    cli.add("##a ##a ##ab ba bab\n")
    options = ("--preset", "plain", "--boundary", "continuation", "--ties", "first-seen")
    size = cli.train("t", *options, "--merges", 9)["size"] - 1
    assert cli.json("shrink", "t", "--size", size, "--name", "u")["parent"] == "t"
    cli.train("v", *options, "--size", size)
    assert cli.json("vocab", "u") == cli.json("vocab", "v")


def test_merges(trained):
    first = {"left": "l", "right": "o", "token": "lo", "count": 7, "score": 7, "tied": True}
    assert trained.json("merges", "bpe")[0] == {"rank": 1, **first, "twin": False}
    assert trained.lines("merges", "bpe")[1].split() == ["1", "l", "o", "lo", "7", "tied"]


@pytest.mark.parametrize("name", ["bpe", "uni"])
def test_vocab_counts_the_uses_in_the_training_text(trained, name):
    entries = trained.json("vocab", name)
    uses = Counter(trained.run("encode", name, "--tokens", stdin=TEXT).split())
    assert [entry["id"] for entry in entries] == list(range(len(entries)))
    assert {entry["token"]: entry["count"] for entry in entries if entry["count"]} == uses
    assert ("log_prob" in entries[0]) == (name == "uni")
    assert len(trained.lines("vocab", name)) == len(entries) + 1


@pytest.mark.parametrize(
    ("search", "expected"),
    [
        (["ow"], ["low", "lowe", "lower"]),
        (["^l.?$", "--regex"], ["l", "lo"]),
        (["(?<=w)er", "--regex"], ["lower"]),
        (["w[^x]e", "--regex"], []),
    ],
)
def test_vocab_search(trained, search, expected):
    assert [e["token"] for e in trained.json("vocab", "bpe", "--search", *search)] == expected


def test_entry_shows_its_parts_and_only_the_words_it_is_a_token_of(trained):
    found = trained.json("entry", "bpe", "low")
    assert [part["token"] for part in found["parts"]] == ["lo", "w"]
    assert {w["word"]: w["count"] for w in found["words"]} == {"low": 3, "slow": 1}
    assert [(hit["line"], hit["match"]) for hit in found["lines"]] == [
        (line, "low") for line in (1, 1, 1, 2)
    ]
    assert trained.lines("entry", "bpe", "low")[0] == "((l o)₁ w)₂"


def test_encode_writes_one_object_for_each_line(trained):
    ids = {entry["token"]: entry["id"] for entry in trained.json("vocab", "bpe")}
    first, empty = map(json.loads, trained.lines("encode", "bpe", "--json", stdin="🦊 slow\r\n\n"))
    assert first["tokens"] == ["<unk>", "s", "low"]
    assert first["ids"] == [ids[token] for token in first["tokens"]]
    assert first["offsets"] == [[0, 1], [2, 3], [3, 6]]
    assert empty == {"ids": [], "tokens": [], "offsets": []}


def test_decode_undoes_encode(trained):
    text = " slow  🦊\t\x1b[1m\n\nnew\n"
    assert trained.run("decode", "uni", stdin=trained.run("encode", "uni", stdin=text)) == text


@pytest.mark.parametrize(("name", "option"), [("bpe", "--dropout"), ("uni", "--alpha")])
def test_sampling_follows_its_seed(trained, name, option):
    first, again, other = (
        trained.run("encode", name, option, 0.2, "--seed", seed, stdin=TEXT * 9)
        for seed in (1, 1, 2)
    )
    assert first == again != other


def test_inspect_ranks_the_cuts_of_a_whole_sentence(trained):
    scores = {entry["token"]: entry["log_prob"] for entry in trained.json("vocab", "uni")}
    cuts = product(segmentations("▁lower", scores), segmentations("▁newer", scores))
    weights = {a + b: math.exp(0.2 * sum(map(scores.get, a + b))) for a, b in cuts}
    expected = {cut: weight / sum(weights.values()) for cut, weight in weights.items()}
    found = trained.json("inspect", "uni", "lower newer", "--alpha", 0.2, "--best", 5)
    listed = {tuple(other["tokens"]): other["probability"] for other in found["alternatives"]}
    assert list(listed.values()) == pytest.approx(sorted(expected.values(), reverse=True)[:5])
    assert listed == pytest.approx({cut: expected[cut] for cut in listed})
    assert tuple(found["tokens"]) == next(iter(listed))
    after_lo = sum(p for cut, p in expected.items() if "▁lo" in accumulate(cut))
    assert {"offset": 2, "probability": pytest.approx(after_lo)} in found["cut_probabilities"]


@pytest.mark.parametrize(("name", "option"), [("bpe", "--dropout"), ("uni", "--alpha")])
def test_inspect_samples_agree_with_its_probabilities(trained, name, option):
    arguments = (name, "lower low", option, 0.3, "--samples")
    found = trained.json("inspect", *arguments, 3000)
    for other in found["alternatives"]:
        share = found["samples"].count(other["tokens"]) / 3000
        assert share == pytest.approx(other["probability"], abs=0.03)
    assert "Probability" in trained.run("inspect", *arguments, 2)


@pytest.mark.parametrize("name", ["bpe", "uni"])
def test_inspect_an_empty_word(trained, name):
    assert trained.json("inspect", name, "")["tokens"] == []


def test_export_names_its_file_and_checks_it(trained):
    out = trained.folder / "tokenizer.json"
    result = trained.json("export", "bpe", "--format", "tokenizer-json", "--out", out)
    assert (result["files"], result["mismatches"]) == ([str(out)], 0)
    assert result["checked_lines"] >= 3
    assert json.loads(out.read_bytes())["model"]["merges"][:2] == [["l", "o"], ["lo", "w"]]
