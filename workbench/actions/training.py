"""Training a tokenizer in a project, and keeping a prefix of a run."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from workbench.actions.catalog import find_run, list_contents, load_run
from workbench.actions.corpus_text import count_characters, load_texts
from workbench.actions.keeping import check_name, keep_run
from workbench.base.errors import WorkbenchError, unknown_name
from workbench.base.names import as_stored
from workbench.base.progress import Progress
from workbench.project.connection import Unusable
from workbench.project.corpora import Corpus
from workbench.project.file import Project
from workbench.project.gold import read_guide
from workbench.project.runs import RunSummary
from workbench.text.boundaries import Guide, united
from workbench.text.chunks import Texts
from workbench.tokenizer.assemble import Stages, assemble
from workbench.tokenizer.bulk.encode import BulkEncoder
from workbench.tokenizer.casing import USUAL_CASING, Casing
from workbench.tokenizer.resolve import check_target
from workbench.tokenizer.settings import Settings
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training import start
from workbench.training import train as training
from workbench.training.run import CorpusUse, Run
from workbench.training.start import Start
from workbench.training.words import WEIGHT_PRECISION, Source

Weights = Mapping[str, float]  # by corpus name; empty for every training corpus


def train(
    project: Project,
    name: str,
    settings: Settings,
    weights: Weights,
    progress: Progress,
    observe: training.Observer | None = None,
    guide: Guide | None = None,
) -> tuple[RunSummary, Run]:
    check_target(settings)
    check_name(project, name)
    chosen = choose_corpora(project, weights)
    prepared = _prepare(project, chosen, settings, progress, guide)
    run = training.learn(prepared, progress, observe)
    uses = tuple(CorpusUse(corpus.name, corpus.sha256, weight) for corpus, weight in chosen)
    run = replace(run, corpora=uses)
    progress.resume()  # a Stop that comes this late must not lose the finished run
    progress.update("Saving")
    whole = Guide(guide.name, united(guide.analyses)) if guide else None
    return keep_run(project, name, run, guide=whole), run


def prepare(
    project: Project,
    settings: Settings,
    weights: Weights,
    progress: Progress,
    guide: Guide | None = None,
    like: Tokenizer | None = None,
) -> Start:
    """The words and the alphabet that a run with these settings would start from.

    To repeat a saved run, `like` gives its own stages, whatever its settings stand for today.
    """
    return _prepare(project, choose_corpora(project, weights), settings, progress, guide, like)


def keep_prefix(
    project: Project, name: str, size: int, new_name: str, progress: Progress
) -> RunSummary:
    """Save a run as it stood at a smaller size. The run itself stays."""
    parent, run = find_run(project, name), load_run(project, name).prefix(size)
    check_name(project, new_name)
    with project.read() as db:
        guide = read_guide(db, parent.id)
    return keep_run(project, new_name, with_counts(project, run, progress), parent, guide)


def with_counts(project: Project, run: Run, progress: Progress) -> Run:
    """The uses of its entries, if its training text can still be read."""
    with suppress(Unusable):
        corpora = list_contents(project).training_corpora_of(run)
        if run.counts is None and corpora and None not in corpora:
            pipeline, hold_out = run.tokenizer.pipeline, run.settings.hold_out
            parts = [load_texts(project, c, pipeline, hold_out, progress) for c in corpora if c]
            encoded = BulkEncoder(run.tokenizer).encode(Texts.join(parts), progress)
            return replace(run, counts=encoded.entry_counts(run.size))
    return run


def choose_corpora(project: Project, weights: Weights) -> list[tuple[Corpus, float]]:
    corpora = {corpus.name: corpus for corpus in list_contents(project).corpora}
    weights = {as_stored(name, corpora): weight for name, weight in weights.items()}
    for name, weight in weights.items():
        if name not in corpora:
            raise unknown_name("corpus", name, corpora)
        if not 1 / WEIGHT_PRECISION <= weight <= 1e6:
            raise WorkbenchError(f"The weight of “{name}” must be from 0.001 to 1,000,000.")
    weights = weights or {name: 1.0 for name, corpus in corpora.items() if not corpus.evaluation}
    if not weights:
        remedy = (
            "Add one, or name an evaluation corpus (--corpus)." if corpora else "Add one first."
        )
        raise WorkbenchError(f"The project has no training corpus. {remedy}")
    return [(corpora[name], weight) for name, weight in weights.items()]


def _prepare(
    project: Project,
    chosen: list[tuple[Corpus, float]],
    settings: Settings,
    progress: Progress,
    guide: Guide | None,
    like: Tokenizer | None = None,
) -> Start:
    """The corpora's texts are let go before learning, which needs the most memory."""
    casing, notes = USUAL_CASING, list[str]()
    if "lowercase" in settings.normalize:
        casing, notes = casing_of(project, chosen, progress)
    stages = Stages(like.pipeline, like.decoder) if like else assemble(settings, casing)
    sources = [
        Source(
            load_texts(project, corpus, stages.pipeline, settings.hold_out, progress),
            corpus.sizes.words - (corpus.sizes.held_out_words if settings.hold_out else 0),
            weight,
        )
        for corpus, weight in chosen
    ]
    prepared = start.prepare(settings, sources, progress, guide, stages)
    return replace(prepared, notes=(*prepared.notes, *notes))


def casing_of(
    project: Project, chosen: Sequence[tuple[Corpus, float]], progress: Progress
) -> tuple[Casing, list[str]]:
    """How to lowercase these corpora together, and which of them that cannot suit."""
    casings, capital_i = [], []
    for corpus, weight in chosen:
        counts = count_characters(project, corpus, progress)
        casings.append(Casing.of_corpus(corpus.language, counts))
        capital_i.append(weight * int(counts[ord("I")]))
    joint = Casing.joint(casings, capital_i)
    small = "ı" if joint.dotless else "i"
    return joint, [
        f"The corpora disagree on the small letter of I. It becomes “{small}”, "
        f"which is wrong in “{corpus.name}”. Train without lowercasing to keep them apart."
        for (corpus, _), casing, count in zip(chosen, casings, capital_i, strict=True)
        if count and casing.dotless != joint.dotless
    ]
