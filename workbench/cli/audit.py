"""Commands that measure tokenizers on corpora."""

from collections.abc import Callable
from dataclasses import asdict
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbench.base.errors import WorkbenchError, unknown_name
from workbench.cli import output
from workbench.cli.output import PATH, json_option, open_project, progress_bar, project_argument

if TYPE_CHECKING:
    from workbench.actions.auditing import Scope
    from workbench.audit.scorecard import Cell, Scorecard

_USUAL = ("tokens", "premium", "types", "unknown", "fertility", "characters_per_token")
_limit_option = click.option(
    "--limit", default=10, show_default=True, type=click.IntRange(0), help="Rows in each list."
)


def _scoped(command: Callable[..., None]) -> Callable[..., None]:
    """The arguments that say what to measure, handed on as one `Scope`."""

    @project_argument
    @click.argument("names", metavar="TOKENIZER...", nargs=-1, required=True)
    @click.option(
        "--corpus",
        "corpora",
        multiple=True,
        metavar="NAME",
        help="A corpus to measure on; by default all. Repeat it for each.",
    )
    @click.option("--parallel", is_flag=True, help="They are translations of the first corpus.")
    @click.option("--held-out", is_flag=True, help="Measure only the held-out lines.")
    @wraps(command)
    def scoped(
        path: Path,
        names: tuple[str, ...],
        corpora: tuple[str, ...],
        parallel: bool,
        held_out: bool,
        **rest: Any,
    ) -> None:
        from workbench.actions.auditing import choose

        project = open_project(path)
        command(
            choose(project, names, corpora, "held-out" if held_out else "all", parallel), **rest
        )

    return scoped


def _scorecard(scope: "Scope") -> "Scorecard":
    from workbench.actions.auditing import scorecard

    with progress_bar() as progress:
        card = scorecard(scope, progress)
    output.print_notes(card.notes)
    return card


def _names(cell: "Cell") -> dict[str, Any]:
    return {"tokenizer": cell.tokenizer, "corpus": cell.corpus, "text": cell.exposure.label}


@click.command()
@_scoped
@click.option(
    "--metric",
    "keys",
    multiple=True,
    metavar="KEY",
    help="A figure to show, or “all”. Repeat it for each. JSON always holds all.",
)
@json_option
def audit(scope: "Scope", keys: tuple[str, ...], as_json: bool) -> None:
    """Score tokenizers on corpora, with warnings where a figure misleads."""
    from workbench.audit.cautions import own_cautions, shared_cautions
    from workbench.audit.metrics import METRICS, compared_by, metrics_of
    from workbench.text.display import NO_FIGURE

    for key in set(keys) - {*METRICS, "all"}:
        raise unknown_name("metric", key, METRICS)
    card = _scorecard(scope)
    if as_json:
        output.print_json([_cell_json(card, cell) for cell in card.cells.values()])
        return
    usual = [m for key in _USUAL for m in metrics_of(card) if m.key == key]
    metrics = metrics_of(card) if "all" in keys else [METRICS[key] for key in keys] or usual
    metrics = list(dict.fromkeys(each for m in metrics for each in (compared_by(m), m)))
    rows, notes = [], dict[str, list[str]]()
    for cell in card.cells.values():
        found = dict.fromkeys(t for m in metrics for t in own_cautions(card, cell, m.key))
        for text in found:
            notes.setdefault(text, []).append(f"{cell.tokenizer} on {cell.corpus}")
        values = (NO_FIGURE if (v := m.value(card, cell)) is None else v for m in metrics)
        rows.append(
            [cell.tokenizer, cell.corpus, str(cell.exposure), *values, "!" if found else ""]
        )
    output.print_table(["tokenizer", "corpus", "text", *(m.key for m in metrics), ""], rows)
    output.print_notes(f"{', '.join(cells)}: {text}" for text, cells in notes.items())
    warned = [m.key for m in metrics if keys or m.key in ("tokens", "premium")]
    output.print_notes(dict.fromkeys(text for key in warned for text in shared_cautions(card, key)))


