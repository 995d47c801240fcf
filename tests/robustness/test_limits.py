"""Each limit, under a cap on memory and on CPU time.

`WORKBENCH_FULL_LIMITS=1` also tries the largest inputs that are allowed, which takes minutes.
"""

import gzip
import json
import os
import unicodedata
from base64 import b64encode
from random import Random

import pytest

from tests.support.child import cap, in_child
from tests.support.cli import Cli, invoke
from tests.support.texts import sample_lines
from workbench.core.unicode.properties import normalized

FULL = os.environ.get("WORKBENCH_FULL_LIMITS") == "1"
only_in_full = pytest.mark.skipif(not FULL, reason="It is slow. Set WORKBENCH_FULL_LIMITS=1.")
LONG = 1_000_000 if FULL else 10_000
MEGABYTE = 1 << 20
ALGORITHMS = {
    "bpe": ["--merges", 100, "--min-count", 1],
    "bytes": ["--preset", "gpt2", "--merges", 100],
    "wordpiece": ["--algorithm", "wordpiece", "--merges", 100],
    "unigram": ["--algorithm", "unigram", "--size", 1500],
    "word": ["--algorithm", "word", "--size", 1500],
    "ngram": ["--algorithm", "ngram", "--size", 1500],
}
BYTE_RANKS = "".join(f"{b64encode(bytes([b])).decode()} {b}\n" for b in range(256))
MODEL = {"type": "WordLevel", "vocab": {"?": 0}, "unk_token": "?"}


def capped(work, megabytes, seconds):
    def run():
        cap(megabytes, seconds)
        return work()

    ended = in_child(run)
    assert not ended.signal, f"Ended by signal {ended.signal} after {ended.seconds:.0f} s."
    print(f"[{ended.seconds:.1f} s, {ended.megabytes:.0f} MB]", end=" ")
    return ended.value


def long_line(kind, length):
    if kind == "no spaces":
        letters, rng = "".join(filter(str.isalpha, "".join(sample_lines("zh")))), Random(1)
        starts = (rng.randrange(len(letters) - 4) for _ in range(length // 4))
        return "".join(letters[start : start + 4] for start in starts)
    # U+0F73 is two marks, which normalizing has to sort.
    return {"one letter": "a", "one mark": "\u0f73"}[kind] * length


@pytest.fixture(scope="module", autouse=True)
def kernels(tmp_path_factory):
    """Compiled here, and not under a cap."""
    cli = Cli(tmp_path_factory.mktemp("kernels"))
    cli.add("\n".join(sample_lines("zh")[:20]) + " e\u0301")
    for name, options in ALGORITHMS.items():
        cli.train(name, *options)
        cli.tokens(name, "中文 text")


def test_a_line_over_64_mb_is_refused_without_reading_it_all(cli):
    endless = cli.write("line.txt.gz", gzip.compress(b"a" * MEGABYTE) * 2000)
    assert "64 MB" in capped(lambda: cli.refused("add", endless), 500, 20)


@only_in_full
def test_a_line_of_64_mb_is_used(cli):
    book = ("".join(sample_lines("en")) * 20_000).encode()[: 64 * MEGABYTE - 4]
    path = cli.write("book.txt", book.decode(errors="ignore"))
    assert capped(lambda: cli.json("add", path), 3000, 60)["lines"] == 1
    assert capped(lambda: cli.train("t", "--size", 600), 1000, 60)["size"] == 600


def test_a_vocabulary_over_a_million_is_refused(cli):
    cli.add("some text")
    sparse = cli.write("t.json", json.dumps({"model": MODEL | {"vocab": {"?": 0, "a": 10**12}}}))
    ranks = cli.write("t.tiktoken", f"{BYTE_RANKS}YWI= {10**12}\n")
    for command in (["train", "--size", 1_000_001], ["import", sparse], ["import", ranks]):
        assert "1,000,000" in capped(lambda c=command: cli.refused(*c, "--name", "t"), 200, 20)


@only_in_full
def test_a_vocabulary_of_a_million_is_trained_exported_and_read(cli):
    rng = Random(1)
    words = ("".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=9)) for _ in range(500_000))
    cli.add("\n".join(words))
    options, out = ("--size", 1_000_000, "--min-count", 1), cli.folder / "t.json"
    assert capped(lambda: cli.train("t", *options), 2000, 120)["size"] == 1_000_000
    assert capped(lambda: cli.json("export", "t", "--out", out), 3000, 120)["mismatches"] == 0
    assert capped(lambda: cli.json("import", out, "--name", "u"), 2000, 120)["size"] == 1_000_000


