"""Balancing languages, from the corpora to the exported file."""

import json
import shutil
from unittest.mock import patch

import pytest
from tokenizers import Tokenizer

from tests.support.cli import Cli
from tests.support.texts import sample_lines
from workbench.core.progress import Progress
from workbench.project.project import Project
from workbench.training.resolution import resolve

# Their corpora are the sample's first lines, of unequal length, and their parallel set its last.
TRAINING_LINES = {"en": 80, "fa": 60, "tr": 25}


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    cli = Cli(tmp_path_factory.mktemp("balancing"))
    for tag, count in TRAINING_LINES.items():
        cli.add("\n".join(sample_lines(tag)[:count]), f"text-{tag}", "--language", tag)
    project = Project.open(cli.project)
    for tag in TRAINING_LINES:
        path = cli.write(f"parallel-{tag}.txt", "\n".join(sample_lines(tag)[80:]))
        project.add(path, language=tag, evaluation=True)
    project.corpora.mark_parallel([f"parallel-{tag}" for tag in TRAINING_LINES])
    return cli.project


@pytest.fixture
def cli(prepared, tmp_path):
    cli = Cli(tmp_path)
    shutil.copy(prepared, cli.project)
    return cli


def exported(cli, name):
    # Its own check would load the library again, in another process.
    with patch("workbench.formats.verification.installed", lambda _: None):
        Project.open(cli.project).export(name, cli.folder / f"{name}.json")
    return Tokenizer.from_file(str(cli.folder / f"{name}.json"))


def tokens_for(tokenizer, lines):
    return [
        sum(len(tokenizer.encode(line).ids) for line in sample_lines(tag)[lines])
        for tag in TRAINING_LINES
    ]


@pytest.mark.parametrize("algorithm", ["bpe", "wordpiece", "unigram"])
def test_parity_narrows_the_gap_on_lines_that_did_not_steer(cli, algorithm):
    project = Project.open(cli.project)
    for balance in ("none", "parity"):
        cli.train(balance, "--algorithm", algorithm, "--size", 600, "--balance", balance)
    found = cli.json("fairness", "parity")
    before, after = (tokens_for(project.tokenizer(n), slice(100, None)) for n in ("none", "parity"))
    assert found["lines"] == 20
    assert [each["language"] for each in found["languages"]] == ["English", "Persian", "Turkish"]
    assert [each["cost"] * 20 for each in found["languages"]] == pytest.approx(after)
    assert [each["unbalanced_cost"] * 20 for each in found["languages"]] == pytest.approx(before)
    assert found["worst_over_best"] == pytest.approx(max(after) / min(after))
    assert found["worst_over_best"] < found["unbalanced_worst_over_best"]
    turkish = found["languages"][2]
    assert turkish["entries"] > turkish["unbalanced_entries"]


def test_steering_lines_count_as_seen(cli):
    cli.train("fair", "--size", 600, "--balance", "parity")
    cli.train("equal", "--size", 600, "--balance", "equal")
    cli.run("shrink", "fair", "--size", 500, "--name", "smaller")
    found = cli.json("compare", "smaller", "equal", "--corpus", "parallel-fa")
    assert (found["first"]["seen_share"], found["second"]["seen_share"]) == (0.5, 0)
    assert {"setting": "Balance", "first": "Parity", "second": "Equal"} in found["settings"]
    assert [each["setting"] for each in found["settings"]] == ["Size", "Balance"]


def test_weights_follow_the_temperature_and_join_corpora_of_one_language(cli):
    cli.add("ab " * 800, "large", "--language", "de")
    cli.add("cd " * 100, "small", "--language", "fi")
    cli.add("ef " * 100, "other", "--language", "fin")
    corpora = ["--corpus", "large", "--corpus", "small", "--corpus", "other:2"]
    for balance, factor in (("equal", 4), ("temperature:0.5", 2)):
        run = cli.train(
            balance[:4], "--preset", "plain", "--merges", 3, "--balance", balance, *corpora
        )
        assert [(each["places"], each["factor"]) for each in run["balanced"]] == [
            ([0], 1),
            ([1, 2], factor),
        ]
        counts = {merge["token"]: merge["count"] for merge in cli.json("merges", balance[:4])}
        assert counts == {"ab": 800, "cd": 100 * factor, "ef": 200 * factor}


@pytest.mark.parametrize("algorithm", ["bpe", "wordpiece"])
def test_a_parity_run_can_be_repeated_cut_back_and_stepped_through(cli, algorithm):
    cli.train("fair", "--algorithm", algorithm, "--size", 600, "--balance", "parity")
    cli.train("again", "--like", "fair")
    merges = cli.json("merges", "fair")
    assert cli.json("merges", "again") == merges
    step = cli.json("step", "fair", "--at", 90)
    assert [step["candidates"][0][key] for key in ("left", "right")] == [
        merges[89]["left"],
        merges[89]["right"],
    ]
    assert ("pays most" in step["reason"]) == (algorithm == "bpe")
    if algorithm == "bpe":
        assert merges[89]["language"] == step["language"]
    sizes = cli.json("sizes", "fair", "--sizes", "500,600")
    assert sizes["worst_over_best"][1] == pytest.approx(
        cli.json("fairness", "fair")["worst_over_best"]
    )


