"""A verdict on each tokenizer and the findings by cause, over the evidence for the selected one."""

from collections.abc import Iterator

from workbench.analysis.audit import LEVELS, Diagnosis, Finding, cure_for, diagnose
from workbench.core import normalized
from workbench.corpus import Corpus
from workbench.gui.views.audit.finding_list import FindingList, Line
from workbench.gui.views.audit.page import AuditPage
from workbench.gui.views.audit.state import AuditResult, AuditState
from workbench.gui.views.audit.why import Why
from workbench.gui.views.cures import lead_to_cure
from workbench.gui.widgets.basics import Panel, ShortLabel, button, field, split
from workbench.gui.widgets.table import Index

_UNFOLDED = 2  # findings of a cause, until it is opened


def _line(finding: Finding) -> Line:
    return Line(finding.level, finding.headline, finding.detail, finding, finding.examples)


class FindingsPage(AuditPage):
    COMMAND = "findings"

    def __init__(self, state: AuditState) -> None:
        super().__init__(state)
        self._opened: set[str] = set()  # causes, by title
        self._corpus: str | None = None  # the one that the filter names
        self.list, self.why, self.tally = FindingList(), Why(self), ShortLabel("muted")
        self.filter, panel = field("Filter"), Panel("Findings")
        self.filter.setMaximumWidth(150)
        panel.header.addWidget(self.tally, 1)
        about = "The same sentences in both languages, cut, the worst first."
        self.aligned = button("See the lines", self._show_lines, "quiet", about)
        panel.header.addWidget(self.aligned)
        panel.header.addWidget(self.filter)
        panel.body.addWidget(self.list, 1)
        self.build(split((panel, 5), (self.why, 3), vertical=True), state.queue)
        self.follow_measuring()
        self.filter.textChanged.connect(self.invalidate)
        self.session.project_changed.connect(self.filter.clear)
        self.session.corpus_clicked.connect(self._narrow_to)
        self.list.currentRowChanged.connect(self._explain)
        self.list.clicked.connect(self._follow)
        self.list.activated.connect(self._follow)
        self.list.fix_requested.connect(self._fix)

    def refresh(self) -> None:
        if self.has_result() and (result := self.state.result):
            self.say("")
            self._show(result, 0)

    def _show(self, result: AuditResult, current: int) -> None:
        typed = _searchable(self.filter.text()).strip()
        self._corpus = next((c for c in result.card.corpora if _searchable(c) == typed), None)
        diagnosis = diagnose(result.card, self._corpus) if self._corpus else result.diagnosis
        terms = [] if self._corpus else typed.split()
        found = [
            each
            for each in diagnosis.findings
            if all(term in _searchable(f"{each.level} {each.sentence}") for term in terms)
        ]
        levels = [finding.level for finding in found]
        counts = [f"{levels.count(level)} {level}" for level in LEVELS if level in levels]
        self.tally.setText(", ".join(counts) or ("Nothing matches." if terms else ""))
        lines = list(map(_line, found) if terms else self._by_cause(diagnosis))
        self.aligned.setVisible(bool(result.card.parallel and lines))
        self.why.setVisible(bool(lines))
        self.list.show_lines(lines, result.cutters, current)

    def _narrow_to(self, corpus: Corpus) -> None:
        ticked = self.state.corpora
        if self.isVisible() and len(ticked) > 1 and corpus in ticked:
            self.filter.setText(corpus.name)

    def _by_cause(self, diagnosis: Diagnosis) -> Iterator[Line]:
        for verdict in diagnosis.verdicts:
            yield Line(verdict.level, verdict.headline, verdict.reason, verdict.chief)
        for cause in diagnosis.causes:
            count, opened = len(cause.findings), cause.title in self._opened
            text = f"{cause.sentence} {cause.advice}"
            if count > _UNFOLDED:
                text += " Show fewer." if opened else f" Show all {count:,}."
            yield Line("", f"{cause.title}.", text, cause.findings[0], folds=cause.title)
            yield from map(_line, cause.findings if opened else cause.findings[:_UNFOLDED])

    def _explain(self, row: int) -> None:
        if row < 0 or not (result := self.state.result):
            return
        finding = self.list.lines[row].finding
        self.aligned.setEnabled(bool(finding and result.card.premium(finding.cell)))
        if finding:
            self.why.explain(result, finding.cell, finding.topic)
        else:  # a verdict without a fault
            card = result.card
            cell = card.cells[card.tokenizers[row], self._corpus or card.corpora[0]]
            self.why.explain(result, cell, "")

    def _follow(self, index: Index) -> None:
        line, result = self.list.lines[index.row()], self.state.result
        if not (result and line.finding):
            return
        cell = line.finding.cell
        if line.folds:
            self._opened ^= {line.folds}
            self._show(result, index.row())
        elif line.finding.examples:
            self.session.inspect_with(result.summary(cell), line.finding.examples[0])
        elif line.finding.metric == "premium":
            self._show_lines()

    def _show_lines(self) -> None:
        if finding := self.list.lines[self.list.currentRow()].finding:
            self.session.lines_requested.emit(finding.cell.tokenizer, finding.cell.corpus)

    def _fix(self) -> None:
        row, result = self.list.currentRow(), self.state.result
        if result and row >= 0 and (finding := self.list.lines[row].finding):
            lead_to_cure(
                self.session,
                result.summary(finding.cell),
                result.corpus(finding.cell),
                cure_for(finding),
            )


def _searchable(text: str) -> str:
    return normalized("NFC", text.casefold())
