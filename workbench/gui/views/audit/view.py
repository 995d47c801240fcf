"""The pages that show one audit."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from workbench.gui.views.audit.findings import FindingsPage
from workbench.gui.views.audit.report_dialog import ask_for_report
from workbench.gui.views.audit.scorecard import ScorecardPage
from workbench.gui.views.audit.state import AuditState
from workbench.gui.views.audit.variants import VariantsPage
from workbench.gui.work.session import Session
from workbench.project import measuring_command


class AuditPages(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__()
        state = self.state = AuditState(session, self)
        self.findings, self.scorecard = FindingsPage(state), ScorecardPage(state)
        self.variants = VariantsPage(state)

    def write_report(self, parent: QWidget) -> None:
        ask_for_report(parent, self.state)

    def command(self) -> list[str] | None:
        """For the page that is shown, if it is one of these."""
        scope = self.state.scope()
        shown = [
            page for page in (self.findings, self.scorecard, self.variants) if page.isVisible()
        ]
        if not (shown and scope.tokenizers and scope.corpora):
            return None
        tokenizers, corpora = ([x.name for x in each] for each in (scope.tokenizers, scope.corpora))
        project, held = self.state.session.state.project, scope.part == "held-out"
        return measuring_command(shown[0].COMMAND, project, tokenizers, corpora, held)