def _cell_json(card: "Scorecard", cell: "Cell") -> dict[str, Any]:
    from workbench.audit.cautions import own_cautions, shared_cautions
    from workbench.audit.metrics import METRICS, metrics_of

    measured = cell.measured
    warnings = {
        metric.key: found
        for metric in metrics_of(card)
        if (found := own_cautions(card, cell, metric.key) + shared_cautions(card, metric.key))
    }
    return {
        **_names(cell),
        **{key: metric.value(card, cell) for key, metric in METRICS.items()},
        "seen_share": cell.exposure.share,
        "reference": card.parallel[0] if cell.corpus in card.parallel else None,
        "lines": measured.lines,
        "words": cell.words,
        "characters": measured.totals["characters"],
        "cuts": measured.totals["cuts"],
        "causes": dict(measured.causes),
        "warnings": warnings,
    }


@click.command()
@_scoped
@click.option("--metric", "key", default="tokens", metavar="KEY", help="The figure to explain.")
@_limit_option
@json_option
def why(scope: "Scope", key: str, limit: int, as_json: bool) -> None:
    """Rank the causes of the cuts, with the characters and words that cost most."""
    from workbench.audit.cautions import general_caution
    from workbench.audit.evidence import TOPICS, evidence, topics_for
    from workbench.audit.metrics import METRICS, compared_by
    from workbench.text.display import plain_text

    if key not in METRICS:
        raise unknown_name("metric", key, METRICS)
    card, metric, listed = _scorecard(scope), METRICS[key], []
    for cell in card.cells.values():
        found = [evidence(cell.measured, t) for t in topics_for(cell.measured, metric.topic)]
        causes = [
            {
                "cause": each.topic,
                "total": each.total,
                "items": [
                    {"text": item.label, "total": item.total, "about": item.about}
                    for item in each.items[:limit]
                ],
                "words": [word._asdict() for word in each.words[:limit]],
            }
            for each in found
        ]
        listed.append(_names(cell) | {"cuts": cell.measured.totals["cuts"], "causes": causes})
        if as_json:
            continue
        shown = dict.fromkeys([compared_by(metric), metric])
        figures = ", ".join(f"{m.title.lower()} {m.text(card, cell)}" for m in shown)
        output.write_line(
            f"{cell.tokenizer} on {cell.corpus}: {figures}, "
            f"with {cell.measured.totals['cuts']:,} cuts inside words\n"
        )
        for each in (each for each in found if each.total):
            topic = TOPICS[each.topic]
            output.write_line(f"{topic.title}: {each.total:,}. {topic.meaning}")
            items = (f"{item.label} ({item.total:,})" for item in each.items[:limit])
            words = (f"{plain_text(w.text[:30])} ({w.cost:,})" for w in each.words[:limit])
            for line in filter(None, ("  ".join(items), "  ".join(words))):
                output.write_line(f"    {line}")
        output.write_line("")
    if as_json:
        output.print_json(listed)
    elif compared_by(metric) is not metric:
        output.print_notes([general_caution(key)])


@click.command("findings")
@_scoped
@json_option
def list_findings(scope: "Scope", as_json: bool) -> None:
    """Say in plain sentences what is wrong, worst first."""
    from workbench.audit.findings import findings
    from workbench.text.display import plain_text, without_isolates

    found = findings(_scorecard(scope))
    if as_json:
        output.print_json(
            [
                _names(each.cell)
                | {"kind": each.kind, "level": each.level, "examples": each.examples}
                | {"sentence": without_isolates(each.sentence)}
                for each in found
            ]
        )
        return
    for each in found:
        words = "  ".join(plain_text(word[:30]) for word in each.examples)
        sentence = without_isolates(each.sentence)
        output.write_line(f"[{each.level}] {sentence}" + f"\n    {words}" * bool(words))
    if not found:
        output.write_line("Nothing is unknown, lost or broken, and few words are shredded.")


