"""Adding entries and characters by hand, with the merges that they need."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress, cancellable
from workbench.editing.draft import Addition, Draft
from workbench.editing.merge_plan import MergePlan
from workbench.editing.scoring import Scorer
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.tokenizer.typed_entries import (
    is_reserved,
    joined,
    marked,
    notes_of,
    quoted_entries,
    read_entry,
    spell_text,
    symbols_of,
    why_unfound,
)

MAX_ENTRY = 256  # characters, or bytes


def add_entries(draft: Draft, typed: Sequence[str], progress: Progress) -> Draft:
    tokenizer, adder = draft.tokenizer, _Adder(draft.tokenizer)
    # By the parent, so that an entry which this edit has removed is read as it was then.
    readings = [read_entry(draft.parent.tokenizer, text, new=True) for text in cancellable(typed)]
    tokens = list(dict.fromkeys(reading.token for reading in readings))
    present = [token for token in tokens if adder.has(token)]
    # The shortest first, so that the longer ones can build on them.
    for number, token in enumerate(sorted(tokens, key=len)):
        progress.update("Adding entries", number / len(tokens))
        if not adder.has(token):
            _check(tokenizer, token)
            adder.add(token, "typed")
    grown = draft.extended(adder.additions)
    there = f"Already in the vocabulary: {quoted_entries(tokenizer, present)}." if present else ""
    return grown.noting(*notes_of(readings), there, _still_cut(grown.tokenizer, tokens))


def add_characters(
    draft: Draft, characters: Iterable[str], progress: Progress, strict: bool = True
) -> Draft:
    """Each in every place that it can take in a word. `strict` refuses one that no word holds."""
    tokenizer, vocabulary, adder = draft.tokenizer, draft.vocabulary, _Adder(draft.tokenizer)
    fused = vocabulary.suffix if not vocabulary.separate_suffix else ""
    for character in dict.fromkeys(characters):
        progress.update("Adding characters")
        body = spell_text(tokenizer, character)
        forms = dict.fromkeys([body, vocabulary.continuation + body, body + fused])
        lacking = [form for form in forms if not adder.has(form)]
        usable = [form for form in lacking if not _why_not(tokenizer, form)]
        if strict and len(lacking) == len(forms) and not usable:
            _check(tokenizer, body)
        for form in usable:
            adder.add(form, "character")
        if adder.parts_after_space(body):
            adder.add(spell_text(tokenizer, " ") + body, "character")
    none = "" if adder.additions else "Every one of those characters has its entry already."
    return draft.extended(adder.additions).noting(none)


def add_symbols(draft: Draft, symbols: Iterable[str]) -> Draft:
    """Those starting symbols that it lacks, as they are spelled."""
    adder = _Adder(draft.tokenizer)
    for symbol in symbols:
        if not adder.has(symbol):
            adder.add(symbol, "character")
    return draft.extended(adder.additions)


def _check(tokenizer: Tokenizer, token: str) -> None:
    if reason := _why_not(tokenizer, token):
        raise WorkbenchError(f"{quoted_entries(tokenizer, [token])} cannot be added: {reason}.")


def _why_not(tokenizer: Tokenizer, token: str) -> str:
    vocabulary = tokenizer.vocabulary
    if is_reserved(tokenizer, token):
        return "that spelling belongs to a special token, a protected string or a byte"
    if token in vocabulary.ids and token not in vocabulary.findable:
        return "the vocabulary lists it as switched off. Remove it first"
    if not marked(vocabulary, token).body:
        return "it is only a boundary mark"
    if len(token) > MAX_ENTRY:
        return f"an entry typed by hand is limited to {MAX_ENTRY} characters or bytes"
    unfound = why_unfound(tokenizer, token)
    return unfound and f"it would never be used, as {unfound}"


def _still_cut(tokenizer: Tokenizer, tokens: Sequence[str]) -> str:
    """A word is often typed without the mark that it has in running text."""
    vocabulary, space = tokenizer.vocabulary, spell_text(tokenizer, " ")
    for token in tokens[:100]:
        text = tokenizer.word_surface(token).text
        if marked(vocabulary, token).body != token or len(text) < 2 or not text[0].isalpha():
            continue
        if (
            tokenizer.word_surface(token).partial
            or len(words := tokenizer.words(text + " " + text)) != 2
        ):
            continue
        word = words[1].aligned.text
        whole = word + vocabulary.suffix
        if whole in (space + token, token + vocabulary.suffix) and whole != token:
            cut = tokenizer.spell(piece.id for piece in tokenizer.model.tokenize(word))
            if token not in cut and whole not in cut:
                return (
                    f"As a word of its own, {quoted_entries(tokenizer, [token])} is still cut into "
                    f"{quoted_entries(tokenizer, cut)}. To keep it whole, add "
                    f"{quoted_entries(tokenizer, [whole])}."
                )
    return ""


class _Adder:
    """Collects additions, and cuts as the model will once it has them."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.additions: list[Addition] = []
        self._tokenizer, self._vocabulary = tokenizer, tokenizer.vocabulary
        self._model = tokenizer.model
        self._scorer = Scorer.of_tokenizer(tokenizer)
        self._new = set[str]()
        self._plan = MergePlan(tokenizer)

    def has(self, token: str) -> bool:
        """In BPE, an entry that the merges do not make is as good as missing."""
        if not self._listed(token) or is_reserved(self._tokenizer, token):
            return False
        return self._model.finds_any_entry or self._plan.cut(token) == [token]

    def parts_after_space(self, body: str) -> bool:
        """Whether a merge gives a character's first byte to the space before it."""
        if not (self._model.by_merges and self._tokenizer.decoder.byte_level and len(body) > 1):
            return False
        spaced = spell_text(self._tokenizer, " ") + body
        parted = not any(body in piece for piece in self._plan.cut(spaced))
        return parted and not _why_not(self._tokenizer, spaced)

    def add(self, token: str, reason: str) -> None:
        if self._scorer:
            wanted = self._scorer.typical if len(token) > 1 else self._scorer.lowest
            self._keep(Addition(token, reason, score=self._scorer.give(token, wanted)))
        elif not self._model.by_merges:
            self._keep(Addition(token, reason))
        else:
            self._build(token, reason)

    def _build(self, token: str, reason: str) -> None:
        for symbol in symbols_of(self._vocabulary, token):
            if not self._listed(symbol):
                self._keep(Addition(symbol, reason if symbol == token else "part"))
        while len(pieces := self._plan.cut(token)) > 1:
            pair = min(pairwise(pieces), key=self._awkwardness)
            made = joined(self._vocabulary, *pair)
            if is_reserved(self._tokenizer, made):
                raise WorkbenchError(
                    f"{quoted_entries(self._tokenizer, [token])} cannot be added: its merges "
                    f"would make {quoted_entries(self._tokenizer, [made])}, which is reserved."
                )
            self._plan.append(pair)
            self._keep(Addition(made, reason if made == token else "part", pair))

    def _awkwardness(self, pair: tuple[str, str]) -> tuple[bool, bool]:
        """Characters are completed first; otherwise an entry grows from its beginning."""
        return not self._plan.allows(pair), not self._plan.inside_character(pair)

    def _keep(self, addition: Addition) -> None:
        self._new.add(addition.token)
        self.additions.append(addition)

    def _listed(self, token: str) -> bool:
        return token in self._vocabulary.findable or token in self._new
