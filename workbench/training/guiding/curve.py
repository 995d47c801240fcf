"""How well the segmenter cuts words that it has not seen, by the number that it learned from."""

from typing import NamedTuple

from workbench.core.progress import PartProgress, Progress
from workbench.corpus.gold.boundaries import Guide
from workbench.training.guiding.composition import HELD_OUT_ONE_IN, fold_of
from workbench.training.guiding.segmenter import Segmenter, examples_of

LEAST_FOR_CURVE = 30  # analyses
_SMALLEST, _ENOUGH_SCORED = 10, 400


class CurvePoint(NamedTuple):
    analyses: int
    boundary_f1: float


def learning_curve(guide: Guide, progress: Progress) -> list[CurvePoint]:
    """Each point learns from the first analyses, twice as many as the point before it.

    A tenth of the words is held out. Of a small guide, each tenth is in turn.
    """
    examples = list(dict.fromkeys(examples_of(guide)))
    if len(examples) < LEAST_FOR_CURVE:
        return []
    folds = [fold_of(each.word) for each in examples]
    turns = min(HELD_OUT_ONE_IN, 1 + _ENOUGH_SCORED * HELD_OUT_ONE_IN // len(examples))
    ends = [len(examples) >> halved for halved in range(len(examples).bit_length())]
    points: list[CurvePoint] = []
    part = PartProgress(progress, "Drawing the learning curve", lambda: None)
    for end in reversed([end for end in ends if end >= _SMALLEST]):
        right = total = 0
        for turn in range(turns):
            taught = [
                each for each, fold in zip(examples[:end], folds, strict=False) if fold != turn
            ]
            held_out = [each for each, fold in zip(examples, folds, strict=True) if fold == turn]
            guesses = Segmenter(taught, part).cut([each.word for each in held_out])
            for each, guess in zip(held_out, guesses, strict=True):
                right += len(set(each.cuts).intersection(guess))
                total += len(each.cuts) + len(set(guess).difference(each.unsure))
        if total:
            points.append(CurvePoint(end, 2 * right / total))
    return points
