"""An edit as tables: the entries that it touches, its figures, and the words that it changes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from workbench.core.packed.strings import Strings
from workbench.core.table import Column, Numbers, Table, Words, name_column
from workbench.core.unicode.display import describe_characters, display_text, or_dash
from workbench.core.wording import counted
from workbench.editing.effects import REMARKS, Both, OnCorpus, OnGold, signed
from workbench.editing.listing import ChangeListing
from workbench.tokenizer.columns import Cuts
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.origin import REASONS

_ALL_SHOWN = 30  # figures that are printed whatever the limit
_SIGNS = {"added": "+", "removed": "−", "kept": "="}
_LABELS = [f"{_SIGNS[reason.action]} {reason.label}" for reason in REASONS.values()]
_STORIES = [reason.story for reason in REASONS.values()]


def change_table(listing: ChangeListing) -> Table:
    surface, tokens = listing.run.tokenizer.word_surface, listing.tokens
    columns: list[Column] = [
        Numbers("Id", "A removed entry has the id that it had.", listing.ids, "{}"),
        Words(
            "Entry",
            "▁ or ␣ stands for a space.",
            lambda: Strings.of(surface(token).readable for token in tokens),
            None,
            lambda row: display_text(surface(tokens[row])),
            lambda row: "\n".join(describe_characters(surface(tokens[row]).text[:12])),
        ),
    ]
    gains = (
        (
            "Unknowns",
            "The unknown tokens that it removes from the training lines.",
            listing.unknowns,
        ),
        ("Saves", "The tokens that it saves in the training lines.", listing.saved),
    )
    columns += [Numbers(*gain, blank=0) for gain in gains if gain[2].any()]
    present = [_LABELS[reason] for reason in np.unique(listing.reasons).tolist()]
    if len(columns) == 2 or not np.all(listing.unknowns | listing.saved):
        about, sample = "+ added, − removed, = kept.", max(present, key=len, default="") + "  "
        why = Words("Change", about, Strings.of(_LABELS), listing.reasons, sample=sample)
        why.tip = _STORIES.__getitem__
        columns.append(why)
    return Table(len(tokens), columns, ranked=True)


class EffectRow(NamedTuple):
    """A count, or an F1 out of 100."""

    owner: OnCorpus | OnGold
    measure: str
    before: float | None
    after: float | None
    harm: bool = False
    cost: OnCorpus | None = None  # beside an F1: the corpus that shows its price in tokens

    @property
    def is_score(self) -> bool:
        return isinstance(self.owner, OnGold)

    @property
    def is_flattered(self) -> bool:
        return not {"seen", "guided"}.isdisjoint(self.owner.remarks)

    @property
    def change(self) -> float | None:
        """In per cent, or for an F1 in points."""
        if self.before is None or self.after is None:
            return None
        if self.is_score:
            return self.after - self.before
        return 100 * (self.after - self.before) / self.before if self.before else None

    @property
    def remarks(self) -> list[str]:
        return [remark for remark in self.owner.remarks if remark != "harm" or self.harm]


def figures_of(measured: Sequence[OnCorpus | OnGold], read: Collection[str]) -> list[EffectRow]:
    """A gold set that was learned from, then harm, what it was made for, and what changes most."""

    def place(each: OnCorpus | OnGold) -> tuple[float, ...]:
        size = max(abs(figure.change or 0) for figure in _figures(each, ()))
        changed, harm, gold = len(each.effect.words) > 0, each.effect.harm, isinstance(each, OnGold)
        learned = isinstance(each, OnGold) and changed and (each.held_out or each.guided)
        aimed_at = not (harm or gold) and each.name in read
        return not learned, not harm, not aimed_at, not changed, gold, -size

    corpora = [each for each in measured if isinstance(each, OnCorpus)]
    return [figure for each in sorted(measured, key=place) for figure in _figures(each, corpora)]


def cost_of(gold: OnGold, corpora: Sequence[OnCorpus]) -> OnCorpus | None:
    """The corpus of the gold set's language: its changed words share the most entries with it."""
    entries = np.unique(gold.effect.words.cuts.after.values)

    def shared(corpus: OnCorpus) -> int:
        return int(np.isin(entries, corpus.effect.words.cuts.after.values).sum())

    found = {each: shared(each) for each in corpora if each.effect.growth}
    most = max(found.values(), default=0)
    alike = [each for each, count in found.items() if 2 * count > most]
    return max(alike, key=lambda c: (not c.train_overlap.flatters, found[c]), default=None)


