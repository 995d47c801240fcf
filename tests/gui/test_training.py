"""The Train view: settings, the live run, stopping, and the size slider."""

import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QLineEdit

from tests.support.window import CONTROL, Key, column_of, names_in

WORDS = "unbelievable library 도서관에서 کتابخانه"


def watched_tokens(user):
    cuts = user.window.train.run.watched.cuts
    assert list(cuts) == WORDS.split()
    return [[(token.start, token.end) for token in tokens] for tokens in cuts.values()]


def test_an_impossible_size_is_shown_beforehand(user):
    train, smallest = user.window.train, user.window.train.smallest
    user.enter(user.control("size"), smallest - 1)
    assert f"smallest possible size is {smallest:,}" in train.hint.text()
    assert not train.start.isEnabled()
    user.train(smallest)
    assert user.session.state.run.size == smallest
    assert train.run.steps.notice.text() == "This run has no merges."


def test_bpe_is_shown_as_it_grows(user, gate):
    run = user.window.train.run
    user.type(run.watched.words, WORDS)
    user.control("min_count").setValue(1)
    gate.start()
    assert not user.window.train.start.isEnabled()
    rows, cuts = run.steps.model.rowCount(), watched_tokens(user)
    assert rows == len(gate.snapshots[0].history.steps) > 0
    gate.step()
    steps = gate.snapshots[1].history.steps
    assert len(steps) > rows
    assert column_of(run.steps, "Count") == steps["count"].tolist()
    assert 10 ** run.upper_plot.points[0, -1] == pytest.approx(len(steps))
    assert run.lower_plot.points[0, -1] == gate.snapshots[1].history.sizes[-1]
    assert sum(map(len, watched_tokens(user))) < sum(map(len, cuts))
    bar = run.steps.view.verticalScrollBar()
    assert bar.value() >= bar.maximum() - 1 > rows
    bar.setValue(5)
    gate.step()
    assert bar.value() == 5
    gate.finish()
    assert user.session.state.summary.name == "bpe-8k" and user.window.train.start.isEnabled()


def test_unigram_is_shown_as_it_shrinks(user, gate):
    run = user.window.train.run
    user.type(run.watched.words, WORDS)
    user.pick(user.control("algorithm"), "Unigram")
    user.enter(user.control("size"), 900)
    gate.start()
    cuts = watched_tokens(user)
    gate.step()
    while gate.snapshots[-1].history.rounds[-1].size > 1000:
        gate.step()
    rounds = gate.snapshots[-1].history.rounds
    assert 10 ** run.upper_plot.points[1] == pytest.approx([past.size for past in rounds])
    assert run.lower_plot.points.shape == (2, len(rounds))
    assert column_of(run.steps, "Piece")[0] == rounds[-1].pruned[0][0]
    assert watched_tokens(user) != cuts
    gate.finish()
    assert user.session.state.run.size == 900 and not run.slider.isVisible()


def test_the_live_run_stays_while_one_looks_at_other_things(user, gate):
    window = user.window
    window.show_view("Train")
    gate.start()
    rows = window.train.run.steps.model.rowCount()
    window.show_view("Corpus")
    user.session.state.select_run(user.session.state.contents.tokenizers[0])
    gate.settle()
    window.show_view("Train")
    gate.settle()
    assert window.train.run.steps.model.rowCount() == rows


def test_copying_does_not_wait_for_the_training(user, gate):
    QGuiApplication.clipboard().clear()
    gate.start()
    user.window.train.run.steps.select(0)
    user.press(user.window.train.run.steps.view, Key.Key_C, CONTROL, wait=False)
    gate.settle()
    assert QGuiApplication.clipboard().text().startswith("1\t")


def test_stop_keeps_what_there_is(user, gate, cli):
    gate.start()
    user.click(user.window.work.stop)
    assert len(cli.json("merges", "bpe-8k")) == len(gate.snapshots[0].history.steps)
    assert "stopped" in user.window.train.run.notes.text()
    assert user.session.state.viewed.stopped


def test_closing_during_training_asks_and_keeps_the_run(user, gate, cli):
    gate.start()
    user.agrees = False
    assert not user.window.close()
    gate.step()
    user.agrees = True
    assert user.window.close()
    assert len(cli.json("merges", "bpe-8k")) == len(gate.snapshots[1].history.steps)


