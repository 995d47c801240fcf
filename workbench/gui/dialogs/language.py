"""Choosing a corpus's language from a list that is searched by typing."""

import re

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QCompleter, QDialog, QLineEdit, QWidget

from workbench.core import WorkbenchError
from workbench.corpus import Corpus, known_languages, language_name, language_tag
from workbench.gui.widgets.basics import button, column, field, label, row
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task, TaskQueue, Workers

UNKNOWN = "Choose a language from the list, or type its tag."


def language_field(workers: Workers) -> QLineEdit:
    widget = field("Type a name or a tag, such as Persian, quc or sr-Latn", False)
    widget.setAccessibleName("Language")
    names = QStringListModel(widget)
    completer = QCompleter(names, widget)
    completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
    completer.setFilterMode(Qt.MatchFlag.MatchContains)
    widget.setCompleter(completer)

    def listed(_: object) -> list[str]:
        return [f"{name} [{tag}]" for tag, name in known_languages().items()]

    TaskQueue(workers, widget).add(Task(listed, names.setStringList, kernels=False))
    return widget


def spelled(tag: str) -> str:
    return f"{language_name(tag)} [{tag}]"


def typed_language(widget: QLineEdit) -> str | None:
    """Its tag; nothing if it is empty, and None if it names no language."""
    text = widget.text().strip()
    listed = re.search(r"\[([^\[]*)\]$", text)
    try:
        return text and language_tag(listed[1] if listed else text)
    except WorkbenchError:
        return None


class LanguageDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, corpus: Corpus) -> None:
        super().__init__(parent)
        self.setWindowTitle("Language")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._corpus = session, corpus
        self.language, self._hint = language_field(session.workers), label(role="muted")
        self.set = button("Set", self._set, "primary")
        self.set.setProperty("default", True)
        about = label(f"Which language is “{corpus.name}” in?", wrap=True)
        buttons = row(None, button("Cancel", self.reject), self.set)
        self.setLayout(column(about, self.language, self._hint, buttons, margin=14))
        self.resize(440, 0)
        self.language.textChanged.connect(self._check)
        self.language.setText(spelled(corpus.language) if corpus.language else "")
        self.language.selectAll()
        session.leaving.connect(self.reject)

    def _check(self) -> None:
        tag = typed_language(self.language)
        self._hint.setText(UNKNOWN if tag is None else tag and language_name(tag))
        self.set.setEnabled(tag is not None)

    def _set(self) -> None:
        corpora = self._session.state.project.corpora
        self._session.edit(corpora.set_language, self._corpus.name, typed_language(self.language))
        self.accept()
