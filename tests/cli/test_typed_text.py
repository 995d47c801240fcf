"""What a person types is text: entries, searches, and files that give the text back."""

import csv
import re
import unicodedata
from itertools import product

import pytest

from tests.support.cli import Cli, invoke
from tests.support.data import GPT2, published
from tests.support.repairs import saved_tokenizer
from tests.support.runs import check_places, train_lines
from workbench.core.errors import WorkbenchError
from workbench.core.packed import search
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.core.unicode.display import plain_text
from workbench.corpus.concordance import find_in_context
from workbench.project.project import Project
from workbench.tokenizer.typed_entries import read_entry


def nfd(text):
    return unicodedata.normalize("NFD", text)


@pytest.fixture(scope="module")
def gpt2(tmp_path_factory):
    cli = Cli(tmp_path_factory.mktemp("gpt2"))
    cli.run("import", published(GPT2), "--name", "gpt2")
    return cli, saved_tokenizer(cli, "gpt2")


@pytest.mark.parametrize(
    ("typed", "text"),
    [
        *((word, word) for word in ("čaj", "đi", "māja", "ręka", "dağ", "ĉ", "Ġunju", "PÓŁ")),
        (nfd("čaj"), "čaj"),
        ("▁Ġunju", " Ġunju"),
        ("Ġbook", " book"),
        ("Ġ98765", " 98765"),
        ("íķľ", "한"),
        ("ĠÙħÙĨ", " من"),
        ("ĊĊĊ", "\n\n\n"),
    ],
)
def test_a_new_entry_is_text_unless_it_cannot_be(gpt2, typed, text):
    token = read_entry(gpt2[1], typed, new=True).token
    assert gpt2[1].word_surface(token).text == text


def test_each_of_two_readings_is_told_and_can_be_had(gpt2):
    tokenizer = gpt2[1]
    for typed, new, texts in [
        ("Ġunju", True, ["Ġunju".encode(), b" unju"]),
        ("Ġbook", True, [b" book", "Ġbook".encode()]),
        ("é", False, ["é".encode(), b"\xe9"]),
    ]:
        first = read_entry(tokenizer, typed, new)
        second = read_entry(tokenizer, re.search("type “(.*)”", first.note)[1], new)
        assert [tokenizer.word_surface(each.token).data for each in (first, second)] == texts
    assert not read_entry(tokenizer, "čaj", new=True).note


def test_commands_take_a_letter_for_the_letter(gpt2):
    from tokenizers import Tokenizer

    cli, (wanted,) = gpt2[0], Tokenizer.from_file(str(published(GPT2))).encode("é").ids
    result = invoke("judge", cli.project, "gpt2", nfd("é"), "é", "--as", "junk")
    assert "‹E9›" in result.stderr
    assert [row["id"] for row in cli.json("verdicts", "gpt2")] == [wanted]
    edit = cli.json(
        "edit", "gpt2", "--remove", "é", "--with-dependents", "--add", "čaj", "--preview"
    )
    assert [row["id"] for row in edit["removed"] if row["reason"] == "chosen"] == [wanted]
    assert edit["added"][-1]["text"] == "čaj" and "‹E9›" in edit["notes"][0]


def test_a_letter_without_an_entry_is_not_taken_for_a_byte(cli):
    cli.add("the cat and the hat\n" * 5)
    cli.train("t", "--preset", "gpt2", "--merges", 5)
    assert "‹E9›" in cli.refused("judge", "t", "é", "--as", "junk")
    assert "[U+0019]" in cli.refused("entry", "t", "ę")
    assert cli.json("vocab", "t", "--search", "é") == []
    assert cli.json("entry", "t", "‹E9›")["token"] == "é"
    assert cli.json("entry", "t", "Ċ")["token"] == "Ċ"


@pytest.mark.parametrize("settings", [{"preset": "gpt2"}, {"preset": "bert"}, {}])
def test_every_entry_is_found_as_a_table_or_json_spells_it(settings):
    lines = ["café čaj 한국어 می\u200cروم a\tb [TAB] ▁x the then"] * 3
    tokenizer = train_lines(lines, merges=60, **settings).tokenizer
    for token in tokenizer.vocabulary.tokens:
        shown = plain_text(tokenizer.word_surface(token))
        found = plain_text(tokenizer.word_surface(read_entry(tokenizer, shown).token))
        assert found == shown or (token, found) == ("<0x20>", "▁")
        if len(token) > 1 or token.isascii():
            assert read_entry(tokenizer, token).token == token
    with pytest.raises(WorkbenchError, match="no entry"):
        read_entry(tokenizer, "zzz")


def test_characters_typed_apart_are_added_whole(cli):
    cli.add("the cat and the hat\n" * 5)
    cli.train("t", "--merges", 5)
    added = cli.json("edit", "t", "--characters", nfd("č한"), "--preview")["added"]
    assert {"č", "한"} <= {row["text"] for row in added}


