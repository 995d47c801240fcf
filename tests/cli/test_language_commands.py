"""The commands `languages` and `aligned`, and premiums with several parallel sets."""

from dataclasses import replace

import pytest

from tests.support.texts import sample_lines
from workbench.analysis.audit.results import Audit
from workbench.analysis.audit.scope import measure_scorecard
from workbench.analysis.languages.catalogue import find_language
from workbench.core.progress import Progress
from workbench.project.project import Project
from workbench.training.trainers import TRAINERS

LINES = {name: sample_lines(name)[:40] for name in ("en", "fa", "ko")}


@pytest.fixture
def parallel(cli):
    for name, lines in LINES.items():
        cli.add("\n".join(lines), name, "--language", name)
    cli.run("parallel", *LINES)
    cli.train("bytes", "--preset", "gpt2", "--size", 400, "--corpus", "en")
    cli.train("latin", "--size", 200, "--no-byte-fallback", "--corpus", "en")
    return Project.open(cli.project)


def test_every_language_is_listed_and_only_a_parallel_set_gives_a_premium(cli, parallel):
    rows = {row["language"]: row for row in cli.json("languages", "bytes")}
    assert len(rows) > 1000 and "ی" in rows["fa_Arab"]["split_letters"]
    audited = cli.json("audit", "bytes")[1]
    for key in ("premium", "premium_low", "premium_high"):
        assert rows["fa_Arab"][key] == audited[key] > 1
    priced = {code for code, row in rows.items() if row["premium"]}
    assert priced >= {"en_Latn", "fa_Arab", "ko_Kore"} and "ur_Arab" not in priced
    bare = [row for row in rows.values() if not row["sample"]]
    assert {(row["tokens_per_character"], row["unknown_share"]) for row in bare} == {(None, None)}


def test_a_tokenizer_that_cannot_read_a_language_is_never_cheap(cli, parallel):
    best, worst = cli.json("languages", "latin", "bytes", "--language", "Persian")
    assert worst["tokens_per_character"] < best["tokens_per_character"]
    assert (worst["tokenizer"], worst["rank"], worst["unreadable"]) == ("latin", 2, True)
    assert worst["premium"] is None and "ی" in worst["missing_letters"]
    said = cli.lines("languages", "latin", "bytes", "--language", "fa")
    assert said[0] == "bytes serves Persian best, as latin cannot read it."
    row = cli.lines("languages", "latin", "--search", "fa_Arab", "--limit", 1)[-1].split()
    assert row[:4] == ["Persian", "unreadable", "–", "withheld"]


def test_letters_that_are_deleted_or_changed(cli):
    cli.add("abcdefghijklmnopqrstuvwxyz कख", "letters")
    cli.train("t", "--merges", 0, "--no-byte-fallback", "--normalize", "lowercase,strip-accents")
    (turkish,), (hindi,) = (cli.json("languages", "t", "--language", tag) for tag in ("tr", "hi"))
    assert set("çğöşü") <= set(turkish["changed_letters"]) and "A" not in turkish["changed_letters"]
    assert "ı" in turkish["missing_letters"] and "ु" in hindi["deleted_letters"]


def test_aligned_lines_come_worst_first(cli, parallel):
    tokenizer = parallel.tokenizer("bytes")
    cuts = [[tokenizer.encode(x).tokens for x in own] for own in zip(*LINES.values(), strict=True)]
    ratios = [max(len(fa), len(ko)) / len(en) for en, fa, ko in cuts]
    rows = cli.json("aligned", "bytes", "--limit", 5)
    assert [row["ratio"] for row in rows] == sorted(ratios, reverse=True)[:5]
    for row in rows:
        at = row["line"] - 1
        assert [each["tokens"] for each in row["corpora"]] == cuts[at]
        assert {c["corpus"]: c["text"] for c in row["corpora"]} == {k: LINES[k][at] for k in LINES}
    for names in (["ko"], ["ko", "en"]):
        (row,) = cli.json("aligned", "bytes", "--limit", 1, *(f"--corpus={n}" for n in names))
        assert [each["corpus"] for each in row["corpora"]] == ["en", "ko"]
    assert "cannot read fa and ko" in cli.run("aligned", "latin")
    assert {row["ratio"] for row in cli.json("aligned", "latin")} == {None}


def test_refusals(cli, parallel):
    cli.add("one line", "short")
    assert "No language matches" in cli.refused("languages", "bytes", "--language", "Qqqq")
    assert "No language matches" in cli.refused("languages", "bytes", "--script", "Qqqq")
    assert "no translations" in cli.refused("aligned", "bytes", "--corpus", "short")
    assert "not parallel" in cli.refused("aligned", "bytes", "--corpus=short", "--corpus=en")


def test_lines_are_read_by_number_across_blocks(cli):
    lines = [f"{number} {'x' * (number % 300)}" for number in range(3000)]
    cli.add("\n".join(lines), "long")
    corpus = Project.open(cli.project).corpora["long"]
    for first, count in ((0, 1), (400, 900), (1777, 16), (2990, 16), (3000, 4)):
        assert list(corpus.lines_at(first, count)) == lines[first : first + count]


def test_each_set_has_its_own_reference(cli, parallel):
    for name in ("de", "tr"):
        cli.add("\n".join(sample_lines(name)[:20]), name)
    sets = [[parallel.corpora[name].id for name in own] for own in (LINES, ("tr", "de"))]
    card = measure_scorecard(replace(parallel.scope(["bytes"]), parallel_sets=sets), Progress())
    rows = {row["corpus"]: row for row in Audit(card).to_json()}
    for name, reference in {"fa": "en", "ko": "en", "de": "tr", "tr": "tr"}.items():
        assert rows[name]["reference"] == reference
        assert rows[name]["premium"] == rows[name]["tokens"] / rows[reference]["tokens"]
    assert rows["de"]["gini"] == rows["tr"]["gini"] != rows["fa"]["gini"]
    assert cli.json("audit", "bytes", "--corpus", "fa", "--corpus", "en")[0]["reference"] == "en"


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", TRAINERS)
def test_every_algorithm_and_blank_lines(cli, algorithm):
    texts = {"en": ["one two <s>", "", "three", " "], "ru": ["раз два", "три", "", "\u200c"]}
    for name, lines in texts.items():
        cli.add("\n".join([*lines, "end"]), name, "--language", name)
    cli.run("parallel", *texts)
    cli.train("t", "--algorithm", algorithm, "--size", 300)
    tokenizer = Project.open(cli.project).tokenizer("t")
    (row,) = cli.json("languages", "t", "--language", "ru")
    sample = find_language("ru").sample
    assert row["sample"]["tokens"] == sum(len(tokenizer.encode(line).ids) for line in sample)
    for row in cli.json("aligned", "t"):
        assert all(c["tokens"] == tokenizer.encode(c["text"]).tokens for c in row["corpora"])
        assert row["ratio"] is None or row["line"] not in (2, 3)
