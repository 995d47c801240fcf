"""Extending a tokenizer for some corpora: how many entries, for whom, and at which ids."""

from collections.abc import Sequence
from typing import NamedTuple

from workbench.core.errors import WorkbenchError, unknown_name
from workbench.core.limits import MAX_VOCABULARY
from workbench.core.packed.chunks import Texts
from workbench.core.progress import Progress
from workbench.core.wording import counted
from workbench.corpus.corpus import Corpus
from workbench.corpus.gold.boundaries import Guide
from workbench.editing.curve import CURVE_ENTRIES, SavingsCurve
from workbench.editing.draft import Draft
from workbench.editing.materials import Materials, words_of
from workbench.editing.request import EXTENSION_BALANCES, EditRequest
from workbench.editing.scope import ScriptScope
from workbench.editing.sharing import ROUNDS, Claimant, share_out
from workbench.editing.suggesting import Suggester
from workbench.tokenizer.typed_entries import readings_of
from workbench.training.guide import GoldCuts
from workbench.training.steering import Language, steering_lines, why_no_parity


class Extension(NamedTuple):
    draft: Draft
    curve: SavingsCurve | None = None
    languages: Sequence[Language] = ()  # if they can be compared on parallel lines
    shares: Sequence[int] = ()  # the entries of each language, if they were shared out


def extend_as_asked(
    draft: Draft,
    request: EditRequest,
    materials: Materials,
    guide: Guide | None,
    progress: Progress,
) -> Extension:
    if request.balance not in EXTENSION_BALANCES:
        raise unknown_name("balance", request.balance, EXTENSION_BALANCES)
    corpora = materials.named(request.learn_from)
    languages = materials.languages(corpora)
    lacking = why_no_parity(languages, corpora)
    if lacking and request.balance == "parity":
        raise WorkbenchError(f"{lacking} Or give each language equal shares (--balance equal).")
    tokenizer, first = draft.parent.tokenizer, len(draft.vocabulary)
    texts = materials.texts(request.learn_from, tokenizer.pipeline, True, progress)
    gold = GoldCuts(guide, tokenizer.pipeline, progress) if guide else None
    skipped = {token for each in request.skip for token in readings_of(tokenizer, each)}

    def claimant(own: list[Texts], parallel: Corpus | None) -> Claimant:
        words = words_of(tokenizer.pipeline, own, progress, gold)
        scope = ScriptScope.of(request.scope, own)
        steering = steering_lines(parallel) if parallel and request.balance == "parity" else None
        return Claimant(Suggester(words, scope, request.min_count, skipped, progress), steering)

    if request.balance == "none":
        claimants = [claimant(texts, None)]
    else:
        claimants = [claimant([texts[k] for k in each.places], each.parallel) for each in languages]
    curve = _curve(draft, claimants) if request.curve or not request.budget else None
    budget = request.budget or (curve.knee if curve else 1)
    grown, shares = _grown(draft, claimants, budget, ROUNDS)
    found = len(grown.vocabulary) - first
    grown = grown.noting(*_notes([each.suggester for each in claimants], found, budget))
    return Extension(grown, curve, () if lacking else languages, shares)


def _grown(
    draft: Draft, claimants: Sequence[Claimant], budget: int, rounds: Sequence[float]
) -> tuple[Draft, list[int]]:
    if len(claimants) == 1:
        return claimants[0].suggester.extend(draft, budget), []
    return share_out(draft, claimants, budget, rounds)


def _curve(draft: Draft, claimants: Sequence[Claimant]) -> SavingsCurve | None:
    """None if there is nothing to suggest."""
    first = len(draft.vocabulary)
    most = max(min(CURVE_ENTRIES, MAX_VOCABULARY - first), 1)
    grown, _ = _grown(draft, claimants, most, ROUNDS[-1:])
    if not (ranked := [grown.additions[token] for token in grown.vocabulary.tokens[first:]]):
        return None
    return SavingsCurve.of(ranked, sum(c.suggester.tokens(grown.tokenizer) for c in claimants))


def _notes(suggesters: Sequence[Suggester], found: int, budget: int) -> list[str]:
    notes = [note for each in suggesters for note in each.words.notes]
    if found and all(each.scope.note for each in suggesters):
        notes.append(suggesters[0].scope.note)
    if found < budget:
        notes.append(
            f"Only {counted(found, 'entry', 'entries')} of {budget:,} could be suggested: no other "
            f"candidate occurs {counted(suggesters[0].min_count, 'time')} in the training lines."
        )
    return notes
