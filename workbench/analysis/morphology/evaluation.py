"""Auditing a tokenizer, or another program's predictions, against gold morphology."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from workbench.analysis.morphology import scores as morphology
from workbench.analysis.morphology.blame import Culprit, blame
from workbench.analysis.morphology.cuts import Attempt, as_written, cut_words, paced
from workbench.analysis.morphology.scores import Scores, out_of_100
from workbench.core.progress import Progress, current_progress
from workbench.core.wording import counted
from workbench.corpus.corpus import Corpus
from workbench.corpus.gold.boundaries import caseless, cut_at
from workbench.corpus.gold.reading import Analysis
from workbench.tokenizer.batch.encode import BatchEncoder
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.guiding.composition import LEAST_TO_HOLD_OUT
from workbench.training.guiding.suggesting import common_words
from workbench.training.guiding.unsupervised import Morfessor
from workbench.training.saved import SavedTokenizer

# Morfessor is slow, so of a large gold set it gets an even sample.
MORFESSOR_ROWS, _MOST_TAUGHT, _LEAST_TAUGHT = 15_000, 5000, 2000
_SAME_LANGUAGE = 0.2  # of the words


@dataclass(frozen=True, eq=False)
class Standard:
    """A gold set, with what holds of it whatever is scored against it."""

    analyses: Sequence[Analysis]
    baseline: Scores  # of a cut between all characters
    left_out: dict[str, int]  # rows without boundaries to score, by reason
    warnings: list[str]
    morfessor: Scores | None = None


@dataclass(frozen=True)
class Guided:
    """The gold words that a tokenizer was guided by, and how it does without them."""

    name: str  # of the guide
    words: frozenset[str]
    rows: int
    others: Scores | None  # on the remaining rows, if there are any
    held_out: bool = False  # whether those are the rows that the guide kept for scoring


@dataclass(frozen=True, eq=False)
class Morphology:
    standard: Standard
    attempts: Sequence[Attempt]  # one for each gold row
    scores: Scores
    left_out: dict[str, int]  # of the boundary score, by reason
    warnings: list[str]  # its own; those of `standard` hold too
    worst: list[Attempt]  # every word with a wrong or a missed cut, the most first
    blame: list[Culprit] = field(default_factory=list)
    guided: Guided | None = None
    tokens_per_word: float | None = None  # in running text


def standard_of(analyses: Sequence[Analysis], progress: Progress) -> Standard:
    baseline = morphology.score_baseline(analyses, progress)
    reasons = morphology.left_out_reasons(analyses, progress)
    return Standard(analyses, baseline, reasons, morphology.gold_warnings(baseline, reasons))


def corpus_for(standard: Standard, corpora: Sequence[Corpus], progress: Progress) -> Corpus | None:
    """The first that seems to be in the gold's language, or else the nearest, by its words."""
    gold, shared = {caseless(row.word) for row in standard.analyses}, []
    for corpus in corpora if corpora[1:] else ():
        common = common_words(corpus, _LEAST_TAUGHT, progress)
        shared.append(len(gold.intersection(map(caseless, common))))
        if shared[-1] > _SAME_LANGUAGE * min(len(gold), len(common)):
            return corpus
    return corpora[shared.index(max(shared))] if shared else next(iter(corpora), None)


