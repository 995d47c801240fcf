"""A text is called held out only if the training text lacks its lines."""

import unicodedata

import pytest

from tests.support.texts import sample_lines
from workbench.core.packed.chunks import is_held_out

LINES = list(dict.fromkeys(sample_lines("ko")))
TRAINING, OTHERS = LINES[:80], LINES[80:]


def seen(cli, *arguments):
    (row,) = cli.json("audit", "t", "--corpus", "test", *arguments)
    return row["text"], row["seen_share"]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (TRAINING[:30], ("seen", 1)),
        ([unicodedata.normalize("NFD", f" {line}\t") for line in TRAINING[:30]], ("seen", 1)),
        ([*TRAINING[:10], "", *OTHERS[:30]], ("partly seen", 0.25)),
        (OTHERS, ("held out", 0)),
    ],
)
def test_every_command_measures_the_share(cli, lines, expected):
    cli.add("\n".join(TRAINING))
    cli.add("\n".join(lines), "test", "--evaluation")
    cli.train("t", "--size", 1000)
    cli.train("u", "--size", 900)
    assert seen(cli) == expected
    rows = [
        cli.json("compare", "t", "u", "--corpus", "test")["first"],
        cli.json("sizes", "t", "--corpus", "test")["corpora"][0],
        cli.json("edit", "t", "--add", "zz", "--preview")["preview"]["corpora"][1],
    ]
    assert [(row["exposure"], row["seen_share"]) for row in rows] == [expected] * 3
    assert ("partly seen (25.0%)" in cli.run("audit", "t")) == (expected[0] == "partly seen")


def test_lines_that_training_skipped_are_not_seen(cli):
    cli.add("\n".join(LINES))
    cli.add("\n".join(LINES[:100]), "test", "--evaluation")
    cli.train("t", "--size", 1000, "--hold-out")
    assert seen(cli)[1] == sum(not is_held_out(line) for line in LINES[:100]) / 100 < 1


def test_without_the_training_lines_nothing_is_claimed(cli):
    cli.add("\n".join(TRAINING))
    cli.add("\n".join(TRAINING[:30]), "test", "--evaluation")
    cli.train("t", "--size", 1000)
    cli.run("remove", "corpus", "corpus")
    assert seen(cli) == ("maybe seen", None)
