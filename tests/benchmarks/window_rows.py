"""The window's stalls in the script of `window_session.py`, and its launch. Both need a display."""

from functools import partial
from statistics import median

from tests.benchmarks.frame import Line, call, python, workbench

LIMITS = {"Type in the inspector": 50}


def play(text, tokenizer):
    from tests.benchmarks import window_session

    return window_session.play(text, tokenizer)


def own_settings(bench):
    return {"XDG_CONFIG_HOME": str(bench.scratch)}


def window(bench):
    from tests.support.data import XLM_R, published

    for text in bench.texts("mixed.txt"):
        once = partial(call, play, text, published(XLM_R), environment=own_settings(bench))
        turns = [once().result for _ in range(bench.repeats)]
        for step in zip(*turns, strict=True):
            titles, seconds, stalls = zip(*step, strict=True)
            notes = f"the longest stall; done in {median(seconds):.2f} s"
            yield Line(
                titles[0],
                1000 * median(stalls),
                "ms",
                limit=LIMITS.get(titles[0], 100),
                notes=notes,
            )


def launch(bench):
    (text,) = bench.texts("mixed.txt")
    project = bench.indexed(text)
    workbench("train", project, "--name", "to reopen", "--size", bench.size)
    start = partial(python, "-m", "tests.benchmarks.launching", environment=own_settings(bench))
    usable, built, opened, helped = bench.in_turn(
        partial(start, "usable"),
        partial(start, "furnished"),
        partial(start, "opened", project),
        partial(workbench, "--help"),
    )
    notes = f"all views are made after {built.seconds:.2f} s"
    yield Line("Launch to a usable window", usable.seconds, limit=1.5, notes=notes)
    yield Line(f"Reopening {text.name} takes more", opened.seconds - usable.seconds, limit=1)
    chosen = median(float(start("reopened", project).result) for _ in range(bench.repeats))
    yield Line("Reopening it from the welcome", chosen, limit=1)
    yield Line("--help", helped.seconds, limit=0.2)


ROWS = {"window": window, "launch": launch}