def with_morfessor(standard: Standard, corpus: Corpus | None, progress: Progress) -> Standard:
    """It learns from the gold's bare words, and if they are few from those of `corpus` too."""
    rows = standard.analyses[:: len(standard.analyses) // (MORFESSOR_ROWS + 1) + 1]
    words = dict.fromkeys(part for row in rows for part in caseless(row.word).split())
    taught = list(words)[:: len(words) // (_MOST_TAUGHT + 1) + 1]
    if corpus and len(taught) < _LEAST_TAUGHT:
        common = list(map(caseless, common_words(corpus, _LEAST_TAUGHT, progress)))
        # A few gold words add nothing, and without them a correction needs no new model.
        taught = common if 10 * len(taught) < len(common) else [*taught, *common][:_LEAST_TAUGHT]
    with progress.running():
        model = _morfessor(tuple(taught))

    def guess(word: str) -> Analysis:
        parts = re.finditer(r"\S+", caseless(word))
        return cut_at(word, [part.start() + at for part in parts for at in model.cut(part[0])])

    attempts = [as_written(row, guess(row.word)) for row in paced(rows, progress)]
    return replace(standard, morfessor=morphology.score(attempts, progress))


def audit_morphology(
    run: SavedTokenizer,
    standard: Standard,
    progress: Progress,
    corpus: Corpus | None = None,
) -> Morphology:
    """The cost in tokens is measured on `corpus`."""
    tokenizer = run.tokenizer
    attempts = cut_words(tokenizer, standard.analyses, progress)
    scores = morphology.score(attempts, progress)
    guided = _guided(run, attempts, progress)
    warnings = [_guided_warning(guided, scores)] if guided else []
    warnings += morphology.warnings(scores, standard.baseline)
    warnings += morphology.zwnj_warnings(attempts, scores)
    worst, culprits = morphology.worst_words(attempts), blame(tokenizer, attempts, progress)
    cost = _tokens_per_word(tokenizer, corpus, progress) if corpus and corpus.words() else None
    return Morphology(
        standard, attempts, scores, standard.left_out, warnings, worst, culprits, guided, cost
    )


def audit_predictions(
    predictions: Sequence[Analysis], standard: Standard, progress: Progress
) -> Morphology:
    attempts = morphology.pair_predictions(standard.analyses, predictions, progress)
    scores, left_out = morphology.score(attempts, progress), dict(standard.left_out)
    warnings = morphology.pairing_warnings(standard.analyses, predictions)
    if misspelled := scores.left_out - standard.baseline.left_out:
        left_out["the prediction does not spell the word"] = misspelled
        warnings.append(
            f"Boundary scores leave out {counted(misspelled, 'row')} whose predicted pieces do "
            "not spell the word."
        )
    warnings += morphology.warnings(scores, standard.baseline)
    warnings += morphology.zwnj_warnings(attempts, scores)
    worst = morphology.worst_words(attempts)
    return Morphology(standard, attempts, scores, left_out, warnings, worst)


def _guided(run: SavedTokenizer, attempts: Sequence[Attempt], progress: Progress) -> Guided | None:
    guide, known = run.guide, run.guided_words
    words = frozenset(a.analysis.word for a in attempts if caseless(a.analysis.word) in known)
    if not guide or not words:
        return None
    rest = [attempt for attempt in attempts if attempt.analysis.word not in words]
    listed = {row.word for row in guide.held_out}
    held_out = [attempt for attempt in rest if attempt.analysis.word in listed]
    # Rows that could not guide are the least regular, and would drag the held-out score down.
    only_those = bool(held_out) and all(a.analysis.word in listed for a in rest if a.gold)
    others = morphology.score(held_out if only_those else rest, progress) if rest else None
    return Guided(guide.name, words, len(attempts) - len(rest), others, only_those)


def _guided_warning(guided: Guided, scores: Scores) -> str:
    if guided.others is None:
        return (
            f"It was guided by all of these words (“{guided.name}”), which flatters it. "
            f"Score it on other words. A tenth is held out once a guide has {LEAST_TO_HOLD_OUT}."
        )
    rest = guided.others
    which = f"the {rest.rows:,} held out" if guided.held_out else f"the other {rest.rows:,}"
    figures = [f"its morpheme F1 is {out_of_100(rest.morphemes.f1)}"]
    if rest.boundaries.gold:
        figures.append(f"its boundary F1 {out_of_100(rest.boundaries.f1)}")
    return (
        f"It was guided by {guided.rows:,} of these {scores.rows:,} words (“{guided.name}”), "
        f"which flatters it. On {which}, {' and '.join(figures)}."
    )


def _tokens_per_word(tokenizer: Tokenizer, corpus: Corpus, progress: Progress) -> float:
    texts = corpus.texts(tokenizer.pipeline, "all", progress)
    return int(BatchEncoder(tokenizer).entry_counts(texts, progress).sum()) / corpus.words()


@lru_cache(1)
def _morfessor(words: tuple[str, ...]) -> Morfessor:
    return Morfessor(words, current_progress())