def _figures(each: OnCorpus | OnGold, corpora: Sequence[OnCorpus]) -> list[EffectRow]:
    if isinstance(each, OnGold):
        cost = cost_of(each, corpora)
        both = {"boundary F1": each.effect.boundaries, "morpheme F1": each.effect.morphemes}
        return [
            EffectRow(each, name, None, None)
            if old is None or new is None
            else EffectRow(each, name, 100 * old, 100 * new, each.effect.harm and new < old, cost)
            for name, (old, new) in both.items()
        ]
    tokens, unknown = each.effect.tokens, each.effect.unknown
    more = unknown.after > unknown.before
    harm = each.effect.harm and (tokens.after > tokens.before or not more)
    unknowns = [EffectRow(each, "unknowns", *unknown, more)] if any(unknown) else []
    return [EffectRow(each, "tokens", *tokens, harm), *unknowns]


@dataclass(eq=False)
class _Mixed(Numbers):
    """Counts and scores in one column."""

    shown: Sequence[str] = field(kw_only=True)

    def text(self, row: int) -> str:
        return self.shown[row]


def effect_table(figures: Sequence[EffectRow]) -> Table:
    def side(title: str, about: str, values: list[float | None]) -> _Mixed:
        patterns = ("{:,.1f}" if f.is_score else "{:,.0f}" for f in figures)
        shown = [or_dash(v, pattern.format) for v, pattern in zip(values, patterns, strict=True)]
        return _Mixed(title, about, np.array(values, np.float64), shown=shown)

    def change(figure: EffectRow) -> str:
        unit = "" if figure.is_score else "%"
        return or_dash(figure.change, lambda value: signed(value) + unit if value else "")

    def remark(figure: EffectRow) -> str:
        if not (figure.cost and figure.change):
            return ", ".join(figure.remarks)
        growth = signed(100 * (figure.cost.effect.growth or 0))
        return ", ".join([f"{growth}% tokens in {figure.cost.name}", *figure.remarks])

    changes = list(map(change, figures))
    about = "In per cent, or for an F1 in points."
    columns = [
        name_column("Text", [f.owner.name for f in figures], "A corpus or a gold set."),
        Words("Measure", "", Strings.of(f.measure for f in figures), sample="morpheme F1"),
        side("Before", "With the parent.", [f.before for f in figures]),
        side("After", "With the edit.", [f.after for f in figures]),
        _Mixed("Change", about, np.array([f.change for f in figures], np.float64), shown=changes),
        Words(
            "Remark",
            "\n".join(f"{name}: {meaning}" for name, meaning in REMARKS.items()),
            Strings.of(map(remark, figures)),
            tip=lambda row: "\n".join(REMARKS[name] for name in figures[row].remarks),
        ),
    ]
    if len(figures) <= _ALL_SHOWN:
        return Table(len(figures), columns)
    title = f"Of {len(figures):,} figures, harm and the largest changes come first"
    return Table(len(figures), columns, title=title, ranked=True)


def word_table(sides: Both[Tokenizer], each: OnCorpus | OnGold) -> Table:
    changed = each.effect.words
    columns = [
        Cuts.of(title, about, each.texts, cuts, tokenizer)
        for title, about, cuts, tokenizer in zip(
            ("Before", "After"),
            ("With the parent.", "With the edit."),
            changed.cuts,
            sides,
            strict=True,
        )
    ]
    if isinstance(each, OnGold):
        about = "The change in its wrong and missed cuts."
        columns.append(Numbers("Errors", about, changed.change, "{:+}", 0))
    else:
        columns.append(Numbers("Count", "The word's occurrences in these lines.", changed.counts))
    title = f"{each.name}: {counted(len(changed), 'word')} cut differently"
    return Table(len(changed), columns, title=title, ranked=True)
