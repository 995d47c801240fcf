"""Commands that compare tokenizers, corpora and sizes."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbench.base.errors import WorkbenchError
from workbench.base.wording import percent
from workbench.cli import output
from workbench.cli.output import (
    json_option,
    open_project,
    progress_bar,
    project_argument,
    tokenizer_argument,
)
from workbench.cli.sizing import sizes

if TYPE_CHECKING:
    from workbench.studies.comparison import Comparison, SharedWords
    from workbench.tokenizer.tokenizer import Tokenizer

_limit_option = click.option(
    "--limit", default=20, show_default=True, type=click.IntRange(0), help="Rows to list."
)
_SIDES = ("shared", "only_first", "only_second")


def _shown(tokenizer: "Tokenizer", ids: Sequence[int]) -> str:
    from workbench.studies.comparison import cut_surfaces
    from workbench.text.display import plain_text

    return " ".join(map(plain_text, cut_surfaces(tokenizer, ids)))


def _say(sentences: Iterable[str], warnings: Iterable[str]) -> None:
    for line in (*filter(None, sentences), *(f"Warning: {warning}" for warning in warnings), ""):
        output.write_line(line)


@click.command()
@project_argument
@click.argument("first")
@click.argument("second")
@click.option("--corpus", "corpus_name", help="The corpus; needed if the project has several.")
@click.option(
    "--held-out/--all-lines",
    default=None,
    help="The lines to measure. By default the held-out ones, if training left them out.",
)
@click.option(
    "--seed", default=0, show_default=True, type=click.IntRange(0), help="For resampling."
)
@click.option(
    "--resamples",
    default=2000,
    show_default=True,
    type=click.IntRange(100, 1_000_000),
    help="How often the lines are resampled.",
)
@_limit_option
@json_option
def compare(
    path: Path,
    first: str,
    second: str,
    corpus_name: str | None,
    held_out: bool | None,
    seed: int,
    resamples: int,
    limit: int,
    as_json: bool,
) -> None:
    """Compare two tokenizers: their entries, their tokens on a corpus, the words that differ."""
    from workbench.actions import catalog, comparing
    from workbench.text.display import plain_text

    project = open_project(path)
    corpora = [corpus.name for corpus in catalog.list_contents(project).corpora]
    if corpus_name is None and len(corpora) != 1:
        remedy = f"Name one with --corpus: {', '.join(corpora)}." if corpora else "Add one first."
        raise WorkbenchError(f"The comparison needs a corpus. {remedy}")
    corpus = catalog.find_corpus(project, corpora[0] if corpus_name is None else corpus_name)
    with progress_bar() as progress:
        ours, theirs = ((name, catalog.load_run(project, name)) for name in (first, second))
        result = comparing.compare_tokenizers(
            project, ours, theirs, corpus, held_out, progress, seed, resamples
        )
    if as_json:
        output.print_json(_comparison_json(result, limit) | {"seed": seed, "resamples": resamples})
        return
    _say([result.sentence, result.basis], result.warnings)
    found, (shared, *own), units = result.differences, result.entries.sizes, result.measure.units
    output.print_table(
        ["tokenizer", "tokens", f"per {result.measure.unit}", "unknown", "shared entries", "own"],
        (
            (name, usage.tokens, usage.tokens / units, usage.unknown, shared, entries)
            for name, usage, entries in zip(result.names, found.usage, own, strict=True)
        ),
    )
    if any(result.entries.repeats) or result.entries.marking == "none":
        output.write_line(result.matching)
    rows = [
        (
            int(effect),
            int(found.counts[row]),
            plain_text(found.words[row][:60]),
            *(_shown(r.tokenizer, c[row]) for r, c in zip(result.runs, found.cuts, strict=True)),
        )
        for row, effect in enumerate(found.effects[:limit])
    ]
    if rows:
        output.write_line("")
        output.print_table(["difference", "count", "word", first, second], rows)


def _comparison_json(result: "Comparison", limit: int) -> dict[str, Any]:
    found, entries, keys = result.differences, result.entries, ("first", "second")
    spell = [run.tokenizer.spell for run in result.runs]

    def listed(side: int) -> list[dict[str, Any]]:
        return [
            {
                key: spell[k]([ids[row]])[0] if ids[row] >= 0 else None
                for k, (key, ids) in enumerate(zip(keys, entries.ids, strict=True))
            }
            for row in result.entry_rows(side)[:limit].tolist()
        ]

    sides = {
        key: {
            "tokenizer": result.names[k],
            "tokens": found.usage[k].tokens,
            "unknown": found.usage[k].unknown,
            "unknown_characters": found.usage[k].swallowed,
            "exposure": result.exposures[k].label,
            "seen_share": result.exposures[k].share,
            "repeated_entries": entries.repeats[k],
        }
        for k, key in enumerate(keys)
    }
    words = [
        {"word": found.words[row], "count": int(found.counts[row]), "difference": effect}
        | {key: spell[k](found.cuts[k][row]) for k, key in enumerate(keys)}
        for row, effect in enumerate(found.effects[:limit].tolist())
    ]
    interval = asdict(result.interval) if result.interval else None
    if interval and result.relative is None:
        interval |= {"relative_low": None, "relative_high": None}
    return sides | {
        "corpus": result.corpus,
        "held_out": result.held_out,
        "lines": result.lines,
        "difference": result.difference,
        "relative": result.relative,
        "interval": interval,
        "sentence": result.sentence,
        "warnings": result.warnings,
        "entries": dict(zip(_SIDES, entries.sizes, strict=True)) | {"marking": entries.marking},
        "listed_entries": {key: listed(side) for side, key in enumerate(_SIDES)},
        "differing_words": len(found.words),
        "words": words,
    }


@click.command()
@project_argument
@tokenizer_argument
@click.argument("other", metavar="[TOKENIZER]", required=False)
@click.option("--corpus", "corpus_names", multiple=True, help="Give two, in the tokenizers' order.")
@click.option(
    "--threshold",
    default=0,
    type=click.IntRange(0, 1 << 62),
    help="In each corpus, undo the BPE merges that it uses fewer times than this.",
)
@click.option(
    "--transliterate/--no-transliterate",
    default=None,
    help="Pair Cyrillic with Latin spellings (ISO 9). By default, if one corpus is in Cyrillic.",
)
@click.option("--capitalized", is_flag=True, help="Only words with a capital, as names have.")
@_limit_option
@json_option
def consistency(
    path: Path,
    name: str,
    other: str | None,
    corpus_names: tuple[str, ...],
    limit: int,
    as_json: bool,
    **options: Any,
) -> None:
    """Show how consistently the words that two corpora share are cut."""
    from workbench.actions import catalog, comparing
    from workbench.text.display import plain_text

    project = open_project(path)
    if len(corpus_names) != 2:
        raise WorkbenchError("Name two corpora, each with --corpus.")
    first, second = (catalog.find_corpus(project, each) for each in corpus_names)
    with progress_bar() as progress:
        ours = (name, catalog.load_run(project, name))
        theirs = ours if other is None else (other, catalog.load_run(project, other))
        result = comparing.compare_corpora(
            project, (first, second), (ours, theirs), progress, **options
        )
    found = result.found
    differing = range(min(limit, int((~found.alike).sum())))
    if as_json:
        output.print_json(_consistency_json(result, differing))
        return
    shares = {"By occurrence": found.by_occurrence, "Of the words that are cut": found.among_cut}
    figures = [
        f"{title}: {percent(share)}." for title, share in shares.items() if share is not None
    ]
    _say([result.sentence, " ".join(figures), *result.notes], result.warnings)
    sides = list(zip(found.sides, result.tokenizers, strict=True))
    rows = [
        (
            plain_text(found.sides[0].words[row][:60]),
            *(cell for s, t in sides for cell in (int(s.counts[row]), _shown(t, s.cuts[row]))),
        )
        for row in differing
    ]
    if rows:
        output.print_table(["word", "count", first.name, "count", second.name], rows)


def _consistency_json(result: "SharedWords", rows: range) -> dict[str, Any]:
    found = result.found
    sides = list(zip(("first", "second"), found.sides, result.tokenizers, strict=True))
    words = [
        {
            key: {"word": s.words[row], "count": int(s.counts[row]), "tokens": t.spell(s.cuts[row])}
            for key, s, t in sides
        }
        for row in rows
    ]
    return {
        "corpora": result.corpora,
        "tokenizers": result.names,
        "threshold": result.threshold,
        "transliterated": result.transliterated,
        "shared": len(found.alike),
        "alike": int(found.alike.sum()),
        "unreadable": found.unreadable,
        "by_type": found.by_type,
        "by_occurrence": found.by_occurrence,
        "among_cut": found.among_cut,
        "sentence": result.sentence,
        "notes": result.notes,
        "warnings": result.warnings,
        "words": words,
    }


COMMANDS = [compare, consistency, sizes]
