"""Opening a saved merge run for stepping through."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.corpus.corpus import Corpus
from workbench.training.balancing import balanced_start, takes_turns
from workbench.training.merging.stepping import Stepper
from workbench.training.saved import SavedTokenizer
from workbench.training.start import prepare_corpora
from workbench.training.steering import Language
from workbench.training.trainers import TRAINERS

CANDIDATES = 12


@dataclass(frozen=True, eq=False)
class Replay:
    stepper: Stepper
    merges: int  # those that were learned, without their repeats in Cyrillic


def why_no_replay(run: SavedTokenizer) -> str:
    if run.origin.why_no_steps or run.learned_by_merges:
        return run.origin.why_no_steps
    labels = (trainer.label for trainer in TRAINERS.values() if trainer.learns_merges)
    return f"Only {' and '.join(labels)} are trained merge by merge."


def replay_run(
    run: SavedTokenizer, at_hand: Sequence[Corpus], progress: Progress, best: int = CANDIDATES
) -> Replay:
    if refusal := why_no_replay(run):
        raise WorkbenchError(refusal)
    merges = int((~run.history.steps["transliterated"]).sum())
    settings = replace(run.settings, size=None, merges=merges)
    corpora = run.weighted_corpora(at_hand)
    start = prepare_corpora(settings, corpora, progress, run.guide, like=run.tokenizer)
    if run.balanced:
        factors = [use.factor for use in run.balanced]
        if takes_turns(settings):
            languages = run.steered_languages(at_hand)
        else:
            languages = [Language(use.name, use.places) for use in run.balanced]
        start = balanced_start(start, corpora, languages, factors)
    stepper = TRAINERS[settings.algorithm].replay(start, best, run.history.start_tokens)
    return Replay(stepper, merges)
