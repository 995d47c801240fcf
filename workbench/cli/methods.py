"""Commands that show a method at work: its steps, its stages, its normalizers, its examples."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click

from workbench.base.errors import WorkbenchError
from workbench.base.wording import percent
from workbench.cli import output
from workbench.cli.output import (
    json_option,
    open_project,
    open_run,
    progress_bar,
    project_argument,
    specials_option,
    tokenizer_argument,
)
from workbench.cli.settings import given_settings, settings_options
from workbench.tokenizer.settings import CHOICES


@click.command()
@project_argument
@tokenizer_argument
@click.option(
    "--at", "rank", default=1, show_default=True, help="The merge that is about to be made."
)
@click.option(
    "--best", default=10, show_default=True, type=click.IntRange(2, 10_000), help="Pairs to list."
)
@json_option
def step(path: Path, name: str, rank: int, best: int, as_json: bool) -> None:
    """Show one step of a merge run: the best pairs, why one wins, and the words."""
    from workbench.actions.stepping import replay
    from workbench.studies.step_reasons import reason
    from workbench.text.display import plain_text

    run = open_run(path, name)
    if run.origin.edits:
        raise WorkbenchError(run.origin.why_no_history)
    # Ranks are those that `merges` lists, where a transliterated twin has one of its own.
    twins = [*run.history.steps["twin"].tolist(), False]
    with progress_bar() as progress:
        replayed = replay(open_project(path), run, progress, best)
        if not 1 <= rank <= len(twins):
            raise WorkbenchError(
                f"--at goes from 1 to {len(twins)}, which is after the last merge."
            )
        state = replayed.stepper.at(twins[:rank].count(False) - 1, progress)
    spell, why = state.speller.spell, reason(state, run.settings)
    if twins[rank - 1]:
        why = f"This merge repeats in Cyrillic the one before it, which is shown. {why}"
    if as_json:
        candidates = [
            asdict(c) | dict(zip(("left", "right"), spell([c.left, c.right]), strict=True))
            for c in state.candidates
        ]
        words = [
            {"tokens": spell(w.ids), "count": w.count, "complete": w.complete} for w in state.words
        ]
        facts = {"rank": rank, "merges": len(twins) - 1, "tied": state.tied, "reason": why}
        output.print_json(
            facts | {"candidates": candidates, "words": words, "all_words": state.all_words}
        )
        return

    def shown(*ids: int) -> str:
        return " ".join(plain_text(state.speller.surface(token_id)) for token_id in ids)

    rows = [
        (shown(c.left), shown(c.right), c.count, c.score, "tied" * c.tied) for c in state.candidates
    ]
    output.print_table(["left", "right", "count", "score", "tied"], rows)
    output.write_line(f"\n{why}\n")
    whole = all(word.count.is_integer() for word in state.words)  # a corpus weight may not be
    standing = [(round(w.count) if whole else w.count, shown(*w.ids)) for w in state.words]
    output.print_table(["count", "word"], standing)


@click.command()
@project_argument
@tokenizer_argument
@click.argument("text")
@specials_option
@json_option
def pipeline(path: Path, name: str, text: str, specials: bool, as_json: bool) -> None:
    """Show a text after each stage, from normalizing to decoding, and what is lost."""
    from workbench.studies.stages import trace_stages
    from workbench.text.display import plain_text

    tokenizer = open_run(path, name).tokenizer
    stages = trace_stages(tokenizer, text, specials)
    columns = stages.columns
    ids = [token_id for column in columns for token_id in column.ids]
    inner = [token_id for column in columns if not column.template for token_id in column.ids]
    result: dict[str, Any] = {
        "original": text,
        "normalized": "".join(column.normalized for column in columns),
        "words": [word for column in columns for word in column.words],
        "tokens": tokenizer.spell(inner),
        "with_template": tokenizer.spell(ids),
        "ids": ids,
        "decoded": stages.decoded,
    }
    if as_json:
        aligned = [asdict(column) | {"lossy": column.lossy} for column in columns]
        output.print_json(result | {"losses": stages.losses, "columns": aligned})
        return
    rows = (
        (
            plain_text(column.original),
            plain_text(column.normalized),
            " ".join(plain_text(tokenizer.word_surface(word)) for word in column.words),
            " ".join(plain_text(tokenizer.surface(token_id)) for token_id in column.ids),
            " ".join(map(str, column.ids)),
            plain_text("".join(column.decoded)),
            "changed" * column.lossy,
        )
        for column in columns
    )
    output.print_table(["original", "normalized", "split", "cut", "ids", "decoded", ""], rows)
    output.write_line("\n" + " ".join([*stages.losses, stages.verdict]))


@click.command()
@project_argument
@click.argument("name", metavar="CORPUS")
@settings_options("normalize", "replacements")
@click.option(
    "--limit",
    default=5,
    show_default=True,
    type=click.IntRange(0),
    help="Changes to list for each.",
)
@json_option
def normalizers(path: Path, name: str, limit: int, as_json: bool, **options: Any) -> None:
    """Preview what each normalizer would change in a corpus; all of them unless told."""
    from workbench.actions import browsing, catalog
    from workbench.text.display import NO_FIGURE, plain_text
    from workbench.tokenizer.resolve import resolve

    project, given = open_project(path), given_settings(options)
    corpus, table = catalog.find_corpus(project, name), given.get("replacements", ())
    names = given.get("normalize", () if table else tuple(CHOICES["normalize"]))
    for each in (*({"normalize": (one,)} for one in names), {"replacements": table}):
        resolve(each)
    with progress_bar() as progress:
        effects = list(browsing.normalizer_effects(project, corpus, names, table, progress))
    if as_json:
        output.print_json([asdict(replace(e, changes=e.changes[:limit])) for e in effects])
        return
    for effect in effects:
        share = percent(effect.changed / effect.total) if effect.total else NO_FIGURE
        changed = f"{effect.changed:,} of {effect.total:,} {effect.unit} change ({share})"
        output.write_line(f"{effect.name}: {changed}. {effect.warning}".rstrip())
        if effect.changes[:limit]:
            rows = [
                (c.count, *map(plain_text, (c.old, c.new, c.before, c.after)), c.code_points)
                for c in effect.changes[:limit]
            ]
            output.print_table(["count", "from", "to", "example", "becomes", "code points"], rows)
        output.write_line("")
        if not effect.complete:
            output.print_notes(
                [f"The changes of {effect.name} were counted in the commonest words only."]
            )


@click.command()
@project_argument
@json_option
def examples(path: Path, as_json: bool) -> None:
    """Add the worked examples of papers and textbooks, creating the project if it is missing."""
    from workbench.actions import examples as worked
    from workbench.actions.catalog import opened_or_created

    with opened_or_created(path) as project, progress_bar() as progress:
        for example in worked.examples():
            worked.add_example(project, example, progress)
    rows = [(example.name, example.title) for example in worked.examples()]
    if as_json:
        output.print_json([{"name": name, "title": title} for name, title in rows])
    else:
        output.print_table(["tokenizer", "example"], rows)


COMMANDS = [step, pipeline, normalizers, examples]
