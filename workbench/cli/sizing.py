"""The command that helps to choose a size."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbench.base.wording import percent
from workbench.cli import output
from workbench.cli.output import (
    json_option,
    open_project,
    progress_bar,
    project_argument,
    tokenizer_argument,
)

if TYPE_CHECKING:
    from workbench.actions.sizing import SizeStudy
    from workbench.studies.size_curves import Curves


@click.command()
@project_argument
@tokenizer_argument
@click.option("--corpus", "corpora", multiple=True, help="By default, those it was trained on.")
@click.option("--gold", default="", help="A gold set of the project, for boundary F1.")
@click.option("--sizes", "listed", default="", help="The sizes to measure, such as 2000,4000,8k.")
@click.option(
    "--rare",
    default=5,
    show_default=True,
    type=click.IntRange(1, 1 << 62),
    help="An entry with fewer uses in the training text is rare.",
)
@click.option("--keep", "new_name", help="Save the suggested size under this name.")
@json_option
def sizes(
    path: Path,
    name: str,
    corpora: tuple[str, ...],
    gold: str,
    listed: str,
    rare: int,
    new_name: str | None,
    as_json: bool,
) -> None:
    """Measure a tokenizer at many sizes and suggest one. Ctrl-C ends a sweep early."""
    from workbench.actions import catalog, keeping, sizing

    project = open_project(path)
    parent = catalog.find_run(project, name)
    chosen = tuple(catalog.find_corpus(project, each) for each in corpora)
    request = sizing.Request(chosen, gold, rare, sizing.read_sizes(listed))
    if new_name is not None:
        keeping.check_name(project, new_name)
    with progress_bar() as progress:
        study = sizing.study_sizes(project, catalog.load_run(project, name), request, progress)
        size, _, reason = study.curves.suggestion
        kept = None if study.stopped else new_name
        if kept is not None:
            sizing.keep_size(project, parent, study, size, kept, progress)
    if as_json:
        output.print_json(_study_json(study) | {"tokenizer": name, "kept": kept})
        return
    _print_curves(study.curves)
    said = [f"Suggested size: {size:,}. {reason}", study.curves.morphology, *study.notes]
    said += (f"Warning: {warning}" for warning in study.warnings)
    if new_name is not None:
        said.append(f"Saved “{kept}”: {size:,} entries." if kept else "Nothing was saved.")
    output.write_line("\n" + "\n".join(filter(None, said)))


def _print_curves(curves: "Curves") -> None:
    from workbench.text.display import or_dash

    headings, points = ["size", "rare entries"], curves.points
    columns: list[list[Any]] = [
        [p.size for p in points],
        [or_dash(p.rare, percent) for p in points],
    ]
    for k, sample in enumerate(curves.samples):
        headings += [f"{sample.corpus}: per {sample.measure.unit}", "rare"]
        columns += [curves.rates(k).tolist(), [or_dash(p.rare_used[k], percent) for p in points]]
    if curves.morphology:
        headings.append("boundary F1")
        columns.append([point.boundary_f1 for point in points])
    output.print_table(headings, zip(*columns, strict=True))


def _study_json(study: "SizeStudy") -> dict[str, Any]:
    curves, points = study.curves, study.curves.points
    corpora = [
        {
            "corpus": sample.corpus,
            "held_out": sample.held_out,
            "exposure": sample.exposure.label,
            "seen_share": sample.exposure.share,
            "unit": sample.measure.unit,
            "units": sample.measure.units,
            "tokens": [point.tokens[k] for point in points],
            "tokens_per_unit": curves.rates(k).tolist(),
            "unknown": [point.unknown[k] for point in points],
            "rare": [point.rare_used[k] for point in points],
        }
        for k, sample in enumerate(curves.samples)
    ]
    return {
        "sizes": [point.size for point in points],
        "rare": [point.rare for point in points],
        "boundary_f1": [point.boundary_f1 for point in points] if curves.morphology else None,
        "baseline_f1": curves.baseline_f1,
        "corpora": corpora,
        "suggested": curves.suggestion._asdict(),
        "swept": bool(study.swept),
        "stopped": study.stopped,
        "notes": study.notes,
        "warnings": study.warnings,
    }