# Each list is one text, in spellings that Unicode calls equivalent.
SPELLINGS = [
    ["vi\u1ec7t", "vi\xea\u0323t", "vi\u1eb9\u0302t", "vie\u0302\u0323t", "vie\u0323\u0302t"],
    ["한글", nfd("한글"), "하\u11ab글"],
    ["\u0958\u0932", "\u0915\u093c\u0932"],
    ["\u0628\u0651\u064e", "\u0628\u064e\u0651"],
    ["\u0995\u09cb", "\u0995\u09c7\u09be"],
]


@pytest.mark.parametrize("forms", SPELLINGS)
def test_a_search_finds_text_however_either_is_composed(cli, forms):
    texts = [f"({form})" for group in SPELLINGS for form in group]
    cli.add("\n".join(texts))
    strings = Strings.lines_of("".join(f"{text}\n" for text in texts).encode())
    for query in forms:
        wanted = [nfd(query) in nfd(text) for text in texts]
        assert sum(wanted) == len(forms)
        assert search.matching(strings, query).tolist() == wanted
        assert search.matching(strings, rf"^\({query}\)$", True).tolist() == wanted
        hits = find_in_context(
            Project.open(cli.project).corpora["corpus"], query, False, 99, Progress()
        ).hits
        assert [hit.match for hit in hits] == forms


def test_a_class_of_letters_finds_them_decomposed():
    strings = Strings.of(["café", nfd("café"), "cafe", "cafa"])
    for pattern in ("f[éa]$", nfd("f[éa]$")):
        assert search.matching(strings, pattern, True).tolist() == [True, True, False, True]


def test_the_vocabulary_is_searched_with_a_decomposed_query(cli):
    cli.add("café café\n")
    cli.train("t", "--merges", 4)
    assert "▁café" in [row["token"] for row in cli.json("vocab", "t", "--search", nfd("fé"))]


@pytest.mark.parametrize("options", [[], ["--dropout", 0.5]])
def test_the_usual_removal_of_joiners_gives_the_text_back(cli, options):
    lines = ["ka@@ mi lo@@", *map("".join, product("@ é", repeat=6))]
    cli.add("\n".join(lines))
    cli.train("t", "--merges", 12, "--split", "spaces")
    cli.run("segment", "t", "--corpus", "corpus", "--out", cli.folder / "cut", *options)
    written = (cli.folder / "cut").read_text("utf-8").splitlines()
    assert [re.sub("(@@ )|(@@ ?$)", "", line) for line in written] == lines
    check_places(saved_tokenizer(cli, "t"), [*lines[:99], "a@@\nb@@", "@", "@"])


def faults(cli, text):
    cli.add(text)
    return {row["kind"]: row for row in cli.json("check", "corpus")}


@pytest.mark.parametrize(
    "text",
    [
        "ខ្ញុំ\u200bទៅ\u200bផ្សារ\n1\u200b2",
        "ฉัน\u200bไป",
        "ຂ້ອຍ\u200bໄປ",
        "ကျွန်တော်\u200bသွား",
        "བོད་\u2060ཡིག",
        "ᠬᠠᠷ\u180eᠠ ᠭ\u180b",
        "ශ්\u200dරී می\u200cروم",
        "چينا ڤرݢي\nچيک ساي\nڠاجي",
    ],
)
def test_what_an_orthography_needs_is_no_fault(cli, text):
    assert not faults(cli, text)


def test_stray_characters_are_still_found(cli):
    found = faults(cli, "ฉัน\u200bไป\nฉัน\u200bไป\x07")["controls"]
    assert found["count"] == 1 and "ZWSP" not in found["advice"]
    cli.add("a stray\u200b one", "latin")
    assert "ZWSP" in cli.json("check", "latin")[0]["advice"]


def rows_of(cli, name):
    return [(row["word"], row["morphemes"]) for row in cli.json("analyses", name)]


@pytest.mark.parametrize("file", ["out.csv", "OUT.CSV", "out.tsv"])
def test_exported_analyses_read_back_and_hold_no_formula(cli, file):
    rows = [("=5+5", ["=5", "+5"]), ("'tis", ["'t", "is"]), ("-a,b", ["-a,", "b"])]
    rows += [('"q"', ['"q', '"']), ("@x y", ["@x y"]), ("'=", ["'", "="])]
    cli.add("text")
    for _, morphemes in rows:
        cli.run("correct", "--", *morphemes)
    cli.run("analyses", "corrections", "--out", cli.folder / file)
    cli.run("gold", cli.folder / file, "--name", "back")
    assert rows_of(cli, "back") == rows
    if file != "out.tsv":
        with (cli.folder / file).open(encoding="utf-8-sig", newline="") as opened:
            table = list(csv.reader(opened))
        assert [len(row) for row in table] == [2] * 7
        assert not any(cell.startswith(tuple("=+-@")) for row in table for cell in row)


def test_a_first_row_that_looks_like_a_heading_reads_back(cli):
    cli.run("gold", cli.write("g.tsv", "word\tmorphemes\nwent\tgo\nunkind\tun @@kind\n"))
    cli.run("analyses", "g", "--out", cli.folder / "back.tsv")
    cli.run("gold", cli.folder / "back.tsv")
    assert rows_of(cli, "back") == [("went", ["go"]), ("unkind", ["un", "kind"])]
