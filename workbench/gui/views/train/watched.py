"""Watched words, cut again whenever the vocabulary grows or shrinks."""

import time
from collections.abc import Callable, Sequence

from workbench.core import Progress
from workbench.gui.widgets.basics import Panel, field, label
from workbench.gui.widgets.figure import Figure
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task, TaskQueue
from workbench.render import Drawing, Spot, cut_text, draw_segmented, flow
from workbench.tokenizer import Tokenizer, TokenSpan

TokenizerFor = Callable[[Sequence[str]], Tokenizer]
# Indexing a large vocabulary takes the GIL from the window, so rest this many times as long.
_REST = 3


class Watched(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__("Watched words")
        self._session, self._queue = session, TaskQueue(session.workers, self)
        self._source: TokenizerFor | None = None
        self._behind, self._rested = False, 0.0
        self.cuts: dict[str, list[TokenSpan]] = {}
        self.words, self.figure = field("Words to watch, between spaces"), Figure()
        self._hint = label("Type a few words above to see their cuts change.", "muted")
        self.header.addWidget(self.words, 1)
        self.body.addWidget(self.figure)
        self.body.addWidget(self._hint)
        self.words.textChanged.connect(self._recut)
        for signal in (self.words.editingFinished, session.leaving):
            signal.connect(lambda: session.remember("watched", self._texts()))
        self.figure.clicked.connect(session.inspect_requested.emit)
        session.project_changed.connect(self._restore)

    def follow(self, source: TokenizerFor | None) -> None:
        self._source = source
        self._recut()

    def _restore(self) -> None:
        self.words.setText(" ".join(self._session.state.preferences.get("watched", [])))
        self.words.setCursorPosition(0)

    def _texts(self) -> list[str]:
        return list(dict.fromkeys(self.words.text().split()))

    def _recut(self) -> None:
        source, texts = self._source, self._texts()
        self._hint.setVisible(not texts)
        if not (source and texts):
            self._queue.drop()
            self.cuts = {}
            self.figure.show_drawing(None)
            return
        # Replacing the task would starve the figure while snapshots come faster than it is cut.
        self._behind = self._queue.current is not None and not self._queue.current.dropped
        if self._behind:
            return

        def work(progress: Progress) -> tuple[Tokenizer, dict[str, list[TokenSpan]]]:
            while (began := time.monotonic()) < self._rested:
                progress.check()
                time.sleep(0.005)
            tokenizer = source(texts)
            cuts = {text: tokenizer.place(text) for text in texts}
            self._rested = time.monotonic() + _REST * (time.monotonic() - began)
            return tokenizer, cuts

        self._queue.add(Task(work, self._show, kernels=False))

    def _show(self, result: tuple[Tokenizer, dict[str, list[TokenSpan]]]) -> None:
        tokenizer, self.cuts = result

        def draw(width: float) -> Drawing:
            words = []
            for text, tokens in result[1].items():
                word = draw_segmented(cut_text(tokenizer, text, tokens), width, 1.25, tight=True)
                word.spots = [Spot(spot.area, spot.tip, text) for spot in word.spots]
                words.append(word)
            return flow(words, [0] * len(words), False, width, gap=16)

        self.figure.show_drawing(draw)
        if self._behind:
            self._recut()
