"""The Mend view."""

from workbench.gui.views.base import View


class MendView(View):
    def refresh(self) -> None:
        pass
