"""A guide cuts words that it lacks, and the words that are suggested teach more than others."""

import zlib
from collections import Counter
from functools import cache
from random import Random
from unicodedata import normalize

import numpy as np
import pytest

from tests.support.data import corpus_lines, data_path
from tests.support.runs import source_of, train_texts
from workbench.analysis.morphology.scores import score_tokenizer
from workbench.core.errors import WorkbenchError
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.corpus.gold.boundaries import Guide, boundaries, caseless, cut_at
from workbench.corpus.gold.reading import Analysis, read_gold
from workbench.training.assemble import assemble
from workbench.training.guide import GoldCuts
from workbench.training.guiding.affixes import parse_affixes
from workbench.training.guiding.composition import compose, holding_out
from workbench.training.guiding.curve import learning_curve
from workbench.training.guiding.gaps import Gaps
from workbench.training.guiding.segmenter import LETTER_RUN, Segmenter, examples_of
from workbench.training.guiding.suggesting import Suggester
from workbench.training.resolution import resolve

STEMS = ["kitap", "okul", "masa", "kapı", "sokak", "çocuk", "araba", "dolap", "yol", "kuş"]
TURKISH = [f"{stem}{end}" for stem in STEMS for end in ("", "|lar", "|dan", "|lar|dan")]


def rows_of(*words):
    return [Analysis(word.replace("|", ""), tuple(word.split("|"))) for word in words]


def cut(guide, *words, **given):
    pipeline = assemble(resolve({"merges": 1} | given)).pipeline
    found = GoldCuts(guide, pipeline, Progress()).find(Strings.of(words), Progress())
    return ["|".join(cut_at(word, found[k]).morphemes) for k, word in enumerate(words)]


@cache
def split(language):
    """The analyses that may guide, and those that are scored."""
    if language == "ko":
        rows = read_gold(data_path("gold", "kor.kaist.word.tsv"), Progress()).analyses
        rows = [row for row in rows if boundaries(row) is not None]
        scored = [row for row in rows if zlib.crc32(row.word.encode()) % 5 == 0]
    else:
        rows, scored = (
            read_gold(
                data_path("gold", "sigmorphon2022", f"ces.word.{name}.tsv"), Progress()
            ).analyses
            for name in ("train", "test.gold")
        )
    taken = {row.word for row in scored}
    return [row for row in rows if row.word not in taken], scored


def segmenter_f1(rows, scored):
    segmenter = Segmenter(examples_of(Guide("", rows)), Progress())
    guesses = segmenter.cut([caseless(row.word) for row in scored])
    pairs = [(set(guess), set(boundaries(row))) for guess, row in zip(guesses, scored, strict=True)]
    return 2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)


def annotated(language, count):
    """What a user who answers from the gold would have analysed, 20 words at a time."""
    gold = {row.word: row for row in split(language)[0] if LETTER_RUN.fullmatch(row.word)}
    lines = corpus_lines("ko") if language == "ko" else []
    seen = Counter(word for line in lines for word in LETTER_RUN.findall(line))
    words = sorted((word for word in gold if len(word) > 1), key=lambda word: -seen[word])
    suggester, done = Suggester({word: max(1, seen[word]) for word in words}), []
    while len(done) < count:
        done += [gold[each.word] for each in suggester.suggest(Guide("", done), 20, Progress())]
    return done


def test_features_are_equal_just_where_the_letters_are():
    random = Random(0)
    words = ["".join(random.choices("abя한", k=random.randrange(9))) for _ in range(60)]
    gaps = Gaps(words)
    for left, right in [(0, 1), (1, 0), (2, 3), (4, 1)]:
        texts = [
            f"....{w}...."[at + 4 - left : at + 4 + right] for w in words for at in range(1, len(w))
        ]
        keys = gaps.context(left, right).tolist()
        assert len(set(zip(texts, keys, strict=True))) == len(set(texts)) == len(set(keys))


def test_words_that_the_guide_lacks_are_cut_likewise_in_its_script_only():
    guide, words = Guide("", rows_of(*TURKISH)), ("▁Mektuplardan,", "balık", "домалар", "학교에서")
    assert cut(guide, *words) == ["▁Mektup|lar|dan,", "balık", "домалар", "학교에서"]
    assert cut(Guide("", guide.analyses, generalises=False), *words) == list(words)


