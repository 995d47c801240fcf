"""Commands that measure tokenizers on corpora."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbench.cli import output
from workbench.cli.output import (
    json_option,
    limit_option,
    open_project,
    progress_bar,
    project_argument,
)

if TYPE_CHECKING:
    from workbench.analysis.audit import AuditScope, Scorecard
    from workbench.project import Project

_limit_option = limit_option(10, "Rows in each list.")


def scoped(command: Callable[..., None]) -> Callable[..., None]:
    """The arguments that say what to measure, handed on as a project and a scope."""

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
    def with_scope(
        path: Path,
        names: tuple[str, ...],
        corpora: tuple[str, ...],
        parallel: bool,
        held_out: bool,
        **rest: Any,
    ) -> None:

        project = open_project(path)
        command(project, project.scope(names, corpora, held_out, parallel), **rest)

    return with_scope


def _scorecard(scope: AuditScope) -> Scorecard:

    from workbench.analysis.audit import measure_scorecard

    with progress_bar() as progress:
        card = measure_scorecard(scope, progress)
    output.print_notes(card.notes)
    return card


@click.command()
@scoped
@click.option(
    "--metric",
    "keys",
    multiple=True,
    metavar="KEY",
    help="A figure to show, or “all”. Repeat it for each. JSON always holds all.",
)
@json_option
def audit(project: Project, scope: AuditScope, keys: tuple[str, ...], as_json: bool) -> None:
    """Score tokenizers on corpora, with warnings where a figure misleads.

    JSON: a list of `tokenizer`, `corpus`, every metric by its key (null where there is none),
    the 95% intervals `premium_low`, `premium_high`, `fertility_low` and `fertility_high`, `text`
    (held out, partly seen, seen, or maybe seen where the training text is unknown), `seen_share`,
    `reference`, `lines`, `words`, `characters`, `cuts`, `causes`, and `warnings` by metric.
    """
    from workbench.analysis.audit import Audit, metric_named

    for key in set(keys) - {"all"}:
        metric_named(key)
    output.show(Audit(_scorecard(scope), keys), as_json)


@click.command()
@scoped
@click.option("--metric", "key", default="tokens", metavar="KEY", help="The figure to explain.")
@_limit_option
@json_option
def why(project: Project, scope: AuditScope, key: str, limit: int, as_json: bool) -> None:
    """Rank the causes of the cuts, with the characters and words that cost most.

    JSON: a list of `tokenizer`, `corpus`, `cuts` and the ranked `causes`, each with `cause`,
    `total`, `items` (`text`, `total`, `about`) and `words` (`text`, `cost`, `occurrences`).
    """
    from workbench.analysis.audit import Why, metric_named

    metric = metric_named(key)
    output.show(Why(_scorecard(scope), metric), as_json, limit)


@click.command("findings")
@scoped
@json_option
def list_findings(project: Project, scope: AuditScope, as_json: bool) -> None:
    """Say in plain sentences what is wrong, worst first.

    JSON: a list of `tokenizer`, `corpus`, `kind`, `level`, `sentence` and `examples`.
    """
    from workbench.analysis.audit import Audit

    output.show(Audit(_scorecard(scope)).findings, as_json)


@click.command()
@scoped
@json_option
def baselines(project: Project, scope: AuditScope, as_json: bool) -> None:
    """Compare tokens, types and unknowns with bytes, characters, n-grams and words.

    JSON: a list of `corpus`, `name`, `tokens`, `types`, `unknown` and `baseline`, the most tokens
    first.
    """
    from workbench.analysis.audit import Baselines, measure_baselines

    card = _scorecard(scope)
    with progress_bar() as progress:
        rows = {each.name: measure_baselines(scope, card, each, progress) for each in scope.corpora}
    output.show(Baselines(rows), as_json)


@click.command()
@scoped
@_limit_option
@json_option
def variants(project: Project, scope: AuditScope, limit: int, as_json: bool) -> None:
    """Show what the corpus costs when it is spelled in other ways.

    JSON: a list of `tokenizer`, `corpus`, `variant`, `respelled` (how many words), `tokens_before`,
    `tokens`, `change`, `unknown_before`, `unknown`, `same_ids` and the `worst` words.
    """
    from workbench.analysis.audit import Variants, measure_variants

    with progress_bar() as progress:
        costs = measure_variants(scope, progress)
    output.show(Variants(costs), as_json, limit)


COMMANDS = [audit, why, list_findings, baselines, variants]
