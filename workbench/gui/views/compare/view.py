"""The Compare view."""

from workbench.gui.views.base import View, subviews
from workbench.gui.views.compare.corpora import CorporaPage
from workbench.gui.views.compare.page import Ticks
from workbench.gui.views.compare.sizes import SizesPage
from workbench.gui.views.compare.tokenizers import TokenizersPage
from workbench.gui.work.session import Session


class CompareView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        ticks = Ticks(session)
        self.tokenizers, self.corpora = TokenizersPage(session, ticks), CorporaPage(session, ticks)
        self.sizes = SizesPage(session, ticks)
        self.pages = subviews(
            (self.tokenizers, "Two tokenizers"),
            (self.corpora, "Two corpora"),
            (self.sizes, "Choose a size"),
        )
        self.addWidget(self.pages)

    def refresh(self) -> None:
        pass
