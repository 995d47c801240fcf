"""The inspector must say what the command line says."""

import random

import pytest

from tests.support.texts import hostile_lines
from tests.support.window import Key, ids_in
from workbench.core.wording import percent

RUNS = ["bytes", "unigram", "bpe"]


def inspect(user, name, text):
    user.click_row(user.window.sidebar.runs, RUNS.index(name))
    user.type(user.window.inspector.text, text)
    return user.window.inspector.cards[user.session.state.summary.id]


@pytest.mark.parametrize(("name", "dial"), [("bpe", "--dropout"), ("unigram", "--alpha")])
def test_the_pages_agree_with_the_command_line(user, cli, name, dial):
    cuts, reasons = inspect(user, name, "reading")
    user.click_tab(reasons.tabs, "Dropout" if name == "bpe" else "Best cuts")
    user.press(reasons.slider, Key.Key_Home)
    for _ in range(3):
        user.press(reasons.slider, Key.Key_PageUp)
    told = cli.json("inspect", name, "reading", dial, 0.3, "--best", 6, "--samples", 6, "--seed", 7)
    assert ids_in(cuts.chips) == told["ids"]
    assert ids_in(reasons.figure) == [k for other in told["alternatives"] for k in other["ids"]]
    shares = [text for text in reasons.figure.drawing.texts if text.endswith("%")]
    assert shares == [percent(other["probability"]) for other in told["alternatives"]]

    user.click_tab(reasons.tabs, "Samples")
    unseeded = ids_in(reasons.figure)
    user.enter(reasons.seed, 7)
    spelled = user.session.state.run.tokenizer.spell(ids_in(reasons.figure))
    assert spelled == [token for sample in told["samples"] for token in sample]
    assert ids_in(reasons.figure) != unseeded


def test_the_lattice_gives_the_chance_of_each_cut(user, cli):
    _, reasons = inspect(user, "unigram", "reading")
    user.click_tab(reasons.tabs, "Lattice")
    told = cli.json("inspect", "unigram", "reading")
    shares = [text for text in reasons.figure.drawing.texts if text.endswith("%")]
    assert shares[1:] == [f"{cut['probability']:.0%}" for cut in told["cut_probabilities"]]
    assert set(told["ids"]) <= set(ids_in(reasons.figure))


def test_the_tree_is_that_of_the_clicked_word(user, cli):
    cuts, reasons = inspect(user, "bpe", "🦊🦊🦊 the library")
    ranks = {merge["token"]: rank for rank, merge in enumerate(cli.json("merges", "bpe"), 1)}
    assert "library" in user.window.inspector.why.text()
    (spot,) = (spot for spot in cuts.segmented.drawing.spots if spot.tip.startswith("▁the "))
    user.click_spot(cuts.segmented, spot)
    assert " the " in user.window.inspector.why.text()
    assert reasons.figure.drawing.texts[-2:] == [str(ranks["▁the"]), "▁the"]


def test_a_click_allows_for_the_space_put_before_the_text(user):
    cuts, _ = inspect(user, "bytes", "a,b")
    user.click_spot(cuts.segmented, cuts.segmented.drawing.spots[-2])
    assert " , " in user.window.inspector.why.text()


def test_the_switches_for_spaces_and_special_tokens(user, cli):
    inspector, text = user.window.inspector, "the<|endoftext|>"
    cuts, _ = inspect(user, "bytes", text)
    assert ids_in(cuts.chips) == cli.json("inspect", "bytes", f" {text}")["ids"]
    user.click(inspector.after_space)
    assert ids_in(cuts.chips) == cli.json("inspect", "bytes", text)["ids"]
    user.click(inspector.specials)
    assert ids_in(cuts.chips) == cli.json("inspect", "bytes", text, "--no-specials")["ids"]


@pytest.mark.parametrize("name", RUNS)
def test_every_page_copes_with_hostile_text(user, name):
    cuts, reasons = inspect(user, name, "a")
    user.window.inspector.after_space.setChecked(False)
    for text in [" ", "\n", "<s>", "ab" * 400, *filter(None, hostile_lines(random.Random(1), 12))]:
        user.window.inspector.text.setText(text)
        for page in range(reasons.tabs.count()):
            reasons.tabs.setCurrentIndex(page)
            user.settle()
            assert reasons.notice.text()
        assert cuts.tokens == user.session.state.run.tokenizer.place(text)
        assert user.window.width() == 1280
