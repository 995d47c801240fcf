"""The commands that repair a vocabulary."""

import json
import shutil

import pytest
from sentencepiece import SentencePieceProcessor
from tokenizers import Tokenizer

from tests.support.cli import Cli
from tests.support.files import write
from tests.support.repairs import ids_of, saved_tokenizer
from tests.support.texts import sample_lines
from workbench.core.packed.chunk_kernels import held_out
from workbench.core.packed.strings import Strings

FORMATS = {
    "bpe": ["--size", 700],
    "bytes": ["--preset", "gpt2", "--size", 500],
    "wordpiece": ["--preset", "bert", "--size", 400],
    "unigram": ["--preset", "sentencepiece", "--size", 600],
}
GOLD = "walking\twalk @@ing\nhouses\thouse @@s\nthere\tthe @@re\nکتابها\tکتاب @@ها\n"


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    cli = Cli(tmp_path_factory.mktemp("mending"))
    cli.add("\n".join(sample_lines("en")), "en")
    for name, options in FORMATS.items():
        cli.train(name, "--hold-out", *options)
    cli.add("\n".join(sample_lines("fa")), "fa")
    cli.add("\n".join(sample_lines("de")), "de", "--evaluation")
    cli.run("gold", cli.write("gold.tsv", GOLD), "--name", "gold")
    return cli.project


@pytest.fixture
def rich(cli, prepared):
    shutil.copy(prepared, cli.project)
    return cli


@pytest.fixture
def toy(cli):
    """Its merges make lo, low, er and lower."""
    cli.add("low low low lower lower")
    cli.train("toy", "--preset", "plain", "--merges", 4)
    assert tokens_in(cli, "toy")[-4:] == ["lo", "low", "er", "lower"]
    return cli


def tokens_in(cli, name):
    return [entry["token"] for entry in cli.json("vocab", name)]


def listed(result, action):
    return {entry["token"]: entry["reason"] for entry in result[action]}


def exported(cli, name, kind="tokenizer-json"):
    return str(write(saved_tokenizer(cli, name), kind, cli.folder / f"{name}.{kind}"))


def held_out_lines(language):
    lines = sample_lines(language)
    return lines if language == "de" else list(Strings.of(lines).take(held_out(Strings.of(lines))))


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize(
    "words",
    [
        ["extend", "--corpus", "fa", "--add", 120],
        ["edit", "--prune", "de", "--missing-in", "fa", "--add", "houses", "--renumber"],
    ],
    ids=["extend", "edit"],
)
def test_a_preview_is_what_the_saved_and_exported_tokenizer_does(rich, kind, words):
    command, *options = words
    parent = rich.json("vocab", kind)
    preview = rich.json(command, kind, *options, "--preview")
    assert [each["name"] for each in rich.json("list")["tokenizers"]] == list(FORMATS)
    saved = rich.json(command, kind, *options, "--name", "new")
    assert (saved["preview"], saved["added"]) == (preview["preview"], preview["added"])
    assert rich.json("vocab", kind) == parent

    theirs = Tokenizer.from_file(exported(rich, "new"))
    for each in preview["preview"]["corpora"]:
        lines = held_out_lines(each["corpus"])
        cut = [theirs.encode(line, add_special_tokens=False).tokens for line in lines]
        assert each["tokens"]["after"] == sum(map(len, cut)) > 0
        assert each["unknown"]["after"] == sum(tokens.count("[UNK]") for tokens in cut)
        for word in each["words"]:
            text = "".join(word["after"]) if kind == "bytes" else word["word"]
            assert [token.value for token in theirs.model.tokenize(text)] == word["after"]
    (gold,) = preview["preview"]["gold"]
    for side, name in {"before": kind, "after": "new"}.items():
        scores = rich.json("morphology", name, "--gold", "gold")
        assert gold["boundary_f1"][side] == scores["boundaries"]["f1"]
        assert gold["morpheme_f1"][side] == scores["morphemes"]["f1"]


def test_continued_training_makes_the_merges_that_training_would_have_made(rich):
    rich.train("longer", "--hold-out", "--size", 730, "--corpus", "en")
    rich.run("extend", "bpe", "--corpus", "en", "--add", 30, "--name", "continued")
    longer, continued = (
        [(merge["left"], merge["right"], merge["count"]) for merge in rich.json("merges", name)]
        for name in ("longer", "continued")
    )
    assert continued == longer


