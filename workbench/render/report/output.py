"""Writing a report, with or without a screen."""

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from workbench.core.paths import replacing
from workbench.core.progress import Progress
from workbench.project.report import Report
from workbench.render.fonts import interface_font
from workbench.render.report import appendix, summary, vocabulary
from workbench.render.report.blocks import Block
from workbench.render.report.pages import pdf_pages
from workbench.render.report.web import web_page
from workbench.render.themes import on_paper

_SECTIONS = (
    summary.opening,
    summary.findings,
    summary.scorecard,
    summary.causes,
    summary.samples,
    summary.variants,
    vocabulary.morphology,
    vocabulary.health,
    vocabulary.verdicts,
    appendix.lesser_findings,
    appendix.figures,
    appendix.definitions,
    appendix.sources,
)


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

    def blocks() -> Iterator[Block]:
        for number, section in enumerate(_SECTIONS):
            for block in section(report):
                progress.update("Drawing the report", number / len(_SECTIONS))
                yield block

    with on_paper():
        if out.suffix.lower() == ".pdf":
            data = pdf_pages(blocks(), summary.title(report), progress)
        else:
            data = web_page(blocks()).encode()
    with replacing(out) as scratch:
        scratch.write_bytes(data)
