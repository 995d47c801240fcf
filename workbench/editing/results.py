"""The preview of an edit, and the record of a saved one."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from workbench.core.result import Result
from workbench.core.table import Table
from workbench.editing.effects import Both, ChangedWords, OnCorpus, OnGold
from workbench.editing.listing import ChangeListing
from workbench.editing.tables import EffectRow, change_table, effect_table, figures_of, word_table
from workbench.training.saved import SavedTokenizer, TokenizerSummary

Json = dict[str, Any]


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
    saved: TokenizerSummary | None = None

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

    def sentences(self) -> list[str]:
        outcome = f"Saved “{self.saved.name}”," if self.saved else "Nothing was saved. It would be"
        return [f"{outcome} an edit of “{self.parent.name}”: {self.run.origin.edits[-1].summary}."]

    def effect_rows(self) -> list[EffectRow]:
        return figures_of(
            self.measured, {corpus.name for corpus in self.run.origin.edits[-1].corpora}
        )

    def word_table(self, each: OnCorpus | OnGold) -> Table:
        return word_table(Both(self.before.tokenizer, self.run.tokenizer), each)

    def tables(self) -> list[Table]:
        words = map(self.word_table, self.measured)
        return [change_table(self.listing), effect_table(self.effect_rows()), *words]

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
        }


def _entries(preview: EditPreview) -> Iterator[Json]:
    listing = preview.listing
    for at, row in enumerate(listing.rows()):
        gains = {"unknowns": listing.unknowns.item(at), "tokens": listing.saved.item(at)}
        yield row | gains if any(gains.values()) else row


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
        return {"edits": list(map(asdict, edits)), "entries": list(self.listing.rows())}