def test_switching_project_during_training_mixes_nothing_up(user, gate, cli):
    gate.start()
    user.will_choose(cli.folder / "other.workbench")
    user.press(user.window, Key.Key_N, CONTROL)
    assert user.session.state.project.path.stem == "other"
    assert names_in(user.window.sidebar.runs) == [] and not user.window.inspector.cards
    assert cli.json("merges", "bpe-8k")


def test_a_run_stopped_for_a_project_that_does_not_open_is_listed(user, gate, cli):
    gate.start()
    user.open(cli.write("fake.workbench", "text"))
    assert "not a Subword Workbench project" in user.banner
    assert names_in(user.window.sidebar.runs)[-1] == "bpe-8k"


def test_the_slider_cuts_the_run_and_keep_saves_it(user, cli):
    run = user.window.train.run
    user.type(run.watched.words, WORDS)
    whole = watched_tokens(user)
    assert not run.keep.isEnabled()
    user.press(run.slider, Key.Key_Home)
    assert all(end - start <= 1 for word in watched_tokens(user) for start, end in word)
    user.press(run.slider, Key.Key_End)
    assert watched_tokens(user) == whole
    user.enter(run.size_box, 1000)
    assert run.slider.value() == user.session.state.compared()[0][1].size == 1000
    user.click(run.keep)
    assert user.session.state.summary.name == "bpe-1k"
    cli.train("direct", "--size", 1000, "--split", "spaces")
    assert cli.json("vocab", "bpe-1k") == cli.json("vocab", "direct")


@pytest.mark.parametrize(
    "options",
    [
        "--preset subword-nmt --merges 90 --corpus fa:2.5 --corpus ko --normalize nfkc,lowercase",
        "--algorithm unigram --size 700 --corpus latin --coverage 0.999 --special [M] --hold-out",
    ],
)
def test_use_its_settings_reproduces_a_run(user, cli, options):
    cli.train("model", *options.split())
    user.open(cli.project)
    model = user.session.state.run
    user.click(user.window.train.run.reuse)
    user.click(user.window.train.start)
    again = user.session.state.run
    assert user.session.state.summary.name != "model"
    assert (again.settings, again.corpora) == (model.settings, model.corpora)
    assert cli.json("vocab", user.session.state.summary.name) == cli.json("vocab", "model")


def test_conflicting_settings_cannot_be_picked(user):
    form = user.window.train.form
    user.click(user.window.train.more)
    user.pick(user.control("algorithm"), "Unigram")
    user.pick(user.control("boundary"), "Suffix  a</w>")
    assert form.settings.boundary == user.control("boundary").currentData() == "prefix"
    assert not user.control("ties").isVisible()
    user.pick(user.control("base"), "Bytes")
    assert not any(user.control(name).isEnabled() for name in ("byte_fallback", "coverage"))
    boxes = {box.text(): box for box in user.control("normalize").findChildren(QCheckBox)}
    user.click(boxes["NFKD"])
    assert form.settings.normalize == ("nfkd",) and not boxes["NFC"].isChecked()
    assert user.window.train.start.isEnabled()


def test_a_broken_pattern_holds_up_training_until_it_is_mended(user):
    train = user.window.train
    user.click(train.more)
    user.pick(user.control("split").children()[1], "Your own pattern")
    pattern = user.control("split").findChild(QLineEdit)
    user.type(pattern, r"(\w+")
    assert "not valid" in train.hint.text() and not train.start.isEnabled()
    user.type(pattern, r"(\w+)")
    user.click(train.start)
    assert user.session.state.run.settings.split == r"regex:(\w+)"


def test_a_filter_on_merges_does_not_break_the_table_of_pruned_pieces(user):
    steps = user.window.train.run.steps
    user.click_heading(steps, "Left")
    user.type(steps.filter, "e")
    user.click_row(user.window.sidebar.runs, 1)
    pieces = column_of(steps, "Piece")
    assert pieces and all("e" in piece for piece in pieces)
    rounds = column_of(steps, "Round")
    assert rounds == sorted(rounds, reverse=True)  # not by the column that took Left's place