def test_unknowns_are_removed_before_tokens_are_saved(toy):
    toy.add("lew lew lew lew lew lew x y y", "other")
    result = toy.json("extend", "toy", "--corpus", "other", "--add", 9, "--preview")
    gains = [(e["token"], e["unknowns"], e["tokens"]) for e in result["added"]]
    assert gains[:2] == [("y", 2, 0), ("x", 1, 0)]
    assert gains[-1] == ("lew", 0, 6)
    assert any("Only 4 entries of 9" in note for note in result["notes"])
    without = toy.json("extend", "toy", "--corpus", "other", "--add", 1, "--skip", "y", "--preview")
    assert listed(without, "added") == {"x": "character"}


def test_suggestions_do_not_read_the_held_out_lines(toy):
    lines = Strings.of(f"low {'x' * length}" for length in range(1, 200))
    toy.add("\n".join(["wow wow", lines.take(held_out(lines))[0]]), "other")
    result = toy.json("extend", "toy", "--corpus", "other", "--add", 9, "--preview")
    assert "x" not in listed(result, "added") and "wow" in listed(result, "added")


def test_lines_that_an_edit_has_read_are_not_called_held_out(rich):
    def on_german(*arguments):
        each = rich.json(*arguments, "--preview")["preview"]["corpora"][-1]
        return each["exposure"], each["tokens"]["before"]

    lines, tokenizer = Strings.of(sample_lines("de")), saved_tokenizer(rich, "bpe")
    whole, spared = (
        sum(map(len, ids_of(tokenizer, part))) for part in (lines, lines.take(held_out(lines)))
    )
    assert on_german("edit", "bpe", "--prune", "de") == ("seen", whole)
    assert on_german("extend", "bpe", "--corpus", "de", "--add", 5) == ("held out", spared)


def test_an_added_entry_gets_its_parts_and_a_new_id(toy):
    before = tokens_in(toy, "toy")
    result = toy.json("edit", "toy", "--add", "slow", "--name", "new")
    assert listed(result, "added") == {"s": "part", "slow": "typed"}
    assert "need trained embeddings" in " ".join(result["notes"])
    assert tokens_in(toy, "new") == [*before, "s", "slow"]
    assert toy.tokens("new", "slow lower") == ["slow", "lower"]


def test_removal_names_what_depends_on_an_entry_and_leaves_the_other_ids(toy):
    before = tokens_in(toy, "toy")
    message = toy.refused("edit", "toy", "--remove", "lo", "--name", "new")
    assert "“low”, “lower”" in message and "--with-dependents" in message
    result = toy.json("edit", "toy", "--remove", "lo", "--with-dependents", "--name", "new")
    assert listed(result, "removed") == {"lo": "chosen", "low": "dependent", "lower": "dependent"}
    assert result["preview"]["corpora"][0]["harm"]
    assert tokens_in(toy, "new") == [*before[:-4], "", "", "er", ""]
    toy.run("edit", "new", "--renumber", "--name", "closed")
    assert tokens_in(toy, "closed") == [*before[:-4], "er"]
    assert toy.tokens("closed", "lower") == ["l", "o", "w", "er"]


def test_a_merge_is_knocked_out(toy):
    result = toy.json("edit", "toy", "--knock-out", "low", "er", "--name", "new")
    assert listed(result, "removed") == {"lower": "knocked-out"}
    assert toy.tokens("new", "lower") == ["low", "er"]


def test_pruning_spares_parts_and_what_is_to_be_kept(toy):
    toy.add("low", "little")
    pruned = toy.json("edit", "toy", "--prune", "little", "--preview")
    assert listed(pruned, "removed") == {"er": "unused", "lower": "unused"}
    kept = toy.json("edit", "toy", "--prune", "little", "--keep", "er", "--preview")
    assert list(listed(kept, "removed")) == ["lower"]


def test_an_entry_that_is_put_back_keeps_its_id(toy):
    toy.add("low", "little")
    before = tokens_in(toy, "toy")
    result = toy.json("edit", "toy", "--prune", "little", "--add", "er", "--name", "new")
    assert (listed(result, "added"), listed(result, "kept")) == ({}, {"er": "restored"})
    assert tokens_in(toy, "new") == [*before[:-1], ""]
    assert toy.tokens("new", "lower") == ["low", "er"]


