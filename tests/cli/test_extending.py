"""Extending by a curve, by parity, with a guide and at reused ids; knocking out against gold."""

import shutil
from itertools import product

import pytest
from tokenizers import Tokenizer

from tests.support.cli import Cli
from tests.support.files import dumps
from tests.support.repairs import saved_tokenizer
from tests.support.texts import sample_lines
from workbench.core.packed.chunk_kernels import held_out
from workbench.core.packed.strings import Strings
from workbench.project.project import Project

KINDS = {
    "bytes": ["--preset", "gpt2", "--size", 900],
    "wordpiece": ["--preset", "bert", "--size", 900],
    "unigram": ["--preset", "sentencepiece", "--size", 800],
}
# An invented language of stems and suffixes, in letters that English lacks.
STEMS = ["".join(letters) for letters in product("бвгдж", "ао", "клмнп", ["", "ут"])]
SUFFIXES = ["ыр", "эш", "ях"]
ANALYSES = list(product(STEMS, SUFFIXES))
INVENTED = [f"{a}{x} {a}{x} {a}{x} {a}" for a, x in ANALYSES]


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    cli = Cli(tmp_path_factory.mktemp("extending"))
    cli.add("\n".join(sample_lines("en", "de")), "latin")
    for name, options in KINDS.items():
        cli.train(name, *options)
    for language in ("en", "fa", "ko"):
        cli.add("\n".join(sample_lines(language)), language, "--language", language)
    cli.add("\n".join(INVENTED), "invented")
    rows = "".join(f"{stem}{suffix}\t{stem} @@{suffix}\n" for stem, suffix in ANALYSES)
    cli.run("gold", cli.write("gold.tsv", rows), "--name", "gold")
    return cli.project


@pytest.fixture
def rich(cli, prepared):
    shutil.copy(prepared, cli.project)
    return cli


def exported(cli, name):
    return Tokenizer.from_str(dumps(saved_tokenizer(cli, name)))


def tokens_in(tokenizer, lines):
    return sum(len(tokenizer.encode(line, add_special_tokens=False)) for line in lines)


def training_lines(language):
    lines = Strings.of(sample_lines(language))
    return list(lines.take(~held_out(lines)))


def test_the_curve_is_what_each_budget_saves_and_its_knee_the_default(rich):
    result = rich.json("extend", "bytes", "--corpus", "fa", "--name", "knee")
    saved = {each["entries"]: each["saved"] for each in result["curve"]["points"]}
    knee, most, lines = result["curve"]["knee"], max(saved), training_lines("fa")
    assert len(result["added"]) == knee and 10 < knee < most / 2
    assert (
        rich.json("extend", "bytes", "--corpus", "fa", "--add", 10, "--name", "ten")["curve"]
        is None
    )
    whole = tokens_in(exported(rich, "bytes"), lines)
    for name, size in {"ten": 10, "knee": knee}.items():
        assert saved[size] == pytest.approx(1 - tokens_in(exported(rich, name), lines) / whole)
    lead = {size: share - saved[most] * size / most for size, share in saved.items()}
    assert lead[knee] == pytest.approx(max(lead.values()), abs=0.003)


@pytest.mark.parametrize("kind", KINDS)
def test_reused_ids_keep_the_size_and_the_spared_language(rich, kind):
    options = ["--corpus", "fa", "--add", 70]
    grown = rich.json("extend", kind, *options, "--name", "grown")
    result = rich.json("extend", kind, *options, "--reuse-ids", "en", "--name", "same")
    parent, same, larger = (exported(rich, name) for name in (kind, "same", "grown"))
    assert same.get_vocab_size() == parent.get_vocab_size() == grown["size"] - 70
    assert [e["id"] for e in result["added"]] == [e["id"] for e in result["removed"]]
    assert all(same.token_to_id(e["token"]) == e["id"] for e in result["added"])
    for line in training_lines("en"):
        assert same.encode(line).ids == larger.encode(line).ids
    for line in training_lines("fa"):
        assert same.encode(line).tokens == larger.encode(line).tokens
    (edit,) = rich.json("changes", "same")["edits"]
    persian = next(each for each in result["preview"]["corpora"] if each["corpus"] == "fa")
    figure = {"text": "fa", "measure": "tokens", **persian["tokens"], "seen": False}
    assert edit["reused"] == 70 and figure in edit["figures"]


def test_gaps_are_filled_before_anything_is_removed_and_too_few_ids_are_refused(rich):
    gaps = rich.json("edit", "bytes", "--prune", "en", "--name", "pruned")["removed"]
    options = ["--corpus", "fa", "--reuse-ids", "en", "--preview"]
    result = rich.json("extend", "pruned", "--add", 5, *options)
    assert [e["id"] for e in result["added"]] == [e["id"] for e in gaps[:5]]
    assert not result["removed"] and result["size"] == 900
    assert "leave only" in rich.refused("extend", "bytes", "--add", 600, *options)


