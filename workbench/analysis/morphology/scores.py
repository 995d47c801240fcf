"""How closely a tokenizer's cuts follow gold morphology: boundary and morpheme scores."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.distance import LCSseq, Levenshtein

from workbench.analysis.morphology.cuts import Attempt, as_written, cut_everywhere, cut_words, paced
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.core.unicode.display import or_dash
from workbench.core.wording import counted, percent
from workbench.corpus.gold.boundaries import between_spaces, why_left_out
from workbench.corpus.gold.reading import Analysis
from workbench.tokenizer.tokenizer import Tokenizer

_SHREDDING = 1.5  # cuts for each gold boundary
_MANY_UNKNOWN = 0.05
_FEW_ROWS = 100
_MANY_NEAR_MISSES = 0.05
_ZWNJ = "\u200c"


@dataclass(frozen=True)
class Score:
    """Counts summed over all words. A share runs from 0 to 1, or is None with nothing to score."""

    matches: int = 0
    predicted: int = 0
    gold: int = 0

    @property
    def precision(self) -> float | None:
        return self.matches / self.predicted if self.predicted and self.gold else None

    @property
    def recall(self) -> float | None:
        return self.matches / self.gold if self.gold else None

    @property
    def f1(self) -> float | None:
        return 2 * self.matches / (self.predicted + self.gold) if self.gold else None


@dataclass(frozen=True)
class Scores:
    boundaries: Score  # on the rows whose morphemes spell their word
    morphemes: Score  # on all rows
    rows: int
    left_out: int  # of the boundary score
    unknown: int  # rows with an unknown token
    places: int  # where a cut could have gone, in the rows of the boundary score


def out_of_100(share: float | None) -> str:
    return or_dash(share, lambda value: f"{100 * value:.1f}")


def score_tokenizer(
    tokenizer: Tokenizer, analyses: Sequence[Analysis], progress: Progress
) -> Scores:
    return score(cut_words(tokenizer, analyses, progress), progress)


def score_baseline(analyses: Sequence[Analysis], progress: Progress) -> Scores:
    """What a cut between all characters scores."""
    return score([cut_everywhere(row) for row in paced(analyses, progress)], progress)


def pair_predictions(
    gold: Sequence[Analysis], predictions: Sequence[Analysis], progress: Progress
) -> list[Attempt]:
    """Rows are paired by position, as in SIGMORPHON 2022."""
    if len(gold) != len(predictions):
        raise WorkbenchError(
            f"The gold has {counted(len(gold), 'row')} and the predictions have "
            f"{len(predictions):,}. They are paired by position, so give one for each gold word."
        )
    pairs = zip(paced(gold, progress), predictions, strict=True)
    return [as_written(row, guess) for row, guess in pairs]


def pairing_warnings(gold: Sequence[Analysis], predictions: Sequence[Analysis]) -> list[str]:
    pairs = enumerate(zip(gold, predictions, strict=True))
    others = [at for at, (row, guess) in pairs if row.word != guess.word]
    return [
        f"Rows are paired by position, but in {counted(len(others), 'row')} the two files have "
        f"different words, first in row {at + 1:,}: “{gold[at].word}” and “{predictions[at].word}”."
        for at in others[:1]
    ]


def score(attempts: Sequence[Attempt], progress: Progress) -> Scores:
    right = made = wanted = same = pieces = morphemes = left_out = unknown = places = 0
    for attempt in paced(attempts, progress):
        gold = between_spaces(attempt.analysis.morphemes)
        same += LCSseq.similarity(gold, attempt.pieces)
        pieces += len(attempt.pieces)
        morphemes += len(gold)
        unknown += attempt.unknown
        if attempt.gold is None:
            left_out += 1
            continue
        right += attempt.right
        made += len(attempt.cuts)
        wanted += len(attempt.gold)
        places += sum(len(part) - 1 for part in attempt.analysis.word.split())
    cuts, parts = Score(right, made, wanted), Score(same, pieces, morphemes)
    return Scores(cuts, parts, len(attempts), left_out, unknown, places)


def left_out_reasons(analyses: Sequence[Analysis], progress: Progress) -> dict[str, int]:
    """Why rows have no boundaries to score, the commonest reason first."""
    rows = paced(analyses, progress)
    return dict(Counter(filter(None, map(why_left_out, rows))).most_common())


def worst_words(attempts: Sequence[Attempt]) -> list[Attempt]:
    """Each analysis that is cut wrongly, once. Of equally bad ones, those with least right."""
    wrong = {a.analysis: a for a in attempts if a.gold is not None and a.errors}
    return sorted(wrong.values(), key=lambda attempt: (-attempt.errors, attempt.right))


def gold_warnings(baseline: Scores, reasons: dict[str, int]) -> list[str]:
    """What to know about a gold set before reading any score against it."""
    found = []
    if baseline.left_out:
        why = "; ".join(f"{reason}: {count:,}" for reason, count in reasons.items())
        found.append(
            f"Boundary scores leave out {baseline.left_out:,} of {counted(baseline.rows, 'row')} "
            f"whose morphemes do not spell the word ({why}). Morpheme scores keep them, so no "
            "tokenizer can reach 100."
        )
    if not baseline.boundaries.gold:
        found.append("No row has a boundary inside its word, so there are no boundary scores.")
    elif baseline.rows < _FEW_ROWS:
        found.append(f"With only {counted(baseline.rows, 'row')}, one word can move a score far.")
    return found


def warnings(scores: Scores, baseline: Scores) -> list[str]:
    """Where the figures would mislead."""
    found, cuts = [], scores.boundaries
    # Cuts made at random find as large a share of the boundaries as they take of the places.
    chance = min(1.0, cuts.predicted / max(scores.places, 1))
    if cuts.recall and cuts.predicted >= _SHREDDING * cuts.gold and 2 * chance >= cuts.recall:
        found.append(
            f"Much of its recall comes from cutting so often: it makes "
            f"{cuts.predicted / cuts.gold:.1f} cuts "
            f"for each gold boundary. As many cuts made at random would find {percent(chance)} "
            f"of the boundaries; it finds {percent(cuts.recall)}."
        )
    if scores.unknown >= _MANY_UNKNOWN * scores.rows > 0:
        found.append(
            f"It gives {percent(scores.unknown / scores.rows)} of these words an unknown token, so "
            "its scores say little about morphology."
        )
    elif not found and cuts.f1 is not None and cuts.f1 < (baseline.boundaries.f1 or 0):
        found.append("Its boundary F1 is below that of simply cutting between all characters.")
    return found


def zwnj_warnings(attempts: Sequence[Attempt], scores: Scores) -> list[str]:
    """A cut on the other side of a ZWNJ looks right, and is scored as wrong."""
    near = 0
    for attempt in (each for each in attempts if _ZWNJ in each.analysis.word):
        gold, cuts = set[float](attempt.gold or ()), set(attempt.cuts)
        sides = ({at, at + 1} for at, c in enumerate(attempt.analysis.word) if c == _ZWNJ)
        near += sum(bool(both & gold - cuts and both & cuts - gold) for both in sides)
    missed = scores.boundaries.gold - scores.boundaries.matches
    if not near or near < _MANY_NEAR_MISSES * missed:
        return []
    return [
        f"At {near:,} of its {counted(missed, 'missed boundary', 'missed boundaries')} it cuts on "
        "the other side of a ZWNJ, which looks the same but counts as wrong."
    ]


def mean_distance(attempts: Sequence[Attempt], progress: Progress) -> float:
    """SIGMORPHON's distance: edits between the two analyses, each written with `|`."""
    total = sum(
        Levenshtein.distance("|".join(between_spaces(a.analysis.morphemes)), "|".join(a.pieces))
        for a in paced(attempts, progress)
    )
    return total / max(len(attempts), 1)
