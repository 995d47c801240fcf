"""Gold sets, scores, corrections and guides on the command line."""

import json

import pytest

from tests.support.cli import invoke
from tests.support.projects import VERSION_2, run_sql
from tests.support.texts import sample_lines
from workbench import Project, load_tokenizer
from workbench.corpus.gold.writing import write_gold
from workbench.project.command_lines import making_command

GOLD = "unkind\tun @@kind\nkinds\tkind @@s\ninks\tink @@s\ntries\ttry @@s\n"


@pytest.fixture
def gold(cli):
    cli.add("unkind unkind unkind kinds kinds inks kind tries\n")
    return cli.write("words.tsv", GOLD)


def test_a_gold_set_from_adding_to_removing(cli, gold):
    table = cli.write("table.txt", "unkind\tun+kind\n=1\t=+1\n")
    assert cli.json("gold", gold)["rows"] == 4
    cli.run("gold", table, "--name", "mine", "--separator", "+")
    assert "exists already" in cli.refused("gold", gold)
    cli.run("rename", "gold", "words", "english")
    assert [(g["name"], g["rows"]) for g in cli.json("list")["gold"]] == [
        ("english", 4),
        ("mine", 2),
    ]
    assert [row["left_out"] for row in cli.json("analyses", "english")][2:] == [
        None,
        "underlying forms",
    ]
    cli.run("analyses", "english", "--out", cli.folder / "out.tsv")
    assert (cli.folder / "out.tsv").read_text() == GOLD
    assert "names a project" in cli.refused("analyses", "english", "--out", cli.project)
    cli.run("remove", "gold", "english")
    assert "mine" in cli.run("list") and "english" not in cli.run("list")


def test_scores_worst_words_and_blame(cli, gold):
    cli.run(
        "import",
        cli.write("merges.txt", "n k\ni n\nin d\nk ind\n"),
        "--name",
        "t",
        "--format",
        "merges",
        "--alphabet",
        "unkidstre",
    )
    # u|nk|ind, kind|s, i|nk|s; and t|r|i|e|s, whose morphemes do not spell it
    found = cli.json("morphology", "t", "--gold", gold)
    assert found["boundaries"] == pytest.approx(
        {"precision": 2 / 5, "recall": 2 / 3, "f1": 0.5, "matches": 2, "predicted": 5, "gold": 3}
    )
    assert [found["morphemes"][key] for key in ("matches", "predicted", "gold")] == [4, 13, 8]
    assert found["baseline"]["boundaries"]["precision"] == 3 / 12
    assert found["left_out_reasons"] == {"underlying forms": 1}
    assert [(w["word"], w["missed"], w["extra"]) for w in found["worst"]] == [
        ("unkind", 1, 2),
        ("inks", 0, 1),
    ]
    (culprit,) = found["blame"]
    assert [culprit[key] for key in ("left", "right", "rank", "share")] == ["n", "k", 1, 0.5]
    assert "un|kind" in cli.run("morphology", "t", "--gold", gold)
    assert found["tokens_per_word"] > 1 and found["morfessor"]["rows"] == 4
    assert "neither a file nor a gold set" in cli.refused("morphology", "t", "--gold", "none")
    assert "either" in cli.refused("morphology", "t", "--gold", gold, "--predictions", gold)


def test_predictions_need_no_project(cli):
    gold, command = cli.write("gold.tsv", GOLD), ("morphology", "--json", "--gold")
    guesses = "unkind\t @@un @@kind\nkinds\tKind @@s\ninky\tinks\ntries\ttry @@s\n"
    result = invoke(*command, gold, "--predictions", cli.write("guesses.tsv", guesses))
    found = json.loads(result.stdout)
    assert (found["morphemes"]["matches"], found["morphemes"]["predicted"]) == (5, 8)
    assert (found["boundaries"]["precision"], found["boundaries"]["recall"]) == (1, 0.5)
    assert found["left_out_reasons"]["the prediction does not spell the word"] == 1
    assert "first in row 3" in result.stderr
    short = invoke(*command, gold, "--predictions", cli.write("short.tsv", "a\ta\n"))
    assert short.exit_code and "paired by position" in short.stderr


