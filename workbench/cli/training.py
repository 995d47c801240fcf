"""Commands that make runs and show how they went."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbench.cli import output
from workbench.cli.guide_options import guide_options, take_guide
from workbench.cli.output import (
    json_option,
    name_option,
    open_project,
    progress_bar,
    project_argument,
    tokenizer_argument,
)
from workbench.cli.settings import WithSettings, given_settings
from workbench.core import WorkbenchError

if TYPE_CHECKING:
    from workbench.project import Project


_corpus_option = click.option(
    "--corpus",
    "corpora",
    multiple=True,
    metavar="NAME[:WEIGHT]",
    help="A corpus to train on; by default every training corpus. Repeat it for each.",
)


@click.command(cls=WithSettings)
@project_argument
@name_option
@_corpus_option
@click.option("--like", metavar="TOKENIZER", help="Start from that run's settings and corpora.")
@guide_options
@click.option("--no-guide", is_flag=True, help="With --like: leave out that run's guide.")
@json_option
def train(
    path: Path,
    new_name: str,
    corpora: tuple[str, ...],
    like: str | None,
    no_guide: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Train a tokenizer. Ctrl-C stops the run and keeps what there is.

    JSON: a tokenizer, with `merges`, their number, and `seconds`.
    """
    project = open_project(path)
    guide = take_guide(options)
    if no_guide and (guide.sources or guide.affixes):
        raise WorkbenchError("Give either --guide or --no-guide, not both.")
    weights, given = parse_weights(project, corpora), given_settings(options)
    with progress_bar():
        kept = project.train(
            new_name, weights, like=like, guide=False if no_guide else guide, **given
        )
    said = f"Trained “{new_name}”: {kept.run.size:,} entries."
    if kept.run.balanced:
        said += " The command fairness shows what each language pays."
    output.print_result(as_json, kept.to_json(), said)


def parse_weights(project: Project, corpora: tuple[str, ...]) -> dict[str, float]:

    from workbench.core import as_stored

    names = {corpus.name for corpus in project.corpora}
    weights = {}
    for text in corpora:
        whole = as_stored(text, names) in names or ":" not in text
        name, weight = (text, "1") if whole else text.rsplit(":", 1)
        name = as_stored(name, names)
        if name in weights:
            raise WorkbenchError(f"The corpus “{name}” is named twice. Use a weight: {name}:2.")
        try:
            weights[name] = float(weight)
        except ValueError:
            raise WorkbenchError(
                f"The weight in “{text}” is not a number, as in {name}:2."
            ) from None
    return weights


@click.command()
@project_argument
@tokenizer_argument
@click.option("--size", required=True, type=int, help="The size to cut the run to.")
@name_option
@json_option
def shrink(path: Path, name: str, size: int, new_name: str, as_json: bool) -> None:
    """Keep the first merges of a run, or of an imported BPE, as a new tokenizer.

    JSON: a tokenizer, with its `parent`.
    """
    with progress_bar():
        kept = open_project(path).shrink(name, new_name, size)
    output.show(kept, as_json)


@click.command()
@project_argument
@tokenizer_argument
@json_option
def show(path: Path, name: str, as_json: bool) -> None:
    """Show a run's settings, corpora and notes, and Unigram's rounds.

    JSON: a tokenizer, with `unicode_version`, `stages` (in words) and `rounds` (`size`,
    `log_likelihood`, `tokens`, and `pruned`, the round's 200 costliest pieces with their losses).
    """
    from workbench.analysis.inspection import Description

    tokenizers = open_project(path).tokenizers
    output.show(Description(tokenizers[name], tokenizers.load(name)), as_json)


@click.command()
@project_argument
@tokenizer_argument
@json_option
def merges(path: Path, name: str, as_json: bool) -> None:
    """List a run's merges in order.

    JSON: a list of `rank`, `left`, `right`, `token`, `count`, `score`, `tied`, and `twin` for a
    merge that repeats the one before it in Cyrillic. Typed and imported merges have null counts and
    scores. Those of a parity run have the `language` that they served.
    """
    from workbench.analysis.inspection import MergeListing

    run = open_project(path).tokenizers.load(name)
    if not run.learned_by_merges:
        raise WorkbenchError(
            f"“{name}” is a {run.settings.algorithm} tokenizer, which has no merges. "
            "The command vocab lists its entries."
        )
    output.show(MergeListing(run), as_json)


@click.command()
@project_argument
@tokenizer_argument
@json_option
def fairness(path: Path, name: str, as_json: bool) -> None:
    """Show what each language of a run pays, and what it would pay without the balance.

    JSON: `worst_over_best` and `unbalanced_worst_over_best` (null without a parallel set);
    `languages` (`language`, `parallel`, `weight`, `cost`, `entries`, `unbalanced_cost`,
    `unbalanced_entries`); `balance`, `unit`, `lines` and `warnings`.
    """
    with progress_bar():
        result = open_project(path).fairness(name)
    output.show(result, as_json, tokenizer=name)


@click.command("try")
@project_argument
@click.option(
    "--algorithm", "algorithms", multiple=True, metavar="NAME", help="Repeat it for each."
)
@click.option("--size", "sizes", multiple=True, type=int, metavar="N", help="Repeat it for each.")
@click.option(
    "--balance",
    "balances",
    multiple=True,
    metavar="BALANCE",
    help="As in train. Repeat it for each.",
)
@_corpus_option
@click.option("--preset", metavar="PRESET", help="For the other settings.")
@click.option("--like", metavar="TOKENIZER", help="Take the other settings and corpora from it.")
@click.option("--gold", default="", help="A gold set of the project, for boundary F1.")
@json_option
def try_several(
    path: Path,
    algorithms: tuple[str, ...],
    sizes: tuple[int, ...],
    balances: tuple[str, ...],
    corpora: tuple[str, ...],
    preset: str | None,
    like: str | None,
    gold: str,
    as_json: bool,
) -> None:
    """Train and save every combination, and compare them. Ctrl-C keeps the finished ones.

    JSON: `runs` (`name`, `algorithm`, `size`, `balance`, `cost`, `unknown_share`,
    `worst_over_best`, `boundary_f1`); `unit`, `baseline_f1`, `stopped` and `warnings`.
    """
    from workbench.analysis.compare import plan_trials
    from workbench.project import run_trials
    from workbench.training import resolve

    project = open_project(path)
    if preset and like:
        raise WorkbenchError("Give either --preset or --like, not both.")
    weights, guide = parse_weights(project, corpora), None
    base = resolve({"preset": preset or "default"})
    if like:
        model = project.tokenizers.load(like)
        if not model.origin.made_here:
            raise WorkbenchError(f"“{like}” was imported, so its training is not known.")
        base, guide = model.settings, model.guide
        weights = weights or {c.name: w for c, w in model.weighted_corpora(list(project.corpora))}
    planned = plan_trials(base, algorithms, sizes, balances)
    with progress_bar() as progress:
        result = run_trials(project, planned, weights, progress, gold, guide)
    output.show(result, as_json)


COMMANDS = [train, try_several, fairness, shrink, show, merges]
