"""The audit of four published tokenizers on the parallel news, against known figures."""

from itertools import product

import numpy as np
import pytest

from tests.support.cli import Cli
from tests.support.data import GPT2, MBERT, T5, XLM_R, data_path, published
from workbench.analysis.audit.cautions import own_cautions, shared_cautions
from workbench.analysis.audit.findings import find_faults
from workbench.analysis.audit.scope import measure_scorecard
from workbench.analysis.audit.scorecard import gini, renyi_efficiency
from workbench.core.progress import Progress
from workbench.core.unicode.display import without_isolates
from workbench.project.project import Project

TOKENIZERS = {"gpt2": GPT2, "mbert": MBERT, "xlmr": XLM_R, "t5": T5}
# Tokens, distinct ids and unknown tokens under tokenizers 0.23.3, in the order above.
EXPECTED = {
    "eng": [(52128, 8872, 0), (56711, 7630, 0), (59156, 7261, 0), (58426, 7656, 3)],
    "fas": [(272050, 1313, 0), (79073, 3275, 12), (65692, 5303, 0), (102042, 1121, 48098)],
    "kor": [(271538, 1443, 0), (80896, 3547, 625), (71362, 5226, 3), (67998, 1207, 30828)],
    "jpn": [(149989, 1000, 0), (84879, 3355, 22), (67286, 5688, 0), (8495, 672, 3645)],
    "zho-CN": [(167852, 1363, 0), (79404, 3211, 1296), (57396, 6977, 1), (16668, 1071, 6715)],
}


def news(language):
    return data_path(
        "parallel", f"newstest2019-{'src' if language == 'eng' else 'ref'}.{language}.txt"
    )


@pytest.fixture(scope="module")
def card(tmp_path_factory):
    cli = Cli(tmp_path_factory.mktemp("news"))
    for language in EXPECTED:
        cli.run("add", news(language), "--name", language)
    for name, repository in TOKENIZERS.items():
        cli.run("import", published(repository), "--name", name)
    scope = Project.open(cli.project).scope(list(TOKENIZERS), parallel=True)
    return measure_scorecard(scope, Progress())


def test_tokens_types_and_unknowns(card):
    def figures(name, language):
        measured = card.cells[name, language].measured
        return measured.tokens, len(measured.uses), measured.unknown

    assert {lang: [figures(name, lang) for name in TOKENIZERS] for lang in EXPECTED} == EXPECTED


def test_the_premium_is_withheld_where_the_text_is_not_read(card):
    assert card.premium(card.cells["gpt2", "fas"]) == 272050 / 52128
    assert card.premium(card.cells["t5", "kor"]) is card.gini(card.cells["t5", "eng"]) is None
    costs = [row[2][0] / 1997 for row in EXPECTED.values()]
    spread = sum(abs(a - b) for a, b in product(costs, costs))
    assert card.gini(card.cells["xlmr", "fas"]) == pytest.approx(spread / (2 * 5 * sum(costs)))


def test_figures_that_mislead_have_a_warning(card):
    def warning(name, language):
        return " ".join(own_cautions(card, card.cells[name, language], "fertility"))

    assert "an illusion" in warning("t5", "kor")
    assert "no spaces between its words" in warning("xlmr", "jpn")
    assert warning("xlmr", "kor") == warning("gpt2", "fas") == ""
    assert "different pre-tokenizers" in shared_cautions(card, "fertility")[0]


def test_the_findings_name_the_known_faults(card):
    found = find_faults(card)
    told = {(f.cell.tokenizer, f.cell.corpus, f.kind): f for f in reversed(found)}
    persian = news("fas").read_text("utf-8")
    joined = sum("\u200c" in word for word in persian.split())
    for key, phrase in {
        ("gpt2", "fas", "bytes"): f"ی costs 2 tokens, {persian.count('ی'):,} times",
        ("gpt2", "kor", "bytes"): "Hangul syllables into bytes",
        ("mbert", "kor", "lacking"): "Hangul syllables",
        ("mbert", "fas", "deleted"): f"deletes ZWNJ in {joined:,} words",
        ("xlmr", "fas", "blanked"): f"turns ZWNJ into a space in {joined:,} words",
        ("t5", "kor", "illusion"): "is an illusion",
    }.items():
        assert phrase in without_isolates(told[key].sentence)
        assert told[key].level != "minor" and told[key].examples
    assert found[0].kind == "illusion"
    assert not [f for f in found if f.cell.corpus == "eng" and f.level == "serious"]


def test_renyi_efficiency_equals_that_of_tokenization_scorer():
    assert renyi_efficiency(np.array([3, 2, 1, 1]), 4) == pytest.approx(0.8265064834, abs=1e-10)


def test_gini_runs_from_equal_to_all_on_one():
    assert (gini([2, 2, 2]), gini([0, 0, 0, 5])) == (0, 0.75)
