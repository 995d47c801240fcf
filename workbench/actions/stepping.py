"""Opening a saved merge run for stepping through."""

from dataclasses import dataclass, replace

from workbench.actions.catalog import list_contents
from workbench.actions.gold import guide_of
from workbench.actions.training import prepare
from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress
from workbench.project.file import Project
from workbench.training.merging.stepping import Stepper
from workbench.training.run import Run

CANDIDATES = 12


@dataclass(frozen=True, eq=False)
class Replay:
    stepper: Stepper
    merges: int  # those that were learned, without their transliterated twins


def why_not(run: Run) -> str:
    """Why a run cannot be stepped through, if it cannot."""
    if run.origin.kind != "trained":
        made = "typed by hand" if run.origin.kind == "typed" else "imported"
        return f"This vocabulary was {made}, so it has no training to step through."
    if not run.settings.learns_merges:
        return "Only BPE and WordPiece are trained merge by merge."
    return ""


def replay(project: Project, run: Run, progress: Progress, best: int = CANDIDATES) -> Replay:
    if refusal := why_not(run):
        raise WorkbenchError(refusal)
    merges = int((~run.history.steps["twin"]).sum())
    settings = replace(run.settings, size=None, merges=merges)
    weights, guide = list_contents(project).weights_of(run), guide_of(project, run)
    start = prepare(project, settings, weights, progress, guide, like=run.tokenizer)
    return Replay(Stepper(start, best, run.history.start_tokens), merges)