def test_corrections_form_a_gold_set(cli, gold):
    cli.train("t", "--merges", 0)
    cli.run("correct", "unk", "ind")
    cli.run("correct", "کتاب\u200c", "ها")
    assert cli.json("correct", "un", "kind")["rows"] == 2
    assert cli.json("inspect", "t", " Unkind")["gold"] == [
        {"gold": "corrections", "word": "unkind", "morphemes": ["un", "kind"], "boundaries": [2]}
    ]
    assert cli.json("morphology", "t", "--gold", "corrections")["boundaries"]["matches"] == 2
    assert "at least one character" in cli.refused("correct", "un", "")
    assert "tab" in cli.refused("correct", "a\tb")
    assert "not been corrected" in cli.refused("correct", "kinds", "--undo")
    cli.run("correct", "unkind", "--undo")
    cli.run("analyses", "corrections", "--out", cli.folder / "out.tsv")
    assert (cli.folder / "out.tsv").read_text("utf-8") == "کتاب\u200cها\tکتاب\u200c @@ها\n"


def test_a_guided_run_keeps_its_guide(cli, gold):
    def merges(name):
        return [(row["left"], row["right"], row["count"]) for row in cli.json("merges", name)]

    cli.run("gold", gold, "--name", "set")
    assert cli.train("by-file", "--merges", 7, "--guide", gold)["guide"] == "words"
    size = cli.train("guided", "--merges", 7, "--guide", "set")["size"]
    cli.run("remove", "gold", "set")
    cli.train("again", "--like", "guided")
    assert cli.train("free", "--like", "guided", "--no-guide")["guide"] is None
    assert merges("by-file") == merges("guided") == merges("again") != merges("free")
    assert cli.json("shrink", "guided", "--size", size - 1, "--name", "small")["guide"] == "set"
    for rank, merge in enumerate(merges("small"), 1):
        best = cli.json("step", "small", "--at", rank)["candidates"][0]
        assert (best["left"], best["right"], best["count"]) == merge
    test = cli.write("test.tsv", "Unkind\tUn @@kind\nunkinds\tun @@kind @@s\n")
    found = cli.json("morphology", "small", "--gold", test)
    assert (found["guided"]["rows"], found["guided"]["others"]["boundaries"]["gold"]) == (1, 2)
    assert any("guided by 1 of these 2 words" in warning for warning in found["warnings"])
    assert cli.json("morphology", "free", "--gold", test)["guided"] is None
    exported = cli.json(
        "export", "guided", "--format", "tokenizer-json", "--out", cli.folder / "t.json"
    )
    assert exported["checked_lines"] and not exported["mismatches"]


def test_a_cut_is_scored_against_its_best_alternative(cli):
    gold = cli.write("gold.txt", "evlerde\tev ler de, evler de\ngeldim\tgel di m, gel dim\n")
    cli.run("gold", gold, "--name", "set")
    first = cli.json("analyses", "set")[0]
    assert (first["boundaries"], first["alternatives"]) == ([2, 5], [["evler", "de"]])
    guesses = cli.write("guesses.tsv", "evlerde\tevler @@de\ngeldim\tgel @@di @@m\n")
    found = cli.json("morphology", "--gold", "set", "--predictions", guesses)
    assert found["boundaries"]["f1"] == found["morphemes"]["f1"] == 1 and not found["worst"]


STEMS = [a + b + c + "ak" for a in "bkst" for b in "aou" for c in "mnpvz"]
ENDINGS = [(), ("lar",), ("dan",), ("lar", "dan")]


@pytest.fixture
def turkish(cli):
    """The gold has half of the stems."""
    cli.add("".join(f"{stem}{''.join(end)} ve\n" for stem in STEMS for end in ENDINGS) * 2)
    rows = [(stem, *end) for stem in STEMS[::2] for end in ENDINGS]
    return cli.write("tr.tsv", "".join(f"{''.join(row)}\t{'-'.join(row)}\n" for row in rows))


def pieces(cli, name, word):
    return [token.lstrip("▁") for token in load_tokenizer(cli.project, name).encode(word).tokens]


def test_one_correction_or_a_list_of_affixes_changes_other_words(cli, turkish):
    cli.run("correct", STEMS[0], "lar", "dan")
    size = ("--merges", 300)
    cli.train("plain", *size)
    cli.train("corrected", *size, "--guide", "corrections")
    cli.train("listed", *size, "--affixes", cli.write("a.txt", "-lar\n"), "--affix", "-dan")
    for stem in STEMS[:2]:
        assert pieces(cli, "plain", f"{stem}lardan") == [f"{stem}lardan"]
        for name in ("corrected", "listed"):
            assert pieces(cli, name, f"{stem}lardan") == [stem, "lar", "dan"]
    assert "as an affix" in cli.refused("train", "--name", "x", *size, "--affix", "lar")


