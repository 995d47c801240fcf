"""The rule that suggests a size, on curves that can be checked on paper."""

import numpy as np
import pytest

from workbench.analysis.audit.train_overlap import TrainOverlap
from workbench.analysis.sizes.curves import Curves, Point, Sample, ladder
from workbench.corpus.text_measure import TextMeasure

SIZES = (100, 200, 400, 800)


def curves(*tokens, rare=(0, 0, 0, 0), sizes=SIZES, knows_training=True):
    """Each of `tokens` is a corpus's totals at the sizes."""
    measure = TextMeasure(5000, 25000, False, False)
    samples = tuple(
        Sample(name, True, TrainOverlap("held out"), measure) for name in "ab"[: len(tokens)]
    )
    points = tuple(
        Point(
            tuple(np.array([total]) for total in totals),
            np.zeros(size, np.int64),
            np.arange(size) < share * size,
            np.arange(size),
            -1,
            None,
        )
        for size, share, *totals in zip(sizes, rare, *tokens, strict=False)
    )
    return Curves(samples, points, 5, knows_training, None)


@pytest.mark.parametrize(
    ("given", "size", "rule", "evidence"),
    [
        (curves([1000, 800, 768, 760]), 200, "flat", "400 would save only 4.0%"),
        (curves([1000, 990, 800, 790]), 400, "flat", "800 would save only 1.2%"),
        (curves([1000, 800, 700, 630]), 800, "largest", "from 400 still saves 10.0%"),
        (
            curves([1000, 990, 980, 970], [1000, 900, 800, 784]),
            400,
            "flat",
            "2.0% of the tokens of “b”",
        ),
        (
            curves([1000, 800, 700, 630], rare=(0, 0.2, 0.25, 0.5)),
            200,
            "rare",
            "400 the training text uses 25.0%",
        ),
        (
            curves([1000, 800, 700, 630], rare=(0, 1, 1, 1), knows_training=False),
            800,
            "largest",
            "larger",
        ),
        (curves([1000, 960], sizes=(100, 125)), 125, "largest", "4.0%"),  # 12% for a doubling
        (curves([1000]), 100, "only", "no other size"),
    ],
)
def test_the_suggestion_and_its_reason(given, size, rule, evidence):
    assert given.suggestion[:2] == (size, rule)
    assert evidence in given.suggestion.reason


def test_text_that_is_too_small_is_named_smallest_first():
    def warnings(*words):
        samples = (
            Sample(f"c{n}", True, TrainOverlap("held out"), TextMeasure(n, n, False, False))
            for n in words
        )
        return Curves(tuple(samples), (), 5, True, None).warnings

    assert warnings(2000) == []
    assert warnings(1999, 2000, 1)[0].endswith("“c1” has 1 word, “c1999” has 1,999 words.")
    assert warnings(5, 4, 3, 2)[0].endswith("has 2 words, and 3 more corpora have under 2,000.")


def test_the_usual_sizes_are_round_and_clear_of_the_ends():
    assert ladder(990, 8200, 2) == [1500, 2000, 3000, 4000, 6000]
