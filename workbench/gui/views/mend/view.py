"""The Mend view: choose a repair, see its effect, and save it as a new tokenizer."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import regex
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QTabBar

from workbench.core import (
    Cancelled,
    Progress,
    WorkbenchError,
    check_new,
    free_name,
    isolated,
    without_flags,
)
from workbench.editing import (
    EditPreview,
    EditRequest,
    Needed,
    NoChange,
    SavingsCurve,
    why_not_editable,
)
from workbench.gui.views.base import View
from workbench.gui.views.mend import pages
from workbench.gui.views.mend.extend_page import ExtendPage
from workbench.gui.views.mend.page import EditPage
from workbench.gui.views.mend.results import Results
from workbench.gui.widgets.basics import (
    Empty,
    ShortLabel,
    button,
    check_box,
    column,
    field,
    holder,
    label,
    row,
    set_role,
    tip,
)
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task
from workbench.project import Kept
from workbench.tokenizer import MODELS
from workbench.training import TokenizerSummary

_RENUMBER = (
    "Close the gaps that removed entries leave. A model's embeddings must then be reordered."
)
_QUOTED = regex.compile(r"(?<=“)[^”]*[\p{Bidi_Class=R}\p{Bidi_Class=AL}][^”]*")
_FIRST = "Press Preview to see the effect. Saving makes a new tokenizer; this one stays as it is."
_NEXT = "It is selected now. Export it, mend it further, or compare it with its parent."


class MendView(View):
    export_requested = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.preview: EditPreview | None = None  # only while it is what the controls ask for
        self._task: Task[EditPreview] | None = None
        self._parent: TokenizerSummary | None = None
        self._measured_on: object = None
        self._needed: list[int] = []
        self._saving = False
        self._curve: tuple[EditRequest, SavingsCurve] | None = None  # it holds for any budget
        self.suggest, self.add = ExtendPage(session), pages.AddPage()
        self.characters, self.remove = pages.CharactersPage(session), pages.RemovePage()
        self.knock_out, self.prune = pages.KnockOutPage(), pages.PrunePage(session)
        self._pages: list[EditPage] = [self.suggest, self.add, self.characters]
        self.cut, self.gold = pages.CutPage(), pages.GoldPage(session)
        self._pages += [self.cut, self.gold, self.remove, self.knock_out, self.prune]
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setProperty("role", "pages")
        for page in self._pages:
            self.tabs.setTabToolTip(self.tabs.addTab(page.title), tip(page.about))
            page.setVisible(page is self.suggest)
            page.changed.connect(lambda page=page: self._outdate() if page is self.page else None)
            page.submitted.connect(self.start_preview)
        self.start = button("Preview", self.start_preview, "primary")
        self.keep_needed = button("Keep those, and remove the rest", self._keep_needed)
        self.take_back = button("", self._take_back, "quiet", "Preview again with all changes.")
        about = "The edit that was proposed has more parts than this page shows. Drop them."
        self.besides = button("With further changes  ✕", self._drop_besides, "quiet", about)
        self.title, self.results = ShortLabel(right=True), Results(session)
        self.export = button("Export…", self.export_requested.emit, "primary")
        self.waiting, self._below = Empty("", "", self.keep_needed, self.export), QStackedWidget()
        self.summary, self.notes = label(bold=True, wrap=True), label(role="muted", wrap=True)
        self.name, self.renumber = field("Name"), check_box("Close the gaps in the ids", False)
        self.renumber.setToolTip(tip(_RENUMBER))
        self.save = button("Save", self._save, "primary", "The parent stays as it is.")
        self.empty = Empty("", "")
        self._lay_out()
        self.tabs.currentChanged.connect(self._turn)
        self.renumber.toggled.connect(self._renumber)
        self.name.returnPressed.connect(self._save)
        self.results.leaving_out.connect(self._leave_out)
        self.results.budget_chosen.connect(self._try_budget)
        session.removal_requested.connect(self._take_removal)
        session.project_changed.connect(self._forget)
        session.gold_changed.connect(self._gold_changed)
        session.jobs.changed.connect(self._jobs_changed)
        for signal in (session.view_changed, session.contents_changed):
            signal.connect(self._follow)

    def _lay_out(self) -> None:
        controls = column(*self._pages, gap=0)
        bar = holder(row(controls, column(self.start, None), grow=controls, margin=9), "panel")
        top = column(self.tabs, bar, gap=0)
        shown = column(self.summary, self.results, self.notes, grow=self.results, gap=4)
        self._below.addWidget(self.waiting)
        self._below.addWidget(holder(shown))
        self.name.setMaximumWidth(220)
        ending = row(
            self.renumber,
            self.take_back,
            self.besides,
            self.title,
            self.name,
            self.save,
            grow=self.title,
        )
        ending.setStretchFactor(self.name, 1)
        self.addWidget(self.empty)
        self.addWidget(holder(column(top, self._below, ending, grow=self._below, gap=6)))

    @property
    def page(self) -> EditPage:
        return self._pages[self.tabs.currentIndex()]

    def refresh(self) -> None:
        parent = self._parent
        refusal = (
            why_not_editable(parent.algorithm) if parent else "Train or import a tokenizer first."
        )
        self.setCurrentIndex(not refusal)
        self.empty.heading.setText("Nothing to mend" if parent else "No tokenizer yet")
        self.empty.text.setText(refusal)
        if parent is None:
            return
        viewed, left = self.session.state.viewed, len(self.page.left_out)
        whole = (
            f", at its full {parent.size:,} entries,"
            if viewed and viewed.size != parent.size
            else ""
        )
        self.title.setText(f"Save the mended {isolated(parent.name)}{whole} as")
        self.tabs.setTabEnabled(
            self._pages.index(self.knock_out), MODELS[parent.algorithm].by_merges
        )
        taken = {each.name for each in self.session.state.contents.tokenizers}
        ending = f"-{self.page.ending}"
        self.name.setPlaceholderText(free_name(parent.name.removesuffix(ending) + ending, taken))
        self.save.setEnabled(self.preview is not None and not self._saving)
        self.results.setEnabled(self.preview is not None)
        self.take_back.setText(f"Take back the {left:,} left out")
        self.renumber.setVisible(self.page is not self.suggest or self.renumber.isChecked())
        self.take_back.setVisible(bool(left))
        self.besides.setVisible(not replace(self.page.besides, renumber=False).is_empty)
        set_role(self.start, "" if self.preview or self.export.isVisibleTo(self) else "primary")

    def propose(self, request: EditRequest) -> None:
        """Fill in the page for an edit of the selected tokenizer, and preview it."""
        self._follow()
        if self._parent is None or why_not_editable(self._parent.algorithm):
            return
        page = next((page for page in self._pages if page.suits(request)), self.remove)
        self.tabs.setCurrentIndex(self._pages.index(page))
        self._outdate()
        try:
            page.fill(request)
        except WorkbenchError as error:
            self._failed(error)
            return
        self.renumber.setChecked(request.renumber)
        self.start_preview()

    def start_preview(self) -> None:
        session, parent = self.session, self._parent
        if parent is None:
            return
        self._outdate()
        try:
            request = replace(self.page.request(), renumber=self.renumber.isChecked())
        except WorkbenchError as error:
            self._failed(error)
            return
        project, load = session.state.project, session.state.loader()
        if self._curve and self._curve[0] != _any_budget(request):
            self._curve = None
        known = self._curve[1].knee if self._curve else 0
        request = replace(request, budget=request.budget or known, curve=not self._curve)

        def work(progress: Progress) -> EditPreview:
            if task.dropped:  # while it waited its turn
                raise Cancelled
            return project.preview_edit(parent, load(parent), request)

        task = self._task = Task(
            work, partial(self._show, request), self._failed, title="Previewing"
        )
        if self._below.currentIndex():
            self._summarize("Previewing…", "muted")
        else:
            self._say("Previewing…", "The bar at the bottom shows how far it is, and stops it.")
        session.work_requested.emit()
        session.jobs.add(task)

    def _follow(self) -> None:
        before = self._parent
        parent = self.session.state.summary
        contents = self.session.state.contents
        self._parent, basis = parent, (parent, contents.corpora, contents.gold_sets)
        if not (before and parent and (before.id, before.created) == (parent.id, parent.created)):
            self._forget()
        elif basis != self._measured_on:
            self._curve = None
            self._outdate()
        self._measured_on = basis
        self.invalidate()

    def _forget(self) -> None:
        for page in self._pages:
            page.forget()
        self._curve = None
        self.name.clear()
        self._turn()
        self.renumber.setChecked(False)

    def _turn(self) -> None:
        for page in sorted(self._pages, key=lambda page: page is self.page):
            page.setVisible(page is self.page)
        self._outdate()
        self._introduce()

    def _introduce(self) -> None:
        self._say(self.page.heading, f"{self.page.about}\n\n{_FIRST}")

    def _outdate(self) -> None:
        """What is shown can no longer be saved."""
        if task := self._task:
            task.dropped = True
            task.progress.cancel()
        self.preview = self._task = None
        if self._below.currentIndex():
            self._summarize("This preview is out of date. Press Preview again.", "warning")
        else:
            self._introduce()
        self.invalidate()

    def _jobs_changed(self) -> None:
        if self._task and self._task.dropped:  # with all other work
            self._outdate()
        if self._saving and not (self.session.jobs.busy or self.session.jobs.waiting):
            self._saving = False
            self.invalidate()

    def _say(self, heading: str, text: str, needed: Sequence[int] = ()) -> None:
        self._needed = list(needed)
        self.waiting.heading.setText(heading)
        self.waiting.text.setText(text)
        self.keep_needed.setVisible(bool(needed))
        self.export.hide()
        self._below.setCurrentWidget(self.waiting)
        self.results.show_preview(None)

    def _summarize(self, text: str, role: str) -> None:
        self.summary.setText(_upright(text))
        set_role(self.summary, role)

    def _show(self, request: EditRequest, preview: EditPreview) -> None:
        self.preview, self._task = preview, None
        if preview.curve:
            self._curve = _any_budget(request), preview.curve
        edit = preview.run.origin.edits[-1]
        self._below.setCurrentIndex(1)
        self.results.show_preview(preview, self.page.optional)
        self.results.show_curve(
            self._curve[1] if self._curve else None, edit.added, not self.suggest.budget.value()
        )
        answer = " ".join([*preview.gains, preview.verdict]).strip()
        self._summarize(answer, "warning" if preview.harmed and not preview.gains else "")
        notes = " ".join([f"{edit.summary[0].upper()}{edit.summary[1:]}.", *preview.notes])
        self.notes.setText(_upright(notes))
        self.invalidate()

    def _try_budget(self, entries: int) -> None:
        self.suggest.budget.setValue(entries)
        self.start_preview()

    def _gold_changed(self) -> None:
        self._curve = None
        self._outdate()

    def _failed(self, error: Exception) -> None:
        self._task = None
        if isinstance(error, Cancelled):
            self._say("Stopped", "Nothing was changed.")
        else:
            needed = error.ids if isinstance(error, Needed) else ()
            title = "Nothing to change" if isinstance(error, NoChange) else "That cannot be done"
            self._say(title, without_flags(str(error)), needed)

    def _take_removal(self, ids: Sequence[int]) -> None:
        self.propose(EditRequest(remove_ids=tuple(ids)))

    def _drop_besides(self) -> None:
        self.page.besides = EditRequest()
        self.start_preview()

    def _keep_needed(self) -> None:
        self._leave_out(self._needed)

    def _leave_out(self, entries: Sequence[int | str]) -> None:
        self.page.left_out.update(dict.fromkeys(entries))
        self.start_preview()

    def _take_back(self) -> None:
        self.page.left_out.clear()
        self.start_preview()

    def _renumber(self) -> None:
        (self.start_preview if self.preview else self._outdate)()

    def _save(self) -> None:
        session, preview = self.session, self.preview
        if preview is None or not self.save.isEnabled():
            return
        project = session.state.project
        name = self.name.text().strip() or self.name.placeholderText()

        def done(kept: Kept) -> None:
            if kept.summary.parent:  # so that the inspector shows both
                session.state.tick(preview.parent.id, True)
            session.state.adopt(kept)
            self._say(f"Saved “{name}”", f"{' '.join(kept.run.notes)}\n\n{_NEXT}")
            self.export.show()
            self.export.setFocus()
            self.invalidate()

        def work(progress: Progress) -> Kept:
            check_new("tokenizer", name, taken)
            return project.tokenizers.keep_child(name, preview.run, preview.parent)

        taken = [each.name for each in session.state.contents.tokenizers]
        self._saving = True
        self.invalidate()
        session.change(session.jobs, name, work, done, True)


def _any_budget(request: EditRequest) -> EditRequest:
    """Without what leaves the curve of savings as it is."""
    return replace(request, budget=0, curve=False, reuse_ids=(), keep_ids=(), renumber=False)


def _upright(text: str) -> str:
    return _QUOTED.sub(lambda name: isolated(name[0]), text)
