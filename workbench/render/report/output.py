"""Writing a report, with or without a screen."""

import os
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from workbench.core.paths import replacing
from workbench.core.progress import Progress
from workbench.project.report import Report
from workbench.project.report_sections import REPORT_SECTIONS
from workbench.render.fonts import interface_font
from workbench.render.report import appendix, audit, provenance, studies, summary, vocabulary
from workbench.render.report.blocks import Block, Heading
from workbench.render.report.pages import pdf_pages
from workbench.render.report.web import web_page
from workbench.render.themes import on_paper

_SECTIONS: dict[str, Callable[[Report], Iterator[Block]]] = {
    "findings": audit.findings,
    "scorecard": audit.scorecard,
    "causes": audit.causes,
    "samples": audit.samples,
    "variants": audit.variants,
    "comparisons": partial(studies.studies, "comparisons"),
    "sizes": partial(studies.studies, "sizes"),
    "fairness": studies.fairness,
    "repairs": partial(studies.studies, "repairs"),
    "morphology": vocabulary.morphology,
    "health": vocabulary.health,
    "notes": vocabulary.verdicts,
    "figures": appendix.figures,
    "definitions": appendix.definitions,
}


@cache
def headless() -> QGuiApplication | None:
    """Start as much of Qt as drawing needs, unless it runs already."""
    if QGuiApplication.instance():
        return None
    # On Windows the offscreen platform finds no fonts, and the native one needs no screen.
    application = QGuiApplication(
        ["report", *(["-platform", "offscreen"] if os.name != "nt" else [])]
    )
    application.setFont(interface_font())
    return application


def write_report(report: Report, out: Path, progress: Progress) -> None:
    """A PDF or a web page, by the name's ending."""
    with on_paper():
        if out.suffix.lower() == ".pdf":
            data = pdf_pages(_blocks(report, progress), report.title, progress)
        else:
            data = web_page(_blocks(report, progress)).encode()
    with replacing(out) as scratch:
        scratch.write_bytes(data)


def _blocks(report: Report, progress: Progress) -> Iterator[Block]:
    """A section with nothing to say is left out."""
    yield from summary.summary(report)
    chosen = [key for key in REPORT_SECTIONS if key in report.sections]
    for done, key in enumerate(chosen):
        for number, block in enumerate(_SECTIONS[key](report)):
            progress.update("Drawing the report", done / len(chosen))
            if not number:
                yield Heading(REPORT_SECTIONS[key].title)
            yield block
    yield from provenance.methods(report)
    yield from provenance.sources(report)