@click.command()
@_scoped
@json_option
def baselines(scope: "Scope", as_json: bool) -> None:
    """Compare tokens, types and unknowns with bytes, characters, n-grams and words."""
    from workbench.actions import auditing
    from workbench.text.display import NO_FIGURE

    card = _scorecard(scope)
    with progress_bar() as progress:
        rows = [
            {"corpus": corpus.name, **asdict(row)}
            for corpus in scope.corpora
            for row in auditing.baselines(scope, card, corpus, progress)
        ]
    if as_json:
        output.print_json(rows)
        return
    rows = [row | {"unknown": NO_FIGURE} if row["unknown"] is None else row for row in rows]
    output.print_table(
        ["corpus", "cut by", "tokens", "types", "held-out unknown", ""],
        ([*list(row.values())[:-1], "baseline" if row["baseline"] else ""] for row in rows),
    )


@click.command()
@_scoped
@_limit_option
@json_option
def variants(scope: "Scope", limit: int, as_json: bool) -> None:
    """Show what the corpus costs when it is spelled in other ways."""
    from workbench.actions import auditing

    with progress_bar() as progress:
        found = auditing.variants(scope, progress)
    rows = [(*names, cost) for names, costs in found.items() for cost in costs]
    if as_json:
        output.print_json(
            [
                {"tokenizer": tokenizer, "corpus": corpus, **vars(cost), "change": cost.change}
                | {"variant": cost.variant.key, "worst": [w._asdict() for w in cost.worst[:limit]]}
                for tokenizer, corpus, cost in rows
            ]
        )
        return
    output.print_table(
        ["tokenizer", "corpus", "variant", "respelled", "tokens", "unknown", "change"],
        (
            (*names, cost.variant.key, cost.respelled, cost.tokens, cost.unknown, cost.verdict)
            for *names, cost in rows
            if cost.respelled
        ),
    )
    output.print_notes(
        f"{tokenizer} on {corpus}, {cost.variant.key}: {cost.caution}"
        for tokenizer, corpus, cost in rows
        if cost.caution
    )


@click.command("parallel")
@project_argument
@click.argument("names", metavar="[CORPUS]...", nargs=-1)
@click.option("--clear", is_flag=True, help="Mark no corpus as parallel.")
@json_option
def mark_parallel(path: Path, names: tuple[str, ...], clear: bool, as_json: bool) -> None:
    """Mark corpora as translations of the first, or list those that are."""
    from workbench.actions import catalog, parallel

    if names and clear:
        raise WorkbenchError("Name the parallel corpora or give --clear, not both.")
    project = open_project(path)
    if names or clear:
        parallel.mark_parallel(project, names)
    contents = catalog.list_contents(project)
    marked = [corpus.name for corpus in contents.parallel_first()[: len(contents.parallel)]]
    sentence = (
        f"Parallel to {marked[0]}: {', '.join(marked[1:])}." if marked else "None is parallel."
    )
    output.print_result(as_json, {"corpora": marked}, sentence)


@click.command()
@_scoped
@click.option("--out", required=True, type=PATH, help="A file ending in .html or .pdf.")
@click.option(
    "--gold",
    "gold_sets",
    multiple=True,
    metavar="NAME",
    help="A gold set of the project to score against; by default all. Repeat it for each.",
)
@json_option
def report(scope: "Scope", out: Path, gold_sets: tuple[str, ...], as_json: bool) -> None:
    """Write the audit as one HTML file or a PDF."""
    from workbench.actions import reporting

    reporting.check_destination(scope.project, out)
    try:
        from workbench.render.report.output import headless, write_report
    except ImportError as error:
        raise WorkbenchError(
            f"A report cannot be drawn: {error}. The README says which libraries Qt needs."
        ) from None
    headless()
    with progress_bar() as progress:
        gathered = reporting.gather(scope, gold_sets, progress)
        write_report(gathered, out, progress)
    result = {"file": str(out), "findings": len(gathered.findings)}
    output.print_result(as_json, result, f"Wrote {out}.")


COMMANDS = [audit, why, list_findings, baselines, variants, mark_parallel, report]
