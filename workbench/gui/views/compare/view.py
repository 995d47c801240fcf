"""The Compare view."""

from workbench.gui.views.base import View


class CompareView(View):
    def refresh(self) -> None:
        pass
