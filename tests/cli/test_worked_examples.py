"""Merge lists from papers and textbooks. `~` stands for ZWNJ."""

import pytest

PERSIAN = "من من تو تو او ما می~خورم می~خوری می~خوره می~خوریم می~رم می~ری".replace("~", "\u200c")
KOREAN = (
    "나는 책상 위의 사과를 먹었다 알고 보니 그 사과는 Jason 것이었다 그래서 Jason에게 사과를 했다"
)
SENNRICH = "low " * 5 + "lower " * 2 + "newest " * 6 + "widest " * 3
CHINESE = "今天杭州天气好\n北京天气也好"
PLAYING = "He played and she is playing The player wins"
WORDPIECE = "--algorithm wordpiece --ties first-seen --score"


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
            PLAYING,
            f"{WORDPIECE} frequency --boundary continuation",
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


@pytest.mark.parametrize(
    ("score", "expected"),
    [("ratio", {"杭州": 1, "北京": 1}), ("likelihood", {"天气": 3.6717, "杭州": 3.5255})],
)
def test_wordpiece_scores(cli, score, expected):
    found = merges(cli, CHINESE, 2, *WORDPIECE.split(), score)
    merged = [(m["token"], round(m["score"], 4)) for m in found]
    best = cli.json("step", "t")["candidates"][:2]
    assert [(c["left"] + c["right"], round(c["score"], 4)) for c in best] == [*expected.items()]
    # The likelihoods are those of the first step, and its merge changes them.
    kept = 2 if score == "ratio" else 1
    assert merged[:kept] == [*expected.items()][:kept]


def test_three_pairs_tie_at_the_first_step_of_playing(cli):
    merges(cli, PLAYING, 3, *WORDPIECE.split(), "frequency", "--boundary", "continuation")
    tied = [f"{c['left']} {c['right']}" for c in cli.json("step", "t")["candidates"] if c["tied"]]
    assert tied == ["p ##l", "##l ##a", "##a ##y"]
    found = cli.json("inspect", "t", "plays playz")
    assert found["tokens"] == ["play", "##s", "<unk>"]
    tried = [[(a["token"], a["found"]) for a in word] for word in found["attempts"]]
    assert tried[0] == [("plays", False), ("play", True), ("##s", True)]
    assert tried[1] == [("playz", False), ("play", True), ("##z", False)]


def test_a_vocabulary_typed_by_hand(cli):
    sentence = "من چای می\u200cخورم"
    path = cli.write("pieces.txt", "▁من ▁چای ▁می \u200c خور م ن چ ا ی خ و ر")
    cli.run("import", path, "--name", "t", "--format", "pieces")
    cli.run("examples")
    for name in ("t", "persian-by-hand"):
        assert cli.tokens(name, sentence) == ["▁من", "▁چای", "▁می", "\u200c", "خور", "م"]
        assert cli.lines("decode", name, stdin=cli.run("encode", name, stdin=sentence)) == [
            sentence
        ]


def test_the_built_in_examples_give_these_merges(cli):
    expected = {
        "letters": "aa ab aaab",
        "sennrich-separate": "es est est</w> lo low ne",
        "sennrich-fused": "st</w> est</w> lo west</w> ne newest</w>",
        "persian-verbs": "▁م ▁می ▁می~ ▁می~خ ▁می~خو ▁می~خور ▁می~خوری ▁می~ر",
        "korean-first-seen": "사과 사과를 었다",
        "korean-least": "사과 Ja Jas",
        "chinese-ratio": "杭州 北京",
        "chinese-likelihood": "天气 今天",  # 天 is then left once, so 今 天 ties with 杭 州
        "playing": "pl pla play",
        "persian-by-hand": "",
    }
    listed = cli.json("examples")
    assert cli.json("examples") == listed
    found = {e["name"]: " ".join(m["token"] for m in cli.json("merges", e["name"])) for e in listed}
    assert found == {name: text.replace("~", "\u200c") for name, text in expected.items()}
    assert cli.json("step", "korean-first-seen", "--at", 2)["tied"] == 6


def test_an_example_does_not_borrow_a_corpus_of_the_same_name(cli):
    cli.add("xy xy", "korean")
    cli.run("examples")
    assert cli.json("merges", "korean-least")[0]["token"] == "사과"
    assert len(cli.json("list")["corpora"]) == 7


def test_plain_bytes(cli):
    merges(cli, "any text", 0, "--base", "bytes", "--split", "none")
    assert len(cli.tokens("t", "سلام دنیا")) == 17


def test_dropout_on_abab(cli):
    merges(cli, "ab", 1)
    found = cli.json("inspect", "t", "abab", "--dropout", 0.5)["alternatives"]
    expected = {"ab ab": 0.375, "a b a b": 0.25, "ab a b": 0.25, "a b ab": 0.125}
    assert {" ".join(other["tokens"]): other["probability"] for other in found} == expected
