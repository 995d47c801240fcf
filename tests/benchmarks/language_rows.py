"""The Languages view for a large vocabulary, and scrolling a large corpus. Both need a display."""

import gc
import time
from functools import partial
from pathlib import Path
from statistics import median

from tests.benchmarks.frame import Line, call, workbench


def play(path):
    """For each step: its title, its seconds and its longest stall."""
    from PySide6.QtWidgets import QApplication

    from tests.benchmarks.window_session import Stopwatch, each
    from workbench.gui.app import prepare
    from workbench.gui.shell.window import Window
    from workbench.project import Project

    prepare(application := QApplication([]))
    window = Window()
    window.resize(1280, 720)
    window.show()
    window.build()
    gc.freeze()
    stopwatch, project, rows = Stopwatch(window), Project.open(Path(path)), window.read.rows
    project.set_preference("page", "Pipeline")  # which starts no work
    measure, bar = stopwatch.measure, rows.verticalScrollBar()
    try:
        measure("Open", lambda: window.session.open(lambda _: project))
        measure("Languages", partial(window.show_view, "Languages"))
        measure("Show Read", partial(window.show_view, "Read"), *[time.time] * 20)
        places = [bar.maximum() * step // 40 for step in range(40)]
        measure("Drag the scroll bar", *each(bar.setValue, places), gap=0.2)
        measure("Turn the wheel", *each(rows.scroll_by, [60] * 100 + [-60] * 200))
    finally:
        window.session.workers.close()
        application.processEvents()
    return stopwatch.steps


def languages(bench):
    from tests.support.data import XLM_R, published

    (text,) = bench.texts("mixed.txt")
    project = bench.fresh("languages.workbench")
    workbench("add", project, text)
    workbench("import", project, published(XLM_R), "--name", "xlmr")
    settings = {"XDG_CONFIG_HOME": str(bench.scratch)}
    turns = [call(play, project, environment=settings).result for _ in range(bench.repeats)]
    for step in zip(*turns, strict=True):
        (title, *_), seconds, stalls = zip(*step, strict=True)
        stall = 1000 * median(stalls)
        if title == "Languages":
            notes = f"the longest stall is {stall:.0f} ms"
            yield Line("Languages, for 250,002 entries", median(seconds), limit=3, notes=notes)
        elif title != "Open":
            yield Line(
                f"{title}, on {text.name}", stall, "ms", limit=100, notes="the longest stall"
            )


ROWS = {"languages": languages}
