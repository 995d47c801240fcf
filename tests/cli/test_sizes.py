"""The command sizes, against training each size from the start."""

import json
import shutil
import zlib
from collections import Counter

import pytest

from tests.support.cli import Cli
from tests.support.texts import sample_lines
from workbench.analysis.sizes import study as sizing
from workbench.core.errors import Cancelled
from workbench.core.progress import Progress
from workbench.project.project import Project

CORPORA = {"latin": sample_lines("en", "de"), "fa": sample_lines("fa")}
GOLD = "readers\tread @@er @@s\nreading\tread @@ing\nwords\tword @@s\nwalked\twalk @@ed\n"


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    cli = Cli(tmp_path_factory.mktemp("sizes"))
    for name, lines in CORPORA.items():
        cli.add("\n".join(lines), name)
    cli.run("gold", cli.write("gold.tsv", GOLD), "--name", "mine")
    return cli.project


@pytest.fixture
def ready(cli, prepared):
    shutil.copy(prepared, cli.project)
    return cli


def side(lines, held_out):
    return [line for line in lines if (zlib.crc32(line.encode()) % 20 == 1) == held_out]


def uses(cli, name, lines):
    rows = cli.lines("encode", name, "--json", stdin="\n".join(lines) + "\n")
    return Counter(token for row in rows for token in json.loads(row)["ids"])


def vocabulary(cli, name):
    return list(Project.open(cli.project).tokenizers.load(name).tokenizer.vocabulary.tokens)


@pytest.mark.parametrize(
    "settings",
    [
        (),
        ("--preset", "gpt2"),
        ("--preset", "bert"),
        ("--algorithm", "word", "--min-count", "1"),
        ("--guide", "mine"),
        ("--algorithm", "unigram", "--guide", "mine"),
    ],
    ids=" ".join,
)
def test_a_point_is_what_training_at_that_size_gives(ready, settings):
    ready.train("run", "--size", 900, "--hold-out", *settings)
    found = ready.json("sizes", "run", "--sizes", "900,600,750", "--gold", "mine", "--rare", 4)
    assert found["sizes"] == [600, 750, 900]
    ready.train("direct", "--size", 600, "--hold-out", *settings)
    start = Project.open(ready.project).tokenizers.load("direct").history.start_size
    trained = uses(ready, "direct", side([*CORPORA["latin"], *CORPORA["fa"]], False))
    rare = {token for token in range(start, 600) if trained[token] < 4}
    assert found["rare"][0] == len(rare) / (600 - start)
    for curve, lines in zip(found["corpora"], CORPORA.values(), strict=True):
        used, words = uses(ready, "direct", side(lines, True)), " ".join(side(lines, True)).split()
        learned = {token for token in used if token >= start}
        assert (curve["exposure"], curve["tokens"][0]) == ("held out", used.total())
        assert curve["tokens_per_unit"][0] == used.total() / len(words)
        assert curve["rare"][0] == len(learned & rare) / len(learned)
    scores = ready.json("morphology", "direct", "--gold", "mine")
    assert found["boundary_f1"][0] == pytest.approx(scores["boundaries"]["f1"])
    assert any("guided by 4 of the 4" in w for w in found["warnings"]) == ("--guide" in settings)
    ready.run("sizes", "run", "--sizes", 600, "--keep", "kept")
    assert vocabulary(ready, "kept") == vocabulary(ready, "direct")
    listed = {run["name"]: run for run in ready.json("list")["tokenizers"]}
    assert set(listed) == {"run", "direct", "kept"}
    assert listed["kept"]["guide"] == listed["run"]["guide"]


@pytest.mark.parametrize("algorithm", ["bpe", "unigram", "wordpiece"])
def test_an_imported_tokenizer_is_trimmed_and_still_exports(ready, algorithm):
    from tokenizers import Tokenizer

    def exported(name):
        path = ready.folder / f"{name}.json"
        ready.run("export", name, "--format", "tokenizer-json", "--out", path)
        return path

    preset = ("--preset", "bert") if algorithm == "wordpiece" else ("--algorithm", algorithm)
    ready.train("run", "--size", 900, *preset)
    ready.run("import", exported("run"), "--name", "theirs")
    found = ready.json("sizes", "theirs", "--corpus", "fa", "--sizes", 600, "--keep", "kept")
    assert not found["swept"] and "leaves out" in found["notes"][0]
    peer = Tokenizer.from_file(str(exported("kept")))
    encodings = peer.encode_batch(CORPORA["fa"], add_special_tokens=False)
    assert peer.get_vocab_size() == 600
    used = Counter(token for each in encodings for token in each.tokens)
    learned = [t for t in peer.get_vocab() if len(t.removeprefix("##")) > 1 and t[0] not in "<["]
    assert found["rare"] == [sum(used[token] < 5 for token in learned) / len(learned)]
    assert found["corpora"][0]["tokens"] == [sum(len(each.ids) for each in encodings)]


