"""How time and memory grow with the text."""

import shutil
from functools import partial
from itertools import islice

from tests.benchmarks.frame import Line, timing, workbench
from tests.benchmarks.training_rows import add_and_train, in_application


def tenth_of(bench, text):
    path = bench.fresh(f"tenth-{text.name}")
    with text.open("rb") as lines, path.open("wb") as tenth:
        tenth.writelines(islice(lines, 0, None, 10))
    return path


def add(bench, text):
    return workbench("add", bench.fresh("ours.workbench"), text)


def ten_times(bench):
    """Start-up flatters a whole process, so training is also measured without it."""
    for text in bench.texts("mixed.txt"):
        tenth = tenth_of(bench, text)
        for work, side in (("add and train", add_and_train), ("Training alone", in_application)):
            large, small = bench.in_turn(
                partial(side, bench, text, preset="plain"),
                partial(side, bench, tenth, preset="plain"),
            )
            yield timing(f"{work}, {text.name}", large, "a tenth of its lines", small, 12)


def streaming(bench):
    """Ten copies of a text have its distinct words, so adding them should take no more memory."""
    for text in bench.texts("en.txt"):
        copies = bench.fresh("copies.txt")
        with copies.open("wb") as target:
            for _ in range(10):
                with text.open("rb") as source:
                    shutil.copyfileobj(source, target)
        large, small = bench.in_turn(partial(add, bench, copies), partial(add, bench, text))
        copies.unlink()
        yield timing(f"add, ten copies of {text.name}", large, "one copy", small, 12)
        yield Line("Its peak memory", large.megabytes, "MB", "one copy", small.megabytes, 1.2)


ROWS = {"ten-times": ten_times, "streaming": streaming}
