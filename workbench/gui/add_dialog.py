"""The question asked before files are added: as how many corpora, and read how."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QFormLayout, QWidget

from workbench.actions.adding import Reading, default_name
from workbench.actions.catalog import free_name
from workbench.base.wording import printable
from workbench.gui.session import Session
from workbench.gui.widgets.basics import button, column, field, label, row
from workbench.text.readers import format_of

_FORMATS = {
    None: "From the file's name",
    "text": "Plain text",
    "counts": "Words with counts",
    "jsonl": "JSON Lines",
    "csv": "CSV",
    "conllu": "CoNLL-U",
}
_ENCODINGS = {
    None: "UTF-8, or as the file is marked",
    "utf-16-le": "UTF-16",
    "cp1252": "Western (Windows-1252)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1256": "Arabic and Persian (Windows-1256)",
    "cp949": "Korean (CP949)",
    "cp932": "Japanese (Shift-JIS)",
    "gb18030": "Chinese (GB18030)",
    "big5": "Chinese (Big5)",
}


def _choice(options: dict[str | None, str]) -> QComboBox:
    box = QComboBox()
    for value, text in options.items():
        box.addItem(text, value)
    return box


class AddDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, paths: Sequence[Path]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Add a corpus")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._paths = session, list(paths)
        self.name, self.text_field = field(self._free_name(), False), field("text", False)
        self._problem = label(role="warning")
        self.separately = QCheckBox("A corpus for each, such as one for each language")
        self.evaluation = QCheckBox("For evaluation only: never train on it unless chosen")
        self.format, self.encoding = _choice(_FORMATS), _choice(_ENCODINGS)
        names = ", ".join(printable(path.name) for path in paths[:6])
        more = f" and {len(paths) - 6:,} more" if len(paths) > 6 else ""
        form = QFormLayout()
        form.addRow("Name", self.name)
        if len(paths) > 1:
            form.addRow("", self.separately)
        form.addRow("", self.evaluation)
        form.addRow("Format", self.format)
        form.addRow("Field or column", self.text_field)
        form.addRow("Encoding", self.encoding)
        self.add = button("Add", self.accept, "primary")
        self.add.setProperty("default", True)
        buttons = row(self._problem, None, button("Cancel", self.reject), self.add)
        self.setLayout(
            column(label(names + more, bold=True, wrap=True), form, buttons, gap=12, margin=16)
        )
        self.separately.toggled.connect(self.name.setDisabled)
        self.format.currentIndexChanged.connect(self._offer_field)
        self.name.textChanged.connect(self._check_name)
        self.separately.toggled.connect(self._check_name)
        self.accepted.connect(self._add)
        session.project_changed.connect(self.reject)
        self._offer_field()

    def _taken(self) -> set[str]:
        return {corpus.name for corpus in self._session.contents.corpora}

    def _free_name(self) -> str:
        return free_name(default_name(self._paths), self._taken())

    def _check_name(self) -> None:
        taken = self.name.isEnabled() and self.name.text().strip() in self._taken()
        self._problem.setText("This name is taken." if taken else "")
        self.add.setEnabled(not taken)

    def _offer_field(self) -> None:
        kinds = {self.format.currentData() or format_of(path) for path in self._paths}
        self.text_field.setEnabled(
            bool(kinds & {"jsonl", "csv"}) or any(map(Path.is_dir, self._paths))
        )

    def _add(self) -> None:
        column_name = self.text_field.text().strip() if self.text_field.isEnabled() else ""
        reading = Reading(
            self.format.currentData(), column_name or None, self.encoding.currentData()
        )
        separately = self.separately.isChecked()
        for paths in [[path] for path in self._paths] if separately else [self._paths]:
            name = "" if separately else self.name.text().strip()
            self._session.add_corpus(paths, name, reading, self.evaluation.isChecked())
