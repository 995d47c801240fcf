"""The Audit view."""

from workbench.gui.session import Session
from workbench.gui.views.base import View, subviews
from workbench.gui.views.health import HealthPage
from workbench.gui.views.morphology.view import MorphologyPage


class AuditView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.morphology, self.health = MorphologyPage(session), HealthPage(session)
        self.pages = subviews((self.morphology, "Morphology"), (self.health, "Health"))
        self.addWidget(self.pages)

    def refresh(self) -> None:
        pass