def test_listed_words_are_cut_as_listed_and_corrections_overrule_gold():
    gold = Guide("gold", rows_of(*TURKISH, "dolar", "mey|dan"))
    own = Guide("own", rows_of("Meydan"), corrected=frozenset(["Meydan"]))
    assert cut(gold, "dolar", "meydan") == ["dolar", "mey|dan"]
    assert cut(compose([gold, own], ()), "meydan", "okuldan") == ["meydan", "okul|dan"]


def test_a_correction_weighs_more_than_a_row():
    rows = rows_of("akal|um", "ibol|um", "ekil|um", "usulum", "etelum")
    own = frozenset(["usulum", "etelum"])
    alike, weighted = (
        Segmenter(examples_of(Guide("", rows, corrected)), Progress()).chances(Gaps(["orylum"]))[3]
        for corrected in (frozenset(), own)
    )
    assert weighted < alike - 0.05


def test_the_order_of_the_rows_does_not_matter():
    rows, gaps = rows_of(*TURKISH), Gaps(["bardaklardan", "meydan"])
    first, second = (Segmenter(examples_of(Guide("", r)), Progress()) for r in (rows, rows[::-1]))
    assert np.array_equal(first.chances(gaps), second.chances(gaps))


def test_affixes_guide_alone():
    affixes = parse_affixes(["-lar, =dan\tABL  # case", "می-\u200f ـها", "-에"])
    assert affixes == ("-lar", "-dan", "می-", "-ها", "-에")
    guide = Guide("", [], affixes=affixes)
    expected = ["▁Kitap|lar|dan", "dan", "olar", "می\u200c|رود", "کتاب\u200c|ها", "میز", "집|에"]
    assert cut(guide, *(word.replace("|", "") for word in expected)) == expected
    assert cut(guide, normalize("NFD", "집에"), normalize=("nfd",)) == [normalize("NFD", "집|에")]
    for wrong in ("lar", "-", "-l4r"):
        with pytest.raises(WorkbenchError, match="not written as an affix"):
            parse_affixes([wrong])


def test_a_tenth_is_held_out_but_no_correction_and_nothing_of_a_small_guide():
    rows = split("ko")[0]
    own = frozenset(row.word for row in rows[:100])
    guide = holding_out(Guide("", rows, corrected=own))
    held = {row.word for row in guide.held_out}
    assert len(held) == pytest.approx(len(rows) / 10, rel=0.1) and not held & own
    assert sorted([*guide.analyses, *guide.held_out]) == sorted(rows)
    assert set(holding_out(Guide("", rows[100:600])).held_out) < set(guide.held_out)
    assert not holding_out(Guide("", rows[:40])).held_out


def test_the_curve_is_not_fooled_by_analyses_without_a_pattern():
    random = Random(0)
    words = ["".join(random.choices("abcdefghij", k=8)) for _ in range(160)]
    noise = learning_curve(
        Guide("", [cut_at(w, [random.randrange(1, 8)]) for w in words]), Progress()
    )
    rule = learning_curve(Guide("", [cut_at(w + "lar", [8]) for w in words]), Progress())
    assert [point.analyses for point in rule] == [10, 20, 40, 80, 160]
    assert noise[-1].boundary_f1 < 0.3 and rule[-1].boundary_f1 > 0.99


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", ["bpe", "unigram"])
def test_korean_running_text(algorithm):
    (rows, scored), text = split("ko"), [source_of(corpus_lines("ko"))]
    settings = resolve({"algorithm": algorithm, "size": 8000})
    for taught, least in ((rows, 0.75), (Random(0).sample(rows, 500), 0.73), (rows[:500], 0.73)):
        run = train_texts(settings, text, Progress(), guide=holding_out(Guide("", taught)))
        assert score_tokenizer(run.tokenizer, scored, Progress()).boundaries.f1 >= least


@pytest.mark.slow
@pytest.mark.parametrize("language", ["ko", "cs"])
def test_suggested_words_teach_more_than_half_as_many_again_at_random(language):
    rows, scored = split(language)
    by_chance = [segmenter_f1(Random(seed).sample(rows, 600), scored) for seed in range(3)]
    assert segmenter_f1(annotated(language, 400), scored) > np.mean(by_chance)
