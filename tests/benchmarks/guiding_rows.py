"""Learning from analyses and cutting many words, and how soon the Annotate page answers a key."""

import os
import time
from pathlib import Path
from random import Random

from tests.benchmarks.frame import Line, call, timed, workbench

ANALYSES, WORDS, KEYS = 10_000, 500_000, 60
CZECH = ("gold", "sigmorphon2022", "ces.word.train.tsv")


def czech():
    from tests.support.data import data_path
    from workbench.core.progress import Progress
    from workbench.corpus.gold.reading import read_gold

    return read_gold(data_path(*CZECH), Progress()).analyses


def learn_and_cut():
    """The words are the first half of one Czech word with the second half of another."""
    from workbench.core.packed.strings import Strings
    from workbench.core.progress import Progress
    from workbench.corpus.gold.boundaries import Guide
    from workbench.training.assemble import assemble
    from workbench.training.guide import GoldCuts
    from workbench.training.resolution import resolve

    rows, random, words = czech(), Random(0), {}
    while len(words) < WORDS:
        first, second = (random.choice(rows).word for _ in range(2))
        words[f"▁{first[: len(first) // 2 + 1]}{second[len(second) // 2 :]}"] = None
    guide = Guide("", random.sample(rows, ANALYSES))
    pipeline = assemble(resolve({"size": 8000})).pipeline
    strings = Strings.of(words)
    with timed():
        found = GoldCuts(guide, pipeline, Progress()).find(strings, Progress())
    return len(found.values)


def annotate(project):
    """Milliseconds from each Enter until the next word is painted, at five keys a second."""
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from tests.support.window import wait_until
    from workbench.gui.app import prepare
    from workbench.gui.views.morphology.annotate import AnnotateView
    from workbench.gui.work.session import Session
    from workbench.project.project import Project

    prepare(QApplication([]))
    session = Session()
    page = AnnotateView(session)
    session.open(lambda _: Project.open(Path(project)))
    page.show()
    wait_until(lambda: page.work.waiting)
    waits = []
    for _ in range(KEYS):
        due = time.perf_counter() + 0.2
        wait_until(lambda due=due: time.perf_counter() > due and len(page.work.waiting) > 1)
        QTest.keyClick(page.editor, Qt.Key.Key_Return)
        page.repaint()
        waits.append(1000 * (time.perf_counter() - due))
    session.workers.close()
    return sorted(waits)


def guiding(bench):
    from tests.support.data import corpus_path

    (cutting,) = bench.in_turn(lambda: call(learn_and_cut))
    work = f"Learn from {ANALYSES:,} analyses and cut {WORDS:,} words"
    yield Line(work, cutting.seconds, limit=30, notes=f"{cutting.cpu_seconds:.1f} s of CPU")
    yield Line(work, cutting.megabytes, "MB", limit=1000)
    project = bench.fresh("annotating.workbench")
    workbench("add", project, corpus_path("ko"))
    waits = call(annotate, project).result
    yield Line("Annotate: the median key", waits[KEYS // 2], "ms", limit=50)
    yield Line("Annotate: the slowest key", waits[-1], "ms", limit=250)


ROWS = {"guiding": guiding}
