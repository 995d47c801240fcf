"""The scorecard as tables and as a chart. Any figure opens to its causes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QComboBox, QStackedWidget, QTabBar

from workbench.analysis.audit import (
    METRICS,
    NAME_COLUMNS,
    PARALLEL_ONLY,
    UNREADABLE,
    Cell,
    Estimate,
    Metric,
    Scorecard,
    all_figures,
    baseline_table,
    columns_each,
    figure_cell,
    figure_heading,
    measure_baselines,
    metrics_by_question,
    metrics_of,
    one_figure,
    own_cautions,
    shared_cautions,
)
from workbench.core import WARNING_SIGN, Table, counted
from workbench.gui.views.audit.figures import FigureTable
from workbench.gui.views.audit.page import AuditPage
from workbench.gui.views.audit.state import AuditResult, AuditState
from workbench.gui.views.audit.why import Why
from workbench.gui.widgets.basics import check_box, column, holder, label, row, split, tip
from workbench.gui.widgets.dot_plot import DotPlot
from workbench.gui.widgets.series_plot import SeriesPlot
from workbench.gui.widgets.working import Working
from workbench.gui.work.tasks import Task
from workbench.render import Chart, Series, font_for

_FORMS = ("Table", "Chart", "All figures", "Baselines")
_MOST_ROWS = 10  # beside the causes; a longer table needs their room
_MOST_GROUPS = 6  # of bars; more corpora get a row each
_TRADE_OFF = "Whole words make a text short, and letters leave few unknowns. Subwords aim at both."


class ScorecardPage(AuditPage):
    COMMAND = "audit"

    def __init__(self, state: AuditState) -> None:
        super().__init__(state)
        self._place = ("", "")  # the selected tokenizer and corpus
        self._many = False  # corpora
        self._chosen = ""  # the metric, once the user has picked one
        self.figure, self.forms = QComboBox(maxVisibleItems=20), QTabBar(drawBase=False)
        self.figure.setAccessibleName("Figure")
        self.forms.setAccessibleName("Form")
        self.forms.setProperty("role", "pages")
        self.matrix, self.chart = FigureTable(self.session, "Scorecard"), SeriesPlot()
        self.dots, self._charts = DotPlot(), QStackedWidget()
        self._charts.addWidget(self.chart)
        self._charts.addWidget(self.dots)
        self.everything = FigureTable(self.session, "All figures")
        self.baselines, self._counting = self.table("Baselines"), self.queue()
        self._counted = Working(self._counting, self._show)
        self.baselines.body.insertWidget(1, self._counted)
        self.meaning = label("", "muted", 0.9, wrap=True)
        self.warnings = label("", "warning", 0.9, wrap=True)
        self.why, self._stack = Why(self), QStackedWidget()
        shown = (self.matrix, self._charts, self.everything, self.baselines)
        for title, form in zip(_FORMS, shown, strict=True):
            self.forms.addTab(title)
            self._stack.addWidget(form)
        for table in (self.matrix, self.baselines):
            table.filter.hide()
        self.causes = check_box("Causes", True)
        self.causes.setToolTip(tip("Show why the selected tokenizer cuts the selected corpus so."))
        choice = row(self.figure, self.causes, None, self.forms)
        top = column(choice, self._stack, self.meaning, self.warnings, grow=self._stack, gap=3)
        self.build(split((holder(top), 3), (self.why, 2), vertical=True), state.queue)
        self.follow_measuring()
        self.figure.activated.connect(lambda: self._choose(key=self.figure.currentData()))
        self.causes.toggled.connect(self.why.setVisible)
        self.matrix.view.activated.connect(lambda: self.causes.setChecked(True))
        self.forms.currentChanged.connect(self._show)
        self.matrix.cell_selected.connect(self._cell_selected)
        self.chart.series_clicked.connect(self._point)
        self.dots.clicked.connect(lambda place: self._point(*place))
        self.everything.cell_selected.connect(self._figure_selected)

    def refresh(self) -> None:
        self._counting.drop()
        if not self.has_result() or not (result := self.state.result):
            return
        self.say("")
        card = result.card
        self._list_figures(card)
        if (many := len(card.corpora) > _MOST_GROUPS) != self._many:
            self._many = many
            self.matrix.filter.clear()
            self.matrix.filter.setVisible(many)
            self.causes.setChecked(len(card.corpora) <= _MOST_ROWS)
        if self._place not in card.cells:
            worst = next((finding.cell for finding in result.diagnosis.findings), None)
            self._place = (worst.tokenizer, worst.corpus) if worst else next(iter(card.cells))
        self._show()

    def _list_figures(self, card: Scorecard) -> None:
        """Under the questions that they answer."""
        model = QStandardItemModel(self.figure)
        for question, metrics in metrics_by_question(card).items():
            heading = QStandardItem(question)
            heading.setEnabled(False)
            heading.setFont(font_for(bold=True))
            model.appendRow(heading)
            for metric in metrics:
                item = QStandardItem(metric.title)
                item.setData(metric.key, Qt.ItemDataRole.UserRole)
                item.setToolTip(tip(metric.meaning))
                model.appendRow(item)
        self.figure.setModel(model)

    def _metric(self, result: AuditResult) -> Metric:
        if self.figure.findData(self._chosen) >= 0:
            return METRICS[self._chosen]
        card = result.card
        unspaced = all(cell.unspaced for cell in card.cells.values())
        by_text = "characters_per_token" if unspaced else "fertility"
        if len(card.parallel) < len(card.corpora):
            return METRICS[by_text]
        return METRICS["tokens" if len(card.tokenizers) > 1 else "premium"]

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
            self._counting.replace(
                Task(
                    lambda _: all_figures(card),
                    lambda table: self.everything.show_figures(table, *place),
                    kernels=False,
                )
            )
        elif form is self._charts:
            self._draw(result, metric)
        else:
            self._count_baselines(result, cell)
        self._explain(result)

    def _draw(self, result: AuditResult, metric: Metric) -> None:
        card = result.card
        rows = [
            [figure_cell(card, card.cells[name, corpus], metric) for corpus in card.corpora]
            for name in card.tokenizers
        ]
        series = list(map(_series, card.tokenizers, rows))
        if metric.key in PARALLEL_ONLY:  # which must not be taken to rank the tokenizers
            series = [replace(each, remarks=_tokens(card, each.name)) for each in series]

        def describe(number: int, place: int) -> str:
            each = rows[number][place]
            cell = card.cells[card.tokenizers[number], card.corpora[place]]
            text = f"{cell.tokenizer} on {cell.corpus}: {each.text}"
            if metric.key in PARALLEL_ONLY:
                text += f", {counted(cell.measured.tokens, 'token')}"
            return text + (f" {WARNING_SIGN}" if each.warnings else "")

        title, level = figure_heading(card, metric), 1.0 if metric.key == "premium" else None
        if any(each.bounds for row in rows for each in row):
            title += ", 95% intervals"
        if any(each.warnings and each.value is not None for row in rows for each in row):
            title += "; hollow ones mislead"
        if not self._many:
            if any(each.figure == UNREADABLE for row in rows for each in row):
                title += "; no bar where unreadable"
            self._charts.setCurrentWidget(self.chart)
            self.chart.name(title, "", metric.title)
            self.chart.show_bars(card.corpora, series, describe, level, metric.pattern)
        else:
            self._charts.setCurrentWidget(self.dots)
            chart = Chart(title, "", metric.title, series, card.corpora, level, metric.pattern)
            self.dots.show_chart(chart, describe)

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


def _series(name: str, row: Sequence[Estimate]) -> Series:
    low, high = np.array([each.bounds or (np.nan, np.nan) for each in row]).T
    values = np.array([each.value for each in row], np.float64)
    return Series(name, values, doubtful=[bool(each.warnings) for each in row], low=low, high=high)


def _tokens(card: Scorecard, tokenizer: str) -> list[str]:
    cells = (card.cells[tokenizer, corpus] for corpus in card.corpora)
    return [UNREADABLE if c.unread else f"({counted(c.measured.tokens, 'token')})" for c in cells]
