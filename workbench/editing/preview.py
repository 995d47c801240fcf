"""Carrying out an edit, and measuring what it does."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workbench.analysis.audit.train_overlap import measure_overlap
from workbench.analysis.inspection.marks import MarkedEntry
from workbench.core.errors import WorkbenchError
from workbench.core.names import find_named
from workbench.core.packed.chunks import Texts
from workbench.core.packed.string_kernels import character_counts
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress, cancellable
from workbench.corpus.corpus import Corpus, Part
from workbench.corpus.gold.boundaries import Guide, caseless
from workbench.editing import adding, record, removing
from workbench.editing.cutting.words import check_cuts_hold, cut_as_asked
from workbench.editing.draft import Draft
from workbench.editing.effects import Both, EditComparison, OnCorpus, OnGold
from workbench.editing.listing import ChangeListing
from workbench.editing.request import EditRequest
from workbench.editing.results import EditPreview
from workbench.editing.scope import ScriptScope
from workbench.editing.suggesting import Suggester
from workbench.tokenizer import typed_entries
from workbench.tokenizer.batch.encode import BatchEncoder
from workbench.training.origin import CorpusRead
from workbench.training.saved import SavedTokenizer, TokenizerSummary
from workbench.training.words import TrainingText, TrainingWords, count_words


@dataclass(frozen=True)
class Materials:
    """What an edit can draw on, and is measured on."""

    corpora: Sequence[Corpus]
    gold_sets: Sequence[Guide]
    marked: Sequence[MarkedEntry]  # of the tokenizer that is edited

    def named(self, names: Iterable[str]) -> list[Corpus]:
        return [find_named("corpus", name, self.corpora) for name in dict.fromkeys(names)]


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

    def read(names: Sequence[str], hold_out: bool) -> list[CorpusRead]:
        return [CorpusRead(each.name, each.sha256, hold_out) for each in materials.named(names)]

    draft = _carry_out(Draft.of(run), request, materials, progress)
    learned = read(request.missing_in, request.hold_out) + read(request.learn_from, True)
    edited = record.finish(draft, parent.name, learned, read(request.prune, request.hold_out))
    comparison = EditComparison(Both(run.tokenizer, edited.tokenizer), draft.new_ids)
    at_hand = materials.corpora
    corpora = [_on_corpus(comparison, edited, corpus, at_hand, progress) for corpus in at_hand]
    if edited.origin.edits[-1].removed:
        _check_encodable(corpora)
    gold_sets = [
        OnGold(
            gold.name,
            bool(run.guide)
            and any(caseless(row.word) in run.guided_words for row in gold.analyses),
            comparison.on_gold(gold.analyses, progress),
        )
        for gold in materials.gold_sets
    ]
    notes, listing = (*draft.notes, *edited.notes[1:]), ChangeListing.of(edited, draft.additions)
    return EditPreview(parent, run, edited, listing, notes, corpora, gold_sets)


def _carry_out(
    draft: Draft, request: EditRequest, materials: Materials, progress: Progress
) -> Draft:
    run = draft.parent

    def load(names: Sequence[str], hold_out: bool) -> list[Texts]:
        part: Part = "training" if hold_out else "all"
        return [
            each.texts(run.tokenizer.pipeline, part, progress) for each in materials.named(names)
        ]

    typed = [*request.keep, *request.remove, *(part for pair in request.knock_out for part in pair)]
    found_ids, notes = typed_entries.find_entries(run.tokenizer, typed)
    draft, id_of = draft.noting(*notes), dict(zip(typed, found_ids, strict=True))
    kept = [*request.keep_ids, *(id_of[each] for each in request.keep)]
    chosen = {*request.remove_ids, *(id_of[each] for each in request.remove)}
    for verdict in request.remove_marked:
        if not (marked := [each.id for each in materials.marked if each.verdict == verdict]):
            raise WorkbenchError(f"No entry of this tokenizer has the verdict “{verdict}”.")
        chosen.update(marked)
    if chosen or request.knock_out:
        ids = sorted(chosen.difference(kept))
        draft = removing.remove(draft, ids, request.knock_out, request.with_dependents, progress)
        if lost := run.tokenizer.spell(k for k in kept if draft.new_ids[k] < 0):
            raise WorkbenchError(
                f"{typed_entries.quoted_entries(run.tokenizer, lost)} cannot be kept without the "
                "entries and merges that make it. Keep those too."
            )
    if request.prune:
        texts = Texts.join(load(request.prune, request.hold_out))
        counts = BatchEncoder(draft.tokenizer).entry_counts(texts, progress)
        if not counts.any():
            raise WorkbenchError("That text has no words, so it would prune everything.")
        counts[kept] += 1
        draft = removing.prune(draft, counts, progress)
    if request.cuts:
        draft = cut_as_asked(draft, request.cuts, progress)
    if request.characters:
        characters = typed_entries.read_characters(run.tokenizer, request.characters)
        draft = adding.add_characters(draft, characters, progress)
    if request.missing_in:
        corpora = load(request.missing_in, request.hold_out)
        found = _characters(_words(run, corpora, progress))
        draft = adding.add_characters(draft, found, progress, strict=False)
    if request.add:
        draft = adding.add_entries(draft, request.add, progress)
    if request.learn_from:
        corpora = load(request.learn_from, True)
        skipped = {
            token
            for each in request.skip
            for token in typed_entries.readings_of(run.tokenizer, each)
        }
        words, scope = _words(run, corpora, progress), ScriptScope.of(request.scope, corpora)
        suggester = Suggester(words, scope, request.min_count, skipped, progress)
        draft = suggester.extend(draft, request.budget)
    check_cuts_hold(draft.tokenizer, request.cuts)
    draft = draft.restored()
    return draft.renumbered() if request.renumber else draft


def _words(run: SavedTokenizer, corpora: list[Texts], progress: Progress) -> TrainingWords:
    words = count_words(
        run.tokenizer.pipeline, [TrainingText(t, 0) for t in corpora], "raw", progress
    )
    if not len(words.strings):
        raise WorkbenchError("The corpus has no words to learn from. Choose a larger one.")
    return words


def _characters(words: TrainingWords) -> Iterator[str]:
    """After normalizing, the commonest first."""
    tally = character_counts(words.plain, words.plain_counts * ~words.plain_added)
    present = np.flatnonzero(tally)
    return map(chr, present[np.argsort(-tally[present], kind="stable")].tolist())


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
    surfaces = map(run.tokenizer.word_surface, cancellable(effect.words.words))
    readable = Strings.of(surface.readable for surface in surfaces)
    seen = measure_overlap(run, corpus, part, at_hand, progress)
    return OnCorpus(corpus.name, part, seen, effect, readable)


def _check_encodable(corpora: list[OnCorpus]) -> None:
    """WordPiece never goes back, so a removal can lead it into a dead end in a longer word."""
    for each in corpora:
        if len(each.effect.lost):
            raise WorkbenchError(
                f"The word “{each.effect.lost[0][:60]}” of “{each.name}” could then no longer be "
                "encoded. Add the characters that it lacks first."
            )
