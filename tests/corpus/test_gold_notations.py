"""Gold files as linguists write them: alternatives, labels, Leipzig marks, and what is no gold."""

from random import Random

import pytest

from tests.support.data import data_path
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.corpus.gold.boundaries import boundaries, known_cuts, why_left_out
from workbench.corpus.gold.reading import Analysis, read_gold
from workbench.corpus.gold.writing import write_gold


@pytest.fixture
def read(tmp_path):
    def analyses(content, **how):
        path = tmp_path / "gold.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_gold(path, Progress(), **how).analyses

    return analyses


def barred(rows):
    return [", ".join("|".join(each.morphemes) for each in row.readings) for row in rows]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("evlerde\tev ler de, evler de\nokullar\tokul lar\n", ["ev|ler|de, evler|de", "okul|lar"]),
        ("evlerde\tev+ler+de; evler+de\nevde\tev+de\n", ["ev|ler|de, evler|de", "ev|de"]),
        ("evlerde\tev @@ler @@de, evler @@de\n", ["ev|ler|de, evler|de"]),
        ("evlerde\tev:ev ler:+PL de:+LOC\nevim\tev:ev ~:+SG im:+1SG\n", ["ev|ler|de", "ev|im"]),
        (
            "mtk:hon\tmtk\\::mtk hon:+ILL\na-rajan\ta:a -:~ raja:raja_N n:+GEN\n",
            ["mtk:|hon", "a|-|raja|n"],
        ),
        ("дома\tдом:ROOT/а:END\nприход\tпри:PREF/ход:ROOT\n", ["дом|а", "при|ход"]),
        ("학교에\t학교/NNG+에/JKB\n갔다\t가/VV+았/EP+다/EF\n", ["학교|에", "가|았|다"]),
        ("evler\tev[N]-ler[PL]\nevde\tev[N]-de[LOC]\n", ["ev|ler", "ev|de"]),
        ("evlerde\tev-ler=de\nevler\tev-ler\nevmi\tev-Ø=mi\n", ["ev|ler|de", "ev|ler", "ev|mi"]),
        ("e-mails\te-mail-s\ncats\tcat-s\n", ["e-mail|s", "cat|s"]),
        (
            "fawn:fawn\nvassals:vassal-s\nunions:union-s un-ion-s\n",
            ["fawn", "vassal|s", "union|s, un|ion|s"],
        ),
        ("byebye\tbye bye\nevde\tev de\n", ["bye|bye", "ev|de"]),
    ],
)
def test_notations(read, content, expected):
    assert barred(read(content)) == expected


def test_a_separator_that_is_given_is_the_only_one(read):
    assert barred(read("evlerde\tev-ler=de\n", separator="=")) == ["ev-ler|de"]


def test_morpho_challenge_files_are_latin_1(read):
    stems, cases = ("päivä", "metsä", "kylä", "leipä", "pöytä"), {"ssä": "INE", "llä": "ADE"}
    pairs = [(stem, end) for stem in stems for end in cases]
    text = "".join(f"{a}{b}\t{a}:{a}_N {b}:+{cases[b]}\n" for a, b in pairs)
    assert [row.morphemes for row in read(text.encode("latin-1"))] == pairs


def test_a_paradigm_table_is_refused_unless_it_has_segments(read):
    table = "ev\tev\tN;NOM;SG\nev\tevler\tN;NOM;PL\nokul\tokullar\tN;NOM;PL\n"
    with pytest.raises(WorkbenchError, match="holds no segmentation"):
        read(table)
    assert barred(read("ev\tevler\tN;PL\tev|ler\nev\tevde\tN;LOC\tev|de\n")) == ["ev|ler", "ev|de"]


def test_real_files():
    finnish, georgian, english = (
        read_gold(data_path("field", name), Progress()).analyses
        for name in ("mc2010.segmentation.fin", "georgian.gold", "goldSeg.sample")
    )
    assert barred(finnish[4:6]) == ["adoptio|i|lta, adoptio|ilta", "adoptio|tyttäre|nsä"]
    assert barred(georgian[:1]) == ["ადამიან|ებ|ი, ადამ|იან|ებ|ი"]
    assert barred(english[:2]) == ["fawn", "lega|ci|es"]
    assert (len(finnish), len(georgian), len(english)) == (1835, 1000, 10)
    assert not any(map(why_left_out, finnish + english))
    with pytest.raises(WorkbenchError, match="paradigms"):
        read_gold(data_path("field", "kaz.noun.tsv"), Progress())


@pytest.mark.parametrize("name", ["out.tsv", "out.csv"])
def test_alternatives_are_written_and_read_back(read, tmp_path, name):
    rows = read("evlerde\tev ler de, evler de, evlerde\nokullar\tokul lar\n")
    write_gold(rows, tmp_path / name)
    assert read_gold(tmp_path / name, Progress()).analyses == rows


def test_any_text_is_read_or_refused_with_our_own_error(read):
    random, parts = Random(0), ["ev", "ler", "\t", "\t", "\n", " @@", "N;PL", *" ,;:/\\-=~[+Ø"]
    for _ in range(400):
        try:
            rows = read("".join(random.choices(parts, k=random.randrange(1, 25))))
        except WorkbenchError:
            continue
        for row in rows:
            known = known_cuts(row)
            assert row.morphemes and all(0 < at < len(row.word) for at in (known or [()])[0])


@pytest.mark.parametrize(
    ("word", "morphemes", "known"),
    [
        ("happiness", "happy ness", ([5], ())),
        ("running", "run ing", ([4], ())),
        ("Cats", "cat s", ([3], ())),
        ("했습니다", "하 었 습니다", ([1], ())),
        ("학생들인", "학생 들 이 ㄴ", ([2, 3], ())),
        ("subsidised", "subsidy ize ed", ([8], tuple(range(1, 8)))),
        ("کتاب\u200cها", "کتاب ها", ([5], ())),
        ("went", "go ed", None),
    ],
)
def test_underlying_forms_give_the_boundaries_that_can_be_aligned(word, morphemes, known):
    row = Analysis(word, tuple(morphemes.split()))
    assert boundaries(row) is None and known_cuts(row) == known
