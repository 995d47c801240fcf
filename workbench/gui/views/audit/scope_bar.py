"""The controls that say what is audited, and the button for the report."""

from PySide6.QtWidgets import QComboBox, QWidget

from workbench.core import counted
from workbench.gui.views.audit.parallel_dialog import ParallelDialog, likely_parallel
from workbench.gui.views.audit.report_dialog import ask_for_report
from workbench.gui.views.audit.state import AuditState
from workbench.gui.widgets.basics import ShortLabel, button, row, tip


class ScopeBar(QWidget):
    def __init__(self, state: AuditState) -> None:
        super().__init__()
        self._state = state
        self.corpora = ShortLabel("muted")
        self.part = QComboBox()
        self.part.setAccessibleName("Lines")
        self.part.addItem("All lines", "all")
        self.part.addItem("Held-out lines", "held-out")
        self.part.setToolTip(tip("One line in twenty is held out, and all evaluation text."))
        self.part.activated.connect(lambda: state.choose_part(self.part.currentData()))
        self.parallel = button(
            "Translations…",
            lambda: ParallelDialog(self, state.session).show(),
            "quiet",
            "Mark corpora as translations of each other, to see what each language pays.",
        )
        about = "Write all of this as a web page or a PDF."
        self.report = button("Report…", lambda: ask_for_report(self, state), about=about)
        self.setLayout(row(self.part, self.parallel, self.corpora, None, self.report, gap=6))
        state.scope_changed.connect(self._show)
        state.session.contents_changed.connect(self._show)

    def _show(self) -> None:
        state, contents = self._state, self._state.session.state.contents
        tokenizers = counted(len(state.tokenizers), "tokenizer")
        self.corpora.setText(
            f"{tokenizers} on {counted(len(state.corpora), 'ticked corpus', 'ticked corpora')}"
        )
        self.part.setCurrentIndex(self.part.findData(state.part))
        likely = () if contents.parallel else likely_parallel(contents.corpora)
        self.parallel.setText(
            f"Mark {len(likely)} corpora as translations…" if likely else "Translations…"
        )
        self.parallel.setEnabled(len(contents.corpora) > 1)
        self.report.setEnabled(bool(state.tokenizers and state.corpora))
