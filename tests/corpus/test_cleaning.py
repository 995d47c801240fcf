"""Cleaned copies."""

import pytest

from workbench.project.project import Project


@pytest.mark.parametrize(
    ("kind", "text", "cleaned"),
    [
        ("normalization", "cafe\u0301\nté", "café\nté"),
        ("arabic-letters", "يك گل\nپدر\nمسي\u0654له", "یک گل\nپدر\nمسي\u0654له"),
        ("arabic-letters", "في البيت\nكتاب\nيك گل", "في البيت\nكتاب\nیک گل"),
        ("controls", "so\xadft\u2028ly\u200b\nمی\u200cرود", "soft ly\nمی\u200cرود"),
        ("controls", "ខ្ញុំ\u200bទៅ\ufeff", "ខ្ញុំ\u200bទៅ"),
        ("mojibake", "cafÃ© und für\nlo\ufffdt\nÐ´Ð¾Ð¼", "café und für\nдом"),
        ("repeats", "a\n\nb\na\n\nc", "a\n\nb\n\nc"),
    ],
)
def test_each_finding_is_gone_from_the_copy_that_training_takes(cli, kind, text, cleaned):
    assert kind in [fault["kind"] for fault in cli.add(text)["check"]]
    cli.json("clean", "corpus", "--fix", kind, "--name", "copy")
    ((copy, _),) = Project.open(cli.project).corpora.weighted({})
    assert [line for lines in copy.lines() for line in lines] == cleaned.split("\n")
    assert kind not in [fault["kind"] for fault in cli.json("check", "copy")]


def test_a_preview_saves_nothing_and_names_the_change(cli):
    cli.add("tea\ncafe\u0301 noir\ntea")
    shown = cli.json("clean", "corpus")
    assert (shown["changed"], shown["left_out"], shown["saved"]) == (1, 1, None)
    assert [row["change"] for row in shown["examples"]] == ["0065 0301 to 00E9", ""]
    assert len(cli.json("list")["corpora"]) == 1


def test_the_counts_of_words_that_fall_together_add_up(cli):
    cli.add("café\t5\ncafe\u0301\t2\n", "fr", "--format", "counts")
    assert cli.json("clean", "fr", "--name", "copy")["saved"]["language"] == "fr"
    assert cli.json("corpus", "copy")["commonest"] == [{"word": "café", "count": 7}]
