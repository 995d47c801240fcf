"""Letters and token counts in every language, against the library tokenizers."""

import unicodedata

import pytest

from tests.support.data import GPT2, MBERT, XLM_R, published
from workbench.analysis.languages.catalogue import LanguageFilter, all_languages, find_language
from workbench.analysis.languages.coverage import measure_coverage
from workbench.analysis.languages.survey import Ranking, Survey
from workbench.core.progress import Progress
from workbench.core.unicode.properties import characters
from workbench.project.project import open_project
from workbench.tokenizer.batch.places import Placer

PUBLISHED = {"gpt2": GPT2, "mbert": MBERT, "xlmr": XLM_R}


@pytest.fixture(scope="module")
def surveys(tmp_path_factory):
    project, found = open_project(tmp_path_factory.mktemp("languages") / "p.workbench"), {}
    for name, repository in PUBLISHED.items():
        placer = Placer(project.import_tokenizer(published(repository), name).run.tokenizer)
        found[name] = Survey(name, measure_coverage(placer, all_languages(), Progress()))
    return found


def fault_of(library, letter):
    """From the library's own tokens, offsets and normalizer."""
    encoding = library.encode(letter, add_special_tokens=False)
    image = library.normalizer.normalize_str(letter) if library.normalizer else letter
    if {"[UNK]", "<unk>"} & set(map(library.id_to_token, encoding.ids)):
        return "unknown"
    if not "".join(encoding.tokens).strip("▁"):
        return "deleted"
    if len({unicodedata.normalize("NFC", text.strip().lower()) for text in (image, letter)}) > 1:
        return "changed"
    return "split" if any("\ufffd" in library.decode([k]) for k in encoding.ids) else None


def new_punctuation(library):
    """The library's table for BERT's split is older than ours, so these get spaces around them."""
    split = library.pre_tokenizer.pre_tokenize_str
    return {ord(mark): f" {mark} " for mark in characters(r"\p{P}") if len(split(f"a{mark}a")) == 1}


@pytest.mark.slow
@pytest.mark.parametrize("name", PUBLISHED)
def test_letters_and_tokens_equal_those_of_the_library(surveys, name):
    library = pytest.importorskip("tokenizers").Tokenizer.from_file(str(published(PUBLISHED[name])))
    letters = {letter for language in all_languages() for letter in language.letters}
    faults = {letter: fault_of(library, letter) for letter in letters}
    unknown = library.token_to_id("[UNK]") or library.token_to_id("<unk>")
    spaced = new_punctuation(library) if name == "mbert" else {}
    for coverage in surveys[name].coverages:
        language = coverage.language
        ours = {letter: fault for fault, own in coverage.letters.items() for letter in own}
        assert ours == {x: faults[x] for x in language.letters if faults[x]}, language.code
        lines = [line.translate(spaced) for line in language.sample]
        ids = [k for line in lines for k in library.encode(line, add_special_tokens=False).ids]
        expected = (sum(map(len, language.sample)), len(ids), ids.count(unknown))
        assert (coverage.sample[:3] if coverage.sample else (0, 0, 0)) == expected, language.code
    # Only the samples of a few rare scripts needed that help.
    helped = [
        x for x in all_languages() if not spaced.keys().isdisjoint(map(ord, "".join(x.sample)))
    ]
    assert len(helped) <= 11


@pytest.mark.slow
def test_multilingual_bert_lacks_a_hausa_letter_and_cannot_read_lao(surveys):
    def ranking(query):
        return Ranking.of(surveys.values(), all_languages().index(find_language(query)))

    hausa, lao = ({s.tokenizer: s.coverage for s in ranking(q).standings} for q in ("ha", "lo"))
    assert set("ƙƴɓɗ") <= set(hausa["mbert"].letters["unknown"])
    assert not set("ƙƴɓɗ") & set(hausa["xlmr"].letters["unknown"])
    assert lao["mbert"].tokens_per_character < lao["xlmr"].tokens_per_character
    assert lao["mbert"].unreadable and lao["mbert"].cost is None
    assert list(lao) == list(hausa) == ["xlmr", "gpt2", "mbert"]
    assert ranking("ko").standings[0].tokenizer == "xlmr"  # although it lacks rare syllables


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("Hausa", "ha_Latn"),
        ("kiche", "quc_Latn"),
        ("K'iche'", "quc_Latn"),
        ("فارسی", "fa_Arab"),
        ("farsi", "fa_Arab"),
        ("fas", "fa_Arab"),
        ("한국어", "ko_Kore"),
        ("zh-TW", "zh_Hant"),
        ("sr_Latn", "sr_Latn"),
        ("Chinese", "zh_Hans"),
        ("ms", "zlm_Latn"),
    ],
)
def test_a_language_is_found_by_name_own_name_or_code(query, code):
    assert find_language(query).code == code


def test_filters_combine():
    rows = LanguageFilter("", "arabic", "Iran", 10_000_000).rows()
    codes = [all_languages()[row].code for row in rows]
    assert "fa_Arab" in codes and not {"ur_Arab", "az_Latn", "mzn_Arab"} & set(codes)


def test_alphabets_hold_ranges_digraphs_and_vowel_signs():
    assert len(find_language("ko").letters) == 11_172
    assert "sh" in find_language("ha").letters and "\u0301" not in find_language("ha").letters
    assert "ि" in find_language("hi").letters
