"""Choosing a report's title and sections, and writing it."""

from collections.abc import Collection
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from workbench.core import Progress, counted
from workbench.gui.views.audit.state import AuditState
from workbench.gui.widgets.basics import (
    ask_save_path,
    button,
    check_box,
    column,
    field,
    label,
    row,
    tip,
)
from workbench.gui.widgets.saving import suggested_path
from workbench.gui.work.tasks import Task
from workbench.project import (
    REPORT_KINDS,
    REPORT_SECTIONS,
    USUAL_SECTIONS,
    ReportRequest,
    gather_report,
    report_destination,
    usual_title,
)

_ALWAYS = "It opens with a one-page summary, and ends with methods and sources."


def ask_for_report(parent: QWidget, state: AuditState) -> None:
    if state.tokenizers and state.corpora:
        ReportDialog(parent, state).show()
    else:
        state.session.told.emit("Tick a tokenizer and a corpus first.", True)


class ReportDialog(QDialog):
    def __init__(self, parent: QWidget, state: AuditState) -> None:
        super().__init__(parent, modal=True)
        self.setWindowTitle("Write a report")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._state, self.session = state, state.session
        preferences = self.session.state.preferences
        self.title = field(usual_title([each.name for each in state.tokenizers]))
        self.title.setAccessibleName("Title")
        self.title.setMaxLength(200)
        self.title.setText(preferences.get("report title", ""))
        self.boxes = {key: check_box(each.title, False) for key, each in REPORT_SECTIONS.items()}
        grid, lacking = QGridLayout(), self._lacking()
        for number, (key, box) in enumerate(self.boxes.items()):
            box.setEnabled(key not in lacking)
            box.setToolTip(tip(lacking.get(key, REPORT_SECTIONS[key].about)))
            across, down = divmod(number, (len(self.boxes) + 1) // 2)
            grid.addWidget(box, down, across)
        self._wanted = set(preferences.get("report sections", USUAL_SECTIONS))
        self._tick(self._wanted)
        self.none = button("Summary only", lambda: self._tick(()), "quiet")
        everything = button("All", lambda: self._tick(REPORT_SECTIONS), "quiet")
        self.web = button("Web page…", lambda: self._write(".html"))
        self.pdf = button("Save as PDF…", lambda: self._write(".pdf"), "primary")
        subject = f"{counted(len(state.tokenizers), 'tokenizer')} on "
        subject += counted(len(state.corpora), "corpus", "corpora")
        parts = (
            label(f"Report: {subject}", scale=1.2, bold=True),
            label(_ALWAYS, "muted", wrap=True),
            row(label("Title"), self.title, grow=self.title),
            row(label("Sections", bold=True), None, self.none, everything),
            grid,
            row(None, button("Cancel", self.reject), self.web, self.pdf),
        )
        self.setLayout(column(*parts, gap=12, margin=16))
        self.pdf.setProperty("default", True)
        self.setMinimumWidth(540)

    def _lacking(self) -> dict[str, str]:
        """Why a section would be empty."""
        tokenizers, contents = self._state.tokenizers, self.session.state.contents
        lacking = {}
        if len(tokenizers) < 2:
            lacking["comparisons"] = "Tick a second tokenizer."
        if not (contents.parallel or any(each.balanced for each in tokenizers)):
            lacking["fairness"] = "Mark some corpora as translations of each other."
        if not any(each.origin.edits for each in tokenizers):
            lacking["repairs"] = "None of these tokenizers was edited."
        if not contents.gold_sets:
            lacking["morphology"] = "The project has no gold set."
        return lacking

    def _tick(self, keys: Collection[str]) -> None:
        self._wanted = set(keys)
        for key, box in self.boxes.items():
            box.setChecked(box.isEnabled() and key in keys)

    def _write(self, suffix: str) -> None:
        session, scope, known = self.session, self._state.scope(), self._state.known.measurements
        project, title = session.state.project, self.title.text()
        suggestion = suggested_path(self, title or f"{project.path.stem} report", suffix)
        kinds = {suffix: REPORT_KINDS[suffix]} | REPORT_KINDS
        if not (out := ask_save_path(self, "Write a report", suggestion, kinds)):
            return
        # A section that is empty today keeps its tick for another day.
        sections = [
            key
            for key, box in self.boxes.items()
            if (box.isChecked() if box.isEnabled() else key in self._wanted)
        ]
        session.remember("report title", title)
        session.remember("report sections", sections)

        def work(progress: Progress) -> Path:
            from workbench.render import write_report

            with report_destination(project, out):
                request = ReportRequest(title, sections)
                report = gather_report(project, scope, (), progress, known, request)
                write_report(report, out, progress)
            return out

        session.work_requested.emit()
        session.jobs.add(Task(work, session.written.emit, title=out.name))
        self.accept()
