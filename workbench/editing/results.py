"""The preview of an edit, and the record of a saved one."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from workbench.core.result import Result
from workbench.core.table import Table
from workbench.editing.curve import SavingsCurve
from workbench.editing.effects import Both, ChangedWords, OnCorpus, OnGold
from workbench.editing.fairness import Fairness
from workbench.editing.headline import harm_done, headline
from workbench.editing.listing import ChangeListing
from workbench.editing.record import quoted_names
from workbench.editing.tables import (
    EffectRow,
    change_table,
    cost_of,
    effect_table,
    word_table,
)
from workbench.training.saved import SavedTokenizer, TokenizerSummary

Json = dict[str, Any]
_WORD_TABLES = 6  # of a parallel set, the others would bury the answer


@dataclass(frozen=True, eq=False)
class EditPreview(Result):
    """An edit with its effects, before or after it is saved."""

    parent: TokenizerSummary
    before: SavedTokenizer
    run: SavedTokenizer
    listing: ChangeListing
    notes: tuple[str, ...]
    corpora: list[OnCorpus]
    gold_sets: list[OnGold]
    figures: list[EffectRow]  # the most telling first
    curve: SavingsCurve | None
    fairness: Fairness | None
    cuts: tuple[str, ...] = ()  # as they were typed
    saved: TokenizerSummary | None = None

    @property
    def measured(self) -> list[OnCorpus | OnGold]:
        return [*self.corpora, *self.gold_sets]

    @property
    def harmed(self) -> list[str]:
        return [each.name for each in self.measured if each.effect.harm]

    @property
    def verdict(self) -> str:
        return harm_done(self.figures)

    @property
    def gains(self) -> list[str]:
        cuts = [f"It cuts {quoted_names(self.cuts)} as asked."] if self.cuts else []
        return [
            *cuts,
            *headline(self.figures),
            *([self.fairness.sentence] if self.fairness else []),
        ]

    def sentences(self) -> list[str]:
        outcome = f"Saved “{self.saved.name}”," if self.saved else "Nothing was saved. It would be"
        made = f"{outcome} an edit of “{self.parent.name}”: {self.run.origin.edits[-1].summary}."
        return [made, *self.gains, self.curve.sentence if self.curve else ""]

    def word_table(self, each: OnCorpus | OnGold) -> Table:
        return word_table(Both(self.before.tokenizer, self.run.tokenizer), each)

    def tables(self) -> list[Table]:
        changed = dict.fromkeys(each.owner for each in self.figures if len(each.owner.effect.words))
        return [
            *(each.table() for each in (self.curve, self.fairness) if each),
            change_table(self.listing),
            effect_table(self.figures),
            *map(self.word_table, list(changed)[:_WORD_TABLES]),
        ]

    def to_json(self, limit: int | None = None) -> dict[str, Any]:
        entries, run = list(_entries(self)), self.run
        corpora = [
            {
                "corpus": each.name,
                "part": each.part,
                **each.train_overlap.to_json(),
                "tokens": each.effect.tokens._asdict(),
                "unknown": each.effect.unknown._asdict(),
                "harm": each.effect.harm,
                **_words(self, each.effect.words, limit),
            }
            for each in self.corpora
        ]
        gold = [
            {
                "gold": each.name,
                "guided": each.guided,
                "held_out": each.held_out,
                "rows": each.effect.scores.after.rows,
                "cost": _cost(cost_of(each, self.corpora)),
                "boundary_f1": each.effect.boundaries._asdict(),
                "morpheme_f1": each.effect.morphemes._asdict(),
                "harm": each.effect.harm,
                **_words(self, each.effect.words, limit),
            }
            for each in self.gold_sets
        ]
        return (self.saved.to_json() if self.saved else {}) | {
            "saved": bool(self.saved),
            "parent": self.parent.name,
            "size": run.size,
            "edit": asdict(run.origin.edits[-1]),
            "notes": self.notes,
            **{a: [e for e in entries if e["action"] == a] for a in ("added", "removed", "kept")},
            "preview": {"corpora": corpora, "gold": gold},
            "curve": self.curve and self.curve.to_json(),
            "fairness": self.fairness and self.fairness.to_json(),
        }


def _entries(preview: EditPreview) -> Iterator[Json]:
    listing = preview.listing
    for at, row in enumerate(listing.rows()):
        gains = {"unknowns": listing.unknowns.item(at), "tokens": listing.saved.item(at)}
        yield row | gains if any(gains.values()) else row


def _cost(corpus: OnCorpus | None) -> Json | None:
    return {"corpus": corpus.name, "tokens": corpus.effect.tokens._asdict()} if corpus else None


def _words(preview: EditPreview, changed: ChangedWords, limit: int | None) -> Json:
    words = [
        {
            "word": changed.words[row],
            "count": changed.counts.item(row),
            "before": preview.before.tokenizer.spell(changed.cuts.before[row]),
            "after": preview.run.tokenizer.spell(changed.cuts.after[row]),
            "harm": changed.harmed.item(row),
        }
        for row in range(len(changed))[:limit]
    ]
    return {"changed_words": len(changed), "words": words}


@dataclass(frozen=True, eq=False)
class Changes(Result):
    """The edits that made a tokenizer, and the entries that the last one touched."""

    listing: ChangeListing

    def sentences(self) -> list[str]:
        return [f"From “{each.parent}”: {each.summary}." for each in self.listing.run.origin.edits]

    def tables(self) -> list[Table]:
        return [change_table(self.listing)]

    def to_json(self, limit: int | None = None) -> Json:
        edits = self.listing.run.origin.edits
        removed_first = sorted(self.listing.rows(), key=lambda row: row["action"] != "removed")
        return {"edits": list(map(asdict, edits)), "entries": removed_first}
