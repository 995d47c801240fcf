"""The command that writes a report."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from workbench.cli import output
from workbench.cli.audit import scoped
from workbench.cli.output import PATH, json_option, progress_bar
from workbench.core import WorkbenchError

if TYPE_CHECKING:
    from workbench.analysis.audit import AuditScope
    from workbench.project import Project


@click.command()
@scoped
@click.option("--out", required=True, type=PATH, help="A file ending in .html or .pdf.")
@click.option(
    "--gold",
    "gold_sets",
    multiple=True,
    metavar="NAME",
    help="A gold set of the project to score against; by default all. Repeat it for each.",
)
@json_option
def report(
    project: Project, scope: AuditScope, out: Path, gold_sets: tuple[str, ...], as_json: bool
) -> None:
    """Write the audit as one HTML file or a PDF.

    JSON: `file`, and the number of `findings`.
    """
    from workbench.project import gather_report, report_destination

    with report_destination(project, out):
        try:
            from workbench.render import headless, write_report
        except ImportError as error:
            raise WorkbenchError(
                f"A report cannot be drawn: {error}. The README says which libraries Qt needs."
            ) from None
        headless()
        with progress_bar() as progress:
            gathered = gather_report(project, scope, gold_sets, progress)
            write_report(gathered, out, progress)
    result = {"file": str(out), "findings": len(gathered.findings)}
    output.print_result(as_json, result, f"Wrote {out}.")


COMMANDS = [report]
