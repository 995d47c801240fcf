"""The scorecard as tables and as a chart. Any figure opens to its causes."""

import numpy as np
from PySide6.QtWidgets import QComboBox, QStackedWidget, QTabBar

from workbench.analysis.audit import (
    METRICS,
    NAME_COLUMNS,
    Cell,
    Metric,
    all_figures,
    baseline_table,
    columns_each,
    compared_by,
    figure_cell,
    figure_heading,
    measure_baselines,
    metrics_of,
    one_figure,
    own_cautions,
    shared_cautions,
)
from workbench.core import WARNING_SIGN, Table
from workbench.gui.views.audit.figures import FigureTable
from workbench.gui.views.audit.page import AuditPage
from workbench.gui.views.audit.state import AuditResult, AuditState
from workbench.gui.views.audit.why import Why
from workbench.gui.widgets.basics import column, holder, label, row, split
from workbench.gui.widgets.series_plot import Series, SeriesPlot
from workbench.gui.widgets.working import Working
from workbench.gui.work.tasks import Task

_FORMS = ("Table", "Chart", "All figures", "Baselines")
_TRADE_OFF = "Whole words make a text short, and letters leave few unknowns. Subwords aim at both."


class ScorecardPage(AuditPage):
    COMMAND = "audit"

    def __init__(self, state: AuditState) -> None:
        super().__init__(state)
        self._place = ("", "")  # the selected tokenizer and corpus
        self._chosen = ""  # the metric, once the user has picked one
        self.figure, self.forms = QComboBox(maxVisibleItems=30), QTabBar(drawBase=False)
        self.figure.setAccessibleName("Figure")
        self.forms.setAccessibleName("Form")
        self.forms.setProperty("role", "pages")
        self.matrix, self.chart = FigureTable(self.session, "Scorecard"), SeriesPlot()
        self.everything = FigureTable(self.session, "All figures")
        self.baselines, self._counting = self.table("Baselines"), self.queue()
        self._counted = Working(self._counting, self._show)
        self.baselines.body.insertWidget(1, self._counted)
        self.meaning, self.warnings = label("", "muted", wrap=True), label("", "warning", wrap=True)
        self.why, self._stack = Why(self), QStackedWidget()
        shown = (self.matrix, self.chart, self.everything, self.baselines)
        for title, form in zip(_FORMS, shown, strict=True):
            self.forms.addTab(title)
            self._stack.addWidget(form)
        for table in (self.matrix, self.baselines):
            table.filter.hide()
        choice = row(self.figure, None, self.forms)
        top = column(choice, self._stack, self.meaning, self.warnings, grow=self._stack, gap=3)
        self.build(split((holder(top), 3), (self.why, 2), vertical=True), state.queue)
        self.follow_measuring()
        self.figure.activated.connect(lambda: self._choose(key=self.figure.currentData()))
        self.forms.currentChanged.connect(self._show)
        self.matrix.cell_selected.connect(self._cell_selected)
        self.chart.series_clicked.connect(self._point)
        self.everything.cell_selected.connect(self._figure_selected)

    def refresh(self) -> None:
        self._counting.drop()
        if not self.has_result() or not (result := self.state.result):
            return
        self.say("")
        card = result.card
        self.figure.clear()
        for metric in metrics_of(card):
            self.figure.addItem(metric.title, metric.key)
        if self._place not in card.cells:
            worst = next((finding.cell for finding in result.diagnosis.findings), None)
            self._place = (worst.tokenizer, worst.corpus) if worst else next(iter(card.cells))
        self._show()

    def _metric(self, result: AuditResult) -> Metric:
        if self.figure.findData(self._chosen) >= 0:
            return METRICS[self._chosen]
        card = result.card
        unspaced = all(cell.unspaced for cell in card.cells.values())
        by_text = "characters_per_token" if unspaced else "fertility"
        return METRICS["tokens" if len(card.parallel) == len(card.corpora) else by_text]

    def _show(self) -> None:
        self._stack.setCurrentIndex(self.forms.currentIndex())
        if not (result := self.state.result):
            return
        card, metric, form = result.card, self._metric(result), self._stack.currentWidget()
        cell = card.cells[self._place]
        if form is self.matrix:
            self.matrix.title.setText(figure_heading(card, metric))
            column = 1 + columns_each(card, metric) * card.tokenizers.index(cell.tokenizer)
            place = card.corpora.index(cell.corpus), column
            self.matrix.show_figures(one_figure(card, metric), *place)
        elif form is self.everything:
            column = NAME_COLUMNS + metrics_of(card).index(metric)
            place = list(card.cells).index(self._place), column
            self.everything.show_figures(all_figures(card), *place)
        elif form is self.chart:
            self._draw(result, metric)
        else:
            self._count_baselines(result, cell)
        self._explain(result)

    def _draw(self, result: AuditResult, metric: Metric) -> None:
        card, drawn = result.card, compared_by(metric)
        rows = [
            [figure_cell(card, card.cells[name, corpus], drawn) for corpus in card.corpora]
            for name in card.tokenizers
        ]
        series = [
            Series(
                name,
                np.array([each.value for each in row], np.float64),
                doubtful=[bool(each.warnings) for each in row],
            )
            for name, row in zip(card.tokenizers, rows, strict=True)
        ]

        def describe(number: int, place: int) -> str:
            each = rows[number][place]
            where = f"{card.tokenizers[number]} on {card.corpora[place]} ({each.tag})"
            text = each.text
            if drawn is not metric:
                cell = card.cells[card.tokenizers[number], card.corpora[place]]
                text += f" tokens, {metric.title} {metric.text(card, cell)}"
            return f"{where}: {text}" + (f" {WARNING_SIGN}" if each.warnings else "")

        hollow = " (hollow bars mislead)" if any(any(each.doubtful) for each in series) else ""
        self.chart.name(figure_heading(card, drawn) + hollow, "", "")
        self.chart.show_bars(card.corpora, series, describe)

    def _count_baselines(self, result: AuditResult, cell: Cell) -> None:
        scope, card, corpus = result.scope, result.card, result.corpus(cell)
        self.baselines.title.setText(f"{corpus.name}, beside cuts that need no training")
        self.baselines.show_data(Table())
        self._counting.replace(
            Task(
                lambda progress: measure_baselines(scope, card, corpus, progress),
                lambda rows: self.baselines.show_data(baseline_table(rows)),
                self._counted.halt,
            )
        )

    def _explain(self, result: AuditResult) -> None:
        card, metric = result.card, self._metric(result)
        cell, on_baselines = card.cells[self._place], self._stack.currentWidget() is self.baselines
        self.figure.setCurrentIndex(self.figure.findData(metric.key))
        self.figure.setEnabled(not on_baselines)
        general = [metric.meaning, *shared_cautions(card, metric.key), *card.notes]
        if on_baselines:
            general = [_TRADE_OFF]
        own = [] if on_baselines else own_cautions(card, cell, metric.key)
        self.meaning.setText(" ".join(general))
        self.warnings.setText(f"{WARNING_SIGN} {cell.tokenizer} on {cell.corpus}: {' '.join(own)}")
        self.warnings.setVisible(bool(own))
        self.why.explain(result, cell, metric.topic)

    def _choose(self, key: str) -> None:
        self._chosen = key
        self._show()

    def _cell_selected(self, row: int, column: int) -> None:
        if result := self.state.result:
            self._point((column - 1) // columns_each(result.card, self._metric(result)), row)

    def _point(self, tokenizer: int, corpus: int) -> None:
        if result := self.state.result:
            name = result.card.tokenizers[tokenizer] if tokenizer >= 0 else self._place[0]
            self._place = name, result.card.corpora[corpus]
            self._explain(result)

    def _figure_selected(self, row: int, column: int) -> None:
        if result := self.state.result:
            metrics, place = metrics_of(result.card), column - NAME_COLUMNS
            self._place = list(result.card.cells)[row]
            self._chosen = metrics[place].key if 0 <= place < len(metrics) else self._chosen
            self._explain(result)
