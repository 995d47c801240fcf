"""The Audit view."""

from PySide6.QtWidgets import QStackedWidget

from workbench.gui.views.audit.findings import FindingsPage
from workbench.gui.views.audit.health import HealthPage
from workbench.gui.views.audit.page import AuditPage
from workbench.gui.views.audit.scope_bar import ask_for_report
from workbench.gui.views.audit.scorecard import ScorecardPage
from workbench.gui.views.audit.state import AuditState
from workbench.gui.views.audit.variants import VariantsPage
from workbench.gui.views.base import subviews
from workbench.gui.views.morphology.view import MorphologyPage
from workbench.gui.work.session import Session
from workbench.project import measuring_command


class AuditView(QStackedWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        state = self.state = AuditState(session, self)
        self.findings, self.scorecard = FindingsPage(state), ScorecardPage(state)
        self.variants = VariantsPage(state)
        self.morphology, self.health = MorphologyPage(session), HealthPage(session)
        self.pages = subviews(
            (self.findings, "Findings"),
            (self.scorecard, "Scorecard"),
            (self.variants, "Spelling variants"),
            (self.morphology, "Morphology"),
            (self.health, "Health"),
        )
        self.addWidget(self.pages)

    def write_report(self) -> None:
        ask_for_report(self, self.state)

    def command(self) -> list[str] | None:
        """For the page that is shown, if it has a scope."""
        scope, page = self.state.scope(), self.pages.currentWidget()
        if not (isinstance(page, AuditPage) and scope.tokenizers and scope.corpora):
            return None
        tokenizers, corpora = ([x.name for x in each] for each in (scope.tokenizers, scope.corpora))
        held = scope.part == "held-out"
        return measuring_command(
            page.COMMAND, self.state.session.state.project, tokenizers, corpora, held
        )
