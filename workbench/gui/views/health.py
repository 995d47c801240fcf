"""The health of a vocabulary's entries."""

from workbench.gui.views.base import View


class HealthPage(View):
    def refresh(self) -> None:
        pass
