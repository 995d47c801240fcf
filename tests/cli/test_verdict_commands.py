"""Verdicts, notes and the health check on the command line."""

import csv
import shutil
from collections import Counter

import pytest
import regex
from tokenizers import Tokenizer as Peer

from tests.support.cli import Cli
from tests.support.texts import sample_lines

SPELLINGS = {"bpe": ("▁the", "ing"), "bytes": ("Ġthe", "ing"), "bert": ("the", "##ing")}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    cli = Cli(tmp_path_factory.mktemp("verdicts"))
    for language in ("en", "fa"):
        cli.add("\n".join(sample_lines(language)), language)
    cli.train("bpe", "--size", 900)
    cli.train("bytes", "--preset", "gpt2", "--size", 700)
    cli.train("bert", "--boundary", "continuation", "--size", 900)
    return cli.project


@pytest.fixture
def cli(cli, trained):
    shutil.copy(trained, cli.project)
    return cli


def marks(cli, name="bpe"):
    return {e["token"]: (e["verdict"], e["note"]) for e in cli.json("verdicts", name)}


def listed(cli, *filters, name="bpe"):
    return [entry["token"] for entry in cli.json("vocab", name, *filters)]


@pytest.mark.parametrize("source", SPELLINGS)
def test_a_verdict_shows_however_a_tokenizer_spells_the_token(cli, source):
    word, suffix = SPELLINGS[source]
    cli.run("judge", source, word, "--as", "word")
    cli.run("judge", source, suffix, "--as", " Morpheme", "--note", "پسوند")
    for name, (word, suffix) in SPELLINGS.items():
        assert marks(cli, name) == {word: ("word", None), suffix: ("morpheme", "پسوند")}
    cli.run("remove", "tokenizer", source)
    found = [(each["text"], each["place"]) for each in cli.json("verdicts")]
    assert found == [("ing", "inside"), ("the", "start")]


def test_a_byte_is_not_its_letter_but_a_stray_one_is_the_same_everywhere(cli):
    cli.run("judge", "bpe", "<0x61>", "<0xD8>", "--as", "junk")
    assert list(marks(cli)) == ["<0x61>", "<0xD8>"]
    assert list(marks(cli, "bytes")) == ["Ø"]


def test_verdict_and_note_change_apart_and_a_loss_is_told(cli):
    assert cli.run("judge", "bpe", "ing", "--as", "fragment") == "Changed 1 of 1 entry.\n"
    assert cli.json("judge", "bpe", "ing", "--note", "two\nlines")["overwritten"] == 0
    assert "On 1 of them, this replaced" in cli.run("judge", "bpe", "ing", "▁the", "--as", "Mine")
    assert marks(cli) == {"ing": ("Mine", "two\nlines"), "▁the": ("Mine", None)}
    assert cli.json("judge", "bpe", "ing", "--as", "Mine")["changed"] == 0
    cli.run("judge", "bpe", "--verdict", "Mine", "--as", "")
    assert marks(cli) == {"ing": (None, "two\nlines")}
    assert cli.lines("verdicts", "bpe")[1].endswith("two lines")
    cli.run("unjudge", "bpe", "--id", cli.json("verdicts", "bpe")[0]["id"])
    assert cli.json("verdicts") == []


def test_filters_combine_to_choose_what_is_marked(cli):
    unused = listed(cli, "--class", "unused", "--corpus", "en")
    persian = [token for token in unused if regex.search(r"\p{Arabic}{3}", token)]
    filters = ("--class", "unused", "--corpus", "en", "--search", r"\p{Arabic}{3}", "--regex")
    cli.run("judge", "bpe", *filters, "--as", "فارسی")
    assert listed(cli, "--verdict", "فارسی") == persian != []
    assert listed(cli, "--verdict", "") == [t for t in listed(cli) if t not in persian]


def test_the_csv_has_verdicts_and_notes_as_text(cli):
    cli.run("judge", "bytes", "ing", "--as", "@tag", "--note", '=1+1, "so"')
    cli.run("export", "bpe", "--format", "vocab-csv", "--out", cli.folder / "v.csv")
    with (cli.folder / "v.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(r["token"], r["verdict"], r["note"]) for r in csv.DictReader(file)]
    assert [row for row in rows if any(row[1:])] == [("ing", "'@tag", '\'=1+1, "so"')]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["ing"], "Give a verdict"),
        (["--as", "junk"], "Either name the entries"),
        (["ing", "--search", "a", "--as", "junk"], "Either name the entries"),
        (["ing", "zzzz", "--as", "junk"], "no entry “zzzz”"),
        (["900", "--id", "--as", "junk"], "no entry “900”"),
        (["ing", "--as", "x" * 41], "at most 40"),
        (["ing", "--note", "\udcff"], "not valid Unicode"),
        (["--class", "unusd", "--as", "junk"], "unused"),
        (["--verdict", "junq", "--as", "word"], "junk"),
        (["--search", "(", "--regex", "--as", "junk"], "regular expression"),
        (["--search", "a", "--corpus", "en", "--as", "junk"], "Name a class too"),
    ],
)
def test_a_mistake_marks_nothing(cli, arguments, cause):
    assert cause in cli.refused("judge", "bpe", *arguments)


def test_unused_entries_are_those_that_the_peer_never_gives(cli):
    cli.run("export", "bytes", "--out", cli.folder / "tokenizer.json")
    peer = Peer.from_file(str(cli.folder / "tokenizer.json"))
    used = {token for cut in peer.encode_batch(sample_lines("fa")) for token in cut.tokens}
    special = {token.content for token in peer.get_added_tokens_decoder().values()}
    unused = listed(cli, "--class", "unused", "--corpus", "fa", name="bytes")
    assert set(unused) == set(peer.get_vocab()) - used - special
    counts = {
        c["class"]: c["count"] for c in cli.json("health", "bytes", "--corpus", "fa")["classes"]
    }
    assert counts["unused"] == len(unused)
    assert f"unused: {len(unused)} (" in cli.run("health", "bytes", "--corpus", "fa")


def test_shares_by_script_are_those_of_a_plain_count(cli):
    found = cli.json("health", "bpe")
    shares = {share["script"]: share for share in found["scripts"]}
    characters = Counter("".join("".join(sample_lines("en", "fa")).split()))
    latin = sum(n for c, n in characters.items() if regex.match(r"\p{Latin}", c))
    assert found["corpora"] == ["en", "fa"]
    assert shares["Latin"]["character_share"] == pytest.approx(latin / characters.total())
    arabic = [t for t in listed(cli) if regex.search(r"(?=\p{L})\p{Script=Arabic}", t)]
    assert shares["Arabic"]["entries"] == len(arabic)
    assert sum(share["entry_share"] for share in shares.values()) == pytest.approx(1)


def test_what_cannot_be_checked_is_not_called_empty(cli):
    cli.train("unigram", "--algorithm", "unigram", "--size", 600)
    assert "scaffold: not checked" in cli.run("health", "unigram")
    assert "Only merges" in cli.refused("vocab", "unigram", "--class", "scaffold")
