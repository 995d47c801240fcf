"""Every command on every kind of tokenizer: it works, or it says why not."""

import pytest

from tests.support.cli import Cli
from tests.support.texts import sample_lines

TEXT = "the  Щ🦊 <s> می\u200cرم ## 12"
TRAINED = {
    "wordpiece": "--algorithm wordpiece --score likelihood --min-gain 0.5",
    "bert": "--preset bert --protect the",
    "wordpiece-bytes": "--preset gpt2 --algorithm wordpiece --score ratio",
    "wordpiece-suffix": "--algorithm wordpiece --boundary suffix",
    "separate": "--boundary suffix-separate --word-counts log --normalize strip-accents",
    "joint": "--transliterate --replace \\u200c \\u0020 --start-token <s> --split none",
    "unigram": "--algorithm unigram --protect 12 --word-counts type",
    "word": "--algorithm word",
    "ngram": "--ngram 3 --shortlist 5 --boundary continuation",
}
TYPED = {"pieces": "▁the ▁t h e", "merges": "t h\nth e"}
BPE = {"separate", "joint", "merges"}
NO_MERGES = {"unigram", "word", "ngram"}
EVERY_KIND = pytest.mark.parametrize("name", [*TRAINED, *TYPED])


@pytest.fixture(scope="module")
def cli(tmp_path_factory):
    cli = Cli(tmp_path_factory.mktemp("kinds"))
    cli.add("\n".join([*sample_lines("en")[:15], "да да тест"]))
    for name, options in TRAINED.items():
        cli.train(name, "--size", 420, *options.split())
    for kind, text in TYPED.items():
        cli.run("import", cli.write(f"{kind}.txt", text), "--name", kind, "--format", kind)
    return cli


def attempt(cli, refusal, *arguments):
    """Both forms of output, unless there is a reason to expect."""
    if refusal:
        assert refusal in cli.refused(*arguments, stdin=TEXT)
        return None
    assert cli.run(*arguments, stdin=TEXT).strip()
    return cli.json(*arguments, stdin=TEXT)


@EVERY_KIND
def test_looking_at_it(cli, name):
    entries = attempt(cli, "", "vocab", name)
    assert attempt(cli, "", "show", name)["size"] == len(entries)
    for entry in (entries[0], entries[-1]):
        assert attempt(cli, "", "entry", name, "--id", entry["id"])["token"] == entry["token"]
    attempt(cli, "has no merges" * (name in NO_MERGES), "merges", name)
    refusal = "typed by hand" if name in TYPED else "merge by merge" * (name in NO_MERGES)
    attempt(cli, refusal, "step", name, "--at", 2)


@EVERY_KIND
def test_using_it(cli, name):
    ids = attempt(cli, "", "encode", name, "--template")["ids"]
    stages = attempt(cli, "", "pipeline", name, TEXT)
    inspected = attempt(cli, "", "inspect", name, TEXT, "--samples", 2)
    assert (stages["ids"], stages["tokens"]) == (ids, inspected["tokens"])
    streamed = cli.json("decode", name, "--stream", stdin=" ".join(map(str, inspected["ids"])))
    assert "".join(streamed["parts"]) == streamed["text"] == stages["decoded"]
    assert attempt(cli, "", "inspect", name, "")["tokens"] == []
    for command in (("encode", name), ("inspect", name, TEXT)):
        attempt(cli, "BPE" * (name not in BPE), *command, "--dropout", 0.1)
        attempt(cli, "BPE" * (name not in BPE), *command, "--threshold", 5, "corpus")
        attempt(cli, "Unigram" * (name != "unigram"), *command, "--alpha", 0.5)


@EVERY_KIND
def test_exporting_it(cli, name):
    refusal = {"separate": "separate </w>", "wordpiece-suffix": "no </w>", "ngram": "n-grams"}
    result = attempt(cli, refusal.get(name), "export", name, "--out", cli.folder / f"{name}.json")
    assert name in refusal or result["mismatches"] == 0


@EVERY_KIND
def test_shrinking_it(cli, name):
    tokens = [entry["token"] for entry in cli.json("vocab", name)]
    command = ("shrink", name, "--size", len(tokens) - 1, "--name", f"{name}-less")
    if name in {*NO_MERGES, "pieces"}:
        assert "Only a run of merges" in cli.refused(*command)
    else:
        cli.run(*command)
        assert [entry["token"] for entry in cli.json("vocab", f"{name}-less")] == tokens[:-1]


@pytest.mark.parametrize("name", TRAINED)
def test_training_one_like_it(cli, name):
    cli.train(f"{name}-again", "--like", name)
    assert cli.json("vocab", f"{name}-again") == cli.json("vocab", name)
    assert cli.json("show", f"{name}-again")["settings"] == cli.json("show", name)["settings"]
