"""Merge lists from papers and textbooks. `~` stands for ZWNJ."""

import pytest

PERSIAN = "من من تو تو او ما می~خورم می~خوری می~خوره می~خوریم می~رم می~ری".replace("~", "\u200c")
KOREAN = (
    "나는 책상 위의 사과를 먹었다 알고 보니 그 사과는 Jason 것이었다 그래서 Jason에게 사과를 했다"
)
SENNRICH = "low " * 5 + "lower " * 2 + "newest " * 6 + "widest " * 3


def merges(cli, text, count, *options):
    cli.add(text)
    cli.train("t", "--preset", "plain", "--merges", count, *options)
    return cli.json("merges", "t")


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("aaabdaaabac", "--ties least", "a a 4, a b 2, aa ab 2"),
        ("aaabdaaabac", "--ties oldest", "a a 4, a b 2, aa ab 2"),
        (KOREAN, "--ties first-seen", "사 과 3, 사과 를 2, 었 다 2"),
        (KOREAN, "--ties least", "사 과 3, J a 2"),
        (
            SENNRICH,
            "--boundary suffix-separate --ties first-seen",
            "e s 9, es t 9, est </w> 9, l o 7, lo w 7, n e 6",
        ),
        (
            SENNRICH,
            "--boundary suffix --ties greatest",
            "s t</w> 9, e st</w> 9, l o 7, w est</w> 6, n e 6, ne west</w> 6",
        ),
        (
            "He played and she is playing The player wins",
            "--boundary continuation --ties first-seen",
            "p ##l 3, pl ##a 3, pla ##y 3",
        ),
    ],
)
def test_merge_lists(cli, text, options, expected):
    found = merges(cli, text, expected.count(",") + 1, *options.split())
    assert ", ".join(f"{m['left']} {m['right']} {m['count']}" for m in found) == expected


def test_eleven_symbols_become_five(cli):
    assert [merge["tied"] for merge in merges(cli, "aaabdaaabac", 3)] == [False, True, False]
    assert cli.tokens("t", "aaabdaaabac") == ["aaab", "d", "aaab", "a", "c"]


def test_persian_verbs(cli):
    found = merges(cli, PERSIAN, 8, "--boundary", "prefix", "--ties", "greatest", "--alphabet", "د")
    assert [(m["token"].replace("\u200c", "~"), m["count"]) for m in found] == [
        ("▁م", 9),
        ("▁می", 6),
        ("▁می~", 6),
        ("▁می~خ", 4),
        ("▁می~خو", 4),
        ("▁می~خور", 4),
        ("▁می~خوری", 2),
        ("▁می~ر", 2),
    ]
    assert cli.tokens("t", "می\u200cخورید") == ["▁می\u200cخوری", "د"]
    assert [len(cli.tokens("t", word)) for word in ("می\u200cخوردم", "نون")] == [3, 4]


def test_plain_bytes(cli):
    merges(cli, "any text", 0, "--base", "bytes", "--split", "none")
    assert len(cli.tokens("t", "سلام دنیا")) == 17


def test_dropout_on_abab(cli):
    merges(cli, "ab", 1)
    found = cli.json("inspect", "t", "abab", "--dropout", 0.5)["alternatives"]
    expected = {"ab ab": 0.375, "a b a b": 0.25, "ab a b": 0.25, "a b ab": 0.125}
    assert {" ".join(other["tokens"]): other["probability"] for other in found} == expected
