"""Take the pictures of the README and the tour, by following the tour.

Run `python packaging/screenshots.py [FOLDER]`, on a screen or under Xvfb.
"""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from workbench.core.paths import resource
from workbench.gui.app import prepare
from workbench.gui.shell.window import Window
from workbench.project.sample import create_sample

SENTENCE = "ما کتاب\u200cها را نمی\u200cخوانیم"


def settle(window: Window) -> None:
    quiet = 0
    while quiet < 10:
        loop = QEventLoop()
        QTimer.singleShot(20, loop.quit)
        loop.exec()
        quiet = quiet + 1 if window.session.workers.idle else 0


def train(window: Window, name: str, **settings: object) -> None:
    window.show_view("Train")
    for key, value in settings.items():
        window.train.form.give(key, value)
    window.train.page.name.setText(name)
    settle(window)
    window.train.train()
    settle(window)


def tour(window: Window) -> Iterator[str]:
    """Yields a picture's name whenever the window is ready for it."""
    state = window.session.state
    yield "findings"
    window.show_view("Scorecard")
    settle(window)
    scorecard = window.audit.scorecard
    scorecard.figure.setCurrentIndex(scorecard.figure.findData("premium"))
    scorecard.figure.activated.emit(scorecard.figure.currentIndex())
    scorecard.forms.setCurrentIndex(1)
    yield "scorecard"
    window.show_view("Findings")
    settle(window)
    window.audit.findings.list.fix_requested.emit()
    yield "mend"
    train(window, "bpe", balance="parity")
    for run_id in list(state.ticked):
        state.tick(run_id, False)
    window.inspector.text.setText(SENTENCE)
    window.train.run.slider.setValue(2500)
    yield "train"
    state.tick(state.contents.tokenizers[-1].id, True)
    train(window, "unigram", algorithm="unigram")
    window.show_view("Vocabulary")
    settle(window)
    window.vocabulary.list.filter.setText("ler")
    settle(window)
    window.vocabulary.list.view.selectRow(1)
    settle(window)
    window.inspector.text.setText("defterlerimizden")
    yield "inspect"


def main() -> None:
    out = Path(sys.argv[1]) if sys.argv[1:] else resource("manual", "images")
    with TemporaryDirectory() as folder:
        os.environ |= {"QT_SCALE_FACTOR": "1.25", "XDG_CONFIG_HOME": folder}
        application = QApplication([])
        prepare(application)
        window = Window()
        window.resize(1280, 760)
        window.show()
        window.files.open_project(create_sample(Path(folder, "Sample.workbench")).path)
        settle(window)
        for name in tour(window):
            settle(window)
            picture = window.grab().toImage().convertToFormat(QImage.Format.Format_RGB888)
            picture.save(str(out / f"{name}.png"))
        window.close()


if __name__ == "__main__":
    main()
