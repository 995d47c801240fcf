"""Wrong turns and second thoughts at the window."""

from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QLineEdit, QScrollArea

from tests.gui.test_methods import open_example
from tests.support.texts import sample_lines
from tests.support.window import column_of


def unfold(user):
    user.go("Train")
    user.click(user.window.train.more)
    return user.window.train


def test_the_wheel_scrolls_the_settings_and_changes_none(user):
    train = unfold(user)
    before = (train.form.settings, train.page.corpora.weights)
    bar = train.page.findChild(QScrollArea).verticalScrollBar()
    for control in (train.page.corpora.rows["fa"][1], user.control("word_counts")):
        bar.setValue(0)
        at = QPointF(control.mapTo(user.window, control.rect().center()))
        QTest.wheelEvent(user.window.windowHandle(), at, QPoint(0, -120))
        user.settle()
        assert (train.form.settings, train.page.corpora.weights) == before
        assert bar.value()


def test_a_half_typed_pattern_outlasts_other_changes(user):
    train = unfold(user)
    user.pick(user.control("split").findChild(QComboBox), "Your own pattern")
    pattern = user.control("split").findChild(QLineEdit)
    user.type(pattern, "[a-")
    user.enter(user.control("size"), 2000)
    assert pattern.text() == "[a-" and "not valid" in train.hint.text()
    assert not train.start.isEnabled()
    user.type(pattern, "[a-z]+")
    assert train.start.isEnabled() and train.form.settings.size == 2000


def test_characters_are_shown_as_a_baseline_and_keep_the_size(user):
    user.train(1500)
    train = user.window.train
    user.pick(user.control("algorithm"), "Characters")
    assert "A baseline" in train.hint.text()
    user.click(train.start)
    assert train.run.about.text().startswith("Characters")
    assert "e" in column_of(train.run.steps, "Token") and train.run.upper_plot.points.size
    assert not train.run.slider.isVisible()
    train.run.lower_plot.point_clicked.emit(5)
    user.pick(user.control("algorithm"), "BPE")
    assert train.form.settings.size == 1500


def test_steps_come_back_with_their_corpus(user):
    user.click_row(user.window.sidebar.corpora, 1)
    user.window.sidebar.corpora.actions()[-1].trigger()
    user.settle()
    user.go("Steps")
    assert "no longer" in user.window.steps.empty.text.text()
    path = user.folder / "again.txt"
    path.write_text("\n".join(sample_lines("fa")), encoding="utf-8")
    user.add(path)
    user.go("Steps")
    assert user.window.steps.forward.isVisible()


def test_scores_are_shown_whole_and_nothing_wins_after_the_end(newcomer):
    open_example(newcomer, "chinese-ratio")
    steps = newcomer.window.steps
    view = steps.candidates.view
    assert view.columnWidth(3) > view.fontMetrics().horizontalAdvance("0.33333") + 10
    steps.slider.setValue(steps.slider.maximum())
    newcomer.settle()
    assert column_of(steps.candidates, "")[0] == "next"


def test_the_pipeline_says_when_it_shortens_a_word(user):
    user.go("Pipeline")
    user.session.inspect_requested.emit("東京" * 150)
    user.settle()
    assert "up to 200" in user.window.pipeline.losses.text()
