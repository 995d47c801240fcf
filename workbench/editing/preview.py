"""Carrying out an edit, and measuring what it does."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from workbench.analysis.audit.train_overlap import measure_overlap
from workbench.core.errors import WorkbenchError
from workbench.core.progress import PartProgress, Progress
from workbench.core.threads import ordered_map
from workbench.corpus.corpus import Corpus, Part
from workbench.corpus.gold.boundaries import Guide, caseless
from workbench.editing import record
from workbench.editing.carrying_out import carry_out
from workbench.editing.draft import Draft
from workbench.editing.effects import Both, EditComparison, OnCorpus, OnGold
from workbench.editing.extending import Extension
from workbench.editing.fairness import Fairness
from workbench.editing.guiding import guide_for
from workbench.editing.listing import ChangeListing
from workbench.editing.materials import Materials
from workbench.editing.request import EditRequest
from workbench.editing.results import EditPreview
from workbench.editing.tables import figures_of
from workbench.training.origin import CorpusRead
from workbench.training.saved import SavedTokenizer, TokenizerSummary


def preview_edit(
    parent: TokenizerSummary,
    run: SavedTokenizer,
    request: EditRequest,
    materials: Materials,
    progress: Progress,
) -> EditPreview:
    """`run` is the parent, loaded."""
    if request.is_empty:
        raise WorkbenchError("Nothing is chosen yet. Say what to add, remove or prune.")
    guide = guide_for(run, request, materials)
    made = carry_out(Draft.of(run), request, materials, guide, progress)
    draft = made.draft
    edited = record.finish(draft, parent.name, _sources(request, materials, made, guide))
    comparison = EditComparison(Both(run.tokenizer, edited.tokenizer), draft.new_ids)
    corpora = _on_corpora(comparison, edited, materials.corpora, progress)
    if edited.origin.edits[-1].removed:
        _check_encodable(corpora)
    gold_sets = [_on_gold(comparison, edited, gold, progress) for gold in materials.gold_sets]
    fairness = None
    if made.languages:
        read = {sha256 for sha256, _ in edited.texts_read()}
        seen = any(each.parallel and each.parallel.sha256 in read for each in made.languages)
        fairness = Fairness.measure(comparison, made.languages, made.shares, seen)
    notes = (*draft.notes, *edited.notes[1:])
    read_names = {corpus.name for corpus in edited.origin.edits[-1].corpora}
    rows = figures_of([*corpora, *gold_sets], read_names)
    edited = record.with_figures(edited, rows)
    listing = ChangeListing.of(edited, draft.additions)
    return EditPreview(
        parent,
        run,
        edited,
        listing,
        notes,
        corpora,
        gold_sets,
        rows,
        made.curve,
        fairness,
        request.cuts,
    )


def _sources(
    request: EditRequest, materials: Materials, made: Extension, guide: Guide | None
) -> record.Sources:
    def read(names: Sequence[str], hold_out: bool) -> list[CorpusRead]:
        return [CorpusRead(each.name, each.sha256, hold_out) for each in materials.named(names)]

    steered = made.languages if request.balance == "parity" else ()
    return record.Sources(
        read(request.missing_in, request.hold_out) + read(request.learn_from, True),
        read(request.prune, request.hold_out) + read(request.reuse_ids, True),
        read([each.parallel.name for each in steered if each.parallel], True),
        guide,
    )


def _on_corpora(
    comparison: EditComparison, run: SavedTokenizer, corpora: Sequence[Corpus], progress: Progress
) -> list[OnCorpus]:
    """Side by side, since a parallel set has many that are each too small to share out."""
    found: list[OnCorpus] = []

    def measure(corpus: Corpus) -> OnCorpus:
        part = PartProgress(progress, "Measuring", lambda: len(found) / len(corpora), corpus.name)
        return _on_corpus(comparison, run, corpus, corpora, part)

    # The first alone, so that what they share is made once.
    for each in chain(map(measure, corpora[:1]), ordered_map(measure, corpora[1:])):
        found.append(each)
    return found


def _on_gold(
    comparison: EditComparison, run: SavedTokenizer, gold: Guide, progress: Progress
) -> OnGold:
    """On the words that guided neither training nor an edit, if there are any."""
    known = run.guided_words
    others = [row for row in gold.analyses if caseless(row.word) not in known]
    effect = comparison.on_gold(others or gold.analyses, progress)
    return OnGold(gold.name, not others, 0 < len(others) < len(gold.analyses), effect)


def _on_corpus(
    comparison: EditComparison,
    run: SavedTokenizer,
    corpus: Corpus,
    at_hand: Sequence[Corpus],
    progress: Progress,
) -> OnCorpus:
    # An evaluation corpus that was learned from is no longer held out whole.
    if run.spares(corpus):
        corpus = replace(corpus, evaluation=False)
    has_lines = corpus.words("held-out") and not corpus.counts_table
    part: Part = "held-out" if has_lines else "all"
    texts = corpus.texts(run.tokenizer.pipeline, part, progress)
    effect = comparison.on_text(texts, corpus.lines(part), progress)
    seen = measure_overlap(run, corpus, part, at_hand, progress)
    return OnCorpus(corpus.name, part, seen, effect, run.tokenizer)


def _check_encodable(corpora: list[OnCorpus]) -> None:
    """WordPiece never goes back, so a removal can lead it into a dead end in a longer word."""
    for each in corpora:
        if len(each.effect.lost):
            raise WorkbenchError(
                f"The word “{each.effect.lost[0][:60]}” of “{each.name}” could then no longer be "
                "encoded. Add the characters that it lacks first."
            )
