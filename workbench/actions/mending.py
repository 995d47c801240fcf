"""Mending a tokenizer: make the edit, preview it, and save it as a new tokenizer."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from workbench.actions.catalog import find_corpus, list_contents
from workbench.actions.corpus_text import Part, load_part, load_texts, part_lines, part_words
from workbench.actions.exposure import exposure, spares
from workbench.actions.gold import load_gold, load_guide
from workbench.actions.keeping import keep_run
from workbench.actions.verdicts import marked_entries
from workbench.audit.exposure import Exposure
from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress, cancellable
from workbench.project.connection import Unusable
from workbench.project.corpora import Corpus
from workbench.project.file import Project
from workbench.project.runs import RunSummary
from workbench.studies.repairs import adding, record, removing, spelling
from workbench.studies.repairs.draft import Draft
from workbench.studies.repairs.effects import Both, Comparison, GoldEffect, TextEffect
from workbench.studies.repairs.listing import Listing
from workbench.studies.repairs.request import Repair
from workbench.studies.repairs.scope import Scope
from workbench.studies.repairs.suggesting import Suggester
from workbench.text.boundaries import Guide, caseless
from workbench.text.chunks import Texts
from workbench.text.string_kernels import character_counts
from workbench.text.strings import Strings
from workbench.tokenizer.bulk.encode import BulkEncoder
from workbench.training.edits import CorpusRead
from workbench.training.run import Run
from workbench.training.words import Source, TrainingWords, count_words

REMARKS = {
    "harm": "There are more unknowns, or known words take more tokens, or an F1 falls.",
    "all lines": "The corpus has no held-out lines, so all of it was measured.",
    "seen": "Training or an edit has read these lines, which flatters the result.",
    "guided": "Words of this gold set guided the training, which flatters the result.",
}


@dataclass(frozen=True, eq=False)
class OnCorpus:
    name: str
    part: Part  # all of it, where it has no held-out lines
    exposure: Exposure
    effect: TextEffect
    texts: Strings  # the changed words, as a person reads them

    @property
    def remarks(self) -> list[str]:
        found = ["harm"] * self.effect.harm + ["all lines"] * (self.part == "all")
        return found + ["seen"] * self.exposure.flatters


@dataclass(frozen=True, eq=False)
class OnGold:
    name: str
    guided: bool  # its words guided the training
    effect: GoldEffect

    @property
    def texts(self) -> Strings:
        return self.effect.words.words

    @property
    def remarks(self) -> list[str]:
        return ["harm"] * self.effect.harm + ["guided"] * self.guided


@dataclass(frozen=True, eq=False)
class Preview:
    """An edit that is not yet saved."""

    parent: RunSummary
    before: Run
    run: Run
    listing: Listing
    notes: tuple[str, ...]
    corpora: list[OnCorpus]
    gold_sets: list[OnGold]
    guide: Guide | None  # the parent's, which its edit inherits

    @property
    def measured(self) -> list[OnCorpus | OnGold]:
        return [*self.corpora, *self.gold_sets]

    @property
    def harmed(self) -> list[str]:
        return [each.name for each in self.measured if each.effect.harm]

    @property
    def verdict(self) -> str:
        if self.harmed:
            return f"It harms {', '.join(f'“{name}”' for name in self.harmed)}."
        return "It harms none of this project's texts." if self.measured else ""


def preview(
    project: Project, parent: RunSummary, run: Run, repair: Repair, progress: Progress
) -> Preview:
    """`run` is the parent, loaded."""
    if repair.is_empty:
        raise WorkbenchError("Nothing is chosen yet. Say what to add, remove or prune.")
    draft = _carry_out(project, Draft.of(run), repair, progress)
    learned = _read(project, repair.missing_in, repair.hold_out)
    learned += _read(project, repair.learn_from, True)
    pruned = _read(project, repair.prune, repair.hold_out)
    edited = record.finish(draft, parent.name, learned, pruned)
    comparison = Comparison(Both(run.tokenizer, edited.tokenizer), draft.new_ids)
    contents = list_contents(project)
    corpora = [_on_corpus(project, comparison, edited, c, progress) for c in contents.corpora]
    if edited.origin.edits[-1].removed:
        _check_encodable(corpora)
    guide, gold_sets = load_guide(project, parent), []
    known = {caseless(row.word) for row in guide.analyses} if guide else set()
    for each in contents.gold_sets:
        analyses = load_gold(project, each.name)
        guided = bool(known) and any(caseless(row.word) in known for row in analyses)
        gold_sets.append(OnGold(each.name, guided, comparison.on_gold(analyses, progress)))
    notes = (*draft.notes, *edited.notes[1:])
    listing = Listing.of(edited, draft.additions)
    return Preview(parent, run, edited, listing, notes, corpora, gold_sets, guide)


def save(
    project: Project, name: str, previewed: Preview, progress: Progress
) -> tuple[RunSummary, Run]:
    """Exactly the tokenizer that was previewed."""
    run = previewed.run
    with suppress(Unusable):  # then it is kept elsewhere, without counts
        corpora = list_contents(project).training_corpora_of(run)
        if corpora and None not in corpora:
            texts = Texts.join(
                [_texts(project, run, c, run.settings.hold_out, progress) for c in corpora if c]
            )
            encoded = BulkEncoder(run.tokenizer).encode(texts, progress)
            run = replace(run, counts=encoded.entry_counts(run.size))
    progress.update("Saving")
    return keep_run(project, name, run, previewed.parent, previewed.guide), run


def _carry_out(project: Project, draft: Draft, repair: Repair, progress: Progress) -> Draft:
    run = draft.parent
    typed = [*repair.keep, *repair.remove, *(part for pair in repair.knock_out for part in pair)]
    found_ids, notes = spelling.find_entries(run.tokenizer, typed)
    draft, id_of = draft.noting(*notes), dict(zip(typed, found_ids, strict=True))
    kept = [*repair.keep_ids, *(id_of[each] for each in repair.keep)]
    chosen = {*repair.remove_ids, *(id_of[each] for each in repair.remove)}
    chosen.update(*(_marked(project, run, verdict) for verdict in repair.remove_marked))
    if chosen or repair.knock_out:
        ids = sorted(chosen.difference(kept))
        draft = removing.remove(draft, ids, repair.knock_out, repair.with_dependents, progress)
        if lost := run.tokenizer.spell(k for k in kept if draft.new_ids[k] < 0):
            raise WorkbenchError(
                f"{spelling.named(run.tokenizer, lost)} cannot be kept without the entries and "
                "merges that make it. Keep those too."
            )
    if repair.prune:
        texts = Texts.join(_load(project, run, repair.prune, repair.hold_out, progress))
        counts = BulkEncoder(draft.tokenizer).encode(texts, progress).entry_counts(run.size)
        if not counts.any():
            raise WorkbenchError("That text has no words, so it would prune everything.")
        counts[kept] += 1
        draft = removing.prune(draft, counts, progress)
    if repair.characters:
        characters = spelling.read_characters(run.tokenizer, repair.characters)
        draft = adding.add_characters(draft, characters, progress)
    if repair.missing_in:
        corpora = _load(project, run, repair.missing_in, repair.hold_out, progress)
        found = _characters(_words(run, corpora, progress))
        draft = adding.add_characters(draft, found, progress, strict=False)
    if repair.add:
        draft = adding.add_entries(draft, repair.add, progress)
    if repair.learn_from:
        corpora = _load(project, run, repair.learn_from, True, progress)
        skipped = {
            token for each in repair.skip for token in spelling.readings_of(run.tokenizer, each)
        }
        words, scope = _words(run, corpora, progress), Scope.of(repair.scope, corpora)
        suggester = Suggester(words, scope, repair.min_count, skipped, progress)
        draft = suggester.extend(draft, repair.budget)
    draft = draft.restored()
    return draft.renumbered() if repair.renumber else draft


def _marked(project: Project, run: Run, verdict: str) -> list[int]:
    ids = [each.id for each in marked_entries(project, run.tokenizer) if each.verdict == verdict]
    if not ids:
        raise WorkbenchError(f"No entry of this tokenizer has the verdict “{verdict}”.")
    return ids


def _texts(project: Project, run: Run, corpus: Corpus, hold_out: bool, progress: Progress) -> Texts:
    return load_texts(project, corpus, run.tokenizer.pipeline, hold_out, progress)


def _load(
    project: Project, run: Run, names: Sequence[str], hold_out: bool, progress: Progress
) -> list[Texts]:
    corpora = [find_corpus(project, name) for name in dict.fromkeys(names)]
    return [_texts(project, run, corpus, hold_out, progress) for corpus in corpora]


def _words(run: Run, corpora: list[Texts], progress: Progress) -> TrainingWords:
    words = count_words(run.tokenizer.pipeline, [Source(t, 0) for t in corpora], "raw", progress)
    if not len(words.strings):
        raise WorkbenchError("The corpus has no words to learn from. Choose a larger one.")
    return words


def _characters(words: TrainingWords) -> Iterator[str]:
    """After normalizing, the commonest first."""
    tally = character_counts(words.plain, words.plain_counts * ~words.plain_added)
    present = np.flatnonzero(tally)
    return map(chr, present[np.argsort(-tally[present], kind="stable")].tolist())


def _read(project: Project, names: Sequence[str], hold_out: bool) -> list[CorpusRead]:
    return [CorpusRead(name, find_corpus(project, name).sha256, hold_out) for name in names]


def _on_corpus(
    project: Project, comparison: Comparison, run: Run, corpus: Corpus, progress: Progress
) -> OnCorpus:
    # An evaluation corpus that was learned from is no longer held out whole.
    if spares(run, corpus):
        corpus = replace(corpus, evaluation=False)
    has_lines = part_words(corpus, "held-out") and not corpus.counts_table
    part: Part = "held-out" if has_lines else "all"
    texts = load_part(project, corpus, run.tokenizer.pipeline, part, progress)
    effect = comparison.on_text(texts, part_lines(project, corpus, part), progress)
    surfaces = map(run.tokenizer.word_surface, cancellable(effect.words.words))
    readable = Strings.of(surface.readable for surface in surfaces)
    seen = exposure(project, run, corpus, part, progress)
    return OnCorpus(corpus.name, part, seen, effect, readable)


def _check_encodable(corpora: list[OnCorpus]) -> None:
    """WordPiece never goes back, so a removal can lead it into a dead end in a longer word."""
    for each in corpora:
        if len(each.effect.lost):
            raise WorkbenchError(
                f"The word “{each.effect.lost[0][:60]}” of “{each.name}” could then no longer be "
                "encoded. Add the characters that it lacks first."
            )
