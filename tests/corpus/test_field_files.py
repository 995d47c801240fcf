"""Linguists' files, added with no option."""

import gzip

import pytest

from tests.support.data import data_path
from tests.support.field_files import FILES, eaf, epub, odt, parquet, tmx
from tests.support.office import xlsx
from workbench.corpus.readers.interlinear import analysed, analysed_line
from workbench.project.project import Project

BOTH = [("sw", ["mbuzi anakula", "mvua"]), ("en", ["the goat eats", "it rains"])]
ANAKULA = ("anakula", "a|na|kula")
READ = {
    "story.eaf": [("sw", ["mbuzi anakula majani", "ndiyo"])],
    "story.flextext": [("sw", ["«Anakula majani.»"])],
    "toolbox.txt": [(None, ["mbuzi anakula majani"])],
    "glossed.txt": [(None, ["Evde , kitabı .", "Geldi"])],
    "examples.csv": [(None, ["Mbuzi anakula, leo."])],
    "talk.TextGrid": [(None, ['mbuzi "anakula"'])],
    "short.TextGrid": [(None, ["mbuzi anakula", "ndiyo"])],
    "film.srt": [(None, ["mbuzi anakula", "mwaka 1990", "42"])],
    "film.vtt": [(None, ["mbuzi & paka", "mvua"])],
    "swa-sentences.txt": [
        ("sw", ["Mbuzi anakula majani.", "Mvua inanyesha leo.", "Wanacheza nje."])
    ],
    "listed.tsv": [("tr", ["Kedi uyuyor.", "Yağmur yağıyor."])],
    "tei-join.xml": [("en", ["The goat's bell rang."])],
    "letter.odt": [(None, ["Mbuzi", "anakula  leo", "nje"])],
    "book.epub": [("sw", ["mbuzi anakula", "mvua inanyesha"])],
    "rows.parquet": [(None, ["mbuzi", "", "کتاب"])],
    "pair.tmx": BOTH,
    "old.xlf": BOTH,
    "recent.xliff": BOTH,
    "table.csv": BOTH,
    "pairs.txt": [
        (None, ["Come.", "Sit down.", "It rains."]),
        (None, ["Njoo.", "Kaa chini.", "Mvua inanyesha."]),
    ],
}
GOLD = {
    "story.eaf": [ANAKULA],
    "story.flextext": [("Anakula", "A|na|kula")],
    "toolbox.txt": [("mbuzi", "mbuzi"), ANAKULA],
    "glossed.txt": [("Evde", "Ev|de"), ("kitabı", "kitap|ı"), ("Geldi", "Gel|di")],
    "examples.csv": [("Mbuzi", "Mbuzi"), ANAKULA, ("leo", "leo")],
}


def held(cli):
    corpora = Project.open(cli.project).corpora
    return [(c.language, [line for lines in c.lines() for line in lines]) for c in corpora]


def gold_rows(cli):
    sets = Project.open(cli.project).gold_sets
    return [(row.word, "|".join(row.morphemes)) for s in sets for row in sets.load(s.name).analyses]


@pytest.mark.parametrize("name", READ)
def test_the_text_is_read_with_its_language_gold_and_translations(cli, name):
    added = cli.json("add", cli.write(name, FILES[name]))
    assert held(cli) == READ[name]
    assert gold_rows(cli) == GOLD.get(name, [])
    assert len(added["parallel_sets"]) == len(READ[name]) - 1


@pytest.mark.parametrize("name", ["story.flextext", "talk.TextGrid", "pair.tmx", "film.srt"])
def test_a_format_is_known_by_its_content_in_any_encoding(cli, name):
    cli.json("add", cli.write("saved.txt.gz", gzip.compress(FILES[name].encode("utf-16"))))
    assert held(cli) == READ[name]


@pytest.mark.parametrize("name", ["antconc-list.txt", "swa-words.txt"])
def test_ranks_are_not_words(cli, name):
    cli.json("add", cli.write(name, FILES[name]), "--name", "a")
    counts = {row["word"]: row["count"] for row in cli.json("corpus", "a")["commonest"]}
    assert counts == {"na": 30, "ya": 20, "kwa": 10}


@pytest.mark.parametrize("name", GOLD)
def test_an_interlinear_text_can_be_given_as_gold(gold, name):
    assert gold(FILES[name]) == GOLD[name]


def test_a_workbook_may_have_a_title_and_a_column_for_each_language(cli):
    rows = [
        ["Phrases"],
        ["sw", "English"],
        ["mbuzi anakula", "the goat eats"],
        ["mvua", "it rains"],
    ]
    cli.json("add", cli.write("a.xlsx", xlsx(rows)))
    assert held(cli) == BOTH


@pytest.mark.parametrize(
    ("name", "tiers", "expected"),
    [
        ("story.eaf", ["ft"], [(None, ["The goat eats leaves."])]),
        ("story.eaf", ["tx@B"], [(None, ["ndiyo"])]),
        ("toolbox.txt", ["\\ft"], [(None, ["The goat eats leaves."])]),
        ("story.flextext", ["sw", "en"], [*READ["story.flextext"], ("en", ["it eats leaves"])]),
        ("pair.tmx", ["Swahili"], [("sw", ["mbuzi anakula", "peke yake", "mvua"])]),
    ],
)
def test_a_tier_can_be_chosen(cli, name, tiers, expected):
    cli.json("add", cli.write(name, FILES[name]), *(f"--tier={tier}" for tier in tiers))
    assert held(cli) == expected


