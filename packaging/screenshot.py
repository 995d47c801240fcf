"""Take the README's screenshot: `python packaging/screenshot.py`, on a screen or under Xvfb."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from workbench.actions.sample import create_sample
from workbench.base.paths import resource
from workbench.base.progress import Progress
from workbench.gui.app import prepare
from workbench.gui.window import Window

SENTENCE = "ما کتاب\u200cها را نمی\u200cخوانیم"


def settle(window: Window) -> None:
    quiet = 0
    while quiet < 5:
        loop = QEventLoop()
        QTimer.singleShot(20, loop.quit)
        loop.exec()
        quiet = quiet + 1 if window.session.workers.idle else 0


def main() -> None:
    os.environ.setdefault("QT_SCALE_FACTOR", "1.5")
    application = QApplication([])
    prepare(application)
    window = Window()
    window.furnish()
    window.resize(1400, 920)
    window.show()
    with TemporaryDirectory() as folder:
        window.files.open_project(create_sample(Path(folder, "Sample.workbench"), Progress()).path)
        window.tabs.setCurrentWidget(window.train)
        for algorithm in ("bpe", "unigram"):
            settle(window)
            window.train.form.give("algorithm", algorithm)
            window.train.train()
        settle(window)
        window.train.form.give("algorithm", "bpe")
        window.session.select_run(window.session.contents.tokenizers[0])
        window.tabs.setCurrentWidget(window.train)
        window.inspector.text.setText(SENTENCE)
        settle(window)
        window.train.run.slider.setValue(2000)
        list(window.inspector.cards.values())[-1][1].slider.setValue(3)
        settle(window)
        window.grab().save(str(resource("manual", "images", "workbench.png")))
        window.close()


if __name__ == "__main__":
    main()
