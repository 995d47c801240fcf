"""The preview of an edit, as JSON and as tables."""

from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice
from typing import TYPE_CHECKING, Any

from workbench.base.wording import counted
from workbench.cli import output

if TYPE_CHECKING:
    from workbench.actions.mending import Preview
    from workbench.studies.repairs.effects import ChangedWords

Json = dict[str, Any]


def as_json(preview: "Preview", limit: int) -> Json:
    entries, run = list(_entries(preview)), preview.run
    corpora = [
        {
            "corpus": each.name,
            "part": each.part,
            "exposure": each.exposure.label,
            "seen_share": each.exposure.share,
            "tokens": each.effect.tokens._asdict(),
            "unknown": each.effect.unknown._asdict(),
            "harm": each.effect.harm,
            **_words(preview, each.effect.words, limit),
        }
        for each in preview.corpora
    ]
    gold = [
        {
            "gold": each.name,
            "guided": each.guided,
            "boundary_f1": each.effect.boundaries._asdict(),
            "morpheme_f1": each.effect.morphemes._asdict(),
            "harm": each.effect.harm,
            **_words(preview, each.effect.words, limit),
        }
        for each in preview.gold_sets
    ]
    return {
        "parent": preview.parent.name,
        "size": run.size,
        "edit": asdict(run.origin.edits[-1]),
        "notes": preview.notes,
        **{a: [e for e in entries if e["action"] == a] for a in ("added", "removed", "kept")},
        "preview": {"corpora": corpora, "gold": gold},
    }


def _entries(preview: "Preview") -> Iterator[Json]:
    listing = preview.listing
    for at, row in enumerate(listing.rows()):
        gains = {"unknowns": listing.unknowns.item(at), "tokens": listing.saved.item(at)}
        yield row | gains if any(gains.values()) else row


def _words(preview: "Preview", changed: "ChangedWords", limit: int) -> Json:
    words = [
        {
            "word": changed.words[row],
            "count": changed.counts.item(row),
            "before": preview.before.tokenizer.spell(changed.cuts.before[row]),
            "after": preview.run.tokenizer.spell(changed.cuts.after[row]),
            "harm": changed.harmed.item(row),
        }
        for row in range(min(limit, len(changed)))
    ]
    return {"changed_words": len(changed), "words": words}


def print_preview(preview: "Preview", limit: int) -> None:
    from workbench.studies.repairs.effects import signed
    from workbench.text.display import or_dash

    keys = ["id", "text", "action", "reason", "unknowns", "tokens"]
    entries = list(islice(_entries(preview), min(limit, len(preview.listing.tokens))))
    keys = [key for key in keys if any(key in entry for entry in entries)]
    titles = {"text": "entry", "unknowns": "unknowns removed", "tokens": "tokens saved"}
    _table([titles.get(key, key) for key in keys], [list(map(e.get, keys)) for e in entries])
    _table(
        ["held-out lines of", "tokens before", "after", " change", "unknown before", "after", ""],
        [
            [
                each.name,
                *each.effect.tokens,
                or_dash(each.effect.growth, lambda g: f"{signed(100 * g)}%" if g else "").rjust(7),
                *each.effect.unknown,
                ", ".join(each.remarks),
            ]
            for each in preview.corpora
        ],
    )
    _table(
        ["gold set", "boundary F1 before", "after", "morpheme F1 before", "after", ""],
        [
            [
                each.name,
                *_scores(each.effect.boundaries),
                *_scores(each.effect.morphemes),
                ", ".join(each.remarks),
            ]
            for each in preview.gold_sets
        ],
    )
    for each in preview.measured:
        _print_words(preview, each.name, each.effect.words, limit)


def _scores(f1: tuple[float | None, float | None]) -> tuple[str, str]:
    """Flush with the right of their headings."""
    from workbench.audit.morphology.scores import out_of_100

    return out_of_100(f1[0]).rjust(18), out_of_100(f1[1]).rjust(5)


def _print_words(preview: "Preview", name: str, changed: "ChangedWords", limit: int) -> None:
    from workbench.text.display import plain_text

    sides = list(zip((preview.before, preview.run), changed.cuts, strict=True))
    rows = [
        [
            changed.counts.item(row),
            *(
                " ".join(plain_text(run.tokenizer.surface(k)) for k in cut[row])
                for run, cut in sides
            ),
        ]
        for row in range(min(limit, len(changed)))
    ]
    if rows:
        output.write_line(f"{name}: {counted(len(changed), 'word')} cut differently")
    _table(["count", "before", "after"], rows)


def _table(headings: list[str], rows: list[list[Any]]) -> None:
    if rows:
        output.print_table(headings, rows)
        output.write_line("")
