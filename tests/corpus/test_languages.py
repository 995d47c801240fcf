"""The languages of corpora, and adding many at once."""

import pytest

from tests.support.data import data_path
from tests.support.office import zipped
from workbench.corpus.file_languages import language_of_file
from workbench.corpus.languages import language_name, same_language
from workbench.project.project import Project


def test_a_name_states_a_language_or_none():
    stated = {
        "fa.txt.gz": "fa",
        "newstest2019-ref.fas.txt": "fa",
        "pes_Arab.devtest": "pes-Arab",
        "train.en-fa.fa": "fa",
        "fa_seraji-ud-test.conllu": "fa",
        "Korean.docx": "ko",
        "quc.txt": "quc",
    }
    assert {name: language_of_file(name) for name in stated} == stated
    plain = "new.txt the.txt old dev a.dev a.old.txt my.txt cat.txt de_bello.txt en-fa.txt a.bak"
    assert not any(map(language_of_file, plain.split()))


def test_tags_are_named_and_compared():
    names = ["Persian", "K'iche'", "Serbian (Latin script)", "Portuguese (Brazil)"]
    assert list(map(language_name, ["fas", "quc", "sr-Latn", "pt-BR"])) == names
    assert all(same_language(*pair.split()) for pair in ["fa fas", "fa pes-Arab", "ko kor-Hang"])
    assert not any(same_language(*p.split()) for p in ["fa ar", "sr-Cyrl sr-Latn", "zh-CN zh-TW"])
    assert not same_language(None, None)


def summary(added):
    return [(c["name"], c["language"], c["lines"]) for c in added["corpora"]]


def test_languages_are_merged_only_under_one_name(cli):
    for name in ("fa/a.txt", "fa/b.txt", "train.ko"):
        cli.write(f"texts/{name}", name)
    assert summary(cli.json("add", cli.folder / "texts")) == [
        ("Persian", "fa", 2),
        ("Korean", "ko", 1),
    ]
    mixed = cli.json("add", cli.folder / "texts", "--name", "all")
    assert summary(mixed) == [("all", None, 3)] and "different languages" in mixed["notes"][0]
    each = cli.json("add", cli.folder / "texts", "--each")
    assert [corpus["name"] for corpus in each["corpora"]] == ["a", "b", "train.ko"]
    assert cli.json("set-language", "all", "Turkish")["language"] == "tr"
    assert cli.json("set-language", "all")["language"] is None


def test_each_part_of_a_data_set_is_a_set_with_english_as_reference(cli):
    files = {
        f"flores/{part}/{code}.{part}": f"{code}\n" * lines
        for part, lines in (("dev", 2), ("devtest", 3))
        for code in ("ace_Arab", "eng_Latn")
    }
    archive = cli.write("flores.zip", zipped(files | {"flores/README": "About"}))
    added = cli.json("add", archive, "--each", "--parallel")
    assert [c["language"] for c in added["corpora"]] == ["ace-Arab", "en"] * 2
    assert all(corpus["evaluation"] for corpus in added["corpora"])
    assert [(each["name"], each["corpora"][0]) for each in cli.json("parallel")["sets"]] == [
        ("flores dev", "English (flores dev)"),
        ("flores devtest", "English (flores devtest)"),
    ]


def test_a_second_version_and_a_rare_code_are_corpora_of_their_own(cli):
    for name in ("ref-2.spa", "ref.spa", "ref.fuc", "src.eng"):
        cli.write(f"news/{name}.txt", name)
    names = [c["name"] for c in cli.json("add", cli.folder / "news", "--parallel")["corpora"]]
    assert names == ["Spanish-2", "Pulaar", "Spanish", "English"]
    cli.write("news/ref.fas.txt", "one\ntwo")
    assert "not parallel" in cli.refused("add", cli.folder / "news", "--parallel")


def test_sets_are_marked_and_restored_independently(cli):
    for name in "abcde":
        cli.add(name, name)
    project = Project.open(cli.project)
    project.corpora.mark_parallel(["b", "a"])
    project.corpora.mark_parallel(["c", "d", "e"])
    before = project.contents()
    assert before.parallel_among(before.corpora[:3]) == (2, 1)
    assert before.parallel_among(before.corpora) == (3, 4, 5)
    removal = project.corpora.remove_all_for_now((2, 1), "Both")
    project.corpora.mark_parallel(["e", "d"])
    removal.reverse()
    assert [each.ids for each in project.contents().parallel_sets] == [(2, 1), (5, 4)]


@pytest.mark.slow
def test_ntrex(cli):
    import langcodes

    corpora = cli.json("add", data_path("NTREX-128.zip"), "--each", "--parallel")["corpora"]
    assert [corpus["lines"] for corpus in corpora] == [1997] * 129
    codes = [corpus["files"][0]["path"].split(".")[-2] for corpus in corpora]
    assert [c["language"] for c in corpora] == list(map(langcodes.standardize_tag, codes))
    assert cli.json("parallel")["corpora"][0] == "English"
