"""What is audited, and what has been measured. The audit's pages share one of these."""

from dataclasses import dataclass, field, replace

from PySide6.QtCore import QObject, Signal

from workbench.analysis.audit import (
    AuditScope,
    Cell,
    Cost,
    Diagnosis,
    Key,
    Measurement,
    Scorecard,
    diagnose,
    measure_scorecard,
)
from workbench.core import Progress
from workbench.corpus import Corpus, Part
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task, TaskQueue
from workbench.project import StoredFigures
from workbench.tokenizer import Tokenizer
from workbench.training import SavedTokenizer, TokenizerSummary


@dataclass(frozen=True, eq=False)
class AuditResult:
    scope: AuditScope
    card: Scorecard
    diagnosis: Diagnosis
    cutters: dict[str, Tokenizer]  # by name

    def summary(self, cell: Cell) -> TokenizerSummary:
        return next(each for each in self.scope.tokenizers if each.name == cell.tokenizer)

    def corpus(self, cell: Cell) -> Corpus:
        return next(each for each in self.scope.corpora if each.name == cell.corpus)


@dataclass
class Known:
    """Workers fill it. It is replaced, never cleared, so that late ones do no harm."""

    runs: dict[int, SavedTokenizer] = field(default_factory=dict)
    measurements: dict[Key, Measurement] = field(default_factory=dict)
    costs: dict[Key, list[Cost]] = field(default_factory=dict)


class AuditState(QObject):
    scope_changed = Signal()
    measured = Signal()
    halted = Signal(object)

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session, self.queue = session, TaskQueue(session.workers, self)
        self._reset()
        session.project_changed.connect(self._reset)
        for signal in (session.contents_changed, session.compared_changed, session.ticks_changed):
            signal.connect(self._review)

    def _reset(self) -> None:
        self.known = Known()
        self.part: Part = "all"
        self.result: AuditResult | None = None
        self._subject: object = None

    @property
    def tokenizers(self) -> list[TokenizerSummary]:
        return self.session.state.chosen()

    @property
    def corpora(self) -> list[Corpus]:
        return self.session.state.measured_on()

    def choose_part(self, part: Part) -> None:
        self.part = part
        self._review()

    def scope(self) -> AuditScope:
        runs, load = self.known.runs, self.session.state.loader()

        def kept(summary: TokenizerSummary) -> SavedTokenizer:
            if summary.id not in runs:
                runs[summary.id] = load(summary)
            return runs[summary.id]

        contents = self.session.state.contents
        return AuditScope(
            self.tokenizers,
            kept,
            self.corpora,
            contents.corpora,
            [each.ids for each in contents.parallel_sets],
            self.part,
            store=StoredFigures(self.session.state.project),
        )

    def measure(self) -> None:
        """Unless it is done or under way."""
        task = self.queue.current
        if self.result or self.queue.waiting or (task and not task.dropped):
            return
        scope, known = self.scope(), self.known.measurements

        def work(progress: Progress) -> AuditResult:
            card = measure_scorecard(scope, progress, known, self.session.workers.wait_for_kernels)
            cutters = {summary.name: scope.load(summary).tokenizer for summary in scope.tokenizers}
            for cutter in cutters.values():
                cutter.encode("a")  # its tables are made here, not while an example is painted
            return AuditResult(scope, card, diagnose(card), cutters)

        def done(result: AuditResult) -> None:
            self.result = result
            self.measured.emit()

        self.queue.replace(Task(work, done, self.halted.emit, kernels=False))

    def _review(self) -> None:
        """Forget the result if the project or the choice has outdated it."""
        session = self.session
        subject = (self.tokenizers, self.corpora, self.part, session.state.contents.parallel_sets)
        if subject != self._subject:
            self._subject, self.result = subject, None
            self.queue.drop()
            wanted = {summary.id for summary in self.tokenizers}
            runs = {key: run for key, run in dict(self.known.runs).items() if key in wanted}
            self.known = replace(self.known, runs=runs)
            self.scope_changed.emit()