def test_a_tokenizer_file_over_256_mb_is_refused(cli):
    os.truncate(path := cli.write("tokenizer.json", "{"), 256 * MEGABYTE + 1)
    listed = cli.write("list.gz", gzip.compress(b"a\n" * MEGABYTE) * 2000)

    def refusal(*arguments):
        return invoke("import", cli.project, *arguments, "--name", "t").stderr

    assert "256 MB" in capped(lambda: refusal(path), 100, 20)
    assert "256 MB" in capped(lambda: refusal(listed, "--format", "pieces"), 500, 20)


@only_in_full
def test_a_tokenizer_file_of_256_mb_is_read(cli):
    vocab = {"?": 0} | {f"{k:0253}": k for k in range(1, 1_000_000)}
    path = cli.write(
        "t.json", json.dumps({"model": MODEL | {"vocab": vocab}}).ljust(256 * MEGABYTE)
    )
    del vocab
    assert capped(lambda: cli.json("import", path, "--name", "t"), 3000, 120)["size"] == 1_000_000


@pytest.mark.parametrize("depth", [64, 65, 1_000_000])
def test_json_may_be_nested_64_deep(cli, depth):
    nest = "[" * (depth - 2) + "]" * (depth - 2)
    path = cli.write("t.json", json.dumps({"model": MODEL | {"own": None}}).replace("null", nest))
    if depth == 64:
        assert capped(lambda: cli.json("import", path, "--name", "t"), 200, 20)["size"] == 1
    else:
        assert "64 deep" in capped(lambda: cli.refused("import", path, "--name", "t"), 200, 20)


@only_in_full
def test_a_corpus_is_read_as_a_stream(cli):
    text = ("\n".join(sample_lines("en", "fa")) + "\n").encode() * 50
    path = cli.write("large.txt.gz", gzip.compress(text) * (1000 * MEGABYTE // len(text)))
    assert capped(lambda: cli.json("add", path), 500, 300)["bytes"] > 950 * MEGABYTE
    cli.project.unlink()


def test_words_past_the_memory_budget_are_left_out_and_counted(cli, monkeypatch):
    rng, count = Random(1), 2_000_000 if FULL else 20_000
    words = ("".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=12)) for _ in range(count))
    cli.add("\n".join(words) + "\nzzzz" * (count // 10))
    monkeypatch.setenv("WORKBENCH_MEMORY_MB", "100" if FULL else "1")
    assert "rare words did not fit" in str(capped(lambda: cli.train("t", "--size", 400), 900, 60))
    assert cli.tokens("t", "zzzz") == ["▁zzzz"]


def test_a_pattern_has_a_time_limit(cli, monkeypatch):
    if not FULL:
        monkeypatch.setattr("workbench.tokenizer.patterns.REGEX_SECONDS", 0.1)
    cli.add("a" * 60 + "!")
    options = ("--name", "t", "--merges", 1, "--split", "regex:(a|aa)+$")
    assert "time limit" in capped(lambda: cli.refused("train", *options), 300, 20)


def test_running_out_of_memory_is_a_message(cli, monkeypatch):
    cli.add("some text")
    monkeypatch.setattr("workbench.project.corpora.Corpora.weighted", lambda *_: bytearray(1 << 50))
    assert "ran out of memory" in cli.refused("train", "--name", "t", "--merges", 1)


@pytest.mark.parametrize("kind", ["one letter", "no spaces", "one mark"])
def test_a_long_line_is_no_trouble_to_any_algorithm(cli, kind):
    text = long_line(kind, max(LONG, 50_000 * (kind == "one mark")))
    cli.add(text)

    def use(name):
        cli.train(name, *ALGORITHMS[name])
        return cli.json("encode", name, stdin=text + "\n")["offsets"][-1][1]

    for name in ALGORITHMS if FULL or kind != "one mark" else ["bpe"]:
        assert capped(lambda n=name: use(n), 2000, 60 if FULL else 6) == len(text)


def test_dropout_on_a_long_word_says_what_it_left_unexplored(cli):
    cli.add("aaaa aaaa")
    cli.train("t", "--merges", 2)
    word = "a" * min(LONG, 49_999)  # ten outcomes of a longer one pass the limit
    found = capped(lambda: cli.json("inspect", "t", word, "--dropout", 0.1), 100 + LONG // 400, 120)
    assert found["unexplored"] == 1 and "".join(found["tokens"]) == "▁" + word


def test_long_runs_of_marks_are_normalized_as_python_does():
    rng, marks = Random(1), "\u0301\u0323\u0f73\u0344\uff9e\u093f\u034f\u0653\u09be\u09c7"
    for _ in range(100):
        text = "".join(rng.choice("aệｶا") + "".join(rng.choices(marks, k=k)) for k in (70, 3, 64))
        for form in ("NFC", "NFD", "NFKC", "NFKD"):
            assert normalized(form, text) == unicodedata.normalize(form, text)
