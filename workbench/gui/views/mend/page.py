"""What every page of controls in the Mend view does."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QLineEdit

from workbench.editing import EditRequest
from workbench.gui.views.mend.controls import CorpusChoice
from workbench.gui.widgets.basics import Item, column, field, row
from workbench.gui.work.session import Session


class EditPage(QFrame):
    changed = Signal()
    submitted = Signal()

    title = heading = about = ""
    optional: tuple[str, ...] = ()  # the reasons of the changes that can be left out
    shows: tuple[str, ...] = ()  # the fields of a request that its controls stand for
    shows_first: tuple[str, ...] = ()  # those of which it has room for one item

    def __init__(self) -> None:
        super().__init__()
        self.left_out: dict[int | str, None] = {}  # ids to keep, or spellings not to add
        self.besides = EditRequest()  # the rest of an edit that another view proposed

    def request(self) -> EditRequest:
        left, asked = list(self.left_out), self._asked()
        own = {name: getattr(asked, name) for name in self.shows}
        own |= {name: own[name] + getattr(self.besides, name) for name in self.shows_first}
        return replace(
            self.besides,
            **own,
            with_dependents=True,
            keep_ids=tuple(each for each in left if isinstance(each, int)),
            skip=tuple(each for each in left if isinstance(each, str)),
        )

    def suits(self, request: EditRequest) -> bool:
        return not replace(EditRequest(), **{k: getattr(request, k) for k in self.shows}).is_empty

    def fill(self, request: EditRequest) -> None:
        """So that the page asks for the request, even for the parts that it has no control for."""
        self._fill(request)
        self.left_out = dict.fromkeys([*request.keep_ids, *request.skip])
        rest = {name: getattr(EditRequest(), name) for name in self.shows}
        rest |= {name: getattr(request, name)[1:] for name in self.shows_first}
        self.besides = replace(request, **rest)

    def _fill(self, request: EditRequest) -> None:
        raise NotImplementedError

    def _asked(self) -> EditRequest:
        raise NotImplementedError

    @property
    def ending(self) -> str:
        """Of the new tokenizer's name."""
        return "edited"

    def forget(self) -> None:
        """Whatever belonged to another tokenizer."""
        self.left_out.clear()
        self.besides = EditRequest()

    def _field(self, placeholder: str) -> QLineEdit:
        made = field(placeholder)
        made.textChanged.connect(self.changed)
        made.returnPressed.connect(self.submitted)
        return made

    def _corpora(self, session: Session) -> CorpusChoice:
        made = CorpusChoice(session)
        made.changed.connect(self.changed)
        return made

    def _lay_out(self, *items: Item, grow: Item = None) -> None:
        self.setLayout(column(row(*items, grow=grow, gap=6), None, gap=0))