@pytest.mark.parametrize(
    "text",
    [
        "1990 was a good year for us.\n1991 was not as good as that.\nThen we left.\n",
        "We speak English, French, German\nand, at home, Persian\n",
        "有3,000人,他们来了。\n有2,000人,他们走了。\n",
        "JUMA:\tWhere is the goat?\nASHA:\tIt eats the leaves.\n",
        "\\section{Goats}\nThey eat leaves.\n\\item one\nMore text.\n",
    ],
)
def test_running_text_that_resembles_a_format_stays_as_it_is(cli, text):
    cli.add(text)
    assert held(cli) == [(None, text.splitlines())]


@pytest.mark.parametrize(
    ("name", "content", "options", "said"),
    [
        ("a.eaf", eaf(('TIER_ID="gloss"', [("a", None, "goat")])), [], "(--tier) from: gloss"),
        ("a.eaf", FILES["story.eaf"], ["--tier=tx", "--tier=xt"], "no tier “xt”"),
        ("a.eaf", FILES["pair.tmx"], [], "begins with “tmx”"),
        ("a.eaf", '<!DOCTYPE a [<!ENTITY b "c">]>' + FILES["story.eaf"][22:], [], "entity"),
        ("a.txt", "text", ["--tier=tx"], "has no tiers"),
        ("a.tmx", FILES["pair.tmx"], ["--language=sw"], "several languages"),
        ("a.tmx", tmx({"sw": "mbuzi"}, {"en": "rain"}), [], "no sentence in all"),
        ("a.tmx", tmx({"sw": "<hi>" * 200}), [], "at most 100 deep"),
        ("a.TextGrid", FILES["short.TextGrid"][:-12], [], "cut short"),
        ("a.TextGrid", FILES["short.TextGrid"] + '4\n5\n"more"', [], "more than the sizes"),
        ("a.lift", '<?xml version="1.0"?><lift/>', [], "--format text"),
        ("a.txt", "1;Mbuzi anakula.\n2;Mvua inanyesha.\n", [], "looks like a table"),
        ("a.cha", "@UTF8\n@Begin\n*CHI:\tmore cookie .\n", [], "CHAT"),
        (
            "a.gold",
            "".join(f"{w}s\t{w} s\n" for w in ["cat", "dog", "hen", "owl", "ant"]),
            [],
            "gold set",
        ),
        ("a.parquet", parquet(Article=["a"]), [], "(--field) from: Article"),
        ("a.parquet", FILES["rows.parquet"][:-9], [], "damaged"),
        # On this one the library aborts.
        ("a.parquet", FILES["rows.parquet"][:54] + FILES["rows.parquet"][118:], [], "damaged"),
        ("a.odt", odt("", **{"META-INF/manifest.xml": "<encryption-data/>"}), [], "password"),
        ("a.epub", epub(**{"META-INF/encryption.xml": "E/z.xhtml"}), [], "against copying"),
        ("a.csv", FILES["examples.csv"] + "2,turk1301,Ev,ev,house,A\n", [], "Primary_Text@turk"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_what_cannot_be_read_is_refused_with_its_cause(cli, name, content, options, said):
    assert said in cli.refused("add", cli.write(name, content), *options)


@pytest.mark.parametrize(
    "name",
    [
        "story.eaf",
        "story.flextext",
        "toolbox.txt",
        "talk.TextGrid",
        "pair.tmx",
        "old.xlf",
        "table.csv",
    ],
)
def test_the_limit_is_on_the_unpacked_size(cli, monkeypatch, name):
    monkeypatch.setattr("workbench.corpus.readers.tiers.MAX_TIERED_BYTES", 1 << 20)
    packed = gzip.compress(FILES[name].encode() + (b" " * 9999 + b"\n") * 200)
    assert "limit of 1 MB" in cli.refused("add", cli.write(f"{name}.gz", packed))


def test_morphemes_follow_their_words_by_column_or_by_their_marks():
    # Toolbox counts bytes, and marks no boundary between two stems.
    assert analysed_line("gözyaşı  ve", "göz yaş -ı ve") is None
    assert analysed_line("gözyaşı     ve", "göz yaş -ı  ve") == [
        ("gözyaşı", ("göz", "yaş", "ı")),
        ("ve", ("ve",)),
    ]
    assert analysed("sumulat", ["s<um>ulat"]) == ("sumulat", ("s", "um", "ulat"))
    assert analysed("k'a'n,", ["k'a'-n"]) == ("k'a'n", ("k'a'", "n"))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("apalai.flextext", [("apy", 61)]),
        ("lezgi-igt.txt", [(None, 88)]),
        ("tibetan.tmx", [("bo", 24), ("en", 24)]),
        ("leipzig-sentences.txt", [(None, 30)]),
        ("tatoeba-tur.txt", [(None, 2000), (None, 2000)]),
        ("small.eaf", [(None, 4)]),
        ("test01.epub", [("en", 4)]),
    ],
)
def test_real_files(cli, name, expected):
    cli.json("add", data_path("field", name))
    assert [(language, len(lines)) for language, lines in held(cli)] == expected
    assert not any(line.startswith(("<", "\\", "260990")) for line in held(cli)[0][1])
