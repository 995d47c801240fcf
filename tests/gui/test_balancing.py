"""Building a fair vocabulary in the window."""

import pytest
from PySide6.QtWidgets import QComboBox

from tests.support.window import Gate, column_of
from workbench.project.project import Project
from workbench.project.sample import create_sample
from workbench.training.merging.merger import Merger, Outcome


@pytest.fixture
def polyglot(newcomer, tmp_path):
    """In the sample project, with three of its languages chosen for training."""
    newcomer.open(create_sample(tmp_path / "sample.workbench").path)
    train = newcomer.go("Train")
    corpora = newcomer.session.state.contents.corpora
    train.prepare_fair([c for c in corpora if c.language in ("en", "fa", "tr")])
    newcomer.settle()
    return newcomer


def test_a_parity_run_is_watched_stopped_and_says_who_pays(polyglot, monkeypatch):
    monkeypatch.setattr("workbench.training.merging.merger.Merger.advance", few_at_a_time())
    gate, run = Gate(polyglot, monkeypatch), polyglot.window.train.run
    polyglot.enter(polyglot.control("size"), 900)
    gate.start()
    for _ in range(3):
        gate.step()
    assert [series.name for series in run.language_plot.series] == ["English", "Persian", "Turkish"]
    assert all(series.y[0] > series.y[-1] for series in run.language_plot.series)
    assert set(column_of(run.steps, "Language")) == {"English", "Persian", "Turkish"}
    polyglot.session.jobs.stop()
    gate.finish()
    saved = polyglot.session.state.summary
    assert (saved.name, saved.stopped) == ("bpe-parity-900", True)
    fairness = Project.open(polyglot.session.state.project.path).fairness(saved.name)
    assert run.verdict.text().startswith(fairness.verdict)
    assert column_of(run.who_pays.table, "Unbalanced") == fairness.unbalanced.costs.tolist()
    polyglot.enter(run.size_box, saved.size - 100)
    assert min(column_of(run.who_pays.table, "Per sentence")) > fairness.paid.costs.min()


def few_at_a_time():
    advance = Merger.advance

    def slowly(merger, until=None):
        outcome = advance(merger, merger.done + 50)
        return (
            Outcome.PAUSED if outcome == Outcome.REACHED and merger.size < merger._size else outcome
        )

    return slowly


def test_without_a_parallel_set_it_offers_equal_weights(user):
    train = user.go("Train")
    user.pick(user.control("balance").findChild(QComboBox), "Parity")
    assert "Parity" in train.hint.text()
    assert not train.start.isEnabled()
    user.click(train.use_equal)
    user.train(1800)
    assert user.session.state.summary.name == "bpe-equal-1800"
    train.page.corpora.load({"latin": 1})
    assert not train.balance.isVisible()
    assert train.form.settings.balance == "none"


@pytest.mark.slow
def test_several_are_tried_and_a_larger_size(polyglot):
    page = polyglot.go("Try several")
    for box in (
        page.algorithms["unigram"],
        page.sizes[8000],
        page.sizes[1000],
        page.balances["parity"],
    ):
        box.click()
    polyglot.click(page.start)
    names = ["bpe", "bpe-parity", "wordpiece", "wordpiece-parity"]
    assert column_of(page.rows, "Tokenizer") == names
    assert [plot.isVisible() for plot in page.plots] == [True, True, True]
    polyglot.click_row(page.rows.view, 1)
    sizes = polyglot.go("Choose a size")
    assert sizes.plots[3].series[0].y[-1] == pytest.approx(column_of(page.rows, "Worst/best")[1])
    polyglot.click(sizes.larger)
    assert sizes.tokenizer.chosen.name == "bpe-parity-2k"
