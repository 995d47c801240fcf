"""Cuts against gold morphology."""

from workbench.gui.views.base import View


class MorphologyPage(View):
    def refresh(self) -> None:
        pass
