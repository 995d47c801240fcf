"""The window's stalls, in the session that `window_session.py` plays. It needs a display."""

from statistics import median

from tests.benchmarks.frame import Line, call


def play(text, tokenizer):
    from tests.benchmarks import window_session

    return window_session.play(text, tokenizer)


def window(bench):
    from tests.support.data import XLM_R, published

    for text in bench.texts("mixed.txt"):
        turns = [call(play, text, published(XLM_R)).result for _ in range(bench.repeats)]
        for step in zip(*turns, strict=True):
            titles, seconds, stalls = zip(*step, strict=True)
            notes = f"the longest stall; done in {median(seconds):.2f} s"
            yield Line(titles[0], 1000 * median(stalls), "ms", limit=100, notes=notes)


ROWS = {"window": window}