def test_entries_are_removed_by_verdict_and_from_a_file(toy):
    toy.run("judge", "toy", "lower", "--as", "junk")
    file = toy.write("list.txt", "\ufeffer\r\n")
    result = toy.json("edit", "toy", "--remove-marked", "junk", "--remove-from", file, "--preview")
    assert listed(result, "removed") == {"er": "chosen", "lower": "chosen"}


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ([], "Say what to change"),
        (["--remove", "w", "--with-dependents"], "could then no longer be encoded"),
        (["--remove", "<unk>"], "special tokens"),
        (["--remove", "high"], "There is no entry “high”"),
        (["--remove-id", 99], "There is no id 99"),
        (["--remove-marked", "junk"], "has the verdict “junk”"),
        (["--remove", "lo", "--with-dependents", "--keep", "low"], "“low” cannot be kept"),
        (["--knock-out", "l", "w"], "No merge joins “l” and “w”"),
        (["--add", "low er"], "no entry spans a split"),
        (["--add", "low"], "would change nothing"),
        (["--prune", "absent"], "no corpus named “absent”"),
    ],
)
def test_a_bad_edit_is_refused_with_the_reason(toy, options, reason):
    assert reason in toy.refused("edit", "toy", *options, "--name", "new")


def test_a_name_is_needed_and_must_be_free(toy):
    assert "--name" in toy.refused("edit", "toy", "--add", "slow")
    assert "already" in toy.refused("edit", "toy", "--add", "slow", "--name", "toy")


def test_an_edit_tells_its_parent_and_outlasts_it(toy):
    toy.run("edit", "toy", "--add", "slow", "--name", "child")
    toy.run("edit", "child", "--remove", "lower", "--name", "grandchild")
    toy.run("rename", "tokenizer", "child", "second")
    shown = toy.run("show", "grandchild")
    assert "Parent: second\nChanges: removed 1 entry\nEarlier edits: from “toy”: added" in shown
    toy.run("remove", "tokenizer", "second")
    changes = toy.json("changes", "grandchild")
    assert [edit["parent"] for edit in changes["edits"]] == ["toy", "child"]
    assert [(entry["token"], entry["action"]) for entry in changes["entries"]] == [
        ("lower", "removed")
    ]
    assert "child, which is no longer in the project" in toy.run("show", "grandchild")
    assert "has not been edited" in toy.refused("changes", "toy")


def test_an_edit_of_a_guided_tokenizer_is_still_marked_as_guided(rich):
    rich.train("guided", "--size", 600, "--guide", "gold", "--corpus", "en")
    result = rich.json("edit", "guided", "--add", "▁houses", "--name", "new")
    (gold,) = result["preview"]["gold"]
    assert gold["guided"] and gold["harm"]
    assert rich.json("morphology", "new", "--gold", "gold")["guided"]["rows"] == 4


@pytest.mark.parametrize(
    ("kind", "written"),
    [
        ("bytes", "gpt2"),
        ("wordpiece", "bert"),
        ("unigram", "sentencepiece"),
        ("bpe", "sentencepiece"),
    ],
)
def test_ids_stay_put_around_the_gaps_in_an_export(rich, kind, written):
    rich.run("edit", kind, "--prune", "de", "--name", "new")
    tokens, out = tokens_in(rich, "new"), exported(rich, "new", written)
    ids = {token: token_id for token_id, token in enumerate(tokens) if token}
    assert len(ids) < len(tokens)
    if written == "gpt2":
        assert json.loads((rich.folder / out / "vocab.json").read_bytes()) == ids
    elif written == "bert":
        assert (rich.folder / out / "vocab.txt").read_bytes().decode().split("\n")[:-1] == tokens
    else:
        theirs, ours = SentencePieceProcessor(model_file=out), saved_tokenizer(rich, "new")
        lines = [*sample_lines("en"), "<gap-300> <gap-599>"]
        assert theirs.encode(lines) == ids_of(ours, lines)
        assert {token: theirs.piece_to_id(token) for token in ids} == ids
