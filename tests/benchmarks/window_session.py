"""How long the window stalls during large work, and how fast a large vocabulary is browsed."""

import gc
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from workbench.gui.app import prepare
from workbench.gui.dialogs.adding import AddDialog
from workbench.gui.dialogs.importing import ImportDialog
from workbench.gui.shell.window import Window
from workbench.project.project import Project

ASCENDING, DESCENDING = Qt.SortOrder.AscendingOrder, Qt.SortOrder.DescendingOrder
SENTENCE = "Unbelievably, دوستانمان کتاب\u200cهایشان را 도서관에서 読んでいました."


class Stopwatch:
    def __init__(self, window):
        self._window = window
        self.steps = []  # title, seconds, longest stall

    def measure(self, title, *steps, gap=0.03):
        """Take the steps `gap` seconds apart, and wait until all their work is on the screen."""
        window, waiting, loop = self._window, list(steps), QEventLoop()
        began = last = due = time.perf_counter()
        stall = 0.0

        def tick():
            nonlocal last, due, stall
            now = time.perf_counter()
            stall, last = max(stall, now - last), now
            if waiting and now >= due:
                due = now + gap
                waiting.pop(0)()
            elif not waiting and window.session.workers.idle and not window.inspector.busy:
                loop.quit()

        timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(tick)
        timer.start()
        loop.exec()
        timer.stop()
        QApplication.processEvents()  # the last paint
        now = time.perf_counter()
        self.steps.append((title, now - began, max(stall, now - last)))
        if window.banner.isVisible():
            raise SystemExit(window.banner.text.text())


def each(action, values):
    return [partial(action, value) for value in values]


def work(window, measure, path):
    def add():
        window.files.add_paths([path])
        window.findChild(AddDialog).add.click()

    train, vocabulary, inspected = window.train, window.vocabulary, window.inspector.text
    measure("Show Train", lambda: window.show_view("Train"))
    measure(f"Add {path.name}, and find the smallest size", add)
    measure("Count for the Corpus view", lambda: window.show_view("Corpus"))
    measure("Sort its word list", lambda: window.corpus.words.view.sortByColumn(1, ASCENDING))
    measure("Concordance of a rare word", lambda: window.corpus.query.setText("zyzzyva"))
    window.show_view("Train")
    train.run.watched.words.setText(SENTENCE)
    train.form.give("size", 32_000)
    measure("Train 32,000 BPE entries", train.start.click)
    measure("Type in the inspector", *each(inspected.insert, SENTENCE))
    measure("Move the size slider", *each(train.run.slider.setValue, range(20_000, 32_001, 300)))
    measure("Show Vocabulary", lambda: window.show_view("Vocabulary"))
    measure("Look up a first entry's words and lines", lambda: vocabulary.list.select(20_000))
    measure("Look up another's", lambda: vocabulary.list.select(31_000))


def browse(window, measure):
    view, table = window.vocabulary, window.vocabulary.list

    def choose(box, index):
        box.setCurrentIndex(index)
        box.activated.emit(index)

    window.show_view("Train")
    window.train.form.give("size", 250_000)
    measure("Train 250,000 BPE entries", window.train.start.click)
    measure(
        f"Show {window.session.state.run.size:,} entries",
        lambda: window.show_view("Vocabulary"),
    )
    for query in ("e", "tion", "می", "no such entry"):
        measure(f"Search {query!a}", partial(table.filter.setText, query))
    measure("Switch to regex", view.as_regex.click)
    for query in (
        "^▁un.*ing$",
        r"\p{Hangul}{3}",
        r"(.)\1",
        "(?i)^▁the",
        "(?<=a)b",
        "(?<![aeiou])b",
    ):
        measure(f"Regex {query!a}", partial(table.filter.setText, query))
    measure("Clear the search", table.filter.clear)
    for box in (view.script, view.kind):
        measure(f"Filter by {box.accessibleName().lower()}", partial(choose, box, 1))
        measure("Clear the filter", partial(choose, box, 0))
    for index, column in enumerate(table.data.columns):
        measure(f"Sort by {column.title}", partial(table.view.sortByColumn, index, DESCENDING))
    measure("Select all", table.view.selectAll)


def bring_in(window, measure, path):
    window.show_view("Train")
    measure(f"Read {path.name}", lambda: window.files.choose_import(path))
    measure("Keep it", window.findChild(ImportDialog).save.click)


def audit(window, measure):
    """The imported tokenizer alone, on the whole text."""
    for run_id in window.session.state.ticked:
        window.session.state.tick(run_id, False)
    measure("Audit it", lambda: window.show_view("Findings"))
    for title in ("Scorecard", "Spelling", "Health"):
        measure(f"Show {title}", partial(window.show_view, title))


def play(text, tokenizer):
    application = QApplication([])
    prepare(application)
    window = Window()
    window.session.workers.compile_kernels()
    window.resize(1280, 720)
    window.show()
    window.build()
    gc.freeze()
    stopwatch = Stopwatch(window)
    measure = stopwatch.measure
    with TemporaryDirectory() as folder:
        project = Project.create(Path(folder, "benchmark.workbench"))
        try:
            measure("Open a project", lambda: window.session.open(lambda _: project, kernels=True))
            work(window, measure, Path(text))
            measure("Close the project", window.files.close_project)
            measure("Reopen it", partial(window.files.open_project, project.path))
            browse(window, measure)
            bring_in(window, measure, Path(tokenizer))
            audit(window, measure)
        finally:
            window.session.workers.close()
    return stopwatch.steps