def test_held_out_words_are_scored_first_and_the_whole_guide_is_repeated(cli, turkish):
    cli.run("correct", "v", "e")
    flags = ("--guide", turkish, "--guide", "corrections", "--affix", "un-")
    run = cli.train("t", "--merges", 300, *flags)
    assert run["guide"] == "tr + corrections + typed affixes"
    project = Project.open(cli.project)
    guide = project.tokenizers.load("t").guide
    assert (guide.corrected, guide.affixes) == ({"ve"}, ("un-",))
    assert len(guide.analyses) + len(guide.held_out) == 121 and guide.held_out

    cli.train("free", "--like", "t", "--no-guide")
    write_gold(guide.held_out, cli.folder / "held.tsv")
    ours, plain = (
        cli.json("morphology", n, "--gold", cli.folder / "held.tsv") for n in ("t", "free")
    )
    assert ours["guided"] is None and ours["tokens_per_word"] > plain["tokens_per_word"]
    f1, before = (f"{100 * each['boundaries']['f1']:.1f}" for each in (ours, plain))
    assert f"is {f1}. Without the guide it is {before}. The training" in run["notes"][0]
    said = cli.run("morphology", "t", "--gold", turkish)
    assert said.startswith(f"Boundary F1 is {f1} on {len(guide.held_out)} held-out words (Morf")
    assert said.index("t, held-out words") < said.index("t (guided)")

    words = making_command(project, project.tokenizers["t"])
    cli.run("train", *words[2:])
    cli.run("remove", "gold", "corrections")
    cli.train("again", "--like", "t")
    for name in (words[3], "again"):
        assert project.tokenizers.load(name).guide == guide
        assert cli.json("merges", name) == cli.json("merges", "t")
    cli.train("whole", "--like", "t", "--whole-guide")
    whole = project.tokenizers.load("whole").guide
    assert (len(whole.analyses), whole.name, whole.affixes) == (121, guide.name, guide.affixes)


def test_suggestions_start_from_nothing_and_learn(cli, turkish):
    first = cli.json("suggest", "--corpus", cli.json("list")["corpora"][0]["name"], "--limit", 5)
    corpus = ("--corpus", cli.json("list")["corpora"][0]["name"])
    assert [row["confidence"] for row in first] == [0] * 5
    assert all("".join(row["morphemes"]) == row["word"] for row in first)
    assert any(len(row["morphemes"]) > 1 for row in first)
    assert cli.json("correct", first[0]["word"], "--gold", "mine")["gold"] == "mine"
    assert first[0]["word"] not in [
        row["word"] for row in cli.json("suggest", *corpus, "--limit", 999)
    ]
    learned = cli.json("suggest", *corpus, "--gold", turkish, "--limit", 999)
    guesses = {row["word"]: row["morphemes"] for row in learned}
    assert guesses.pop("ve") and guesses == {
        "".join((stem, *end)): [stem, *end] for stem in STEMS[1::2] for end in ENDINGS
    }
    assert cli.json("suggest", *corpus, "--gold", turkish, "--curve")[-1]["boundary_f1"] > 0.95


def test_a_guided_run_of_a_released_project_is_repeated_as_it_was_trained(cli):
    run_sql(cli.project, (VERSION_2 / "project.sql").read_text(encoding="utf-8"))
    cli.train("same", "--like", "guided")
    cli.train("general", "--like", "guided", "--generalise")
    guided, same, general = (
        [(row["left"], row["right"], row["count"]) for row in cli.json("merges", name)]
        for name in ("guided", "same", "general")
    )
    assert guided == same != general


def test_the_cost_is_measured_in_the_language_of_the_gold(cli):
    cli.add("\n".join(sample_lines("fa")), "fa")
    cli.add("\n".join(sample_lines("tr")), "tr")
    cli.train("t", "--size", 700)
    words = sorted({word for line in sample_lines("tr") for word in line.split() if word.isalpha()})
    gold = cli.folder / "gold.tsv"
    gold.write_text("".join(f"{w}\t{w[:3]} @@{w[3:]}\n" for w in words if w[3:]), "utf-8")

    def cost(*flags):
        return cli.json("morphology", "t", "--gold", gold, "--no-morfessor", *flags)[
            "tokens_per_word"
        ]

    assert cost() == cost("--corpus", "tr") != cost("--corpus", "fa")
