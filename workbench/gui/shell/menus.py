"""The menus. An item whose key belongs to the focused widget only names that key."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtGui import QAction, QActionGroup, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QWidget

from workbench.gui.shell.appearance import SCHEMES, USUAL_SIZE, Appearance
from workbench.gui.shell.desktop import offer_desktop_entry
from workbench.gui.shell.files import Files
from workbench.gui.shell.memory import Memory
from workbench.gui.shell.pages import TOPICS
from workbench.gui.widgets.basics import literal
from workbench.gui.work.session import Session
from workbench.project import worked_examples

_Keys = QKeySequence.StandardKey
_EDITS = {
    "&Undo": _Keys.Undo,
    "&Redo": _Keys.Redo,
    "Cu&t": _Keys.Cut,
    "&Copy": _Keys.Copy,
    "&Paste": _Keys.Paste,
    "Select &All": _Keys.SelectAll,
}


@dataclass(frozen=True)
class Commands:
    """What the window does for its menus."""

    show_view: Callable[[str], None]
    write_report: Callable[[], None]
    forget_recent: Callable[[], None]
    find_text: Callable[[], None]
    copy_command: Callable[[], None]
    focus_inspector: Callable[[], None]
    fold_inspector: Callable[[], None]
    step_through_words: Callable[[int], None]
    correct_word: Callable[[], None]
    next_pane: Callable[[], None]
    show_help: Callable[[], None]
    show_page: Callable[..., None]
    show_about: Callable[[], None]


class Menus:
    def __init__(
        self,
        window: QMainWindow,
        session: Session,
        files: Files,
        memory: Memory,
        appearance: Appearance,
        commands: Commands,
    ) -> None:
        self._window, self._session, self._files = window, session, files
        self._memory, self._appearance, self._do = memory, appearance, commands
        self._needs: list[tuple[QAction, Callable[[], object]]] = []
        bar = window.menuBar()
        self._file(bar.addMenu("&File"))
        self._edit(bar.addMenu("&Edit"))
        self._view(bar.addMenu("&View"))
        self._help(bar.addMenu("&Help"))
        for signal in (session.project_changed, session.contents_changed, session.view_changed):
            signal.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        for action, need in self._needs:
            action.setEnabled(bool(need()))

    def _is_open(self) -> bool:
        return self._session.state.is_open

    def _offer(
        self,
        menu: QMenu,
        text: str,
        act: Callable[[], object],
        *keys: str | QKeySequence.StandardKey,
        need: Callable[[], object] | None = None,
    ) -> QAction:
        action = menu.addAction(text)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.triggered.connect(lambda: act())
        self._needs += [(action, need)] if need else []
        return action

    def _file(self, menu: QMenu) -> None:
        do, offer, is_open = self._do, partial(self._offer, menu), self._is_open
        files, session = self._files, self._session
        offer("&New Project…", files.new_project, _Keys.New)
        offer("&Open Project…", files.choose_project, _Keys.Open)
        self.recent = menu.addMenu("Open &Recent")
        self.recent.aboutToShow.connect(self._list_recent)
        offer("Open the &Sample Project", files.open_sample)
        self.save_copy = offer("Save a Cop&y…", files.save_copy, "Ctrl+Shift+S", need=is_open)
        offer("&Close Project", files.close_project, "Ctrl+W", need=is_open)
        menu.addSeparator()
        self.adding = [
            offer("&Add Files…", files.choose_files, "Ctrl+D"),
            offer("Add a &Folder…", files.choose_folder),
            offer("&Paste Text…", files.paste_text, "Ctrl+Shift+V"),
        ]
        menu.addSeparator()
        self.making = [
            offer("&Train a Tokenizer", lambda: do.show_view("Train"), "Ctrl+T", need=is_open),
            offer("&Import a Tokenizer…", files.choose_import, "Ctrl+I"),
            offer("Type a &Vocabulary…", files.type_vocabulary, need=is_open),
        ]
        menu.addSeparator()
        self.export = offer(
            "&Export…", files.choose_export, "Ctrl+E", need=lambda: session.state.viewed
        )
        offer(
            "&Write a Report…",
            do.write_report,
            "Ctrl+R",
            need=lambda: session.state.contents.tokenizers and session.state.contents.corpora,
        )
        menu.addSeparator()
        offer("&Quit", self._window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in self._memory.recent:
            text = literal(f"{path.stem}   ({short_folder(path)})")
            self._offer(self.recent, text, partial(self._files.open_project, path))
        self.recent.addSeparator()
        clear = self._offer(self.recent, "Clear the List", self._do.forget_recent)
        clear.setEnabled(bool(self._memory.recent))

    def _edit(self, menu: QMenu) -> None:
        do, offer = self._do, partial(self._offer, menu)
        for text, standard in _EDITS.items():
            keys = QKeySequence(standard)
            offer(
                f"{text}\t{keys.toString(keys.SequenceFormat.NativeText)}",
                partial(_press, self._window, keys),
            )
            if standard == _Keys.Redo:
                menu.addSeparator()
        menu.addSeparator()
        offer("&Find", do.find_text, _Keys.Find, need=self._is_open)
        offer("Copy as Co&mmand", do.copy_command, "Ctrl+Shift+C", need=self._is_open)

    def _view(self, menu: QMenu) -> None:
        do, looks = self._do, self._appearance
        offer = partial(self._offer, menu, need=self._is_open)
        for number, title in enumerate(TOPICS, 1):
            text = f"&{number} {title}"
            offer(text, partial(do.show_view, title), f"Ctrl+{number}")
        menu.addSeparator()
        offer("&Inspector", do.focus_inspector, "Ctrl+L")
        offer("Hide or &Show the Inspector", do.fold_inspector, "F4")
        offer("&Back to the Last Word", partial(do.step_through_words, -1), _Keys.Back)
        offer("&Forward to the Next Word", partial(do.step_through_words, 1), _Keys.Forward)
        offer("Co&rrect the Word", do.correct_word, "Ctrl+K")
        offer("&Next Pane", do.next_pane, "F6")
        menu.addSeparator()
        self._offer(menu, "&Larger Text", partial(looks.step, 1), "Ctrl++", "Ctrl+=")
        self._offer(menu, "Small&er Text", partial(looks.step, -1), "Ctrl+-")
        self._offer(menu, "&Usual Text Size", partial(looks.set_size, USUAL_SIZE), "Ctrl+0")
        self.schemes = menu.addMenu("Colour Sc&heme")
        group = QActionGroup(self.schemes)
        for scheme in SCHEMES:
            action = self._offer(self.schemes, scheme, partial(looks.set_scheme, scheme))
            action.setCheckable(True)
            action.setChecked(scheme == looks.scheme)
            group.addAction(action)

    def _help(self, menu: QMenu) -> None:
        do, offer = self._do, partial(self._offer, menu)
        offer("Help on This &Page", do.show_help, "F1")
        offer("&Manual", do.show_page)
        offer("Ten-Minute &Tour", partial(do.show_page, "tour"))
        offer("&Keys", partial(do.show_page, "window"))
        self.worked_examples = menu.addMenu("&Examples")
        for example in worked_examples():
            self._offer(
                self.worked_examples, example.title, partial(self._files.open_example, example)
            )
        menu.addSeparator()
        offer_desktop_entry(menu, self._session)
        offer("&About", do.show_about).setMenuRole(QAction.MenuRole.AboutRole)


def short_folder(path: Path) -> str:
    inside = path.parent.is_relative_to(Path.home())
    return str("~" / path.parent.relative_to(Path.home()) if inside else path.parent)


def _press(window: QWidget, keys: QKeySequence) -> None:
    """As if in the focused widget: its own action or an enclosing one's, or else the key itself."""
    focused = QApplication.focusWidget() or window
    owner = None if focused.inherits("QLineEdit") else focused
    while owner:
        offered = (a for a in owner.actions() if keys in a.shortcuts() and a.isEnabled())
        if action := next(offered, None):
            action.trigger()
            return
        owner = owner.parentWidget()
    key = keys[0]  # type: ignore[index]
    event = QKeyEvent(QEvent.Type.KeyPress, key.key(), key.keyboardModifiers())
    QApplication.sendEvent(focused, event)