def test_parity_says_what_it_needs(cli):
    cli.add("\n".join(sample_lines("ko")), "korean", "--language", "ko")
    cli.add("some words", "notes")
    train = ("train", "--name", "t", "--size", 900, "--balance", "parity", "--corpus", "text-en")
    assert "two or more languages" in cli.refused(*train)
    assert "not known for “notes”" in cli.refused(*train, "--corpus", "notes")
    told = cli.refused(*train, "--corpus", "korean")
    assert "none has Korean" in told
    assert "--balance equal" in told
    assert "from 0 (equal) to 1" in cli.refused(*train[:5], "--balance", "temperature:3")


@pytest.mark.parametrize(
    "options",
    [
        "--balance parity --global-merges 30",
        "--preset gpt2 --whole-characters",
        "--span-words-from 520 --balance parity",
        "--preset gpt2 --span-words-from 450 --whole-characters --split-digits --balance equal",
    ],
)
def test_exports_give_our_ids_in_tokenizers(cli, options):
    cli.train("t", "--size", 700, *options.split())
    theirs, ours = exported(cli, "t"), Project.open(cli.project).tokenizer("t")
    assert json.loads(theirs.to_str())["model"]["type"] == "BPE"
    for line in [*sample_lines("en", "fa", "tr", "ko"), "a  b 12,5... (x)?!\t▁y"]:
        assert theirs.encode(line).ids == ours.encode(line).ids


def test_trying_several_names_runs_by_what_sets_them_apart(cli):
    cli.run("gold", cli.write("gold.tsv", "books\tbook @@s\nreader\tread @@er\n"))
    choices = "--size 500 --size 600 --balance none --balance parity --gold gold"
    found = cli.json("try", *choices.split())
    names = ["unbalanced-500", "parity-500", "unbalanced-600", "parity-600"]
    assert [run["name"] for run in found["runs"]] == names
    project = Project.open(cli.project)
    held = [
        line
        for c in project.corpora
        if not c.evaluation
        for part in c.lines("held-out")
        for line in part
    ]
    for run in found["runs"]:
        tokenizer = project.tokenizer(run["name"])
        tokens = sum(len(tokenizer.encode(line).ids) for line in held)
        assert run["cost"] == pytest.approx(tokens / len(" ".join(held).split()))
        lengths = tokens_for(tokenizer, slice(100, None))
        assert run["worst_over_best"] == pytest.approx(max(lengths) / min(lengths))
        assert run["boundary_f1"] is not None
    assert "Give a size" in cli.refused("try", "--algorithm", "unigram")


def test_an_imported_bpe_shrinks_to_its_first_merges_and_keeps_its_special_tokens(cli):
    cli.train("t", "--preset", "gpt2", "--size", 500)
    published = exported(cli, "t")
    published.add_special_tokens(["<|last|>"])
    published.save(str(cli.folder / "published.json"))
    cli.run("import", cli.folder / "published.json", "--name", "theirs")
    kept = cli.json("shrink", "theirs", "--size", 400, "--name", "small")
    assert "1 id changed" in kept["notes"][-1]
    document = json.loads(published.to_str())
    del document["model"]["merges"][399 - 257 :]
    expected, ours = Tokenizer.from_str(json.dumps(document)), exported(cli, "small")
    assert (ours.get_vocab_size(), ours.token_to_id("<|last|>")) == (400, 399)
    for line in sample_lines("en", "fa"):
        assert ours.encode(line).ids == expected.encode(line).ids
    assert "from 258 to 501" in cli.refused("shrink", "theirs", "--size", 257, "--name", "x")


def test_stop_while_weights_are_fitted_keeps_the_fairest_finished_round(cli, monkeypatch):
    monkeypatch.setattr("workbench.training.train._SNAPSHOT_SECONDS", -1)
    project, progress = Project.open(cli.project), Progress()
    given = {"algorithm": "unigram", "size": 600}

    def stop_in_the_second(snapshot):
        if snapshot.attempt == 2:
            progress.cancel()

    with progress.running():
        settings = resolve(given | {"balance": "parity"})
        run = project.train_with("t", settings, {}, None, stop_in_the_second).run
    first_round = project.train("equal", balance="equal", **given).run
    assert run.tokenizer.vocabulary.tokens == first_round.tokenizer.vocabulary.tokens
    assert run.stopped
    assert "round 2" in run.notes[-1]
