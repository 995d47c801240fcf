"""A page for each thing that a tokenizer can write."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QFormLayout, QPlainTextEdit, QSpinBox

from workbench.analysis.inspection import why_no_merges
from workbench.core import (
    Numbers,
    Progress,
    Strings,
    Table,
    Words,
    counted,
    display_text,
    printable,
    without_flags,
)
from workbench.formats import (
    STYLES,
    TABLES,
    Difference,
    ExportCheck,
    FileFormat,
    Mismatch,
    Offer,
    installed,
    may_be_ours,
)
from workbench.gui.widgets.basics import Panel, button, label, row, set_role
from workbench.gui.widgets.table import TableView
from workbench.gui.work.session import Session
from workbench.project import export_saved
from workbench.tokenizer import Randomness
from workbench.training import SavedTokenizer

_MOST_OTHERS = 5


@dataclass(frozen=True)
class ExportOutcome:
    text: str
    differences: tuple[Difference, ...] = ()
    problem: bool = False
    withheld: bool = False  # it is written only if the user insists

    @classmethod
    def of(cls, text: str, check: ExportCheck, withheld: bool = False) -> "ExportOutcome":
        text = "\n".join([text, *check.others[:_MOST_OTHERS]])
        return cls(text, check.differences, bool(check.mismatches), withheld)


class ExportPage(Panel):
    suffix = ""  # of the name to suggest; a folder has none
    kernels = False
    changed = Signal()  # whether it can export, or what

    def __init__(self, session: Session, run: SavedTokenizer, title: str, about: str) -> None:
        super().__init__(title)
        self.session, self.run = session, run
        self.refusal: str | None = ""  # None until it is known
        self.notes, self.outcome = label(role="muted", wrap=True), label(wrap=True, bold=True)
        self.body.setSpacing(10)
        self.body.addWidget(label(about, wrap=True))

    def finish_layout(self) -> None:
        self.body.addWidget(self.notes)
        self.body.addWidget(self.outcome)
        self.body.addStretch()
        self.say(self.refusal or "", "warning")

    def say(self, text: str, role: str = "muted") -> None:
        self.notes.setText(without_flags(text))
        self.notes.setVisible(bool(text))
        set_role(self.notes, role)

    def opened(self) -> None:
        """The user has turned to this page."""

    def aim_at(self, out: Path) -> None:
        """The destination has changed."""

    def chosen(self, folder: Path, suggestion: Path) -> Path:
        """The destination, if the user picks this folder."""
        return folder

    def replaced(self, out: Path) -> list[Path]:
        """The files to ask about first. One that the workbench did not write is refused later."""
        return [out] if may_be_ours(out) else []

    def work(self, out: Path) -> Callable[[Progress], ExportOutcome]:
        raise NotImplementedError

    def tell(self, outcome: ExportOutcome, problem: bool) -> None:
        lines = without_flags(outcome.text).split("\n")
        self.outcome.setText("\n".join(map(printable, lines)))
        set_role(self.outcome, "warning" if problem else "")


class FormatPage(ExportPage):
    def __init__(self, session: Session, name: str, run: SavedTokenizer, kind: FileFormat) -> None:
        super().__init__(session, run, kind.label, f"Read by {kind.readers}")
        self.kind, self.suffix, self.refusal = kind, kind.suffix, None
        self._name, self.kernels = name, kind.is_folder  # for the figures of a model card
        self.model: Path | None = None  # the folder of the weights
        self._offer, self._lines = Offer(kind), Strings.of([])
        self.snippet = QPlainTextEdit(readOnly=True)
        self.snippet.setAccessibleName("Python that loads it")
        self.snippet.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.snippet.setFixedHeight(self.snippet.fontMetrics().height() * 5 + 10)
        self.snippet.setProperty("role", "code")
        self._loading = label("To load it in Python", "muted")
        self._copy = button("Copy", self._copy_snippet, "quiet")
        self.body.addLayout(row(self._loading, None, self._copy))
        self.body.addWidget(self.snippet)
        self.finish_layout()
        self.say("Finding out whether this format can hold the tokenizer…")
        self.differences = TableView(session.workers, session.jobs, "Lines that differ")
        self.differences.hide()
        self.differences.row_selected.connect(
            lambda at: session.inspect_requested.emit(self._lines[at])
        )
        self.body.addWidget(self.differences, 1)

    def _copy_snippet(self) -> None:
        QGuiApplication.clipboard().setText(self.snippet.toPlainText())

    def show_snippet(self, shown: bool) -> None:
        for widget in (self._loading, self._copy, self.snippet):
            widget.setVisible(shown)

    def take(self, offer: Offer) -> None:
        self._offer, self.refusal = offer, offer.refusal
        self.show_snippet(not offer.refusal and self.kind.consumer is not None)
        check, consumer = "The workbench checks the export by reading it back.", self.kind.consumer
        if consumer and (library := installed(consumer.library)):
            check = f"The export is checked in {library}."
        elif consumer:
            check = (
                f"{consumer.library} is not installed, so the workbench checks the export itself."
            )
        self.say(
            offer.refusal or " ".join([*offer.notes, check]),
            "warning" if offer.refusal else "muted",
        )

    def aim_at(self, out: Path) -> None:
        self.snippet.setPlainText(self.kind.snippet(out))

    def replaced(self, out: Path) -> list[Path]:
        return list(filter(may_be_ours, self._offer.paths(out)))

    def work(self, out: Path, force: bool = False) -> Callable[[Progress], ExportOutcome]:
        given = (self.session.state.project, self._name, self.run, out, self.kind.name)
        model = self.model

        def export(progress: Progress) -> ExportOutcome:
            try:
                done = export_saved(*given, force, model)
            except Mismatch as mismatch:
                return ExportOutcome.of(str(mismatch), mismatch.check, withheld=True)
            names = ", ".join(file.name for file in done.files)
            if model:
                names = f"the model to {out.name}, with a model card that says how it was made"
            more = [note for note in done.notes if note not in self._offer.notes]
            return ExportOutcome.of(" ".join([f"Wrote {names}. {done.check}", *more]), done.check)

        return export

    def tell(self, outcome: ExportOutcome, problem: bool) -> None:
        super().tell(outcome, problem)
        found = outcome.differences
        lines = self._lines = Strings.of(each.line for each in found)
        ours, theirs = zip(*map(self._parting, found), strict=True) if found else ((), ())
        here, there = Strings.of(ours), Strings.of(theirs)
        about = "The tokens from where the two first differ."
        columns = [
            Numbers("#", "", np.arange(1, len(found) + 1)),
            Words(
                "Line",
                "Select it to see it in the inspector.",
                lines,
                None,
                lambda k: display_text(lines[k][:200]),
            ),
            Words("Here", about, here),
            Words("There", about, there),
        ]
        self.differences.show_data(Table(len(found), columns))
        self.differences.setVisible(bool(found))

    def _parting(self, difference: Difference) -> tuple[str, str]:
        tokenizer, both = self.run.tokenizer, (difference.ours, difference.theirs)
        pairs = enumerate(zip(*both, strict=False))
        at = next((k for k, (a, b) in pairs if a != b), min(map(len, both)))

        def shown(token: int | str) -> str:
            known = isinstance(token, int) and token < self.run.size
            return display_text(tokenizer.surface(int(token)) if known else str(token))

        ours, theirs = (" ".join(map(shown, cut[at : at + 8])) for cut in both)
        return ours, theirs


class TablePage(ExportPage):
    def __init__(self, session: Session, run: SavedTokenizer, name: str) -> None:
        super().__init__(session, run, *TABLES[name])
        self._merges, self.suffix = name == "merges-csv", f"-{name.replace('-', '.')}"
        self.refusal = why_no_merges(run) if self._merges else ""
        self.finish_layout()

    def work(self, out: Path) -> Callable[[Progress], ExportOutcome]:
        export = partial(self.session.state.project.export_table, self.run, self._merges, out)
        return lambda progress: ExportOutcome(f"Wrote {counted(export(), 'row')} to {out.name}.")


class SegmentedPage(ExportPage):
    suffix, kernels = "-segmented.txt", True

    def __init__(self, session: Session, run: SavedTokenizer) -> None:
        about = "A corpus as this tokenizer cuts it, line for line."
        super().__init__(session, run, "Segmented corpus", about)
        self._corpora = [
            corpus for corpus in session.state.contents.corpora if not corpus.counts_table
        ]
        self.refusal = (
            "" if self._corpora else "The project has no corpus with lines. Add one first."
        )
        self.corpus, self.marks = QComboBox(), QComboBox()
        self.corpus.addItems([corpus.name for corpus in self._corpora])
        self.corpus.setCurrentText(session.state.corpus.name if session.state.corpus else "")
        for name, (text, _) in STYLES.items():
            self.marks.addItem(text, name)
        model, meaning = run.tokenizer.model, label(STYLES["joiners"][1], "muted", wrap=True)
        self.marks.currentIndexChanged.connect(
            lambda: meaning.setText(STYLES[self.marks.currentData()][1])
        )
        self.chance = QDoubleSpinBox(singleStep=0.05, maximum=1.0)
        self.chance.setSpecialValueText("None")
        self.seed = QSpinBox(maximum=2**31 - 1)
        self.seed.setEnabled(False)
        self.chance.valueChanged.connect(lambda value: self.seed.setEnabled(value > 0))
        form = QFormLayout()
        form.addRow("Corpus", self.corpus)
        form.addRow("Style", self.marks)
        form.addRow("", meaning)
        if model.dial:
            form.addRow(f"{model.dial.title} {model.dial.symbol}", self.chance)
            form.addRow("Seed", self.seed)
            form.addRow("", label("Each word is then cut by chance, anew each time.", "muted"))
        self.body.addLayout(form)
        self.finish_layout()

    def replaced(self, out: Path) -> list[Path]:
        return [out] if out.is_file() else []

    def work(self, out: Path) -> Callable[[Progress], ExportOutcome]:
        tokenizer, chance = self.run.tokenizer, self.chance.value()
        model = tokenizer.model
        randomness = Randomness.of(model, chance)
        sampler = randomness.sampler(model, self.seed.value()) if chance else None
        corpus, style = self._corpora[self.corpus.currentIndex()], self.marks.currentData()
        segment = partial(
            self.session.state.project.segment, tokenizer, corpus, style, sampler, out
        )
        return lambda progress: ExportOutcome(f"Wrote {counted(segment(), 'line')} to {out.name}.")
