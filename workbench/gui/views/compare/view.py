"""The pages that compare."""

from workbench.gui.views.compare.corpora import CorporaPage
from workbench.gui.views.compare.page import Ticks
from workbench.gui.views.compare.sizes import SizesPage
from workbench.gui.views.compare.tokenizers import TokenizersPage
from workbench.gui.work.session import Session


class ComparePages:
    def __init__(self, session: Session) -> None:
        ticks = Ticks(session)
        self.tokenizers, self.corpora = TokenizersPage(session, ticks), CorporaPage(session, ticks)
        self.sizes = SizesPage(session, ticks)
