"""The command that writes a report."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from workbench.cli import output
from workbench.cli.audit import scoped
from workbench.cli.output import PATH, json_option, progress_bar
from workbench.core import WorkbenchError
from workbench.project import REPORT_SECTIONS, USUAL_SECTIONS, ReportRequest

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
@click.option("--title", default="", help="By default, it names the tokenizers.")
@click.option(
    "--section",
    "sections",
    multiple=True,
    type=click.Choice([*REPORT_SECTIONS, "all", "none"]),
    metavar="NAME",
    help=f"A section to follow the summary: {', '.join(REPORT_SECTIONS)}; or all, or none. "
    "Repeat it for each. By default, all but comparisons and sizes.",
)
@json_option
def report(
    project: Project,
    scope: AuditScope,
    out: Path,
    gold_sets: tuple[str, ...],
    title: str,
    sections: tuple[str, ...],
    as_json: bool,
) -> None:
    """Write the audit as one HTML file or a PDF, with a summary on its first page.

    JSON: `file`, and the number of `findings`.
    """
    from workbench.project import gather_report, report_destination

    chosen = REPORT_SECTIONS if "all" in sections else sections or USUAL_SECTIONS
    request = ReportRequest(title, chosen)
    with report_destination(project, out):
        try:
            from workbench.render import headless, write_report
        except ImportError as error:
            raise WorkbenchError(
                f"A report cannot be drawn: {error}. The README says which libraries Qt needs."
            ) from None
        headless()
        with progress_bar() as progress:
            gathered = gather_report(project, scope, gold_sets, progress, request=request)
            write_report(gathered, out, progress)
    result = {"file": str(out), "findings": len(gathered.findings)}
    output.print_result(as_json, result, f"Wrote {out}.")


COMMANDS = [report]
