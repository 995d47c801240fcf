"""Training several runs in a row, saving each and measuring them alike."""

from collections.abc import Callable, Mapping, Sequence

from workbench.analysis.compare.trials import Trial, TrialMeter, Trials
from workbench.core.errors import Cancelled
from workbench.core.names import free_name
from workbench.core.progress import PartProgress, Progress
from workbench.corpus.gold.boundaries import Guide
from workbench.project.balancing import languages_in
from workbench.project.project import Project
from workbench.training.balancing import check_balance_of
from workbench.training.settings import Settings
from workbench.training.train import train


def run_trials(
    project: Project,
    planned: Sequence[tuple[str, Settings]],
    weights: Mapping[str, float],
    progress: Progress,
    gold: str = "",
    guide: Guide | None = None,
    observe: Callable[[Trials], object] | None = None,
) -> Trials:
    """`gold` names a gold set. Stop keeps the runs that are finished."""
    contents, weighted = project.contents(), project.corpora.weighted(weights)
    corpora = [corpus for corpus, _ in weighted]
    languages = languages_in(contents, corpora)
    for _, settings in planned:
        check_balance_of(settings, languages, corpora)
    analyses = project.gold_sets.load(gold) if gold else None
    meter = TrialMeter(corpora, languages, analyses, contents.corpora, progress)
    trials: list[Trial] = []

    def result(stopped: bool = False) -> Trials:
        return Trials(tuple(trials), meter.unit, meter.baseline_f1, tuple(meter.warnings), stopped)

    try:
        for number, (wanted, settings) in enumerate(planned, 1):
            title = f"Run {number} of {len(planned)}"
            step = PartProgress(progress, title, lambda: len(trials) / len(planned), wanted)
            run = train(settings, weighted, step, None, guide, languages=languages)
            if run.stopped:
                raise Cancelled
            name = free_name(wanted, {each.name for each in project.tokenizers})
            trial = meter.measure(name, run, step)
            project.tokenizers.keep(name, run)
            trials.append(trial)
            if observe:
                observe(result())
    except Cancelled:
        if not trials:
            raise
        progress.resume()
        return result(stopped=True)
    return result()
