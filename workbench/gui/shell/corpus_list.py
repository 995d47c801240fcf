"""The sidebar's corpora, grouped by language. A large set of translations is folded."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QTreeWidgetItem

from workbench.core import counted, file_size
from workbench.corpus import Corpus, language_name, same_language
from workbench.gui.shell.name_list import NameList, describe
from workbench.gui.widgets.basics import confirm, field
from workbench.gui.work.session import Session
from workbench.project import Contents, ParallelSet
from workbench.render import font_for

_MOST_UNFOLDED = 10  # also the most corpora that are shown without a filter
_INDENT = 12


class Group(NamedTuple):
    title: str  # none, for a corpus that stands alone
    corpora: list[Corpus]
    parallel: ParallelSet | None = None


def grouped(contents: Contents) -> list[Group]:
    """Languages in the order in which they were added, and then the large sets."""
    by_id = {corpus.id: corpus for corpus in contents.corpora}
    large = [each for each in contents.parallel_sets if len(each.ids) > _MOST_UNFOLDED]
    sets = [
        Group(each.name, sorted(map(by_id.pop, each.ids), key=lambda c: c.name.casefold()), each)
        for each in large
    ]
    languages: list[list[Corpus]] = []
    for corpus in by_id.values():
        alike = (own for own in languages if same_language(own[0].language, corpus.language))
        if own := next(alike, None):
            own.append(corpus)
        else:
            languages.append([corpus])
    return [*(Group(_language(own[0]) if len(own) > 1 else "", own) for own in languages), *sets]


def _language(corpus: Corpus) -> str:
    return language_name(corpus.language) if corpus.language else ""


class CorpusList(NameList):
    def __init__(self, session: Session) -> None:
        super().__init__("Corpora")
        self._session, self._groups = session, list[Group]()
        self._items: dict[int, QTreeWidgetItem] = {}  # by the id of the corpus
        self._shown: Corpus | None = None
        self._ticked: set[int] = set()
        self._ticked_at_press = self._ticked
        self._unfolded: dict[str, bool] = {}  # the user's choices, by title
        self.filter = field("Find a corpus")
        self.filter.hide()
        self._rename = self.offer("Rename", self.rename, "F2")
        self.language = self.offer("Language…", self._choose_language)
        self.evaluation = self.offer("For evaluation only", self._mark)
        self.evaluation.setCheckable(True)
        self.offer("Tick only this", self._tick_only)
        self.offer(
            "Tick all", lambda: session.state.tick_corpora(session.state.contents.corpora, True)
        )
        self._removing = self.offer("Remove…", self._remove, "Del")
        self.filter.textChanged.connect(self._filter)
        self.currentItemChanged.connect(self._chosen)
        self.itemClicked.connect(self._clicked)
        self.itemChanged.connect(self._edited)
        self.itemExpanded.connect(self._folded)
        self.itemCollapsed.connect(self._folded)
        session.project_changed.connect(self.filter.clear)

    def refresh(self) -> None:
        state = self._session.state
        groups = grouped(state.contents)
        self.blockSignals(True)
        if rebuilt := _outline(groups) != _outline(self._groups):
            self._build(groups)
        self._groups, self._ticked = groups, {corpus.id for corpus in state.measured_on()}
        for group, item in self._tops():
            if group.title:
                about = "Translations" if group.parallel else "Corpora in this language"
                describe(item, group.title, f"{len(group.corpora):,}", about)
                item.setCheckState(0, self._tick_of(group.corpora))
            for corpus in group.corpora:
                _describe(self._items[corpus.id], corpus, group)
                self._items[corpus.id].setCheckState(0, self._tick_of([corpus]))
        if state.corpus and (rebuilt or state.corpus != self._shown or not self._group()):
            item = self._items[state.corpus.id]
            parent = item.parent()
            self.setCurrentItem(parent if parent and not parent.isExpanded() else item)
        self._shown = state.corpus
        self.blockSignals(False)
        self.filter.setVisible(len(self._items) > _MOST_UNFOLDED or bool(self.filter.text()))
        if self.filter.text():
            self._filter()
        self._enable()

    def _build(self, groups: list[Group]) -> None:
        self.clear()
        self._items = {}
        self.setIndentation(_INDENT if any(group.title for group in groups) else 0)
        for group in groups:
            parent = QTreeWidgetItem(self) if group.title else self.invisibleRootItem()
            for corpus in group.corpora:
                item = self._items[corpus.id] = QTreeWidgetItem(parent)
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
                item.setData(0, Qt.ItemDataRole.UserRole, corpus.id)
            if group.title:
                parent.setFont(0, font_for(bold=True))
                parent.setExpanded(self._is_unfolded(group))

    def _tops(self) -> Iterator[tuple[Group, QTreeWidgetItem]]:
        for group in self._groups:
            first = self._items[group.corpora[0].id]
            yield group, first.parent() or first

    def _is_unfolded(self, group: Group) -> bool:
        return self._unfolded.get(group.title, len(group.corpora) <= _MOST_UNFOLDED)

    def _folded(self, item: QTreeWidgetItem) -> None:
        if not self.filter.text():
            self._unfolded[item.text(0)] = item.isExpanded()

    def _filter(self) -> None:
        wanted = self.filter.text().strip().casefold()
        for group, top in self._tops():
            found = False
            for corpus in group.corpora:
                names = (
                    f"{corpus.name}\n{_language(corpus)}\n{corpus.language or ''}\n{group.title}"
                )
                self._items[corpus.id].setHidden(wanted not in names.casefold())
                found = found or wanted in names.casefold()
            top.setHidden(not found)
            top.setExpanded(bool(wanted) or self._is_unfolded(group))

    def _corpus_of(self, item: QTreeWidgetItem | None) -> Corpus | None:
        key = item and item.data(0, Qt.ItemDataRole.UserRole)
        return next((c for c in self._session.state.contents.corpora if c.id == key), None)

    def _group(self) -> Group | None:
        """The one whose heading is the current row."""
        current = self.currentItem()
        return next((group for group, top in self._tops() if group.title and top is current), None)

    def _enable(self) -> None:
        corpus, group = self._corpus_of(self.currentItem()), self._group()
        for action in (self._rename, self.language, self.evaluation):
            action.setEnabled(bool(corpus))
        self._removing.setEnabled(bool(corpus or (group and group.parallel)))
        self.evaluation.setChecked(bool(corpus and corpus.evaluation))

    def _chosen(self, item: QTreeWidgetItem | None) -> None:
        if corpus := self._corpus_of(item):
            self._session.state.select_corpus(corpus)
        self._enable()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._ticked_at_press = self._ticked
        super().mousePressEvent(event)

    def _clicked(self, item: QTreeWidgetItem) -> None:
        if self._ticked == self._ticked_at_press and (corpus := self._corpus_of(item)):
            self._session.corpus_clicked.emit(corpus)

    def _under(self, item: QTreeWidgetItem | None) -> list[Corpus]:
        if corpus := self._corpus_of(item):
            return [corpus]
        return next((group.corpora for group, top in self._tops() if top is item), [])

    def _tick_of(self, corpora: list[Corpus]) -> Qt.CheckState:
        ticks = {corpus.id in self._ticked for corpus in corpora}
        if len(ticks) > 1:
            return Qt.CheckState.PartiallyChecked
        return Qt.CheckState.Checked if True in ticks else Qt.CheckState.Unchecked

    def _tick_only(self) -> None:
        """With the reference of its translations, without which it has no premium."""
        state, wanted = self._session.state, self._under(self.currentItem())
        references = state.contents.parallel_among(wanted)[:1]
        wanted = wanted + [each for each in state.contents.corpora if each.id in references]
        state.tick_corpora(state.contents.corpora, False)
        state.tick_corpora(wanted, True)

    def _edited(self, item: QTreeWidgetItem) -> None:
        if (corpus := self._corpus_of(item)) and item.text(0) != corpus.name:
            self._session.rename(self._session.state.project.corpora, corpus.id, item.text(0))
        elif item.checkState(0) != self._tick_of(corpora := self._under(item)):
            self._session.state.tick_corpora(corpora, item.checkState(0) == Qt.CheckState.Checked)

    def _choose_language(self) -> None:
        from workbench.gui.dialogs.language import LanguageDialog

        if corpus := self._session.state.corpus:
            LanguageDialog(self, self._session, corpus).show()

    def _mark(self) -> None:
        state = self._session.state
        if corpus := state.corpus:
            self._session.edit(state.project.corpora.mark, corpus.name, not corpus.evaluation)

    def _remove(self) -> None:
        session, group = self._session, self._group()
        corpus, after = session.state.corpus, "Its files, and tokenizers trained on it, stay."
        if group and group.parallel:
            question = f"Remove all {len(group.corpora):,} corpora of “{group.title}”? {after}"
            if confirm(self, question, "Remove"):
                session.remove_set(group.parallel)
        elif corpus and confirm(self, f"Remove the corpus “{corpus.name}”? {after}", "Remove"):
            session.remove(session.state.project.corpora, corpus.id, corpus.name)


def _outline(groups: list[Group]) -> list[tuple[str, list[int]]]:
    return [(group.title, [corpus.id for corpus in group.corpora]) for group in groups]


def _describe(item: QTreeWidgetItem, corpus: Corpus, group: Group) -> None:
    language, size = _language(corpus), file_size(corpus.sizes.bytes)
    use = "evaluation" if corpus.evaluation else size
    said = language in corpus.name or (group.title and not group.parallel)
    figure = ("" if group.parallel else use) if said else language[:16]
    facts = [language, counted(corpus.sizes.lines, "line"), size]
    facts += ["for evaluation only"] if corpus.evaluation else []
    describe(item, corpus.name, figure, " · ".join(filter(None, facts)))
    font = item.font(0)
    font.setItalic(corpus.evaluation and not group.parallel)
    item.setFont(0, font)
