"""The Audit view."""

from PySide6.QtWidgets import QStackedWidget

from workbench.gui.session import Session
from workbench.gui.views.audit.findings import FindingsPage
from workbench.gui.views.audit.scorecard import ScorecardPage
from workbench.gui.views.audit.state import AuditState
from workbench.gui.views.audit.variants import VariantsPage
from workbench.gui.views.base import subviews
from workbench.gui.views.health import HealthPage
from workbench.gui.views.morphology.view import MorphologyPage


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