@pytest.mark.parametrize("algorithm", ["bpe", "unigram"])
def test_an_edited_tokenizer_is_trimmed_and_its_gaps_do_not_count(ready, algorithm):
    ready.train("run", "--size", 900, "--algorithm", algorithm)
    ready.run("edit", "run", "--prune", "fa", "--name", "pruned")
    entries = [token for token in vocabulary(ready, "pruned") if token]
    found = ready.json("sizes", "pruned", "--corpus", "fa")
    assert found["sizes"][-1] == len(entries) < 900 and not found["swept"]
    assert found["corpora"][0]["tokens"][-1] == uses(ready, "pruned", CORPORA["fa"]).total()
    size = len(entries) - 50
    found = ready.json("sizes", "pruned", "--corpus", "fa", "--sizes", size, "--keep", "kept")
    assert found["corpora"][0]["tokens"] == [uses(ready, "kept", CORPORA["fa"]).total()]
    assert len(kept := set(vocabulary(ready, "kept"))) == size and kept < set(entries)


def test_it_says_what_the_curves_rest_on(cli):
    cli.add("\n".join(sample_lines("zh")), "zh")
    cli.train("run", "--size", 1200)
    found = cli.json("sizes", "run")
    (curve,) = found["corpora"]
    assert (curve["unit"], curve["units"]) == ("character", len("".join(sample_lines("zh"))))
    assert curve["exposure"] == "seen" and "not held-out curves" in found["warnings"][0]
    assert curve["tokens"] == sorted(curve["tokens"], reverse=True) and len(curve["tokens"]) > 2
    suggested = found["suggested"]
    assert f"Suggested size: {suggested['size']:,}. {suggested['reason']}" in cli.run(
        "sizes", "run"
    )


def test_a_sweep_ends_where_the_text_has_no_more_to_give(ready):
    size = ready.train("run", "--size", 9000, "--algorithm", "word")["size"]
    found = ready.json("sizes", "run", "--sizes", "300,4000,5000")
    assert found["sizes"] == [300, size]
    assert found["notes"] == [f"The training text gives no more than {size} entries."]


def test_mistakes_are_named(ready):
    ready.train("run", "--size", 900)
    ready.train("unigram", "--size", 900, "--algorithm", "unigram")
    assert "no size 2,000" in ready.refused("sizes", "run", "--sizes", "600 2k")
    assert "“000” is not a size" in ready.refused("sizes", "run", "--sizes", "1,000")
    assert "yours" in ready.refused("sizes", "run", "--gold", "yours")
    assert "already" in ready.refused("sizes", "run", "--keep", "unigram")
    assert "20 is too small" in ready.refused("sizes", "unigram", "--sizes", "20,900")
    ready.run("remove", "corpus", "fa")
    assert "“fa”, which is no longer" in ready.refused("sizes", "unigram")


def test_sizes_may_be_typed_in_persian():
    assert sizing.read_sizes("۲۰۰۰، ۴k") == (2000, 4000)


@pytest.mark.parametrize("finished", [0, 1])
def test_stopping_a_sweep_keeps_only_the_sizes_that_it_finished(ready, finished):
    ready.train("run", "--size", 900, "--algorithm", "unigram")
    project, rounds = Project.open(ready.project), []

    def report(status):
        if status.detail == "training" and f"({finished + 1} of" in status.phase:
            rounds.append(status)
            if len(rounds) == 3:
                progress.cancel()

    progress, request = Progress(report), sizing.SizeRequest(sizes=(500, 600, 700))
    arguments = (project.tokenizers.load("run"), request, None, list(project.corpora), progress)
    if not finished:
        with pytest.raises(Cancelled):
            sizing.study_sizes(*arguments)
        return
    study = sizing.study_sizes(*arguments)
    assert study.stopped and [point.size for point in study.curves.points] == [500]
    assert "stopped" in study.warnings[-1]