@pytest.mark.parametrize("kind", KINDS)
def test_parity_evens_out_lines_that_did_not_steer(rich, kind):
    rich.add("\n".join(sample_lines("tr") * 10), "tr", "--language", "tr")
    options = ["extend", kind, "--corpus", "fa", "--corpus", "tr", "--add", 200, "--balance"]
    assert "needs a parallel set" in rich.refused(*options, "parity", "--preview")
    texts = {tag: sample_lines(tag)[::2] + sample_lines(tag)[1::2] for tag in ("fa", "tr")}
    for tag, lines in texts.items():
        rich.add("\n".join(lines), f"p-{tag}", "--language", tag, "--evaluation")
    Project.open(rich.project).corpora.mark_parallel(["p-fa", "p-tr"])
    ratios = {}
    for balance in ("none", "parity"):
        result = rich.json(*options, balance, "--name", balance)
        costs = [tokens_in(exported(rich, balance), lines[60:]) for lines in texts.values()]
        assert [each["tokens"]["after"] for each in result["fairness"]["languages"]] == costs
        assert len(result["added"]) == 200
        ratios[balance] = max(costs) / min(costs)
    assert ratios["parity"] < 1.06 and ratios["none"] > 1.2
    assert [each["name"] for each in result["edit"]["steered_by"]] == ["p-fa", "p-tr"]


def test_equal_shares_need_no_parallel_set(rich):
    options = ["--corpus", "fa", "--corpus", "invented", "--balance", "equal", "--add", 60]
    added = rich.json("extend", "unigram", *options, "--preview")["added"]
    cyrillic = [each for each in added if any("а" <= c <= "я" for c in each["text"])]
    assert len(added) == 60 and 28 <= len(cyrillic) <= 32


def crossing(tokenizer, analyses):
    """How many of the words have no cut before their suffix."""
    encodings = [(len(stem), tokenizer.encode(f" {stem}{suffix}")) for stem, suffix in analyses]
    return sum(at + 1 not in [end for _, end in each.offsets] for at, each in encodings)


@pytest.mark.parametrize("kind", KINDS)
def test_extending_heeds_a_guide_and_so_does_the_next_extension(rich, kind):
    options = ["--corpus", "invented", "--add"]
    rich.run("extend", kind, *options, 250, "--name", "free")
    assert crossing(exported(rich, "free"), ANALYSES) > 50
    (gold,) = rich.json("extend", kind, *options, 60, "--guide", "gold", "--name", "a")["preview"][
        "gold"
    ]
    assert gold["held_out"] and 10 < gold["rows"] < 60 and gold["cost"]["corpus"] == "invented"
    rich.run("extend", "a", *options, 190, "--name", "b")
    assert crossing(exported(rich, "b"), ANALYSES) == 0
    rich.run("extend", "a", *options, 190, "--no-guide", "--name", "c")
    assert crossing(exported(rich, "c"), ANALYSES) > 20
    affixes = rich.write("affixes.txt", ", ".join(f"-{each}" for each in SUFFIXES))
    rich.run("extend", kind, *options, 250, "--affixes", affixes, "--name", "d")
    assert crossing(exported(rich, "d"), ANALYSES) == 0


@pytest.mark.parametrize("kind", KINDS)
def test_knocking_out_is_judged_on_words_that_it_has_not_seen(rich, kind):
    rich.run("extend", kind, "--corpus", "invented", "--add", 120, "--name", "free")
    result = rich.json("edit", "free", "--knock-out-against", "gold", "--name", "new")
    guide = Project.open(rich.project).tokenizers.load("new").guide
    used, held = ([row.morphemes for row in rows] for rows in (guide.analyses, guide.held_out))
    before, after = exported(rich, "free"), exported(rich, "new")
    assert crossing(after, used) == 0 < crossing(before, used)
    (gold,) = result["preview"]["gold"]
    assert gold["held_out"] and gold["rows"] == len(held) == len(ANALYSES) - len(used)
    others = rich.json("morphology", "new", "--gold", "gold")["guided"]["others"]
    assert gold["boundary_f1"]["after"] == others["boundaries"]["f1"]
    assert gold["cost"]["tokens"]["after"] > gold["cost"]["tokens"]["before"]


def test_a_cut_is_saved_and_a_later_step_may_not_undo_it(rich):
    result = rich.json("edit", "bytes", "--cut", "th|e", "--cut", "kitap|lar", "--name", "new")
    assert exported(rich, "new").encode("the kitaplar").tokens == ["th", "e", "Ġkitap", "lar"]
    assert result["preview"]["corpora"][0]["harm"]
    assert "It cuts so already" in rich.refused("edit", "new", "--cut", "th|e", "--preview")
    undone = rich.refused("edit", "unigram", "--cut", "ya|k", "--add", "▁yak", "--preview")
    assert "would undo the cut" in undone
